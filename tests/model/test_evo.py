import json

import msgspec
import numpy as np
import pytest

from evodst import Domain, Tracker
from evodst.formats.modelfile import ModelFile, read_model
from evodst.model.catalogue import DEFAULT_FILE
from evodst.model.trained import model_from


@pytest.fixture(scope="module")
def tracker(takeaway):
    return Tracker(Domain.load(takeaway / "domain.yaml"))


def test_with_its_last_layer_at_zero_it_is_the_rule(tracker):
    file = read_model(DEFAULT_FILE)
    unsoftened = msgspec.structs.replace(file.header, settings=file.header.settings | {"tracker": {}})
    untrained = ModelFile(unsoftened, file.tensors | {"tracker.out": np.zeros_like(file.tensors["tracker.out"])})
    calls = [Tracker(tracker.domain, model).start() for model in (model_from(untrained), "lexicon")]
    for user in ([("thai food", 0.6), ("greek food", 0.3)], [("greek", 0.5), ("hmm", 0.5)], "not thai"):
        ours, rule = (call.update(user=user).slots["cuisine"] for call in calls)
        assert {value: ours.get(value, 0) for value in rule} == pytest.approx(rule, abs=0.005)


def test_evidence_adds_up_over_turns(tracker):
    call = tracker.start()
    first = call.update(system_acts="request(district)", user=[("redfield", 0.5), ("redland", 0.5)])
    second = call.update(system_acts="request(district)", user=[("redland", 0.5), ("hello", 0.5)])
    assert second.slots["district"]["Redland"] > first.slots["district"]["Redland"] + 0.2
    assert second.goal == {"district": "Redland"}


def test_a_short_scored_list_is_taken_at_its_word(tracker):
    for district in tracker.domain.slots["district"].values:
        belief = tracker.start().update(user=[(f"I want {district}", 0.85), ("hmm", 0.15)])
        assert belief.goal == {"district": district}


@pytest.mark.parametrize(
    ("act", "reply"), [("expl-conf(budget=low)", ""), ("inform(budget=low)", "what's the address")]
)
def test_the_system_cannot_add_a_value_to_words_that_are_certain(tracker, act, reply):
    assert tracker.start().update(system_acts=act, user=[(reply, 1.0)]).goal == {}


def test_a_doubtful_word_lowers_its_value(tracker):
    def belief(confidence):
        words = [{"word": "greek", "confidence": confidence}, {"word": "please", "confidence": 0.99}]
        return tracker.start().update(user=[{"text": "greek please", "words": words}]).slots["cuisine"]["Greek"]

    assert belief(0.2) < belief(0.99)


def test_explanations_name_the_turns_and_words(tracker):
    call = tracker.start()
    call.update(user=[("to red land", 0.5), ("to redfield", 0.5)])
    call.update(system_acts="expl-conf(district=Redland)", user="yes")
    first, second = call.explain("district", "Redland")
    assert (first.turn, first.words, first.before) == (1, "red land", 0)
    assert (second.turn, second.words, second.prompt) == (2, "yes", "expl-conf(district=Redland)")
    assert call.explain("cuisine", "Thai") == []


def test_a_resumed_call_gives_no_reason_for_a_value_that_it_left_alone(tracker):
    call = tracker.start()
    call.update(user="to Redland")
    resumed = tracker.resume(call.save())
    assert resumed.update(user="Thai food").goal == {"district": "Redland", "cuisine": "Thai"}
    assert resumed.explain("district", "Redland") == []
    assert [reason.turn for reason in resumed.explain("cuisine", "Thai")] == [2]


def test_a_long_call_keeps_an_early_value_and_a_bounded_state(tracker):
    call, cuisines = tracker.start(), list(tracker.domain.slots["cuisine"].values)
    call.update(user="deliver to clifton")
    sizes = []
    for turn in range(200):
        belief = call.update(user=f"actually {cuisines[turn % 10]} food")
        sizes.append(len(call.save()))
    assert belief.goal == {"district": "Clifton", "cuisine": cuisines[-1]}
    assert max(sizes[100:]) < 1.1 * max(sizes[:30])


def test_train_evo_learns_the_domains_own_words(evodst, orders, takeaway, tmp_path):
    evodst("train", "evo", orders, "-o", tmp_path / "model")
    call = Tracker(Domain.load(takeaway / "domain.yaml"), tmp_path / "model").start()
    assert call.update(user="bargain mexican food").goal == {"budget": "low", "cuisine": "Mexican"}


@pytest.mark.parametrize("name", ["dstc3_text_dev", "dstc3_respoken_dev"])
def test_default_beats_the_rule_on_a_new_domain(evodst, flist, tmp_path, name):
    def accuracy(model):
        evodst("track", flist(name), "--model", model, "-o", tmp_path / "out.json")
        return json.loads(evodst("score", flist(name), tmp_path / "out.json", "--json").stdout)["joint"]["acc"]

    assert accuracy("default") > accuracy("lexicon")
