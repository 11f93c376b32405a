"""Building a large Model.

The same seeded constraints, over a tenth as many variables of ten values, are written in each language. The first row
stops there; the others go on to CP-SAT's own format. Nothing is solved. Each is built once in a fresh process, after a
small one; memory is what the process grows by.
"""

import random
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import seatwise as sw
from benchmarks.harness import Figure, in_a_fresh_process, peak_megabytes, timed

LARGE, SMALL = 100_000, 10_000
GROWTH = 12
Form = Callable[..., Any]  # of the language's module, three variables and a number
LINEAR: list[Form] = [
    lambda _, x, y, z, k: x != y,
    lambda _, x, y, z, k: x + 2 * y - z <= k + 9,
]
NESTED: list[Form] = [
    lambda _, x, y, z, k: abs(x - y) >= 2,
    lambda _, x, y, z, k: (x == k).implies(y < z),
    lambda _, x, y, z, k: (x < y) | (z != k),
    lambda _, x, y, z, k: x * y + z >= k,
    lambda cp, x, y, z, k: cp.max([x, y]) != z,
]
MIXES = {"linear": LINEAR, "linear, logical and non-linear": LINEAR + NESTED}
BRIEF: list[Form] = [
    lambda a, b: a != b + 1,
    lambda a, b: a + 2 * b <= 25,
    lambda a, b: (a < 3) | (b > 1),
    lambda a, b: abs(a - b) <= 8,
]


def figures() -> Iterator[Figure]:
    seconds, theirs = (in_a_fresh_process(writing, language) for language in ("seatwise", "cpmpy"))
    yield Figure(f"writing {LARGE:,} small constraints", seconds, "CPMpy", theirs, "no slower", seconds <= theirs)
    for mix in MIXES:
        seconds, memory = in_a_fresh_process(measure, ours, mix, LARGE)
        theirs, _ = in_a_fresh_process(measure, cpmpy, mix, LARGE)
        fewer = in_a_fresh_process(measure, ours, mix, SMALL)
        work, target = f"{LARGE:,} {mix} constraints", f"at most {GROWTH} times"
        yield Figure(work, seconds, "CPMpy", theirs, "no slower", seconds <= theirs)
        yield Figure(work, seconds, f"{SMALL:,} of them", fewer[0], target, seconds <= GROWTH * fewer[0])
        yield Figure(work, memory, f"{SMALL:,} of them", fewer[1], target, memory <= GROWTH * fewer[1], "MB")


def writing(language: str) -> float:
    import cpmpy

    rng = random.Random(0)
    drawn = [(rng.choice(BRIEF), *rng.sample(range(LARGE // 10), 2)) for _ in range(LARGE)]

    def write(size: int) -> object:
        is_ours = language == "seatwise"
        x = list(sw.cp.array("x", LARGE // 10, range(10)) if is_ours else cpmpy.intvar(0, 9, LARGE // 10, name="x"))
        written = [form(x[a], x[b]) for form, a, b in drawn[:size]]
        return sw.Model(constraints=written) if is_ours else cpmpy.Model(written)

    write(100)
    return timed(lambda: write(LARGE))[0]


def measure(build: Callable[[str, int], object], mix: str, size: int) -> tuple[float, float]:
    build(mix, 100)
    before = peak_megabytes()
    seconds, _ = timed(lambda: build(mix, size))
    return seconds, peak_megabytes() - before


def constraints(language: ModuleType, variables: Any, mix: str, size: int) -> list[Any]:
    rng, items = random.Random(0), list(variables)
    return [rng.choice(MIXES[mix])(language, *rng.sample(items, 3), rng.randrange(10)) for _ in range(size)]


def ours(mix: str, size: int) -> object:
    from seatwise.solvers.backends.cpsat.encoding import Encoding
    from seatwise.solvers.transform.decompose import decompose

    model = sw.Model(constraints=constraints(sw.cp, sw.cp.array("x", size // 10, range(10)), mix, size))
    backend, run = sw.backend("cpsat"), sw.Run()
    encoding = Encoding(decompose(model, backend.native, run, backend.table_rows), run)
    encoding.post_constraints()
    return encoding


def cpmpy(mix: str, size: int) -> object:
    import cpmpy

    model = cpmpy.Model(constraints(cpmpy, cpmpy.intvar(0, 9, shape=size // 10, name="x"), mix, size))
    return cpmpy.SolverLookup.get("ortools", model)
