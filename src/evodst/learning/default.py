"""The recipe for the embedded `default` model. See the model card in docs/evo.md."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from joblib import Parallel, delayed

from evodst.core.dialogue import Dialogue, InputKind
from evodst.core.domain import Domain
from evodst.core.errors import InputError
from evodst.formats import domains
from evodst.formats.corpus import open_corpus
from evodst.formats.modelfile import ModelFile
from evodst.learning import variants
from evodst.learning.calls import Fitted, Progress, assembled
from evodst.learning.examples import within
from evodst.learning.fit_evo import Recipe, fit_evo
from evodst.learning.generate import generate_calls
from evodst.learning.lanes import EncodedCall, encode_calls, feature_counts
from evodst.learning.mishearing import Confusions, learn_confusions
from evodst.learning.optimise import Schedule
from evodst.parsing.clues import SLOT_SIZES, ClueParser
from evodst.parsing.text import split

RECIPE = Recipe(schedule=Schedule(epochs=5, rate=0.005, weight_decay=0.1), min_calls=10, members=3, width=56)
_SHARPNESS = 0.8  # Chosen on dstc2_dev, with a model that had not seen it.
_GENERATED = 120  # Calls for each service.
_PRACTICE = Path(__file__).with_name("practice")  # Domains with the kinds of slot that SGD lacks.
_PRACTICE_CALLS = 700
_DOMAIN_VERSIONS = 6
_USED_IN_DOMAIN = 2  # Calls.
_MOST_OF_A_SERVICE = 260  # Calls. Variety of domains matters more than the size of any one.


def build_default(
    corpora: Path, seed: int, progress: Progress, with_dev: bool = True, left_out: Collection[str] = ()
) -> ModelFile:
    """`corpora` holds `dstc2/` and `sgd-services/train/`. `left_out` names DSTC2 slots to train without."""
    by_domain, confusions, sources = training_calls(corpora, seed, with_dev, left_out)
    calls = list(chain.from_iterable(by_domain))
    progress(f"{len(calls)} calls")
    tracker = fit_evo(calls, [], RECIPE, seed, progress, barred=_domain_marks(by_domain))
    parts = {
        "parser": Fitted({}, {}),
        "tracker": Fitted({"sharpness": _SHARPNESS}, tracker.tensors),
        "errors": Fitted(msgspec.to_builtins(confusions), {}),
    }
    training = {
        "language": "en",
        "data": sources,
        "calls": len(calls),
        "turns": sum(call.length for call in calls),
        "seed": seed,
    }
    return assembled("evo", "asr", parts, training)


def _domain_marks(by_domain: Sequence[Sequence[EncodedCall]]) -> list[int]:
    """Features by which a network could tell which domain or slot it is in, and so learn habits that don't carry
    over: the wordings that a single domain has, and the length of a slot's list."""
    common = [keys[counts >= _USED_IN_DOMAIN] for keys, counts in map(feature_counts, by_domain)]
    keys, domain_counts = np.unique(np.concatenate(common), return_counts=True)
    return [*keys[(keys % 2 == 1) & (domain_counts == 1)].tolist(), *SLOT_SIZES]


def training_calls(
    corpora: Path, seed: int, with_dev: bool, left_out: Collection[str]
) -> tuple[list[list[EncodedCall]], Confusions, list[str]]:
    """The calls of each domain, the simulator's confusions, and the names of the sources."""
    config = corpora / "dstc2" / "scripts" / "config"
    lists = [config / f"dstc2_{name}.flist" for name in (("train", "dev") if with_dev else ("train",))]
    services = sorted(corpora.glob("sgd-services/train/*/dialogues.jsonl"))
    if not services:
        raise InputError(corpora, "", "has no sgd-services/train/*/dialogues.jsonl")
    ontology = domains.Domain.load(config / "ontology_dstc2.json")
    value_words = {word for slot in ontology.slots.values() for value in slot.values for word in split(value).words}
    confusions = learn_confusions(open_corpus(lists[0]).dialogues("asr"), value_words - {"the", "and", "of"})
    jobs = [delayed(_real)(path, confusions, seed, left_out) for path in lists]
    jobs += [delayed(_typed)(path, confusions, seed) for path in services]
    jobs += [delayed(_practised)(path, confusions, seed) for path in sorted(_PRACTICE.glob("*.yaml"))]
    parts = Parallel(n_jobs=-1, batch_size=1)(jobs)
    sources = [*(path.stem for path in lists), f"{len(services)} SGD train services", "generated calls"]
    return [list(chain.from_iterable(parts[: len(lists)])), *parts[len(lists) :]], confusions, sources


def _read(path: Path, kind: InputKind, left_out: Collection[str] = ()) -> tuple[Domain, list[Dialogue]]:
    corpus = open_corpus(path)
    domain: Domain = domains.Domain.load(corpus.domain_file())
    domain, dialogues = variants.without_slots(domain, list(corpus.dialogues(kind)), left_out)
    return domain, within(domain, dialogues)[0]


def _real(path: Path, confusions: Confusions, seed: int, left_out: Collection[str]) -> list[EncodedCall]:
    (domain, dialogues), random = _read(path, "batch", left_out), Random(f"{seed} {path.stem}")
    live, offline = zip(*map(variants.by_each_recogniser, dialogues), strict=True)
    parser = ClueParser(domain, {}, {})
    heard = encode_calls(parser, live)  # Real n-best lists are scarce, so these count twice.
    varied = (variant for dialogue in live for variant in _spoken(dialogue, domain, confusions, random))
    return heard + heard + encode_calls(parser, chain(offline, varied))


def _typed(path: Path, confusions: Confusions, seed: int) -> list[EncodedCall]:
    (domain, dialogues), random = _read(path, "asr"), Random(f"{seed} {path.parent.name}")
    chosen, calls = random.sample(dialogues, min(len(dialogues), _MOST_OF_A_SERVICE)), []
    for share in range(_DOMAIN_VERSIONS):  # Each share of the calls meets another version of the domain file.
        some = chosen[share::_DOMAIN_VERSIONS]
        version = variants.with_homonyms(domain, some, random) if share % 2 else domain
        version = variants.without_synonyms(version) if share == 0 else version
        varied = [v for dialogue in some for v in _written(dialogue, domain, confusions, random)]
        calls += encode_calls(ClueParser(version, {}, {}), varied)
    return calls + _generated(domain, _GENERATED, confusions, random)


def _practised(path: Path, confusions: Confusions, seed: int) -> list[EncodedCall]:
    return _generated(domains.Domain.load(path), _PRACTICE_CALLS, confusions, Random(f"{seed} {path.stem}"))


def _generated(domain: Domain, count: int, confusions: Confusions, random: Random) -> list[EncodedCall]:
    """Calls with the corrections, negations and choices that the corpora lack."""
    clean = generate_calls(domain, count, random)
    calls = variants.as_they_come(clean, domain, confusions, random)
    calls += [variants.with_rivals(call, clean, confusions, random) for call in clean[::3]]
    return encode_calls(ClueParser(domain, {}, {}), calls)


def _spoken(dialogue: Dialogue, domain: Domain, confusions: Confusions, random: Random) -> Iterator[Dialogue]:
    """A real call as other recognisers might have given it."""
    top = variants.top_only(dialogue)
    yield variants.without_acts(top) if random.random() < 0.15 else top
    if (draw := random.random()) < 0.3:
        yield variants.top_only(dialogue, scored=random.random() < 0.7, by_word=random.random() < 0.6)
    elif draw < 0.4:
        yield variants.unscored(dialogue, random.randint(2, 6))
    elif draw < 0.5:
        yield variants.shortened(dialogue, random.randint(2, 3))
    if random.random() < 0.5:
        yield variants.transcribed(dialogue)
    if (draw := random.random()) < 0.6:
        clean = variants.swapped(variants.transcribed(dialogue), domain, random)
        yield (
            clean
            if draw < 0.3
            else variants.misheard(
                clean, confusions, random.uniform(0.05, 0.3), random, variants.expected_words(domain)
            )
        )


def _written(dialogue: Dialogue, domain: Domain, confusions: Confusions, random: Random) -> Iterator[Dialogue]:
    """A typed call as it was written, and as it might have been spoken."""
    yield dialogue
    draw = random.random()
    if draw < 0.25:
        other = variants.misheard(
            dialogue, confusions, random.uniform(0.03, 0.2), random, variants.expected_words(domain)
        )
    else:
        other = variants.lower_case(dialogue, 1.0 if draw < 0.4 else None) if draw < 0.5 else dialogue
    if random.random() < 0.6 or other is dialogue:
        other = variants.without_acts(other)
    if draw < 0.8:
        yield other
