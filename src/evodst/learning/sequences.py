"""Labelled calls as arrays, on which JAX runs a valuewise tracker through time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from evodst.core.dialogue import Label
from evodst.core.domain import Domain
from evodst.core.evidence import METHOD, Component, Key
from evodst.learning.calls import ParsedCall
from evodst.numeric.arrays import Array, Params
from evodst.trackers.candidates import Pool
from evodst.trackers.valuewise import COLUMNS, COMPONENTS, Advance, State, Update, advance

_MIN_LANE = 16  # Steps. Lanes are as long as the longest row, if that is longer.
_NONE, _MISSED, _FIRST = 0, 1, 2
"""An outcome is "no value", a value that is no candidate, or `_FIRST` plus a candidate's place."""
_MISSED_WEIGHT = 0.35  # At full weight, "no value" would beat candidates that are likelier than it really is.


class Lanes(NamedTuple):
    """Rows laid end to end, so that one shape serves all with little padding. A row's first step resets the state."""

    features: Array
    """[step, lane, candidate, column]"""
    mask: Array
    """[step, lane, candidate]"""
    counts: Array
    """[step, lane, outcome]: how many labelled turns had each outcome while this step's belief stood."""


class Sequences(NamedTuple):
    """One component of some calls. An item is a labelled turn, or for requests one name in such a turn."""

    lanes: Lanes
    steps: Array
    """[item, row]: the step whose belief stands, as an index over steps and lanes, or -1 before the row's first."""
    outcomes: Array
    """[item, row]: the truth."""

    @property
    def teaches(self) -> bool:
        """Whether any label depends on the tracker."""
        return bool(self.lanes.counts.any())


class _Gathered:
    """A component's steps and items, as they come."""

    def __init__(self) -> None:
        self.features: list[Array] = []
        self.rows: list[list[int]] = []
        self.items: list[list[tuple[int, int]]] = []

    def packed(self) -> Sequences:
        length = max([_MIN_LANE, *map(len, self.rows)])
        width = max(map(len, self.features), default=1)
        places, end = np.zeros(len(self.features), int), 0
        for row in self.rows:
            if end % length + len(row) > length:
                end += -end % length
            places[row] = range(end, end + len(row))
            end += len(row)
        lanes = max(1, -(-end // length))
        places = np.append(places % length * lanes + places // length, -1)
        columns = self.features[0].shape[-1] if self.features else len(COLUMNS)
        features: Array = np.zeros((length * lanes, width, columns), np.float32)
        for place, step in zip(places, self.features, strict=False):
            features[place, : len(step)] = step
        items = np.array(self.items, int) if self.items else np.zeros((0, 1, 2), int)
        steps, outcomes = places[items[..., 0]], items[..., 1]
        counts = np.zeros((length * lanes, _FIRST + width), np.float32)
        np.add.at(counts, (steps[steps >= 0], outcomes[steps >= 0]), 1)
        features = features.reshape(length, lanes, width, -1)
        mask = features[..., COLUMNS.index("one")]
        return Sequences(Lanes(features, mask, counts.reshape(length, lanes, -1)), steps, outcomes)


def sequences_of(domain: Domain, calls: Iterable[ParsedCall]) -> dict[Component, Sequences]:
    """Run `advance` over the calls, and match its steps with the labels."""
    gathered = {component: _Gathered() for component in COMPONENTS}
    _gather(domain, calls, advance, gathered)
    return {component: part.packed() for component, part in gathered.items()}


def lanes_of(domain: Domain, calls: Iterable[ParsedCall], advance: Advance) -> Lanes:
    """The rows of all the components together, for a tracker that tells them apart by their features."""
    whole = _Gathered()
    _gather(domain, calls, advance, dict.fromkeys(COMPONENTS, whole))
    whole.items = [[row] for item in whole.items for row in item]
    return whole.packed().lanes


def _gather(
    domain: Domain, calls: Iterable[ParsedCall], advance: Advance, gathered: Mapping[Component, _Gathered]
) -> None:
    for call in calls:
        pools: dict[Key, Pool] = {}
        rows: dict[Key, list[int]] = {}
        for evidence, label in zip(call.evidence, call.dialogue.labels, strict=True):
            rows = {key: row for key, row in rows.items() if key[0] != "requested"}
            pools = {key: pools[key] for key in rows}
            for key, pool, features in advance(domain, pools, evidence):
                part = gathered[key[0]]
                if key not in rows:
                    part.rows.append(rows.setdefault(key, []))
                rows[key].append(len(part.features))
                part.features.append(np.array(features, np.float32))
                pools[key] = pool
            for component, truths in truths_of(domain, label):
                gathered[component].items.append(
                    [
                        (rows[key][-1], _outcome(pools[key].values, truth))
                        if key in rows
                        else (-1, _outcome((), truth))
                        for key, truth in truths.items()
                    ]
                )


def truths_of(domain: Domain, label: Label) -> Iterator[tuple[Component, dict[Key, str | None]]]:
    """Each item of a turn: the true value of each of its rows."""
    if label.goal is not None and domain.slots:
        yield "goal", {("goal", slot): label.goal.get(slot) for slot in domain.slots}
    if label.method is not None:
        yield "method", {METHOD: None if label.method == "none" else label.method}
    if label.requested is not None:
        for name in domain.requestable:
            yield "requested", {("requested", name): name if name in label.requested else None}


def _outcome(candidates: Sequence[str], truth: str | None) -> int:
    if truth is None:
        return _NONE
    return _FIRST + candidates.index(truth) if truth in candidates else _MISSED


def run(update: Update, params: Params, lanes: Lanes, nodes: int = 1) -> Array:
    """The beliefs after each step, as [step, lane, candidate]. `nodes` is the length of the update's state."""

    def step(state: State, inputs: tuple[Array, Array]) -> tuple[State, Array]:
        state = update(jnp, params, state, *inputs)
        return state, state[0]

    start = (jnp.zeros_like(lanes.mask[0]),) * nodes
    return jax.lax.scan(step, start, (lanes.features, lanes.mask))[1]


def squared_error(beliefs: Array, counts: Array) -> Array:
    """The squared distance of each labelled turn's distribution from its truth, summed."""
    none, turns = 1 - beliefs.sum(axis=-1), counts.sum(axis=-1)
    hits = counts[..., _NONE] * none + (counts[..., _FIRST:] * beliefs).sum(axis=-1)
    return (turns * (1 + none**2 + (beliefs**2).sum(axis=-1)) - 2 * hits).sum()


def log_loss(beliefs: Array, counts: Array) -> Array:
    """The cross-entropy of each labelled turn's distribution, summed."""
    nones = counts[..., _NONE] + _MISSED_WEIGHT * counts[..., _MISSED]
    return -(nones * _log(1 - beliefs.sum(axis=-1))).sum() - (counts[..., _FIRST:] * _log(beliefs)).sum()


def binary_log_loss(beliefs: Array, counts: Array) -> Array:
    """The same, with each candidate as a yes-or-no question of its own."""
    right = counts[..., _FIRST:]
    wrong = counts.sum(axis=-1, keepdims=True) - (1 - _MISSED_WEIGHT) * counts[..., _MISSED, None] - right
    return -(right * _log(beliefs) + wrong * _log(1 - beliefs)).sum()


def _log(p: Array) -> Array:
    return jnp.log(jnp.maximum(p, 0) + 1e-5)


def counts_of(beliefs: Array) -> Array:
    """Beliefs as soft labels, in the layout of `Lanes.counts`."""
    counts = np.pad(beliefs, [(0, 0), (0, 0), (_FIRST, 0)])
    counts[..., _NONE] = np.maximum(0, 1 - beliefs.sum(axis=-1))
    return counts


def accuracy(beliefs: Array, sequences: Sequences) -> Array:
    """The share of items whose every row is right: for goals, joint accuracy over all labelled turns."""
    top = jnp.where(beliefs.max(axis=-1) < 1 - beliefs.sum(axis=-1), _NONE, _FIRST + beliefs.argmax(axis=-1))
    tops = jnp.append(top.ravel(), _NONE).astype(jnp.int8)
    return (tops[sequences.steps] == sequences.outcomes).all(axis=-1).mean()


def batches_of(lanes: Lanes, steps: int, random: np.random.Generator) -> list[Lanes]:
    """The lanes in random batches of one shape, each with about this many steps. The last wraps round."""
    length, count = lanes.mask.shape[:2]
    size = min(count, max(1, steps // length))
    order = np.resize(random.permutation(count), (-(-count // size), size))
    return [Lanes(*(array[:, chosen] for array in lanes)) for chosen in order]
