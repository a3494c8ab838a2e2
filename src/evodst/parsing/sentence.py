"""All that can be found in one hypothesis without knowing what was said before it."""

from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from evodst.core.acts import Pair
from evodst.core.domain import Domain
from evodst.parsing.english import COMMON_WORDS, Cue, find_cues
from evodst.parsing.index import Likeness, Match, indexes_of
from evodst.parsing.meanings import Meanings
from evodst.parsing.spans import QUERY_REACH, Span, cues_about, follows, is_negated, span_of
from evodst.parsing.text import Words, split
from evodst.parsing.topics import Topic, TopicIndex
from evodst.parsing.typed.digits import DigitRun, find_digits
from evodst.parsing.typed.found import find_typed, readings

if TYPE_CHECKING:
    from evodst.parsing.vectors import WordVectors

NEAR_ENOUGH = 0.84

_AS_GOOD_AS_EXACT = 0.93
_NAMED_CLEARLY = 0.7
_TYPED_CLEARLY = 0.5
_LONGEST_CACHED = 500


class Sentence(Struct, frozen=True):
    text: str
    said: Words
    spans: list[Span]
    """The best match first."""
    cues: list[Cue]
    topics: list[Topic]
    in_values: frozenset[int]
    """The places of the words that clearly belong to values."""
    masked: tuple[str, ...]
    """The words, with those of values and of the domain's names hidden."""
    digits: list[DigitRun]
    cue_names: frozenset[str] = frozenset()

    def quote(self, span: Span) -> str:
        return " ".join(self.said.words[span.start : span.end])


class SentenceReader:
    def __init__(self, domain: Domain, vectors: "WordVectors | None") -> None:
        self.domain = domain
        self.meanings = Meanings(domain, vectors)
        self.indexes = indexes_of(domain)
        self._synonyms = None
        if vectors:
            from evodst.parsing.synonyms import SynonymIndex  # It needs NumPy, which the plain lexicon does without.

            self._synonyms = SynonymIndex(domain, vectors)
        self._topics = TopicIndex(domain, self.meanings)
        self._booleans = {name for name, slot in domain.slots.items() if slot.type == "boolean"}
        self._types = {slot.type for slot in domain.slots.values()} & {"number", "date", "time"}
        self._has_digits = any(slot.type == "digits" for slot in domain.slots.values())
        self._cached = lru_cache(maxsize=1 << 12)(self._read)

    def read(self, text: str, now: datetime | None = None, is_prompt: bool = False) -> Sentence:
        """In a prompt, "Tuesday or Thursday" is two offers, and not one vague wish."""
        now = now if self._types else None
        return (self._cached if len(text) <= _LONGEST_CACHED else self._read)(text, now, is_prompt)

    def glance(self, text: str) -> Sentence:
        """Only the listed values. That is all that a very unlikely hypothesis has to tell."""
        said = split(text)
        matches = sorted(
            (m for index in self.indexes for m in index.find(said.words) if _is_clear(m, said.words)), key=_rank
        )
        spans, taken = [], set[int]()
        for match in matches:
            spans.append(Span(match.start, match.end, match.likeness, is_covered=match.start in taken))
            taken.update(range(match.start, match.end))
        return Sentence(text, said, spans, [], [], frozenset(taken), said.words, [])

    def _read(self, text: str, now: datetime | None, is_prompt: bool) -> Sentence:
        said = split(text)
        words = said.words
        typed = self._typed(said, now, is_prompt) if self._types else {}
        matches = [match for index in self.indexes for match in index.find(words)]
        matches += [Match(*places, span.likeness) for places, span in typed.items()]
        matches.sort(key=_rank)
        in_values: set[int] = set()
        covered, exact = [], set()
        for match in matches:
            places, likeness = range(match.start, match.end), match.likeness
            # The same words may be a listed value and a typed one, or be in two lists.
            is_exact = likeness.kind == "typed" or likeness.score == 1
            covered.append(not in_values.isdisjoint(places) and not (is_exact and places in exact))
            if not covered[-1] and _is_clear(match, words):
                in_values.update(places)
                exact.add(places)
        if self._synonyms:
            matches += self._synonyms.find(words, in_values)
            covered += [False] * (len(matches) - len(covered))
        cues = [cue for cue in find_cues(words) if cue.start not in in_values or cue.name == "ordinal"]
        topics = [topic for topic in self._topics.find(words) if topic.start not in in_values]
        spans = [span_of(match, over, said, cues, in_values) for match, over in zip(matches, covered, strict=True)]
        for place, span in enumerate(spans if typed else ()):
            if span.likeness.kind == "typed":
                found = typed[span.start, span.end]
                spans[place] = structs.replace(span, odds=found.odds, refusals=found.refusals, is_ordinary=False)
        if self._booleans:
            spans += self._boolean_spans(topics, said, cues)
        masked = list(words)
        for topic in topics:
            if max(topic.names.values()) >= _NAMED_CLEARLY:
                masked[topic.start : topic.end] = ["<name>"] * (topic.end - topic.start)
        for place in in_values:
            masked[place] = "<value>"
        return Sentence(
            text,
            said,
            spans,
            cues,
            topics,
            frozenset(in_values),
            tuple(masked),
            find_digits(said) if self._has_digits else [],
            frozenset([cue.name for cue in cues]),
        )

    def _typed(self, said: Words, now: datetime | None, is_prompt: bool) -> dict[tuple[int, int], Span]:
        """A span for each number, date or time, with its readings for every slot of its type."""
        spans: dict[tuple[int, int], Span] = {}
        for found in find_typed(said, self._types, self.domain.language):
            known = spans.get((found.start, found.end))
            odds: dict[Pair, float] = dict(known.odds) if known else {}
            refusals = dict(known.refusals) if known else {}
            for slot in self.domain.slots.values():
                if slot.type == found.type:
                    values, reason = readings(structs.replace(found, vague=False) if is_prompt else found, slot, now)
                    odds |= {(slot.name, value): found.sure * p for value, p in values.items()}
                    refusals |= {slot.name: (found.sure, reason)} if reason else {}
            sure = max(found.sure, known.likeness.spelling if known else 0.0)
            likeness = Likeness(tuple(odds), sure, sure, "typed")
            spans[found.start, found.end] = Span(found.start, found.end, likeness, odds=odds, refusals=refusals)
        return spans

    def _boolean_spans(self, topics: list[Topic], said: Words, cues: list[Cue]) -> list[Span]:
        """Naming a boolean slot says that it is true, or with a negation that it is false."""
        spans, latest = [], dict[tuple[str, int], bool]()
        for topic in topics:
            surest, start = max(topic.names.values()), topic.start
            for name, sure in topic.names.items():
                if name in self._booleans:
                    near = cues_about(start, topic.end, cues)
                    is_false = (
                        is_negated(start, topic.end, said, near, ()) or "no" in said.words[max(0, start - 2) : start]
                    )
                    is_false = is_false and not (said.words[start - 1] == "no" and start in said.pauses)
                    is_false = latest.get((name, start), is_false)  # The next word of the same name.
                    latest[name, topic.end] = is_false
                    likeness = Likeness(((name, "false" if is_false else "true"),), sure, sure, "named")
                    is_queried = follows(start, said, near, "query", QUERY_REACH)
                    spans.append(Span(start, topic.end, likeness, is_covered=sure < surest, is_queried=is_queried))
        return spans


def _rank(match: Match) -> tuple[float, ...]:
    """Exact matches beat near ones, and longer beat shorter."""
    likeness = match.likeness
    is_near = not (likeness.score >= (_TYPED_CLEARLY if likeness.kind == "typed" else _AS_GOOD_AS_EXACT))
    return (is_near or likeness.kind == "part", 0 if is_near else match.start - match.end, -likeness.score)


def _is_clear(match: Match, words: tuple[str, ...]) -> bool:
    likeness = match.likeness
    if likeness.kind == "typed":
        return likeness.score >= _TYPED_CLEARLY
    is_near_enough = likeness.kind == "whole" and likeness.score >= NEAR_ENOUGH
    is_long = match.end - match.start > 2 and likeness.score == 1
    return is_long or (is_near_enough and not COMMON_WORDS.issuperset(words[match.start : match.end]))
