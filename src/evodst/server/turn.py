"""One request's bytes to its reply, the same over HTTP and over a WebSocket."""

import logging
import math
import traceback
from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from evodst.core.belief import Belief, Distribution, Goal, Rejection
from evodst.core.dialogue import Turn, ValueLists
from evodst.core.domain import METHODS, Domain
from evodst.core.errors import EvodstError, StateError, TurnError
from evodst.formats.state import YEARS
from evodst.formats.turns import read_turn
from evodst.model.live import Call, Tracker
from evodst.model.reasons import Reason
from evodst.model.session import with_values
from evodst.server import limits

Explanations = dict[str, dict[str, list[Reason]]]

_ONE = 1.000001
_ROUNDING = 0.001


class NotJsonError(EvodstError):
    """A body can't be read at all."""


class Reply(Struct, frozen=True):
    """The belief after the turn."""

    goal: Annotated[Goal, Meta(description="The likeliest whole goal.")]
    slots: Annotated[dict[str, Distribution], Meta(description="Each slot's values and their probabilities.")]
    requested: Annotated[dict[str, float], Meta(description="The probability that each requestable was asked for.")]
    method: Annotated[Distribution, Meta(description="How the caller is searching, as in DSTC.")]
    rejected: Annotated[dict[str, Rejection], Meta(description="By slot, what was said and not allowed.")]
    changed: Annotated[tuple[str, ...], Meta(description="The slots whose top value this turn changed.")]
    confirmed: Annotated[tuple[str, ...], Meta(description="The slots whose top value was agreed to or set.")]
    state: Annotated[dict[str, Any], Meta(description="Send it back, unchanged, with the next turn.")]
    explanations: Annotated[Explanations, Meta(description="With `explain`: why values moved.")] | UnsetType = UNSET


class _Envelope(Struct):
    """What a request has beside its turn."""

    now: str | None = None
    state: dict[str, Any] | None = None
    explain: bool | None = None


class _UnsoundError(Exception):
    """A step gave something that is not a belief."""


def answer(tracker: Tracker, body: bytes, latest: dict[str, Any] | None = None) -> Reply:
    """`latest` is the state to go on from if the body has none. A bad request raises an `EvodstError`."""
    turn, envelope = _read(body)
    now, state = _now(envelope.now), latest if envelope.state is None else envelope.state
    if state is None:
        return _reply(tracker.start(now), turn, bool(envelope.explain))
    return _resumed_reply(tracker, state, turn, bool(envelope.explain))


def log_failure(what: str, error: Exception) -> None:
    """With the traceback, and without the message, which may quote the caller."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("uvicorn.error").error("%s: %s\n%s", what, type(error).__name__, frames)


def _read(body: bytes) -> tuple[Turn, _Envelope]:
    limits.check(len(body), limits.MAX_BODY, "bytes in the body")
    try:
        fields = msgspec.json.decode(body, type=dict[str, Any])
        limits.check_nesting(fields)
        envelope = msgspec.convert(fields, _Envelope)
        turn = read_turn(fields)
    except (msgspec.ValidationError, OverflowError) as error:
        raise TurnError(f"not a turn: {error}") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise NotJsonError(f"the body is not JSON in UTF-8: {error}") from None
    except RecursionError:
        raise limits.TooLargeError(f"too many levels of nesting: the limit is {limits.MAX_NESTING}") from None
    if turn.batch and any(math.isnan(hypothesis.score or 0) for hypothesis in turn.batch.hypotheses):
        raise TurnError("batch: a score is not a finite number")
    limits.check_turn(turn)
    return turn, envelope


def _now(text: str | None) -> datetime | None:
    try:
        now = None if text is None else datetime.fromisoformat(text)
    except ValueError:
        raise TurnError(f"now: {text!r:.40} is not a time such as 2027-03-03T09:00") from None
    if now and now.year not in YEARS:
        raise TurnError(f"now: the year must be from {YEARS[0]} to {YEARS[-1]}")
    return now


def _resumed_reply(tracker: Tracker, state: dict[str, Any], turn: Turn, explain: bool) -> Reply:
    """A model's memory is opaque, so it is judged by its result. If that fails, the beliefs are enough to go on."""
    _lists_of(state)  # Resuming indexes them, so their size is checked first.
    for attempt in (state, state | {"fingerprint": ""}):
        try:
            return _reply(tracker.resume(attempt), turn, explain)
        except EvodstError:
            raise
        except Exception as error:
            log_failure("a turn failed on a client's state", error)
    _reply(tracker.start(), Turn(turn.user, turn.system), explain)  # If the words fail alone, the fault is ours.
    raise StateError("the call state is damaged: the turn can't be tracked from it")


def _lists_of(state: dict[str, Any]) -> ValueLists:
    try:
        lists = msgspec.convert(state.get("values", {}), ValueLists)
    except msgspec.ValidationError as error:
        raise StateError(f"not a saved call state: values: {error}") from None
    limits.check_lists(lists)
    return lists


def _reply(call: Call, turn: Turn, explain: bool) -> Reply:
    belief = call.apply(turn)
    saved = call.save().encode()
    limits.check(len(saved), limits.MAX_STATE, "bytes in the call's state")
    state = msgspec.json.decode(saved)
    if not _is_sound(belief, with_values(call.tracker.domain, _lists_of(state))):
        raise _UnsoundError
    if b"[null" in saved or b",null" in saved:  # How NaN in the model's memory is written. `resume` refuses it.
        call.tracker.resume(state)
    explanations = _explanations(call, belief) if explain else UNSET
    fields = (belief.slots, belief.requested, belief.method, belief.rejected, belief.changed, belief.confirmed)
    return Reply(belief.goal, *fields, state, explanations)


def _is_sound(belief: Belief, domain: Domain) -> bool:
    exclusive = [belief.method, *[values for slot, values in belief.slots.items() if slot not in belief.multiple]]
    joint = belief.joint or ()
    return (
        all(0 <= p <= _ONE for part in (belief.requested, belief.method, *belief.slots.values()) for p in part.values())
        and all(sum(values.values()) <= 1 + _ROUNDING for values in exclusive)
        and all(domain.holds(slot, value) for slot, values in belief.slots.items() for value in values)
        and all(0 <= goal.score <= _ONE for goal in joint)
        and all(type(v) is str and v in belief.slots.get(s, ()) for goal in joint for s, v in goal.slots.items())
        and belief.requested.keys() <= domain.requestable.keys()
        and belief.method.keys() <= {*METHODS}
        and domain.slots.keys() >= {*belief.changed, *belief.confirmed}
    )


def _explanations(call: Call, belief: Belief) -> Explanations:
    """Each request starts or resumes a call, so all its reasons are this turn's."""
    explanations: Explanations = {}
    for slot, values in belief.slots.items():
        for value in values:
            if reasons := call.explain(slot, value):
                explanations.setdefault(slot, {})[value] = reasons
    return explanations
