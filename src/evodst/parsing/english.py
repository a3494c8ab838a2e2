"""The English that every domain shares: words that carry no value, and phrases that act."""

from collections.abc import Sequence

from msgspec import Struct

COMMON_WORDS = frozenset(
    """
    a about actually after again ah all also am an and another any anything are arent around as ask at back be because
    been before best better both but by bye call can cant care could day did didnt do does doesnt dont either else er
    find fine first for from get give go going good goodbye got great had has have he hello help her here hey hi him
    his hmm how i id if ill im in instead into is isnt it its ive just kind know last let lets like likes little look
    looking make matter may maybe me mean might mind more most much must my need needs never new next nice no none nope
    not nothing now number of off oh ok okay on once one only or other our out over part perhaps place please prefer
    quite rather really right said same say see she should so some something soon sorry sort sound sounds start still
    such sure take tell than thank thanks that thats the their them then there theres these they thing think this those
    though time to too try two type uh um up us use very wait want wanted wants was way we well went were what whats
    when where wheres which while who why will with without wont work works would wouldnt yeah yep yes yet you your
    """.split()  # noqa: SIM905
)

_PHRASES = {
    "affirm": "yes, yeah, yea, ye, yep, yup, correct, right, sure, exactly, absolutely, definitely, indeed, of "
    "course, thats it, uh huh, certainly, confirmed, please do, go ahead, go on then, why not",
    "ack": "ok, okay, kay, alright, all right, fine, great, perfect, good, lovely, excellent, cool, awesome, "
    "wonderful, take it, take that, book it, lets do that, lets do it, go with that, i like, works, will "
    "work, will do, thatll do, suits me, ideal, brilliant, fantastic",
    "negate": "no, nope, nah, wrong, incorrect, not right, not correct, not really, not quite, isnt right, not "
    "that, rather not, no need, not now, not yet",
    "refuse": "not good, no good, doesnt work, wont work, does not work, will not work, isnt good, is out, is bad, "
    "wont do, doesnt suit, isnt needed, not needed, isnt necessary, not necessary, not possible",
    "retract": "forget, scrap, scratch, never mind, nevermind, remove, skip, take off, take out, leave out, leave "
    "off, clear, cancel the, drop the, hold the, lose the, get rid of, ditch, no more, no longer, ignore,"
    " disregard",
    "repair": "i mean, i meant, sorry, or rather, actually, scratch that, make that, make it, no wait, correction, "
    "instead, second thoughts, second thought, changed my mind",
    "swap": "swap, switch, change, replace, move, swap out",
    "only": "only, just the, just a, nothing but",
    "wait": "wait, hang on, hold on, one moment, one second, a second, a moment, a minute, let me think, let me "
    "check, not sure",
    "ordinal": "first, second, third, fourth, fifth, last, former, latter, 1st, 2nd, 3rd, 4th, earlier, earliest, "
    "sooner, later, latest, option one, option two, option three, option 1, option 2, option 3, number "
    "one, number two, number three",
    "not": "not, dont, do not, doesnt, does not, didnt, did not, cant, cannot, wouldnt, would not, arent, wont, "
    "isnt, never, without, except, anything but, other than, rather than, instead of, apart from, "
    "besides, hate, neither, nor",
    "dontcare": "dont care, do not care, dont really care, doesnt bother, dont mind, do not mind, dont really mind, "
    "doesnt matter, does not matter, dont matter, doesnt really matter, no matter, no preference, not "
    "fussy, not fussed, not bothered, not picky, not important, whatever, whichever, up to you, all the "
    "same, im easy, im flexible, isnt important, not a factor, surprise me, dont have a preference, do "
    "not have a preference, makes no difference, dont know, do not know",
    "any": "any, anything, anywhere, anytime, anyone, anybody, either, whenever, wherever",
    "reqalts": "anything else, any thing else, something else, somewhere else, anywhere else, what else, any other, "
    "any others, another, different, alternative, alternatives, other options, how about, what about, how"
    " bout, next one",
    "bye": "bye, goodbye, good bye, thats all, that is all, thatll be all, that will be all",
    "thankyou": "thank you, thanks, cheers",
    "hello": "hello, hi, hey, good morning, good afternoon, good evening",
    "repeat": "repeat, say that again, pardon, come again",
    "restart": "start over, start again, restart",
    "query": "is the, is it, is that, is this, are they, are those, does it, does that, does this, do they, will it",
    "question": "what, whats, which, where, wheres, when, how, tell me, give me, know, can i get, can i have, could i"
    " get, could i have, may i have, may i get",
}
_CUES = {tuple(phrase.split()): cue for cue, phrases in _PHRASES.items() for phrase in phrases.split(", ")}
_LENGTHS = {first: sorted({len(phrase) for phrase in _CUES if phrase[0] == first}, reverse=True) for first, *_ in _CUES}

ENDS_CLAUSE = frozenset(("but", "i", "im", "id", "how", "what", "instead", "make", "just", "please", "so"))
ARTICLES = frozenset(("the", "a", "an", "my", "our", "this", "next"))
LEADS_TO = frozenset(("to", "until", "till", "til", "through", "thru"))


def _directions(starts: str, ends: str) -> dict[str, int]:
    return dict.fromkeys(starts.split(), -1) | dict.fromkeys(ends.split(), 1)


DIRECTIONS = _directions(
    "from outof since leave leaves leaving depart departs departing departure start starts starting begin beginning "
    "origin onward outbound pickup pick collect collection collecting checkin checkingin",
    "to into towards until till til through thru arrive arrives arriving arrival return returns returning back end "
    "ends ending destination inbound dropoff drop checkout checkingout leavefor leavingfor departfor departingfor "
    "headingfor boundfor visit visiting reach deliver delivery delivered home",
)
"""Words before a value that mark it as where or when something starts (-1) or ends (1)."""
NAME_DIRECTIONS = DIRECTIONS | _directions("source sender", "target recipient receiver goes going headed heading")


class Cue(Struct, frozen=True, gc=False):
    """A phrase with a fixed meaning, at `words[start:end]`."""

    name: str
    start: int
    end: int


def find_cues(words: Sequence[str]) -> list[Cue]:
    """From left to right, the longest phrase first."""
    cues, taken = [], 0
    for start, word in enumerate(words):
        if start >= taken and word in _LENGTHS:
            for length in _LENGTHS[word]:
                phrase = tuple(words[start : start + length])
                if phrase in _CUES:
                    taken = start + len(phrase)
                    cues.append(Cue(_CUES[phrase], start, taken))
                    break
    return cues


_CLASSES = {
    "preposition": "to from in at on for with near by of into via around about until till through towards",
    "determiner": "a an the some one another any",
    "owner": "my your our their his her its this that these those",
    "subject": "i we you he she they it id ill ive wed well",
    "be": "am im is are was were be been being thats theres whats",
    "auxiliary": "do does did can could will would should may might have has had dont cant just",
    "wanting": "want need like prefer take choose try get book find make say mean said meant",
    "joining": "and or but so then because if not",
    "reply": "yes yeah no ok okay please thanks actually sorry uh um er maybe instead",
    "object": "me us them him",
}
WORD_CLASSES = {word: name for name, words in _CLASSES.items() for word in words.split()}
WORD_CLASSES |= {mark: mark for mark in ("^", "$", "<value>", "<name>")}
"""Enough grammar to tell "to Reading" from "was reading your"."""

ORDINALS = {
    word: place
    for place, words in zip(
        (0, 1, 2, 3, 4, -1),
        (
            "first 1st one 1 former earlier earliest sooner",
            "second 2nd two 2",
            "third 3rd three 3",
            "fourth 4th",
            "fifth",
            "last latter later latest",
        ),
        strict=True,
    )
    for word in words.split()
}
SHORT_YESES = frozenset(
    (subject, verb) for subject in ("i", "we", "it") for verb in ("am", "are", "is", "do", "have", "would")
)
TYPE_WORDS = {"day": "date", "date": "date", "time": "time", "anytime": "time"}

PEOPLE = frozenset(
    "people person persons adult adults guest guests us traveler travelers traveller travellers passenger "  # noqa: SIM905
    "passengers rider riders party group ticket tickets seat seats diners attendees members".split()
)
KINDRED = (
    PEOPLE,
    frozenset(("dollar", "dollars", "bucks", "pounds", "quid", "euros", "amount", "money")),
    frozenset(("day", "days", "night", "nights")),
    frozenset(("city", "town", "location", "area", "destination", "where")),
    frozenset(("children", "child", "kids", "kid")),
)
"""Everyday words that stand in for one another, although their vectors aren't close."""
CURRENCIES = frozenset("$£€")
MOVEMENTS = ("arriv", "leav", "depart")
"""How the words begin whose direction turns round for a stay: a journey starts with leaving, and a stay ends so."""
