from itertools import product

import numpy as np
import pytest
from valuewise_cases import DOMAIN, any_turns, call_of, joint_figures, said, timid_calls, tracked

from evodst.core.dialogue import Label
from evodst.learning.fit_design import RECIPES, fit_design
from evodst.learning.sequences import lanes_of, squared_error
from evodst.trackers import context, crf, kadlec
from evodst.trackers.design import Designed
from evodst.trackers.rule import FocusRule
from evodst.trackers.valuewise import COMPONENTS

TAUGHT = {"taught": COMPONENTS}


def shaken(design):
    random = np.random.default_rng(0)
    return {name: random.normal(start, 0.1) for name, start in design.start.items()}


@pytest.mark.parametrize("kind", RECIPES)
def test_training_sees_what_a_live_call_sees(kind):
    settings = {"features": "rich"} | RECIPES[kind].settings | TAUGHT
    design = RECIPES[kind].design(settings)
    params, labels = shaken(design), [Label({"size": "s", "colour": "a"})] * 7
    calls = [call_of(any_turns(seed, 7), labels) for seed in range(6)]
    rule = Designed(RECIPES[kind].design, DOMAIN, settings, params)
    live = 0
    for belief in (belief for call in calls for belief in tracked(rule, call.evidence)):
        for slot, values in belief.slots.items():
            p = np.array(list(values.values()))
            live += 1 + p @ p + (1 - p.sum()) ** 2 - 2 * values.get(labels[0].goal[slot], 0)
    lanes = lanes_of(DOMAIN, calls, design.advance)
    state, beliefs = (np.zeros(lanes.mask.shape[1:]),) * design.nodes, []
    for features, mask in zip(design.embed(np, params, lanes.features), lanes.mask, strict=True):
        state = design.update(np, params, state, features, mask)
        beliefs.append(state[0])
    assert squared_error(np.array(beliefs), lanes.counts) == pytest.approx(live, rel=1e-4)


def test_the_crf_gives_the_last_labels_marginal_over_all_paths():
    design, scores = crf.design({}), [(0.5, 0.2), (0.1, 0.6), (0.3, 0.25)]
    params, turns = shaken(design), [said(("inform(size=s)", s), ("inform(size=m)", m)) for s, m in scores]
    pools, potentials = {}, []
    for evidence in turns:
        move = context.advance(DOMAIN, pools, evidence)[0]
        pools[move.key] = move.pool
        potentials.append(design.embed(np, params, np.array(move.features))[:, len(context.NAMES) :].T)
    sums = {0: 0.0, 1: 0.0, None: 0.0}
    for path in product(sums, repeat=len(turns)):
        weight = 1.0
        for was, now, (keep, take_up, move_to, move_from, drop) in zip((None, *path), path, potentials, strict=False):
            if was is None:
                weight *= 1 if now is None else take_up[now]
            else:
                weight *= drop[was] if now is None else keep[now] if now == was else move_from[was] * move_to[now]
        sums[path[-1]] += weight
    belief = tracked(Designed(crf.design, DOMAIN, TAUGHT, params), turns)[-1].slots["size"]
    assert [belief["s"], belief["m"]] == pytest.approx([sums[place] / sum(sums.values()) for place in (0, 1)])


def test_kadlec_gives_up_a_value_sooner_once_the_system_cannot_serve_it():
    rule = Designed(kadlec.design, DOMAIN, TAUGHT, kadlec.design({}).start)
    plain, refused = (
        tracked(rule, [said(("inform(size=s)", 1)), said(("inform(size=m)", 0.6), system=system)])[-1].slots["size"]
        for system in ([], ["canthelp(size=s)"])
    )
    assert refused["s"] < plain["s"]
    assert refused["m"] > plain["m"]


def test_fitting_learns_to_trust_a_timid_parser_and_leaves_the_unlabelled_method_to_the_rule():
    fitted = fit_design("dnn", DOMAIN, timid_calls(0), timid_calls(1), "six", 0, lambda line: None)
    rule, focus = Designed(RECIPES["dnn"].design, DOMAIN, fitted.settings, fitted.tensors), FocusRule(DOMAIN)
    assert len(fitted.tensors["layer 0"]) == 6 + 1
    assert joint_figures(rule, timid_calls(2)).l2 < joint_figures(focus, timid_calls(2)).l2 / 2
    turns = timid_calls(2)[0].evidence
    assert tracked(rule, turns)[-1].method == pytest.approx(tracked(focus, turns)[-1].method)
