"""Tables 1 and 4 to 6 of Yu et al.: the trackers side by side."""

from collections.abc import Mapping

from evodst.experiments.corpora import Challenge
from evodst.experiments.estimates import Estimate, Outcome
from evodst.experiments.lab import Lab, Setup
from evodst.experiments.report import published
from evodst.experiments.report.claims import ahead, contests, fact, reaches, untested
from evodst.experiments.report.published import BEST_BASELINE, Rows
from evodst.experiments.report.sections import Cell, Claim, Part, Section, Table, code
from evodst.experiments.steps import Step
from evodst.experiments.systems import SYSTEMS, scores
from evodst.model.catalogue import BASELINES

_Both = dict[tuple[Challenge, str], Outcome]

_MERITS = ("accuracy", "efficiency", "generalisation")
_NEAR = 0.02
_FAST = 0.001  # Seconds a turn.
_TYPED = [name for name, system in SYSTEMS.items() if system.type]


def _on_both(setup: Setup, names: list[str]) -> dict[tuple[Challenge, str], Step[Outcome]]:
    challenges: tuple[Challenge, ...] = ("dstc2", "dstc3")
    return {(c, name): step for c in challenges for name, step in scores(setup, c, [*names, "evo"]).items()}


def _of(found: _Both, challenge: Challenge) -> dict[str, Outcome]:
    return {name: outcome for (c, name), outcome in found.items() if c == challenge}


def _accuracies(found: Mapping[str, Outcome]) -> dict[str, Estimate]:
    return {name: outcome.accuracy for name, outcome in found.items()}


def _table_1(lab: Lab, found: _Both) -> Section:
    old, new = _of(found, "dstc2"), _of(found, "dstc3")
    live = [name for name in old if SYSTEMS[name].type and SYSTEMS[name].input != "batch"] or list(old)
    best = [max((side[name].accuracy.value for name in live), default=0.0) for side in (old, new)]
    merits: dict[str, tuple[bool, ...]] = {}
    rows: list[list[Cell]] = []
    for name in old:
        gap, new_gap, seconds = (
            best[0] - old[name].accuracy.value,
            best[1] - new[name].accuracy.value,
            old[name].seconds_a_turn,
        )
        merits[name] = gap <= _NEAR, seconds < _FAST, new_gap - max(0.0, gap) <= _NEAR
        figures = old[name].accuracy, new[name].accuracy, f"{seconds * 1000:.2f}"
        rows.append([code(name), SYSTEMS[name].type, *figures, *map(_yes, merits[name])])
    summary: list[list[Cell]] = []
    claims = []
    for kind, theirs in published.MERITS.items():
        members = [name for name in _TYPED if SYSTEMS[name].type == kind]
        text = f"Most {kind} trackers {_having(theirs)}"
        if absent := [name for name in members if name not in merits]:
            claims.append(untested(text, absent))
            continue
        counts = [sum(column) for column in zip(*(merits[name] for name in members), strict=True)]
        ours = tuple(2 * count > len(members) for count in counts)
        summary.append([kind, *(_yes(has) for pair in zip(ours, theirs, strict=True) for has in pair)])
        tallies = (f"{merit}: {count} of {len(members)}" for merit, count in zip(_MERITS, counts, strict=True))
        claims.append(fact(text, ours == theirs, "; ".join(tallies).capitalize()))
    return Section(
        "The paper gives ticks and no test for them, so these tests are ours. A tracker has accuracy if on DSTC2 it "
        f"is within {_NEAR} of the best of the paper's trackers on live input. It has efficiency if a turn takes "
        f"under {_FAST * 1000:g} ms without the parser, and generalisation if its gap to that best grows by at most "
        f"{_NEAR} on DSTC3. A type has a merit if more than half of its trackers do.",
        [
            Table(["Type", *(title for merit in _MERITS for title in (merit.capitalize(), "Published"))], summary),
            Table(["Tracker", "Type", "DSTC2", "DSTC3", "ms a turn", *map(str.capitalize, _MERITS)], rows),
        ],
        claims,
    )


def _yes(has: bool) -> str:
    return "yes" if has else "no"


def _having(merits: tuple[bool, ...]) -> str:
    have, lack = (
        " and ".join(m for m, has in zip(_MERITS, merits, strict=True) if has == side) for side in (True, False)
    )
    text = ", but ".join(filter(None, (have and f"have {have}", lack and f"lack {lack}")))
    return text.replace(" and ", ", ", text.count(" and ") - 1)


def _beside(found: Mapping[str, Outcome], theirs: Rows, challenge: Challenge, caption: str = "") -> Table:
    """Our accuracy, L2 and rank beside the published ones."""
    accuracies = [outcome.accuracy.value for outcome in found.values()]
    rows: list[list[Cell]] = []
    for name, outcome in found.items():
        title, accuracy, l2 = theirs.get(name, (None, None, None))
        rank = 1 + sum(other > outcome.accuracy.value for other in accuracies)
        rows.append([code(name), title, outcome.accuracy, accuracy, outcome.l2, l2, rank])
    header = ("Tracker", "In the paper", "Accuracy", "Published", "L2", "Published", "Rank here")
    return Table(header, rows, caption, uses_dstc3=challenge == "dstc3")


def _table_4(lab: Lab, found: _Both) -> Section:
    sides: dict[Challenge, Rows] = {"dstc2": published.SIX_FEATURES_ON_DSTC2, "dstc3": published.SIX_FEATURES_ON_DSTC3}
    tables, claims = [], []
    for challenge, theirs in sides.items():
        name, figures = challenge.upper(), _accuracies(_of(found, challenge))
        tables.append(_beside(_of(found, challenge), theirs, challenge, name))
        for text, winners, losers in (
            ("CMBP and RPN beat the rules", ("cmbp-int", "rpn"), ("maxconf+parser", "hwu+parser")),
            ("CMBP and RPN beat statistical trackers on the same features", ("cmbp-int", "rpn"), ("dnn-six", "maxent")),
            ("RPN beats the CMBP that it starts from", ("rpn",), ("cmbp-int",)),
        ):
            wins = contests(figures, winners, losers)
            claims.append(ahead(f"On {name}, {text}", wins, uses_dstc3=challenge == "dstc3"))
    text = "All but `evo` share one parser. The paper's CMBP here is RPN's starting point, which is our `cmbp-int`."
    return Section(text, tables, claims)


def _with_best_baseline(found: Mapping[str, Outcome]) -> tuple[dict[str, Outcome], str]:
    best = max(BASELINES, key=lambda name: found[name].accuracy.value)
    others = {name: outcome for name, outcome in found.items() if name not in BASELINES}
    return {BEST_BASELINE: found[best], **others}, f"The most accurate of the four baselines is {code(best)}."


def _table_5(lab: Lab, found: dict[str, Outcome]) -> Section:
    found, text = _with_best_baseline(found)
    figures, mixed = _accuracies(found), ("cmbp", "rpn")
    targets = {name: published.BEST_ON_DSTC2[name][1] for name in mixed}
    claims = [
        ahead(claim, contests(figures, winners, losers), uses_dstc3=False)
        for claim, winners, losers in (
            ("On DSTC2, LambdaMART with batch input beats CMBP and RPN", ["lambdamart"], mixed),
            ("On DSTC2, the RNN beats CMBP and RPN", ["rnn"], mixed),
            ("On DSTC2, CMBP and RPN beat the DNN and every baseline", mixed, ["dnn", BEST_BASELINE]),
        )
    ]
    claims.append(reaches("CMBP and RPN reach their published accuracy on DSTC2", figures, targets, uses_dstc3=False))
    text += " Only `lambdamart` reads the batch recogniser's output."
    return Section(text, [_beside(found, published.BEST_ON_DSTC2, "dstc2")], claims)


def _table_6(lab: Lab, found: dict[str, Outcome]) -> Section:
    found, text = _with_best_baseline(found)
    figures, rivals = _accuracies(found), ("rnn", "rnn+adapted", "kadlec", "cmbp-int", BEST_BASELINE)
    record = "On DSTC3, RPN beats the published accuracy of every entry"
    claims = [
        ahead(
            "On DSTC3, RPN beats the RNN, Kadlec's rule, integer CMBP and every baseline",
            contests(figures, ["rpn"], rivals),
        ),
        Claim(record, "not tested", "It needs the real DSTC3 test set", uses_dstc3=False)
        if lab.setup.corpora.is_rebuilt
        else reaches(record, figures, {"rpn": published.BEST_ON_DSTC3["rnn"][1]}, uses_dstc3=True),
    ]
    text += (
        " The published row takes its accuracy from one baseline and its L2 from another. `rnn+adapted` tracks each "
        "half of the calls after unsupervised adaptation to the other half."
    )
    return Section(text, [_beside(found, published.BEST_ON_DSTC3, "dstc3")], claims)


def _best(setup: Setup, challenge: Challenge, theirs: Rows) -> dict[str, Step[Outcome]]:
    return scores(setup, challenge, [*BASELINES, *(name for name in theirs if name in SYSTEMS), "evo"])


TABLE_1 = Part("the merits of each type of tracker", lambda setup: _on_both(setup, _TYPED), _table_1)
TABLE_4 = Part("trackers on six features", lambda s: _on_both(s, list(published.SIX_FEATURES_ON_DSTC2)), _table_4)
TABLE_5 = Part("the best on DSTC2", lambda s: _best(s, "dstc2", published.BEST_ON_DSTC2), _table_5, needs_dstc3=False)
TABLE_6 = Part("the best on DSTC3", lambda setup: _best(setup, "dstc3", published.BEST_ON_DSTC3), _table_6)
