"""`evodst analyze`: how hard a corpus is, where trackers go wrong on it, and what to label next."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evodst.cli.options import DIALOGUES_HELP, AsJson, DomainFile, find_corpus, find_domain
from evodst.cli.output import note
from evodst.core.errors import InputError, UsageError

if TYPE_CHECKING:
    from collections.abc import Collection, Iterator, Sequence

    from evodst.core.belief import Belief
    from evodst.core.dialogue import Dialogue
    from evodst.formats.corpus import Corpus
    from evodst.formats.domains import Domain
    from evodst.parsing.phrase_mining import Phrase
    from evodst.scoring.analysis import Analysis
    from evodst.scoring.corpus_stats import CorpusStats
    from evodst.scoring.worth_labelling import DoubtfulTurn

_LISTED = 20


def analyze(
    dialogues: Annotated[Path, typer.Argument(help=DIALOGUES_HELP)],
    trackfiles: Annotated[
        list[Path] | None, typer.Argument(help="Tracker outputs for these calls.", show_default=False)
    ] = None,
    domain: DomainFile = None,
    baseline: Annotated[
        Path | None, typer.Option(help="The tracker output to compare with. Default: the first.")
    ] = None,
    old_domain: Annotated[
        Path | None, typer.Option(help="The domain seen in training. Its slots are old, and the rest new.")
    ] = None,
    figures: Annotated[Path | None, typer.Option(help="A folder for PNG charts. Needs the 'report' extra.")] = None,
    as_json: AsJson = False,
) -> None:
    """Describe a corpus, compare trackers on it, and list what to label and what the domain lacks."""
    import msgspec

    from evodst.cli.analysis_tables import print_analysis, print_corpus_stats, print_suggestions
    from evodst.formats.domains import Domain
    from evodst.scoring.corpus_stats import corpus_stats

    files = _named([*([baseline] if baseline else []), *(trackfiles or [])])
    if not files and (figures or old_domain):
        raise UsageError("--figures and --old-domain compare trackers: give at least one TRACKFILE")
    if figures:  # Imported first, so that a missing extra is reported before the work is done.
        from evodst.cli.figures import analysis_figures, save_figures

    corpus = find_corpus(dialogues, domain=domain)
    ontology = find_domain(domain, corpus)
    old_slots = Domain.load(old_domain).slots if old_domain else None
    stats = corpus_stats(ontology, corpus.dialogues())
    if not stats.labelled_turns and (figures or old_domain):
        raise InputError(corpus.path, "", "no turn has a goal label, so trackers can't be compared")
    analysis = _analysis(corpus, ontology, stats, files, old_slots) if files and stats.labelled_turns else None
    doubter = trackfiles[0] if trackfiles else baseline
    turns, phrases = _suggestions(corpus, ontology, doubter)
    notes = _notes(stats, analysis, old_slots is not None)
    if files and not analysis:
        notes.append("No turn has a goal label, so trackers are not scored or compared.")
    if any(slot.sensitive for slot in ontology.slots.values()):
        notes.append("Words that may concern a sensitive slot are left out.")
    if figures and analysis:
        drawn = analysis_figures(analysis)
        save_figures(drawn, figures)
        note(f"Wrote {', '.join(drawn)} in {figures}")
    if as_json:
        report = {"corpus": stats, "analysis": analysis, "worth_labelling": turns, "phrases": phrases, "notes": notes}
        print(json.dumps(msgspec.to_builtins(report), indent=2))
        return
    print_corpus_stats(corpus.name, stats)
    if analysis:
        print_analysis(analysis)
    print_suggestions(doubter.name if doubter else "the default model", turns, phrases)
    for line in notes:
        print(line)


def _named(paths: list[Path]) -> dict[str, Path]:
    """Each file once, in order, under its stem, or under its path where stems clash."""
    unique = {path.resolve(): path for path in paths}.values()
    stems = Counter(path.stem for path in unique)
    if max(stems.values(), default=1) > 1:
        return {str(path): path for path in unique}
    return {path.stem: path for path in unique}


def _analysis(
    corpus: "Corpus",
    domain: "Domain",
    stats: "CorpusStats",
    files: dict[str, Path],
    old_slots: "Collection[str] | None",
) -> "Analysis":
    """Compare tracker outputs with the first of them, reading one at a time."""
    from evodst.cli.pairs import scored_pairs
    from evodst.formats.trackfile import read_trackfile
    from evodst.scoring.analysis import compare_trackers
    from evodst.scoring.analysis_tally import tally_calls
    from evodst.scoring.oracle import oracle_beliefs

    schedule = 2 if stats.turns_with_slu and corpus.defines_schedule_2 else 1
    tallies = {
        name: tally_calls(domain, scored_pairs(corpus, read_trackfile(path), domain), schedule)
        for name, path in files.items()
    }
    baseline = next(iter(files))
    if not tallies[baseline].turns:
        cause = "no labelled turn counts, as no slot of the domain comes up in these calls"
        raise InputError(corpus.path, "", cause)
    oracle = None
    if stats.turns_with_slu:
        calls = ((dialogue, oracle_beliefs(dialogue)) for dialogue in corpus.dialogues("slu"))
        oracle = tally_calls(domain, calls, schedule)
    return compare_trackers(tallies, baseline, oracle, old_slots)


def _suggestions(
    corpus: "Corpus", domain: "Domain", trackfile: Path | None
) -> tuple[list["DoubtfulTurn"], list["Phrase"]]:
    """The turns most worth labelling, and the commonest phrases that the domain lacks."""
    from msgspec import structs

    from evodst.core.dialogue import Turn
    from evodst.model.masking import MASKED_REPLY, Masker
    from evodst.parsing.lexicon import LexiconParser
    from evodst.parsing.phrase_mining import unknown_phrases
    from evodst.parsing.vectors import english_vectors
    from evodst.scoring.worth_labelling import doubtful_turns, most_worth_labelling

    lexicon = LexiconParser(domain, english_vectors())
    masker = Masker(domain)
    sensitive = masker.sensitive
    doubtful: list[DoubtfulTurn] = []

    def calls() -> "Iterator[Dialogue]":  # Both lists come from one pass, which holds one call at a time.
        for dialogue, beliefs in _tracked(corpus, domain, trackfile):
            public, _ = masker.masked_call(dialogue, beliefs)
            doubtful.extend(doubtful_turns(public, beliefs))
            yield structs.replace(public, turns=tuple(Turn() if t.user == MASKED_REPLY else t for t in public.turns))

    phrases = [p for p in unknown_phrases(lexicon, calls()) if p.count > 1 and p.slot not in sensitive]
    turns = most_worth_labelling(doubtful, _LISTED)
    if any(domain.slots[name].is_open for name in sensitive):  # No list tells such a value from other words.
        turns = [structs.replace(turn, words=None) for turn in turns]
    return turns, phrases[:_LISTED]


def _tracked(
    corpus: "Corpus", domain: "Domain", trackfile: Path | None
) -> "Iterator[tuple[Dialogue, Sequence[Belief]]]":
    """The calls with their words, and the output's beliefs or else the default model's."""
    from evodst import Tracker
    from evodst.formats.notices import Notices
    from evodst.formats.trackfile import paired, read_trackfile

    if trackfile:
        yield from paired(corpus.dialogues("asr"), read_trackfile(trackfile), domain, Notices())
        return
    tracker = Tracker(domain)
    for dialogue in corpus.dialogues("asr"):
        with corpus.placing(dialogue):
            beliefs = tracker.track(dialogue)
        yield dialogue, beliefs


def _notes(stats: "CorpusStats", analysis: "Analysis | None", by_age: bool) -> list[str]:
    """What is left out of the report, and why."""
    notes = []
    if unlabelled := stats.turns - stats.labelled_turns:
        notes.append(f"Turns with no goal label are left out of the figures: {unlabelled} of {stats.turns}.")
    if stats.word_error_rate is None:
        notes.append("No word error rate: it needs transcripts and recogniser hypotheses.")
    if stats.parser_fscore is None:
        notes.append("No parser F: it needs true acts and parser hypotheses.")
    if analysis and analysis.schedule == 1:
        notes.append("Schedule 1 (every labelled turn): schedule 2 needs DSTC logs with parser hypotheses.")
    if analysis and not stats.turns_with_slu:
        notes.append("No SLU oracle: it needs parser hypotheses.")
    elif analysis and stats.turns_with_slu < stats.turns:
        notes.append(f"The oracle has parser hypotheses in only {stats.turns_with_slu} of {stats.turns} turns.")
    if analysis and not analysis.against_baseline:
        notes.append("Only one tracker output: give another to compare it with.")
    if analysis and by_age:
        groups = analysis.trackers[analysis.baseline].slot_groups
        notes += [f"No {age} slot counts in any turn." for age in ("old", "new") if age not in groups]
    return notes
