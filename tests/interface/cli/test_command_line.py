"""The `seatwise` command: what it prints, what it writes, and how it exits."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal
from math import factorial
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from oracles import STORED

import seatwise as sw
from seatwise.cli import main
from seatwise.cli.charts import chart, seats_and_links
from seatwise.cli.starting import STARTERS

COMMAND = [sys.executable, "-m", "seatwise"]


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    bench = sw.Seating(layout={"grid": [1, 3]}, guests=["Ann", "Bo", "Cy"], rules=[sw.Apart(who=["Ann", "Bo"])])
    bench.save("bench.yaml")
    bench.replace(layout={"ring": 3}).save("ring.yaml")

    def run(line, **files):
        for name, data in files.items():
            Path(f"{name}.json").write_text(json.dumps(data))
        return Ran(main(line.split()), *capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("--version", 0, "seatwise 0."),
        ("solve ferry --level 4 --seed 1", 0, "solved: "),
        ("solve queens --n 3", 1, "impossible: "),
        ("solve ring.yaml --partial", 0, "Left out: "),
        ("solve queens --n 200 --time-limit 0", 3, "unknown: "),
        ("list queens --n 4", 0, "\n2 solutions\n"),
        ("list queens --n 3", 1, "0 solutions"),
        ("list ferry --limit 2", 0, "2 solutions so far"),
        ("list ferry --time-limit 0", 3, "there may be more"),
        ("count queens", 0, "92\nexact: backtracker"),
        ("count queens --up-to-symmetry --workers 1", 0, "12\nexact, up to symmetry"),
        ("count ring.yaml", 0, "0\nexact"),
        ("count queens --n 24 --time-limit 0.1", 3, "at least "),
        ("cross-check bench.yaml --backends backtracker,python-constraint", 0, "agree: "),
        ("cross-check ferry --time-limit 0", 3, "inconclusive"),
        ("sample bench.yaml -k 3 --seed 1", 0, "3 solutions, drawn uniformly"),
        ("sample ring.yaml", 1, "impossible"),
        ("explain ring.yaml", 0, "Ann"),
        ("hint queens --n 4", 0, "row 0  1, 2"),
        ("show ferry --level 2", 0, "16 seats, 22 adjacent pairs"),
    ],
)
def test_answers_and_exit_status(run, line, status, words):
    ran = run(line)
    assert (ran.status, words in ran.out) == (status, True), ran
    if not line.startswith("--"):
        as_json = run(line + " --json")
        assert as_json.status == status
        assert isinstance(as_json.json, dict)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "usage:"),
        ("slove ferry", "did you mean 'solve'?"),
        ("solve fery", "did you mean 'ferry'?"),
        ("solve bench", "did you mean 'bench.yaml'?"),
        ("solve absent.yaml", "absent.yaml: cannot be read"),
        ("solve ferry --n 5", "--n is only for the built-in `queens`"),
        ("solve bench.yaml --crew 0", "--crew is only for"),
        ("solve ferry --level 5", "--level: the levels are"),
        ("solve queens --n 0", "--n: "),
        ("solve ferry --time-limit nan", "--time-limit: expected seconds"),
        ("solve ferry --backend cpsta", "did you mean 'cpsat'?"),
        ("solve ferry --output plan.pdf", "end the name in"),
        ("solve ferry --output absent/plan.csv", "cannot be written"),
        ("solve bench.yaml --output ./bench.yaml", "the problem is read from this file"),
        ("check bench.yaml ring.yaml", "this is a problem, not a solution"),
        ("hint ferry --sheet One", "--sheet is for a solution's file"),
        ("count queens --scheduler nowhere", "--scheduler: "),
        ("new diner", "did you mean 'dinner'?"),
        ("new dinner --output bench.yaml", "this file exists"),
    ],
)
def test_bad_input(run, line, words):
    ran = run(line)
    assert (ran.status, ran.out, words in ran.err, "Traceback" in ran.err) == (2, "", True, False), ran


def test_json_has_the_fields_of_the_python_results(run):
    solved = run("solve queens --n 1 --json").json
    assert (solved["status"], solved["solution"], solved["score"], solved["unseated"]) == ("solved", [0], None, [])
    assert solved["stats"]["backend"] != "auto"
    listed = run("list queens --n 4 --json").json
    assert (sorted(listed["solutions"]), listed["complete"]) == ([[1, 3, 0, 2], [2, 0, 3, 1]], True)
    assert sw.parse(run("show ferry --json").json) == sw.ferry()


def test_a_count_of_thousands_of_digits(run, monkeypatch):
    huge = replace(sw.count(sw.Queens(n=1)), count=factorial(2000))
    monkeypatch.setattr(sw, "count", lambda *_, **__: huge)
    assert json.loads(run("count queens --json").out, parse_int=Decimal)["count"] == huge.count
    assert Decimal(run("count queens").out.split()[0]) == huge.count


def test_a_count_resumes_and_is_audited(run):
    for _ in range(2):
        assert run("count queens --n 9 --checkpoint nine --json").json["count"] == 352
    assert run("cross-check queens --n 9 --checkpoint nine --backends backtracker python-constraint").status == 0


@pytest.mark.parametrize(
    ("seating", "flag", "status", "verdict", "words"),
    [
        ({"A1": "Ann", "A2": "Cy", "A3": "Bo"}, "", 0, "valid", "Cy    Bo"),
        ({"A1": "Ann"}, "", 1, "unfinished", "Bo and Cy have no seat"),
        ({"A1": "Ann"}, "--partial", 0, "unfinished", "Left out: Bo, Cy"),
        ({"A1": "Ann", "A2": "Bo"}, "--partial", 1, "broken", "apart [0]: Ann (A1) and Bo (A2)"),
        ({"A1": "Anne"}, "", 1, "broken", "did you mean 'Ann'?"),
    ],
)
def test_check(run, seating, flag, status, verdict, words):
    ran = run(f"check bench.yaml plan.json {flag}", plan=seating)
    assert (ran.status, ran.out.splitlines()[-1].split(":")[0], words in ran.out) == (status, verdict, True), ran
    fields = run(f"check bench.yaml plan.json {flag} --json").json
    assert (fields["ok"], fields["status"], fields["complete"]) == (not status, verdict, len(seating) == 3)


def test_hint_and_repair(run):
    assert "A3  Bo" in run("hint bench.yaml plan.json", plan={"A1": "Ann"}).out
    assert run("hint bench.yaml plan.json", plan={"A2": "Ann"}).status == 1
    ran = run("repair bench.yaml plan.json -o mended.csv", plan={"A1": "Ann", "A2": "Bo"})
    assert (ran.status, "Bo: A2 -> A3" in ran.out) == (0, True)
    assert run("check bench.yaml mended.csv").status == 0


@pytest.mark.parametrize("suffix", ["json", "yaml", "csv", "tsv", "xlsx"])
@pytest.mark.parametrize("name", ["queens.yaml", "classroom.yaml", "model.yaml"])
def test_check_reads_what_solve_writes(run, name, suffix):
    sw.load(STORED / name).save(name)
    solved = run(f"solve {name} --json --backend backtracker --output plan.{suffix}")
    Path("piped.json").write_text(solved.out)
    for written in (f"plan.{suffix}", "piped.json"):
        checked = run(f"check {name} {written} --json")
        assert (checked.status, checked.json["solution"]) == (0, solved.json["solution"])


def test_pictures(run):
    assert run("show bench.yaml -o room.svg").status == run("solve bench.yaml -o plan.html").status == 0
    assert "A3" in "".join(ElementTree.parse("room.svg").getroot().itertext())
    assert "Ann" in Path("plan.html").read_text("utf-8")


def test_output_destroys_nothing(run):
    Path("guests.csv").write_text("name\nAnn\n")
    party = {"kind": "seating", "layout": {"ring": 1}, "guests": "guests.csv"}
    assert run("solve party.json --output guests.csv", party=party).status == 2
    assert "left as it was" in run("solve ring.yaml --output guests.csv").err
    assert Path("guests.csv").read_text() == "name\nAnn\n"


@pytest.mark.parametrize("starter", STARTERS)
def test_starters_solve_as_written(run, starter):
    Path("printed.yaml").write_text(run(f"new {starter}").out, "utf-8")
    Path("folder").mkdir()
    assert run(f"new {starter} --output folder/mine.yaml").status == 0
    assert sw.load("printed.yaml") == sw.load("folder/mine.yaml")
    assert run("show folder/mine.yaml").status == run("solve folder/mine.yaml --output chart.html").status == 0


def test_a_starter_without_sheets_is_printed_with_its_comments(run):
    run("new dinner --output mine.yaml")
    assert run("new dinner").out == Path("mine.yaml").read_text()


def test_a_starter_never_replaces_a_sheet(run):
    assert "office-desks.csv" in run("new office --output first.yaml").out
    assert run("new office --output second.yaml").status == 0
    Path("office-staff.csv").write_text("name\nAnn\n")
    refused = run("new office --output third.yaml")
    assert (refused.status, Path("third.yaml").exists()) == (2, False)
    assert "office-staff.csv" in refused.err
    assert Path("office-staff.csv").read_text() == "name\nAnn\n"


def test_schema_is_json(run):
    assert run("schema").json["properties"]["kind"] == {"enum": ["queens", "seating", "model"]}


@pytest.mark.parametrize(
    ("error", "status", "traceback"),
    [(sw.BackendError("it broke"), 4, False), (KeyboardInterrupt(), 130, False), (KeyError(), 4, True)],
)
def test_a_failure_is_never_taken_for_an_answer(run, monkeypatch, error, status, traceback):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(sw, "solve", fail)
    ran = run("solve ferry --json")
    assert (ran.status, ran.out, "Traceback" in ran.err) == (status, "", traceback)


def test_seats_and_linkss():
    def drawn(**layout):
        return list(seats_and_links(sw.Layout(**layout)))

    assert drawn(map=["..#.", ".##."]) == ["A1 -- A2          A4", "|                 |", "B1                B4"]
    assert drawn(grid=[2, 2], stagger=True) == ["A1 -- A2", "  \\  /  \\", "   B1 -- B2"]
    assert drawn(ring=3) == ["1 - 2 - 3 - back to 1"]
    assert drawn(tables=[{"seats": 4, "shape": "long"}]) == ["T1 (long)  T1.1 - T1.2", "           T1.3 - T1.4"]
    assert drawn(seats=["a", "b", "c"], edges=[["a", "b"]])[1:] == ["b  is next to a", "c  is next to nobody"]


def test_boards():
    assert chart(sw.Queens(board=["#.", ".."]), [1, None]) == ["  0 1", "0 # Q", "1 . ."]
    assert chart(sw.Queens(regions=["aa", "bb"]), [1, 0])[1:] == ["0  a  [a]", "1 [b]  b "]


def test_wide_names_are_aligned_and_control_characters_escaped(run):
    names = ["김민준", "a", "b\n\x1b[2J", "c"]
    sw.Seating(layout={"grid": [2, 2]}, guests=names).save("odd.yaml")
    lines = run("check odd.yaml plan.json", plan=dict(zip(["A1", "A2", "B1", "B2"], names, strict=True))).out
    assert lines.splitlines()[1:3] == ["A    김민준        a", "B  b\\n\\x1b[2J      c"]


def test_a_terminal_that_is_not_utf_8():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    ran = subprocess.run([*COMMAND, "show", STORED / "classroom.yaml"], capture_output=True, env=environment)
    assert (ran.returncode, b"Ay\\u015fe" in ran.stdout) == (0, True)


def test_help_and_check_load_no_heavy_library():
    script = (
        "import sys; from seatwise.cli import main; main(['--help']);"
        "assert main(['check', *sys.argv[1:]]) == 0;"
        "assert not {'numba', 'numpy', 'ortools', 'openpyxl', 'clevercsv'} & set(sys.modules)"
    )
    files = [STORED / "classroom.yaml", STORED / "classroom-solution.csv"]
    ran = subprocess.run([sys.executable, "-c", script, *files], capture_output=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")
@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C"])
def test_a_long_list_ends_quietly(ending):
    line = [*COMMAND, "list", "ferry", "--json", "--backend", "python-constraint", "--level", "1"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        start = b"".join(process.stdout.readline() for _ in range(3))
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            assert json.loads(start + process.stdout.read())["complete"] is False
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (3 if ending == "Ctrl-C" else 141, b"")


def test_a_file_may_follow_a_flag(run):
    assert run("hint bench.yaml --json start.json", start={"A1": "Ann"}).json["seated"] == {"A1": "Ann"}
    assert len(run("compare bench.yaml --backends textbook --json ring.yaml").json["trials"]) == 2


ANSWER = "status solution score bound unseated unmet tallies reason history stats"


@pytest.mark.parametrize(
    ("line", "keys"),
    [
        ("solve bench.yaml", ANSWER),
        ("repair bench.yaml start.json", f"{ANSWER} moves arrived cancelled"),
        ("count bench.yaml", "count exact up_to_symmetry reason stats"),
        ("check bench.yaml start.json", "ok status solution complete violations score unmet tallies unseated"),
        ("hint bench.yaml", "seated status move candidates exact solution reason stats"),
        ("explain ring.yaml", "status reason minimal rules guests seats conflict stats"),
        ("sample bench.yaml", "status solutions uniform reason stats"),
        ("order bench.yaml", "outlook order exact expected expected_as_listed reason stats"),
        (
            "cross-check bench.yaml --backends textbook",
            "status complete backends comparisons differences errors seconds",
        ),
        (
            "compare bench.yaml --backends textbook",
            "status ask backends trials time_limit reason caveat planned summary",
        ),
    ],
)
def test_the_keys_of_json_are_kept_and_none_slips_in(run, line, keys):
    assert sorted(run(f"{line} --json", start={"A1": "Ann"}).json) == sorted(keys.split())
