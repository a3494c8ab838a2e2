"""An Alexa skill's interaction model."""

import re
from typing import Any

from evodst.formats.fields import Fields
from evodst.formats.imports.draft import Draft, entries, listed_values, needed_text

_BUILT_IN: dict[str, dict[str, Any]] = {
    "AMAZON.NUMBER": {"type": "number"},
    "AMAZON.DATE": {"type": "date"},
    "AMAZON.TIME": {"type": "time"},
    "AMAZON.FOUR_DIGIT_NUMBER": {"type": "digits", "length": 4},
    "AMAZON.PhoneNumber": {"type": "digits"},
    "AMAZON.SearchQuery": {"type": "text"},
}


def is_alexa(document: Fields) -> bool:
    return "interactionModel" in document.section or "languageModel" in document.section


def from_alexa(document: Fields) -> Draft:
    whole = document.inner("interactionModel") if "interactionModel" in document.section else document
    model, stem = whole.inner("languageModel"), document.path.stem
    # A skill keeps a model for each locale, and only the file's name tells which.
    draft = Draft(model.text("invocationName"), stem if re.fullmatch(r"[a-z]{2}-[A-Z]{2}", stem) else None)
    types = {needed_text(kind, "name"): kind for kind in entries(model, "types")}
    intents = {needed_text(intent, "name"): intent for intent in entries(model, "intents")}
    uses: dict[str, dict[tuple[str, bool], str]] = {}  # By slot name: each definition, and its first intent.
    for intent_name, intent in intents.items():
        for slot in entries(intent, "slots"):
            definition = needed_text(slot, "type"), slot.inner("multipleValues").flag("enabled", False)
            uses.setdefault(needed_text(slot, "name"), {}).setdefault(definition, intent_name)
    for name, definitions in uses.items():
        for (kind, is_multiple), intent_name in definitions.items():
            own_name = name if len(definitions) == 1 else f"{intent_name}_{name}"
            if own_name != name:
                draft.losses.append(f"slot {name}: intents define it differently, so {intent_name}'s is {own_name}")
            options = _options(own_name, kind, types.get(kind), draft)
            draft.add(own_name, options | ({"multiple": True} if is_multiple else {}))
    used = {kind for definitions in uses.values() for kind, _ in definitions}
    with_ids = (name for name, kind in types.items() if any(value.text("id") for value in entries(kind, "values")))
    draft.leave_out("types that no slot uses", (name for name in types if name not in used))
    draft.leave_out("the ids of values, since a belief gives their names", with_ids)
    draft.leave_out("intents and their samples", intents)
    others = [*whole.section, *model.section]
    draft.leave_out(
        "sections", (key for key in others if key not in ("languageModel", "invocationName", "intents", "types"))
    )
    return draft


def _options(slot: str, kind: str, definition: Fields | None, draft: Draft) -> dict[str, Any]:
    if kind in _BUILT_IN:
        return dict(_BUILT_IN[kind])
    values: dict[str, list[str]] = {}
    for value in entries(definition, "values") if definition else ():
        name = value.inner("name")
        values.setdefault(needed_text(name, "value"), []).extend(name.texts("synonyms"))
    if not values:
        draft.losses.append(f"slot {slot}: the file has no values for {kind}, so it is free text, filled when asked")
        return {"type": "text"}
    beyond = f"Amazon's own values for {kind}" if kind.startswith("AMAZON.") else "values that are not listed"
    draft.losses.append(f"slot {slot}: {beyond} will not be accepted")
    return {"values": listed_values(values)}
