"""Fitting the forests that rank goals."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from evodst.core.belief import Belief
from evodst.core.domain import Domain
from evodst.core.evidence import Component, Key
from evodst.learning.calls import Fitted, ParsedCall, Progress
from evodst.learning.sequences import truths_of
from evodst.numeric.arrays import Array
from evodst.trackers.lambdamart import Histories, Shortlist, import_lightgbm, softmax
from evodst.trackers.valuewise import COMPONENTS, Row

_TREES = {"goal": 200, "method": 60, "requested": 40}
_SETTINGS = {
    "objective": "lambdarank",
    "learning_rate": 0.06,
    "num_leaves": 16,
    "min_data_in_leaf": 100,
    "lambda_l2": 10.0,
    "feature_fraction": 0.4,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}
_FEWEST_QUERIES = 50
_SHARPNESSES = np.geomspace(0.3, 2, 15)


class _Query(NamedTuple):
    shortlist: Shortlist
    truth: int | None
    """The true goal's place, if the list has it."""


def fit_lambdamart(
    domain: Domain, train: Sequence[ParsedCall], held_out: Sequence[ParsedCall], seed: int, progress: Progress
) -> Fitted:
    lightgbm = import_lightgbm()
    progress("listing the goals to rank")
    training, checking = _queries(domain, train), _queries(domain, held_out)
    sharpness, tensors = {}, {}
    for part in COMPONENTS:
        queries = [query for query in training[part] if query.truth is not None]
        if len(queries) < _FEWEST_QUERIES:
            progress(f"{part}: too little to learn from, so the focus rule")
            continue
        progress(f"{part}: ranking {len(queries):,} lists")
        lists = [query.shortlist for query in queries]
        data = lightgbm.Dataset(
            np.vstack([shortlist.features for shortlist in lists]),
            np.concatenate([np.arange(len(shortlist.goals)) == truth for shortlist, truth in queries]),
            group=[len(shortlist.goals) for shortlist in lists],
            init_score=np.concatenate([shortlist.priors for shortlist in lists]),
        )
        forest = lightgbm.train(_SETTINGS | {"seed": seed}, data, _TREES[part])
        checks = checking[part] if len(checking[part]) >= _FEWEST_QUERIES else training[part]
        scores = [s.priors + forest.predict(s.features, num_threads=1) for s, _ in checks]
        sharpness[part] = _sharpness(scores, [query.truth for query in checks])
        tensors[str(part)] = np.frombuffer(forest.model_to_string().encode(), np.uint8)
    return Fitted({"sharpness": sharpness}, tensors)


def _queries(domain: Domain, calls: Sequence[ParsedCall]) -> dict[Component, list[_Query]]:
    histories = Histories(domain)
    queries: dict[Component, list[_Query]] = {part: [] for part in COMPONENTS}
    for call in calls:
        memory = histories.start(Belief())
        for evidence, label in zip(call.evidence, call.dialogue.labels, strict=True):
            memory, requests = histories.advanced(memory, evidence)
            rows = memory.by_key()
            rows |= {("requested", name): row for name, row in requests.items()}
            for part, truths in truths_of(domain, label):
                query = _query(histories, rows, truths)
                if len(query.shortlist.goals) > 1:
                    queries[part].append(query)
    return queries


def _query(histories: Histories, rows: Mapping[Key, Row], truths: Mapping[Key, str | None]) -> _Query:
    shortlist = histories.shortlist({key[1]: row for key, row in rows.items() if key in truths})
    # A value that was never heard can't be ranked, but the goal's other slots still have something to teach.
    heard = {key[1]: value for key, value in truths.items() if key in rows and value in rows[key].pool.values}
    shortlist = shortlist._replace(features=shortlist.features.astype(np.float32))
    return _Query(shortlist, shortlist.goals.index(heard) if heard in shortlist.goals else None)


def _sharpness(scores: Sequence[Array], truths: Sequence[int | None]) -> float:
    """A ranker's scores have no scale of their own. This one gives the least squared error."""

    def error(sharpness: float) -> float:
        lists = (softmax(sharpness * own) for own in scores)
        return float(
            sum(p @ p - (0 if truth is None else 2 * p[truth]) for p, truth in zip(lists, truths, strict=True))
        )

    return round(float(min(_SHARPNESSES, key=error)), 3)
