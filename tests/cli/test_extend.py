import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from evodst import Domain, Tracker
from evodst.formats.modelfile import read_model
from evodst.model.catalogue import DEFAULT_FILE

GUIDE = Path(__file__).parents[2] / "docs" / "extending.md"


@pytest.fixture(scope="module")
def folder(takeaway, tmp_path_factory):
    """Holds the demo's domain with a new value and a new slot."""
    folder = tmp_path_factory.mktemp("extend")
    text = (takeaway / "domain.yaml").read_text().replace("Turkish]", "Turkish, Ethiopian]")
    text = text.replace("requestable:", "  payment:\n    values: [cash, card, voucher]\nrequestable:")
    text = text.replace(
        "requestable:", "  sides:\n    values: [naan, chutney, raita]\n    multiple: true\nrequestable:"
    )
    (folder / "larger.yaml").write_text(text)
    return folder


@pytest.fixture(scope="module")
def extend(evodst, folder):
    def run(*args, **options):
        result = evodst("extend", *args, "--domain", "larger.yaml", cwd=folder, **options)
        return " ".join((result.stdout + result.stderr).split())

    return run


@pytest.fixture(scope="module")
def trained(evodst, orders, folder):
    """A model of the smaller domain, and its bytes before anything was grown from it."""
    evodst("train", "rpn", orders, "-o", folder / "rpn")
    return folder / "rpn", (folder / "rpn").read_bytes()


@pytest.fixture(scope="module")
def grown(extend, trained, orders):
    """What is printed when the trained model is extended with no calls of the new domain."""
    return extend("--model", trained[0], "--source", orders, "-o", "grown")


def calls_of(orders):
    return [json.loads(line) for line in orders.read_text().splitlines()]


def write_calls(path, calls):
    path.write_text("\n".join(map(json.dumps, calls)))
    return path


def goal(folder, model, text):
    return Tracker(Domain.load(folder / "larger.yaml"), folder / model).start().update(user=text).goal


def same(first, second):
    return first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)


def test_it_says_what_is_new_and_what_it_learned_from(grown):
    for part in ("new slots payment", "new values 1 of cuisine", "source calls 80 calls", "unchecked"):
        assert part in grown


def test_the_rule_stays_while_the_parser_grows(grown, trained, folder):
    old, new = read_model(trained[0]), read_model(folder / "grown")
    assert new.header.kind == "rpn"
    assert old.part("tracker")[1]
    assert same(old.part("tracker")[1], new.part("tracker")[1])
    voucher = ["inform", [["payment", "voucher"]]]
    assert voucher in new.part("parser")[0]["tuples"]
    assert voucher not in old.part("parser")[0]["tuples"]


def test_it_tracks_what_is_new_and_keeps_what_it_had_learned(grown, folder):
    assert goal(folder, "grown", "ethiopian food and i will pay cash") == {"cuisine": "Ethiopian", "payment": "cash"}
    assert goal(folder, "grown", "bargain thai food") == {"cuisine": "Thai", "budget": "low"}


def test_a_slot_that_generated_calls_lack_is_still_heard(grown, folder):
    assert [goal(folder, "grown", f"{side} please") for side in ("naan", "chutney", "raita")] == [
        {"sides": [side]} for side in ("naan", "chutney", "raita")
    ]


def test_it_extends_again_with_unlabelled_calls(grown, extend, orders, folder):
    calls = calls_of(orders)[:10]
    for turn in (turn for call in calls for turn in call["turns"]):
        del turn["goal"]
        turn.pop("requested", None)
    text = extend(write_calls(folder / "bare.jsonl", calls), "--model", "grown", "-o", "again")
    assert "new slots none" in text
    assert re.search(r"unlabelled calls 10, with [1-9]\d* turns model-labelled", text)
    once, twice = read_model(folder / "grown"), read_model(folder / "again")
    assert len(twice.header.training["extended"]) == 2
    assert not same(once.part("parser")[1], twice.part("parser")[1])
    assert goal(folder, "again", "bargain food by voucher") == {"budget": "low", "payment": "voucher"}


def test_default_learns_from_labelled_calls_and_is_checked(extend, orders, folder):
    calls = orders.read_text().replace("bargain", "skint")  # No word vector links it to "cheap".
    (folder / "slang.jsonl").write_text(calls)
    packaged = DEFAULT_FILE.read_bytes()
    text = extend("slang.jsonl", "-o", "evo")
    assert "72, and 8 held out" in text
    before, after = map(float, re.search(r"([\d.]+) before, ([\d.]+) after", text).groups())
    assert before < after
    assert goal(folder, "evo", "skint mexican food by card") == {
        "budget": "low",
        "cuisine": "Mexican",
        "payment": "card",
    }
    assert DEFAULT_FILE.read_bytes() == packaged


def test_a_worse_result_writes_the_starting_weights(extend, trained, orders, folder):
    from evodst.formats.corpus import open_corpus
    from evodst.learning.examples import held_out_places

    calls, held = calls_of(orders), held_out_places(list(open_corpus(orders).dialogues()), seed=0)
    for place, call in enumerate(calls):  # Only the held-out calls keep their true labels.
        for turn in call["turns"] if place not in held else ():
            turn["goal"]["budget"] = "medium"
    text = extend(write_calls(folder / "wrong.jsonl", calls), "--model", trained[0], "-o", "kept")
    assert "That is worse, so kept holds the starting weights" in text
    assert (folder / "kept").read_bytes() == trained[1]


@pytest.mark.parametrize(
    ("label", "named"),
    [
        ({"goal": {"cuisine": "Swiss"}}, "cuisine=Swiss"),
        ({"goal": {"drink": "tea"}}, "drink=tea"),
        ({"goal": {}, "requested": ["fax"]}, "request(fax)"),
    ],
)
def test_a_stray_label_names_its_call_and_turn(extend, folder, label, named):
    write_calls(folder / "stray.jsonl", [{"id": "c7", "turns": [{"user": "hello", "goal": {}}, {"user": "x"} | label]}])
    text = extend("stray.jsonl", "-o", "none", code=2)
    assert f"stray.jsonl: call c7, turn 1: the label {named} is outside the domain" in text
    assert not (folder / "none").exists()


def test_the_starting_file_is_never_changed(grown, extend, trained, folder):
    (folder / "link").symlink_to(trained[0])
    for output in ("rpn", "link"):
        assert "is also an input" in extend("--model", trained[0], "-o", output, code=2)
    assert trained[0].read_bytes() == trained[1]


def test_a_fixed_rule_is_refused(extend):
    assert "nothing to learn" in extend("--model", "focus", "-o", "none", code=2)


def test_the_guides_commands_run(flist, tmp_path):
    def shortened(name, count):
        """The first calls of a list, in a layout of their own."""
        whole, config = flist(name), tmp_path / name / "scripts" / "config"
        config.mkdir(parents=True)
        (config.parents[1] / "data").symlink_to(whole.resolve().parents[2] / "data")
        for ontology in whole.parent.glob("ontology*.json"):
            (config / ontology.name).write_bytes(ontology.read_bytes())
        (config / whole.name).write_text("\n".join(whole.read_text().splitlines()[:count]))
        return config / whole.name

    variables = {
        "DSTC2": shortened("dstc2_train", 40),
        "SEED": flist("dstc3_seed"),
        "DOMAIN": flist("dstc3_seed").with_name("ontology_dstc3.json"),
        "CALLS": shortened("dstc3_text_dev", 20),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    script = "".join(re.findall(r"```sh\n(.*?)```", GUIDE.read_text(), re.DOTALL))
    env = os.environ | {name: str(value) for name, value in variables.items()}
    result = subprocess.run(["sh", "-euc", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert re.search(r"new slots .*hastv", result.stdout)
    assert "Turns most worth labelling" in result.stdout
    assert float(re.search(r"^tourist +([\d.]+)", result.stdout, re.MULTILINE)[1]) > 0.6
