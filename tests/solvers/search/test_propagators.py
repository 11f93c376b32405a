"""Each propagator against brute force, on whole solution sets, with both forms of domain."""

import random

import pytest
from hurried_search import hurry
from single_constraints import MAKERS, cases

import seatwise as sw
from seatwise import cp
from seatwise.solvers.search import arrays
from seatwise.solvers.search.enumeration import Enumeration
from seatwise.solvers.search.posting import post, variables


def as_large(model):
    """With too wide a domain to be copied, and with 0 at the edge of a word."""
    return model.replace(variables=[*model.variables, cp.variable("far", [300], helper=True)])


@pytest.mark.parametrize("form", ["copied", "trailed", "without bits"])
@pytest.mark.parametrize("make", MAKERS)
def test_whole_solution_sets(monkeypatch, make, form):
    if form == "without bits":
        monkeypatch.setattr(variables, "NARROW", 0)
        monkeypatch.setattr(variables, "WIDEST_BITS", 0)
    for seed, model, flat, expected in cases(make):
        found = Enumeration(flat if form == "copied" else as_large(flat), sw.Run()).solutions()
        assert sorted(tuple(values[: len(model.variables)]) for values in found) == expected, seed


@pytest.mark.parametrize(("make", "kinds"), MAKERS.items())
def test_the_cases_reach_their_propagators(make, kinds):
    postings = [post(flat, sw.Run(), is_exact=False) for _, _, flat, expected in cases(make) if expected]
    assert len(postings) >= 5
    assert kinds <= {each.kind for posting in postings for each in posting.propagators}


def test_every_propagator_has_cases():
    elsewhere = {arrays.SCANNED_CLAUSE, arrays.PAIR_COST}  # any clause of a copied model; test_explanations
    assert set().union(elsewhere, *MAKERS.values()) == set(range(arrays.KINDS))


@pytest.mark.parametrize("make", MAKERS)
def test_learning_restarts_and_pauses_lose_no_optimum(monkeypatch, make):
    hurry(monkeypatch, 200)
    for seed, model, flat, expected in cases(make)[:15]:
        if model.variables:
            weights = random.Random(seed).choices([-3, -1, 1, 2], k=len(model.variables))
            best = max((sum(map(int.__mul__, weights, row)) for row in expected), default=None)
            scored = as_large(flat).replace(maximize={"variables": model.variables, "coefficients": weights})
            assert sw.solve(scored, backend="backtracker", seed=seed, workers=1).score == best, seed


def test_words_of_an_automaton_are_still_counted_without_listing():
    no_two_ones = cp.regular(cp.array("x", 60, [0, 1]), [(0, 0, 0), (0, 1, 1), (1, 0, 0)], 0, [0, 1])
    assert sw.count(sw.Model(constraints=no_two_ones), backend="backtracker").count == 4_052_739_537_881  # Fibonacci
