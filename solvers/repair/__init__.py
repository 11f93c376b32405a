"""The solution that is nearest to an old one."""

from seatwise.solvers.repair.api import repair

__all__ = ["repair"]
