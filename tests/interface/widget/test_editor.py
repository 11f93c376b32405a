"""The editor's moves, driven by the messages that the browser sends. test_in_jupyterlab.py has the rest."""

import random
import sys
from collections import Counter

import pytest
from oracles import brute_force, random_queens, random_seating

import seatwise as sw

pytest.importorskip("anywidget")

TRIO = sw.Seating(layout={"grid": [1, 4]}, guests=["Ann", "Bob", "A1"], rules=[sw.Apart(who=["Ann", "Bob"])])


def do(editor, action, source=None, target=None):
    """Send a gesture, and return the message that the user would see."""
    turn = editor._view["turn"]
    editor._handle_custom_msg({"action": action, "source": source, "target": target}, [])
    assert editor._view["turn"] == turn + 1
    assert not editor._view["message"].startswith("That failed")
    return editor._view["message"]


def test_guests_are_seated_swapped_displaced_and_removed():
    editor = sw.edit(TRIO)
    do(editor, "move", "guest:Ann", "seat:A1")
    do(editor, "move", "guest:Bob", "seat:A2")
    assert editor.verdict.status == "broken"
    do(editor, "move", "seat:A1", "seat:A2")
    assert editor.solution == {"A1": "Bob", "A2": "Ann"}
    do(editor, "move", "guest:A1", "seat:A2")
    assert editor.solution == {"A1": "Bob", "A2": "A1"}
    do(editor, "move", "seat:A1", "guest:Ann")
    do(editor, "remove", "seat:A2")
    assert editor.solution == {"A1": "Ann"}


def test_a_pin_holds_against_every_move_until_it_is_pulled():
    editor = sw.edit(TRIO, {"A1": "Ann", "A3": "Bob"})
    do(editor, "pin", "seat:A1")
    for gesture in [
        ("move", "seat:A1", "seat:A2"),
        ("move", "seat:A3", "seat:A1"),
        ("move", "guest:A1", "seat:A1"),
        ("remove", "seat:A1"),
    ]:
        assert do(editor, *gesture) == "Ann on A1 is pinned."
    do(editor, "clear")
    assert editor.solution == {"A1": "Ann"}
    do(editor, "pin", "seat:A1")
    do(editor, "clear")
    assert editor.solution == {}


def test_undo_goes_back_to_the_start_and_no_further():
    editor = sw.edit(TRIO, {"A1": "Ann"})
    do(editor, "move", "seat:A1", "seat:A2")
    do(editor, "remove", "seat:A4")  # changes nothing, so there is nothing to undo
    for _ in range(2):
        do(editor, "undo")
        assert editor.solution == {"A1": "Ann"}


def test_queens_move_swap_and_respect_the_board():
    editor = sw.edit(sw.Queens(board=["Q....", ".....", ".....", ".....", "....."]), [None, 2, 4])
    assert editor.solution == [0, 2, 4, None, None]
    do(editor, "move", "seat:r1c2", "seat:r2c4")
    assert editor.solution == [0, 4, 2, None, None]
    do(editor, "move", "seat:r1c4", "seat:r2c3")
    assert editor.solution == [0, 2, 3, None, None]
    do(editor, "move", "seat:r2c3", "seat:r4c3")
    assert editor.solution == [0, 2, None, None, 3]
    assert "pinned" in do(editor, "move", None, "seat:r0c3")
    assert "part of the problem" in do(editor, "pin", "seat:r0c0")


def test_a_hint_names_a_safe_move_without_making_it():
    editor = sw.edit(sw.Queens(n=4), [1, 3, 0])
    assert "row 3 takes column 2" in do(editor, "hint")
    assert editor.solution == [1, 3, 0, None]


@pytest.mark.parametrize("seed", range(80))
def test_solving_the_rest_keeps_what_is_placed_and_succeeds_whenever_it_can(seed):
    rng = random.Random(seed)
    problem = random_queens(seed, 5) if seed % 4 == 0 else random_seating(seed, scored=seed % 2)
    editor = sw.edit(problem)
    for _ in range(2):
        spots = [spot["key"] for spot in editor._view["spots"]]
        waiting = [key for key in spots if key.startswith("guest:")] or [None]
        do(editor, "move", rng.choice(waiting), rng.choice([key for key in spots if key.startswith("seat:")]))

    def placed(solution):
        """Who is where, an open table being one place."""
        if isinstance(problem, sw.Queens):
            return [(r, c) for r, c in enumerate(solution) if c is not None]
        table = {problem.room.seats[s]: t for t in problem.room.open_tables for s in t}
        return [(table.get(seat, seat), name) for seat, name in solution.items()]

    start = editor.solution
    verdicts = brute_force(problem).values()
    ends = [v for v in verdicts if not Counter(placed(start)) - Counter(placed(v.solution))]
    message = do(editor, "complete")
    if not ends:
        assert editor.solution == start
        assert not message.startswith("Completed")
        return
    assert editor.verdict.status == "valid"
    items = start.items() if isinstance(problem, sw.Seating) else placed(start)
    assert all(editor.solution[place] == who for place, who in items)
    if problem.scored:
        assert "best score" in message
        assert editor.verdict.score == max(v.score for v in ends)


def test_solving_around_pins_moves_the_others():
    editor = sw.edit(TRIO, {"A2": "Ann", "A3": "Bob"})
    assert do(editor, "complete").startswith("Mend this first")
    do(editor, "pin", "seat:A2")
    do(editor, "rearrange")
    assert (editor.solution["A2"], editor.solution["A4"]) == ("Ann", "Bob")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((sw.Model(),), "takes a seating or queens"),
        ((sw.Queens(n=51),), "too large"),
        ((TRIO, {"A1": "Anne"}), "did you mean 'Ann'"),
        ((sw.Queens(n=4), [7]), "off the board"),
    ],
)
def test_what_cannot_be_edited_is_refused(arguments, cause):
    with pytest.raises(sw.InputError, match=cause):
        sw.edit(*arguments)


def test_a_saved_notebook_gets_a_still_picture_beside_the_widget():
    data, _ = sw.edit(TRIO, sw.check(TRIO, {"A1": "Ann"}))._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert "2 to go" in data["text/html"]


def test_a_missing_extra_names_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[widget\]"'):
        sw.edit(TRIO)
