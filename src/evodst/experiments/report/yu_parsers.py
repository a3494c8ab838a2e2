"""Tables 2 and 3 and Figures 5 to 7 of Yu et al.: parsers, and trackers under less data and other parsers."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from evodst.experiments import parsers
from evodst.experiments.estimates import Estimate, Outcome
from evodst.experiments.lab import Lab, Setup
from evodst.experiments.parser_steps import Rates, table_2_scores
from evodst.experiments.report import published
from evodst.experiments.report.claims import Contest, ahead, contests
from evodst.experiments.report.sections import Cell, Curves, Part, Section, Table, code
from evodst.experiments.robustness import ORIGINAL, RULE, SLUS, curve_point, curve_sizes, slu_point, slu_scores, studied
from evodst.experiments.steps import Step

_RATES = {"precision": "Precision", "recall": "Recall", "fscore": "F", "ice": "ICE"}
_HYPOTHESES_ONLY = (
    "The paper prints no values for this figure. Each tracker reads only the parser's hypotheses. `evo` reads the "
    "words too, so it is left out."
)


def _parser_table(found: Mapping[str, Rates], theirs: Mapping[str, tuple[str, float, float, float, float]]) -> Table:
    rows: list[list[Cell]] = []
    for name, ours in found.items():
        title, *figures = theirs.get(name, (None,) * 5)
        pairs = zip(map(ours.rates.get, _RATES), figures, strict=True)
        rows.append([code(name), title, *(cell for pair in pairs for cell in pair)])
    return Table(
        ["Parser", "In the paper", *(title for rate in _RATES.values() for title in (rate, "Published"))], rows
    )


def _rate(found: Mapping[str, Rates], rate: str) -> dict[str, Estimate]:
    return {name: ours.rates[rate] for name, ours in found.items() if rate in ours.rates}


def _table_2(lab: Lab, found: dict[str, Rates]) -> Section:
    fscores, ices = _rate(found, "fscore"), _rate(found, "ice")
    simulation = (["simulated"], ["seed and DSTC2"])
    claims = [
        ahead("Simulated calls raise a grown parser's F", contests(fscores, *simulation)),
        ahead("Simulated calls lower a grown parser's ICE", contests(ices, *simulation), lower_wins=True),
        ahead("Rescoring raises F (slightly, the paper says)", contests(fscores, ["rescored"], ["simulated"])),
        ahead("The in-domain parser has the best F", contests(fscores, ["in-domain"], list(found)[:-1])),
    ]
    text = (
        f"Each parser reads the n-best lists of {found['in-domain'].calls:,} DSTC3 calls. The in-domain one learned "
        f"from the seed calls and {len(lab.setup.corpora.calls['in-domain training']):,} others."
    )
    if (closed := parsers.gap_closed({name: f.value for name, f in fscores.items()}, "simulated")) is not None:
        theirs = parsers.gap_closed({name: row[3] for name, row in published.GROWN_PARSERS.items()}, "simulated")
        text += f" Simulation closes {closed:.0%} of the gap in F to it, and {theirs:.0%} in the paper."
    return Section(text, [_parser_table(found, published.GROWN_PARSERS)], claims)


def _table_3(lab: Lab, found: dict[str, Rates]) -> Section:
    ices = _rate(found, "ice")
    poor = contests(ices, ["train 25", "train 50"], [ORIGINAL])
    mixtures = [c for k in (25, 50) for c in contests(ices, [f"combined {k}"], [f"train {k}", ORIGINAL])]
    claims = [
        ahead("The original parser's ICE is worse than a trained parser's", poor, lower_wins=True),
        ahead("The average of two parsers has a better ICE than either", mixtures, lower_wins=True),
    ]
    text = (
        "`train K` is the `seed and DSTC2` parser of Table 2, taught further with generated calls, misheard at "
        'a word error rate of K%. That is how we read "k percent error simulated data". `combined K` is '
        "its plain average with `original`, the organisers' parser, and `transcript 50` reads the true words."
    )
    return Section(text, [_parser_table(found, published.SIX_PARSERS)], claims)


def _rpn_wins(points: Mapping[str, Mapping[str, Estimate]], rivals: list[str]) -> list[Contest]:
    return [contest for where, figures in points.items() for contest in contests(figures, ["rpn"], rivals, where)]


def _figure_5(lab: Lab, found: dict[tuple[str, int], Outcome]) -> Section:
    kinds, sizes = studied(lab.setup), curve_sizes(lab.setup)
    curves = {kind: [found[kind, size].accuracy for size in sizes] for kind in kinds}
    points = {f"at {size} calls": {kind: found[kind, size].accuracy for kind in kinds} for size in sizes}
    most, fewest = (f"rpn, {size} calls" for size in (sizes[-1], sizes[0]))
    ends = {most: curves["rpn"][-1], fewest: curves["rpn"][0]} if "rpn" in curves else {}
    claims = [
        ahead("RPN beats HWU with any amount of training data", _rpn_wins(points, [RULE])),
        ahead("RPN beats MaxEnt with any amount of training data", _rpn_wins(points, ["maxent"])),
        ahead("RPN improves with more data", contests(ends, [most], [fewest])),
    ]
    rows: list[list[Cell]] = [[size, *point.values()] for size, point in zip(sizes, points.values(), strict=True)]
    return Section(
        "Trackers learn from more and more DSTC3 calls, and are scored on the calls of Table 2. The parser is always "
        f"that table's `rescored`. {_HYPOTHESES_ONLY}",
        [Table(["Training calls", *map(code, kinds)], rows, "Joint accuracy")],
        claims,
        Curves("Tracking with more training data", "Training calls", sizes, curves, is_logarithmic=True),
    )


def _slu_steps(is_matched: bool, setup: Setup) -> dict[Any, Step[Any]]:
    slus = setup.plan.studied_parsers or SLUS
    points = {(k, slu): slu_point(k, slu if is_matched else ORIGINAL, slu) for slu in slus for k in studied(setup)}
    return {**{slu: slu_scores(slu) for slu in slus}, **points}


def _slu_figure(is_matched: bool, lab: Lab, found: dict[Any, Any]) -> Section:
    kinds, ices = studied(lab.setup), {slu: found[slu].rates["ice"].value for slu in SLUS if slu in found}
    slus, match = sorted(ices, key=ices.__getitem__), "matched" if is_matched else "mismatched"
    points = {f"under {code(slu)}": {kind: found[kind, slu].accuracy for kind in kinds} for slu in slus}
    claims = [
        ahead(f"RPN beats {title} under every {match} parser", _rpn_wins(points, [kind]))
        for kind, title in ((RULE, "HWU"), ("maxent", "MaxEnt"), ("cmbp", "CMBP"))
    ]
    rows: list[list[Cell]] = [[code(slu), ices[slu], *p.values()] for slu, p in zip(slus, points.values(), strict=True)]
    curves = {kind: [point[kind] for point in points.values()] for kind in kinds}
    return Section(
        f"Trackers learn from at most {lab.plan.matched_calls} DSTC2 test calls, which no parser has learned from, as "
        f"read by {'the parser that they are scored under' if is_matched else code(ORIGINAL)}. They are scored on "
        f"DSTC3 under each parser of Table 3. {_HYPOTHESES_ONLY}",
        [Table(["Parser", "ICE", *map(code, kinds)], rows, "Joint accuracy")],
        claims,
        Curves(
            f"Tracking with a {match} parser", "The parser's ICE (lower is better)", [ices[s] for s in slus], curves
        ),
    )


def _curve_steps(setup: Setup) -> dict[tuple[str, int], Step[Outcome]]:
    return {(kind, size): curve_point(kind, size) for size in curve_sizes(setup) for kind in studied(setup)}


TABLE_2 = Part("parsers grown to DSTC3", lambda _: {row: table_2_scores(row) for row in parsers.TABLE_2}, _table_2)
TABLE_3 = Part("six parsers", lambda _: {slu: slu_scores(slu) for slu in SLUS}, _table_3)
FIGURE_5 = Part("learning curves", _curve_steps, _figure_5)
FIGURE_6 = Part("mismatched parsers", partial(_slu_steps, False), partial(_slu_figure, False))
FIGURE_7 = Part("matched parsers", partial(_slu_steps, True), partial(_slu_figure, True))
