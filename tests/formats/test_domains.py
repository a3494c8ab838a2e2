import pytest

from evodst import Domain, InputError


def load(tmp_path, text, name="domain.yaml"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return Domain.load(tmp_path / name)


def test_values_stay_as_typed(tmp_path):
    domain = load(tmp_path, "\ufeffslots:\r\n  x:\r\n    values: [no, 010, 12:30, 1.50]\r\n")
    assert list(domain.slots["x"].values) == ["no", "010", "12:30", "1.50"]
    domain = load(tmp_path, '{"slots": {"x": {"values": [1.50, true]}}}', "domain.json")
    assert list(domain.slots["x"].values) == ["1.50", "true"]


def test_every_kind_of_slot_loads(cases):
    slots = Domain.load(cases / "dental" / "domain.yaml").slots
    assert (slots["phone"].type, slots["phone"].length, slots["phone"].dontcare) == ("digits", 11, False)
    assert (slots["time"].min, slots["born"].max) == ("08:00", "today")
    assert slots["treatments"].multiple
    assert slots["intent"].values["move"] == ("reschedule",)


def test_anchors_and_merges(tmp_path):
    domain = load(tmp_path, "slots:\n  a: &a {values: [x], description: first}\n  b: {<<: *a, description: second}")
    assert (list(domain.slots["b"].values), domain.slots["b"].description) == (["x"], "second")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slots:\n  a:\n    valuez: [x]", r"line 3, slots.a.valuez: unknown key; did you mean 'values'"),
        ("slots:\n  a: {values: [x]}\n  a: {values: [y]}", "line 3: 'a' is repeated"),
        ("slots:\n  a: {values: [x", "line 3: not valid YAML"),
        ("slots:\n  a: {type: colour}", "unknown type 'colour'"),
        ("slots:\n  a: {type: number, min: 10, max: 9}", "10 is above the maximum"),
        ("slots:\n  a: {type: date, min: 2027-02-30}", "not a date"),
        ("slots:\n  a: {values: [x], multiple: maybe}", "expected true or false"),
        ("timezone: Mars/Olympus\nslots:\n  a: {values: [x]}", "not a time zone"),
        ("name: x", "at least one slot"),
        ("", "not a domain"),
    ],
)
def test_faults_name_their_place(tmp_path, text, message):
    with pytest.raises(InputError, match=f"domain.yaml: .*{message}"):
        load(tmp_path, text)


def test_a_repeated_slot_in_json(tmp_path):
    with pytest.raises(InputError, match=r"slots\.a: 'a' is repeated"):
        load(tmp_path, '{"slots": {"a": {"values": ["x"]}, "a": {"values": ["y"]}}}', "domain.json")


def test_a_bound_may_have_an_exponent(tmp_path):
    slot = load(tmp_path, '{"slots": {"a": {"type": "number", "min": 1e-05, "max": 2.5E+02}}}', "domain.json").slots[
        "a"
    ]
    assert (slot.min, slot.max) == ("0.00001", "250")


def test_half_a_character_is_refused(tmp_path):
    with pytest.raises(InputError, match="half of a character"):
        load(tmp_path, r'{"slots": {"a": {"values": ["\ud83d"]}}}', "domain.json")
