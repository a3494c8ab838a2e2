"""Labels for calls that have none: later turns show what earlier ones meant."""

from collections.abc import Sequence

from msgspec import structs

from evodst.core.acts import pairs_of, slot_in_question
from evodst.core.belief import Belief, top_value
from evodst.core.dialogue import Dialogue, Label
from evodst.core.evidence import Evidence
from evodst.core.members import flat_belief, flat_domain, multiple_slots
from evodst.model.live import Tracker

_SETTLED = 0.9  # A belief this high comes from a value that was clear, confirmed or repeated.
_LIKELY = 0.7
_HINTED = 0.03


def model_labelled(tracker: Tracker, dialogue: Dialogue) -> Dialogue:
    """The call with a goal label on each turn that the tracker is sure of, now or in hindsight."""
    steps, multiple = list(tracker.steps(dialogue)), multiple_slots(tracker.domain)
    evidence = [said for said, _ in steps]
    beliefs = [flat_belief(belief, multiple) for _, belief in steps]
    by_slot = {slot: _in_hindsight(slot, beliefs, evidence) for slot in flat_domain(tracker.domain).slots}
    labels = []
    for turn in range(len(beliefs)):
        found = {slot: values[turn] for slot, values in by_slot.items()}
        is_sure = all(p >= _LIKELY for _, p in found.values())
        labels.append(Label({slot: value for slot, (value, _) in found.items() if value} if is_sure else None))
    return structs.replace(dialogue, labels=tuple(labels))


def _in_hindsight(slot: str, beliefs: Sequence[Belief], evidence: Sequence[Evidence]) -> list[tuple[str | None, float]]:
    """Each turn's value and its probability. A settled value goes back to its first, misheard mention."""
    tops = [top_value(belief.slots.get(slot, {})) for belief in beliefs]
    found = list(tops)
    for settled, (value, p) in enumerate(tops):
        if (
            value is None
            or p < _SETTLED
            or (settled and tops[settled - 1][0] == value and tops[settled - 1][1] >= _SETTLED)
        ):
            continue
        first = settled
        for turn in range(settled - 1, -1, -1):
            held, sure = tops[turn]
            next_prompt = evidence[turn + 1].system_acts
            # A value that was settled, or that the system couldn't serve, was really changed and not misheard.
            if held not in (None, value) and (sure >= _SETTLED or (slot, held) in pairs_of(next_prompt, "canthelp")):
                break
            asked_again = slot_in_question(evidence[turn].system_acts) == slot == slot_in_question(next_prompt)
            if beliefs[turn].slots.get(slot, {}).get(value, 0.0) >= _HINTED or (asked_again and held is not None):
                first = turn
        found[first:settled] = [(value, p)] * (settled - first)
    return found
