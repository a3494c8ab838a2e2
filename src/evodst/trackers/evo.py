"""`evo`: one small recurrent update, shared by every slot and value, that corrects a polynomial rule.

The rule is focus with denial, b ← b·(1 - ΣP⁺)·(1 - P⁻) + P⁺. The network shifts the log-odds of P⁺, of P⁻ and of the
result. Its last layer starts at zero, so whatever training says nothing about is left to the rule.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from evodst.core.belief import Belief, Distribution, JointGoal, product_goals
from evodst.core.domain import Domain
from evodst.core.evidence import Clues, Evidence, Features, Key, RowClues
from evodst.numeric.arrays import Array, Namespace, Params
from evodst.trackers.candidates import Pool, admit
from evodst.trackers.rows import MAX_CANDIDATES, BeliefRow, RowMemory, misfit

FEATURES_VERSION = {"evo update": 1}
COLUMNS = 5
INPUTS = 8  # What `update` computes from the beliefs and the rule, beside the hidden state.

_FLOOR = 2e-4  # Keeps the log-odds finite, so that the network can overrule a certain rule.
_WORTH_REPORTING = 5e-4
_JOINT_LENGTH = 10
_MISSED_SHARE = 0.25  # A goal that is given up goes to the empty one, which is as wrong. So only a part is.
_EMPTY = Pool()


class Move(NamedTuple):
    """A row that a turn touches: a slot, the method, or one request."""

    key: Key
    pool: Pool
    clues: RowClues
    columns: list[tuple[float, float, float, float, float]]
    """For each candidate: P⁺, P⁻, whether it keeps its state, 1 for the mask, and whether it is corrected."""


def advance(pools: Mapping[Key, Pool], clues: Clues) -> list[Move]:
    """The part of a step that has no weights. Rows that the turn doesn't touch keep their state."""
    moves = []
    for key, row in clues.rows.items():
        pool, taken = admit(pools.get(key, _EMPTY), row.strength, MAX_CANDIDATES)
        if pool.values:
            learned = float(row.is_learned)
            columns = [
                (row.plus.get(value, 0.0), row.minus.get(value, 0.0), float(place not in taken), 1.0, learned)
                for place, value in enumerate(pool.values)
            ]
            moves.append(Move(key, pool, row, columns))
    return moves


def update(xp: Namespace, params: Params, state: Array, features: tuple[Array, ...], columns: Array) -> Array:
    """One turn, for each member of the ensemble.

    state: [member, row, candidate, 1 + hidden], the belief first. columns: [row, candidate, COLUMNS], as in `Move`.
    features: the summed embeddings of the turn and of the row, [member, row, width], and of each candidate.
    """
    turn, row, own = features
    # A live turn's arrays are so small that the cost is by the operation, and least where shapes are the same.
    plus, minus, kept, mask, learned = columns.transpose(2, 0, 1)[:, None, ..., None].repeat(len(state), 1)
    belief, hidden = state[..., :1] * kept, state[..., 1:] * kept
    held, offered = _total(belief), _total(plus)
    unoffered, undenied = xp.maximum(1 - offered, 0), 1 - minus
    by_rule = belief * unoffered * undenied + plus
    inputs = [belief, xp.sqrt(belief + _FLOOR), xp.sqrt(xp.abs(1 - belief) + _FLOOR), held - belief, by_rule]
    inputs += [plus, minus, offered - plus, hidden]

    shared = row + xp.maximum(turn, 0) @ params["turn"]
    first = xp.maximum(own + shared[..., None, :] + _layer(xp.concatenate(inputs, -1), params["state"]), 0) * mask
    rivals = first.max(-2) @ params["rivals"] + params["bias"]
    second = xp.maximum(_layer(first, params["second"]) + rivals[..., None, :], 0)
    out = _layer(second + first, params["out"]) * learned

    factors = xp.exp(xp.minimum(out[..., :3], 30)) * mask
    plus = _shifted(plus, unoffered, factors[..., 0:1])
    minus = _shifted(minus, xp.maximum(undenied, 0), factors[..., 1:2], alone=True)
    belief = belief * (1 - _total(plus)) * (1 - minus) + plus
    belief = _shifted(belief, xp.maximum(1 - _total(belief), 0), factors[..., 2:3], floor=1e-7)
    squashed, size = xp.tanh(out[..., 3:]), hidden.shape[-1]
    hidden = hidden + (0.5 + 0.5 * squashed[..., :size]) * (squashed[..., size:] - hidden)
    return xp.concatenate([belief, hidden * mask], -1)


def _total(shares: Array) -> Array:
    """The sum over a row's candidates."""
    return shares.sum(-2, keepdims=True)


def _layer(inputs: Array, weights: Array) -> Array:
    """Each member's matrix, over all of its rows and candidates at once."""
    return (inputs.reshape(len(weights), -1, inputs.shape[-1]) @ weights).reshape(*inputs.shape[:-1], -1)


def _shifted(p: Array, rest: Array, factor: Array, alone: bool = False, floor: float = _FLOOR) -> Array:
    """Probabilities whose odds against the `rest` are multiplied by `factor`. Unless `alone`, they compete."""
    odds = (p + floor) * factor
    return odds / ((odds if alone else _total(odds)) + rest + floor)


def rows_of(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """Each feature's row of the table, and whether the model has one for it."""
    rows = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return rows, keys[rows] == wanted


class Row(BeliefRow, frozen=True, gc=False):
    """Its beliefs are the ensemble's mean."""

    state: bytes = b""
    """`update`'s state, as float32."""


class Rows(RowMemory[Row], frozen=True):
    """A call's memory."""


class Evo:
    def __init__(self, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> None:
        self.sharpness = settings.get("sharpness", 1.0)
        self.keys = tensors["keys"].astype(np.int64)
        self.params = {name: np.asarray(array, np.float32) for name, array in tensors.items() if name != "keys"}
        self.members, self.depth = len(self.params["state"]), self.params["state"].shape[1] - INPUTS + 1

    def start(self, belief: Belief) -> Rows:
        return Rows.holding(belief, Row)

    def step(self, memory: Rows, evidence: Evidence) -> tuple[Rows, Belief]:
        rows, requests = memory.by_key(), dict[str, Row]()
        if evidence.clues and (moves := advance({key: row.pool for key, row in rows.items()}, evidence.clues)):
            memory, requests = memory.with_rows(self._updated(moves, rows, evidence.clues.turn))
        methods = memory.method.distribution(_WORTH_REPORTING)
        methods["none"] = max(0.0, 1 - sum(methods.values()))
        goals = {slot: row.distribution(_WORTH_REPORTING) for slot, row in memory.slots.items()}
        joint = _joint(goals, sum(memory.missed.beliefs)) if memory.missed else None
        return memory, Belief(goals, {name: row.beliefs[0] for name, row in requests.items()}, methods, joint)

    def _updated(self, moves: Sequence[Move], rows: Mapping[Key, Row], turn: Features) -> Iterator[tuple[Key, Row]]:
        count, size = len(moves), max(len(move.columns) for move in moves)
        state = np.zeros((self.members, count, size, self.depth), np.float32)
        bags, columns = [turn, *(move.clues.features for move in moves)], list[float]()
        for place, move in enumerate(moves):
            spare = size - len(move.columns)
            columns += chain(*move.columns, [0.0] * COLUMNS * spare)
            bags += [move.clues.values.get(value, _NO_FEATURES) for value in move.pool.values] + [_NO_FEATURES] * spare
            if row := rows.get(move.key):
                self._restore(row, state[:, place, : len(row.beliefs)])
        sums = self._embedded(bags)
        features = (sums[:, :1], sums[:, 1 : 1 + count], sums[:, 1 + count :].reshape(self.members, count, size, -1))
        state = update(np, self.params, state, features, np.array(columns, np.float32).reshape(count, size, -1))
        for place, (move, totals) in enumerate(zip(moves, state[..., 0].sum(0, dtype=float).tolist(), strict=True)):
            held = len(move.columns)
            beliefs = self._reported([total / self.members for total in totals[:held]], move.clues.is_learned)
            yield move.key, Row(move.pool, beliefs, state[:, place, :held].tobytes())

    def _reported(self, beliefs: list[float], is_learned: bool) -> tuple[float, ...]:
        """Temperature scaling: new callers are harder to follow than those in training. It changes no top value."""
        power = self.sharpness if is_learned else 1.0
        raised = [max(p, 0.0) ** power for p in beliefs]
        total = sum(raised) + max(1 - sum(beliefs), 0.0) ** power
        return tuple([p / total * 999_999 // 1 / 1e6 for p in raised])  # Rounded down, so the total stays below 1.

    def _restore(self, row: Row, state: Array) -> None:
        if not row.state:
            state[..., 0] = row.beliefs
        elif len(row.state) == state.nbytes:
            state[...] = np.frombuffer(row.state, np.float32).reshape(state.shape)
        else:
            raise misfit()

    def _embedded(self, bags: Sequence[Features]) -> Array:
        """Each bag's weighted sum of table rows: [member, bag, width]."""
        ends = [0, *accumulate(map(len, bags))]
        rows, known = rows_of(self.keys, np.fromiter(chain.from_iterable(bags), np.int64, ends[-1]))
        weights = np.fromiter(chain.from_iterable(map(dict.values, bags)), np.float32, ends[-1]) * known
        embeddings: Array = self.params["table"].take(rows, 0)
        sums: Array = np.zeros((len(bags), embeddings.shape[1]), np.float32)
        for place, (start, end) in enumerate(pairwise(ends)):
            if start < end:
                weights[start:end].dot(embeddings[start:end], sums[place])
        return sums.reshape(len(bags), self.members, -1).swapaxes(0, 1)


_NO_FEATURES: Features = {}


def _joint(slots: dict[str, Distribution], missed: float) -> tuple[JointGoal, ...]:
    """The product of the slots, less the chance that the goal holds something unheard, which no slot alone can tell."""
    goals = product_goals(slots, _JOINT_LENGTH)
    listed = [goal for goal in goals if goal.slots]
    scale = 1 - _MISSED_SHARE * missed
    if goals[0].slots:  # What isn't listed counts as the empty goal, and must not come out on top by that.
        scale = max(scale, 1 / (sum(goal.score for goal in listed) + 0.9 * goals[0].score))
    return tuple(JointGoal(goal.slots, goal.score * scale) for goal in listed)


def describe(settings: Mapping[str, Any], tensors: Params) -> dict[str, str]:
    members, _, width = tensors["second"].shape
    return {"update": f"b·(1 - ΣP⁺)·(1 - P⁻) + P⁺, corrected by {members} network(s) of {width} units"}
