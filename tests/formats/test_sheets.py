import csv
import io
import json
import re
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evodst import Act, Belief, Domain, InputError, Tracker
from evodst.core.belief import Rejection
from evodst.core.cells import inert, unguarded
from evodst.core.dialogue import UNLABELLED, Dialogue, Hypothesis, Label, Turn
from evodst.core.domain import Slot
from evodst.formats.corpus import open_corpus
from evodst.formats.sheets.beliefs import encode_rows, write_beliefs

CLEAN = """id,turn,now,system,user,score,goal.day,goal.time,goal.treatments,goal.new_patient,goal.dentist
a,1,2027-03-14T09:00,Hello,"Zoë, the 25th",0.85,2027-03-25,,,,
a,2,,"Say ""yes"".",yes,0.5,2027-03-25,15:00,filling; cleaning,true,Chen
b,1,,,goodbye,1,,,,,
"""
AS_JSON = [
    {
        "id": "a",
        "now": "2027-03-14T09:00",
        "turns": [
            {"system": "Hello", "user": [["Zoë, the 25th", 0.85]], "goal": {"day": "2027-03-25"}},
            {
                "system": 'Say "yes".',
                "user": [["yes", 0.5]],
                "goal": {"day": "2027-03-25", "time": "15:00", "treatments": ["filling", "cleaning"]}
                | {"new_patient": True, "dentist": "Chen"},
            },
        ],
    },
    {"id": "b", "turns": [{"user": [["goodbye", 1]]}]},
]
HEADER, *ROWS = CLEAN.splitlines(keepends=True)


def delimited(mark, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=mark, **options).writerows(csv.reader(io.StringIO(CLEAN)))
    return text.getvalue()


SAVED = {
    "clean": CLEAN,
    "excel": "\ufeff" + delimited(",").replace("true", "TRUE").replace("15:00", "3:00:00 PM"),
    "german": delimited(";").replace("0.85", "0,85").replace("2027-03-25", "25.03.2027"),
    "american": CLEAN.replace("2027-03-25", "3/25/2027").replace("2027-03-14T09:00", "3/14/2027 9:00"),
    "tabs": delimited("\t").replace("0.85", "85%"),
    "all quoted": delimited(",", quoting=csv.QUOTE_ALL),
    "old mac": CLEAN.replace("\n", "\r").replace("ë", "e\u0308"),
    "title": 'sep=,\nCalls in "March,,\n,,,\n' + CLEAN,
    "gaps and totals": HEADER + ",,,\n\n".join(ROWS) + "Total,4,,,,2.35\n",
    "joined exports": HEADER + ROWS[0] + ROWS[1] + "\ufeff" + HEADER + ROWS[2],
    "sorted by turn": HEADER + ROWS[1] + ROWS[2] + ROWS[0],
    "merged ids": CLEAN.replace("\na,2", "\n,2"),
    "typed": CLEAN.replace("Chen", " chen ").replace("filling; cleaning", '"Filling, Cleaning"').replace("true", "yes"),
    "headings": CLEAN.replace("id,turn", " Call ID ,TURN").replace("goal.new_patient", "Goal: New patient"),
    "notes": "".join(f"note {n},{line[:-1]},\n" for n, line in enumerate([HEADER, *ROWS])),
}


@pytest.fixture
def read(tmp_path, cases):
    def calls(text, name="calls.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(open_corpus(tmp_path / name, domain=cases / "dental" / "domain.yaml").dialogues())

    return calls


@pytest.mark.parametrize("name", SAVED)
def test_however_a_table_is_saved_it_gives_the_same_calls(read, name):
    assert read(SAVED[name]) == read("\n".join(map(json.dumps, AS_JSON)), "calls.jsonl")


def test_n_best_lists_acts_and_edits(read):
    (call,) = read(
        "id,system_acts,user,score,user 2,score 2,set.time,exclude.dentist,clear,slu,interrupted\n"
        '1,"Hello; Offer(dentist=Chen, time=15:00) request(day)",ten,0.6,chen,0.3,9:30,Chen; Patel,day,,TRUE\n'
        '1,,"[[""a"", 0.5]]",,,,,,,"[{""acts"": ""affirm""}]",\n'
    )
    first, second = call.turns
    assert first.user == (Hypothesis("ten", 0.6), Hypothesis("chen", 0.3))
    assert list(map(str, first.system_acts)) == ["hello()", "offer(dentist=Chen, time=15:00)", "request(day)"]
    assert (first.set, first.exclude, first.clear) == ({"time": ("09:30",)}, {"dentist": ("Chen", "Patel")}, ("day",))
    assert first.interrupted and not second.interrupted
    assert (second.user, second.slu[0].acts) == ((Hypothesis("a", 0.5),), (Act("affirm"),))


def test_a_blank_row_of_labels_is_unlabelled_and_a_dash_is_an_empty_goal(read):
    (call,) = read("id,user,goal.dentist,requested\n1,a,,\n1,b,-,\n1,c,Chen,price; hours\n")
    assert call.labels == (UNLABELLED, Label({}, ()), Label({"dentist": "Chen"}, ("price", "hours")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("call,text\n1,hi\n", "found no header row with the columns 'id' and 'user'"),
        ("id,user,sytem\n1,hi,x\n", "line 1: unknown column 'sytem'; did you mean 'system'"),
        ("id,call_id,user\n1,1,hi\n", "line 1: the columns 'id' and 'call_id' mean the same"),
        ("id,user\n1,yes, please\n", "line 2: has more cells than the header's 2"),
        ('id,user\n1,"two\nlines"\n1,"open\n2,hi\n', "line 4: not valid CSV"),
        ("id,user\n1,a\n2,b\n1,c\n", "line 3: the call '1' goes on below this row"),
        ("id,turn,user\n1,1,a\n1,1,b\n", "line 3: turn: the call has a turn 1 at line 2"),
        ("id,user\n,a\n", "line 2: id: the first row needs one"),
        ("id,user\n1.23457E+17,a\n", "line 2: id: a spreadsheet rounded it"),
        ("id,user,score\n1,a,85\n", "line 2: .*85.0 is outside"),
        ("id,user,goal.day\n1,a,04/05/2027\n", "line 2: goal.day: the day and the month could be either way round"),
        ("id,user,goal.phone\n1,a,7700900123\n", "line 2: goal.phone: not all of the digits"),
        ("id,user,goal.dentst\n1,a,Chen\n", "line 2: goal.dentst: the domain has no slot"),
        ("id,user\n1,café\n".encode("cp1252"), "not UTF-8 text.*save the file as UTF-8"),
        ("id,user\n", "holds no calls"),
    ],
)
def test_what_is_in_doubt_is_refused(read, text, message):
    with pytest.raises(InputError, match=f"calls.csv: {message}"):
        read(text)


def slot_from(folder, source, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_bytes(text.encode())
    (folder / "domain.yaml").write_text(f"slots:\n  town:\n    values_from: {source}\n")
    return Domain.load(folder / "domain.yaml").slots["town"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("t.txt", "\ufeffLeeds \r\n\r\nPortland, OR\r\n010\r\nLeeds"),
        ("t.csv", 'town\nLeeds\n"Portland, OR"\n010\n'),
        ("t.csv", "Value\nLeeds\nPortland, OR\n010\n"),
        ("t.csv", "Values;;\nid;Town;size\n1;Leeds;2\n2;Portland, OR;3\n3;;\n4;010;1\n"),
        ("{file: t.csv, column: name}", 'name,town\nLeeds,x\n"Portland, OR",y\n010,z\n'),
    ],
)
def test_values_come_from_a_file(tmp_path, source, text):
    assert list(slot_from(tmp_path, source, t_txt=text, t_csv=text).values) == ["Leeds", "Portland, OR", "010"]


def test_synonyms_come_from_their_columns(tmp_path):
    text = 'town,synonyms,synonyms,aka\nLondon,"the smoke, ldn",town,capital\nLondon,a; b,,\n'
    assert slot_from(tmp_path, "t.csv", t_csv=text).values == {"London": ("the smoke", "ldn", "town", "a", "b")}
    assert slot_from(tmp_path, "{file: t.csv, synonyms: aka}").values == {"London": ("capital",)}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("../secret.txt", "must be in the domain's folder"),
        ("link.txt", "must be in the domain's folder"),
        ("domain.yaml", "ends in .txt, .csv"),
        ("absent.txt", "No such file"),
        ("empty.txt", "holds no values"),
        ("t.csv", "no header row with a column 'town' or 'value'"),
        ("{file: t.csv, column: Leeds, synonyms: aka}", "has no column 'aka'"),
    ],
)
def test_a_faulty_file_of_values_is_refused(tmp_path, source, message):
    (tmp_path / "secret.txt").write_text("hunter2")
    (folder := tmp_path / "domain").mkdir()
    (folder / "link.txt").symlink_to(tmp_path / "secret.txt")
    with pytest.raises(InputError, match=f"line 3, slots.town.values_from: .*{message}"):
        slot_from(folder, source, empty_txt="\n", t_csv="Leeds\nYork\n")


def test_a_turn_cannot_name_a_file(tmp_path):
    slot_from(tmp_path, "t.txt", t_txt="Leeds", secret_txt="York")
    call = Tracker(Domain.load(tmp_path / "domain.yaml"), "lexicon").start()
    for given_values in (str(tmp_path / "secret.txt"), {"values_from": str(tmp_path / "secret.txt")}):
        assert "York" not in call.update(values={"town": given_values}, user="york").slots["town"]


formulas = st.text("=+-@;,'\" \t\r\n\x00\uff1da1(", min_size=1, max_size=6)


@given(formulas)
def test_no_cell_of_beliefs_is_a_formula(tmp_path_factory, text):
    domain, path = Domain("d", {text: Slot(text, "text")}), tmp_path_factory.getbasetemp() / "beliefs.csv"
    belief = Belief({text: {text: 0.6, f"{text}x": 0.3}}, {text: 1.0}, rejected={text: Rejection(text, text)})
    call = Dialogue(text, (Turn((Hypothesis(text),), text),), (UNLABELLED,))
    write_beliefs(path, domain, [encode_rows(domain, call, [belief])])
    for mark in ",;\t":  # A spreadsheet splits at its own locale's mark.
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter=mark) for cell in row]
        assert not [cell for cell in cells if re.match(r"[\s\"]*[-+=@\uff1d]|[\t\r]", cell)]


@given(st.text("=+-@;,'\" a", max_size=8))
def test_guarding_can_be_undone(text):
    assert unguarded(inert(text)) == text


def test_beliefs_read_back_as_labelled_calls(tmp_path, cases):
    domain, path = Domain.load(cases / "dental" / "domain.yaml"), tmp_path / "beliefs.csv"
    turns = (Turn((Hypothesis("=a filling; +cleaning, with Chen"),), "-Hi"), Turn((Hypothesis("tomorrow"),)))
    call = Dialogue("@1", turns, (UNLABELLED,) * 2, datetime(2027, 3, 3, 9))
    write_beliefs(path, domain, [encode_rows(domain, call, Tracker(domain, "lexicon").track(call))])
    (again,) = open_corpus(path, domain=cases / "dental" / "domain.yaml").dialogues()
    assert (again.id, again.now, again.turns) == (call.id, call.now, call.turns)
    treatments = {"treatments=filling": "filling", "treatments=cleaning": "cleaning"}
    assert again.labels[1].goal == {"dentist": "Chen", "day": "2027-03-04", **treatments}
