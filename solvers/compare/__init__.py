"""Timing backends side by side on the same problems."""

from seatwise.solvers.compare.api import compare
from seatwise.solvers.compare.results import CompareResult, Trial

__all__ = ["CompareResult", "Trial", "compare"]
