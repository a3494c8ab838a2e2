"""`evodst compare`: which kind of tracker is best on your own calls."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli import options
from evodst.cli.output import note, print_table
from evodst.core.errors import InputError, ModelError, TurnError

if TYPE_CHECKING:
    from evodst.core.domain import Domain
    from evodst.experiments.cross_validation import Standing
    from evodst.scoring.featured import Interval

_USUAL = ("default", "lexicon", "cmbp", "rpn", "evo")


def compare(
    dialogues: Annotated[list[Path], typer.Argument(help="Labelled calls, in any format that `track` reads.")],
    domain: options.DomainFile = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            "--kinds",
            metavar="KIND",
            help=f"Kinds that `train` fits, or built-in models, with commas between. Default: {','.join(_USUAL)}.",
        ),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, help="Each kind is trained this many times.")] = 5,
    input_kind: Annotated[
        options.Input, typer.Option("--input", help="What to use of a DSTC log.")
    ] = options.Input.ASR,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    as_json: options.AsJson = False,
) -> None:
    """Cross-validate kinds of tracker on labelled calls."""
    import msgspec

    from evodst.cli.train import labelled_calls
    from evodst.formats.corpus import open_corpus

    with options.needing("train", "comparing trackers"):
        from evodst.cli.kinds import chosen_kinds
        from evodst.experiments.cross_validation import cross_validate

    corpora = [open_corpus(path, domain=domain) for path in dialogues]
    ontology = options.find_domain(domain, corpora[0])
    kinds = chosen_kinds(kind) if kind else _usual_kinds(ontology)
    reading = options.choose_input(input_kind, "asr", corpora[0])
    for corpus in corpora:  # It names the labels that training will skip. Scoring counts them as misses.
        labelled_calls(ontology, corpus, reading)
    calls = [call for corpus in corpora for call in corpus.dialogues(reading)]
    try:
        standings = cross_validate(
            ontology, calls, kinds, input_kind=reading, folds=folds, seed=seed, jobs=jobs, progress=note
        )
    except TurnError as error:
        raise InputError(", ".join(map(str, dialogues)), "", str(error)) from None
    if as_json:
        print(msgspec.json.encode({"folds": folds, "schedule": 1, "kinds": standings}).decode())
    else:
        _print_standings(standings, folds)


def _usual_kinds(domain: "Domain") -> list[str]:
    """A built-in model may not know the domain's language."""
    from evodst.model.catalogue import BUILT_IN
    from evodst.model.live import Tracker

    kinds = list(_USUAL)
    for name in filter(BUILT_IN.__contains__, _USUAL):
        try:
            Tracker(domain, name)
        except ModelError:
            note(f"{name} can't track this domain, so it is left out")
            kinds.remove(name)
    return kinds


def _print_standings(standings: "list[Standing]", folds: int) -> None:
    print_table(
        f"Joint goal in every labelled turn (schedule 1), over {folds} folds, with 95% intervals over calls",
        ("kind", "accuracy", "L2", "p against the best", "ms a turn", "model size"),
        [
            (
                s.kind,
                _spread(s.accuracy, s.accuracy_interval),
                _spread(s.l2, s.l2_interval),
                s.p_value,
                f"{s.ms_a_turn:.2f}",
                f"{s.model_bytes / 1000:,.0f} kB" if s.model_bytes else None,
            )
            for s in standings
        ],
    )
    if level := [s.kind for s in standings if s.p_value is not None and s.p_value >= 0.05]:
        print(f"These calls don't show that {standings[0].kind} is more accurate than {', '.join(level)}.")


def _spread(value: float, interval: "Interval | None") -> str:
    return f"{value:.4f}" + (" [{:.4f}, {:.4f}]".format(*interval) if interval else "")
