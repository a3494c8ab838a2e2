"""The constrained Markov Bayesian polynomial (Yu et al., section 5.1): one polynomial updates every value."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from evodst.core.domain import Domain
from evodst.core.evidence import Component
from evodst.numeric.arrays import Array, Namespace, Params
from evodst.numeric.polynomial import FEATURES, Polynomial, formula, monomials
from evodst.trackers.stored import read_settings, read_weights
from evodst.trackers.valuewise import COLUMNS, COMPONENTS, State, ValuewiseRule, carried, normalised

FEATURES_VERSION = dict.fromkeys(FEATURES, 1)

MAX_ORDER = 8
Order = Annotated[int, Meta(ge=1, le=MAX_ORDER)]

Monomial = tuple[str, ...]


class Terms:
    """Weighted sums of monomials: Eq. 6, and equally RPN's product and sum nodes (Eq. 14 and 13).

    A monomial is the product of a part in this turn's `COLUMNS` and a part in values fed back from the last turn.
    Weights are laid out as a table over those two parts. The first part is then the same for every polynomial
    in a search, and needs no gradient in training.
    """

    def __init__(self, terms: Sequence[Monomial], fed_back: Sequence[str]) -> None:
        now = [tuple(name for name in term if name not in fed_back) for term in terms]
        before = [tuple(name for name in term if name in fed_back) for term in terms]
        rows, columns = ({part: i for i, part in enumerate(dict.fromkeys(parts))} for parts in (now, before))
        self._places = np.zeros((len(rows), len(columns)), int)
        self._used = np.zeros(self._places.shape, bool)
        for index, (row, column) in enumerate(zip(now, before, strict=True)):
            self._places[rows[row], columns[column]], self._used[rows[row], columns[column]] = index, True
        self._now, self._before = _factors(list(rows), COLUMNS), _factors(list(columns), ("one", *fed_back))

    def table(self, weights: Array) -> Array:
        """Lay out weights of shape [..., term] for `total`."""
        return weights[..., self._places] * self._used

    def products(self, xp: Namespace, features: Array, fed_back: Sequence[Array]) -> tuple[Array, Array]:
        """Eq. 14: the products over type-2 edges, from this turn, and over type-1 edges, from the last."""
        before = xp.stack([xp.ones_like(fed_back[0]), *fed_back], axis=-1)
        return _multiplied(features, self._now), _multiplied(before, self._before)

    @staticmethod
    def total(table: Array, products: tuple[Array, Array]) -> Array:
        """Eq. 13: the weighted sum of the monomials, for each candidate."""
        now, before = products
        return ((now @ table) * before).sum(axis=-1)


def _factors(parts: Sequence[Monomial], inputs: Sequence[str]) -> list[Array]:
    """For each k, a matrix that picks every part's kth factor. Short parts are filled with x₀ = 1, as in Eq. 6."""
    degree = max(1, *map(len, parts))
    indices = np.array([[inputs.index(name) for name in part + ("one",) * (degree - len(part))] for part in parts])
    return [np.eye(len(inputs))[:, column] for column in indices.T]


def _multiplied(inputs: Array, factors: Sequence[Array]) -> Array:
    product = inputs @ factors[0]
    for factor in factors[1:]:
        product = product * (inputs @ factor)
    return product


class Family:
    """The update of any CMBP over these monomials."""

    def __init__(self, terms: Sequence[Monomial]) -> None:
        self._terms = Terms(terms, ("b", "rest"))

    def params(self, coefficients: Array) -> Params:
        return {"g": self._terms.table(coefficients)}

    def update(self, xp: Namespace, params: Params, state: State, features: Array, mask: Array) -> State:
        """Eq. 7, clipped as in step 2 of section 5.1.3."""
        (b,) = carried(state, features, mask)
        rest = mask * (1 - b.sum(axis=-1, keepdims=True))  # Eq. 8
        value = Terms.total(params["g"], self._terms.products(xp, features, (b, rest)))
        return (normalised(xp, xp.minimum(xp.maximum(value, 0.0), 1.0) * mask),)


class Settings(Struct, frozen=True):
    order: Order


class Cmbp(ValuewiseRule):
    """`tensors` holds each component's coefficients, in the order of `monomials(FEATURES, order)`."""

    def __init__(self, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> None:
        polynomials = polynomials_of(settings, tensors)
        terms = terms_of(list(polynomials.values()))
        family = Family(terms)
        params = {part: family.params(coefficients(polynomials[part], terms)) for part in COMPONENTS}
        super().__init__(domain, family.update, params)


def terms_of(polynomials: Sequence[Polynomial]) -> list[Monomial]:
    """The monomials that any of these has, and the constant."""
    return list(dict.fromkeys([(), *(term for polynomial in polynomials for term in polynomial)]))


def coefficients(polynomial: Polynomial, terms: Sequence[Monomial]) -> Array:
    return np.array([polynomial.get(term, 0.0) for term in terms], float)


def polynomial_of(weights: Array, terms: Sequence[Monomial]) -> Polynomial:
    return {term: float(weight) for term, weight in zip(terms, weights, strict=True) if weight}


def polynomials_of(settings: Mapping[str, Any], tensors: Params) -> dict[Component, Polynomial]:
    terms = monomials(FEATURES, read_settings(settings, Settings).order)
    return {part: polynomial_of(read_weights(tensors, part, (len(terms),)), terms) for part in COMPONENTS}


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    """Each component's polynomial, as a formula."""
    return {part: formula(polynomial) for part, polynomial in polynomials_of(settings, tensors).items()}
