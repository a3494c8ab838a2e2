"""Any source of dialogues, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from evodst.core.dialogue import Dialogue, InputKind
from evodst.core.errors import InputError, Report, TurnError, raise_fault
from evodst.formats import dstc, jsonl, woz
from evodst.formats.domains import Domain
from evodst.formats.sheets.dialogues import needs_domain, read_call
from evodst.formats.sheets.layout import CallRows, call_rows
from evodst.formats.sheets.table import SUFFIXES

T = TypeVar("T")

SHARE = 64
"""Calls that a worker takes at a time."""


def in_shares(entries: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(entries)
    return iter(lambda: list(islice(rest, SHARE)), [])


class Corpus(ABC):
    """Calls, read one at a time. An entry is a small handle on a call, which a worker process can load."""

    defines_schedule_2 = False
    """Outside DSTC logs only some turns may have `slu`, as from a keypad, and schedule 2 would drop the rest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.resolve().stem

    @abstractmethod
    def entries(self) -> Iterator[Any]: ...

    @abstractmethod
    def load(self, entry: Any, kind: InputKind, with_labels: bool, report: Report = raise_fault) -> Dialogue:
        """One call. `kind` chooses from what a DSTC log holds; other formats give their turns whole."""

    @abstractmethod
    def place(self, entry: Any) -> str:
        """Where a call stands, for a message."""

    @abstractmethod
    def turn_place(self, entry: Any, index: int) -> tuple[Path, str]:
        """The file that holds a turn's label, and the place in it."""

    def shares(self) -> Iterator[Iterable[Any]]:
        """The entries, `SHARE` at a time, in a form that is cheap to send to a worker."""
        return in_shares(self.entries())

    def absolute(self) -> "Corpus":
        """The same calls, from any working folder."""
        return type(self)(self.path.absolute())

    def dialogues(self, kind: InputKind = "asr+slu", with_labels: bool = True) -> Iterator[Dialogue]:
        dialogue = None
        for entry in self.entries():
            yield (dialogue := self.load(entry, kind, with_labels))
        if dialogue is None:
            raise InputError(self.path, "", "holds no calls")

    @contextmanager
    def placing(self, dialogue: Dialogue) -> Iterator[None]:
        """Say which file and call a tracker's refusal of a turn is about."""
        try:
            yield
        except TurnError as error:
            raise InputError(self.path, f"call {dialogue.id}", str(error)) from None

    def has_slu(self) -> bool:
        """Whether any turn has a parser's hypotheses."""
        return any(turn.slu for dialogue in self.dialogues("slu", with_labels=False) for turn in dialogue.turns)

    def domain_file(self) -> Path:
        """The domain that goes with these calls when the user names none."""
        folder = self.path if self.path.is_dir() else self.path.parent
        for name in ("domain.yaml", "domain.yml", "domain.json"):
            if (folder / name).is_file():
                return folder / name
        raise InputError(self.path, "", "found no domain.yaml or ontology that goes with it; give --domain")


class DstcCorpus(Corpus):
    """A `.flist`, or a folder of calls."""

    defines_schedule_2 = True

    def __init__(self, path: Path, dataroot: Path | None = None) -> None:
        super().__init__(path)
        self.dataroot = dataroot

    def absolute(self) -> Corpus:
        return DstcCorpus(self.path.absolute(), self.dataroot and self.dataroot.absolute())

    def entries(self) -> Iterator[Path]:
        return iter(dstc.calls_under(self.path) if self.path.is_dir() else dstc.listed_calls(self.path, self.dataroot))

    def load(self, entry: Path, kind: InputKind, with_labels: bool, report: Report = raise_fault) -> Dialogue:
        return dstc.read_call(entry, kind, with_labels)

    def place(self, entry: Path) -> str:
        return str(entry)

    def turn_place(self, entry: Path, index: int) -> tuple[Path, str]:
        return entry / "label.json", f"turns[{index}]"

    def domain_file(self) -> Path:
        found = dstc.find_ontologies(self.path)
        # Both challenges may be unpacked into one layout; "dstc3_seed" goes with "ontology_dstc3".
        named = [file for file in found if self.name.startswith(file.stem.removeprefix("ontology_"))]
        with suppress(ValueError):
            (only,) = named or found
            return only
        return super().domain_file()


class JsonlCorpus(Corpus):
    def entries(self) -> Iterator[tuple[int, bytes]]:
        return jsonl.numbered_lines(self.path)

    def shares(self) -> Iterator[Iterable[tuple[int, bytes]]]:
        return jsonl.line_shares(self.path, SHARE)

    def load(
        self, entry: tuple[int, bytes], kind: InputKind, with_labels: bool, report: Report = raise_fault
    ) -> Dialogue:
        return jsonl.read_line(self.path, *entry, with_labels, report)

    def place(self, entry: tuple[int, bytes]) -> str:
        return f"line {entry[0]}"

    def turn_place(self, entry: tuple[int, bytes], index: int) -> tuple[Path, str]:
        return self.path, f"line {entry[0]}, turns[{index}]"


class CsvCorpus(Corpus):
    """A spreadsheet rewrites dates, numbers and flags, so reading a slot's column takes the domain."""

    def __init__(self, path: Path, domain: Path | None = None) -> None:
        super().__init__(path)
        self.given_domain = domain

    def absolute(self) -> Corpus:
        return CsvCorpus(self.path.absolute(), self.given_domain and self.given_domain.absolute())

    def entries(self) -> Iterator[CallRows]:
        return call_rows(self.path)

    def load(self, entry: CallRows, kind: InputKind, with_labels: bool, report: Report = raise_fault) -> Dialogue:
        domain = self._domain if needs_domain(entry, with_labels) else None
        return read_call(self.path, entry, domain, with_labels, report)

    def place(self, entry: CallRows) -> str:
        return f"line {entry.rows[0][0]}"

    def turn_place(self, entry: CallRows, index: int) -> tuple[Path, str]:
        return self.path, f"line {entry.rows[index][0]}"

    @cached_property
    def _domain(self) -> Domain | None:
        """A missing or faulty domain is reported by the command that needs it."""
        with suppress(InputError):
            return Domain.load(self.given_domain or self.domain_file())
        return None


class WozCorpus(Corpus):
    def entries(self) -> Iterator[tuple[int, bytes]]:
        return iter(woz.numbered_dialogues(self.path))

    def load(
        self, entry: tuple[int, bytes], kind: InputKind, with_labels: bool, report: Report = raise_fault
    ) -> Dialogue:
        return woz.read_dialogue(self.path, *entry, with_labels, report)

    def place(self, entry: tuple[int, bytes]) -> str:
        return f"[{entry[0]}]"

    def turn_place(self, entry: tuple[int, bytes], index: int) -> tuple[Path, str]:
        return self.path, f"[{entry[0]}].dialogue[{index}]"

    def domain_file(self) -> Path:
        if found := woz.find_ontology(self.path):
            return found
        next(self.dialogues(with_labels=False))  # If this is some other JSON, that is the fault to name.
        return super().domain_file()


def open_corpus(path: Path, dataroot: Path | None = None, domain: Path | None = None) -> Corpus:
    """`domain` is the file that the user named, if any."""
    if not path.exists():
        raise InputError(path, "", "No such file or directory")
    if path.is_dir() or path.suffix.lower() == ".flist":
        return DstcCorpus(path, dataroot)
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return JsonlCorpus(path)
    if path.suffix.lower() == ".json":
        return WozCorpus(path)
    if path.suffix.lower() in SUFFIXES:
        return CsvCorpus(path, domain)
    cause = "not dialogues: expected a .jsonl or .csv file, a DSTC .flist, a folder of DSTC calls or a WOZ .json file"
    raise InputError(path, "", cause)
