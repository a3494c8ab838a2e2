"""Tracker output: the DSTC object as `.json`, or one of its `sessions` entries a line as `.jsonl`."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Raw, Struct, structs
from msgspec.json import Decoder, Encoder

from evodst.core.belief import Belief, Distribution, JointGoal, Rejection
from evodst.core.dialogue import Dialogue, Turn
from evodst.core.domain import MASK, METHODS, Domain
from evodst.core.errors import InputError, Report, raise_fault
from evodst.core.members import multiple_slots
from evodst.formats.corpus import SHARE, in_shares
from evodst.formats.files import decode_json, read_json, replacing
from evodst.formats.jsonl import line_shares, numbered_lines
from evodst.formats.limits import MAX_SESSION_BYTES

_MOST = 1.000001  # What a score, or a distribution's total, may reach through rounding.
# The official scorer rescales any excess, and parity needs that. Past this a score is plainly no probability.
_MOST_RESCALED = 4 / 3


class OverfullError(InputError):
    """A distribution that holds more than 1. It is a fault, but one that the scoring rules provide for."""


class _Fault(NamedTuple):
    within: str
    """The place within a turn."""
    cause: str
    kind: type[InputError] = InputError


class Session(Struct):
    """A tracker's belief after each turn of one call."""

    id: str
    beliefs: Sequence[Belief]
    place: str = ""
    """Where it stands in its file."""


class _Turn(Struct, rename="kebab", omit_defaults=True, gc=False):
    goal_labels: dict[str, Distribution]
    method_label: Distribution
    requested_slots: dict[str, float]
    goal_labels_joint: tuple[JointGoal, ...] | None = None
    rejected: dict[str, Rejection] | None = None


class _Session(Struct, rename="kebab", gc=False):
    session_id: str | int
    turns: list[_Turn]


class _Document(Struct, rename="kebab"):
    sessions: list[Raw]  # Decoded one at a time, so that a fault in one doesn't hide the others.
    dataset: str | None = None
    wall_time: float | None = None


_ENCODER = Encoder(enc_hook=float)  # The hook takes NumPy's scalars.
_SESSION_DECODER = Decoder(_Session)


def _is_lines(path: Path) -> bool:
    if path.suffix.lower() == ".csv":
        raise InputError(path, "", "beliefs in CSV are for people; to score them, track again with -o FILE.jsonl")
    if path.suffix.lower() not in (".json", ".jsonl"):
        raise InputError(path, "", "the name of a tracker output must end in .json or .jsonl, or .csv for a table")
    return path.suffix.lower() == ".jsonl"


def encode_session(session_id: str, beliefs: Iterable[Belief]) -> bytes:
    """One `sessions` entry."""
    turns = [
        _Turn(
            {s: values for s, values in b.slots.items() if values}, b.method, b.requested, b.joint, b.rejected or None
        )
        for b in beliefs
    ]
    return _ENCODER.encode(_Session(session_id, turns))


def write_trackfile(path: Path, dataset: str, encoded_sessions: Iterable[bytes]) -> None:
    """Write sessions as they come. The `wall-time` is how long they took to come."""
    is_lines, start = _is_lines(path), time.perf_counter()
    with replacing(path) as stream:
        if is_lines:
            stream.writelines(session + b"\n" for session in encoded_sessions)
            return
        stream.write(b'{"dataset":%b,"sessions":[' % _ENCODER.encode(dataset))
        for index, session in enumerate(encoded_sessions):
            stream.write((b",\n" if index else b"\n") + session)
        stream.write(b'\n],"wall-time":%.6f}\n' % max(time.perf_counter() - start, 1e-6))


class TrackFile(Struct, frozen=True):
    """An opened tracker output. A `.jsonl` file has no dataset or wall time."""

    path: Path
    report: Report
    dataset: str | None = None
    wall_time: float | None = None
    entries: Iterable[tuple[int, bytes | Raw]] | None = None
    """Each call's JSON, with its index or its line's number. None: the file's lines, read as they are needed."""

    @property
    def sessions(self) -> Iterator[Session]:
        """A fresh pass over the calls. A malformed one is reported and left out."""
        is_lines = _is_lines(self.path)
        for number, data in numbered_lines(self.path, MAX_SESSION_BYTES) if self.entries is None else self.entries:
            place, line = (f"line {number}", number) if is_lines else (f"sessions[{number}]", None)
            try:
                session = decode_json(bytes(data), _SESSION_DECODER, self.path, line)
            except InputError as fault:
                within = fault.place if line else f"{place}, {fault.place}".removesuffix(", ")
                self.report(InputError(self.path, within, fault.cause))
                continue
            beliefs = [
                Belief(t.goal_labels, t.requested_slots, t.method_label, t.goal_labels_joint, t.rejected or {})
                for t in session.turns
            ]
            yield Session(str(session.session_id), beliefs, place)

    def shares(self) -> Iterator["TrackFile"]:
        """The calls, as many at a time as in a corpus's shares, in a form that is cheap to send to a worker."""
        if self.entries is None:
            parts = line_shares(self.path, SHARE, MAX_SESSION_BYTES)
        else:
            parts = in_shares((index, bytes(entry)) for index, entry in self.entries)
        return (TrackFile(self.path, raise_fault, entries=part) for part in parts)


def read_trackfile(path: Path, report: Report = raise_fault) -> TrackFile:
    """Open a tracker output. One that can't be read at all raises, whatever `report` does."""
    if _is_lines(path):
        return TrackFile(path, report)
    document = read_json(path, Decoder(_Document))
    if document.dataset is None:
        report(InputError(path, "dataset", "is missing"))
    if document.wall_time is None or document.wall_time <= 0:
        report(InputError(path, "wall-time", "expected a positive number of seconds"))
    return TrackFile(path, report, document.dataset, document.wall_time, list(enumerate(document.sessions)))


def paired(
    dialogues: Iterable[Dialogue], trackfile: TrackFile, domain: Domain, report: Report = raise_fault
) -> Iterator[tuple[Dialogue, Sequence[Belief]]]:
    """Each call with its beliefs, validated. Some faults show only at the end, so use it up."""
    multiple = multiple_slots(domain)
    for dialogue, session in _matched(dialogues, trackfile, report):
        place, known = f"{session.place} (call {session.id})", domain
        for index, belief in enumerate(session.beliefs):
            if index < len(dialogue.turns):
                known = widened(known, dialogue.turns[index])
            for within, cause, kind in _belief_faults(belief, known):
                report(kind(trackfile.path, f"{place}, turns[{index}].{within}", cause))
        if len(session.beliefs) == len(dialogue.turns):
            beliefs = session.beliefs
            yield dialogue, [structs.replace(belief, multiple=multiple) for belief in beliefs] if multiple else beliefs
        else:
            cause = f"has {len(session.beliefs)} turns, but the call has {len(dialogue.turns)}"
            report(InputError(trackfile.path, place, cause))


def widened(domain: Domain, turn: Turn) -> Domain:
    """The domain with the values that the turn gives, beside those that it had."""
    if not turn.values:
        return domain
    slots = {name: structs.replace(s, values=s.values | turn.values.get(name, {})) for name, s in domain.slots.items()}
    return structs.replace(domain, slots=slots)


def pair_fault(slot: str, value: str, domain: Domain) -> str | None:
    """Why a goal can't hold the pair, if it can't."""
    if slot not in domain.slots:
        return f"{slot!r} is not a slot of the domain"
    if domain.holds(slot, value):
        return None
    return f"{MASK if domain.slots[slot].sensitive else repr(value)} is not a value of {slot!r}"


def _matched(dialogues: Iterable[Dialogue], trackfile: TrackFile, report: Report) -> Iterator[tuple[Dialogue, Session]]:
    """Pair calls by id. After a fault it looks ahead, so that one lost call is not blamed on all the rest."""
    sessions = trackfile.sessions
    passed: dict[str, Session] = {}
    for number, dialogue in enumerate(dialogues, 1):
        found = passed.pop(dialogue.id, None)
        first_passed = None
        while found is None and (session := next(sessions, None)):
            if session.id == dialogue.id:
                found = session
            else:
                passed[session.id] = session
                first_passed = first_passed or session
        wanted = f"{dialogue.id!r}, call {number} of the dialogues"
        if first_passed:
            advice = "calls must be in the same order" if found else "it has no output"
            cause = f"the session-id is {first_passed.id!r}, but expected {wanted}; {advice}"
            report(InputError(trackfile.path, first_passed.place, cause))
        elif found is None:
            report(InputError(trackfile.path, "sessions", f"no output for {wanted}"))
        if found:
            yield dialogue, found
    for extra in (*passed.values(), *sessions):
        report(InputError(trackfile.path, extra.place, f"the dialogues have no further call {extra.id!r}"))


def _belief_faults(belief: Belief, domain: Domain) -> list[_Fault]:
    faults: list[_Fault] = []
    for slot, distribution in belief.slots.items():
        place = f"goal-labels.{slot}"
        declared = domain.slots.get(slot)
        if declared is None:
            faults.append(_Fault(place, f"{slot!r} is not a slot of the domain"))
        elif not distribution.keys() <= declared.values.keys():
            faults += _pair_faults(place, [(slot, value) for value in distribution], domain)
        faults += _score_faults(place, distribution.values(), exclusive=not (declared and declared.multiple))
    for slot in belief.rejected:
        if slot not in domain.slots:
            faults.append(_Fault("rejected", f"{slot!r} is not a slot of the domain"))
    for place, scores, known, kind in (
        ("method-label", belief.method, METHODS, f"one of {', '.join(METHODS)}"),
        ("requested-slots", belief.requested, domain.requestable, "requestable in the domain"),
    ):
        faults += [_Fault(place, f"{name!r} is not {kind}") for name in scores if name not in known]
        faults += _score_faults(place, scores.values(), exclusive=scores is belief.method)
    if belief.joint:
        faults += _joint_faults(belief.joint, domain)
    return faults


def _joint_faults(joint: Sequence[JointGoal], domain: Domain) -> list[_Fault]:
    place, faults, pairs = "goal-labels-joint", [], dict[tuple[str, str], None]()
    for goal in joint:
        for slot, held in goal.slots.items():
            if isinstance(held, str):
                pairs[slot, held] = None
            elif isinstance(held, list) and slot in multiple_slots(domain) and all(isinstance(v, str) for v in held):
                pairs |= dict.fromkeys((slot, value) for value in held)
            else:
                faults.append(_Fault(place, f"{slot!r} needs a value as text, or a list of them if it is multiple"))
    return faults + _pair_faults(place, pairs, domain) + _score_faults(place, [goal.score for goal in joint])


def _pair_faults(place: str, pairs: Iterable[tuple[str, str]], domain: Domain) -> list[_Fault]:
    return [_Fault(place, cause) for slot, value in pairs if (cause := pair_fault(slot, value, domain))]


def _score_faults(place: str, scores: Collection[float], exclusive: bool = True) -> list[_Fault]:
    if not scores or (min(scores) >= 0 and (sum(scores) if exclusive else max(scores)) <= _MOST):
        return []
    kind = OverfullError if exclusive and min(scores) >= 0 and max(scores) <= _MOST_RESCALED else InputError
    outside = [f"the probability {p} is outside [0, 1]" for p in scores if not 0 <= p <= _MOST]
    cause = ", and ".join(outside) or f"the probabilities sum to {sum(scores):.7g}, which is more than 1"
    return [_Fault(place, cause, kind)]
