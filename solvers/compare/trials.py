"""Running every backend on one problem, and judging whether their answers agree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from seatwise.models.problem.base import Problem
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.compare.results import Ask, Status, Trial
from seatwise.solvers.count.api import count_within
from seatwise.solvers.jit.cold import WaitFor, calling_kernels
from seatwise.solvers.runtime.run import Run, Stats
from seatwise.solvers.runtime.watchdog import with_watchdog
from seatwise.solvers.solve.api import solve_within
from seatwise.solvers.solve.results import Result

WARM_UP = 0.5  # seconds at most
GRACE = 2.0  # seconds past its limit after which a backend is no longer waited for


class Entry(NamedTuple):
    label: str
    size: int | float
    problem: Problem


class Outcome(NamedTuple):
    """One run, and the range in which it puts the true answer: the count, or the best gain.

    An impossible problem's best gain is minus infinity, and any solution without a score gains 0.
    """

    status: Status
    answer: int | None = None
    stats: Stats | None = None
    note: str | None = None
    low: float = -math.inf
    high: float = math.inf

    @property
    def finished(self) -> bool:
        return self.status not in ("timeout", "error")


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """How each problem is tried."""

    panel: Mapping[str, Backend | str]
    ask: Ask
    repeats: int
    warm_up: bool
    time_limit: float | None
    workers: int
    seed: int | None

    def trials(self, entry: Entry, run: Run) -> list[Trial]:
        runs = {name: self._runs(entry.problem, backend, run) for name, backend in self.panel.items()}
        outcomes = [outcome for repeats in runs.values() for outcome in repeats]
        consistent = max(o.low for o in outcomes) <= min(o.high for o in outcomes)
        finishers = sum(repeats[-1].finished for repeats in runs.values())
        agrees = None if consistent and finishers < 2 else consistent
        return [replace(_trial(entry, name, repeats), agrees=agrees) for name, repeats in runs.items()]

    def failed(self, entry: Entry, cause: str) -> list[Trial]:
        return [_trial(entry, name, [Outcome("error", note=cause)]) for name in self.panel]

    def _runs(self, problem: Problem, backend: Backend | str, run: Run) -> list[Outcome]:
        """The timed runs, up to the first that does not finish."""
        limit = math.inf if self.time_limit is None else self.time_limit
        if self.warm_up:
            warm_up = self._once(problem, backend, min(limit, WARM_UP), limit, run)
            if warm_up.stats is None:
                return [warm_up]
        outcomes: list[Outcome] = []
        while len(outcomes) < self.repeats and all(outcome.finished for outcome in outcomes):
            outcomes.append(self._once(problem, backend, limit, limit, run))
        return outcomes

    def _once(self, problem: Problem, backend: Backend | str, limit: float, most: float, run: Run) -> Outcome:
        stop_flag = run.part(workers=self.workers)
        stop_flag.seed = self.seed
        answered = with_watchdog(
            lambda: self._ask(problem, backend, stop_flag.part(_finite(limit))), stop_flag, most + GRACE, caller=run
        )
        run.check()
        if answered is None:
            return Outcome("timeout", note="it did not stop, and may have slowed later trials")
        if error := answered.exception():
            if isinstance(error, KeyboardInterrupt):
                raise error
            return Outcome("error", note=f"{type(error).__name__}: {error}")
        return answered.result()

    def _ask(self, problem: Problem, backend: Backend | str, run: Run) -> Outcome:
        with calling_kernels(WaitFor.BACKEND, run, is_timed=True):
            if self.ask == "solve":
                return _solved(solve_within(run, problem, backend))
            counted = count_within(run, problem, backend)
        if counted.stats.interrupted:
            raise KeyboardInterrupt
        outcome = Outcome("timeout", counted.count, counted.stats, low=counted.count)
        return outcome._replace(status="counted", high=counted.count) if counted.exact else outcome


def _solved(result: Result) -> Outcome:
    if result.status == "impossible":
        return Outcome("impossible", stats=result.stats, high=-math.inf)
    if result.solution is None:
        return Outcome("timeout", stats=result.stats)
    if result.score is None:
        return Outcome("solved", stats=result.stats, low=0)
    sign = result.problem.sense
    high = math.inf if result.bound is None else sign * result.bound
    status: Status = "optimal" if result.status == "optimal" else "timeout"
    return Outcome(status, result.score, result.stats, low=sign * result.score, high=high)


def _finite(limit: float) -> float | None:
    return limit if limit < math.inf else None


def _trial(entry: Entry, backend: str, outcomes: list[Outcome]) -> Trial:
    shown = outcomes[-1]
    if shown.finished:
        shown = sorted(outcomes, key=lambda o: o.stats.seconds if o.stats else 0)[(len(outcomes) - 1) // 2]
    trial = Trial(
        problem=entry.label,
        size=entry.size,
        backend=backend,
        status=shown.status,
        answer=shown.answer,
        runs=len(outcomes),
        note=shown.note,
    )
    if (stats := shown.stats) is None:
        return trial
    chosen = None if backend.startswith(stats.backend) else stats.backend
    return replace(
        trial,
        build_seconds=stats.build_seconds,
        search_seconds=stats.search_seconds,
        seconds=stats.seconds,
        nodes=stats.nodes,
        note=": ".join(filter(None, (chosen, stats.method))) or None,
    )
