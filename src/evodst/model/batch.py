"""Tracking a whole corpus, on one core, several or a cluster, in the corpus's order."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, structs

from evodst.core.belief import Belief
from evodst.core.dialogue import Dialogue, InputKind
from evodst.core.errors import InputError
from evodst.formats.corpus import Corpus
from evodst.formats.domains import Domain
from evodst.model.catalogue import BUILT_IN
from evodst.model.live import Tracker
from evodst.model.masking import Masker
from evodst.model.workers import Workers

Result = TypeVar("Result")


class Recipe(Struct, frozen=True):
    """How to make a tracker, in a form that can be sent to a worker."""

    domain: Path
    model: str
    parser: str | None = None
    run: int = 0
    """Tells runs apart, so that a reused worker rereads files that may have changed."""

    @classmethod
    def fresh(cls, domain: Path, model: str, parser: str | None = None) -> "Recipe":
        return cls(domain, model, parser, int.from_bytes(os.urandom(8)))

    def absolute(self) -> "Recipe":
        """The same files, from any working folder."""

        def located(name: str) -> str:
            return name if name in BUILT_IN else str(Path(name).absolute())

        parser = self.parser and located(self.parser)
        return structs.replace(self, domain=self.domain.absolute(), model=located(self.model), parser=parser)

    @lru_cache(maxsize=1)  # noqa: B019
    def tracker(self) -> Tracker:
        return Tracker(Domain.load(self.domain), self.model, parser=self.parser)

    @lru_cache(maxsize=1)  # noqa: B019
    def masker(self) -> Masker:
        return Masker(self.tracker().domain)


def track_corpus(
    corpus: Corpus,
    recipe: Recipe,
    kind: InputKind,
    finish: Callable[[Dialogue, Sequence[Belief]], Result],
    workers: Workers,
) -> Generator[Result, None, None]:
    """What `finish` makes of each call and its beliefs. It runs in the worker, so that little is sent back."""
    if workers.cluster:
        corpus, recipe = corpus.absolute(), recipe.absolute()
    shares = corpus.shares()
    if (first := next(shares, None)) is None:
        raise InputError(corpus.path, "", "holds no calls")
    task = partial(_track_share, corpus, recipe, kind, finish)
    with closing(workers.map(task, chain([first], shares))) as results:
        yield from chain.from_iterable(results)


def _track_share(
    corpus: Corpus,
    recipe: Recipe,
    kind: InputKind,
    finish: Callable[[Dialogue, Sequence[Belief]], Result],
    entries: Iterable[Any],
) -> list[Result]:
    tracker = recipe.tracker()
    results = []
    for entry in entries:
        dialogue = corpus.load(entry, kind, with_labels=False)
        with corpus.placing(dialogue):
            results.append(finish(dialogue, tracker.track(dialogue)))
    return results
