"""A comparison tracker as one differentiable update, which a live call runs on NumPy and training on JAX."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from evodst.core.domain import Domain
from evodst.core.evidence import Component
from evodst.numeric.arrays import Array, Namespace, Params
from evodst.trackers import context
from evodst.trackers.context import column, columns
from evodst.trackers.stored import read_settings, read_weights
from evodst.trackers.valuewise import COMPONENTS, Advance, Move, RowRule, State, Update, carried, normalised

TINY = 1e-4  # Keeps logarithms finite, so that new evidence can overrule a certain belief.


class Design(Struct, frozen=True):
    update: Update
    start: Params
    """The weights before training."""
    spread: Mapping[str, float] = {}
    """The deviation of the noise that training first adds to some of them."""
    nodes: int = 1
    echoes: int = 0
    """As for `RowRule`."""
    advance: Advance = context.advance
    embed: Callable[[Namespace, Params, Array], Array] = lambda xp, params, features: features
    """The work on features that needs no state. Training does it for all turns at once."""


class Taught(Struct, frozen=True):
    taught: tuple[Component, ...]
    """The components that training had labels for. The focus rule tracks the others."""


class Designed(RowRule):
    def __init__(
        self,
        design_of: Callable[[Mapping[str, Any]], Design],
        domain: Domain,
        settings: Mapping[str, Any],
        tensors: Params,
    ) -> None:
        self._design = design = design_of(settings)
        super().__init__(domain, design.advance, design.nodes, design.echoes)
        self._params, self._taught = weights_of(design, tensors), read_settings(settings, Taught).taught

    def _run(self, moves: Sequence[Move], state: State, features: Array, mask: Array) -> State:
        design, params = self._design, self._params
        beliefs, *hidden = design.update(np, params, state, design.embed(np, params, features), mask)
        if untaught := [index for index, move in enumerate(moves) if move.key[0] not in self._taught]:
            (before,) = carried(state[:1], features, mask)
            beliefs[untaught] = focused(np, before, column(features, "plus"), column(features, "minus"))[untaught]
        return beliefs, *hidden


def weights_of(design: Design, tensors: Params) -> dict[str, Array]:
    return {name: read_weights(tensors, name, array.shape) for name, array in design.start.items()}


def focused(xp: Namespace, beliefs: Array, plus: Array, minus: Array) -> Array:
    """The focus rule, with denial."""
    return normalised(xp, beliefs * xp.maximum(1 - total(plus) - minus, 0) + plus)


def total(shares: Array) -> Array:
    """The sum over a row's candidates."""
    return shares.sum(axis=-1, keepdims=True)


def rest(xp: Namespace, shares: Array) -> Array:
    """What a row's candidates leave to "no value" (Eq. 8)."""
    return xp.maximum(1 - total(shares), 0)


def against_rest(odds: Array, rest: Array) -> Array:
    """A row's probabilities, from the unnormalised scores of its candidates and of "no value"."""
    return odds / (total(odds) + rest + 1e-12)


def power(xp: Namespace, p: Array, exponent: Array) -> Array:
    """With a finite gradient at 0."""
    return p * xp.exp((exponent - 1) * xp.log(p + 1e-9))


def for_each_component(*weights: float) -> Array:
    """Starting weights, which each component goes on to fit for itself."""
    return np.tile(np.array(weights, float), (len(COMPONENTS), 1))


def own(features: Array, weights: Array) -> Array:
    """Of weights [component, weight], those of each row's component, as [..., 1, weight]."""
    return columns(features[..., :1, :], *COMPONENTS) @ weights


def linear(xp: Namespace, features: Array, weights: Array, inputs: Sequence[Array]) -> Array:
    """For each candidate, the inputs' sum under its component's weights."""
    return (own(features, weights) * xp.stack(inputs, axis=-1)).sum(axis=-1)


def by_component(settings: Mapping[str, Any], text: Callable[[int], str]) -> dict[str, str]:
    """For `describe`. `text` takes a component's place."""
    taught = read_settings(settings, Taught).taught
    untaught = "the focus rule, as training had too little to learn from"
    return {part: text(place) if part in taught else untaught for place, part in enumerate(COMPONENTS)}


def listed(names: Sequence[str], weights: Array) -> str:
    return ", ".join(f"{name} {weight:.2f}" for name, weight in zip(names, weights, strict=True))
