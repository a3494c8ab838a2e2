"""The public API: a `Tracker` for a domain, and a `Call` for each conversation."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec import structs

from evodst.core.acts import Act
from evodst.core.belief import Belief, JointGoal, Rejection
from evodst.core.dialogue import Dialogue, Turn, ValueLists
from evodst.core.domain import METHODS, Domain
from evodst.core.errors import ModelError, StateError, TurnError
from evodst.core.evidence import Context, Evidence
from evodst.formats.state import STATE_FORMAT, SavedCall, read_state, write_state
from evodst.formats.turns import read_turn
from evodst.model.catalogue import Model, load_model
from evodst.model.reasons import Reason, Reasons, with_turn
from evodst.model.session import Engine, State, with_values

ModelSource = str | os.PathLike[str] | Model


class Tracker:
    """A model bound to a domain. It never changes, so threads can share it."""

    def __init__(self, domain: Domain, model: ModelSource = "default", *, parser: ModelSource | None = None) -> None:
        """`model` is a built-in name or a file. `parser` names another model, whose parser is used in its place."""
        self.domain = domain
        self.model = _loaded(model)
        self._parsing = self.model if parser is None else _loaded(parser)
        if parser is not None and self.model.needs_own_parser:
            raise ModelError("this model reads its own parser's features; give another parser only to a rule")
        _check_language(domain, self._parsing)
        self.input_kind = self._parsing.input_kind
        self._engine = Engine(domain, self.model, self._parsing)
        self._engine_for = lru_cache(maxsize=64)(self._make_engine)

    def start(self, now: datetime | None = None, *, read_clock: bool = True) -> "Call":
        """Begin a call. `now` is the caller's local time. To replay a call that had none, turn off `read_clock`."""
        if not isinstance(now, datetime | None):
            raise TurnError(f"now: expected a datetime, not {now!r}")
        if now is None and read_clock and self.domain.timezone:
            now = datetime.now(ZoneInfo(self.domain.timezone))
        return Call(self, self._first_state(now))

    def resume(self, state: str | bytes | Mapping[str, Any]) -> "Call":
        """Go on with a call from `Call.save`. After a change of model or values, it goes on from its beliefs."""
        saved = read_state(state)
        if saved.domain != self.domain.name:
            raise StateError(f"the call state is from the domain {saved.domain!r}, not {self.domain.name!r}")
        slots = self.domain.slots
        lists = {name: values for name, values in saved.values.items() if name in slots and slots[name].type == "list"}
        engine = self._engine_with(lists)
        belief, context = _within(engine, saved)
        if saved.fingerprint != self._fingerprint:
            memory = engine.memory_of(belief)
        else:
            try:
                memory = msgspec.convert(saved.memory, type(engine.memory_of(Belief())))
            except msgspec.ValidationError as error:
                raise StateError(f"the call state's memory is damaged: {error}") from None
        return Call(self, State(context, memory, belief, saved.turns, saved.confirmed), lists)

    def track(self, dialogue: Dialogue) -> list[Belief]:
        """The belief after each turn of a logged call."""
        return [belief for _, belief in self.steps(dialogue)]

    def parse(self, dialogue: Dialogue) -> Iterator[Evidence]:
        """What the parser makes of each turn of a logged call."""
        return (evidence for evidence, _ in self.steps(dialogue))

    def steps(self, dialogue: Dialogue) -> Iterator[tuple[Evidence, Belief]]:
        """`parse` and `track` in one pass."""
        state, engine, lists = self._first_state(dialogue.now), self._engine, ValueLists()
        for index, turn in enumerate(dialogue.turns):
            try:
                if turn.values:
                    engine = self._engine_with(lists := lists | turn.values)
                state, evidence = engine.step(state, turn)
            except TurnError as error:
                raise type(error)(f"turns[{index}]: {error}") from None
            yield evidence, state.belief

    def _first_state(self, now: datetime | None) -> State:
        if now and now.tzinfo and self.domain.timezone:
            now = now.astimezone(ZoneInfo(self.domain.timezone))
        context = Context(now and now.replace(tzinfo=None, second=0, microsecond=0))
        return State(context, self._engine.memory_of(Belief()), Belief(method={"none": 1.0}))

    def _engine_with(self, lists: ValueLists) -> Engine:
        return self._engine_for(msgspec.msgpack.encode(lists)) if lists else self._engine

    def _make_engine(self, encoded_lists: bytes) -> Engine:
        domain = with_values(self.domain, msgspec.msgpack.decode(encoded_lists, type=ValueLists))
        return Engine(domain, self.model, self._parsing)

    @cached_property
    def _fingerprint(self) -> str:
        domain = msgspec.json.encode(self.domain, order="sorted")
        return hashlib.sha256(self.model.fingerprint.encode() + domain).hexdigest()[:16]


class Call:
    """One conversation. Get one from `Tracker.start` or `Tracker.resume`."""

    def __init__(self, tracker: Tracker, state: State, lists: ValueLists | None = None) -> None:
        self.tracker, self._state, self._lists = tracker, state, lists or {}
        self._engine = tracker._engine_with(self._lists)
        self._reasons: Reasons = {}

    def update(
        self,
        *,
        user: str | Iterable[Any] | None = None,
        system: str | None = None,
        interrupted: bool | None = None,
        system_acts: Iterable[Act | str | Mapping[str, Any]] | None = None,
        slu: Iterable[Any] | None = None,
        batch: Mapping[str, Any] | None = None,
        set: Mapping[str, Any] | None = None,
        clear: Iterable[str] | None = None,
        exclude: Mapping[str, Any] | None = None,
        values: Mapping[str, Any] | None = None,
        active: Iterable[str] | None = None,
    ) -> Belief:
        """Take in a prompt and the reply to it. A `TurnError` leaves the call as it was."""
        return self.apply(read_turn(locals()))

    def apply(self, turn: Turn) -> Belief:
        """`update`, for a turn that has been read already."""
        lists = self._lists | turn.values
        engine = self.tracker._engine_with(lists) if turn.values else self._engine
        before = self._state.belief
        state, evidence = engine.step(self._state, turn)
        state = engine.annotated(before, state, evidence)
        self._reasons = with_turn(self._reasons, state.turns, turn, evidence, before, state.belief, engine.domain)
        self._state, self._lists, self._engine = state, lists, engine
        return self.belief

    def fork(self) -> "Call":
        """A copy that goes its own way: try an interim transcript on it, and drop it."""
        forked = object.__new__(type(self))
        forked.__dict__.update(self.__dict__)  # Nothing in it is ever changed in place.
        return forked

    @property
    def now(self) -> datetime | None:
        return self._state.context.now

    @property
    def belief(self) -> Belief:
        """The latest belief, with an entry for every slot, requestable and method. It is the caller's to keep."""
        domain, belief = self.tracker.domain, self._state.belief
        return Belief(
            {slot: dict(belief.slots.get(slot, ())) for slot in domain.slots},
            dict.fromkeys(domain.requestable, 0.0) | belief.requested,
            dict.fromkeys(METHODS, 0.0) | belief.method,
            belief.joint and tuple(JointGoal(dict(goal.slots), goal.score) for goal in belief.joint),
            dict[str, Rejection](belief.rejected),
            belief.changed,
            tuple(self._state.confirmed),
            self._engine.multiple,
        )

    def explain(self, slot: str, value: str) -> list[Reason]:
        """The turns and words that moved a value's probability. They are not saved, so they start at a resume."""
        return list(self._reasons.get((slot, value), ()))

    def save(self) -> str:
        """The call's state as JSON, for `Tracker.resume`. It holds values, and none of the caller's raw words."""
        tracker, state = self.tracker, self._state
        saved = SavedCall(
            format=STATE_FORMAT,
            domain=tracker.domain.name,
            turns=state.turns,
            slots=state.belief.slots,
            requested=state.belief.requested,
            method=state.belief.method,
            context=state.context,
            fingerprint=tracker._fingerprint,
            memory=state.memory,
            confirmed=state.confirmed,
            values=self._lists,
            multiple=self._engine.multiple,
        )
        return write_state(saved)


def _loaded(source: ModelSource) -> Model:
    return source if isinstance(source, Model) else load_model(source)


def _check_language(domain: Domain, model: Model) -> None:
    wanted, known = (
        (tag or "").lower().replace("_", "-").partition("-")[0] for tag in (domain.language, model.language)
    )
    if wanted and known and wanted != known:
        raise ModelError(
            f"the domain's language is {domain.language}, and this model knows only {known}. Train one on labelled "
            "calls with `evodst train evo CALLS --domain DOMAIN -o MODEL`, and give that as the model"
        )


def _within(engine: Engine, saved: SavedCall) -> tuple[Belief, Context]:
    """What a saved call holds of the domain as it is now."""
    domain, context = engine.domain, saved.context
    slots = {}
    for slot in filter(domain.slots.__contains__, saved.slots):
        values = {value: p for value, p in saved.slots[slot].items() if domain.holds(slot, value)}
        scale = 1.0 if slot in engine.multiple or slot not in saved.multiple else max(1.0, sum(values.values()))
        slots[slot] = {value: p / scale for value, p in values.items()}
    requested = {name: p for name, p in saved.requested.items() if name in domain.requestable}
    method = {name: p for name, p in saved.method.items() if name in METHODS}
    held = {slot: tuple(v for v in values if domain.holds(slot, v)) for slot, values in context.held.items()}
    context = structs.replace(
        context,
        options=tuple(option for option in context.options if all(domain.holds(*pair) for pair in option)),
        held={slot: values for slot, values in held.items() if values},
        partial={
            s: begun
            for s, begun in context.partial.items()
            if all(domain.holds(s, digits) for digits in begun) and s in domain.slots
        },
    )
    return Belief(slots, requested, method, multiple=engine.multiple), context
