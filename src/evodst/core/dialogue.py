"""Turns, their labels, and whole calls."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from evodst.core.acts import Act, ActHypothesis

InputKind = Literal["asr", "slu", "asr+slu", "batch", "transcript"]
"""What a model is given, of all that a DSTC log holds."""

ValueLists = dict[str, dict[str, tuple[str, ...]]]
"""By slot: its values, with their synonyms."""

_RANK_DECAY = 0.4  # An unscored hypothesis is taken to be this likely, next to the one above it.


class Hypothesis(Struct, frozen=True, gc=False):
    """One entry of a recogniser's n-best list."""

    text: str
    score: float | None = None
    words: tuple[tuple[str, float], ...] = ()
    """Each word and its confidence, where the recogniser gave them."""


class Batch(Struct, frozen=True):
    """The output of an offline recogniser."""

    hypotheses: tuple[Hypothesis, ...] = ()
    network: tuple[dict[str, float], ...] = ()
    """A confusion network: the words' probabilities at each position, with "" for no word."""


class Turn(Struct, frozen=True):
    """A system prompt and the user's reply."""

    user: tuple[Hypothesis, ...] = ()
    system: str = ""
    system_acts: tuple[Act, ...] = ()
    slu: tuple[ActHypothesis, ...] = ()
    batch: Batch | None = None
    interrupted: bool = False
    set: dict[str, tuple[str, ...]] = {}
    """One value for each slot, or for a `multiple` slot any number."""
    clear: tuple[str, ...] = ()
    exclude: dict[str, tuple[str, ...]] = {}
    values: ValueLists = {}
    """Slots' values from now on, in place of the domain's."""
    active: tuple[str, ...] | None = None


class Label(Struct, frozen=True):
    """The truth about a turn. None marks what nobody labelled."""

    goal: dict[str, str] | None = None
    """A list of values is flat here, as `core.members` explains."""
    requested: tuple[str, ...] | None = None
    method: str | None = None
    transcript: str | None = None
    semantics: tuple[Act, ...] | None = None
    rejected: tuple[str, ...] | None = None


UNLABELLED = Label()


class Dialogue(Struct, frozen=True):
    id: str
    turns: tuple[Turn, ...]
    labels: tuple[Label, ...]
    """One for each turn. They stand apart from the turns so that no tracker can see them."""
    now: datetime | None = None
    caller: str | None = None


def probabilities(hypotheses: Sequence[Hypothesis]) -> list[float]:
    """Each hypothesis's probability. They sum to at most 1, and the remainder is "something else"."""
    given = [hypothesis.score for hypothesis in hypotheses if hypothesis.score is not None]
    spare = max(0.0, 1 - sum(given)) if given else float("inf")
    weights: list[float] = []
    for hypothesis in hypotheses:
        if hypothesis.score is None:
            guess = min(weights[-1] * _RANK_DECAY if weights else 1.0, spare * (1 - _RANK_DECAY))
            spare -= guess
            weights.append(guess)
        else:
            weights.append(hypothesis.score)
    total = sum(weights)
    return [weight / total for weight in weights] if total > 1 else weights
