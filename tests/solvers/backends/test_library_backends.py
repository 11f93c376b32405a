"""What cpsat and python-constraint both promise, and the libraries' traps that would break it."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
from ctrl_c import ctrl_c_after
from fake_clocks import clock_of_calls
from oracles import key, known_cases

import seatwise as sw
from seatwise import cp
from seatwise.solvers.lowering import lower

pytestmark = pytest.mark.parametrize("backend", ["cpsat", "python-constraint"])


def endless():
    """Impossible, for a reason that neither clause learning nor a relaxation finds in a lifetime."""
    return lower(sw.Queens(n=36, attacks=["wrapped"])).model


def count(backend, *constraints, variables=()):
    return sw.count(sw.Model(variables=variables, constraints=constraints), backend=backend).count


def test_listing_on_several_workers_loses_and_repeats_nothing(backend):
    model = lower(sw.Queens(n=8)).model
    found = [tuple(values) for values in sw.backend(backend).solutions(model, sw.Run(workers=4))]
    assert len(found) == len(set(found)) == 92
    assert sum(sw.backend(backend).count(model, sw.Run(workers=4))) == 92


def test_listing_ignores_the_objective(backend):
    x, y = cp.variables("x y", range(3))
    assert len(list(sw.solutions(sw.Model(constraints=[x != y], maximize=x + y), backend=backend))) == 6


def test_empty_models_domains_and_scopes(backend):
    x = cp.variable("x", [1, 2, 2, 5])
    assert count(backend) == 1
    assert count(backend, variables=[x]) == 3
    assert count(backend, variables=[x, cp.variable("y", [])]) == 0
    assert count(backend, cp.count([], [1], max=0), variables=[x]) == 3
    assert count(backend, cp.count([], [1], min=1), variables=[x]) == 0


def test_sums_with_negative_terms_and_impossible_sums(backend):
    x, y, z = cp.variables("x y z", range(-3, 4))
    expected = sum(2 * a - 3 * b - c == -1 for a, b, c in itertools.product(range(-3, 4), repeat=3))
    assert count(backend, 2 * x - 3 * y - z == -1) == expected
    assert count(backend, x + y + z == 10) == count(backend, x + y >= 6, x + y <= -6) == 0


def test_names_are_never_run_as_code(backend):
    x, y = (cp.variable(name, range(2)) for name in ("1 / 0", "exit()"))
    assert sw.solve(sw.Model(constraints=[x < y]), backend=backend).solution == {"1 / 0": 0, "exit()": 1}


def test_scores_too_large_for_a_float_are_exact(backend):
    x, y, z = cp.variables("x y z", range(1000))
    model = sw.Model(constraints=[x >= 998, y + z <= 4, y <= 3], maximize=10**15 * x + 2 * y + z)
    result = sw.solve(model, backend=backend)
    assert (result.status, result.score, result.bound) == ("optimal", *[999 * 10**15 + 7] * 2)


def test_wide_domains(backend):
    x, y = cp.variables("x y", range(100_000))
    model = sw.Model(constraints=[x + y == 99_999, x >= 99_998, cp.all_different([x, y], exempt=7)])
    assert sorted(found["y"] for found in sw.solutions(model, backend=backend)) == [0, 1]


def test_out_of_time_is_no_answer(backend):
    for limit in (0, 0.2):
        result = sw.solve(endless(), backend=backend, time_limit=limit)
        assert (result.status, result.solution) == ("unknown", None)
    assert not sw.count(sw.ferry(), backend=backend, time_limit=0.2).exact
    with pytest.raises(sw.OutOfTime):
        list(sw.solutions(sw.ferry(), backend=backend, time_limit=0.2))


def test_the_time_limit_covers_building(backend):
    sw.solve(sw.Queens(n=4), backend=backend)  # imports the library
    with clock_of_calls():
        result = sw.solve(sw.Queens(n=2000), backend=backend, time_limit=0.045)
    assert (result.status, bool(result.stats.nodes)) == ("unknown", False)
    assert result.stats.seconds < 3


@pytest.mark.timing  # how soon a library's native search stops shows on no clock but the real one
@pytest.mark.parametrize("method", ["solve", "solutions", "count"])
@pytest.mark.parametrize("by_keyboard", [False, True])
def test_a_search_can_be_called_off_and_the_next_one_works(backend, method, by_keyboard):
    run, model = sw.Run(time_limit=20), endless()
    if not by_keyboard:
        threading.Timer(0.2, run.stop).start()
    ending = pytest.raises(KeyboardInterrupt if by_keyboard else sw.OutOfTime)
    with ending, ctrl_c_after(0.2) if by_keyboard else nullcontext():
        list(getattr(sw.backend(backend), method)(model, run))
    assert run.elapsed < 10
    assert sw.solve(sw.Queens(n=6), backend=backend).status == "solved"


def test_an_abandoned_listing_leaves_no_thread(backend):
    before = set(threading.enumerate())
    listing = sw.solutions(sw.ferry(), backend=backend)
    assert next(listing) != next(listing)
    del listing
    for thread in set(threading.enumerate()) - before:
        thread.join(120)  # one that was not stopped would never end
    assert set(threading.enumerate()) <= before


def test_one_backend_serves_several_threads(backend):
    shared = sw.backend(backend)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: len(list(sw.solutions(sw.Queens(n=n), backend=shared))), [5, 6, 7, 8] * 2)
    assert list(found) == [10, 4, 40, 92] * 2


def test_a_seed_repeats_its_answer_and_seeds_differ(backend):
    def answers():
        return [key(sw.solve(sw.Queens(n=9), backend=backend, seed=s).solution) for s in (0, 1, 2, 3, 2**40)]

    assert answers() == answers()
    assert len(set(answers())) > 2


def test_statistics(backend):
    stats = sw.solve(sw.Queens(n=6, attacks=["diagonal", "knight"]), backend=backend).stats
    assert stats.backend == backend
    assert stats.nodes > 0
    assert stats.failures > 0
    assert 0 < stats.build_seconds < stats.seconds


@pytest.mark.parametrize("case", known_cases("ferry-solve.jsonl")[::16] + known_cases("queens.jsonl", "solve")[::8])
def test_known_statuses(backend, case):
    if backend == "python-constraint" and case["id"] in ("level3-310", "blocked-28-3"):
        pytest.skip("too hard for forward checking")
    assert sw.solve(sw.parse(case["model"]), backend=backend).status == case["expect"]
