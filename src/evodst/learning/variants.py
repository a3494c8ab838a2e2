"""Other ways that the same call might have reached a tracker, so that training covers them all."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import cycle, islice
from random import Random

from msgspec import structs

from evodst.core.acts import Act
from evodst.core.dialogue import Dialogue, Hypothesis, Label, Turn, probabilities
from evodst.core.domain import Domain
from evodst.learning.mishearing import Confusions, mishear
from evodst.parsing.text import split

_EXPECTED = 200
_HOMONYMS = 12
_FEW = 4


def _each_turn(dialogue: Dialogue, change: Callable[[Turn], Turn]) -> Dialogue:
    return structs.replace(dialogue, turns=tuple(map(change, dialogue.turns)))


def _each_list(dialogue: Dialogue, change: Callable[[tuple[Hypothesis, ...]], tuple[Hypothesis, ...]]) -> Dialogue:
    return _each_turn(dialogue, lambda turn: structs.replace(turn, user=change(turn.user)) if turn.user else turn)


def top_only(dialogue: Dialogue, scored: bool = False, by_word: bool = False) -> Dialogue:
    """As from a recogniser that gives one hypothesis. A word's confidence is the share of the list that has it."""

    def top(listed: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
        heard = [(set(h.text.split()), p) for h, p in zip(listed, probabilities(listed), strict=True)]
        words = [(word, min(1.0, sum(p for has, p in heard if word in has))) for word in listed[0].text.split()]
        # Such a recogniser's score is nearer to its words' mean confidence than to the hypothesis's probability.
        score = sum(sure for _, sure in words) / len(words) if words and scored else None
        return (Hypothesis(listed[0].text, score, tuple(words) if by_word else ()),)

    return _each_list(dialogue, top)


def unscored(dialogue: Dialogue, length: int) -> Dialogue:
    return _each_list(dialogue, lambda listed: tuple(Hypothesis(h.text) for h in listed[:length]))


def shortened(dialogue: Dialogue, length: int) -> Dialogue:
    return _each_list(dialogue, lambda listed: listed[:length])


def with_rivals(dialogue: Dialogue, others: Sequence[Dialogue], confusions: Confusions, random: Random) -> Dialogue:
    """As from a recogniser whose scores are true: a few readings, each right as often as its score says."""

    def rival(text: str) -> str:
        draw = random.random()
        if draw < 0.4:
            return mishear(text, confusions, 0.3, random, n=3)[-1].text
        if draw < 0.6:
            return random.choice(list(confusions.insertions))
        heard = random.choice((dialogue if draw < 0.8 else random.choice(others)).turns).user
        return heard[0].text if heard else ""

    def listed(clean: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
        texts = [text for text in dict.fromkeys(rival(clean[0].text) for _ in range(2)) if text != clean[0].text]
        odds = sorted(
            (random.random() ** 4 + 1e-3 for _ in range(1 + len(texts[: random.randint(1, 2)]))), reverse=True
        )
        texts.insert(random.choices(range(len(odds)), odds)[0], clean[0].text)
        return tuple(Hypothesis(text, share / sum(odds)) for text, share in zip(texts, odds, strict=False))

    return _each_list(dialogue, listed)


def by_each_recogniser(dialogue: Dialogue) -> tuple[Dialogue, Dialogue]:
    """A DSTC call that was read whole, as its live recogniser heard it and as its offline one did."""
    live = _each_turn(dialogue, lambda turn: structs.replace(turn, slu=(), batch=None))
    lists = [turn.batch.hypotheses if turn.batch else turn.user for turn in dialogue.turns]
    turns = (structs.replace(turn, user=listed) for turn, listed in zip(live.turns, lists, strict=True))
    return live, structs.replace(live, turns=tuple(turns))


def transcribed(dialogue: Dialogue) -> Dialogue:
    """As from a recogniser that is always right, and sure of it."""
    turns = (
        turn if label.transcript is None else structs.replace(turn, user=(Hypothesis(label.transcript, 1.0),))
        for turn, label in zip(dialogue.turns, dialogue.labels, strict=True)
    )
    return structs.replace(dialogue, turns=tuple(turns))


def misheard(
    dialogue: Dialogue, confusions: Confusions, rate: float, random: Random, expected: Sequence[str] = ()
) -> Dialogue:
    return _each_list(dialogue, lambda listed: mishear(listed[0].text, confusions, rate, random, expected=expected))


def expected_words(domain: Domain) -> list[str]:
    """What a recogniser that was tuned to the domain listens for. Each list slot has the same share."""
    words: list[str] = []
    for slot in domain.slots.values():
        if slot.type == "list" and slot.values:
            spoken = [phrase for value in islice(slot.values, _EXPECTED) for phrase in _short_forms(value)]
            words += islice(cycle(spoken), _EXPECTED)
    return words


def _short_forms(value: str) -> list[str]:
    words = split(value).words
    return [" ".join(words)] if len(words) < 2 else [" ".join(words), *words]


def lower_case(dialogue: Dialogue, score: float | None = None) -> Dialogue:
    """Without capitals or punctuation, as most recognisers write."""
    return _each_list(dialogue, lambda listed: tuple(Hypothesis(" ".join(split(h.text).words), score) for h in listed))


def without_acts(dialogue: Dialogue) -> Dialogue:
    return _each_turn(dialogue, lambda turn: structs.replace(turn, system_acts=()))


def swapped(dialogue: Dialogue, domain: Domain, random: Random) -> Dialogue:
    """The call with other values in place of those that its user spells out, so that rare ones are heard too."""
    swaps: dict[str, str] = {}
    pairs = sorted({pair for label in dialogue.labels for pair in (label.goal or {}).items()})
    held = [value for _, value in pairs]
    for slot, value in pairs:
        listed = domain.slots[slot].values if domain.slots[slot].type == "list" else {}
        first = next(
            t for t, label in zip(dialogue.turns, dialogue.labels, strict=True) if (label.goal or {}).get(slot) == value
        )
        is_spelled_out = first.user and _pattern([value]).search(first.user[0].text)
        stands_alone = sum(value.lower() in other.lower() for other in held) == 1
        if value in listed and is_spelled_out and stands_alone:
            new = random.choice(list(listed))
            if new not in held and new not in swaps.values():
                swaps[value] = new
    if not swaps:
        return dialogue
    pattern, by_case = _pattern(swaps), {old.lower(): new for old, new in swaps.items()}

    def text(words: str) -> str:
        return pattern.sub(lambda match: by_case.get(match[0].lower(), match[0]), words)

    def acts(given: tuple[Act, ...]) -> tuple[Act, ...]:
        return tuple(Act(act.act, tuple((slot, swaps.get(value, value)) for slot, value in act.slots)) for act in given)

    def turn_of(turn: Turn) -> Turn:
        user = tuple(Hypothesis(text(h.text), h.score) for h in turn.user)
        return structs.replace(turn, user=user, system=text(turn.system), system_acts=acts(turn.system_acts))

    def label_of(label: Label) -> Label:
        goal = label.goal and {slot: swaps.get(value, value) for slot, value in label.goal.items()}
        return structs.replace(label, goal=goal, transcript=None, semantics=label.semantics and acts(label.semantics))

    return structs.replace(_each_turn(dialogue, turn_of), labels=tuple(map(label_of, dialogue.labels)))


def _pattern(values: Collection[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(values, key=len, reverse=True)))})\b", re.IGNORECASE)


def without_slots(domain: Domain, dialogues: list[Dialogue], slots: Collection[str]) -> tuple[Domain, list[Dialogue]]:
    """The domain and calls as if these slots had never been defined or labelled."""

    def label_of(label: Label) -> Label:
        goal = label.goal and {slot: value for slot, value in label.goal.items() if slot not in slots}
        return structs.replace(label, goal=goal)

    kept = {name: slot for name, slot in domain.slots.items() if name not in slots}
    calls = [structs.replace(dialogue, labels=tuple(map(label_of, dialogue.labels))) for dialogue in dialogues]
    return structs.replace(domain, slots=kept), calls


def without_synonyms(domain: Domain) -> Domain:
    slots = {name: structs.replace(slot, values=dict.fromkeys(slot.values, ())) for name, slot in domain.slots.items()}
    return structs.replace(domain, slots=slots)


def with_homonyms(domain: Domain, dialogues: Sequence[Dialogue], random: Random) -> Domain:
    """The domain with a few of its callers' ordinary words added as values, as Reading and Bath are among towns."""
    listed = [slot for slot in domain.slots.values() if slot.type == "list" and len(slot.values) > _FEW]
    in_values = {
        w for slot in listed for value, more in slot.values.items() for w in split(" ".join((value, *more))).words
    }
    said = Counter(word for d in dialogues for turn in d.turns for h in turn.user[:1] for word in split(h.text).words)
    ordinary = sorted(w for w, count in said.items() if count > 1 and w.isalpha() and len(w) > 3 and w not in in_values)
    slots = dict(domain.slots)
    for word in random.sample(ordinary, min(len(ordinary), _HOMONYMS)) if listed else ():
        values = random.choice(listed).values
        for slot in listed:
            if len(slot.values.keys() & values.keys()) > len(values) / 2:  # Slots that share a list go on sharing it.
                slots[slot.name] = structs.replace(slot, values=slots[slot.name].values | {word: ()})
    return structs.replace(domain, slots=slots)


def as_they_come(calls: Sequence[Dialogue], domain: Domain, confusions: Confusions, random: Random) -> list[Dialogue]:
    """Each generated call in one of the forms that calls take: typed, clearly spoken or misheard."""
    expected, varied = expected_words(domain), []
    for call in calls:
        draw = random.random()
        if draw < 0.45:
            call = misheard(call, confusions, random.uniform(0.03, 0.3), random, expected)
            call = top_only(call, random.random() < 0.5, random.random() < 0.3) if draw < 0.08 else call
        elif draw < 0.8:
            call = lower_case(call, 1.0 if draw < 0.6 else None)
        varied.append(without_acts(call) if random.random() < 0.25 else call)
    return varied
