"""Rounds and choices.

`auto` on one worker with 10 s, from a dict to a checked answer. g-s-w is g tables of s for w rounds with no repeated
meeting (CSPLib's problem 10). The dinner has 48 guests at tables of 6 for 4 courses, a host who stays at each table, as
many women as men at each, and 10 pairs apart; round by round, each course keeps those apart who have met. The class has
28 pupils in 4 rows for 10 months, with wishes for new neighbours and for 2 or 3 turns at the back. The banquets have
tables of 8 and 5 rounds, each in a process of its own. The students rank 3 of 60 teams of 4 to 6, the lower numbers
more often; the yardstick has a Boolean for each student and team, and the times are the least of three.
"""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from ortools.sat.python import cp_model

import seatwise as sw
from benchmarks.harness import Figure, expect, in_a_fresh_process, in_turns, peak_megabytes, timed

LIMIT = 10
GOLFERS = "4-4-5 5-3-7 6-3-8 7-3-10 10-3-13 6-4-6 7-4-7 8-4-8 5-5-6 8-5-6 8-8-9 8-4-9"
NOBODY_TWICE = {"rule": "meet", "via": "table", "max": 1}
POINTS = {"first": 5, "second": 3, "third": 1}
Document = dict[str, Any]


def golfers(tables: int, size: int, rounds: int) -> Document:
    layout = {"tables": [{"seats": size, "shape": "open", "count": tables}]}
    guests = [{"name": f"G{i}"} for i in range(tables * size)]
    return {"kind": "seating", "layout": layout, "guests": guests, "rounds": rounds, "rules": [NOBODY_TWICE]}


def dinner(seed: int = 0) -> Document:
    rng, problem = random.Random(seed), golfers(8, 6, 4)
    for guest, sex in zip(problem["guests"], rng.sample("FM" * 24, 48), strict=True):
        guest["sex"] = sex
    hosts = [guest["name"] for guest in problem["guests"][:8]]
    rules = [
        {"rule": "quota", "who": hosts, "per": "table", "min": 1},
        {"rule": "balance", "by": "sex", "per": "table"},
    ]
    rules += [{"rule": "apart", "who": [f"G{i}" for i in rng.sample(range(48), 2)]} for _ in range(10)]
    return problem | {"rules": [NOBODY_TWICE, {"rule": "stay", "who": hosts, "per": "table"}, *rules]}


def round_by_round(problem: Document) -> None:
    """It ends early at a dead end, which only flatters it."""
    plans: list[Any] = []
    _, stay, *rules = problem["rules"]
    for _ in range(problem["rounds"]):
        again = [sw.Apart(met=plans, via="table"), sw.Place(who=stay["who"], at={"plan": plans[0]})] if plans else []
        one = sw.parse(problem | {"rounds": None, "rules": [*rules, *again]})
        if (plan := sw.solve(one, workers=1, time_limit=LIMIT).solution) is None:
            return
        plans.append(plan)


def class_plan() -> Document:
    rules = [
        {"rule": "meet", "via": "beside", "max": 1, "weight": 1},
        {"rule": "visit", "at": {"row": "D"}, "min": 2, "max": 3, "weight": 1},
    ]
    return golfers(7, 4, 10) | {"layout": {"grid": [4, 7]}, "rules": rules}


def teams(students: int = 300) -> Document:
    rng, problem = random.Random(0), golfers(count := students // 5, 6, 0)
    problem["guests"] = problem["guests"][:students]
    for guest in problem["guests"]:
        order = sorted(range(1, count + 1), key=lambda team: rng.expovariate(1 / (team + 10)))
        guest.update(zip(POINTS, (f"T{team}" for team in order), strict=False))
    choice = {"rule": "choice", "ranked": list(POINTS), "points": list(POINTS.values())}
    return problem | {"rounds": None, "rules": [{"rule": "quota", "per": "table", "min": 4}, choice]}


def teams_by_hand(problem: Document) -> int:
    model, names = cp_model.CpModel(), [f"T{team + 1}" for team in range(len(problem["guests"]) // 5)]
    joins = [{name: model.new_bool_var("") for name in names} for _ in problem["guests"]]
    for own in joins:
        model.add_exactly_one(own.values())
    for name in names:
        model.add_linear_constraint(sum(own[name] for own in joins), 4, 6)
    pairs = zip(joins, problem["guests"], strict=True)
    model.maximize(sum(points * own[guest[rank]] for own, guest in pairs for rank, points in POINTS.items()))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    expect(solver.solve(model), cp_model.OPTIMAL, "the yardstick's status")
    return round(solver.objective_value)


def seconds(problem: Document, status: str = "solved", score: int | None = None) -> float:
    """The limit, if the answer is not there by then."""
    taken, result = timed(lambda: sw.solve(sw.parse(problem), workers=1, time_limit=LIMIT))
    if result.status != status:
        expect(result.status in ("unknown", "solved"), True, result.status)
        return LIMIT
    expect(result.score, score, "the score")
    return taken


def banquet(guests: int) -> tuple[float, float]:
    return min(seconds(golfers(guests // 8, 8, 5)) for _ in range(3)), peak_megabytes()


def figures() -> Iterator[Figure]:
    seconds(golfers(5, 3, 4))  # loads the kernel
    for name in GOLFERS.split():
        ours = seconds(golfers(*map(int, name.split("-"))))
        yield Figure(f"golfers {name}", ours, "the time limit", LIMIT, "under it", ours < LIMIT)
    ours, theirs = in_turns(2, partial(seconds, dinner()), lambda: timed(partial(round_by_round, dinner()))[0])
    yield Figure("a dinner of 4 courses", ours, "round by round", theirs, "at most a second more", ours <= theirs + 1)
    ours = seconds(class_plan(), "optimal", 0)
    yield Figure("a class for 10 months, every wish met", ours, "the time limit", LIMIT, "under it", ours < LIMIT)
    large, small = (in_a_fresh_process(banquet, guests) for guests in (2000, 200))
    for ours, theirs, unit in zip(large, small, ("s", "MB"), strict=True):
        yield Figure("5 rounds for 2,000", ours, "for 200", theirs, "at most 15 times", ours <= 15 * theirs, unit)
    best = teams_by_hand(problem := teams())
    ours, theirs = in_turns(
        3, partial(seconds, problem, "optimal", best), lambda: timed(partial(teams_by_hand, problem))[0]
    )
    yield Figure("300 students by choice, proved", ours, "CP-SAT by hand", theirs, "at most twice", ours <= 2 * theirs)
