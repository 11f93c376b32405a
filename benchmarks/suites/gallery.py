"""The gallery against CPMpy.

Each model of the gallery is built and solved, to a proved optimum if it has an objective. The yardstick is the same
model in CPMpy, on CP-SAT with its default parameters, at a size that takes it about a second. Both have two workers.
The shop, the cities and the nonogram are seeded and random. Each time is the median of three runs. Lines are those of
the function that builds the model, formatted alike, without blanks and docstrings.
"""

import ast
import inspect
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from itertools import groupby
from typing import Any

import numpy as np

import seatwise as sw
from benchmarks.harness import Figure, expect, timed

WORKERS, RUNS, CAP = 2, 3, 60.0
Builder = Callable[..., Any]
Answer = tuple[str, int | None]  # a status and a score


def shop(jobs: int, machines: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    return np.array([rng.permutation(machines) for _ in range(jobs)]), rng.integers(1, 100, (jobs, machines))


def cities(n: int) -> tuple[Any]:
    points = np.random.default_rng(0).integers(0, 1000, (n, 2))
    return (np.linalg.norm(points[:, None] - points, axis=2).round().astype(int),)


def clues(n: int) -> tuple[Any, ...]:
    cells = np.random.default_rng(0).random((n, n)) < 0.5
    return tuple([[len(list(run)) for on, run in groupby(line) if on] for line in lines] for lines in (cells, cells.T))


SIZES: dict[str, tuple[str, tuple[Any, ...]]] = {
    "all_interval": ("15 notes", (15,)),
    "golomb_ruler": ("9 marks", (9,)),
    "job_shop": ("10 jobs on 12 machines", shop(10, 12)),
    "knights_tour": ("10 by 10", (10,)),
    "langford": ("72 pairs", (72,)),
    "magic_series": ("80 items", (80,)),
    "magic_square": ("8 by 8", (8,)),
    "nonogram": ("30 by 30", clues(30)),
    "peaceable_queens": ("6 by 6", (6,)),
    "queens_domination": ("7 by 7", (7,)),
    "social_golfers": ("6 groups of 4 for 3 weeks", (6, 4, 3)),
    "travelling_salesman": ("35 cities", cities(35)),
}


def figures() -> Iterator[Figure]:
    from benchmarks.yardsticks import gallery_cpmpy

    times = []
    for name, (size, arguments) in SIZES.items():
        model, twin = getattr(import_module(f"docs.gallery.{name}"), name), getattr(gallery_cpmpy, name)
        work = name.replace("_", " ")
        yield Figure(work, lines(model), "CPMpy", lines(twin), "no more", lines(model) <= lines(twin), "lines")
        ours, answer = median_time(partial(by_auto, model, arguments))
        theirs, known = median_time(partial(by_cpmpy, twin, arguments))
        expect(answer, known, name)
        times.append((ours, theirs))
        target = "at most 1.5 times as long, plus 0.2 s"
        yield Figure(f"{work}, {size}", ours, "CPMpy", theirs, target, ours <= 1.5 * theirs + 0.2)
    ours, theirs = map(statistics.geometric_mean, zip(*times, strict=True))
    yield Figure("the gallery, geometric mean", ours, "CPMpy", theirs, "3 times faster", 3 * ours <= theirs)


def lines(builder: Builder) -> int:
    source = inspect.getsource(builder)
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    docstrings = "\n".join(filter(None, map(ast.get_docstring, functions)))
    return len(list(filter(None, source.splitlines()))) - len(list(filter(None, docstrings.splitlines())))


def median_time(solve: Callable[[], Answer]) -> tuple[float, Answer]:
    times, answers = zip(*(timed(solve) for _ in range(RUNS)), strict=True)
    return statistics.median(times), answers[-1]


def by_auto(builder: Builder, arguments: tuple[Any, ...]) -> Answer:
    result = sw.solve(builder(*arguments), workers=WORKERS, time_limit=CAP)
    return result.status, result.score


def by_cpmpy(builder: Builder, arguments: tuple[Any, ...]) -> Answer:
    model = builder(*arguments)
    model.solve("ortools", time_limit=CAP, num_workers=WORKERS)
    status = model.status().exitstatus.name
    if model.has_objective():
        return status.lower(), model.objective_value()
    return {"OPTIMAL": "solved", "FEASIBLE": "solved", "UNSATISFIABLE": "impossible"}.get(status, status), None
