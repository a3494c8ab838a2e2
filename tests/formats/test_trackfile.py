import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evodst.core.belief import Belief, JointGoal
from evodst.core.dialogue import UNLABELLED, Dialogue, Turn
from evodst.core.domain import Domain, Requestable, Slot
from evodst.core.errors import InputError
from evodst.formats.trackfile import encode_session, paired, read_trackfile, write_trackfile

DOMAIN = Domain(
    "coach",
    {"to": Slot("to", values={"York": (), "Bath": ()}), "seats": Slot("seats", "number")},
    {"price": Requestable("price"), "time": Requestable("time")},
)


def calls(*ids):
    return [Dialogue(name, (Turn(),), (UNLABELLED,)) for name in ids]


def written(path, sessions):
    write_trackfile(path, "trial", (encode_session(name, beliefs) for name, beliefs in sessions))
    return path


def faults_of(path, dialogues):
    faults = []
    list(paired(dialogues, read_trackfile(path, faults.append), DOMAIN, faults.append))
    return [str(fault).removeprefix(f"{path}: ") for fault in faults]


@pytest.mark.parametrize("name", ["out.json", "out.jsonl"])
@given(st.text(), st.floats(0, 1), st.sampled_from([None, (), (JointGoal({"to": "York"}, 0.5),)]))
def test_round_trip(tmp_path_factory, name, call_id, p, joint):
    belief = Belief({"to": {"dontcare": p}, "seats": {"3": p}}, {"price": p, "time": p}, {"none": p}, joint)
    path = written(tmp_path_factory.mktemp("out") / name, [(call_id, [belief])])
    assert list(paired(calls(call_id), read_trackfile(path), DOMAIN)) == [(*calls(call_id), [belief])]


def test_writes_the_dstc_object(tmp_path):
    belief = Belief({"to": {"York": np.float32(0.5)}, "seats": {}})
    document = json.loads(written(tmp_path / "out.json", [("a", [belief])]).read_text())
    assert document.pop("wall-time") > 0
    turn = {"goal-labels": {"to": {"York": 0.5}}, "method-label": {}, "requested-slots": {}}
    assert document == {"dataset": "trial", "sessions": [{"session-id": "a", "turns": [turn]}]}


def test_an_unknown_suffix_is_refused_before_any_work(tmp_path):
    sessions = iter([b"{}"])
    with pytest.raises(InputError, match=r"\.json or \.jsonl"):
        write_trackfile(tmp_path / "out.txt", "trial", sessions)
    assert list(sessions) == [b"{}"]


@pytest.mark.parametrize(
    ("belief", "fault"),
    [
        (Belief({"from": {"York": 1.0}}), "goal-labels.from: 'from' is not a slot"),
        (Belief({"to": {"Hull": 1.0}}), "goal-labels.to: 'Hull' is not a value"),
        (Belief({"seats": {"many": 1.0}}), "goal-labels.seats: 'many' is not a value"),
        (Belief({"to": {"York": -0.1}}), "goal-labels.to: the probability -0.1 is outside [0, 1]"),
        (Belief({"to": {"York": 0.6, "Bath": 0.6}}), "goal-labels.to: the probabilities sum to 1.2"),
        (Belief(requested={"price": 1.5}), "requested-slots: the probability 1.5 is outside"),
        (Belief(requested={"menu": 0.5}), "requested-slots: 'menu' is not requestable"),
        (Belief(method={"bymagic": 0.5}), "method-label: 'bymagic' is not one of"),
        (Belief(joint=(JointGoal({"to": "Hull"}, 0.5),)), "goal-labels-joint: 'Hull' is not a value"),
        (Belief(joint=(JointGoal({"to": "York"}, 2.0),)), "goal-labels-joint: the probability 2.0"),
    ],
)
def test_each_faulty_belief_is_reported(tmp_path, belief, fault):
    path = written(tmp_path / "out.jsonl", [("a", [belief]), ("b", [belief])])
    first, second = faults_of(path, calls("a", "b"))
    assert first.startswith(f"line 1 (call a), turns[0].{fault}")
    assert second.startswith("line 2 (call b)")


@pytest.mark.parametrize(
    ("ids", "fault"),
    [
        ("ab", "sessions: no output for 'c'"),
        ("bc", "sessions[0]: the session-id is 'b', but expected 'a'"),
        ("bac", "sessions[0]: the session-id is 'b', but expected 'a'"),
        ("abcc", "sessions[3]: the dialogues have no further call 'c'"),
    ],
)
def test_a_lost_moved_or_extra_call_is_one_fault(tmp_path, ids, fault):
    (found,) = faults_of(written(tmp_path / "out.json", [(name, [Belief()]) for name in ids]), calls(*"abc"))
    assert found.startswith(fault)


def test_turn_counts_must_match(tmp_path):
    path = written(tmp_path / "out.json", [("a", [Belief(), Belief()])])
    with pytest.raises(InputError, match="has 2 turns, but the call has 1"):
        list(paired(calls("a"), read_trackfile(path), DOMAIN))


def test_malformed_parts_are_placed(tmp_path):
    path = tmp_path / "out.json"
    path.write_text('{"wall-time": 0, "sessions": [{"session-id": "a", "turns": [{}]}]}')
    assert faults_of(path, []) == [
        "dataset: is missing",
        "wall-time: expected a positive number of seconds",
        "sessions[0], turns[0]: Object missing required field `goal-labels`",
    ]
    path.write_text('{"sessions": [\n{"session-id"')
    with pytest.raises(InputError, match="line 2: not valid"):
        read_trackfile(path)
