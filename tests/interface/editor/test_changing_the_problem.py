"""Rules, guests and tables that are changed in the editor or on disk, and the questions that it asks."""

import difflib
import json
import os
import re
from pathlib import Path

import pytest
from gestures import answer, do, offers, panels

import seatwise as sw
from seatwise.cli import main
from seatwise.cli.starting import STARTERS
from seatwise.models.seating.rules import RULES

pytest.importorskip("anywidget")

PARTY = """\
# Our party
kind: seating
layout:
  tables:
  - {seats: 3, shape: open, count: 3}   # hired
guests: guests.csv  # from the form

# What matters
rules:
# They fell out
- {rule: apart, who: [Jon Smyth, 007], via: table}
# By the door
- rule: place
  who: [True,
        No]
  at: {table: T3}   # or T2

# On paper
print: {title: Party}
"""
GUESTS = "name,side\nJon Smyth,a\n007,a\nTrue,b\nNo,b\nEve Adams,b\n"
PLAN = {"T1.1": "Jon Smyth", "T2.1": "007", "T2.3": "Eve Adams", "T3.1": "True", "T3.2": "No"}
FILE, SHEET = Path("party.yaml"), Path("guests.csv")


@pytest.fixture
def editor(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FILE.write_text(PARTY)
    SHEET.write_text(GUESTS)
    sw.save_solution(sw.load(FILE), PLAN, "plan.csv")
    return reopened()


def reopened():
    return sw.edit(FILE, save_to="plan.csv")


def edit_on_disk(path, old, new):
    stamp = path.stat().st_mtime_ns
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(stamp + 10**9,) * 2)


def difference():
    return [line for line in difflib.ndiff(PARTY.splitlines(), FILE.read_text().splitlines()) if line[0] in "+-"]


@pytest.mark.parametrize(
    ("gesture", "lines"),
    [
        (
            {"action": "rule", "target": "together", "fields": {"who": ["side: b"], "via": "table", "weight": "2"}},
            ["+ - {rule: together, who: {side: b}, via: table, weight: 2}"],
        ),
        ({"action": "rule", "index": 1, "target": "place", "fields": {"weight": "3"}}, ["+   weight: 3"]),
        ({"action": "remove rule", "index": 0}, ["- - {rule: apart, who: [Jon Smyth, 007], via: table}"]),
        ({"action": "absent", "source": "seat:T2.3"}, ["+ absent: [Eve Adams]"]),
        ({"action": "table", "fields": {"name": "Oak", "seats": "4"}}, ["+   - {name: Oak, seats: 4}"]),
    ],
)
def test_a_change_touches_only_its_own_lines_and_can_be_undone(editor, gesture, lines):
    do(editor, **gesture)
    assert difference() == lines
    assert (editor.problem, editor.solution) == (sw.load(FILE), reopened().solution)
    do(editor, "undo")
    assert (FILE.read_text(), editor.solution, reopened().solution) == (PARTY, PLAN, PLAN)
    do(editor, "redo")
    assert difference() == lines
    assert sorted(map(str, Path().iterdir())) == ["guests.csv", "party.yaml", "plan.csv"]


def test_a_problem_that_was_loaded_is_changed_in_its_file_and_any_other_in_memory(editor):
    do(loose := sw.edit(editor.problem.replace(absent=["No"])), "remove rule", index=0)
    assert (len(loose.problem.rules), loose.problem.absent, FILE.read_text()) == (1, ("No",), PARTY)
    do(sw.edit(sw.load(FILE)), "remove rule", index=0)
    assert len(sw.load(FILE).rules) == 1


def test_a_json_file_stays_as_save_wrote_it(editor):
    editor.problem.save("party.json")
    do(sw.edit("party.json"), "absent", "guest:007")
    assert json.loads(Path("party.json").read_text()) == editor.problem.replace(absent=["007"]).to_dict()


def test_tables_are_renamed_resized_and_removed_and_everyone_else_stays_put(editor):
    do(editor, "pin", "seat:T3.2")
    do(editor, "table", index=2, fields={"name": "Door"})
    assert "at: {table: Door}" in FILE.read_text() and "# hired" in FILE.read_text()
    assert editor.solution.pinned == {"Door.2"}
    do(editor, "table", index=1, fields={"seats": "2"})
    assert "Jon Smyth has no seat now" in do(editor, "remove table", index=0)
    assert editor.solution == {"T2.1": "007", "T2.2": "Eve Adams", "Door.1": "True", "Door.2": "No"}
    assert editor.solution == reopened().solution


def test_removing_a_numbered_table_renames_no_other(editor):
    do(editor, "remove table", index=1)
    assert [table.name for table in sw.load(FILE).room.tables] == ["T1", "T3"]


def test_moving_a_table_makes_a_floor_plan_and_never_an_overlap(editor):
    def places():
        return sw.load(FILE).layout.tables[0].at

    do(editor, "shift table", index=1, offset=[0, 400])
    (x, y), (u, v), (_, w) = first = places()
    assert x < u and y == w < v and editor.solution == PLAN
    assert "overlap" in do(editor, "table", index=1, fields={"x": str(x), "y": str(y)})
    do(editor, "shift table", index=0, offset=[-100, 0])
    assert places()[1:] == first[1:] and places()[0][0] < x


@pytest.mark.parametrize(
    ("gesture", "words"),
    [
        ({"action": "rule", "target": "apart", "fields": {"who": ["Eve", "No"]}}, "Who: unknown guest 'Eve'; did you"),
        ({"action": "rule", "target": "apart", "fields": {"who": ["No", "side: a"]}}, "either names or groups"),
        ({"action": "rule", "target": "apart", "fields": {"met": "../plan.csv"}}, "only the files that the problem"),
        ({"action": "rule", "target": "affinity", "fields": {"pairs": "../x.csv"}}, "only the files that the problem"),
        ({"action": "rule", "target": "place", "fields": {"at": ["{plan: x.csv}"]}}, "only the files that the problem"),
        ({"action": "table", "index": 0, "fields": {"name": "T2"}}, "Two tables are named"),
        ({"action": "table", "index": 0, "fields": {"seats": "many"}}, "Seats: expected"),
        ({"action": "remove table", "index": 2}, "does not fit rule 1 (place: "),
        ({"action": "remove rule", "index": 2}, "no such rule"),
    ],
)
def test_a_change_that_will_not_do_is_refused_with_its_reason(editor, gesture, words):
    assert words in do(editor, **gesture)
    assert (FILE.read_text(), editor.solution) == (PARTY, PLAN)


def test_a_guest_who_is_absent_can_come_after_all(editor):
    do(editor, "absent", "guest:007")
    assert [guest["name"] for guest in panels(editor)["guests"] if guest["marked"]] == ["007"]
    do(editor, "present", "guest:007")
    assert editor.verdict.unseated == ("007",)


def test_a_change_on_disk_is_told_and_the_plan_is_kept(editor):
    version = editor._view["version"]
    edit_on_disk(SHEET, "Eve Adams,b", "Zed,a")
    assert "changed on disk" in do(editor, "remove", "seat:T1.1", version=version)
    assert all(words in editor._view["notices"] for words in ("New: Zed.", "No longer on the list: Eve Adams."))
    edit_on_disk(FILE, "rules:", "rules: [")
    do(editor, "look")
    assert "party.yaml, line" in editor._view["questions"][0]["text"]
    edit_on_disk(FILE, "rules: [", "rules:\n- {rule: differ}")
    assert do(editor, "look") == "party.yaml changed on disk. The plan is kept."
    assert "1 rule new or changed" in editor._view["notices"]
    assert editor.solution == {seat: name for seat, name in PLAN.items() if name != "Eve Adams"}
    do(editor, "undo")
    assert "differ" in FILE.read_text()


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "offer"),
    [
        ("Eve Adams", "Eva Adams", "Yes, Eva Adams keeps the seat and the pin"),
        ("Jon Smyth", "John Smith", "It is spelt"),
    ],
)
def test_a_guest_whose_name_is_corrected_keeps_seat_and_pin(editor, old, new, offer, is_open):
    seat = next(seat for seat, name in PLAN.items() if name == old)
    do(editor, "pin", f"seat:{seat}")
    edit_on_disk(SHEET, old, new)
    do(editor := editor if is_open else reopened(), "look")
    answer(editor, offer)
    for own in editor, reopened():
        assert (own.solution, own.solution.pinned, own.verdict.status) == (PLAN | {seat: new}, {seat}, "valid")


def test_a_deleted_guest_whom_a_rule_names_can_be_marked_absent(editor):
    edit_on_disk(SHEET, "Jon Smyth,a\n", "")
    answer(editor := reopened(), "Mark them absent")
    assert (sw.load(FILE).absent, editor.verdict.status) == (("Jon Smyth",), "valid")


def test_a_plan_that_something_else_wrote_is_offered(editor):
    edit_on_disk(Path("plan.csv"), "Eve Adams", "")
    do(editor, "look")
    assert editor.solution == PLAN
    answer(editor, "Open that plan")
    assert editor.verdict.unseated == ("Eve Adams",) and not offers(editor)


def test_a_sheet_of_replies_leads_by_questions_to_a_plan(tmp_path):
    rows = [
        f"Guest {letter * 3},{'no' if letter in 'abc' else 'yes'},{'Kim' * (letter == 'd')}"
        for letter in "abcdefghijklmn"
    ]
    (sheet := tmp_path / "replies.csv").write_text("\n".join(["Name,Coming?,Plus one", *rows]))
    editor = sw.edit(sheet)
    for offer in "Those who said yes", "Yes, seat them too", "2 round tables of 8":
        answer(editor, offer)
    do(editor, "complete")
    assert (editor.verdict.status, len(editor.solution), len(editor.problem.rules)) == ("valid", 12, 1)
    assert sw.edit(sheet).problem == sw.load(tmp_path / "replies.yaml") == editor.problem


def test_the_plan_is_never_saved_over_the_problem_or_a_sheet(editor):
    for path in FILE, SHEET:
        with pytest.raises(sw.InputError, match="a file of its own"):
            sw.edit(FILE, save_to=path)


@pytest.mark.parametrize("starter", [name for name in STARTERS if name != "queens"])
def test_every_rule_of_every_starter_comes_back_from_its_form_the_same(starter, tmp_path):
    main(["new", starter, "--output", str(path := tmp_path / "problem.yaml")])
    editor, comments = sw.edit(path), [line for line in path.read_text().splitlines() if line.lstrip().startswith("#")]
    rules = editor.problem.rules
    assert panels(editor)["ruleForms"].keys() == RULES.keys()
    for rule in panels(editor)["rules"]:
        assert do(editor, "rule", target=rule["kind"], fields=rule["values"]) == "The rule is added."
        do(editor, "remove rule", index=0)
    assert sw.load(path).rules == rules
    assert [line for line in path.read_text().splitlines() if line.lstrip().startswith("#")] == comments


def opened_with(old, new):
    FILE.write_text(PARTY.replace(old, new))
    return reopened()


@pytest.mark.parametrize(
    ("old", "new", "gesture"),
    [
        ("[True,\n", "[True,  # left ear\n", {"index": 1, "fields": {"who": ["No", "True", "007"]}}),
        ("[True,\n", "[True,\n        # late\n", {"index": 1, "fields": {"who": ["No"]}}),
        (
            "[Jon Smyth, 007], via: table}",
            "&foes [Jon Smyth, 007]}\n- {rule: near, who: *foes, max: 1}",
            {"index": 0, "fields": {"who": ["No"]}},
        ),
        (
            PARTY[PARTY.index("rules:") : PARTY.index("# On")],
            "rules: [\n  {rule: differ},  # a\n  {rule: share}  # b\n]\n",
            {"target": "apart"},
        ),
        (
            "- {seats: 3, shape: open, count: 3}",
            "-   seats: 3\n      shape: open\n      count: 3",
            {"action": "table", "index": 1, "fields": {"seats": "4"}},
        ),
        ("\n", "\r\n", {"action": "table", "index": 0, "fields": {"name": "null: #1"}}),
    ],
)
def test_comments_survive_in_every_style(editor, old, new, gesture):
    editor = opened_with(old, new)
    comments, rules = re.findall("# .*", FILE.read_text()), editor.problem.rules
    assert do(editor, **{"action": "rule"} | gesture).endswith(("is changed.", "is added."))
    assert sorted(re.findall("# .*", FILE.read_text())) == sorted(comments)
    assert sum(rule not in rules for rule in sw.load(FILE).rules) == ("action" not in gesture)


def test_a_table_is_not_removed_if_a_rule_would_then_mean_another(editor):
    editor = opened_with("{table: T3}", "{table: {min: 2, max: 2}}")
    assert "it would mean other seats" in do(editor, "remove table", index=0)


def test_guests_whose_seats_go_by_a_slip_on_disk_return_with_them(editor):
    do(editor, "pin", "seat:T3.2")
    edit_on_disk(FILE, "seats: 3", "seats: 1")
    assert "Eve Adams and No have no seat now" in do(editor, "look")
    edit_on_disk(FILE, "seats: 1", "seats: 3")
    do(editor, "look")
    assert (editor.solution, editor.solution.pinned) == (PLAN, {"T3.2"})


def test_coming_after_all_is_about_one_round(editor):
    FILE.write_text(PARTY + "rounds: 3\nabsent: {1: [No], 3: [No]}\n")
    do(editor := sw.edit(FILE), "present", "guest:No", round="3")
    assert dict(editor.problem.absent_in) == {"1": ("No",)}


@pytest.mark.parametrize(
    ("rule", "offer"),
    [("{rule: affinity, pairs: pairs.csv}", "Mark them absent"), ("{rule: apart, who: {side: c}}", "Remove that rule")],
)
def test_the_editor_opens_whichever_way_a_rule_names_a_deleted_guest(editor, rule, offer):
    Path("pairs.csv").write_text("a,b,points\nZed,No,1\n")
    answer(editor := opened_with("rules:\n", f"rules:\n- {rule}\n"), offer)
    assert editor.solution == PLAN


def test_a_sheets_own_problem_is_not_passed_over_for_a_typo(editor):
    Path("guests.yaml").write_text("guests: guests.csv\nrules: [")
    with pytest.raises(sw.InputError, match=r"guests\.yaml, line 2"):
        sw.edit(SHEET)
