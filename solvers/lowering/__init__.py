"""Turns a problem into a core Model, and the Model's solutions back."""

from seatwise.models.checker import not_a_problem
from seatwise.models.common.errors import InputError
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.lowering.lowered import Goal, Lowered
from seatwise.solvers.lowering.proof import Proof
from seatwise.solvers.lowering.queens import lower_queens
from seatwise.solvers.lowering.seating import lower_seating
from seatwise.solvers.runtime.run import Run

__all__ = ["Goal", "Lowered", "Proof", "lower", "to_model"]


def lower(problem: Problem, goal: Goal = "list", *, by_seat: bool = False, run: Run | None = None) -> Lowered:
    """With `by_seat`, a seating gets a variable per seat and no guests are merged, whatever that costs.

    With a `run`, a long lowering raises OutOfTime when that ends.
    """
    match problem:
        case Seating():
            return lower_seating(problem, goal, by_seat, run or Run())
        case Queens():
            return lower_queens(problem, goal)
        case Model() if goal == "partial":
            raise InputError("a core Model has no guests to leave out; drop `partial`")
        case Model() if goal in ("list", "count") and problem.gain and problem.gain.expression is not None:
            return _as_it_is(problem.without_objective())  # the objective's helpers would only slow a count
        case Model():
            return _as_it_is(problem)
    raise not_a_problem(problem)


def _as_it_is(model: Model) -> Lowered:
    return Lowered(
        model,
        model.named,
        score_bound=lambda gain: model.sense * gain,
        encode=lambda solution: {model.position[name]: value for name, value in solution.items()},
    )


def to_model(problem: Problem) -> Model:
    """A core Model with one solution for each of the problem's, and the same scores.

    A seating has a variable for each seat, named after it. Its value is the position of its guest in the list, or
    the length of the list if it is empty. With rounds, each seat and each guest comes once for each round. Queens have
    a variable for each row.
    """
    return lower(problem, "whole" if isinstance(problem, Seating | Model) else "list", by_seat=True).model
