"""What a turn's act hypotheses say, summed: the P⁺ and P⁻ of Yu et al., section 5.1.2."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from evodst.core.acts import THIS, Act, ActHypothesis, Pair, method_of, pairs_of, slot_in_question
from evodst.core.domain import Domain


class Support(Struct, frozen=True):
    plus: dict[Pair, float]
    """The summed scores of the hypotheses that inform or affirm each pair."""
    minus: dict[Pair, float]
    """The same for those that deny or negate it."""
    requested: dict[str, float]
    method: dict[str, float]
    """Without `none`, which is what a turn that shows no method says."""


def support_of(domain: Domain, system_acts: Sequence[Act], hypotheses: Iterable[ActHypothesis]) -> Support:
    """Acts about slots or values outside the domain say nothing."""
    total = Support({}, {}, {}, {})
    for hypothesis in hypotheses:
        acts, score = hypothesis.acts, hypothesis.score
        if not acts:
            continue
        supported, opposed = stances(system_acts, acts, domain)
        for pairs, sums in ((supported, total.plus), (opposed, total.minus)):
            for pair in pairs:
                if domain.holds(*pair):
                    sums[pair] = sums.get(pair, 0.0) + score
        for _, name in dict.fromkeys(pairs_of(acts, "request")):
            if name in domain.requestable:
                total.requested[name] = total.requested.get(name, 0.0) + score
        if (method := method_of(acts)) != "none":
            total.method[method] = total.method.get(method, 0.0) + score
    return total


def stances(
    system_acts: Sequence[Act], acts: Sequence[Act], domain: Domain | None = None
) -> tuple[list[Pair], list[Pair]]:
    """The pairs that one hypothesis supports, and those that it opposes. Only a `multiple` slot gets several."""
    informed: list[Pair] = []
    affirmed: list[Pair] = []
    opposed: list[Pair] = []
    for act in acts:
        if act.act == "inform":
            for slot, value in act.slots:
                informed.append(((slot_in_question(system_acts) or THIS) if slot == THIS else slot, value))
        elif act.act == "deny":
            opposed += act.slots
        elif act.act == "affirm":
            affirmed = pairs_of(system_acts, "expl-conf")
        elif act.act == "negate":
            doubted = pairs_of(system_acts, "expl-conf") or pairs_of(system_acts, "impl-conf")
            # "No, make it three" corrects one of several confirmed values, and leaves the rest.
            if len(doubted) == 1 or not any(other.act in ("inform", "deny") for other in acts):
                opposed += doubted
    if not (informed or affirmed or opposed):
        return [], []
    latest: dict[str | Pair, Pair] = {}
    for pair in (*(pair for pair in affirmed if pair not in opposed), *informed):
        is_multiple = domain is not None and pair[0] in domain.slots and domain.slots[pair[0]].multiple
        latest[pair if is_multiple else pair[0]] = pair
    supported = list(latest.values())
    return supported, [pair for pair in dict.fromkeys(opposed) if pair not in supported]
