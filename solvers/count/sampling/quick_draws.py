"""Varied solutions of a large problem, by the one search that is quick to set up and to repeat."""

from collections.abc import Iterator
from itertools import chain, repeat
from random import Random
from typing import Any

from seatwise.models.checker import check
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.problem.solutions import Assignment
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.advice.variants import without_wishes
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.local_search import LocalSearch
from seatwise.solvers.count.sampling.dealing import dealer
from seatwise.solvers.lowering import lower
from seatwise.solvers.runtime.answers import BackendError
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.attempt import verified
from seatwise.solvers.transform.decompose import decompose

LARGE = 300  # guests, rows or variables


def is_large(problem: Problem) -> bool:
    match problem:
        case Seating():
            return problem.roster.headcount > LARGE
        case Queens():
            return problem.n > LARGE
    return isinstance(problem, Model) and len(problem.variables) > LARGE


def quick_draws(problem: Problem, trial: Run, run: Run) -> Iterator[Any]:
    """Checked solutions, the first within `trial`. It ends only by raising OutOfTime or Unsupported."""
    random = Random(run.seed)

    def reseeded(part: Run) -> Run:
        part.seed = random.getrandbits(30)
        return part

    runs = (reseeded(whole.part(workers=1)) for whole in chain([trial], repeat(run)))
    yield from _annealed(problem, runs, random) if isinstance(problem, Seating) else _searched(problem, trial, runs)
    raise OutOfTime


def _annealed(problem: Seating, runs: Iterator[Run], random: Random) -> Iterator[Any]:
    plain, annealer, deal = without_wishes(problem), as_backend("anneal"), dealer(problem, random)
    assert isinstance(annealer, LocalSearch)
    for run in runs:
        if (plan := next(annealer.plans(plain, run), None)) is None:
            return
        if not (verdict := check(plain, deal(plan))).ok:
            raise BackendError(f"anneal gave an invalid solution: {verdict.violations[0]}")
        yield Assignment.of(problem, verdict.solution.items())


def _searched(problem: Problem, trial: Run, runs: Iterator[Run]) -> Iterator[Any]:
    from seatwise.solvers.search.driver import Search

    lowered, backtracker = lower(without_wishes(problem), "solve", run=trial), as_backend("backtracker")
    search = Search(decompose(lowered.model, backtracker.native, trial), trial)
    for run in runs:
        search.run = run
        if (values := next(search.solve(), None)) is None:
            return
        yield verified(problem, lowered, values[: len(lowered.model.variables)], backtracker).solution
