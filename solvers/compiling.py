"""Compiles every kernel, by giving the backends small problems that between them use each variant.

Run as a program, it is the compiler that `jit.orders` starts.
"""

import os
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from filelock import Timeout

from seatwise.models.common.errors import InputError
from seatwise.models.core import Model
from seatwise.models.core.constraints.all_different import all_different
from seatwise.models.core.constraints.table import table
from seatwise.models.core.expression import variable
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.storage.ferry import ferry
from seatwise.models.storage.problems import parse
from seatwise.solvers.backends import as_backend, backend
from seatwise.solvers.certificates.proof_checker.checker import fault_in_proof
from seatwise.solvers.jit import cache, orders
from seatwise.solvers.jit.cold import ONCE, NotCompiled, WaitFor, announce, calling_kernels, mute
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.run import POLL, Run, in_background
from seatwise.solvers.solve.attempt import BoundsAttempt, Request, attempt_by

NARROW, WIDE = 6, 70  # values: one word to a domain, and several


class Use(NamedTuple):
    backend: str
    family: str
    call: Callable[[Run], object]


def _bench(seats: int, values: int) -> Model:
    """Different values in a row, with no value followed by the next."""
    xs = [variable(f"x{i}", range(values)) for i in range(seats)]
    apart = [table(pair, lambda a, b: b != a + 1) for pair in pairwise(xs)]
    return Model(constraints=(all_different(xs), *apart))


def _solve(problem: Problem, name: str, options: dict[str, bool], run: Run) -> None:
    solver = backend(name, **options)
    attempt_by(solver, Request(problem, run, solver), run).search()


def _bound(layout: dict[str, Any], run: Run) -> None:
    rules = [{"rule": "affinity", "via": "table" if "tables" in layout else "adjacent", "pairs": [["A", "B", 1]]}]
    room = parse({"kind": "seating", "layout": layout, "guests": ["A", "B", "C"], "rules": rules})
    BoundsAttempt(Request(room, run), run, None).search()


def _begin_count(problem: Problem, run: Run) -> None:
    next(as_backend("backtracker").count(lower(problem, "count").model, run))


def _count(problem: Problem, run: Run) -> None:
    sum(as_backend("backtracker").count(lower(problem, "count").model, run))


def _check_a_proof(_: Run) -> None:
    fault_in_proof(1, [b"1 0\n"], [])


def uses() -> list[Use]:
    """Those that most callers need come first."""

    def search(values: int, **options: bool) -> Use:
        problem = _bench(3, values)
        return Use("backtracker", "search", partial(_solve, problem, "backtracker", options))

    return [
        Use("backtracker", "search", partial(_solve, ferry(level=1), "backtracker", {})),
        search(WIDE),  # the longest to compile
        search(NARROW),
        Use("anneal", "local_search", partial(_solve, ferry(level=1), "anneal", {})),
        Use("anneal", "bounds.kernels", partial(_bound, {"tables": [{"seats": 2, "shape": "open", "count": 2}]})),
        Use("anneal", "bounds.kernels", partial(_bound, {"ring": 4})),
        Use("backtracker", "counting.bitboard", partial(_begin_count, Queens(n=13))),
        *(Use("backtracker", "counting.frontier", partial(_count, ferry(level=level))) for level in (1, 3)),
        Use("backtracker", "counting.bitboard", partial(_begin_count, Queens(n=18))),
        search(NARROW, propagate=False),
        search(WIDE, propagate=False),
        Use("verify", "certificates.proof_checker", _check_a_proof),
    ]


def lacking(use: Use) -> NotCompiled | None:
    """The first kernel that it needs and the cache does not hold."""
    try:
        with calling_kernels(WaitFor.NOTHING):
            use.call(Run(workers=1))
    except NotCompiled as kernel:
        return kernel
    return None


def compile_all(workers: int | None = None) -> Path | None:
    """Compile what the cache lacks, on so many processes. Returns the folder that was written to, if any was."""
    processes = orders.slots(workers)
    pending = _still_lacking(uses())
    if not pending:
        return None
    if not (folder := cache.folder()):
        raise InputError("no cache folder is writable, so nothing would be kept; name one in NUMBA_CACHE_DIR")
    announce(ONCE)
    try:
        with ProcessPoolExecutor(processes, get_context("spawn"), _begin_worker) as pool:
            list(pool.map(_compile, pending))
    except BrokenExecutor:
        raise OSError("a compiling process was killed; if memory ran out, use fewer workers") from None
    if _still_lacking(list(pending)):
        raise OSError(f"the compiled kernels could not be stored in {folder}; is the disk full?")
    return folder


def _begin_worker() -> None:
    mute()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # as an exception, Ctrl-C would only move it on to the next kernel


def _compile(use: Use) -> None:
    while kernel := lacking(use):
        kernel.compile()


def _still_lacking(pending: list[Use]) -> dict[Use, NotCompiled]:
    """Those that cannot run yet. A backend that has none left is marked as complete."""
    kernels = {use: kernel for use in pending if (kernel := lacking(use))}
    finished = {use.backend for use in pending} - {use.backend for use in kernels}
    for family in {cache.family(use.family) for use in uses() if use.backend in finished}:
        if not family.is_complete:
            family.mark_complete()
        for order in orders.open_orders(family):
            order.unlink(missing_ok=True)
    return kernels


def serve(folder: Path, slot: int) -> None:
    """Compile everything, beginning with what was ordered. Only the first slot stays to see the others finish."""
    with suppress(Timeout), orders.slot_lock(folder, slot).acquire(timeout=5) as held:
        note = orders.starting_note(folder, slot)
        if not note.exists():  # the cache was deleted while this process started
            return
        note.unlink(missing_ok=True)
        in_background(partial(_end_with, Path(held.lock_file)))
        pending = _still_lacking(uses())
        while pending:
            if not any(_claim(folder, kernel) for kernel in _by_urgency(pending)):
                if slot:
                    return
                time.sleep(10 * POLL)
            pending = _still_lacking(list(pending))


def _by_urgency(pending: dict[Use, NotCompiled]) -> list[NotCompiled]:
    """Kernels that were ordered by name, then the rest of their backends, then all others."""
    ordered = {use: [order.stem for order in orders.open_orders(cache.family(use.family))] for use in uses()}
    names = {name for own in ordered.values() for name in own}
    families = {use.family for use, own in ordered.items() if own}
    backends = {use.backend for use, own in ordered.items() if own}

    def urgency(use: Use) -> tuple[bool, ...]:
        return pending[use].name in names, use.family in families, use.backend in backends

    return [pending[use] for use in sorted(pending, key=urgency, reverse=True)]


def _claim(folder: Path, kernel: NotCompiled) -> bool:
    """Compile it, unless another slot is doing so."""
    with suppress(Timeout), orders.lock(folder, f"{kernel.name}.claim").acquire(blocking=False):
        kernel.compile()
        return True
    return False


def _end_with(lock_file: Path) -> None:
    """Once the cache is deleted, there is nobody to compile for. Its folder is no sign: any lock makes that again."""
    while lock_file.exists():
        time.sleep(POLL)
    os._exit(0)


if __name__ == "__main__" and (place := cache.folder()):
    serve(place, int(sys.argv[1]))
