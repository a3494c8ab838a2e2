"""The recurrent polynomial network (Yu et al., section 5.2): a CMBP whose weights are trained through time."""

import heapq
import math
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from evodst.core.domain import Domain
from evodst.numeric.arrays import Array, Namespace, Params
from evodst.numeric.logistic import sigmoid
from evodst.numeric.polynomial import FEATURES, Polynomial, formula, monomials
from evodst.trackers.cmbp import Order, Terms, coefficients, polynomial_of
from evodst.trackers.stored import read_settings, read_weights
from evodst.trackers.valuewise import COMPONENTS, INDICATORS, State, ValuewiseRule, carried, normalised

Structure = Literal["basic", "complex"]

UNUSED = ("rest",)  # Section 5.2.1 drops bʳ.
_BASIC = tuple(name for name in FEATURES if name not in UNUSED)
_INPUTS: dict[Structure, tuple[str, ...]] = {"basic": _BASIC, "complex": (*_BASIC, *INDICATORS, "h")}
_OUTPUTS: dict[Structure, tuple[str, ...]] = {"basic": ("b",), "complex": ("b", "h")}

FEATURES_VERSION = dict.fromkeys(_INPUTS["complex"], 1)

EPSILON = 0.01
_DELTA = math.log(EPSILON / (1 - EPSILON)) + 0.5 - EPSILON  # So that sigmoid(ε - 0.5 + δ) = ε.
_TERMS_SHOWN = 8


def softclip(xp: Namespace, x: Array) -> Array:
    """Eq. 19: the identity between ε and 1 - ε, and a sigmoid's tails outside."""
    low = x <= EPSILON
    tail = sigmoid(xp, x - 0.5 + xp.where(low, _DELTA, -_DELTA))
    return xp.where(low | (x >= 1 - EPSILON), tail, x)


class Network(Struct, frozen=True):
    """The settings of an RPN."""

    order: Order
    structure: Structure


class Layers:
    """Fig. 3 (basic) or Fig. 4 (complex): inputs, product nodes, and a sum and an activation node for each output.

    The outputs are the belief `b` and, in the complex structure, the unsupervised `h`. They come back as
    inputs along type-1 edges. Every other edge is of type 2.
    """

    def __init__(self, network: Network) -> None:
        self.outputs = _OUTPUTS[network.structure]
        # Eq. 16 and 17: a product node for each monomial. An indicator's square is itself, so needs no node.
        self.terms = [
            term
            for term in monomials(_INPUTS[network.structure], network.order)
            if all(term.count(name) < 2 for name in INDICATORS)
        ]
        self.shape = (len(self.outputs), len(self.terms))
        self._terms = Terms(self.terms, self.outputs)

    def initial_weights(self, cmbp: Polynomial) -> Array:
        """Eq. 20: the belief's sum node takes the CMBP's coefficients, and all other weights are 0."""
        if missing := cmbp.keys() - self.terms:
            raise ValueError(f"the network has no product node for {sorted(missing)}")
        weights = np.zeros(self.shape)
        weights[0] = coefficients(cmbp, self.terms)
        return weights

    def params(self, weights: Array) -> Params:
        return dict(zip(self.outputs, self._terms.table(weights), strict=True))

    def update(self, xp: Namespace, params: Params, state: State, features: Array, mask: Array) -> State:
        products = self._terms.products(xp, features, carried(state, features, mask))  # Eq. 14
        sums = xp.stack([Terms.total(params[name], products) for name in self.outputs])  # Eq. 13
        # Eq. 15. Only candidates get a belief: softclip(0) for each of a slot's values would add up.
        b, *hidden = softclip(xp, sums) * mask
        return normalised(xp, b), *hidden


class Rpn(ValuewiseRule):
    """`tensors` holds each component's weights, by sum node and product node."""

    def __init__(self, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> None:
        layers = Layers(read_settings(settings, Network))
        params = {part: layers.params(read_weights(tensors, part, layers.shape)) for part in COMPONENTS}
        super().__init__(domain, layers.update, params, len(layers.outputs))


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    """The largest terms of each component's belief node."""
    layers, formulas = Layers(read_settings(settings, Network)), {}
    for part in COMPONENTS:
        polynomial = polynomial_of(read_weights(tensors, part, layers.shape)[0], layers.terms)
        largest = dict(heapq.nlargest(_TERMS_SHOWN, polynomial.items(), key=lambda term: abs(term[1])))
        others = len(polynomial) - len(largest)
        formulas[str(part)] = f"softclip({formula(largest)}{f' + {others} more' if others else ''})"
    return formulas
