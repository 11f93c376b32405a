"""Timing backends side by side on the same problems."""

from seatwise.solvers.tasks.compare.api import compare
from seatwise.solvers.tasks.compare.results import CompareResult, Trial

__all__ = ["CompareResult", "Trial", "compare"]
