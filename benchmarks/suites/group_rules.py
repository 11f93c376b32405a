"""Quotas, balance and order at real sizes.

`auto` on one worker, from the problem to a checked plan; the median of three seeds. The wedding has 150 guests in
parties at 16 open tables, and the exam 600 candidates in 650 seats. Each yardstick is the same problem without the
rules named.
"""

import random
import time
from collections.abc import Iterator
from statistics import median
from typing import Any

import seatwise as sw
from benchmarks.harness import Figure, expect

NO_CHILD_ALONE = {"rule": "quota", "who": {"age": {"max": 11}}, "per": "table", "min": 2, "or_empty": True}
EVEN_SEXES = {"rule": "balance", "by": "sex", "per": "table"}
EVEN_AGES = {"rule": "balance", "mean": "age", "within": 5, "per": "table"}
BY_NUMBER = {"rule": "order", "by": "number"}
MIXED_ROWS = {"rule": "balance", "by": "school", "per": "row"}


def wedding() -> sw.Seating:
    rng = random.Random(1)
    heads = [(party, head) for party in range(150) for head in range(rng.choice([1, 1, 2, 2, 2, 3, 4]))][:150]
    guests = [
        {"name": f"G{n}", "party": party, "sex": "fm"[n % 2], "age": rng.randint(*((20, 80) if head < 2 else (2, 11)))}
        for n, (party, head) in enumerate(heads)
    ]
    layout = {"tables": [{"seats": 10, "shape": "open", "count": 16}]}
    return sw.Seating(layout=layout, guests=guests, rules=[{"rule": "together", "by": "party"}])


def exam() -> sw.Seating:
    rng = random.Random(1)
    guests = [{"name": f"C{n}", "number": n, "school": rng.randrange(20)} for n in rng.sample(range(10**5), 600)]
    return sw.Seating(layout={"grid": [25, 26]}, guests=guests)


def seconds(problem: sw.Seating) -> float:
    times = []
    for seed in range(3):
        started = time.perf_counter()
        result = sw.solve(problem, workers=1, seed=seed, time_limit=10)
        times.append(time.perf_counter() - started)
        expect(result.solution is not None and not result.unmet, True, "every rule and wish is met")
    return median(times)


def figures() -> Iterator[Figure | str]:
    works: list[tuple[str, sw.Seating, list[dict[str, Any]]]] = [
        ("wedding, no child alone, sexes and mean age balanced", wedding(), [NO_CHILD_ALONE, EVEN_SEXES, EVEN_AGES]),
        ("exam, in order of number", exam(), [BY_NUMBER]),
        ("exam, 20 schools balanced over the rows", exam(), [MIXED_ROWS]),
    ]
    sw.solve(wedding(), backend="anneal")
    for work, plain, rules in works:
        without = seconds(plain)
        for kind, extra in (("hard", {}), ("as wishes", {"weight": 1})):
            problem = plain.replace(rules=[*plain.rules, *(rule | extra for rule in rules)])
            yield Figure(f"{work}: {kind}", seconds(problem), "without those rules", without)
