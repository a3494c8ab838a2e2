"""Whole-process time and memory of the commands on dstc2_test, beside a plain parse of the same files."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from evodst.cli.output import print_table

RUNS = 3
PARSE_BASELINE = """
import json, sys
from pathlib import Path
flist = Path(sys.argv[1])
for call in flist.read_text().split():
    for name in ("log.json", "label.json"):
        with open(flist.parents[2] / "data" / call / name) as file:
            json.load(file)
"""
# A child's `ru_maxrss` starts from the size of its parent, so a small process stands between.
LAUNCHER = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(json.dumps([time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024]))
"""


def measure(*arguments: object, runs: int = RUNS) -> tuple[float, float]:
    """The median seconds, and the peak megabytes, of Python with these arguments."""
    command = [sys.executable, "-c", LAUNCHER, *map(str, arguments)]
    seconds, peaks = zip(*(json.loads(subprocess.check_output(command)) for _ in range(runs)), strict=True)
    return statistics.median(seconds), max(peaks)


def main(corpora: Path) -> None:
    flist = next(corpora.glob("*/scripts/config/dstc2_test.flist"))
    with tempfile.TemporaryDirectory() as scratch:
        output, table = Path(scratch, "track.json"), Path(scratch, "scores.csv")
        commands = {
            "--help": ["--help"],
            "track --model focus": ["track", flist, "--model", "focus", "-o", output],
            "score --scorefile": ["score", flist, output, "--scorefile", table],
            "track --model lexicon": ["track", flist, "--model", "lexicon", "-o", output],
            "track": ["track", flist, "-o", output],
            "track --jobs 2": ["track", flist, "--jobs", 2, "-o", output],
        }
        results = {"parse baseline": measure("-c", PARSE_BASELINE, flist)}
        results |= {name: measure("-m", "evodst", *command) for name, command in commands.items()}
    baseline = results["parse baseline"][0]
    rows = [(name, f"{s:.2f}", f"{s / baseline:.2f}", round(peak)) for name, (s, peak) in results.items()]
    print_table(f"dstc2_test, median of {RUNS} runs", ("command", "seconds", "parse baselines", "MB"), rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
