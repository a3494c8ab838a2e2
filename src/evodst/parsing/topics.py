"""Finding the words that name a slot or a requestable: "what is the *address*", "any *seat*"."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from evodst.core.domain import Domain, Requestable, Slot
from evodst.parsing.english import COMMON_WORDS
from evodst.parsing.meanings import Meanings
from evodst.parsing.text import split

_MAX_WORDS = 4
_MIN_STEM = 4
_EDGE = _MIN_STEM - 1  # Letters at one end that a word must share with a name, as it may lose an "s".
_SAME_MEANING = 0.5
_MAX_NAMES = 4


class Topic(Struct, frozen=True, gc=False):
    names: dict[str, float]
    """What `words[start:end]` may name, the surest first. 1 is a whole name or synonym."""
    start: int
    end: int


class TopicIndex:
    def __init__(self, domain: Domain, meanings: Meanings) -> None:
        self._meanings = meanings
        self._wholes: dict[str, dict[str, float]] = {}
        self._parts: dict[str, dict[str, float]] = {}
        everything: list[Slot | Requestable] = [*domain.slots.values(), *domain.requestable.values()]
        for named in everything:
            words = meanings.names[named.name]
            for phrase in (words, *(split(synonym).words for synonym in named.synonyms)):
                self._wholes.setdefault("".join(phrase), {})[named.name] = 1.0
            telling = [word for word in words if word not in COMMON_WORDS]
            for word in telling:
                self._parts.setdefault(word, {})[named.name] = 0.7 + 0.2 / len(telling)
        self._firsts = {form[:length] for form in self._wholes for length in range(1, len(form))}
        self._by_edge: dict[str, list[str]] = {}
        for form in self._wholes:
            for edge in (form[:_EDGE], form[-_EDGE:]) if len(form) >= _MIN_STEM else ():
                self._by_edge.setdefault(edge, []).append(form)
        self._named_by = lru_cache(maxsize=1 << 14)(self._names)

    def find(self, words: Sequence[str]) -> list[Topic]:
        topics, taken = [], 0
        for start, word in enumerate(words):
            if start < taken:
                continue
            names, end, letters, last = self._named_by(word), start + 1, word, start + 1
            while letters in self._firsts and last < min(len(words), start + _MAX_WORDS):
                letters, last = letters + words[last], last + 1
                if letters in self._wholes:
                    names, end = self._wholes[letters], last
            # In "type of food", the first word only leads up to the name.
            if names and not (word in COMMON_WORDS and end == start + 1 and "of" in words[end : end + 1]):
                topics.append(Topic(names, start, taken := end))
        return topics

    def _names(self, word: str) -> dict[str, float]:
        options = [(name, 1.0) for name in self._wholes.get(word, ())]
        for other, likeness in self._meanings.alike(word).items():
            if likeness >= _SAME_MEANING:
                options += [(name, sure * likeness) for name, sure in self._parts.get(other, {}).items()]
        if len(word) >= _MIN_STEM and word not in COMMON_WORDS:
            # Names are often cut short or run together: "address" is `addr`, and "price" is `pricerange`.
            stem = word.removesuffix("s")
            for form in (*self._by_edge.get(word[:_EDGE], ()), *self._by_edge.get(word[-_EDGE:], ())):
                if word.startswith(form) or form.startswith(stem) or word.endswith(form):
                    options += [(name, 0.8) for name in self._wholes[form]]
        found: dict[str, float] = {}
        for name, sure in sorted(options, key=lambda option: (-option[1], option[0])):
            if len(found) < _MAX_NAMES:
                found.setdefault(name, sure)
        return found
