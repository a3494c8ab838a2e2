"""The rows under a header, whatever the delimiter and whatever title stands above it."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from evodst.core.cells import unguarded
from evodst.core.errors import InputError
from evodst.formats.files import bounded_lines, naming
from evodst.formats.limits import MAX_COLUMNS, MAX_ROW_BYTES, past

SUFFIXES = (".csv", ".tsv")

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # In a table of one column, a comma is part of its cell.
_TITLE_LINES = 30


class Row(NamedTuple):
    line: int
    cells: list[str]
    """One for each column, without the spaces around it."""


def key_of(heading: str) -> str:
    """`Call ID`, `call-id` and `callId` are one name."""
    return re.sub(r"[\s_-]+", "", heading).casefold()


def tidy(cell: str) -> str:
    """Without what can't be seen around it, and with each accented letter as one character."""
    return unicodedata.normalize("NFC", cell.strip("\ufeff\0").strip())


def split_list(cell: str) -> list[str]:
    """At semicolons, bars or line breaks, or else at commas."""
    parts = re.split(r"[;|\r\n]", cell)
    return [part.strip() for part in (parts if len(parts) > 1 else cell.split(",")) if part.strip()]


def read_table(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Iterator[Row]:
    """The header, and then each row that isn't blank. `wanted` describes the header, should there be none."""
    with naming(path), path.open(encoding="utf-8-sig") as stream:
        lines = bounded_lines(stream, path, MAX_ROW_BYTES)
        top = list(islice(lines, _TITLE_LINES))
        headers = _headers(top, is_header)
        if (found := next(headers, None)) is None:
            raise InputError(path, "", f"found no header row with {wanted}")
        if _filled(found[0]) == 1 and (below := next(headers, None)) and _filled(below[0]) > 1:
            found = found if any(map(str.strip, top[found[0].line : below[0].line - 1])) else below  # It was a title.
        header, delimiter = found
        width = len(header.cells)
        if width > MAX_COLUMNS:
            raise InputError(path, f"line {header.line}", f"the header is {past(MAX_COLUMNS, 'columns')}")
        yield header
        reader = csv.reader(chain(top[header.line :], lines), delimiter=delimiter, skipinitialspace=True, strict=True)
        line = header.line + 1
        try:
            for fields in reader:
                cells = _cleaned(fields)
                if any(cells[width:]):
                    cause = (
                        f"has more cells than the header's {width}; put quotes around a cell that holds {delimiter!r}"
                    )
                    raise InputError(path, f"line {line}", cause)
                cells = cells[:width] + [""] * (width - len(cells))
                if any(cells) and cells != header.cells:  # Joined exports repeat their header.
                    yield Row(line, cells)
                line = header.line + reader.line_num + 1
        except csv.Error as error:
            raise InputError(path, f"line {line}", f"not valid CSV: {error}; check the row's quotes") from None


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _headers(lines: list[str], is_header: Callable[[list[str]], bool]) -> Iterator[tuple[Row, str]]:
    """Each line that could be the header, with its delimiter."""
    for number, line in enumerate(lines, 1):
        for delimiter in chain(sorted(filter(line.count, _DELIMITERS), key=line.count, reverse=True), _NO_DELIMITER):
            try:
                cells = _cleaned(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            except csv.Error:
                continue
            if is_header(cells):
                yield Row(number, cells), delimiter
                break


def _cleaned(fields: list[str]) -> list[str]:
    return [field and unguarded(tidy(field)) for field in fields]
