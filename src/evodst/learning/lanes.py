"""Packing calls into the fixed-shape batches that `evo` trains on.

A row's turns run down one lane, and the next row follows in the same lane: a new row's candidates keep no state,
so nothing leaks between them. Rows with few candidates go in narrow lanes, which wastes little padding.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from evodst.core.dialogue import Dialogue, Label
from evodst.core.evidence import MISSED, Features, Key, Parser, parse_call
from evodst.learning.calls import ParsedCall
from evodst.numeric.arrays import Array
from evodst.trackers.candidates import Pool
from evodst.trackers.evo import COLUMNS, Move, advance, rows_of
from evodst.trackers.rows import MAX_CANDIDATES

STEPS = 16
LANES = ((1, 16), (3, 40), (MAX_CANDIDATES, 32))
"""How many candidates a lane has room for, and how many such lanes a batch has."""
MAX_TURNS = 512
MAX_FEATURES = 48_000

_IMPORTANCE = {"goal": 1.0, "method": 0.6, "requested": 0.3}
NO_VALUE, UNHEARD = -1, -2


class Strand(NamedTuple):
    """One row of one call, through the turns that touch it."""

    turns: Array
    columns: Array
    """[step, candidate, column]"""
    truths: Array
    """[step, 2 + candidate]: how many labelled turns, until the next step, hold an unheard value, none, and each."""
    bags: "Bags"
    """Each step has 1 + candidate bags: the row's, and then the candidates'."""


class Bags(NamedTuple):
    keys: Array
    weights: Array
    owners: Array


class EncodedCall(NamedTuple):
    turns: Bags
    length: int
    strands: list[Strand]


def _bags(bags: Sequence[Features]) -> Bags:
    return Bags(
        np.fromiter(chain.from_iterable(bags), np.uint32),
        np.fromiter(chain.from_iterable(map(dict.values, bags)), np.float16),
        np.arange(len(bags), dtype=np.int32).repeat(list(map(len, bags))),
    )


def encode(call: ParsedCall) -> EncodedCall:
    pools: dict[Key, Pool] = {}
    steps: dict[tuple[Key, int], list[tuple[int, Move]]] = {}
    is_missed = []
    evidence = call.evidence[: MAX_TURNS // 4]
    for turn, found in enumerate(evidence):
        for move in advance(pools, found.clues) if found.clues else ():
            is_request = move.key[0] == "requested"  # It lasts one turn.
            steps.setdefault((move.key, turn if is_request else 0), []).append((turn, move))
            if not is_request:
                pools[move.key] = move.pool
        goal = call.dialogue.labels[turn].goal or {}
        is_missed.append(any(value not in pools.get(("goal", slot), Pool()).values for slot, value in goal.items()))
    strands = []
    for (key, _), moves in steps.items():
        ends = [turn for turn, _ in moves[1:]] + [moves[-1][0] + 1 if key[0] == "requested" else len(evidence)]
        moves = moves[:STEPS]
        size = next(size for size, _ in LANES if size >= len(moves[-1][1].columns))
        columns, truths = (
            np.zeros((len(moves), size, COLUMNS), np.float32),
            np.zeros((len(moves), 2 + size), np.float32),
        )
        bags: list[Features] = []
        for step, (turn, move) in enumerate(moves):
            values = move.pool.values
            columns[step, : len(values)] = move.columns
            bags += [move.clues.features, *(move.clues.values.get(v, {}) for v in values), *[{}] * (size - len(values))]
            for label in call.dialogue.labels[turn : ends[step]]:
                place = _truth(key, label, values)
                if key == MISSED:
                    place = None if label.goal is None else 0 if is_missed[turn] else NO_VALUE
                if place is not None:
                    truths[step, 2 + place] += _IMPORTANCE[key[0]]
        if truths.any() and columns[..., -1].any():
            strands.append(Strand(np.array([turn for turn, _ in moves]), columns, truths, _bags(bags)))
    return EncodedCall(_bags([found.clues.turn if found.clues else {} for found in evidence]), len(evidence), strands)


def _truth(key: Key, label: Label, values: tuple[str, ...]) -> int | None:
    """The true candidate's place, `NO_VALUE` or `UNHEARD`. None if the turn has no label for this row."""
    component, name = key
    if component == "requested":
        return None if label.requested is None else 0 if name in label.requested else NO_VALUE
    if (label.goal if component == "goal" else label.method) is None:
        return None
    value = label.goal.get(name) if label.goal is not None and component == "goal" else label.method
    if value is None or (component, value) == ("method", "none"):
        return NO_VALUE
    return values.index(value) if value in values else UNHEARD


def feature_counts(calls: Iterable[EncodedCall]) -> tuple[Array, Array]:
    """Each feature's key, and the number of calls that have it."""
    keys = [np.unique(np.concatenate([call.turns.keys, *(s.bags.keys for s in call.strands)])) for call in calls]
    return np.unique(np.concatenate(keys), return_counts=True)


class Packed(NamedTuple):
    """A batch. Its bags are the turns', and then those of each kind of lane by step, lane and place."""

    rows: Array
    weights: Array
    owners: Array
    is_word: Array
    turns: tuple[Array, ...]
    columns: tuple[Array, ...]
    truths: tuple[Array, ...]


BAG_STARTS = np.cumsum([MAX_TURNS, *(STEPS * lanes * (1 + size) for size, lanes in LANES)])


def pack(calls: Iterable[EncodedCall], keys: Array) -> list[Packed]:
    batches, packer = [], _Packer()
    for call in calls:
        placed = False  # Whether the batch has this call's turns.
        for strand in sorted(call.strands, key=lambda strand: -len(strand.turns)):
            if not packer.add(call, strand, placed):
                batches.append(packer.finish(keys))
                packer = _Packer()
                packer.add(call, strand, False)
            placed = packer.last is call
    return [*batches, packer.finish(keys)]


class _Packer:
    def __init__(self) -> None:
        self.turns = [np.zeros((STEPS, lanes), np.int32) for _, lanes in LANES]
        self.columns = [np.zeros((STEPS, lanes, size, COLUMNS), np.float32) for size, lanes in LANES]
        self.truths = [np.zeros((STEPS, lanes, 2 + size), np.float32) for size, lanes in LANES]
        self.filled = [np.zeros(lanes, int) for _, lanes in LANES]
        self.bags: list[Bags] = []
        self.features = self.first_turn = self.next_turn = 0
        self.last: EncodedCall | None = None

    def add(self, call: EncodedCall, strand: Strand, placed: bool) -> bool:
        """False if the batch has no room."""
        length, size = strand.columns.shape[:2]
        features = len(strand.bags.keys) + (0 if placed else len(call.turns.keys))
        if self.features + features > MAX_FEATURES or (not placed and self.next_turn + call.length > MAX_TURNS):
            return False
        fitting = (
            (kind, int(np.where(self.filled[kind] + length <= STEPS, self.filled[kind], -1).argmax()))
            for kind, (room, _) in enumerate(LANES)
            if room >= size and self.filled[kind].min() + length <= STEPS
        )
        if (found := next(fitting, None)) is None:
            return False
        if not placed:
            self.first_turn, self.next_turn, self.last = self.next_turn, self.next_turn + call.length, call
            self.bags.append(call.turns._replace(owners=call.turns.owners + self.first_turn))
        kind, lane = found
        (room, lanes), top = LANES[kind], self.filled[kind][lane]
        self.turns[kind][top : top + length, lane] = strand.turns + self.first_turn
        self.columns[kind][top : top + length, lane, :size] = strand.columns
        self.truths[kind][top : top + length, lane, : 2 + size] = strand.truths
        step, place = np.divmod(strand.bags.owners, 1 + size)
        self.bags.append(
            strand.bags._replace(owners=BAG_STARTS[kind] + ((top + step) * lanes + lane) * (1 + room) + place)
        )
        self.filled[kind][lane] += length
        self.features += features
        return True

    def finish(self, keys: Array) -> Packed:
        padding = Bags(*(np.zeros(MAX_FEATURES - self.features, kind) for kind in (np.uint32, np.float16, np.int32)))
        wanted, weights, owners = (np.concatenate(part) for part in zip(*self.bags, padding, strict=True))
        rows, known = rows_of(keys, wanted)
        flat = rows.astype(np.int32), weights * known, owners.astype(np.int32), wanted % 2 == 1
        return Packed(*flat, tuple(self.turns), tuple(self.columns), tuple(self.truths))


def encode_calls(parser: Parser, dialogues: Iterable[Dialogue]) -> list[EncodedCall]:
    return [encode(ParsedCall(dialogue, list(parse_call(parser, dialogue)))) for dialogue in dialogues]
