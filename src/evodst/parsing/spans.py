"""Words that may be a value, and what the words around them do to it."""

from collections.abc import Collection

from msgspec import Struct

from evodst.core.acts import Pair
from evodst.parsing import english
from evodst.parsing.english import Cue
from evodst.parsing.index import Likeness, Match
from evodst.parsing.text import Words, reaching

QUERY_REACH = 5

_NEGATION_REACH = 4
_DIRECTION_REACH = 5


class Span(Struct, frozen=True, gc=False):
    start: int
    end: int
    likeness: Likeness
    is_ordinary: bool = False
    """Its words are all among the commonest, so it is seldom meant as a value."""
    is_covered: bool = False
    """A better match overlaps it."""
    is_negated: bool = False
    is_queried: bool = False
    """It stands in a question about something: "is it *cheap*?"."""
    direction: int = 0
    """-1 after words such as "from", and 1 after words such as "until"."""
    is_movement: bool = False
    """The direction comes from a word such as "arrive"."""
    odds: dict[Pair, float] = {}
    """For a typed value, each reading's plausibility, times how surely the words are of its slot's type."""
    refusals: dict[str, tuple[float, str]] = {}
    """The slots of its type that can't take it: how surely it is of that type, and the reason."""

    def share_of(self, pair: Pair) -> float:
        """Of the readings for this pair's slot."""
        return self.odds[pair] / (self.slots()[pair[0]] or 1.0) if self.odds else 1.0

    def slots(self) -> dict[str, float]:
        """The slots that it may be meant for, and how well its form suits each."""
        if self.likeness.kind != "typed":
            return {slot: 1.0 for slot, _ in self.likeness.pairs}
        suits = {slot: sure for slot, (sure, _) in self.refusals.items()}
        for (slot, _), odds in self.odds.items():
            suits[slot] = suits.get(slot, 0.0) + odds
        return suits


def span_of(match: Match, is_covered: bool, said: Words, cues: list[Cue], in_values: Collection[int]) -> Span:
    start, end = match.start, match.end
    cues = cues and cues_about(start, end, cues)
    return Span(
        start,
        end,
        match.likeness,
        end - start < 3 and english.COMMON_WORDS.issuperset(said.words[start:end]),
        is_covered,
        bool(cues) and is_negated(start, end, said, cues, in_values),
        bool(cues) and follows(start, said, cues, "query", QUERY_REACH),
        *_direction(start, end, said, in_values),
    )


def cues_about(start: int, end: int, cues: list[Cue]) -> list[Cue]:
    """Those that are close enough to negate or query these words."""
    return reaching(cues, start - QUERY_REACH, end + 1)


def follows(start: int, said: Words, cues: list[Cue], name: str, reach: int, barriers: Collection[int] = ()) -> bool:
    """Whether a cue of this name comes shortly before `start`, in the same clause."""
    for cue in cues:
        if cue.name == name and 0 <= start - cue.end <= reach:
            between = said.words[cue.end : start]
            # "Not Friday or Monday" covers both, but "not Friday Monday" is a correction.
            is_barred = any(place in barriers for place in range(cue.end, start)) and not {"or", "nor"} & {*between}
            is_apart = not said.pauses.keys().isdisjoint(range(cue.end, start + 1))
            if not is_barred and not is_apart and english.ENDS_CLAUSE.isdisjoint(between):
                return True
    return False


def is_negated(start: int, end: int, said: Words, cues: list[Cue], in_values: Collection[int]) -> bool:
    if follows(start, said, cues, "not", _NEGATION_REACH, in_values) or follows(
        start, said, cues, "retract", 3, in_values
    ):
        return True
    if said.words[end : end + 1] in (("off",), ("out",)) and not {"take", "leave"}.isdisjoint(
        said.words[max(0, start - 3) : start]
    ):
        return True
    return any(
        cue.name == "refuse" and 0 <= cue.start - end <= 1 and said.pauses.keys().isdisjoint(range(end, cue.start + 1))
        for cue in cues
    )


def _direction(start: int, end: int, said: Words, in_values: Collection[int]) -> tuple[int, bool]:
    words = said.words
    for place in range(start - 1, max(-1, start - 1 - _DIRECTION_REACH), -1):
        if place in in_values:
            break
        word = words[place]
        if place and (direction := english.DIRECTIONS.get(words[place - 1] + word)):  # "check out"
            return direction, False
        # Further back, "to" is more often part of a verb: "I want to book Friday".
        if word in english.DIRECTIONS and (word != "to" or english.ARTICLES.issuperset(words[place + 1 : start])):
            return english.DIRECTIONS[word], word.startswith(english.MOVEMENTS)
    leads_on = end < len(words) and words[end] in english.LEADS_TO and (end + 1 in in_values or end + 2 in in_values)
    return -1 if leads_on else 0, False
