"""Counting queens on bit masks, many boards at a time."""

from seatwise.models.core import Model
from seatwise.solvers.counting.job import Job


def match(model: Model, *, symmetry: bool = True) -> Job | None:
    return None
