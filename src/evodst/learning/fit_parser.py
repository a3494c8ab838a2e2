"""Fitting a model's parser, and parsing its training calls out of fold.

A tracker that trains on a parser's own training calls learns to over-trust it.
"""

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
import optax
from msgspec import Struct

from evodst.core.acts import Act
from evodst.core.dialogue import Dialogue, Turn
from evodst.core.domain import Domain
from evodst.core.evidence import parse_call
from evodst.core.members import flat_evidence, multiple_slots
from evodst.learning.calls import Fitted, ParsedCall, Progress
from evodst.learning.fit_tuples import ObservedCall, fit_tuples, observed
from evodst.learning.optimise import Batch, Schedule, minimise
from evodst.model.trained import parser_of
from evodst.numeric.arrays import Array, Params
from evodst.parsing import rescoring
from evodst.parsing.phrase_mining import with_synonyms
from evodst.parsing.tuples import TupleClassifiers, confidences

_RESCORER_PULL = 5.0  # In tuples' worth of loss, so that a few calls leave the scores nearly as they are.


class ParserPlan(Struct, frozen=True, kw_only=True):
    kind: str
    seed: int
    folds: int = 4
    """0: no tracker needs training, so the calls are not parsed."""
    settings: dict[str, Any] = {}
    start: Fitted | None = None
    """Classifiers to grow from."""
    extra: Sequence[ObservedCall] = ()
    """More to learn from, in every fold."""


class _Trial(Struct, frozen=True):
    turn: Turn
    system_acts: tuple[Act, ...]
    scores: dict[Act, float]
    truth: list[Act]


def fit_parser(
    domain: Domain, dialogues: Sequence[Dialogue], plan: ParserPlan, progress: Progress
) -> tuple[Fitted, list[ParsedCall]]:
    progress("parser: reading the calls")
    calls = observed(with_synonyms(domain, plan.settings.get("synonyms", {})), dialogues)
    folds, trials = [], []
    for number, places in enumerate(_folds(calls, plan), 1):
        progress(f"parser: fold {number}")
        others = [call for place, call in enumerate(calls) if place not in places]
        fitted = _classifiers(domain, others, plan, plan.seed + number)
        folds.append((fitted, sorted(places)))
        classifiers = TupleClassifiers(domain, fitted.settings, fitted.tensors)
        for place in sorted(places):
            for turn, seen, truth in zip(
                dialogues[place].turns, calls[place].observations, calls[place].truths, strict=True
            ):
                if turn.user and truth is not None:
                    trials.append(_Trial(turn, seen.system_acts, classifiers.classify(seen), truth))
    inherited = plan.start or Fitted({}, {})
    settings = {"given_share": _given_share(trials) or inherited.settings.get("given_share", 0.5)} | plan.settings
    rescorer = inherited.tensors["rescoring"] if plan.start else _rescorer(trials, plan.seed)

    def whole(fitted: Fitted) -> Fitted:
        return Fitted(fitted.settings | settings, fitted.tensors | {"rescoring": rescorer})

    parsed: dict[int, ParsedCall] = {}
    for fitted, held in folds:
        parsed |= zip(held, parsed_by(plan.kind, whole(fitted), domain, [dialogues[p] for p in held]), strict=True)
    progress("parser: all calls")
    return whole(_classifiers(domain, calls, plan, plan.seed)), [parsed[p] for p in sorted(parsed)]


def _classifiers(domain: Domain, calls: Sequence[ObservedCall], plan: ParserPlan, seed: int) -> Fitted:
    """The domain's own real calls have the last word: their labels may follow other conventions than the rest."""
    fitted = fit_tuples(domain, [*calls, *plan.extra], seed, plan.start)
    own = [call for call in calls if not call.is_generated]
    is_mixed = 0 < len(own) < len(calls) + len(plan.extra)
    return fit_tuples(domain, own, seed, fitted, is_last_word=True) if is_mixed else fitted


def parsed_by(kind: str, fitted: Fitted, domain: Domain, dialogues: Sequence[Dialogue]) -> list[ParsedCall]:
    parser = parser_of(kind, domain, fitted.settings, fitted.tensors)
    multiple = multiple_slots(domain)
    return [
        ParsedCall(d, [flat_evidence(found, domain, multiple) for found in parse_call(parser, d)]) for d in dialogues
    ]


def _folds(calls: Sequence[ObservedCall], plan: ParserPlan) -> list[set[int]]:
    """A caller's calls share a fold, unless there are too few callers for that."""
    groups = [call.group for call in calls]
    if len(set(groups)) < plan.folds:
        groups = list(map(str, range(len(calls))))
    order = {
        group: place for place, group in enumerate(np.random.default_rng(plan.seed).permutation(sorted(set(groups))))
    }
    folds = ({p for p, group in enumerate(groups) if order[group] % plan.folds == fold} for fold in range(plan.folds))
    return [fold for fold in folds if fold]


def _given_share(trials: Sequence[_Trial]) -> float | None:
    """The weight of the log's own hypotheses in the average that has the least squared error."""
    rows = []
    for trial in trials:
        if theirs := confidences(trial.turn.slu):
            ours = trial.scores
            rows += [(ours.get(item, 0.0), theirs.get(item, 0.0), item in trial.truth) for item in ours | theirs]
    if not rows:
        return None
    heard, given, true = np.array(rows, float).T
    share = (true - heard) @ (given - heard) / max(1e-9, (given - heard) @ (given - heard))
    return round(float(np.clip(share, 0.05, 0.95)), 2)


def _rescorer(trials: Sequence[_Trial], seed: int) -> Array:
    weights = np.zeros(rescoring.SHAPE, np.float32)
    trials = [trial for trial in trials if trial.scores]
    if not trials:
        return weights
    kinds, features = zip(*(rescoring.rescoring_features(t.scores, t.system_acts) for t in trials), strict=True)
    truths = np.array([item in trial.truth for trial in trials for item in trial.scores], np.float32)

    def loss(params: Params, batch: Batch, key: Array) -> Array:
        errors = optax.sigmoid_binary_cross_entropy(rescoring.rescored_log_odds(params["weights"], *batch), truths)
        return (errors.sum() + _RESCORER_PULL * jnp.square(params["weights"]).sum()) / len(truths)

    batches = [(np.concatenate(kinds), np.concatenate(features))]
    return minimise(loss, {"weights": weights}, lambda _: batches, Schedule(epochs=100, rate=0.03), seed)["weights"]
