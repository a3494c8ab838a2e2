"""Finding listed values in words, by spelling and by sound.

Forms are compared without their spaces, so "new castle" is Newcastle. They are kept in three sorted orders: by
spelling, by spelling backwards and by sound. A near miss lies beside its form in at least one of them, so a look-up
reads a few neighbours, and its cost does not follow the size of the domain.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Literal

from jellyfish import metaphone
from msgspec import Struct, structs
from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from evodst.core.acts import Pair
from evodst.core.domain import Domain, Slot
from evodst.parsing.english import COMMON_WORDS
from evodst.parsing.text import split

_NEIGHBOURS = 8  # On each side, in each order.
_NEAR_WORDS = 3  # A longer span is tried only while it goes on as some form does.
_MIN_SPELLING = 0.6
_MIN_LIKENESS = 0.7
_MAX_NEAR = 3  # Forms kept for one span.
_MAX_SHARERS = 3  # A word that is part of more forms than this points to none.
_MAX_ENDING = 3  # Letters that an inflection adds: "moderate-ly".
_DOUBLED = re.compile(r"(.)(?=\1)")


class Likeness(Struct, frozen=True, gc=False):
    """How a span resembles one form."""

    pairs: tuple[Pair, ...]
    """What the form stands for: several pairs, if slots share it."""
    spelling: float
    sound: float
    kind: Literal["whole", "part", "meaning", "named", "typed"] = "whole"
    """A part is one word of a longer form. The later kinds have one figure as both spelling and sound."""
    score: float = 0.0
    """Worked out from the rest."""

    def __post_init__(self) -> None:
        # A part that points to a single form, and is half of it, is as good as a near spelling.
        part = 0.55 + 0.2 * self.sound + 0.25 * self.spelling
        structs.force_setattr(self, "score", part if self.kind == "part" else _blended(self.spelling, self.sound))


class Match(Struct, frozen=True, gc=False):
    start: int
    end: int
    likeness: Likeness


def sound_of(letters: str) -> str:
    return _DOUBLED.sub("", metaphone(letters))


def likeness_to(letters: str) -> Callable[[str], float]:
    """From 0 to 1, by spelling and by sound."""
    scorer, sound = Indel.normalized_similarity, sound_of(letters)
    return lambda other: (scorer(other, letters) + scorer(sound_of(other), sound)) / 2


def _blended(spelling: float, sound: float) -> float:
    return (2 * spelling + sound) / 3


class _Order:
    """Forms, sorted by a key."""

    def __init__(self, forms: list[str], key: Callable[[str], str]) -> None:
        self._forms = sorted(forms, key=key)
        self._keys = list(map(key, self._forms))

    def around(self, key: str) -> list[str]:
        return _around(self._forms, bisect_left(self._keys, key))


class ValueIndex:
    def __init__(self, phrases: Iterable[tuple[str, Pair]]) -> None:
        self._pairs: dict[str, tuple[Pair, ...]] = {}
        self._wholes: dict[str, list[str]] = {}
        for phrase, pair in phrases:
            words = split(phrase).words
            self._add(words, pair)
            if len(words) > 1 and words[0] == "the" and not COMMON_WORDS.issuperset(words):
                self._add(words[1:], pair)
        self._sounds = {form: sound_of(form) for form in self._pairs}
        self._by_spelling = sorted(self._pairs)
        self._by_ending = _Order(self._by_spelling, _backwards)
        self._by_sound = _Order(self._by_spelling, self._sounds.__getitem__)
        self._look_up = lru_cache(maxsize=1 << 15)(self._compare)

    def _add(self, words: Sequence[str], pair: Pair) -> None:
        form = "".join(words)
        known = self._pairs.get(form, ())
        if not form or pair in known:
            return
        self._pairs[form] = (*known, pair)
        if len(words) > 1 and not known:
            for word in set(words):
                if len(word) > 3 and word not in COMMON_WORDS:
                    self._wholes.setdefault(word, []).append(form)

    def find(self, words: tuple[str, ...]) -> list[Match]:
        """Every span that is, or resembles, a form. Matches may overlap."""
        matches, size = [], len(words)
        for start in range(size):
            end, goes_on = start, True
            while goes_on and end < size:
                end += 1
                found, goes_on = self._look_up(words[start:end])
                for likeness in found:
                    matches.append(Match(start, end, likeness))
        return matches

    def _compare(self, span: tuple[str, ...]) -> tuple[tuple[Likeness, ...], bool]:
        """The forms that a span resembles, and whether a longer span might match."""
        letters = "".join(span)
        place = bisect_left(self._by_spelling, letters)
        goes_on = (len(span) < _NEAR_WORDS and span[0] not in COMMON_WORDS) or self._begins_form(letters, place)
        if letters in self._pairs:
            return (Likeness(self._pairs[letters], 1.0, 1.0),), goes_on
        # A span edged by a common word has a better match without it. Numbers that differ are not near.
        edged = span[-1] in COMMON_WORDS or (span[0] in COMMON_WORDS and len(span) < _NEAR_WORDS)
        if edged or len(letters) < 3 or not letters[-1].isalpha():
            return (), goes_on
        return self._near(span, letters, place) + self._parts(span), goes_on

    def _begins_form(self, letters: str, place: int) -> bool:
        stem = letters[: len(letters) * 2 // 3 or 1]
        for form in self._by_spelling[max(0, place - 1) : place + 2]:
            if form.startswith(stem) and len(form) > len(letters):
                return True
        return False

    def _near(self, span: tuple[str, ...], letters: str, place: int) -> tuple[Likeness, ...]:
        sound = sound_of(letters)
        neighbours = _around(self._by_spelling, place) + self._by_ending.around(letters[::-1])
        neighbours += self._by_sound.around(sound)
        scorer = Indel.normalized_similarity
        alike = extract(letters, set(neighbours), scorer=scorer, score_cutoff=_MIN_SPELLING, limit=None)
        if not alike:
            return ()
        generic, near = [word for word in span if len(self._wholes.get(word, ())) > _MAX_SHARERS], []
        for form, spelling, _ in alike:
            if letters.startswith(form) and len(letters) - len(form) <= min(_MAX_ENDING, len(form) - 2):
                spelling, sounding = max(spelling, 0.85), 1.0
            elif generic and (shared := next(filter(form.__contains__, generic), None)):
                # "A hotel" is not near "Y Hotel": a word that many forms have tells nothing.
                spelling = sounding = scorer(letters.replace(shared, ""), form.replace(shared, ""))
            else:
                sounding = scorer(sound, self._sounds[form])
            if (score := _blended(spelling, sounding)) >= _MIN_LIKENESS:
                near.append((-score, form, (spelling, sounding)))
        return tuple([Likeness(self._pairs[form], *how) for _, form, how in sorted(near)[:_MAX_NEAR]])

    def _parts(self, span: tuple[str, ...]) -> tuple[Likeness, ...]:
        wholes = self._wholes.get(span[0], ()) if len(span) == 1 else ()
        if not 0 < len(wholes) <= _MAX_SHARERS:
            return ()
        # For a part, `spelling` is how much of the form it covers, and `sound` how surely it points to this form.
        return tuple(
            Likeness(self._pairs[form], len(span[0]) / len(form), 1 / len(wholes), "part") for form in sorted(wholes)
        )


class _Lists:
    """Slots as a cache key, by identity: hashing a long list would cost as much as indexing it."""

    def __init__(self, slots: Iterable[Slot]) -> None:
        self.slots = tuple(slots)

    def __hash__(self) -> int:
        return hash(tuple(map(id, self.slots)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Lists) and [*map(id, self.slots)] == [*map(id, other.slots)]


def indexes_of(domain: Domain) -> list[ValueIndex]:
    """Values that were given during a call get an index of their own, so that the domain's is not built again."""
    listed = [slot for slot in domain.slots.values() if slot.type == "list"]
    given = [slot for slot in listed if slot.is_given]
    return [_shared_index(_Lists(slot for slot in listed if not slot.is_given)), *([_index(given)] if given else [])]


@lru_cache(maxsize=8)
def _shared_index(lists: _Lists) -> ValueIndex:
    return _index(lists.slots)


def _index(slots: Iterable[Slot]) -> ValueIndex:
    return ValueIndex(
        (phrase, (slot.name, value))
        for slot in slots
        for value, synonyms in slot.values.items()
        for phrase in (value, *synonyms)
    )


def _backwards(form: str) -> str:
    return form[::-1]


def _around(forms: list[str], place: int) -> list[str]:
    return forms[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
