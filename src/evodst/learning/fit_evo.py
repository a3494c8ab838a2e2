"""Fitting `evo`'s update through time."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np
from msgspec import Struct

from evodst.learning.calls import Fitted, Progress
from evodst.learning.lanes import BAG_STARTS, LANES, MAX_TURNS, STEPS, EncodedCall, Packed, feature_counts, pack
from evodst.learning.optimise import Schedule, minimise
from evodst.numeric.arrays import Array, Params
from evodst.trackers.evo import INPUTS, rows_of, update


class Recipe(Struct, frozen=True, kw_only=True):
    schedule: Schedule = Schedule(epochs=8, rate=0.004, weight_decay=0.1, patience=8)
    width: int = 48
    hidden: int = 8
    members: int = 1
    max_features: int = 30_000
    min_calls: int = 4
    """A wording gets weights once this many calls have it."""
    word_dropout: float = 0.6
    unit_dropout: float = 0.1
    unheard_weight: float = 0.35
    """The weight of turns whose true value no candidate holds. They count as "no value", which keeps probabilities
    honest; at full weight, "no value" would beat candidates that are likelier than it really is."""
    min_steps: int = 0


def fit_evo(
    calls: Sequence[EncodedCall],
    held_out: Sequence[EncodedCall],
    recipe: Recipe,
    seed: int,
    progress: Progress,
    start: Params | None = None,
    barred: Sequence[int] = (),
) -> Fitted:
    """`start` holds the tensors of a model to go on from. The features in `barred` get no weights."""
    keys = np.setdiff1d(_vocabulary(calls, recipe, start), np.array(barred, np.uint32))
    checks = pack(held_out, keys) if held_out else []
    measure = jax.jit(lambda params, batch: _loss(params, batch, None, recipe))
    members = []
    for member in range(recipe.members):
        if recipe.members > 1:
            progress(f"network {member + 1} of {recipe.members}")
        own_seed = seed * recipe.members + member
        order = np.random.default_rng(own_seed).permutation(len(calls))
        batches = pack([calls[place] for place in order], keys)
        batches *= max(1, -(-recipe.min_steps // (len(batches) * recipe.schedule.epochs)))
        fitted = minimise(
            lambda params, batch, key: _loss(params, batch, key, recipe),
            _initial(keys, recipe, own_seed) if start is None else _resumed(keys, start, member),
            lambda _, batches=batches: batches,  # type: ignore[misc]
            recipe.schedule,
            own_seed,
            (lambda params: float(np.mean([measure(params, batch) for batch in checks]))) if checks else None,
            progress,
        )
        members.append(fitted)
    tensors = {name: np.concatenate([member[name] for member in members], int(name == "table")) for name in members[0]}
    return Fitted({}, tensors | {"table": tensors["table"].astype(np.float16), "keys": keys})


def _vocabulary(calls: Sequence[EncodedCall], recipe: Recipe, start: Params | None) -> Array:
    keys, counts = feature_counts(calls)
    counts = np.where(keys % 2 == 1, counts, counts + len(calls))  # Features that aren't words always get in.
    kept = np.argsort(-counts, kind="stable")[: recipe.max_features]
    known = start["keys"] if start else np.zeros(1, np.uint32)
    return np.union1d(keys[kept][counts[kept] >= min(recipe.min_calls, len(calls))], known).astype(np.uint32)


def _initial(keys: Array, recipe: Recipe, seed: int) -> dict[str, Array]:
    random, width = np.random.default_rng(seed), recipe.width
    params = {
        "table": random.normal(0, 1, (len(keys), width)) * np.where(keys % 2 == 1, 0.01, 0.15)[:, None],
        "state": random.normal(0, 0.25, (1, INPUTS + recipe.hidden, width)),
        "bias": np.zeros((1, 1, width)),
        "out": np.pad(random.normal(0, 0.05, (1, width, 2 * recipe.hidden)), ((0, 0), (0, 0), (3, 0))),
    }
    params |= {name: random.normal(0, 0.7 / width**0.5, (1, width, width)) for name in ("turn", "rivals", "second")}
    return {name: array.astype(np.float32) for name, array in params.items()}


def _resumed(keys: Array, start: Params, member: int) -> dict[str, Array]:
    """One member of a trained model. Features that are new to it start at zero, so it behaves as before."""
    members = len(start["state"])
    member %= members
    rows, known = rows_of(start["keys"], keys)
    table = np.split(start["table"], members, 1)[member][rows] * known[:, None]
    layers = {name: array[member : member + 1] for name, array in start.items() if name not in ("keys", "table")}
    return {name: array.astype(np.float32) for name, array in (layers | {"table": table}).items()}


def _loss(params: Params, batch: Packed, key: Array | None, recipe: Recipe) -> Array:
    weights = batch.weights.astype(jnp.float32)
    if key is not None:
        # A new domain has other words. Some bags lose all of theirs, so that the rest must manage alone.
        each, whole, units = jax.random.split(key, 3)
        kept = jax.random.bernoulli(each, 1 - recipe.word_dropout, weights.shape) / (1 - recipe.word_dropout)
        kept *= jax.random.bernoulli(whole, 0.9, (int(BAG_STARTS[-1]),))[batch.owners]
        weights = jnp.where(batch.is_word, weights * kept, weights)
    sums = jax.ops.segment_sum(params["table"][batch.rows] * weights[:, None], batch.owners, int(BAG_STARTS[-1]))
    if key is not None:
        sums *= jax.random.bernoulli(units, 1 - recipe.unit_dropout, sums.shape) / (1 - recipe.unit_dropout)
    depth = params["state"].shape[1] - INPUTS + 1

    def step(state: Array, inputs: tuple[Array, ...]) -> tuple[Array, Array]:
        turn, bags, columns = inputs
        state = update(jnp, params, state, (turn[None], bags[None, :, 0], bags[None, :, 1:]), columns)
        return state, state[0, ..., 0]

    total = 0.0
    for kind, (size, lanes) in enumerate(LANES):
        bags = sums[BAG_STARTS[kind] : BAG_STARTS[kind + 1]].reshape(STEPS, lanes, 1 + size, -1)
        inputs = sums[:MAX_TURNS][batch.turns[kind]], bags, batch.columns[kind]
        _, beliefs = jax.lax.scan(step, jnp.zeros((1, lanes, size, depth)), inputs)
        truths = batch.truths[kind]
        none = jnp.maximum(1 - beliefs.sum(-1), 0)
        total -= (truths[..., 2:] * jnp.log(beliefs + 1e-5)).sum()
        total -= ((truths[..., 1] + recipe.unheard_weight * truths[..., 0]) * jnp.log(none + 1e-5)).sum()
    return total / MAX_TURNS
