"""The grammar of numbers."""

import re
from decimal import Decimal

from evodst.parsing.typed.tokens import CURRENCIES, STOPS, UNITS, Tokens, word_set

SMALL_NAMES = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS_NAMES = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SMALL = {name: value for value, name in enumerate(SMALL_NAMES)}
TENS = {name: 20 + 10 * place for place, name in enumerate(TENS_NAMES)} | {"fourty": 40}
OH = word_set("oh o zero")

_DIGITS = {name: SMALL[name] for name in SMALL_NAMES[:10]} | {"oh": 0, "o": 0}
_SCALES = {"thousand": 10**3, "grand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLIERS = _SCALES | {"hundred": 100, "dozen": 12}
_WRITTEN = re.compile(r"-?(?:\d{1,15}|\d{1,3}(?:,\d{3}){1,4})(?:\.\d{1,9})?")
_SELF = word_set("me myself i")
_COMPANIONS = word_set(
    """wife husband partner girlfriend boyfriend fiance fiancee spouse friend colleague coworker son daughter child kid
    mum mom mother dad father brother sister cousin boss guest other"""
)
_COMPANY = _COMPANIONS | word_set("friends colleagues coworkers sons daughters children kids guests others more")
_PICKS_ONE = word_set(
    """that this which no any every each some the another other first second third last next previous same different
    good nice new better best cheaper cheapest earlier earliest later latest right wrong either neither"""
)
_LEADS_A_COUNT = word_set("for just only at is be it to until till by around about after before than")
_IDIOMS_OF_ONE = word_set("of moment second sec way another thing that which where who with in near")

NUMBER_STARTS = frozenset([*SMALL, *TENS, *word_set("hundred thousand million dozen couple pair both minus negative")])
PARTY_STARTS = _COMPANIONS | word_set("me myself alone")


def below_hundred(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """A number of one or two digits, or its words, and where it ends."""
    word = tokens[at]
    if word in TENS:
        ones = SMALL.get(tokens[at + 1], 0)
        return (TENS[word] + ones, at + 2) if 0 < ones < 10 else (TENS[word], at + 1)
    if word in SMALL:
        return SMALL[word], at + 1
    return (int(word), at + 1) if len(word) <= 2 and word.isdecimal() else None


def digit_pair(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """The second half of a year or a time: "oh five", "05", "thirty one"."""
    if tokens[at] in OH and tokens[at + 1] in _DIGITS:
        return _DIGITS[tokens[at + 1]], at + 2
    pair = below_hundred(tokens, at)
    return pair if pair and (pair[0] >= 10 or len(tokens[at]) == 2) else None


def _below_thousand(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """Also "nineteen hundred and five"."""
    head = (1, at) if tokens[at] == "hundred" else below_hundred(tokens, at)
    if head is None or tokens[head[1]] != "hundred":
        return head
    value, end = head[0] * 100, head[1] + 1
    rest = below_hundred(tokens, end + (tokens[end] == "and"))
    return (value + rest[0], rest[1]) if rest and tokens[rest[1]] != "hundred" else (value, end)


def whole_number(tokens: Tokens, at: int) -> tuple[int, int] | None:
    group = (1, at) if tokens[at] in _SCALES else _below_thousand(tokens, at)
    if group is None:
        return None
    total, end, last_scale = 0, at, 10**12
    while group:
        scale = _SCALES.get(tokens[group[1]], 1)
        if scale >= last_scale:  # "One thousand and two thousand" is two numbers.
            break
        total, end, last_scale = total + group[0] * scale, group[1] + (scale > 1), scale
        goes_on = tokens[end] == "and" or (tokens[end] == "," and tokens[end + 2] == "hundred")
        group = _below_thousand(tokens, end + goes_on) if scale > 1 else None
    return total, end


def full_year(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """A year with its century: "1985", "nineteen oh five", "two thousand and ten"."""
    word = tokens[at]
    if len(word) == 4 and word.isdecimal():
        year: tuple[int, int] | None = int(word), at + 1
    elif word in ("nineteen", "twenty") and (pair := digit_pair(tokens, at + 1)):
        year = (1900 if word == "nineteen" else 2000) + pair[0], pair[1]
    else:
        year = whole_number(tokens, at)
    return year if year and 1900 <= year[0] < 2200 else None


def _amount(tokens: Tokens, at: int) -> tuple[int | Decimal, int] | None:
    word = tokens[at]
    value: int | Decimal
    if whole := (word in ("nineteen", "twenty") and full_year(tokens, at)) or whole_number(tokens, at):
        value, end = whole
    elif _WRITTEN.fullmatch(word):
        value, end = Decimal(word.replace(",", "")), at + 1
    elif word == "dozen":
        value, end = 1, at
    elif word in ("couple", "pair"):
        value, end = 2, at + 1 + (tokens[at + 1] == "of" and tokens[at + 2] in _MULTIPLIERS)
    else:
        return None
    sign = -1 if word[0] == "-" else 1  # The fraction of "-4 point 5" is negative too.
    if tokens[end] == "point" and "." not in word:
        digits, after = "", end + 1
        while len(digits) < 9 and (tokens[after] in _DIGITS or tokens[after].isdecimal()):
            digits += str(_DIGITS.get(tokens[after], tokens[after][:9]))
            after += 1
        if digits:
            value, end = value + sign * Decimal("0." + digits), after
    elif tokens[end] == "and" and tokens[end + 1] == "a" and tokens[end + 2] == "half":
        value, end = value + sign * Decimal("0.5"), end + 3
    if tokens[end] in _MULTIPLIERS:
        value, end = value * _MULTIPLIERS[tokens[end]], end + 1
    return value, end


def _sureness_of_one(tokens: Tokens, at: int) -> float:
    """The word "one" is more often a pronoun than a count."""
    before, after = tokens[at - 1], tokens[at + 1]
    if before == "no" or (after == "more" and tokens[at + 2] in ("thing", "time", "question")):
        return 0.05
    if (after in UNITS and after != "of") or tokens[at + 2] == "us":
        return 1.0
    if before in _LEADS_A_COUNT:
        return 0.05 if after == "of" or tokens[at - 2 : at] == ["the", "only"] else 0.9
    if after in _IDIOMS_OF_ONE or before in _PICKS_ONE:
        return 0.05
    for back in range(1, 5):  # "The ten am one".
        if tokens[at - back] in STOPS or tokens[at - back] in _LEADS_A_COUNT:
            break
        if tokens[at - back] in ("the", "that", "a"):
            return 0.05
    return 0.9 if after in STOPS or after == "please" else 0.6


def _sureness(tokens: Tokens, start: int, end: int) -> float:
    word, before, after = tokens[start], tokens[start - 1], tokens[end]
    if word == "one" and end == start + 1:
        return _sureness_of_one(tokens, start)
    if len(word) > 1 and word[0] == "0" and word[1].isdecimal():
        return 0.1  # A code or a phone number.
    return 1.0 if after in UNITS or before in CURRENCIES else 0.9


def match_number(tokens: Tokens, at: int) -> tuple[int, int, float, str] | None:
    """The start, end, sureness and canonical value of the number at `at`. It may start at an "a" before."""
    word = tokens[at]
    if word == "both":
        return (at, at + 1, 0.8, "2") if tokens[at + 1] == "of" and tokens[at + 2] == "us" else None
    negative = word in ("minus", "negative")
    amount = _amount(tokens, at + negative)
    if amount is None:
        return None
    value, end = amount
    start = at
    if word in _MULTIPLIERS or word in ("couple", "pair"):
        start -= tokens[at - 1] == "a"
        if tokens[start - 1] == "half":
            value, start = Decimal(value) / 2, start - 1
    if negative:
        value = -value if value > 0 else value
    sure = (0.7 if start < at else 0.3) if word in ("couple", "pair") else _sureness(tokens, start, end)
    return start, end, sure, str(value) if isinstance(value, int) else f"{(value + 0).normalize():f}"


def _company(tokens: Tokens, at: int) -> tuple[int, int] | None:
    """How many "my wife", "my parents" or "two friends" are."""
    owned = tokens[at] in ("my", "our", "a", "an", "the")
    count = below_hundred(tokens, at + owned)
    if count:
        noun = count[1] + 2 * (tokens[count[1]] == "of")  # "Two of my friends".
        noun += tokens[noun] == "other" and tokens[noun + 1] in _COMPANY | UNITS
        return (count[0], noun + 1) if tokens[noun] in _COMPANY or tokens[noun] in ("people", "person") else None
    if tokens[at + owned] == "parents":
        return 2, at + owned + 1
    return (1, at + owned + 1) if tokens[at + owned] in _COMPANIONS else None


def match_party(tokens: Tokens, at: int) -> tuple[int, int, float, str] | None:
    """As `match_number`, for people who count themselves: "just me", "my wife and I", "me and two friends"."""
    word, before = tokens[at], tokens[at - 1]
    if word in _COMPANIONS:
        if before in ("my", "a") and tokens[at + 1] == "and" and tokens[at + 2] in _SELF:
            return at - 1, at + 3, 0.7, "2"
        return None
    total, end = listed, after = 1, at + 1
    while tokens[after] in ("and", "plus", ","):
        joint = after + (tokens[after + 1] == "and")
        more = _company(tokens, joint + 1)
        if more is None:
            break
        listed, after = listed + more[0], more[1]
        if tokens[joint] != ",":  # Commas alone add nobody: "just me, one person".
            total, end = listed, after
    if total > 1:
        return at, end, 0.85, str(total)
    if tokens[end] in ("and", "plus") and tokens[end + 1] in ("my", "our", "some", "the", "a"):
        return None  # "Me and my family" gives no count.
    if before in ("just", "only"):
        return at - 1, end, 0.85, "1"
    if word == "me":
        return (at - 2, end, 0.7, "1") if before == "for" and tokens[at - 2] in ("just", "only") else None
    return at, end, 0.7 if before in ("by", "for") or before in STOPS else 0.4, "1"
