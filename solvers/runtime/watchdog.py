"""Running a backend that may never look at the clock."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import POLL, Run, in_background

T = TypeVar("T")


def with_watchdog(
    work: Callable[[], T], stop_flag: Run, hard_limit: float, *, on_poll: Callable[[], None] | None = None
) -> "Future[T] | None":
    """The work once it has ended, or None if it is still running after `hard_limit` seconds.

    A thread cannot be killed, so stuck work is abandoned. `stop_flag` is stopped however the wait ends,
    which ends the work at its next look at the clock. `on_poll` may end the wait by raising.
    """
    clock = current_clock()
    deadline = clock.now() + hard_limit
    try:
        future = in_background(work)
        while not wait([future], POLL).done:
            if on_poll:
                on_poll()
            if clock.now() > deadline:
                return None
        return future
    finally:
        stop_flag.stop()
