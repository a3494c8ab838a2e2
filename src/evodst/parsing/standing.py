"""Features of a value's hypothesis: its place in the list, its other values, its confidences."""

import math
from collections.abc import Sequence

from evodst.core.evidence import Features
from evodst.numeric.hashing import NAMED
from evodst.parsing.index import likeness_to
from evodst.parsing.lexicon import Hearing
from evodst.parsing.mentions import Mention
from evodst.parsing.spans import Span
from evodst.parsing.text import split


class Standing:
    """How one hypothesis stands to the best one. It is worked out once, however many values the hypothesis has."""

    def __init__(self, hearing: Hearing, rank: int, confidences: Sequence[tuple[str, float]]) -> None:
        self._own, best = hearing.readings[rank].sentence, hearing.readings[0].sentence
        self._facts: dict[str, float] = {"words scored": 1.0} if confidences else {}
        if len(hearing.readings) > 1:
            odds = hearing.weights[rank] / (hearing.weights[0] or 1.0)
            self._facts |= {"odds to the best": min(1.0, odds) ** 0.3, "depth in the list": math.log1p(rank) / 2}
        if rank:
            said = set(self._own.said.words)
            lost = [place for place, word in enumerate(best.said.words) if word not in said]
            self._displaces = "nothing" if not lost else "a value" if not best.in_values.isdisjoint(lost) else "words"
            self._likeness = likeness_to("".join([best.said.words[place] for place in lost]))
        self._slots: dict[int, set[str]] = {}  # That the rules gave each span.
        self._ends: dict[str, tuple[Span, Span]] = {}  # Each slot's first and last span.
        for (slot, _), span in sorted(hearing.readings[rank].chosen.items(), key=lambda entry: entry[1].start):
            self._slots.setdefault(id(span), set()).add(slot)
            self._ends[slot] = self._ends.get(slot, (span,))[0], span
        self._doubts: dict[str, float] = {}
        for text, sure in confidences:
            for word in split(text).words:
                self._doubts[word] = max(1 - sure, self._doubts.get(word, 0.0))

    def features(self, slot: str, mention: Mention) -> Features:
        """A value that is tacked on is seldom meant. One that sounds like the words in its place often is."""
        facts, span = dict(self._facts), mention.span
        if mention.first_rank:
            facts[f"in place of {self._displaces}"] = 1.0
            facts[f"sounds like {self._displaces}"] = self._likeness(self._own.quote(span))
        if self._slots.get(id(span), set()) - {slot}:
            facts["placed in a rival"] = 1.0
        for other in self._ends.get(slot, ()):  # "Thai, or failing that Greek"
            if other is not span:
                facts["said before another" if other.start > span.start else "said after another"] = 1.0
        if "words scored" in facts:
            words = self._own.said.words[span.start : span.end]
            facts["word doubt"] = 2 * max(self._doubts.get(word, 0.0) for word in words)
        return {NAMED[name]: weight for name, weight in facts.items()}
