"""Each interface on small and large inputs, which are made up afresh. Needs the `dev` extra."""

import os

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import msgspec
from commands import measure
from generated import NOW, Fields, call_about, unlabelled, write_calls, write_domain
from server import HOST, serving
from websockets.sync.client import connect

from evodst import Domain, Tracker
from evodst.cli.output import print_table
from evodst.formats.corpus import open_corpus
from evodst.model.trained import model_from
from evodst.server.settings import Settings

COLUMNS = ("input", "Python ms", "HTTP ms", "WebSocket ms", "state KB", "track s", "track MB")
END = 50  # Turns at each end of a long call.
MOST_TIME, MOST_MEMORY = 11, 1.3  # For ten times the calls.


class Shape(NamedTuple):
    title: str
    calls: int
    turns: int
    hypotheses: int
    words: int = 0
    slots: int = 3
    values: int = 50


SHAPES = {
    "one-turn": Shape("one turn", 1, 1, 1),
    "short": Shape("8 turns, 3 hypotheses", 40, 8, 3),
    "long": Shape("500 turns, 3 hypotheses", 1, 500, 3),
    "n-best": Shape("100 hypotheses", 10, 4, 100),
    "words": Shape("1,000 words", 5, 4, 1, words=1000),
    "n-best-words": Shape("100 hypotheses of 1,000 words", 1, 1, 100, words=1000),
    "slots": Shape("100 slots, 3 hypotheses", 1, 300, 3, slots=100, values=20),
    "values": Shape("50,000 values, 10 hypotheses", 50, 3, 10, slots=1, values=50_000),
}

Send = Callable[[Fields], object]
"""Takes a call's next turn. It gives None if the turn is refused as too large."""


@contextmanager
def in_python(tracker: Tracker) -> Iterator[Send]:
    call = tracker.start(datetime.fromisoformat(NOW))
    yield lambda turn: call.update(**turn)


@contextmanager
def over_http(port: int) -> Iterator[Send]:
    state = msgspec.Raw(b"null")

    def send(turn: Fields) -> object:
        nonlocal state
        connection.request("POST", "/v1/turn", msgspec.json.encode(turn | {"now": NOW, "state": state}))
        reply = msgspec.json.decode((response := connection.getresponse()).read(), type=dict[str, msgspec.Raw])
        return None if response.status == 413 else (state := reply["state"])

    with closing(HTTPConnection(HOST, port)) as connection:
        connection.connect()
        yield send


@contextmanager
def over_websocket(port: int) -> Iterator[Send]:
    def send(turn: Fields) -> object:
        socket.send(msgspec.json.encode(turn | {"now": NOW}))
        reply = msgspec.json.decode(socket.recv(), type=dict[str, msgspec.Raw])
        return None if bytes(reply.get("status", b"")) == b"413" else reply["state"]

    with connect(f"ws://{HOST}:{port}/v1/call", proxy=None) as socket:
        yield send


def timed(start: Callable, calls: list[list[Fields]]) -> list[float]:
    """Each turn's milliseconds, or none if a turn is refused."""
    times = []
    for call in calls:
        with start() as send:
            for turn in unlabelled(call):
                began = perf_counter()
                if send(turn) is None:
                    return []
                times.append(1000 * (perf_counter() - began))
    return times


def state_sizes(tracker: Tracker, turns: list[Fields]) -> list[float]:
    call = tracker.start(datetime.fromisoformat(NOW))
    return [len(call.save()) / 1000 for turn in unlabelled(turns) if call.update(**turn)]


def rows_of(shape: Shape, model: str, scratch: Path) -> Iterator[tuple[object, ...]]:
    domain, file = scratch / "domain.yaml", scratch / "calls.jsonl"
    lists, random = write_domain(domain, shape.slots, shape.values, is_typed=True), Random(1)

    def calls() -> list[list[Fields]]:
        """New ones each time, since the server would remember the words of the last."""
        return [call_about(lists, random, shape.turns, shape.hypotheses, shape.words) for _ in range(shape.calls)]

    tracker, logged = Tracker(Domain.load(domain), model), calls()
    times = [timed(partial(in_python, tracker), logged)]
    with serving(Settings(str(domain), model)) as (port, _):
        times += [timed(partial(front, port), calls()) for front in (over_http, over_websocket)]
    sizes = state_sizes(tracker, logged[0])
    write_calls(file, logged)
    seconds, peak = measure("-m", "evodst", "track", file, "--model", model, "-o", scratch / "out.jsonl", runs=1)

    def row(title: str, turns: slice) -> tuple[object, ...]:
        return title, *(f"{median(t[turns]):.2f}" if t else "refused" for t in times), f"{max(sizes[turns]):.1f}"

    yield *row(shape.title, slice(None)), f"{seconds:.2f}", round(peak)
    if shape.turns > 2 * END:
        yield *row(f"  its first {END} turns", slice(END)), "", ""
        yield *row(f"  its last {END} turns", slice(-END, None)), "", ""


def many_calls(count: int, model: str, scratch: Path) -> list[str]:
    """Prints the cost of `count` calls against a tenth of them, and gives the ratios that are past their limits."""
    lists, random = write_domain(scratch / "domain.yaml", 3, 50), Random(2)
    file, output, costs = scratch / "calls.jsonl", scratch / "out.jsonl", dict[str, list[float]]()
    commands = {"track": ["track", file, "--model", model, "-o", output], "score": ["score", file, output]}
    for size in (count // 10, count):
        write_calls(file, (call_about(lists, random, 1, 1) for _ in range(size)))
        for name, command in commands.items():
            for jobs in ([], ["--jobs", "2"]):
                costs.setdefault(" ".join([name, *jobs]), []).extend(measure("-m", "evodst", *command, *jobs, runs=1))
    rows, faults = [], []
    for name, (few_seconds, few_peak, seconds, peak) in costs.items():
        slower, larger = seconds / few_seconds, peak / few_peak
        times = f"{few_seconds:.1f}", f"{seconds:.1f}", f"{slower:.1f}"
        rows.append((name, *times, round(few_peak), round(peak), f"{larger:.2f}"))
        if slower > MOST_TIME or (name.startswith("track") and larger > MOST_MEMORY):
            faults.append(f"{name}: ten times the calls took {slower:.1f} times the time and {larger:.2f} the memory")
    few, many = f"{count // 10:,}", f"{count:,}"
    columns = ("command", f"{few}: s", f"{many}: s", "ratio", f"{few}: MB", f"{many}: MB", "ratio")
    print_table("Calls of one turn. The memory is that of the largest process", columns, rows)
    return faults


def each_kind(scratch: Path) -> None:
    """Each is trained on a few calls, so its weights have the usual shapes and its tables are small."""
    from evodst.learning.train import KINDS, Options, fit_prepared, parser_family, prepare

    lists, random = write_domain(scratch / "domain.yaml", 3, 50), Random(3)
    write_calls(scratch / "calls.jsonl", (call_about(lists, random, 4, 3) for _ in range(20)))
    domain, dialogues = (
        Domain.load(scratch / "domain.yaml"),
        list(open_corpus(scratch / "calls.jsonl").dialogues("asr")),
    )
    calls, prepared, rows = [call_about(lists, random, 8, 3) for _ in range(40)], {}, []
    for kind in KINDS:
        options, family = Options(kind=kind), parser_family(kind)
        if family not in prepared:
            prepared[family] = prepare(domain, dialogues, [], options, lambda _: None)
        model = model_from(fit_prepared(domain, prepared[family], options, lambda _: None)[0])
        # A domain that is loaded afresh shares no cache with the last kind's.
        tracker = Tracker(Domain.load(scratch / "domain.yaml"), model)
        rows.append((kind, f"{median(timed(partial(in_python, tracker), calls)):.2f}"))
    print_table("A turn of 3 hypotheses in Python, parser included", ("kind", "median ms"), rows)


def main() -> None:
    known = [*SHAPES, "calls", "kinds"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(known)}. Default: all but kinds")
    parser.add_argument("--model", default="default", help="a built-in name or a model file")
    parser.add_argument("--calls", type=int, default=100_000, help="the larger number of calls")
    options = parser.parse_args()
    parts = options.parts or known[:-1]
    if unknown := [part for part in parts if part not in known]:
        parser.error(f"no part is called {unknown[0]}")
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        rows = [row for part in parts if part in SHAPES for row in rows_of(SHAPES[part], options.model, scratch)]
        if rows:
            print_table(f"{options.model}: a turn's median, the largest state, and the whole command", COLUMNS, rows)
        faults = many_calls(options.calls, options.model, scratch) if "calls" in parts else []
        if "kinds" in parts:
            each_kind(scratch)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
