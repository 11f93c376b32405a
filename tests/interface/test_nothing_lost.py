"""A file that is written over is either spare, or first copied."""

import errno
import json
from pathlib import Path

import openpyxl
import pytest

import seatwise as sw
from seatwise import cp
from seatwise.cli import main
from seatwise.models.storage.solutions import SUFFIXES

PROBLEM = """\
kind: seating  # our bench
layout: {grid: [1, 4]}
guests: [Ann, Bob, Cy, Di]
absent: [Di]
rules: [{rule: apart, who: [Ann, Bob]}]
"""
PLAN = {"A1": "Ann", "A2": "Bob", "A3": "Cy"}
QUICK = ["--backend", "python-constraint"]
every_format = pytest.mark.parametrize("suffix", SUFFIXES)
pytestmark = pytest.mark.filterwarnings("error:.*first copied")


@pytest.fixture(autouse=True)
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.yaml").write_text(PROBLEM)
    return sw.load("p.yaml")


def copies():
    return sorted(path.name for path in Path().glob("*.old*"))


def assert_copied(name, write):
    path, old = Path(name), Path(name).read_bytes()
    with pytest.warns(UserWarning, match=f"first copied to {path.stem}.old1"):
        write(name)
    assert path.with_stem(f"{path.stem}.old1").read_bytes() == old != path.read_bytes()
    write(name)
    assert len(copies()) == 1


@every_format
def test_our_own_output_is_replaced_without_a_copy(bench, suffix):
    a, b = cp.variables(["a", "b"], range(-2, 2))
    model, with_di = sw.Model(variables=[a, b]), bench.replace(absent=[])
    for number, saves in enumerate(
        [
            [(with_di, PLAN | {"A4": "Di"}), (bench, {"A2": "Ann"}), (bench, PLAN)],
            [(sw.Queens(n=4), [1, None, 0, 2]), (sw.Queens(n=4), [2, 0, 3, 1])],
            [(model, {"a": -1}), (model, {"a": 0, "b": 1})],
        ]
    ):
        for problem, solution in saves:
            sw.save_solution(problem, solution, f"plan{number}{suffix}")
            assert sw.load_solution(problem, f"plan{number}{suffix}") == solution
    for command in (["solve", "p.yaml"], ["solve", "p.yaml"], ["repair", "p.yaml", f"plan0{suffix}"]):
        assert main([*command, *QUICK, "-o", f"plan0{suffix}", "-o", "a.html", "-o", "a.svg"]) == 0
    assert not copies()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plan.csv", "seat,name,notes\r\nA1,Ann,nuts\r\n"),
        ("plan.csv", "seat,name\r\nA1,Ann,nuts\r\n"),
        ("plan.csv", "Our plan\r\nseat,name\r\nA1,Ann\r\n"),
        ("plan.csv", "seat,name\r\nA1,Somebody else\r\n"),
        ("plan.csv", "seat,name,pinned\r\nA1,Ann,\r\n"),
        ("guests.csv", "name\r\nAnn\r\n"),
        ("plan.yaml", "format: 1\nsolution: {A1: Ann}  # by the door\n"),
        ("plan.yaml", PROBLEM),
        ("plan.json", '{"format": 1, "solution": {"A1": "Ann"}, "pinned": ["A1"]}'),
        ("plan.json", '{"format": 1, "solution": {"A1": "Ann"}, "budget": 5}'),
        ("plan.xlsx", "PK\x03\x04 damaged"),
    ],
)
def test_a_file_that_holds_more_than_a_plan_is_copied(bench, name, text):
    Path(name).write_bytes(text.encode())
    Path(name).chmod(0o600)
    assert_copied(name, lambda name: sw.save_solution(bench, PLAN, name))
    assert Path(copies()[0]).stat().st_mode == Path(name).stat().st_mode


@pytest.mark.parametrize(
    "change", [lambda book: book.create_sheet("Budget"), lambda book: book.active.cell(2, 3, "allergic")]
)
def test_a_repair_copies_a_workbook_that_was_added_to_and_says_so(bench, change, capsys):
    sw.save_solution(bench, PLAN, "plan.xlsx")
    change(book := openpyxl.load_workbook("plan.xlsx"))
    book.save("plan.xlsx")
    old = Path("plan.xlsx").read_bytes()
    Path("plan.old1.xlsx").write_text("an earlier copy")
    assert main(["repair", "p.yaml", "plan.xlsx", "-o", "plan.xlsx", *QUICK]) == 0
    assert "first copied to plan.old2.xlsx" in capsys.readouterr().err
    assert (Path("plan.old2.xlsx").read_bytes(), Path("plan.old1.xlsx").read_text()) == (old, "an earlier copy")


@every_format
@pytest.mark.parametrize("seat", ["A1", "A2"])
def test_a_repair_keeps_the_pinned_and_their_pins(bench, suffix, seat):
    Path("typed.csv").write_text(
        "Place,Who,Pinned\n" + "".join(f"{key},{name},{'x' if key == seat else 'no'}\n" for key, name in PLAN.items())
    )
    typed = sw.load_solution(bench, "typed.csv", seat_column="Place", name_column="Who")
    sw.save_solution(bench, typed, name := f"plan{suffix}")
    assert main(["repair", "p.yaml", name, "-o", name, *QUICK]) == 0
    mended = sw.load_solution(bench, name)
    assert (mended[seat], mended.pinned, copies()) == (PLAN[seat], {seat}, [])
    assert sw.check(bench, mended)


def test_a_problem_is_copied_if_it_has_comments_or_is_to_lose_a_rule(bench):
    assert_copied("p.yaml", bench.save)
    Path("p.old1.yaml").unlink()
    bench.replace(rules=[*bench.rules, sw.Place(who="Cy", at="A2")]).save("p.yaml")
    assert_copied("p.yaml", bench.save)
    with pytest.raises(sw.InputError, match=r"p\.fzn: end the name in \.yaml, \.yml or \.json"):
        bench.save("p.fzn")


def test_a_picture_that_was_edited_is_copied(bench):
    sw.draw(bench, "a.svg")
    Path("a.svg").write_text(Path("a.svg").read_text("utf-8").replace("Seating plan", "Our day"), "utf-8")
    assert_copied("a.svg", lambda name: sw.draw(bench, name))


@pytest.mark.parametrize("name", ["a.zip", "a.csv", "a.png", "a.pdf", "a.svg"])
def test_certificates_and_comparisons_copy_what_is_not_theirs(name):
    def write(name):
        if name == "a.zip":
            return sw.certify(sw.Seating(layout={"ring": 1}, guests=["Ann", "Bob"]), name)
        result = sw.compare([sw.Queens(n=4)], backends=["python-constraint"], warm_up=False)
        return result.to_csv(name) if name == "a.csv" else result.plot_cactus(name)

    Path(name).write_text("holiday")
    assert_copied(name, write)


@pytest.mark.parametrize("suffix", [".csv", ".json", ".yaml"])
def test_names_match_as_leniently_in_every_format(bench, suffix):
    texts = {".csv": "seat,name\na1, ANN \n", ".json": json.dumps({"a1": " ANN "}), ".yaml": "a1: aNN\n"}
    Path(f"plan{suffix}").write_text(texts[suffix])
    assert sw.load_solution(bench, f"plan{suffix}") == {"A1": "Ann"}


@every_format
def test_a_name_with_control_characters_is_read_back(suffix):
    names = ["a\0b", "a_x0000_b", "ab", "=\x1b[0m", "c\rd", "_x005F_"]
    problem = sw.Seating(layout={"grid": [1, 6]}, guests=names)
    sw.save_solution(problem, plan := dict(zip(problem.room.seats, problem.roster.names, strict=True)), f"a{suffix}")
    assert sw.load_solution(problem, f"a{suffix}") == plan


def test_a_full_disk_is_named_as_such(bench, monkeypatch):
    def full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("openpyxl.worksheet._writer.NamedTemporaryFile", full)
    monkeypatch.setattr("shutil.copyfileobj", full)
    Path("plan.csv").write_text("mine")
    for name in ("plan.xlsx", "plan.csv"):
        with pytest.raises(sw.InputError, match=f"{name}: cannot be written .No space left on device.; free some"):
            sw.save_solution(bench, PLAN, name)
    assert (sorted(path.name for path in Path().iterdir()), Path("plan.csv").read_text()) == (
        ["p.yaml", "plan.csv"],
        "mine",
    )
