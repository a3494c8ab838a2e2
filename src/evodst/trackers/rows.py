"""A call's memory, for trackers that keep a row of candidates for each slot and one for the method."""

from collections.abc import Iterable
from typing import Annotated, Generic, Self, TypeVar

from msgspec import Meta, Struct

from evodst.core.belief import Belief, Distribution
from evodst.core.errors import StateError
from evodst.core.evidence import METHOD, MISSED, Key
from evodst.trackers.candidates import Pool, pool_of

MAX_CANDIDATES = 8

Shares = tuple[Annotated[float, Meta(ge=0, le=1.000001)], ...]


class BeliefRow(Struct, frozen=True, gc=False):
    """A tracker adds a field for its hidden state, which is empty in a call that resumed from beliefs alone."""

    pool: Pool
    beliefs: Shares

    def __post_init__(self) -> None:
        size = len(self.pool.values)
        if len(self.beliefs) != size:
            raise ValueError("each candidate needs one state")
        if size > MAX_CANDIDATES or len(set(self.pool.values)) < size:
            raise ValueError(f"a row holds at most {MAX_CANDIDATES} candidates, all different")
        if sum(self.beliefs) > 1.00001:
            raise ValueError("a row's beliefs sum to more than 1")

    @classmethod
    def holding(cls, belief: Distribution) -> Self:
        pool = pool_of(belief, MAX_CANDIDATES)
        return cls(pool, tuple(belief[value] for value in pool.values))

    def distribution(self, above: float = 0.0) -> Distribution:
        return {value: p for value, p in zip(self.pool.values, self.beliefs, strict=True) if p > above}


R = TypeVar("R", bound=BeliefRow)


class RowMemory(Struct, Generic[R], frozen=True, omit_defaults=True):
    """A tracker subclasses it for its own rows, so that a saved call can be checked against the memory's type."""

    slots: dict[str, R]
    method: R
    missed: R | None = None

    @classmethod
    def holding(cls, belief: Belief, row: type[R]) -> Self:
        method = {name: p for name, p in belief.method.items() if name != "none"}
        return cls({slot: row.holding(values) for slot, values in belief.slots.items()}, row.holding(method))

    def by_key(self) -> dict[Key, R]:
        rows: dict[Key, R] = {("goal", slot): row for slot, row in self.slots.items()}
        rows[METHOD] = self.method
        if self.missed:
            rows[MISSED] = self.missed
        return rows

    def with_rows(self, updated: Iterable[tuple[Key, R]]) -> tuple[Self, dict[str, R]]:
        """The memory with these rows in it, and the rows of requests, which last one turn."""
        slots, method, missed, requests = dict(self.slots), self.method, self.missed, dict[str, R]()
        for key, row in updated:
            if key == METHOD:
                method = row
            elif key == MISSED:
                missed = row
            else:
                (slots if key[0] == "goal" else requests)[key[1]] = row
        return type(self)(slots, method, missed), requests


def misfit() -> StateError:
    return StateError("the call state's memory is damaged: it doesn't fit the model")
