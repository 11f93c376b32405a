"""Clocks that follow events or work in place of time, so that a test goes the same way on any machine."""

import sys
import threading
from contextlib import contextmanager

from seatwise.solvers.runtime.clock import Clock, current_clock


class FakeClock(Clock):
    """Moves when it is told to, and by `tick` at each look. The default tick only keeps durations above zero."""

    def __init__(self, tick=2**-30):
        super().__init__()
        self.time, self.tick = 0.0, tick
        self._moving = threading.RLock()

    def advance(self, seconds):
        with self._moving:
            self.time += seconds
            return self.time

    def now(self):
        return self.advance(self.tick)


@contextmanager
def fake_clock(**options):
    """For this thread, and those that work for it."""
    real, fake = current_clock(), FakeClock(**options)
    fake.join()
    try:
        yield fake
    finally:
        real.join()


@contextmanager
def clock_of_calls():
    """Each call of a function takes a microsecond, so the time between two looks measures the work between them."""
    with fake_clock() as clock:

        def profile(frame, event, argument):
            if event.endswith("call"):
                clock.time += 1e-6

        threading.setprofile(profile)
        sys.setprofile(profile)
        try:
            yield clock
        finally:
            sys.setprofile(None)
            threading.setprofile(None)


def charge_for_slices(monkeypatch, clock, owner):
    """From the first solution on, each slice of `owner.count` takes a second. Returns what each slice found."""
    count, slices = owner.count, []

    def charged(*arguments):
        for found in count(*arguments):
            slices.append(found)
            clock.advance(any(slices))
            yield found

    monkeypatch.setattr(owner, "count", charged)
    return slices
