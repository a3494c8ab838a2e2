"""Web-style ranking, after Williams (Yu et al., section 4.1): a forest scores each of the likeliest whole goals.

The method and each request are ranked in the same way, as goals of one slot.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from types import ModuleType
from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from evodst.core.belief import Belief, Distribution, JointGoal, product_goals
from evodst.core.domain import DONTCARE, METHODS, Domain
from evodst.core.errors import MissingExtraError, ModelError
from evodst.core.evidence import METHOD, Component, Key
from evodst.numeric.arrays import Array, Params
from evodst.trackers import context, history
from evodst.trackers.design import by_component
from evodst.trackers.stored import read_settings
from evodst.trackers.valuewise import COMPONENTS, Move, Row, RowRule, Rows, State

FEATURES_VERSION = context.FEATURES_VERSION | history.FEATURES_VERSION | {"ranking features": 1}

_LIST_LENGTH = 12
_RULES = len(history.RULES)
_FLOOR = 1e-3  # Lets the forest raise a candidate that the rules have given up.
_SPECIAL = {value: code for code, value in enumerate((DONTCARE, *METHODS[1:]), 2)}


class Forests(Struct, frozen=True):
    sharpness: dict[Component, Annotated[float, Meta(gt=0, le=100)]]
    """For each component that has a forest, what its scores are multiplied by before the softmax."""


class Shortlist(NamedTuple):
    goals: list[dict[str, str]]
    priors: Array
    """Each goal's log-probability under the rules. The forest's score is added to it."""
    features: Array


def import_lightgbm() -> ModuleType:
    try:
        import lightgbm
    except ModuleNotFoundError:
        raise MissingExtraError("the lambdamart tracker", "lambdamart") from None
    return lightgbm


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


class Histories(RowRule):
    """The part that has no weights: it keeps each candidate's history, and lists the goals that are worth ranking."""

    def __init__(self, domain: Domain) -> None:
        super().__init__(domain, partial(context.advance, reads_words=True), len(history.NODES), _RULES - 1)

    def _run(self, moves: Sequence[Move], state: State, features: Array, mask: Array) -> State:
        return history.summed_up(np, state, features, mask)

    def shortlist(self, rows: Mapping[str, Row]) -> Shortlist:
        """A goal's features name no slot: they are sums over its slots, and the details of its two least sure."""
        tables = {name: self._options(row) for name, row in rows.items() if row.beliefs}
        if not tables:
            return Shortlist([{}], np.zeros(1), np.zeros((1, 0)))
        places = {name: {value: place for place, value in enumerate(rows[name].pool.values)} for name in tables}
        priors = {name: dict(zip(places[name], table[:-1, 0].tolist(), strict=True)) for name, table in tables.items()}
        goals = [goal.slots for goal in product_goals(priors, _LIST_LENGTH)]
        chosen = np.stack(
            [table[[places[name].get(goal.get(name, ""), -1) for goal in goals]] for name, table in tables.items()], 1
        )
        logs = np.log(chosen[..., : 1 + _RULES] + _FLOOR).sum(axis=1)
        padded = np.concatenate([chosen, np.ones_like(chosen[:, :1])], axis=1)
        least_sure = np.take_along_axis(padded, padded[..., :1].argsort(axis=1, kind="stable")[:, :2], axis=1)
        counts = [(rank, len(goal), len(tables)) for rank, goal in enumerate(goals)]
        features = np.hstack([logs, logs - logs.max(axis=0), least_sure.reshape(len(goals), -1), counts])
        return Shortlist(goals, logs[:, 0], features)

    def _options(self, row: Row) -> Array:
        """For each candidate, and last for "no value": its prior, history and sort, then those of its best rival."""
        nodes = self.state_of(row).T
        none = np.append(np.maximum(1 - nodes[:, :_RULES].sum(axis=0), 0), nodes[:, _RULES:].max(axis=0))
        nodes = np.vstack([nodes, none])
        prior = nodes[:, :2].mean(axis=1) + _FLOOR
        table = np.column_stack([prior / prior.sum(), nodes, [*(_SPECIAL.get(v, 1) for v in row.pool.values), 0]])
        best, second = np.argsort(-prior, kind="stable")[:2]
        return np.hstack([table, table[np.where(np.arange(len(table)) == best, second, best)]])


class LambdaMart(Histories):
    """`tensors` holds each component's forest, as the bytes of LightGBM's text format."""

    def __init__(self, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> None:
        super().__init__(domain)
        lightgbm, self._sharpness = import_lightgbm(), read_settings(settings, Forests).sharpness
        try:
            self._forests = {part: lightgbm.Booster(model_str=_text(tensors, part)) for part in self._sharpness}
        except lightgbm.basic.LightGBMError as error:
            raise ModelError(f"the tracker's forest is damaged: {error}") from None

    def _belief(self, memory: Rows, requests: Mapping[str, Row]) -> Belief:
        by_rule = super()._belief(memory, requests)  # It stands for each component that has no forest.
        slots, requested, method, joint = by_rule.slots, by_rule.requested, by_rule.method, None
        if "goal" in self._forests:
            goals = self._ranked("goal", memory.slots)
            joint = tuple(goal for goal in goals if goal.slots)
            # With the candidates at 0 too, so that `exclude` and `values` reach one that may yet return to the list.
            slots = {s: dict.fromkeys(row.pool.values, 0.0) | _marginal(goals, s) for s, row in memory.slots.items()}
        if "requested" in self._forests:
            requested = {name: self._alone(("requested", name), row).get(name, 0.0) for name, row in requests.items()}
        if "method" in self._forests:
            method = self._alone(METHOD, memory.method)
            method = {"none": max(0.0, 1 - sum(method.values()))} | method
        return Belief(slots, requested, method, joint)

    def _alone(self, key: Key, row: Row) -> Distribution:
        return _marginal(self._ranked(key[0], {key[1]: row}), key[1])

    def _ranked(self, component: Component, rows: Mapping[str, Row]) -> list[JointGoal]:
        goals, scores, features = self.shortlist(rows)
        if len(goals) > 1:
            scores = self._sharpness[component] * (scores + self._forests[component].predict(features, num_threads=1))
        return sorted(map(JointGoal, goals, softmax(scores).tolist()), key=lambda goal: -goal.score)


def _marginal(goals: Sequence[JointGoal], slot: str) -> Distribution:
    values: Distribution = {}
    for goal in goals:
        if slot in goal.slots:
            values[goal.slots[slot]] = min(1.0, values.get(goal.slots[slot], 0.0) + goal.score)
    return values


def _text(tensors: Params, part: Component) -> str:
    if part not in tensors:
        raise ModelError(f"the tracker's weights are damaged: there is no forest for {part!r}")
    return bytes(tensors[part]).decode(errors="replace")


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    forests = read_settings(settings, Forests).sharpness
    return by_component(
        {"taught": list(forests)},
        lambda part: (
            f"the {_LIST_LENGTH} likeliest, reranked by {_text(tensors, COMPONENTS[part]).count('Tree=')} trees"
        ),
    )
