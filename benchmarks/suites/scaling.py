"""From 200 to 2,000 guests.

`auto`, from a dict to a checked answer, the best of three. The exam hall is a full grid where neighbours
differ in paper (4 values), or in paper and school (40 values). The banquet has open tables of 10 with 5%
of the seats to spare, parties of 1 to 6 together, and a pair to keep apart for every 10 guests.
The colouring is `backtracker` on a Model that gives five colours to a random graph with two edges for each vertex,
from the built Model to a checked answer.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import seatwise as sw
from benchmarks.harness import Figure, expect, peak_megabytes, timed
from seatwise import cp


def exam_hall(size: int, traits: list[str]) -> dict[str, Any]:
    rng = random.Random(size)
    guests = [{"name": f"S{i}", "paper": rng.randrange(4), "school": rng.randrange(40)} for i in range(size)]
    grid = {200: [10, 20], 2000: [40, 50]}[size]
    return {"layout": {"grid": grid}, "guests": guests, "rules": [{"rule": "differ", "traits": traits}]}


def banquet(size: int) -> dict[str, Any]:
    rng = random.Random(size)
    parties = [party for party in range(size) for _ in range(rng.randint(1, 6))][:size]
    guests = [{"name": f"G{i}", "party": party} for i, party in enumerate(parties)]
    pairs = (rng.sample(guests, 2) for _ in range(size // 10))
    rules = [{"rule": "together", "by": "party"}]
    rules += [{"rule": "apart", "who": [a["name"], b["name"]]} for a, b in pairs if a["party"] != b["party"]]
    return {
        "layout": {"tables": [{"seats": 10, "shape": "open", "count": size * 21 // 200}]},
        "guests": guests,
        "rules": rules,
    }


ROOMS: dict[str, Callable[[int], dict[str, Any]]] = {
    "exam hall, one trait": partial(exam_hall, traits=["paper"]),
    "exam hall, two traits": partial(exam_hall, traits=["paper", "school"]),
    "banquet": banquet,
}


def _seconds(room: dict[str, Any]) -> float:
    seconds, result = timed(lambda: sw.solve(sw.Seating(**room)), repeats=3)
    expect(result.status, "solved", f"{len(room['guests'])} guests")
    return seconds


def colouring(size: int) -> sw.Model:
    rng, colour = random.Random(size), cp.array("colour", size, range(5))
    edges = (rng.sample(range(size), 2) for _ in range(2 * size))
    return sw.Model(variables=colour, constraints=[colour[a] != colour[b] for a, b in edges])


def _colouring_seconds(size: int) -> float:
    seconds, result = timed(partial(sw.solve, colouring(size), backend="backtracker", workers=1), repeats=3)
    expect(result.status, "solved", f"{size} vertices")
    return seconds


def figures() -> Iterator[Figure]:
    for name, make in ROOMS.items():
        small, large = _seconds(make(200)), _seconds(make(2000))
        yield Figure(
            f"2,000 guests, {name}", large, "100 × our time for 200", 100 * small, "under it", large <= 100 * small
        )
    memory = peak_megabytes()
    yield Figure("their memory", memory, "the limit", 2000, "under it", memory < 2000, unit="MB")
    small, large = _colouring_seconds(3000), _colouring_seconds(30_000)
    yield Figure(
        "colour 30,000 vertices", large, "15 × our time for 3,000", 15 * small, "under it", large <= 15 * small
    )
