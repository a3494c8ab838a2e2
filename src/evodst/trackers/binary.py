"""`maxent` and `dnn`: a yes-or-no classifier that serves every value (Yu et al., section 4.1 and Table 4)."""

from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from evodst.numeric.arrays import Array, Namespace, Params
from evodst.numeric.logistic import sigmoid
from evodst.trackers import context, history
from evodst.trackers.context import NAMES, columns
from evodst.trackers.design import (
    Design,
    by_component,
    for_each_component,
    listed,
    own,
    rest,
    total,
    weights_of,
)
from evodst.trackers.stored import read_settings
from evodst.trackers.valuewise import COMPONENTS, State, carried, normalised

FEATURES_VERSION = context.FEATURES_VERSION | history.FEATURES_VERSION | {"binary update": 1}

_SIX = ("b", "bʳ", "P⁺", "P⁻", "P̃⁺", "P̃⁻")  # Section 5.1.2
_LIKE_FOCUS = (6, 0, 6, -4, -4, 0, -3)


class Classifier(Struct, frozen=True):
    features: Literal["six", "rich"]
    hidden: Annotated[tuple[Annotated[int, Meta(ge=1, le=1024)], ...], Meta(max_length=8)]
    """The width of each hidden layer. With none, it is a maximum entropy model."""


def _update(shape: Classifier, xp: Namespace, params: Params, state: State, features: Array, mask: Array) -> State:
    (b,), past = carried(state[:1], features, mask), state[1:]
    scores = columns(features, "plus", "minus", "others_plus", "others_minus", "one")
    layer = xp.concatenate([xp.stack([b, rest(xp, b) * mask], axis=-1), scores], axis=-1)
    log_odds = (layer * own(features, params["direct"])).sum(axis=-1)
    if shape.features == "rich":
        past = history.summed_up(xp, past, features, mask)
        rivals = [total(node) - node for node in past[:2]]
        layer = xp.concatenate([layer, xp.sqrt(scores), features, xp.stack([*past, *rivals], axis=-1)], axis=-1)
    if shape.hidden:
        layer = layer @ params["layer 0"] + own(features, params["bias 0"])
        for depth in range(1, len(shape.hidden)):
            layer = xp.maximum(layer, 0) @ params[f"layer {depth}"] + own(features, params[f"bias {depth}"])
        log_odds += (xp.maximum(layer, 0) * own(features, params["out"])).sum(axis=-1)
    return normalised(xp, sigmoid(xp, log_odds) * mask), *past


def design(settings: Mapping[str, Any]) -> Design:
    shape = read_settings(settings, Classifier)
    past = len(history.NODES) if shape.features == "rich" else 0
    inputs = len(_LIKE_FOCUS) + (past and 5 + len(NAMES) + past + 2)
    start, spread = {"direct": for_each_component(*_LIKE_FOCUS)}, {}
    for depth, (below, width) in enumerate(pairwise((inputs, *shape.hidden))):
        start |= {f"layer {depth}": np.zeros((below, width)), f"bias {depth}": np.zeros((len(COMPONENTS), width))}
        start["out"], spread[f"layer {depth}"] = np.zeros((len(COMPONENTS), width)), (2 / below) ** 0.5
    return Design(partial(_update, shape), start, spread, 1 + past, past and len(history.OF_PARSER))


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    shape, weights = read_settings(settings, Classifier), weights_of(design(settings), tensors)
    widths = " and ".join(map(str, shape.hidden))
    network = f", plus a network on the {shape.features} features with layers of {widths} units" if widths else ""
    return by_component(
        settings, lambda part: f"a sigmoid of the weights {listed((*_SIX, 'bias'), weights['direct'][part])}{network}"
    )
