import csv
import json

import pytest

TRACKERS = ["focus", "hwu", "hwu-original", "maxconf", "random"]


def rows_of(path):
    _, *rows = csv.reader(path.read_text().splitlines(), skipinitialspace=True)
    return {tuple(row[:4]): row[4:] for row in rows}


def tolerance(name, component, stat):
    """Ties followed Python 2's dictionary order in the official scorer."""
    moved_by_ties = stat in ("mrr", "acc") or stat.startswith(("update.", "roc."))
    if name == "dstc2_dev.hwu-original" and moved_by_ties and component != "goal.joint":
        return 4e-3
    return 2e-4 if stat == "mrr" else 1e-6


@pytest.mark.parametrize("tracker", TRACKERS)
@pytest.mark.parametrize(("dataset", "metrics"), [("dstc2_dev", 815), ("dstc3_seed", 1265)])
def test_equals_the_official_scorer(evodst, corpora, flist, tmp_path, dataset, metrics, tracker):
    name, scorefile = f"{dataset}.{tracker}", tmp_path / "score.csv"
    tracked = corpora / f"reference/{name}.json"
    report = evodst("score", flist(dataset), tracked, "--scorefile", scorefile, "--json", "--resamples", 0)
    ours, official = rows_of(scorefile), rows_of(tracked.with_suffix(".csv"))
    assert len(ours) == metrics
    assert list(ours)[: len(official)] == list(official)
    for key, (n, result) in official.items():
        assert ours[key][0] == n, key
        if ours[key][1] != result:
            assert float(ours[key][1]) == pytest.approx(float(result), abs=tolerance(name, *key[:2])), key
    featured = json.loads(report.stdout)
    for part, component in {"joint": "goal.joint", "method": "method", "requested": "requested.all"}.items():
        for short, stat in {"acc": "acc", "l2": "l2", "roc": "roc.v2_ca05"}.items():
            value = featured[part][short]
            assert ours[component, stat, "2", "a"][1] == ("-" if value is None else f"{value:.7f}")


def test_takes_the_official_flags(evodst, corpora):
    layout = corpora / "dstc3"
    result = evodst(
        *("score", "--dataset", "dstc3_seed", "--dataroot", layout / "data"),
        *("--trackfile", corpora / "reference/dstc3_seed.focus.json"),
        *("--ontology", layout / "scripts/config/ontology_dstc3.json"),
    )
    assert "|schedule:2|scheme:a|calls:11|turns:109|" in result.stdout


@pytest.fixture
def score(evodst, tmp_path):
    """Score one call of a user's own, with a belief for each of its turns."""

    def run(turns, beliefs, *options, code=0):
        (tmp_path / "domain.yaml").write_text("slots: {'to, or via': {values: [York, Bath]}}")
        (tmp_path / "calls.jsonl").write_text(json.dumps({"id": "a", "turns": turns}))
        tracked = [{"goal-labels": {"to, or via": b}, "method-label": {}, "requested-slots": {}} for b in beliefs]
        (tmp_path / "out.jsonl").write_text(json.dumps({"session-id": "a", "turns": tracked}))
        return evodst("score", "calls.jsonl", "out.jsonl", *options, code=code, cwd=tmp_path)

    return run


YORK = {"goal": {"to, or via": "York"}}


def test_own_calls_use_schedule_1(score, tmp_path):
    keypad = {"slu": [{"acts": ["affirm"]}]}
    result = score([YORK, keypad, YORK], [{"York": 0.9}, {}, {"Bath": 0.9}], "--scorefile", "score.csv")
    assert "schedule 2 needs" in result.stdout
    rows = rows_of(tmp_path / "score.csv")
    assert rows["goal.to, or via", "acc", "1", "a"] == rows["goal.joint", "acc", "1", "b"] == ["2", "0.5000000"]
    assert rows["goal.joint", "acc", "2", "a"] == rows["method", "acc", "1", "a"] == ["0", "-"]


def test_a_distribution_above_1_is_scaled_with_a_notice(score):
    result = score([YORK], [{"York": 0.9, "Bath": 0.3}], "--json")
    assert json.loads(result.stdout)["joint"]["l2"] == pytest.approx(2 * 0.25**2)
    assert "sum to 1.2" in result.stderr


@pytest.mark.parametrize(
    ("turns", "beliefs", "message"),
    [
        ([{"user": "hello"}], [{}], "calls.jsonl: no turn has a goal label"),
        ([YORK, YORK], [{}], "out.jsonl: line 1 (call a): has 1 turns, but the call has 2"),
        ([YORK], [{"York": -0.5}], "the probability -0.5 is outside [0, 1]"),
    ],
)
def test_bad_input_leaves_the_scorefile_alone(score, tmp_path, turns, beliefs, message):
    (tmp_path / "score.csv").write_text("old")
    assert message in score(turns, beliefs, "--scorefile", "score.csv", code=2).stderr
    assert (tmp_path / "score.csv").read_text() == "old"


def test_the_scorefile_may_not_be_an_input(score):
    assert "is also an input" in score([YORK], [{}], "--scorefile", "out.jsonl", code=2).stderr
