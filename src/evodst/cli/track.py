from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli import options

if TYPE_CHECKING:
    from evodst.core.belief import Belief
    from evodst.core.dialogue import Dialogue
    from evodst.model.batch import Recipe


def track(
    dialogues: options.Dialogues = None,
    domain: options.DomainFile = None,
    model: options.ModelName = "default",
    parser: Annotated[str | None, typer.Option(help="Another model, whose parser feeds this one's rule.")] = None,
    input_kind: options.InputOption = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", "--trackfile", help="A .json, .jsonl or .csv file. Default: a table."),
    ] = None,
    dataset: options.Dataset = None,
    dataroot: options.Dataroot = None,
) -> None:
    """Track logged calls."""
    from evodst.cli.display import print_call
    from evodst.formats.sheets.beliefs import write_beliefs
    from evodst.formats.trackfile import write_trackfile
    from evodst.model.batch import Recipe, track_corpus
    from evodst.model.masking import sensitive_slots
    from evodst.model.workers import Workers

    workers = Workers(jobs, cluster)
    corpus = options.find_corpus(dialogues, dataset, dataroot, domain)
    recipe = Recipe.fresh(domain or corpus.domain_file(), model, parser)
    recipe = recipe.absolute() if cluster else recipe
    kind = options.choose_input(input_kind, recipe.tracker().input_kind, corpus)
    if output is None:
        masker = recipe.masker()
        with closing(track_corpus(corpus, recipe, kind, _both, workers)) as calls:
            for dialogue, beliefs in calls:
                print_call(dialogue, beliefs, masker)
        return
    options.check_output(output, corpus.path, *options.domain_inputs(recipe.domain, output))
    if output.suffix.lower() == ".csv":
        with closing(track_corpus(corpus, recipe, kind, partial(_rows, recipe), workers)) as rows:
            write_beliefs(output, recipe.tracker().domain, rows)
    else:
        encoded = partial(_encoded, sensitive_slots(recipe.tracker().domain))
        with closing(track_corpus(corpus, recipe, kind, encoded, workers)) as sessions:
            write_trackfile(output, corpus.name, sessions)


def _both(dialogue: "Dialogue", beliefs: Sequence["Belief"]) -> tuple["Dialogue", Sequence["Belief"]]:
    return dialogue, beliefs


def _rows(recipe: "Recipe", dialogue: "Dialogue", beliefs: Sequence["Belief"]) -> bytes:
    """A table is for people, so it is masked."""
    from evodst.formats.sheets.beliefs import encode_rows

    masker = recipe.masker()
    return encode_rows(masker.domain, *masker.masked_call(dialogue, beliefs))


def _encoded(sensitive: frozenset[str], dialogue: "Dialogue", beliefs: Sequence["Belief"]) -> bytes:
    """The values stay, since they are what is scored."""
    from msgspec import structs

    from evodst.formats.trackfile import encode_session
    from evodst.model.masking import masked_rejections

    if sensitive:
        beliefs = [structs.replace(b, rejected=masked_rejections(b.rejected, sensitive)) for b in beliefs]
    return encode_session(dialogue.id, beliefs)
