"""The schedule of `auto`, as a table: no clock runs and no solver is loaded."""

import dataclasses
import itertools
import math

import pytest
from oracles import ROOT

from seatwise.solvers.solve.account import account
from seatwise.solvers.solve.policy import POLICY
from seatwise.solvers.solve.schedule import Facts, Standing, next_stage

BOUNDED = ("quick plan", "bounds")
TRIED = (*BOUNDED, "first try")
BOARD, PUZZLE, HALL = Facts(workers=4, placeable=8), Facts(16, workers=4), Facts(100, workers=4)
DINNER, WEDDING, GALA = (Facts(guests, ranked=True, workers=4) for guests in (20, 150, 1000))
EXAM = Facts(400, ranked=True, workers=4, packing=True)


def told(stage):
    if stage is None:
        return None
    entries = [
        f"{e.engine} x{e.workers}"
        + (f" for {e.seconds:g}" if e.seconds < math.inf else "")
        + (f" after {e.delay:g}" if e.delay else "")
        for e in stage.entries
    ]
    return " + ".join(entries) + (f", patience {stage.patience:g}" if stage.patience < math.inf else "")


def limited(facts):
    return facts._replace(limited=True)


@pytest.mark.parametrize(
    ("facts", "standing", "expected"),
    [
        (BOARD, Standing(), "backtracker x4 for 0.15"),
        (BOARD, Standing(done=TRIED), "backtracker x1 + cpsat x3"),
        (Facts(), Standing(), "backtracker x1 + cpsat x1 after 0.15"),
        (Facts(ranked=True), Standing(), "backtracker x1 + cpsat x1 after 0.15, patience 30"),
        (limited(Facts(ranked=True)), Standing(), "backtracker x1 + cpsat x1 after 0.15"),
        (Facts(1500, has_parties=True), Standing(), "anneal x1 for 15.15"),
        (BOARD, Standing(done=TRIED, booleans=10**6), "backtracker x1 + cpsat x3 after 4"),
        (BOARD, Standing(done=TRIED, booleans=10**8), "backtracker x1 + cpsat x3 after 10"),
        (limited(BOARD), Standing(2, TRIED, booleans=10**8), "backtracker x1 + cpsat x3 after 1"),
        (BOARD, Standing(done=(*TRIED, "race")), None),
        (PUZZLE, Standing(), "backtracker x4 for 0.166"),
        (PUZZLE, Standing(done=TRIED), "anneal x4 for 0.31"),
        (limited(PUZZLE), Standing(0.2, TRIED), "anneal x4 for 0.1"),
        (PUZZLE, Standing(done=(*TRIED, "short anneal")), "backtracker x1 + cpsat x3"),
        (HALL, Standing(done=(*TRIED, "short anneal")), "anneal x1 + cpsat x3"),
        (DINNER, Standing(done=TRIED), "cpsat x4, patience 25.5"),
        (limited(DINNER), Standing(10, TRIED), "cpsat x4, patience 8"),
        (limited(DINNER), Standing(2, TRIED), "cpsat x4, patience 0.7"),
        (DINNER, Standing(), "quick plan x1 for 0.15"),
        (DINNER, Standing(done=("quick plan",)), "bounds x1 for 0.35"),
        (DINNER, Standing(done=BOUNDED, has_bound=True), "quick plan x1 for 0.15"),
        (DINNER, Standing(done=BOUNDED), "backtracker x4 for 0.17"),
        (DINNER._replace(partial=True), Standing(), "backtracker x4 for 0.17"),
        (DINNER._replace(guests=8), Standing(), "backtracker x4 for 0.158"),
        (DINNER._replace(guests=8), Standing(done=("first try",)), "quick plan x1 for 0.15"),
        (WEDDING, Standing(), "quick plan x1 for 0.6"),
        (limited(WEDDING), Standing(1), "quick plan x1 for 0.06"),
        (DINNER, Standing(done=(*TRIED, "prove")), "anneal x4 for 4.5"),
        (limited(DINNER), Standing(1.5, (*TRIED, "prove")), "anneal x4 for 1.5"),
        (WEDDING, Standing(done=BOUNDED), "anneal x2 for 10 + cpsat x2, patience 10"),
        (WEDDING, Standing(done=(*BOUNDED, "improve"), has_solution=True), None),
        (WEDDING._replace(workers=1), Standing(done=BOUNDED), "anneal x1 for 8"),
        (WEDDING._replace(workers=1), Standing(done=(*BOUNDED, "improve"), has_solution=True), "cpsat x1, patience 2"),
        (limited(GALA), Standing(60, BOUNDED), "anneal x4 for 48"),
        (GALA, Standing(done=(*BOUNDED, "improve"), has_solution=True), None),
        (GALA, Standing(done=(*BOUNDED, "improve")), "cpsat x4, patience 2"),
        (EXAM, Standing(), "cpsat x3 for 3 after 0.15 + anneal x1 for 3"),
        (EXAM, Standing(1), "cpsat x3 for 0.2 after 0.1 + anneal x1 for 0.2"),
        (EXAM._replace(guests=40), Standing(), "backtracker x4 for 0.19"),
        (EXAM._replace(placeable=400), Standing(done=("short proof",)), "everyone x4 for 5"),
        (EXAM, Standing(done=("short proof",)), "anneal x1 + cpsat x3, patience 10"),
        (EXAM._replace(workers=1), Standing(done=("short proof",)), "anneal x1 + cpsat x1, patience 10"),
        (EXAM._replace(guests=2000), Standing(), "anneal x4 for 8"),
        # A backend that refuses leaves its time and its workers to the others.
        (BOARD, Standing(refused={"backtracker"}, booleans=10**8), "cpsat x4"),
        (BOARD, Standing(done=TRIED, refused={"cpsat"}), "backtracker x4"),
        (BOARD, Standing(refused={"backtracker", "cpsat"}), None),
        (HALL, Standing(done=TRIED, refused={"anneal"}), "backtracker x1 + cpsat x3"),
        (HALL, Standing(done=(*TRIED, "short anneal"), refused={"cpsat"}), "backtracker x1 + anneal x1"),
        (DINNER, Standing(done=TRIED, refused={"cpsat"}), "backtracker x1 + anneal x1, patience 30"),
        (DINNER, Standing(done=(*TRIED, "prove"), refused={"anneal"}), "backtracker x4 for 4.5"),
        (GALA, Standing(done=TRIED, refused={"anneal"}), "backtracker x1 + cpsat x3, patience 10"),
        (GALA, Standing(done=(*BOUNDED, "improve"), refused={"cpsat"}), "backtracker x4, patience 2"),
    ],
)
def test_the_next_stage(facts, standing, expected):
    assert told(next_stage(facts, standing)) == expected


@pytest.mark.parametrize("facts", [BOARD, Facts(ranked=True), PUZZLE, HALL, DINNER, WEDDING, GALA, EXAM])
def test_with_no_solution_it_never_gives_up_before_an_able_exact_backend_has_had_all_the_time(facts):
    backends = ["backtracker", "cpsat", "anneal"]
    for refusing in (set(some) for size in range(4) for some in itertools.combinations(backends, size)):
        standing, unhurried = Standing(booleans=10**9), set()
        while stage := next_stage(facts, standing):
            named = {entry.engine for entry in stage.entries}
            assert not named & standing.refused
            standing = standing._replace(refused=standing.refused | (named & refusing))
            if stage.entries[0].engine not in refusing:
                standing = standing._replace(done=(*standing.done, stage.name))
                unhurried |= {entry.engine for entry in stage.entries if entry.seconds == math.inf}
        assert unhurried - refusing - {"anneal", "quick plan", "bounds"} or refusing >= {"backtracker", "cpsat"}, (
            refusing
        )


def test_the_manual_gives_the_account_of_the_policy():
    assert account(POLICY) in (ROOT / "docs" / "backends.md").read_text()


def test_the_account_leaves_out_no_number():
    for field in dataclasses.fields(POLICY):
        assert account(dataclasses.replace(POLICY, **{field.name: 7})) != account(POLICY), field.name
