import pytest

from evodst.core.dialogue import Batch, Hypothesis, Turn
from evodst.core.domain import Domain, Slot
from evodst.core.evidence import Evidence
from evodst.numeric.hashing import NAMED, worded
from evodst.parsing.words import Tagger

WOODS = {"oak": (), "red oak": (), "pine": ("deal",)}
TAGGER = Tagger(Domain("timber", {"wood": Slot("wood", values=WOODS)}))


def row_of(*user, batch=None):
    turn = Turn(tuple(Hypothesis(*hypothesis) for hypothesis in user), batch=batch)
    return TAGGER.with_clues(turn, Evidence()).clues.rows["goal", "wood"]


def test_values_in_the_same_words_get_the_same_tagged_grams():
    oak, pine = row_of(("some Red Oak wood", 0.5)), row_of(("some deal wood", 0.5))
    assert list(oak.values) == ["red oak"]
    assert oak.values["red oak"] == pine.values["pine"]
    assert oak.values["red oak"][worded("some <goal value> wood")] == oak.features[worded("<goal name> $")] == 0.5


def test_each_source_has_its_own_mass():
    batch = Batch((Hypothesis("oak", 0.25),), ({"oak": 0.125, "": 0.875},))
    oak = row_of(("oak oak", 0.5), ("an oak", 0.2), ("a joke", 0.3), batch=batch).values["oak"]
    assert [oak[NAMED[source]] for source in ("live", "batch", "network")] == pytest.approx([0.7, 0.25, 0.125])
