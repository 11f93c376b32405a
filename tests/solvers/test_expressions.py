"""Random expression trees on every backend, after a save and a load, against plain Python."""

import gc
import itertools
import pickle

import pytest
from expressions import random_tree_model

import seatwise as sw
from seatwise.solvers.backends import EXACT
from seatwise.solvers.backends.cpsat import CpSat, variables
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.decompose import decompose

SEEDS = range(90)


def reloaded(model, folder, seed):
    path = folder / f"model-{seed}.{'json' if seed % 8 else 'yaml'}"
    model.save(path)
    return sw.load(path)


def listed(model, backend):
    return sorted(tuple(solution.values()) for solution in sw.solutions(model, backend=backend))


def test_the_checker_and_files_keep_the_meaning(tmp_path):
    for seed in SEEDS:
        model, scores = random_tree_model(seed, scored=seed % 2)
        loaded = reloaded(model, tmp_path, seed)
        assert loaded == model == pickle.loads(pickle.dumps(model)), seed
        assert str(loaded) == str(model), seed
        for row in itertools.product(*(x.domain for x in model.variables)):
            verdict = sw.check(loaded, model.named(row))
            assert ((verdict.score or 0) if verdict.ok else None) == scores.get(row), (seed, row)


@pytest.mark.kernels
@pytest.mark.parametrize("backend", EXACT)
def test_whole_solution_sets(backend, tmp_path):
    for seed in SEEDS:
        model, scores = random_tree_model(seed, scored=seed % 4 == 0)
        model = reloaded(model, tmp_path, seed)
        assert listed(model, backend) == sorted(scores), seed
        assert sw.count(model, backend=backend, workers=1).count == len(scores), seed


@pytest.mark.kernels
@pytest.mark.parametrize("backend", EXACT)
def test_optima(backend):
    for seed in SEEDS[::2]:
        model, scores = random_tree_model(seed + 1000, scored=True)
        best = (min if model.minimize else max)(scores.values(), default=None)
        result = sw.solve(model, backend=backend, workers=1)
        assert (result.status, result.score) == ("optimal" if scores else "impossible", best), seed


@pytest.mark.kernels
def test_decompositions_keep_each_solution_once():
    """Without tables, which would otherwise stand in for most parts of such small Models."""
    for seed in SEEDS:
        model, scores = random_tree_model(seed + 2000, scored=seed % 4 == 0)
        flat = decompose(model, frozenset(), Run(), table_rows=0)
        found = sw.backend("backtracker").solutions(flat, Run())
        assert sorted(tuple(values[: len(model.variables)]) for values in found) == sorted(scores), seed


@pytest.mark.parametrize("wide", [2, variables.WIDE])
def test_cpsats_own_constraints_keep_each_solution_once(wide, monkeypatch):
    """With variables that are integers alone, and with Booleans for their values."""
    monkeypatch.setattr(variables, "WIDE", wide)
    met = set()
    for seed in range(3000, 3200):
        model, scores = random_tree_model(seed, scored=seed % 4 == 0, is_global=seed % 2)
        met |= {constraint.kind for constraint in decompose(model, CpSat.native, Run(), 0).constraints}
        assert listed(model, "cpsat") == sorted(scores), seed
        if scores:
            best = (min if model.minimize else max)(scores.values())
            assert (sw.solve(model, backend="cpsat", workers=1).score or 0) == best, seed
    assert met >= CpSat.native


@pytest.mark.kernels
@pytest.mark.parametrize("backend", ["backtracker", "cpsat"])
def test_parts_over_variables_that_all_differ(backend):
    """Their tables and helpers leave out equal values."""
    for seed in range(4000, 4080):
        model, scores = random_tree_model(seed, scored=seed % 4 == 0)
        apart = slice(seed % 2, None)
        model = model.replace(constraints=[model.constraints, sw.cp.all_different(model.variables[apart])])
        assert listed(model, backend) == sorted(row for row in scores if len({*row[apart]}) == len(row[apart])), seed


class Relay(sw.Backend):
    """It takes every constraint as it was written, and has another backend do the work."""

    def __init__(self, name):
        self.inner = sw.backend(name)

    def solutions(self, model, run):
        return self.inner.solutions(model, run)


@pytest.mark.parametrize("backend", ["backtracker", "cpsat"])
def test_a_nested_objective_survives_being_handed_on(backend):
    for seed in range(5000, 5040):
        model, scores = random_tree_model(seed, scored=True)
        best = (min if model.minimize else max)(scores.values(), default=None)
        assert sw.solve(model, backend=Relay(backend), workers=1).score == best, seed


@pytest.mark.parametrize("collecting", [True, False])
def test_building_leaves_the_cycle_collector_as_it_was_even_when_time_runs_out(collecting):
    x = sw.cp.array("x", 3, range(5))
    (gc.enable if collecting else gc.disable)()
    try:
        with pytest.raises(sw.OutOfTime):
            decompose(sw.Model(constraints=x[0] * x[1] > x[2]), CpSat.native, Run(0))
        assert gc.isenabled() == collecting
    finally:
        gc.enable()
