"""What a call does on finding that a kernel is not compiled: wait for it, or raise `NotCompiled`.

The choice holds for the threads that work for the caller too. This module does not import Numba.
"""

import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from enum import Enum, auto
from typing import NamedTuple

from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.clock import current_clock
from seatwise.solvers.runtime.run import POLL, Run

IN_PROCESS = "SEATWISE_COMPILE_IN_PROCESS"
ONCE = "compiling the search, which can take a minute, but only once"


def compiles_in_process() -> bool:
    """Whether the user wants no other process started, so that each call compiles what it needs."""
    return os.environ.get(IN_PROCESS, "") not in ("", "0")


class NoJit(Unsupported):
    """Numba is switched off, so no kernel will ever run."""


class NotCompiled(Exception, ABC):
    """A kernel is missing from the cache. Nothing is done about that until one of these methods is called."""

    name: str  # of its file

    @abstractmethod
    def order(self, *, urgent: bool = False) -> bool:
        """See that another process is compiling it. False if none is: it is done, or none can be started."""

    @abstractmethod
    def compile(self) -> None:
        """Load it, or else compile it in this process."""

    @abstractmethod
    def wait(self, run: Run | None) -> None:
        """Until it is loaded, with the clock stopped. If `run` is called off first, the compiling goes on."""

    def poll(self, run: Run | None, *, urgent: bool) -> None:
        """Until the other process has done with it. The clock stops only for a caller that can do nothing else."""
        with current_clock().paused() if urgent else nullcontext():
            while self.order(urgent=urgent):
                if run:
                    run.check()
                time.sleep(POLL)


_announced: set[str] = set()


def announce(notice: str) -> None:
    if notice not in _announced:
        _announced.add(notice)
        print(f"seatwise: {notice}", file=sys.stderr)


def mute() -> None:
    """For a process whose parent has told the user."""
    _announced.add(ONCE)


class WaitFor(Enum):
    NOTHING = auto()  # raise NotCompiled
    KERNEL = auto()
    BACKEND = auto()  # all of its kernels, so that it never stops a second time


class Caller(NamedTuple):
    waits_for: WaitFor = WaitFor.BACKEND
    run: Run | None = None  # whose end also ends a wait
    is_timed: bool = False  # so `auto` must behave as it will once everything is compiled


_caller: ContextVar[Caller | None] = ContextVar("caller", default=None)


def current_caller() -> Caller:
    return _caller.get() or Caller()


@contextmanager
def calling_kernels(waits_for: WaitFor, run: Run | None = None, *, is_timed: bool = False) -> Iterator[None]:
    if current_caller().is_timed:
        waits_for, is_timed = WaitFor.BACKEND, True
    token = _caller.set(Caller(waits_for, run, is_timed))
    try:
        yield
    finally:
        _caller.reset(token)


def hurried() -> WaitFor:
    """For a caller that has another route. With no other process to compile for it, that route would be for ever."""
    return WaitFor.KERNEL if compiles_in_process() else WaitFor.NOTHING
