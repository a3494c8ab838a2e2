"""CMBP's constraints (Yu et al., section 5.1.2), read from constraints.yaml and from a user's file of that form."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from pathlib import Path

from msgspec import Struct

from evodst.core.errors import InputError, raise_fault
from evodst.formats.documents import read_document
from evodst.formats.fields import Fields, Section
from evodst.numeric.polynomial import FEATURES

NEW = "new"
"""The polynomial's value, as a constraint names it."""

DEFAULTS = Path(__file__).with_name("constraints.yaml")

_SETTINGS = {"largest coefficient": 10, "most terms": 100}  # Each with its limit.
_LONGEST = 200  # Characters in a statement. This and the digits of a number keep the solver's sums within 64 bits.
_TERM = re.compile(r"([+-]) ?([0-9]{1,2}(?:\.[0-9]{1,3})?|\.[0-9]{1,3})?(?: ?(?(2)\*? ?)([A-Za-z_]+))? ?")
_TREND = re.compile(rf"{NEW} never (falls|rises) as (\w+) rises")
_TYPOGRAPHY = str.maketrans({"≤": "<=", "≥": ">=", "\N{MINUS SIGN}": "-"})


class Comparison(Struct, frozen=True):
    """The weighted sum of some names, plus `constant`, is at least 0; or exactly 0, if `equal`."""

    weights: tuple[tuple[str, int], ...]
    constant: int
    equal: bool


class Trend(Struct, frozen=True):
    """The derivative by `feature` is 0, or has this `sign` (Eq. 9)."""

    feature: str
    sign: int


class Intuition(Struct, frozen=True):
    name: str
    file: Path
    when: tuple[Comparison, ...]
    then: Comparison | Trend


class Constraints(Struct, frozen=True):
    probabilistic: tuple[Comparison, ...]
    intuition: tuple[Intuition, ...]
    largest_coefficient: int
    most_terms: int
    file: Path
    """The user's file if there is one, for messages."""


def load_constraints(extra: Path | None = None) -> Constraints:
    """The defaults, and those in `extra`, whose regularisation settings replace the defaults'."""
    probabilistic: list[Comparison] = []
    intuition: list[Intuition] = []
    settings: dict[str, int] = {}
    for path in (DEFAULTS, extra) if extra else (DEFAULTS,):
        document = read_document(path, raise_fault)
        if not isinstance(document, Section):
            raise InputError(path, "line 1", "expected a mapping with 'probabilistic', 'intuition' or 'regularisation'")
        root = Fields(document, "", path, raise_fault)
        root.allow(("probabilistic", "intuition", "regularisation"))
        facts, rules = root.inner("probabilistic"), root.inner("intuition")
        for name in facts.section:
            probabilistic += [_comparison(text, FEATURES, facts, name) for text in facts.texts(name) or ("",)]
        intuition += [_intuition(name, rules.inner(name)) for name in rules.section]
        settings |= _settings(root.inner("regularisation"))
    return Constraints(
        tuple(probabilistic), tuple(intuition), settings["largest coefficient"], settings["most terms"], path
    )


def _settings(fields: Fields) -> dict[str, int]:
    fields.allow(_SETTINGS)
    settings = {}
    for key in fields.section:
        text = (fields.text(key) or "").strip()
        if not (re.fullmatch("[0-9]{1,3}", text) and 1 <= int(text) <= _SETTINGS[key]):
            fields.fault(key, f"expected a whole number from 1 to {_SETTINGS[key]}, not {text!r}")
        settings[key] = int(text)
    return settings


def _intuition(name: str, fields: Fields) -> Intuition:
    fields.allow(("when", "then"))
    when = tuple(
        _comparison(part, FEATURES, fields, "when") for text in fields.texts("when") for part in text.split(",")
    )
    text = " ".join((fields.text("then") or "").split())
    if trend := _TREND.fullmatch(text):
        _check_name(trend[2], FEATURES, fields, "then")
        return Intuition(name, fields.path, when, Trend(trend[2], 1 if trend[1] == "falls" else -1))
    expected = f"expected a statement about {NEW}, such as '{NEW} >= b' or '{NEW} never falls as plus rises'"
    if not re.search("[<>=≤≥]", text):
        fields.fault("then", f"{expected}, not {text!r}")
    then = _comparison(text, (NEW, *FEATURES), fields, "then")
    if NEW not in dict(then.weights):
        fields.fault("then", f"{expected}, not {text!r}")
    return Intuition(name, fields.path, when, then)


def _comparison(text: str, names: Sequence[str], fields: Fields, key: str) -> Comparison:
    if len(text) > _LONGEST:
        fields.fault(key, f"a statement may have at most {_LONGEST} characters")
    parts = re.split(r"(<=|>=|==?)", text.translate(_TYPOGRAPHY))
    if len(parts) != 3:
        fields.fault(key, f"expected two sums joined by one <=, >= or =, such as 'plus + minus <= 1', not {text!r}")
    smaller, larger = (parts[0], parts[2]) if parts[1] == "<=" else (parts[2], parts[0])
    sums: dict[str, Fraction] = {}
    for side, sign in ((larger, 1), (smaller, -1)):
        unread = " ".join(side.split())
        unread = unread if unread.startswith(("+", "-")) else f"+{unread}"
        while (term := _TERM.match(unread)) and (term[2] or term[3]):
            name, unread = term[3] or "", unread[term.end() :]
            if name:
                _check_name(name, names, fields, key)
            sums[name] = sums.get(name, 0) + sign * Fraction(term[1] + (term[2] or "1"))
        if unread:
            hint = "names and numbers (below 100, to 3 decimals), such as '1 - 0.5 b'"
            fields.fault(key, f"{side.strip()!r} is not a linear sum of {hint}")
    scale = lcm(*(weight.denominator for weight in sums.values()))
    weights = tuple((name, int(weight * scale)) for name, weight in sums.items() if name and weight)
    return Comparison(weights, int(sums.get("", 0) * scale), parts[1].startswith("="))


def _check_name(name: str, names: Sequence[str], fields: Fields, key: str) -> None:
    if name not in names:
        fields.fault(key, f"{name!r} can't stand here; use {', '.join(names)}")
