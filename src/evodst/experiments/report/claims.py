"""Verdicts on the papers' claims, computed from our figures."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from evodst.experiments.estimates import Estimate
from evodst.experiments.report.sections import Claim, Verdict, code

SIGNIFICANT = 0.05


class Contest(NamedTuple):
    """Two figures from the same calls, of which a paper says that the first is the better."""

    names: tuple[str, str]
    figures: Mapping[str, Estimate]
    where: str = ""


def contests(
    figures: Mapping[str, Estimate], winners: Iterable[str], losers: Iterable[str], where: str = ""
) -> list[Contest]:
    losers = list(losers)
    return [Contest((winner, loser), figures, where) for winner in winners for loser in losers]


def ahead(text: str, wins: list[Contest], *, lower_wins: bool = False, uses_dstc3: bool = True) -> Claim:
    """It holds if every contest is won by more than chance, and it doesn't if any is lost by more than chance."""
    if absent := [name for contest in wins for name in contest.names if name not in contest.figures]:
        return untested(text, absent)
    results = []
    for (first, second), figures, where in wins:
        ours, theirs = figures[first], figures[second]
        margin, p = (ours.value - theirs.value) * (-1 if lower_wins else 1), ours.p_value(theirs)
        score = 0 if p >= SIGNIFICANT else 1 if margin > 0 else -1
        words = f"{code(first)} {ours.value:.3f} against {code(second)} {theirs.value:.3f}{where and f' {where}'}"
        results.append((score, margin, f"{words} ({p_text(p)})"))
    score, _, weakest = min(results)
    verdicts: dict[int, Verdict] = {1: "holds", 0: "too close to call", -1: "does not hold"}
    if len(results) > 1:
        won, level, lost = (sum(result[0] == kind for result in results) for kind in verdicts)
        weakest = f"Of {len(results)} comparisons, {won} won, {level} level and {lost} lost. The weakest: {weakest}"
    return Claim(text, verdicts[score], weakest, uses_dstc3)


def fact(text: str, is_true: bool, evidence: str, *, uses_dstc3: bool = True) -> Claim:
    return Claim(text, "holds" if is_true else "does not hold", evidence, uses_dstc3)


def untested(text: str, absent: Iterable[str] = ("trained trackers",)) -> Claim:
    return Claim(text, "not tested", f"This run leaves out {', '.join(dict.fromkeys(absent))}", uses_dstc3=False)


def reaches(text: str, figures: Mapping[str, Estimate], targets: Mapping[str, float], *, uses_dstc3: bool) -> Claim:
    """Against published figures, which have no calls to pair with ours. So our intervals decide."""
    if absent := [name for name in targets if name not in figures]:
        return untested(text, absent)
    spans = {name: figures[name].interval or (figures[name].value,) * 2 for name in targets}
    verdict: Verdict = "too close to call"
    if all(spans[name][0] >= target for name, target in targets.items()):
        verdict = "holds"
    elif any(spans[name][1] < target for name, target in targets.items()):
        verdict = "does not hold"
    evidence = "; ".join(f"{code(name)} {figures[name].value:.3f} against {targets[name]:.3f}" for name in targets)
    return Claim(text, verdict, evidence, uses_dstc3)


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
