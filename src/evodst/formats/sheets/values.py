"""A slot's values, from a text file or a column of a table."""

from pathlib import Path

from evodst.core.errors import InputError
from evodst.formats.files import read_text
from evodst.formats.limits import MAX_ITEMS, past
from evodst.formats.sheets.table import SUFFIXES, key_of, read_table, split_list, tidy

VALUE_SUFFIXES = (".txt", *SUFFIXES)


def read_values(path: Path, slot: str, column: str | None, synonyms: str | None) -> dict[str, tuple[str, ...]]:
    """Each value's synonyms. A value may be repeated, as in a catalogue's column of brands."""
    text = read_text(path)  # For a table too, as its size has the same limit.
    if text.count("\n") > MAX_ITEMS:
        raise InputError(path, "", f"the file is {past(MAX_ITEMS, 'lines')}")
    if path.suffix.lower() == ".txt":
        return dict.fromkeys(filter(None, map(tidy, text.split("\n"))), ())
    names = [column] if column else [slot, "value", "values"]
    keys = [key_of(name) for name in names]
    wanted = f"a column {' or '.join(map(repr, names[:2]))}; name the `column`, or put a bare list in a .txt file"
    rows = read_table(path, lambda cells: any(key_of(cell) in keys for cell in cells), wanted)
    header = next(rows)
    headings = [key_of(cell) for cell in header.cells]
    key = next(key for key in keys if key in headings)
    if headings.count(key) > 1:
        raise InputError(path, f"line {header.line}", f"the column {header.cells[headings.index(key)]!r} is repeated")
    place = headings.index(key)
    others = [at for at, heading in enumerate(headings) if heading == key_of(synonyms or "synonyms")]
    if synonyms and not others:
        raise InputError(path, f"line {header.line}", f"has no column {synonyms!r}")
    values: dict[str, dict[str, None]] = {}
    for line, cells in rows:
        said = [synonym for at in others for synonym in split_list(cells[at])]
        if cells[place]:
            values.setdefault(" ".join(cells[place].split()), {}).update(dict.fromkeys(said))
        elif said:
            raise InputError(path, f"line {line}", "has synonyms, but no value")
    return {value: tuple(said) for value, said in values.items()}
