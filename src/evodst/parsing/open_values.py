"""Answers that no list holds: digit strings, free text, and values that a list lacks."""

from evodst.core.belief import Distribution
from evodst.core.domain import Domain, Slot
from evodst.parsing.english import COMMON_WORDS
from evodst.parsing.index import Likeness
from evodst.parsing.meanings import Meanings
from evodst.parsing.roles import Placed
from evodst.parsing.sentence import Sentence
from evodst.parsing.situation import Situation
from evodst.parsing.spans import Span
from evodst.parsing.text import reaching, split
from evodst.parsing.typed.dates import MONTH_NAMES
from evodst.parsing.typed.digits import FILLERS, MAX_DIGITS, DigitRun, Odds, followed_by, mended
from evodst.parsing.typed.free_text import Answer, find_answer
from evodst.parsing.typed.tokens import word_set

_SURE = 0.95
_NAMED = 0.7
_NAMING_REACH = 6
_UNMISTAKABLE = 7  # Digits: no count, time or year is this long.
_MAX_TEXT = 200  # Characters.
_MAX_REPLY = 120  # Words searched for a text.
_MAX_UNLISTED_REPLY, _MAX_UNLISTED = 7, 3  # Words.
_PLAUSIBLE = 0.78
_CALLING_CODES = {
    "GB": ("44", "0"),
    "IE": ("353", "0"),
    "AU": ("61", "0"),
    "NZ": ("64", "0"),
    "US": ("1", ""),
    "CA": ("1", ""),
}
_NUMBER_WORDS = word_set("number numbers code codes")
_NAME_WORDS = word_set("name surname firstname lastname forename")
_SIGN_OFFS = [(*start, end) for start in (("thats",), ("that", "is")) for end in ("it", "all")]
_NAME_PARTS = {"first": 1, "given": 1, "forename": 1, "last": 2, "family": 2, "surname": 2}


def with_open_values(
    placed: list[Placed], sentence: Sentence, situation: Situation, domain: Domain, meanings: Meanings
) -> tuple[list[Placed], dict[str, Distribution]]:
    """`placed` with the open values in place of what they overlap, and by slot the digits that may go on."""
    begun: dict[str, Distribution] = {}
    if sentence.digits:
        placed, begun = _with_digits(placed, sentence, situation, domain, meanings)
    waiting = begun if sentence.digits else situation.partial
    if waiting and (start := _sign_off(sentence)) is not None:  # No more digits will come.
        placed, begun = _with_short_refused(placed, waiting, start, sentence, situation, domain), {}
    if meanings.has_text and len(sentence.said.words) <= _MAX_REPLY:
        placed = _with_texts(placed, sentence, situation, domain, meanings)
    if len(situation.asked) == 1 and not begun and len(sentence.said.words) <= _MAX_UNLISTED_REPLY:
        placed = _with_unlisted(placed, sentence, situation, domain, meanings)
    return placed, begun


def _sign_off(sentence: Sentence) -> int | None:
    """Where a closing "that's it" or "that's all" starts."""
    words = sentence.said.words
    return next((len(words) - len(phrase) for phrase in _SIGN_OFFS if words[-len(phrase) :] == phrase), None)


def _with_short_refused(
    placed: list[Placed],
    waiting: dict[str, Distribution],
    sign_off: int,
    sentence: Sentence,
    situation: Situation,
    domain: Domain,
) -> list[Placed]:
    start, end = sentence.digits[0].start if sentence.digits else sign_off, len(sentence.said.words)
    for name, odds in waiting.items():
        if situation.allows(name) and (fault := domain.slots[name].fault_of(next(iter(odds)))):
            placed = _replacing(placed, start, end, _refused(name, start, end, fault))
    return placed


def _given(slot: str, start: int, end: int, odds: Odds) -> Placed:
    shares = {value: p / sum(odds.values()) for value, p in odds.items()}
    pairs = {(slot, value): share for value, share in shares.items()}
    return Placed(Span(start, end, Likeness(tuple(pairs), _SURE, _SURE, "typed"), odds=pairs), slot, shares, False)


def _refused(slot: str, start: int, end: int, reason: str) -> Placed:
    span = Span(start, end, Likeness((), _SURE, _SURE, "typed"), refusals={slot: (_SURE, reason)})
    return Placed(span, slot, {}, False)


def _under(placed: list[Placed], start: int, end: int) -> list[Placed]:
    return reaching(placed, start + 1, end - 1)


def _replacing(placed: list[Placed], start: int, end: int, *new: Placed) -> list[Placed]:
    kept = [p for p in placed if p.span.end <= start or end <= p.span.start]
    return sorted([*kept, *new], key=lambda p: p.span.start)


def _with_digits(
    placed: list[Placed], sentence: Sentence, situation: Situation, domain: Domain, meanings: Meanings
) -> tuple[list[Placed], dict[str, Distribution]]:
    slots = [slot for slot in domain.slots.values() if slot.type == "digits" and situation.allows(slot.name)]
    found: dict[str, list[tuple[DigitRun, Odds]]] = {}
    for run in sentence.digits:
        before = sentence.said.words[max(0, run.start - 2) : run.start]
        if before[-1:] == ("not",) or not {"ends", "ending"}.isdisjoint(before):
            placed = _replacing(placed, run.start, run.end) if len(run.digits) >= _UNMISTAKABLE else placed
        elif slot := _slot_of(run, slots, placed, sentence, situation, meanings):
            found.setdefault(slot.name, []).append((run, _totals(run, slot, sentence, situation, domain)))
    begun = {}
    for name, candidates in found.items():
        slot = domain.slots[name]
        whole = [(run, totals) for run, totals in candidates if len(next(iter(totals))) == slot.length]
        run, totals = whole[-1] if whole else max(reversed(candidates), key=lambda entry: len(entry[0].digits))
        digits, start = next(iter(totals)), run.start
        new = _given(name, start, run.end, totals)
        if len(whole) > 1 and sentence.said.words[whole[-2][0].end : start] == ("or",):
            new = _refused(name, start := whole[-2][0].start, run.end, "a choice, where one value is needed")
        elif len(digits) > MAX_DIGITS:
            new = _refused(name, start, run.end, f"more than {MAX_DIGITS} digits long")
        elif slot.length is None or len(digits) < slot.length:
            begun[name] = new.values
        elif fault := slot.fault_of(digits):
            new = _refused(name, start, run.end, fault)
        placed = _replacing(placed, start, run.end, *(() if slot.length and name in begun else (new,)))
    return placed, begun


def _is_bare(run: DigitRun, sentence: Sentence) -> bool:
    words = sentence.said.words
    return len(words) - (run.end - run.start) <= 6 and all(
        word in COMMON_WORDS or word in FILLERS or word == "rest" for word in (*words[: run.start], *words[run.end :])
    )


def _slot_of(
    run: DigitRun, slots: list[Slot], placed: list[Placed], sentence: Sentence, situation: Situation, meanings: Meanings
) -> Slot | None:
    """The slot that is named before the run, or else waiting for it, or else the only one of its length."""
    lengths, size = {len(digits) for digits in run.readings}, len(run.digits)
    first = max(0, run.start - _NAMING_REACH)
    first = max([first, *(earlier.end for earlier in reaching(sentence.digits, first, run.start - 1))])
    before, rivals = sentence.said.words[first : run.start], _under(placed, run.start, run.end)
    named: dict[str, float] = {}
    for topic in reaching(sentence.topics, first, run.start - 1):
        if topic.start >= first:
            named |= {name: sure for name, sure in topic.names.items() if sure >= _NAMED}
    fitting = [slot for slot in slots if slot.length in lengths]
    is_plain = size >= 3 and not any(p.slot in named or p.span.end - p.span.start > run.end - run.start for p in rivals)
    if options := [
        s
        for s in slots
        if s.name in named and (s in fitting or (is_plain and (size > 4 or not rivals or not s.length)))
    ]:
        return max(options, key=lambda slot: (named[slot.name], slot.name in situation.asked, slot in fitting))
    is_bare = _is_bare(run, sentence)
    is_free = not situation.asked and not situation.confirming and len(situation.options) < 2
    is_timed = any(meanings.types[p.slot] != "number" for p in rivals) and before[-1:] in (("at",), ("on",))
    waiting = [s for s in slots if s.name in situation.asked or (is_free and s.name in situation.partial)]
    for slot in sorted(waiting, key=lambda slot: slot not in fitting):
        is_meant = bool(slot.length or slot.name in situation.asked) and (size > 4 or (is_plain and not rivals))
        is_pronoun = sentence.said.words[run.start : run.end] == ("one",) and before[-1:] not in (
            (),
            ("its",),
            ("then",),
        )
        if slot in fitting or is_meant or (is_bare and not is_timed and not is_pronoun):
            return slot
    if any(p.slot in situation.asked or p.slot in named for p in rivals) and size < 10:
        return None
    is_number = not _NUMBER_WORDS.isdisjoint(before[-3:])
    is_dated = size <= 8 and any(meanings.types[p.slot] == "date" and p.values for p in rivals)
    if len(fitting) == 1 and (is_number or (size >= _UNMISTAKABLE and not is_dated) or (size > 4 and not rivals)):
        return fitting[0]
    return slots[0] if len(slots) == 1 and is_number and "my" in before and size > 3 else None


def _totals(run: DigitRun, slot: Slot, sentence: Sentence, situation: Situation, domain: Domain) -> Odds:
    """The slot's digits after this run: those of the right length if there are any, and else the likeliest."""
    own, prefixes = run.readings, situation.partial.get(slot.name, {})
    code, trunk = _CALLING_CODES.get((domain.language or "")[-2:].upper(), ("", ""))
    if code and ("+" in sentence.text or "plus" in sentence.said.words) and run.digits.startswith(code):
        national = trunk + run.digits.removeprefix(code).removeprefix(trunk)
        own = {national: 1.0} if len(national) == slot.length else own
    before = {cue.name for cue in sentence.cues if cue.end <= run.start} if prefixes else set()
    starts_again = prefixes and (
        "restart" in before
        or "again" in sentence.said.words[: run.start]
        or any(len(prefix) > 3 and run.digits.startswith(prefix) for prefix in prefixes)
        or (slot.length is None and slot.name in situation.asked)
    )
    if prefixes and not starts_again and len(run.digits) != slot.length:
        joined = mended(prefixes, own) if before & {"negate", "repair"} else followed_by(prefixes, own)
        own = joined if _of_length(joined, slot.length) or not _of_length(own, slot.length) else own
    return _of_length(own, slot.length) or _of_length(own, len(next(iter(own))))


def _of_length(odds: Odds, length: int | None) -> Odds:
    fitting = {digits: p for digits, p in odds.items() if len(digits) == length}
    return {digits: p for digits, p in fitting.items() if p >= 0.1 * max(fitting.values())}


def _with_texts(
    placed: list[Placed], sentence: Sentence, situation: Situation, domain: Domain, meanings: Meanings
) -> list[Placed]:
    slots = [slot for slot in domain.slots.values() if slot.type == "text" and situation.allows(slot.name)]
    starts = _introduced(slots, sentence, meanings)
    asked = next((slot.name for slot in slots if slot.name in situation.asked), None)
    if asked and asked not in starts:
        starts[asked] = 0
    for name, start in starts.items():
        slot = domain.slots[name]
        elsewhere = {place for p in placed for place in range(p.span.start, p.span.end)}
        elsewhere |= {t.start for t in sentence.topics if name not in t.names and max(t.names.values()) > _NAMED}
        is_name = not _NAME_WORDS.isdisjoint(_about(slot, meanings))
        answer = find_answer(sentence.text, sentence.said, start, is_name, elsewhere)
        if answer is None or (not start and _is_aside(answer, is_name, placed, sentence, situation)):
            continue
        if any(answer.start < other <= answer.end for other in starts.values() if other > start and not start):
            continue
        if len(answer.text) > _MAX_TEXT:
            new = _refused(name, answer.start, answer.end, f"more than {_MAX_TEXT} characters long")
        else:
            new = _given(name, answer.start, answer.end, {answer.text: 1.0})
        placed = _replacing(placed, answer.start, answer.end, new)
    return placed


def _about(slot: Slot, meanings: Meanings) -> tuple[str, ...]:
    return (*meanings.names[slot.name], *split(slot.description).words)


def _introduced(slots: list[Slot], sentence: Sentence, meanings: Meanings) -> dict[str, int]:
    """Where the answer starts, for each slot that is named as in "my surname is"."""
    words, starts = sentence.said.words, {}
    for first in (place + 1 for place, word in enumerate(words) if word in ("my", "the", "our")):
        for end in range(first + 1, min(first + 4, len(words))):
            is_shortened = words[end - 1].endswith("s") and words[end - 1][:-1] in _NAME_WORDS
            if words[end] != "is" and not is_shortened:
                continue
            naming = [*words[first : end - 1], words[end - 1][: -1 if is_shortened else None]]
            fits = {slot.name: _naming_fit(naming, slot, meanings) for slot in slots}
            name = max(fits, key=fits.__getitem__, default=None)
            if name and fits[name] >= (_NAMED if words[first - 1] == "my" else 1.0):
                starts[name] = end + (not is_shortened)
            break
    return starts


def _naming_fit(naming: list[str], slot: Slot, meanings: Meanings) -> float:
    """Every word must suit the slot: "my dentist's name" is not the caller's."""
    about = _about(slot, meanings)
    parts = {_NAME_PARTS[word] for word in about if word in _NAME_PARTS}
    fits = [
        float(_NAME_PARTS[word] in parts)
        if word in _NAME_PARTS and parts
        else 1.0
        if word in meanings.names[slot.name] or word == "full"
        else meanings.related(word).get(slot.name, 0.0)
        for word in naming
    ]
    return min(fits) + 0.01 * (not parts)


def _is_aside(answer: Answer, is_name: bool, placed: list[Placed], sentence: Sentence, situation: Situation) -> bool:
    """Whether a reply to the question is about something else."""
    if answer.is_spelled:
        return False
    before = {cue.name for cue in sentence.cues if cue.start <= answer.start}
    rivals, words = _under(placed, answer.start, answer.end), sentence.said.words[answer.start : answer.end]
    if (situation.confirming and "negate" not in before) or (rivals and before & {"repair", "swap", "retract"}):
        return True
    if not is_name:
        return False
    is_typed = any(p.span.likeness.kind == "typed" for p in rivals) and not any(word in MONTH_NAMES for word in words)
    return is_typed or (bool(rivals) and words[0] in ("doctor", "dr"))


def _with_unlisted(
    placed: list[Placed], sentence: Sentence, situation: Situation, domain: Domain, meanings: Meanings
) -> list[Placed]:
    slot = domain.slots.get(situation.asked[0])
    if not slot or slot.type != "list" or situation.confirming or not situation.allows(slot.name):
        return placed
    if placed and not (
        len(placed) == 1 and placed[0].slot == slot.name and _is_lookalike(placed[0], sentence, meanings)
    ):
        return placed
    if sentence.cue_names - {"thankyou", "hello"}:
        return placed
    if not placed and any(s.likeness.score >= _PLAUSIBLE and slot.name in s.slots() for s in sentence.spans):
        return placed
    answer = find_answer(sentence.text, sentence.said, 0, True, ())
    if answer is None or answer.is_spelled or answer.end - answer.start > _MAX_UNLISTED:
        return placed
    naming = {place for t in sentence.topics for place in range(t.start, t.end) if max(t.names.values()) > _NAMED}
    is_other_topic = any(slot.name not in t.names and t.start in naming for t in sentence.topics)
    is_all = COMMON_WORDS.issuperset(sentence.said.words[answer.end :])
    if is_other_topic or not is_all or naming.issuperset(range(answer.start, answer.end)):
        return placed
    return [_refused(slot.name, answer.start, answer.end, "not on the list")]


def _is_lookalike(item: Placed, sentence: Sentence, meanings: Meanings) -> bool:
    """A near match that is written as a name and sounds different, as Austria does from Australia."""
    span, likeness = item.span, item.span.likeness
    if likeness.kind != "whole" or likeness.sound == 1 or likeness.spelling == 1 or span.end - span.start > 1:
        return False
    word = sentence.said.words[span.start]
    is_real = meanings.vectors is not None and word in meanings.vectors.ranks  # A misspelling is in no vocabulary.
    return word.title() in sentence.text and (likeness.score < _PLAUSIBLE or is_real)
