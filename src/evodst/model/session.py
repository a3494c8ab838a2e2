"""One turn of a call, with the application's hand on the state: `set`, `clear`, `exclude`, `values` and `active`.

These work on beliefs, outside any model, so every model obeys them alike.
"""

from datetime import datetime
from typing import Any

from msgspec import Struct, structs

from evodst.core.acts import Pair, pairs_of
from evodst.core.belief import Belief, Distribution, Rejection, top_value
from evodst.core.dialogue import Turn, ValueLists
from evodst.core.domain import Domain
from evodst.core.errors import EditError
from evodst.core.evidence import Context, Evidence
from evodst.core.members import flat_belief, flat_domain, flat_evidence, multiple_slots, nested_belief
from evodst.core.support import stances
from evodst.model.catalogue import Model

_LIKELY = 0.5


class State(Struct, frozen=True):
    """All of a call, between turns. No step changes one in place."""

    context: Context
    memory: Any
    belief: Belief
    turns: int = 0
    confirmed: dict[str, tuple[str, ...]] = {}
    """The values that the user affirmed or the application set, for as long as they are held."""


class Engine:
    """A model, made for one domain."""

    def __init__(self, domain: Domain, model: Model, parsing: Model) -> None:
        self.domain, self.multiple = domain, multiple_slots(domain)
        self.parser, self.rule = parsing.parser(domain), model.rule(flat_domain(domain))

    def memory_of(self, belief: Belief) -> Any:
        return self.rule.start(flat_belief(belief, self.multiple))

    def step(self, state: State, turn: Turn) -> tuple[State, Evidence]:
        """The belief is the model's own, with `rejected` set. `turn.values` must be in this engine's domain."""
        if turn.set or turn.clear or turn.exclude or turn.values or turn.active is not None:
            state = self._edited(state, turn)
        context, evidence = self.parser.parse(state.context, turn)
        memory, belief = self.rule.step(state.memory, flat_evidence(evidence, self.domain, self.multiple))
        belief = nested_belief(belief, self.multiple)
        if evidence.rejected or context.excluded or turn.active is not None:
            slots, rejected = self._allowed(state.belief, belief, context, turn, evidence)
            if slots != belief.slots:
                belief = structs.replace(belief, slots=slots, joint=None)
                memory, context = self.memory_of(belief), self._holding(context, slots)
            belief = structs.replace(belief, rejected=rejected)
        return State(context, memory, belief, state.turns + 1, state.confirmed), evidence

    def _edited(self, state: State, turn: Turn) -> State:
        self._check(turn, state.context.now)
        excluded = dict(state.context.excluded)
        for slot, values in turn.exclude.items():
            excluded[slot] = tuple(dict.fromkeys((*excluded.get(slot, ()), *values)))
        for slot, values in turn.set.items():  # The application may go back on its own exclusion.
            excluded[slot] = tuple(value for value in excluded.get(slot, ()) if value not in values)
        slots = {
            slot: {v: p for v, p in values.items() if v not in excluded.get(slot, ()) and self.domain.holds(slot, v)}
            for slot, values in state.belief.slots.items()
            if slot not in turn.clear
        }
        slots |= {slot: dict.fromkeys(values, 1.0) for slot, values in turn.set.items()}
        touched = {*turn.set, *turn.clear, *turn.exclude, *turn.values}
        context = structs.replace(
            self._holding(state.context, slots),
            excluded={slot: values for slot, values in excluded.items() if values},
            options=tuple(option for option in state.context.options if touched.isdisjoint(dict(option))),
            partial={slot: begun for slot, begun in state.context.partial.items() if slot not in touched},
        )
        belief = structs.replace(state.belief, slots=slots, joint=None)
        memory = state.memory if slots == state.belief.slots else self.memory_of(belief)
        return State(context, memory, belief, state.turns, state.confirmed | turn.set)

    def _check(self, turn: Turn, now: datetime | None) -> None:
        for field, names in (
            ("set", turn.set),
            ("clear", turn.clear),
            ("exclude", turn.exclude),
            ("active", turn.active),
        ):
            for name in names or ():
                if name not in self.domain.slots:
                    raise EditError(f"{field}: the domain has no slot {name!r}")
        for field, edits in (("set", turn.set), ("exclude", turn.exclude)):
            for name, values in edits.items():
                slot = self.domain.slots[name]
                if field == "set" and len(values) != 1 and not slot.multiple:
                    raise EditError(f"set: {name!r} takes one value")
                for value in values:
                    fault = slot.fault_of(value, now) if field == "set" or not slot.holds(value) else None
                    if fault:
                        raise EditError(
                            f"{field}: {'the value' if slot.sensitive else repr(value)} for {name!r} is {fault}"
                        )

    def _allowed(
        self, before: Belief, after: Belief, context: Context, turn: Turn, evidence: Evidence
    ) -> tuple[dict[str, Distribution], dict[str, Rejection]]:
        slots, rejected = dict(after.slots), dict(evidence.rejected)
        for slot, banned in context.excluded.items():
            values = slots.get(slot, {})
            for value in [value for value in banned if value in values]:
                if values[value] >= _LIKELY:
                    rejected[slot] = Rejection(evidence.quotes.get((slot, value), value), "excluded")
                slots[slot] = values = {other: p for other, p in values.items() if other != value}
        if turn.active is not None:
            rejected = {slot: rejection for slot, rejection in rejected.items() if slot in turn.active}
            # Words can't change an inactive slot, but a keypad or another parser still can.
            keyed = {slot for h in turn.slu for slot, _ in pairs_of(h.acts, "inform", "deny")}
            for slot in slots.keys() - {*turn.active, *keyed}:
                slots[slot] = before.slots.get(slot, {})
        # The user asked for something else, so the older value is no longer what they want.
        return slots | {slot: {} for slot in rejected if slot not in self.multiple}, rejected

    def _holding(self, context: Context, slots: dict[str, Distribution]) -> Context:
        """The parser's idea of what is held, brought into line with an edited belief."""
        held = {slot: self.likely(slot, slots.get(slot, {})) for slot in {**context.held, **slots}}
        return structs.replace(context, held={slot: values for slot, values in held.items() if values})

    def likely(self, slot: str, values: Distribution) -> tuple[str, ...]:
        if slot in self.multiple:
            return tuple(sorted(value for value, p in values.items() if p >= _LIKELY))
        top = top_value(values)[0] if values else None
        return () if top is None else (top,)

    def annotated(self, before: Belief, state: State, evidence: Evidence) -> State:
        """With `changed` and `confirmed` worked out, which only a live call needs."""
        after = state.belief

        def held(belief: Belief, slot: str) -> tuple[str, ...]:
            return self.likely(slot, belief.slots.get(slot, {}))

        moved = [slot for slot in {**before.slots, **after.slots} if before.slots.get(slot) != after.slots.get(slot)]
        changed = tuple(slot for slot in moved if held(before, slot) != held(after, slot))
        affirmed = dict(state.confirmed)
        for slot, value in _affirmed(evidence, self.domain):
            affirmed[slot] = (*affirmed.get(slot, ()), value)
        confirmed = {slot: now for slot in affirmed if (now := held(after, slot)) and {*now} <= {*affirmed[slot]}}
        belief = structs.replace(after, changed=changed, confirmed=tuple(confirmed))
        return structs.replace(state, belief=belief, confirmed=confirmed)


def _affirmed(evidence: Evidence, domain: Domain) -> list[Pair]:
    """The pairs that the system put to the user, and that the user most likely agreed to."""
    put = pairs_of(evidence.system_acts, "expl-conf", "offer", "select")
    agreed = dict.fromkeys(put, 0.0)
    for hypothesis in evidence.hypotheses if put else ():
        for pair in agreed.keys() & stances(evidence.system_acts, hypothesis.acts, domain)[0]:
            agreed[pair] += hypothesis.score
    return [pair for pair, score in agreed.items() if score >= _LIKELY]


def with_values(domain: Domain, values: ValueLists) -> Domain:
    """The domain with other lists. A value that the domain file has too keeps its synonyms."""
    slots = dict(domain.slots)
    for name, given in values.items():
        if name not in slots or slots[name].type != "list":
            raise EditError(f"values: {name!r} is not one of the domain's list slots")
        listed = {value: (*slots[name].values.get(value, ()), *synonyms) for value, synonyms in given.items()}
        slots[name] = structs.replace(slots[name], values=listed, is_given=True)
    return structs.replace(domain, slots=slots)
