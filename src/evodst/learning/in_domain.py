"""The choices that `evodst train evo` makes: its parser's settings, its recipe and its starting weights."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.formats.modelfile import read_model
from evodst.learning.calls import Fitted, ParsedCall, Progress
from evodst.learning.echoes import learn_echoes
from evodst.learning.fit_evo import Recipe, fit_evo
from evodst.learning.lanes import encode
from evodst.model.catalogue import DEFAULT_FILE

_IN_DOMAIN = Recipe(members=3, min_steps=200)
_ENOUGH_ALONE = 1000  # Calls. With fewer, evo starts from the default model; with more it does better from the rule.


def parser_settings(domain: Domain, dialogues: Sequence[Dialogue]) -> dict[str, Any]:
    return {"tied": True, "tuples_share": 1.0, "joint": True, "echoes": learn_echoes(domain, dialogues)}


def fit_in_domain(
    fitting: Sequence[ParsedCall], held_out: Sequence[ParsedCall], seed: int, progress: Progress
) -> Fitted:
    start = None if len(fitting) >= _ENOUGH_ALONE else read_model(DEFAULT_FILE).part("tracker")[1]
    encoded = [list(map(encode, calls)) for calls in (fitting, held_out)]
    is_text = all(len(turn.user) < 2 for call in fitting for turn in call.dialogue.turns)
    # In text, a value that no candidate holds is an unknown wording. It is no reason to doubt the known ones.
    recipe = structs.replace(_IN_DOMAIN, unheard_weight=0.02) if is_text else _IN_DOMAIN
    return fit_evo(encoded[0], encoded[1], recipe, seed, progress, start)
