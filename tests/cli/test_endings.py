"""A full disk, a closed pipe and Ctrl-C, on real processes."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from evodst import Domain, InputError, Recorder, Tracker
from evodst.formats.modelfile import read_model, write_model
from evodst.model.catalogue import DEFAULT_FILE

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
EVODST = [sys.executable, "-m", "evodst"]
NO_BYTECODE = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
BUFFERED = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}


@pytest.fixture(scope="module")
def inputs(evodst, cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copytree(cases / "coach", folder, dirs_exist_ok=True)
    evodst("track", "dialogues.jsonl", "--model", "lexicon", "-o", "out.json", cwd=folder)
    (folder / "rasa.yml").write_text("slots:\n  size: {type: categorical, values: [small, medium, large, enormous]}\n")
    turns = [{"user": [["from york to leeds", 0.6], ["from york to leicester", 0.3]]}] * 5
    (folder / "many.jsonl").write_text("".join(json.dumps({"id": n, "turns": turns}) + "\n" for n in range(20_000)))
    return folder


def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (30, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


@pytest.fixture
def disk():
    """Run an action in this process with little room on the disk, and expect its refusal."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)

    def with_room(size, action):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            with pytest.raises(InputError, match="too large"):
                action()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return with_room


@pytest.mark.parametrize(
    "command",
    [
        "track dialogues.jsonl --model lexicon -o old.json",
        "track dialogues.jsonl --model lexicon -o old.csv",
        "score dialogues.jsonl out.json --resamples 0 --scorefile old.csv",
        "view dialogues.jsonl --model lexicon -o old.html",
        "convert rasa.yml -o old.yaml",
    ],
)
def test_a_full_disk_keeps_the_earlier_file(evodst, inputs, tmp_path, command):
    *arguments, name = command.split()
    (old := tmp_path / name).write_text("earlier")
    result = evodst(*arguments, old, code=2, cwd=inputs, preexec_fn=fill_disk, env=NO_BYTECODE)
    assert result.stderr.splitlines()[-1] == f"evodst: {old}: File too large"
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_full_disk_keeps_the_earlier_chart(evodst, inputs, tmp_path):
    pytest.importorskip("matplotlib.font_manager", reason="needs the report extra")  # This writes its cache of fonts.
    (old := tmp_path / "figure4-errors.png").write_text("earlier")
    command = ("analyze", "dialogues.jsonl", "out.json", "--figures", tmp_path)
    result = evodst(*command, code=2, cwd=inputs, preexec_fn=fill_disk, env=NO_BYTECODE)
    assert result.stderr.splitlines()[-1] == f"evodst: {old}: File too large"
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_full_disk_keeps_the_earlier_model(disk, tmp_path):
    """As `train` and `extend` write it."""
    (old := tmp_path / "model").write_text("earlier")
    disk(1000, lambda: write_model(old, read_model(DEFAULT_FILE)))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_full_disk_leaves_no_half_call_in_a_recording(disk, takeaway, tmp_path):
    recorder = Recorder(Tracker(Domain.load(takeaway / "domain.yaml"), "lexicon"), tmp_path / "calls.jsonl")
    (call := recorder.start()).update(user="thai food")
    recorder.write(call)
    earlier = recorder.path.read_bytes()
    disk(len(earlier) + 10, lambda: recorder.write(call))
    assert recorder.path.read_bytes() == earlier


@pytest.mark.parametrize("command", ["check domain.yaml", "track many.jsonl --model lexicon", "--help"])
def test_standard_output_may_be_full_or_closed(inputs, command):
    """A short output fails as the program ends, and a long one on the way."""

    def run(output):
        arguments = [*EVODST, *command.split()]
        return subprocess.run(arguments, stdout=output, stderr=subprocess.PIPE, text=True, cwd=inputs, env=BUFFERED)

    with Path("/dev/full").open("w") as full:
        result = run(full)
    assert (result.returncode, result.stderr) == (
        2,
        "evodst: the output could not be written: No space left on device\n",
    )
    reader, writer = os.pipe()
    os.close(reader)
    result = run(writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, "")


def test_letters_that_the_terminal_lacks_are_escaped(evodst, inputs, tmp_path):
    (tmp_path / "calls.jsonl").write_text('{"id": "\\u6771", "turns": []}')
    arguments = ("track", tmp_path / "calls.jsonl", "--domain", inputs / "domain.yaml", "--model", "lexicon")
    assert "\\u6771" in evodst(*arguments, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 1), (signal.SIGINT, 2)])
def test_ctrl_c_keeps_the_earlier_file(inputs, tmp_path, stop, jobs):
    psutil = pytest.importorskip("psutil")
    (old := tmp_path / "old.jsonl").write_text("earlier")
    with subprocess.Popen(
        [*EVODST, "track", "many.jsonl", "--jobs", str(jobs), "-o", old],
        cwd=inputs,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:

        def is_under_way():
            is_writing = any(draft.stat().st_size for draft in tmp_path.glob(".*.part"))
            return is_writing and (jobs == 1 or len(psutil.Process(process.pid).children()) > jobs)

        while process.poll() is None and not is_under_way():
            time.sleep(0.02)
        while process.poll() is None:  # Again, if it came in the moment when workers start.
            os.killpg(process.pid, stop)  # A terminal signals the workers too.
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        assert (process.stderr.read(), process.wait()) == ("", 128 + stop)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
