"""Tracker outputs, WOZ files and tables have theirs beside their other tests."""

import json
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from evodst import Domain
from evodst.formats.jsonl import encode_line, read_line, turn_fields
from evodst.formats.modelfile import Header, ModelFile, read_model, write_model
from evodst.formats.turns import read_turn

texts = st.text(max_size=6)
names = texts.filter(lambda text: text and text == text.strip() and text not in ("this", "slot", "dontcare"))
tricky = st.sampled_from(["no", "010", "12:30", "1e3", "~", "null", "<<", "a: b", "#x", "*x", "2027-03-05"])
scores = st.floats(0, 0.5)
acts = st.lists(
    st.fixed_dictionaries({"act": texts, "slots": st.lists(st.tuples(texts, texts), max_size=2)}), max_size=2
)
words = st.lists(st.fixed_dictionaries({"word": texts, "confidence": scores}), max_size=2)
edits = st.dictionaries(texts, st.lists(texts, max_size=2), max_size=2)
turns = st.fixed_dictionaries(
    {},
    optional={
        "user": st.lists(
            st.fixed_dictionaries({"text": texts}, optional={"score": scores, "words": words}), max_size=2
        ),
        "system": texts,
        "interrupted": st.booleans(),
        "system_acts": acts,
        "slu": st.lists(st.fixed_dictionaries({"acts": acts, "score": scores}), max_size=2),
        **dict.fromkeys(("set", "exclude", "values"), edits),
        **dict.fromkeys(("clear", "active"), st.lists(texts, max_size=2)),
    },
).map(read_turn)


@given(texts, st.none() | st.just(datetime(2027, 3, 3, 9, 5)), st.lists(turns, max_size=2))
def test_dialogues(call, now, turns):
    line = encode_line(call, now, list(map(turn_fields, turns)))
    again = read_line(Path("calls.jsonl"), 1, line, with_labels=False)
    assert (again.id, again.now, list(again.turns), line.count(b"\n")) == (call, now, turns, 1)


@pytest.mark.parametrize(("name", "dump"), [("d.yaml", yaml.safe_dump), ("d.json", json.dumps)])
@given(
    st.dictionaries(
        names, st.dictionaries(names | tricky, st.lists(names | tricky, max_size=2), max_size=3), min_size=1, max_size=2
    )
)
def test_domains(tmp_path_factory, name, dump, slots):
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(dump({"slots": {slot: {"values": values} for slot, values in slots.items()}}))
    loaded = Domain.load(path).slots
    assert {name: {value: list(said) for value, said in slot.values.items()} for name, slot in loaded.items()} == slots


@given(st.dictionaries(texts, texts | st.integers(0, 9), max_size=2), st.lists(st.floats(width=16), max_size=3))
def test_models(tmp_path_factory, settings, numbers):
    path = tmp_path_factory.getbasetemp() / "model.safetensors"
    header = Header(kind="rpn", input="asr", settings={"tracker": settings}, training={}, features={"b": 1})
    table = np.array([numbers, numbers[::-1]], np.float16).T  # Not contiguous.
    write_model(path, ModelFile(header, {"tracker.table": table}))
    again, tensors = read_model(path).part("tracker")
    assert again == settings
    np.testing.assert_array_equal(tensors["table"], table, strict=True)
