"""Random solutions: uniform where they can be counted, and otherwise varied."""

from seatwise.solvers.count.sampling.api import Sample, sample

__all__ = ["Sample", "sample"]
