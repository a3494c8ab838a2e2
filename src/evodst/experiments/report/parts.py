"""The tables and figures that can be reproduced, by name."""

import re
from collections.abc import Sequence

from evodst.core.errors import UsageError
from evodst.experiments.report import henderson, yu_parsers, yu_trackers
from evodst.experiments.report.sections import Part

PARTS: dict[str, Part] = {
    "yu-table1": yu_trackers.TABLE_1,
    "yu-table2": yu_parsers.TABLE_2,
    "yu-table3": yu_parsers.TABLE_3,
    "yu-table4": yu_trackers.TABLE_4,
    "yu-table5": yu_trackers.TABLE_5,
    "yu-table6": yu_trackers.TABLE_6,
    "yu-figure5": yu_parsers.FIGURE_5,
    "yu-figure6": yu_parsers.FIGURE_6,
    "yu-figure7": yu_parsers.FIGURE_7,
    "henderson-table1": henderson.TABLE_1,
    "henderson-table2": henderson.TABLE_2,
    "henderson-figure1": henderson.FIGURE_1,
    "henderson-figure2": henderson.FIGURE_2,
    "henderson-figure3": henderson.FIGURE_3,
    "henderson-figure4": henderson.FIGURE_4,
    "henderson-appendix": henderson.APPENDIX_A,
}


def chosen_parts(names: Sequence[str]) -> dict[str, Part]:
    """In the papers' order. A paper's name stands for all its parts, and no name for all of both."""
    wanted = {name.lower() for name in names}
    if unknown := sorted(wanted - {*PARTS, *map(_paper, PARTS)}):
        raise UsageError(f"no part is called {unknown[0]!r}; give yu, henderson, or any of {', '.join(PARTS)}")
    return {name: part for name, part in PARTS.items() if not wanted or wanted & {name, _paper(name)}}


def citation(name: str) -> str:
    """Such as "Yu, Table 4"."""
    paper, item = name.title().split("-")
    return f"{paper}, " + ("Appendix A" if item == "Appendix" else re.sub(r"(\d)", r" \1", item))


def _paper(name: str) -> str:
    return name.partition("-")[0]
