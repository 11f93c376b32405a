"""A repair moves nothing that is pinned."""

import random

import pytest
from oracles import random_queens, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.solvers.advice.starts import entries

QUICK = {"backend": "python-constraint"}
BENCH = sw.Seating(layout={"grid": [1, 4]}, guests=["Ann", "Bob", "Cy"], rules=[sw.Apart(who=["Ann", "Bob"])])
PLAN = {"A1": "Ann", "A2": "Bob", "A3": "Cy"}


def test_the_pinned_stay_though_others_must_then_move():
    assert sw.repair(BENCH, PLAN, **QUICK).moves[0].who in ("Ann", "Bob")
    mended = sw.repair(BENCH, PLAN, pinned=["a2"], **QUICK)
    assert (mended.status, mended.moves, mended.problem) == ("optimal", (sw.Move("Ann", "A1", "A4"),), BENCH)
    assert mended.solution.pinned == {"A2"} and mended.solution.problem is BENCH
    stuck = sw.repair(BENCH, PLAN, pinned=["A1", "A2"], **QUICK)
    assert stuck.status == "impossible" and "pinned (A1 and A2)" in stuck.reason


def test_at_an_open_table_a_pin_holds_the_very_seat_even_of_one_copy():
    guests = ["Ann", {"name": "Kid", "copies": 2}, "Bob"]
    rules = [sw.Place(who="Bob", at={"table": "T1"})]
    problem = sw.Seating(layout={"tables": [{"seats": 3, "shape": "open", "count": 2}]}, guests=guests, rules=rules)
    mended = sw.repair(problem, {"T1.1": "Kid", "T1.2": "Ann", "T1.3": "Kid", "T2.1": "Bob"}, pinned=["T1.3", "T1.2"])
    assert [mended.solution[f"T1.{n}"] for n in (1, 2, 3)] == ["Bob", "Ann", "Kid"]
    assert sw.Move("Bob", "T2.1", "T1.1") in mended.moves


def test_a_variable_can_be_pinned_and_a_slip_is_refused():
    a, b = cp.variables(["a", "b"], range(3))
    model = sw.Model(variables=[a, b], constraints=[a != b])
    for name in "ab":
        assert sw.repair(model, {"a": 1, "b": 1}, pinned=[name], **QUICK).solution[name] == 1
    for problem, old, pinned in [(model, {}, ["c"]), (BENCH, PLAN, ["Ann"]), (BENCH, PLAN, "A1")]:
        with pytest.raises(sw.InputError, match=r"^pinned: "):
            sw.repair(problem, old, pinned=pinned)


@pytest.mark.parametrize("seed", range(12))
def test_it_is_impossible_only_if_no_solution_keeps_the_pins(seed):
    rng, seating, queens = random.Random(seed), random_seating(seed), random_queens(seed)
    seats = rng.sample(seating.room.seats, len(seating.room.seats))
    free = [(r, c) for r in range(queens.n) for c in range(queens.n) if (r, c) not in queens.blocked]
    starts = [
        (seating, dict(zip(seats, seating.roster.names, strict=False))),
        (queens, dict(rng.sample(free, len(free)))),
    ]
    for problem, old in starts:
        held = dict(list(old.items())[:1])
        mended = sw.repair(problem, old, pinned=list(held), **QUICK)
        if mended.solution is None:
            assert sw.hint(problem, held, **QUICK).status == "impossible"
        else:
            assert sw.check(problem, mended.solution) and held.items() <= entries(mended.solution).items()
