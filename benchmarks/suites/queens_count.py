"""Counting queens.

Counting the solutions of n queens: the whole `count` call, after a warm-up, checked against OEIS A000170. Plain
queens is the recursive counter on three bit masks, with the first row mirrored, compiled by Numba. The other
libraries list the solutions of 12 queens on one thread, building included, beside our general search with every
fast path off. Each runs in a process of its own, since OR-Tools cannot share one with highspy, which CPMpy loads if
it is installed. One and two threads are timed in turns, and the round with the median ratio counts: on a shared
host the cores differ in speed from moment to moment, and the least times would set the faster core against both.
"""

from collections.abc import Callable, Iterator
from importlib.util import find_spec

import seatwise as sw
from benchmarks.harness import Figure, expect, in_a_fresh_process, timed
from benchmarks.yardsticks import plain_queens
from benchmarks.yardsticks import queens_by_others as others

A000170 = {8: 92, 12: 14200, 16: 14772512, 17: 95815104, 18: 666090624}
ROUNDS = 21
PEERS = [  # name, module, counter, and how many times faster we must be
    ("NuCS", "nucs", others.nucs, 10),
    ("Choco", "pychoco", others.choco, 10),
    ("CP-SAT", "ortools", others.cpsat, None),
    ("python-constraint", "constraint", others.python_constraint, None),
    ("CPMpy", "cpmpy", others.cpmpy, None),
]


def seconds(count: Callable[[int], int], n: int, repeats: int) -> float:
    expect(count(8), A000170[8], "8 queens")
    least, found = timed(lambda: count(n), repeats)
    expect(found, A000170[n], f"{n} queens")
    return least


def ours(workers: int, backend: str | sw.Backend = "auto") -> Callable[[int], int]:
    return lambda n: sw.count(sw.Queens(n=n), backend=backend, workers=workers).count


def figures() -> Iterator[Figure | str]:
    mine, plain = seconds(ours(1), 16, 5), seconds(plain_queens.count, 16, 2)
    target = "11 times faster"
    yield Figure("count 16 queens, one thread", mine, "plain queens", plain, target, plain >= 11 * mine, aim=30)

    rounds = [(seconds(ours(1), 17, 1), seconds(ours(2), 17, 1)) for _ in range(ROUNDS)]
    one, two = sorted(rounds, key=lambda pair: pair[0] / pair[1])[ROUNDS // 2]
    yield Figure("count 17 queens, two threads", two, "one thread", one, "1.8 times faster", one >= 1.8 * two)

    search = seconds(ours(1, sw.backend("backtracker", bitboard=False, frontier=False, symmetry=False)), 12, 5)
    work, absent = "count 12 queens, general search", []
    for name, module, count, times in PEERS:
        if find_spec(module) is None:
            absent.append(name)
            continue
        theirs = in_a_fresh_process(seconds, count, 12, 2 if times else 1)
        if times:
            yield Figure(work, search, name, theirs, f"{times} times faster", theirs >= times * search, aim=30)
        else:
            yield Figure(work, search, name, theirs)
    if absent:
        yield f"Not installed, so not measured: {', '.join(absent)}. They come with `seatwise[bench]`."
