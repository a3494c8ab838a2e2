"""What every experiment works with: the settings, the calls, and the folders that hold results."""

import hashlib
import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from joblib import Parallel
from msgspec import Struct, structs

from evodst.core.dialogue import Dialogue, InputKind
from evodst.core.evidence import parse_call
from evodst.experiments.corpora import Challenge, Corpora, Role, challenge_of, thinned
from evodst.formats.domains import Domain
from evodst.formats.dstc import read_call
from evodst.formats.files import naming
from evodst.learning.examples import within
from evodst.parsing.lexicon import LexiconParser

T = TypeVar("T")

_PACKAGE = Path(__file__).parent.parent
_FRONTS = {"cli", "server", "viewer", "report", "__pycache__"}  # Folders whose files can't change a result.
_LIBRARIES = {"jax", "jaxlib", "jellyfish", "lightgbm", "numpy", "optax", "ortools", "rapidfuzz"}


class Plan(Struct, frozen=True, kw_only=True):
    """Every setting that a result depends on."""

    seed: int = 0
    most_calls: int | None = None
    """Of each set."""
    matched_calls: int = 560
    """The most DSTC2 calls that the trackers of Figures 6 and 7 learn from."""
    fractions: tuple[float, ...] = (0.01, 0.05, 0.25, 1.0)
    """Of the in-domain calls, for the learning curve."""
    studied: tuple[str, ...] = ("maxent", "cmbp", "rpn")
    """The kinds that Figures 5 to 7 train. They read no words, so `evo` has no place among them."""
    studied_parsers: tuple[str, ...] = ()
    """The rows of Table 3 that Figures 6 and 7 use. Empty: all."""
    resamples: int = 1000


QUICK = Plan(
    most_calls=40,
    matched_calls=18,
    fractions=(0.15, 0.45),
    studied=("maxent", "rpn"),
    studied_parsers=("original", "combined 50"),
    resamples=200,
)


class Setup(Struct, frozen=True):
    plan: Plan
    corpora: Corpora
    folders: dict[Challenge, Path]
    """Where results are kept. One that needs DSTC2 alone outlives a change of the DSTC3 data."""
    kinds: tuple[str, ...] = ()
    """The only trackers to run beside the baselines. Empty: all."""

    def includes(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds


def set_up(plan: Plan, corpora: Corpora, work: Path, kinds: Sequence[str] = ()) -> Setup:
    """Each folder is named after a hash of the plan, the code and the data, so no stale result is ever found."""
    calls = {role: thinned(folders, plan.most_calls) for role, folders in corpora.calls.items()}
    versions = sorted({(d.name, d.version) for d in distributions() if str(d.name).lower() in _LIBRARIES})
    code = [f for f in sorted(_PACKAGE.rglob("*")) if f.is_file() and _FRONTS.isdisjoint(f.relative_to(_PACKAGE).parts)]
    digest = hashlib.sha256(msgspec.json.encode([plan, versions, _digests(code)]))
    folders = {}
    for challenge, ontology in corpora.ontologies.items():
        digest.update(msgspec.json.encode(_digests([ontology])))
        for role, chosen in calls.items():
            if challenge_of(role) == challenge:
                files = (call / name for call in chosen for name in ("log.json", "label.json"))
                digest.update(msgspec.json.encode([role, _digests(files)]))
        folders[challenge] = work.absolute() / f"{challenge}-{digest.hexdigest()[:16]}"
        with naming(work):
            folders[challenge].mkdir(parents=True, exist_ok=True)
        digest.update(bytes(corpora.is_rebuilt))
    return Setup(plan, structs.replace(corpora, calls=calls), folders, tuple(kinds))


def _digests(files: Iterable[Path]) -> list[str]:
    found = []
    for file in files:
        with naming(file):
            found.append(hashlib.sha256(file.read_bytes()).hexdigest())
    return found


class Lab:
    """One process's view of a run. It reads and works out each thing once."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.plan = setup, setup.plan
        self._known: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = make()
        known: T = self._known[key]
        return known

    def domain(self, challenge: Challenge) -> Domain:
        return self.once(challenge, lambda: Domain.load(self.setup.corpora.ontologies[challenge]))

    def is_rebuilt(self, role: Role) -> bool:
        return self.setup.corpora.is_rebuilt and challenge_of(role) == "dstc3" and role != "dstc3 seed"

    def calls(self, role: Role, kind: InputKind = "asr+slu") -> list[Dialogue]:
        """In rebuilt calls, the lexicon's hypotheses stand in for the organisers'."""

        def read() -> list[Dialogue]:
            if self.is_rebuilt(role) and kind not in ("asr", "transcript"):
                return self.once((role, "lexicon"), lambda: with_lexicon(self.domain("dstc3"), self.calls(role, "asr")))
            return [read_call(folder, kind, with_labels=True) for folder in self.setup.corpora.calls[role]]

        return self.once((role, kind), read)

    def labelled(self, role: Role, kind: InputKind = "asr+slu") -> list[Dialogue]:
        """Calls to learn from, as `train` reads them."""
        return within(self.domain(challenge_of(role)), self.calls(role, kind))[0]


def processes(jobs: int) -> Parallel:
    # joblib replaces a worker that has grown, between two tasks. Nothing is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    return Parallel(jobs, batch_size=1)


def silent(line: str) -> None:
    """For a fit's own progress: the epochs of dozens of fits would bury the lines that matter."""


def with_lexicon(domain: Domain, calls: Sequence[Dialogue]) -> list[Dialogue]:
    """The calls, with the lexicon's hypotheses as their own."""
    lexicon, parsed = LexiconParser(domain), []
    for call in calls:
        found = zip(call.turns, parse_call(lexicon, call), strict=True)
        parsed.append(structs.replace(call, turns=tuple(structs.replace(t, slu=e.hypotheses) for t, e in found)))
    return parsed
