"""The editor's moves, driven by the messages that the browser sends. test_in_jupyterlab.py has the rest."""

import random
import sys
from collections import Counter

import pytest
from gestures import do
from oracles import brute_force, random_queens, random_seating

import seatwise as sw

pytest.importorskip("anywidget")

TRIO = sw.Seating(layout={"grid": [1, 4]}, guests=["Ann", "Bob", "A1"], rules=[sw.Apart(who=["Ann", "Bob"])])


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


def test_redo_follows_undo_until_something_else_changes():
    editor = sw.edit(TRIO, {"A1": "Ann"})
    do(editor, "move", "seat:A1", "seat:A2")
    do(editor, "undo")
    assert do(editor, "redo") == "Moved Ann to A2."
    do(editor, "undo")
    do(editor, "move", "seat:A1", "seat:A3")
    do(editor, "redo")
    assert editor.solution == {"A3": "Ann"}


def test_nobody_loses_a_seat_without_a_word():
    editor = sw.edit(TRIO, {"A1": "Ann", "A3": "Bob"})
    assert do(editor, "move", "guest:A1", "seat:A3") == "Bob has no seat now. Moved A1 to A3."
    assert do(editor, "remove", ["seat:A1", "seat:A3", "guest:Bob"]) == "Ann and A1 have no seat now."


def families(shape):
    names = ["a1", "a2", "a3", "b1", "b2", "b3", "c1", "d1"]
    guests = [{"name": name, "clan": name[0]} for name in names]
    layout = {"tables": [{"seats": 5, "count": 2, "shape": shape}]}
    problem = sw.Seating(layout=layout, guests=guests, rules=[sw.Together(by="clan", via="table")])
    plan = dict(zip(problem.room.seats, [*names[:3], None, None, *names[3:]], strict=True))
    return sw.edit(problem, plan), [f"seat:{seat}" for seat in problem.room.seats]


@pytest.mark.parametrize("shape", ["open", "round"])
def test_a_party_dropped_on_another_changes_places_with_it(shape):
    editor, seats = families(shape)
    do(editor, "move", seats[:3], seats[7])
    assert list(editor.solution.values()) == ["b1", "b2", "b3", "a1", "a2", "a3", "c1", "d1"]


def test_a_group_takes_an_open_tables_empty_seats_first_and_is_refused_where_it_cannot_fit():
    editor, seats = families("open")
    do(editor, "move", seats[8:], seats[0])
    assert list(editor.solution.values()) == ["a1", "a2", "a3", "c1", "d1", "b1", "b2", "b3"]
    do(editor, "pin", seats[:3])
    assert do(editor, "move", seats[5:8], seats[4]) == "There is room for 2 guests there, and these are 3."


@pytest.mark.parametrize("seed", range(60))
def test_a_group_arrives_whole_and_only_newcomers_cost_anyone_a_seat(seed):
    rng, problem = random.Random(seed), random_seating(seed)
    seats, roster = problem.room.seats, problem.roster
    heads = [name for name, copies in zip(roster.names, roster.copies, strict=True) for _ in range(copies)]
    start = dict(zip(rng.sample(seats, len(seats)), heads[rng.randrange(2) :], strict=False))
    editor = sw.edit(problem, start)
    pinned, sources = list(start)[:1], list(start)[1:3]
    waiting = editor.verdict.unseated[:1]
    do(editor, "pin", [f"seat:{seat}" for seat in pinned])
    group = [*(f"seat:{seat}" for seat in sources), *(f"guest:{name}" for name in waiting)]
    message = do(editor, "move", group, f"seat:{rng.choice(seats)}")
    before, after = Counter(start.values()), Counter(editor.solution.values())
    assert all(editor.solution[seat] == start[seat] for seat in pinned)
    if "pinned" in message or "There is room" in message:
        assert editor.solution == start
        return
    assert after >= Counter([*map(start.get, sources), *waiting])
    assert after <= Counter(heads)
    assert after == before or waiting
    assert all(name in message for name in before - after)


def test_every_guest_who_waits_has_a_card_to_be_found():
    crowd = sw.Seating(layout={"grid": [1, 301]}, guests=[f"G{number}" for number in range(301)])
    assert sum(spot["key"].startswith("guest:") for spot in sw.edit(crowd)._view["spots"]) == 301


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
    assert "a queen on row 3, column 2" in do(editor, "hint")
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


def test_a_front_end_without_widgets_gets_a_still_picture():
    data, _ = sw.edit(TRIO, sw.check(TRIO, {"A1": "Ann"}))._repr_mimebundle_()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert "2 to go" in data["text/html"]


def test_a_missing_extra_names_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[widget\]"'):
        sw.edit(TRIO)
