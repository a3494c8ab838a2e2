"""Models and call states of format 1 must always open, and mean what they did.

Release 0.1.0 wrote all of `format-1/`. Never write it again: a new format gets a folder of its own.

- `calls.jsonl` holds the calls. Each `MODEL.jsonl` holds, for each call, that release's belief after every turn and its
  saved state after the third.
- `evo` and `rpn` were trained on `cases/coach`, and `evo-general` is that release's default model. To keep them small,
  each keeps only the table rows that these calls use, with rounded weights, and `evo` keeps two networks. The beliefs
  come from the models as they are here.
"""

import json
import lzma
from datetime import datetime
from pathlib import Path

import pytest

from evodst import Domain, Tracker

FOLDER = Path(__file__).parent / "format-1"
FILES = ("evo", "evo-general", "rpn")
SAVED_AFTER = 3


def lines(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def recorded(cases, tmp_path_factory):
    """For a model's name: a tracker, the call and what the release made of it, for each call."""
    folder = tmp_path_factory.mktemp("format-1")
    for name in FILES:
        (folder / name).write_bytes(lzma.decompress((FOLDER / f"{name}.safetensors.xz").read_bytes()))

    def of(name):
        for call, record in zip(lines("calls"), lines(name), strict=True):
            domain = Domain.load(cases / call["domain"] / "domain.yaml")
            yield Tracker(domain, folder / name if name in FILES else name), call, record

    return of


def assert_as_released(belief, released):
    assert belief.goal == released["goal"]
    for slot, values in belief.slots.items():
        assert values == pytest.approx(released["slots"].get(slot, {}), abs=1e-4), slot
    assert belief.requested == pytest.approx(released["requested"], abs=1e-4)
    assert belief.method == pytest.approx(released["method"], abs=1e-4)


@pytest.mark.parametrize("name", FILES)
def test_a_model_gives_the_beliefs_that_it_gave(recorded, name):
    for tracker, logged, record in recorded(name):
        call = tracker.start(datetime.fromisoformat(logged["now"]))
        for turn, released in zip(logged["turns"], record["beliefs"], strict=True):
            belief = call.update(**turn)
            assert_as_released(belief, released)
            assert [goal.score for goal in belief.best_goals(3)] == pytest.approx(released["best"], abs=1e-4)


@pytest.mark.parametrize("name", [*FILES, "focus"])
def test_a_call_goes_on_as_it_did(recorded, name):
    for tracker, logged, record in recorded(name):
        call = tracker.resume(record["state"])
        for turn, released in zip(logged["turns"][SAVED_AFTER:], record["beliefs"][SAVED_AFTER:], strict=True):
            assert_as_released(call.update(**turn), released)


@pytest.mark.parametrize("name", ["default", "lexicon"])
def test_a_call_survives_better_built_in_models(recorded, name):
    """They may read later turns better, but lose nothing: beliefs, the clock, given values or half a phone number."""
    for tracker, logged, record in recorded(name):
        call = tracker.resume(record["state"])
        assert_as_released(call.belief, record["beliefs"][SAVED_AFTER - 1])
        assert call.now == datetime.fromisoformat(logged["now"])
        for turn in logged["turns"][SAVED_AFTER:]:
            goal = call.update(**turn).goal
    assert (goal["surname"], goal["phone"], goal["insurer"]) == ("Hartley", "07700900456", "Axa")
