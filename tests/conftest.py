import fcntl
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora: $EVODST_CORPORA, or `../shared` unpacked into `.corpora`."""
    if folder := os.environ.get("EVODST_CORPORA"):
        return Path(folder)
    if not (SHARED / "unpack").exists():
        pytest.skip("needs the corpora: set EVODST_CORPORA, or put them in ../shared")
    with (ROOT / "pyproject.toml").open() as lock:  # Test processes take turns, so that only the first unpacks.
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["bash", SHARED / "unpack", ROOT / ".corpora"], check=True)
    return ROOT / ".corpora"


@pytest.fixture(scope="session")
def flist(corpora):
    """The path of a DSTC list, from its name."""
    return lambda name: next(corpora.glob(f"*/scripts/config/{name}.flist"))


@pytest.fixture(scope="session")
def evodst():
    """Run the real command, and check its exit code."""

    def run(*args, code=0, **options):
        command = [sys.executable, "-m", "evodst", *map(str, args)]
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert result.returncode == code, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def cases():
    """Two small domains with model-labelled dialogues."""
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def takeaway():
    """The folder of the demo's domain and call."""
    return ROOT / "src" / "evodst" / "examples" / "takeaway"


@pytest.fixture(scope="session")
def orders(takeaway, tmp_path_factory):
    """Generated, labelled calls in the demo's domain. Callers say "bargain" for low, which its file doesn't list."""
    folder, chance = tmp_path_factory.mktemp("orders"), random.Random(0)
    shutil.copy(takeaway / "domain.yaml", folder)
    with (folder / "calls.jsonl").open("w") as file:
        for number in range(80):
            cuisine = chance.choice(["Thai", "Greek", "Indian", "Korean"])
            district = chance.choice(["Clifton", "Cotham", "Easton"])
            word, budget = chance.choice([("bargain", "low"), ("expensive", "high")])
            goal = {"cuisine": cuisine, "budget": budget}
            turns = [
                {"user": [[f"{word} {cuisine} food", 0.7], [f"{word} food", 0.3]], "goal": goal, "requested": []},
                {"system_acts": ["request(district)"], "user": district, "goal": goal | {"district": district}},
                {"user": "what is the phone number", "goal": goal | {"district": district}, "requested": ["phone"]},
            ]
            print(json.dumps({"id": number, "turns": turns}), file=file)
    return folder / "calls.jsonl"
