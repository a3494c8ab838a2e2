"""Models that come from files."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from evodst.core.domain import Domain
from evodst.core.errors import ModelError
from evodst.core.evidence import Parser
from evodst.formats.modelfile import ModelFile
from evodst.model.catalogue import Model
from evodst.numeric.arrays import Params
from evodst.parsing import clues, tuples, words
from evodst.parsing.given import GivenActs
from evodst.trackers import bayes, binary, cmbp, crf, evo, kadlec, lambdamart, rnn, rpn
from evodst.trackers.design import Designed

# For each kind: its tracker, and the module that knows its features and how to describe it.
_TRACKERS: dict[str, tuple[Any, Any]] = {
    "cmbp": (cmbp.Cmbp, cmbp),
    "cmbp-int": (cmbp.Cmbp, cmbp),
    "rpn": (rpn.Rpn, rpn),
    "evo": (evo.Evo, evo),
    "bayes": (partial(Designed, bayes.design), bayes),
    "kadlec": (partial(Designed, kadlec.design), kadlec),
    "maxent": (partial(Designed, binary.design), binary),
    "dnn": (partial(Designed, binary.design), binary),
    "crf": (partial(Designed, crf.design), crf),
    "rnn": (partial(Designed, rnn.design), rnn),
    "lambdamart": (lambdamart.LambdaMart, lambdamart),
}
READING_WORDS = ("rnn", "lambdamart")
"""The kinds whose tracker reads the words, beside the parser's acts."""


def features_of(kind: str) -> dict[str, int]:
    """The features that this release computes for a kind of model."""
    parsing = tuples.FEATURES_VERSION | (clues.FEATURES_VERSION if kind == "evo" else {})
    parsing |= words.FEATURES_VERSION if kind in READING_WORDS else {}
    return {**parsing, **_TRACKERS[kind][1].FEATURES_VERSION}


def parser_of(kind: str, domain: Domain, settings: Mapping[str, Any], tensors: Params) -> Parser:
    if kind == "evo":
        return clues.ClueParser(domain, settings, tensors)
    acts = tuples.TupleParser(domain, settings, tensors) if tensors else GivenActs(domain)
    return words.WordParser(domain, acts) if kind in READING_WORDS else acts


def model_from(file: ModelFile, name: object = "the model") -> Model:
    header = file.header
    if header.kind not in _TRACKERS or not header.features.items() <= features_of(header.kind).items():
        raise ModelError(f"{name}: this {header.kind!r} model needs a newer evodst")
    return Model(
        header.checksum or file.checksum(),
        header.input,
        _bound(partial(parser_of, header.kind), file, "parser"),
        _bound(_TRACKERS[header.kind][0], file, "tracker"),
        header.training.get("language"),
        needs_own_parser=header.kind in ("evo", *READING_WORDS),
    )


def formulas(file: ModelFile) -> dict[str, str]:
    """The update rule for each component of the belief."""
    described: dict[str, str] = _TRACKERS[file.header.kind][1].describe(*file.part("tracker"))
    return described


def _bound(maker: Any, file: ModelFile, part: str) -> Any:
    settings, tensors = file.part(part)
    # Widened once, here, and not each time that a call's own values need the model made afresh.
    tensors = {name: array.astype("float32") if array.dtype == "float16" else array for name, array in tensors.items()}
    return partial(maker, settings=settings, tensors=tensors)
