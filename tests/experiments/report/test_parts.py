"""Every part's tables and verdicts, from made-up results whose order is known."""

import pytest

from evodst.cli.figures import chart_figure
from evodst.core.belief import Belief
from evodst.core.errors import UsageError
from evodst.experiments.corpora import find_corpora
from evodst.experiments.estimates import Estimate, Outcome
from evodst.experiments.lab import Lab, Plan, set_up
from evodst.experiments.parser_steps import Rates
from evodst.experiments.report.markdown import NOT_COMPARABLE, Run, report_text
from evodst.experiments.report.parts import PARTS, chosen_parts
from evodst.experiments.steps import Effort
from evodst.experiments.systems import judged

RATES = ("precision", "recall", "fscore", "ice", "goal_changes", "word_error_rate", "parser_fscore")


def sections_where_only(winner, lab):
    """It is right in every turn, and the other trackers never name a value."""
    calls = lab.calls("dstc3 test")
    truths = [[Belief({slot: {v: 1.0} for slot, v in label.goal.items()}) for label in c.labels] for c in calls]
    right, wrong = (judged(lab, "dstc3 test", b) for b in (truths, [[Belief()] * len(c.turns) for c in calls]))
    rates = Rates(len(calls), dict.fromkeys(RATES, Estimate(0.5, (0.4, 0.6), [1, 2])))

    def result(step):
        return rates if step.holds is not Outcome else right if step.name.split()[1] == winner else wrong

    return {
        name: part.write(lab, {key: result(step) for key, step in part.steps(lab.setup).items()})
        for name, part in PARTS.items()
    }


def lab_of(corpora, tmp_path):
    return Lab(set_up(Plan(resamples=20), find_corpora(corpora, with_dstc3=True), tmp_path))


def test_verdicts_follow_the_figures(real, tmp_path):
    lab = lab_of(real, tmp_path)
    rpn, maxent = (
        {claim.text: claim.verdict for section in sections_where_only(winner, lab).values() for claim in section.claims}
        for winner in ("rpn", "maxent")
    )
    assert "not tested" not in rpn.values()
    for claim in (
        "RPN beats MaxEnt with any amount of training data",
        "RPN beats MaxEnt under every mismatched parser",
        "RPN beats MaxEnt under every matched parser",
        "On DSTC3, RPN beats the published accuracy of every entry",
    ):
        assert (rpn[claim], maxent[claim]) == ("holds", "does not hold")
    assert rpn["On DSTC2, the RNN beats CMBP and RPN"] == "does not hold"
    assert rpn["No tracker beats the SLU oracle overall"] == "does not hold"
    assert rpn["RPN improves with more data"] == "too close to call"


def test_all_that_rests_on_rebuilt_calls_is_marked(few, tmp_path):
    lab = lab_of(few, tmp_path)
    sections = sections_where_only("rpn", lab)
    text = report_text(sections, {}, lab.setup, Run("evodst reproduce", "a computer", 600, Effort(9, 2, 1200)))
    _, claims, *parts = text.split("\n## ")
    unmarked = [name for name, part in zip(PARTS, parts, strict=True) if NOT_COMPARABLE not in part]
    assert unmarked == ["yu-table5", "henderson-table1"]
    assert all(line.endswith("† |") for line in claims.splitlines() if "| Yu, Figure" in line)
    assert not any("†" in line for line in claims.splitlines() if "On DSTC2" in line)
    assert "every entry | It needs the real DSTC3 test set |" in claims
    assert "10 minutes, with 2 of 9 steps reused" in text
    assert "| `rpn` | RPN | 1.000 [1.000, 1.000] | 0.756 | 0.000 [0.000, 0.000] | 0.372 | 1 |" in text

    figure = chart_figure(sections["yu-figure5"].chart, NOT_COMPARABLE)
    heights = {line.get_label(): max(line.get_ydata()) for line in figure.axes[0].lines}
    assert figure.get_supxlabel() == NOT_COMPARABLE and heights["rpn"] == 1 > heights["maxent"]


def test_parts_are_chosen_by_name_or_by_paper():
    assert list(chosen_parts([])) == list(PARTS)
    assert list(chosen_parts(["henderson-appendix", "Yu"])) == [*list(PARTS)[:9], "henderson-appendix"]
    with pytest.raises(UsageError, match=r"'table1'.*yu-table1"):
        chosen_parts(["table1"])
