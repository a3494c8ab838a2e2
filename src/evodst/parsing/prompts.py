"""What a prompt in plain text asked, confirmed or offered."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct

from evodst.core.acts import Act
from evodst.core.evidence import Context
from evodst.parsing import english
from evodst.parsing.meanings import Meanings
from evodst.parsing.roles import Placed, place_values
from evodst.parsing.sentence import Sentence, SentenceReader
from evodst.parsing.situation import Situation
from evodst.parsing.text import reaching

_ABBREVIATIONS = frozenset(("dr", "mr", "mrs", "ms", "st", "jr", "mt", "vs", "ave", "prof"))
_WH = ("what", "whats", "which", "where", "wheres", "when", "whens", "who", "whos", "whom", "how")
_AUXILIARIES = (
    "do",
    "does",
    "did",
    "is",
    "are",
    "was",
    "would",
    "will",
    "shall",
    "should",
    "can",
    "could",
    "may",
    "have",
    "any",
)
_ASKS = re.compile(
    r"\b(tell me|give me|let me know|provide|specify|enter|spell|i need|ill need|(may|can|could) i (have|get|take))\b"
)
_CONFIRMS = re.compile(
    r"\b(confirm\w*|correct|verify|ensure|double check|make sure|to be (sure|clear)|you sa(y|id)"
    r"|was (that|it)|is (that|this) (right|all right|ok|okay)"
    r"|got (that|it|this) right|so (you|thats|its)|following|details|recap|review|you (want"
    r"|would like|wish)|youd like|right$)\b"
)
_UNAVAILABLE = re.compile(
    r"\b(no|not|isnt|arent|dont|doesnt|cant|cannot|couldnt|wont|unable|away|unavailable|closed"
    r"|full|fully|taken|gone|sold out|nothing|off)\b"
)
_DONE = re.compile(
    r"\b(booked|reserved|confirmed|scheduled|successful\w*|all set|been made|now playing|noted|got it"
    r"|down for|changed)\b"
)
_MORE = re.compile(r"\b(anything else|something else|what else|further|other help|that all|be all|that everything)\b")
_TYPE_CUES = {
    "date": re.compile(r"\b(when|whens|day|days|date|dates|how long)\b"),
    "time": re.compile(r"\b(when|whens|time|hour|how early|how late)\b"),
    "number": re.compile(r"\b(how (many|much|long|large|big|old)|number of|amount|size)\b"),
    "digits": re.compile(r"\b(number|digits|code|pin|reference)\b"),
    "text": re.compile(r"\b(name|spell|who|whos)\b"),
}
_INVITES = re.compile(r"\b(prefer\w*|particular|specific|in mind|any)\b")
_ASKED_ENOUGH = 0.5
_ASKED_PLAINLY = 1.15  # More than a type alone gives: "which day?" is not after a date of birth.


class _Clause(Struct, frozen=True):
    start: int
    end: int
    text: str
    is_question: bool
    is_open: bool
    """It asks for more than a yes or a no."""


def read_prompt(text: str, context: Context, sentences: SentenceReader) -> tuple[tuple[Act, ...], dict[str, float]]:
    """The prompt's acts, and for each slot how much it sounds like the one asked about."""
    sentence, meanings = sentences.read(text, context.now, True), sentences.meanings
    clauses = _clauses(sentence)
    if not clauses:
        return (), {}
    starts = [clause.start for clause in clauses]
    refuses = [not clause.is_question and bool(_UNAVAILABLE.search(clause.text)) for clause in clauses]
    offered: list[Placed] = []
    unavailable: list[Placed] = []
    named = {name for topic in sentence.topics for name, sure in topic.names.items() if sure > 0.7}
    closed = frozenset(name for name, slot in sentences.domain.slots.items() if slot.only_when_asked) - named
    for placed in place_values(sentence, Situation(held=context.held, closed=closed), meanings):
        likeness = placed.span.likeness
        if placed.values and (likeness.kind == "typed" or (likeness.kind == "whole" and likeness.score > 0.9)):
            (unavailable if refuses[bisect_right(starts, placed.start) - 1] else offered).append(placed)

    whole, last = " ".join(sentence.said.words), next((c for c in reversed(clauses) if c.is_question), None)
    if not _CONFIRMS.search(whole) and not any(meanings.types[p.slot] == "time" for p in offered):
        offered = [p for p in offered if not sentence.quote(p.span).startswith("today")]  # "How can I help you today?"
    has_choice = len({placed.pair for placed in offered}) > len({placed.slot for placed in offered})
    is_confirmation = bool(offered) and not has_choice and _confirms(whole, last, offered, sentence)
    likeness_of: dict[str, float] = {}
    asked: list[str] = []
    for clause in clauses if not is_confirmation else ():
        # A yes or a no answers only the last question.
        if clause.is_question and not _MORE.search(clause.text) and (clause.is_open or clause is last):
            answered = {p.slot for p in reaching(offered, clause.start, clause.end - 1) if p.start >= clause.start}
            scores = _slots_asked(clause, sentence, context, meanings) if clause.is_open or not answered else {}
            scores = {slot: score for slot, score in scores.items() if slot not in closed or score >= _ASKED_PLAINLY}
            likeness_of |= {slot: max(score, likeness_of.get(slot, 0.0)) for slot, score in scores.items()}
            best = max(
                sorted(s for s in scores if s not in answered and s not in asked),
                key=lambda slot: (scores[slot], slot in meanings.head_counts),  # Never by the domain's order.
                default=None,
            )
            if (
                best
                and scores[best] >= _ASKED_ENOUGH
                and not (has_choice and "which" in clause.text and scores[best] < 1)
            ):
                asked.append(best)

    if is_confirmation:
        kind = "expl-conf"
    elif has_choice:
        kind = "select" if len({placed.slot for placed in offered}) == 1 and not asked else "offer"
    else:
        is_past = bool(_DONE.search(whole)) or (
            not offered or all(p.pair[1] in context.held.get(p.slot, ()) for p in offered)
        )
        # More about the thing on offer, as after a question, is no new offer.
        is_detail = len(context.options) == 1 and not (last and not _MORE.search(last.text))
        is_past = is_past or (is_detail and {p.slot for p in offered}.isdisjoint(dict(context.options[0][:1])))
        kind = "inform" if is_past or (asked and not offered[0].span.start >= starts[-1]) else "offer"
    acts = [Act("canthelp", (p.pair,)) for p in unavailable] + [Act(kind, (p.pair,)) for p in offered]
    acts += [Act("request", (("slot", slot),)) for slot in asked]
    if last and not asked and not offered:
        acts.append(Act("reqmore" if _MORE.search(last.text) else "question"))
    return tuple(dict.fromkeys(acts)), likeness_of


def _clauses(sentence: Sentence) -> list[_Clause]:
    words, pauses = sentence.said.words, sentence.said.pauses
    ends = [
        place
        for place, mark in pauses.items()
        if place
        and mark in ".?!;"
        and (
            mark != "."
            or not (
                words[place - 1] in _ABBREVIATIONS
                or (place in sentence.in_values and place - 1 in sentence.in_values and len(words[place - 1]) < 3)
            )
        )
    ]
    clauses, start = [], 0
    for end in dict.fromkeys([*ends, len(words)]):
        is_asked = pauses.get(end) == "?"
        cuts = [
            place
            for place in range(start + 1, end)
            if words[place] in ("but", "however", "though")
            or (
                words[place] == "and"
                and is_asked
                and words[start] in (*_WH, "on", "in", "at", "for")
                and place + 1 not in sentence.in_values
            )
            or (place in pauses and is_asked and words[place] in (*_WH, *_AUXILIARIES))
        ]
        for first, last in zip([start, *cuts], [*cuts, end], strict=True):
            if first < last:
                clauses.append(
                    _clause(words, first, last, is_asked and (last == end or words[last] == "and" or first > start))
                )
        start = end
    return clauses


def _clause(words: Sequence[str], start: int, end: int, is_marked: bool) -> _Clause:
    text = " ".join(words[start:end])
    opening = next((word for word in words[start:end] if word not in ("and", "ok", "okay", "so", "sure", "great")), "")
    is_open = opening in _WH or bool(_ASKS.search(text))
    is_question = is_marked or is_open or opening in _AUXILIARIES[:9]
    is_open |= is_question and (opening not in _AUXILIARIES or any(word in _WH for word in words[start:end]))
    return _Clause(
        start, end, text, is_question, is_open and not text.startswith(("how about", "what about", "how does"))
    )


def _confirms(whole: str, last: _Clause | None, offered: list[Placed], sentence: Sentence) -> bool:
    if _DONE.search(whole) and not last and "confirm " not in whole:
        return False
    if (
        last
        and last.is_open
        and not any(last.start <= p.span.start < last.end for p in offered)
        and any(w in _WH for w in last.text.split())
    ):
        return False
    is_echo = last is not None and len(sentence.said.words) - len(sentence.in_values) <= 2 and "about" not in whole
    return is_echo or bool(_CONFIRMS.search(re.sub(r"\b(would|do|if) you (want|like|wish)\b", "", whole)))


def _slots_asked(clause: _Clause, sentence: Sentence, context: Context, meanings: Meanings) -> dict[str, float]:
    words = sentence.said.words[clause.start : clause.end]
    cued = {kind for kind, cue in _TYPE_CUES.items() if cue.search(clause.text)}
    wants_place = "where" in words or "wheres" in words
    marks = [
        english.NAME_DIRECTIONS.get("".join(words[p : p + 2])) or english.NAME_DIRECTIONS.get(w, 0)
        for p, w in enumerate(words)
        if w != "to"
    ]
    direction = 1 if words[-1] == "to" or words[0] == "to" else next(filter(None, reversed(marks)), 0)
    related: dict[str, list[float]] = {}
    for word in words:
        for name, strength in meanings.related("city" if word in ("where", "wheres") else word).items():
            related.setdefault(name, []).append(strength)
    named: dict[str, float] = {}
    for topic in reaching(sentence.topics, clause.start, clause.end - 1):
        if topic.start >= clause.start:
            for name, sure in topic.names.items():
                # In "what kind of event", the words next to the question word say most.
                named[name] = max(named.get(name, 0.0), sure * (1.0 if topic.start - clause.start <= 3 else 0.8))
    scores = {}
    for slot, kind in meanings.types.items():
        strengths = sorted(related.get(slot, ()), reverse=True)
        score = sum(strength**2 * share for strength, share in zip(strengths, (0.7, 0.3, 0.2), strict=False))
        score += 0.4 * named.get(slot, 0.0) + 0.3 * len(meanings.common_names[slot].intersection(words))
        if kind == "boolean":
            score -= 0.0 if not clause.is_open else 0.2 if not any(word in _WH for word in words) else 1.0
        elif not clause.is_open and kind not in ("digits", "text") and not _INVITES.search(clause.text):
            score -= 1.0
        elif kind in cued:
            score += 0.6 + 0.2 * (kind in words or (kind == "date" and "day" in words)) + 0.05 * (kind == "date")
        elif (
            cued - {"text", "digits"}
            or (kind in ("date", "time", "number") and score < 0.9)
            or (wants_place and kind != "list")
        ):
            score -= 0.5
        turned = -1 if slot in meanings.stays and any(word.startswith(english.MOVEMENTS) for word in words) else 1
        if score > 0.1:
            scores[slot] = (
                score
                + 0.35 * turned * direction * meanings.directions[slot]
                - 0.02 * meanings.directions[slot]
                - 0.25 * (slot in context.held)
            )
    return scores
