import pytest
from hypothesis import given
from hypothesis import strategies as st

from evodst import Act, TurnError


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("bye", Act("bye")),
        ("bye()", Act("bye")),
        ("request(area)", Act("request", (("slot", "area"),))),
        ("expl-conf(food = 'thai')", Act("expl-conf", (("food", "thai"),))),
        (
            "inform(city=Portland, OR, day=friday)",
            Act("inform", (("city", "Portland, OR"), ("day", "friday"))),
        ),
    ],
)
def test_acts_are_read_from_text(text, act):
    assert Act.parse(text) == act
    assert Act.parse(str(act)) == act


@pytest.mark.parametrize("text", ["", "inform(food=thai", "two words"])
def test_other_text_is_refused(text):
    with pytest.raises(TurnError, match="not an act"):
        Act.parse(text)


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("inform(=dontcare)", [("this", "dontcare")]),
        ("inform(a=1, )", [("a", "1")]),
        ("request(a, b, c=1)", [("slot", "a"), ("slot", "b"), ("c", "1")]),
        ('inform(a="x, y=z", b=2)', [("a", "x, y=z"), ("b", "2")]),
        ("inform(a=Bar (old) inn (new), b=:))", [("a", "Bar (old) inn (new)"), ("b", ":)")]),
    ],
)
def test_awkward_pairs(text, slots):
    assert list(Act.parse(text).slots) == slots


@pytest.mark.parametrize(
    ("text", "message"),
    [("inform(a=1) inform(b=2)", "several acts"), ("inform(a=1),request(b)", "several acts"), ("inform(a!=1)", "deny")],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(TurnError, match=message):
        Act.parse(text)


@given(st.lists(st.tuples(st.sampled_from("ab"), st.text("x ,=';", max_size=6)), max_size=3))
def test_an_act_reads_back_from_its_text(slots):
    act = Act("inform", tuple(slots))
    assert Act.parse(str(act)) == act
