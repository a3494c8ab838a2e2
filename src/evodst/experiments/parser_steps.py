"""The steps that fit and score parsers, and that describe the corpora."""

from collections.abc import Sequence

from msgspec import Struct

from evodst.core.dialogue import Dialogue, InputKind
from evodst.experiments import parsers
from evodst.experiments.corpora import Challenge, Role
from evodst.experiments.estimates import Estimate, estimates
from evodst.experiments.lab import Lab, silent
from evodst.experiments.parsers import RULE_KIND, Growth, Way
from evodst.experiments.steps import Step
from evodst.formats.modelfile import ModelFile
from evodst.learning.extend import Source
from evodst.learning.fit_parser import ParserPlan, fit_parser
from evodst.learning.train import Options, Prepared, parser_family, prepare
from evodst.scoring.corpus_stats import corpus_stats


class Rates(Struct, frozen=True):
    calls: int
    rates: dict[str, Estimate]


def prepared(lab: Lab, kind: str, input_kind: InputKind) -> Prepared:
    """DSTC2's training calls and a parser for them, which all the kinds of a family share."""
    domain, options = lab.domain("dstc2"), Options(kind=kind, input=input_kind, seed=lab.plan.seed)
    return lab.once(
        fitting_team(kind, input_kind),
        lambda: prepare(domain, lab.labelled("dstc2 training", input_kind), [], options, silent),
    )


def fitting_team(kind: str, input_kind: InputKind) -> str:
    return f"fit {parser_family(kind)} to {input_kind}"


def growth_in(lab: Lab) -> Growth:
    source = Source("dstc2", lab.domain("dstc2"), lab.labelled("dstc2 training"))
    return Growth(lab.domain("dstc3"), lab.labelled("dstc3 seed"), source, lab.plan.seed, silent)


def dstc2_parser(input_kind: InputKind = "asr+slu") -> Step[ModelFile]:
    def make(lab: Lab) -> ModelFile:
        return parsers.as_model(prepared(lab, RULE_KIND, input_kind).parser, lab.domain("dstc2"))

    return Step(f"fit the parser to {input_kind}", "dstc2", ModelFile, make, team=fitting_team(RULE_KIND, input_kind))


def grown_parser(way: Way) -> Step[ModelFile]:
    start = dstc2_parser()

    def make(lab: Lab) -> ModelFile:
        return parsers.grown(start.result(lab.setup), way, growth_in(lab))

    return Step(f"grow the parser, {way}", "dstc3", ModelFile, make, (start,))


def error_rate_parser(percent: int) -> Step[ModelFile]:
    start = grown_parser("seed and DSTC2")

    def make(lab: Lab) -> ModelFile:
        return parsers.grown_at_error_rate(start.result(lab.setup), percent / 100, growth_in(lab))

    return Step(f"grow the parser, {percent}% errors", "dstc3", ModelFile, make, (start,))


def in_domain_parser() -> Step[ModelFile]:
    def make(lab: Lab) -> ModelFile:
        calls = [*lab.labelled("dstc3 seed", "asr"), *lab.labelled("in-domain training", "asr")]
        domain, plan = lab.domain("dstc3"), ParserPlan(kind=RULE_KIND, seed=lab.plan.seed, folds=0)
        return parsers.as_model(fit_parser(domain, calls, plan, silent)[0], domain)

    return Step("fit the in-domain parser", "dstc3", ModelFile, make)


def table_2_scores(row: str) -> Step[Rates]:
    way, rescores = parsers.TABLE_2[row]
    parser = grown_parser(way) if way else in_domain_parser()

    def make(lab: Lab) -> Rates:
        model = parser.result(lab.setup) if rescores else parsers.unrescored(parser.result(lab.setup))
        return parser_rates(lab, parsers.parsed(lab.domain("dstc3"), model, lab.calls("in-domain test", "asr")))

    return Step(f"score the parser, {row}", "dstc3", Rates, make, (parser,))


def parser_rates(lab: Lab, calls: Sequence[Dialogue]) -> Rates:
    return Rates(len(calls), parsers.parser_estimates(lab.domain("dstc3"), calls, lab.plan.resamples, lab.plan.seed))


def corpus_rates(challenge: Challenge) -> Step[Rates]:
    """Table 2 of Henderson et al. They count all of DSTC2 for training, and the seed calls among the test calls."""

    def make(lab: Lab) -> Rates:
        roles: list[Role] = ["dstc2 training", "dstc2 test"]
        if challenge == "dstc3":
            roles = ["dstc3 test"] if lab.is_rebuilt("dstc3 test") else ["dstc3 seed", "dstc3 test"]

        def measure(some: Sequence[Dialogue]) -> dict[str, float | None]:
            stats = corpus_stats(lab.domain(challenge), some)
            return {name: getattr(stats, name) for name in ("goal_changes", "word_error_rate", "parser_fscore")}

        calls = [call for role in roles for call in lab.calls(role)]
        return Rates(len(calls), estimates(calls, measure, lab.plan.resamples, lab.plan.seed))

    return Step(f"describe {challenge}", challenge, Rates, make)
