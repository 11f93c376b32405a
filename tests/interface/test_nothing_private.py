"""No picture of a seating, from any command or of any value, holds anything private unless it is the report."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

import seatwise as sw
from seatwise.cli import _parsers, main
from seatwise.pictures import page, svg
from seatwise.pictures.contents import sheet_of
from seatwise.solvers.cross_check.results import Difference

PROBLEM = """\
kind: seating
layout: {grid: [1, 4]}
guests: [{name: Orla, medical: epilepsy, meal: fish}, {name: Piet, medical: epilepsy}, Runa]
rules:
  - {rule: place, who: {medical: epilepsy}, at: [A1, A2]}
  - {rule: affinity, pairs: [[Orla, Runa, 7171]]}
print: {show: [meal]}
"""
PRIVATE = re.compile("epilepsy|medical|7,?171|score|rule|wish|affinity|should", re.IGNORECASE)
QUICK = {"backend": "python-constraint"}
VALID, BROKEN = {"A1": "Piet", "A2": "Orla", "A3": "Runa"}, {"A1": "Piet", "A4": "Orla", "A3": "Runa"}


@pytest.fixture(autouse=True)
def problem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.yaml").write_text(PROBLEM)
    sw.save_solution(problem := sw.load("p.yaml"), BROKEN, "plan.csv")
    return problem


def values_of(problem):
    tight = problem.replace(rules=[sw.Place(who={"medical": "epilepsy"}, at="A1")])
    result, broken = sw.solve(problem, **QUICK), sw.check(problem, BROKEN)
    crossed = sw.cross_check(problem, backends=["cpsat", "python-constraint"])
    fault = Difference(message="epilepsy", backends=("mine",), witness=BROKEN)
    compared = sw.compare({"party": problem}, backends=["python-constraint"], warm_up=False)
    return [
        *(problem, problem.layout, result, result.solution, broken, broken.solution, sw.solve(tight, **QUICK)),
        *(sw.explain(tight, **QUICK), sw.hint(problem, {"A4": "Orla"}, **QUICK), sw.repair(problem, BROKEN, **QUICK)),
        sw.Sample(problem=problem, status="solved", solutions=(result.solution,), uniform=True, stats=result.stats),
        replace(sw.count(problem, **QUICK), exact=False, reason="epilepsy"),
        replace(crossed, status="disagree", differences=(fault,)),
        replace(compared, reason="epilepsy"),
        sw.best_order(tight.replace(rules=[sw.Share(traits="medical")])),
    ]


def test_of_any_value(problem):
    values, drawn = values_of(problem), 0
    of_others = {object, sw.Queens, sw.Model, type(sw.check(sw.Queens(n=1), [0]).solution)}
    assert {*sheet_of.registry} - of_others == {*map(type, values)}  # so that a new kind is added here
    for value in values:
        for form in (page, svg):
            for view in (None, "chart", "list", "tables", "cards"):
                try:
                    source = form(value, view=view)
                except sw.InputError:
                    assert view or isinstance(value, sw.Explanation)
                    continue
                drawn += 1
                is_styled = isinstance(value, sw.CompareResult)  # its style names the marks, though it has none
                assert not PRIVATE.search(
                    re.sub('<style>.*</style>|class="[^"]*"', "", source) if is_styled else source
                )
                assert view in ("tables", "cards") or "fish" not in source
        assert "<svg" in svg(value, view="report")
    assert drawn > 100


def test_from_any_command(capsys):
    commands = [name for name, parser in _parsers()[1].items() if "--view" in parser.format_help()]
    assert {"solve", "sample", "repair", "check", "show", "explain"} <= {*commands}
    for command in commands:
        words = [command, "p.yaml", *(["plan.csv"] if command in ("check", "repair") else [])]
        status = main([*words, "-o", f"{command}.html", "-o", f"{command}.svg"])
        if command == "explain":
            assert status == 2 and "--view report" in capsys.readouterr().err and not Path("explain.html").exists()
        else:
            assert not any(PRIVATE.search(Path(command + end).read_text("utf-8")) for end in (".html", ".svg"))
        main([*words, "-o", "report.html", "--view", "report"])
        assert "epilepsy" in Path("report.html").read_text("utf-8")
    assert "Orla" in Path("check.html").read_text("utf-8") and "Orla" not in Path("show.html").read_text("utf-8")


@pytest.mark.parametrize("view", [None, "chart", "list", "tables", "cards", "report"])
def test_a_plan_that_breaks_a_rule_is_a_draft(problem, view):
    for form in (page, svg):
        assert "Draft" not in form(sw.check(problem, VALID), view=view)
        for broken in (sw.check(problem, BROKEN), sw.check(problem, BROKEN).solution, sw.check(problem, {"A1": "Zed"})):
            assert "Draft" in form(broken, view=view)
    assert page(sw.check(problem, VALID)) == page(sw.check(problem, VALID).solution)


def test_what_tells_namesakes_apart_is_a_trait_too():
    guests = [{"name": "Ann Lee", "mail": "a@x.example"}, {"name": "Ann Lee", "mail": "b (old)@x.example"}, "Bo (Jr)"]
    problem = sw.Seating(layout={"grid": [1, 3]}, guests=guests, duplicates_by="mail")
    plan = dict(zip(problem.room.seats, problem.roster.names, strict=True))
    with pytest.warns(UserWarning, match=r"namesakes print alike \(Ann Lee\)"):
        source = page(sw.check(problem, plan), view=["list", "cards"])
    assert "example" not in source and "Bo (Jr)" in source
    assert re.findall(r"Ann Lee</bdi></td><td[^>]*><bdi>(\w+)", source) == ["A1", "A2"]
    assert "Ann Lee (a@x.example)" in page(sw.check(problem.replace(print={"show": "mail"}), plan))
