"""CPMpy's solvers as backends, and Models written for CPMpy, against brute force."""

import itertools
from importlib.util import find_spec

import pytest
from expressions import random_tree_model
from oracles import brute_force, key, random_model, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.cli import main
from seatwise.solvers.backends.outside import process

pytestmark = pytest.mark.skipif(not all(map(find_spec, ["pumpkin_solver", "pychoco"])), reason="needs their extras")
every_solver = pytest.mark.parametrize("backend", ["cpmpy:pumpkin", "cpmpy:choco"])


@every_solver
def test_solution_sets_counts_and_optima_of_expression_trees(backend):
    for seed in [*range(60), 93, 109, 267, 471, 863, 1453]:  # the last few once misled a solver
        model, scores = random_tree_model(seed, scored=seed % 3 == 0, is_global=seed % 2)
        assert sorted(tuple(s.values()) for s in sw.solutions(model, backend=backend)) == sorted(scores), seed
        assert sw.count(model, backend=backend, workers=1).count == len(scores), seed
        result, best = sw.solve(model, backend=backend), (min if model.minimize else max)(scores.values(), default=0)
        assert result.status == ("impossible" if not scores else "optimal" if model.scored else "solved"), seed
        assert (result.score or 0) == best, seed


@every_solver
@pytest.mark.parametrize("make", [random_seating, random_model])
def test_problems_of_other_kinds(backend, make):
    for seed in range(25):
        problem = make(seed, scored=True)
        expected = brute_force(problem)
        assert sorted(map(key, sw.solutions(problem, backend=backend))) == sorted(expected), seed
        scores = [verdict.score for verdict in expected.values() if problem.scored]
        assert sw.solve(problem, backend=backend).score == (max if problem.sense > 0 else min)(scores, default=None)


def test_they_join_a_cross_check_and_a_comparison_by_name():
    names = ["backtracker", "cpmpy:pumpkin", "cpmpy:choco"]
    report = sw.cross_check(sw.Queens(n=6), backends=names, time_limit=600)
    assert (report.status, report.complete) == ("agree", True)
    compared = sw.compare([sw.Queens(n=6)], backends=names, ask="count", time_limit=None)
    assert [(trial.backend, trial.answer) for trial in compared.trials] == [(name, 4) for name in names]


@every_solver
def test_numbers_that_would_overflow_are_refused(backend):
    x, y = cp.variables("x y", range(10**6))
    with pytest.raises(sw.Unsupported, match="exact only up to"):
        sw.solve(sw.Model(constraints=[x * y == 10**11 + 3]), backend=backend)


@every_solver
def test_a_time_limit_kills_the_child_and_claims_nothing(backend, monkeypatch):
    closed, close = [], process.Child.close
    monkeypatch.setattr(process.Child, "close", lambda child: (close(child), closed.append(child.process.returncode)))
    pigeons = cp.array("x", 30, range(29))
    endless = sw.Model(constraints=[abs(a - b) >= 1 for a, b in itertools.combinations(pigeons, 2)])
    assert sw.solve(endless, backend=backend, time_limit=1).status == "unknown"
    assert closed == [-9]
    assert sw.solve(sw.Queens(n=4), backend=backend).status == "solved"


def test_a_solver_that_is_not_there_is_named():
    with pytest.raises(sw.InputError, match="not a solver that CPMpy finds installed"):
        sw.backend("cpmpy:abacus")


def test_the_command_lists_them(capsys):
    assert main(["backends"]) == 0
    rows = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()}
    assert rows["cpmpy:pumpkin"].split()[1] == "yes" and 'pip install "seatwise[pumpkin]"' in rows["cpmpy:pumpkin"]
    assert "count" in rows["cpsat"] and "count" not in rows["anneal"]


def test_a_model_goes_to_cpmpy_and_back_with_its_solutions_and_scores():
    for seed in range(100, 200):
        model, scores = random_tree_model(seed, scored=seed % 3 == 0, is_global=seed % 2)
        back, names = cp.from_cpmpy(cp.to_cpmpy(model)), [x.name for x in model.variables]
        found = {tuple(s[name] for name in names): sw.check(back, s).score or 0 for s in sw.solutions(back)}
        assert found == scores, seed


def test_global_constraints_stay_whole():
    x, flags = cp.array("x", 3, range(3)), cp.array("b", 3, [0, 1])
    model = sw.Model(constraints=[cp.all_different(x), cp.circuit(x), cp.cumulative(x, 1, 1, 2), flags.sum() == 1])
    assert {"alldifferent", "circuit", "cumulative"} <= {c.name for c in cp.to_cpmpy(model).constraints}
