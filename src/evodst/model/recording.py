"""Live calls, kept as a dialogue file: to replay, to label, and to train on."""

import os
import uuid
from datetime import datetime
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO, NamedTuple

from evodst.core.belief import Belief
from evodst.core.dialogue import UNLABELLED, Dialogue, Turn
from evodst.core.domain import MASK
from evodst.core.errors import InputError, UsageError
from evodst.formats.files import naming
from evodst.formats.jsonl import encode_line, turn_fields
from evodst.model.live import Call, Tracker
from evodst.model.masking import Masker


class _Link(NamedTuple):
    """A chain of turns, which grows without being copied and which forks can share."""

    turn: Turn
    belief: Belief
    before: "_Link | None"


class RecordedCall(Call):
    """A call that keeps its turns. A fork has those so far, and then its own."""

    def __init__(self, started: Call, id: str) -> None:
        vars(self).update(vars(started))
        self.id = id
        self._latest: _Link | None = None

    def apply(self, turn: Turn) -> Belief:
        belief = super().apply(turn)
        self._latest = _Link(turn, self.belief, self._latest)
        return belief

    @property
    def history(self) -> tuple[tuple[Turn, Belief], ...]:
        steps, link = [], self._latest
        while link:
            steps.append((link.turn, link.belief))
            link = link.before
        return tuple(reversed(steps))


class Recorder:
    """Appends calls to a `.jsonl` file, one a line, with sensitive slots masked. Threads can share it."""

    def __init__(self, tracker: Tracker, path: str | os.PathLike[str]) -> None:
        self.tracker, self.path = tracker, Path(path).absolute()
        self._masker, self._lock = Masker(tracker.domain), Lock()
        if self.path.suffix.lower() != ".jsonl":
            raise InputError(path, "", "the name of a recording must end in .jsonl")
        with naming(path):  # A bad path shows now, and not when the first call ends.
            self._open().close()

    def start(self, now: datetime | None = None, id: str | None = None) -> RecordedCall:
        """As `Tracker.start`. The default `id` is a random one."""
        return RecordedCall(self.tracker.start(now), uuid.uuid4().hex if id is None else str(id))

    def write(self, call: Call) -> None:
        """Append a call that has ended: one from `start`, or a fork of one."""
        if not isinstance(call, RecordedCall) or call.tracker is not self.tracker:
            raise UsageError("only a call from this recorder's `start`, or a fork of one, can be written")
        history = call.history
        turns, beliefs = tuple(turn for turn, _ in history), [belief for _, belief in history]
        masked, _ = self._masker.masked_call(Dialogue(call.id, turns, (UNLABELLED,) * len(turns), call.now), beliefs)
        line = encode_line(call.id, call.now, list(map(_recorded, turns, masked.turns)))
        with self._lock, naming(self.path), self._open() as stream:
            if stream.tell():
                stream.seek(-1, os.SEEK_END)
                line = line if stream.read(1) == b"\n" else b"\n" + line  # An editor may have left the last line open.
            _append_whole(stream, line)

    def _open(self) -> BinaryIO:
        """It holds what callers said, so a new file is its owner's alone."""
        return open(self.path, "a+b", buffering=0, opener=partial(os.open, mode=0o600))


def _append_whole(stream: BinaryIO, line: bytes) -> None:
    """Half a line, as on a full disk, would make the earlier calls unreadable too. So it is taken back."""
    written = 0
    try:
        while written < len(line):
            written += stream.write(line[written:])
    except BaseException:
        if written:
            stream.truncate(stream.tell() - written)
        raise


def _recorded(turn: Turn, masked: Turn) -> dict[str, Any]:
    """`masked` names the fields that lost something. Masked edits are left out, as a tracker would refuse them."""
    fields = turn_fields(masked)
    for name in fields.keys() & {"set", "exclude", "values"}:
        fields[name] = {slot: values for slot, values in fields[name].items() if MASK not in values}
    lost = [name for name in turn.__struct_fields__ if getattr(turn, name) != getattr(masked, name)]
    return fields | {"masked": lost} if lost else fields
