import shutil

import pytest

LISTS = {
    "dstc2": {"dstc2_train": 12, "dstc2_dev": 4, "dstc2_test": 6},
    "dstc3": {"dstc3_seed": 11},
    "dstc3-rebuilt": {"dstc3_respoken_train": 6, "dstc3_respoken_dev": 6},
}


@pytest.fixture
def few(corpora, tmp_path):
    """A copy of the first few calls of each corpus, with the rebuilt DSTC3 calls and no real test set."""
    for corpus, lists in LISTS.items():
        original, copy = corpora / corpus, tmp_path / "corpora" / corpus
        (copy / "scripts/config").mkdir(parents=True)
        for ontology in original.glob("scripts/config/ontology*"):
            shutil.copyfile(ontology, copy / "scripts/config" / ontology.name)
        for name, count in lists.items():
            calls = (original / f"scripts/config/{name}.flist").read_text().split()[:count]
            (copy / f"scripts/config/{name}.flist").write_text("\n".join(calls))
            for call in calls:
                (copy / "data" / call).mkdir(parents=True)
                for file in ("log.json", "label.json"):
                    shutil.copyfile(original / "data" / call / file, copy / "data" / call / file)
    return tmp_path / "corpora"


@pytest.fixture
def real(few):
    """The same, with the seed calls laid out as `evodst data` would lay out dstc3_test."""
    layout = shutil.copytree(few / "dstc3", few / "downloaded" / "dstc3_test")
    (layout / "scripts/config/dstc3_seed.flist").rename(layout / "scripts/config/dstc3_test.flist")
    return few
