"""The cost of a live call on one thread, beside one pass of a small sentence encoder. Needs the `bench` extra."""

import os

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from time import perf_counter

import numpy as np
import onnxruntime
from generated import Fields, call_about, unlabelled, write_domain
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from evodst import Domain, Tracker
from evodst.cli.output import print_table
from evodst.core.dialogue import Turn, probabilities
from evodst.formats.corpus import open_corpus

ENCODER = "Xenova/all-MiniLM-L6-v2"
DENTAL = Path(__file__).parent.parent / "tests" / "cases" / "dental" / "dialogues.jsonl"
HYPOTHESES = 10
VALUES = 50_000
LARGE_CALLS, LARGE_TURNS = 100, 3
FRESH_RUNS = 5

# The peak is Linux's VmHWM, since a child's `ru_maxrss` starts from the size of its parent.
FRESH_PROCESS = """
import json, sys
from time import perf_counter
domain, model, calls = json.load(sys.stdin)
began = perf_counter()
from evodst import Domain, Tracker
tracker = Tracker(Domain.load(domain), model)
first, seconds = None, []
for turns in calls:
    call = tracker.start()
    for turn in turns:
        asked = perf_counter()
        call.update(**turn)
        seconds.append(perf_counter() - asked)
        first = first or perf_counter() - began
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(json.dumps([first, peak / 1024, seconds[1:]]))
"""

Timed = list[tuple[Fields, float]]


def fields_of(turn: Turn) -> Fields:
    """A turn in plain lists and strings, as an application passes it."""
    return {
        "system": turn.system,
        "system_acts": [{"act": act.act, "slots": [list(pair) for pair in act.slots]} for act in turn.system_acts],
        "user": [(h.text, p) for h, p in zip(turn.user, probabilities(turn.user), strict=True)],
    }


def time_updates(paths: Iterable[Path], model: str) -> Timed:
    """Each turn once, in its call, so that no cache has met it before."""
    timed = []
    for corpus in map(open_corpus, paths):
        tracker = Tracker(Domain.load(corpus.domain_file()), model)
        for dialogue in corpus.dialogues("asr", with_labels=False):
            call = tracker.start(dialogue.now)
            for turn in map(fields_of, dialogue.turns):
                began = perf_counter()
                call.update(**turn)
                timed.append((turn, perf_counter() - began))
    return timed


def load_encoder() -> Callable[[Fields], float]:
    """Gives the seconds of one pass over a turn's prompt and top hypothesis. Tokenising is not counted."""
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json"))
    tokenizer.no_padding()  # The file pads to 128 tokens, which would flatter the tracker.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"), options)

    def time_pass(turn: Fields) -> float:
        tokens = tokenizer.encode(turn["system"], turn["user"][0][0])
        rows = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {name: np.array([row], np.int64) for name, row in rows.items()}
        began = perf_counter()
        session.run(None, inputs)
        return perf_counter() - began

    return time_pass


def in_fresh_processes(domain: Path, model: str, calls: list[list[Fields]]) -> tuple[float, float, list[float]]:
    """The median seconds from the import to the first belief, the peak megabytes, and the later turns' seconds."""
    job = json.dumps([str(domain), model, calls])
    runs = [
        json.loads(subprocess.check_output([sys.executable, "-c", FRESH_PROCESS], input=job, text=True))
        for _ in range(FRESH_RUNS)
    ]
    firsts, peaks, later = zip(*runs, strict=True)
    return statistics.median(firsts), max(peaks), [seconds for run in later for seconds in run]


def large_domain(file: Path) -> list[list[Fields]]:
    """Write a domain of made-up street names, and give calls in which every hypothesis misspells one."""
    lists, random = write_domain(file, 1, VALUES), Random(0)
    for turn in (turns := unlabelled(call_about(lists, random, LARGE_CALLS * LARGE_TURNS, HYPOTHESES))):
        turn["user"] = [(text, 0.5**rank) for rank, (text, _) in enumerate(turn["user"], 1)]
    return [turns[start : start + LARGE_TURNS] for start in range(0, len(turns), LARGE_TURNS)]


def main(corpora: Path, model: str) -> None:
    flist = next(corpora.glob("*/scripts/config/dstc2_dev.flist"))
    time_pass = load_encoder()
    full = [(turn, seconds) for turn, seconds in time_updates([flist], model) if len(turn["user"]) == HYPOTHESES]
    updates, passes = [seconds for _, seconds in full], [time_pass(turn) for turn, _ in full]
    services = sorted(corpora.glob("sgd-services/dev/*/dialogues.jsonl"))
    small = in_fresh_processes(open_corpus(flist).domain_file(), model, [[full[0][0]]])
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "streets.yaml")
        large = in_fresh_processes(file, model, large_domain(file))
    timings = {
        "update: dstc2_dev, ten hypotheses": updates,
        "MiniLM pass: the same turns": passes,
        "update: sgd-services/dev": [seconds for _, seconds in time_updates(services, model)],
        "update: dental": [seconds for _, seconds in time_updates([DENTAL], model)],
        f"update: {VALUES:,} values, ten misspelt hypotheses": large[2],
    }
    print_table(
        f"A turn with {model}, on one thread",
        ("", "turns", "median ms", "99th percentile ms"),
        [(name, len(s), *(f"{1000 * q:.3f}" for q in np.percentile(s, [50, 99]))) for name, s in timings.items()],
    )
    print(f"Median MiniLM pass over median update: {statistics.median(passes) / statistics.median(updates):.1f}\n")
    print_table(
        f"Import, load and first belief, in {FRESH_RUNS} fresh processes",
        ("domain", "median seconds", "peak MB"),
        [(name, f"{s:.2f}", round(peak)) for name, (s, peak, _) in (("dstc2", small), (f"{VALUES:,} values", large))],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder that holds dstc2/ and sgd-services/")
    parser.add_argument("--model", default="default", help="a built-in name or a model file")
    arguments = parser.parse_args()
    main(arguments.corpora, arguments.model)
