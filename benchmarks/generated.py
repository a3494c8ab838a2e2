"""Made-up domains and calls of any size. Every hypothesis has words of its own, so no cache does better than in use."""

import json
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

Fields = dict[str, Any]
"""The keywords of one `update`."""
Lists = dict[str, list[str]]

NOW = "2027-03-03T09:00"

_SYLLABLES = [a + b + c for a in "bdfghklmnprstvw" for b in "aeiou" for c in ("", "l", "n", "r", "s")]
_ROADS = ("Road", "Street", "Lane", "Close", "Avenue")
_TYPED = {"day": "date", "time": "time", "people": "number", "phone": "digits", "surname": "text"}
_ASIDES = (
    "well i was talking to my sister about it",
    "it is not for me",
    "we did that on friday at seven",
    "there were three of us last time",
    "sorry i mean the other one",
    "what is the price",
    "i dont mind really",
    "the weather has been dreadful and the buses were late again",
)


def word(random: Random) -> str:
    return "".join(random.choices(_SYLLABLES, k=random.randint(2, 4)))


def write_domain(file: Path, slots: int, values: int, is_typed: bool = False) -> Lists:
    """Each slot lists street names. `is_typed` adds a slot of each other common type."""
    random = Random(0)
    streets: dict[str, None] = {}
    while len(streets) < slots * values:
        streets[f"{word(random).title()} {random.choice(_ROADS)}"] = None
    names = ["street", *(f"{word(random)}_street" for _ in range(slots - 1))]
    lists = {name: list(streets)[place::slots] for place, name in enumerate(names)}
    lines = ["name: streets", "requestable: [price]", "slots:"]
    for name, listed in lists.items():
        lines += [f"  {name}:", "    values:", *(f"      - {street}" for street in listed)]
    lines += [f"  {name}: {{type: {kind}}}" for name, kind in _TYPED.items() if is_typed]
    file.write_text("\n".join(lines) + "\n")
    return lists


def misspelt(name: str, random: Random) -> str:
    place = random.randrange(1, name.index(" "))
    return name[:place] + random.choice("aeioulnrs".replace(name[place], "")) + name[place + 1 :]


def call_about(lists: Lists, random: Random, turns: int, hypotheses: int, words: int = 0) -> list[Fields]:
    """Labelled turns. Each asks for a slot, and every hypothesis misspells its value, after `words` of rambling."""

    def said(value: str) -> str:
        rambling: list[str] = []
        while len(rambling) < words:
            other = random.choice(lists[random.choice(names)])
            rambling += f"{random.choice(_ASIDES)} {word(random)} {random.choice(['', '', other])}".split()
        return " ".join([*rambling[:words], "i live on", misspelt(value, random)]).lower()

    call, goal, names = [], dict[str, str](), list(lists)
    weights = [1 / rank for rank in range(1, hypotheses + 1)]
    for slot in random.choices(names, k=turns):
        goal = goal | {slot: random.choice(lists[slot])}
        user = [(said(goal[slot]), weight / sum(weights)) for weight in weights]
        prompt = f"Which {slot.replace('_', ' ')}?"
        call.append({"system": prompt, "system_acts": [f"request({slot})"], "user": user, "goal": goal})
    return call


def unlabelled(call: list[Fields]) -> list[Fields]:
    return [{key: given for key, given in turn.items() if key != "goal"} for turn in call]


def write_calls(file: Path, calls: Iterable[list[Fields]]) -> None:
    with file.open("w") as lines:
        for number, turns in enumerate(calls):
            print(json.dumps({"id": f"call-{number}", "now": NOW, "turns": turns}), file=lines)
