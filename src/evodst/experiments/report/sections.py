"""What a report is made of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from evodst.experiments.estimates import Estimate
from evodst.experiments.lab import Lab, Setup
from evodst.experiments.steps import Step
from evodst.scoring.analysis import Analysis

Cell = str | int | float | Estimate | None
Verdict = Literal["holds", "does not hold", "too close to call", "not tested"]


class Table(Struct, frozen=True):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    uses_dstc3: bool = True
    """It has figures from the DSTC3 test calls, which may be rebuilt ones."""


class Curves(Struct, frozen=True):
    """Each tracker's accuracy at each place on one axis."""

    title: str
    axis: str
    places: Sequence[float]
    trackers: Mapping[str, Sequence[Estimate]]
    is_logarithmic: bool = False


class Bars(Struct, frozen=True):
    analysis: Analysis
    view: Literal["baseline", "oracle", "old and new", "slots", "errors"]


class Claim(Struct, frozen=True):
    """What a paper says, and whether our figures bear it out."""

    text: str
    verdict: Verdict
    evidence: str
    uses_dstc3: bool = True


class Section(Struct, frozen=True):
    text: str
    tables: Sequence[Table]
    claims: Sequence[Claim] = ()
    chart: Curves | Bars | None = None


class Part(NamedTuple):
    """One of the papers' tables or figures."""

    title: str
    steps: Callable[[Setup], Mapping[Any, Step[Any]]]
    write: Callable[[Lab, dict[Any, Any]], Section]
    """Gets each step's result under the step's key."""
    needs_dstc3: bool = True


def code(name: str) -> str:
    return f"`{name}`"
