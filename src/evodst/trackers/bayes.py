"""The generative update of Yu et al., Eq. 2, for each slot: b(v) = k·P(o|v, a)·Σ P(v|v', a)·b(v').

The user's act u is hidden, so P(o|v, a) = Σ P(o|u)·P(u|v, a). The parser's scores stand for P(u|o), which is
P(o|u) but for the act's prior. "No value" and all the values not yet heard share one state.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evodst.numeric.arrays import Array, Namespace, Params
from evodst.numeric.logistic import sigmoid
from evodst.trackers import context
from evodst.trackers.context import column
from evodst.trackers.design import (
    TINY,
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
from evodst.trackers.valuewise import State, carried

FEATURES_VERSION = context.FEATURES_VERSION | {"bayes update": 1}

_PROMPTS = ("one", "asked", "other_asked", "slot_checked", "slot_canthelp", "venue_offered")
"""The system's act a. Each table below is log-linear in these."""
_TRANSITIONS = {"first goal": 0.0, "new goal": -1.0}
_ACTS = {"informs it": 1.0, "informs another": -3.0, "denies it": -5.0, "denies another": -1.0}
"""P(u|v, a) over u's prior, next to saying nothing of the slot."""


def _update(xp: Namespace, params: Params, state: State, features: Array, mask: Array) -> State:
    (b,) = carried(state, features, mask)
    row = features[..., :1, :]
    prompt = [column(row, name) for name in _PROMPTS]
    first, change = (sigmoid(xp, linear(xp, row, params[name], prompt)) for name in _TRANSITIONS)
    share = column(row, "share")
    # A goal that is taken up or changed is drawn evenly from the slot's values.
    predicted = (b * (1 - change) + share * (rest(xp, b) * first + total(b) * change)) * mask

    trust, rarity = (xp.exp(own(row, params["powers"])[..., place]) for place in range(2))
    plus, minus = column(features, "plus"), column(features, "minus")
    silent = power(xp, rest(xp, plus + minus) + TINY, trust)
    plus, minus = power(xp, plus, trust), power(xp, minus, trust)
    informs, misinforms, denies, denies_other = (xp.exp(linear(xp, row, params[name], prompt)) for name in _ACTS)
    prior = power(xp, share + 1e-9, rarity)  # Of an act on one value, among all such acts.
    likelihood = silent + (informs * plus + denies * minus) / prior
    likelihood += misinforms * (total(plus) - plus) + denies_other * (total(minus) - minus)
    otherwise = silent + misinforms * total(plus) + denies_other * total(minus)
    return (against_rest(likelihood * predicted, otherwise * rest(xp, predicted)),)


def design(settings: Mapping[str, Any]) -> Design:
    start = {name: for_each_component(x, *[0] * len(_PROMPTS[1:])) for name, x in (_TRANSITIONS | _ACTS).items()}
    return Design(_update, start | {"powers": for_each_component(0, 0)})


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    weights = weights_of(design(settings), tensors)

    def text(part: int) -> str:
        transitions = listed(list(_TRANSITIONS), [sigmoid(np, weights[name][part, 0]) for name in _TRANSITIONS])
        acts = listed(list(_ACTS), [np.exp(weights[name][part, 0]) for name in _ACTS])
        return f"k·P(o|v, a)·Σ P(v|v', a)·b(v'). Unprompted, the chance of a {transitions}; the odds that a user {acts}"

    return by_component(settings, text)
