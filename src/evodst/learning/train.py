"""From labelled calls to a model file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, structs

from evodst.core.dialogue import Dialogue, InputKind
from evodst.core.domain import Domain
from evodst.core.errors import UsageError
from evodst.core.evidence import track_call
from evodst.core.members import flat_domain
from evodst.formats.modelfile import ModelFile
from evodst.learning.calls import Fitted, ParsedCall, Progress, assembled, summary_of
from evodst.learning.constraints import load_constraints
from evodst.learning.examples import held_out_places
from evodst.learning.feasible import feasible_polynomials
from evodst.learning.fit_cmbp import fit_cmbp
from evodst.learning.fit_design import RECIPES, fit_design
from evodst.learning.fit_lambdamart import fit_lambdamart
from evodst.learning.fit_parser import ParserPlan, fit_parser, parsed_by
from evodst.learning.fit_rpn import fit_rpn
from evodst.learning.in_domain import fit_in_domain, parser_settings
from evodst.model.trained import READING_WORDS, model_from
from evodst.parsing.words import Tagger
from evodst.scoring.featured import Featured, featured
from evodst.trackers.lambdamart import import_lightgbm

KINDS = ("evo", "rpn", "cmbp", "cmbp-int", "bayes", "kadlec", "maxent", "dnn", "crf", "rnn", "lambdamart")


class Options(Struct, frozen=True, kw_only=True):
    kind: str
    input: InputKind = "asr"
    seed: int = 0
    order: int = 3
    constraints: Path | None = None
    structure: Literal["basic", "complex"] = "complex"
    features: Literal["six", "rich"] = "rich"


class Prepared(Struct, frozen=True):
    """A fitted parser, and calls with its evidence. Any kind of the same `parser_family` can be fitted to it."""

    family: str
    input: InputKind
    parser: Fitted
    fitting: Sequence[ParsedCall]
    held_out: Sequence[ParsedCall]
    calls: int
    """How many calls the parser learned from."""
    turns: int


def parser_family(kind: str) -> str:
    """Kinds of one family can share a `Prepared`, if they are to have the same input."""
    return "evo" if kind == "evo" else "tuples"


def train(
    domain: Domain,
    dialogues: Sequence[Dialogue],
    dev: Sequence[Dialogue],
    options: Options,
    progress: Progress,
    sources: Sequence[str] = (),
) -> tuple[ModelFile, Featured | None]:
    """The model, and its score on `dev` or on calls held out from `dialogues`. `sources` names the calls' files."""
    return fit_prepared(domain, prepare(domain, dialogues, dev, options, progress), options, progress, sources)


def prepare(
    domain: Domain, dialogues: Sequence[Dialogue], dev: Sequence[Dialogue], options: Options, progress: Progress
) -> Prepared:
    """Fit the parser, and parse `dialogues` out of fold. `dev` is held out, or else a tenth of `dialogues`."""
    if options.constraints:  # Fail now, and not after the parser's training.
        feasible_polynomials(load_constraints(options.constraints), options.order)
    if options.kind == "lambdamart":
        import_lightgbm()
    family = parser_family(options.kind)
    settings = parser_settings(domain, dialogues) if options.kind == "evo" else {}
    if options.input == "slu":  # There are no words to learn from.
        parser = Fitted(settings, {})
        parsed = parsed_by(family, parser, domain, dialogues)
    else:
        plan = ParserPlan(kind=family, seed=options.seed, settings=settings)
        parser, parsed = fit_parser(domain, dialogues, plan, progress)
    held = set() if dev else held_out_places(dialogues, options.seed)
    fitting = [call for place, call in enumerate(parsed) if place not in held]
    held_out = parsed_by(family, parser, domain, dev) if dev else [parsed[place] for place in sorted(held)]
    turns = sum(len(dialogue.turns) for dialogue in dialogues)
    return Prepared(family, options.input, parser, fitting, held_out, len(dialogues), turns)


def fit_prepared(
    domain: Domain, prepared: Prepared, options: Options, progress: Progress, sources: Sequence[str] = ()
) -> tuple[ModelFile, Featured | None]:
    """Fit a tracker: the model, and its score on the held-out calls. Its input is that of `prepared`."""
    if parser_family(options.kind) != prepared.family:
        raise UsageError(f"{options.kind} can't be fitted to calls that were prepared for {prepared.family}")
    fitting, held_out = (_as_read_by(options.kind, domain, calls) for calls in (prepared.fitting, prepared.held_out))
    parts = {
        "parser": prepared.parser,
        "tracker": _fit_tracker(flat_domain(domain), fitting, held_out, options, progress),
        "domain": summary_of(domain),
    }
    training = {
        "domain": domain.name,
        "language": domain.language,
        "data": list(sources),
        "calls": prepared.calls,
        "turns": prepared.turns,
        "seed": options.seed,
    }
    model = assembled(options.kind, prepared.input, parts, training)
    return model, _score(flat_domain(domain), model, held_out) if held_out else None


def _as_read_by(kind: str, domain: Domain, calls: Sequence[ParsedCall]) -> Sequence[ParsedCall]:
    """With the word features of a kind that has any. They have no weights, so they need no folds."""
    if kind not in READING_WORDS:
        return calls
    tagger = Tagger(flat_domain(domain))
    return [structs.replace(c, evidence=list(map(tagger.with_clues, c.dialogue.turns, c.evidence))) for c in calls]


def _fit_tracker(
    domain: Domain, fitting: Sequence[ParsedCall], held_out: Sequence[ParsedCall], options: Options, progress: Progress
) -> Fitted:
    if options.kind == "evo":
        return fit_in_domain(fitting, held_out, options.seed, progress)
    if options.kind == "lambdamart":
        return fit_lambdamart(domain, fitting, held_out, options.seed, progress)
    if options.kind in RECIPES:
        return fit_design(options.kind, domain, fitting, held_out, options.features, options.seed, progress)
    shared: dict[str, Any] = {"order": options.order, "constraints": options.constraints, "progress": progress}
    if options.kind == "rpn":
        return fit_rpn(domain, fitting, held_out, structure=options.structure, seed=options.seed, **shared)
    return fit_cmbp(domain, fitting, held_out, seed=options.seed, real=options.kind == "cmbp", **shared)


def _score(domain: Domain, model: ModelFile, calls: Sequence[ParsedCall]) -> Featured:
    rule = model_from(model).rule(domain)
    return featured(domain, ((call.dialogue, track_call(rule, call.evidence)) for call in calls), schedule=1)
