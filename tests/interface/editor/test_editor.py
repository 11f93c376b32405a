"""The editor's moves, driven by the messages that the browser sends. test_in_jupyterlab.py has the rest."""

import base64
import itertools
import random
import re
import sys
import time
from collections import Counter

import pytest
from gestures import answer, do, offers, panels, settle, spots
from oracles import brute_force, random_queens, random_seating

import seatwise as sw
from seatwise.pictures import VIEWS, page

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
    if any(words in message for words in ("pin", "There is room", "give way", "would split")):
        assert editor.solution == start
        return
    assert after >= Counter([*map(start.get, sources), *waiting])
    assert after <= Counter(heads)
    assert after == before or waiting
    assert all(name in message for name in before - after)


def test_every_guest_who_waits_has_a_card_to_be_found():
    crowd = sw.Seating(layout={"grid": [1, 301]}, guests=[f"G{number}" for number in range(301)])
    assert sum(spot["key"].startswith("guest:") for spot in spots(sw.edit(crowd))) == 301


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
        keys = [spot["key"] for spot in spots(editor)]
        waiting = [key for key in keys if key.startswith("guest:")] or [None]
        do(editor, "move", rng.choice(waiting), rng.choice([key for key in keys if key.startswith("seat:")]))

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


def clans(shape, *tables):
    """Each table is a string: a letter is a guest of that clan, and a dot an empty seat."""
    layout = sw.Layout(tables=[{"seats": len(table), "shape": shape} for table in tables])
    marks = dict(zip(layout.room.seats, "".join(tables), strict=True))
    plan = {seat: f"{mark}{number}" for number, (seat, mark) in enumerate(marks.items()) if mark != "."}
    guests = [{"name": name, "clan": name[0]} for name in plan.values()]
    rule = sw.Together(by="clan", via="table" if shape == "open" else "adjacent")
    return sw.edit(sw.Seating(layout=layout, guests=guests, rules=[rule]), plan)


def seats_of(editor, clan):
    return [f"seat:{seat}" for seat, name in editor.solution.items() if name[0] == clan]


@pytest.mark.parametrize("shape", ["open", "round"])
def test_parties_of_different_sizes_swap_whole_or_not_at_all(shape):
    editor = clans(shape, "aa.c", "bbbd")
    do(editor, "move", seats_of(editor, "a"), "seat:T2.2")
    assert editor.verdict.status == "valid"
    assert seats_of(editor, "b") == ["seat:T1.1", "seat:T1.2", "seat:T1.3"]

    editor = clans(shape, "aacc", "bbbd")
    before = editor.solution
    assert "b4, b5 and b6 would have to give way" in do(editor, "move", seats_of(editor, "a"), "seat:T2.2")
    assert editor.solution == before


@pytest.mark.parametrize("seed", range(60))
def test_no_drop_of_a_party_splits_another(seed):
    rng, letters = random.Random(seed), iter("abcdefghijklmnopqrstuvwx")
    tables = ["".join(rng.choice([next(letters)] * 3 + ["."]) * rng.randint(1, 3) for _ in range(3)) for _ in range(3)]
    editor = clans(rng.choice(["open", "round"]), tables[0] + "z", *tables[1:])
    before, clan = sorted(editor.solution.values()), rng.choice(list(editor.solution.values()))[0]
    do(editor, "move", seats_of(editor, clan), f"seat:{rng.choice(editor.problem.room.seats)}")
    assert sorted(editor.solution.values()) == before
    assert {name[0] for fault in editor.verdict.violations for name in fault.guests} <= {clan}


def test_a_drop_on_a_table_takes_its_empty_seats():
    editor = clans("open", "aa.", "b..")
    assert do(editor, "move", seats_of(editor, "a"), "table:T2") == "Moved a0 to T2.2 and a1 to T2.3."
    assert do(editor, "move", "seat:T2.1", "table:T2").startswith("T2 is full")


def test_a_broken_plan_is_mended_with_the_fewest_moves_and_keeps_its_pins():
    editor = clans("open", "abc.", "def.", "ghi.")
    before = editor.solution
    do(editor, "pin", "seat:T1.1")
    do(editor, "rule", target="apart", fields={"who": ["a0", "b1"], "via": "table"})
    assert answer(editor, "Mend with the fewest moves").startswith("Mended with 1 move, the fewest: b1 to")
    assert editor.verdict.status == "valid" and not offers(editor)
    assert before.items() - editor.solution.items() == {("T1.2", "b1")}


def test_each_round_is_edited_by_itself_and_those_that_have_passed_can_be_left_alone():
    layout = {"tables": [{"seats": 2, "shape": "open", "count": 2}]}
    problem = sw.Seating(
        layout=layout, guests=list("abcd"), rounds=["Soup", "Fish"], rules=[sw.Meet(via="table", max=1)]
    )
    plan = dict(zip(problem.room.seats, "abcd", strict=True))
    editor = sw.edit(problem, {"Soup": plan})
    assert panels(editor)["rounds"] == [["Soup", "Soup"], ["Fish", "Fish"]]
    for seat, name in plan.items():
        do(editor, "move", f"guest:{name}", f"seat:{seat}", round="Fish")
    do(editor, "pin", "seat:T1.1", round="Fish")
    assert (editor.solution, editor.solution.pinned) == ({"Soup": plan, "Fish": plan}, {"Fish/T1.1"})
    answer(editor, "Mend only Fish and later", round="Fish")
    assert (editor.verdict.status, editor.solution["Soup"], editor.solution["Fish"]["T1.1"]) == ("valid", plan, "a")
    do(editor, "absent", "guest:d", "Fish", round="Fish")
    assert [len(editor.solution[name]) for name in ("Soup", "Fish")] == [4, 3]
    do(editor, "clear", round="Soup")
    do(editor, "complete")
    assert editor.verdict.status == "valid"


def test_an_impossible_problem_says_why_and_offers_a_way_out():
    rules = [sw.Near(who="Ann", others="Bob"), sw.Place(who="A1", not_at="A1"), sw.Apart(who=["Ann", "Bob"])]
    settle(editor := sw.edit(TRIO.replace(rules=rules)))
    (question,) = editor._view["questions"]
    assert all(words in question["text"].lower() for words in ("rule 0", "rule 2", "ann"))
    assert "The reason is above" in do(editor, "complete")
    answer(editor, "Make rule 2 a wish")
    assert do(editor, "complete").startswith("Completed")


def test_too_few_seats_are_said_at_once():
    editor = sw.edit(sw.Seating(layout={"tables": [{"seats": 2}]}, guests=list("abc")))
    assert "3 guests" in editor._repr_mimebundle_()[0]["text/html"]
    assert answer(editor, "Add a table") == "T2 is added, with 2 seats."
    assert not editor._view["questions"]


def test_a_search_shows_its_score_and_stopping_it_keeps_the_best_plan():
    rng, names = random.Random(1), [f"G{number}" for number in range(60)]
    pairs = [[a, b, rng.randint(-9, 9)] for a, b in itertools.combinations(names, 2)]
    problem = sw.Seating(layout={"grid": [6, 10]}, guests=names, rules=[sw.Affinity(pairs=pairs)])
    editor = sw.edit(problem, time_limit=3600)._editor
    reply = editor.answer({"action": "complete"})
    while not (score := re.search(r"so far is (-?[\d,]*\d)", reply["progress"])):
        time.sleep(0.01)
        reply = editor.answer({"action": "look"})
    assert "A search is running" in editor.answer({"action": "clear"})["refusal"]
    reply = editor.answer({"action": "stop"})
    assert reply["view"]["message"] == "Completed; a better score may exist."
    assert editor.draft.verdict.ok and editor.draft.verdict.score >= int(score[1].replace(",", ""))


def test_a_gesture_on_a_plan_that_another_tab_has_changed_is_refused():
    editor = sw.edit(TRIO, {"A1": "Ann"})
    for source, target in ("seat:A1", "seat:A2"), ("seat:A2", "seat:A3"):
        do(editor, "move", source, target, tab="one", version=0)
    assert "in another tab" in do(editor, "undo", tab="two", version=0)
    assert do(editor, "undo", tab="two", version=editor._view["version"]) == "Moved Ann to A2."


def test_a_still_picture_never_vouches_for_a_plan():
    still = sw.edit(TRIO, sw.solve(TRIO))._repr_mimebundle_()[0]["text/html"]
    assert "Valid" not in still and "3 guests" in still


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_can_be_printed(view):
    editor = sw.edit(TRIO, {"A1": "Ann"})
    file = editor._editor.answer({"action": "print", "target": view})["file"]
    assert base64.b64decode(file["data"]).decode() == page(editor.verdict, view=view)
    assert view in [offer["view"] for offer in panels(editor)["views"]]


def test_a_trait_that_no_rule_reads_is_in_nothing_that_a_notebook_stores():
    guests = [{"name": "Ann", "medical": "epilepsy"}, {"name": "Bob", "medical": "epilepsi"}]
    editor = sw.edit(TRIO.replace(guests=guests))
    assert "epilep" not in repr([editor.get_state(), editor._repr_mimebundle_()])
    assert ("medical: epilepsy",) * 2 in editor._editor.answer({"action": "details"})["options"]["guests"]
