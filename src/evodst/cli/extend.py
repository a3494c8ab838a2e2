from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli import options
from evodst.cli.output import note, print_table
from evodst.core.errors import InputError, ModelError

if TYPE_CHECKING:
    from evodst.core.dialogue import Dialogue, InputKind
    from evodst.core.domain import Domain
    from evodst.formats.corpus import Corpus


def extend(
    domain: Annotated[Path, typer.Option(help="The new or larger domain.")],
    output: options.ModelOutput,
    dialogues: Annotated[list[Path] | None, typer.Argument(help="Calls in that domain, labelled or not.")] = None,
    model: Annotated[str, typer.Option(help="The model to start from: default, or a file.")] = "default",
    source: Annotated[
        list[Path] | None, typer.Option(help="Labelled calls of the old domain. May be repeated.")
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Grow a model to a new domain, from its file and any calls that there are."""
    from evodst.cli.train import labelled_calls
    from evodst.formats.corpus import open_corpus
    from evodst.formats.domains import Domain
    from evodst.formats.modelfile import read_model, write_model
    from evodst.model.catalogue import BUILT_IN, model_path

    with options.needing("train", "extending"):
        from evodst.learning import extend as learning

    if model in BUILT_IN and model != "default":
        raise ModelError(f"{model} is a fixed rule with nothing to learn; start from default or a trained model")
    options.check_output(output, model_path(model), domain, *(dialogues or ()), *(source or ()))
    start, new_domain = read_model(model_path(model)), Domain.load(domain)
    kind: InputKind = "asr+slu" if start.header.input == "slu" else start.header.input
    calls = [
        call for path in dialogues or () for call in _checked_calls(open_corpus(path, domain=domain), new_domain, kind)
    ]
    sources = []
    for corpus in map(open_corpus, source or ()):
        try:
            old_domain = Domain.load(corpus.domain_file())
        except InputError as error:
            if error.file != str(corpus.path):
                raise
            old_domain, corpus = new_domain, open_corpus(corpus.path, domain=domain)  # It has no domain of its own.
        sources.append(learning.Source(corpus.name, old_domain, labelled_calls(old_domain, corpus, "asr")))
    result = learning.extend(start, new_domain, calls, sources, seed, note)
    write_model(output, result.model)
    rows = [*result.facts.items(), *((f"source {s.name}", f"{len(s.dialogues)} calls") for s in sources)]
    print_table("", ("extending", f"{model} to {new_domain.name}"), rows)
    if result.before is None:
        print("There are too few labelled calls to hold any out, so the result is unchecked.")
    else:
        print(f"Joint accuracy on held-out calls: {result.before:.4f} before, {result.after:.4f} after.")
    if result.is_worse:
        print(f"That is worse, so {output} holds the starting weights.")
    note(f"Wrote {output}")


def _checked_calls(corpus: "Corpus", domain: "Domain", kind: "InputKind") -> list["Dialogue"]:
    """A stray label here most likely means that the domain file lacks a value, so it stops the run."""
    from evodst.learning.examples import stray_labels

    calls = list(corpus.dialogues(kind))
    for call in calls:
        for index, label in enumerate(call.labels):
            if strays := stray_labels(domain, label):
                raise InputError(
                    corpus.path, f"call {call.id}, turn {index}", f"the label {strays[0]} is outside the domain"
                )
    return calls
