"""A task as its worker sees it."""

import math
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from seatwise.solvers.runtime.run import POLL, Run


class TaskRun(Run):
    """A run that also ends when its task is no longer wanted."""

    def __init__(self, seconds: float, is_wanted: Callable[[], bool]) -> None:
        super().__init__(seconds, workers=1)
        self._is_wanted = is_wanted
        self._looked = -math.inf

    @property
    def remaining(self) -> float:
        if time.monotonic() > self._looked + POLL:
            self._looked = time.monotonic()
            if not self._is_wanted():
                self.stop()
        return super().remaining


def dask_wants_task() -> Callable[[], bool]:
    """A Dask worker marks the tasks of a client that has let go of them or died, but lets them run on."""
    if "distributed" in sys.modules:
        with suppress(ValueError, AttributeError, KeyError):  # this is no Dask worker's thread
            worker = sys.modules["distributed"].get_worker()
            task = worker.state.tasks[worker.get_current_task()]
            return lambda: task.state != "cancelled"
    return lambda: True


@cache
def installed_version() -> str:
    from importlib.metadata import version

    return version("seatwise")
