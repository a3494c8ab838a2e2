"""The rules that turn a sentence into acts, given what the system has just said."""

from msgspec import Struct

from evodst.core.acts import THIS, Act, Pair
from evodst.core.domain import DONTCARE, NAME_SLOT, Domain
from evodst.parsing import english
from evodst.parsing.index import Likeness
from evodst.parsing.meanings import Meanings
from evodst.parsing.open_values import with_open_values
from evodst.parsing.roles import Placed, place_values
from evodst.parsing.sentence import Sentence
from evodst.parsing.situation import Situation
from evodst.parsing.spans import Span
from evodst.parsing.text import reaching
from evodst.parsing.typed.found import day_part

_SOCIAL_ACTS = {name: Act(name) for name in ("bye", "thankyou", "hello", "repeat", "restart", "reqalts")}
_NO_LIKENESS = Likeness((), 0, 0)
_AFFIRM, _NEGATE = Act("affirm"), Act("negate")


class Reading(Struct, frozen=True):
    sentence: Sentence
    acts: tuple[Act, ...]
    chosen: dict[Pair, Span]
    """Where each value that the rules placed was said."""
    doubts: dict[Pair, dict[str, float]] = {}
    """For an informed value that has other readings, all of them with their shares."""
    refused: dict[str, tuple[Span, str]] = {}
    """By slot: words that were meant for it but that it can't take, and why."""
    begun: dict[str, dict[str, float]] = {}
    """By slot: the digits so far of a number that may go on in the next turn."""
    claimed: list[Span] = []
    """The spans of digit strings and free text."""


def read(sentence: Sentence, situation: Situation, domain: Domain, meanings: Meanings) -> Reading:
    placed = place_values(sentence, situation, meanings) if sentence.spans else []
    heard = sentence.cue_names
    begun: dict[str, dict[str, float]] = {}
    if sentence.digits or situation.asked or meanings.has_text:
        placed, begun = with_open_values(placed, sentence, situation, domain, meanings)
    option = _option_chosen(sentence, situation, placed) if len(situation.options) > 1 else ()
    if option:  # In "the second one", neither word is a date or a count.
        placed = [
            p
            for p in placed
            if p.span.likeness.kind != "typed"
            or (p.values and p.pair in situation.offered)
            or (p.span.likeness.score > 0.9 and p.span.end - p.span.start > 1)
        ]
    informed, acts, refused = _stances(placed, sentence, domain)
    spoken_of = {p.slot for p in placed}
    if heard & {"dontcare", "any"}:
        for slot in _indifferent(sentence, situation, domain, spoken_of):
            informed[slot] = [DONTCARE]
    if "retract" in heard or "only" in heard:
        acts += _taken_back(sentence, situation, domain, informed, spoken_of)
    wanted = (
        _requests(sentence, situation, domain, {*informed, *spoken_of}, heard)
        if sentence.topics and "retract" not in heard
        else []
    )
    declines = "negate" in heard or "refuse" in heard
    agrees = not declines and ("affirm" in heard or "ack" in heard)
    if heard:
        acts += [act for name, act in _SOCIAL_ACTS.items() if name in heard]
        if declines:
            acts.append(_NEGATE)
        elif "affirm" in heard or (agrees and situation.confirming):
            acts.append(_AFFIRM)
    asked = domain.slots.get(situation.asked[-1]) if situation.asked and not situation.confirming else None
    if asked and asked.type == "boolean" and THIS not in informed and (answer := _yes_or_no(sentence, heard)):
        informed.setdefault(asked.name, [answer])
    is_free = not (wanted or situation.asked or situation.confirming or "reqalts" in heard or "wait" in heard)
    if agrees and is_free and len(situation.options) == 1:
        option = situation.options[0]
    for slot, value in option:
        if slot != NAME_SLOT and slot not in refused:
            informed.setdefault(slot, [value])
    if not placed and meanings.has_times and (part := day_part(sentence.said)):
        informed |= _settled_times(situation, domain, part)
    acts += [Act("inform", ((slot, value),)) for slot, values in informed.items() for value in values]
    acts += [Act("request", (("slot", name),)) for name in wanted]
    if not placed and not begun:
        return Reading(sentence, tuple(acts), {})
    chosen = {(p.slot, value): p.span for p in placed for value in p.values}
    doubts = {p.pair: p.values for p in placed if len(p.values) > 1 and p.pair[1] in informed.get(p.slot, ())}
    claimed = [p.span for p in placed if meanings.types[p.slot] in ("digits", "text") or p.is_reread]
    claimed += [Span(run.start, run.end, _NO_LIKENESS) for run in sentence.digits if begun]
    return Reading(sentence, tuple(acts), chosen, doubts, refused, begun, claimed)


def _stances(
    placed: list[Placed], sentence: Sentence, domain: Domain
) -> tuple[dict[str, list[str]], list[Act], dict[str, tuple[Span, str]]]:
    """The values that are informed, the acts that deny or query others, and what a slot can't take."""
    informed: dict[str, list[str]] = {}
    acts, refused, says_no = [], {}, False
    for item in placed:
        span, slot = item.span, domain.slots[item.slot]
        follows_no = span.start not in sentence.said.pauses and sentence.said.words[span.start - 1 : span.start] == (
            "no",
        )
        says_no = slot.multiple and (follows_no or (says_no and item.link == "choice"))  # "No onions or olives"
        if item.is_negated or says_no:
            acts += [Act("deny", ((slot.name, value),)) for value in item.values]
        elif not item.values:
            refused[slot.name] = span, span.refusals[slot.name][1]
            informed.pop(slot.name, None)
        elif span.is_queried:
            acts.append(Act("confirm", (item.pair,)))
        elif item.link == "choice" and not slot.multiple and informed.get(slot.name, [item.pair[1]]) != [item.pair[1]]:
            first = next(other.span for other in placed if other.slot == slot.name)
            refused[slot.name] = Span(first.start, span.end, span.likeness), "a choice, where one value is needed"
            del informed[slot.name]
        else:
            # The last value of a slot wins: "Bath, I mean Bristol".
            earlier = informed.get(slot.name, []) if slot.multiple else []
            informed[slot.name] = [*(earlier[:-1] if item.link == "repair" else earlier), item.pair[1]]
            refused.pop(slot.name, None)
    return informed, acts, refused


def _option_chosen(sentence: Sentence, situation: Situation, placed: list[Placed]) -> tuple[Pair, ...]:
    """The one of several options that the user picked, by a value in it or by its place."""
    options = situation.options
    said = [p for p in placed if any((p.slot, value) in situation.offered for value in p.values)]
    fitting = [
        option
        for option in options
        if all(any((p.slot, value) in option for value in p.values) != p.is_negated for p in said)
    ]
    ordinal = next((cue for cue in sentence.cues if cue.name == "ordinal"), None)
    if len(fitting) == 1 and any(not p.is_negated and not p.span.is_queried for p in said):
        return fitting[0]
    if ordinal is None or any(
        p.span.start <= ordinal.start < p.span.end and p.span.likeness.score > 0.9 and p.span.end - p.span.start > 2
        for p in placed
    ):
        return ()
    word = sentence.said.words[ordinal.end - 1]
    if word in ("earlier", "earliest", "sooner", "later", "latest"):
        fitting = sorted(fitting, key=lambda option: [value for _, value in sorted(option) if value[:1].isdigit()])
    place = english.ORDINALS[word]
    return fitting[place] if -len(fitting) <= place < len(fitting) else ()


def _yes_or_no(sentence: Sentence, heard: frozenset[str]) -> str | None:
    if heard & {"wait", "repeat"}:
        return None
    if "negate" in heard or "refuse" in heard or ("not" in heard and "affirm" not in heard):
        return "false"
    is_short_yes = sentence.said.words[:2] in english.SHORT_YESES
    return "true" if "affirm" in heard or "ack" in heard or is_short_yes else None


def _settled_times(situation: Situation, domain: Domain, part: str) -> dict[str, list[str]]:
    """ "In the evening" settles the latest time given."""
    for name, values in reversed(situation.held.items()):
        if domain.slots[name].type == "time" and values[0] != DONTCARE and situation.allows(name):
            settled = f"{int(values[0][:2]) % 12 + 12 * (part == 'pm'):02}{values[0][2:]}"
            slot = domain.slots[name]
            return {name: [settled]} if (slot.min or settled) <= settled <= (slot.max or settled) else {}
    return {}


def _named_after(sentence: Sentence, end: int, reach: int, domain: Domain) -> list[str]:
    near = (topic for topic in reaching(sentence.topics, end, end + reach) if topic.start >= end)
    return [name for topic in near for name, sure in topic.names.items() if name in domain.slots and sure > 0.7]


def _taken_back(
    sentence: Sentence, situation: Situation, domain: Domain, informed: dict[str, list[str]], spoken_of: set[str]
) -> list[Act]:
    """ "Forget the seat" denies what the slot holds, and "only the filling" the rest of a list."""
    slots, adds = [], not {"add", "also", "too"}.isdisjoint(sentence.said.words)
    for cue in sentence.cues:
        if cue.name == "retract":
            named = [name for name in _named_after(sentence, cue.end, 5, domain) if name in situation.held]
            slots += [name for name in named[:1] if name not in spoken_of]
        elif cue.name == "only" and not adds:
            slots += [name for name in informed if name in domain.slots and domain.slots[name].multiple]
    pairs = [(slot, value) for slot in slots for value in situation.held.get(slot, ())]
    return [Act("deny", (pair,)) for pair in pairs if pair[1] not in informed.get(pair[0], ())]


def _indifferent(sentence: Sentence, situation: Situation, domain: Domain, spoken_of: set[str]) -> list[str]:
    """The slots that the user doesn't care about."""
    slots = []
    for cue in sentence.cues:
        if cue.name not in ("dontcare", "any"):
            continue
        named = _named_after(sentence, cue.end, 2 if cue.name == "any" else 4, domain)
        following = sentence.said.words[cue.end - 1 : cue.end + 3]
        if cue.name == "dontcare":
            before = (topic for topic in reaching(sentence.topics, cue.start - 1, cue.start) if topic.end <= cue.start)
            named += [name for topic in before for name in topic.names if name in domain.slots]
        kinds = {english.TYPE_WORDS.get(word) for word in following}
        named += [name for name, slot in domain.slots.items() if slot.type in kinds and situation.allows(name)]
        if named:
            slot = next((name for name in named if name in situation.asked), named[0])
            if situation.allows(slot) and (slot not in spoken_of or domain.slots[slot].type == "boolean"):
                slots.append(slot)
        elif situation.asked and situation.asked[-1] not in spoken_of and (cue.name == "dontcare" or not spoken_of):
            slots.append(THIS)
    return slots


def _requests(
    sentence: Sentence, situation: Situation, domain: Domain, spoken_of: set[str], heard: frozenset[str]
) -> list[str]:
    wanted: dict[str, None] = {}
    for topic in sentence.topics:
        name = next((name for name, sure in topic.names.items() if name in domain.requestable and sure > 0.6), None)
        if name is None or not spoken_of.isdisjoint(topic.names):
            continue
        # Naming a slot that the user can fill is a request only in a question, or on its own.
        stands_out = "question" in heard or 1 < len(sentence.said.words) <= 3
        if name not in domain.slots or (stands_out and not situation.asked and not spoken_of):
            wanted[name] = None
    return list(wanted)
