"""Guest lists, affinities and solutions in CSV, TSV and xlsx."""

import datetime
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from oracles import STORED

import seatwise as sw
from seatwise import cp
from seatwise.models.common import limits

CLEAN = "name,team\nAnn Lee,red\nNA,dark blue\n007,red\nNo,\n"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored(content, name="sheet.csv"):
    if isinstance(content, openpyxl.Workbook):
        content.save(name := "sheet.xlsx")
    else:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def workbook(rows, **more_sheets):
    book = openpyxl.Workbook()
    for sheet, content in [(book.active, rows), *((book.create_sheet(k), v) for k, v in more_sheets.items())]:
        for row in content:
            sheet.append(row)
    return book


def repacked(book, old, new):
    packed = io.BytesIO()
    with zipfile.ZipFile(stored(book)) as source, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as copy:
        assert any(old in source.read(part) for part in source.namelist())
        for part in source.namelist():
            copy.writestr(part, source.read(part).replace(old, new))
    return packed.getvalue()


def seating(content, **options):
    return sw.Seating(layout={"ring": 9}, guests={"file": stored(content), **options})


def meaning(content, **options):
    roster = seating(content, **options).roster
    return roster.names, roster.values


def fault(read, *arguments, **options):
    with pytest.raises(sw.InputError) as caught:
        read(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", ",,\n", "\n,\n")),
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Class 5b, autumn, by name\n\n" + CLEAN.replace(",", ";"),
        "Name\n" + CLEAN,
        ',," TEAM ",," Name"\n,,RED,,Ann\xa0 Lee\n,,Dark  Blue ,,NA\u200b\n,,Red,,"007"\n,,,,No',
        ",name,team\n0,Ann Lee,red\n1,NA,dark blue\n2,007,red\n3,No,\n",
        "name,team\n---,---\nAnn Lee,red\nNA,dark blue\nname,team\n007,red\nNo\n",
        CLEAN.replace("name", "Full_Name").replace("dark blue", '"dark\nblue"'),
        workbook([["Guests"], [], [None, "Name", "Team"], *([None, *r.split(",")] for r in CLEAN.split("\n")[1:])]),
        workbook([["Notes"], ["none"]], Guests=[row.split(",") for row in CLEAN.splitlines()]),
    ],
)
def test_a_list_as_people_save_it(content):
    teams = [{"red"}, {"dark blue"}, {"red"}, set()]
    assert meaning(content) == (["Ann Lee", "NA", "007", "No"], {"team": teams})


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "José, Zoë Müller, Françoise, André"),
        ("cp1252", "Renée O’Brien"),
        ("cp1252", "Þór, Guðrún, Sigurður"),
        ("cp1254", "Ayşe Yılmaz, Çağla, İbrahim"),
        ("cp1254", "Oğuz, Sıla"),
        ("cp1250", "Łukasz, Zieliński, Dvořák"),
        ("cp1250", "Babić, Kovač"),
        ("cp1251", "Иван, Мария Петрова"),
        ("cp1253", "Γιώργος, Μαρία"),
        ("cp949", "김민준, 이서연, 박지호"),
        ("cp932", "田中太郎, 高橋さくら"),
        ("gbk", "王伟, 李娜, 张敏"),
        ("mac_roman", "José, Françoise, Hélène"),
    ],
)
def test_code_pages(encoding, names):
    data = "\r\n".join(["name", *names.split(", ")]).encode(encoding)
    assert meaning(data)[0] == meaning(data, encoding=encoding)[0] == names.split(", ")


@pytest.mark.parametrize(
    "data",
    [
        "name\nAnn\nİpek\n".encode("cp857"),
        "name\nAnn\nHélène\nMuñoz\nSøren\n".encode("cp1252"),
        "name\nAnn\nJosé\nZoë\n".encode() + b"Ren\xe9e\n",
    ],
)
def test_a_guessed_code_page_is_noted_with_a_line_as_it_was_read(data):
    problem = seating(data)
    (note,) = problem.notes
    assert note.startswith("sheet.csv, row 3: the encoding was guessed as ")
    assert repr(problem.roster.names[1]) in note and "encoding: NAME" in note


def test_unicode_and_a_given_encoding_need_no_note():
    late_accent = "name,t\n" + "".join(f"guest {n},{'x' * 50_000}\n" for n in range(5)) + "Zoë,x\n"
    for problem in seating(late_accent), seating("name\nZoë".encode("cp850"), encoding="cp850"):
        assert (problem.roster.names[-1], problem.notes) == ("Zoë", ())


def test_notes_are_no_part_of_a_problem():
    text = "name\nAnn\nRenée\n"
    noted, plain = seating(text.encode("cp1252")), seating(text)
    assert noted.notes and not plain.notes
    assert (noted, hash(noted), noted.to_dict()) == (plain, hash(plain), plain.to_dict())
    assert noted.replace(layout={"ring": 3}).notes == noted.notes


def test_a_plan_has_no_place_for_notes_so_they_are_warnings():
    problem = sw.Seating(layout={"ring": 2}, guests=["Renée"])
    with pytest.warns(UserWarning, match="row 2: the encoding was guessed.*--encoding"):
        assert sw.load_solution(problem, stored("seat,name\n1,Renée\n".encode("cp1252"))) == {"1": "Renée"}


@pytest.mark.parametrize(
    ("content", "message", "option", "names"),
    [
        ("Pupil,team\nAnn,x\n", "row 1: there is no name column", {"name_column": "pupil"}, "Ann"),
        ("Who,Type\nAnn,Speaker\nBo,Guest\nCy,Staff\n", "row 1: there is no name", {"name_column": "who"}, "Ann|Bo|Cy"),
        ("A;B\nAnn;Lee\n", "row 1: there is no name", {"name_column": ["a", "b"]}, "Ann Lee"),
        ("name\nAnn\nBo\nAnn\n", "'Ann', in row 2 and row 4", {"duplicates": "number"}, "Ann|Bo|Ann (2)"),
        ("name\nAnn\nAnn\nAnn (2)\n", "row 3: two guests", {"duplicates": "number"}, "Ann|Ann (3)|Ann (2)"),
        ("name,t\nAnn,x\nAnn,X\n", "row 3: two guests", {"duplicates": "copies"}, "Ann"),
        ("name,t\nAnn,x,late\n", "row 2: 'late' is in column 3", {"traits": "t"}, "Ann"),
        ("name,t,T\nAnn,x,y\n", "row 1: two columns", {"traits": []}, "Ann"),
        ("name:t\nAnn:x\n", "row 1: there is no name column", {"separator": ":"}, "Ann"),
        ("name,5b,x\nname\nAnn\nAnn\n", "two guests", {"header_row": 2, "duplicates": "copies"}, "Ann"),
        (workbook([["name"], ["Bo"]], Late=[["guest"], ["Ann"]]), "'Sheet' and 'Late'", {"sheet": "late"}, "Ann"),
    ],
)
def test_an_option_settles_what_is_ambiguous(content, message, option, names):
    assert message in fault(seating, content)
    assert meaning(content, **option)[0] == names.split("|")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ('name,t\nAnn,x\n"Bo,y\nCy,z\n', {}, "row 3: a quotation mark is not closed"),
        ('name,t\n"Ann,x\n"Bo,y\nCy,z\n', {}, "row 2: a quotation mark is not closed"),
        ("name,t\nAnn,x\n\n,y\n", {}, "row 4: this row has no name"),
        ("name,copies\nAnn,two\n", {}, "row 2, copies: expected a whole number"),
        ("name,copies\nAnn,2\nTotal,2\n", {}, "row 3: 'Total' looks like a total"),
        ("name,t\nAnn,x\nAnn,y\n", {"duplicates": "copies"}, "with different traits"),
        ("name,likes\nAnn,x\n", {"lists": "like"}, "did you mean 'likes'?"),
        ("name\nAnn\n", {"list": "x"}, "did you mean 'lists'?"),
        ("name\nAnn\n", {"encoding": "klingon"}, "cannot be read as 'klingon'"),
        ("name\nAnn\nJosé\n".encode("cp1252"), {"encoding": "utf-8"}, "row 3: this is not utf-8"),
        ("name,side,diet\nAnn,x,y\nName,Diet,Side\nBo,y,x\n", {}, "row 3: these are the titles of row 1 in another"),
        ("name,role\nAnn,host\nBo,guest,late\nCy,host\n", {}, "row 3: 'late' is in column 3"),
        ("name\n", {}, "there are no guests"),
        ("", {}, "the sheet is empty"),
        (b"\xd0\xcf\x11\xe0", {}, "is damaged, or is not an xlsx"),
        (b"PK\x03\x04 cut short", {}, "is damaged, or is not an xlsx"),
        (workbook([["name", "t"], ["Ann", "=1+1"]]), {}, "row 2: cell B2 holds a formula"),
        (workbook([["name", "t"], ["Ann", "#REF!"]]), {}, "row 2: cell B2 shows the error"),
    ],
)
def test_faulty_lists(content, options, message):
    assert message in fault(seating, content, **options)


@pytest.mark.parametrize(
    "content",
    [
        ",name,role\n0,Ann,host\n1,Bo,guest\n2,Cy,family\n",
        "Guest,role\nAnn,host\nBo,guest\nCy,family\n",
        "Event,Party\n\nGuest,role,diet\nAnn,host\nBo,guest\nCy,family\n",
        "Smith wedding,12 June\nGuest,side,diet\nAnn,bride,veg\nBo,groom\nCy\n",
        ",Meal,,Contact\nGuest,starter,main,phone\nAnn\nBo\nCy\n",
        "Event:,Gala\n\nGuest,side\nAnn\nBo\nCy\n",
        "Name,Role\nAnn,host\nNAME,ROLE\nBo,guest\nCy,role\n",
    ],
)
def test_titles_are_told_from_values(content):
    assert meaning(content)[0] == ["Ann", "Bo", "Cy"]


def test_guests_from_a_data_frame():
    import pandas as pd

    frame = pd.DataFrame({"name": ["Ann", "Bo"], "team": [1, None]})
    problem = sw.Seating(layout={"ring": 3}, guests=frame, rules=[sw.Place(who={"team": 1}, at="1")])
    assert [(guest.name, guest["team"]) for guest in problem.guests] == [("Ann", "1"), ("Bo", None)]


def test_only_declared_columns_are_lists():
    content = 'name,likes,town\n"Lee, Ann","go; chess,art\nsong","Bath, UK"\nBo,a;b;c;d,\n'
    ann, bo = seating(content, lists="Likes").guests
    assert ann == sw.Guest(name="Lee, Ann", likes=["go", "chess", "art", "song"], town="Bath, UK")
    assert bo["likes"] == tuple("abcd")
    assert seating("name,t\nA,x/y;z", lists="t", list_separator="/").guests[0]["t"] == ("x", "y;z")


def test_cells_of_a_workbook_are_read_as_shown():
    moments = [datetime.datetime(2026, 1, 2), datetime.time(12, 30)]
    book = workbook([["name", "family", "t"], [7, "Ito", 0.1 + 0.2], [8.0, None, True], moments])
    book.active["A2"].number_format = "000"
    book.active.merge_cells("B2:B3")
    assert [(g.name, g["family"], g["t"]) for g in seating(book).guests] == [
        ("007", "Ito", "0.3"),
        ("8", "Ito", "TRUE"),
        ("2026-01-02", "12:30", None),
    ]


def test_workbooks_from_other_programs():
    book = workbook([["name", "t"], ["Ann", "=1+1"], ["Bo", "x"]])
    assert meaning(repacked(book, b'ref="A1:B3"', b'ref="A1"'), traits=[])[0] == ["Ann", "Bo"]
    assert meaning(repacked(book, b"<v />", b"<v>2</v>"))[1] == {"t": [{"2"}, {"x"}]}


WORKBOOKS = STORED.parent / "workbooks"  # saved by LibreOffice 7.4; the xlsb by pyxlsbwriter


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_is_read_as_libreoffice_shows_it(suffix):
    data = (WORKBOOKS / f"guests.{suffix}").read_bytes()
    problem = seating(data, traits=["family", "share", "born"], hidden="read")
    assert [(guest.name, *guest.traits.values()) for guest in problem.guests] == [
        ("Orla", "Ash", "50%", "2001-02-03"),
        ("Piet", "Ash", "1.10", None),
        ("Zoë", "Oak", "3", None),
    ]
    assert "'Piet' (row 5) is hidden" in fault(seating, data, traits=[])
    assert "cell F5 shows the error #DIV/0!" in fault(seating, data, hidden="read")


@pytest.mark.parametrize(("suffix", "shown"), [("xls", ["50%", "1.10", "3"]), ("xlsb", ["0.5", "1.1", "3"])])
def test_binary_workbooks_are_read_as_they_are_shown(suffix, shown):
    problem = seating((WORKBOOKS / f"guests.{suffix}").read_bytes(), traits="share", hidden="read")
    assert {guest.name: guest["share"] for guest in problem.guests} == dict(
        zip(["Orla", "Piet", "Zoë"], shown, strict=True)
    )


def test_an_error_cell_of_an_xls_is_refused():
    assert "cell F5 shows the error #DIV/0!" in fault(seating, (WORKBOOKS / "guests.xls").read_bytes(), hidden="read")


def test_the_zero_that_xlsxwriter_stores_for_a_formula_is_refused():
    book = workbook([["name", "t"], ['="A"&"nn"', 0]])
    assert "cell A2 holds a formula that was never calculated" in fault(seating, repacked(book, b"<v />", b"<v>0</v>"))


def test_an_unknown_failure_is_not_called_damage(monkeypatch):
    monkeypatch.setattr("seatwise.models.readers.sheets.workbooks._spread", lambda *_: {}["new"])
    message = fault(seating, workbook([["name"], ["Ann"]]))
    assert "KeyError" in message and "damaged" not in message


def shares(*cells, title="share"):
    book = workbook([["name", title], *([f"g{n}", number] for n, (number, _) in enumerate(cells))])
    for row, (_, code) in enumerate(cells, 2):
        book.active.cell(row, 2).number_format = code
    return book


def test_strict_xlsx():
    data = stored(shares((0.5, "0%")))
    packed = io.BytesIO()
    with zipfile.ZipFile(data) as source, zipfile.ZipFile(packed, "w") as copy:
        for part in source.namelist():
            old = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
            copy.writestr(part, re.sub(old, rb"purl.oclc.org/ooxml/\1", source.read(part)))
    assert meaning(packed.getvalue()) == (["g0"], {"share": [{"50%"}]})


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (2.675, "0.00", "2.68"),
        (0.125, "0%", "13%"),
        (-1234.5, "$#,##0.00", "-$1,234.50"),
        (-1234.5, "#,##0;[Red](#,##0)", "(1,235)"),
        (-0.001, "0.00", "0.00"),
        (7, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)', "$7.00"),
        (0, '0;-0;"-"', "0"),
        (1.1, "[$€-407] 0.0#", "€ 1.1"),
        (7, "#.##", "7"),
        (7, "0,000", "0,007"),
        (5551234, "000-0000", "555-1234"),
        (5551234, '0.0,"k"', "5551.2k"),
        (7, '"Room; "\\A00', "Room; A07"),
        (7, 'General" yrs"', "7 yrs"),
        (0.5, "# ?/?", "0.5"),
    ],
)
def test_number_formats(number, code, shown):
    assert seating(shares((number, code))).guests[0]["share"] == shown


def test_a_selector_finds_a_number_as_shown_or_as_stored():
    problem = seating(shares((0.5, "0%"), (1.1, "0.00"), (1.1, "General"), (1250, "$#,##0"), (0.125, "0%")))
    problem.save("saved.yaml")
    for roster in problem.roster, sw.load("saved.yaml").roster:
        for value, guest in [("50%", 0), ("0.5", 0), ("1.10", 1), ("1.1", 2), ("1250", 3), ("13%", 4)]:
            assert roster.select({"share": [value]}) == 1 << guest
        assert "unknown share '50'" in fault(roster.select, {"share": ["50"]})
    assert problem.roster.select({"share": ["0.125"]}) == 1 << 4


def test_quantities_are_taken_as_stored():
    assert seating(shares((2, '0 "seats"'), title="copies")).guests[0].copies == 2
    book = workbook([["Ann", "Bo", 1000]])
    book.active["C1"].number_format = "#,##0"
    assert points(book) == [("Ann", "Bo", 1000)]


def test_a_name_in_error_is_not_a_blank_row():
    assert "cell A3 shows the error #N/A" in fault(seating, workbook([["name"], ["Ann"], ["#N/A"], ["Bo"]]))


def test_numbers_own_format_is_named():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("Index/Document.iwa", "")
    assert "Export To" in fault(seating, packed.getvalue())


@pytest.mark.parametrize(
    "content",
    [
        'name\tt\nAnn\t"front\nBo\t\nCy\t18"\nDi\t\n',
        'name\tt\nAnn\t"front\nBo\nCy\t18"\nDi\n',
        'name, t\nAnn, "front\nBo, x\nCy, 18"\nDi, y\n',
        'name\n"Ann\nBo\nCy"\nDi\n',
    ],
)
def test_rows_that_stray_quotes_swallow_are_a_doubt(content):
    assert "make one row of rows 2 to 4" in fault(seating, content)


def test_a_comment_of_several_lines_is_not_noted():
    assert seating('name,diet,comment\nAnn,none,"Late, sorry.\nThanks, Ann"\nBo,none,\n').notes == ()


def test_limits_of_sheets(monkeypatch):
    book = workbook([["name"], ["Ann"]])
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 2**20)
    monkeypatch.setattr(limits, "NODES", 1000)
    assert "unpacks to more" in fault(seating, repacked(book, b"<sheetData>", b"<sheetData>" + b" " * 2**20))
    assert "the limit" in fault(seating, repacked(book, b'<row r="2"', b'<row r="4000000000"'))
    assert "the limit" in fault(seating, repacked(book, b'<c r="A2"', b'<c r="XFD2"'))
    assert "the limit" in fault(seating, "name" + "," * 1001)


def test_sheets_are_found_beside_their_problem():
    Path("party").mkdir()
    stored(CLEAN, "party/guests.csv")
    stored("kind: seating\nlayout: {ring: 4}\nguests: guests.csv\n", "party/plan.yaml")
    by_python = sw.Seating(layout={"ring": 4}, guests=Path("party/guests.csv"))
    by_dict = sw.parse({"kind": "seating", "layout": {"ring": 4}, "guests": "party/guests.csv"})
    assert sw.load("party/plan.yaml") == by_python == by_dict


def test_a_function_is_tabulated_over_a_list_from_a_file():
    rules = [lambda a, b: a["team"] == b["team"]]
    assert sw.Seating(layout={"ring": 4}, guests=stored(CLEAN), rules=rules).rules[0].pairs == (("Ann Lee", "007"),)


def points(content):
    rule = {"rule": "affinity", "pairs": stored(content)}
    problem = sw.Seating(layout={"ring": 3}, guests=["Ann", "Bo", "Cy"], rules=[rule])
    return sorted((*sorted(pair), value) for *pair, value in problem.rules[0].pairs)


@pytest.mark.parametrize(
    "content",
    [
        "Ann,Bo,5\nBo,Cy,-3\n",
        "Who likes whom\na;b;how much\nbo;Ann;5,0\nBo;Cy;−3\n",
        "Points,a,b,note\n5,Ann,Bo,old friends\n-3,Bo,Cy,\n",
        ",Ann,Bo,Cy\nAnn,9,5,0\nBo,5,9,-3\nCy,0,-3,9\n",
        "name,ANN,BO,CY\nAnn,x,5,\nBo,,x,-3\nCy,,,x\n",
        ",Ann,Bo,Cy\nAnn,0,0,0\nBo,5,0,0\nCy,0,-3,0\n",
        ",Bo,Cy\nAnn,5,-\nBo,,-3\n",
        workbook([["Points"], [], [None, None, "Cy", "Ann", "Bo"], [None, "Bo", -3, 5.0]]),
    ],
)
def test_affinities_as_a_list_or_a_matrix(content):
    assert points(content) == [("Ann", "Bo", 5), ("Bo", "Cy", -3)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ann,Bo,5\nBo,Anne,1\n", "row 2: unknown guest 'Anne'; did you mean 'Ann'?"),
        ("Ann,Bo,5\nBo,Ann,5\n", "row 2: 'Bo' and 'Ann' are paired in row 1 too"),
        ("Ann,Bo,l0\nCy,Cy,3\n", "row 1: column 3 holds 'l0'"),
        ("Ann,Bo,\nCy,Cy,3\n", "row 1: column 3 holds ''"),
        ("Ann,Bo,1.000\n", "row 1: column 3 holds '1.000'"),
        ("Ann,Bo,1\nBo,Cy,2,5\n", "row 2: '5' is past the last column"),
        (",Ann,Bo\nAnn,,5\nBo,4,\n", "have 5 here but 4 in row 3"),
    ],
)
def test_faulty_affinities(content, message):
    assert message in fault(points, content)


def test_a_header_may_spell_the_names_of_guests():
    rule = {"rule": "affinity", "pairs": stored("A,B,value\nA,C,3\nB,C,4\n")}
    assert sw.Seating(layout={"ring": 3}, guests=list("ABC"), rules=[rule]).rules[0].pairs == (
        ("A", "C", 3),
        ("B", "C", 4),
    )


def test_affinities_of_numbered_guests_from_python():
    assert sw.Affinity(pairs=stored("1,2,5\n2,3,4\n")).pairs == (("1", "2", 5), ("2", "3", 4))
    assert sw.Affinity(pairs=stored("id,1,2\n1,0,7\n2,7,0\n")).pairs == (("1", "2", 7),)


NAMES = [
    "_x0041_",
    "a\uffffb",
    "=1+1",
    "'=1+1",
    "-2",
    "@x",
    "007",
    "7",
    "NA",
    "#N/A",
    'a "b", c;d',
    "x\ny",
    "x  y",
    "\x1b[1m",
    "김",
    "name",
]


@pytest.mark.parametrize("suffix", [".json", ".yaml", ".csv", ".tsv", ".xlsx"])
def test_solutions_are_read_back(suffix):
    room = sw.Seating(layout={"tables": [{"seats": 20}]}, guests=[*NAMES, "Left out"])
    model = sw.Model(variables=[cp.variable(name, range(-3, 3)) for name in ("solution", "=x", "kind")])
    for problem, solution in [
        (room, {f"T1.{seat}": name for seat, name in enumerate(NAMES, 3)}),
        (sw.Queens(n=4), [1, None, 0, 2]),
        (model, {"solution": -2, "=x": 0, "kind": 1}),
    ]:
        sw.save_solution(problem, solution, "plan" + suffix)
        assert sw.load_solution(problem, "plan" + suffix) == solution


def test_a_name_is_never_a_formula():
    problem = sw.Seating(layout={"ring": 2}, guests=["=1+1"])
    sw.save_solution(problem, {"1": "=1+1"}, "plan.csv")
    sw.save_solution(problem, {"1": "=1+1"}, "plan.xlsx")
    cell = openpyxl.load_workbook("plan.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert Path("plan.csv").read_bytes() == b"seat,name\r\n1,'=1+1\r\n2,\r\n"


def test_a_seating_edited_by_hand():
    problem = sw.Seating(layout={"grid": [2, 2]}, guests=["Ann Lee", "007", "=1+1"])
    edited = stored("Final plan\n\nNotes;Guest;SEAT\nlate; ann  lee;a1\n;7;B2\n;=1+1;A2\n;;B1\n")
    assert sw.load_solution(problem, edited) == {"A1": "Ann Lee", "B2": "007", "A2": "=1+1"}
    renamed = stored("Desk,Pupil\nA1,007\n")
    assert "--seat-column" in fault(sw.load_solution, problem, renamed)
    assert sw.load_solution(problem, renamed, seat_column="desk", name_column="pupil") == {"A1": "007"}
    twice = stored("seat,name\nA1,007\na1,Ann Lee\n")
    assert "row 3: seat A1 is filled in row 2 too" in fault(sw.load_solution, problem, twice)


def test_an_open_tables_name_stands_for_its_next_free_seat():
    problem = sw.Seating(layout={"tables": [{"seats": 2, "shape": "open", "count": 2}]}, guests=["Ann", "Bo", "Cy"])
    plan = sw.load_solution(problem, stored("seat,name\nT1,Ann\nt2,Bo\nT1.1,Cy\n"))
    assert plan == {"T1.2": "Ann", "T2.1": "Bo", "T1.1": "Cy"}
    assert "row 4: table T1 is full" in fault(sw.load_solution, problem, stored("seat,name\nT1,Ann\nT1,Bo\nT1,Cy\n"))


def test_solutions_of_a_later_format_are_refused():
    queens = sw.Queens(n=1)
    sw.save_solution(queens, [0], "plan.xlsx")
    book = openpyxl.load_workbook("plan.xlsx")
    book.custom_doc_props["Seatwise format"].value = "2"
    for path in (stored(book), stored('{"format": 2, "solution": [0]}', "plan.json")):
        assert "upgrade Seatwise" in fault(sw.load_solution, queens, path)


@pytest.mark.parametrize("suffix", [".json", ".csv", ".xlsx"])
def test_solutions_of_format_1_still_open(suffix):
    solution = sw.load_solution(sw.load(STORED / "classroom.yaml"), STORED / f"classroom-solution{suffix}")
    assert solution == {"A1": "No", "A2": "NA", "B1": "007", "B4": "Ayşe"}
