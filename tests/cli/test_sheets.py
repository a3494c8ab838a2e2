"""Tables through the commands. tests/formats/test_sheets.py has the forms that they may take."""

import csv
import json
import re

import pytest
from conftest import ROOT

from evodst import Domain
from evodst.formats.corpus import open_corpus
from evodst.formats.validation import label_faults

DOMAIN = """slots:
  town: {values_from: towns.csv}
  extras: {multiple: true, values: [bike, dog]}
  pin: {type: digits, length: 4, sensitive: true}
"""
CALLS = """Call ID;System;User;goal.town;goal.extras;goal.pin
1;Where to?;=leeds with a bike and a dog;leeds;Bike, Dog;
;What's your pin?;4 7 1 1;leeds;Bike, Dog;4711
2;Where to?;the smoke;London;;
"""


@pytest.fixture
def run(evodst, tmp_path):
    (tmp_path / "mine.yaml").write_text(DOMAIN)
    (tmp_path / "towns.csv").write_text("town,synonyms\nLeeds,\nLondon,the smoke\n")
    (tmp_path / "calls.csv").write_text(CALLS)
    return lambda command, code=0: evodst(*command.split(), "--domain", "mine.yaml", cwd=tmp_path, code=code)


def test_a_table_is_checked_tracked_scored_and_shown(run, tmp_path):
    assert "2 calls, 3 turns" in run("check calls.csv").stdout
    run("track calls.csv --model lexicon -o out.jsonl")
    assert json.loads(run("score calls.csv out.jsonl --json --jobs 2 --resamples 0").stdout)["joint"]["acc"] == 1
    assert json.loads(run("analyze calls.csv out.jsonl --json").stdout)["corpus"]["labelled_turns"] == 3
    assert "inform(town=London)" in run("parse calls.csv --model lexicon").stdout
    run("view calls.csv --model lexicon -o out.html")
    assert "the smoke" in (tmp_path / "out.html").read_text()


def test_beliefs_as_a_table_are_masked_and_inert(run, tmp_path):
    run("track calls.csv --model lexicon -o out.csv")
    text = (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    first, second, third = csv.DictReader(text.splitlines())
    assert (first["user"], first["goal.extras"]) == ("'=leeds with a bike and a dog", "bike; dog")
    assert (second["user"], second["goal.pin"]) == ("[masked]", "[masked]")
    assert (third["id"], third["goal.town"], float(third["probability.town"])) == ("2", "London", 1)
    assert "4711" not in text


def test_a_file_of_values_is_not_written_over(run, tmp_path):
    assert "is also an input" in run("track calls.csv --model lexicon -o towns.csv", code=2).stderr
    assert "Leeds" in (tmp_path / "towns.csv").read_text()


def test_labels_outside_the_domain_are_told_of(run, tmp_path):
    (tmp_path / "calls.csv").write_text(CALLS.replace("London", "Londn"))
    assert "calls.csv: line 4: goal: 'Londn' is not a value" in run("check calls.csv", code=2).stderr
    run("track calls.csv --model lexicon -o out.jsonl")
    notice = "no tracker can match them: 1. The first: calls.csv: call 2, turns[0]: goal: 'Londn'"
    assert notice in run("score calls.csv out.jsonl --resamples 0").stderr


def test_the_guides_table_fits_the_pizza_example(tmp_path):
    table = re.search(r"```csv\n(.*?)```", (ROOT / "docs" / "spreadsheets.md").read_text(), re.DOTALL)[1]
    (tmp_path / "guide.csv").write_text(table)
    domain = ROOT / "examples" / "pizza" / "domain.yaml"
    first, second = open_corpus(tmp_path / "guide.csv", domain=domain).dialogues()
    assert (len(first.labels[1].goal), second.labels[0].goal) == (3, {})
    assert not list(label_faults(first, Domain.load(domain)))
