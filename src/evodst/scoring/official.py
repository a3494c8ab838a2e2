"""Every metric of the challenge, as the official scorer's CSV."""

from collections.abc import Iterator
from typing import NamedTuple

from evodst.core.cells import inert
from evodst.scoring.metrics import statistics
from evodst.scoring.tally import Scheme, Tally

SCHEMES: tuple[Scheme, ...] = ("a", "b")
HEADER = "state_component, stat, schedule, label_scheme, N, result"


class Row(NamedTuple):
    component: str
    stat: str
    schedule: int
    scheme: Scheme
    n: int
    result: float | None


def official_rows(tally: Tally) -> Iterator[Row]:
    """The rows in the official order, from a tally of both `SCHEMES`."""
    for schedule in (1, 2):
        for scheme in SCHEMES:
            for name, component in tally.components(schedule, scheme):
                for stat, result in statistics(component).items():
                    yield Row(name, stat, schedule, scheme, len(component.calls), result)


def official_csv(tally: Tally, dataset: str, wall_time: float | None) -> str:
    lines = [HEADER]
    for name, stat, schedule, scheme, n, result in official_rows(tally):
        figure = "-" if result is None else f"{result:.7f}"
        lines.append(f"{_cell(name)}, {stat}, {schedule}, {scheme}, {n}, {figure}")
    basic = {
        "total_wall_time": f"{wall_time:.12g}" if wall_time else "-",
        "sessions": tally.calls,
        "turns": tally.turns,
        "wall_time_per_turn": f"{wall_time / tally.turns:.12g}" if wall_time else "-",
        "dataset": _cell(dataset),
    }
    lines += [f"basic,{name},,,,{value}" for name, value in basic.items()]
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    """A user's name for something, as one cell that no spreadsheet runs as a formula."""
    text = inert(text)
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',";') else text
