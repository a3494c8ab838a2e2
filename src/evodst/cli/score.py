"""`evodst score`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli.options import (
    AsJson,
    Cluster,
    Dataroot,
    Dataset,
    Dialogues,
    DomainFile,
    Jobs,
    Trackfile,
    check_output,
    domain_inputs,
    find_corpus,
    find_domain,
)
from evodst.cli.output import print_table
from evodst.core.errors import InputError, UsageError

if TYPE_CHECKING:
    from evodst.core.domain import Domain
    from evodst.formats.corpus import Corpus
    from evodst.formats.trackfile import TrackFile
    from evodst.model.workers import Workers
    from evodst.scoring.featured import Featured, Figures
    from evodst.scoring.tally import Tally


def score(
    dialogues: Dialogues = None,
    output: Annotated[
        Path | None,
        typer.Argument(metavar="[TRACKFILE]", help="What `evodst track -o` wrote.", show_default=False),
    ] = None,
    domain: DomainFile = None,
    scorefile: Annotated[
        Path | None, typer.Option(help="Also write every metric to this file, as the official CSV.")
    ] = None,
    schedule: Annotated[
        int | None,
        typer.Option(min=1, max=2, help="1: every turn. 2: once a slot has come up. Default: 2 where it is defined."),
    ] = None,
    resamples: Annotated[
        int,
        typer.Option(min=0, max=1_000_000, help="Bootstrap resamples for the intervals. 0: no intervals."),
    ] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="The bootstrap's seed.")] = 0,
    as_json: AsJson = False,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    dataset: Dataset = None,
    dataroot: Dataroot = None,
    trackfile: Trackfile = None,
) -> None:
    """Score a tracker's output against the labels."""
    from importlib.metadata import version

    import msgspec

    from evodst.formats.files import replacing
    from evodst.formats.trackfile import read_trackfile
    from evodst.model.workers import Workers
    from evodst.scoring.featured import featured_of
    from evodst.scoring.official import official_csv

    workers = Workers(jobs, cluster)
    if dataset and not output and not trackfile:  # The only positional argument is the tracker output.
        dialogues, output = None, dialogues
    tracked_path = output or trackfile
    if tracked_path is None or (output and trackfile):
        raise UsageError("give the tracker output once: as TRACKFILE or with --trackfile")
    corpus = find_corpus(dialogues, dataset, dataroot, domain)
    if scorefile:
        check_output(scorefile, tracked_path, corpus.path, *domain_inputs(domain or corpus.domain_file(), scorefile))
    tracked = read_trackfile(tracked_path)
    tally = _tally(corpus, tracked, find_domain(domain, corpus), workers, both_schemes=scorefile is not None)
    result = featured_of(tally, schedule, resamples, seed)
    if scorefile:
        with replacing(scorefile) as stream:
            text = official_csv(tally, tracked.dataset or corpus.name, tracked.wall_time)
            stream.write(text.encode(errors="replace"))
    signature = (
        f"evodst:{version('evodst')}|schedule:{result.schedule}|scheme:a"
        f"|calls:{result.calls}|turns:{result.turns}|resamples:{resamples}|seed:{seed}"
    )
    if as_json:
        report = {"dataset": corpus.name, "signature": signature, **msgspec.to_builtins(result)}
        print(msgspec.json.format(msgspec.json.encode(report)).decode())
        return
    _print_featured(corpus.name, result)
    if not tally.has_schedule_2:
        print("Schedule 1 (every labelled turn): schedule 2 needs DSTC logs with parser hypotheses.")
    print(signature)


def _tally(corpus: "Corpus", tracked: "TrackFile", domain: "Domain", workers: "Workers", both_schemes: bool) -> "Tally":
    from evodst.cli.pairs import note_all, scored_pairs
    from evodst.model.batch_scoring import shared_tally
    from evodst.scoring.official import SCHEMES
    from evodst.scoring.tally import NoLabelsError, Tally

    schemes = SCHEMES if both_schemes else SCHEMES[:1]

    def in_one_pass() -> Tally:
        return Tally(domain, scored_pairs(corpus, tracked, domain), schemes)

    try:
        # A pipe can't be read again, as naming a fault needs.
        if (workers.jobs == 1 and not workers.cluster) or corpus.path.is_fifo() or tracked.path.is_fifo():
            tally = in_one_pass()
        else:
            try:
                tally, notices = shared_tally(corpus, tracked, domain, schemes, workers)
            except InputError:
                in_one_pass()  # A share can't tell a lost call from a misplaced one, so this names the fault.
                raise
            note_all(notices)
    except NoLabelsError as error:
        raise InputError(corpus.path, "", str(error)) from None
    tally.has_schedule_2 &= corpus.defines_schedule_2
    return tally


def _print_featured(name: str, result: "Featured") -> None:
    components = {"joint goal": result.joint, "method": result.method, "requested": result.requested}
    has_intervals = any(figures.intervals for figures in components.values())
    print_table(
        f"{name}: schedule {result.schedule}" + (", with 95% intervals over calls" if has_intervals else ""),
        ("component", "N", "accuracy", "L2", "ROC (v2, CA 5%)"),
        [(title, f.n, *(_cell(f, stat) for stat in ("acc", "l2", "roc"))) for title, f in components.items()],
    )
    if found := result.rejections:
        row = ("rejections", found.labelled, found.reported, found.precision, found.recall)
        print_table("", ("component", "labelled", "reported", "precision", "recall"), [row])


def _cell(figures: "Figures", stat: str) -> str | float | None:
    value: float | None = getattr(figures, stat)
    if stat not in figures.intervals:
        return value
    low, high = figures.intervals[stat]
    return f"{value:.4f} [{low:.4f}, {high:.4f}]"
