"""`seatwise edit`: whom its server refuses, and what it has saved when it is killed."""

import json
import sys

import pytest
from served import serving

import seatwise as sw
from seatwise.cli import main

pytest.importorskip("flask")

PROBLEM = sw.Seating(layout={"grid": [1, 3]}, guests=["Ann", "Bob"])
MOVE = json.dumps({"action": "move", "source": "guest:Ann", "target": "seat:A1"})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("served") / "party").mkdir()
    (folder.parent / "outside.csv").write_text("a,b,points\nSecret,Bob,1\n")
    PROBLEM.save(folder / "party.yaml")
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder, "party.yaml") as server:
        yield server


def test_the_page_is_served_on_loopback_and_may_load_nothing_else(server):
    status, page = server.request("GET", "/?TOKEN")
    assert server.address.startswith("http://127.0.0.1:") and status == 200 and b"//" not in page


@pytest.mark.parametrize(("method", "path"), [("GET", "/"), ("GET", "/editor.js"), ("POST", "/gesture")])
@pytest.mark.parametrize(
    ("query", "headers"),
    [
        ("", {}),
        ("?token=", {}),
        ("?TOKENx", {}),
        ("?token=%C3%A9", {}),
        ("?TOKEN", {"Host": "seatwise.example"}),
        ("?TOKEN", {"Host": "127.0.0.1:1"}),
        ("?TOKEN", {"Origin": "http://seatwise.example"}),
        ("?TOKEN", {"Origin": "null"}),
    ],
)
def test_a_stranger_is_refused(server, folder, method, path, query, headers):
    status, body = server.request(method, path + query, MOVE if method == "POST" else None, **headers)
    assert status == 403 and b"Ann" not in body
    assert [path.name for path in folder.iterdir()] == ["party.yaml"]


@pytest.mark.parametrize("path", ["/party.yaml", "/../outside.csv", "/%2e%2e/outside.csv", "/static/../../outside.csv"])
def test_no_address_names_a_file(server, path):
    assert server.request("GET", f"{path}?TOKEN")[0] == 404


def test_no_gesture_reads_a_file_outside(server):
    reply = server.gesture(action="rule", target="affinity", fields={"pairs": "../outside.csv"})
    assert "only the files" in reply["refusal"] and "Secret" not in json.dumps(reply)


def test_an_oversized_request_is_refused_unread(server):
    assert server.request("POST", "/gesture?TOKEN", **{"Content-Length": str(1 << 30)})[0] == 413


@pytest.mark.parametrize("body", ["", "[]", "{", '{"action": "fly"}', '{"action": "move", "source": 1}', "[" * 100_000])
def test_a_request_that_is_no_gesture_is_refused(server, body):
    assert server.request("POST", "/gesture?TOKEN", body)[0] == 400


def test_a_killed_server_has_lost_nothing(tmp_path):
    PROBLEM.save(tmp_path / "party.yaml")
    with serving(tmp_path, "party.yaml", "plan.xlsx") as server:
        server.gesture(**json.loads(MOVE))
        server.gesture(action="absent", source="guest:Bob")
    problem = sw.load(tmp_path / "party.yaml")
    assert (problem.absent, sw.load_solution(problem, tmp_path / "plan.xlsx")) == (("Bob",), {"A1": "Ann"})


def test_a_missing_file_or_extra_is_named(tmp_path, monkeypatch, capsys):
    assert main(["edit", str(tmp_path / "guests.xlsx")]) == 2
    assert "guests.xlsx: cannot be read" in capsys.readouterr().err and not list(tmp_path.iterdir())
    monkeypatch.setitem(sys.modules, "flask", None)
    assert main(["edit", "party.yaml"]) == 2
    assert 'pip install ".[editor]"' in capsys.readouterr().err
