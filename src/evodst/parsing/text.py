"""Text to words, in the one form that all matching uses."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

_MARKS = re.compile(r"[\u0300-\u036f'`\u2018\u2019\u00b4\u00ad\u200b]")  # Accents and apostrophes.
_TOKEN = re.compile(
    r"[^\s\d!-/:-@\[-`{-~\u00a1-\u00bf\u2010-\u2027\u20ac]+|\d+(?:[:./,-]\d+)+|\d+(?:st|nd|rd|th)\b|\d+"
    r"|[,;:.!?\u2014$\u00a3\u20ac]|(?<!\S)(?<!\d )-\d+(?:[.,]\d+)*"
)
# The last dot of "p.m." stays only where it also ends a sentence.
_DOTTED_HALF = re.compile(r"(?<![^\W\d])([apAP])\.[mM]\b(?:\.(?! +[A-Z]|$))?")
_NAME_PARTS = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PAUSES = frozenset(",;:.!?\u2014")
_START, _END = attrgetter("start"), attrgetter("end")

Found = TypeVar("Found")


class Words(Struct, frozen=True, gc=False):
    words: tuple[str, ...]
    pauses: dict[int, str]
    """The punctuation before each word that has any. The key after the last word's holds the final mark."""


def split(text: str) -> Words:
    """Lower-case words without accents or apostrophes. `9:15`, `4/5`, `-5` and `3rd` stay whole; `$` is a word."""
    if ".m" in text or ".M" in text:
        text = _DOTTED_HALF.sub(r"\1m", text)
    if text.isascii():
        text = text.lower().replace("'", "")
        if text.replace(" ", "").isalpha():  # As most recognisers write.
            return Words(tuple(text.split()), {})
    else:
        text = _MARKS.sub("", unicodedata.normalize("NFKD", _MARKS.sub("", text)).casefold())
    tokens = _TOKEN.findall(text.replace("&", " and "))
    if _PAUSES.isdisjoint(tokens):
        return Words(tuple(tokens), {})
    words: list[str] = []
    pauses = {}
    for token in tokens:
        if token in _PAUSES:
            pauses[len(words)] = token
        else:
            words.append(token)
    return Words(tuple(words), pauses)


def reaching(found: list[Found], first: int, last: int) -> list[Found]:
    """Of things in order that don't overlap, those that end at `first` or later and start at `last` or earlier.

    A rule that looks at a word's surroundings goes through this, so that a turn's cost follows its length.
    """
    return found[bisect_left(found, first, key=_END) : bisect_right(found, last, key=_START)]


def name_words(name: str) -> tuple[str, ...]:
    """The words of an identifier such as `check_in` or `checkIn`."""
    return split(_NAME_PARTS.sub(" ", name)).words
