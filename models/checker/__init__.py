"""Judges a solution against the problem as it was written, sharing nothing with the lowering."""

from typing import Any

from seatwise.models.checker.model import check_model
from seatwise.models.checker.queens import check_queens
from seatwise.models.checker.rounds import check_rounds
from seatwise.models.checker.seating import check_seating
from seatwise.models.common.errors import InputError, quote
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating


def check(problem: Problem, solution: Any, *, partial: bool = False) -> Verdict:
    """Name every violation in a solution. With `partial`, leaving guests unseated is not one."""
    match problem:
        case Seating() if problem.rounds:
            return check_rounds(problem, solution, partial)
        case Seating():
            return check_seating(problem, solution, partial)
        case Queens():
            return check_queens(problem, solution, partial)
        case Model():
            return check_model(problem, solution, partial)
    raise not_a_problem(problem)


def not_a_problem(value: object) -> InputError:
    return InputError(f"expected a problem, not {quote(value)}; make one with load() or parse()")
