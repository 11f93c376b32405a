"""What a search is given (time, workers, a seed) and what it reports as it goes."""

import atexit
import contextvars
import math
import numbers
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from seatwise.models.common.errors import InputError, quote
from seatwise.solvers.runtime.clock import current_clock

T = TypeVar("T")
POLL = 0.05  # seconds between looks at the clock and at Ctrl-C while another thread works
GRACE = 0.15  # seconds past the end of a run in which work may still end by itself
WIND_DOWN = 0.3  # seconds that stopped threads are waited for; one that is still in native code then ends alone


class OutOfTime(Exception):
    """The time limit has passed, or the search was called off."""


@dataclass(frozen=True, kw_only=True)
class Stats:
    """How an answer was reached. Times are in seconds, and leave out loading and compiling a backend."""

    backend: str
    method: str | None = None
    seconds: float = 0.0
    build_seconds: float = 0.0
    search_seconds: float = 0.0
    nodes: int | None = None
    failures: int | None = None
    interrupted: bool = False


def whole_option(name: str, value: int, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | numbers.Integral) or value < least:
        raise InputError(f"expected a whole number from {least} up, not {quote(value)}", (name,))
    return int(value)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Run:
    """One search's allowance and its running notes.

    A backend calls `check()` at least every few tenths of a second, and may set `nodes`, `failures`,
    `method` and `bound` (a proved upper bound on the model's `gain`). It may try the values in `start` first,
    which go by the positions of some variables and need not be part of any solution.
    """

    def __init__(self, time_limit: float | None = None, workers: int | None = None, seed: int | None = None):
        if time_limit is not None and not (isinstance(time_limit, float | int | numbers.Real) and time_limit >= 0):
            raise InputError(f"expected seconds from 0 up, not {quote(time_limit)}", ("time_limit",))
        self.workers = _cores() if workers is None else whole_option("workers", workers, 1)
        self.seed = None if seed is None else whole_option("seed", seed, 0)
        self.nodes: int | None = None
        self.failures: int | None = None
        self.method: str | None = None
        self.bound: int | None = None
        self.start: Mapping[int, int] = {}
        self._clock = current_clock()
        self._started = self._built = self._clock.now()
        self._deadline = math.inf if time_limit is None else self._started + time_limit
        self.limited = time_limit is not None  # if only by infinity
        self._stopped = False
        self._seen_stopped = math.inf
        self._parent: Run | None = None

    @property
    def elapsed(self) -> float:
        return self._clock.now() - self._started

    @property
    def remaining(self) -> float:
        """Seconds left; infinite without a time limit."""
        if self._stopped:
            return 0.0
        own = max(0.0, self._deadline - self._clock.now()) if self._deadline < math.inf else math.inf
        return own if self._parent is None else min(own, self._parent.remaining)

    @property
    def overdue(self) -> float:
        """Seconds since it ended. A stop counts from the first look here, as `stop` may not read the clock."""
        now = self._clock.now()
        if self._stopped:
            self._seen_stopped = min(self._seen_stopped, now)
        own = max(0.0, now - min(self._deadline, self._seen_stopped))
        return own if self._parent is None else max(own, self._parent.overdue)

    @property
    def whole(self) -> "Run":
        """The run of the call that this one is part of."""
        return self if self._parent is None else self._parent.whole

    def check(self) -> None:
        """Raise OutOfTime if the search must end."""
        if not self.remaining:
            raise OutOfTime

    def in_time(self, answers: Iterable[T]) -> Iterator[T]:
        """A backend's answers. One that ends only after its time may just have given up, so that is OutOfTime."""
        yield from answers
        self.check()

    def built(self) -> None:
        """Mark the end of model building and the start of the search."""
        self._built = self._clock.now()

    def stop(self) -> None:
        """Call off this run and its parts, from any thread or a signal handler."""
        self._stopped = True

    def part(self, seconds: float | None = None, *, workers: int | None = None) -> "Run":
        """A run with its own notes, that ends with this one or sooner."""
        part = Run(seconds, workers or self.workers, self.seed)
        part._parent = self
        part.limited |= self.limited
        return part

    def adopt(self, part: "Run") -> None:
        """Take a part's notes as this run's."""
        self.nodes, self.failures, self.method, self._built = (part.nodes, part.failures, part.method, part._built)

    def stats(self, backend: str, *, interrupted: bool = False) -> Stats:
        seconds, building = self.elapsed, self._built - self._started
        return Stats(
            backend=backend,
            method=self.method,
            seconds=seconds,
            build_seconds=building,
            search_seconds=seconds - building,
            nodes=self.nodes,
            failures=self.failures,
            interrupted=interrupted,
        )


def working_for_caller() -> Callable[[], None]:
    """What a new thread calls first, to share the calling thread's clock and context."""
    clock, context = current_clock(), contextvars.copy_context()

    def join() -> None:
        clock.join()
        for variable, value in context.items():
            variable.set(value)

    return join


def in_background(work: Callable[[], T]) -> "Future[T]":
    """Start work on a thread that cannot keep the process alive."""
    future: Future[T] = Future()
    join = working_for_caller()

    def report() -> None:
        join()
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=report, daemon=True).start()
    return future


def finish_before_exit(futures: "Iterable[Future[Any]]") -> None:
    """For native code that crashes if the process ends under it. A forked child has no such threads to wait for."""
    owner = os.getpid()
    atexit.register(lambda: os.getpid() == owner and wait(futures))


def await_result(future: "Future[T]") -> T:
    """Wait in short naps, between which Ctrl-C gets through on every platform."""
    while not future.done():
        wait([future], POLL)
    return future.result()
