"""Finding the papers' corpora, and choosing the calls that each experiment reads."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Literal

from msgspec import Struct

from evodst.core.errors import EvodstError
from evodst.formats.corpus import open_corpus
from evodst.formats.dstc import listed_calls
from evodst.formats.releases import LISTS, lists_in

Challenge = Literal["dstc2", "dstc3"]
Role = Literal["dstc2 training", "dstc2 test", "dstc3 seed", "dstc3 test", "in-domain training", "in-domain test"]

PUBLISHED_TEST_CALLS = 2264
_PUBLISHED_REAL_TRAIN = 1144  # Yu et al., section 6.1. They don't say which calls.
_REBUILT = ("dstc3_respoken_train", "dstc3_respoken_dev")


class MissingCorpusError(EvodstError):
    """An experiment needs a corpus that isn't there."""


class Corpora(Struct, frozen=True):
    calls: dict[Role, list[Path]]
    """Each call's folder."""
    ontologies: dict[Challenge, Path]
    is_rebuilt: bool = False
    """The DSTC3 test calls are the rebuilt ones, which have no parser hypotheses."""


def challenge_of(role: Role) -> Challenge:
    return "dstc2" if role.startswith("dstc2") else "dstc3"


def find_corpora(folder: Path, with_dstc3: bool, is_cache: bool = False) -> Corpora:
    """From the DSTC layouts at most two levels into `folder`. `is_cache`: it is where `evodst data` unpacks."""
    layouts = [config.parent.parent for depth in range(3) for config in folder.glob(f"{'*/' * depth}scripts/config")]
    lists = {flist.stem: flist.absolute() for layout in sorted(layouts) for flist in lists_in(layout)}
    is_rebuilt = with_dstc3 and "dstc3_test" not in lists and all(name in lists for name in _REBUILT)
    archives = [name for name in LISTS if with_dstc3 or name.startswith("dstc2")]
    missing = [name for name in archives if not {*LISTS[name]} <= {*lists, *["dstc3_test"] * is_rebuilt}]
    if missing:
        command = f"evodst data {' '.join(missing)}" + ("" if is_cache else f" --cache {folder}")
        raise MissingCorpusError(f"{folder}: found no whole copy of {', '.join(missing)}; run `{command}`")

    def listed(*names: str) -> list[Path]:
        return [call for name in names for call in listed_calls(lists[name])]

    calls: dict[Role, list[Path]] = {
        "dstc2 training": listed("dstc2_train", "dstc2_dev"),
        "dstc2 test": listed("dstc2_test"),
    }
    ontologies: dict[Challenge, Path] = {"dstc2": open_corpus(lists["dstc2_train"]).domain_file()}
    if with_dstc3:
        ontologies["dstc3"] = open_corpus(lists["dstc3_seed"]).domain_file()
        calls["dstc3 seed"] = listed("dstc3_seed")
        calls["dstc3 test"] = listed(_REBUILT[1] if is_rebuilt else "dstc3_test")
        halves = (_shuffled(listed(_REBUILT[0])), calls["dstc3 test"]) if is_rebuilt else _halves(calls["dstc3 test"])
        calls["in-domain training"], calls["in-domain test"] = halves
    return Corpora(calls, ontologies, is_rebuilt)


def thinned(calls: Sequence[Path], most: int | None) -> list[Path]:
    """At most this many, evenly spread: a list is in the order of recording, which follows the recogniser's setup."""
    count = min(len(calls), most or len(calls))
    return [calls[place * len(calls) // count] for place in range(count)]


def _shuffled(calls: Sequence[Path]) -> list[Path]:
    """So that the first few, which begin a learning curve, are like the rest."""
    return Random(0).sample(calls, len(calls))


def _halves(calls: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    shuffled, cut = _shuffled(calls), len(calls) * _PUBLISHED_REAL_TRAIN // PUBLISHED_TEST_CALLS
    return shuffled[:cut], shuffled[cut:]
