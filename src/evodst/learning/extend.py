"""Growing a model to a new or larger domain (Yu et al., section 3.3)."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

import msgspec
from msgspec import Struct, structs

from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.formats.modelfile import ModelFile, read_model
from evodst.learning import variants
from evodst.learning.adapt_rnn import adapted
from evodst.learning.calls import Fitted, Progress, assembled, summary_of
from evodst.learning.examples import held_out_places, within
from evodst.learning.fit_evo import Recipe, fit_evo
from evodst.learning.fit_parser import ParserPlan, fit_parser
from evodst.learning.fit_tuples import ObservedCall, observed
from evodst.learning.generate import generate_calls
from evodst.learning.hindsight import model_labelled
from evodst.learning.lanes import encode
from evodst.learning.mishearing import Confusions, learn_confusions
from evodst.learning.optimise import Schedule
from evodst.learning.patterns import Pattern, mine_patterns, sort_of
from evodst.learning.synonyms import learn_synonyms
from evodst.model.catalogue import DEFAULT_FILE
from evodst.model.live import Tracker
from evodst.model.trained import model_from
from evodst.parsing.phrase_mining import with_synonyms
from evodst.scoring.featured import featured

_FINE_TUNING = Recipe(schedule=Schedule(epochs=3, rate=0.0005), members=2, min_steps=12)
_RELEARNING = Recipe(schedule=Schedule(epochs=6, rate=0.002, weight_decay=0.1), members=2, min_steps=60)
_GENERATED_CALLS = 900
_SOURCE_CALLS = 2000  # Of real speech, for the parser. With far fewer, it forgets the old domain.
_ENOUGH_TO_TIE = 5  # Real calls, for a general model. With fewer, it gains only synonyms.
_ENOUGH_TO_RETUNE = 40  # Real calls. With fewer, a tracker that was trained on real calls stays as it is.


class Source(Struct, frozen=True):
    """Labelled calls of the domain that is being extended."""

    name: str
    domain: Domain
    dialogues: Sequence[Dialogue]


class Extension(Struct, frozen=True):
    model: ModelFile
    facts: dict[str, str]
    """What is new, and what was learned from."""
    before: float | None = None
    """Joint accuracy on held-out calls, where there were enough."""
    after: float | None = None

    @property
    def is_worse(self) -> bool:
        return self.before is not None and self.after is not None and self.after < self.before


def extend(
    start: ModelFile,
    domain: Domain,
    dialogues: Sequence[Dialogue],
    sources: Sequence[Source],
    seed: int,
    progress: Progress,
    simulate: bool = True,
) -> Extension:
    """`dialogues` are in the new domain, labelled or not. If the result does worse on them, `start` is kept."""
    first = Tracker(domain, model_from(start))
    labelled, _ = within(domain, dialogues)
    held = held_out_places(labelled, seed)
    checks, real = [labelled[place] for place in sorted(held)], [d for p, d in enumerate(labelled) if p not in held]
    guessed = [model_labelled(first, d) for d in dialogues if all(label.goal is None for label in d.labels)]
    facts = _news(start, domain) | {"labelled calls": f"{len(real)}, and {len(checks)} held out"}
    sure = sum(label.goal is not None for dialogue in guessed for label in dialogue.labels)
    facts["unlabelled calls"] = f"{len(guessed)}, with {sure} turns model-labelled in hindsight"

    old_parser = Fitted(*start.part("parser"))
    synonyms = learn_synonyms(domain, real, old_parser.settings.get("synonyms", {}))
    facts["synonyms"] = (
        "; ".join(f"{v}: {', '.join(said)}" for by in synonyms.values() for v, said in by.items()) or "none"
    )
    known, random = with_synonyms(domain, synonyms), Random(seed)
    generated = []
    if simulate:
        progress("generating calls")
        patterns = _patterns(known, real, sources, facts)
        count = max(_GENERATED_CALLS // 4, _GENERATED_CALLS - len(real))
        generated = _recognised(generate_calls(known, count, random, patterns), known, sources, random)
    facts["generated calls"] = str(len(generated))

    is_general = not old_parser.tensors
    # With enough labels, a tracker that corrects the lexicon is taught to correct the classifiers instead.
    relearns = len(real) >= _ENOUGH_TO_RETUNE and not old_parser.settings.get("tuples_share")
    real += guessed
    retunes = start.header.kind == "evo" and len(real) >= (_ENOUGH_TO_TIE if is_general else _ENOUGH_TO_RETUNE)
    settings: dict[str, Any] = {"synonyms": synonyms, "tied": True}
    if start.header.kind == "evo":  # A tracker goes on with the rule that it was trained to correct.
        settings["joint"] = old_parser.settings.get("joint", False)
        settings["echoes"] = old_parser.settings.get("echoes", {})
        settings["tuples_share"] = 1.0 if relearns else old_parser.settings.get("tuples_share", 0.0)
    plan = ParserPlan(
        kind=start.header.kind,
        seed=seed,
        folds=3 if retunes else 0,
        settings=settings,
        start=None if is_general else old_parser,
        extra=[call for source in sources for call in _transferred(source, known, random)],
    )
    parser, parsed = fit_parser(domain, [*real, *generated], plan, progress)
    tracker = Fitted(*start.part("tracker"))
    if retunes:
        # Generated calls teach the parser only: a tracker that learns their made-up habits does worse on real ones.
        calls = list(map(encode, parsed[: len(real)]))
        recipe = _RELEARNING if relearns else _FINE_TUNING
        recipe = structs.replace(recipe, members=max(recipe.members, len(tracker.tensors["state"])))
        tracker = Fitted(tracker.settings, fit_evo(calls, [], recipe, seed, progress, tracker.tensors).tensors)
    if start.header.kind == "rnn":
        tracker = adapted(domain, guessed, old_parser, tracker, seed, progress)

    history = [
        *start.header.training.get("extended", []),
        {"domain": domain.name, "seed": seed, **facts, "synonyms": len(synonyms)},
    ]
    parts = {"parser": parser, "tracker": tracker, "domain": summary_of(domain)}
    input_kind = "asr+slu" if start.header.input == "slu" else start.header.input
    model = assembled(start.header.kind, input_kind, parts, start.header.training | {"extended": history})
    if not checks:
        return Extension(model, facts)
    result = Extension(model, facts, _accuracy(first, checks), _accuracy(Tracker(domain, model_from(model)), checks))
    return structs.replace(result, model=start) if result.is_worse else result


def _news(start: ModelFile, domain: Domain) -> dict[str, str]:
    known = start.header.settings.get("domain", {})
    added = {name: len(slot.values.keys() - set(known[name])) for name, slot in domain.slots.items() if name in known}
    return {
        "new slots": ", ".join(name for name in domain.slots if name not in known) or "none",
        "new values": ", ".join(f"{count} of {name}" for name, count in added.items() if count) or "none in old slots",
    }


def _patterns(
    domain: Domain, real: Sequence[Dialogue], sources: Sequence[Source], facts: dict[str, str]
) -> Counter[Pattern]:
    own = mine_patterns(domain, real, domain)
    old = sum((mine_patterns(source.domain, source.dialogues, domain) for source in sources), Counter[Pattern]())
    old_names = {name for source in sources for name in (*source.domain.slots, *source.domain.requestable)}
    sorts = Counter(sort_of(pattern, old_names, {*domain.slots, *domain.requestable}) for pattern in own | old)
    facts["patterns"] = ", ".join([*(f"{count} {sort}" for sort, count in sorted(sorts.items())), "the packaged ones"])
    # A few calls of the new domain must not be drowned by thousands of the old.
    boost = max(1, old.total() // max(1, 2 * own.total()))
    return old + Counter({pattern: count * boost for pattern, count in own.items()})


def _recognised(calls: list[Dialogue], domain: Domain, sources: Sequence[Source], random: Random) -> list[Dialogue]:
    """Generated calls as text, and as recognisers of several qualities might hear them."""
    confusions = learn_confusions(dialogue for source in sources for dialogue in source.dialogues)
    if not confusions.by_word:
        confusions = msgspec.convert(read_model(DEFAULT_FILE).part("errors")[0], Confusions)
    return variants.as_they_come(calls, domain, confusions, random)


def _transferred(source: Source, domain: Domain, random: Random) -> list[ObservedCall]:
    """Real calls of the old domain. Nobody labelled the new slots in them, so they say nothing of those."""
    some = random.sample(list(source.dialogues), min(len(source.dialogues), _SOURCE_CALLS))
    unlabelled = tuple(sorted(domain.slots.keys() - source.domain.slots.keys()))
    return [structs.replace(call, unlabelled=unlabelled) for call in observed(domain, some)]


def _accuracy(tracker: Tracker, dialogues: Sequence[Dialogue]) -> float | None:
    return featured(tracker.domain, ((d, tracker.track(d)) for d in dialogues), schedule=1).joint.acc
