"""Ways to say a domain's values and names, made from the domain file alone."""

from datetime import datetime, timedelta
from random import Random

from evodst.core.domain import Domain, Slot
from evodst.learning.spoken import draw_value, say_value
from evodst.parsing.english import COMMON_WORDS
from evodst.parsing.meanings import Meanings
from evodst.parsing.text import split
from evodst.parsing.vectors import english_vectors

_BY_DIRECTION = {
    -1: ("from {v}", "from {v}", "leaving from {v}", "starting from {v}", "{name} {v}"),
    1: ("to {v}", "to {v}", "going to {v}", "over to {v}", "{name} {v}"),
    0: ("{v}", "{v}", "{v}", "a {v}", "{v} {name}", "a {v} {name}", "the {name} {v}", "in {v}", "with {v}", "the {v}"),
}
_NAMED = ("{v} {name}", "{name} {v}", "{v} as the {name}", "the {name} is {v}")
_ACTIONS = ("to {v}", "to {v}", "to {v} it", "to {v} a session", "to {v} my order", "to {v} two things", "{v}")
_BOOLEAN = {
    "true": ("with {name}", "{name}", "a {name}", "that has {name}", "where there is {name}"),
    "false": ("without {name}", "with no {name}", "no {name}"),
}
_TYPED: dict[str, dict[int, tuple[str, ...]]] = {
    "number": {0: ("{v} {name}", "{v} {name}", "for {v} {name}", "with {v} {name}", "{name} {v}")},
    "date": {
        -1: ("from {v}", "starting {v}", "{name} {v}"),
        0: ("on {v}", "{v}", "for {v}"),
        1: ("until {v}", "back on {v}", "{name} {v}"),
    },
    "digits": {0: ("my {name} is {v}", "{name} {v}")},
    "text": {0: ("my {name} is {v}", "the {name} is {v}")},
    "time": {
        -1: ("from {v}", "leaving at {v}"),
        0: ("at {v}", "at {v}", "around {v}"),
        1: ("until {v}", "back at {v}"),
    },
}
_SHORT_DESCRIPTION = 4


def can_be_filled(slot: Slot) -> bool:
    """Whether generated calls ever give this slot a value."""
    return bool(slot.values or slot.type in _TYPED) and not slot.multiple


class Phrasebook:
    def __init__(self, domain: Domain, random: Random) -> None:
        self.domain, self.random = domain, random
        self._meanings = Meanings(domain, english_vectors())
        self.now = datetime(2027, 1, 1, 9) + timedelta(days=random.randrange(365))
        self.slots = [slot for slot in domain.slots.values() if can_be_filled(slot)]
        self._values = {slot.name: list(slot.values) for slot in self.slots}
        owners: dict[str, list[str]] = {}
        for slot in self.slots:
            for value in slot.values if slot.type == "list" else ():
                owners.setdefault(value, []).append(slot.name)
        self._shared = {(name, value) for value, names in owners.items() if len(names) > 1 for name in names}

    def value(self, slot: Slot, besides: str | None = None) -> str:
        """One of the slot's values, at random."""
        if slot.is_open:
            draws = (draw_value(slot, self.now, self.random) for _ in range(5))
            return next((value for value in draws if value != besides), besides or "")
        drawn = self.random.sample(self._values[slot.name], min(2, len(slot.values)))
        return drawn[-1] if drawn[0] == besides else drawn[0]

    def name(self, name: str) -> str:
        named = self.domain.slots.get(name) or self.domain.requestable[name]
        words = self._meanings.names[name]
        telling = " ".join(word for word in words if word not in COMMON_WORDS) or " ".join(words)
        described = [named.description] if 0 < len(split(named.description).words) <= _SHORT_DESCRIPTION else []
        return self.random.choice([telling, telling, *named.synonyms, *described])

    def bare(self, slot: Slot, value: str) -> str:
        if slot.type == "boolean":
            return self.phrase(slot, value)
        if slot.is_open:
            return say_value(slot, value, self.now, self.domain.language, self.random)
        synonyms = slot.values[value]
        return self.random.choice(synonyms) if synonyms and self.random.random() < 0.4 else value

    def phrase(self, slot: Slot, value: str) -> str:
        """The value, with enough around it to tell which slot it is for."""
        if slot.type == "boolean":
            return self.random.choice(_BOOLEAN[value]).format(name=self.name(slot.name))
        direction = self._meanings.directions[slot.name]
        frames: tuple[str, ...] = (
            _NAMED if not direction and (slot.name, value) in self._shared else _BY_DIRECTION[direction]
        )
        if slot.name in self._meanings.actions:
            frames = _ACTIONS
        if slot.is_open:
            has_rival = sum(other.type == slot.type for other in self.slots) > 1
            frames = _TYPED[slot.type].get(direction if has_rival else 0) or _TYPED[slot.type][0]
            if slot.name in self._meanings.stays:
                frames = (*frames, "arriving {v}" if direction < 0 else "leaving {v}")
            frames = _NAMED if has_rival and not direction and slot.type != "number" else frames
            if slot.type == "number" and slot.name in self._meanings.head_counts:
                frames = (*frames, "for {v}", "for {v} people", "{v} of us")
        return self.random.choice(frames).format(v=self.bare(slot, value), name=self.name(slot.name))
