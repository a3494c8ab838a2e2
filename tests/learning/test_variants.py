from random import Random

import pytest

from evodst.core.acts import Act
from evodst.core.dialogue import Dialogue, Hypothesis, Label, Turn
from evodst.core.domain import Domain, Slot
from evodst.learning import variants
from evodst.learning.mishearing import Confusions

FOODS, AREAS = ["thai", "greek", "korean", "north american"], ["north", "south", "west"]
DOMAIN = Domain(
    "d",
    {
        "food": Slot("food", values=dict.fromkeys(FOODS, ("grub",))),
        "area": Slot("area", values=dict.fromkeys(AREAS, ())),
        "seats": Slot("seats", "number"),
    },
)
CALL = Dialogue(
    "call",
    (
        Turn((Hypothesis("Thai food, please", 0.5), Hypothesis("tie food, please", 0.25))),
        Turn((Hypothesis("yes in the south", 1.0),), "Thai?", (Act.parse("expl-conf(food=thai)"),)),
        Turn(system="Hello?"),
    ),
    (
        Label({"food": "thai"}, transcript="thai food", semantics=(Act.parse("inform(food=thai)"),)),
        Label({"food": "thai", "area": "south"}),
        Label(),
    ),
)


def saying(text, **goal):
    return Dialogue("call", (Turn((Hypothesis(text),)),), (Label(goal),))


def swaps(dialogue, domain=DOMAIN):
    return [variants.swapped(dialogue, domain, Random(seed)) for seed in range(30)]


def test_swapped_changes_words_prompts_acts_and_labels_together():
    for call in swaps(CALL):
        food, area = call.labels[1].goal["food"], call.labels[1].goal["area"]
        if (food, area) == tuple(CALL.labels[1].goal[slot] for slot in ("food", "area")):
            assert call == CALL
            continue
        if food == CALL.labels[1].goal["food"]:  # Only the area was swapped.
            assert call.turns[1].user[0].text == f"yes in the {area}"
            continue
        assert call.turns[0].user == (Hypothesis(f"{food} food, please", 0.5), CALL.turns[0].user[1])
        confirm = Act.parse(f"expl-conf(food={food})")
        assert call.turns[1] == Turn((Hypothesis(f"yes in the {area}", 1.0),), f"{food}?", (confirm,))
        assert call.labels[0] == Label({"food": food}, semantics=(Act.parse(f"inform(food={food})"),))
        assert call.labels[2].goal is None


def test_swapped_draws_on_the_slots_own_values_by_seed():
    assert {call.labels[0].goal["food"] for call in swaps(CALL)} == set(FOODS)
    assert swaps(CALL) == swaps(CALL)


@pytest.mark.parametrize(
    "call", [saying("from thailand", food="thai"), saying("dontcare", food="dontcare"), saying("for 4", seats="4")]
)
def test_swapped_leaves_what_is_not_a_listed_value_spelled_out(call):
    assert swaps(call) == [call] * 30


def test_swapped_takes_the_longer_of_two_values_that_overlap():
    for call in swaps(saying("north american in the north", food="north american", area="north")):
        assert call.turns[0].user[0].text == "{food} in the {area}".format(**call.labels[0].goal)


def test_top_only_keeps_one_hypothesis_with_what_was_asked_for():
    text, words = "Thai food, please", (("Thai", 0.5), ("food,", 0.75), ("please", 0.75))
    assert variants.top_only(CALL).turns[0].user == (Hypothesis(text),)
    assert variants.top_only(CALL, scored=True, by_word=True).turns[0].user == (Hypothesis(text, 2 / 3, words),)
    assert variants.top_only(saying(""), scored=True).turns[0].user == (Hypothesis(""),)


def test_unscored_cuts_the_list_and_drops_its_scores():
    assert variants.unscored(CALL, 1).turns[0].user == (Hypothesis("Thai food, please"),)
    assert [h.score for h in variants.unscored(CALL, 5).turns[0].user] == [None, None]


def test_transcribed_changes_only_turns_with_a_transcript():
    assert variants.transcribed(CALL).turns == (Turn((Hypothesis("thai food", 1.0),)), *CALL.turns[1:])


def test_lower_case_gives_the_chosen_score():
    assert variants.lower_case(CALL, 0.5).turns[0].user[0] == Hypothesis("thai food please", 0.5)


def test_without_acts_keeps_the_prompt():
    assert variants.without_acts(CALL).turns[1] == Turn(CALL.turns[1].user, "Thai?")


def test_misheard_starts_from_the_top_hypothesis():
    clean, noisy = (variants.misheard(CALL, Confusions(), rate, Random(0)) for rate in (0, 1))
    assert clean.turns[0].user[0].text == "thai food please" != noisy.turns[0].user[0].text


@pytest.mark.parametrize(
    "vary",
    [
        variants.top_only,
        variants.transcribed,
        variants.lower_case,
        variants.without_acts,
        lambda call: variants.unscored(call, 2),
        lambda call: variants.misheard(call, Confusions(), 0.5, Random(0)),
    ],
)
def test_labels_and_silent_turns_stay_as_they_were(vary):
    assert (vary(CALL).labels, vary(CALL).turns[2]) == (CALL.labels, CALL.turns[2])


def test_expected_words_give_each_list_slot_the_same_share():
    words = variants.expected_words(DOMAIN)
    half = len(words) // 2
    assert (set(words[:half]), set(words[half:])) == ({*FOODS, "north", "american"}, set(AREAS))


def test_without_slots_removes_them_from_the_domain_and_the_goals():
    domain, (call,) = variants.without_slots(DOMAIN, [CALL], ["food"])
    assert list(domain.slots) == ["area", "seats"]
    assert [label.goal for label in call.labels] == [{}, {"area": "south"}, None]


def test_without_synonyms_keeps_the_values():
    assert variants.without_synonyms(DOMAIN).slots["food"].values == dict.fromkeys(FOODS, ())


def test_with_homonyms_adds_callers_ordinary_words_to_long_lists_that_stay_shared():
    towns = dict.fromkeys([f"town {number}" for number in range(100)], ())
    domain = Domain("d", {name: Slot(name, values=towns) for name in ("from", "to")} | {"area": DOMAIN.slots["area"]})
    slots = variants.with_homonyms(domain, [saying("go to town please")] * 2, Random(0)).slots
    assert slots["from"].values == slots["to"].values == towns | {"please": ()}
    assert slots["area"] == DOMAIN.slots["area"]


def test_rivals_are_right_as_often_as_their_scores_say():
    random = Random(0)
    lists = [variants.with_rivals(CALL, [CALL], Confusions(), random).turns[1].user for _ in range(1500)]
    assert all(sum(h.score for h in listed) == pytest.approx(1) for listed in lists)
    right = sum(listed[0].text == "yes in the south" for listed in lists)
    assert right == pytest.approx(sum(listed[0].score for listed in lists), rel=0.04)
    assert right < 1400
