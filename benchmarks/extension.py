"""The figures of domain extension, from DSTC2 to DSTC3. Accuracy is of the joint goal, under schedule 1.

The DSTC3 calls are rebuilt ones, so their scores are not comparable with published DSTC3 scores.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from time import perf_counter

from msgspec import structs

from evodst import Domain, Tracker
from evodst.cli.output import note, print_table
from evodst.cli.train import labelled_calls
from evodst.core.belief import Belief
from evodst.core.dialogue import UNLABELLED, Dialogue
from evodst.experiments import parsers
from evodst.formats.corpus import open_corpus
from evodst.formats.modelfile import ModelFile, read_model
from evodst.learning.extend import Extension, Source, extend
from evodst.learning.train import Options, train
from evodst.model.catalogue import DEFAULT_FILE
from evodst.model.trained import model_from
from evodst.scoring.featured import featured

DSTC2, SEED = "dstc2_train", "dstc3_seed"
TEXT, RESPOKEN = "dstc3_text_dev", "dstc3_respoken_dev"
DEV_SETS = (TEXT, RESPOKEN)


class Bench:
    """Corpora and models, each read or trained once, when a part first needs it."""

    def __init__(self, corpora: Path, files: dict[str, Path | None], seed: int) -> None:
        self.corpora, self.files, self.seed = corpora, files, seed
        for name in ("calls", "labelled", "start", "seeded"):
            setattr(self, name, cache(getattr(self, name)))
        self.old, self.new = (Domain.load(open_corpus(self.flist(name)).domain_file()) for name in (DSTC2, SEED))

    def flist(self, name: str) -> Path:
        return next(self.corpora.glob(f"*/scripts/config/{name}.flist"))

    def calls(self, name: str) -> list[Dialogue]:
        return list(open_corpus(self.flist(name)).dialogues("asr"))

    def labelled(self, name: str) -> list[Dialogue]:
        """Calls to learn from, as `train` reads them."""
        return labelled_calls(self.old if name == DSTC2 else self.new, open_corpus(self.flist(name)), "asr")

    def start(self, kind: str) -> ModelFile:
        """`default`, or a model of this kind fitted on DSTC2."""
        if file := self.files.get(kind):
            return read_model(file)
        return self.trained(kind, self.old, DSTC2)

    def trained(self, kind: str, domain: Domain, name: str) -> ModelFile:
        return train(domain, self.labelled(name), [], Options(kind=kind, seed=self.seed), note, [name])[0]

    def sources(self) -> list[Source]:
        return [Source(DSTC2, self.old, self.labelled(DSTC2))]

    def extended(self, kind: str, calls: Sequence[Dialogue], domain: Domain | None = None) -> Extension:
        """A model fitted on DSTC2 gets those calls as its source, and `default` gets none."""
        sources = [] if kind == "default" else self.sources()
        return extend(self.start(kind), domain or self.new, calls, sources, self.seed, note)

    def seeded(self, kind: str) -> ModelFile:
        return self.extended(kind, self.labelled(SEED)).model

    def tracker(self, model: ModelFile) -> Tracker:
        return Tracker(self.new, model_from(model))

    def accuracy(self, tracker: Tracker, name: str) -> float:
        return featured(self.new, ((call, tracker.track(call)) for call in self.calls(name)), schedule=1).joint.acc

    def on_dev(self, model: ModelFile) -> list[float]:
        tracker = self.tracker(model)
        return [self.accuracy(tracker, name) for name in DEV_SETS]


def seed(bench: Bench) -> None:
    calls = bench.labelled(SEED)
    began = perf_counter()
    model = bench.extended("default", calls).model
    seconds = perf_counter() - began
    rows = [
        ("default, ontology only", *bench.on_dev(bench.start("default")), None),
        ("extended with the seed calls", *bench.on_dev(model), round(seconds)),
    ]
    print_table("The seed calls", ("model", *DEV_SETS, "seconds to extend"), rows)


def headline(bench: Bench) -> None:
    rows = []
    for kind in ("cmbp", "rpn"):
        model = bench.seeded(kind)
        hwu = Tracker(bench.new, "hwu", parser=model_from(model))
        rows.append((kind, *bench.on_dev(model)))
        rows.append((f"hwu with {kind}'s parser", *(bench.accuracy(hwu, name) for name in DEV_SETS)))
    print_table("Trained on DSTC2, and extended with the seed calls", ("tracker", *DEV_SETS), rows)


def table2(bench: Bench) -> None:
    growth = parsers.Growth(bench.new, bench.labelled(SEED), *bench.sources(), bench.seed, note)

    @cache
    def fitted(way: parsers.Way | None) -> ModelFile:
        if way is None:
            return bench.trained("rpn", bench.new, "dstc3_respoken_train")
        return bench.seeded("rpn") if way == "simulated" else parsers.grown(bench.start("rpn"), way, growth)

    scores = {}
    for row, (way, rescores) in parsers.TABLE_2.items():
        model = fitted(way) if rescores else parsers.unrescored(fitted(way))
        found = parsers.parser_estimates(bench.new, parsers.parsed(bench.new, model, bench.calls(RESPOKEN)))
        scores[row] = {name: estimate.value for name, estimate in found.items()}
    fscores = {row: rates["fscore"] for row, rates in scores.items()}
    rows = [(row, *rates.values(), parsers.gap_closed(fscores, row)) for row, rates in scores.items()]
    print_table(f"Parsers on {RESPOKEN}", ("parser", "precision", "recall", "F", "ICE", "gap in F closed"), rows)


def forgetting(bench: Bench) -> None:
    old, union = bench.old, _union(bench.old, bench.new)

    def accuracy(domain: Domain, model: ModelFile) -> float:
        tracker = Tracker(domain, model_from(model))
        pairs = ((call, [_within(old, belief) for belief in tracker.track(call)]) for call in bench.calls("dstc2_dev"))
        return featured(structs.replace(union, slots={n: union.slots[n] for n in old.slots}), pairs, 1).joint.acc

    rows = []
    for kind in ("cmbp", "rpn", "evo"):
        before = accuracy(old, bench.start(kind))
        after = accuracy(union, bench.extended(kind, bench.labelled(SEED), union).model)
        rows.append((kind, before, after, f"{after - before:+.4f}"))
    print_table("dstc2_dev, over DSTC2's slots", ("model", "before", "extended to both domains", "change"), rows)


def _union(old: Domain, new: Domain) -> Domain:
    slots = old.slots | new.slots
    for name in old.slots.keys() & new.slots.keys():
        slots[name] = structs.replace(new.slots[name], values=old.slots[name].values | new.slots[name].values)
    return structs.replace(new, name="union", slots=slots, requestable=old.requestable | new.requestable)


def _within(domain: Domain, belief: Belief) -> Belief:
    """The belief over this domain's slots. A value that only the larger domain has stays, and counts as an error."""
    return Belief({slot: values for slot, values in belief.slots.items() if slot in domain.slots})


def curve(bench: Bench) -> None:
    seeds, more = bench.labelled(SEED), bench.labelled("dstc3_text_train")
    rows = [("default", bench.accuracy(bench.tracker(bench.start("default")), TEXT), None)]
    for calls in ([], seeds, more[:50], more[:200], more):
        result = bench.extended("default", calls)
        kept = "starting" if result.is_worse else "new"
        rows.append((f"extended with {len(calls)} calls", bench.accuracy(bench.tracker(result.model), TEXT), kept))
    print_table("The learning curve: the seed calls, then dstc3_text_train", ("model", TEXT, "weights"), rows)


def unlabelled(bench: Bench) -> None:
    calls = [structs.replace(c, labels=(UNLABELLED,) * len(c.turns)) for c in bench.calls("dstc3_respoken_train")]
    rows = [
        ("default", *bench.on_dev(bench.start("default"))),
        ("extended with no calls", *bench.on_dev(bench.extended("default", []).model)),
        (f"extended with {len(calls)} unlabelled calls", *bench.on_dev(bench.extended("default", calls).model)),
    ]
    print_table("dstc3_respoken_train without its labels", ("model", *DEV_SETS), rows)


PARTS: dict[str, Callable[[Bench], None]] = {
    part.__name__: part for part in (seed, headline, table2, forgetting, curve, unlabelled)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the unpacked corpora")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    for kind in ("cmbp", "rpn", "evo"):
        parser.add_argument(f"--{kind}", type=Path, metavar="FILE", help=f"reuse this {kind} model, fitted on {DSTC2}")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_intermixed_args()
    if unknown := [name for name in args.parts if name not in PARTS]:
        parser.error(f"no part is called {unknown[0]}")
    files = {"default": DEFAULT_FILE, "cmbp": args.cmbp, "rpn": args.rpn, "evo": args.evo}
    bench = Bench(args.corpora, files, args.seed)
    for name in args.parts or PARTS:
        PARTS[name](bench)


if __name__ == "__main__":
    main()
