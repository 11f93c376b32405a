"""--view, --turned, and --output for sample and repair."""

import json
from pathlib import Path

import pytest

import seatwise as sw
from seatwise.cli import main
from seatwise.pictures import page

PROBLEM = """\
kind: seating
layout: {grid: [2, 2]}
guests: [{name: Orla, medical: epilepsy, meal: fish}, Piet, Runa]
rules:
  - {rule: place, who: {medical: epilepsy}, at: A1}
  - {rule: apart, who: [Piet, Runa], via: around, weight: 1}
print: {title: Supper, show: [meal], turned: no}
"""


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.yaml").write_text(PROBLEM)
    Path("plan.csv").write_text("seat,name\nA1,Orla\nA2,Piet\nB1,Runa\n")


@pytest.mark.parametrize("command", ["solve p.yaml", "repair p.yaml plan.csv", "sample p.yaml"])
def test_only_the_report_is_private(command):
    assert main(f"{command} -o a.html -o a.svg -o a.csv".split()) == 0
    assert main(f"{command} -o b.html -o b.svg --view report".split()) == 0
    assert main(["check", "p.yaml", "a.csv"]) == 0
    for suffix in ("html", "svg"):
        public, private = (Path(f"{stem}.{suffix}").read_text("utf-8") for stem in "ab")
        assert all(word in public for word in ("Supper", "Orla", "By name"))
        assert all(word in private and word not in public for word in ("epilepsy", "score", "apart", "fish"))


def test_a_stored_plan_is_printed_by_check():
    assert (
        main(["check", "p.yaml", "plan.csv", "-o", "a.html", "--view", "chart,tables", "--view", "cards", "--turned"])
        == 0
    )
    verdict = sw.check(sw.load("p.yaml"), {"A1": "Orla", "A2": "Piet", "B1": "Runa"})
    assert Path("a.html").read_text("utf-8") == page(verdict, view=["chart", "tables", "cards"], turned=True)


def test_of_several_samples_the_first_is_written(capsys):
    assert main(["sample", "p.yaml", "-k", "3", "--json", "-o", "a.json", "-o", "a.csv"]) == 0
    out, err = capsys.readouterr()
    drawn, problem = json.loads(out)["solutions"], sw.load("p.yaml")
    assert sw.load_solution(problem, "a.json") == sw.load_solution(problem, "a.csv") == drawn[0]
    assert json.loads(Path("a.json").read_text("utf-8"))["solutions"] == drawn
    assert "writes solution 1" in err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve p.yaml -o a.html --view lists", "--view: unknown view 'lists'; did you mean 'list'"),
        ("solve p.yaml -o a.json --view cards", "--view: this is for a picture"),
        ("solve p.yaml -o a.csv --view cards", "--view: a spreadsheet holds one view"),
        ("sample p.yaml --turned", "--turned: this is for a picture"),
        ("solve queens -o a.html --view cards", "--view: this is for a seating"),
        ("sample p.yaml -o a.pdf", "end the name in"),
    ],
)
def test_a_slip_is_refused_before_the_search(capsys, command, message):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert message in err and not out
