"""What the system's turn tells the `evo` tracker: the slots that it asked about, and the values that it put."""

from collections.abc import Mapping, Sequence

from evodst.core.acts import pairs_of
from evodst.core.dialogue import Turn
from evodst.core.domain import DONTCARE, Domain
from evodst.numeric.hashing import NAMED, worded
from evodst.parsing.clue_table import ClueTable
from evodst.parsing.lexicon import Hearing
from evodst.parsing.situation import Situation
from evodst.parsing.text import split

Echoes = Mapping[str, Sequence[tuple[str, str, float]]]
"""For each telling word of a prompt: slots and values, with the share of its training calls whose goal held each."""


def add_acts(table: ClueTable, domain: Domain, turn: Turn, hearing: Hearing, offer_age: int) -> None:
    slots, situation, source = domain.slots, hearing.situation, "system" if turn.system_acts else "guessed"
    # A yes answers the last question, and not an offer that came before it.
    on_offer = () if pairs_of(situation.acts, "request") else situation.offered
    # Where the words are beyond doubt, the system can't have heard a value that we missed.
    is_certain = all(hypothesis.score == 1 for hypothesis in turn.user)
    is_silent = not any(reading.sentence.said.words for reading in hearing.readings)
    for act in situation.acts:
        for slot, value in act.slots if on_offer or act.act != "offer" else ():
            name = value if slot == "slot" else slot
            if name in slots:
                table.row(("goal", name))[worded(f"system {act.act} slot", is_word=False)] = 1.0
                if slot != "slot" and slots[name].holds(value):
                    # What a system's own acts report is evidence of what it heard. A passing mention is not.
                    is_put = act.act in ("expl-conf", "impl-conf", "select", "offer")
                    strength = 0.3 if is_put else 0.05 if source == "system" else 0.0
                    if is_certain and (is_silent or not is_put):
                        strength = 0.0
                    features = table.value(("goal", name), value, strength)
                    features[worded(f"{source} {act.act} value", is_word=False)] = 1.0
                    if is_certain and value not in situation.held.get(name, ()):
                        features[NAMED["never said"]] = 1.0
    for place, (slot, value) in enumerate(on_offer):
        features = table.value(("goal", slot), value, 0.2)
        features[NAMED[f"on offer for {min(offer_age, 2)}"]] = 1.0
        features[NAMED[f"offered at place {min(place, 2)}"]] = 1.0
        features[NAMED[f"on offer, {source}"]] = 1.0
        features[NAMED["share of offer"]] = 1 / len(situation.offered)
        features[NAMED["one of several options"]] = float(len(situation.options) > 1)
    for name in situation.asked:
        if name in slots:
            table.row(("goal", name))[NAMED["asked"]] = 1 / len(situation.asked)
            answers = ("true", "false") if slots[name].type == "boolean" else ()
            for value in (*answers, *([DONTCARE] if slots[name].dontcare else [])):
                table.value(("goal", name), value, 0.01)


def add_echoes(table: ClueTable, domain: Domain, prompt: str, situation: Situation, echoes: Echoes) -> None:
    """The values that the prompt's words went with in training."""
    for word in dict.fromkeys(split(prompt).words):
        for slot, value, share in echoes.get(word, ()):
            if domain.holds(slot, value) and situation.allows(slot):
                features = table.value(("goal", slot), value, 0.05)
                features[NAMED["echoed"]] = max(share, features.get(NAMED["echoed"], 0.0))
                features[worded(f"echoed by {word}")] = 0.6
