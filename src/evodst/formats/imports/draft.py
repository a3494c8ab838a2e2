"""A domain file in the making, with a list of what could not be carried over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import yaml

from evodst.formats.fields import Fields, Section


@dataclass
class Draft:
    name: str | None = None
    language: str | None = None
    slots: dict[str, dict[str, Any]] = field(default_factory=dict)
    losses: list[str] = field(default_factory=list)
    """Whatever has no equivalent, or means something else here."""

    def add(self, name: str, options: dict[str, Any]) -> None:
        free = name
        while free in ("this", "slot", "") or free in self.slots:
            free += "_value"
        if free != name:
            self.losses.append(f"slot {name}: the name is taken, so it is now {free}")
        self.slots[free] = options

    def leave_out(self, what: str, names: Iterable[str]) -> None:
        if listed := ", ".join(dict.fromkeys(names)):
            self.losses.append(f"{what}: {listed}")

    def as_yaml(self) -> bytes:
        fields = {"name": self.name, "language": self.language, "slots": self.slots}
        given = {key: value for key, value in fields.items() if value}
        return yaml.safe_dump(given, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120).encode()


def listed_values(synonyms: dict[str, list[str]]) -> list[str] | dict[str, list[str]]:
    """A slot's `values` in their shortest form."""
    values = {value: [s for s in dict.fromkeys(others) if s != value] for value, others in synonyms.items()}
    return values if any(values.values()) else list(values)


def entries(fields: Fields, key: str) -> list[Fields]:
    """A list of mappings."""
    listed = fields.section.get(key) or []
    if not isinstance(listed, list) or not all(isinstance(entry, Section) for entry in listed):
        fields.fault(key, "expected a list of mappings")
        return []
    return [Fields(entry, f"{fields.trail}{key}[{i}].", fields.path, fields.report) for i, entry in enumerate(listed)]


def needed_text(fields: Fields, key: str) -> str:
    text = (fields.text(key) or "").strip()
    if not text:
        fields.fault(key, "is missing or empty")
    return text
