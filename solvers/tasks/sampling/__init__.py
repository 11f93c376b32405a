"""Random solutions: uniform where they can be counted, and otherwise varied."""

from seatwise.solvers.tasks.sampling.api import Sample, sample

__all__ = ["Sample", "sample"]
