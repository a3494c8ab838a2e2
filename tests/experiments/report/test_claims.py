import pytest

from evodst.experiments.estimates import Estimate
from evodst.experiments.report.claims import ahead, contests, reaches

FIGURES = {
    "good": Estimate(0.8, (0.75, 0.85), [8] * 20),
    "near": Estimate(0.795, (0.74, 0.84), [8] * 19 + [7]),
    "poor": Estimate(0.5, (0.4, 0.6), [5] * 20),
}


@pytest.mark.parametrize(
    ("winner", "losers", "lower_wins", "verdict", "evidence"),
    [
        ("good", ["poor"], False, "holds", "`good` 0.800 against `poor` 0.500 (p < 0.001)"),
        ("good", ["poor"], True, "does not hold", "`good` 0.800 against `poor` 0.500"),
        ("good", ["poor", "near"], False, "too close to call", "1 won, 1 level and 0 lost. The weakest: `good` 0.800"),
        ("near", ["good"], False, "too close to call", "(p = 1.000)"),
        ("poor", ["near", "good"], False, "does not hold", "2 lost. The weakest: `poor` 0.500 against `good`"),
        ("good", ["poor", "absent"], False, "not tested", "leaves out absent"),
    ],
)
def test_a_claim_is_as_strong_as_its_weakest_comparison(winner, losers, lower_wins, verdict, evidence):
    claim = ahead("It wins", contests(FIGURES, [winner], losers), lower_wins=lower_wins)
    assert claim.verdict == verdict and evidence in claim.evidence


@pytest.mark.parametrize(("target", "verdict"), [(0.7, "holds"), (0.79, "too close to call"), (0.9, "does not hold")])
def test_a_published_figure_is_judged_by_our_interval(target, verdict):
    assert reaches("It gets there", FIGURES, {"good": target, "poor": 0.1}, uses_dstc3=False).verdict == verdict
