import numpy as np
import pytest
from valuewise_cases import DOMAIN, call_of, said

from evodst.core.dialogue import UNLABELLED
from evodst.learning.adapt_rnn import later_beliefs
from evodst.learning.sequences import lanes_of
from evodst.trackers.context import advance

UNSURE = said(("deny(size=l)", 0.1), ("deny(size=m)", 0.1), ("affirm", 0.5), system=["expl-conf(size=s)"])


def first_label(*calls):
    """Of the first step, where the beliefs in the first two steps are 0.5 and 0.9. Its entropy is log 2."""
    lanes = lanes_of(DOMAIN, [call_of(turns, [UNLABELLED] * len(turns)) for turns in calls], advance)
    beliefs = np.zeros(lanes.mask.shape)
    beliefs[0, 0, 0], beliefs[1, 0, -1] = 0.5, 0.9
    return later_beliefs(beliefs, lanes)[0, 0, 2] / np.log(2)


def test_a_later_belief_labels_an_unsure_turn():
    assert first_label([UNSURE, UNSURE]) == pytest.approx(0.9)


def test_it_does_not_reach_across_canthelp_calls_or_a_change_of_value():
    assert first_label([UNSURE, said(system=["canthelp(size=s)"])]) == pytest.approx(0.5)
    assert first_label([UNSURE], [UNSURE]) == pytest.approx(0.5)
    assert first_label([UNSURE, said(("affirm", 0.9), system=["expl-conf(size=m)"])]) == pytest.approx(0.5)
