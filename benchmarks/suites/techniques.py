"""What each technique of the backtracker gains.

The instances of `minizinc`, as there, but with one technique switched off at a time. Those that it finishes within
0.03 s with all of them are left out, as no technique has a part in those.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import seatwise as sw
from benchmarks import minizinc_cases
from benchmarks.harness import Figure
from benchmarks.minizinc_cases import finished_and_mean, solved
from seatwise.minizinc.configuration import install
from seatwise.solvers.search.workers import Techniques

TRIVIAL = 0.03


def figures() -> Iterator[Figure | str]:
    if not minizinc_cases.FOLDER.exists() or not shutil.which("minizinc"):
        yield "Skipped: it needs the program `minizinc`, and `minizinc/` in the folder of cases."
        return
    with tempfile.TemporaryDirectory() as name:
        configuration = install(folder := Path(name))
        files = {case: case.flatten(configuration, folder) for case in minizinc_cases.load()}
        files = {c: flat for c, flat in files.items() if solved(c, sw.load(flat), "backtracker").seconds > TRIVIAL}
        finished, mean = finished_and_mean(files, "backtracker")
        for switch in Techniques._fields:
            fewer, slower = finished_and_mean(files, sw.backend("backtracker", **{switch: False}))
            work = f"{len(files)} instances, mean ({finished} finished)"
            yield Figure(work, mean, f"without `{switch}` ({fewer} finished)", slower)
