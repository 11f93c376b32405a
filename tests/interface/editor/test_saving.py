"""The editor's file: what it keeps, what it drops aloud, and what it never overwrites."""

import json

import pytest
from gestures import do, spots

import seatwise as sw
from seatwise.models.storage.solutions import SUFFIXES

pytest.importorskip("anywidget")

ROW = sw.Seating(layout={"grid": [1, 5]}, guests=["Ann", "=Bob", "007", {"name": "Di", "copies": 2}])
PLAN = {"A1": "Ann", "A2": "=Bob", "A3": "007", "A4": "Di", "A5": "Di"}
every_format = pytest.mark.parametrize("suffix", SUFFIXES)


def pinned(editor):
    return [spot["key"].removeprefix("seat:") for spot in spots(editor) if spot.get("pinned")]


@every_format
def test_moves_pins_and_undoing_outlive_the_editor(suffix, tmp_path):
    path = tmp_path / f"plan{suffix}"
    editor = sw.edit(ROW, PLAN, save_to=path)
    assert not path.exists()
    for gesture in [("move", "seat:A1", "seat:A5"), ("pin", ["seat:A2", "seat:A5"]), ("remove", "seat:A1"), ("undo",)]:
        do(editor, *gesture)
        assert sw.load_solution(ROW, path) == editor.solution
    again = sw.edit(ROW, PLAN, save_to=path)
    assert (again.solution, pinned(again)) == (PLAN | {"A1": "Di", "A5": "Ann"}, ["A2", "A5"])
    assert not again._view["notices"]
    do(again, "remove", "seat:A1")
    assert list(tmp_path.iterdir()) == [path]


@every_format
def test_queens_are_kept_as_far_as_they_fit_a_new_board(suffix, tmp_path):
    path = tmp_path / f"plan{suffix}"
    do(sw.edit(sw.Queens(n=5), [0, 2, 4, None, 3], save_to=path), "pin", ["seat:r0c0", "seat:r1c2"])
    assert pinned(sw.edit(sw.Queens(n=5), save_to=path)) == ["r0c0", "r1c2"]
    smaller = sw.edit(sw.Queens(board=[".Q..", "....", "....", "...."]), save_to=path)
    assert (smaller.solution, pinned(smaller)) == ([1, 2, None, None], ["r0c1", "r1c2"])
    for remark in ("r0c0 gives way", "r2c4 is off the board", "r4c3 is off the board"):
        assert remark in smaller._view["notices"]


@every_format
def test_a_changed_problem_keeps_what_fits_and_the_old_file(suffix, tmp_path):
    path = tmp_path / f"plan{suffix}"
    do(sw.edit(ROW, PLAN, save_to=path), "pin", ["seat:A1", "seat:A3", "seat:A5"])
    old = path.read_bytes()
    editor = sw.edit(ROW.replace(guests=["007", "Di", "Eve"], absent=["=Bob"]), save_to=path)
    assert (editor.solution, pinned(editor)) == ({"A3": "007", "A5": "Di"}, ["A3", "A5"])
    for remark in ("Ann (A1, pinned) is no longer on the list", "=Bob (A2) is absent", "Di (A4) has enough seats"):
        assert remark in editor._view["notices"]
    shorter = sw.edit(ROW.replace(layout={"grid": [1, 4]}, guests=ROW.guests[1:]), save_to=path)
    assert "Di (A5, pinned) has no seat now, as that seat is gone" in shorter._view["notices"]
    assert path.read_bytes() == old
    do(editor, "move", "guest:Eve", "seat:A1")
    assert f"copied to plan.old1{suffix}" in editor._view["notices"]
    assert (tmp_path / f"plan.old1{suffix}").read_bytes() == old


def test_a_name_whose_capitals_were_mended_keeps_its_seat(tmp_path):
    (path := tmp_path / "plan.yaml").write_text("solution: {a2: ANN}\npinned: [a2]\n")
    editor = sw.edit(ROW, save_to=path)
    assert (editor.solution, pinned(editor)) == ({"A2": "Ann"}, ["A2"])


def test_what_others_wrote_into_the_file_is_copied_first(tmp_path):
    path, typed = tmp_path / "plan.csv", "Seat;Name;Pinned;Meal\r\na1;ann;x;fish\r\nA2;=Bob;no;\r\n".encode("utf-8-sig")
    path.write_bytes(typed)
    first, second = sw.edit(ROW, save_to=path), sw.edit(ROW, save_to=path)
    assert (first.solution, pinned(first)) == ({"A1": "Ann", "A2": "=Bob"}, ["A1"])
    do(first, "move", "seat:A2", "seat:A3")
    do(second, "move", "seat:A2", "seat:A4")
    assert (tmp_path / "plan.old1.csv").read_bytes() == typed
    assert sw.load_solution(ROW, tmp_path / "plan.old2.csv") == first.solution
    assert sw.load_solution(ROW, path) == second.solution


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("plan.json", '{"solution": {"A1": ', "plan.json"),
        ("plan.json", json.dumps(ROW.to_dict()), "a problem, not a solution"),
        ("plan.json", '{"format": 99, "solution": {}}', "format"),
        ("plan.yaml", "solution: {A1: Ann}\npinned: A1\n", "expected a list of seats"),
        ("plan.txt", "", "end the name in"),
        ("gone/plan.json", None, "no such folder"),
    ],
)
def test_a_file_that_will_not_do_is_refused_and_left_alone(name, text, cause, tmp_path):
    path = tmp_path / name
    if text is not None:
        path.write_text(text)
    with pytest.raises(sw.InputError, match=cause):
        sw.edit(ROW, save_to=path)
    assert text is None or path.read_text() == text


def test_a_failed_save_is_said_and_tried_again(tmp_path, monkeypatch):
    folder = tmp_path / "stick"
    folder.mkdir()
    monkeypatch.chdir(folder)
    editor = sw.edit(ROW, PLAN, save_to="plan.json")
    monkeypatch.chdir(tmp_path)
    folder.rmdir()
    do(editor, "remove", "seat:A1")
    assert editor._view["saving"][1].startswith("Not saved: plan.json cannot be written")
    folder.mkdir()
    do(editor, "remove", "seat:A1")
    assert editor._view["saving"] == ["on", "Saved to plan.json."]
    assert sw.load_solution(ROW, folder / "plan.json") == editor.solution != PLAN


@pytest.mark.parametrize("gesture", [("clear",), ("rearrange",), ("remove", [f"seat:A{n}" for n in (2, 3, 4, 5)])])
def test_a_plan_that_is_given_up_is_copied_first(gesture, tmp_path):
    problem, path = ROW.replace(rules=[sw.Place(who="007", at="A2", weight=1)]), tmp_path / "plan.csv"
    do(editor := sw.edit(problem, PLAN, save_to=path), "pin", "seat:A1")
    do(editor, *gesture)
    assert "copied to plan.old1.csv" in editor._view["notices"]
    assert sw.load_solution(problem, tmp_path / "plan.old1.csv") == PLAN != sw.load_solution(problem, path)


def test_pins_pass_between_the_editor_and_a_repair():
    do(editor := sw.edit(ROW, PLAN), "pin", "seat:A2")
    apart = ROW.replace(rules=[sw.Apart(who=["Ann", "=Bob"])])
    mended = sw.repair(apart, editor.solution, backend="python-constraint")
    assert mended.solution["A2"] == "=Bob" and pinned(sw.edit(apart, mended)) == ["A2"]
