from evodst import Tracker
from evodst.experiments import parsers, robustness
from evodst.experiments.corpora import find_corpora
from evodst.experiments.lab import Lab, Plan, set_up
from evodst.experiments.parser_steps import grown_parser
from evodst.experiments.steps import run_steps
from evodst.experiments.systems import scores
from evodst.model.trained import model_from
from evodst.scoring.featured import featured


def test_stored_scores_are_those_of_the_stored_models(real, tmp_path):
    """From DSTC2 to the real set's path: a parser is fitted and grown once, and the trackers share its parse."""
    setup = set_up(Plan(resamples=20), find_corpora(real, with_dstc3=True), tmp_path, ["hwu", "maxconf"])
    steps = scores(setup, "dstc3", ["maxconf+parser", "hwu+parser", "rpn"])
    point = robustness.curve_point("maxent", 5)
    effort = run_steps([*steps.values(), point], setup, 1, print)
    assert list(steps) == ["maxconf+parser", "hwu+parser"] and effort.steps == 5

    lab, grown = Lab(setup), grown_parser("simulated").result(setup)
    domain, calls = lab.domain("dstc3"), lab.calls("dstc3 test")
    for name, step in steps.items():
        tracker = Tracker(domain, name.removesuffix("+parser"), parser=model_from(grown))
        expected = featured(domain, [(call, tracker.track(call)) for call in calls], schedule=2).joint
        assert (step.result(setup).accuracy.value, step.result(setup).l2.value) == (expected.acc, expected.l2)
    assert point.result(setup).featured.calls == 6  # The half that it didn't learn from.

    ours = parsers.parsed(domain, grown, lab.calls("dstc3 test", "asr"))
    turn, own, given = (side[0].turns[1] for side in (parsers.combined(ours, calls), ours, calls))
    best = given.slu[0]
    halves = [h.score / 2 for h in (*own.slu, *given.slu) if set(h.acts) == set(best.acts)]
    assert not turn.user and [h.score for h in turn.slu if set(h.acts) == set(best.acts)] == [sum(halves)]
    assert parsers.parser_estimates(domain, ours, 20)["fscore"].value > 0.6
