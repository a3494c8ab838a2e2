import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evodst.experiments.corpora import MissingCorpusError, find_corpora, thinned


def test_a_missing_corpus_gets_the_command_that_fetches_it(tmp_path):
    with pytest.raises(MissingCorpusError, match="`evodst data dstc2_traindev dstc2_test dstc3_seed dstc3_test`"):
        find_corpora(tmp_path / "absent", with_dstc3=True, is_cache=True)
    with pytest.raises(MissingCorpusError) as raised:
        find_corpora(tmp_path, with_dstc3=False)
    assert f"`evodst data dstc2_traindev dstc2_test --cache {tmp_path}`" in str(raised.value)


def test_rebuilt_calls_stand_in_and_only_their_dev_set_is_scored(few):
    found = find_corpora(few, with_dstc3=True)
    dev = (few / "dstc3-rebuilt/scripts/config/dstc3_respoken_dev.flist").read_text().split()
    assert found.is_rebuilt
    assert found.calls["dstc3 test"] == found.calls["in-domain test"] == [few / "dstc3-rebuilt/data" / c for c in dev]
    assert set(found.calls["in-domain training"]).isdisjoint(found.calls["dstc3 test"])

    shutil.rmtree(few / "dstc3-rebuilt")
    assert list(find_corpora(few, with_dstc3=False).calls) == ["dstc2 training", "dstc2 test"]
    with pytest.raises(MissingCorpusError, match="`evodst data dstc3_test --cache"):
        find_corpora(few, with_dstc3=True)


def test_the_real_set_is_preferred_and_split_in_two(real):
    found = find_corpora(real, with_dstc3=True)
    training, test = found.calls["in-domain training"], found.calls["in-domain test"]
    assert not found.is_rebuilt
    assert (len(training), len(test)) == (5, 6) and sorted(training + test) == sorted(found.calls["dstc3 test"])


@given(st.integers(0, 50), st.none() | st.integers(1, 60))
def test_thinning_keeps_the_order_and_repeats_no_call(count, most):
    calls = [Path(f"{number:02}") for number in range(count)]
    kept = thinned(calls, most)
    assert kept == sorted(set(kept)) and len(kept) == min(count, most or count)
