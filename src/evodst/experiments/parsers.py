"""The parsers that Yu et al. compare: four in Table 2 (section 6.1), and six in Table 3 (section 6.2.2)."""

from collections.abc import Sequence
from random import Random
from typing import Literal

from msgspec import Struct, structs

from evodst.core.acts import Act, ActHypothesis
from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.experiments.estimates import Estimate, estimates
from evodst.formats.modelfile import ModelFile
from evodst.learning import variants
from evodst.learning.calls import Fitted, Progress, assembled, summary_of
from evodst.learning.extend import Source, extend
from evodst.learning.fit_parser import ParserPlan, fit_parser
from evodst.learning.generate import generate_calls
from evodst.learning.mishearing import learn_confusions
from evodst.learning.patterns import mine_patterns
from evodst.model.live import Tracker
from evodst.model.trained import model_from
from evodst.numeric.polynomial import FEATURES, FOCUS, monomials
from evodst.parsing.combine import averaged
from evodst.scoring.parser_scores import parser_scores
from evodst.trackers.cmbp import coefficients
from evodst.trackers.valuewise import COMPONENTS

Way = Literal["seed alone", "seed and DSTC2", "simulated"]
"""How a parser is grown to the new domain."""

TABLE_2: dict[str, tuple[Way | None, bool]] = {
    "seed alone": ("seed alone", False),
    "seed and DSTC2": ("seed and DSTC2", False),
    "simulated": ("simulated", False),
    "rescored": ("simulated", True),
    "in-domain": (None, False),
}
"""For each row: how its parser is grown (None: it is fitted to the new domain's calls), and whether it rescores."""

RULE_KIND = "cmbp-int"
_GENERATED_CALLS = 900


class Growth(Struct, frozen=True):
    """All that may be used to reach the new domain."""

    domain: Domain
    seed_calls: Sequence[Dialogue]
    source: Source
    seed: int
    progress: Progress


def grown(start: ModelFile, way: Way, growth: Growth) -> ModelFile:
    sources = [growth.source]
    if way == "seed alone":  # With no parser to grow from and no source, the seed calls are all that it sees.
        start, sources = _without(start, "parser."), []
    simulate = way == "simulated"
    return extend(start, growth.domain, growth.seed_calls, sources, growth.seed, growth.progress, simulate).model


def grown_at_error_rate(start: ModelFile, rate: float, growth: Growth) -> ModelFile:
    """Table 3's Train parser: it goes on learning from generated calls, all misheard at this word error rate."""
    domain, source, random = growth.domain, growth.source, Random(growth.seed)
    patterns = mine_patterns(source.domain, source.dialogues, domain) + mine_patterns(domain, growth.seed_calls, domain)
    confusions, expected = learn_confusions(source.dialogues), variants.expected_words(domain)
    generated = generate_calls(domain, min(_GENERATED_CALLS, len(source.dialogues)), random, patterns)
    calls = [*growth.seed_calls, *(variants.misheard(call, confusions, rate, random, expected) for call in generated)]
    old = Fitted(*start.part("parser"))
    settings = {"synonyms": old.settings.get("synonyms", {})}
    plan = ParserPlan(kind=RULE_KIND, seed=growth.seed, folds=0, settings=settings, start=old)
    return as_model(fit_parser(domain, calls, plan, growth.progress)[0], domain)


def as_model(parser: Fitted, domain: Domain) -> ModelFile:
    """A parser as a model of its own, which tracks by the focus rule."""
    rule = Fitted({"order": 2}, dict.fromkeys(COMPONENTS, coefficients(FOCUS, monomials(FEATURES, 2))))
    return assembled(RULE_KIND, "asr+slu", {"parser": parser, "tracker": rule, "domain": summary_of(domain)}, {})


def unrescored(model: ModelFile) -> ModelFile:
    return _without(model, "parser.rescoring")


def _without(model: ModelFile, prefix: str) -> ModelFile:
    tensors = {name: array for name, array in model.tensors.items() if not name.startswith(prefix)}
    return ModelFile(model.header, tensors)


def parsed(domain: Domain, model: ModelFile, calls: Sequence[Dialogue]) -> list[Dialogue]:
    """The calls, with the model's hypotheses in place of their words."""
    tracker = Tracker(domain, model_from(model))
    return [_holding(call, [evidence.hypotheses for evidence in tracker.parse(call)]) for call in calls]


def wordless(calls: Sequence[Dialogue]) -> list[Dialogue]:
    """The calls, with only the hypotheses that they have."""
    return [_holding(call, [turn.slu for turn in call.turns]) for call in calls]


def combined(ours: Sequence[Dialogue], theirs: Sequence[Dialogue]) -> list[Dialogue]:
    """Table 3's Combined parser: the plain average of two parsers' hypotheses for the same calls."""
    return [
        _holding(call, [averaged(a.slu, b.slu) for a, b in zip(call.turns, other.turns, strict=True)])
        for call, other in zip(ours, theirs, strict=True)
    ]


def _holding(call: Dialogue, hypotheses: Sequence[tuple[ActHypothesis, ...]]) -> Dialogue:
    turns = (structs.replace(turn, user=(), slu=slu) for turn, slu in zip(call.turns, hypotheses, strict=True))
    return structs.replace(call, turns=tuple(turns))


def parser_estimates(
    domain: Domain, calls: Sequence[Dialogue], resamples: int = 1000, seed: int = 0
) -> dict[str, Estimate]:
    """`precision`, `recall`, `fscore` and `ice` of the hypotheses that the calls hold."""

    def measure(some: Sequence[Dialogue]) -> dict[str, float | None]:
        turns: list[tuple[Sequence[ActHypothesis], Sequence[Act]]] = [
            (turn.slu, label.semantics)
            for call in some
            for turn, label in zip(call.turns, call.labels, strict=True)
            if label.semantics is not None
        ]
        return structs.asdict(parser_scores(domain, turns))

    return estimates(calls, measure, resamples, seed)


def gap_closed(fscores: dict[str, float], row: str) -> float | None:
    """The share of the way from the paper's Seed-train, which is DSTC2 and the seed calls, to in-domain."""
    floor, ceiling = fscores["seed and DSTC2"], fscores["in-domain"]
    return (fscores[row] - floor) / (ceiling - floor) if ceiling > floor else None
