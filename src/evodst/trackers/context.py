"""The features of the comparison trackers: the paper's `COLUMNS`, and then the turn around each candidate."""

from collections.abc import Mapping

from evodst.core.acts import Act, pairs_of
from evodst.core.belief import Distribution
from evodst.core.domain import DONTCARE, METHODS, Domain
from evodst.core.evidence import Evidence, Key
from evodst.core.support import stances, support_of
from evodst.numeric.arrays import Array
from evodst.numeric.hashing import NAMED
from evodst.trackers.candidates import Pool
from evodst.trackers.valuewise import COLUMNS, COMPONENTS, Move, moves_of

FEATURES_VERSION = {"turn context": 1}

_USER_ACTS = ("affirm", "negate", "reqalts", "request")
_OF_TURN = (*_USER_ACTS, "confidence", "venue_offered")
_OF_ROW = (
    *COMPONENTS,
    "share",  # 1 over the number of values.
    "asked",
    "other_asked",
    "slot_checked",
    "slot_canthelp",
    "slot_told",
    "slot_requested",
    "others_informed",
)
_OF_VALUE = ("expl_conf", "impl_conf", "told", "in_best", "rank", DONTCARE, *METHODS[1:])
SOURCES = ("live", "batch", "network", "given")
"""The value's share of each n-best list, the confusion network and the turn's own `slu`, if words are read."""
NAMES = (*COLUMNS, *_OF_TURN, *_OF_ROW, *_OF_VALUE, *SOURCES)

_PLACES = {name: place for place, name in enumerate(NAMES)}
_OPEN_SIZE = 50  # Stands for the number of values of a typed slot.


def column(features: Array, name: str) -> Array:
    return features[..., _PLACES[name]]


def columns(features: Array, *names: str) -> Array:
    return features[..., [_PLACES[name] for name in names]]


def advance(domain: Domain, pools: Mapping[Key, Pool], evidence: Evidence, reads_words: bool = False) -> list[Move]:
    """With the `NAMES` of each candidate. What the system says of a slot touches its row too."""
    system, clues = evidence.system_acts, evidence.clues.rows if reads_words and evidence.clues else {}
    support = support_of(domain, system, evidence.hypotheses)
    asked = {name for _, name in pairs_of(system, "request")}
    explicit, implicit = pairs_of(system, "expl-conf"), pairs_of(system, "impl-conf")
    told = pairs_of(system, "inform", "offer")
    by_system = [
        {slot for slot, _ in pairs}
        for pairs in (explicit + pairs_of(system, "select"), pairs_of(system, "canthelp"), told)
    ]
    suggested: dict[Key, Distribution] = {
        ("goal", slot): {} for slot in sorted(asked.union(*by_system, dict(implicit)))
    }
    suggested |= {key: row.strength for key, row in clues.items()}

    best = max(evidence.hypotheses, key=lambda hypothesis: hypothesis.score, default=None)
    in_best = stances(system, best.acts, domain)[0] if best else []
    shown = [sum(h.score for h in evidence.hypotheses if _has(h.acts, name)) for name in _USER_ACTS]
    of_turn = (*(min(1.0, p) for p in shown), min(1.0, best.score) if best else 0.0, _has(system, "offer"))
    moves = []
    for key, pool, features in moves_of(pools, evidence, support, suggested):
        component, name = key
        of_row = (
            *(component == part for part in COMPONENTS),
            1 / _size(domain, key),
            name in asked,
            bool(asked | by_system[0]) and name not in asked | by_system[0],
            *(name in slots for slots in by_system),
            min(1.0, support.requested.get(name, 0.0)),
            min(1.0, sum(p for (slot, _), p in support.plus.items() if slot != name)),
        )
        scores = [own[_PLACES["plus"]] for own in features]
        for place, value in enumerate(pool.values):
            pair, heard = (name, value), clues[key].values.get(value, {}) if key in clues else {}
            features[place] += (
                *of_turn,
                *of_row,
                *(pair in pairs for pairs in (explicit, implicit, told, in_best)),
                1 / sum(score >= scores[place] for score in scores) if scores[place] else 0.0,
                value == DONTCARE,
                *(component == "method" and value == method for method in METHODS[1:]),
                *(heard.get(NAMED[source], 0.0) for source in SOURCES),
            )
        moves.append(Move(key, pool, features))
    return moves


def _has(acts: tuple[Act, ...], name: str) -> bool:
    return any(act.act == name for act in acts)


def _size(domain: Domain, key: Key) -> int:
    if key[0] != "goal":
        return len(METHODS) - 1 if key[0] == "method" else 1
    slot = domain.slots.get(key[1])
    return _OPEN_SIZE if slot is None or slot.is_open else max(1, len(slot.values) + slot.dontcare)
