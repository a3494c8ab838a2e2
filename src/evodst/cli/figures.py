"""Figures 1 to 4 of the DSTC3 paper (Henderson et al. 2014), drawn for any trackers, and other charts."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from evodst.cli.options import needing
from evodst.cli.output import printable
from evodst.formats.files import naming, replacing
from evodst.scoring.analysis import Analysis, Comparison
from evodst.scoring.calibration import Calibration, Reliability

if TYPE_CHECKING:
    from evodst.experiments.report.sections import Bars, Curves

with needing("report", "drawing figures"):
    from matplotlib import colormaps
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_BLUE, _RED, _ORANGE, _SKY = "#0072b2", "#d55e00", "#e69f00", "#56b4e9"
_LINE_COLOURS = (_BLUE, _RED, "#009e73", _ORANGE, "#cc79a7", _SKY, "black")


def analysis_figures(analysis: Analysis) -> dict[str, Figure]:
    """The figures that this analysis has data for, by file name."""
    figures = {}
    if analysis.against_baseline:
        figures["figure1-baseline.png"] = comparison_figure(analysis.against_baseline, analysis.baseline)
    if analysis.against_oracle:
        figures["figure2-oracle.png"] = comparison_figure(analysis.against_oracle, "the SLU oracle")
    if analysis.against_baseline:
        figures["figure3-slots.png"] = slots_figure(analysis)
    figures["figure4-errors.png"] = errors_figure(analysis)
    figures["reliability.png"] = reliability_figure({name: t.calibration for name, t in analysis.trackers.items()})
    return figures


def chart_figure(chart: "Bars | Curves", footer: str = "") -> Figure:
    """A chart of `evodst reproduce`."""
    from evodst.experiments.report.sections import Curves

    if isinstance(chart, Curves):
        figure = curves_figure(chart)
    elif chart.view == "baseline":
        figure = comparison_figure(chart.analysis.against_baseline, chart.analysis.baseline)
    elif chart.view == "oracle":
        figure = comparison_figure(chart.analysis.against_oracle, "the SLU oracle")
    elif chart.view == "errors":
        figure = errors_figure(chart.analysis)
    else:
        figure = slots_figure(chart.analysis, each_slot=chart.view == "slots")
    if footer:
        figure.supxlabel(footer, fontsize="medium")
    return figure


def save_figures(figures: Mapping[str, Figure], folder: Path, dpi: int = 150) -> None:
    """Write each figure as a PNG file, making the folder if need be."""
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for name, figure in figures.items():
        with replacing(folder / name) as stream:
            figure.savefig(stream, format="png", dpi=dpi, bbox_inches="tight")


def comparison_figure(comparisons: Mapping[str, Comparison], rival: str) -> Figure:
    """Figures 1 and 2: the turns that each tracker wins, above the axis, and loses, below it."""
    figure = _figure(len(comparisons))
    axes = figure.subplots()
    for label, colour, shares in (
        ("Better", _BLUE, [c.better / c.turns for c in comparisons.values()]),
        ("Worse", _RED, [-c.worse / c.turns for c in comparisons.values()]),
    ):
        bars = axes.bar(range(len(shares)), shares, 0.6, color=colour, label=label)
        axes.bar_label(bars, [f"{abs(share):.1%}" if share else "" for share in shares], padding=2)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _finish(axes, list(comparisons), "Share of turns")
    _caption(figure, axes, f"Joint goal against {rival}")
    return figure


def slots_figure(analysis: Analysis, each_slot: bool = False) -> Figure:
    """Figure 3: accuracy and L2 less the baseline's, on old and new slots, or else on each slot."""
    trackers = {
        name: result.slots if each_slot else result.slot_groups or result.slots
        for name, result in analysis.trackers.items()
        if name != analysis.baseline
    }
    parts = list(next(iter(trackers.values())))
    figure = _figure(len(parts) * max(1, len(trackers) // 6), height=6.5)
    upper, lower = figure.subplots(2, sharex=True)
    width = 0.8 / len(trackers)
    for axes in (upper, lower):  # The usual ten colours, and then their paler twins.
        axes.set_prop_cycle(color=[colormaps["tab20"](place) for place in (*range(0, 20, 2), *range(1, 20, 2))])
    for index, (name, scores) in enumerate(trackers.items()):
        places = [place - 0.4 + (index + 0.5) * width for place in range(len(parts))]
        upper.bar(places, [scores[part].accuracy_change for part in parts], width, label=_plain(name))
        lower.bar(places, [scores[part].l2_change for part in parts], width)
    _finish(upper, parts, "Accuracy (higher is better)")
    _finish(lower, parts, "L2 (lower is better)")
    _caption(figure, upper, f"Goal slots relative to {analysis.baseline}")
    return figure


def errors_figure(analysis: Analysis) -> Figure:
    """Figure 4: values in error a turn, stacked, and the correct ones in a panel of their own."""
    values = [result.values for result in analysis.trackers.values()]
    figure = _figure(len(values), height=5.5)
    upper, lower = figure.subplots(2, sharex=True, height_ratios=(1, 3))
    upper.plot([v.correct for v in values], "kD")
    upper.set_ylabel("Correct\na turn")
    upper.margins(y=0.3)
    bottoms = [0.0] * len(values)
    for kind, colour in (("wrong", _RED), ("extra", _ORANGE), ("missing", _SKY)):
        heights = [getattr(v, kind) for v in values]
        lower.bar(range(len(values)), heights, 0.6, bottom=bottoms, color=colour, label=kind.capitalize())
        bottoms = [bottom + height for bottom, height in zip(bottoms, heights, strict=True)]
    _finish(lower, list(analysis.trackers), "Errors a turn")
    lower.set_ylim(bottom=0)
    _caption(figure, lower, "Values in the top joint goal")
    return figure


def curves_figure(curves: "Curves") -> Figure:
    """Figures 5 to 7 of Yu et al.: a line for each tracker, in the band of its intervals."""
    figure = _figure(0)
    axes = figure.subplots()
    for (name, points), colour, marker in zip(curves.trackers.items(), cycle(_LINE_COLOURS), cycle("osD^v")):
        axes.plot(curves.places, [point.value for point in points], color=colour, marker=marker, label=name)
        lows, highs = zip(*(point.interval or (point.value, point.value) for point in points), strict=True)
        axes.fill_between(curves.places, lows, highs, color=colour, alpha=0.08, linewidth=0)
    if curves.is_logarithmic:
        axes.set_xscale("log")
        axes.set_xticks(curves.places, [f"{place:g}" for place in curves.places])
        axes.minorticks_off()
    axes.set(xlabel=curves.axis, ylabel="Joint accuracy")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.suptitle(curves.title)
    return figure


def reliability_figure(trackers: Mapping[str, Calibration]) -> Figure:
    """Accuracy against probability, above the number of answers that each point rests on."""
    figure = Figure(figsize=(10, 7), layout="constrained")
    left, right = figure.subplots(2, 2, sharex=True, sharey="row", height_ratios=(3, 1)).T
    _draw_reliability(left, "Each slot's top value", {name: c.slots for name, c in trackers.items()})
    _draw_reliability(right, "Top joint goal", {name: c.joint for name, c in trackers.items()})
    left[0].set_ylabel("Accuracy")
    left[1].set_ylabel("Answers")
    figure.suptitle("Reliability: below the diagonal, a tracker is too sure")
    return figure


def _draw_reliability(column: Sequence[Axes], title: str, trackers: Mapping[str, Reliability]) -> None:
    upper, lower = column
    upper.axline((0, 0), (1, 1), color="grey", linestyle="--", linewidth=0.8)
    lines, labels = [], []
    for (name, reliability), colour, marker in zip(trackers.items(), cycle(_LINE_COLOURS), cycle("osD^v")):
        places = [b.probability for b in reliability.bins]
        lines += upper.plot(places, [b.accuracy for b in reliability.bins], color=colour, marker=marker)
        lower.plot(places, [b.items for b in reliability.bins], color=colour, marker=marker, markersize=4)
        labels.append(f"{_plain(name)} (error {reliability.error:.3f})")
    upper.set(title=title, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    lower.set(xlabel="Probability", yscale="log")
    lower.legend(lines, labels, loc="upper center", bbox_to_anchor=(0.5, -0.4), frameon=False)


def _figure(columns: int, height: float = 4.5) -> Figure:
    return Figure(figsize=(min(40, max(7, 3 + 0.7 * columns)), height), layout="constrained")


def _finish(axes: Axes, names: Sequence[str], quantity: str) -> None:
    axes.set_xticks(range(len(names)), map(_plain, names), rotation=25, ha="right", rotation_mode="anchor")
    axes.set_xlim(-0.7, len(names) - 0.3)
    axes.set_ylabel(quantity)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(y=0.12)


def _caption(figure: Figure, axes: Axes, title: str) -> None:
    """The title, and a legend for the bars of these axes."""
    figure.suptitle(_plain(title))
    # Labels are passed outright, as Matplotlib would leave out a name that starts with "_".
    labels = [str(bars.get_label()) for bars in axes.containers]
    axes.legend(axes.containers, labels, loc="upper left", bbox_to_anchor=(1, 1))


def _plain(text: str) -> str:
    """A user's name for something, which Matplotlib must not read as a formula."""
    return printable(text).replace("$", r"\$")
