"""Abandoning work that ignores the clock."""

import threading

import pytest
from fake_clocks import fake_clock

import seatwise as sw
from seatwise.solvers.runtime.watchdog import with_watchdog


@pytest.fixture
def release():
    yield (event := threading.Event())
    event.set()


def test_work_that_ends_gives_its_result_or_its_error():
    with fake_clock() as clock:
        assert with_watchdog(lambda: clock.advance(4) and "done", sw.Run(), 5).result() == "done"
        assert isinstance(with_watchdog(lambda: 1 / 0, sw.Run(), 5).exception(), ZeroDivisionError)


def test_stuck_work_is_abandoned_and_told_to_stop(release):
    with fake_clock() as clock:
        stop_flag = sw.Run()
        assert with_watchdog(lambda: (clock.advance(6), release.wait()), stop_flag, 5) is None
    assert not stop_flag.remaining


def test_the_wait_ends_with_its_caller(release):
    with fake_clock():
        caller, stop_flag = sw.Run(), sw.Run()
        with pytest.raises(sw.OutOfTime):
            with_watchdog(lambda: (caller.stop(), release.wait()), stop_flag, 5, on_poll=caller.check)
    assert not stop_flag.remaining
