"""Floor plans in every view, in the terminal and in the editor; and the views as spreadsheets."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import seatwise as sw
from seatwise.cli import main
from seatwise.pictures import VIEWS, notebook_html, page, svg

NAMES = [f"{first} {last}" for last in ("Birch", "Okoro", "Lindqvist", "<b>") for first in ("Ada", "Finn", "Priya")]
SMALL = {
    "tables": [{"name": "Top", "seats": 4, "shape": "u", "at": [2, 1.5]}, {"seats": 8, "at": [6, 1.5], "turn": 10}],
    "fixtures": [{"name": "Bar <i>", "at": [4, 5], "size": [3, 0.6], "turn": 5}],
}
WIDE = {
    "tables": [{"seats": 6, "shape": "long", "at": [2, 2], "turn": 90}],
    "sections": {"Circle": {"arc": [5, 6], "at": [28, 20], "turn": -30}},
    "fixtures": [{"name": "Door", "at": [0, 20]}],
}
CLASS = {"map": ["#BBBB#", "W.##.#", "W.##.#", "W....#", "W....#"], "fixtures": {"B": "Board", "W": "Window"}}
AIRCRAFT = {"map": ["..#..", "..#..", "..#.."], "rows": ["11..12", 14], "columns": "A..D"}
LAYOUTS = [SMALL, WIDE, CLASS, AIRCRAFT, {"arc": [5, 7]}, {"rooms": {"Hall": WIDE, "Yard": {"ring": 3}}}]


def seated(layout):
    guests = [{"name": name, "meal": "fish", "medical": "asthma"} for name in NAMES]
    problem = sw.Seating(layout=layout, guests=guests, print={"show": ["meal"], "sort_by": "surname"})
    return sw.check(problem, dict(zip(problem.room.seats, NAMES, strict=False)))


def words_in(picture):
    return " ".join("".join(part.itertext()) for part in ElementTree.fromstring(picture).findall(".//{*}text"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_view_names_everyone(layout):
    verdict = seated(layout)
    for view in VIEWS:
        written = words_in(picture := svg(verdict, view=view, turned=view == "chart" or None))
        assert [name for name in NAMES if name not in written] == [], view
        assert "asthma" not in picture
    assert "<img" in notebook_html(verdict) and "<img" in notebook_html(verdict.problem.layout)
    assert sw.edit(verdict.problem, verdict.solution).verdict.ok


@pytest.mark.parametrize(("layout", "pages"), [(SMALL, 1), (CLASS, 1), (WIDE, 2)])
def test_the_chart_is_one_page_and_names_that_would_be_too_small_follow_it(layout, pages):
    written = page(seated(layout), view="chart")
    assert (written.count("<svg"), written.count("<section")) == (1, pages)
    assert "rotate(" not in written and "Front" not in written and "fish" not in written
    assert min(map(float, re.findall(r'font-size="([\d.]+)"', written))) >= 12 and "scale(" not in written


def test_a_seat_is_listed_by_its_own_label_whatever_the_pattern_of_its_name():
    rows = {"grid": [1, 1], "rows": [1], "columns": [12], "seat_name": "{column}{row}", "at": [0, 0]}
    problem = sw.Seating(layout={"sections": {"S": rows}}, guests=["Ann"])
    assert "S · Row 1 12 Ann" in words_in(svg(sw.check(problem, {"S/121": "Ann"}), view="tables"))


def test_like_tables_are_drawn_alike():
    layout = {"tables": [{"seats": 2, "names": ["A", "The far corner"]}]}
    problem = sw.Seating(layout=layout, guests=["Al", "Wolfeschlegelsteinhausen"])
    picture = svg(sw.check(problem, {"A.1": "Al", "The far corner.1": "Wolfeschlegelsteinhausen"}), view="chart")
    first, second = re.findall(r'(width="[\d.]+" height="[\d.]+") rx="[\d.]+" class="table"', picture)
    assert first == second


def test_desks_with_positions_have_no_front():
    assert "Front" not in svg(sw.Layout.from_positions([(0, 0), (0, 1)]))
    assert "Front" in svg(sw.Layout(grid=[2, 1]))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_terminal_shows_the_room_and_the_plan(layout, tmp_path, capsys):
    problem = seated(layout).problem
    problem.save(path := str(tmp_path / "room.yaml"))
    assert main(["show", path]) == 0
    shown = capsys.readouterr().out
    assert all(seat.rpartition("/")[2] in shown for seat in problem.room.seats)
    assert all(f"[{fixture}" in shown.lower() for fixture in problem.room.fixtures)
    assert main(["solve", path]) == 0
    solved = capsys.readouterr().out
    assert all(name in solved for name in NAMES)


@pytest.mark.parametrize("layout", [*LAYOUTS, {"tables": [{"seats": 6, "shape": "open", "count": 2}]}])
@pytest.mark.parametrize(("view", "suffix"), [("tables", ".xlsx"), ("list", ".csv")])
def test_a_view_as_a_spreadsheet_reads_back_as_the_plan(layout, view, suffix, tmp_path):
    verdict = seated(layout)
    sw.draw(verdict, path := tmp_path / f"view{suffix}", view=view)
    again = sw.check(verdict.problem, sw.load_solution(verdict.problem, path))
    assert page(again, view="list") == page(verdict, view="list")


def test_a_spreadsheet_has_the_traits_that_are_shown_and_no_others(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["Dr. Ingrid van der Berg PhD", "=Zed", "Cher", "Lee, Ann", "Piet Quill Jr.", "Bo Marl (Oak) +1"]
    guests = [{"name": name, "meal": "fish", "medical": "asthma"} for name in names]
    layout, printing = {"tables": [{"seats": 6}]}, {"show": ["meal"], "sort_by": "surname"}
    sw.Seating(layout=layout, guests=guests, print=printing).save("supper.yaml")
    assert main(["solve", "supper.yaml", "-o", "plan.csv", "-o", "list.html", "--view", "list"]) == 0
    assert Path("plan.csv").read_text().startswith("seat,name\n")
    for view, titles in ("tables", ["table", "seat", "name", "meal"]), ("list", ["name", "seat", "meal"]):
        assert main(["check", "supper.yaml", "plan.csv", "-o", f"{view}.csv", "--view", view]) == 0
        header, *rows = csv.reader(Path(f"{view}.csv").read_text().splitlines())
        assert header == titles and {row[-1] for row in rows} == {"fish"}
    assert [row[0] for row in rows] == ["'=Zed", names[0], "Cher", "Lee, Ann", names[5], "Piet Quill Jr."]
    assert main(["solve", "supper.yaml", "-o", "cards.csv", "--view", "cards"]) == 2
    assert main(["solve", "supper.yaml", "-o", "plan.csv", "--view", "list"]) == 0
    assert Path("plan.old1.csv").read_text().startswith("seat,name\n")
