"""A word-based, delexicalised recurrent network, after Henderson et al. (Yu et al., section 4.1).

One network scores every value of a slot, from the turn's n-grams f, those with the slot tagged fₛ, those with the
value tagged fᵥ, the last belief and the slot's memory m. A softmax over the values and "no value" gives the belief.
"""

import heapq
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from evodst.core.domain import Domain
from evodst.core.evidence import Evidence, Features, Key
from evodst.numeric.arrays import Array, Namespace, Params
from evodst.numeric.hashing import worded
from evodst.numeric.logistic import sigmoid
from evodst.trackers import context
from evodst.trackers.candidates import Pool
from evodst.trackers.context import NAMES, column, columns
from evodst.trackers.design import TINY, Design, against_rest, by_component, focused, own, rest
from evodst.trackers.valuewise import COMPONENTS, Move, State, carried

FEATURES_VERSION = context.FEATURES_VERSION | {"rnn update": 1}

_BUCKETS, _WIDTH, _MEMORY = 1 << 13, 32, 6
_OF_TURN, _OF_SLOT, _OF_VALUE = 20, 6, 10  # How many of the weightiest n-grams each bag keeps.
_SHARED = _OF_TURN + _OF_SLOT
_BAGS = _SHARED + _OF_VALUE + 1
WORD_WEIGHTS = slice(len(NAMES) + _BAGS, None)
"""A candidate's features are its `NAMES`, the table rows of its n-grams, and then these: their weights."""
_ROOTED = ("plus", "minus", "others_plus", *context.SOURCES)


def _advance(domain: Domain, pools: Mapping[Key, Pool], evidence: Evidence) -> list[Move]:
    moves, clues = context.advance(domain, pools, evidence, reads_words=True), evidence.clues
    of_turn = _bag(clues.turn if clues else {}, _OF_TURN)
    for key, pool, features in moves:
        row = clues.rows.get(key) if clues else None
        shared = of_turn + _bag(row.features if row else {}, _OF_SLOT)
        for place, value in enumerate(pool.values):
            tagged = _bag(row.values.get(value, {}) if row else {}, _OF_VALUE)
            # The value's own row lets the network learn words that stand for this value alone.
            rows, weights = zip(*shared, *tagged, *_bag({worded(" ".join((*key, value))): 1.0}, 1), strict=True)
            features[place] += rows + weights
    return moves


def _bag(features: Features, size: int) -> list[tuple[int, float]]:
    weightiest = heapq.nlargest(size, features.items(), key=itemgetter(1))
    return [(key // 2 % _BUCKETS, weight) for key, weight in weightiest] + [(0, 0.0)] * (size - len(weightiest))


def _embed(xp: Namespace, params: Params, features: Array) -> Array:
    """The `NAMES`, followed by what this turn adds to the first layer."""
    named, weights = features[..., : len(NAMES)], features[..., None, WORD_WEIGHTS]
    rows = features[..., len(NAMES) : WORD_WEIGHTS.start].astype("int32")
    shared = weights[..., :1, :, :_SHARED] @ params["table"][rows[..., :1, :_SHARED]]
    tagged = weights[..., _SHARED:] @ params["table"][rows[..., _SHARED:]]
    dense = xp.concatenate([named, columns(features, *_ROOTED) ** 0.3], axis=-1) @ params["inputs"]
    return xp.concatenate([named, dense + (shared + tagged)[..., 0, :]], axis=-1)


def _update(xp: Namespace, params: Params, state: State, features: Array, mask: Array) -> State:
    b, *memory = carried(state, features, mask)
    m = xp.stack(memory, axis=-1).max(axis=-2, keepdims=True)  # Each candidate holds a copy, but a newcomer has 0.
    by_rule = focused(xp, b, column(features, "plus"), column(features, "minus"))
    beliefs = xp.stack([b, rest(xp, b) * mask, by_rule, rest(xp, by_rule) * mask], axis=-1)
    logs = xp.log(beliefs + TINY)
    fed_back = xp.concatenate([beliefs, logs / 5], axis=-1) @ params["beliefs"] + m @ params["recall"]
    hidden = xp.maximum(features[..., len(NAMES) :] + fed_back, 0) * mask[..., None]
    g = (hidden * own(features, params["out"])).sum(axis=-1) + logs[..., 2] - logs[..., 3]
    m = sigmoid(xp, hidden.max(axis=-2, keepdims=True) @ params["store"] + m @ params["keep"])
    return against_rest(xp.exp(xp.minimum(g, 30)) * mask, 1.0), *(m[..., unit] * mask for unit in range(_MEMORY))


def design(settings: Mapping[str, Any]) -> Design:
    layers = {
        "table": ((_BUCKETS, _WIDTH), 0.0),
        "inputs": ((len(NAMES) + len(_ROOTED), _WIDTH), 0.2),
        "beliefs": ((8, _WIDTH), 0.3),
        "recall": ((_MEMORY, _WIDTH), 0.2),
        "store": ((_WIDTH, _MEMORY), 0.2),
        "keep": ((_MEMORY, _MEMORY), 0.3),
        "out": ((len(COMPONENTS), _WIDTH), 0.0),
    }
    start = {name: np.zeros(shape) for name, (shape, _) in layers.items()}
    spread = {name: deviation for name, (_, deviation) in layers.items()}
    return Design(_update, start, spread, 1 + _MEMORY, advance=_advance, embed=_embed)


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    return by_component(settings, lambda _: f"a softmax of g(f, fₛ, fᵥ, b, m): {_WIDTH} units, and {_MEMORY} of memory")
