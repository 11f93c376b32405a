"""Doubts: raised all at once, settled by the lines that they offer, and never raised by an ordinary file."""

import pickle
import struct
import zipfile
from pathlib import Path

import openpyxl
import pytest
import yaml
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from oracles import STORED

import seatwise as sw
from seatwise.cli import main
from seatwise.models.formats.doubts import QUESTIONS, DoubtError

WORKBOOKS = STORED.parent / "workbooks"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def book(hidden=(), struck=(), merged=(), **sheets):
    """Each sheet is given as CSV, with `/` between its rows."""
    made = openpyxl.Workbook()
    made.remove(made.active)
    for title, text in sheets.items():
        sheet = made.create_sheet(title)
        for row in text.split("/"):
            sheet.append([cell or None for cell in row.split(",")])
    for row in hidden:
        sheet.row_dimensions[row].hidden = True
    for cell in struck:
        sheet[cell].font = Font(strike=True)
    for cells in merged:
        sheet.merge_cells(cells)
    return made


def stored(content, name="list.xlsx"):
    if isinstance(content, openpyxl.Workbook):
        content.save(name)
    else:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def load(content, options=(), top=()):
    lines = ["kind: seating", "layout: {grid: [1, 9]}", "guests:", f"  file: {stored(content)}"]
    return sw.load(stored("\n".join([*lines, *(f"  {line}" for line in options), *top]), "problem.yaml"))


def doubts(read, *arguments):
    with pytest.raises(DoubtError) as caught:
        read(*arguments)
    return caught.value.doubts


def pasted(lines, choices):
    """Each in place of any line with the same key."""
    return list(
        {line.partition(":")[0]: line for line in (*lines, *(f"{c.line}  # {c.meaning}" for c in choices))}.values()
    )


YES, LAST, PLUS = "where: {coming: yes}", "duplicates: last", "plus_column: with"
TOGETHER = "rules: [{rule: together, by: family}]"

# The sheet, its options, the problem's other lines; the doubt and its row; who is seated after each choice.
CASES = [
    ("name,RSVP\nAnn,Accepted\nBo,Declined\nCy,\n", [], [], "replies", 3, ["Ann", "Ann|Cy", "Ann|Bo|Cy"]),
    ("Name;Kommst du?\nAnn;Ja, gerne\nBo;Leider nicht\n", [], [], "replies", 3, ["Ann", "Ann|Bo"]),
    ("name,Présence\nAnn,Oui\nBo,Non\n", [], [], "replies", 3, ["Ann", "Ann|Bo"]),
    ("name,Q1\nAnn,Joyfully accepts\nBo,Regretfully declines\n", [], [], "replies", 3, ["Ann", "Ann|Bo"]),
    ("name,Can you make it?\nAnn,Yes\nBo,No\nCy,Try me\n", [], [], "replies", 3, ["Ann", "Ann|Cy", "Ann|Bo|Cy"]),
    ("name,Cancelled\nAnn,\nBo,x\n", [], [], "replies", 3, ["Ann", "Ann|Bo"]),
    ("name,Notes\nAnn,tall\nBo,cancelled\n", [], [], "replies", 3, ["Ann", "Ann|Bo"]),
    ("name,attending\nAnn,1\nBo,0\n", [], [], "replies", 3, ["Ann", "Ann|Bo"]),
    ("name,RSVP\nAnn,ndiyo\nBo,hapana\n", [], [], "replies", 2, ["Ann", "Bo", "Ann|Bo"]),
    ("name,How many are coming?\nAnn,2\nBo,0\n", [], [], "heads", 2, ["Ann|Ann +1", "Ann|Bo"]),
    ("name,Adults,Children\nAnn,1,1\nBo,1,\n", [], [], "heads", 2, ["Ann|Ann +1|Bo", "Ann|Bo"]),
    ("name,Begleitung\nAnn,ja\nBo,nein\n", [], [], "companions", 2, ["Ann|Ann +1|Bo", "Ann|Bo"]),
    ("name,Guest\nAnn,Tim Cole\nBo,\n", [], [], "companions", 2, ["Ann|Tim Cole|Bo", "Ann|Bo"]),
    ("name,with,Kids\nAnn,Tim,1\n", [PLUS], [], "companions", 2, ["Ann|Tim|Ann +2", "Ann|Tim"]),
    ("name,coming\nAnn,yes\nBo,Y\nCy,yes please\nDi,no\nEd,\n", [YES], [], "left out", 3, ["Ann|Bo|Cy", "Ann"]),
    ("name,coming\nAnn,Y\nBo,N\n", [YES], [], "left out", 2, ["Ann"]),
    ("name,coming\nAnn,yes\nBo,no\nCy,Sorry!\n", ["where: {coming: {not: no}}"], [], "let in", 4, ["Ann", "Ann|Cy"]),
    ("name,at\nAnn,tea\nBo,lunch; tea\n", ["where: {at: tea}"], [], "list", 3, ["Ann|Bo", "Ann"]),
    ("name,age\nAnn,30\nBo,adult\n", ["where: {age: {min: 18}}"], [], "not a number", 3, ["Ann"]),
    ("name,family\nAnn,O'Dea\nBo,O’Dea\n", [], [TOGETHER], "values", 3, ["Ann|Bo"]),
    ("name,class\nAnn,5a\nann,5b\n", [], [], "namesakes", 3, ["Ann", "Ann|Ann (2)", "Ann (5a)|Ann (5b)"]),
    ("name,mail\nJo,a@x.org\nJo,b@x.org\n", [LAST], [], "addresses", 3, ["Jo (a@x.org)|Jo (b@x.org)", "Jo"]),
    ("sent,name,coming\n3/4/26,Al,yes\n4/3/26,Al,no\n,Bo,yes\n", [LAST, YES], [], "times", 3, ["Al|Bo", "Bo", "Bo"]),
    ("sent,name,coming\n,Ann,yes\n4/30/26,Ann,no\n5/1/26,Bo,yes\n", [LAST, YES], [], "times", 3, ["Bo"]),
    ("name,coming\nZoë Lee,yes\nzoe lee,no\n", [LAST, YES], [], "lookalikes", 3, ["Zoë Lee"]),
    ("name\nAnn & Bo Lee\nCy (R&D)\n", [], [], "couples", 2, ["Ann & Bo Lee|Cy (R&D)"]),
    ("name,n,with\nAnn,1,Tom\n", [PLUS, "heads_column: n"], [], "party size", 2, ["Ann|Tom"]),
    ("name,coming,with\nAnn,yes,Bo\nBo,no,\n", [PLUS, YES], [], "declined companion", 2, ["Ann"]),
    ("name,with\nAl Fox,Jo\nDi Fox,Jo\n", [PLUS], [], "shared companion", 3, ["Al Fox|Jo (Al Fox)|Di Fox|Jo (Di Fox)"]),
    ("name\nAnn Cole\nBo\n", [], ["absent: [Anne Cole]"], "absent", None, ["Bo", "Ann Cole|Bo"]),
    ("First Name,Last Name,Guest\nAnn,Cole,Tim\n", [], [], "names", 1, ["Ann Cole|Tim", "Ann Cole", "Tim"]),
    ("Pupil,team\nAnn,x\n", [], [], "names", 1, ["Ann"]),
    ('name,remark\nAnn,"tall\nBo,\nSue,chair 18"\nKit,\n', [], [], "quotes", 2, ["Ann|Bo|Sue|Kit", "Ann|Kit"]),
    ("name,meal\nAnn,fish\nTotal guests: 1,\nBo,\n", [], [], "caption", 3, ["Ann|Bo", "Ann|Total guests: 1|Bo"]),
    ("name,meal\nBRIDE,\nAnn,fish\nBo,\n", [], [], "caption", 2, ["Ann|Bo", "BRIDE|Ann|Bo"]),
    (book(G="name/Ann/Bo", hidden=[3]), [], [], "hidden", 3, ["Ann", "Ann|Bo"]),
    (book(G="name,meal/Ann,fish/Bo,beef", struck=["B2", "A3"]), [], [], "struck", 3, ["Ann", "Ann|Bo"]),
    (book(Band="Name/DJ", Guests="First,Surname/Al,Lee"), [], [], "sheets", None, ["Al Lee", "DJ", "Al Lee|DJ"]),
    (book(Coming="name/Ann", Declined="name/Bo"), [], [], "sheets", None, ["Ann", "Bo", "Ann|Bo"]),
]  # fmt: skip


@pytest.mark.parametrize(("content", "options", "top", "kind", "row", "outcomes"), CASES)
def test_each_line_that_is_offered_settles_its_doubt(content, options, top, kind, row, outcomes):
    (doubt,) = doubts(load, content, options, top)
    assert (doubt.kind, doubt.place.row) == (kind, row)
    for choice, seated in zip(doubt.choices, outcomes, strict=True):
        under, above = ([choice], []) if choice.at == ("guests",) else ([], [choice])
        problem = load(content, pasted(options, under), pasted(top, above))
        assert "|".join(problem.roster.names) == seated
        assert sw.parse(problem.to_dict()) == problem


def test_every_question_has_a_case():
    elsewhere = {"separator", "same place", "earlier plan", "renumbered"}  # below
    assert {case[3] for case in CASES} | elsewhere == set(QUESTIONS)


def test_all_doubts_come_in_one_error(capsys):
    content = book(G="Name,RSVP/Ann,Accepted/Bo,Declined/Sue,Accepted/Kit,Accepted", hidden=[4], struck=["A5"])
    found = doubts(load, content)
    assert [(doubt.kind, doubt.place.row) for doubt in found] == [("hidden", 4), ("struck", 5), ("replies", 3)]
    assert main(["solve", "problem.yaml"]) == 2
    shown = capsys.readouterr().err
    assert "\nlist.xlsx, row 4: 'Sue'" in shown and all(f"\n    {c.line}" in shown for d in found for c in d.choices)
    problem = load(
        content, pasted([], [doubt.choices[0] for doubt in found]), ["rules: [{rule: apart, who: [Ann, Kit]}]"]
    )
    assert (problem.roster.names, problem.absent) == (["Ann"], ("Bo", "Sue", "Kit"))
    assert pickle.loads(pickle.dumps(DoubtError(found))).doubts == found


def test_answers_are_applied_where_their_sheet_is_named():
    stored(book(S="seat,x,y/a,0,0/b,1,0/c,1,0/d,2,0/e,3,0", hidden=[6]), "seats.xlsx")
    stored(book(P="Ann,Bo,5/Ann,Cy,2", struck=["A2"]), "pairs.xlsx")
    stored("seat,name\nHall/a,Anne\nHall/b,Bo\n", "old.csv")
    stored("name,Party size,Plus one,Kids\nAnn,1,,\nBo,2,,\nCy,1,,\n", "list.csv")
    data = yaml.safe_load(
        "{kind: seating, layout: {rooms: {Hall: {seats: seats.xlsx}}}, guests: list.csv,"
        " rules: [{rule: affinity, pairs: pairs.xlsx}, {rule: apart, met: [old.csv]}]}"
    )
    found = doubts(sw.parse, data)
    assert {doubt.kind for doubt in found} == {"heads", "hidden", "same place", "struck", "earlier plan"}
    for doubt in found:
        doubt.choices[0].apply(data)
    problem = sw.parse(data)
    assert (len(problem.room.seats), len(problem.guests), problem.rules[0].pairs) == (4, 4, (("Ann", "Bo", 5),))


def test_a_separator_that_cannot_be_told_is_asked(monkeypatch):
    monkeypatch.setattr("clevercsv.Detector.detect", lambda *_, **__: None)
    (doubt,) = doubts(lambda: sw.Affinity(pairs=stored("a,b,c;d,e;5\n", "pairs.csv")))
    assert [choice.line for choice in doubt.choices] == ["separator: ','", "separator: ;"]


@pytest.mark.parametrize(
    ("content", "options", "seated"),
    [
        ("name,rsvp,guests,plus one,status,party\nAnn,yes,1,no,staff,Ash\nBo,Yes!,1,,pupil,Oak\n", [], "Ann|Bo"),
        ("name,coming,replied\nAnn,yes,2026-03-04\nBo,no,2026-03-05\nCy,maybe,\n", [YES], "Ann"),
        ("name,Vegetarian,Present,Attendance,Coming from\nAnn,yes,toaster,95%,Bath\nBo,no,,80%,York\n", [], "Ann|Bo"),
        ("name,gender,kit,Coming by car?\nAnn,Decline to state,noise cancelling,no\nBo,m,,yes\n", [], "Ann|Bo"),
        ("name,partner,Guest,guest meal\nAnn,Bo,1,fish\nBo,Ann,2,\n", [], "Ann|Bo"),
        ('name,note\nAnn,"Thanks,\nAnn, with love"\nBo,"12 High St,\nBath"\n', [], "Ann|Bo"),
        ("name,Plus one?,with\nAnn,yes,Tim\nBo,no,\n", [PLUS], "Ann|Tim|Bo"),
        ("name,mail\nAnn,a@x.org\nann,A@x.org\nANN,\n", [LAST], "Ann"),
        ("name\nCount Basie\nSum Ting\nJJ\nAmy Burnside\n", [], "Count Basie|Sum Ting|JJ|Amy Burnside"),
        ("Surname,Meal,Given name\nLee,fish,Ann\n", [], "Ann Lee"),
        ("Name;Vorname\nLee;Ann\n", [], "Ann Lee"),
        ("Nom;Prénom\nLee;Ann\n", [], "Ann Lee"),
        ("Name,Surname\nAnn Lee,Lee\n", [], "Ann Lee"),
        ("First name,Last name,Full name\nAnn,Lee,Ann Lee\n", [], "Ann Lee"),
        (book(Budget="Item,Cost/Wedding Cake,300", Tables="Table name/Oak", List="name/Ann"), [], "Ann"),
        (book(Bride="name,meal/Ann,fish", Groom="Meal,Name/beef,Bo"), [], "Ann|Bo"),
        (book(G="name,meal/Hosts/Ann,fish/Others/Bo", merged=["A2:B2", "A4:B4"]), [], "Ann|Bo"),
    ],
)
def test_an_ordinary_file_raises_no_doubt(content, options, seated):
    assert "|".join(load(content, options).roster.names) == seated


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_marks_as_libreoffice_saves_them(suffix):
    content = (WORKBOOKS / f"marks.{suffix}").read_bytes()
    assert [(it.kind, it.place.row) for it in doubts(load, content)] == [("hidden", 4), ("struck", 5), ("caption", 7)]
    assert load(content, ["hidden: skip", "struck: skip", "skip: Total"]).roster.names == ["Ann", "Di"]


def test_marks_in_an_xlsb():
    with zipfile.ZipFile(WORKBOOKS / "guests.xlsb") as source, zipfile.ZipFile("marked.xlsb", "w") as copy:
        for part in source.namelist():
            data = bytearray(source.read(part))
            if part.endswith("sheet1.bin"):
                last = max(data.rfind(b"\0" + bytes([size]) + struct.pack("<II", 3, 0)) for size in (17, 25))
                data[last + 13] |= 0x10
            copy.writestr(part, bytes(data))
    assert [(it.kind, it.place.row) for it in doubts(load, Path("marked.xlsb").read_bytes())] == [("hidden", 4)]


def test_a_name_that_is_struck_in_part():
    content = book(G="name/Ann/Bo")
    content["G"]["A3"] = CellRichText(TextBlock(InlineFont(strike=True), "Bo"), " Cy")
    assert [doubt.kind for doubt in doubts(load, content)] == ["struck"]


@pytest.mark.parametrize(
    ("title", "times"),
    [
        ("Timestamp", ("2026-03-01 09:00", "2026-03-01 17:30", "2026-04-02 08:00")),
        ("Submitted at", ("3/1/2026 9:00:00 AM", "3/1/2026 1:30:00 PM", "3/14/2026 8:00:00 AM")),
        ("Timestamp", ("2026/03/01 9:00:00 AM GMT+1", "2026/03/01 1:30:00 PM GMT+1", "2026/12/02 8:00:00 AM GMT+1")),
        ("Datum", ("09.02.2026", "01.03.2026", "02.03.2026")),
        ("Aikaleima", ("27/02/2026 10:00", "01/03/2026 10:00", "02/03/2026 10:00")),
        ("Replied", ("9 Feb 2026", "1 Mar 2026", "2 Apr 2026")),
    ],
)
def test_the_latest_reply_counts_in_any_order(title, times):
    rows = [f"{times[0]},Ann,yes,2001-01-01", f"{times[1]},Ann,no,2000-01-01", f"{times[2]},Bo,yes,2000-01-01"]
    for order in (rows, rows[::-1], [rows[1], rows[2], rows[0]]):
        assert load("\n".join([f"{title},name,coming,born", *order]), [LAST, YES]).roster.names == ["Bo"]


def test_a_companion_is_a_person_of_their_own():
    content = "name,with,meal,guest meal,allergy,side,family\nAnn,Tim,vegan,beef,nuts,bride,Cole\n"
    assert {key for key, value in load(content, [PLUS]).guests[1].traits.items() if value} == {"party"}
    options = [PLUS, "companions_share: side", "companion_traits: {meal: guest meal}"]
    later = load(content, options).replace(rules=[sw.Together(by="family")])
    for ann, tim in load(content, options, [TOGETHER]).guests, later.guests:
        assert ann["meal"] == "vegan"
        assert {k: v for k, v in tim.traits.items() if v} == {
            "meal": "beef",
            "side": "bride",
            "family": "Cole",
            "party": "Ann",
        }


def test_the_absent_take_their_companions_with_them():
    content = "name,with\nAnn Cole,Tim\nBo Lowe,1\nSue,\n"
    everyone = load(content, [PLUS])
    away = ["ann  cole", "Bo Lowe"]
    for problem in (
        load(content, [PLUS], [f"absent: {away}"]),
        everyone.replace(absent=away),
        sw.parse(everyone.to_dict()).replace(absent=away),
    ):
        assert problem.roster.names == ["Sue"]
    assert len(everyone.replace(absent="Tim").guests) == 4


def test_a_rule_may_name_a_guest_in_any_case_if_only_one_fits():
    rules = [
        sw.Place(who="ann  LEE", at="A2"),
        sw.Affinity(pairs=[("ANN LEE", "bo", 3)]),
        sw.Require(sw.seat_of("BO").column > 1),
    ]
    result = sw.solve(sw.Seating(layout={"grid": [1, 3]}, guests=["Ann Lee", "Bo"], rules=rules), backend="cpsat")
    assert (result.solution, result.score) == ({"A2": "Ann Lee", "A3": "Bo"}, 3)
    with pytest.raises(sw.InputError, match="unknown guest"):
        sw.Seating(layout={"ring": 3}, guests=["Bo", "BO"], rules=[sw.Place(who="bo", at="1")])


def test_a_placeholder_is_no_group():
    problem = load("name,family,hat\nAnn,n/a,none\nBo,None,none\nCy,-,cap\nDi,Reed,cap\n", [], [TOGETHER])
    assert [(guest["family"], guest["hat"]) for guest in problem.guests[1:]] == [
        (None, "none"),
        (None, "cap"),
        ("Reed", "cap"),
    ]


def test_a_saved_problem_means_just_what_it_says():
    guests = [{"name": name, "family": "n/a"} for name in ("Ann", "Bo", "Bo +1", "Cyd")]
    saved = {"format": 1, "kind": "seating", "layout": {"ring": 5}, "guests": guests, "absent": ["Bo", "ann", "Cy"]}
    saved["rules"] = [{"rule": "together", "by": "family"}]
    text = yaml.safe_dump(saved, sort_keys=False)
    for problem in sw.parse(saved), sw.load(stored(text, "saved.yaml")).replace(print=None):
        assert problem.to_dict() == saved
    assert [doubt.kind for doubt in doubts(sw.load, stored(f"# Typed by hand\n{text}", "typed.yaml"))] == ["absent"]


def test_no_namesake_takes_the_seat_of_one_who_cancels():
    plan, number = {"A1": "Ann", "A5": "Ann (2)"}, "duplicates: number"
    filtered = load("name,coming\nAnn,no\nAnn,yes\n", [number, YES])
    hidden = load(book(G="name/Ann/Ann", hidden=[2]), [number, "hidden: skip"])
    (doubt,) = doubts(sw.repair, load("name\nAnn\n", [number]), plan)
    first_gone, second_gone = (load("name\nAnn\n", [number], [choice.line]) for choice in doubt.choices)
    for problem in filtered, hidden, first_gone:
        repair = sw.repair(problem, plan, pinned=["A5"])
        assert (repair.solution, repair.moves) == ({"A5": "Ann (2)"}, ())
    assert sw.repair(second_gone, plan).solution == {"A1": "Ann"}


def test_a_nameless_companion_keeps_their_seat_when_another_cancels():
    assert load("name,with\nAnn,Tom & guest\n", [PLUS]).roster.names == ["Ann", "Tom", "Ann +2"]
    repair = sw.repair(load("name,with\nAnn,guest\n", [PLUS]), {"A1": "Ann", "A2": "Tom", "A7": "Ann +2"})
    assert (repair.solution, repair.cancelled) == ({"A1": "Ann", "A7": "Ann +1"}, ("Tom",))
