"""Each value's mentions, gathered across the n-best list."""

from msgspec import Struct

from evodst.core.acts import Pair
from evodst.parsing.index import Likeness
from evodst.parsing.lexicon import Hearing
from evodst.parsing.spans import Span

_FAINT = 0.02  # A poor match needs this much of the list behind it, to be worth weighing.


class Mention(Struct, gc=False):
    span: Span
    """The most telling one."""
    rank: int
    """The place of that span's hypothesis in the list."""
    merit: float
    first_rank: int
    masses: dict[str, float]
    """For each way of being mentioned, the summed probability of the hypotheses that do so."""
    count: int = 0
    strength: float = 0.0

    def words(self, hearing: Hearing) -> str:
        return hearing.readings[self.rank].sentence.quote(self.span)


def closeness(likeness: Likeness) -> str:
    return likeness.kind if likeness.kind != "whole" else "near" if likeness.score < 1 else "exact"


def gather(hearing: Hearing) -> dict[Pair, Mention]:
    mentions: dict[Pair, Mention] = {}
    for rank, (reading, p) in enumerate(zip(hearing.readings, hearing.weights, strict=True)):
        if not reading.sentence.spans and not reading.chosen:
            continue
        seen = set()
        # Words that were refused, or read as digits or free text, are never snapped to another value or slot.
        claimed = [span for span, _ in reading.refused.values()] + reading.claimed
        taken = {place for span in claimed for place in range(span.start, span.end)}
        # The spans that the rules chose come first: a value may be in a sentence twice.
        for span in (*reading.chosen.values(), *reading.sentence.spans):
            likeness = span.likeness
            score = likeness.score
            kind = "covered" if span.is_covered else closeness(likeness)
            if kind == "covered" and score < 0.8:
                continue
            merit = (
                (p + 1e-4) ** 0.3
                * (0.3 if likeness.kind == "meaning" else score if kind == "typed" else score**6)
                * (0.3 if kind == "covered" else 1)
            )
            for pair in likeness.pairs:
                if pair in seen or reading.chosen.get(pair, span) is not span or not hearing.situation.allows(pair[0]):
                    continue
                if taken and pair not in reading.chosen and not taken.isdisjoint(range(span.start, span.end)):
                    continue
                seen.add(pair)
                mention = mentions.get(pair)
                if mention is None:
                    mention = mentions[pair] = Mention(span, rank, merit, rank, {})
                elif merit > mention.merit:
                    mention.span, mention.rank, mention.merit = span, rank, merit
                masses = mention.masses
                masses[kind] = masses.get(kind, 0.0) + p * span.share_of(pair)
                if span.is_negated:
                    masses["negated"] = masses.get("negated", 0.0) + p
                if span.is_queried:
                    masses["queried"] = masses.get("queried", 0.0) + p
                mention.count += 1
                mention.strength = min(1.0, mention.strength + merit**2)
    return {pair: m for pair, m in mentions.items() if m.span.likeness.score > 0.9 or sum(m.masses.values()) > _FAINT}
