"""Labelled calls beside a tracker's output, for the commands that score."""

from collections.abc import Iterator, Sequence

from evodst.cli.output import note
from evodst.core.belief import Belief
from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.formats.corpus import Corpus
from evodst.formats.notices import Notices
from evodst.formats.trackfile import TrackFile, paired


def scored_pairs(corpus: Corpus, tracked: TrackFile, domain: Domain) -> Iterator[tuple[Dialogue, Sequence[Belief]]]:
    notices = Notices()
    yield from paired(notices.watching_labels(corpus.dialogues("slu"), domain, corpus.path), tracked, domain, notices)
    note_all(notices)


def note_all(notices: Notices) -> None:
    for line in notices.lines():
        note(line)
