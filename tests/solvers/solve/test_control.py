"""Starts, targets, following a search, and CP-SAT's own parameters."""

import json
import random

import pytest
from job_shops import job_shop
from oracles import brute_force, random_model, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.cli import main
from seatwise.solvers.backends import EXACT


def stairs(steps=6):
    """Its first solution is far from its best, whichever end a search begins at."""
    x = cp.array("x", steps, range(4))
    return sw.Model(constraints=[x.sum() != 7], maximize=sum(cp.cost([own], {1: 1, 2: 2}) for own in x))


@pytest.mark.parametrize("backend", ["auto", "anneal", *EXACT])
def test_a_result_is_never_worse_than_a_valid_start_even_with_no_time(backend):
    tried = 0
    for seed in range(25):
        problem = random_seating(seed, scored=True)
        if problem.scored and (valid := list(brute_force(problem).values())):
            start = random.Random(seed).choice(valid)
            for limit in 0, 0.02:
                assert sw.solve(problem, backend=backend, start=start.solution, time_limit=limit).score >= start.score
            tried += 1
    assert tried >= 5


@pytest.mark.parametrize("backend", ["auto", "backtracker", "cpsat"])
def test_a_start_that_is_partial_or_broken_changes_no_optimum(backend):
    for seed in range(40):
        model, rng = random_model(seed, scored=True), random.Random(seed)
        start = {x.name: rng.choice([*x.domain, 99]) for x in model.variables if rng.random() < 0.7}
        cold, warm = sw.solve(model, backend=backend), sw.solve(model, backend=backend, start=start)
        assert (warm.status, warm.score) == (cold.status, cold.score), seed


@pytest.mark.parametrize("backend", ["backtracker", "cpsat"])
def test_a_search_begins_at_its_start(backend):
    board = sw.Queens(n=12)
    whole = sw.solve(board, backend="backtracker", seed=5).solution
    assert sw.solve(board, backend=backend, start=dict(enumerate(whole[:-1])), workers=1).solution == whole


@pytest.mark.parametrize("backend", ["auto", *EXACT])
def test_each_better_solution_is_heard_of_and_is_in_the_history(backend):
    heard = []
    result = sw.solve(stairs(), backend=backend, on_solution=heard.append)
    scores = [each.score for each in heard]
    assert scores == sorted(set(scores)) and scores[-1] == result.score == 12
    assert all(sw.check(each.problem, each.solution).score == each.score for each in heard)
    assert sorted({score for _, score, _ in result.history}) == scores
    assert result.history[-1][1:] == (12, 12)
    assert [seconds for seconds, _, _ in result.history] == sorted(seconds for seconds, _, _ in result.history)


def test_true_stops_the_search_at_that_solution():
    result = sw.solve(stairs(), backend="textbook", on_solution=lambda found: found.score >= 3)
    assert (result.status, result.score) == ("solved", 3)


def test_an_error_of_the_users_function_reaches_them():
    with pytest.raises(ZeroDivisionError):
        sw.solve(stairs(), on_solution=lambda found: 1 / 0)


def test_a_target_ends_a_search_that_would_never_end():
    result = sw.solve(stairs(40), backend="textbook", target=5)
    assert result.status == "solved" and 5 <= result.score < 80
    assert sw.solve(job_shop(1), target=70).score <= 70
    assert sw.solve(job_shop(1), target=1).status == "optimal"


@pytest.mark.parametrize(("problem", "target"), [(sw.Queens(n=4), 1), (stairs(), "high"), (stairs(), float("nan"))])
def test_a_target_needs_a_score_and_a_number(problem, target):
    with pytest.raises(sw.InputError, match="target"):
        sw.solve(problem, target=target)


def test_the_command_takes_a_start_and_a_target(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (model := stairs(40)).save("stairs.yaml")
    sw.save_solution(model, dict.fromkeys(model.position, 1), "start.csv")
    assert main(["solve", "stairs.yaml", "--start", "start.csv", "--target", "40", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["score"], answer["stats"]["backend"]) == (40, "start")


def test_cpsats_parameters_reach_it_and_prove_no_more_than_they_did():
    brief = sw.backend("cpsat", stop_after_first_solution=True, cp_model_presolve=False, linearization_level=0)
    assert sw.solve(job_shop(1), backend=brief, workers=1).status == "solved"
    loose = sw.solve(job_shop(1), backend=sw.backend("cpsat", relative_gap_limit=0.9), workers=1)
    assert loose.status == "solved" or loose.score == 55
    assert sw.solve(job_shop(1), backend=sw.backend("cpsat", search_branching="PORTFOLIO_SEARCH")).score == 55


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_worker": 2}, "num_workers"),
        ({"num_workers": "many"}, "does not take"),
        ({"enumerate_all_solutions": True}, "sets this itself"),
    ],
)
def test_cpsats_parameters_are_checked(options, message):
    with pytest.raises(sw.InputError, match=message):
        sw.backend("cpsat", **options)
