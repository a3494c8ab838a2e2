"""The contract that every kind of tracker keeps, and then what is particular to some."""

import json
import pickle
import sys
from contextlib import contextmanager
from functools import cache
from random import Random

import jax
import msgspec
import numpy as np
import pytest
from msgspec import structs

from evodst import Domain, Tracker
from evodst.cli.inspect import inspect
from evodst.cli.train import Kind
from evodst.core.dialogue import UNLABELLED, Dialogue
from evodst.core.errors import MissingExtraError, ModelError, StateError, UsageError
from evodst.formats.corpus import open_corpus
from evodst.formats.modelfile import ModelFile, read_model, write_model
from evodst.formats.turns import read_turn
from evodst.learning.extend import extend
from evodst.learning.train import KINDS, Options, fit_prepared, prepare
from evodst.model.catalogue import DEFAULT_FILE
from evodst.model.trained import model_from
from evodst.scoring.featured import featured

COMPARED = KINDS[KINDS.index("bayes") :]


@contextmanager
def without_optimising():
    """On so few calls, compiling is most of a fit's cost."""
    jax.config.update("jax_disable_most_optimizations", True)
    try:
        yield
    finally:
        jax.config.update("jax_disable_most_optimizations", False)


def quiet(line):
    pass


def chat(domain, seed, length=10, is_labelled=False):
    """A caller who names values, changes their mind and asks questions, heard by a recogniser that hesitates."""
    random, goal, turns = Random(seed), {}, []
    for _ in range(length):
        slot = random.choice(list(domain.slots.values()))
        meant, other = random.sample(list(slot.values), 2)
        p, requested = random.uniform(0.6, 1), []
        turn = random.choice(
            [
                {"user": [[meant, p], [other, 1 - p]], "system_acts": [f"request({slot.name})"]},
                {"user": [[f"i want {meant}", p], ["hmm", 1 - p]]},
                {"user": [["yes", p], ["no", 1 - p]], "system_acts": [f"expl-conf({slot.name}={meant})"]},
                {"user": [["what is the phone number", p], [other, (1 - p) / 2]]},
            ]
        )
        if "phone" in turn["user"][0][0]:
            requested = ["phone"]
        else:
            goal = goal | {slot.name: meant}
        turns.append(turn | ({"goal": goal, "requested": requested} if is_labelled else {}))
    return turns


def dialogue_of(turns):
    return Dialogue("call", tuple(map(read_turn, turns)), (UNLABELLED,) * len(turns))


@pytest.fixture(scope="module")
def domain(takeaway):
    return Domain.load(takeaway / "domain.yaml")


@pytest.fixture(scope="module")
def calls(domain, tmp_path_factory):
    """They have goal and request labels, and none for the method."""
    path = tmp_path_factory.mktemp("calls") / "calls.jsonl"
    lines = (json.dumps({"id": seed, "turns": chat(domain, seed, is_labelled=True)}) for seed in range(24))
    path.write_text("\n".join(lines))
    return list(open_corpus(path).dialogues())


@pytest.fixture(scope="module")
def prepared(domain, calls):
    """On the lexicon's acts and with no calls held out, which is the quickest to fit."""
    return prepare(domain, calls[:18], [], Options(kind="rpn", input="slu"), quiet)


@pytest.fixture(scope="module")
def model(domain, prepared):
    @cache
    def fitted(kind):
        if kind == "evo":
            return read_model(DEFAULT_FILE)
        with without_optimising():
            return fit_prepared(domain, prepared, Options(kind=kind, order=2), quiet)[0]

    return fitted


@pytest.fixture(scope="module", params=KINDS)
def file(request, model):
    return model(request.param)


@pytest.fixture(scope="module")
def tracker(domain, file):
    return Tracker(domain, model_from(file))


def check_distributions(belief, domain):
    assert sum(belief.method.values()) == pytest.approx(1, abs=1e-5)
    assert all(0 <= p <= 1 for p in (*belief.method.values(), *belief.requested.values()))
    assert belief.requested.keys() <= domain.requestable.keys()
    for slot, values in belief.slots.items():
        assert all(0 <= p <= 1 and domain.holds(slot, value) for value, p in values.items())
        assert slot in belief.multiple or sum(values.values()) <= 1.000001
    assert all(goal.slots and goal.score >= 0 for goal in belief.joint or ())
    assert sum(goal.score for goal in belief.joint or ()) <= 1.000001


def test_the_command_offers_every_kind():
    assert tuple(Kind) == KINDS


def test_it_tracks_goals_requests_and_the_method_in_new_calls(tracker, file, calls):
    scores = featured(tracker.domain, ((call, tracker.track(call)) for call in calls[18:]), 1)
    assert scores.joint.acc > (0.6 if file.header.kind == "evo" else 0.8)  # The default was not fitted to this caller.
    assert scores.requested.acc > 0.95
    assert tracker.start().update(user="thai food please").method["byconstraints"] > 0.5


def test_beliefs_are_distributions(tracker):
    odd = [{}, {"user": ""}, {"user": "not thai", "system_acts": ["canthelp(cuisine=Thai)", "request(moon)"]}]
    crowd = {"user": [[value, 0.1] for value in tracker.domain.slots["cuisine"].values]}
    for belief in tracker.track(dialogue_of([*odd, crowd, *chat(tracker.domain, 100, 40), *odd, crowd])):
        check_distributions(belief, tracker.domain)


def test_it_reads_no_label_and_no_later_turn(tracker, calls):
    whole = tracker.track(calls[-1])
    for length in (1, 4, 9):
        cut = structs.replace(calls[-1], turns=calls[-1].turns[:length], labels=(UNLABELLED,) * length)
        assert tracker.track(cut) == whole[:length]


def test_a_saved_model_tracks_alike_and_can_be_inspected(tracker, file, calls, tmp_path, capsys):
    write_model(tmp_path / "model", file)
    loaded = Tracker(tracker.domain, tmp_path / "model")
    sent = Tracker(tracker.domain, pickle.loads(pickle.dumps(loaded.model)))  # As to the workers of --jobs.
    assert loaded.track(calls[-1]) == sent.track(calls[-1]) == tracker.track(calls[-1])
    inspect(str(tmp_path / "model"), as_json=True)
    facts = json.loads(capsys.readouterr().out)
    assert facts["kind"] == file.header.kind
    assert facts["formulas"]


def test_a_saved_call_goes_on_alike_and_another_model_can_take_it_up(tracker):
    call, other = tracker.start(), Tracker(tracker.domain, "lexicon")
    for turn in chat(tracker.domain, 101):
        resumed = tracker.resume(call.save())
        assert resumed.update(**turn) == call.update(**turn)
    assert call.belief.goal
    assert tracker.resume(other.resume(call.save()).save()).update(user="hello").goal == call.belief.goal


def test_what_the_application_sets_and_excludes_holds(tracker):
    call = tracker.start()
    call.update(user=[("thai", 0.6), ("greek", 0.4)])
    call.update(set={"district": "Easton"}, exclude={"cuisine": ["Greek"]})
    belief = call.update(user="greek", system_acts=["impl-conf(district=Easton)"])
    assert belief.goal["district"] == "Easton"
    assert "Greek" not in belief.slots["cuisine"]


def test_an_unseen_domain_is_tracked(file, tmp_path):
    (tmp_path / "domain.yaml").write_text(
        "name: vet\nslots:\n  animal: {values: [rabbit, parrot]}\n  age: {type: number}\n"
        "  signs: {values: [cough, rash], multiple: true}\n  plan: {values: [gold, basic], only_when_asked: true}"
    )
    domain = Domain.load(tmp_path / "domain.yaml")
    call = Tracker(domain, model_from(file)).start()
    call.update(user="my gold parrot has a cough and a rash")
    belief = call.update(system_acts=["request(age)"], user="seven")
    check_distributions(belief, domain)
    assert belief.goal == {"animal": "parrot", "signs": ["cough", "rash"], "age": "7"}


@pytest.mark.parametrize("kind", COMPARED)
def test_missing_weights_and_memory_of_the_wrong_size_are_refused(domain, model, kind):
    file = model(kind)
    lost = next(name for name in file.tensors if name.startswith("tracker."))
    with pytest.raises(ModelError, match="damaged"):
        Tracker(domain, model_from(ModelFile(file.header, {k: v for k, v in file.tensors.items() if k != lost})))
    call = Tracker(domain, model_from(file)).start()
    call.update(user="thai")
    state = msgspec.json.decode(call.save())
    state["memory"]["slots"]["cuisine"]["hidden"].append(0.5)
    with pytest.raises(StateError, match="damaged"):
        call.tracker.resume(state).update(user="greek")


def test_a_tracker_of_acts_ignores_the_clues_of_a_lent_parser(domain, model):
    tracker = Tracker(domain, model_from(model("dnn")), parser="default")
    for belief in tracker.track(dialogue_of(chat(domain, 102))):
        check_distributions(belief, domain)
        assert "missed" not in belief.method


def test_an_input_that_training_never_saw_changes_nothing(domain, model):
    tracker = Tracker(domain, model_from(model("rnn")))
    turn = {"user": [("thai", 0.6), ("greek", 0.4)]}
    assert tracker.start().update(**turn, system_acts=["offer(name=x)"]).slots == tracker.start().update(**turn).slots


@pytest.mark.parametrize("kind", COMPARED)
def test_a_component_without_labels_follows_the_focus_rule(domain, model, kind):
    call = dialogue_of([{"user": [("thai food", 0.3), ("hmm", 0.7)]}, {"user": [("goodbye", 0.4), ("hmm", 0.6)]}])
    ours, rule = (Tracker(domain, source).track(call)[-1].method for source in (model_from(model(kind)), "lexicon"))
    assert ours == pytest.approx(rule)


def test_calls_prepared_for_one_family_are_refused_for_another(domain, prepared):
    with pytest.raises(UsageError, match="prepared for"):
        fit_prepared(domain, prepared, Options(kind="evo"), quiet)


def test_without_lightgbm_the_message_has_the_install_command(domain, model, calls, monkeypatch):
    loaded = model_from(model("lambdamart"))
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    for use in (lambda: Tracker(domain, loaded), lambda: prepare(domain, calls, [], Options(kind="lambdamart"), quiet)):
        with pytest.raises(MissingExtraError, match=r"pip install '\.\[lambdamart\]'"):
            use()


def test_extending_on_unlabelled_calls_adapts_rnn(domain, model):
    unlabelled = [dialogue_of(chat(domain, seed)) for seed in range(2)]
    with without_optimising():
        grown = extend(model("rnn"), domain, unlabelled, [], 0, quiet, simulate=False).model
    assert not np.array_equal(model("rnn").tensors["tracker.table"], grown.tensors["tracker.table"])
    assert Tracker(domain, model_from(grown)).start().update(user="thai food").goal == {"cuisine": "Thai"}
