"""Starting up.

Whole processes, the best of five, in turns. A first run has an empty cache of compiled kernels, and starts the
compiler beside it. The dinner is the starter file with a time limit of one second, less what it used of that.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Figure, expect, in_turns, timed

SEATWISE = str(Path(sys.executable).with_name("seatwise"))
IMPORT = [sys.executable, "-c", "from ortools.sat.python import cp_model"]
ROUNDS = 5
LIMIT = 1.0  # seconds for the dinner
START = 2.0  # seconds for a compiler to start; it then ends as soon as its cache is gone


def _run(command: list[str], **environment: str) -> tuple[float, str]:
    seconds, done = timed(
        lambda: subprocess.run(command, env=os.environ | environment, check=True, capture_output=True, text=True)
    )
    return seconds, done.stdout


def _first_run(*words: str) -> float:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        seconds, output = _run([SEATWISE, *words, "--json"], NUMBA_CACHE_DIR=empty)
        time.sleep(START)
    answer = json.loads(output)
    expect(answer["count"] == 92 if "count" in words else bool(answer["solution"]), True, " ".join(words))
    return seconds - min(LIMIT, answer["stats"]["seconds"]) if "--time-limit" in words else seconds


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        dinner = str(Path(folder, "dinner.yaml"))
        _run([SEATWISE, "new", "dinner", "--output", dinner])
        firsts = {
            "`solve ferry`": partial(_first_run, "solve", "ferry"),
            "`count queens --n 8`": partial(_first_run, "count", "queens", "--n", "8"),
            "the dinner": partial(_first_run, "solve", dinner, "--time-limit", str(LIMIT)),
        }
        theirs, warm, *cold = in_turns(
            ROUNDS, lambda: _run(IMPORT)[0], lambda: _run([SEATWISE, "solve", "ferry"])[0], *firsts.values()
        )
    yardstick = "importing CP-SAT"
    yield Figure("`seatwise solve ferry`", warm, yardstick, theirs, "at most 2.5× its time", warm <= 2.5 * theirs)
    for work, ours in zip(firsts, cold, strict=True):
        yield Figure(f"a first run: {work}", ours, yardstick, theirs, "at most 6× its time", ours <= 6 * theirs)
