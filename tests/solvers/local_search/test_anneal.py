"""The annealer: its incremental costs against the checker, and its plans against brute force."""

import random
import threading

import numpy as np
import pytest
from oracles import brute_force, known_cases, random_seating

import seatwise as sw
from seatwise.solvers.local_search import api
from seatwise.solvers.local_search.annealing import Chain
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import BROKEN, OVERFULL, SCORE
from seatwise.solvers.local_search.terms import encode


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(api, "MOST_WORK", 500_000)


def plans(problem, partial=False, **options):
    found = api.plans(problem, sw.Run(**options), partial=partial)
    return [sw.check(problem, plan, partial=partial) for plan in found]


def merit(verdict):
    return -len(verdict.unseated), verdict.score or 0


def wedding(guests, shape, via, scored=False):
    rng = random.Random(guests)
    parties = [party for party in range(guests) for _ in range(rng.choice([1, 2, 2, 3, 4]))][:guests]
    rules = [{"rule": "together", "by": "party", "via": via}]
    pairs = {tuple(sorted(rng.sample(range(guests), 2))) for _ in range(2 * guests)}
    strangers = [[f"G{a}", f"G{b}"] for a, b in sorted(pairs) if parties[a] != parties[b]]
    rules += [{"rule": "apart", "who": pair, "via": "table"} for pair in strangers[::8]]
    rules += [{"rule": "affinity", "pairs": [[*pair, rng.randint(1, 5)] for pair in strangers]}] * scored
    return sw.Seating(
        layout={"tables": [{"seats": 10, "shape": shape, "count": guests // 10 + 1}]},
        guests=[{"name": f"G{number}", "party": party} for number, party in enumerate(parties)],
        rules=rules,
    )


@pytest.mark.parametrize("partial", [False, True])
def test_the_costs_agree_with_the_checker_after_random_moves(partial):
    compared = 0
    problems = [random_seating(seed, scored=True) for seed in range(400)]
    problems += [wedding(40, shape, via, True) for shape in ("open", "long") for via in ("table", "adjacent")]
    for seed, problem in enumerate(problems):
        encoding = Encoding(problem, partial)
        walker = Chain(encoding, encode(encoding), seed)
        # Warm enough that some moves are kept and some taken back; only overfilling is dear.
        walker.state.penalty[:] = 4, 0.5, 0.1, 0.5
        for _ in range(8):
            walker.walk(40)
            costs = walker.state.costs
            assert costs[BROKEN] == walker.state.counters[walker.state.hard].sum()
            assert costs[OVERFULL] == np.maximum(walker.state.load - walker.state.capacity, 0)[:-1].sum()
            if not costs[OVERFULL]:
                verdict = sw.check(problem, encoding.plan(walker.state.place_of), partial=True)
                assert (costs[BROKEN] == 0, costs[SCORE]) == (verdict.ok, verdict.score or 0), seed
                compared += 1
    assert compared > 2000


@pytest.mark.parametrize("partial", [False, True])
def test_small_problems_reach_their_optimum(partial, hasty):
    for seed in range(30 if partial else 100):
        problem = random_seating(seed, scored=seed % 3 > 0)
        expected, found = brute_force(problem, partial).values(), plans(problem, partial)
        assert all(verdict.ok for verdict in found), seed
        assert [merit(verdict) for verdict in found] == sorted({merit(verdict) for verdict in found}), seed
        assert max(map(merit, found), default=None) == max(map(merit, expected), default=None), seed


@pytest.mark.parametrize(
    "problem",
    [
        wedding(2000, "open", "table"),
        wedding(300, "round", "adjacent"),
        wedding(300, "long", "table"),
        sw.Seating(
            layout={"grid": [30, 40]},
            guests=[{"name": exam, "exam": exam, "copies": 400} for exam in "abc"],
            rules=[{"rule": "differ"}],
        ),
        sw.Seating(layout={"ring": 3}, guests=[]),
    ],
    ids=["open tables", "round tables", "long tables", "exam hall", "no guests"],
)
def test_without_a_score_it_ends_at_the_first_plan(problem):
    assert [verdict.status for verdict in plans(problem)] == ["valid"]


@pytest.mark.parametrize("case", known_cases("seating-large.jsonl"))
def test_known_large_rooms(case, monkeypatch):
    monkeypatch.setattr(api, "MOST_WORK", api.MOST_WORK // 8)
    best = plans(sw.parse(case["model"]))[-1]
    assert best.ok
    assert case["ask"] == "solve" or best.score >= 0.99 * case["expect"]


def test_a_seed_gives_the_same_plan_on_any_number_of_workers(hasty):
    problem = wedding(60, "round", "adjacent", scored=True)
    one, same, other = (plans(problem, seed=s, workers=w)[-1].solution for s, w in ((1, 1), (1, 2), (2, 1)))
    assert one == same != other


def test_it_begins_from_a_plan_that_may_be_stale(hasty):
    problem = wedding(60, "round", "adjacent")
    plan = plans(problem, seed=1)[0].solution
    assert next(api.plans(problem, sw.Run(seed=2), start=plan)) == plan
    stale = {**dict(list(plan.items())[5:]), "no such seat": "G1", next(iter(plan)): "no such guest"}
    assert sw.check(problem, next(api.plans(problem, sw.Run(), start=stale))).ok


def test_threads_end_with_the_run():
    problem, run, threads = (wedding(60, "open", "table", scored=True), sw.Run(600, 2), threading.active_count())
    for plan in api.plans(problem, run):
        assert sw.check(problem, plan).ok
        run.stop()
    assert run.nodes
    assert threading.active_count() <= threads


def test_it_claims_nothing_that_it_has_not_proved(hasty):
    rules = [{"rule": "together", "who": pair} for pair in (["A", "B"], ["B", "C"], ["A", "C"])]
    problem = sw.Seating(layout={"ring": 5}, guests=list("ABC"), rules=rules)
    assert sw.solve(problem, backend="anneal").status == "unknown"
    result = sw.solve(problem.replace(rules=[rule | {"weight": 1} for rule in rules]), backend="anneal")
    assert (result.status, result.score, result.bound) == ("solved", -1, 0)  # 0 would meet every wish


@pytest.mark.parametrize("call", [sw.solve, sw.count])
def test_what_it_cannot_do_is_refused(call):
    with pytest.raises(sw.InputError, match="anneal"):
        call(sw.Queens(n=8), backend="anneal")
