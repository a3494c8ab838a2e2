"""The tables, figures and appendix of Henderson et al. Our trained trackers stand where the paper has teams."""

from collections.abc import Mapping
from statistics import pstdev

from evodst.experiments.estimates import Estimate, Outcome
from evodst.experiments.lab import Lab, Setup
from evodst.experiments.parser_steps import Rates, corpus_rates
from evodst.experiments.report import published
from evodst.experiments.report.claims import ahead, contests, fact, p_text, untested
from evodst.experiments.report.sections import Bars, Cell, Part, Section, Table, code
from evodst.experiments.steps import Step
from evodst.experiments.systems import TRAINED, oracle_score, scores
from evodst.model.catalogue import BASELINES
from evodst.scoring.analysis import Analysis, Comparison, compare_trackers

_BASELINE, _ORACLE = "hwu", "oracle"
_HARD_SLOT = "childrenallowed"
_ABOVE_ORACLE = 0.03  # The least share of turns that the paper reports for teams that read the recogniser's output.


def _table_1(lab: Lab, found: dict[str, None]) -> Section:
    old, new = lab.domain("dstc2"), lab.domain("dstc3")
    rows: list[list[Cell]] = []
    for name in {**new.slots, **new.requestable}:
        ours = [len(domain.slots[name].values) if name in domain.slots else None for domain in (old, new)]
        theirs = published.SLOT_SIZES.get(name, (None, None))
        rows.append([code(name), ours[0], theirs[0], ours[1], theirs[1], "yes" if name in new.slots else "no"])
    header = ("Slot", "Values in DSTC2", "Published", "Values in DSTC3", "Published", "Informable")
    text = "From the ontology files. DSTC2's has no `type`: the paper counts its restaurants as one value."
    return Section(text, [Table(header, rows, uses_dstc3=False)])


def _table_2(lab: Lab, found: dict[str, Rates]) -> Section:
    titles = {"goal_changes": "Goal changes", "word_error_rate": "Word error rate", "parser_fscore": "Parser F"}
    header = [cell for title in ("Calls", *titles.values()) for cell in (title, "Published")]
    tables = []
    for challenge, ours in found.items():
        pairs = zip((ours.calls, *map(ours.rates.get, titles)), published.CORPORA[challenge], strict=True)
        tables.append(Table(header, [[c for pair in pairs for c in pair]], challenge.upper(), challenge == "dstc3"))
    old, new = (rates.rates["goal_changes"].value for rates in found.values())
    evidence = f"In {old:.1%} of calls, against {new:.1%}"
    claim = fact(
        "Goals change much more often in DSTC2 than in DSTC3 (here: by half as much again)", old > 1.5 * new, evidence
    )
    return Section("Goal changes are a share of the calls. The other rates are of the top hypothesis.", tables, [claim])


def _entries(setup: Setup) -> dict[str, Step[Outcome]]:
    return scores(setup, "dstc3", [*BASELINES, *TRAINED]) | {_ORACLE: oracle_score()}


def _analysis(lab: Lab, found: Mapping[str, Outcome]) -> Analysis:
    """With no trained tracker in the run, the other baselines are compared."""
    names = [_BASELINE, *(_teams(found) or BASELINES)]
    tallies = {name: tally for name in names if (tally := found[name].tally)}
    return compare_trackers(tallies, _BASELINE, found[_ORACLE].tally, lab.domain("dstc2").slots, lab.plan.seed)


def _teams(found: Mapping[str, Outcome]) -> list[str]:
    return [name for name in found if name in TRAINED]


def _comparisons(comparisons: Mapping[str, Comparison]) -> Table:
    rows = [
        [code(name), f"{c.better / c.turns:.1%}", f"{c.worse / c.turns:.1%}", f"{_net(c):+.1%}", p_text(c.p_value)]
        for name, c in comparisons.items()
    ]
    return Table(("Tracker", "Better", "Worse", "Net", "Paired test"), rows, "Shares of the turns")


def _net(comparison: Comparison) -> float:
    return (comparison.better - comparison.worse) / comparison.turns


def _figure_1(lab: Lab, found: dict[str, Outcome]) -> Section:
    analysis, teams = _analysis(lab, found), _teams(found)
    half = "Only about half of the trackers beat the baseline (here: a third to two thirds)"
    errors = "Even the best tracker makes errors that the baseline doesn't"
    claims = [untested(half), untested(errors)]
    if teams:
        gains = {name: _net(analysis.against_baseline[name]) for name in teams}
        winners, best = sum(gain > 0 for gain in gains.values()), max(teams, key=gains.__getitem__)
        worse = analysis.against_baseline[best].worse
        claims = [
            fact(half, 1 / 3 <= winners / len(teams) <= 2 / 3, f"{winners} of our {len(teams)} trained trackers do"),
            fact(errors, worse > 0, f"{code(best)} does in {worse / analysis.turns:.1%} of turns"),
        ]
    text = f"The baseline is {code(_BASELINE)}, the paper's team 0, entry 2. {analysis.turns:,} turns count."
    return Section(text, [_comparisons(analysis.against_baseline)], claims, Bars(analysis, "baseline"))


def _figure_2(lab: Lab, found: dict[str, Outcome]) -> Section:
    analysis, teams = _analysis(lab, found), _teams(found)
    net = "No tracker beats the SLU oracle overall"
    some = f"Trackers that read the n-best list can beat the oracle in {_ABOVE_ORACLE:.0%} of turns or more"
    claims = [untested(net), untested(some)]
    if teams:
        shares = {name: analysis.against_oracle[name].better / analysis.turns for name in teams}
        best = max(teams, key=shares.__getitem__)
        claims = [
            ahead(net, contests({name: outcome.accuracy for name, outcome in found.items()}, [_ORACLE], teams)),
            fact(some, shares[best] >= _ABOVE_ORACLE, f"The most is {shares[best]:.1%}, for {code(best)}"),
        ]
    text = (
        "The oracle holds each true value from the turn in which any of the organisers' hypotheses supports it. "
        f"Its joint accuracy is {analysis.oracle_accuracy:.3f}."
    )
    return Section(text, [_comparisons(analysis.against_oracle)], claims, Bars(analysis, "oracle"))


def _figure_3(lab: Lab, found: dict[str, Outcome]) -> Section:
    analysis, teams = _analysis(lab, found), _teams(found)
    groups = {name: analysis.trackers[name].slot_groups for name in analysis.against_baseline}
    ages = list(analysis.trackers[_BASELINE].slot_groups)
    rows = [
        [code(name), *(f"{change:+.3f}" for s in by_age.values() for change in (s.accuracy_change, s.l2_change))]
        for name, by_age in groups.items()
    ]
    text = "Against the baseline, some trackers do worse on the slots that they trained on than on new ones"
    claim = untested(text)
    if teams and len(ages) == 2:
        worse = [name for name in teams if groups[name]["old"].accuracy_change < groups[name]["new"].accuracy_change]
        claim = fact(text, bool(worse), f"{len(worse)} of our {len(teams)} trained trackers do")
    header = ["Tracker", *(f"{age.capitalize()} slots, {stat}" for age in ages for stat in ("accuracy", "L2"))]
    table = Table(header, rows, f"Changes from {code(_BASELINE)}")
    return Section("The old slots are those of DSTC2's ontology.", [table], [claim], Bars(analysis, "old and new"))


def _figure_4(lab: Lab, found: dict[str, Outcome]) -> Section:
    analysis, errors = _analysis(lab, found), ("wrong", "extra", "missing")
    values = {name: result.values for name, result in analysis.trackers.items()}
    rows: list[list[Cell]] = [[code(name), v.correct, v.wrong, v.extra, v.missing] for name, v in values.items()]
    text = "Missing values account for most of the variation between trackers"
    claim = untested(text)
    if _teams(found):
        spread = {error: pstdev(getattr(v, error) for v in values.values()) for error in errors}
        evidence = "Standard deviations: " + ", ".join(f"{error} {size:.3f}" for error, size in spread.items())
        claim = fact(text, spread["missing"] ** 2 > spread["wrong"] ** 2 + spread["extra"] ** 2, evidence)
    table = Table(("Tracker", "Correct", *map(str.capitalize, errors)), rows, "Slots a turn")
    return Section("The errors are those of the top joint goal.", [table], [claim], Bars(analysis, "errors"))


def _appendix_a(lab: Lab, found: dict[str, Outcome]) -> Section:
    analysis, teams, stats = _analysis(lab, found), _teams(found), {"acc": "Accuracy", "l2": "L2", "roc": "ROC"}
    header = ["Tracker", "In the paper", *(cell for title in stats.values() for cell in (title, "Published"))]
    tables = []
    for place, (part, caption) in enumerate(
        {"joint": "Joint goal", "method": "Method", "requested": "Requests"}.items()
    ):
        rows = []
        for name in (name for name in found if name != _ORACLE):
            ours, (title, *theirs) = getattr(found[name].featured, part), published.ENTRIES.get(name, (None,))
            row: list[Cell] = [code(name), title]
            for stat, figure in zip(stats, theirs[place] if theirs else (None,) * 3, strict=True):
                value = getattr(ours, stat)
                row += [None if value is None else Estimate(value, ours.intervals.get(stat)), figure]
            rows.append(row)
        tables.append(Table(header, rows, caption))
    text = f"No tracker beats the baseline on {code(_HARD_SLOT)}"
    claim = untested(text, [f"calls about {_HARD_SLOT}"]) if teams else untested(text)
    if teams and _HARD_SLOT in analysis.trackers[_BASELINE].slots:
        changes = {name: analysis.trackers[name].slots[_HARD_SLOT].accuracy_change for name in teams}
        best = max(teams, key=changes.__getitem__)
        claim = fact(text, changes[best] <= 0, f"The best change in accuracy is {changes[best]:+.4f}, for {code(best)}")
    text = "The paper's teams are anonymous. We place three entries by their figures in Table 6 of Yu et al."
    return Section(text, tables, [claim], Bars(analysis, "slots"))


TABLE_1 = Part("the ontologies", lambda _: {}, _table_1)
TABLE_2 = Part("the corpora", lambda _: {"dstc2": corpus_rates("dstc2"), "dstc3": corpus_rates("dstc3")}, _table_2)
FIGURE_1 = Part("against the baseline", _entries, _figure_1)
FIGURE_2 = Part("against the SLU oracle", _entries, _figure_2)
FIGURE_3 = Part("old and new slots", _entries, _figure_3)
FIGURE_4 = Part("types of error", _entries, _figure_4)
APPENDIX_A = Part("the featured metrics, and each slot", _entries, _appendix_a)
