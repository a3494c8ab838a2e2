"""Dialogues as JSON Lines: a call a line."""

import codecs
import io
import json
import math
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.json import Decoder

from evodst.core.dialogue import UNLABELLED, Batch, Dialogue, Hypothesis, Label, Turn
from evodst.core.domain import METHODS
from evodst.core.errors import InputError, Report, TurnError, raise_fault
from evodst.core.members import flat_goal
from evodst.formats.files import bounded_lines, decode_json, naming
from evodst.formats.limits import MAX_CALL_BYTES, MAX_TURNS, past
from evodst.formats.turns import read_turn, value_text


class _Line(Struct):
    id: str | int
    turns: list[dict[str, Any]]
    now: str | None = None


_DECODER = Decoder(_Line)


def numbered_lines(path: Path, limit: int = MAX_CALL_BYTES) -> Iterator[tuple[int, bytes]]:
    """The lines that aren't blank, read as they are needed."""
    with naming(path), path.open("rb") as stream:
        yield from _filled(bounded_lines(stream, path, limit), 1)


def _filled(lines: Iterable[bytes], first: int) -> Iterator[tuple[int, bytes]]:
    return ((number, line) for number, line in enumerate(lines, first) if line.removeprefix(codecs.BOM_UTF8).strip())


class Span(Struct, frozen=True):
    """A range of a file's bytes, which gives its numbered lines to whichever process iterates over it."""

    path: Path
    start: int
    stop: int
    first_line: int

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        with naming(self.path), self.path.open("rb") as stream:
            stream.seek(self.start)
            data = stream.read(self.stop - self.start)
        if len(data) < self.stop - self.start:
            raise InputError(self.path, "", "became shorter while it was read, or a worker has another copy of it")
        return _filled(io.BytesIO(data), self.first_line)


def line_shares(path: Path, size: int, limit: int = MAX_CALL_BYTES) -> Iterator[Iterable[tuple[int, bytes]]]:
    """What `numbered_lines` gives, `size` lines at a time. Only the line ends are found here."""
    with naming(path), path.open("rb") as stream:
        lines, start, last_line = _filled(bounded_lines(stream, path, limit), 1), 0, 0
        while share := list(islice(lines, size)):
            if stream.seekable():
                yield Span(path, start, stream.tell(), last_line + 1)
                start, last_line = stream.tell(), share[-1][0]
            else:  # A pipe can be read only once.
                yield share


def read_line(path: Path, number: int, data: bytes, with_labels: bool, report: Report = raise_fault) -> Dialogue:
    line = decode_json(data, _DECODER, path, number)
    if len(line.turns) > MAX_TURNS:
        raise InputError(path, f"line {number}", f"the call is {past(MAX_TURNS, 'turns')}")
    turns, labels, now = [], [], None
    try:
        now = datetime.fromisoformat(line.now) if line.now else None
    except ValueError:
        report(InputError(path, f"line {number}, now", f"{line.now!r} is not a time such as 2027-03-03T09:00"))
    for index, fields in enumerate(line.turns):
        try:
            turn, label = read_turn(fields), read_label(fields) if with_labels else UNLABELLED
        except TurnError as error:
            report(InputError(path, f"line {number}, turns[{index}]", str(error)))
            turn, label = read_turn({}), UNLABELLED
        turns.append(turn)
        labels.append(label)
    return Dialogue(str(line.id), tuple(turns), tuple(labels), now)


def encode_line(call: str, now: datetime | None, turns: list[dict[str, Any]]) -> bytes:
    line = {"id": call, **({"now": now.isoformat(timespec="minutes")} if now else {}), "turns": turns}
    return json.dumps(line, ensure_ascii=False).encode(errors="replace") + b"\n"


def turn_fields(turn: Turn) -> dict[str, Any]:
    """What `read_turn` reads as this turn. An empty `active` says something, and no other empty field does."""
    fields = {name: held for name, held in to_builtins(turn).items() if held or (name == "active" and held is not None)}
    if turn.user:
        fields["user"] = list(map(_hypothesis_fields, turn.user))
    if turn.batch:
        fields["batch"] = _batch_fields(turn.batch)
    return fields


def _hypothesis_fields(hypothesis: Hypothesis) -> dict[str, Any]:
    words = [{"word": word, "confidence": confidence} for word, confidence in hypothesis.words]
    fields = {"text": hypothesis.text, "score": hypothesis.score, "words": words or None}
    return {name: held for name, held in fields.items() if held is not None}


def _batch_fields(batch: Batch) -> dict[str, Any]:
    def log(p: float | None) -> float:
        return math.log(p or math.ulp(0))

    return {
        "asr-hyps": [{"asr-hyp": h.text, "score": log(h.score)} for h in batch.hypotheses],
        "cnet": [{"arcs": [{"word": w or "!null", "score": log(p)} for w, p in at.items()]} for at in batch.network],
    }


def read_label(fields: dict[str, Any]) -> Label:
    method = fields.get("method")
    if method is not None and method not in METHODS:
        raise TurnError(f"method: {method!r} is not one of {', '.join(METHODS)}")
    return Label(_goal(fields.get("goal")), _names(fields, "requested"), method, rejected=_names(fields, "rejected"))


def _goal(goal: object) -> dict[str, str] | None:
    if goal is None:
        return None
    if not isinstance(goal, dict):
        raise TurnError("goal: expected a mapping from slots to values")
    return flat_goal(
        {
            slot: list(map(value_text, held)) if isinstance(held, list) else value_text(held)
            for slot, held in goal.items()
            if held is not None
        }
    )


def _names(fields: dict[str, Any], key: str) -> tuple[str, ...] | None:
    names = fields.get(key)
    if names is None:
        return None
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise TurnError(f"{key}: expected a list of names")
    return tuple(names)
