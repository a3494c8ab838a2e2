"""`evodst check`: list every fault in a domain, dialogues or a tracker output."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli import options
from evodst.cli.output import note, printable
from evodst.core.errors import EvodstError, InputError, Report, TurnError, UsageError

if TYPE_CHECKING:
    from evodst.core.dialogue import Dialogue
    from evodst.core.domain import Domain
    from evodst.formats.corpus import Corpus
    from evodst.formats.validation import Outline


def check(
    path: Annotated[
        Path | None, typer.Argument(help="A domain, dialogues or a tracker output.", show_default=False)
    ] = None,
    output: Annotated[
        Path | None,
        typer.Argument(metavar="[TRACKFILE]", help="A tracker output for the dialogues.", show_default=False),
    ] = None,
    domain: options.DomainFile = None,
    dataset: options.Dataset = None,
    dataroot: options.Dataroot = None,
    trackfile: options.Trackfile = None,
) -> None:
    """Validate a domain, dialogues or a tracker output, and list every fault with its place."""
    from evodst.formats.validation import kind_of

    kind = kind_of(path) if path else None
    domains = [file for file in (domain, path if kind == "domain" else None) if file]
    outputs = [file for file in (trackfile, output, path if kind == "tracker output" else None) if file]
    if len(domains) > 1 or len(outputs) > 1:
        raise UsageError("give at most one domain and one tracker output, with the dialogues first")
    domain, trackfile = next(iter(domains), None), next(iter(outputs), None)
    dialogues = path if kind == "dialogues" else None
    corpus = options.find_corpus(dialogues, dataset, dataroot, domain) if dialogues or dataset else None
    if not corpus and not domain:
        raise UsageError("a tracker output needs its dialogues or --domain" if trackfile else "name a file to check")

    count = 0

    def report(fault: InputError) -> None:
        nonlocal count
        count += 1
        note(fault)

    summary = _check_all(domain, corpus, trackfile, report)
    if count:
        raise EvodstError(f"found {_counted(count, 'fault')}")
    for line in (*summary, "No faults."):
        print(printable(line))


def _check_all(domain_file: Path | None, corpus: "Corpus | None", trackfile: Path | None, report: Report) -> list[str]:
    """Check each file that is given, and return a line about each."""
    from evodst.formats.domains import Domain
    from evodst.formats.validation import check_dialogues, check_trackfile, reporting

    summary, domain, outline = [], None, None
    if corpus and not domain_file:
        try:
            domain_file = corpus.domain_file()
        except InputError as fault:
            if trackfile:
                report(fault)
            summary.append("Found no domain, so the labels were not checked against one; give --domain.")
    if domain_file:
        with reporting(report):
            domain = Domain.load(domain_file, report)
            slots = _counted(len(domain.slots), "slot")
            summary.append(f"{domain_file}: a domain with {slots}, {len(domain.requestable)} requestable")
    if corpus:
        with reporting(report):
            outline = check_dialogues(corpus, domain, report, partial(_edit_faults, domain) if domain else None)
            summary.append(f"{corpus.path}: {_size(outline or [])}")
    if trackfile and domain:
        with reporting(report):
            outline = check_trackfile(trackfile, domain, outline, report)
            summary.append(f"{trackfile}: tracker output for {_size(outline)}")
    return summary


def _edit_faults(domain: "Domain", dialogue: "Dialogue") -> Iterator[tuple[int, str]]:
    """Each edit is tried alone on a real tracker, so that one fault hides no other, and the rules are the tracker's."""
    from msgspec import structs

    from evodst.core.dialogue import Turn, ValueLists

    tracker, lists = None, ValueLists()
    for index, turn in enumerate(dialogue.turns):
        edits = [
            *(Turn(values={slot: given}) for slot, given in turn.values.items()),
            *(Turn(set={slot: values}) for slot, values in turn.set.items()),
            *(Turn(clear=(slot,)) for slot in turn.clear),
            *(Turn(exclude={slot: values}) for slot, values in turn.exclude.items()),
            *(Turn(active=(slot,)) for slot in turn.active or ()),
        ]
        for edit in edits:
            from evodst import Tracker

            tracker = tracker or Tracker(domain, "focus")
            try:
                tracker.track(structs.replace(dialogue, turns=(structs.replace(edit, values=lists | edit.values),)))
                lists |= edit.values
            except TurnError as error:
                yield index, str(error).removeprefix("turns[0]: ")


def _size(outline: "Outline") -> str:
    return f"{_counted(len(outline), 'call')}, {_counted(sum(len(call.turns) for call in outline), 'turn')}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
