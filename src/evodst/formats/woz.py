"""WOZ 2.0 (Wen et al. 2017; Mrkšić et al. 2017): a JSON list of typed dialogues, in English, German or Italian."""

import re
from pathlib import Path
from typing import Literal

from msgspec import Raw, Struct
from msgspec.json import Decoder

from evodst.core.acts import Act, Pair
from evodst.core.dialogue import UNLABELLED, Dialogue, Label, Turn
from evodst.core.domain import DONTCARE
from evodst.core.errors import InputError, Report, TurnError, raise_fault
from evodst.formats.files import decode_json, read_json
from evodst.formats.limits import MAX_TURNS, past
from evodst.formats.turns import read_turn

_TRANSLATED_DONTCARE = ("es ist egal", "non importa")


class _LabelAct(Struct):
    act: Literal["inform", "request"]
    slots: list[Pair]


class _Turn(Struct):
    asr: list[tuple[str, float]]
    system_transcript: str = ""
    system_acts: list[str | Pair] = []
    belief_state: list[_LabelAct] | None = None


class _Dialogue(Struct):
    dialogue_idx: int | str
    dialogue: list[_Turn]


_FILE = Decoder(list[Raw] | dict[str, Raw] | str | float | bool | None)
_DIALOGUE = Decoder(_Dialogue)


def numbered_dialogues(path: Path) -> list[tuple[int, bytes]]:
    """Each dialogue's index in the file, and its JSON."""
    listed = read_json(path, _FILE)
    if not isinstance(listed, list):
        cause = "not dialogues: a .json file must be a WOZ 2.0 list; other dialogues go in a .jsonl file, a call a line"
        raise InputError(path, "", cause)
    return [(index, bytes(raw)) for index, raw in enumerate(listed)]


def read_dialogue(path: Path, index: int, data: bytes, with_labels: bool, report: Report = raise_fault) -> Dialogue:
    try:
        listed = decode_json(data, _DIALOGUE, path)
    except InputError as fault:
        place = f"[{index}].{fault.place}".rstrip(".")
        raise InputError(path, place, f"not a WOZ 2.0 dialogue: {fault.cause}") from None
    if len(listed.dialogue) > MAX_TURNS:
        raise InputError(path, f"[{index}]", f"the call is {past(MAX_TURNS, 'turns')}")
    turns = []
    for number, turn in enumerate(listed.dialogue):
        acts = [_system_act(act) for act in turn.system_acts]
        try:
            turns.append(read_turn({"user": turn.asr, "system": turn.system_transcript, "system_acts": acts}))
        except TurnError as error:
            report(InputError(path, f"[{index}].dialogue[{number}]", str(error)))
            turns.append(Turn())
    labels = [_label(turn.belief_state if with_labels else None) for turn in listed.dialogue]
    return Dialogue(str(listed.dialogue_idx), tuple(turns), tuple(labels))


def find_ontology(path: Path) -> Path | None:
    """The ontology in the language that ends the file's name, as in `woz/woz_train_de.json`."""
    name = f"ontology_dstc2_{re.split('[_.-]', path.stem.lower())[-1]}.json"
    folder = path.resolve().parent
    # In the authors' repository the files lie two folders below the root, in data/woz.
    places = (folder, *(root / "ontologies" for root in (folder, *folder.parents[:2])))
    return next((place / name for place in places if (place / name).is_file()), None)


def _system_act(act: str | Pair) -> Act:
    if isinstance(act, str):
        return Act("request", (("slot", act),))
    return Act("expl-conf", ((act[0], _value(act[1])),))


def _label(state: list[_LabelAct] | None) -> Label:
    if state is None:
        return UNLABELLED
    goal = {slot: _value(value) for act in state if act.act == "inform" for slot, value in act.slots}
    requested = [name for act in state if act.act == "request" for _, name in act.slots]
    return Label(goal, tuple(dict.fromkeys(requested)))


def _value(value: str) -> str:
    return DONTCARE if value in _TRANSLATED_DONTCARE else value
