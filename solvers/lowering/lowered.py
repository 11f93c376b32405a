"""The result of a lowering."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from seatwise.models.core import Model

# The less a goal needs to tell apart, the smaller its Model can be.
#   list     one solution of the Model for each solution of the hard rules
#   whole    as list, with the score as the objective
#   count    interchangeable guests may be merged, each solution standing for `multiplicity`
#   solve    any symmetry may be broken, and wishes become the objective
#   partial  as solve, but guests may be left out, and the objective puts seating them first
Goal = Literal["list", "whole", "count", "solve", "partial"]


@dataclass(frozen=True)
class Lowered:
    model: Model
    decode: Callable[[Sequence[int]], Any]  # a backend's values to what the checker takes
    multiplicity: int = 1
    score_bound: Callable[[int], int | None] = lambda gain: gain  # from a bound on the Model's gain
    gain_counts_unseated: bool = False  # the gain is just minus the number of guests who are left out
    # Any solution, whole or not, as values by position for those decisions that it settles. Only for the goals list
    # and count is a valid solution sure to stay valid.
    encode: Callable[[Any], dict[int, int]] = lambda solution: {}
    by_seat: bool = False  # the Model's first variables are the seats
