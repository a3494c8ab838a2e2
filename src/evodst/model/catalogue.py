"""Models by name."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from evodst.core.dialogue import InputKind
from evodst.core.domain import Domain
from evodst.core.errors import ModelError
from evodst.core.evidence import Parser, Rule
from evodst.parsing.given import GivenActs
from evodst.trackers.focus import Focus
from evodst.trackers.hwu import Hwu
from evodst.trackers.maxconf import MaxConf
from evodst.trackers.rule import FocusRule


class Model(Struct, frozen=True):
    """A parser and a tracker, each ready to be made for any domain."""

    fingerprint: str
    """Models with the same fingerprint can read each other's memory of a call."""
    input_kind: InputKind
    parser: Callable[[Domain], Parser]
    rule: Callable[[Domain], Rule[Any]]
    language: str | None = None
    """What it was trained on, where that is known."""
    needs_own_parser: bool = False


BASELINES: dict[str, Callable[[Domain], Rule[Any]]] = {
    "maxconf": MaxConf,
    "focus": Focus,
    "hwu": Hwu,
    "hwu-original": partial(Hwu, original=True),
}
DEFAULT_FILE = Path(__file__).parent.parent / "weights" / "default.safetensors"
BUILT_IN = ("default", "lexicon", *BASELINES)


def model_path(name: str | os.PathLike[str]) -> Path:
    return DEFAULT_FILE if name == "default" else Path(name)


def load_model(name: str | os.PathLike[str]) -> Model:
    if isinstance(name, str) and name in BASELINES:
        return Model(name, "slu", GivenActs, BASELINES[name])
    if name == "lexicon":
        from evodst.parsing.lexicon import LexiconParser

        return Model("lexicon", "asr", LexiconParser, FocusRule, "en")
    path = model_path(name)
    if not path.is_file():
        raise ModelError(f"{name}: no such model file; the built-in models are {', '.join(BUILT_IN)}")
    from evodst.formats.modelfile import read_model
    from evodst.model.trained import model_from

    return model_from(read_model(path), name)
