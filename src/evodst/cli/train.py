from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli import options
from evodst.cli.output import note, print_table
from evodst.core.errors import InputError

if TYPE_CHECKING:
    from evodst.core.dialogue import Dialogue, InputKind
    from evodst.core.domain import Domain
    from evodst.formats.corpus import Corpus
    from evodst.scoring.featured import Featured


class Kind(StrEnum):
    EVO = "evo"
    RPN = "rpn"
    CMBP = "cmbp"
    CMBP_INT = "cmbp-int"
    BAYES = "bayes"
    KADLEC = "kadlec"
    MAXENT = "maxent"
    DNN = "dnn"
    CRF = "crf"
    RNN = "rnn"
    LAMBDAMART = "lambdamart"


class Features(StrEnum):
    SIX = "six"
    RICH = "rich"


class Structure(StrEnum):
    BASIC = "basic"
    COMPLEX = "complex"


def train(
    kind: Annotated[Kind, typer.Argument(help="The kind of tracker.")],
    dialogues: Annotated[list[Path], typer.Argument(help="Labelled calls, in any format that `track` reads.")],
    output: options.ModelOutput,
    domain: options.DomainFile = None,
    input_kind: Annotated[
        options.Input, typer.Option("--input", help="What to use of a DSTC log.")
    ] = options.Input.ASR,
    dev: Annotated[Path | None, typer.Option(help="Calls for early stopping. Default: a tenth of DIALOGUES.")] = None,
    seed: options.Seed = 0,
    order: Annotated[int, typer.Option(min=1, help="The polynomial's order, for cmbp and rpn.")] = 3,
    constraints: Annotated[Path | None, typer.Option(help="Constraints to add to the polynomial's.")] = None,
    structure: Annotated[Structure, typer.Option(help="The network's structure, for rpn.")] = Structure.COMPLEX,
    features: Annotated[Features, typer.Option(help="What the network reads, for dnn.")] = Features.RICH,
) -> None:
    """Fit a parser and a tracker to labelled calls."""
    from evodst.formats.corpus import open_corpus
    from evodst.formats.modelfile import write_model

    with options.needing("train", "training"):
        from evodst.learning import train as learning

    corpora = [open_corpus(path, domain=domain) for path in dialogues]
    domain = domain or corpora[0].domain_file()
    options.check_output(output, domain, *dialogues, *filter(None, (dev, constraints)))
    ontology = options.find_domain(domain, corpora[0])
    reading = options.choose_input(input_kind, "asr", corpora[0])
    calls = [call for corpus in corpora for call in labelled_calls(ontology, corpus, reading)]
    dev_calls = labelled_calls(ontology, open_corpus(dev, domain=domain), reading) if dev else []
    chosen = learning.Options(
        kind=kind.value,
        input=reading,
        seed=seed,
        order=order,
        constraints=constraints,
        structure=structure.value,
        features=features.value,
    )
    model, held_out = learning.train(ontology, calls, dev_calls, chosen, note, [corpus.name for corpus in corpora])
    write_model(output, model)
    if held_out:
        print_held_out(held_out)
    else:
        note("Too few calls to hold any out, so there is no score.")
    note(f"Wrote {output}")


def labelled_calls(domain: "Domain", corpus: "Corpus", kind: "InputKind") -> list["Dialogue"]:
    from evodst.learning.examples import within

    calls, strays = within(domain, corpus.dialogues(kind))
    if strays:
        commonest = ", ".join(stray for stray, _ in Counter(strays).most_common(5))
        note(f"{corpus.path}: skipped {len(strays)} turns with labels outside the domain, such as {commonest}")
    if not calls:
        raise InputError(corpus.path, "", "no turn has a goal label within the domain, so there is nothing to learn")
    return calls


def print_held_out(scores: "Featured") -> None:
    components = {"joint goal": scores.joint, "method": scores.method, "requested": scores.requested}
    rows = [(name, figures.acc, figures.l2) for name, figures in components.items() if figures.n]
    print_table(f"Held out: {scores.calls} calls, schedule {scores.schedule}", ("component", "accuracy", "L2"), rows)
