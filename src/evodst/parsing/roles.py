"""Which slot each value in a sentence is meant for: origin or destination, people or rooms."""

import math
import re
from collections.abc import Iterator
from datetime import date, timedelta

from msgspec import Struct, structs

from evodst.core.acts import Pair
from evodst.core.domain import DONTCARE, NAME_SLOT
from evodst.parsing import english
from evodst.parsing.meanings import Meanings
from evodst.parsing.sentence import NEAR_ENOUGH, Sentence
from evodst.parsing.situation import Situation
from evodst.parsing.spans import Span
from evodst.parsing.text import reaching

_NEAR_ENOUGH_IF_ASKED = 0.76
_SAME_MEANING = 0.7
_NAMED_SURELY = 0.5
_COUNTS_SOMETHING = 0.2  # How related a number's neighbours must be to a slot that nobody asked about.
_COUNTS_THIS = 0.35
_DAY_ALONE = re.compile(r"(twenty |thirty )?\w+(st|nd|rd|th)|(mon|tues|wednes|thurs|fri|satur|sun)day")
_JOINED_WITHIN = 4
# How much the word at each distance from a value tells about its slot.
_BEFORE, _AFTER = (1.0, 0.8, 0.65, 0.5, 0.4, 0.3), (1.5, 0.8, 0.5)


class Role(Struct, frozen=True, gc=False):
    """How well a span fits one of the slots that could take it."""

    before: float
    """How much the words before it have to do with the slot."""
    after: float
    agreement: int
    """1 if the span's direction is the slot's, and -1 if it is the opposite."""
    counts_other: bool
    """It is a number, and the next word says that it counts something else: "two *stops*"."""
    fit: float
    """All of the above, with what was asked and what is still missing."""


class Placed(Struct, gc=False):
    """A span, and the slot that the rules give it."""

    span: Span
    slot: str
    values: dict[str, float]
    """Its readings, the likeliest first. There are none if the slot refuses it."""
    is_negated: bool
    link: str = ""
    """How it follows the value before, in the same slot: as its `repair`, as a `choice`, or as a `swap` for it."""
    is_reread: bool = False
    """Its value is none of those that the words have on their own."""

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def end(self) -> int:
        return self.span.end

    @property
    def pair(self) -> Pair:
        return self.slot, next(iter(self.values))


def role_of(span: Span, slot: str, sentence: Sentence, situation: Situation, meanings: Meanings) -> Role:
    words, pauses = sentence.said.words, sentence.said.pauses
    sides = []
    for places, weights in ((range(span.start - 1, -1, -1), _BEFORE), (range(span.end, len(words)), _AFTER)):
        total = 0.0
        for place, weight in zip(places, weights, strict=False):
            if place >= span.end:
                if place in sentence.in_values or place in pauses or words[place] == "and":
                    break
            elif place in sentence.in_values or pauses.get(place + 1, ",") != ",":
                break
            elif place - 1 in sentence.in_values and span.likeness.kind == "typed":
                weight /= 4  # In "two rooms for three", the rooms are the two's.
            total += weight * meanings.related(words[place]).get(slot, 0.0) ** 2
        sides.append(total)
    agreement = span.direction * meanings.directions[slot] * (-1 if span.is_movement and slot in meanings.stays else 1)
    expected = 1.2 * (slot in situation.asked) + 0.4 * (slot in situation.discussed) - 0.3 * (slot in situation.held)
    counts_other = meanings.types[slot] == "number" and _counts_other(span, slot, sentence, meanings)
    fit = 2 * sum(sides) + agreement + expected - counts_other - 0.05 * meanings.directions[slot]
    return Role(sides[0], sides[1], agreement, counts_other, fit)


def _counts_other(span: Span, slot: str, sentence: Sentence, meanings: Meanings) -> bool:
    words = sentence.said.words
    if span.start and words[span.start - 1] in english.CURRENCIES:
        return slot not in meanings.related("dollars") and slot not in meanings.related("price")
    units = words[span.end : span.end + 2]
    if (
        not units
        or span.end in sentence.said.pauses
        or units[0] in english.COMMON_WORDS
        or span.end in sentence.in_values
    ):
        return False
    return max(meanings.related(word).get(slot, 0.0) for word in units) < _COUNTS_THIS


def place_values(sentence: Sentence, situation: Situation, meanings: Meanings) -> list[Placed]:
    """The credible spans, from left to right, each with its slot."""
    placed: list[Placed] = []
    filled: set[str] = set()  # By all but the last value, which the next one may yet negate.
    latest: dict[str, Placed] = {}
    for spans in _credible_spans(sentence, situation):
        previous = placed[-1] if placed else None
        link = _link(previous, spans[0], sentence, situation) if previous else ""
        options = [
            (span, slot, suits) for span in spans for slot, suits in span.slots().items() if situation.allows(slot)
        ]
        if len(options) > 1 or (options and options[0][0].likeness.kind == "typed"):
            taken = filled | {previous.slot} if previous and not previous.is_negated else filled
            follows = previous.slot if previous and link else None
            fits = [(_fit(*option, taken, follows, sentence, situation, meanings), option) for option in options]
            best = max(fits, key=lambda entry: (entry[0], entry[1][1]))
            options = [best[1]] if best[0] > -math.inf else []
        for span, slot, _ in options:
            link = link if previous and previous.slot == slot else ""
            if previous and link == "swap":
                previous.is_negated = True
            if previous and not previous.is_negated:
                filled.add(previous.slot)
            placed.append(Placed(span, slot, _values(span, slot, situation), span.is_negated, link))
            if placed[-1].values:
                latest[slot] = placed[-1]
                if meanings.types[slot] == "date" and meanings.directions[slot] > 0:
                    _end_after_start(placed[-1], latest, sentence, situation, meanings)
    return placed


def _end_after_start(
    end: Placed, latest: dict[str, Placed], sentence: Sentence, situation: Situation, meanings: Meanings
) -> None:
    """In "from the ninth of April to the sixteenth", the end is the next such day after the start."""
    known = {slot: values[0] for slot, values in situation.held.items()}
    known |= {slot: item.pair[1] for slot, item in latest.items()}
    starts = [
        v
        for slot, v in known.items()
        if meanings.types[slot] == "date" and meanings.directions[slot] < 0 and v != DONTCARE
    ]
    words = [word for word in sentence.said.words[end.span.start : end.span.end] if word != "the"]
    if not (starts and end.pair[1] < starts[0] and _DAY_ALONE.fullmatch(" ".join(words))):
        return
    said, start = date.fromisoformat(end.pair[1]), date.fromisoformat(starts[0])
    later = (start + timedelta(days) for days in range(1, 63))
    day = next(d for d in later if (d.weekday() == said.weekday() if words[0].endswith("day") else d.day == said.day))
    pair = (end.slot, day.isoformat())
    likeness = structs.replace(end.span.likeness, pairs=(pair,))
    end.span, end.values, end.is_reread = (
        structs.replace(end.span, likeness=likeness, odds={pair: 1.0}),
        {pair[1]: 1.0},
        True,
    )


def _credible_spans(sentence: Sentence, situation: Situation) -> Iterator[list[Span]]:
    """Groups of spans over the same words."""
    groups: dict[range, list[Span]] = {}
    taken: set[int] = set()
    for span in sentence.spans:
        if not span.is_covered and _is_credible(span, situation):
            places = range(span.start, span.end)
            if taken.isdisjoint(places):
                groups[places] = [span]
                taken.update(places)
            elif places in groups and (span.likeness.kind == "typed" or span.likeness.score == 1):
                groups[places].append(span)
    return (groups[places] for places in sorted(groups, key=lambda places: places.start))


def _is_credible(span: Span, situation: Situation) -> bool:
    likeness = span.likeness
    if likeness.kind == "typed":
        return likeness.score > 0.1
    if likeness.kind == "named":
        return likeness.score >= _NAMED_SURELY
    is_asked = bool(situation.asked) and any(slot in situation.asked for slot, _ in likeness.pairs)
    if likeness.kind == "meaning":
        return is_asked and likeness.score >= _SAME_MEANING
    if likeness.kind == "part":
        if not is_asked and likeness.pairs[0][0] == NAME_SLOT:
            return False  # Names are made of ordinary words, and callers seldom search by one.
        return likeness.sound == 1 and likeness.spelling >= (0.3 if is_asked else 0.38)
    if span.is_ordinary:
        return is_asked and likeness.spelling == 1
    return likeness.score >= (_NEAR_ENOUGH_IF_ASKED if is_asked else NEAR_ENOUGH)


def _fit(
    span: Span,
    slot: str,
    suits: float,
    taken: set[str],
    follows: str | None,
    sentence: Sentence,
    situation: Situation,
    meanings: Meanings,
) -> float:
    role = role_of(span, slot, sentence, situation, meanings)
    is_amending = not sentence.cue_names.isdisjoint(("repair", "swap", "negate"))
    fit = role.fit + 0.7 * math.log(suits) - 0.3 * (slot in span.refusals)
    fit += 1.5 if slot == follows else -1.0 * (slot in taken)
    if any((slot, value) in span.likeness.pairs for value in situation.held.get(slot, ())):
        fit += 1.5 if span.is_negated or is_amending else 0.4  # It is the value that the slot has now.
    elif is_amending and slot in situation.held:
        fit += 0.4 + 0.2 * (slot == next(reversed(situation.held)))
    if any(pair[0] == slot and pair in span.likeness.pairs for pair in situation.offered):
        fit += 1.0
    if span.likeness.kind != "typed" or slot == follows or (slot in situation.asked and slot not in taken):
        return fit
    if meanings.types[slot] != "number":
        return fit if suits >= 0.45 or (is_amending and slot in situation.held) else -math.inf
    before = sentence.said.words[max(0, span.start - 1) : span.start]
    is_head_count = slot in meanings.head_counts and (
        before == ("for",) or "me" in sentence.said.words[span.start : span.end]
    )
    is_wanted = (
        not english.CURRENCIES.isdisjoint(before)
        or role.before + role.after >= _COUNTS_SOMETHING
        or (is_amending and (slot in situation.held or slot in situation.discussed))
    )
    return (
        fit + 0.5 * is_head_count
        if suits >= 0.3 and (is_wanted or is_head_count) and not role.counts_other
        else -math.inf
    )


def _link(previous: Placed, span: Span, sentence: Sentence, situation: Situation) -> str:
    start, end = previous.span.end, span.start
    if end - start > _JOINED_WITHIN + 2:
        return ""
    between = sentence.said.words[start:end]
    near = reaching(sentence.cues, previous.start - 3, end)
    cues = {cue.name for cue in near if start <= cue.start < end}
    opens_swap = any(cue.name == "swap" and 0 <= previous.span.start - cue.end <= 3 for cue in near)
    if opens_swap and between and between[0] in ("for", "to", "with") and len(between) <= 2:
        was_held = not previous.values or previous.pair[1] in situation.held.get(previous.slot, ())
        return "swap" if was_held or previous.span.direction >= 0 else ""
    if (
        "repair" in cues
        or "negate" in cues
        or (previous.is_negated != span.is_negated and len(between) <= _JOINED_WITHIN)
    ):
        return "repair"
    is_choice = "or" in between and english.COMMON_WORDS.issuperset(between) and len(between) <= 3
    return "choice" if is_choice else ""


def _values(span: Span, slot: str, situation: Situation) -> dict[str, float]:
    if span.likeness.kind != "typed":
        meant = sorted(value for name, value in span.likeness.pairs if name == slot)  # Values may share a synonym.
        return dict.fromkeys(meant, 1 / len(meant))
    odds = {value: p for (name, value), p in span.odds.items() if name == slot}
    # Of "two o'clock"'s readings, one that is on offer or already held is the one meant.
    known = {v: p for v, p in odds.items() if (slot, v) in situation.offered or v in situation.held.get(slot, ())}
    odds = known or odds
    return {value: odds[value] / sum(odds.values()) for value in sorted(odds, key=lambda value: -odds[value])}
