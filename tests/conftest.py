"""Tests must meet the compiled backends, and leave no compiler running.

So a missing kernel is compiled where it is needed, under a lock that keeps any other worker from repeating that.
`test_first_answer.py` switches this off.
"""

import gc
import os
import signal

import pytest

from seatwise.solvers.jit.cold import IN_PROCESS

os.environ[IN_PROCESS] = "1"
# A shell starts a background job with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

FOLDERS_OF_KERNELS = {"search", "counting", "bounds", "local_search"}


def pytest_itemcollected(item):
    if item.path.parent.name in FOLDERS_OF_KERNELS:
        item.add_marker("kernels")


def pytest_collection_finish():
    """The libraries and the tests themselves are no garbage, and are not to be searched for any."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def policy(monkeypatch):
    """Sets numbers of `auto`'s policy for one test."""
    from seatwise.solvers.solve.policy import POLICY

    def set_numbers(**numbers):
        for name, number in numbers.items():
            assert name in vars(POLICY)
            monkeypatch.setitem(vars(POLICY), name, number)

    return set_numbers
