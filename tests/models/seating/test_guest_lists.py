"""Replies, head counts, companions and namesakes, and the notes that tell of them."""

from pathlib import Path

import pytest

import seatwise as sw

REPLIES = """Name,RSVP,Party size,Plus one,Meal
Ann Lee,Accepted,2,Tom Fox,fish
Bo Ito,Declined,lots,,beef
Cy Roy,accepted,3,,vegan
Di Oz,Accepted,,,fish
Ed Orr,Accepted,0,,
"""


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def seating(content, rules=(), **options):
    Path("list.csv").write_text(content, "utf-8")
    problem = sw.Seating(layout={"grid": [1, 9]}, guests={"file": "list.csv", **options}, rules=rules)
    problem.save("saved.json")
    assert sw.load("saved.json") == problem
    return problem


def names(content, **options):
    return "|".join(seating(content, **options).roster.names)


def noted(problem, *words):
    return [note for note in problem.notes if all(word in note for word in words)]


def test_a_reply_export():
    rules = [{"rule": "together", "by": "party"}, {"rule": "place", "who": {"meal": "beef"}, "at": "A1"}]
    problem = seating(REPLIES, rules, where={"rsvp": "accepted"}, heads_column="party size", plus_column="plus one")
    assert [(guest.name, guest["party"], guest["meal"]) for guest in problem.guests] == [
        ("Ann Lee", "Ann Lee", "fish"),
        ("Tom Fox", "Ann Lee", None),
        ("Cy Roy", "Cy Roy", "vegan"),
        *((name, "Cy Roy", None) for name in ("Cy Roy +1", "Cy Roy +2")),
        ("Di Oz", "Di Oz", "fish"),
    ]
    assert problem.absent == ("Bo Ito", "Ed Orr")
    assert len(problem.notes) == 3
    assert noted(problem, "row 3: `where`", "'Declined'", "'Bo Ito'") and noted(problem, "count of 0", "'Ed Orr'")
    assert noted(problem, "3 companions", "'Tom Fox' (row 2)")


@pytest.mark.parametrize(
    ("where", "coming"),
    [
        ({"will_come": ["yes", "y"]}, "Ann|Di"),
        ({"Will come": {"not": "no"}}, "Ann|Cy|Di"),
        ({"will come": {"blank": False}, "age": {"min": 18}}, "Ann|Bo"),
        ({"name": {"not": "Ann"}}, "Bo|Cy|Di"),
    ],
)
def test_where_is_a_selector_on_any_column(where, coming):
    assert (
        names("name,Will come,age\nAnn,Yes,30\nBo,no,40\nCy,,50\nDi,y,9\n", where=where, traits=[], ignore="will come")
        == coming
    )


@pytest.mark.parametrize(
    ("cell", "companions"),
    [
        *((cell, "") for cell in ("", "0", "No", "no thanks", "No, just me", "-", "n/a", "FALSE", "None.")),
        *((cell, "Ann +1") for cell in ("1", "+1", "1.0", "Yes", "TRUE", "x", "Guest", "TBD", "Yes, my wife", "one")),
        ("2 guests", "Ann +1|Ann +2"),
        ("Yes - Tom Fox", "Tom Fox"),
        ("No Min-ji", "No Min-ji"),
        ("Tom Fox, Jo & Al and guest", "Tom Fox|Jo|Al|Ann +4"),
    ],
)
def test_companions_as_people_write_them(cell, companions):
    assert names(f'name,with\nAnn,"{cell}"\n', plus_column="with") == f"Ann|{companions}".rstrip("|")


def test_companions_who_clash():
    assert names('name,with\n"Lee, Ann","Lee, Bo"\n', plus_column="with") == "Lee, Ann|Lee, Bo"
    problem = seating("name,with\nAnn,Bo\nBo,Ann\nCy,Sam\nDi,Sam\n", plus_column="with")
    assert problem.roster.names == ["Ann", "Bo", "Cy", "Sam (Cy)", "Di", "Sam (Di)"]
    assert noted(problem, "'Bo' also has row 3")


def test_the_sheets_own_party_is_kept_unless_it_is_the_head_count():
    assert seating("name,n,Party\nAnn,2,Ash\n", heads_column="n", traits=[]).guests[1]["party"] == "Ash"
    assert seating("name,Party\nAnn,2\n", heads_column="party").guests[1]["party"] == "Ann"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("name,n\nAnn,1.5\n", {"heads_column": "n"}, "row 2: '1.5' is no head count"),
        ("name,n\nAnn,-1\n", {"plus_column": "n"}, "row 2: '-1' does not say who"),
        ("name,n\nAnn,2 adults + 1 child\n", {"plus_column": "n"}, "row 2: .* does not say who"),
        ("name,n\nAnn,999999999\n", {"heads_column": "n"}, "more than 100,000 guests"),
        ("name,n\nAnn,2\nAnn +1,1\n", {"heads_column": "n"}, "row 2: the companion .* in row 3"),
        ("name,rsvp\nAnn,yes\n", {"where": {"rsvp": "yess"}}, "where.rsvp: .*did you mean 'yes'"),
        ("name,rsvp\nAnn,yes\n", {"where": {"rspv": "yes"}}, "unknown column 'rspv'"),
        ("name,home\nAnn,Ash\nAnn,ash\n", {"duplicates_by": "home"}, "duplicates: last"),
        ("name,n\nAnn,y\nAnn,n\n", {"duplicates": "copies", "traits": [], "where": {"n": "y"}}, "different traits"),
    ],
)
def test_faults(content, options, message):
    with pytest.raises(sw.InputError, match=message):
        seating(content, **options)


def test_a_form_sent_twice():
    content = "name,coming,meal\nAnn,yes,fish\nBo,yes,beef\nCy,no,\nAnn,yes,vegan\nBo,no,\nCy,yes,fish\n"
    problem = seating(content, duplicates="last", where={"coming": "yes"})
    assert [(guest.name, guest["meal"]) for guest in problem.guests] == [("Ann", "vegan"), ("Cy", "fish")]
    assert problem.absent == ("Bo",) and noted(problem, "3 rows left out for a later one", "'Bo' (row 3)")
    content = "name,home\nAnn,Ash\nAnn,Oak\nAnn,Ash\n"
    assert names(content, duplicates="last", duplicates_by="home") == "Ann (Ash)|Ann (Oak)"


def test_no_cancellation_renumbers_namesakes():
    options = {"duplicates_by": "home", "heads_column": "n", "traits": []}
    before = seating("name,home,n\nAnn,Ash,1\nAnn,Oak,2\n", **options)
    sw.save_solution(before, {"A1": "Ann (Ash)", "A5": "Ann (Oak)", "A6": "Ann (Oak) +1"}, "plan.csv")
    declined = seating("name,home,n\nAnn,Ash,0\nAnn,Oak,2\n", **options)
    seating("name,home,n\nAnn,Oak,2\n", **options)
    for after, ann in ((declined, "Ann (Oak)"), (sw.load("saved.json"), "Ann")):
        repair = sw.repair(after, sw.load_solution(after, "plan.csv"))
        assert (repair.solution, repair.cancelled) == ({"A5": ann, "A6": f"{ann} +1"}, ("Ann (Ash)",))


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Zoë Łada", "Zoe Lada", True),
        ("Ann Lee", "Lee, Ann", True),
        ("Bo O'Dea", "Bo O’Dea", True),
        ("Min-jun J. Kim", "Min Jun J Kim", True),
        ("Ann", "Anna", False),
        ("Row 1 seat 2", "Row 2 seat 1", False),
        ("かき", "がき", False),
    ],
)
def test_names_that_may_be_one(first, second, alike):
    problem = seating(f'name\n"{first}"\n"{second}"\n')
    assert len(problem.guests) == 2
    assert len(problem.notes) == len(noted(problem, "list.csv, row 3", repr(first), repr(second))) == alike
    assert len(sw.load("saved.json").notes) == alike


@pytest.mark.parametrize(
    ("values", "alike"),
    [
        ("gluten-free|Gluten free", True),
        ("Café|cafe", True),
        ("vegetarian|Vegetarian|vegtarian", True),
        ("fish|Fish", False),
        ("A+|A-|A|1.5|15|-1|1|C#|C++", False),
        ("male|male|female|Group A|Group A|Group AB", False),
    ],
)
def test_trait_values_that_may_be_one(values, alike):
    problem = seating("name,t\n" + "".join(f"g{n},{value}\n" for n, value in enumerate(values.split("|"))))
    assert len(problem.notes) == len(noted(problem, "one value of 't'")) == alike


def test_many_notes_of_a_kind_are_cut_short():
    problem = seating("name\n" + "".join(f"Ann {n}\nÄnn {n}\n" for n in range(500)))
    assert (len(problem.notes), problem.notes[-1]) == (21, "list.csv: and 480 more like these")


@pytest.mark.parametrize(
    ("content", "mend"),
    [
        ("Ann\nBo\n", "add a first row, `name`"),
        ("Ann,red\nBo,blue\n", "add a first row of titles"),
        ("Class,Pupil\n5b,Ann\n", "name_column: Pupil"),
    ],
)
def test_the_mend_for_a_missing_name_column_loses_nobody(content, mend):
    with pytest.raises(sw.InputError) as caught:
        seating(content)
    assert mend in caught.value.cause
    assert ("name_column" in caught.value.cause) == ("name_column" in mend)


@pytest.mark.parametrize(
    ("cell", "companions"),
    [
        ("My wife, Jane", "|Jane"),
        ("my partner Émile and my child", "|Émile|Ann +2"),
        ("Jane (vegan, no nuts and no soy), Tom", "|Jane (vegan, no nuts and no soy)|Tom"),
        ("John Smith, Jr., Ivy", "|John Smith, Jr.|Ivy"),
        ("Me and Tom", "|Tom"),
        ("I will come alone", ""),
        ("Nein, danke", ""),
        ("Will Solo", "|Will Solo"),
    ],
)
def test_words_round_a_name_invent_nobody(cell, companions):
    assert names(f'name,plus\nAnn,"{cell}"\n', plus_column="plus") == "Ann" + companions


@pytest.mark.parametrize("cell", ["I don't know yet", "Sorry about this", "We would like a cot"])
def test_a_sentence_is_no_companion(cell):
    with pytest.raises(sw.InputError, match=r"row 2: .* does not say who comes along"):
        seating(f"name,plus\nAnn,{cell}\n", plus_column="plus")


def test_a_blank_party_keeps_a_host_with_their_companions():
    problem = seating("name,Party,n\nAnn,,2\nBo,Lee,2\nCy,,1\n", heads_column="n")
    assert [guest["party"] for guest in problem.guests] == ["Ann", "Ann", "Lee", "Lee", None]


def test_a_couple_on_one_seat_is_a_doubt():
    content = "name,n\nAnn & Bo Lee,2\nThe Kay family,3\nSandy Anders,1\nCy (R&D),1\n"
    with pytest.raises(
        sw.InputError, match=r"several people.*'Ann & Bo Lee' \(row 2\) and 'The Kay family' \(row 3\)\."
    ):
        seating(content)
    assert len(seating(content, heads_column="n").guests) == 7


def test_numbers_in_full_width_or_with_an_exponent():
    assert names("name,age\nAnn,９\nBo,1.2E+01\nCy,1E1\nDi,13\n", where={"age": {"max": 12}}, ignore="age") == "Ann|Bo"
