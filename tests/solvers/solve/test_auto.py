"""`auto` leaves a backend out only if that backend refuses the problem."""

import time

import pytest
from job_shops import job_shop

import seatwise as sw
from seatwise import cp
from seatwise.solvers.backends.anneal import Anneal
from seatwise.solvers.backends.backtracker import Backtracker
from seatwise.solvers.backends.cpsat import CpSat
from seatwise.solvers.lowering import lower
from seatwise.solvers.solve.portfolio import Portfolio
from seatwise.solvers.transform.direct import booleans


def refuse(*_, **__):
    raise sw.Unsupported("not this one")


def idle(self, model, run):
    while True:
        run.check()
        yield from ()
        time.sleep(0.01)


@pytest.mark.parametrize("scale", [20, 100, 5000])
def test_wide_domains_do_not_keep_cpsat_out(scale):
    result = sw.solve(job_shop(scale), time_limit=60)
    assert (result.status, result.score) == ("optimal", 55 * scale)


@pytest.mark.parametrize("scale", [10**4, 10**9])
def test_a_sum_of_wide_terms(scale):
    pay = {"Ann": 31 * scale + 1, "Bo": 47 * scale, "Cy": 52 * scale + 3, "Di": 29 * scale, "Eli": 11 * scale}
    gap = abs(sum(amount * (2 * sw.seat_of(name).row - 3) for name, amount in pay.items()))
    rules = [sw.Apart(who=["Ann", "Bo"])]
    plain = sw.Seating(layout={"grid": [2, 3]}, guests=list(pay), rules=rules)
    gaps = [abs(sum(pay[name] * (-1) ** (seat < "B") for seat, name in plan.items())) for plan in sw.solutions(plain)]
    problem = plain.replace(rules=[*rules, sw.Require(gap <= 20 * scale), sw.Reward(-gap)])
    level = sum(each <= 20 * scale for each in gaps)
    assert sw.solve(problem).score == -min(gaps)
    assert sw.count(problem).count == len(list(sw.solutions(problem))) == level
    assert sw.sample(problem, 2).uniform
    assert sw.solve(problem, backend="backtracker").score == -min(gaps)


def test_values_that_no_constraint_names_do_not_hold_cpsat_back():
    x = cp.array("x", 100, range(4000))
    spaced = sw.Model(constraints=[cp.all_different(x), x[:-1] + 7 <= x[1:]], minimize=x[-1])
    shared = sw.Model(constraints=[cp.count(x, 0, min=50), x.sum() == 28_001], minimize=cp.max(x))
    for model, best in ((spaced, 99 * 7), (shared, 561)):
        assert booleans(model) == 0
        result = sw.solve(model, time_limit=60)
        assert (result.status, result.score) == ("optimal", best)


def exam(side):
    """Three papers, and any four desks that meet at a corner need four."""
    guests = [{"name": i, "paper": i % 3} for i in range(side * side)]
    return sw.Seating(layout={"grid": [side, side]}, guests=guests, rules=[sw.Differ(via="around")])


@pytest.mark.parametrize("workers", [1, 2])
def test_how_many_fit_is_proved_before_any_long_try(monkeypatch, policy, workers):
    policy(short_proof=600)
    monkeypatch.setattr(Portfolio, "_place_everyone", refuse)
    result = sw.solve(exam(12), partial=True, workers=workers)
    assert (result.status, len(result.solution)) == ("optimal", 108)


@pytest.mark.kernels
def test_one_backends_bound_on_the_unseated_proves_anothers_plan(monkeypatch, policy):
    def bound_only(self, model, run):
        run.bound = -16
        yield from idle(self, model, run)

    monkeypatch.setattr(CpSat, "solve", bound_only)
    policy(short_proof=0, proof_per_guest=0, whole_first=0)
    result = sw.solve(exam(8), partial=True, time_limit=60)
    assert (result.status, len(result.solution), result.stats.backend) == ("optimal", 48, "anneal")


def test_only_values_that_constraints_tell_apart_count_as_booleans():
    assert booleans(job_shop(10)) == 0
    assert booleans(lower(sw.Queens(n=30)).model) == 900


def test_cpsat_joins_in_after_a_head_start(monkeypatch, policy):
    policy(first_try=0, many_booleans=0, head_start_per_boolean=0.001)
    monkeypatch.setattr(Backtracker, "solve", idle)
    result = sw.solve(sw.Queens(n=8))
    assert (result.status, result.stats.backend) == ("solved", "cpsat")


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("weight", [None, 1])
def test_the_time_of_an_annealer_that_refuses_goes_to_another(monkeypatch, policy, workers, weight):
    policy(first_try=0, search_per_guest=0, provable=4, searchable=4)
    monkeypatch.setattr(Anneal, "plans", refuse)
    monkeypatch.setattr(CpSat, "solve", idle)
    guests = [{"name": i, "paper": i % 2} for i in range(6)]
    room = sw.Seating(layout={"grid": [1, 6]}, guests=guests, rules=[sw.Differ(weight=weight)])
    result = sw.solve(room, workers=workers, time_limit=60)
    assert (result.status, result.stats.backend) == ("optimal" if weight else "solved", "backtracker")


def test_if_every_backend_refuses_the_result_says_why(monkeypatch):
    monkeypatch.setattr(Backtracker, "solve", refuse)
    monkeypatch.setattr(CpSat, "solve", refuse)
    result = sw.solve(sw.Queens(n=8))
    assert result.status == "unknown" and "not this one" in result.reason
