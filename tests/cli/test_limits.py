"""Each limit of docs/limits.md is met in a process whose memory and CPU time are capped.

Archives, recognisers' replies and constraints have further refusals beside their other tests.
"""

import io
import json
import os
import resource
import subprocess
import sys
import tarfile

import pytest

from evodst import Domain, Tracker
from evodst.formats import limits
from evodst.formats.corpus import open_corpus

MEMORY, SECONDS = 1_000_000_000, 30
SLOT = "slots:\n  a:\n    "
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
# Every case runs through the real entry point, in one process, since starting Python costs more than a refusal.
DRIVER = """
import contextlib, io, json, sys
from evodst.cli.main import main
for sys.argv[1:] in json.load(sys.stdin):
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        try:
            main()
        except SystemExit as end:
            print(json.dumps([end.code, errors.getvalue()]))
"""


def turn(**fields):
    return json.dumps({"id": 1, "turns": [fields]})


def log(turns):
    return json.dumps({"session-id": "1", "turns": turns})


def archive(name, size=0):
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf() + bytes(io.DEFAULT_BUFFER_SIZE)


LOGGED = {"output": {}, "input": {"live": {}}}
TRACK = "track {} --domain ok.yaml --model lexicon"
HUGE = 5_000_000_000  # A sparse file of this size.
CASES = {
    "large.yaml": (HUGE, "check {}", "20 MB"),
    "large.flist": (HUGE, TRACK, "20 MB"),
    "large.txt": (HUGE, "check large-values.yaml", "20 MB"),
    "long.txt": ("\n" * (limits.MAX_ITEMS + 1), "check long-values.yaml", "1,000,000 lines"),
    "deep.yaml": ("[" * 1_000_000, "check {}", "nest"),
    "deep.json": ("[" * 1_000_000, "convert {} -o out.yaml", "32 levels"),
    "items.yaml": (SLOT + "values: [" + "a," * 3_000_000 + "]", "check {}", "1,000,000 items"),
    "items.json": ('{"slots": [' + "1," * 3_000_000 + "1]}", "convert {} -o out.yaml", "1,000,000 items"),
    "laughs.yaml": (LAUGHS, "convert {} -o out.yaml", "aliases written out, the file is past the limit of 100 MB"),
    "loop.yaml": ("slots: &a {a: *a}", "check {}", "no anchor &a ends before this alias"),
    "line.jsonl": (HUGE, TRACK, "line 1: the line is past the limit of 32 MB"),
    "line.csv": (HUGE, TRACK, "line 1: the line is past the limit of 1 MB"),
    "cell.csv": ('id,user\n1,"' + "a\n" * 1_000_000, TRACK, "line 2: not valid CSV: field larger than field limit"),
    "wide.csv": ("id,user" + ",x" * limits.MAX_COLUMNS, TRACK, "5,000 columns"),
    "turns.csv": ("id,user\n" + "1,a\n" * (limits.MAX_TURNS + 1), TRACK, "100,000 turns"),
    "woz.json": (HUGE, TRACK, "4,000 MB"),
    "output.json": (HUGE, "score ok.jsonl {} --domain ok.yaml", "4,000 MB"),
    "output.jsonl": (HUGE, "score ok.jsonl {} --domain ok.yaml", "256 MB"),
    "large/log.json": (HUGE, TRACK.format("large"), "32 MB"),
    "long/log.json": (log([LOGGED] * (limits.MAX_TURNS + 1)), TRACK.format("long"), "100,000 turns"),
    "wordy/log.json": (log([LOGGED | {"output": {"transcript": "a" * 20_001}}]), TRACK.format("wordy"), "characters"),
    "deep.jsonl": ('{"id": 1, "turns": [{"user": ' + "[" * 1_000_000, TRACK, "line 1: nested too deeply"),
    "turns.jsonl": (json.dumps({"id": 1, "turns": [{}] * (limits.MAX_TURNS + 1)}), TRACK, "100,000 turns"),
    "hypotheses.jsonl": (turn(user=["a"] * 1001), TRACK, "user: the list is past the limit of 1,000 hypotheses"),
    "slu.jsonl": (turn(slu=[{"acts": []}] * 1001), TRACK, "slu: the list is past the limit of 1,000 hypotheses"),
    "words.jsonl": (turn(user="a " * 1_000_000), TRACK, "20,000 characters"),
    "acts.jsonl": (turn(system_acts=["hello"] * 10_001), TRACK, "10,000 acts"),
    "size.tar": (archive("a", HUGE), "data dstc3_seed --archive {} --cache cache", "4,000,000,000 bytes"),
    "depth.tar": (archive("a/" * 21 + "a"), "data dstc3_seed --archive {} --cache cache", "20 levels"),
    "path.tar": (archive("../a"), "data dstc3_seed --archive {} --cache cache", "leaves the folder"),
}


def capped(script, given, folder=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # Each thread reserves address space.
    result = subprocess.run(
        [sys.executable, "-c", script], input=given, capture_output=True, text=True, cwd=folder, env=env, preexec_fn=cap
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    (folder / "ok.yaml").write_text(SLOT + "values: [x]")
    (folder / "ok.jsonl").write_text(turn(goal={}))
    for name in ("large", "long"):
        (folder / f"{name}-values.yaml").write_text(f"{SLOT}values_from: {name}.txt")
    for name, (content, _, _) in CASES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("wb") as file:
            if content == HUGE:
                file.truncate(HUGE)
            else:
                file.write(content if isinstance(content, bytes) else content.encode())
    commands = [command.format(name).split() for name, (_, command, _) in CASES.items()]
    return dict(zip(CASES, map(json.loads, capped(DRIVER, json.dumps(commands), folder)), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_past_a_limit_there_is_a_clear_refusal(refusals, name):
    code, errors = refusals[name]
    assert code == 2
    assert name in errors and CASES[name][2] in errors
    assert len(errors) < 300


def test_a_request_or_a_state_past_a_limit_is_refused():
    script = """
import sys
from evodst import Domain, EvodstError, Tracker
from evodst.server.turn import answer
tracker = Tracker(Domain("d", {}), "lexicon")
for body in (*sys.stdin.buffer, None):
    try:
        answer(tracker, body) if body else tracker.resume(" " * 40_000_000)
    except EvodstError as error:
        print(error)
"""
    bodies = {
        "bytes in the body": " " * 2_000_000,
        "levels of nesting": '{"user": ' + "[" * 500_000,
        "hypotheses in a list": json.dumps({"user": ["a"] * 101}),
        "words in a text": json.dumps({"user": "a " * 2001}),
        "characters in a hypothesis": json.dumps({"user": "a" * 15_001}),
        "words in a turn": json.dumps({"user": ["a " * 2000] * 100}),
        "acts in a turn": json.dumps({"system_acts": ["a"] * 1001}),
        "values and synonyms": json.dumps({"values": {"a": list(range(50_000))}}),
    }
    for cause, refusal in zip([*bodies, "32 MB"], capped(script, "\n".join(bodies.values())), strict=True):
        assert cause in refusal


def test_real_use_is_well_within_the_limits(tmp_path):
    """100 slots, 50,000 values, a 500-turn call of 100-best lists, a 1,000-word turn and 100,000 calls."""
    from evodst.server.turn import answer

    towns = "".join(f"      town {n}: [place {n}]\n" for n in range(50_000))
    shared = "".join(f"  stop{n}: {{values: *towns}}\n" for n in range(3))
    others = "".join(f"  s{n}: {{values: [x{n}, y{n}]}}\n" for n in range(96))
    (tmp_path / "domain.yaml").write_text(f"{SLOT}values: &towns\n{towns}{shared}{others}")
    slots = Domain.load(tmp_path / "domain.yaml").slots
    assert (len(slots), len(slots["stop2"].values)) == (100, 50_000)

    n_best = [[f"i would like to go to a place near town number {n} please", 0.01] for n in range(100)]
    long = "well perhaps " * 499 + "with x7"
    (tmp_path / "long.jsonl").write_text(json.dumps({"id": 1, "turns": [{"user": n_best}] * 499 + [{"user": long}]}))
    assert len(next(open_corpus(tmp_path / "long.jsonl").dialogues()).turns) == 500
    (tmp_path / "many.csv").write_text("id,user\n" + "".join(f"{n},hello\n" for n in range(100_000)))
    assert sum(1 for _ in open_corpus(tmp_path / "many.csv").entries()) == 100_000

    (tmp_path / "domain.yaml").write_text("slots:\n" + "".join(f"  s{n}: {{values: [x{n}]}}\n" for n in range(100)))
    tracker = Tracker(Domain.load(tmp_path / "domain.yaml"))
    every_slot = " and ".join(f"x{n}" for n in range(100))
    state = None
    for user in (every_slot, n_best, long):
        reply = answer(tracker, json.dumps({"user": user, "state": state}).encode())
        state = reply.state
    assert reply.goal["s7"] == "x7"
