"""The `compare` call."""

import math
import numbers
import operator
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping, Sized
from contextlib import closing
from functools import partial
from itertools import chain
from typing import Any, get_args

from seatwise.models.checker import not_a_problem
from seatwise.models.common.errors import InputError, quote, unknown
from seatwise.models.common.fields import is_list
from seatwise.models.problem.base import Problem
from seatwise.solvers.backends import Solver, as_solver, installed_panel, options_of
from seatwise.solvers.compare.remote import on_pool
from seatwise.solvers.compare.results import Ask, CompareResult, Trial
from seatwise.solvers.compare.tables import printable, shortened
from seatwise.solvers.compare.trials import Entry, Protocol
from seatwise.solvers.runtime.executors import AnyExecutor, Lost, as_pool
from seatwise.solvers.runtime.interrupts import interruptible, keeps_partial_results
from seatwise.solvers.runtime.progress import Progress
from seatwise.solvers.runtime.run import Run, whole_option


def compare(
    problems: Problem | Iterable[Problem | tuple[Any, Problem]] | Mapping[Any, Problem],
    *,
    backends: Iterable[str | Solver] | Mapping[str, str | Solver] | None = None,
    ask: Ask = "solve",
    repeats: int = 1,
    warm_up: bool = True,
    time_limit: float | None = 10,
    workers: int | None = 1,
    seed: int | None = None,
    executor: "AnyExecutor | None" = None,
) -> CompareResult:
    """Time each backend on each problem, and see whether they agree. A mapping's keys are its labels.

    `time_limit` and `workers` hold for each run. `executor`, a `concurrent.futures.Executor` or a Dask
    Client, shares out the problems. Ctrl-C returns the trials that have ended, if there are any.
    """
    if ask not in get_args(Ask):
        raise unknown("question", ask, get_args(Ask), ("ask",))
    allowed = Run(time_limit, workers, seed)
    protocol = Protocol(
        panel=_panel(installed_panel() if backends is None else backends),
        ask=ask,
        repeats=whole_option("repeats", repeats, 1),
        warm_up=bool(warm_up),
        time_limit=None if time_limit is None else float(time_limit),
        workers=allowed.workers,
        seed=allowed.seed,
    )
    entries, run = _entries(problems), Run()
    if isinstance(problems, Sized | Problem):
        entries = iter(list(entries))  # a slip at the end of a list is found before any work is done
    total = operator.length_hint(entries) or None
    done: dict[int, list[Trial]] = {}
    progress, reason = Progress("comparing", total and total * len(protocol.panel)), None
    if executor is None:
        reports = _here(protocol, entries, run, progress)
    else:
        reports = on_pool(as_pool(executor, run), protocol, entries)
    try:
        with interruptible(run), closing(reports), progress:
            for report in reports:
                done |= report
                if executor is not None:
                    progress.show(len(done) * len(protocol.panel), f"{len(done):,} done")
    except Lost as error:
        reason = str(error)
    except KeyboardInterrupt:
        if not done or not keeps_partial_results():
            raise
        reason = "it was interrupted"
    if not done and reason is None:
        raise InputError("there is nothing to compare; give a problem or more", ("problems",))
    return CompareResult(
        ask=ask,
        backends=tuple(protocol.panel),
        trials=tuple(chain.from_iterable(done[number] for number in sorted(done))),
        time_limit=protocol.time_limit,
        reason=reason,
        planned=total,
    )


def _here(
    protocol: Protocol, entries: Iterator[Entry], run: Run, progress: Progress
) -> Generator[dict[int, list[Trial]]]:
    """After each trial, those of its problem so far, by the problem's number."""
    ended, since = 0, run.elapsed

    def show(problem: str, backend: str) -> None:
        progress.show(ended, printable(f"{shortened(backend)} on {shortened(problem)}, {run.elapsed - since:.0f} s"))

    for number, entry in enumerate(entries):
        for trials in protocol.trials(entry, run, partial(show, entry.label)):
            ended, since = number * len(protocol.panel) + len(trials), run.elapsed
            yield {number: trials}


class _Labels(Counter[str]):
    def unique(self, label: str) -> str:
        """A label that comes again is numbered."""
        self[label] += 1
        return label if self[label] == 1 else self.unique(f"{label} #{self[label]}")


def _entries(problems: Any) -> Iterator[Entry]:
    if isinstance(problems, Mapping):
        keyed: Iterable[tuple[object, object]] = problems.items()
    else:
        listed = problems if is_list(problems) and not isinstance(problems, Problem) else [problems]
        keyed = (item if isinstance(item, tuple) and len(item) == 2 else (None, item) for item in listed)
    labels = _Labels()
    for key, problem in keyed:
        if not isinstance(problem, Problem):
            raise not_a_problem(problem)
        size: int | float
        size, unit = problem.size
        label = labels.unique(f"{size} {unit}" if key is None else str(key))
        if isinstance(key, numbers.Real) and math.isfinite(key):
            size = int(key) if isinstance(key, numbers.Integral) else float(key)
        yield Entry(label, size, problem)


def _panel(backends: Any) -> dict[str, Solver | str]:
    named = isinstance(backends, Mapping)
    choices = list(backends.values() if named else backends) if named or is_list(backends) else []
    if not choices:
        raise InputError(f"expected a list of backends, not {quote(backends)}", ("backends",))
    solvers = [choice if choice == "auto" else as_solver(choice) for choice in choices]
    labels = map(str, backends) if named else map(_described, solvers)
    return dict(zip(map(_Labels().unique, labels), solvers, strict=True))


def _described(backend: Solver | str) -> str:
    """Its name, and the options that are not at their defaults."""
    if isinstance(backend, str):
        return backend
    options = options_of(backend).items()
    changed = [f"{option}={value}" if isinstance(value, str | int | float) else option for option, value in options]
    return f"{backend.name} ({', '.join(changed)})" if changed else backend.name
