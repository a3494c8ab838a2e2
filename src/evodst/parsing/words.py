"""What the word-based comparison trackers read: weighted n-grams, with slots and values tagged where they are said."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import structs

from evodst.core.dialogue import Hypothesis, Turn, probabilities
from evodst.core.domain import Domain
from evodst.core.evidence import Clues, Context, Evidence, Features, Key, Parser, RowClues
from evodst.core.members import flat_domain
from evodst.core.support import support_of
from evodst.numeric.hashing import NAMED, ngrams, worded
from evodst.parsing.text import name_words, split

FEATURES_VERSION = {"tagged n-grams": 1}

_FAINT = 0.002
_STRENGTH = 0.3  # Of a bare mention as a candidate, next to a parser's score.
_MAX_LETTERS = 1000

_Target = tuple[Key, str | None]
"""A row, and one of its values, or None for the row's own name."""


class WordParser:
    """Adds clues to another parser's evidence."""

    def __init__(self, domain: Domain, acts: Parser) -> None:
        self._acts, self._tagger = acts, Tagger(flat_domain(domain))

    def parse(self, context: Context, turn: Turn) -> tuple[Context, Evidence]:
        context, evidence = self._acts.parse(context, turn)
        return context, self._tagger.with_clues(turn, evidence)


class Tagger:
    """Matches exact spellings only, and has no weights."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self._phrases: dict[str, dict[tuple[tuple[str, ...], _Target], None]] = {}
        for name, slot in domain.slots.items():
            self._add((("goal", name), None), name, *slot.synonyms)
            for value, synonyms in slot.values.items() if slot.type == "list" else ():
                self._add((("goal", name), value), value, *synonyms)
        for name, requestable in domain.requestable.items():
            self._add((("requested", name), name), name, *requestable.synonyms)
        self._read = lru_cache(maxsize=1 << 12)(self._grams)

    def _add(self, target: _Target, *spellings: str) -> None:
        for words in filter(None, map(name_words, spellings)):
            self._phrases.setdefault(words[0], {})[words, target] = None

    def with_clues(self, turn: Turn, evidence: Evidence) -> Evidence:
        clues = Clues({}, {})
        self._add_list(clues, "live", turn.user)
        if turn.batch:
            self._add_list(clues, "batch", turn.batch.hypotheses)
            for position in turn.batch.network:
                for word, p in position.items():
                    for target in self._read(word[:_MAX_LETTERS])[1] if p > _FAINT**2 else ():
                        _note(clues, target, "network", p)
        for (slot, value), p in support_of(self.domain, evidence.system_acts, turn.slu).plus.items():
            _note(clues, (("goal", slot), value), "given", p)
        discussed = {name for act in evidence.system_acts for pair in act.slots for name in pair}
        for key in [key for key in clues.rows if key[0] == "goal" and key[1] not in discussed]:
            if self.domain.slots[key[1]].only_when_asked:
                del clues.rows[key]
        return structs.replace(evidence, clues=clues)

    def _add_list(self, clues: Clues, source: str, hypotheses: Sequence[Hypothesis]) -> None:
        for hypothesis, p in zip(hypotheses, probabilities(hypotheses), strict=True):
            plain, tagged = self._read(hypothesis.text[:_MAX_LETTERS])
            if source == "live":
                _weigh(clues.turn, plain, p)
            for target, grams in tagged.items():
                features = _note(clues, target, source, p)
                _weigh(features, grams if source == "live" else (), p)

    def _grams(self, text: str) -> tuple[tuple[int, ...], dict[_Target, tuple[int, ...]]]:
        """The plain n-grams, and for each target that is said, those with its tag."""
        words = split(text).words
        tagged = {}
        for start, end, target in self._matches(words):
            tag = f"<{target[0][0]} {'name' if target[1] is None else 'value'}>"
            around = (*words[max(0, start - 3) : start], tag, *words[end : end + 3])
            tagged[target] = tuple(worded(gram) for gram in ngrams(around, 3) if tag in gram)
        return tuple(dict.fromkeys(map(worded, ngrams(words, 2)))), tagged

    def _matches(self, words: tuple[str, ...]) -> Iterator[tuple[int, int, _Target]]:
        """A match within a longer one doesn't count: "american" is not said in "north american"."""
        reached = 0
        for start, word in enumerate(words):
            phrases = self._phrases.get(word, ())
            found = [
                (start + len(said), target) for said, target in phrases if words[start : start + len(said)] == said
            ]
            if (longest := max((end for end, _ in found), default=0)) > reached:
                yield from ((start, end, target) for end, target in found if end == longest)
                reached = longest


def _weigh(features: Features, grams: Sequence[int], p: float) -> None:
    for gram in grams if p > _FAINT else ():
        features[gram] = features.get(gram, 0.0) + p


def _note(clues: Clues, target: _Target, source: str, p: float) -> Features:
    """Count a mention, and give the target's features."""
    key, value = target
    row = clues.rows.setdefault(key, RowClues({}, {}, {}, {}, {}))
    if value is None:
        return row.features
    features = row.values.setdefault(value, {})
    features[NAMED[source]] = mass = min(1.0, features.get(NAMED[source], 0.0) + p)
    row.strength[value] = max(row.strength.get(value, 0.0), _STRENGTH * mass)
    return features
