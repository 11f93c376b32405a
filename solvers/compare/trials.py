"""Timing every backend on one problem."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

from seatwise.models.problem.base import Problem
from seatwise.solvers.backends import Solver, installed_panel
from seatwise.solvers.compare.agreement import Claim, judge
from seatwise.solvers.compare.results import Ask, Status, Trial
from seatwise.solvers.count.api import count_within
from seatwise.solvers.jit.cold import WaitFor, calling_kernels
from seatwise.solvers.runtime.answers import WrongAnswer
from seatwise.solvers.runtime.progress import unwatched
from seatwise.solvers.runtime.run import Run, Stats
from seatwise.solvers.runtime.watchdog import with_watchdog
from seatwise.solvers.solve.api import solve_within
from seatwise.solvers.solve.incumbent import Observer
from seatwise.solvers.solve.results import Improvement, Result

WARM_UP = 0.5  # seconds at most
GRACE = 0.45  # seconds past its limit after which a backend is no longer waited for, or a fifth of it if more


class Entry(NamedTuple):
    label: str
    size: int | float
    problem: Problem


class Outcome(NamedTuple):
    """Of one run."""

    status: Status
    claim: Claim = Claim()
    answer: int | None = None
    stats: Stats | None = None
    note: str | None = None
    history: tuple[Improvement, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Protocol:
    """How each problem is tried."""

    panel: Mapping[str, Solver | str]
    ask: Ask
    repeats: int
    warm_up: bool
    time_limit: float | None
    workers: int
    seed: int | None

    def trials(
        self, entry: Entry, run: Run, on_poll: Callable[[str], None] = lambda backend: None
    ) -> Iterator[list[Trial]]:
        """After each backend, the problem's trials so far. `on_poll` hears several times a second who is running."""
        trials: list[Trial] = []
        claims: dict[str, Claim] = {}
        for name, backend in self.panel.items():
            warm_up, timed = self._runs(entry.problem, backend, run, partial(on_poll, name))
            trials.append(_trial(entry, name, timed))
            claims[name] = reduce(Claim.with_repeat, (outcome.claim for outcome in warm_up + timed))
            yield self._judged(trials, claims)
        if any(judgement.is_disputed for judgement in judge(claims, self.ask).values()) and self._referee:
            name = f"{self._referee} (not timed)"
            claims[name] = self._once(entry.problem, self._referee, self._limit, run, partial(on_poll, name)).claim
            yield self._judged(trials, claims)

    def failed(self, entry: Entry, cause: str) -> list[Trial]:
        return [_trial(entry, name, [Outcome("error", note=cause)]) for name in self.panel]

    @property
    def _limit(self) -> float:
        return math.inf if self.time_limit is None else self.time_limit

    @property
    def _referee(self) -> str | None:
        """A backend that takes no part, to break a tie between counts."""
        taking_part = {choice.name if isinstance(choice, Solver) else "backtracker" for choice in self.panel.values()}
        return next((name for name in installed_panel() if name not in taking_part), None)

    def _judged(self, trials: list[Trial], claims: Mapping[str, Claim]) -> list[Trial]:
        judgements = judge(claims, self.ask)
        return [replace(trial, **judgements[trial.backend]._asdict()) for trial in trials]

    def _runs(
        self, problem: Problem, backend: Solver | str, run: Run, on_poll: Callable[[], None]
    ) -> tuple[list[Outcome], list[Outcome]]:
        """The warm-up, if any; and the timed runs, up to the first that does not finish."""
        warm_up = [self._once(problem, backend, min(self._limit, WARM_UP), run, on_poll)] if self.warm_up else []
        if warm_up and warm_up[0].stats is None:  # it failed or hung, and would again
            return [], warm_up
        timed: list[Outcome] = []
        while len(timed) < self.repeats and all(outcome.claim.finished for outcome in timed):
            timed.append(self._once(problem, backend, self._limit, run, on_poll))
        return warm_up, timed

    def _once(
        self, problem: Problem, backend: Solver | str, limit: float, run: Run, on_poll: Callable[[], None]
    ) -> Outcome:
        def poll() -> None:
            run.check()
            on_poll()

        def ask() -> Outcome:
            return self._ask(problem, backend, stop_flag.part(limit if limit < math.inf else None))

        stop_flag = run.part(workers=self.workers)
        stop_flag.seed = self.seed
        answered = with_watchdog(ask, stop_flag, self._limit + max(GRACE, self._limit / 5), on_poll=poll)
        poll()
        if answered is None:
            return Outcome("timeout", note="it did not stop, and may have slowed later trials")
        if isinstance(error := answered.exception(), KeyboardInterrupt):
            raise error
        if error:
            fault = str(error) if isinstance(error, WrongAnswer) else None
            return Outcome("error", Claim(fault=fault), note=f"{type(error).__name__}: {error}")
        return answered.result()

    def _ask(self, problem: Problem, backend: Solver | str, run: Run) -> Outcome:
        # A count that is watched is split to tell the time left, and so would take longer on a terminal.
        with unwatched(), calling_kernels(WaitFor.BACKEND, run, is_timed=True):
            if self.ask == "solve":
                return _solved(solve_within(run, problem, backend, observer=Observer()))
            counted = count_within(run, problem, backend)
        if counted.stats.interrupted:
            raise KeyboardInterrupt
        if counted.exact:
            return Outcome("counted", Claim(counted.count, counted.count, finished=True), counted.count, counted.stats)
        return Outcome("timeout", Claim(low=counted.count), counted.count, counted.stats)


def _solved(result: Result) -> Outcome:
    if result.stats.interrupted:
        raise KeyboardInterrupt
    if result.status == "impossible":
        return Outcome("impossible", Claim(high=-math.inf, finished=True), stats=result.stats)
    if result.solution is None:
        return Outcome("timeout", stats=result.stats)
    if result.score is None:
        return Outcome("solved", Claim(low=0, finished=True), stats=result.stats)
    sign, is_optimal = result.problem.sense, result.status == "optimal"
    claim = Claim(sign * result.score, math.inf if result.bound is None else sign * result.bound, is_optimal)
    return Outcome("optimal" if is_optimal else "timeout", claim, result.score, result.stats, history=result.history)


def _trial(entry: Entry, backend: str, outcomes: list[Outcome]) -> Trial:
    shown = outcomes[-1]
    if shown.claim.finished:
        shown = sorted(outcomes, key=lambda o: o.stats.seconds if o.stats else 0)[(len(outcomes) - 1) // 2]
    trial = Trial(
        problem=entry.label,
        size=entry.size,
        backend=backend,
        status=shown.status,
        answer=shown.answer,
        runs=len(outcomes),
        note=shown.note,
        history=shown.history,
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
