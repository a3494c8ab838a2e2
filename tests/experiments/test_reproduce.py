"""The whole command, on the baselines, which need no training."""

import json
import os
import re


def test_the_real_test_set_gives_the_official_baselines_figures(real, corpora, evodst, tmp_path):
    command = ("reproduce", "henderson", "--corpora", real, "--kind", "focus", "--work", "work", "--jobs", 1)
    first = evodst(*command, cwd=tmp_path)
    text = (tmp_path / first.stdout.strip()).read_text()
    assert "[1/7]" in first.stderr and "not comparable" not in text and str(tmp_path) not in text
    assert "`evodst reproduce henderson --corpora CORPORA --kind focus --jobs 1 --seed 0`" in text
    assert "This `dstc3_test` has 11 calls" in text and "| `near` |  |  | 52 | 52 | yes |" in text

    seed, official = real / "dstc3/scripts/config/dstc3_seed.flist", corpora / "reference/dstc3_seed.focus.json"
    accuracy = json.loads(evodst("score", seed, official, "--json").stdout)["joint"]["acc"]
    assert re.search(rf"\| `focus` \| team 0, entry 1 \| {accuracy:.3f} \[.*?\] \| 0\.556 \|", text)
    images = re.findall(r"!\[.*\]\((.*)\)", text)
    assert len(images) == 5 and all((tmp_path / image).read_bytes().startswith(b"\x89PNG") for image in images)

    again = evodst(command[0], "henderson-table2", *command[2:], "-o", "again.md", cwd=tmp_path)
    assert "Reusing 2 of 2 steps" in again.stderr
    assert (tmp_path / "again.md").read_text().partition("## Henderson")[2] in text


def test_a_missing_extra_gets_the_command_that_installs_it(evodst, tmp_path):
    (tmp_path / "matplotlib.py").write_text("raise ModuleNotFoundError('matplotlib')")
    result = evodst("reproduce", env=os.environ | {"PYTHONPATH": str(tmp_path)}, cwd=tmp_path, code=2)
    assert "pip install '.[report]'" in result.stderr
