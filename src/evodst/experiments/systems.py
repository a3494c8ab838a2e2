"""The trackers that the papers compare, and the steps that fit them to DSTC2 and score them on each test set."""

from collections.abc import Sequence
from time import thread_time
from typing import Literal

from msgspec import Struct, structs

from evodst.core.belief import Belief
from evodst.core.dialogue import UNLABELLED, Dialogue, InputKind, Turn
from evodst.core.evidence import Context, Evidence, Parser, parse_call
from evodst.experiments import parsers
from evodst.experiments.corpora import Challenge, Role, challenge_of
from evodst.experiments.estimates import Outcome, outcome_of
from evodst.experiments.lab import Lab, Setup, silent
from evodst.experiments.parser_steps import dstc2_parser, fitting_team, grown_parser, growth_in, prepared
from evodst.experiments.steps import Step
from evodst.formats.modelfile import ModelFile
from evodst.learning.adapt_rnn import adapted
from evodst.learning.calls import Fitted, assembled
from evodst.learning.train import Options, fit_prepared, parser_family
from evodst.model.catalogue import BASELINES, BUILT_IN, Model, load_model
from evodst.model.live import Tracker
from evodst.model.trained import READING_WORDS, model_from
from evodst.parsing.words import WordParser
from evodst.scoring.oracle import oracle_beliefs
from evodst.trackers.lambdamart import import_lightgbm


class System(Struct, frozen=True):
    kind: str
    type: Literal["rule", "generative", "discriminative", "mixed"] | None = None
    """Its row in Table 1 of Yu et al."""
    input: InputKind = "asr+slu"
    features: Literal["six", "rich"] = "rich"


SYSTEMS = {name: System(name, input="slu") for name in BASELINES} | {
    "maxconf+parser": System("maxconf", "rule"),
    "hwu+parser": System("hwu", "rule"),
    "kadlec": System("kadlec", "rule"),
    "bayes": System("bayes", "generative"),
    "maxent": System("maxent", "discriminative"),
    "dnn-six": System("dnn", "discriminative", features="six"),
    "dnn": System("dnn", "discriminative"),
    "crf": System("crf", "discriminative"),
    "rnn": System("rnn", "discriminative"),
    "rnn+adapted": System("rnn"),
    "lambdamart": System("lambdamart", "discriminative", input="batch"),
    "cmbp-int": System("cmbp-int", "mixed"),
    "cmbp": System("cmbp", "mixed"),
    "rpn": System("rpn", "mixed"),
    "evo": System("evo"),
}
TRAINED = tuple(name for name, system in SYSTEMS.items() if system.kind not in BUILT_IN)

_TESTS: dict[Challenge, Role] = {"dstc2": "dstc2 test", "dstc3": "dstc3 test"}


def scores(setup: Setup, challenge: Challenge, names: Sequence[str]) -> dict[str, Step[Outcome]]:
    """For those of the named systems that the run includes."""
    chosen = [name for name in names if name in BASELINES or setup.includes(SYSTEMS[name].kind)]
    if "lambdamart" in chosen:
        import_lightgbm()  # A missing extra is reported now, and not halfway through the run.
    return {name: _adapted_score() if name == "rnn+adapted" else _score(name, challenge) for name in chosen}


def oracle_score() -> Step[Outcome]:
    def make(lab: Lab) -> Outcome:
        return judged(lab, "dstc3 test", [oracle_beliefs(call) for call in lab.calls("dstc3 test")])

    return Step("score the oracle on dstc3", "dstc3", Outcome, make, team="score on dstc3, slu")


def judged(lab: Lab, role: Role, beliefs: Sequence[Sequence[Belief]]) -> Outcome:
    """Schedule 2 follows the log's own hypotheses, whatever the tracker read. Rebuilt calls have none."""
    pairs, schedule = list(zip(lab.calls(role), beliefs, strict=True)), 1 if lab.is_rebuilt(role) else 2
    return outcome_of(lab.domain(challenge_of(role)), pairs, schedule, lab.plan.resamples, lab.plan.seed)


def _fit(name: str) -> Step[ModelFile]:
    system = SYSTEMS[name]

    def make(lab: Lab) -> ModelFile:
        options = Options(kind=system.kind, input=system.input, seed=lab.plan.seed, features=system.features)
        calls = prepared(lab, system.kind, system.input)
        return fit_prepared(lab.domain("dstc2"), calls, options, silent, ["dstc2_train", "dstc2_dev"])[0]

    return Step(f"fit {name}", "dstc2", ModelFile, make, team=fitting_team(system.kind, system.input))


def _extend(name: str) -> Step[ModelFile]:
    start = _fit(name)

    def make(lab: Lab) -> ModelFile:
        return parsers.grown(start.result(lab.setup), "simulated", growth_in(lab))

    return Step(f"extend {name}", "dstc3", ModelFile, make, (start,))


def _parts(name: str, challenge: Challenge) -> tuple[Step[ModelFile] | None, Step[ModelFile] | None, InputKind]:
    """The steps that make a system's tracker and its parser, if they need making, and what the parser reads."""
    system = SYSTEMS[name]
    model = _fit(name) if name in TRAINED else None
    if name in BASELINES:
        return None, None, "slu"
    if model and parser_family(system.kind) != parser_family(parsers.RULE_KIND):
        own = model if challenge == "dstc2" else _extend(name)
        return own, own, system.input
    if challenge == "dstc3":
        return model, grown_parser("simulated"), "asr+slu"
    return model, dstc2_parser(system.input), system.input


def _score(name: str, challenge: Challenge) -> Step[Outcome]:
    (fit, parser, input_kind), role = _parts(name, challenge), _TESTS[challenge]
    team = f"score on {challenge}, {parser.name if parser else 'slu'}"

    def make(lab: Lab) -> Outcome:
        domain, calls = lab.domain(challenge), lab.calls(role, input_kind)

        def loaded(step: Step[ModelFile] | None) -> Model:
            return model_from(step.result(lab.setup)) if step else load_model(SYSTEMS[name].kind)

        remembering = lab.once(team, lambda: _Remembering(loaded(parser).parser(domain), calls))
        reader = WordParser(domain, remembering) if SYSTEMS[name].kind in READING_WORDS else remembering
        tracker = Tracker(domain, structs.replace(loaded(fit), parser=lambda _: reader))
        began = thread_time()
        beliefs = [tracker.track(call) for call in calls]
        seconds = (thread_time() - began) / sum(map(len, beliefs))
        outcome = judged(lab, role, beliefs)
        return structs.replace(outcome, seconds_a_turn=seconds, tally=outcome.tally if challenge == "dstc3" else None)

    return Step(f"score {name} on {challenge}", challenge, Outcome, make, tuple(filter(None, (fit, parser))), team)


def _adapted_score() -> Step[Outcome]:
    """Adaptation learns from what is believed later in a call, so it must not learn from a call that it tracks."""
    fit, parser = _fit("rnn"), grown_parser("simulated")

    def make(lab: Lab) -> Outcome:
        domain, calls, start = lab.domain("dstc3"), lab.calls("dstc3 test"), fit.result(lab.setup)
        reader, network = Fitted(*parser.result(lab.setup).part("parser")), Fitted(*start.part("tracker"))
        trackers = []
        for others in (calls[1::2], calls[::2]):
            unlabelled = [structs.replace(call, labels=(UNLABELLED,) * len(call.turns)) for call in others]
            parts = {"parser": reader, "tracker": adapted(domain, unlabelled, reader, network, lab.plan.seed, silent)}
            trackers.append(Tracker(domain, model_from(assembled("rnn", start.header.input, parts, {}))))
        return judged(lab, "dstc3 test", [trackers[place % 2].track(call) for place, call in enumerate(calls)])

    return Step("score rnn+adapted on dstc3", "dstc3", Outcome, make, (fit, parser))


class _Remembering:
    """A parser that has read these calls already, so that each tracker costs only its own time."""

    def __init__(self, parser: Parser, calls: Sequence[Dialogue]) -> None:
        self._parser, self._calls = parser, calls  # Held, so that no other turn gets the id of one of theirs.
        self._known: dict[int, tuple[Context, tuple[Context, Evidence]]] = {}
        for call in calls:
            list(parse_call(self, call))

    def parse(self, context: Context, turn: Turn) -> tuple[Context, Evidence]:
        known = self._known.get(id(turn))
        if known is None or known[0] != context:  # After a rejected value, the context follows the tracker's belief.
            known = self._known[id(turn)] = context, self._parser.parse(context, turn)
        return known[1]
