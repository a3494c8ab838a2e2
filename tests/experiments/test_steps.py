import pytest

from evodst.experiments.corpora import Corpora
from evodst.experiments.lab import Plan, Setup
from evodst.experiments.steps import Step, run_steps


@pytest.fixture
def setup(tmp_path):
    return Setup(Plan(), Corpora({}, {}), {"dstc2": tmp_path})


def chain(made, fails=None):
    """Three steps, each of which adds one to the result of the one before."""

    def step(name, *needs):
        def make(lab):
            if name == fails:
                raise KeyboardInterrupt
            made.append(name)
            return 1 + sum(need.result(lab.setup) for need in needs)

        return Step(name, "dstc2", int, make, needs)

    return step("third", step("second", step("first")))


def test_an_interrupted_run_goes_on_where_it_stopped(setup):
    made, lines = [], []
    with pytest.raises(KeyboardInterrupt):
        run_steps([chain(made, fails="second")], setup, 1, print)
    effort = run_steps([chain(made)], setup, 1, lines.append)
    assert made == ["first", "second", "third"] and chain(made).result(setup) == 3
    assert (effort.steps, effort.reused) == (3, 1)
    assert lines == ["Reusing 1 of 3 steps from an earlier run", "[1/2] second", "[2/2] third"]


def test_a_damaged_result_is_made_again(setup, tmp_path):
    run_steps([chain([])], setup, 1, print)
    (tmp_path / "second.json").write_text('{"cut sh')
    made = []
    run_steps([chain(made)], setup, 1, print)
    assert made == ["second"]


def test_only_a_team_shares_what_is_in_memory(setup):
    counter = iter(range(9))
    steps = [
        Step(name, "dstc2", int, lambda lab: lab.once("parse", lambda: next(counter)), team=team)
        for name, team in (("a", "one"), ("b", ""), ("c", "one"))
    ]
    run_steps(steps, setup, 1, print)
    assert [step.result(setup) for step in steps] == [0, 1, 0]
