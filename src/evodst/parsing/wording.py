"""Features of the words themselves, with the domain's values and names masked."""

from functools import lru_cache

from evodst.core.evidence import Features
from evodst.numeric.hashing import NAMED, ngrams, worded
from evodst.parsing.english import COMMON_WORDS, WORD_CLASSES
from evodst.parsing.lexicon import Hearing
from evodst.parsing.sentence import Sentence

_WORTH_READING = 0.03
_MAX_WORDS = 60
_LISTED = {word: worded(f"listed {word}") for word in COMMON_WORDS}


class Wording:
    def overall(self, hearing: Hearing) -> Features:
        """The reply's n-grams and cues, weighted by the recogniser's probabilities."""
        features: Features = {}
        for rank, (reading, p) in enumerate(zip(hearing.readings, hearing.weights, strict=True)):
            sentence = reading.sentence
            for name in sentence.cue_names:
                key = NAMED["cue " + name]
                features[key] = features.get(key, 0.0) + p
            if rank == 0 or p > _WORTH_READING:
                grams = _grams(sentence.masked[:_MAX_WORDS])
                share = p * min(1.0, (8 / (1 + len(grams))) ** 0.5)
                for key in grams:
                    features[key] = features.get(key, 0.0) + share
        return features

    def down_the_list(self, hearing: Hearing) -> Features:
        """The commonest words of all hypotheses. A short answer such as "any" is often lost from the best ones."""
        masses: dict[str, float] = {}
        for reading, p in zip(hearing.readings, hearing.weights, strict=True):
            for word in dict.fromkeys(filter(COMMON_WORDS.__contains__, reading.sentence.masked)):
                masses[word] = masses.get(word, 0.0) + p
        return {_LISTED[word]: 0.5 * mass**0.3 for word, mass in masses.items()}

    def of_prompt(self, sentence: Sentence) -> Features:
        """How a prompt without acts begins and ends."""
        words = dict.fromkeys(
            (*sentence.masked[:5], *sentence.masked[-8:], sentence.said.pauses.get(len(sentence.masked), ""))
        )
        return {worded(f"prompt {word}"): 0.4 for word in words}

    def around(self, sentence: Sentence, start: int, end: int, subject: str, role: str = "") -> Features:
        """The words on either side of a span. `role` tells slots that share the span apart."""
        before = ("^", "^", "^", *sentence.masked[max(0, start - 3) : start])[-3:]
        after = (*sentence.masked[end : end + 2], "$", "$")[:2]
        pauses = sentence.said.pauses
        return _around(before, after, pauses.get(start, ""), pauses.get(end, ""), subject, role)


@lru_cache(maxsize=1 << 12)
def _grams(masked: tuple[str, ...]) -> tuple[int, ...]:
    words = [word for place, word in enumerate(masked) if not place or word != masked[place - 1]]
    return tuple(dict.fromkeys(map(worded, ngrams(words, 2))))


@lru_cache(maxsize=1 << 12)
def _around(
    before: tuple[str, ...], after: tuple[str, ...], opens: str, closes: str, subject: str, role: str
) -> Features:
    (third, second, last), (first, then) = before, after
    names = [f"{last} _", f"{second} {last} _", f"{second} . _", f"{third} . . _", f"_ {first}", f"_ {first} {then}"]
    names += [f"_ . {then}", f"{last} _ {first}"]
    if opens or closes:
        names.append(f"{opens} | {closes}")
    if role:
        names += [f"{role} {name}" for name in (f"{last} _", f"{second} . _", f"{third} . . _", f"_ {first}")]
    features = {worded(f"{subject} {name}"): 0.6 for name in names}
    features[NAMED[f"{subject} after {'a pause' if opens else WORD_CLASSES.get(last, 'a word')}"]] = 1.0
    features[NAMED[f"{subject} before {'a pause' if closes else WORD_CLASSES.get(first, 'a word')}"]] = 1.0
    return features
