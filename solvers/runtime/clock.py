"""The time that counts against a limit. It stands still while a backend loads or compiles.

Each of the user's threads has a clock, which the threads that work for it share. So a first run keeps its whole
time limit, and a call on another thread gains nothing by it.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_thread = threading.local()


class Clock:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pauses = 0
        self._paused_at = 0.0
        self._lost = 0.0

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.perf_counter()) - self._lost

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.perf_counter()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._lost += time.perf_counter() - self._paused_at

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Stand still, while the calling thread goes by a new clock."""
        with self.paused():
            Clock().join()
            try:
                yield
            finally:
                self.join()

    def join(self) -> None:
        """Make this the calling thread's clock."""
        _thread.clock = self


def current_clock() -> Clock:
    if not hasattr(_thread, "clock"):
        Clock().join()
    clock: Clock = _thread.clock
    return clock


if hasattr(os, "register_at_fork"):  # a thread that has paused the clock is not there in the child to restart it
    os.register_at_fork(after_in_child=lambda: Clock().join())
