"""A tracked call, laid out as the plain data that `parts.js` draws."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from evodst.core.acts import Pair
from evodst.core.belief import Belief, Distribution, top_value
from evodst.core.dialogue import Dialogue, Label, probabilities
from evodst.core.domain import MASK
from evodst.core.errors import TurnError
from evodst.model.live import Tracker
from evodst.model.masking import Masker
from evodst.model.reasons import Reason
from evodst.viewer.pages import WORTH_SHOWING
from evodst.viewer.privacy import PublicTurn, as_list, labelled_values, public_turns, secret_values

_DIGITS = 3
Data = dict[str, Any]


class _Step(NamedTuple):
    belief: Belief
    reasons: dict[Pair, Reason]
    """The latest for each value."""


class _Privacy(NamedTuple):
    masker: Masker
    turns: Sequence[PublicTurn]
    secrets: set[str]

    def value(self, slot: str, value: str) -> str:
        known = self.masker.domain.slots.get(slot)
        is_secret = value in self.secrets and (known is None or known.is_open)
        return MASK if slot in self.masker.sensitive or is_secret else value


def shown_call(readings: Sequence[tuple[Tracker, Dialogue]], masker: Masker) -> Data:
    """Track a call with each model, as that model reads it, and mask it."""
    steps = [_tracked(tracker, dialogue) for tracker, dialogue in readings]
    runs = [(dialogue, [step.belief for step in own]) for (_, dialogue), own in zip(readings, steps, strict=True)]
    privacy = _Privacy(masker, public_turns(runs, masker), secret_values(runs, masker))
    dialogue = readings[0][1]
    turns = [
        _words(public)
        | {
            "labelled": label.goal is not None,
            "beliefs": [_belief(own[index], label, public, privacy) for own in steps],
        }
        for index, (public, label) in enumerate(zip(privacy.turns, dialogue.labels, strict=True))
    ]
    # Judged here, since masked values all look alike to the page.
    differs = any(a.belief.goal != b.belief.goal for own in steps[1:] for a, b in zip(steps[0], own, strict=True))
    return {"id": dialogue.id, "turns": turns, "differs": differs}


def _tracked(tracker: Tracker, dialogue: Dialogue) -> list[_Step]:
    call = tracker.start(dialogue.now, read_clock=False)
    steps = []
    for index, turn in enumerate(dialogue.turns):
        try:
            belief = call.apply(turn)
        except TurnError as error:
            raise TurnError(f"turns[{index}]: {error}") from None
        pairs = ((slot, value) for slot, values in belief.slots.items() for value in values)
        steps.append(_Step(belief, {pair: reason for pair in pairs for reason in call.explain(*pair)[-1:]}))
    return steps


def _words(public: PublicTurn) -> Data:
    turn = public.turn
    edits = [
        f"{name} {slot}={', '.join(values)}"
        for name, by_slot in (("set", turn.set), ("exclude", turn.exclude), ("values", turn.values))
        for slot, values in by_slot.items()
    ]
    edits += [f"clear {slot}" for slot in turn.clear]
    edits += [] if turn.active is None else [f"active: {', '.join(turn.active) or 'no slot'}"]
    return {
        "system": turn.system + " (interrupted)" * turn.interrupted,
        "acts": " ".join(map(str, turn.system_acts)),
        "edits": "; ".join(edits),
        "heard": [(h.text, round(p, _DIGITS)) for h, p in zip(turn.user, probabilities(turn.user), strict=True)],
        "slu": [(" ".join(map(str, h.acts)) or "(no act)", round(h.score, _DIGITS)) for h in turn.slu],
        "transcript": public.transcript,
    }


def _belief(step: _Step, label: Label, public: PublicTurn, privacy: _Privacy) -> Data:
    belief, goal = step.belief, step.belief.goal
    truth = labelled_values(label, privacy.masker.domain)
    rows = []
    for slot in {**belief.slots, **truth}:
        held, wanted = as_list(goal.get(slot, [])), truth.get(slot, [])
        values = [
            {"value": privacy.value(slot, value), "p": p, "held": value in held}
            | _reason(step.reasons.get((slot, value)), privacy.value(slot, value) == MASK, privacy)
            for value, p in _likely(belief.slots.get(slot, {}), held + wanted)
        ]
        row: Data = {"slot": slot, "values": values}
        if label.goal is not None:
            row |= {"label": [privacy.value(slot, value) for value in wanted], "wrong": sorted(held) != wanted}
        if values or wanted or held:
            rows.append(row)
    method = top_value(belief.method)[0]
    return {
        "rows": rows,
        "rejected": [
            (slot, MASK if public.is_masked else privacy.value(slot, rejection.words), rejection.reason)
            for slot, rejection in belief.rejected.items()
        ],
        "requested": _likely(belief.requested),
        "method": None if method == "none" else method,
    }


def _reason(reason: Reason | None, is_secret: bool, privacy: _Privacy) -> Data:
    if reason is None:
        return {}
    is_hidden = is_secret or privacy.turns[reason.turn - 1].is_masked
    words, prompt = (MASK, "") if is_hidden else (reason.words, reason.prompt)
    before, after = round(reason.before, _DIGITS), round(reason.after, _DIGITS)
    return {"reason": {"turn": reason.turn, "words": words, "prompt": prompt, "before": before, "after": after}}


def _likely(values: Distribution, kept: Sequence[str] = ()) -> list[tuple[str, float]]:
    ranked = sorted(values.items(), key=lambda entry: -entry[1])
    return [(value, round(p, _DIGITS)) for value, p in ranked if p >= WORTH_SHOWING or value in kept]
