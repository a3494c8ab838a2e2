"""Learning which words of a system's prompts repeat what the user asked for.

"There are two moderately priced places" settles an earlier, vague "not too dear", in whatever language each was said.
"""

from collections import Counter
from collections.abc import Sequence

from evodst.core.acts import Pair
from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.core.members import nested_pairs
from evodst.parsing.prompt_clues import Echoes
from evodst.parsing.text import split

_DOUBT = 2  # Calls that are counted against each word, so that a rare one proves little.
_SURELY = 0.55
_LIFT = 2.0  # How many times likelier the word must make its value.


def learn_echoes(domain: Domain, dialogues: Sequence[Dialogue]) -> Echoes:
    # A sensitive slot's values must not end up in a model file, even if the prompts read them back.
    sensitive = {name for name, slot in domain.slots.items() if slot.sensitive}
    listed = {name for name, slot in domain.slots.items() if slot.type == "list"} - sensitive
    goals = (label.goal or {} for dialogue in dialogues for label in dialogue.labels)
    secrets = {value for goal in goals for name, value in nested_pairs(goal, domain) if name in sensitive}
    hidden = {word for value in secrets for word in split(value).words}
    said, held, together = Counter[str](), Counter[Pair](), Counter[tuple[str, Pair]]()
    for dialogue in dialogues:
        heard: dict[str, set[Pair]] = {}
        for turn, before in zip(dialogue.turns[1:], dialogue.labels, strict=False):
            # Acts that carry values say more than the words can.
            if before.goal is not None and all(act.act == "request" for act in turn.system_acts):
                wanted = {pair for pair in before.goal.items() if pair[0] in listed}
                for word in filter(str.isalpha, split(turn.system).words):
                    heard.setdefault(word, wanted)
        said.update(heard.keys() - hidden)
        held.update(set().union(*heard.values()))
        together.update((word, pair) for word, pairs in heard.items() if word not in hidden for pair in pairs)
    echoes: dict[str, list[tuple[str, str, float]]] = {}
    for (word, pair), count in sorted(together.items()):
        share = count / (said[word] + _DOUBT)
        if share >= max(_SURELY, _LIFT * held[pair] / len(dialogues)):
            echoes.setdefault(word, []).append((*pair, round(share, 2)))
    return echoes
