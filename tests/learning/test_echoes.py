from evodst.core.dialogue import Dialogue, Hypothesis, Label, Turn
from evodst.core.domain import Domain, Slot
from evodst.core.evidence import parse_call
from evodst.learning.echoes import learn_echoes
from evodst.parsing.clues import ClueParser

WORDS = {"billig": "cheap", "teuer": "fancy", "mittel": "middling"}
DOMAIN = Domain(
    "d", {"preis": Slot("preis", values=dict.fromkeys(WORDS, ())), "kunde": Slot("kunde", "text", sensitive=True)}
)


def call(price):
    customer = "Ngata" if price == "teuer" else "Smith"
    turns = Turn((Hypothesis("etwas passendes"),)), Turn((Hypothesis("ja"),), f"A {WORDS[price]} place, {customer}?")
    return Dialogue("call", turns, (Label({"preis": price, "kunde": customer}),) * 2)


def test_only_telling_words_are_learned_and_no_sensitive_one():
    echoes = learn_echoes(DOMAIN, [call(price) for price in WORDS] * 8)
    assert echoes == {word: [("preis", price, 0.8)] for price, word in WORDS.items()}


def test_a_rare_word_proves_nothing():
    assert learn_echoes(DOMAIN, [call(price) for price in WORDS] * 2) == {}


def test_an_echo_puts_its_value_in_play():
    parser = ClueParser(DOMAIN, {"echoes": {"fancy": [("preis", "teuer", 0.8), ("gone", "x", 0.9)]}}, {})
    *_, evidence = parse_call(parser, call("teuer"))
    assert list(evidence.clues.rows["goal", "preis"].strength) == ["teuer"]
    assert ("goal", "gone") not in evidence.clues.rows
