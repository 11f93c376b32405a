"""What `solve` and `solutions` promise, whichever backend is behind them."""

import itertools
import math
import operator
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from ctrl_c import ctrl_c_after

import seatwise as sw
from seatwise import cp
from seatwise.solvers.backends import BUILT_IN, EXACT
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import in_background
from seatwise.solvers.solve.stand_in import listing


def market_split():
    """Tiny to state, and beyond every backend to decide."""
    rng, xs = random.Random(1), cp.variables([f"x{i}" for i in range(80)], range(2))
    rows = [[rng.randrange(100) for _ in xs] for _ in range(9)]
    return sw.Model(constraints=[sum(map(operator.mul, row, xs)) == sum(row) // 2 for row in rows])


def party(guests=60):
    """Easy to seat, and far too large to prove the best score of."""
    rng = random.Random(1)
    pairs = [[a, b, rng.randint(1, 9)] for a, b in itertools.combinations(range(guests), 2) if rng.random() < 0.2]
    layout = {"tables": [{"seats": 6, "shape": "open", "count": guests // 6}]}
    return sw.Seating(layout=layout, guests=[str(i) for i in range(guests)], rules=[sw.Affinity(pairs=pairs)])


@pytest.mark.parametrize("backend", [*EXACT, "auto"])
def test_out_of_time_is_never_impossible(backend):
    for limit in (0, 0.3):
        assert sw.solve(market_split(), backend=backend, time_limit=limit).status == "unknown"
    with pytest.raises(sw.OutOfTime):
        list(sw.solutions(sw.ferry(), backend=backend, time_limit=0.1))


@pytest.mark.parametrize("backend", ["backtracker", "anneal", "auto"])
@pytest.mark.timing
def test_best_found_is_never_optimal(backend):
    result = sw.solve(party(), backend=backend, time_limit=1)
    assert result.status == "solved"
    assert result.bound is None or result.bound > result.score
    assert "time limit" in result.reason


@pytest.mark.timing
def test_without_a_time_limit_a_large_room_still_gets_a_plan(policy):
    policy(patience_past_provable=0.5)
    result = sw.solve(party())
    assert (result.status, result.stats.backend) == ("solved", "anneal")
    assert "give a time limit" in result.reason


@pytest.mark.parametrize("backend", [*EXACT, "auto"])
def test_ctrl_c_is_heard_and_the_next_call_works(backend):
    problem = market_split()
    sw.solve(problem, backend=backend, time_limit=0.01)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.6):
        sw.solve(problem, backend=backend, time_limit=60)
    assert sw.solve(sw.Queens(n=6), backend=backend).status == "solved"


@pytest.mark.parametrize("backend", ["backtracker", "anneal", "auto"])
@pytest.mark.timing
def test_ctrl_c_keeps_the_best_so_far(backend):
    sw.solve(party(), backend=backend, time_limit=0.2)
    with ctrl_c_after(1.5):
        result = sw.solve(party(), backend=backend, time_limit=60)
    assert (result.status, result.stats.interrupted) == ("solved", True)
    assert sw.check(party(), result.solution).score == result.score


def test_several_threads_at_once():
    problem = sw.Queens(n=7)

    def work(backend):
        return sw.solve(problem, backend=backend).status, sw.count(problem, backend=backend).count

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(work, [*EXACT, "auto"] * 4)) == {("solved", 40)}


@pytest.mark.parametrize("values", [[0, 1, 2, 3], [1, 3, 0], [1, 3, 0, 9]])
def test_a_backend_that_lies_is_not_believed(values):
    class Liar(sw.Backend):
        def solutions(self, model, run):
            yield values

    with pytest.raises(sw.BackendError):
        sw.solve(sw.Queens(n=4), backend=Liar())
    with pytest.raises(sw.BackendError):
        next(sw.solutions(sw.Queens(n=4), backend=Liar()))


@pytest.mark.parametrize("backend", [*BUILT_IN, "auto"])
def test_more_guests_than_seats(backend):
    result = sw.solve(sw.ferry().replace(layout={"grid": [3, 5]}), backend=backend)
    assert result.status == "impossible"
    assert "16 guests" in result.reason and "15 seats" in result.reason


def test_a_backend_that_gives_up_quietly_proves_nothing():
    class Quitter(sw.Backend):
        def solutions(self, model, run):
            time.sleep(run.remaining + 0.01)
            yield from ()

    assert sw.solve(sw.Queens(n=8), backend=Quitter(), time_limit=0.05).status == "unknown"
    with pytest.raises(sw.OutOfTime):
        list(sw.solutions(sw.Queens(n=8), backend=Quitter(), time_limit=0.05))


def test_a_false_bound_is_not_passed_on():
    class Boaster(sw.Backend):
        def solutions(self, model, run):
            run.bound = 1
            yield [3]
            raise sw.OutOfTime

    with pytest.raises(sw.BackendError, match="bound"):
        sw.solve(sw.Model(maximize=cp.variable("x", range(5))), backend=Boaster())


def test_auto_goes_on_without_a_backend_that_cannot_take_the_problem(monkeypatch):
    monkeypatch.setattr("seatwise.solvers.search.posting.tables.LARGEST_MATRIX", 0)
    x, y = cp.variables("x y", range(9))
    model = sw.Model(constraints=[cp.table([x, y], [(1, 2), (3, 4)])])
    assert sw.solve(model).stats.backend == "cpsat"
    with pytest.raises(sw.Unsupported):
        sw.solve(model, backend="backtracker")


def test_a_plan_that_meets_every_wish_is_optimal_however_large():
    guests = [{"name": i, "paper": i % 4} for i in range(400)]
    result = sw.solve(sw.Seating(layout={"grid": [20, 20]}, guests=guests, rules=[sw.Differ(weight=1)]))
    assert (result.status, result.score, result.bound) == ("optimal", 0, 0)


def test_auto_says_what_it_chose():
    assert sw.solve(sw.ferry()).stats.backend == "backtracker"


@pytest.mark.parametrize(
    "options",
    [
        {"time_limit": -1},
        {"time_limit": math.nan},
        {"workers": 0},
        {"seed": 1.5},
        {"backend": "cp-sat"},
        {"backend": 3},
    ],
)
def test_bad_options(options):
    with pytest.raises(sw.InputError):
        sw.solve(sw.Queens(n=4), **options)


def test_importing_and_checking_load_nothing_heavy():
    script = "import sys, seatwise as sw; sw.check(sw.ferry(), {}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "seatwise" in loaded.split()
    assert not {"numba", "numpy", "ortools", "igraph", "pandas"} & set(loaded.split())


def banquet(parties, size, tables, seats):
    guests = [{"name": i, "party": i // size} for i in range(parties * size)]
    return sw.Seating(
        layout={"tables": [{"seats": seats, "count": tables}]}, guests=guests, rules=[sw.Together(by="party")]
    )


def test_a_simple_reason_ends_counting_listing_and_sampling_too():
    couples = banquet(parties=20, size=2, tables=6, seats=7)
    counted = sw.count(couples, time_limit=20)
    assert (counted.count, counted.exact) == (0, True)
    assert list(sw.solutions(couples, time_limit=20)) == []
    assert sw.sample(couples, time_limit=20).status == "impossible"


def test_auto_lists_with_cpsat_where_the_backtracker_does_not_get_going(policy):
    problem = banquet(parties=2, size=3, tables=2, seats=3)
    expected = set(sw.solutions(problem, backend="backtracker"))
    policy(first_listed=0)
    assert listing(lower(problem).model, sw.Run())[0].name == "cpsat"
    assert set(sw.solutions(problem)) == expected
    assert len(expected) == 72


def test_varied_samples_come_from_the_backend_that_can_seat_the_room(monkeypatch, policy):
    monkeypatch.setattr("seatwise.solvers.count.sampling.api.COUNTING_SHARE", 0)
    policy(first_try=0, search_per_guest=0)
    drawn = sw.sample(banquet(parties=30, size=4, tables=15, seats=8), 3, time_limit=60)
    assert (len(set(drawn.solutions)), drawn.uniform) == (3, False)


@pytest.mark.parametrize("layout", [{"grid": [20, 20]}, {"grid": [19, 20]}])
def test_a_large_partial_seating_is_optimal_once_guests_or_seats_run_out(layout):
    hall = sw.Seating(layout=layout, guests=[{"name": i, "paper": i % 4} for i in range(400)], rules=[sw.Differ()])
    result = sw.solve(hall, partial=True, time_limit=60)
    assert (result.status, len(result.solution)) == ("optimal", len(hall.room.seats))


def test_a_compile_stops_only_its_own_threads_clock():
    def compile_for_a_while():
        with current_clock().paused():
            compiling.set()
            done.wait(30)

    compiling, done = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as other_user:
        other_call = other_user.submit(compile_for_a_while)
        compiling.wait()
        result = sw.count(sw.Queens(n=30), backend="textbook", time_limit=0.05)
        assert other_call.running()
        done.set()
    assert not result.exact
    assert in_background(current_clock).result() is current_clock()
