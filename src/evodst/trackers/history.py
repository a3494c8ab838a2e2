"""What the call so far says of each candidate, summed up in several fixed ways. No weights are involved."""

from evodst.numeric.arrays import Array, Namespace
from evodst.trackers.context import SOURCES, column
from evodst.trackers.design import against_rest, focused, rest, total
from evodst.trackers.valuewise import State, carried, normalised

FEATURES_VERSION = {"value history": 1}

OF_PARSER = ("focus", "eager", "wary", "accumulated")
RULES = (*OF_PARSER, *SOURCES)
"""Beliefs under simple rules. Each source of words has the focus rule to itself."""
NODES = (*RULES, "peak", "latest", "times", "denied", "affirmed", "canthelp", "told", "times_asked")


def summed_up(xp: Namespace, state: State, features: Array, mask: Array) -> State:
    """The `NODES` after this turn. Each is between 0 and 1."""
    was = dict(zip(NODES, carried(state, features, mask), strict=True))
    plus, minus = column(features, "plus"), column(features, "minus")
    said, told = xp.minimum(total(plus), 1), column(features, "slot_told")

    def either(name: str, p: Array) -> Array:
        return 1 - (1 - was[name]) * (1 - p)

    def bent(exponent: float) -> Array:
        return against_rest(plus**exponent, rest(xp, plus) ** exponent)

    nodes = (
        focused(xp, was["focus"], plus, minus),
        focused(xp, was["eager"], bent(0.5), minus),
        focused(xp, was["wary"], bent(2), minus),
        normalised(xp, either("accumulated", plus) * (1 - minus)),
        *(focused(xp, was[name], normalised(xp, column(features, name)), minus) for name in SOURCES),
        xp.maximum(was["peak"], plus),
        plus,
        either("times", 0.3 * (plus > 0)),
        either("denied", minus) * (1 - plus),
        either("affirmed", column(features, "expl_conf") * plus),
        either("canthelp", column(features, "canthelp")) * (1 - said * (1 - plus) / 2),
        was["told"] * (1 - told) + column(features, "told"),
        1 - (1 - was["times_asked"].max(axis=-1, keepdims=True)) * (1 - 0.3 * column(features, "asked")),
    )
    return tuple(node * mask for node in nodes)
