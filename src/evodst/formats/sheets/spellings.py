"""Cells as a spreadsheet rewrites them: `TRUE`, `0,85`, `6:30:00 PM` and `25/03/2027`. What is in doubt is refused."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from evodst.core.domain import DONTCARE, Slot
from evodst.core.errors import TurnError
from evodst.formats.fields import FLAGS
from evodst.formats.sheets.table import tidy

_DATES = ("%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y-%m-%d")
_NAMED_DATES = ("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
_CLOCK = re.compile(r"(?<![\d:])(\d{1,2}):(\d\d)(?::\d\d(?:\.\d+)?)?(?:\s?([ap])m)?$", re.IGNORECASE)
_DECIMAL = re.compile(r"(-?[0-9]+)(?:[.,]([0-9]+))?")


def flag(cell: str) -> bool:
    found = (FLAGS | {"1": True, "0": False, "y": True, "n": False}).get(cell.lower())
    if found is None:
        raise TurnError("expected true or false")
    return found


def probability(cell: str) -> float:
    try:
        return float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        raise TurnError(f"{cell!r:.40} is not a probability such as 0.85 or 85%") from None


def moment(cell: str) -> datetime:
    """A date, with or without a time of day."""
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    clock = _CLOCK.search(cell)
    day = _date(cell[: clock.start()].rstrip(", ") if clock else cell)
    return datetime.combine(day, _time(clock[0]) if clock else time())


def slot_value(cell: str, slot: Slot) -> str:
    """As the domain spells it. A list may have been given in a turn, so a value that it lacks is left for others."""
    if cell in slot.values or slot.type == "text":
        return cell
    if cell.casefold() == DONTCARE:
        return DONTCARE
    if slot.type == "list":
        folded = _folded(cell)
        alike = [value for value in slot.values if _folded(value) == folded]
        return alike[0] if len(alike) == 1 else cell
    if slot.type == "boolean":
        return "true" if flag(cell) else "false"
    if slot.type == "date":
        return moment(cell).date().isoformat()
    if slot.type == "time":
        return _time(cell).isoformat("minutes")
    if slot.type == "number":
        return _number(cell)
    digits = re.sub(r"[\s-]", "", cell).removeprefix("'")
    if not slot.holds(digits) or len(digits) < (slot.length or 0):
        raise TurnError("not all of the digits; format the column as text, so that none is dropped")
    return digits


def _folded(text: str) -> str:
    return " ".join(tidy(text).casefold().split())


def _date(cell: str) -> date:
    found = set()
    for form in (*_DATES, *_NAMED_DATES):
        with suppress(ValueError):
            found.add(datetime.strptime(cell, form).date())
    if len(found) != 1:
        cause = "the day and the month could be either way round" if found else "not a whole date"
        raise TurnError(f"{cause}; format the column as 2027-03-05")
    return found.pop()


def _time(cell: str) -> time:
    if clock := _CLOCK.fullmatch(cell):
        hour, half = int(clock[1]), (clock[3] or "").lower()
        with suppress(ValueError):
            return time(hour % 12 + 12 * (half == "p") if half and hour <= 12 else hour, int(clock[2]))
    raise TurnError("not a time such as 18:30")


def _number(cell: str) -> str:
    parts = _DECIMAL.fullmatch(cell.replace("\u2212", "-"))
    if parts is None or ("," in cell and len(parts[2]) == 3):
        raise TurnError("not a plain number such as 1490 or 2.5; format the column with no thousands mark")
    return f"{parts[1]}.{(parts[2] or '').rstrip('0')}".removesuffix(".")
