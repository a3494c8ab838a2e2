"""A Rasa domain, with the synonyms and lookup tables of its NLU data."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from evodst.core.domain import is_canonical
from evodst.formats.fields import Fields
from evodst.formats.imports.draft import Draft, entries, listed_values, needed_text

_DOMAIN_KEYS = {"slots", "intents", "entities", "responses", "actions", "forms", "session_config"}
_CONFIG_KEYS = {"recipe", "pipeline", "policies"}
_OTHER_KEYS = {"nlu", "stories", "rules", "flows"}
_RASAS_OWN_SLOTS = ("requested_slot", "session_started_metadata")
_SLOT_KEYS = ("type", "values", "min_value", "max_value", "mappings")
_FROM_SPEECH = ("from_entity", "from_text", "from_llm")
# [words](entity:value), [words]{"entity": ..., "value": ...}, or a list of the latter.
_ANNOTATION = re.compile(r"\[([^\[\]]+)\](?:\([^:()]+:([^()]+)\)|(\{[^{}]+\}|\[\s*\{[^\[\]]+\]))")


def is_rasa(document: Fields) -> bool:
    return not (_DOMAIN_KEYS | _CONFIG_KEYS | _OTHER_KEYS).isdisjoint(document.section)


def from_rasa(documents: list[Fields]) -> Draft:
    draft, nlu = Draft(), _Nlu()
    slots: dict[str, Fields] = {}
    sections: list[str] = []
    for document in documents:
        if not _CONFIG_KEYS.isdisjoint(document.section):
            draft.name = document.text("assistant_id") or draft.name
            draft.language = document.text("language") or draft.language
        for item in entries(document, "nlu"):
            nlu.read(item)
        listed = document.inner("slots")
        for name in listed.section:
            slot = listed.inner(name)
            if slots.setdefault(name, slot).section != slot.section:
                listed.fault(name, f"is defined differently in {slots[name].path}")
        sections += [
            key for key in document.section if key not in ("version", "slots", "nlu", "language", "assistant_id")
        ]
    for name, slot in slots.items():
        if options := _options(name, slot, nlu, draft):
            draft.add(name, options)
            draft.leave_out(f"slot {name}: settings", _lost_settings(slot))
    if not any("nlu" in document.section for document in documents):
        draft.losses.append("synonyms: they are in the NLU data, so give that file or folder too")
    draft.leave_out("synonyms of values that no slot lists", (v for v in nlu.synonyms if v not in nlu.used_values))
    draft.leave_out("lookup tables that no slot uses", (name for name in nlu.tables if name not in nlu.used_tables))
    draft.leave_out("regular expressions", nlu.patterns)
    draft.leave_out("the examples of intents", nlu.intents)
    draft.leave_out("sections", sections)
    return draft


class _Nlu:
    def __init__(self) -> None:
        self.synonyms: dict[str, list[str]] = {}  # By lower-cased value, as Rasa compares them.
        self.tables: dict[str, list[str]] = {}
        self.patterns: list[str] = []
        self.intents: list[str] = []
        self.used_values: set[str] = set()
        self.used_tables: set[str] = set()

    def read(self, item: Fields) -> None:
        if value := item.text("synonym"):
            self.synonyms.setdefault(value.strip().lower(), []).extend(_examples(item))
        elif table := item.text("lookup"):
            self.tables.setdefault(table, []).extend(_examples(item))
        elif pattern := item.text("regex"):
            self.patterns.append(pattern)
        elif intent := item.text("intent"):
            self.intents.append(intent)
            for example in _examples(item):
                for words, meant in _annotated(example):
                    self.synonyms.setdefault(meant.strip().lower(), []).append(words)

    def looked_up(self, entities: list[str]) -> list[str]:
        """A table lists the words to spot, so some of its entries are synonyms of a value."""
        self.used_tables.update(entities)
        found = [entry for entity in entities for entry in self.tables.get(entity, ())]
        spelled = {entry.lower(): entry for entry in found}
        meant = {words.lower(): value for value, synonyms in self.synonyms.items() for words in synonyms}
        return [spelled.get(value := meant.get(entry.lower(), entry.lower()), value) for entry in found]

    def values(self, values: list[str]) -> list[str] | dict[str, list[str]]:
        self.used_values.update(value.lower() for value in values)
        return listed_values({value: self.synonyms.get(value.lower(), []) for value in values})


def _examples(item: Fields) -> list[str]:
    """A block of lines that each start with a dash, or a list."""
    given = item.section.get("examples")
    if isinstance(given, str):
        lines = (line.strip().removeprefix("-").strip() for line in given.splitlines() if line.strip()[:1] != "#")
        return [line for line in lines if line]
    if isinstance(given, list) and all(isinstance(example, str) for example in given):
        return list(item.texts("examples"))
    return [needed_text(example, "text") for example in entries(item, "examples")]


def _annotated(example: str) -> Iterator[tuple[str, str]]:
    for words, value, fields in _ANNOTATION.findall(example):
        meanings: Any = [{"value": value}]
        if fields:
            with suppress(ValueError, RecursionError):  # Brackets that are only part of the sentence.
                meanings = json.loads(fields if fields.startswith("[") else f"[{fields}]", parse_int=str)
        for meaning in meanings:
            if isinstance(meaning, dict) and isinstance(meant := meaning.get("value"), str) and meant and words.strip():
                yield words.strip(), meant


def _options(name: str, slot: Fields, nlu: _Nlu, draft: Draft) -> dict[str, Any] | None:
    kind = needed_text(slot, "type")
    if name in _RASAS_OWN_SLOTS:
        draft.losses.append(f"slot {name}: left out, since it is Rasa's own")
        return None
    if kind == "bool":
        return {"type": "boolean"}
    if kind == "float":
        return {"type": "number", **_bounds(name, slot, draft)}
    if kind == "categorical" and (values := [value for value in slot.texts("values") if value != "__other__"]):
        return {"values": nlu.values(values)}
    if kind not in ("text", "list", "categorical"):
        draft.losses.append(f"slot {name}: left out, since its type is {kind}")
        return None
    multiple = {"multiple": True} if kind == "list" else {}
    # Before version 3, a slot was filled by the entity of its own name.
    entities = [entity for mapping in entries(slot, "mappings") if (entity := mapping.text("entity"))] or [name]
    if values := nlu.looked_up(entities):
        draft.losses.append(f"slot {name}: only the values in its lookup table will be accepted")
        return {"values": nlu.values(values), **multiple}
    draft.losses.append(f"slot {name}: it lists no values, so it is free text, filled when asked")
    return {"type": "text", **multiple}


def _bounds(name: str, slot: Fields, draft: Draft) -> dict[str, float]:
    bounds: dict[str, float] = {}
    for key in ("min", "max"):
        if (bound := slot.text(f"{key}_value")) is None:
            continue
        if not is_canonical("number", bound):
            slot.fault(f"{key}_value", f"{bound!r} is not a number such as 23 or 0.5")
        bounds[key] = int(number) if (number := float(bound)).is_integer() else number
    if len(bounds) == 2 and bounds["min"] > bounds["max"]:
        slot.fault("min_value", "is above max_value")
    if bounds:
        draft.losses.append(f"slot {name}: a number outside its bounds will be rejected, where Rasa kept it")
    return bounds


def _lost_settings(slot: Fields) -> Iterator[str]:
    yield from (key for key in slot.section if key not in _SLOT_KEYS)
    for mapping in entries(slot, "mappings"):
        kind = mapping.text("type")
        if kind in _FROM_SPEECH:
            yield from (f"{key} of {kind}" for key in mapping.section if key not in ("type", "entity"))
        else:
            yield f"the mapping {kind}"
