from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli import options
from evodst.cli.output import print_table
from evodst.core.errors import InputError

if TYPE_CHECKING:
    from evodst.core.acts import ActHypothesis
    from evodst.core.dialogue import Dialogue, InputKind
    from evodst.formats.corpus import Corpus
    from evodst.model.live import Tracker

_SHOWN = 3


def parse(
    dialogues: options.Dialogues = None,
    domain: options.DomainFile = None,
    model: options.ModelName = "default",
    input_kind: options.InputOption = None,
    score: Annotated[bool, typer.Option("--score", help="Score the parser against the labelled semantics.")] = False,
    as_json: options.AsJson = False,
    dataset: options.Dataset = None,
    dataroot: options.Dataroot = None,
) -> None:
    """Show or score a model's act hypotheses. A baseline's are the log's own."""
    import msgspec

    from evodst import Tracker

    corpus = options.find_corpus(dialogues, dataset, dataroot, domain)
    tracker = Tracker(options.find_domain(domain, corpus), model)
    kind = options.choose_input(input_kind, tracker.input_kind, corpus)
    parsed = _parsed(tracker, corpus, kind, score)
    if score:
        from evodst.scoring.parser_scores import parser_scores

        turns = [
            (hypotheses, label.semantics)
            for dialogue, readings in parsed
            for hypotheses, label in zip(readings, dialogue.labels, strict=True)
            if label.semantics is not None
        ]
        if not turns:
            raise InputError(corpus.path, "", "has no labelled semantics to score a parser against")
        scores = msgspec.structs.asdict(parser_scores(tracker.domain, turns))
        if as_json:
            print(msgspec.json.encode(scores).decode())
        else:
            print_table(f"{corpus.name}: {len(turns)} turns", ("score", "value"), scores.items())
        return
    for dialogue, readings in parsed:
        if as_json:
            print(msgspec.json.encode({"id": dialogue.id, "turns": [{"slu": slu} for slu in readings]}).decode())
        else:
            rows = (
                (number, hypothesis.score, " ".join(map(str, hypothesis.acts)) or "(nothing)")
                for number, hypotheses in enumerate(readings, 1)
                for hypothesis in hypotheses[:_SHOWN]
            )
            print_table(dialogue.id, ("turn", "score", "acts"), rows)


def _parsed(
    tracker: "Tracker", corpus: "Corpus", kind: "InputKind", to_score: bool
) -> Iterator[tuple["Dialogue", list[tuple["ActHypothesis", ...]]]]:
    """Each call, and each turn's hypotheses. Those that will be shown are masked."""
    from msgspec import structs

    from evodst.model.masking import Masker

    masker = Masker(tracker.domain)
    for dialogue in corpus.dialogues(kind, to_score):
        with corpus.placing(dialogue):
            steps = list(tracker.steps(dialogue))
        readings = [evidence.hypotheses for evidence, _ in steps]
        if masker.sensitive and not to_score:
            turns = tuple(structs.replace(turn, slu=slu) for turn, slu in zip(dialogue.turns, readings, strict=True))
            masked, _ = masker.masked_call(structs.replace(dialogue, turns=turns), [belief for _, belief in steps])
            readings = [turn.slu for turn in masked.turns]
        yield dialogue, readings
