"""Counts up to symmetry, by Burnside's lemma.

The number of classes is the mean, over the group, of the number of solutions that a symmetry leaves
as they are. Each of those numbers is the count of a Model, so any backend can find it.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from seatwise.models.checker import not_a_problem
from seatwise.models.common.errors import InputError
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.solvers.count.symmetry.boards import board_terms
from seatwise.solvers.count.symmetry.rooms import room_terms
from seatwise.solvers.runtime.answers import WrongAnswer
from seatwise.solvers.runtime.run import Run

Counting = Callable[[Model, Fraction], Iterator[int | Fraction]]  # numbers that add up to a count times a weight


def terms(problem: Problem, run: Run) -> Iterator[tuple[Fraction, Model]]:
    """Weights, and the Models to count. The identity's comes first: it holds every solution."""
    match problem:
        case Queens():
            return board_terms(problem)
        case Seating():
            return room_terms(problem, run)
        case Model():
            raise InputError(
                "a core Model has no board or layout to be symmetric; "
                "drop `up_to_symmetry`, or break its symmetry with constraints"
            )
        case _:
            raise not_a_problem(problem)


def count_classes(problem: Problem, run: Run, count_all: Counting, count_fixed: Counting) -> Iterator[int]:
    """Numbers that add up to the number of classes, so that the sum so far is a lower bound.

    `count_all` is given the identity's Model, which is nearly all of the work, and `count_fixed` the others.
    """
    mean, reported = Fraction(0), 0
    for number, (weight, model) in enumerate(terms(problem, run)):
        for part in (count_fixed if number else count_all)(model, weight):
            mean += part
            if math.ceil(mean) > reported:  # no term is negative, and the whole is an integer
                rise, reported = math.ceil(mean) - reported, math.ceil(mean)
                yield rise
        if not mean:  # there is no solution at all
            return
    if mean != reported:
        raise WrongAnswer(f"the counts give {mean} classes, which is not a whole number, so one of them is wrong")
