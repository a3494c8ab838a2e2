"""A rule parser for any domain: it reads each hypothesis of the n-best list, and weighs what it finds."""

from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from evodst.core.acts import Act, ActHypothesis
from evodst.core.belief import Distribution, Rejection
from evodst.core.dialogue import Turn, probabilities
from evodst.core.domain import Domain
from evodst.core.evidence import Context, Evidence
from evodst.parsing.combine import averaged, merged
from evodst.parsing.prompts import read_prompt
from evodst.parsing.reading import Reading, read
from evodst.parsing.sentence import SentenceReader
from evodst.parsing.situation import Situation, after_reply, situate

if TYPE_CHECKING:
    from evodst.parsing.vectors import WordVectors

_VALUE_ODDS = 3.0
_FAINT = 0.02  # Of the best hypothesis's probability.
_MAX_DOUBTS = 2


class Hearing(Struct, frozen=True):
    """What the rules make of a turn's words, whatever other parsers made of them."""

    situation: Situation
    readings: list[Reading]
    weights: list[float]
    """The recogniser's probability for each reading."""
    hypotheses: tuple[ActHypothesis, ...]
    questioned: dict[str, float]
    """Where the prompt had no acts: how much each slot sounds like the one that it asked about."""
    rejected: dict[str, Rejection]
    is_sensitive: bool

    def evidence(self, hypotheses: tuple[ActHypothesis, ...]) -> Evidence:
        """With each value's words, from the best hypothesis that has it."""
        quotes = {pair: r.sentence.quote(span) for r in reversed(self.readings) for pair, span in r.chosen.items()}
        return Evidence(self.situation.acts, hypotheses, quotes, None, self.rejected, self.is_sensitive)


class LexiconParser:
    """With word vectors it also knows words that mean the same as a slot's name."""

    def __init__(self, domain: Domain, vectors: "WordVectors | None" = None) -> None:
        self.domain = domain
        self.sentences = SentenceReader(domain, vectors)
        self._has_digits = any(slot.type == "digits" for slot in domain.slots.values())
        self._sensitive = {name for name, slot in domain.slots.items() if slot.sensitive}

    def parse(self, context: Context, turn: Turn) -> tuple[Context, Evidence]:
        context, hearing = self.hear(context, turn)
        return context, hearing.evidence(averaged(hearing.hypotheses, turn.slu))

    def hear(self, context: Context, turn: Turn) -> tuple[Context, Hearing]:
        domain, sentences = self.domain, self.sentences
        acts, questioned = turn.system_acts, dict[str, float]()
        if turn.system and not acts:
            acts, questioned = read_prompt(turn.system, context, sentences)
        if turn.interrupted:  # The user never heard the end of it.
            acts = tuple(act for act in acts if act.act != "offer" and (turn.system_acts or act.act == "request"))
        context, situation = situate(domain, context, acts, turn.active)
        weights = probabilities(turn.user)
        faint = _FAINT * max(weights, default=0.0)
        readings = [
            read(sentences.read(hypothesis.text, context.now), situation, domain, sentences.meanings)
            if weight >= faint
            else Reading(sentences.glance(hypothesis.text), (), {})
            for hypothesis, weight in zip(turn.user, weights, strict=True)
        ]
        heard = merged(
            ActHypothesis(acts, weight * share)
            for reading, weight in zip(readings, _reweighted(readings, weights), strict=True)
            for acts, share in _with_doubts(reading)
        )
        context = after_reply(domain, context, situation, heard[0].acts if heard else ())
        if self._has_digits:
            context = structs.replace(context, partial=_unfinished(situation, readings, weights))
        touched = {*situation.discussed, *(slot for r in readings for slot in (*r.refused, *dict(r.chosen.keys())))}
        is_sensitive = not touched.isdisjoint(self._sensitive)
        return context, Hearing(
            situation, readings, weights, heard, questioned, _rejected(readings, weights), is_sensitive
        )


def _unfinished(situation: Situation, readings: list[Reading], weights: list[float]) -> dict[str, Distribution]:
    """The digits that are waiting for more. A turn with no digits at all leaves them waiting."""
    if not any(reading.sentence.digits for reading in readings[:1]) and not any(r.chosen for r in readings[:1]):
        starts_again = any(Act("restart") in reading.acts for reading in readings[:1])
        waiting = () if starts_again else situation.asked or situation.partial
        refused = readings[0].refused if readings else {}
        return {slot: begun for slot, begun in situation.partial.items() if slot in waiting and slot not in refused}
    sums: dict[str, Distribution] = {}
    for reading, weight in zip(readings, weights, strict=True):
        for slot, begun in reading.begun.items():
            for digits, p in begun.items():
                sums.setdefault(slot, {})[digits] = sums.get(slot, {}).get(digits, 0.0) + weight * p
    likely = {slot: begun for slot, begun in sums.items() if sum(begun.values()) >= 0.3}
    return {slot: dict(sorted(begun.items(), key=lambda entry: -entry[1])[:4]) for slot, begun in likely.items()}


def _rejected(readings: list[Reading], weights: list[float]) -> dict[str, Rejection]:
    """A slot's answer is rejected when the hypotheses that it refuses outweigh the rest."""
    rejected = {}
    for slot in dict.fromkeys(slot for reading in readings for slot in reading.refused):
        refusing = [(r, weight) for r, weight in zip(readings, weights, strict=True) if slot in r.refused]
        # Where another hypothesis has an answer that fits, the recogniser more likely misheard.
        fitting = sum(
            w for r, w in zip(readings, weights, strict=True) if slot in dict(r.chosen.keys()) and slot not in r.refused
        )
        if sum(weight for _, weight in refusing) > max(0.5 * sum(weights), 2 * _VALUE_ODDS * fitting):
            span, reason = refusing[0][0].refused[slot]
            rejected[slot] = Rejection(refusing[0][0].sentence.quote(span), reason)
    return rejected


def _with_doubts(reading: Reading) -> list[tuple[tuple[Act, ...], float]]:
    """A bare "at seven" gives one set of acts for the morning, and one for the evening."""
    sets = [(reading.acts, 1.0)]
    for (slot, first), values in islice(reading.doubts.items(), _MAX_DOUBTS):
        written = Act("inform", ((slot, first),))
        sets = [
            (tuple(Act("inform", ((slot, value),)) if act == written else act for act in acts), share * p)
            for acts, share in sets
            for value, p in values.items()
        ]
    return sets


def _reweighted(readings: list[Reading], weights: list[float]) -> list[float]:
    """Recognisers lose values far more often than they invent them, so each value favours its hypothesis."""
    favoured = [weight * _VALUE_ODDS ** min(3, len(r.chosen)) for r, weight in zip(readings, weights, strict=True)]
    scale = sum(weights) / (sum(favoured) or 1.0)
    return [weight * scale for weight in favoured]
