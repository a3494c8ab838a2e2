"""Which kind of tracker is best on a user's own calls."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import thread_time
from typing import NamedTuple

from joblib import delayed
from msgspec import Struct

from evodst.core.belief import Belief
from evodst.core.dialogue import Dialogue, InputKind
from evodst.core.domain import Domain
from evodst.core.errors import TurnError, UsageError
from evodst.experiments.estimates import outcome_of
from evodst.experiments.lab import processes, silent
from evodst.formats.modelfile import write_model
from evodst.learning.calls import Progress
from evodst.learning.examples import within
from evodst.learning.train import Options, Prepared, fit_prepared, parser_family, prepare
from evodst.model.catalogue import BUILT_IN, model_path
from evodst.model.live import Tracker
from evodst.scoring.featured import Interval
from evodst.trackers.lambdamart import import_lightgbm

_RESAMPLES = 1000


class Standing(Struct, frozen=True):
    """One kind's figures over all the folds. Accuracy and L2 are of the joint goal, in every labelled turn."""

    kind: str
    accuracy: float
    accuracy_interval: Interval | None
    l2: float
    l2_interval: Interval | None
    p_value: float | None
    """Of its difference in accuracy from the best kind's."""
    ms_a_turn: float
    """Of the parser and the tracker together."""
    model_bytes: int
    """The largest fold's. A rule has no file."""


class _Trial(NamedTuple):
    beliefs: list[list[Belief]]
    seconds: float
    model_bytes: int


def folds_of(calls: Sequence[Dialogue], count: int, seed: int) -> list[list[int]]:
    """Each fold's places. A caller's calls share a fold, unless there are too few callers. So do a call's copies."""
    groups: dict[str, list[int]] = {}
    by_caller = len({call.caller or call.id for call in calls}) >= count
    for place, call in enumerate(calls):
        groups.setdefault((by_caller and call.caller) or call.id, []).append(place)
    if len(groups) < count:
        raise UsageError(f"{count} folds need at least {count} labelled calls with different ids, not {len(groups)}")
    folds: list[list[int]] = [[] for _ in range(count)]
    for group in sorted(Random(seed).sample(list(groups.values()), len(groups)), key=len, reverse=True):
        min(folds, key=len).extend(group)
    return folds


def cross_validate(
    domain: Domain,
    calls: Sequence[Dialogue],
    kinds: Sequence[str],
    *,
    input_kind: InputKind = "asr",
    folds: int = 5,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress,
) -> list[Standing]:
    """The most accurate first. Each call is tracked by a model that learned from the other folds alone."""
    if "lambdamart" in kinds:
        import_lightgbm()  # A missing extra is reported now, and not after the other kinds' training.
    calls = [call for call in calls if any(label.goal is not None for label in call.labels)]
    held = folds_of(calls, folds, seed)
    tests = [[calls[place] for place in places] for places in held]
    trainings = ([call for other in tests if other is not test for call in other] for test in tests)
    results: list[dict[str, _Trial]] = processes(min(jobs, folds))(
        delayed(_fold)(domain, training, test, kinds, input_kind, seed, f"fold {number} of {folds}", progress)
        for number, (training, test) in enumerate(zip(trainings, tests, strict=True), 1)
    )
    outcomes = {}
    for kind in kinds:
        pairs = [p for test, r in zip(tests, results, strict=True) for p in zip(test, r[kind].beliefs, strict=True)]
        outcomes[kind] = outcome_of(domain, pairs, 1, _RESAMPLES, seed)
    ranked = sorted(kinds, key=lambda kind: (-outcomes[kind].accuracy.value, outcomes[kind].l2.value))
    turns, standings = sum(len(call.turns) for call in calls), []
    for kind in ranked:
        accuracy, l2 = outcomes[kind].accuracy, outcomes[kind].l2
        p_value = None if kind == ranked[0] else accuracy.p_value(outcomes[ranked[0]].accuracy)
        ms = 1000 * sum(result[kind].seconds for result in results) / turns
        size = max(result[kind].model_bytes for result in results)
        standings.append(Standing(kind, accuracy.value, accuracy.interval, l2.value, l2.interval, p_value, ms, size))
    return standings


def _fold(
    domain: Domain,
    training: Sequence[Dialogue],
    test: Sequence[Dialogue],
    kinds: Sequence[str],
    input_kind: InputKind,
    seed: int,
    name: str,
    progress: Progress,
) -> dict[str, _Trial]:
    usable, _ = within(domain, training)
    prepared: dict[str, Prepared] = {}
    trials = {}
    with TemporaryDirectory() as folder:
        for kind in kinds:
            progress(f"{name}: {kind}")
            if kind in BUILT_IN:
                size = model_path(kind).stat().st_size if kind == "default" else 0
                trials[kind] = _trial(Tracker(domain, kind), test, size)
                continue
            if not usable:
                raise UsageError(f"{name} has no call to learn from: the others' labels are outside the domain")
            options, family, file = (
                Options(kind=kind, input=input_kind, seed=seed),
                parser_family(kind),
                Path(folder, kind),
            )
            if family not in prepared:
                prepared[family] = prepare(domain, usable, [], options, silent)
            write_model(file, fit_prepared(domain, prepared[family], options, silent)[0])
            trials[kind] = _trial(Tracker(domain, file), test, file.stat().st_size)
    return trials


def _trial(tracker: Tracker, calls: Sequence[Dialogue], model_bytes: int) -> _Trial:
    def track(call: Dialogue) -> list[Belief]:
        try:
            return tracker.track(call)
        except TurnError as error:
            raise TurnError(f"call {call.id}: {error}") from None

    track(calls[0])  # The first turns also pay for loading.
    began = thread_time()
    return _Trial(list(map(track, calls)), thread_time() - began, model_bytes)
