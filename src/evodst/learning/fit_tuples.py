"""Fitting the semantic tuple classifiers."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from msgspec import Struct

from evodst.core.acts import Act
from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.core.evidence import Context
from evodst.learning.calls import GENERATED, Fitted
from evodst.learning.optimise import Batch, Schedule, minimise
from evodst.learning.phrases import can_be_filled
from evodst.learning.semantics import true_tuples, unknowable
from evodst.numeric.arrays import Array, Params
from evodst.parsing import tuples
from evodst.parsing.lexicon import LexiconParser
from evodst.parsing.tuples import BUCKETS, HINTS, KINDS, Observation
from evodst.parsing.vectors import english_vectors

_WIDTH = 96
_BATCH = 128
_MAX_TUPLES = 2000  # The commonest get weights of their own. The rest rely on the lexicon's hints.
_MIN_STEPS = 800
_MAX_REPEATS = 6  # Of a small set of turns in one epoch.
_SCHEDULE = Schedule(epochs=14, rate=0.006, weight_decay=0.2)
_GROWING = Schedule(epochs=6, rate=0.003)
_LAST_WORD = Schedule(epochs=10, rate=0.01)
_SPARSITY = 0.8
_SHRINKAGE = 0.6
_WORD_DROPOUT = 0.25
_OWN_DROPOUT = 0.1  # Teaches the shared weights to manage alone, as they must for a new value.


class ObservedCall(Struct, frozen=True):
    observations: list[Observation]
    truths: list[list[Act] | None]
    unknowable: list[list[Act]]
    group: str
    """Calls of one group share a fold, so that a parser is judged on callers that it hasn't heard."""
    unlabelled: tuple[str, ...] = ()
    """Slots that its labels don't cover."""
    is_generated: bool = False


class _Example(NamedTuple):
    observation: Observation
    truth: list[Act]
    unknowable: list[Act]
    call: ObservedCall


def observed(domain: Domain, dialogues: Sequence[Dialogue]) -> list[ObservedCall]:
    lexicon, calls = LexiconParser(domain, english_vectors()), []
    # That generated calls never give these slots a value is no sign that callers don't.
    left_out = tuple(name for name, slot in domain.slots.items() if not can_be_filled(slot))
    for dialogue in dialogues:
        context, observations = Context(dialogue.now), []
        for turn in dialogue.turns:
            context, heard = lexicon.hear(context, turn)
            observations.append(tuples.observe(turn, heard))
        truths = true_tuples(dialogue, [observation.suggested for observation in observations])
        is_generated = dialogue.id.startswith(GENERATED)
        calls.append(
            ObservedCall(
                observations,
                truths,
                unknowable(dialogue),
                dialogue.caller or dialogue.id,
                left_out if is_generated else (),
                is_generated,
            )
        )
    return calls


def fit_tuples(
    domain: Domain, calls: Sequence[ObservedCall], seed: int, start: Fitted | None = None, is_last_word: bool = False
) -> Fitted:
    """`start` holds classifiers to grow from. For a last word, the weights that all tuples share stay as they are."""
    examples = [
        _Example(observation, truth, unknown, call)
        for call in calls
        for observation, truth, unknown in zip(call.observations, call.truths, call.unknowable, strict=True)
        if truth is not None
    ]
    old = tuples.trained_tuples(start.settings) if start else []
    places = {item: place for place, item in enumerate(dict.fromkeys([*old, *_inventory(domain, examples)]))}
    kinds, slots = np.array([tuples.kind_of(item) for item in places], int), tuples.slots_of(places)

    def loss(params: Params, batch: Batch, key: Array) -> Array:
        buckets, weights, rows, hinted, wanted, counted = batch
        if is_last_word:
            params = {**jax.lax.stop_gradient(params), "own": params["own"]}
        word_key, own_key = jax.random.split(key)
        weights = weights * jax.random.bernoulli(word_key, 1 - _WORD_DROPOUT, weights.shape) / (1 - _WORD_DROPOUT)
        bag = jax.ops.segment_sum(params["table"][buckets] * weights[:, None], rows, _BATCH, indices_are_sorted=True)
        own = params["own"] * jax.random.bernoulli(own_key, 1 - _OWN_DROPOUT, (len(places), 1))
        errors = optax.sigmoid_binary_cross_entropy(tuples.logits(jnp, params, bag, own, hinted, kinds), wanted)
        return (errors * counted).sum() / _BATCH + _penalty(params, centre) / len(examples)

    order = np.random.default_rng(seed).permutation(len(examples))
    chunks = [[examples[i] for i in order[start : start + _BATCH]] for start in range(0, len(examples), _BATCH)]
    size = max((sum(len(example.observation.buckets) for example in chunk) for chunk in chunks), default=0)
    batches = [_batch(chunk, places, slots, size) for chunk in chunks]
    params, schedule = _initial(len(places), seed), _SCHEDULE
    if start:
        params = {name: start.tensors[name].astype(np.float32) for name in params}
        params["own"] = np.pad(params["own"], ((0, len(places) - len(old)), (0, 0)))
        schedule = _LAST_WORD if is_last_word else _GROWING
    centre = dict(params) if start else {}
    if batches and places:
        repeated = batches * min(_MAX_REPEATS, -(-_MIN_STEPS // (len(batches) * schedule.epochs)))
        params = minimise(loss, params, lambda _: repeated, schedule, seed)
    params["table"] = params["table"].astype(np.float16)
    return Fitted({"tuples": [[item.act, item.slots] for item in places]}, params)


def _penalty(params: Params, centre: Params) -> Array:
    """A prior under which most n-grams mean nothing new. Without it, a small set of calls is learned by heart."""
    table, own, shared = (jnp.square(params[name] - centre.get(name, 0)) for name in ("table", "own", "shared"))
    return _SPARSITY * jnp.sqrt(table.sum(-1) + 1e-6).sum() + _SHRINKAGE * (own.sum() + shared[:-1].sum())


def _inventory(domain: Domain, examples: Sequence[_Example]) -> list[Act]:
    counts: dict[Act, float] = {}
    for observation, truth, *_ in examples:
        for item, weight in (*observation.suggested.items(), *((item, 1.0) for item in truth)):
            counts[item] = counts.get(item, 0.0) + weight
    ranked = sorted((item for item in counts if tuples.fits_domain(item, domain)), key=lambda item: -counts[item])
    return ranked[:_MAX_TUPLES]


def _initial(count: int, seed: int) -> dict[str, Array]:
    """Untrained, the classifiers repeat the lexicon."""
    shared = np.zeros((_WIDTH + 1, len(KINDS), HINTS), np.float32)
    shared[-1, :, :4] = -7, 5, 3, 2
    return {
        "table": np.random.default_rng(seed).normal(0, 0.02, (BUCKETS, _WIDTH)).astype(np.float32),
        "bias": np.zeros(_WIDTH, np.float32),
        "shared": shared.reshape(_WIDTH + 1, -1),
        "own": np.zeros((count, _WIDTH + 1), np.float32),
    }


def _batch(chunk: Sequence[_Example], places: dict[Act, int], slots: Array, size: int) -> Batch:
    buckets, weights, rows = np.zeros(size, np.int32), np.zeros(size, np.float32), np.full(size, _BATCH - 1, np.int32)
    hinted, wanted = np.zeros((_BATCH, len(places), HINTS), np.float16), np.zeros((_BATCH, len(places)), np.float16)
    counted, end = np.zeros(wanted.shape, bool), 0
    for row, (observation, truth, unknown, call) in enumerate(chunk):
        counted[row] = ~np.isin(slots, call.unlabelled) if call.unlabelled else True
        counted[row, [places[item] for item in unknown if item in places and item not in truth]] = False
        span = slice(end, end := end + len(observation.buckets))
        buckets[span], weights[span], rows[span] = observation.buckets, observation.weights, row
        hinted[row] = tuples.hints(observation, places, slots)
        wanted[row, [places[item] for item in truth if item in places]] = 1
    return buckets, weights, rows, hinted, wanted, counted
