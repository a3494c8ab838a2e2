"""A knowledge-based rule, after Kadlec et al.: correct the parser's output, then let belief flow to what was said.

Each value v draws i(v)·a·b(v') from each other value v', where i is the corrected score, and a says how readily
users leave v'.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evodst.numeric.arrays import Array, Namespace, Params
from evodst.numeric.logistic import sigmoid
from evodst.trackers import context
from evodst.trackers.context import column
from evodst.trackers.design import (
    Design,
    against_rest,
    by_component,
    for_each_component,
    linear,
    listed,
    own,
    power,
    rest,
    total,
    weights_of,
)
from evodst.trackers.valuewise import State, carried, normalised

FEATURES_VERSION = context.FEATURES_VERSION | {"kadlec update": 1}

_CORRECTIONS = ("one", "asked", "other_asked", "slot_requested", "dontcare", "expl_conf", "canthelp")
"""Where a parser's score is too high or too low. Each multiplies the score's odds by a constant."""
_FLOWS = {"from no value": 3.0, "from a value": 2.0, "after canthelp": 3.0, "on denial": 1.0, "on silence": -4.0}
"""As log-odds. The last is how far an implicit confirmation that the user lets pass counts as an inform."""


def _corrected(xp: Namespace, params: Params, features: Array, on_silence: Array) -> Array:
    plus, trust = column(features, "plus"), xp.exp(own(features, params["trust"])[..., 0])
    factor = xp.exp(linear(xp, features, params["corrections"], [column(features, name) for name in _CORRECTIONS]))
    informed = against_rest(power(xp, plus, trust) * factor, power(xp, rest(xp, plus), trust))
    unchallenged = column(features, "impl_conf") * rest(xp, informed) * (1 - column(features, "minus"))
    return normalised(xp, informed + on_silence * unchallenged)


def _update(xp: Namespace, params: Params, state: State, features: Array, mask: Array) -> State:
    (b,) = carried(state, features, mask)
    flows = sigmoid(xp, own(features, params["flows"]))
    new, override, after_canthelp, on_denial, on_silence = (flows[..., place] for place in range(len(_FLOWS)))
    informed = _corrected(xp, params, features, on_silence)
    loose = b * xp.where(column(features, "canthelp") > 0, after_canthelp, override)
    b = b - loose * (total(informed) - informed) + informed * (new * rest(xp, b) + total(loose) - loose)
    return (xp.maximum(b, 0) * (1 - on_denial * column(features, "minus")),)


def design(settings: Mapping[str, Any]) -> Design:
    start = {"flows": _FLOWS.values(), "corrections": [0.0] * len(_CORRECTIONS), "trust": [0.0]}
    return Design(_update, {name: for_each_component(*weights) for name, weights in start.items()})


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    weights = weights_of(design(settings), tensors)

    def text(part: int) -> str:
        flows = listed(list(_FLOWS), sigmoid(np, weights["flows"][part]))
        factors = listed(("always", *_CORRECTIONS[1:]), np.exp(weights["corrections"][part]))
        trust = np.exp(weights["trust"][part, 0])
        return f"belief flows {flows}; the parser's odds, to the power {trust:.2f}, times {factors}"

    return by_component(settings, text)
