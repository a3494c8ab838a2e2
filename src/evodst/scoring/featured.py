"""The nine featured metrics: accuracy, L2 and ROC of the joint goal, the method and the requests."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from evodst.core.domain import Domain
from evodst.core.errors import UsageError
from evodst.scoring.flat import Pairs
from evodst.scoring.items import Indices
from evodst.scoring.metrics import Roc, mean
from evodst.scoring.rejections import Rejections
from evodst.scoring.tally import Component, Tally

Interval = tuple[float, float]

_FALSE_ACCEPTS = 0.05


class Figures(Struct, frozen=True):
    """One component's metrics. None is undefined."""

    n: int
    """How many items counted."""
    acc: float | None
    l2: float | None
    roc: float | None
    """`roc.v2_ca05`: the share of right hypotheses accepted, when at most 5% of wrong ones are."""
    intervals: dict[str, Interval] = {}
    """95% intervals by the metric's name, for those that have one."""


class Featured(Struct, frozen=True, omit_defaults=True):
    """The featured metrics, under label scheme a."""

    schedule: int
    calls: int
    turns: int
    joint: Figures
    method: Figures
    requested: Figures
    rejections: Rejections | None = None
    """Only where some turn has a `rejected` label."""


def featured(domain: Domain, pairs: Pairs, schedule: int | None = None) -> Featured:
    """Score beliefs, without intervals. The default schedule is 2 if the turns hold `slu`, and else 1."""
    return featured_of(Tally(domain, pairs), schedule)


def featured_of(tally: Tally, schedule: int | None = None, resamples: int = 0, seed: int = 0) -> Featured:
    """The featured metrics of a tally, with intervals from this many resamples of its calls."""
    if schedule is None:
        schedule = 2 if tally.has_schedule_2 else 1
    if schedule not in (1, 2):
        raise UsageError(f"the schedule is 1 or 2, not {schedule!r}")
    if schedule == 2 and not tally.has_schedule_2:
        raise UsageError("schedule 2 needs DSTC logs with parser hypotheses; use schedule 1")
    joint, method, requested = (
        _figures(component, _resampled_calls(tally.calls, resamples, seed))
        for component in tally.featured_components(schedule)
    )
    return Featured(schedule, tally.calls, tally.turns, joint, method, requested, tally.rejections.scores())


def _resampled_calls(calls: int, resamples: int, seed: int) -> Iterator[Indices]:
    """How often each call is drawn. Turns are not drawn singly, because an error lasts for several."""
    if calls > 1 and resamples:
        random = np.random.default_rng(seed)
        for _ in range(resamples):
            yield np.bincount(random.integers(calls, size=calls), minlength=calls)


def _figures(component: Component, resamples: Iterator[Indices]) -> Figures:
    items, roc = component.items, Roc(component)
    by_call = np.array([np.bincount(component.calls, part) for part in (None, items.correct, items.l2)], float)
    samples: dict[str, list[float]] = {"acc": [], "l2": [], "roc": []}
    for weights in resamples:
        n, right, l2 = by_call @ weights[: by_call.shape[1]]
        if n:
            samples["acc"].append(right / n)
            samples["l2"].append(l2 / n)
        if (accepted := roc.correct_accepts(_FALSE_ACCEPTS, 2, weights)) is not None:
            samples["roc"].append(accepted)
    point = {"acc": mean(items.correct), "l2": mean(items.l2), "roc": roc.correct_accepts(_FALSE_ACCEPTS, 2)}
    intervals = {name: interval_of(drawn) for name, drawn in samples.items() if drawn and point[name] is not None}
    return Figures(len(component.calls), point["acc"], point["l2"], point["roc"], intervals)


def interval_of(samples: list[float]) -> Interval:
    """The middle 95% of a figure's resampled values."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)
