"""Trackers under less data and other parsers: Table 3 and Figures 5 to 7 of Yu et al. (sections 6.2.1 and 6.2.2).

Here a tracker reads a parser's hypotheses and no words, so that any tracker can have any parser.
"""

from collections.abc import Sequence

from msgspec import structs

from evodst.core.dialogue import Dialogue
from evodst.experiments import parsers
from evodst.experiments.corpora import Role, challenge_of
from evodst.experiments.estimates import Outcome
from evodst.experiments.lab import Lab, Setup, silent, with_lexicon
from evodst.experiments.parser_steps import Rates, error_rate_parser, grown_parser, parser_rates
from evodst.experiments.steps import Step
from evodst.experiments.systems import judged
from evodst.formats.modelfile import ModelFile
from evodst.learning.examples import within
from evodst.learning.train import Options, train
from evodst.model.live import Tracker
from evodst.model.trained import model_from

RULE = "hwu"
ORIGINAL = "original"
SLUS = (ORIGINAL, "train 25", "train 50", "combined 25", "combined 50", "transcript 50")
"""Table 3's rows. A number is the word error rate, in percent, of the generated calls that taught the parser."""


def studied(setup: Setup) -> list[str]:
    return [RULE, *filter(setup.includes, setup.plan.studied)]


def curve_sizes(setup: Setup) -> list[int]:
    pool = len(setup.corpora.calls["in-domain training"])
    return sorted({max(1, round(fraction * pool)) for fraction in setup.plan.fractions})


def curve_point(kind: str, size: int) -> Step[Outcome]:
    """A tracker that has learned from this many calls of the new domain, which its parser has never seen."""
    parser = grown_parser("simulated")

    def make(lab: Lab) -> Outcome:
        domain = lab.domain("dstc3")

        def parsed(role: Role) -> list[Dialogue]:
            return lab.once(("curve", role), lambda: parsers.parsed(domain, parser.result(lab.setup), lab.calls(role)))

        model = None if kind == RULE else _trained(lab, kind, "in-domain training", parsed("in-domain training")[:size])
        return _tracked(lab, model, "in-domain test", parsed("in-domain test"))

    name = f"score {kind} for the learning curve" + ("" if kind == RULE else f", {size} calls")
    return Step(name, "dstc3", Outcome, make, (parser,), "learning curve")


def slu_scores(slu: str) -> Step[Rates]:
    def make(lab: Lab) -> Rates:
        return parser_rates(lab, _under(lab, slu, "dstc3 test"))

    return Step(f"score the parser, {slu}", "dstc3", Rates, make, _needs(slu), _team(slu))


def slu_point(kind: str, taught_by: str, slu: str) -> Step[Outcome]:
    """A tracker that learned from one parser's hypotheses, scored on another's or the same one's."""
    fit = None if kind == RULE else _fit_under(kind, taught_by)

    def make(lab: Lab) -> Outcome:
        return _tracked(lab, fit.result(lab.setup) if fit else None, "dstc3 test", _under(lab, slu, "dstc3 test"))

    name = f"score {kind} under {slu}" + (f", fitted under {taught_by}" if fit else "")
    return Step(name, "dstc3", Outcome, make, (*_needs(slu), *filter(None, [fit])), _team(slu))


def _fit_under(kind: str, slu: str) -> Step[ModelFile]:
    """On DSTC2's test calls: they are training data for DSTC3, and the only ones that no parser has learned from."""

    def make(lab: Lab) -> ModelFile:
        return _trained(lab, kind, "dstc2 test", _under(lab, slu, "dstc2 test"))

    return Step(f"fit {kind} under {slu}", "dstc3", ModelFile, make, _needs(slu), _team(slu))


def _needs(slu: str) -> tuple[Step[ModelFile], ...]:
    return () if slu == ORIGINAL else (error_rate_parser(int(slu.split()[1])),)


def _team(slu: str) -> str:
    return f"under {slu.replace('combined', 'train')}"  # Those two share a parse.


def _under(lab: Lab, slu: str, role: Role) -> list[Dialogue]:
    """The calls, with one of Table 3's parsers' hypotheses in place of their words."""
    domain, (way, _, percent) = lab.domain(challenge_of(role)), slu.partition(" ")

    def chosen(calls: list[Dialogue]) -> list[Dialogue]:
        stride = -(-len(calls) // lab.plan.matched_calls) if role == "dstc2 test" else 1
        return calls[::stride]

    def make() -> list[Dialogue]:
        if way == "combined":
            return parsers.combined(_under(lab, f"train {percent}", role), _under(lab, ORIGINAL, role))
        if way != ORIGINAL:
            heard = chosen(lab.calls(role, "asr" if way == "train" else "transcript"))
            return parsers.parsed(domain, _needs(slu)[0].result(lab.setup), heard)
        if lab.is_rebuilt("dstc3 test") and not lab.is_rebuilt(role):  # The same parser must read both.
            return parsers.wordless(with_lexicon(domain, chosen(lab.calls(role, "asr"))))
        return parsers.wordless(chosen(lab.calls(role)))

    return lab.once((slu, role), make)


def _trained(lab: Lab, kind: str, role: Role, calls: Sequence[Dialogue]) -> ModelFile:
    domain, options = lab.domain(challenge_of(role)), Options(kind=kind, input="slu", seed=lab.plan.seed)
    return train(domain, within(domain, calls)[0], [], options, silent)[0]


def _tracked(lab: Lab, model: ModelFile | None, role: Role, calls: Sequence[Dialogue]) -> Outcome:
    tracker = Tracker(lab.domain("dstc3"), model_from(model) if model else RULE)
    return structs.replace(judged(lab, role, [tracker.track(call) for call in calls]), tally=None)
