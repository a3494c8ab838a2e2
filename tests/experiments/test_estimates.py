import random
from statistics import fmean

import pytest

from evodst.experiments.estimates import estimates


def mean_of(values):
    return estimates(values, lambda some: {"mean": fmean(some), "undefined": None}, 1000, 0)


def test_the_interval_of_a_mean_is_about_two_standard_errors_each_way():
    chance = random.Random(0)
    values = [chance.gauss(5, 1) for _ in range(1600)]
    found = mean_of(values)
    low, high = found["mean"].interval
    assert list(found) == ["mean"] and low < found["mean"].value == fmean(values) < high
    assert high - low == pytest.approx(4 / 40, rel=0.3)


def test_pairing_finds_a_gain_that_is_far_smaller_than_the_spread():
    chance = random.Random(1)
    values = [chance.gauss(5, 1) for _ in range(400)]
    base = mean_of(values)["mean"]
    assert mean_of([value + 0.01 for value in values])["mean"].p_value(base) < 0.001
    assert mean_of(chance.sample(values, len(values)))["mean"].p_value(base) > 0.9


def test_a_share_is_never_given_an_interval_above_one():
    calls = [(50, 50)] * 5 + [(1, 2)]  # Right, of how many. The short call counts for little in the whole.
    found = estimates(calls, lambda some: {"share": sum(r for r, _ in some) / sum(n for _, n in some)}, 1000, 0)
    assert found["share"].value < found["share"].interval[1] == 1
