"""Which column of a table holds which field of a turn, and which rows make a call."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from evodst.core.errors import InputError
from evodst.formats.limits import MAX_TURNS, past
from evodst.formats.sheets.table import Row, key_of, read_table

LIST_FIELDS = ("clear", "active", "requested", "rejected")
JSON_FIELDS = ("slu", "batch", "set", "exclude", "values", "goal")
_PLAIN = ("id", "turn", "now", "system", "system_acts", "interrupted", "user", "score", "method")
_FIELDS = {key_of(name): name for name in (*_PLAIN, *LIST_FIELDS, *JSON_FIELDS)}
_FIELDS |= {f"{word}id": "id" for word in ("call", "dialogue", "dialog", "conversation", "session")}
_FIELDS |= {"prompt": "system", "utterance": "user", "confidence": "score"}
_BY_SLOT = re.compile(r"(goal|set|exclude)\s*[.:_ ]\s*(.+)", re.IGNORECASE)
_RANKED = re.compile(r"([a-z]+)([0-9]{1,4})")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_BOOKKEEPING = ("turn", "now", "score")


class Column(NamedTuple):
    field: str
    part: str = ""
    """A slot, or a hypothesis's rank."""

    def __str__(self) -> str:
        return f"{self.field}.{self.part}".removesuffix(".")


Cells = dict[Column, str]
_ID, _TURN, NOW = Column("id"), Column("turn"), Column("now")


class CallRows(NamedTuple):
    id: str
    rows: list[tuple[int, Cells]]
    """Each turn's line, and its cells in the columns that we read."""


def call_rows(path: Path) -> Iterator[CallRows]:
    """In the order of their first rows. The rows are counted first, so that only unfinished calls are held."""
    sizes = Counter(call for call, _, _ in _rows(path))
    begun: dict[str, list[tuple[int, Cells]]] = {}
    for call, line, cells in _rows(path):
        if sizes[call] > MAX_TURNS:
            raise InputError(path, f"line {line}", f"the call is {past(MAX_TURNS, 'turns')}")
        if _TURN not in cells and begun and call not in begun:
            cause = f"the call {next(iter(begun))!r} goes on below this row; sort by id, or add a column 'turn'"
            raise InputError(path, f"line {line}", cause)
        begun.setdefault(call, []).append((line, cells))
        while begun and len(begun[first := next(iter(begun))]) == sizes[first]:
            rows = begun.pop(first)
            if any(_has_content(cells) for _, cells in rows):  # Not a footer, or a row of totals.
                yield CallRows(first, _in_order(path, rows) if _TURN in cells else rows)
    if begun:
        raise InputError(path, "", "changed while it was read")


def _rows(path: Path) -> Iterator[tuple[str, int, Cells]]:
    if path.is_fifo():
        raise InputError(path, "", "CSV is read twice, so it can't be a pipe; use a file, or .jsonl")
    rows = read_table(path, _is_header, "the columns 'id' and 'user'")
    columns, call = _columns(path, next(rows)), ""
    for line, row in rows:
        cells = {column: row[place] for column, place in columns.items()}
        call = cells.pop(_ID) or call  # Merged cells keep their text in the first row.
        if not call and _has_content(cells):
            raise InputError(path, f"line {line}", "id: the first row needs one")
        if _ROUNDED.fullmatch(call):
            raise InputError(path, f"line {line}", f"id: a spreadsheet rounded it to {call}; format the column as text")
        yield call, line, cells


def _has_content(cells: Cells) -> bool:
    return any(cell and column.field not in _BOOKKEEPING for column, cell in cells.items())


def _column(heading: str) -> Column | None:
    if (key := key_of(heading)) in _FIELDS:
        return Column(_FIELDS[key], "1" if _FIELDS[key] in ("user", "score") else "")
    if by_slot := _BY_SLOT.fullmatch(heading):
        return Column(by_slot[1].lower(), by_slot[2])
    if (ranked := _RANKED.fullmatch(key)) and _FIELDS.get(ranked[1]) in ("user", "score"):
        return Column(_FIELDS[ranked[1]], str(int(ranked[2])))
    return None


def _is_header(cells: list[str]) -> bool:
    fields = {column.field for column in map(_column, cells) if column}
    return "id" in fields and not fields.isdisjoint(("user", "slu"))


def _columns(path: Path, header: Row) -> dict[Column, int]:
    """Other columns are notes, unless one looks like a slip of the keys."""
    columns: dict[Column, int] = {}
    for place, heading in enumerate(header.cells):
        column, cause = _column(heading), None
        if column in columns:
            cause = f"the columns {header.cells[columns[column]]!r} and {heading!r} mean the same; rename one"
        elif column:
            columns[column] = place
        elif near := difflib.get_close_matches(key_of(heading), _FIELDS, 1, cutoff=0.88):
            cause = f"unknown column {heading!r}; did you mean {_FIELDS[near[0]]!r}? If not, rename it"
        if cause:
            raise InputError(path, f"line {header.line}", cause)
    return columns


def _in_order(path: Path, rows: list[tuple[int, Cells]]) -> list[tuple[int, Cells]]:
    by_number: dict[int, tuple[int, Cells]] = {}
    for line, cells in rows:
        if not (whole := re.fullmatch(r"([0-9]{1,9})([.,]0{1,2})?", cells[_TURN])):
            raise InputError(path, f"line {line}", f"turn: expected a whole number, not {cells[_TURN]!r:.40}")
        if (number := int(whole[1])) in by_number:
            raise InputError(path, f"line {line}", f"turn: the call has a turn {number} at line {by_number[number][0]}")
        by_number[number] = line, cells
    return [by_number[number] for number in sorted(by_number)]
