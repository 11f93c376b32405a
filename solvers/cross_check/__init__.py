"""Asking several backends the same questions, and comparing their answers."""

from seatwise.solvers.cross_check.api import cross_check
from seatwise.solvers.cross_check.results import Comparison, CrossCheckResult, Difference

__all__ = ["Comparison", "CrossCheckResult", "Difference", "cross_check"]
