import json
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from evodst.core.dialogue import Turn
from evodst.server import limits

BAD_REQUESTS = [
    (b"", 400, "not JSON"),
    (b'{"user": "hel', 400, "not JSON"),
    (b'{"user": "\xff"}', 400, "UTF-8"),
    (b'{"user": "\\ud800 "}', 400, "not JSON"),
    (b'{"user": [["a", NaN]]}', 400, "not JSON"),
    (b'{"user": ' + b"[" * 100_000, 413, "nesting"),
    (b'{"user": ' + b"[" * 40 + b"]" * 40 + b"}", 413, "nesting"),
    (b" " * (limits.MAX_BODY + 1), 413, "bytes"),
    ({"user": ["a"] * 101}, 413, "hypotheses"),
    ({"user": "a " * 2001}, 413, "words"),
    ({"user": ["a " * 1000] * 21}, 413, "words"),
    ({"system": "a" * 15_001}, 413, "characters"),
    ({"system_acts": ["hello()"] * 1001}, 413, "acts"),
    ({"values": {"dentist": list(range(5001))}}, 413, "values"),
    ({"state": {"values": {"dentist": {"a" * 501: []}}}}, 413, "characters"),
    ([], 422, "object"),
    ({"user": 7}, 422, "user"),
    ({"user": [["a", 2]]}, 422, "user[0]"),
    ({"batch": {"asr-hyps": [{"asr-hyp": "a", "score": "nan"}]}}, 422, "batch"),
    ({"batch": {"asr-hyps": [{"asr-hyp": "a", "score": 10**400}]}}, 422, ""),
    ({"set": {"colour": "red"}}, 422, "colour"),
    ({"now": "tuesday"}, 422, "now"),
    ({"now": "9999-12-31T23:59", "user": "tomorrow"}, 422, "now"),
    ({"explain": "yes"}, 422, "explain"),
    ({"state": 7}, 422, "state"),
    ({"state": {}}, 422, "state"),
]


@pytest.mark.parametrize(("body", "status", "cause"), BAD_REQUESTS, ids=range(len(BAD_REQUESTS)))
def test_a_bad_request_gets_its_cause(server, body, status, cause):
    response = server.client.post("/v1/turn", content=body if isinstance(body, bytes) else json.dumps(body))
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_websocket_holds_a_call_through_a_bad_turn_and_hands_it_on(server):
    address = f"ws://127.0.0.1:{server.port}/v1/call"

    def say(socket, **turn):
        socket.send(json.dumps(turn))
        return json.loads(socket.recv(60))

    with connect(address, proxy=None) as socket:
        say(socket, now="2027-03-03T09:00", set={"dentist": "Chen"})
        assert say(socket, user=7)["status"] == 422
        reply = say(socket, system="Which day?", user="tomorrow")
        assert reply["goal"] == {"dentist": "Chen", "day": "2027-03-04"}
    with connect(address, proxy=None) as socket:
        assert say(socket, state=reply["state"], clear=["dentist"])["goal"] == {"day": "2027-03-04"}
        with pytest.raises(ConnectionClosed):
            say(socket, user=" " * limits.MAX_BODY)
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="https://other.example", proxy=None).close()


def test_the_docs_list_every_field_and_load_nothing(server):
    page = server.client.get("/docs").text
    assert all(f"<code>{field}</code>" in page for field in Turn.__struct_fields__)
    assert "://" not in page


def test_schemathesis_finds_no_fault(server, tmp_path):
    # The spec can't say which slots and values a domain has, so a well-typed turn may rightly be refused.
    options = "--seed 1 --max-examples 30 --checks all --exclude-checks positive_data_acceptance --no-shrink"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options.split()]
    result = subprocess.run([*command, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "passed" in result.stdout
    assert 'status="500"' not in server.client.get("/metrics").text
