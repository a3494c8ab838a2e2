"""A linear-chain conditional random field over turns (Yu et al., section 4.1, labelling models).

A slot's label in each turn is a candidate or "no value". The belief is the forward algorithm's normalised message,
which is the last label's marginal in the chain that ends at this turn.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evodst.numeric.arrays import Array, Namespace, Params
from evodst.trackers import context
from evodst.trackers.context import NAMES, SOURCES, column, columns
from evodst.trackers.design import TINY, Design, against_rest, by_component, listed, own, rest, total, weights_of
from evodst.trackers.valuewise import COMPONENTS, State, carried

FEATURES_VERSION = context.FEATURES_VERSION | {"crf update": 1}

_PLAIN = tuple(name for name in NAMES if name not in (*COMPONENTS, *SOURCES))
_INPUTS = ("log P⁺", "log unsaid", "log undenied", *_PLAIN)
_EDGES = {
    "keep": {"log undenied": 1.0, "plus": 2.0},
    "take up": {"log P⁺": 1.0, "log unsaid": -1.0},
    "move to": {"log P⁺": 1.0, "log unsaid": -1.0},
    "move from": {},
    "drop": {"one": -5.0},
}
"""The feature functions' weights for each sort of edge, and where they start. Staying at "no value" scores 0."""
_SHOWN = 3


def _potentials(xp: Namespace, params: Params, features: Array) -> Array:
    """The features, followed by each candidate's potential for each of the `_EDGES`."""
    plus, mask = column(features, "plus"), column(features, "one")
    logs = xp.log(xp.stack([plus, rest(xp, plus) * mask, 1 - column(features, "minus")], axis=-1) + TINY)
    inputs = xp.concatenate([logs, columns(features, *_PLAIN)], axis=-1)
    scores = xp.stack([(inputs * own(features, params[edge])).sum(axis=-1) for edge in _EDGES], axis=-1)
    return xp.concatenate([features, xp.exp(xp.clip(scores, -20, 20)) * mask[..., None]], axis=-1)


def _update(xp: Namespace, params: Params, state: State, features: Array, mask: Array) -> State:
    (b,) = carried(state, features, mask)
    keep, take_up, move_to, move_from, drop = (features[..., len(NAMES) + place] for place in range(len(_EDGES)))
    leaving, none = b * move_from, rest(xp, b)
    forward = b * keep + none * take_up + xp.maximum(total(leaving) - leaving, 0) * move_to
    return (against_rest(forward, none + total(b * drop)),)


def design(settings: Mapping[str, Any]) -> Design:
    start = {
        edge: np.array([[own.get(name, 0.0) for name in _INPUTS]] * len(COMPONENTS)) for edge, own in _EDGES.items()
    }
    return Design(_update, start, embed=_potentials)


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    weights = weights_of(design(settings), tensors)

    def largest(row: Array) -> str:
        places = np.argsort(-abs(row))[:_SHOWN]
        return listed([_INPUTS[place] for place in places], row[places])

    return by_component(settings, lambda part: "; ".join(f"{edge}: {largest(weights[edge][part])}" for edge in _EDGES))
