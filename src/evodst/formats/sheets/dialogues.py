"""Dialogues from a table, with a row for each turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from evodst.core.acts import split_acts
from evodst.core.dialogue import UNLABELLED, Dialogue, Turn
from evodst.core.domain import Domain, Slot
from evodst.core.errors import InputError, Report, TurnError, raise_fault
from evodst.formats.jsonl import read_label
from evodst.formats.sheets import spellings
from evodst.formats.sheets.layout import JSON_FIELDS, LIST_FIELDS, NOW, CallRows, Cells, Column
from evodst.formats.sheets.table import key_of, split_list
from evodst.formats.turns import read_turn

_NOTHING = ("-", "(none)")


def needs_domain(call: CallRows, with_labels: bool) -> bool:
    fields = ("set", "exclude", "goal") if with_labels else ("set", "exclude")
    return any(column.part and column.field in fields for column in call.rows[0][1])


def read_call(
    path: Path, call: CallRows, domain: Domain | None, with_labels: bool, report: Report = raise_fault
) -> Dialogue:
    """The domain tells how to read a slot's cell. Without one, the cell's text is the value."""
    turns, labels, now = [], [], None
    for line, cells in call.rows:
        try:
            if now is None and cells.get(NOW):
                with _at(NOW):
                    now = spellings.moment(cells[NOW])
            fields = _fields(cells, domain, with_labels)
            turn, label = read_turn(fields), read_label(fields) if with_labels else UNLABELLED
        except TurnError as error:
            report(InputError(path, f"line {line}", str(error)))
            turn, label = Turn(), UNLABELLED
        turns.append(turn)
        labels.append(label)
    return Dialogue(call.id, tuple(turns), tuple(labels), now)


@contextmanager
def _at(column: Column) -> Iterator[None]:
    try:
        yield
    except TurnError as error:
        raise TurnError(f"{column}: {error}") from None


def _fields(cells: Cells, domain: Domain | None, with_labels: bool) -> dict[str, Any]:
    """The turn as a line of JSON Lines would have it."""
    fields: dict[str, Any] = {"user": _heard(cells)}
    for column, cell in sorted(cells.items()):  # `goal` comes before `goal.day`.
        if not cell or column.field in ("user", "score") or (column.field == "goal" and not with_labels):
            continue
        with _at(column):
            if column.part:
                by_slot = fields.setdefault(column.field, {})
                if cell not in _NOTHING and isinstance(by_slot, dict):
                    by_slot |= _slot_cell(column, cell, domain)
            else:
                fields[column.field] = _cell(column.field, cell)
    if "goal" in fields:  # In a labelled row, a blank says that there was none.
        return {name: [] for name in ("requested", "rejected") if Column(name) in cells} | fields
    return fields


def _heard(cells: Cells) -> Any:
    ranks = sorted((column.part for column in cells if column.field == "user"), key=int)
    listed = [(cells[Column("user", rank)], cells.get(Column("score", rank))) for rank in ranks]
    if listed and listed[0][0].startswith(('["', '[["', '[{"', '{"')):
        with _at(Column("user")):
            return _json(listed[0][0])
    with _at(Column("score")):
        return [(text, spellings.probability(score) if score else None) for text, score in listed if text]


def _cell(field: str, cell: str) -> Any:
    if field in JSON_FIELDS or (field in (*LIST_FIELDS, "system_acts") and cell.startswith("[")):
        return {} if field == "goal" and cell in _NOTHING else _json(cell)
    if field in LIST_FIELDS:
        return [] if cell in _NOTHING else split_list(cell)
    if field == "system_acts":
        acts = (act.partition("(") for act in split_acts(cell))
        return [name.lower() + mark + rest for name, mark, rest in acts]  # A spreadsheet adds capitals.
    return spellings.flag(cell) if field == "interrupted" else cell


def _json(cell: str) -> Any:
    try:
        return msgspec.json.decode(cell)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise TurnError(f"expected JSON, as in a .jsonl file: {error}") from None


def _slot_cell(column: Column, cell: str, domain: Domain | None) -> dict[str, str | list[str]]:
    slot = _slot_named(column.part, domain) if domain else Slot(column.part, "text")
    if not (slot.multiple or column.field == "exclude"):
        return {slot.name: spellings.slot_value(cell, slot)}
    parts = [cell] if cell in slot.values else split_list(cell)
    return {slot.name: [spellings.slot_value(part, slot) for part in parts]}


def _slot_named(name: str, domain: Domain) -> Slot:
    if name in domain.slots:
        return domain.slots[name]
    alike = [slot for slot in domain.slots.values() if key_of(slot.name) == key_of(name)]
    if len(alike) != 1:
        raise TurnError(f"the domain has no slot {name!r}; correct the column's name")
    return alike[0]
