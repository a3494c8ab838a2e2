"""Arguments and options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli.output import note
from evodst.core.errors import MissingExtraError, UsageError

if TYPE_CHECKING:
    from evodst.core.dialogue import InputKind
    from evodst.formats.corpus import Corpus
    from evodst.formats.domains import Domain


class Input(StrEnum):
    ASR = "asr"
    SLU = "slu"
    ASR_SLU = "asr+slu"
    BATCH = "batch"
    TRANSCRIPT = "transcript"

    @property
    def kind(self) -> "InputKind":
        return self.value


DIALOGUES_HELP = "A .jsonl or .csv file, a DSTC .flist, a folder of DSTC calls or a WOZ .json file."
_OFFICIAL = "As in the official DSTC scripts"

Dialogues = Annotated[
    Path | None,
    typer.Argument(help=DIALOGUES_HELP, show_default=False),
]
DomainFile = Annotated[
    Path | None,
    typer.Option("--domain", "--ontology", help="The domain file. Default: the one that goes with the dialogues."),
]
ModelName = Annotated[str, typer.Option("--model", help="A built-in model's name, or a model file.")]
InputOption = Annotated[
    Input | None,
    typer.Option("--input", help="What to use of a DSTC log. Default: what the model was made for."),
]
ModelOutput = Annotated[Path, typer.Option("-o", "--output", help="The model file to write.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 100, help="The same seed gives the same model.")]
Jobs = Annotated[int, typer.Option(min=1, help="How many cores to use.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers see the same files.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
Dataset = Annotated[str | None, typer.Option(help="A list's name, such as dstc2_dev.", rich_help_panel=_OFFICIAL)]
Dataroot = Annotated[Path | None, typer.Option(help="The folder that holds the calls.", rich_help_panel=_OFFICIAL)]
Trackfile = Annotated[Path | None, typer.Option("--trackfile", help="The tracker output.", rich_help_panel=_OFFICIAL)]


def find_corpus(
    dialogues: Path | None,
    dataset: str | None = None,
    dataroot: Path | None = None,
    domain: Path | None = None,
) -> "Corpus":
    """The calls that the user named, by path or as the official scripts do."""
    from evodst.formats.corpus import open_corpus

    if (dialogues is None) == (dataset is None):
        raise UsageError("give either DIALOGUES or --dataset with --dataroot")
    if dialogues is not None:
        return open_corpus(dialogues, dataroot, domain)
    folders = [Path("scripts/config"), Path("config")]
    if domain:
        folders.insert(0, domain.parent)
    if dataroot:
        folders.insert(0, dataroot.resolve().parent / "scripts" / "config")
    for folder in folders:
        if (folder / f"{dataset}.flist").is_file():
            return open_corpus(folder / f"{dataset}.flist", dataroot)
    raise UsageError(f"found no {dataset}.flist in {', '.join(map(str, folders))}")


def find_domain(domain: Path | None, corpus: "Corpus") -> "Domain":
    from evodst.formats.domains import Domain

    return Domain.load(domain or corpus.domain_file())


def choose_input(chosen: Input | None, usual: "InputKind", corpus: "Corpus") -> "InputKind":
    """What to read of a DSTC log. A model that needs parser hypotheses gets the lexicon's where there are none."""
    kind = chosen.kind if chosen else usual
    if kind == "slu" and not corpus.has_slu():
        note(f"{corpus.path} has no parser hypotheses, so the lexicon parses its words")
        return "asr"
    return kind


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    """Around the imports of a feature that the base install leaves out."""
    try:
        yield
    except ModuleNotFoundError:
        raise MissingExtraError(feature, extra) from None


def domain_inputs(domain: Path, output: Path) -> list[Path]:
    """The domain's file, and any file of its values that a table written to `output` could replace."""
    from evodst.formats.domains import value_files
    from evodst.formats.sheets.values import VALUE_SUFFIXES

    return [domain, *(value_files(domain) if output.is_file() and output.suffix.lower() in VALUE_SUFFIXES else ())]


def check_output(output: Path, *inputs: Path) -> None:
    """Refuse, before any work is done, an output that has no folder or would replace an input."""
    if output.is_dir() or not output.parent.is_dir():
        raise UsageError(f"{output}: {'is a folder' if output.is_dir() else 'its folder does not exist'}")
    if output.exists() and any(file.exists() and output.samefile(file) for file in inputs):
        raise UsageError(f"{output}: is also an input; write to another file")
