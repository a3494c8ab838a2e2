"""Faults that scoring goes on from, and then tells of."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.core.errors import InputError
from evodst.formats.trackfile import OverfullError
from evodst.formats.validation import label_faults

_OVERFULL = "Distributions above 1 were divided by their sums"  # As in the official scorer.
_STRAY = "Labels outside the domain were scored as they stand, so no tracker can match them"


class Notices(Struct):
    """A `Report` that counts those faults, and raises any other."""

    found: dict[str, tuple[int, InputError]] = {}
    """For each kind: how many there were, and the first."""

    def __call__(self, fault: InputError) -> None:
        if not isinstance(fault, OverfullError):
            raise fault
        self._add(_OVERFULL, 1, fault)

    def watching_labels(self, dialogues: Iterable[Dialogue], domain: Domain, file: Path) -> Iterator[Dialogue]:
        for dialogue in dialogues:
            pairs = {pair for label in dialogue.labels if label.goal for pair in label.goal.items()}
            requested = {name for label in dialogue.labels for name in label.requested or ()}
            if not (all(domain.holds(*pair) for pair in pairs) and requested <= domain.requestable.keys()):
                for index, cause in label_faults(dialogue, domain):
                    self._add(_STRAY, 1, InputError(file, f"call {dialogue.id}, turns[{index}]", cause))
            yield dialogue

    def extend(self, later: "Notices") -> None:
        for kind, (count, first) in later.found.items():
            self._add(kind, count, first)

    def lines(self) -> list[str]:
        return [f"{kind}: {count}. The first: {first}" for kind, (count, first) in sorted(self.found.items())]

    def _add(self, kind: str, count: int, fault: InputError) -> None:
        before, first = self.found.get(kind, (0, fault))
        self.found[kind] = before + count, first
