"""Plans that are typed as the room looks."""

import random
import warnings
from pathlib import Path

import openpyxl
import pytest

import seatwise as sw
from seatwise.cli import main

GRID = {"grid": [2, 3]}
AISLE = {"map": ["..#..", "..#.."]}
ROUND = {"tables": [{"seats": 3, "count": 2}]}
OPEN = {"tables": [{"seats": 3, "count": 2, "shape": "open"}]}


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(chart, name):
    rows = [line.split(",") for line in chart.split("|")]
    if name.endswith("xlsx"):
        book = openpyxl.Workbook()
        book.active.append(["name"])
        book.active.append(["Ann"])
        sheet = book.create_sheet("Chart")
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        book.save(name)
    else:
        Path(name).write_text("\n".join(map((";" if "semi" in name else ",").join, rows)))
    return name


def read(layout, chart, name="plan.csv", guests=("Ann", "Bo", "Cy", "Di")):
    plan = sw.load_solution(sw.Seating(layout=layout, guests=guests), saved(chart, name))
    return " ".join(f"{seat}={guest}" for seat, guest in sorted(plan.items()))


@pytest.mark.parametrize("name", ["plan.csv", "semicolons.csv", "plan.xlsx"])
@pytest.mark.parametrize(
    ("layout", "chart", "plan"),
    [
        (GRID, "Ann,Bo,Cy|,,di", "A1=Ann A2=Bo A3=Cy B3=Di"),
        (GRID, ",,|,Ann", "B2=Ann"),
        (GRID, "|,Ann,.,Cy|,-,Bo", "A1=Ann A3=Cy B2=Bo"),
        (GRID, "Ann,Eve,Bo,Cy|Di", "A1=Ann A2=Eve A3=Bo A4=Cy B1=Di"),
        (GRID, "Ann,Bo|Eve", "A1=Ann A2=Bo B1=Eve"),
        (GRID, ",1,2,3|A,Ann,Bo|B,,,Di", "A1=Ann A2=Bo B3=Di"),
        (GRID, "Row,Seat 3,Seat 2|Row B,Ann,Bo|Row A,Cy", "A3=Cy B2=Bo B3=Ann"),
        (GRID, "2,3|Ann,Bo", "A2=Ann A3=Bo"),
        (GRID, "2,,Ann", "B2=Ann"),
        (AISLE, "Ann,Bo,,Cy|,,,,Di", "A1=Ann A2=Bo A4=Cy B5=Di"),
        (AISLE, "Ann,Bo,Cy,Di", "A1=Ann A2=Bo A4=Cy A5=Di"),
        (AISLE | {"numbering": "seats"}, "Ann,,,Cy", "A1=Ann A3=Cy"),
        (AISLE | {"numbering": "seats"}, ",1,2,,3,4|A,Ann,,,Cy", "A1=Ann A3=Cy"),
        (AISLE | {"numbering": "seats"}, ",1,2,3,4,5|A,Ann,,,Cy", "A1=Ann A3=Cy"),
        (OPEN, "T1,T2|Ann,|,Bo|Cy,Di", "T1.1=Ann T1.2=Cy T2.1=Bo T2.2=Di"),
        (OPEN, "Name,Table|Ann,2|Bo,Table 1|Cy,T2", "T1.1=Bo T2.1=Ann T2.2=Cy"),
        (ROUND, "Seat,Table 2,Table 1|1,Ann,|2,,Bo|3,Cy", "T1.2=Bo T2.1=Ann T2.3=Cy"),
        (ROUND, "1,2|Ann,Bo", "T1.1=Ann T2.1=Bo"),
        (ROUND, "T1|Ann|Bo||T2|Cy", "T1.1=Ann T1.2=Bo T2.1=Cy"),
        (ROUND, ",1,2,3|T1,Ann,,Bo|T2,Cy", "T1.1=Ann T1.3=Bo T2.1=Cy"),
        ({"tables": [{"name": "Top", "seats": 2}]}, "Top table|Ann|Bo", "Top.1=Ann Top.2=Bo"),
        ({"rooms": {"Hall": GRID, "Lab": ROUND}}, "Hall|Ann,,Bo||Lab|T2|Cy", "Hall/A1=Ann Hall/A3=Bo Lab/T2.1=Cy"),
    ],
)
def test_charts(layout, chart, plan, name):
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert read(layout, chart, name) == plan


def test_guests_who_are_numbers():
    assert read(GRID, "1,2,3|4", guests=[1, 2, 3, 4]) == "A1=1 A2=2 A3=3 B1=4"
    assert read(GRID, ",1,2,3|A,4,3|B,,,1", guests=[1, 2, 3, 4]) == "A1=4 A2=3 B3=1"


def test_line_breaks_and_ruled_lines_move_nobody():
    assert (
        read(ROUND, '```|T2,T1|Bo,"Ann\nLee"|,Cy|```', guests=["Ann Lee", "Bo", "Cy"]) == "T1.1=Ann Lee T1.2=Cy T2.1=Bo"
    )


def test_a_blank_row_among_tables_must_say_whether_it_is_an_empty_seat():
    with pytest.raises(sw.InputError, match="row 3: this blank row"):
        read(ROUND, "T1,T2|Ann,Bo||Cy")
    assert read(ROUND, "T1,T2|Ann,Bo|-|Cy") == "T1.1=Ann T1.3=Cy T2.1=Bo"


def test_captions_are_noted():
    with pytest.warns(UserWarning, match="row 1: ignored.*'Front' and 'Door'"):
        assert read(GRID, "Front||Ann,Bo|Cy|Door") == "A1=Ann A2=Bo B1=Cy"


@pytest.mark.parametrize(
    ("layout", "chart", "message"),
    [
        (GRID, "Front|Ann,Bo", "its rows could be any"),
        (GRID, "|||,Ann|,Bo", "its columns could be any"),
        (GRID, ",A,B|1,Ann,Bo", "letters head these columns"),
        (GRID, ",1,2|A,Ann,Bo,Cy", "row 2: 'Cy' is in a row or a column without a label"),
        (GRID, "name|Ann|Bo", "no seat column among 'name'; give columns"),
        (GRID, "Who,Desk|Ann,A1|Bo,A2", "--seat-column 'Desk'"),
        (GRID, "A1,Ann|A2,Bo", "add a first row"),
        (OPEN, "T1|Ann|Bo|Cy|Di", "row 5: table T1 has 3 seats"),
        (OPEN, "T1,T3|Ann,Bo", "row 2: 'Bo' is at no table"),
        (OPEN, "Ann,Bo", "head each column"),
        (ROUND, "T1||||Ann", "past the last seat"),
        (ROUND, ",1,2|1,Ann,Bo|2,Cy", "both the top and the side"),
        ({"rooms": {"Hall": GRID, "Lab": GRID}}, "Ann,Bo", "each room's name"),
    ],
)
def test_what_is_ambiguous_is_refused(layout, chart, message):
    with pytest.raises(sw.InputError, match=message):
        read(layout, chart)


def test_any_plan_is_read_back_from_its_grid():
    for seed in range(60):
        rng = random.Random(seed)
        picture = ["".join(rng.choice("...#") for _ in range(4)) + "." for _ in range(3)]
        seats = [(r, c) for r in range(3) for c in range(5) if picture[r][c] == "."]
        plan = {seat: f"g{n}" for n, seat in enumerate(rng.sample(seats, rng.randint(1, len(seats))))}
        rows = [",".join(plan.get((r, c), "") for c in range(5)) for r in range(3)]
        expected = " ".join(f"{'ABC'[r]}{c + 1}={name}" for (r, c), name in sorted(plan.items()))
        for chart in (rows, [",1,2,3,4,5", *map(",".join, zip("ABC", rows, strict=True))]):
            assert read({"map": picture}, "|".join(chart), guests=list(plan.values())) == expected


def test_commands_read_a_chart_and_write_every_output():
    sw.Seating(layout=GRID, guests=["Ann", "Bo", "Cy"], absent="Bo").save("p.yaml")
    chart = saved("Ann,Bo,Cy", "chart.csv")
    assert main(["check", "p.yaml", chart, "-o", "a.svg", "-o", "a.html"]) == 1
    assert main(["hint", "p.yaml", chart]) == 0
    assert main(["repair", "p.yaml", chart, "-o", "b.csv", "-o", "b.html"]) == 0
    assert sw.load_solution(sw.load("p.yaml"), "b.csv") == {"A1": "Ann", "A3": "Cy"}
    assert all("Ann" in Path(name).read_text("utf-8") for name in ("a.svg", "a.html", "b.html"))
    assert main(["solve", "p.yaml", "-o", "c.csv", "-o", "c.doc"]) == 2
    assert not Path("c.csv").exists()


TWO_ROOMS = {"rooms": {"Hall": GRID, "Café": OPEN, "Yard": OPEN}}


@pytest.mark.parametrize("name", ["plan.csv", "plan.xlsx"])
@pytest.mark.parametrize(
    ("layout", "rows", "plan"),
    [
        (ROUND, "Name,Table,Seat|Ann,1,2|Bo,Table 2,2|Cy,1,T2.3", "T1.2=Ann T2.2=Bo T2.3=Cy"),
        (OPEN, "Name,Table,Seat|Ann,2,1|Bo,1,2|Cy,3,1", "3.1=Cy T1.2=Bo T2.1=Ann"),
        (OPEN, "Name,Table,Seat|Ann,2,|Bo,2,1|Cy,2,T1|Di,,", "T1.1=Cy T2.1=Bo T2.2=Ann"),
        (GRID, "Name,Row,Seat|Ann,a,1|Bo,2,1|Cy,B,", "A1=Ann B1=Bo"),
        (GRID, "Name,Row,Column|Ann,A,3|Bo,B,1", "A3=Ann B1=Bo"),
        (TWO_ROOMS, "Name,Room,Seat|Ann,hall,A1|Bo,Yard,T1|Cy,Café,T1.2", "Café/T1.2=Cy Hall/A1=Ann Yard/T1.1=Bo"),
        (TWO_ROOMS, "Name,Room,Table|Ann,Café,2|Bo,Yard,2", "Café/T2.1=Ann Yard/T2.1=Bo"),
    ],
)
def test_a_list_may_give_a_seat_in_parts(layout, rows, plan, name):
    assert read(layout, rows, name) == plan


def test_a_list_may_give_a_name_in_parts():
    assert read(GRID, "First name,Surname,Seat|Ann,Lee,A2|Bo,,B1", guests=["Ann Lee", "Bo"]) == "A2=Ann Lee B1=Bo"


def test_a_list_of_tables_alone_is_read_with_a_note():
    with pytest.warns(UserWarning, match="no seat is given at T1 and T2"):
        assert read(ROUND, "Name,Table|Ann,2|Bo,1|Cy,2") == "T1.1=Bo T2.1=Ann T2.2=Cy"
    with pytest.warns(UserWarning, match="row 4: .* no seat: 'Bo'"):
        assert read(OPEN, "Table,Name|T1,Ann|T1,Cy|,Bo") == "T1.1=Ann T1.2=Cy"
    with pytest.raises(sw.InputError, match="row 3: each table is named once, as if its cells had been merged"):
        read(OPEN, "Table,Name|T1,Ann|,Bo")
