from pathlib import Path
from typing import Annotated

import typer

from evodst.cli import options
from evodst.cli.output import note
from evodst.core.errors import InputError, UsageError

_MAX_TURNS = 100_000  # A browser must hold the whole page.


def view(
    dialogues: Annotated[Path, typer.Argument(help=options.DIALOGUES_HELP)],
    output: Annotated[Path, typer.Option("-o", "--output", help="The .html file to write.")],
    domain: options.DomainFile = None,
    model: options.ModelName = "default",
    against: Annotated[str | None, typer.Option(help="A second model, to show beside the first.")] = None,
    input_kind: options.InputOption = None,
) -> None:
    """Write one HTML file that shows calls, beliefs, evidence and errors."""
    from evodst import Domain, Tracker
    from evodst.formats.files import replacing
    from evodst.model.masking import Masker
    from evodst.viewer import viewer_page
    from evodst.viewer.calls import shown_call

    if output.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"{output}: a browser needs the name to end in .html")
    corpus = options.find_corpus(dialogues, domain=domain)
    domain = domain or corpus.domain_file()
    options.check_output(output, corpus.path, domain)
    models = [model] if against is None else [model, against]
    masker = Masker(Domain.load(domain))
    trackers = [Tracker(masker.domain, name) for name in models]
    kinds = [options.choose_input(input_kind, tracker.input_kind, corpus) for tracker in trackers]
    turns = 0
    for dialogue in corpus.dialogues(kinds[0], with_labels=False):
        if (turns := turns + len(dialogue.turns)) > _MAX_TURNS:
            raise InputError(corpus.path, "", f"over {_MAX_TURNS:,} turns is too many for one page; view a part of it")
    calls = []
    for readings in zip(*map(corpus.dialogues, kinds), strict=True):
        with corpus.placing(readings[0]):
            calls.append(shown_call(list(zip(trackers, readings, strict=True)), masker))
    names = [Path(name).name for name in models]
    with replacing(output) as file:
        file.write(viewer_page(corpus.name, names if len(set(names)) == len(names) else models, calls).encode())
    note(f"Wrote {output}")
