"""Printing 2,000 guests.

Each view of a wedding at round tables, and of an exam in one hall, is written as HTML and as SVG. Guests have two
traits that are shown, and a wish for every four of them is unmet. The yardstick is the same for 200 guests, so a
tenth is linear. Each time is the least of five, each with names not seen before, so that no cache helps. The rows
add up both parties and both formats; the target holds for each of the four by itself.
"""

import time
from collections.abc import Callable, Iterator
from itertools import product
from random import Random
from string import ascii_lowercase

import seatwise as sw
from benchmarks.harness import Figure, expect
from seatwise.pictures import VIEWS, page, svg

FEW, MANY = 200, 2000
ROUNDS = 5
MOST_TIMES = 15
PARTIES = ("wedding", "exam")


def plan(rng: Random, party: str, size: int) -> sw.Verdict:
    def word() -> str:
        return "".join(rng.choices(ascii_lowercase, k=rng.randint(4, 10))).title()

    names = [f"{word()} {word()}" for _ in range(size)]
    guests = [{"name": name, "meal": rng.choice(["beef", "fish", "beans"]), "side": rng.randrange(2)} for name in names]
    rows = 10 if size == FEW else 40
    problem = sw.Seating(
        layout={"tables": [{"seats": 10, "count": size // 10}]}
        if party == "wedding"
        else {"grid": [rows, size // rows]},
        guests=guests,
        rules=[sw.Affinity(pairs=[(names[i], names[i + size // 2], 1) for i in range(0, size // 2, 2)])],
        print={"title": party, "show": ["meal", "side"], "sort_by": "surname"},
    )
    return sw.check(problem, dict(zip(problem.room.seats, names, strict=True)))


def cost(rng: Random, view: str, party: str, form: Callable[..., str], size: int) -> tuple[float, float]:
    """In seconds and in megabytes."""
    verdict = plan(rng, party, size)
    started = time.process_time()
    written = form(verdict, view=view)
    seconds = time.process_time() - started
    expect(all(name.split()[1] in written for name in list(verdict.solution.values())[::20]), True, f"names in {view}")
    return seconds, len(written.encode()) / 1e6


def figures() -> Iterator[Figure]:
    rng = Random(0)
    for view in VIEWS:
        few, many = [], []
        for party, form in product(PARTIES, (page, svg)):
            turns = [[cost(rng, view, party, form, size) for size in (FEW, MANY)] for _ in range(ROUNDS)]
            for least, costs in zip((few, many), zip(*turns, strict=True), strict=True):
                least.append([min(amounts) for amounts in zip(*costs, strict=True)])
        for index, (what, unit) in enumerate([("time", "s"), ("size", "MB")]):
            ours, theirs = ([amounts[index] for amounts in costs] for costs in (many, few))
            worst = max(a / b for a, b in zip(ours, theirs, strict=True))
            target = f"at most {MOST_TIMES} times (at worst {worst:.1f})"
            work = f"`{view}` of {MANY:,} guests, {what}"
            yield Figure(work, sum(ours), f"{FEW} guests", sum(theirs), target, worst <= MOST_TIMES, unit)
