"""A turn's fields, as given to `update`, in a dialogue file or over HTTP."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from datetime import date, time
from numbers import Real
from typing import Any, TypeVar

from evodst.core.acts import Act, ActHypothesis, Pair
from evodst.core.dialogue import Batch, Hypothesis, Turn
from evodst.core.errors import TurnError
from evodst.formats.files import TOO_DEEP
from evodst.formats.limits import MAX_ACTS, MAX_CHARACTERS, MAX_HYPOTHESES, past
from evodst.formats.recognisers.replies import read_reply
from evodst.formats.recognisers.vendors import is_web_speech_list
from evodst.formats.recognisers.weighing import from_log_scores as from_log_scores

T = TypeVar("T")
_Scalar = str | int | float | date | time

_SEQUENCE = (list, tuple)  # A union would be built anew for each entry.
_ROUNDING = 1e-6  # Logged probabilities can be a hair above 1.
_NOT_WORDS = ("!null", "<s>", "</s>")


def read_turn(fields: Mapping[str, Any]) -> Turn:
    """Validate a turn. Keys that are not a turn's are ignored, and None is the same as absent."""
    try:
        return within_limits(_turn(fields))
    except RecursionError:
        raise TurnError(f"the turn is {TOO_DEEP}") from None


def within_limits(turn: Turn) -> Turn:
    offline = turn.batch.hypotheses if turn.batch else ()
    for place, listed in (("user", turn.user), ("slu", turn.slu), ("batch", offline)):
        if len(listed) > MAX_HYPOTHESES:
            raise TurnError(f"{place}: the list is {past(MAX_HYPOTHESES, 'hypotheses')}")
    for place, hypotheses in (("user", turn.user), ("batch", offline)):
        for hypothesis in hypotheses:
            if len(hypothesis.text) > MAX_CHARACTERS:
                raise TurnError(f"{place}: a hypothesis is {past(MAX_CHARACTERS, 'characters')}")
    if len(turn.system) > MAX_CHARACTERS:
        raise TurnError(f"system: the prompt is {past(MAX_CHARACTERS, 'characters')}")
    if count_acts(turn) > MAX_ACTS:
        raise TurnError(f"the turn is {past(MAX_ACTS, 'acts')}")
    return turn


def count_acts(turn: Turn) -> int:
    """An act counts once for each of its pairs."""
    lists = (turn.system_acts, *[hypothesis.acts for hypothesis in turn.slu])
    return sum([len(act.slots) or 1 for acts in lists for act in acts])


def _turn(fields: Mapping[str, Any]) -> Turn:
    user, system = fields.get("user"), fields.get("system")
    if not isinstance(system, str | None):
        raise TurnError(f"system: expected text, not {_kind(system)}")
    if not isinstance(interrupted := fields.get("interrupted"), bool | None):
        raise TurnError(f"interrupted: expected true or false, not {_kind(interrupted)}")
    return Turn(
        user=_mended((Hypothesis(user),) if isinstance(user, str) else _heard(user)),
        system=_whole(system or ""),
        system_acts=read_acts(fields.get("system_acts"), "system_acts"),
        slu=_scaled(_each(fields.get("slu"), "slu", _act_hypothesis)),
        batch=None if fields.get("batch") is None else read_batch(fields["batch"]),
        interrupted=bool(interrupted),
        set=_by_slot(fields.get("set"), "set", _values),
        clear=_values(fields.get("clear"), "clear"),
        exclude=_by_slot(fields.get("exclude"), "exclude", _values),
        values=_by_slot(fields.get("values"), "values", _listed),
        active=None if fields.get("active") is None else _values(fields["active"], "active"),
    )


def _whole(text: str) -> str:
    """Half of a character, as JSON's escapes allow and as a cut emoji leaves, can't be matched or saved."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _mended(hypotheses: tuple[Hypothesis, ...]) -> tuple[Hypothesis, ...]:
    return tuple([h if h.text.isascii() else Hypothesis(_whole(h.text), h.score, h.words) for h in hypotheses])


def _heard(user: object) -> tuple[Hypothesis, ...]:
    """An n-best list, or a recogniser's whole reply."""
    if is_web_speech_list(user) or (type(user) is not list and isinstance(user, Mapping)):
        return tuple(read_reply(user, "user"))
    return _each(user, "user", _hypothesis)


def _by_slot(edits: object, place: str, read: Callable[[Any, str], T]) -> dict[str, T]:
    if edits is None:
        return {}
    if not isinstance(edits, Mapping):
        raise TurnError(f"{place}: expected a mapping from slots to values, not {_kind(edits)}")
    return {str(slot): read(given, f"{place}.{slot}") for slot, given in edits.items()}


def _values(given: object, place: str) -> tuple[str, ...]:
    """One value, or a list of them."""
    return tuple(dict.fromkeys(_each([given] if isinstance(given, _Scalar) else given, place, _value)))


def _value(given: object, place: str) -> str:
    if not isinstance(given, _Scalar):
        raise TurnError(f"{place}: expected a value, not {_kind(given)}")
    return value_text(given)


def _listed(given: object, place: str) -> dict[str, tuple[str, ...]]:
    """A list of values, or a mapping from each to its synonyms."""
    if isinstance(given, Mapping):
        return {value_text(value): _values(synonyms, f"{place}.{value}") for value, synonyms in given.items()}
    return dict.fromkeys(_values(given, place), ())


def read_acts(acts: object, place: str) -> tuple[Act, ...]:
    return _each([acts] if isinstance(acts, str | Act) else acts, place, _act)


def value_text(value: object) -> str:
    """A value as the domain would spell it: 4 is "4", and True is "true"."""
    if isinstance(value, time):
        return value.isoformat("minutes")
    return json.dumps(value) if isinstance(value, bool) else _whole(str(value))


def read_batch(batch: Any) -> Batch:
    """An offline n-best list and confusion network, in the shape of DSTC logs."""
    try:
        listed = batch.get("asr-hyps", [])
        scores = [float(hypothesis["score"]) for hypothesis in listed]
        if not all(map(math.isfinite, scores)):
            raise ValueError
        hypotheses = from_log_scores([_whole(str(hypothesis["asr-hyp"])) for hypothesis in listed], scores)
        return Batch(hypotheses, tuple(_arcs(position["arcs"]) for position in batch.get("cnet", [])))
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        raise TurnError("batch: expected 'asr-hyps' and 'cnet', as in a DSTC log") from None


def _arcs(arcs: list[dict[str, Any]]) -> dict[str, float]:
    words: dict[str, float] = {}
    for arc in arcs:
        word = "" if arc["word"].lower() in _NOT_WORDS else arc["word"]
        words[word] = words.get(word, 0.0) + math.exp(min(0.0, arc["score"]))
    return words


def _kind(value: object) -> str:
    return f"{type(value).__name__} {value!r:.40}"


def _each(items: object, place: str, read: Callable[[Any, str], T]) -> tuple[T, ...]:
    if items is None:
        return ()
    if type(items) is not list and (isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable)):
        raise TurnError(f"{place}: expected a list, not {_kind(items)}")
    return tuple([read(item, f"{place}[{index}]") for index, item in enumerate(items)])


def _probability(score: object, place: str) -> float:
    if type(score) is not float:
        if isinstance(score, bool) or not isinstance(score, Real):
            raise TurnError(f"{place}: expected a probability, not {_kind(score)}")
        score = float(max(-1e300, min(1e300, score))) if isinstance(score, int) else float(score)
    if not 0 <= score <= 1 + _ROUNDING:
        raise TurnError(f"{place}: the probability {score} is outside [0, 1]")
    return score if score < 1 else 1.0


def _hypothesis(entry: Any, place: str) -> Hypothesis:
    text: object
    score = words = None
    if isinstance(entry, _SEQUENCE) and len(entry) == 2:
        text, score = entry
    elif isinstance(entry, Mapping):
        text, score, words = entry.get("text"), entry.get("score"), entry.get("words")
    elif isinstance(entry, Hypothesis):
        return entry
    else:
        text = entry
    if not isinstance(text, str):
        raise TurnError(f"{place}: expected text, (text, probability) or a 'text' key, not {_kind(entry)}")
    return Hypothesis(
        text,
        None if score is None else _probability(score, place),
        _each(words, f"{place}.words", _word) if words else (),
    )


def _word(entry: Any, place: str) -> tuple[str, float]:
    if not isinstance(entry, Mapping) or not isinstance(entry.get("word"), str):
        raise TurnError(f"{place}: expected 'word' and 'confidence', not {_kind(entry)}")
    confidence = entry.get("confidence")
    return _whole(entry["word"]), 1.0 if confidence is None else _probability(confidence, place)


def _act(entry: Any, place: str) -> Act:
    if isinstance(entry, str):
        try:
            return Act.parse(_whole(entry))
        except TurnError as error:
            raise TurnError(f"{place}: {error}") from None
    if isinstance(entry, Act):
        entry = {"act": entry.act, "slots": entry.slots}
    if not isinstance(entry, Mapping) or not isinstance(entry.get("act"), str):
        raise TurnError(f"{place}: expected an act such as 'request(area)' or an 'act' key, not {_kind(entry)}")
    slots = entry.get("slots")
    return Act(
        _whole(entry["act"]), _each(slots.items() if isinstance(slots, Mapping) else slots, f"{place}.slots", _pair)
    )


def _pair(entry: Any, place: str) -> Pair:
    if not isinstance(entry, _SEQUENCE) or len(entry) != 2 or not isinstance(entry[0], str):
        raise TurnError(f"{place}: expected [slot, value], not {_kind(entry)}")
    return _whole(entry[0]), value_text(entry[1])


def _act_hypothesis(entry: Any, place: str) -> ActHypothesis:
    if isinstance(entry, ActHypothesis):
        return entry
    if not isinstance(entry, Mapping) or "acts" not in entry:
        raise TurnError(f"{place}: expected 'acts' and 'score', not {_kind(entry)}")
    score = entry.get("score")
    return ActHypothesis(
        read_acts(entry["acts"], f"{place}.acts"), 1.0 if score is None else _probability(score, place)
    )


def _scaled(hypotheses: tuple[ActHypothesis, ...]) -> tuple[ActHypothesis, ...]:
    total = sum(hypothesis.score for hypothesis in hypotheses)
    if total <= 1 + _ROUNDING:
        return hypotheses
    return tuple(ActHypothesis(hypothesis.acts, hypothesis.score / total) for hypothesis in hypotheses)
