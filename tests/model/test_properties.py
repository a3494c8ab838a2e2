"""What must hold for any call, on jumbles of the examples' own words."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from random import Random

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from evodst import Domain, Tracker
from evodst.core.domain import Slot
from evodst.model.catalogue import BUILT_IN, load_model

FOLDERS = {folder.name: folder for folder in (*ROOT.glob("tests/cases/*"), *ROOT.glob("examples/*"))}
NAMES = ("coach", "cottages", "dental", "pizza")
NOW = datetime(2027, 3, 3, 9)


@pytest.fixture(scope="module", params=["default", "lexicon"])
def model(request):
    return load_model(request.param)


def domain_of(name):
    return Domain.load(FOLDERS[name] / "domain.yaml")


def jumbled(name, calls, turns):
    """Scripts in which every turn has a number that may be new, so that candidates keep coming."""
    lines = (FOLDERS[name] / "dialogues.jsonl").read_text().splitlines()
    logged, random = [turn for line in lines for turn in json.loads(line)["turns"]], Random(0)
    texts = [turn["user"] for turn in logged if isinstance(turn.get("user"), str)]

    def words():
        pieces = [random.choice(texts).split() for _ in range(random.randint(1, 2))]
        return " ".join(word for piece in pieces for word in piece[random.randint(0, 1) :][: random.randint(1, 9)])

    def turn():
        heard = [(words(), 0.55), (f"{words()} {random.randint(1, 10 ** random.randint(1, 4))}", 0.3)]
        return {"system": random.choice(logged).get("system"), "user": heard}

    return [[turn() for _ in range(turns)] for _ in range(calls)]


def beliefs(tracker, script):
    call = tracker.start(NOW)
    return [call.update(**turn) for turn in script]


def assert_alike(first, second, renamed=lambda value: value):
    for one, other in zip(first, second, strict=True):
        for slot, values in one.slots.items():
            assert {renamed(v): p for v, p in values.items()} == pytest.approx(other.slots[slot], abs=1e-4), slot
        assert one.requested == pytest.approx(other.requested, abs=1e-4)
        assert one.method == pytest.approx(other.method, abs=1e-4)
        assert one.rejected == other.rejected


def backwards(domain):
    slots = {
        name: replace(slot, values={value: said[::-1] for value, said in reversed(slot.values.items())})
        for name, slot in reversed(domain.slots.items())
    }
    return replace(domain, slots=slots, requestable=dict(reversed(domain.requestable.items())))


@pytest.mark.parametrize("name", NAMES)
def test_the_domains_order_changes_nothing(model, name):
    ours, theirs = Tracker(domain_of(name), model), Tracker(backwards(domain_of(name)), model)
    for script in jumbled(name, 20, 3):
        first, second = beliefs(ours, script), beliefs(theirs, script)
        assert_alike(first, second)
        assert [belief.goal for belief in first] == [belief.goal for belief in second]


@pytest.mark.parametrize(
    "turn",
    [
        {"system": "How many are there?", "user": "three"},
        {"user": "red"},
        {"user": "the usual"},
        {"user": [("tea", 0.5), ("milk", 0.5)]},
    ],
)
def test_the_domains_order_breaks_no_tie(model, turn):
    colours, drinks = {"red": (), "blue": ()}, {"tea": ("the usual",), "milk": ("the usual",)}
    slots = [Slot("hat", values=colours), Slot("coat", values=colours), Slot("drink", values=drinks)]
    slots += [Slot("rooms", "number"), Slot("bags", "number")]
    domain = Domain("ties", {slot.name: slot for slot in slots})
    first, second = (beliefs(Tracker(each, model), [turn]) for each in (domain, backwards(domain)))
    assert_alike(first, second)
    assert first[0].goal == second[0].goal


def test_how_many_of_you_asks_for_people(model):
    for domain in (domain_of("cottages"), backwards(domain_of("cottages"))):
        call = Tracker(domain, model).start(NOW)
        assert call.update(system="How many of you are there?", user="four").goal == {"guests": "4"}


@pytest.mark.parametrize("name", NAMES)
def test_the_ids_of_values_change_nothing(model, name):
    """Each value becomes a synonym of a code. The second codes sort the other way."""
    domain = domain_of(name)
    listed = list(dict.fromkeys(v for slot in domain.slots.values() if slot.type == "list" for v in slot.values))
    codes = [f"qzx{chr(97 + n // 26)}{chr(97 + n % 26)}zq" for n in range(len(listed))]
    others = dict(zip(codes, [f"xqj{code[3:5]}qx" for code in reversed(codes)], strict=True))

    def tracker(ids):
        named = dict(zip(listed, ids, strict=True))
        slots = {
            name: replace(slot, values={named[value]: (value, *said) for value, said in slot.values.items()})
            for name, slot in domain.slots.items()
            if slot.type == "list"
        }
        return Tracker(replace(domain, slots=domain.slots | slots), model)

    ours, theirs = tracker(codes), tracker(others.values())
    for script in jumbled(name, 20, 3):
        assert_alike(beliefs(ours, script), beliefs(theirs, script), lambda value: others.get(value, value))


@pytest.mark.parametrize("name", NAMES)
def test_saving_changes_nothing_in_typed_and_multiple_slots(model, name):
    tracker = Tracker(domain_of(name), model)
    for script in jumbled(name, 8, 6):
        call = tracker.start(NOW)
        for turn, belief in zip(script, beliefs(tracker, script), strict=True):
            call = tracker.resume(call.save())
            assert call.update(**turn) == belief


@pytest.fixture(scope="module")
def dental(model):
    return Tracker(domain_of("dental"), model)


any_text = st.text(st.characters(), max_size=12) | st.sampled_from(["Chen", "3rd", "0.5", "no", "\ud83d", "\x00"])
any_words = st.lists(any_text, max_size=4).map(" ".join)
any_pairs = st.tuples(st.sampled_from(["dentist", "surname", "day", "treatments", "slot", "this", "x"]), any_text)
any_acts = st.lists(
    st.fixed_dictionaries(
        {
            "act": st.sampled_from(["inform", "deny", "request", "expl-conf", "offer", "affirm", "negate"]),
            "slots": st.lists(any_pairs, max_size=2),
        }
    ),
    max_size=3,
)
any_turns = st.fixed_dictionaries(
    {
        "system": any_words | st.sampled_from(["What's your surname?", "And your phone number?", "Which day?"]),
        "user": st.lists(st.tuples(any_words, st.none() | st.floats(0, 1)), max_size=3),
    },
    optional={
        "system_acts": any_acts,
        "slu": st.lists(st.fixed_dictionaries({"acts": any_acts, "score": st.floats(0, 1)}), max_size=2),
    },
)


@given(st.lists(any_turns, min_size=1, max_size=3))
def test_any_characters_and_acts_give_distributions_that_can_be_saved(dental, script):
    call = dental.start(NOW)
    for turn in script:
        belief = call.update(**turn)
        for name, values in (*belief.slots.items(), ("method", belief.method)):
            assert all(0 <= p <= 1.000001 for p in values.values())
            assert name in belief.multiple or sum(values.values()) <= 1.000001
        call = dental.resume(call.save())
        assert call.belief.slots == belief.slots


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_state_stops_growing(name):
    parser = None if name in ("default", "lexicon") else "lexicon"
    call, sizes = Tracker(domain_of("dental"), name, parser=parser).start(NOW), []
    for number, turn in enumerate(jumbled("dental", 1, 400)[0]):
        # A new value in every turn fills whatever is capped, and overflows whatever isn't.
        said = [{"acts": [f"inform(surname=n{number:04})", f"deny(phone={number:011})"], "score": 0.3}]
        call.update(**turn, slu=said)
        if number % 4 == 0:
            sizes.append(len(call.save()))
    assert max(sizes[50:]) <= 1.3 * max(sizes[:50])


def test_eight_threads_get_what_one_does(model):
    scripts = jumbled("cottages", 32, 3)
    for number, script in enumerate(scripts):  # Lists of a call's own go through the tracker's cache.
        script[1]["values"] = {"cottage": ["Hope", f"Barn {number % 3}"]} if number % 2 else None
    alone = Tracker(domain_of("cottages"), model)
    shared, interval = Tracker(domain_of("cottages"), model), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(lambda script: beliefs(shared, script), scripts))
    finally:
        sys.setswitchinterval(interval)
    assert together == [beliefs(alone, script) for script in scripts]
