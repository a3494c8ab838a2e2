"""Measurements, each with its interval and what a paired test needs."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from msgspec import Struct

from evodst.core.belief import Belief
from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.scoring.analysis_significance import paired_p_value
from evodst.scoring.analysis_tally import GoalTally, tally_calls
from evodst.scoring.featured import Featured, Interval, featured_of, interval_of
from evodst.scoring.tally import Tally

T = TypeVar("T")

_GROUPS = 40
_UNITS = 10_000  # The paired test adds whole numbers.


class Estimate(Struct, frozen=True):
    value: float
    interval: Interval | None = None
    """95%, by the bootstrap."""
    parts: list[int] = []
    """What each call, or each group of calls, adds to it."""

    def p_value(self, rival: "Estimate") -> float:
        """Of the difference from a rival that was measured on the same calls."""
        return paired_p_value([ours - theirs for ours, theirs in zip(self.parts, rival.parts, strict=True)])


class Outcome(Struct, frozen=True):
    """How one tracker did on one set of calls."""

    featured: Featured
    right: list[int]
    """For each call, the turns whose joint goal it has right."""
    seconds_a_turn: float = 0.0
    tally: GoalTally | None = None

    @property
    def accuracy(self) -> Estimate:
        return Estimate(self.featured.joint.acc or 0.0, self.featured.joint.intervals.get("acc"), self.right)

    @property
    def l2(self) -> Estimate:
        return Estimate(self.featured.joint.l2 or 0.0, self.featured.joint.intervals.get("l2"))


def outcome_of(
    domain: Domain, pairs: Sequence[tuple[Dialogue, Sequence[Belief]]], schedule: int, resamples: int, seed: int
) -> Outcome:
    scores = featured_of(Tally(domain, pairs), schedule, resamples, seed)
    tally = tally_calls(domain, pairs, schedule)
    return Outcome(scores, [sum(call) for call in tally.joint_right], tally=tally)


def estimates(
    calls: Sequence[T], measure: Callable[[Sequence[T]], Mapping[str, float | None]], resamples: int, seed: int
) -> dict[str, Estimate]:
    """Rates that don't come call by call. Their spread is that of resampled groups of calls, each measured once."""
    count = min(_GROUPS, len(calls))
    groups = [measure(calls[start::count]) for start in range(count)]
    draws = np.random.default_rng(seed).integers(count, size=(resamples, count))
    found = {}
    for name, value in measure(calls).items():
        if value is not None:
            parts = np.array([value if group[name] is None else group[name] for group in groups], float)
            means = np.clip(parts[draws].mean(axis=1) - parts.mean() + value, parts.min(), parts.max())
            found[name] = Estimate(value, interval_of(means.tolist()), [round(p * _UNITS) for p in parts])
    return found
