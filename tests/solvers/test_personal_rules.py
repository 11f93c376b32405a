"""`same`, `other`, `named_in`, `behind`, `met`, `needs` and former seats, against their meaning in plain Python."""

import random
from collections import Counter
from functools import cache

import pytest
from oracles import key, random_layout, seatings
from personal_rules import OPTIONS, count_violations, personal_rule

import seatwise as sw
from seatwise.solvers.advice.variants import Hold, held
from seatwise.solvers.backends import EXACT

SEEDS = range(70)


@cache
def case(seed, scored, partial=False):
    """A problem, its rule, and how often each seating breaks that."""
    rng = random.Random(seed)
    deep = [{"grid": [2, 2]}, {"grid": [4, 1]}, {"map": ["ab", "a.", "#b"]}]
    layout = sw.Layout(**rng.choice(deep) if seed % 2 else random_layout(rng))
    heads, guests = min(4, max(1, len(layout.room.seats) - rng.choice([0, 0, 1]))), []
    while heads:
        heads -= (copies := min(heads, rng.choice([1, 1, 1, 2])))
        traits = {
            "team": rng.choice("ab"),
            "hat": rng.choice(["x", "y", None]),
            "likes": rng.sample("pqr", 2)[heads % 3 :],
        }
        guests.append({"name": f"G{len(guests)}", "copies": copies, **traits})
    rule = personal_rule(rng, layout.room, guests, scored)
    problem = sw.Seating(layout=layout, guests=guests, rules=[rule])
    return problem, rule, {key(s): count_violations(rule, layout.room, guests, s) for s in seatings(problem, partial)}


def test_the_cases_have_every_option():
    rules = [case(seed, scored=False)[1] for seed in SEEDS]
    seen = Counter((rule["rule"], option) for rule in rules for option in (*rule, *rule.get("via", ())))
    assert all(seen[kind, option] >= 2 for kind, options in OPTIONS.items() for option in options), seen


def test_the_checker_counts_the_same_violations_before_and_after_saving():
    for seed in SEEDS:
        problem, rule, broken = case(seed, scored=True)
        assert sw.parse(problem.to_dict()) == problem, seed
        for plan in list(broken)[::5]:
            assert sw.check(problem, dict(plan)).score == -rule["weight"] * broken[plan], seed


@pytest.mark.kernels
@pytest.mark.parametrize("backend", EXACT)
def test_solutions_counts_and_optima(backend):
    for seed in SEEDS[: 40 if backend == "cpsat" else None]:
        problem, _, broken = case(seed, scored=False)
        valid = sorted(plan for plan, violations in broken.items() if not violations)
        assert sw.count(problem, backend=backend, workers=1).count == len(valid), seed
        assert sw.solve(problem, backend=backend, workers=1).status == ("solved" if valid else "impossible"), seed
        if backend == "backtracker":
            assert sorted(map(key, sw.solutions(problem, backend=backend))) == valid, seed
        problem, rule, broken = case(seed, scored=True)
        result = sw.solve(problem, backend=backend, workers=1)
        assert (result.status, result.score) == ("optimal", -rule["weight"] * min(broken.values())), seed


@pytest.mark.kernels
def test_partial_plans_seat_the_most():
    for seed in SEEDS[:40]:
        problem, _, broken = case(seed, scored=False, partial=True)
        most = max(len(plan) for plan, violations in broken.items() if not violations)
        assert len(sw.solve(problem, backend="backtracker", partial=True).solution) == most, seed


@pytest.mark.kernels
def test_the_annealer_meets_the_rules_that_can_be_met():
    for seed in SEEDS:
        problem, _, broken = case(seed, scored=False)
        if 0 in broken.values():
            assert broken[key(sw.solve(problem, backend="anneal", seed=1).solution)] == 0, seed


def test_rules_mean_the_same_when_advice_splits_copies():
    compared = 0
    for seed in SEEDS:
        problem, rule, broken = case(seed, scored=True)
        for guest in (guest for guest, copies in enumerate(problem.roster.copies) if copies > 1):
            split = held(problem, [Hold(guest, 1, problem.room.select(None))])
            for plan in list(broken)[::7]:
                seat = next(seat for seat, name in plan if name == problem.roster.names[guest])
                verdict = sw.check(split.problem, dict(plan) | {seat: split.names[0]})
                assert (verdict.ok, verdict.score) == (True, -rule["weight"] * broken[plan]), seed
                compared += 1
    assert compared > 50
