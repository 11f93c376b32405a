"""MiniZinc's benchmark models.

Instances of MiniZinc's benchmark collection are flattened for Seatwise. Each backend gets 5 s and one worker for each,
from the loaded Model to a checked answer, which is held against what is known of it. `auto` races two backends even
with one worker. Finished means solved, or with an objective proved. The mean is geometric, with 0.05 s added to each
time and taken off again, and counts an unfinished run as 10 s. Then each goes through `minizinc --solver seatwise`
for a second. The files that are read hold copies of one mix of sums, clauses and reified comparisons.
"""

import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import seatwise as sw
from benchmarks import minizinc_cases
from benchmarks.harness import Figure, timed
from benchmarks.minizinc_cases import Case, finished_and_mean
from seatwise.minizinc.configuration import install

YARDSTICKS = ("cpsat", "cpmpy:pumpkin")


def figures() -> Iterator[Figure | str]:
    with tempfile.TemporaryDirectory() as name:
        yield from reading(folder := Path(name))
        if not minizinc_cases.FOLDER.exists() or not shutil.which("minizinc"):
            yield "The rest was skipped: it needs the program `minizinc`, and `minizinc/` in the folder of cases."
            return
        configuration = install(folder)
        files = {case: case.flatten(configuration, folder) for case in minizinc_cases.load()}
        yield from solving(files)
        answered = sum(case.answers(configuration, flat) for case, flat in files.items())
        yield Figure("answered through `minizinc`", answered, "all", len(files), "all", answered == len(files), "runs")


def solving(files: dict[Case, Path]) -> Iterator[Figure]:
    found = {name: finished_and_mean(files, name) for name in ("backtracker", "auto", *YARDSTICKS)}
    for ours, more, share in ("backtracker", 0, 0.8), ("auto", 5, 1):
        (finished, mean), work = found[ours], f"{len(files)} instances, `{ours}`"
        for name in YARDSTICKS:
            theirs, their_mean = found[name]
            more, share = (more, share) if name == "cpsat" else (0, 1)
            met = finished >= theirs + more
            yield Figure(f"{work}, finished", finished, f"`{name}`", theirs, f"at least {more} more", met, "runs")
            yield Figure(
                f"{work}, mean", mean, f"`{name}`", their_mean, f"below {share} of it", mean < share * their_mean
            )


def reading(folder: Path) -> Iterator[Figure]:
    importing, _ = timed(lambda: subprocess.run([sys.executable, "-c", "import ortools.sat.python.cp_model"]), 3)
    times = []
    for megabytes in 1, 10:
        (path := folder / "large.fzn").write_text(flatzinc(megabytes * 10**6))
        times.append(timed(lambda path=path: sw.load(path), 3)[0])
    small, large = times
    yield Figure("read 1 MB of FlatZinc", small, "importing CP-SAT", importing, "at most twice", small <= 2 * importing)
    yield Figure("read 10 MB of FlatZinc", large, "1 MB", small, "at most 12 times", large <= 12 * small)


def flatzinc(size: int) -> str:
    """About so many bytes, written as MiniZinc writes them."""
    rng, variables, constraints = random.Random(0), [], []
    for i in range(size // 340):
        x, flag = f"X_INTRODUCED_{2 * i}_", f"X_INTRODUCED_{2 * i + 1}_"
        y, z = (f"X_INTRODUCED_{2 * rng.randrange(i + 1)}_" for _ in range(2))
        variables += f"var 0..99: {x};", f"var bool: {flag} ::var_is_introduced :: is_defined_var;"
        constraints += (
            f"constraint int_lin_le_reif([1,-2],[{x},{y}],{rng.randrange(9)},{flag}):: defines_var({flag});",
            f"constraint int_lin_le([1,3],[{x},{z}],250);",
            f"constraint bool_clause([{flag}],[X_INTRODUCED_{2 * rng.randrange(i + 1) + 1}_]);",
        )
    return "\n".join([*variables, *constraints, "solve satisfy;"])
