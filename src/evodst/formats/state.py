"""A call's saved state, as JSON."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from evodst.core.dialogue import ValueLists
from evodst.core.errors import StateError
from evodst.core.evidence import Context
from evodst.formats.limits import MAX_CALL_BYTES, past

STATE_FORMAT = 1
YEARS = range(1900, 2200)
"""Of a `now` from a client. Near the ends of the calendar, "next year" would overflow."""

_Probability = Annotated[float, Meta(ge=0, le=1.000001)]


class SavedCall(Struct, frozen=True):
    format: int
    domain: str
    turns: Annotated[int, Meta(ge=0, le=2**53)]
    slots: dict[str, dict[str, _Probability]]
    requested: dict[str, _Probability]
    method: dict[str, _Probability]
    context: Context
    fingerprint: str
    """Of the model and the domain together. Under any other, `memory` means nothing."""
    memory: Any
    confirmed: dict[str, tuple[str, ...]] = {}
    values: ValueLists = {}
    """Lists that turns gave in place of the domain's."""
    multiple: tuple[str, ...] = ()


def read_state(state: str | bytes | Mapping[str, Any]) -> SavedCall:
    if isinstance(state, str | bytes) and len(state) > MAX_CALL_BYTES:
        raise StateError(f"the call state is {past(MAX_CALL_BYTES, 'bytes')}")
    try:
        fields = msgspec.json.decode(state) if isinstance(state, str | bytes) else state
        version = fields.get("format") if isinstance(fields, Mapping) else None
        if isinstance(version, int) and version > STATE_FORMAT:
            raise StateError(f"the call state has format {version}, from a newer evodst; upgrade to resume it")
        saved = msgspec.convert(fields, SavedCall)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise StateError(f"not a saved call state: {error}") from None
    if fault := _fault_of(saved):
        raise StateError(f"not a saved call state: {fault}")
    return saved


def _fault_of(saved: SavedCall) -> str | None:
    """What the types allow, and no call could have saved."""
    exclusive = [(name, values) for name, values in saved.slots.items() if name not in saved.multiple]
    for name, distribution in (*exclusive, ("method", saved.method)):
        if sum(distribution.values()) > 1.00001:
            return f"the probabilities of {name!r} sum to more than 1"
    context = saved.context
    if context.now and (context.now.tzinfo or context.now.year not in YEARS):
        return f"context.now must be a local time from {YEARS[0]} to {YEARS[-1]}"
    if context.offer_age < 0:
        return "context.offer_age is negative"
    if not all(0 <= p <= 1.000001 for begun in context.partial.values() for p in begun.values()):
        return "context.partial has a probability outside [0, 1]"
    return None


def write_state(saved: SavedCall) -> str:
    return msgspec.json.encode(saved).decode()
