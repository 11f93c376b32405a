"""Random solutions: uniform where they can be counted, and otherwise mixed by a Markov chain."""

from seatwise.solvers.count.sampling.api import Sample, sample

__all__ = ["Sample", "sample"]
