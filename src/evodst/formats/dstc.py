"""Calls in the layout of the second and third Dialog State Tracking Challenges."""

from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct, field
from msgspec.json import Decoder

from evodst.core.acts import Act, ActHypothesis
from evodst.core.dialogue import UNLABELLED, Dialogue, Hypothesis, InputKind, Label, Turn
from evodst.core.errors import InputError, TurnError
from evodst.formats.files import read_json, read_text
from evodst.formats.limits import MAX_CALL_BYTES, MAX_TURNS, past
from evodst.formats.turns import from_log_scores, read_batch, value_text, within_limits

# Each input kind has its own structs, because skipping a field is much faster than decoding it.


class _AsrHypothesis(Struct, gc=False):
    text: str = field(name="asr-hyp")
    score: float


class _SluHypothesis(Struct, gc=False):
    acts: tuple[Act, ...] = field(name="slu-hyp")
    score: Annotated[float, Meta(ge=0, le=1.000001)]


class _SluOnly(Struct, rename="kebab", gc=False):
    slu_hyps: tuple[_SluHypothesis, ...] = ()


class _Live(_SluOnly, rename="kebab"):
    asr_hyps: tuple[_AsrHypothesis, ...] = ()


class _SluInput(Struct, gc=False):
    live: _SluOnly


class _LiveInput(Struct, gc=False):
    live: _Live


class _BatchInput(_LiveInput):
    batch: dict[str, Any] | None = None


class _SystemAct(Struct, gc=False):
    act: str
    slots: tuple[tuple[str, Any], ...] = ()


class _Output(Struct, rename="kebab", gc=False):
    dialog_acts: tuple[_SystemAct, ...] = ()
    transcript: str = ""


_Input = TypeVar("_Input")


class _LogTurn(Struct, Generic[_Input], gc=False):
    output: _Output
    input: _Input


class _Log(Struct, Generic[_Input], rename="kebab", gc=False):
    session_id: str
    turns: tuple[_LogTurn[_Input], ...]
    caller_id: str | None = None


class _Semantics(Struct, gc=False):
    json: tuple[Act, ...] | None = None


class _LabelTurn(Struct, rename="kebab", gc=False):
    goal_labels: dict[str, str]
    requested_slots: tuple[str, ...] | None = None
    method_label: str | None = None
    transcription: str | None = None
    semantics: _Semantics = field(default_factory=_Semantics)


class _Labels(Struct, rename="kebab", gc=False):
    turns: tuple[_LabelTurn, ...]
    session_id: str | None = None


_LOG_DECODERS: dict[InputKind, Decoder[Any]] = {
    "slu": Decoder(_Log[_SluInput]),
    "transcript": Decoder(_Log[_SluInput]),
    "asr": Decoder(_Log[_LiveInput]),
    "asr+slu": Decoder(_Log[_LiveInput]),
    "batch": Decoder(_Log[_BatchInput]),
}
_LABEL_DECODER = Decoder(_Labels)


def listed_calls(flist: Path, dataroot: Path | None = None) -> list[Path]:
    """The folders that a `.flist` names, under `dataroot`, the layout's `data` folder or the list's own."""
    if dataroot is None:
        layout = flist.resolve().parent.parent.parent / "data"
        dataroot = layout if flist.resolve().parent.name == "config" and layout.is_dir() else flist.parent
    names = (line.strip().replace("\\", "/") for line in read_text(flist).splitlines())
    return [dataroot / name for name in names if name]


def calls_under(folder: Path) -> list[Path]:
    return sorted(log.parent for log in folder.rglob("log.json"))


def find_ontologies(path: Path) -> list[Path]:
    """The ontologies of the nearest layout that holds this list or folder."""
    start = path.resolve() if path.is_dir() else path.resolve().parent
    for folder in (start, *start.parents[:3]):
        if found := sorted([*folder.glob("ontology*.json"), *folder.glob("scripts/config/ontology*.json")]):
            return found
    return []


def read_call(folder: Path, kind: InputKind, with_labels: bool) -> Dialogue:
    """One call, whose turns hold only what `kind` allows. Without a `label.json` it is unlabelled."""
    log_file = folder / "log.json"
    log = read_json(log_file, _LOG_DECODERS[kind], MAX_CALL_BYTES)
    if len(log.turns) > MAX_TURNS:
        raise InputError(log_file, "turns", f"the call is {past(MAX_TURNS, 'turns')}")
    labels = (UNLABELLED,) * len(log.turns)
    if kind == "transcript" or (with_labels and (folder / "label.json").exists()):
        labels = _read_labels(folder / "label.json", log)
    turns = []
    for index, (turn, label) in enumerate(zip(log.turns, labels, strict=True)):
        try:
            turns.append(within_limits(_turn(turn, kind, label.transcript)))
        except TurnError as error:
            raise InputError(log_file, f"turns[{index}]", str(error)) from None
    return Dialogue(log.session_id, tuple(turns), labels, caller=log.caller_id)


def _turn(turn: _LogTurn[Any], kind: InputKind, transcript: str | None) -> Turn:
    live = turn.input.live
    user: tuple[Hypothesis, ...] = ()
    if kind == "transcript":
        user = (Hypothesis(transcript or ""),)
    elif kind != "slu":
        user = from_log_scores([h.text for h in live.asr_hyps], [h.score for h in live.asr_hyps])
    return Turn(
        user,
        turn.output.transcript,
        tuple([Act(a.act, tuple([(s, value_text(v)) for s, v in a.slots])) for a in turn.output.dialog_acts]),
        () if kind in ("asr", "transcript") else tuple([ActHypothesis(h.acts, h.score) for h in live.slu_hyps]),
        read_batch(turn.input.batch) if kind == "batch" and turn.input.batch else None,
    )


def _read_labels(file: Path, log: _Log[Any]) -> tuple[Label, ...]:
    labels = read_json(file, _LABEL_DECODER, MAX_CALL_BYTES)
    if labels.session_id not in (None, log.session_id):
        raise InputError(file, "session-id", f"is {labels.session_id!r}, but the log's is {log.session_id!r}")
    if len(labels.turns) != len(log.turns):
        raise InputError(file, "turns", f"has {len(labels.turns)} turns, but the log has {len(log.turns)}")
    return tuple(
        [
            Label(
                turn.goal_labels,
                turn.requested_slots,
                turn.method_label,
                turn.transcription,
                turn.semantics.json,
            )
            for turn in labels.turns
        ]
    )
