"""Dialogue acts, and the rules for what a hypothesis of them says."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from evodst.core.domain import NAME_SLOT
from evodst.core.errors import TurnError

Pair = tuple[str, str]
"""A slot and a value."""

THIS = "this"
"""The slot in "I don't mind": it stands for whichever the system asked about."""

_ACT = re.compile(r"([\w.-]+)\s*(?:\((.*)\))?", re.DOTALL)
_QUOTED = r"""=\s*(?:"[^"]*"|'[^']*')\s*(?=[,)]|$)"""
_PIECES = re.compile(rf"(?:{_QUOTED}|[^,])+")
_MARKS = re.compile(rf"{_QUOTED}|[()]|[\s,;|&]+")
_LOST_AT_COMMA = re.compile(r",(?:[^,]*=|\s*(?:,|$))|^[\"']")
_NAME = re.compile(r"[\w.-]+\s*(?:[(,;|&\n]|$)")


class Act(Struct, frozen=True, gc=False):
    """Such as `inform(food=thai)`. A request names its slot as the pair `("slot", "phone")`."""

    act: str
    slots: tuple[Pair, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Act":
        """Read `bye`, `request(phone)` or `inform(food=thai, area=north)`."""
        match = _ACT.fullmatch(text.strip())
        if not match:
            raise TurnError(f"{text!r:.200} is not an act such as 'request(area)' or 'inform(area=north)'")
        if text.count("(") > 1 and len(split_acts(text)) > 1:
            raise TurnError(f"{text!r:.200} is several acts; give them as a list")
        parts: list[list[str]] = []
        for piece in filter(str.strip, _PIECES.findall(match[2] or "")):
            if parts and "=" in parts[-1][0] and "=" not in piece:  # A value may hold a comma: "Portland, OR".
                parts[-1].append(piece)
            else:
                parts.append([piece])
        return cls(match[1], tuple([_pair(",".join(part)) for part in parts]))

    def __str__(self) -> str:
        parts = (value if slot == "slot" else f"{slot}={_quoted(value)}" for slot, value in self.slots)
        return f"{self.act}({', '.join(parts)})"


def split_acts(text: str) -> list[str]:
    """The acts in `hello; inform(food=thai) request(area)`."""
    text, acts, start, depth = text.strip().strip(",;|&"), [], 0, 0
    for mark in _MARKS.finditer(text):
        if mark[0] in "()":
            depth = max(0, depth + (1 if mark[0] == "(" else -1))
        if depth or mark[0] == "(" or mark[0][0] == "=":
            continue
        is_gap = mark[0] != ")"
        if _NAME.match(text, mark.end()) and (not is_gap or mark[0].strip(" ") or text[mark.start() - 1] == ")"):
            acts.append(text[start : mark.start() if is_gap else mark.end()])
            start = mark.end()
    return [*acts, text[start:]]


def _pair(part: str) -> Pair:
    slot, equals, value = (piece.strip() for piece in part.partition("="))
    if slot.endswith("!") and equals:
        raise TurnError(f"'!=' is not read in an act; use deny({slot[:-1].strip():.40}=...)")
    return (slot or THIS, _unquoted(value)) if equals else ("slot", slot)


def _quoted(value: str) -> str:
    """Only where `parse` would read the bare value as something else."""
    if value == _unquoted(value.strip()) and not _LOST_AT_COMMA.search(value):
        return value
    return f"'{value}'" if '"' in value else f'"{value}"'


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"" else value


class ActHypothesis(Struct, frozen=True, gc=False):
    """One reading of the user's turn, and its probability."""

    acts: tuple[Act, ...]
    score: float


def pairs_of(acts: Iterable[Act], *names: str) -> list[Pair]:
    """The pairs of all the acts that have one of these names."""
    return [pair for act in acts if act.act in names for pair in act.slots]


def slot_in_question(
    system_acts: Iterable[Act], names: tuple[str, ...] = ("request", "select", "expl-conf")
) -> str | None:
    """The slot that `this` stands for: that of the last system act with one of these names."""
    found = None
    for act in system_acts:
        if act.act in names and act.slots:
            slot, value = act.slots[0]
            found = value if slot == "slot" else slot
    return found


def method_of(acts: Sequence[Act]) -> str:
    """The search method that one hypothesis shows."""
    method = "none"
    for act in acts:
        if act.act == "reqalts":
            return "byalternatives"
        if act.act == "bye":
            method = "finished"
        elif act.act == "inform" and method in ("none", "byconstraints"):
            method = "byname" if any(slot == NAME_SLOT for slot, _ in act.slots) else "byconstraints"
    return method
