"""Shares out the compiling of the large kernels, which on a first run every worker would otherwise repeat."""

import os

import pytest

import seatwise as sw
from seatwise import cp


def _uses_of_each_kernel():
    x, y = cp.variables("x y", range(3))
    wide = cp.variable("wide", range(100))
    yield sw.Model(constraints=[x < y]), "backtracker"
    yield sw.Model(constraints=[x < wide]), "backtracker"
    yield sw.Queens(n=4), "backtracker"
    yield sw.Queens(n=70), "backtracker"
    yield sw.ferry(level=1), "anneal"


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels():
    if worker := os.environ.get("PYTEST_XDIST_WORKER"):
        share = slice(int(worker.removeprefix("gw")), None, int(os.environ["PYTEST_XDIST_WORKER_COUNT"]))
        for problem, backend in list(_uses_of_each_kernel())[share]:
            sw.solve(problem, backend=backend)
