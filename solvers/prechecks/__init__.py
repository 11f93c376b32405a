"""Proofs of impossibility that need no search and fit in a sentence."""

from seatwise.models.checker import not_a_problem
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.lowering.proof import Proof
from seatwise.solvers.prechecks.model import model_reasons
from seatwise.solvers.prechecks.queens import queens_reasons
from seatwise.solvers.prechecks.reason import Reason
from seatwise.solvers.prechecks.rounds import rounds_reasons

__all__ = ["Reason", "early_reason", "find_reason", "is_worth_reasoning_first", "refute", "simple_reason"]


def refute(problem: Problem) -> Proof | None:
    """A proof that the problem has no complete solution, if a precheck finds one. None proves nothing."""
    reason = find_reason(problem)
    return Proof("precheck", reason=reason.text) if reason else None


def simple_reason(problem: Problem) -> str | None:
    """Why the problem has no complete solution, if that is plain to see. None proves nothing."""
    reason = find_reason(problem)
    return reason.text if reason else None


def find_reason(problem: Problem) -> Reason | None:
    match problem:
        case Seating():
            return next(rounds_reasons(problem), None)
        case Queens():
            return next(queens_reasons(problem), None)
        case Model():
            return next(model_reasons(problem), None)
    raise not_a_problem(problem)


def is_worth_reasoning_first(problem: Problem) -> bool:
    """Whether looking for a simple reason is likely to be quicker than the search."""
    if not isinstance(problem, Seating):
        return False
    return bool(problem.rounds) or problem.roster.headcount > min(len(problem.room.seats), 25)


def early_reason(problem: Problem) -> str | None:
    """A simple reason, if it is worth looking for before a search."""
    return simple_reason(problem) if is_worth_reasoning_first(problem) else None
