"""Random rules of one's own on every backend, after a save and a load, against plain Python."""

import pickle
import random
from functools import cache

import pytest
from oracles import key, random_layout, seatings
from own_rules import RuleGrower

import seatwise as sw
from seatwise.solvers.backends import EXACT
from seatwise.solvers.local_search import api as local_search
from seatwise.solvers.local_search.annealing import Chain
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import BROKEN, OVERFULL, SCORE
from seatwise.solvers.local_search.terms import encode
from seatwise.solvers.lowering import lower

SEEDS = range(45)


@cache
def case(seed):
    """A seating, and the score of each of its plans, whole or not; None for one that breaks a rule."""
    rng = random.Random(seed)
    layout = sw.Layout(**random_layout(rng))
    guests = []
    for number in range(min(len(layout.room.seats), rng.choice([2, 3, 3, 4]))):
        traits = {"team": rng.choice("ab"), "hat": rng.choice(["x", "y", None]), "likes": rng.sample("pqr", number % 3)}
        guests.append({"name": f"G{number}", "age": rng.choice([-2, 0, 1, 2, 3, None]), **traits})
    if len(guests) < min(4, len(layout.room.seats)) and rng.random() < 0.3:
        guests[-1]["copies"] = 2
    grower = RuleGrower(seed, layout, guests)
    made = [grower.rule(scored, rng.randint(0, 2)) for scored in [False] + [True] * rng.choice([0, 1, 2])]
    problem = sw.Seating(layout=layout, guests=guests, rules=[rule for rule, _ in made])
    points = {key(plan): [meaning(plan) for _, meaning in made] for plan in seatings(problem, partial=True)}
    return problem, {plan: None if None in own else sum(own) for plan, own in points.items()}


def valid(seed, partial=False):
    problem, scores = case(seed)
    kept = (plan for plan in scores if partial or len(plan) == problem.roster.headcount)
    return sw.parse(problem.to_dict()), {plan: scores[plan] for plan in kept if scores[plan] is not None}


def test_the_checker_and_files_keep_the_meaning(tmp_path):
    for seed in SEEDS:
        problem, scores = case(seed)
        problem.save(path := tmp_path / f"seating.{'json' if seed % 4 else 'yaml'}")
        loaded = sw.load(path)
        assert loaded == problem == pickle.loads(pickle.dumps(problem)), seed
        assert repr(loaded.rules) == repr(problem.rules), seed
        for plan, score in scores.items():
            verdict = sw.check(loaded, dict(plan), partial=True)
            assert ((verdict.score or 0) if verdict.ok else None) == score, (seed, plan)


def test_a_start_that_can_be_completed_is_never_called_broken():
    hopeless = 0
    for seed in SEEDS:
        problem, whole = valid(seed)
        for start in case(seed)[1]:
            if sw.check(problem, dict(start), partial=True).status == "broken":
                hopeless += len(start) < problem.roster.headcount
                assert not any(set(start) <= set(plan) for plan in whole), (seed, start)
    assert hopeless > 100


@pytest.mark.kernels
@pytest.mark.parametrize("backend", EXACT)
def test_whole_solution_sets(backend):
    for seed in SEEDS[EXACT.index(backend) % 2 :: 2]:
        problem, scores = valid(seed)
        assert sorted(map(key, sw.solutions(problem, backend=backend))) == sorted(scores), seed
        assert sw.count(problem, backend=backend, workers=1).count == len(scores), seed


@pytest.mark.kernels
@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("backend", [*EXACT, "anneal"])
def test_optima(backend, partial, monkeypatch):
    monkeypatch.setattr(local_search, "MOST_WORK", 500_000)
    for seed in SEEDS[partial::3]:
        problem, scores = valid(seed, partial)
        result = sw.solve(problem, backend=backend, workers=1, partial=partial)
        found = None if result.solution is None else (len(result.solution), result.score or 0)
        assert found == max(((len(plan), score) for plan, score in scores.items()), default=None), seed


@pytest.mark.kernels
def test_each_viewpoint_lists_every_plan_once(monkeypatch):
    for seed in SEEDS:
        problem, scores = valid(seed)
        monkeypatch.setattr("seatwise.solvers.lowering.seating._suits_guests", lambda *_: True)
        for by_seat in (False, True):
            lowered = lower(problem, "list", by_seat=by_seat)
            found = (lowered.decode([plan.get(x.name) for x in lowered.model.variables]) for plan in listed(lowered))
            assert sorted(map(key, found)) == sorted(scores), seed


def listed(lowered):
    return sw.solutions(lowered.model, backend="backtracker")


@pytest.mark.kernels
def test_the_annealers_circuit_follows_every_move():
    compared = 0
    for seed in SEEDS:
        problem, scores = case(seed)
        encoding = Encoding(problem, partial=True)
        walker = Chain(encoding, encode(encoding), seed)
        walker.state.penalty[:] = 0.5, 0.5, 0.1, 0.25
        for _ in range(40):
            walker.walk(5)
            if not (costs := walker.state.costs)[OVERFULL]:
                assert (None if costs[BROKEN] else costs[SCORE]) == scores[key(encoding.plan(walker.state.place_of))], (
                    seed
                )
                compared += 1
    assert compared > 1000
