"""Every way to encode, against brute force. The backends' common tests run the usual ways through `sat`."""

import pytest
from oracles import brute_force, key, random_model, random_seating
from pysat.solvers import Cadical195

import seatwise as sw
from seatwise import cp
from seatwise.solvers import backends
from seatwise.solvers.certificates.formula import Formula
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.clauses import cnf, encoder, integers, sums


@pytest.fixture(params=["usual", "adders and ladders", "bits"])
def encoding(request, monkeypatch):
    if request.param == "adders and ladders":
        monkeypatch.setattr(sums, "PAIRS", 0)
        monkeypatch.setattr(sums, "PAIRS_PER_VALUE", 0)
        monkeypatch.setattr(cnf, "MOST_PAIRWISE", 0)
        monkeypatch.setattr(encoder, "FEW_CONFLICTS", 0)
    elif request.param == "bits":
        monkeypatch.setattr(encoder, "_is_wide", lambda x, _: isinstance(x.domain, range) and len(x.domain) > 1)


def solutions_of(formula):
    """One for each assignment of all the formula's variables, so that a loose helper shows as a repeat."""
    free = [[variable, -variable] for variable in range(1, formula.cnf.variables + 1)]
    with Cadical195(bootstrap_with=[*map(list, formula.cnf.clauses()), *free]) as solver:
        return sorted(key(sw.check(formula.problem, formula.decode(found)).solution) for found in solver.enum_models())


@pytest.mark.parametrize("maker", [random_model, random_seating])
def test_a_formula_has_exactly_the_solutions_that_the_checker_accepts(maker, encoding):
    for seed in range(40):
        problem = maker(seed, scored=True)
        expected = brute_force(problem)
        assert solutions_of(Formula(problem, None, Run())) == sorted(expected), seed
        if expected and problem.scored:
            middle = sorted(verdict.score for verdict in expected.values())[len(expected) // 2]
            better = [name for name, verdict in expected.items() if problem.sense * (verdict.score - middle) > 0]
            assert solutions_of(Formula(problem, middle, Run())) == sorted(better), seed


def test_wide_domains_take_few_clauses():
    x, y = cp.variables("x y", range(-400_000, 400_000))
    model = sw.Model(constraints=[3 * x + 5 * y == 7, cp.all_different([x, y]), x < 300_000], maximize=x)
    found = encoder.Encoder(model, Run())
    assert isinstance(found.integers["x"], integers.Binary) and len(found.cnf.literals) < 50_000
    result = sw.solve(model, backend="sat")
    assert (result.status, result.score) == ("optimal", 299_999)


def test_a_formula_past_the_limit_is_refused():
    with pytest.raises(sw.Unsupported, match="past the limit of 20,000,000 literals"):
        sw.solve(sw.Queens(n=2000), backend="sat")


def test_without_the_extra_the_error_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(backends, "find_spec", lambda module: None)
    for call in lambda: sw.backend("sat"), lambda: sw.certify(sw.Queens(n=3), tmp_path / "proof.zip"):
        with pytest.raises(sw.InputError, match=r"install seatwise\[proofs\]"):
            call()
    assert sw.certify(sw.Queens(n=4), tmp_path / "proof.zip").status == "solved"
