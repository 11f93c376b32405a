"""Commands pass on what the readers noted."""

import json
from pathlib import Path

import pytest

from seatwise.cli import main


@pytest.fixture(autouse=True)
def _files_in_a_code_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.yaml").write_text("kind: seating\nlayout: {ring: 2}\nguests: guests.csv\n")
    Path("guests.csv").write_text("name\nAnn\nRenée\n", "cp1252")
    Path("plan.csv").write_text("seat,name\n1,Ann\n2,Renée\n", "cp1252")


def test_notes_on_the_problem_and_the_plan_are_printed_once_and_are_in_the_json(capsys):
    assert main(["check", "p.yaml", "plan.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    notes = json.loads(out)["notes"]
    assert [note.partition(":")[0] for note in notes] == ["guests.csv, row 3", "plan.csv, row 3"]
    assert err.splitlines() == [f"seatwise: note: {note}" for note in notes]


def test_a_problem_shown_as_json_is_still_a_problem_file(capsys):
    assert main(["show", "p.yaml", "--json"]) == 0
    assert "notes" not in json.loads(capsys.readouterr().out)


def test_a_note_comes_before_the_error_that_it_may_explain(capsys):
    with Path("p.yaml").open("a") as problem:
        problem.write("rules: [{rule: apart, who: [Ann, Renata]}]\n")
    assert main(["show", "p.yaml"]) == 2
    note, error = capsys.readouterr().err.splitlines()
    assert "guessed" in note and "unknown guest" in error
