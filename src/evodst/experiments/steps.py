"""Work in steps. Each step's result is stored once it is made, so a run that was interrupted can go on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from time import process_time
from typing import Any, Generic, TypeVar

import jax
import msgspec
from joblib import delayed
from msgspec import Struct

from evodst.core.errors import InputError
from evodst.experiments.corpora import Challenge
from evodst.experiments.lab import Lab, Setup, processes
from evodst.formats.files import read_json, replacing
from evodst.formats.modelfile import ModelFile, read_model, write_model
from evodst.learning.calls import Progress

T = TypeVar("T")


@dataclass(frozen=True)
class Step(Generic[T]):
    name: str
    challenge: Challenge
    """The latest one whose data it reads."""
    holds: type[T]
    make: Callable[[Lab], T]
    needs: tuple["Step[Any]", ...] = ()
    team: str = ""
    """Steps of one team run in one process, and so share what is too large to store, such as parsed calls."""

    def result(self, setup: Setup) -> T:
        """Raises an InputError if it isn't there, or is damaged."""
        if self.holds is ModelFile:
            return read_model(self._file(setup, "safetensors"))  # type: ignore[return-value]
        decoder = msgspec.json.Decoder(self.holds, dec_hook=lambda _, counts: Counter(counts))
        return read_json(self._file(setup, "json"), decoder)

    def seconds(self, setup: Setup) -> float:
        """The processor time that it took, in whichever run made it."""
        return read_json(self._file(setup, "seconds"), msgspec.json.Decoder(float))

    def is_done(self, setup: Setup) -> bool:
        try:
            self.seconds(setup)
            self.result(setup)
        except InputError:
            return False
        return True

    def run(self, lab: Lab) -> None:
        began, setup = process_time(), lab.setup
        result = self.make(lab)
        if isinstance(result, ModelFile):
            write_model(self._file(setup, "safetensors"), result)
        else:
            _write_json(self._file(setup, "json"), result)
        _write_json(self._file(setup, "seconds"), process_time() - began)

    def _file(self, setup: Setup, suffix: str) -> Path:
        return setup.folders[self.challenge] / f"{self.name.replace(',', '').replace(' ', '-')}.{suffix}"


class Effort(Struct, frozen=True):
    steps: int
    reused: int
    """How many of them an earlier run had made."""
    seconds: float
    """The processor time of all the steps."""


def run_steps(wanted: Iterable[Step[Any]], setup: Setup, jobs: int, progress: Progress) -> Effort:
    """Make every result that isn't stored yet, and all that those need."""
    steps = _with_needs(wanted)
    rounds = list(_rounds([step for step in steps if not step.is_done(setup)]))
    order = [step.name for teams in rounds for team in teams for step in team]
    if len(order) < len(steps):
        progress(f"Reusing {len(steps) - len(order)} of {len(steps)} steps from an earlier run")
    labels = {name: f"[{place}/{len(order)}] {name}" for place, name in enumerate(order, 1)}
    with processes(jobs) as parallel:
        for teams in rounds:
            parallel(delayed(_run_team)(team, setup, labels, progress) for team in teams)
    return Effort(len(steps), len(steps) - len(order), sum(step.seconds(setup) for step in steps))


def _with_needs(wanted: Iterable[Step[Any]]) -> list[Step[Any]]:
    """Each step once, after those that it needs."""
    return list({step.name: step for last in wanted for step in (*_with_needs(last.needs), last)}.values())


def _rounds(steps: list[Step[Any]]) -> Iterator[list[list[Step[Any]]]]:
    """The teams that can work side by side, round after round."""
    teams: dict[str, list[Step[Any]]] = {}
    for step in steps:
        teams.setdefault(step.team or step.name, []).append(step)
    while teams:
        team_of = {step.name: name for name, team in teams.items() for step in team}
        waiting = {n for n, team in teams.items() for s in team for need in s.needs if team_of.get(need.name, n) != n}
        assert len(waiting) < len(teams), "teams need each other's results"
        yield sorted((teams.pop(name) for name in list(teams) if name not in waiting), key=_weight, reverse=True)


def _weight(team: list[Step[Any]]) -> tuple[bool, int]:
    """The longest must start first, or one core ends the round alone. Those are the fits to DSTC2."""
    return any(step.holds is ModelFile and step.challenge == "dstc2" for step in team), len(team)


def _run_team(team: list[Step[Any]], setup: Setup, labels: dict[str, str], progress: Progress) -> None:
    lab = Lab(setup)
    for step in team:
        progress(labels[step.name])
        step.run(lab)
    jax.clear_caches()  # type: ignore[no-untyped-call]  # Compiled code would pile up over dozens of fits.


def _write_json(path: Path, value: object) -> None:
    with replacing(path) as stream:
        stream.write(msgspec.json.encode(value))
