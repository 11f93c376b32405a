"""Starting up.

Whole processes, the best of ten, in turns. The first run ever has an empty cache of compiled kernels, and is the
median of five. Being seconds and not a ratio, it depends on the machine.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Figure, in_turns, timed

SOLVE = [str(Path(sys.executable).with_name("seatwise")), "solve", "ferry"]
IMPORT = [sys.executable, "-c", "from ortools.sat.python import cp_model"]


def _seconds(command: list[str], **environment: str) -> float:
    return timed(lambda: subprocess.run(command, env=os.environ | environment, check=True, capture_output=True))[0]


def _first_run() -> float:
    with tempfile.TemporaryDirectory() as empty:
        return _seconds(SOLVE, NUMBA_CACHE_DIR=empty)


def figures() -> Iterator[Figure]:
    ours, theirs = in_turns(10, lambda: _seconds(SOLVE), lambda: _seconds(IMPORT))
    yield Figure(
        "`seatwise solve ferry`", ours, "importing CP-SAT", theirs, "at most 2.5× its time", ours <= 2.5 * theirs
    )
    first = statistics.median(_first_run() for _ in range(5))
    yield Figure("the first run ever", first, "the limit", 15, "under it", first <= 15)
