"""Semantic tuple classifiers (Yu et al., section 3.2): a binary classifier for each act, with its slot and value.

The classifiers share one hidden layer over the n-best list's weighted n-grams and the last system acts. Each also
reads what the lexicon made of its tuple, through weights shared by all tuples of a kind, so a value that training
never saw is still understood.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from evodst.core.acts import THIS, Act, ActHypothesis, pairs_of, slot_in_question
from evodst.core.belief import Distribution, product_goals
from evodst.core.dialogue import Turn, probabilities
from evodst.core.domain import DONTCARE, Domain
from evodst.core.evidence import Context, Evidence
from evodst.numeric.arrays import Array, Namespace, Params
from evodst.numeric.hashing import bucket, ngrams
from evodst.numeric.logistic import sigmoid
from evodst.parsing.combine import averaged
from evodst.parsing.lexicon import Hearing, LexiconParser
from evodst.parsing.phrase_mining import with_synonyms
from evodst.parsing.rescoring import rescored_log_odds, rescoring_features
from evodst.parsing.text import split
from evodst.parsing.vectors import english_vectors

FEATURES_VERSION = {"tuple n-grams": 1, "tuple hints": 1, "word vectors": 1}
KINDS = ("other", "request", "inform", "dontcare", "deny", "confirm")
HINTS = 7
N_BEST = 10
BUCKETS = 1 << 14

_STEMS = (4, 6)  # A word's first letters stand for all its inflections.
_FAINT = 0.002  # Hypotheses and tuples less likely than this are left out.


class Observation(Struct, frozen=True):
    """What the classifiers read of one turn."""

    buckets: list[int]
    weights: list[float]
    suggested: dict[Act, float]
    """The lexicon's confidence in each tuple that it found."""
    system_acts: tuple[Act, ...]


def tuples_of(acts: Iterable[Act]) -> list[Act]:
    """The acts, split so that each has one pair at most."""
    return [part for act in acts for part in ([Act(act.act, (pair,)) for pair in act.slots] or [act])]


def confidences(hypotheses: Iterable[ActHypothesis]) -> dict[Act, float]:
    found: dict[Act, float] = {}
    for hypothesis in hypotheses:
        for item in dict.fromkeys(tuples_of(hypothesis.acts)):
            found[item] = found.get(item, 0.0) + hypothesis.score
    return found


def kind_of(item: Act) -> int:
    if item.act == "inform" and item.slots and item.slots[0][1] == DONTCARE:
        return KINDS.index("dontcare")
    return KINDS.index(item.act) if item.act in KINDS else 0


def fits_domain(item: Act, domain: Domain) -> bool:
    if item.act == "request":
        return all(name in domain.requestable for _, name in item.slots)
    return all(pair == (THIS, DONTCARE) or domain.holds(*pair) for pair in item.slots)


def observe(turn: Turn, hearing: Hearing) -> Observation:
    masses: dict[str, float] = {}
    lists = [turn.user, turn.batch.hypotheses] if turn.batch else [turn.user]
    for hypotheses in lists:
        for hypothesis, p in zip(hypotheses, probabilities(hypotheses), strict=True):
            words = split(hypothesis.text).words
            grams = ngrams(words, 3 if p > 0.05 else 2 if p > _FAINT else 1)
            stems = [f"{word[:length]}-" for word in words for length in _STEMS if len(word) > length - 1 and p > 0.05]
            for gram in dict.fromkeys((*grams, *stems)):
                masses[gram] = masses.get(gram, 0.0) + p / len(lists)
    # The root gives words far down the list a voice: they are often the ones that were said.
    weights = {gram: mass**0.4 for gram, mass in masses.items()}
    for item in tuples_of(hearing.situation.acts):
        weights[f"system:{item.act}"] = 1.0
        for slot, value in item.slots:
            weights[f"system:{item.act}:{value if slot == 'slot' else slot}"] = 1.0
    suggested = confidences(hearing.hypotheses)
    for item, p in suggested.items():
        weights[f"lexicon:{item.act}:{item.slots[0][0] if item.slots else ''}"] = p
    return Observation(
        [bucket(name, BUCKETS) for name in weights], list(weights.values()), suggested, hearing.situation.acts
    )


def hints(observation: Observation, places: Mapping[Act, int], slots: Array) -> Array:
    """For each tuple, features that don't depend on which tuple it is. `slots` holds each tuple's slot."""
    table = np.zeros((len(places), HINTS), np.float32)
    table[:, 0] = 1
    for item, p in observation.suggested.items():
        if item in places:
            table[places[item], 1:4] = p, p**0.3, 1
    table[:, 4] = slots == slot_in_question(observation.system_acts)
    for column, names in ((5, ("expl-conf", "impl-conf", "select")), (6, ("canthelp", "offer", "inform"))):
        for pair in pairs_of(observation.system_acts, *names):
            if (item := Act("inform", (pair,))) in places:
                table[places[item], column] = 1
    return table


def slots_of(items: Iterable[Act]) -> Array:
    return np.array([item.slots[0][0] if item.slots else "" for item in items], object)


def logits(xp: Namespace, params: Params, bag: Array, own: Array, hinted: Array, kinds: Array) -> Array:
    """`bag` is the summed n-gram rows, and `own` holds the weights that belong to single tuples."""
    hidden = xp.concatenate([xp.maximum(bag + params["bias"], 0), xp.ones_like(bag[..., :1])], -1)
    by_kind = (hidden @ params["shared"]).reshape(*hidden.shape[:-1], len(KINDS), HINTS)
    return hidden @ own.T + (by_kind[..., kinds, :] * hinted).sum(-1)


def n_best(scores: Mapping[Act, float]) -> tuple[ActHypothesis, ...]:
    """The likeliest sets of tuples. Tuples are independent, except that a slot is informed of one value at most."""
    groups: dict[str, Distribution] = {}
    named = {str(place): item for place, item in enumerate(scores)}
    for name, item in named.items():
        if scores[item] > _FAINT:
            group = f"slot {item.slots[0][0]}" if item.act == "inform" and item.slots else name
            groups.setdefault(group, {})[name] = scores[item]
    for key, rivals in groups.items():
        scale = max(1.0, sum(rivals.values()))
        groups[key] = {name: p / scale for name, p in rivals.items()}
    sets = product_goals(groups, N_BEST)
    total = sum(chosen.score for chosen in sets)
    return tuple(ActHypothesis(tuple(named[name] for name in s.slots.values()), s.score / total) for s in sets)


def trained_tuples(settings: Mapping[str, Any]) -> list[Act]:
    return [Act(act, tuple(map(tuple, slots))) for act, slots in settings["tuples"]]


class TupleClassifiers:
    def __init__(self, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> None:
        self.params = {name: np.asarray(array, np.float32) for name, array in tensors.items()}
        trained = trained_tuples(settings)
        rows = [row for row, item in enumerate(trained) if fits_domain(item, domain)]
        self.places = {trained[row]: place for place, row in enumerate(rows)}
        self.own, self.slots = self.params["own"][rows], slots_of(self.places)
        self.kinds = np.array([kind_of(item) for item in self.places], int)

    def classify(self, observation: Observation) -> dict[Act, float]:
        """The probability of each tuple that is at all likely."""
        places, own, slots, kinds = self.places, self.own, self.slots, self.kinds
        if unseen := [item for item in observation.suggested if item not in places]:
            places = places | {item: len(places) + offset for offset, item in enumerate(unseen)}
            own = np.pad(own, ((0, len(unseen)), (0, 0)))
            slots, kinds = np.append(slots, slots_of(unseen)), np.append(kinds, [kind_of(item) for item in unseen])
        bag = np.array(observation.weights, np.float32) @ self.params["table"][observation.buckets]
        scores = sigmoid(np, logits(np, self.params, bag, own, hints(observation, places, slots), kinds))
        items: Sequence[Act] = list(places)
        found = {items[place]: float(scores[place]) for place in np.flatnonzero(scores > _FAINT).tolist()}
        if not found or "rescoring" not in self.params:
            return found
        odds = rescored_log_odds(self.params["rescoring"], *rescoring_features(found, observation.system_acts))
        return dict(zip(found, sigmoid(np, odds).tolist(), strict=True))


class TupleParser:
    def __init__(self, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> None:
        self.lexicon = LexiconParser(with_synonyms(domain, settings.get("synonyms", {})), english_vectors())
        self.classifiers = TupleClassifiers(domain, settings, tensors)
        self.given_share = settings["given_share"]

    def parse(self, context: Context, turn: Turn) -> tuple[Context, Evidence]:
        context, hearing = self.lexicon.hear(context, turn)
        learned = n_best(self.classifiers.classify(observe(turn, hearing))) if turn.user else ()
        # Where the turn has hypotheses of its own, this is the paper's combined parser.
        return context, hearing.evidence(averaged(learned, turn.slu, self.given_share))
