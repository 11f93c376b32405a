"""Every call ends soon after its time limit, wherever the time goes.

Each test makes one step endless, and lets that step move a fake clock. So it ends only if the step is interrupted.
"""

import time
from contextlib import suppress

import pytest
from fake_clocks import fake_clock

import seatwise as sw
from seatwise import cp
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.runtime.watchdog import Enforced

x, y = cp.variables("x y", range(100))
MODEL = sw.Model(constraints=[x * y % 7 == 3])
ROOM = sw.Seating(layout={"ring": 30}, guests=[f"G{i}" for i in range(30)])


class Endless:
    """Work that never looks at the clock. It gives up in the end, so that a failing test does not hang."""

    def __init__(self, clock):
        self.clock, self.began, self.gave_up = clock, False, False

    def __call__(self, *_, **__):
        self.began, patience = True, time.monotonic() + 30
        while time.monotonic() < patience and not self.gave_up:
            self.clock.time += 1
            time.sleep(0.001)
        self.gave_up = True
        raise AssertionError("nothing interrupted the work")


@pytest.fixture
def endless():
    with fake_clock() as clock:
        yield (work := Endless(clock))
    assert work.began
    assert not work.gave_up


def listed(problem, **options):
    with pytest.raises(sw.OutOfTime):
        next(sw.solutions(problem, **options))
    return True


GIVES_UP = {
    "solve": lambda p, **o: sw.solve(p, **o).status == "unknown",
    "solutions": listed,
    "count": lambda p, **o: not sw.count(p, **o).exact,
    "sample": lambda p, **o: sw.sample(p, **o).status == "unknown",
    "explain": lambda p, **o: sw.explain(p, **o).status == "unknown",
    "hint": lambda p, **o: sw.hint(p, **o).status == "unknown",
    "repair": lambda p, **o: sw.repair(p, {}, **o).status == "unknown",
    "cross_check": lambda p, **o: sw.cross_check(p, backends=["cpsat"], **o).status == "inconclusive",
    "compare": lambda p, **o: sw.compare([p], backends=["cpsat"], warm_up=False, **o).trials[0].status == "timeout",
    "certify": lambda p, **o: sw.certify(p, "proof.zip", **o).status == "unknown",
    "best_order": lambda p, **o: sw.best_order(p, **o).order == p.room.seats,
}


@pytest.mark.parametrize("call", GIVES_UP)
def test_the_limit_covers_lowering(call, endless, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("seatwise.solvers.lowering.viewpoint.Viewpoint.lower", endless)
    assert GIVES_UP[call](ROOM, time_limit=5)


def test_a_certificate_that_is_not_checked_in_time_is_not_refused(endless, monkeypatch, tmp_path):
    sw.certify(sw.Queens(n=4), tmp_path / "proof.zip")
    monkeypatch.setattr("seatwise.solvers.certificates.verify._confirm", endless)
    with pytest.raises(sw.OutOfTime):
        sw.verify(sw.Queens(n=4), tmp_path / "proof.zip", time_limit=5)


@pytest.mark.parametrize("backend", ["backtracker", "cpsat"])
def test_the_limit_covers_flattening(backend, endless, monkeypatch):
    monkeypatch.setattr("seatwise.solvers.transform.decompose.flattener.Flattener.post", endless)
    assert GIVES_UP["solve"](MODEL, backend=backend, time_limit=5)


@pytest.mark.parametrize("call", ["solve", "explain", "hint"])
def test_the_limit_covers_reasoning(call, endless, monkeypatch):
    monkeypatch.setattr("seatwise.solvers.prechecks.rounds_reasons", endless)
    assert GIVES_UP[call](ROOM, time_limit=5)


def test_a_backend_that_swallows_the_interruption_proves_nothing(endless):
    class Careless(sw.Backend):
        def solutions(self, model, run):
            with suppress(Exception):
                endless()
            yield from ()

    assert sw.solve(MODEL, backend=Careless(), time_limit=5).status == "unknown"


def test_auto_goes_on_to_cpsat_if_the_backtracker_is_slow_to_build(endless, monkeypatch):
    def once(*_, **__):
        monkeypatch.undo()
        endless()

    monkeypatch.setattr("seatwise.solvers.search.solving.post", once)
    assert sw.solve(MODEL).status == "solved"


def test_an_interruption_that_a_library_wraps_is_still_out_of_time(endless):
    def wrapping():
        try:
            endless()
        except Exception as error:
            raise ValueError("could not serialise") from error

    with pytest.raises(sw.OutOfTime):
        _within(Run(5), wrapping)


def _within(run, work):
    """The watchdog interrupts only what Seatwise calls."""
    with Enforced(run):
        next(Run().in_time(work() for _ in [0]))


def test_the_reader_of_a_list_and_a_cleaning_up_are_left_alone():
    def dawdle():
        clock.advance(10)
        time.sleep(0.15)  # three looks of the watchdog

    def cleaning_up():
        try:
            raise KeyError
        finally:
            dawdle()

    with fake_clock() as clock:
        solutions = sw.solutions(MODEL, backend="textbook", time_limit=5)
        next(solutions)
        next(Run().in_time(dawdle() for _ in [0]))
        with pytest.raises(KeyError):
            _within(Run(5), cleaning_up)
