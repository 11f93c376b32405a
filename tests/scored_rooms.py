"""Small rooms of every shape that has a search or a bound of its own, with hard rules among the points."""

import itertools
import random
from functools import cache

import seatwise as sw


def tables(*sizes, shape="open"):
    return {"tables": [{"seats": seats, "shape": shape} for seats in sizes]}


ROOMS = [
    ({"ring": 4}, ["adjacent"]),
    ({"ring": 6}, ["adjacent"]),
    ({"grid": [1, 6]}, ["adjacent"]),
    ({"grid": [2, 3]}, ["adjacent", "around", "row"]),
    (tables(3, 3, 3), ["table"]),
    (tables(4, 2, 2), ["table"]),
    (tables(6, 6), ["table"]),
    (tables(3, 3, shape="round"), ["table", "adjacent"]),
    (tables(4, 2, shape="round"), ["table", "adjacent"]),
]


@cache
def scored_room(seed):
    """Some have points so large that a float cannot hold their sums exactly."""
    rng = random.Random(seed)
    layout, vias = ROOMS[seed % len(ROOMS)]
    room = sw.Seating(layout=layout, guests=[]).room
    seats = room.seats
    heads = min(len(seats), 6) - rng.choice([0, 0, 1])
    twins = rng.random() < 0.2
    names = list("ABCDEF"[: heads - twins])
    guests = [{"name": name, "copies": 1 + (twins and name == "A")} for name in names]
    low, high = rng.choice([(-9, 9), (1, 9), (-9, -1), (-1, 1)])
    scale, offset = rng.choice([(1, 0), (1, 0), (1, 0), (7, 0), (10**8, 0), (1, 10**9 - 9)])
    rules = []
    for via in rng.sample(vias, rng.randint(1, len(vias))):
        pairs = [[*pair, scale * rng.randint(low, high) + offset] for pair in itertools.combinations(names, 2)]
        rules.append({"rule": "affinity", "via": via, "pairs": rng.sample(pairs, len(pairs) - rng.choice([0, 2]))})
    for _ in range(rng.choice([0, 1, 2, 3])):
        who, via = rng.sample(names, min(len(names), rng.choice([2, 2, 3]))), rng.choice(vias)
        rule = rng.choice(
            [
                {"rule": "together", "who": who, "via": via},
                {"rule": "apart", "who": who, "via": via},
                {"rule": "near", "who": who[0], "others": who[1:], "via": via},
                {"rule": "near", "who": who, "others": names[:3], "via": via, "min": 0, "max": 1},
                {"rule": "place", "who": who[-1], "at": {"table": "T2"} if room.open_tables else rng.sample(seats, 3)},
                {"rule": "quota", "who": who, "per": "table", "max": 1} if "table" in vias else None,
            ]
        )
        rules += [rule | {"weight": rng.choice([None, None, 4])}] if rule else []
    return sw.Seating(layout=layout, guests=guests, rules=rules)


@cache
def best_score(problem):
    """By trying every place for every guest. None if there is no plan."""
    room, roster = problem.room, problem.roster
    heads = [name for name, copies in zip(roster.names, roster.copies, strict=True) for _ in range(copies)]
    places = room.open_tables or [[seat] for seat in range(len(room.seats))]

    def plans(plan, head):
        if head == len(heads):
            yield plan
            return
        for place in places:
            for seat in [room.seats[s] for s in place if room.seats[s] not in plan][:1]:
                yield from plans(plan | {seat: heads[head]}, head + 1)

    verdicts = (sw.check(problem, plan) for plan in plans({}, 0))
    return max((verdict.score for verdict in verdicts if verdict.ok), default=None)
