"""Digit strings, free text and unlisted values, through the public tracker."""

from datetime import datetime, timedelta
from random import Random

import pytest

from evodst import Domain, Tracker
from evodst.learning.spoken import draw_value, say_value

NOW = datetime(2027, 3, 3, 9)
DOMAIN = """
name: desk
language: en-GB
slots:
  surname: {type: text, description: family name}
  address: {type: text, description: where to deliver}
  phone: {type: digits, length: 11, description: phone number}
  pin: {type: digits, length: 4}
  reference: {type: digits}
  day: {type: date, min: today}
  born: {type: date, max: today, only_when_asked: true}
  time: {type: time}
  agent: {values: [Patel, Okafor]}
  country: {values: [Australia, Portugal, Kenya]}
"""
ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
ONES += " seventeen eighteen nineteen"
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"
CARRIERS = ["{}", "er, {} please", "yes it's {}", "that would be {}, thanks", "Sure. {}.", "let's see, {} I think"]


@pytest.fixture(scope="module")
def tracker(tmp_path_factory):
    path = tmp_path_factory.mktemp("desk") / "domain.yaml"
    path.write_text(DOMAIN)
    return Tracker(Domain.load(path))


def answer(tracker, slot, reply, *more):
    call = tracker.start(NOW)
    belief = call.update(system_acts=[f"request({slot})"] if slot else None, user=reply)
    for reply in more:
        belief = call.update(system="Go on.", user=reply)
    return belief


@pytest.mark.parametrize(
    ("slot", "replies", "value"),
    [
        ("phone", "oh seven seven double oh nine hundred one two three", "07700900123"),
        ("phone", "oh, it's (07700) 900-123", "07700900123"),
        ("phone", "+44 7700 900123", "07700900123"),
        ("phone", "07700 900 123, no sorry, 124", "07700900124"),
        ("phone", "07700 901 sorry 900 123", "07700900123"),
        ("phone", "not 07700900123, it's 07700900124", "07700900124"),
        ("phone", "07700", None),
        ("phone", "07700|900|one moment|four five six", "07700900456"),
        ("phone", "07700|sorry, 07701|900456", "07701900456"),
        ("phone", "07700|0114 496 0000", "01144960000"),
        ("phone", "07700|let me start again, 0114|496 0000", "01144960000"),
        ("pin", "nineteen eighty", "1980"),
        ("pin", "two thousand and five", "2005"),
        ("pin", "nought, um, triple six", "0666"),
        ("pin", "five won to three", "5123"),
        ("reference", "0042|seven one", "004271"),
        ("reference", "one moment", None),
        ("surname", "O'Brien-Núñez, thanks", "O'Brien-Núñez"),
        ("surname", "my name is van der Berg", "van der Berg"),
        ("surname", "Patel", "Patel"),
        ("surname", "that would be Day", "Day"),
        ("surname", "Smyth, S M Y T H E", "Smythe"),
        ("surname", "McBride, m-c-b-r-i-d-e", "McBride"),
        ("surname", "scot, s c o double t", "Scott"),
        ("surname", "m for mike, a, y", "May"),
        ("surname", "sierra mike india tango hotel", "Smith"),
        ("surname", "Smith, sorry, Smythe", "Smythe"),
        ("address", "it's 12 Patel Street, Leeds, please", "12 Patel Street, Leeds"),
        *((slot, reply, None) for slot in ("surname", "address") for reply in ("", "yes", "hang on", "why do you ask")),
        ("surname", "sorry, could you repeat that", None),
    ],
)
def test_answers(tracker, slot, replies, value):
    belief = answer(tracker, slot, *replies.split("|"))
    assert belief.goal == ({slot: value} if value else {})
    assert not belief.rejected


@pytest.mark.parametrize("replies", [["four two one, that's it"], ["four two one", "no that is all"]])
def test_a_short_number_is_rejected_once_the_caller_closes_it(tracker, replies):
    belief = answer(tracker, "pin", *replies)
    assert (belief.goal, list(belief.rejected)) == ({}, ["pin"])
    assert answer(tracker, "pin", *replies, "nine").goal == {}
    assert answer(tracker, "pin", "four two one", "nine, that's it").goal == {"pin": "4219"}


def test_values_beside_others(tracker):
    goal = answer(tracker, "surname", "it's Hartley and I'd like Friday").goal
    assert goal == {"surname": "Hartley", "day": "2027-03-05"}
    goal = answer(tracker, None, "my surname is Hartley and my number's 07700 900123").goal
    assert goal == {"surname": "Hartley", "phone": "07700900123"}
    assert answer(tracker, "surname", "tomorrow").goal == {"day": "2027-03-04"}


def test_a_prefix_is_weighed_across_hypotheses(tracker):
    rules = Tracker(tracker.domain, "lexicon")
    values = answer(rules, "phone", [("07700", 0.7), ("07701", 0.3)], "900456").slots["phone"]
    assert values["07700900456"] > values["07701900456"] > 0.05


@pytest.mark.parametrize(
    ("slot", "reply", "reason"),
    [
        ("pin", "1 2 3 4 5", "5 digits long, and not 4"),
        ("pin", "1234 or 1243", "a choice, where one value is needed"),
        ("reference", "7" * 300, "more than 40 digits long"),
        ("address", "Long Lane " * 30, "more than 200 characters long"),
        ("country", "I'm in Norway", "not on the list"),
        ("country", "Austria please", "not on the list"),
        ("agent", "doctor Smith", "not on the list"),
    ],
)
def test_refusals(tracker, slot, reply, reason):
    belief = answer(tracker, slot, reply)
    assert (belief.goal, belief.rejected[slot].reason) == ({}, reason)


@pytest.mark.parametrize("reply", ["Portugul", "um", "no", "I don't mind", "what are the options", "tomorrow", "hello"])
def test_other_replies_are_not_unlisted_values(tracker, reply):
    assert not answer(tracker, "country", reply).rejected


def words(number):
    if number < 20:
        return ONES.split()[number]
    return TENS.split()[number // 10] + (f"-{words(number % 10)}" if number % 10 else "")


def spoken_digits(digits, random):
    pieces, zero = [], random.choice(["oh", "o", "zero", "nought"])
    while digits:
        first = zero if digits[0] == "0" else words(int(digits[0]))
        forms = [(first, 1)] * 3 + [(digits[:size], size) for size in (1, 3)]
        forms += [(f"{name} {first}", n) for name, n in (("double", 2), ("treble", 3)) if digits[:n] == digits[0] * n]
        if digits[0] != "0" and len(digits) > 1:
            forms.append((words(int(digits[:2])) + "," * (digits[1] == "0"), 2))
            forms += [(f"{first} hundred,", 3)] * 9 * (digits[1:3] == "00")
        text, size = random.choice(forms)
        pieces.append(text + random.choice([""] * 12 + [",", " uh", " dash"]) * (size < len(digits)))
        digits = digits[size:]
    return " ".join(pieces)


def spoken_form(random):
    slot = random.choice(["phone", "pin", "reference", "day", "born", "time"])
    if slot == "time":
        moment = NOW + timedelta(minutes=5 * random.randrange(288))
        hour, minute, half = words(moment.hour % 12 or 12), moment.minute, "p m" if moment.hour > 11 else "a m"
        forms = [f"{moment:%I.%M %p}", f"{moment:%I:%M%p}", f"{hour} {words(minute) if minute > 9 else ''} {half}"]
        forms[2:] = [f"{words(minute)} minutes after {hour} {half}"] if minute == 5 else forms[2:]
        return slot, random.choice(forms), f"{moment:%H:%M}"
    if slot in ("day", "born"):
        day = NOW + timedelta(random.randrange(1, 300) if slot == "day" else -random.randrange(6500, 30000))
        forms = [f"{day:{form}}" for form in ("%d.%m.%Y", "%d-%m-%y", "%a %d %b %Y", "%b. %d, %Y")]
        year = f"{words(day.year // 100)} {'oh ' * (day.year % 100 < 10)}{words(day.year % 100)}"
        forms += [f"{day:%B} {words(day.day)}" + f", {year}" * (slot == "born")] * 3 * (day.year != 2000)
        return slot, random.choice(forms), f"{day:%Y-%m-%d}"
    digits = "".join(random.choices("000123456789", k={"phone": 11, "pin": 4}.get(slot) or random.randint(5, 9)))
    return slot, spoken_digits(digits, random), digits


def test_two_thousand_spoken_forms(tracker):
    random, wrong = Random(7), []
    for _ in range(2000):
        slot, form, value = spoken_form(random)
        text = random.choice(CARRIERS).format(form)
        if (goal := answer(tracker, slot, text).goal) != {slot: value}:
            wrong.append((text, value, goal))
    assert len(wrong) <= 40, wrong


@pytest.mark.parametrize("name", ["phone", "pin", "reference", "surname"])
def test_what_training_says_is_read_back(tracker, name):
    random, slot = Random(2), tracker.domain.slots[name]
    for _ in range(100):
        value = draw_value(slot, NOW, random)
        text = say_value(slot, value, NOW, None, random)
        assert answer(tracker, name, text).goal == {name: value}, text


def test_any_words_give_legal_values(tracker):
    pool = f"""{ONES} twenty hundred thousand double oh o to for a and no sorry , . ? - + 0 07700 4/5 ٣ ² it's my
        name is surname number s m y as in dash alpha Patel Éa 李 & p.m. please""".split()
    random = Random(3)
    for _ in range(1000):
        replies = [" ".join(random.choices(pool, k=random.randint(1, 8))) for _ in range(2)]
        belief = answer(tracker, random.choice([*tracker.domain.slots]), *replies)
        for name in ("surname", "address", "phone", "pin", "reference"):
            assert not any(map(tracker.domain.slots[name].fault_of, belief.slots[name])), replies
