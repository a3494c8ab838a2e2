"""Scoring a whole corpus in shares. The tally is that of one pass, whoever did each share."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec import structs

from evodst.core.dialogue import ValueLists
from evodst.core.domain import Domain
from evodst.core.errors import InputError
from evodst.core.members import multiple_slots
from evodst.formats.corpus import Corpus
from evodst.formats.notices import Notices
from evodst.formats.trackfile import TrackFile, paired
from evodst.model.workers import Workers
from evodst.scoring.tally import Scheme, Tally


class Tallied(NamedTuple):
    tally: Tally
    notices: Notices


def shared_tally(
    corpus: Corpus, tracked: TrackFile, domain: Domain, schemes: Sequence[Scheme], workers: Workers
) -> Tallied:
    if workers.cluster:
        corpus, tracked = corpus.absolute(), structs.replace(tracked, path=tracked.path.absolute())

    def one_round(columns: Domain) -> tuple[Tallied | None, ValueLists]:
        tally, notices, fitted = None, Notices(), True
        given: ValueLists = {name: {} for name in multiple_slots(domain)}
        shares = zip_longest(corpus.shares(), tracked.shares())
        with closing(workers.map(partial(_tally_share, corpus, domain, columns, schemes), shares)) as parts:
            for part, values in parts:
                notices.extend(part.notices)
                for name in given:
                    given[name] |= values[name]
                if tally is None:
                    tally = part.tally
                elif fitted := fitted and tally.fits(part.tally):
                    tally.extend(part.tally)
        if tally is None:
            raise InputError(corpus.path, "", "holds no calls")
        return Tallied(tally, notices) if fitted else None, given

    whole, given = one_round(domain)
    if whole is None:  # Each given value is scored in every call, so every share must know of it.
        slots = {n: structs.replace(s, values=s.values | given.get(n, {})) for n, s in domain.slots.items()}
        whole, _ = one_round(structs.replace(domain, slots=slots))
    if whole is None:
        raise InputError(corpus.path, "", "changed while it was read")
    whole.tally.require_labels()
    return whole


def _tally_share(
    corpus: Corpus,
    domain: Domain,
    columns: Domain,
    schemes: Sequence[Scheme],
    share: tuple[Iterable[Any] | None, TrackFile | None],
) -> tuple[Tallied, ValueLists]:
    entries, tracked = share
    if entries is None or tracked is None:
        raise InputError(corpus.path, "", "holds another number of calls than the tracker output")
    notices = Notices()
    calls = [corpus.load(entry, "slu", with_labels=True) for entry in entries]
    tally = Tally(
        columns,
        paired(notices.watching_labels(calls, domain, corpus.path), tracked, domain, notices),
        schemes,
        whole=False,
    )
    given: ValueLists = {
        name: {value: () for call in calls for turn in call.turns for value in turn.values.get(name, ())}
        for name in multiple_slots(domain)
    }
    return Tallied(tally, notices), given
