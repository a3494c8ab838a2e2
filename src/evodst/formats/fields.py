"""A document's mappings, read field by field, with faults that name the line."""

import difflib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from evodst.core.errors import InputError, Report

FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Section(dict[str, Any]):
    """A mapping that knows the line of each key, where the format tells."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: dict[str, int] = {}


class Fields:
    """One mapping of a document. A faulty field is reported, and reads as if it were absent."""

    def __init__(self, section: Section, trail: str, path: Path, report: Report) -> None:
        self.section, self.trail, self.path, self.report = section, trail, path, report

    def fault(self, key: str, cause: str) -> None:
        line = f"line {self.section.lines[key]}, " if key in self.section.lines else ""
        self.report(InputError(self.path, f"{line}{self.trail}{key}", cause))

    def allow(self, known: Collection[str]) -> None:
        for key in self.section:
            if key not in known:
                near = difflib.get_close_matches(key, known, n=1)
                self.fault(
                    key,
                    "unknown key; " + (f"did you mean {near[0]!r}?" if near else f"use {', '.join(known)}"),
                )

    def inner(self, key: str) -> "Fields":
        value = self.section.get(key)
        if not isinstance(value, Section):
            if value is not None:
                self.fault(key, "expected a mapping")
            value = Section()
        return Fields(value, f"{self.trail}{key}.", self.path, self.report)

    def text(self, key: str) -> str | None:
        value = self.section.get(key)
        if value is None or isinstance(value, str):
            return value
        self.fault(key, "expected text")
        return None

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.section.get(key) or []
        items = [value] if isinstance(value, str) else value
        if isinstance(items, list) and all(isinstance(item, str) and item.strip() for item in items):
            return tuple(item.strip() for item in items)
        self.fault(key, "expected a list of texts, none of them empty (quote any that holds a colon or is null)")
        return ()

    def flag(self, key: str, default: bool) -> bool:
        value = self.text(key)
        if value is not None and value.lower() not in FLAGS:
            self.fault(key, f"expected true or false, not {value!r}")
        return FLAGS.get((value or "").lower(), default)
