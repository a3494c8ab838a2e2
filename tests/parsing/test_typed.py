from datetime import datetime

import pytest

from evodst.core.domain import Slot
from evodst.parsing.text import split
from evodst.parsing.typed.found import day_part, find_typed, readings

NOW = datetime(2027, 3, 3, 9)  # A Wednesday.
TYPES = ("number", "date", "time")


def read(text, kind, language=None, now=NOW, **bounds):
    (found,) = find_typed(split(text), [kind], language)
    return readings(found, Slot("slot", kind, **bounds), now)


def cases(table):
    return [tuple(case.strip().split(" = ")) for line in table.strip().splitlines() for case in line.split(" | ")]


@pytest.mark.parametrize(
    ("text", "expected"),
    cases("""
    twenty-three = 23 | a hundred and five = 105 | $1,490 = 1490 | 2.50 dollars = 2.5 | four point oh five = 4.05
    a couple = 2 | half a dozen = 6 | two dozen = 24 | just me = 1 | by myself = 1 | me and my wife = 2
    my husband and I = 2 | me, my wife and two kids = 4 | twenty nineteen = 2019 | minus four = -4 | it is -5 = -5
    1.5 million = 1500000 | two million three hundred thousand and six = 2300006 | eleven hundred bucks = 1100
    -4 point 5 = -4.5 | -2 and a half = -2.5 | minus -4 = -4
    two and a half = 2.5 | one thousand, four hundred = 1400 | both of us = 2 | ٤٢ = 42 | 5k = 5000
    """),
)
def test_numbers(text, expected):
    assert read(text, "number") == ({expected: 1.0}, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    cases("""
    tonight = 2027-03-03 | the day after tomorrow = 2027-03-05 | yesterday = 2027-03-02 | monday = 2027-03-08
    next monday = 2027-03-08 | next friday = 2027-03-12 2027-03-05 | friday next week = 2027-03-12
    next week on tuesday = 2027-03-09 | in three days = 2027-03-06 | a week on friday = 2027-03-12
    two weeks from tomorrow = 2027-03-18 | the 2nd = 2027-04-02 | 5th of next month = 2027-04-05
    Feb. 1 = 2028-02-01 | friday, march 5th = 2027-03-05 | march twenty first = 2027-03-21 | 2026-12-01 = 2026-12-01
    third of march eighty five = 1985-03-03 | May 5, 2019 = 2019-05-05 | 4/5 = 2027-05-04 2027-04-05
    march twenty nineteen eighty = 1980-03-20 | 25/12/1990 = 1990-12-25 | march 5 10 am = 2027-03-05
    march 5th ten thirty = 2027-03-05 | for 2 march 5th = 2027-03-05 | in a fortnight = 2027-03-17
    """),
)
def test_dates(text, expected):
    assert list(read(text, "date")[0]) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    cases("""
    7 p.m. = 19:00 | 12 am = 00:00 | morning 10 = 10:00 | in the afternoon 2:15 = 14:15 | 10 in the night = 22:00
    one at night = 01:00 | 5 o"clock in the evening = 17:00 | quarter to 1 in the afternoon = 12:45
    ten to five = 16:50 04:50 | half six = 18:30 06:30 | seven thirty = 19:30 07:30 | nineteen hundred = 19:00
    12 noon = 12:00 | ten to midnight = 23:50 | 07:30 = 07:30 | 7.30pm = 19:30 | tonight at eight = 20:00
    tomorrow morning at nine = 09:00 | at ten = 10:00 22:00 | at 5 am i think = 05:00 | in half an hour = 09:30
    at one with doctor chen = 13:00 01:00 | good morning, at three please = 15:00 03:00 | 8 this evening = 20:00
    """),
)
def test_times(text, expected):
    assert list(read(text, "time")[0]) == expected.split()


@pytest.mark.parametrize(
    ("text", "kind", "options", "expected"),
    [
        ("at three", "time", {"min": "08:00", "max": "18:00"}, "15:00"),
        ("4/5", "date", {"language": "en-GB"}, "2027-05-04"),
        ("4/5", "date", {"language": "en-US"}, "2027-04-05"),
        ("5 june", "date", {"max": "today"}, "2026-06-05"),
        ("5 june 40", "date", {"max": "today"}, "1940-06-05"),
        ("5 june 40", "date", {"min": "today"}, "2040-06-05"),
        ("5 june 1985", "date", {"now": None}, "1985-06-05"),
    ],
)
def test_what_settles_a_reading(text, kind, options, expected):
    assert read(text, kind, **options) == ({expected: 1.0}, None)


@pytest.mark.parametrize(
    ("text", "kind", "options", "reason"),
    [
        ("nine hundred", "number", {"max": "40"}, "above the maximum, 40"),
        ("zero", "number", {"min": "1"}, "below the minimum, 1"),
        ("the thirtieth of february", "date", {}, "no such date"),
        ("31/4/2027", "date", {}, "no such date"),
        ("yesterday", "date", {"min": "today"}, "before the earliest, 2027-03-03"),
        ("tomorrow", "date", {"now": None}, "a relative date needs the call's time"),
        ("nine in the evening", "time", {"max": "18:00"}, "after the latest, 18:00"),
        ("25:70", "time", {}, "no such time"),
        ("some time after three", "time", {}, "a range, where one time is needed"),
    ],
)
def test_refusals(text, kind, options, reason):
    assert read(text, kind, **options) == ({}, reason)


@pytest.mark.parametrize(
    "text",
    [
        *("before friday", "between 2 and 4", "sometime next week", "more than five", "three or four", "2-4 pm"),
        *("tuesday or thursday", "in april", "six or later", "two to four people", "at least $20"),
    ],
)
def test_ranges_are_vague(text):
    assert {found.vague for found in find_typed(split(text), TYPES, None)} == {True}


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("from ten to five pm", "time", ["10:00", "17:00"]),
        ("from the 5th until the 8th of june", "date", ["2027-06-05", "2027-06-08"]),
        ("from 5 to 8 june", "date", ["2027-06-05", "2027-06-08"]),
        ("at 10 or 5 june", "time", ["10:00"]),
        ("for 2 until june 5", "number", ["2"]),
        ("june 5 to 8", "date", ["2027-06-05", "2027-06-08"]),
        ("around six, or by seven", "time", ["18:00", "19:00"]),
        ("just me, one person", "number", ["1", "1"]),
        ("two people on 5 march at half past six", "number", ["2"]),
        ("i live at 12 Patel Street", "time", []),
    ],
)
def test_several_points(text, kind, expected):
    founds = find_typed(split(text), [kind], None)
    assert [next(iter(readings(found, Slot("slot", kind), NOW)[0])) for found in founds] == expected


@pytest.mark.parametrize(
    "text",
    [
        *("that one", "one of them", "one moment", "no one", "the second one", "the ten am one", "may i ask"),
        *("i sat in the sun", "wait a second", "first i need help", "one more thing"),
    ],
)
def test_ordinary_words_are_unsure(text):
    assert all(found.sure <= 0.1 for found in find_typed(split(text), ("number", "date"), None))


def test_an_ambiguous_expression_has_one_span_in_words():
    said = split("Well, yes, at seven.")
    founds = find_typed(said, TYPES, None)
    assert {said.words[found.start : found.end] for found in founds} == {("seven",)}
    assert {found.type: found.sure for found in founds} == {"time": 0.8, "number": 0.2}


@pytest.mark.parametrize(
    ("text", "part"),
    [("in the evening", "pm"), ("p.m.", "pm"), ("am", "am"), ("i am not sure", None), ("good morning", None)],
)
def test_day_part(text, part):
    assert day_part(split(text)) == part
