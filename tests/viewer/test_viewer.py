import json

import pytest


@pytest.fixture(scope="module")
def written(evodst, takeaway, markup, tmp_path_factory):
    folder = tmp_path_factory.mktemp("view")
    calls = {
        "right": [{"user": [["thai food", 0.9], ["thai foot", 0.1]], "goal": {"cuisine": "Thai"}}],
        "wrong": [{"user": "greek food", "goal": {"cuisine": "Korean"}}, {"user": "in clifton"}],
        markup: [{"system": markup, "user": markup + "x" * 200}],
        "forgotten": [{"user": [["thai food", 1.0]]}, {"user": [["greek food", 0.9]]}],
    }
    (folder / "calls.jsonl").write_text("\n".join(json.dumps({"id": id, "turns": calls[id]}) for id in calls))
    domain = takeaway / "domain.yaml"
    evodst("view", "calls.jsonl", "--domain", domain, "--against", "maxconf", "-o", "calls.html", cwd=folder)
    return (folder / "calls.html").as_uri()


def test_a_call_is_shown_offline_with_both_models(page, written):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(written)
    assert "default: wrong goal in 1 of 2 labelled turns" in page.inner_text("#summary")
    assert page.locator(".line:has-text('heard') bdi").all_inner_texts() == ["thai food", "thai foot"]
    assert page.locator("h4").all_inner_texts() == ["default", "maxconf"]
    belief = page.locator(".belief").first.inner_text()
    assert "turn 1: “thai”" in belief and "✓ label: Thai" in belief
    assert "Thai" in page.inner_text(".timeline")
    assert requests == [written]


def test_keys_filters_and_search(page, written):
    page.goto(written)
    for key, call in ("k", "right"), ("j", "wrong"), ("k", "right"):
        page.keyboard.press(key)
        assert page.inner_text("h2") == call
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    assert page.locator("#calls option").all_inner_texts() == ["wrong (1 wrong turn)"]
    assert page.locator(".turn.wrong").count() == 1 and "✗ label: Korean" in page.inner_text(".timeline")
    page.select_option("#filter", "Models differ")
    assert page.locator("#calls option").all_inner_texts() == ["forgotten"]
    page.select_option("#filter", "All calls")
    page.focus("#find")
    page.keyboard.type("GREEK")
    assert page.locator("#calls option").count() == 2
    page.keyboard.type("jk")
    assert page.inner_text("main") == "No call matches."


def test_markup_is_text_and_fits_a_narrow_screen(page, written, markup):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(f"{written}#3")
    assert page.inner_text("h2") == markup
    assert page.inner_text(".turn").count(markup) == 2
    assert page.locator("img, b, main script").count() == 0
    for _ in range(2):
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        page.keyboard.press("k")


@pytest.mark.parametrize(
    ("turns", "output", "cause"),
    [
        ([{"set": {"colour": "red"}}], "out.html", "call a: turns[0]: set: the domain has no slot 'colour'"),
        ([{}], "calls.jsonl", "end in .html"),
        ([{}] * 100_001, "out.html", "past the limit of 100,000 turns"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(evodst, takeaway, tmp_path, turns, output, cause):
    (tmp_path / "calls.jsonl").write_text(json.dumps({"id": "a", "turns": turns}))
    result = evodst("view", "calls.jsonl", "--domain", takeaway / "domain.yaml", "-o", output, cwd=tmp_path, code=2)
    assert cause in result.stderr
    assert not (tmp_path / "out.html").exists()
