"""Floor plans.

`auto` on one worker, from a dict to a checked plan; the least of five runs, taken in turns. The wedding is that of
`wedding` without its affinities, and its tables stand 5 m apart. The hall has round tables of 10 on a square floor,
with households side by side, the eldest at least 9 m from the band, and a wish that they sit near the door. Its time is
that to a first valid plan. The last rows load such a hall from its file, seat it and write its chart, each in a process
of its own.
"""

import json
import math
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import seatwise as sw
from benchmarks.generators import wedding
from benchmarks.harness import Figure, expect, in_a_fresh_process, in_turns, peak_megabytes, timed

TOGETHER = {"rule": "together", "by": "household"}
FAR_FROM_THE_BAND = {"rule": "place", "who": {"age": {"min": 75}}, "at": {"band": {"min": 9}}}
NEAR_THE_DOOR = {"rule": "place", "who": {"age": {"min": 75}}, "toward": "Door", "weight": 1}
CIRCLES = {"rule": "share", "traits": "circle", "weight": 1}


def places(tables: int, first: int = 0) -> list[list[int]]:
    return [[3 + 5 * (table % 6), 3 + 5 * (table // 6)] for table in range(first, first + tables)]


def with_places(problem: dict[str, Any]) -> dict[str, Any]:
    tables, before = [], 0
    for group in problem["layout"]["tables"]:
        tables.append(group | {"at": places(count := group.get("count", 1), before)})
        before += count
    return problem | {"layout": {"tables": tables}}


def hall(size: int, rules: list[dict[str, Any]]) -> dict[str, Any]:
    rng, guests = random.Random(size), list[dict[str, Any]]()
    while len(guests) < size:
        household = {"household": len(guests), "circle": rng.randrange(6), "age": rng.choice([30, 40, 50] * 4 + [80])}
        guests += [{"name": f"Guest {len(guests) + i}", **household} for i in range(rng.choice([1, 2, 2, 3, 4]))]
    side = math.isqrt(tables := size * 11 // 100) + 1
    at = [[3 + 4 * (table % side), 5 + 4 * (table // side)] for table in range(tables)]
    fixtures = [{"name": "Band", "at": [8, 1], "size": [5, 2]}, {"name": "Door", "at": [0, 2]}]
    layout = {"tables": [{"seats": 10, "at": at}], "fixtures": fixtures}
    return {"kind": "seating", "layout": layout, "guests": guests[:size], "rules": rules}


def to_a_plan(problem: dict[str, Any]) -> float:
    seconds, result = timed(lambda: sw.solve(sw.parse(problem), workers=1, on_solution=lambda _: True))
    expect(result.solution is not None, True, "a plan")
    return seconds


def to_a_chart(size: int) -> tuple[float, float]:
    def work(path: Path) -> None:
        sw.draw(sw.solve(sw.load(path), workers=1), path.with_suffix(".html"), view="chart")

    with TemporaryDirectory() as folder:
        (path := Path(folder, "hall.json")).write_text(json.dumps(hall(size, [TOGETHER, FAR_FROM_THE_BAND])))
        return timed(partial(work, path), 3)[0], peak_megabytes()


def figures() -> Iterator[Figure]:
    plain = wedding(random.Random(0), 200)
    plain["rules"] = [rule for rule in plain["rules"] if rule["rule"] != "affinity"]
    ours, theirs = in_turns(5, partial(to_a_plan, with_places(plain)), partial(to_a_plan, plain))
    yield Figure("a wedding of 200 with positions", ours, "without", theirs, "at most 1.2 times", ours <= 1.2 * theirs)
    halls = (hall(140, [TOGETHER, CIRCLES, *more]) for more in ([FAR_FROM_THE_BAND, NEAR_THE_DOOR], []))
    ours, theirs = in_turns(5, *(partial(to_a_plan, problem) for problem in halls))
    yield Figure(
        "a hall of 140", ours, "without its rules on distance", theirs, "at most 10 times", ours <= 10 * theirs
    )
    large, small = (in_a_fresh_process(to_a_chart, size) for size in (2000, 200))
    for ours, theirs, unit in zip(large, small, ("s", "MB"), strict=True):
        yield Figure("load, solve and print 2,000", ours, "200", theirs, "at most 15 times", ours <= 15 * theirs, unit)
