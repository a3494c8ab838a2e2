"""Finding every fault in dialogues and tracker outputs, where their readers stop at the first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec

from evodst.core.dialogue import UNLABELLED, Dialogue, Label, Turn
from evodst.core.domain import METHODS, Domain
from evodst.core.errors import InputError, Report
from evodst.formats.corpus import Corpus
from evodst.formats.files import decode_json, read_json
from evodst.formats.jsonl import numbered_lines
from evodst.formats.limits import MAX_SESSION_BYTES
from evodst.formats.trackfile import pair_fault, paired, read_trackfile, widened

Outline = list[Dialogue]
"""Calls cut down to what a tracker output is checked against: ids, the number of turns, and the `values` given."""
TurnFaults = Callable[[Dialogue], Iterable[tuple[int, str]]]
"""Finds more faults in a call, each with its turn's index."""

_BLANK = Turn()
_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_KEYS_OR_LIST = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw])


@contextmanager
def reporting(report: Report) -> Iterator[None]:
    """Report a fault that a reader can't go on from, and carry on after the block."""
    try:
        yield
    except InputError as fault:
        report(fault)


def kind_of(path: Path) -> Literal["domain", "dialogues", "tracker output"]:
    """What a file is meant to be, from its name and, for JSON, its keys."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix == ".json":
        top = read_json(path, _KEYS_OR_LIST)
        if isinstance(top, list):  # Only WOZ files are lists.
            return "dialogues"
        keys = top.keys()
        is_output = keys & {"sessions", "wall-time"} and not keys & {"slots", "informable"}
        return "tracker output" if is_output else "domain"
    if suffix == ".jsonl":
        for _, line in numbered_lines(path, MAX_SESSION_BYTES):
            with suppress(InputError):  # Its reader will report it.
                keys = decode_json(line, _KEYS, path).keys()
                return "tracker output" if "session-id" in keys and "id" not in keys else "dialogues"
    return "domain" if suffix in (".yaml", ".yml") else "dialogues"


def check_dialogues(
    corpus: Corpus, domain: Domain | None, report: Report, more: TurnFaults | None = None
) -> Outline | None:
    """Report faults of form, repeated ids and labels outside the domain. None if a call can't be read."""
    outline: Outline = []
    first_seen: dict[str, str] = {}
    count = 0
    for entry in corpus.entries():
        count += 1
        with reporting(report):
            dialogue = corpus.load(entry, "batch", with_labels=True, report=report)
            outline.append(
                _outlined(dialogue.id, [Turn(values=t.values) if t.values else _BLANK for t in dialogue.turns])
            )
            _note_id(dialogue.id, corpus.path, corpus.place(entry), first_seen, report)
            faults = [*(more(dialogue) if more else ()), *(label_faults(dialogue, domain) if domain else ())]
            for index, cause in sorted(faults, key=lambda fault: fault[0]):
                report(InputError(*corpus.turn_place(entry, index), cause))
    if not count:
        raise InputError(corpus.path, "", "holds no calls")
    return outline if len(outline) == count else None


def check_trackfile(path: Path, domain: Domain, outline: Outline | None, report: Report) -> Outline:
    """Report a tracker output's faults: against the calls in `outline`, or else on its own."""
    if outline is None:
        outline, first_seen = [], dict[str, str]()
        for session in read_trackfile(path, lambda fault: None).sessions:  # The pass below reports these.
            outline.append(_outlined(session.id, [_BLANK] * len(session.beliefs)))
            _note_id(session.id, path, session.place, first_seen, report)
    for _ in paired(outline, read_trackfile(path, report), domain, report):
        pass
    if not outline:
        report(InputError(path, "", "holds no readable calls"))
    return outline


def _outlined(call: str, turns: list[Turn]) -> Dialogue:
    return Dialogue(call, tuple(turns), (UNLABELLED,) * len(turns))


def _note_id(call: str, file: Path, place: str, first_seen: dict[str, str], report: Report) -> None:
    if call in first_seen:
        report(InputError(file, place, f"the id {call!r} is repeated; it is first at {first_seen[call]}"))
    first_seen.setdefault(call, place)


def label_faults(dialogue: Dialogue, domain: Domain) -> Iterator[tuple[int, str]]:
    """Each label that the domain doesn't hold, with its turn's index."""
    for index, (turn, label) in enumerate(zip(dialogue.turns, dialogue.labels, strict=True)):
        domain = widened(domain, turn)
        yield from ((index, cause) for cause in _turn_faults(label, domain))


def _turn_faults(label: Label, domain: Domain) -> Iterator[str]:
    for key, value in (label.goal or {}).items():
        slot = key if key in domain.slots else key.removesuffix(f"={value}")  # A list's values have flat keys.
        if slot != key and slot in domain.slots and not domain.slots[slot].multiple:
            yield f"goal: {slot!r} takes one value, and not a list"
        elif cause := pair_fault(slot, value, domain):
            yield f"goal: {cause}"
    for name in label.rejected or ():
        if name not in domain.slots:
            yield f"rejected: {name!r} is not a slot of the domain"
    for name in label.requested or ():
        if name not in domain.requestable:
            yield f"requested: {name!r} is not requestable in the domain"
    if label.method not in (None, *METHODS):
        yield f"method: {label.method!r} is not one of {', '.join(METHODS)}"
