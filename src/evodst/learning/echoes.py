"""Learning which words of a system's prompts repeat what the user asked for.

"There are two moderately priced places" settles an earlier, vague "not too dear", in whatever language each was said.
"""

from collections import Counter
from collections.abc import Sequence

from evodst.core.acts import Pair
from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.parsing.text import split

_DOUBT = 2  # Calls that are counted against each word, so that a rare one proves little.
_SURELY = 0.55
_LIFT = 2.0  # How many times likelier the word must make its value.


def learn_echoes(domain: Domain, dialogues: Sequence[Dialogue]) -> dict[str, list[tuple[str, str, float]]]:
    """For each telling word: slots and values, each with the share of the word's calls whose goal held it."""
    # A sensitive slot's values must not be tied to words in a model file.
    listed = {name for name, slot in domain.slots.items() if slot.type == "list" and not slot.sensitive}
    said, held, together = Counter[str](), Counter[Pair](), Counter[tuple[str, Pair]]()
    for dialogue in dialogues:
        goals: dict[str, set[Pair]] = {}
        for turn, before in zip(dialogue.turns[1:], dialogue.labels, strict=False):
            # Acts that carry values say more than the words can.
            if before.goal is not None and all(act.act == "request" for act in turn.system_acts):
                for word in filter(str.isalpha, split(turn.system).words):
                    goals.setdefault(word, {pair for pair in before.goal.items() if pair[0] in listed})
        said.update(goals.keys())
        held.update(set().union(*goals.values()))
        together.update((word, pair) for word, pairs in goals.items() for pair in pairs)
    echoes: dict[str, list[tuple[str, str, float]]] = {}
    for (word, pair), count in sorted(together.items()):
        share = count / (said[word] + _DOUBT)
        if share >= max(_SURELY, _LIFT * held[pair] / len(dialogues)):
            echoes.setdefault(word, []).append((*pair, round(share, 2)))
    return echoes
