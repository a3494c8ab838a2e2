"""Beliefs as a table for people, with a row for each turn. It reads back as dialogues that the model labelled."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from evodst.core.belief import Belief, top_value
from evodst.core.cells import inert
from evodst.core.dialogue import Dialogue
from evodst.core.domain import Domain
from evodst.formats.files import replacing

_LIKELY = 0.5
_WORTH_LISTING = 0.01


def encode_rows(domain: Domain, dialogue: Dialogue, beliefs: Sequence[Belief]) -> bytes:
    now = dialogue.now.isoformat(timespec="minutes") if dialogue.now else ""
    return _encoded(
        (dialogue.id, str(number), now, turn.system, turn.user[0].text if turn.user else "", *_cells(domain, belief))
        for number, (turn, belief) in enumerate(zip(dialogue.turns, beliefs, strict=True), 1)
    )


def write_beliefs(path: Path, domain: Domain, encoded_calls: Iterable[bytes]) -> None:
    by_slot = [f"{kind}.{slot}" for slot in domain.slots for kind in ("goal", "probability")]
    rest = ("alternatives", "requested", "method", "rejected", "reasons")
    with replacing(path) as stream:
        stream.write(codecs.BOM_UTF8)  # Excel takes a file without it for a legacy encoding.
        stream.write(_encoded([("id", "turn", "now", "system", "user", *by_slot, *rest)]))
        stream.writelines(encoded_calls)


def _cells(domain: Domain, belief: Belief) -> list[str]:
    cells, alternatives, goal = [], [], belief.goal
    for slot in domain.slots:
        values, held = belief.slots.get(slot, {}), goal.get(slot, [])
        held = [held] if isinstance(held, str) else held
        cells += ["; ".join(held), "; ".join(f"{values.get(value, 0):.4f}" for value in held)]
        rivals = sorted((entry for entry in values.items() if entry[0] not in held), key=lambda entry: -entry[1])
        alternatives += [f"{slot}={value} {p:.4f}" for value, p in rivals if p >= _WORTH_LISTING]
    return [
        *cells,
        "; ".join(alternatives),
        "; ".join(name for name, p in belief.requested.items() if p >= _LIKELY),
        top_value(belief.method)[0] or "none",
        "; ".join(belief.rejected),
        "; ".join(f"{rejection.words} ({rejection.reason})" for rejection in belief.rejected.values()),
    ]


def _encoded(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode()
