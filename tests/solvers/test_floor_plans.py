"""Every call on small floor plans, against brute force."""

import random
from functools import cache

import pytest
from oracles import brute_force, key

import seatwise as sw
from seatwise.solvers.backends import EXACT
from seatwise.solvers.local_search import api as local_search
from seatwise.solvers.lowering import lower

SEEDS = range(30)
FIXTURES = [{"name": "Band", "at": [3, 7], "size": [2, 1]}, {"name": "Door", "at": [-3, 0]}]


def random_layout(rng):
    shape = rng.choice(["open", "u", "square", "round", "row"])
    tables = [{"seats": 3, "shape": shape, "at": [0, 0], "turn": rng.randrange(360)}]
    rows = rng.choice([{"grid": [1, 2]}, {"arc": [1, 2]}, {"map": ["..", "#."], "rows": "2..1", "columns": "A..B"}])
    return {"tables": tables, "sections": {"S": rows | {"at": [3, rng.choice([0, 3])]}}, "fixtures": FIXTURES}


@cache
def case(seed):
    rng = random.Random(seed)
    guests = [{"name": "Ann", "old": "yes"}, {"name": "Bo", "old": "yes", "copies": rng.choice([1, 2])}, "Cy"]
    hard = [
        sw.Apart(who=["Ann", "Cy"], via={"within": rng.choice([0.6, 1, 3])}),
        sw.Place(who="Bo", at={"door": {"min": rng.choice([2, 4])}}),
        sw.Together(who=["Ann", "Bo"], via=rng.choice(["section", "adjacent"])),
        sw.Quota(per="section", max=1),
    ]
    wishes = [
        sw.Place(who={"old": "yes"}, away_from=rng.choice(["Band", "Door"]), weight=rng.randint(1, 3)),
        sw.Place(who=rng.choice([None, "Ann"]), toward=rng.choice(["Band", "Door"]), weight=rng.randint(1, 3)),
        sw.Affinity(pairs=[["Ann", "Cy", 4]]),
    ]
    problem = sw.Seating(layout=random_layout(rng), guests=guests, rules=rng.sample(hard, 1) + rng.sample(wishes, 2))
    return problem, brute_force(problem)


def best(verdicts):
    return max((verdict.score for verdict in verdicts.values()), default=None)


def test_each_whole_metre_counts():
    layout = {"sections": {"S": {"grid": [1, 3], "at": [2.5, 0]}}, "fixtures": [{"name": "Door", "at": [0, 0]}]}
    for way, scores in ("toward", [-3, -6, -9]), ("away_from", [3, 6, 9]):  # at 1.9, 2.5 and 3.1 m
        problem = sw.Seating(layout=layout, guests=["Ann"], rules=[{"rule": "place", way: "Door", "weight": 3}])
        assert [sw.check(problem, {seat: "Ann"}).score for seat in problem.room.seats] == scores


@pytest.mark.parametrize("backend", ["auto", *EXACT])
def test_solutions_and_optima(backend):
    for seed in SEEDS:
        problem, verdicts = case(seed)
        result = sw.solve(problem, backend=backend, workers=1)
        assert (result.status, result.score) == ("optimal" if verdicts else "impossible", best(verdicts)), seed
        if backend == "backtracker":
            assert sorted(map(key, sw.solutions(problem, backend=backend))) == sorted(verdicts), seed
            assert sw.count(problem, workers=1).count == len(verdicts), seed


def test_local_search_reaches_the_optimum_and_its_bound_holds(monkeypatch):
    monkeypatch.setattr(local_search, "MOST_WORK", 250_000)
    for seed in SEEDS[:12]:
        problem, verdicts = case(seed)
        if verdicts:
            result = sw.solve(problem, backend="anneal", seed=seed)
            assert result.score == best(verdicts) <= result.bound, seed


def test_partial_plans_seat_the_most_and_then_score_the_most():
    for seed in SEEDS[:12]:
        problem, _ = case(seed)
        problem = problem.replace(rules=[*problem.rules, sw.Apart(via={"within": 2})])
        result = sw.solve(problem, partial=True, workers=1)
        ranks = ((len(verdict.solution), verdict.score) for verdict in brute_force(problem, partial=True).values())
        assert (len(result.solution), result.score) == max(ranks), seed


def test_advice_and_certificates(tmp_path):
    for seed in SEEDS[:12]:
        problem, verdicts = case(seed)
        if not verdicts:
            assert sw.explain(problem).rules == (0,), seed
            continue
        plan = dict(next(iter(verdicts)))
        assert sw.hint(problem, dict(list(plan.items())[:1])).status == "solved", seed
        assert sw.repair(problem, plan).moves == (), seed
        assert all(key(drawn) in verdicts for drawn in sw.sample(problem, 3, seed=seed).solutions), seed
        assert sw.certify(problem, tmp_path / f"{seed}.zip").score == best(verdicts), seed
        assert sw.verify(problem, tmp_path / f"{seed}.zip"), seed


def test_cross_checks_and_counts_up_to_symmetry():
    problem, verdicts = next(found for found in map(case, SEEDS) if found[1])
    assert sw.cross_check(problem).status == "agree"
    assert 0 < sw.count(problem, up_to_symmetry=True).count <= len(verdicts)
    assert sorted(sw.best_order(problem).order) == sorted(problem.room.seats)


def test_positions_that_no_rule_reads_leave_the_model_as_it_is():
    def lowered(**places):
        layout = {"tables": [{"seats": 4, "shape": "open", "count": 3, **places}]}
        rules = [sw.Apart(who=["A", "B"]), sw.Affinity(pairs=[["A", "C", 1]])]
        return lower(sw.Seating(layout=layout, guests=list("ABCDEFG"), rules=rules), "solve").model.to_dict()

    assert lowered(at=[[0, 0], [4, 0], [9, 3]]) == lowered()
