"""Why a call believes what it does: the turns, and the words in them, that moved each value."""

from msgspec import Struct

from evodst.core.acts import Act, Pair
from evodst.core.belief import Belief
from evodst.core.dialogue import Turn
from evodst.core.domain import MASK, Domain
from evodst.core.evidence import Evidence

_NOTICEABLE = 0.02
_MAX_REASONS = 6  # For a value. The first is kept, as it says where the value came from.


class Reason(Struct, frozen=True, gc=False):
    turn: int
    """Counted from 1."""
    words: str
    """The words that gave the value, or else the whole reply, such as a "yes"."""
    prompt: str
    """The system's acts that named the value."""
    before: float
    after: float

    def __str__(self) -> str:
        answering = f" after {self.prompt}" if self.prompt else ""
        return f'turn {self.turn}: "{self.words}"{answering}, {self.before:.2f} -> {self.after:.2f}'


Reasons = dict[Pair, tuple[Reason, ...]]


def with_turn(
    reasons: Reasons, number: int, turn: Turn, evidence: Evidence, before: Belief, after: Belief, domain: Domain
) -> Reasons:
    """The reasons for the values that are still believed, with this turn's added."""
    updated: Reasons = {}
    naming: dict[Pair, list[Act]] = {}
    for act in evidence.system_acts:
        for pair in set(act.slots):
            naming.setdefault(pair, []).append(act)
    for slot, values in after.slots.items():
        earlier = before.slots.get(slot, {})
        for value, p in values.items():
            pair, was = (slot, value), earlier.get(value, 0.0)
            known = reasons.get(pair, ())
            if value not in earlier or abs(p - was) >= _NOTICEABLE:
                words = evidence.quotes.get(pair) or (turn.user[0].text if turn.user else "")
                prompt = " ".join(map(str, naming.get(pair, ())))
                if value in turn.set.get(slot, ()):
                    words, prompt = "", "set"
                elif domain.slots[slot].sensitive:
                    words, prompt = MASK, ""
                elif pair not in evidence.quotes and evidence.is_sensitive:  # The whole reply would give it away.
                    words = MASK
                known = (*known[:1], *known[1:][2 - _MAX_REASONS :], Reason(number, words, prompt, was, p))
            updated[pair] = known
    return updated
