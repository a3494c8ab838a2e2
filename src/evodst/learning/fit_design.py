"""Training a comparison tracker's update through time."""

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from msgspec import Struct, structs

from evodst.core.domain import Domain
from evodst.core.errors import UsageError
from evodst.learning.calls import Fitted, ParsedCall, Progress
from evodst.learning.optimise import Schedule, minimise
from evodst.learning.sequences import Lanes, batches_of, binary_log_loss, lanes_of, log_loss, run
from evodst.numeric.arrays import Array, Params
from evodst.trackers import bayes, binary, crf, kadlec, rnn
from evodst.trackers.context import column
from evodst.trackers.design import Design
from evodst.trackers.valuewise import COMPONENTS

_BATCH_STEPS = 512
_MIN_BATCHES = 8  # In an epoch. A few calls are gone through several times.


class Recipe(Struct, frozen=True):
    design: Callable[[dict[str, Any]], Design]
    schedule: Schedule
    loss: Callable[[Array, Array], Array] = log_loss
    settings: dict[str, Any] = {}
    word_dropout: float = 0.0


_FEW_WEIGHTS = Schedule(epochs=12, rate=0.05, patience=12)
RECIPES = {
    "bayes": Recipe(bayes.design, _FEW_WEIGHTS),
    "kadlec": Recipe(kadlec.design, _FEW_WEIGHTS),
    "maxent": Recipe(binary.design, _FEW_WEIGHTS, binary_log_loss, {"features": "six", "hidden": []}),
    "dnn": Recipe(binary.design, Schedule(12, 0.006, 0.1, 12), binary_log_loss, {"hidden": [32, 32]}),
    "crf": Recipe(crf.design, Schedule(12, 0.02, 0.05, 12)),
    "rnn": Recipe(rnn.design, Schedule(8, 0.004, 0.2, 8), word_dropout=0.5),
}


def fit_design(
    kind: str,
    domain: Domain,
    train: Sequence[ParsedCall],
    held_out: Sequence[ParsedCall],
    features: str,
    seed: int,
    progress: Progress,
) -> Fitted:
    """`features` is the choice that `dnn` has."""
    recipe = RECIPES[kind]
    settings = recipe.settings | ({"features": features} if kind == "dnn" else {})
    design = recipe.design(settings)
    training, checking = (lanes_of(domain, calls, design.advance) for calls in (train, held_out))
    if not training.counts.any():
        raise UsageError(
            "the parser found none of the domain's values in the labelled turns, so there is nothing to learn"
        )
    labelled = training.features[..., 0, :][training.counts.any(axis=-1)]
    taught = [part for part in COMPONENTS if column(labelled, part).any()]
    random = np.random.default_rng(seed)
    noisy = {name: np.asarray(random.normal(design.start[name], s), np.float32) for name, s in design.spread.items()}
    weights = trained(
        structs.replace(design, start={**design.start, **noisy}), recipe, training, checking, seed, progress
    )
    for name, noise in noisy.items():  # An input that training never saw must not be left to act through noise.
        weights[name][(weights[name] == noise).all(axis=-1)] = 0
    return Fitted(settings | {"taught": taught}, weights)


def beliefs_of(design: Design, params: Params, lanes: Lanes) -> Array:
    embedded = lanes._replace(features=design.embed(jnp, params, lanes.features))
    return run(design.update, params, embedded, design.nodes)


def trained(
    design: Design, recipe: Recipe, training: Lanes, held_out: Lanes | None, seed: int, progress: Progress
) -> dict[str, Array]:
    """We train the change from the design's start, so that weight decay pulls back there and not towards 0."""
    start = {name: array.astype(np.float32) for name, array in design.start.items()}

    def loss(change: Params, lanes: Lanes, key: Array = None) -> Array:
        if key is not None and recipe.word_dropout:
            features, share = lanes.features, 1 - recipe.word_dropout
            kept = jax.random.bernoulli(key, share, features[..., rnn.WORD_WEIGHTS].shape)
            lanes = lanes._replace(features=features.at[..., rnn.WORD_WEIGHTS].multiply(kept / share))
        beliefs = beliefs_of(design, {name: start[name] + change[name] for name in start}, lanes)
        return recipe.loss(beliefs, lanes.counts) / jnp.maximum(1.0, lanes.counts.sum())

    def batches(random: np.random.Generator) -> list[Lanes]:
        epoch = batches_of(training, _BATCH_STEPS, random)
        return epoch * -(-_MIN_BATCHES // len(epoch))

    compiled, unchanged = jax.jit(loss), {name: np.zeros_like(array) for name, array in start.items()}
    check = (lambda change: float(compiled(change, held_out))) if held_out and held_out.counts.any() else None
    change = minimise(loss, unchanged, batches, recipe.schedule, seed, check, progress)
    return {name: start[name] + change[name] for name in start}
