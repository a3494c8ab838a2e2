"""What trackers share when one update serves every value of every slot (Yu et al., section 5.1.2).

Each slot is a row of candidates. So is the method, and so is each request, alone in its row.
`advance` has no weights, so training runs it once. A tracker adds the `update`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from evodst.core.acts import THIS, Pair, pairs_of, slot_in_question
from evodst.core.belief import Belief, Distribution
from evodst.core.domain import Domain
from evodst.core.evidence import METHOD, Component, Evidence, Key
from evodst.core.support import Support, support_of
from evodst.numeric.arrays import Array, Namespace, Params
from evodst.trackers.candidates import Pool, admit
from evodst.trackers.rows import MAX_CANDIDATES, BeliefRow, RowMemory, Shares, misfit

NEGLIGIBLE = 0.005  # A statistical parser gives almost every value some score.

COMPONENTS: tuple[Component, ...] = ("goal", "method", "requested")

INDICATORS = ("canthelp", "select", "inform", "deny")
"""f6 to f9 of section 5.2.3: 1 if the system, or some hypothesis of the user, has this act on the value."""
COLUMNS = ("one", "plus", "minus", "others_plus", "others_minus", *INDICATORS, "kept")
"""A candidate's features in a turn. `kept` is 0 when it has just taken its place, so that its state starts afresh."""

State = tuple[Array, ...]
"""Arrays of shape [..., candidate]: the beliefs, and then the tracker's hidden nodes if it has any."""

Update = Callable[[Namespace, Params, State, Array, Array], State]
"""Takes `xp`, parameters, the last state, features [..., candidate, column] and a mask [..., candidate]."""

_EMPTY = Pool()


class Move(NamedTuple):
    """A row that a turn has touched."""

    key: Key
    pool: Pool
    features: list[tuple[float, ...]]
    """The `COLUMNS` of each value in the pool, and then any others that its tracker reads."""


Advance = Callable[[Domain, Mapping[Key, Pool], Evidence], list[Move]]


def advance(domain: Domain, pools: Mapping[Key, Pool], evidence: Evidence) -> list[Move]:
    """The rows that this turn says something about. The others keep their state, however long the call."""
    return moves_of(pools, evidence, support_of(domain, evidence.system_acts, evidence.hypotheses), {})


def moves_of(
    pools: Mapping[Key, Pool], evidence: Evidence, support: Support, suggested: Mapping[Key, Distribution]
) -> list[Move]:
    """`suggested` names more rows to touch, with how strongly the turn puts any values forward for them."""
    plus, minus, marked = _by_slot(support.plus), _by_slot(support.minus), _marked(evidence)
    touched = (*plus, *minus, *(slot for slot, _ in marked[0] + marked[1]))
    rows: dict[Key, Distribution] = {("goal", slot): plus.get(slot, {}) for slot in touched}
    if methods := {method: p for method, p in support.method.items() if p >= NEGLIGIBLE}:
        rows[METHOD] = methods
    rows |= {("requested", name): {name: p} for name, p in support.requested.items() if p >= NEGLIGIBLE}
    moves = []
    for key in {**rows, **suggested}:
        pro = rows.get(key, {})
        # A request lasts one turn, so `pools` has none, and its row always starts empty.
        pool, taken = admit(pools.get(key, _EMPTY), suggested.get(key, {}) | pro, MAX_CANDIDATES)
        if pool.values:
            against = (minus.get(key[1], {}), marked) if key[0] == "goal" else ({}, [[]] * len(INDICATORS))
            moves.append(Move(key, pool, _features(key[1], pool, taken, pro, *against)))
    return moves


def _by_slot(scores: Mapping[Pair, float]) -> dict[str, Distribution]:
    slots: dict[str, Distribution] = {}
    for (slot, value), p in scores.items():
        if p >= NEGLIGIBLE:
            slots.setdefault(slot, {})[value] = p
    return slots


def _marked(evidence: Evidence) -> list[list[Pair]]:
    """The pairs on which each of the `INDICATORS` is 1."""
    system = evidence.system_acts
    user = [act for hypothesis in evidence.hypotheses if hypothesis.score >= NEGLIGIBLE for act in hypothesis.acts]
    asked = slot_in_question(system) or THIS
    informed = [(asked if slot == THIS else slot, value) for slot, value in pairs_of(user, "inform")]
    return [pairs_of(system, "canthelp"), pairs_of(system, "select"), informed, pairs_of(user, "deny")]


def _features(
    slot: str,
    pool: Pool,
    taken: Sequence[int],
    plus: Distribution,
    minus: Distribution,
    marked: Sequence[Sequence[Pair]],
) -> list[tuple[float, ...]]:
    all_plus, all_minus = sum(plus.values()), sum(minus.values())
    canthelp, select, inform, deny = marked
    features: list[tuple[float, ...]] = []
    for place, value in enumerate(pool.values):
        pair, pro, con = (slot, value), plus.get(value, 0.0), minus.get(value, 0.0)
        scores = min(1.0, pro), min(1.0, con), min(1.0, all_plus - pro), min(1.0, all_minus - con)
        flags = pair in canthelp, pair in select, pair in inform, pair in deny
        features.append((1.0, *scores, *flags, place not in taken))
    return features


def carried(state: State, features: Array, mask: Array) -> State:
    """The last state, with 0 for newcomers and empty places."""
    kept = features[..., COLUMNS.index("kept")] * mask
    return tuple(node * kept for node in state)


def normalised(xp: Namespace, beliefs: Array) -> Array:
    """Values are updated apart, so their beliefs may sum to more than 1. Scale them down if so (Eq. 8)."""
    return beliefs / xp.maximum(1.0, beliefs.sum(axis=-1, keepdims=True))


class Row(BeliefRow, frozen=True, gc=False):
    hidden: Shares = ()
    """Each hidden node in turn. Empty where the tracker has none, or has not yet run them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.hidden) % len(self.beliefs) if self.beliefs else self.hidden:
            raise ValueError("each candidate needs one state")


class Rows(RowMemory[Row], frozen=True):
    """A call's memory."""


class RowRule(ABC):
    """Keeps a live call's rows, and updates all that a turn touches in one batch."""

    def __init__(self, domain: Domain, advance: Advance, nodes: int, echoes: int = 0) -> None:
        """`nodes` is the length of the `State`. In a resumed call, the first `echoes` hidden ones equal the belief."""
        self.domain, self._advance, self._nodes, self._echoes = domain, advance, nodes, echoes

    @abstractmethod
    def _run(self, moves: Sequence[Move], state: State, features: Array, mask: Array) -> State:
        """The update, with a row of each array for each move."""

    def start(self, belief: Belief) -> Rows:
        return Rows.holding(belief, Row)

    def step(self, memory: Rows, evidence: Evidence) -> tuple[Rows, Belief]:
        memory, requests = self.advanced(memory, evidence)
        return memory, self._belief(memory, requests)

    def advanced(self, memory: Rows, evidence: Evidence) -> tuple[Rows, dict[str, Row]]:
        """The memory after this turn, and the rows of the turn's requests."""
        rows = memory.by_key()
        moves = self._advance(self.domain, {key: row.pool for key, row in rows.items()}, evidence)
        return memory.with_rows(self._updated(moves, rows) if moves else ())

    def _belief(self, memory: Rows, requests: Mapping[str, Row]) -> Belief:
        methods = {"none": max(0.0, 1 - sum(memory.method.beliefs))} | memory.method.distribution()
        goals = {slot: row.distribution() for slot, row in memory.slots.items()}
        return Belief(goals, {name: row.beliefs[0] for name, row in requests.items()}, methods)

    def state_of(self, row: Row) -> Array:
        """[node, candidate]"""
        size = len(row.beliefs)
        hidden = row.hidden or row.beliefs * self._echoes + (0.0,) * size * (self._nodes - 1 - self._echoes)
        if len(hidden) != size * (self._nodes - 1):
            raise misfit()
        return np.array(row.beliefs + hidden).reshape(self._nodes, size)

    def _updated(self, moves: Sequence[Move], rows: Mapping[Key, Row]) -> list[tuple[Key, Row]]:
        sizes = [len(move.features) for move in moves]
        features = np.zeros((len(moves), max(sizes), len(moves[0].features[0])))
        state = np.zeros((self._nodes, len(moves), max(sizes)))
        for index, move in enumerate(moves):
            features[index, : sizes[index]] = move.features
            if row := rows.get(move.key):
                state[:, index, : len(row.beliefs)] = self.state_of(row)
        mask = features[..., COLUMNS.index("one")]
        beliefs, *hidden = [node.tolist() for node in self._run(moves, tuple(state), features, mask)]
        return [
            (key, Row(pool, tuple(beliefs[index][:size]), tuple(x for node in hidden for x in node[index][:size])))
            for index, ((key, pool, _), size) in enumerate(zip(moves, sizes, strict=True))
        ]


class ValuewiseRule(RowRule):
    """Runs an `Update` of the `COLUMNS`, with each component's own parameters."""

    def __init__(self, domain: Domain, update: Update, params: Mapping[Component, Params], nodes: int = 1) -> None:
        """The update must take parameters with a leading batch axis."""
        super().__init__(domain, advance, nodes)
        self._update = update
        self._params = {name: np.stack([params[part][name] for part in COMPONENTS]) for name in params["goal"]}

    def _run(self, moves: Sequence[Move], state: State, features: Array, mask: Array) -> State:
        parts = [COMPONENTS.index(move.key[0]) for move in moves]
        params = {name: stacked.take(parts, axis=0) for name, stacked in self._params.items()}
        return self._update(np, params, state, features, mask)
