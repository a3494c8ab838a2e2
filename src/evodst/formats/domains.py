"""Domain files and DSTC or WOZ ontologies."""

import os
import re
from decimal import Decimal
from pathlib import Path
from typing import Any, cast
from zoneinfo import ZoneInfo

from evodst.core import domain as core
from evodst.core.domain import DONTCARE, Requestable, Slot, SlotType, is_canonical
from evodst.core.errors import InputError, Report, raise_fault
from evodst.formats.documents import read_document
from evodst.formats.fields import Fields, Section
from evodst.formats.sheets.values import VALUE_SUFFIXES, read_values

_DOMAIN_KEYS = ("name", "description", "slots", "requestable", "language", "timezone")
_TYPES = ("boolean", "number", "date", "time", "digits", "text")
_BOUND_EXAMPLES = {"number": "23", "date": "2027-03-05 or today", "time": "18:30"}
_EXPONENT = re.compile(r"-?[0-9]+(\.[0-9]+)?[eE][-+]?[0-9]{1,2}")
_BOOLEAN_VALUES: dict[str, tuple[str, ...]] = {"true": (), "false": ()}

# The official scorer pools slots in these orders, and its `update.*` figures depend on them.
_DSTC_SLOT_ORDERS = (
    ("food", "pricerange", "name", "area"),
    ("name", "area", "food", "childrenallowed", "hastv", "hasinternet", "near", "pricerange", "type"),
)


class Domain(core.Domain, frozen=True):
    """The slots that a tracker fills, and what the user can ask for."""

    @classmethod
    def load(cls, path: str | os.PathLike[str], report: Report = raise_fault) -> "Domain":
        """Read a YAML or JSON domain file, or a DSTC or WOZ ontology."""
        return _DomainReader(Path(path), report).read()


def value_files(path: Path) -> list[Path]:
    """The files that a domain's slots take their values from."""
    listed = _DomainReader(path, raise_fault).root.inner("slots")
    return [file for name in listed.section if (file := _value_file(listed.inner(name)))]


class _DomainReader:
    def __init__(self, path: Path, report: Report) -> None:
        document = read_document(path, report)
        if not isinstance(document, Section):
            raise InputError(path, "line 1", "not a domain: expected a mapping with 'slots'")
        self.root, self.stem = Fields(document, "", path, report), path.stem

    def read(self) -> Domain:
        root = self.root
        if "informable" in root.section:
            return self._ontology()
        root.allow(_DOMAIN_KEYS)
        listed = root.inner("slots")
        if not listed.section:
            root.fault("slots", "a domain needs at least one slot")
        slots = {name: _slot(name, listed) for name in listed.section}
        return Domain(root.text("name") or self.stem, slots, self._requestable(), *self._locale())

    def _ontology(self) -> Domain:
        informable = self.root.inner("informable")
        names = [name for name in informable.section if name != "request"]  # WOZ lists requests there.
        order = next((order for order in _DSTC_SLOT_ORDERS if set(order) == set(names)), names)
        slots = {}
        for name in order:
            values: dict[str, tuple[str, ...]] = {v: () for v in informable.texts(name) if v != DONTCARE}
            slots[name] = Slot(name, "boolean" if values == _BOOLEAN_VALUES else "list", values)
        return Domain(self.stem.removeprefix("ontology_"), slots, self._requestable())

    def _requestable(self) -> dict[str, Requestable]:
        if not isinstance(self.root.section.get("requestable"), Section):
            return {name: Requestable(name) for name in self.root.texts("requestable")}
        listed, found = self.root.inner("requestable"), {}
        for name in listed.section:
            fields = listed.inner(name)
            fields.allow(("description", "synonyms"))
            found[name] = Requestable(name, fields.text("description") or "", fields.texts("synonyms"))
        return found

    def _locale(self) -> tuple[str | None, str | None]:
        language, timezone = self.root.text("language"), self.root.text("timezone")
        if language and not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", language):
            self.root.fault("language", f"{language!r} is not a language tag such as en or en-GB")
        if timezone:
            try:
                ZoneInfo(timezone)
            except (KeyError, ValueError, OSError):
                self.root.fault("timezone", f"{timezone!r} is not a time zone such as Europe/London")
        return language, timezone


def _slot(name: str, listed: Fields) -> Slot:
    fields = listed.inner(name)
    fields.allow([key for key in Slot.__struct_fields__ if key not in ("name", "is_given")] + ["values_from"])
    if name in ("this", "slot", ""):
        listed.fault(name, "acts reserve this name; call the slot something else")
    if len(fields.section.keys() & {"values", "values_from", "type"}) != 1:
        listed.fault(name, "a slot needs either 'values' or 'type', or else 'values_from'")
    declared = fields.text("type")
    if "type" in fields.section and declared not in _TYPES:
        fields.fault("type", f"unknown type {declared!r}; use {', '.join(_TYPES)}")
    kind = cast(SlotType, declared if declared in _TYPES else "list")
    low, high = _bounds(fields, kind)
    return Slot(
        name,
        kind,
        dict(_BOOLEAN_VALUES) if kind == "boolean" else _values(name, fields),
        fields.text("description") or "",
        fields.texts("synonyms"),
        min=low,
        max=high,
        length=_length(fields, kind),
        multiple=fields.flag("multiple", False),
        only_when_asked=fields.flag("only_when_asked", False),
        dontcare=fields.flag("dontcare", True),
        sensitive=fields.flag("sensitive", False),
    )


def _values(slot: str, fields: Fields) -> dict[str, tuple[str, ...]]:
    if file := _value_file(fields):
        values = _values_from(file, slot, fields)
    elif isinstance(fields.section.get("values"), Section):
        listed = fields.inner("values")
        values = {value: listed.texts(value) for value in listed.section}
    else:
        values = dict.fromkeys(fields.texts("values"), ())
    values.pop(DONTCARE, None)
    return values


def _value_file(fields: Fields) -> Path | None:
    """Only from the domain's own folder, so that a domain from elsewhere can't show what other files hold."""
    if "values_from" not in fields.section:
        return None
    is_mapping = isinstance(fields.section["values_from"], Section)
    name = (fields.inner("values_from").text("file") if is_mapping else fields.text("values_from")) or ""
    file = fields.path.parent / name.replace("\\", "/")
    if "\0" in name or file.suffix.lower() not in VALUE_SUFFIXES:
        fields.fault("values_from", f"expected the name of a file that ends in {', '.join(VALUE_SUFFIXES)}")
    elif not Path(os.path.realpath(file)).is_relative_to(fields.path.parent.resolve()):
        fields.fault("values_from", f"{name} must be in the domain's folder, or below it")
    else:
        return file
    return None


def _values_from(file: Path, slot: str, fields: Fields) -> dict[str, tuple[str, ...]]:
    column = synonyms = None
    if isinstance(fields.section["values_from"], Section):
        source = fields.inner("values_from")
        source.allow(("file",) if file.suffix.lower() == ".txt" else ("file", "column", "synonyms"))
        column, synonyms = source.text("column"), source.text("synonyms")
    try:
        if values := read_values(file, slot, column, synonyms):
            return values
        cause = f"{file}: holds no values"
    except InputError as fault:
        cause = str(fault)
    fields.fault("values_from", cause)
    return {}


def _bounds(fields: Fields, kind: SlotType) -> tuple[str | None, str | None]:
    bounds: dict[str, str] = {}
    for key in ("min", "max"):
        bound = fields.text(key)
        if bound is None:
            continue
        bound = bound.zfill(5) if kind == "time" else bound
        if kind == "number" and _EXPONENT.fullmatch(bound):  # As JSON and YAML writers spell some numbers.
            bound = f"{Decimal(bound).normalize():f}"
        if kind not in _BOUND_EXAMPLES:
            fields.fault(key, "only number, date and time slots have bounds")
        elif (kind, bound) == ("date", "today") or is_canonical(kind, bound):
            bounds[key] = bound
        else:
            fields.fault(key, f"{bound!r} is not a {kind} such as {_BOUND_EXAMPLES[kind]}")
    if len(bounds) == 2 and "today" not in bounds.values():
        comparable: Any = float if kind == "number" else str
        if comparable(bounds["min"]) > comparable(bounds["max"]):
            fields.fault("min", f"{bounds['min']} is above the maximum, {bounds['max']}")
    return bounds.get("min"), bounds.get("max")


def _length(fields: Fields, kind: SlotType) -> int | None:
    length = fields.text("length")
    if length is None:
        return None
    if kind != "digits" or not re.fullmatch(r"[1-9][0-9]{0,2}", length):
        fields.fault("length", "only a digits slot has a length, and it is a whole number from 1 to 999")
        return None
    return int(length)
