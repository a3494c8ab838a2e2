import shutil

from evodst.experiments.corpora import find_corpora
from evodst.experiments.lab import QUICK, Lab, Plan, set_up


def test_other_data_or_settings_get_other_folders(few, tmp_path):
    def folders(corpora=few, plan=None, **options):
        return set_up(plan or Plan(), find_corpora(corpora, with_dstc3=True), tmp_path / "work", **options).folders

    def edit(corpus):
        label = next((few / corpus).rglob("label.json"))
        label.write_text(label.read_text().replace('"goal-labels": {', '"goal-labels": {"area": "north", ', 1))

    first = folders()
    assert folders(shutil.copytree(few, tmp_path / "moved"), kinds=["rpn"]) == first
    for plan in (QUICK, Plan(seed=1)):
        assert set(folders(plan=plan).values()).isdisjoint(first.values())
    edit("dstc3-rebuilt")
    second = folders()
    assert second["dstc2"] == first["dstc2"] and second["dstc3"] != first["dstc3"]
    edit("dstc2")
    assert set(folders().values()).isdisjoint(second.values())


def test_the_lexicon_stands_in_for_the_parser_of_rebuilt_calls(few, tmp_path):
    lab = Lab(set_up(Plan(), find_corpora(few, with_dstc3=True), tmp_path))
    assert all(any(turn.slu for turn in call.turns) for call in lab.calls("dstc3 test", "slu"))
    assert not any(turn.slu for call in lab.calls("dstc3 test", "asr") for turn in call.turns)
