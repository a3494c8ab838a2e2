import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evodst.cli.kinds import chosen_kinds
from evodst.core.dialogue import Dialogue
from evodst.core.errors import UsageError
from evodst.experiments.cross_validation import folds_of


@given(st.lists(st.sampled_from([None, *"abcdef"]), min_size=4, max_size=30), st.integers(2, 4), st.integers(0, 9))
def test_folds_split_the_calls_and_keep_each_caller_together(callers, count, seed):
    calls = [Dialogue(str(place), (), (), caller=caller) for place, caller in enumerate(callers)]
    folds = folds_of(calls, count, seed)
    assert len(folds) == count and all(folds)
    assert sorted(place for fold in folds for place in fold) == list(range(len(calls)))
    if len({*callers} - {None}) >= count:
        assert all(
            sum(any(callers[p] == caller for p in fold) for fold in folds) == 1 for caller in {*callers} - {None}
        )


def test_copies_of_one_call_are_not_enough_to_split():
    with pytest.raises(UsageError, match="at least 2 labelled calls with different ids, not 1"):
        folds_of([Dialogue("same", (), ())] * 5, 2, 0)


def test_kinds_may_be_listed_in_either_way():
    assert chosen_kinds(["evo, RPN", "focus", "evo"]) == ["evo", "rpn", "focus"]
    assert {"lambdamart", "lexicon"} <= set(chosen_kinds(["all"]))
    with pytest.raises(UsageError, match="no kind is called 'svm'"):
        chosen_kinds(["evo,svm"])


def test_compare_shows_what_training_gains(evodst, takeaway, tmp_path):
    """The parser is always right and never sure, which a rule can't know. The last call has no labels."""
    with (tmp_path / "calls.jsonl").open("w") as file:
        for number, cuisine in enumerate(["Thai", "Greek", "Indian"] * 6):
            slu = [{"acts": [f"inform(cuisine={cuisine})"], "score": 0.4}]
            print(json.dumps({"id": number, "turns": [{"slu": slu, "goal": {"cuisine": cuisine}}]}), file=file)
        print(json.dumps({"id": "unlabelled", "turns": [{"slu": slu}]}), file=file)
    options = ("--domain", takeaway / "domain.yaml", "--input", "slu", "--kind", "focus,maxent", "--folds", 2)
    result = evodst("compare", tmp_path / "calls.jsonl", *options, "--json")
    trained, rule = json.loads(result.stdout)["kinds"]
    assert "fold 2 of 2: maxent" in result.stderr
    assert [(found["kind"], found["accuracy"]) for found in (trained, rule)] == [("maxent", 1), ("focus", 0)]
    assert trained["l2"] < rule["l2"] == pytest.approx(2 * 0.6**2) and rule["p_value"] < 0.01
    assert trained["model_bytes"] > 0 == rule["model_bytes"]
