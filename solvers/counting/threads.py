"""Counting a job's pieces on this machine's threads."""

import threading
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import suppress
from typing import NamedTuple

from seatwise.solvers.counting.job import Job
from seatwise.solvers.runtime.run import POLL, WIND_DOWN, OutOfTime, Run, in_background
from seatwise.solvers.runtime.watchdog import Enforced

_ALONE = 0.002  # seconds that the first thread works alone, which is all that a small count needs


class Report(NamedTuple):
    """What was counted since the last report."""

    finished: list[tuple[int, int]]  # pieces and their counts
    unfinished: int = 0  # solutions found so far in the pieces that are still open


class _Queue:
    """Hands out the pieces without ever listing them."""

    def __init__(self, pieces: Iterable[int]) -> None:
        self._pieces, self._lock = iter(pieces), threading.Lock()

    def take(self) -> int | None:
        with self._lock:
            return next(self._pieces, None)


class _Counter:
    """One thread, which takes pieces from a shared queue until there are none."""

    def __init__(self, job: Job, waiting: _Queue, finished: deque[tuple[int, int]], run: Run) -> None:
        self.run = run
        self.found = 0  # in the piece at hand
        self.future: Future[None] = in_background(lambda: self._work(job, waiting, finished))

    def _work(self, job: Job, waiting: _Queue, finished: deque[tuple[int, int]]) -> None:
        with suppress(OutOfTime), Enforced(self.run):
            while (piece := waiting.take()) is not None:
                self.run.check()
                for part in job.count(piece, self.run):
                    self.found += part
                # Cleared first, so that no report holds these solutions twice.
                count, self.found = self.found, 0
                finished.append((piece, count))


def on_threads(job: Job, pieces: Iterable[int], run: Run) -> Generator[Report]:
    """Reports, several a second, until the pieces or the time run out."""
    waiting, finished = _Queue(pieces), deque[tuple[int, int]]()
    team = run.part(workers=1)
    counters: list[_Counter] = []
    try:
        counters.append(_Counter(job, waiting, finished, team.part()))
        while team.elapsed < _ALONE and not counters[0].future.done():  # the clock stops while it compiles
            wait([counters[0].future], _ALONE)
        while len(counters) < min(run.workers, job.pieces) and not counters[0].future.done():
            counters.append(_Counter(job, waiting, finished, team.part()))
        working = True
        while working:
            ended, still = wait([counter.future for counter in counters], POLL, FIRST_EXCEPTION)
            working = bool(still)
            news = [finished.popleft() for _ in range(len(finished))]
            yield Report(news, sum(counter.found for counter in counters))
            for future in ended:
                future.result()
    finally:
        team.stop()
        wait([counter.future for counter in counters], WIND_DOWN)
        for counter in counters:
            add_effort(run, counter.run.nodes, counter.run.failures)


def add_effort(run: Run, nodes: int | None, failures: int | None) -> None:
    if nodes is not None:
        run.nodes = (run.nodes or 0) + nodes
    if failures is not None:
        run.failures = (run.failures or 0) + failures
