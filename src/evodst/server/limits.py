"""The most that a request may hold. Turns run on the event loop, so these also bound how long one can hold it."""

from collections.abc import Mapping
from typing import Any

from evodst.core.dialogue import Turn
from evodst.core.errors import EvodstError
from evodst.formats.limits import MAX_NESTING as MAX_NESTING
from evodst.formats.turns import count_acts

MAX_BODY = 2**20
MAX_STATE = MAX_BODY // 2  # So that a reply's state always fits in the next request.
MAX_HYPOTHESES = 100
MAX_TEXT_WORDS = 2_000
MAX_TEXT_CHARACTERS = 15_000
MAX_TURN_WORDS = 20_000
MAX_ACTS = 1_000
MAX_VALUES = 5_000
MAX_VALUE_CHARACTERS = 500


class TooLargeError(EvodstError):
    """A request is past a stated limit."""


def check(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TooLargeError(f"too many {what}: the limit is {limit:,}")


def check_nesting(fields: dict[str, Any]) -> None:
    level: list[Any] = [fields]
    depth = 0
    while level:
        check(depth := depth + 1, MAX_NESTING, "levels of nesting")
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]


def check_turn(turn: Turn) -> None:
    offline, network = (turn.batch.hypotheses, turn.batch.network) if turn.batch else ((), ())
    check(max(len(turn.user), len(turn.slu), len(offline)), MAX_HYPOTHESES, "hypotheses in a list")
    texts = [turn.system, *[hypothesis.text for hypothesis in (*turn.user, *offline)]]
    check(max(map(len, texts)), MAX_TEXT_CHARACTERS, "characters in a hypothesis or prompt")
    words = [len(text.split()) for text in texts]
    check(max([*words, len(network), *[len(h.words) for h in turn.user]]), MAX_TEXT_WORDS, "words in a text")
    check(sum(words) + sum(map(len, network)), MAX_TURN_WORDS, "words in a turn")
    acts = [*turn.system_acts, *[act for hypothesis in turn.slu for act in hypothesis.acts]]
    check(count_acts(turn), MAX_ACTS, "acts in a turn")
    edits = [value for values in (*turn.set.values(), *turn.exclude.values()) for value in values]
    _check_values(edits + [value for act in acts for _, value in act.slots])
    check_lists(turn.values)


def check_lists(lists: Mapping[str, Mapping[str, tuple[str, ...]]]) -> None:
    _check_values([text for listed in lists.values() for value in listed for text in (value, *listed[value])])


def _check_values(values: list[str]) -> None:
    check(len(values), MAX_VALUES, "values and synonyms")
    check(max(map(len, values), default=0), MAX_VALUE_CHARACTERS, "characters in a value")
