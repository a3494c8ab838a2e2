"""Text in a spreadsheet's cell, which must never run as a formula."""

import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon, even within our quotes.
_START = r"(?:^|(?<=;))"
_FORMULA = r"""(?=[\s"'\u200b\ufeff]*[-+=@\uff0b\uff0d\uff1d\uff20])"""
_UNGUARDED = re.compile(_START + _FORMULA)
_GUARD = re.compile(f"{_START}'{_FORMULA}")


def inert(text: str) -> str:
    """On one line, with an apostrophe before whatever could start a formula."""
    return _UNGUARDED.sub("'", _CONTROLS.sub(" ", text))


def unguarded(cell: str) -> str:
    """Without the apostrophes that `inert` adds."""
    return _GUARD.sub("", cell) if "'" in cell else cell
