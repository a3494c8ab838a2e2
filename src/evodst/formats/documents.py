"""YAML and JSON that people write, as plain data in which every scalar stays the text that was typed."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from evodst.core.errors import InputError, Report
from evodst.formats.fields import Section
from evodst.formats.files import TOO_DEEP, read_text
from evodst.formats.limits import MAX_EXPANDED_BYTES, MAX_ITEMS, MAX_NESTING, past

_ITEM_BYTES = 10  # The least that an item counts for, since even an empty one costs memory.
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")  # JSON can spell one, and no output can hold it.


def read_document(path: Path, report: Report) -> Any:
    """Sections, lists, strings and None. Repeated keys are reported, and the first one is kept."""
    text = read_text(path)
    return _from_json(text, path, report) if path.suffix.lower() == ".json" else _from_yaml(text, path, report)


def _excess(items: int, depth: int) -> str | None:
    if depth > MAX_NESTING:
        return f"{TOO_DEEP}: {past(MAX_NESTING, 'levels')}"
    return f"the file is {past(MAX_ITEMS, 'items')}" if items > MAX_ITEMS else None


def _from_json(text: str, path: Path, report: Report) -> Any:
    items = 0

    def convert(node: Any, place: str, depth: int) -> Any:
        nonlocal items
        if cause := _excess(items := items + 1, depth):
            raise InputError(path, "", cause)
        if isinstance(node, tuple):
            section = Section()
            for key, value in node:
                if key in section:
                    report(InputError(path, f"{place}{key}", f"{key!r} is repeated"))
                else:
                    section[whole(key, place)] = convert(value, f"{place}{key:.100}.", depth + 1)
            return section
        if isinstance(node, list):
            return [convert(item, place, depth + 1) for item in node]
        return json.dumps(node) if isinstance(node, bool) else node and whole(node, place)

    def whole(text: str, place: str) -> str:
        if not text.isascii() and _HALF_CHARACTER.search(text):
            raise InputError(path, place.rstrip("."), f"{text!a:.60} holds half of a character")
        return text

    try:
        return convert(
            json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str), "", 0
        )
    except json.JSONDecodeError as error:
        raise InputError(path, f"line {error.lineno}", f"not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(path, "", f"{TOO_DEEP}: {past(MAX_NESTING, 'levels')}") from None


def _from_yaml(text: str, path: Path, report: Report) -> Any:
    """Built from the parser's events, so that a file past a limit is refused before it is held in memory."""
    import yaml  # Slow to import, and DSTC ontologies don't need it.

    events = yaml.parse(text, yaml.CBaseLoader)
    anchors: dict[str, tuple[Any, int]] = {}  # An alias shares its anchor's data, and counts as its size.
    items = size = 0

    def line_of(event: Any) -> int:
        return int(event.start_mark.line) + 1

    def fault(event: Any, cause: str) -> InputError:
        return InputError(path, f"line {line_of(event)}", cause)

    def until(end: type) -> Iterator[Any]:
        return takewhile(lambda event: type(event) is not end, events)

    def convert(event: Any, depth: int) -> Any:
        nonlocal items, size
        if cause := _excess(items := items + 1, depth):
            raise fault(event, cause)
        kind, before = type(event), size
        value: Any
        if kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise fault(event, f"not valid YAML: no anchor &{event.anchor} ends before this alias")
            value, own = anchors[event.anchor]
            if (size := size + own) > MAX_EXPANDED_BYTES:
                raise fault(event, f"with its aliases written out, the file is {past(MAX_EXPANDED_BYTES, 'bytes')}")
            return value
        size += _ITEM_BYTES
        if kind is yaml.ScalarEvent:
            size += max(0, len(event.value) - _ITEM_BYTES)
            value = None if not event.style and event.value in ("", "~", "null") else event.value
        elif kind is yaml.SequenceStartEvent:
            value = [convert(item, depth + 1) for item in until(yaml.SequenceEndEvent)]
        else:
            value = section_of(event, depth + 1)
        if event.anchor:
            anchors[event.anchor] = value, size - before
        return value

    def section_of(start: Any, depth: int) -> Section:
        section = Section()
        merged: list[Any] = []
        for event in until(yaml.MappingEndEvent):
            key, value = convert(event, depth), convert(next(events), depth)
            key = event.value if type(event) is yaml.ScalarEvent else key  # Even `null` is text as a key.
            if not isinstance(key, str):
                report(fault(event, "a key must be plain text"))
            elif key == "<<" and not getattr(event, "style", None):
                merged = value if isinstance(value, list) else [value]
            elif key in section:
                report(fault(event, f"{key!r} is repeated"))
            else:
                section[key], section.lines[key] = value, line_of(event)
        for other in merged:
            if not isinstance(other, Section):
                raise fault(start, "only a mapping can be merged")
            section.update({key: value for key, value in other.items() if key not in section})
        return section

    root = None
    try:
        for event in events:
            if isinstance(event, yaml.NodeEvent) and (document := convert(event, 0)) is not None:
                if root is not None:
                    raise fault(event, "a second document starts here; remove the '---' before it")
                root = document
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(path, place, f"not valid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise InputError(path, "", f"not valid YAML: {str(error).splitlines()[0]}") from None
    return root
