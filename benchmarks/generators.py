"""Seeded problems of each kind that the suites measure, as the dicts that `sw.parse` reads."""

from collections.abc import Iterator
from itertools import combinations
from math import dist
from random import Random
from typing import Any

Document = dict[str, Any]

TRAITS = "hair", "eyes", "nose", "feet"
LEVELS: dict[int, Document] = {
    1: {"grid": [1, 16]},
    2: {"grid": [2, 8]},
    3: {"grid": [4, 4]},
    4: {"grid": [4, 4], "stagger": True},
}


def crew(rng: Random, layout: Document, values: int = 5) -> Document:
    """A full ferry whose neighbours must share a trait. With more values to a trait, fewer guests can."""
    rows, columns = layout["grid"]
    guests = [{"name": f"Z{i + 1}"} | {t: f"v{rng.randrange(values)}" for t in TRAITS} for i in range(rows * columns)]
    return _seating(layout, guests, [{"rule": "share"}])


def crews_by_pairs(rng: Random, layout: Document, pairs: range) -> Iterator[Document]:
    """Crews with so many compatible pairs of guests, which largely decides how many seatings there are."""
    while True:
        drawn = crew(rng, layout)
        if sum(any(a[t] == b[t] for t in TRAITS) for a, b in combinations(drawn["guests"], 2)) in pairs:
            yield drawn


def blocked_queens(rng: Random, n: int, free_per_row: float) -> Document:
    """A board with free squares at random, drawn again if a row or column has none."""
    while True:
        free = set(rng.sample(range(n * n), round(free_per_row * n)))
        board = ["".join("." if row * n + column in free else "#" for column in range(n)) for row in range(n)]
        if all("." in line for line in (*board, *zip(*board, strict=True))):
            return {"kind": "queens", "board": board}


def dinner(rng: Random, tables: int = 12) -> Document:
    """Round tables of 12 with a planted seating.

    Neighbours differ in sex and share a hobby, and a table has two guests of each field, whose jobs differ.
    """
    jobs = {"law": 2, "medicine": 3, "music": 4, "science": 9, "trade": 0, "travel": 0}  # 0: the job is no matter
    guests = []
    for _ in range(tables):
        careers = [(field, job) for field, kinds in jobs.items() for job in rng.sample(range(kinds or 2), 2)]
        rng.shuffle(careers)
        topics = [rng.randrange(5)]  # what each guest shares with the next
        while len(topics) < len(careers):
            topics.append(topics[-1] if rng.random() < 0.6 else rng.randrange(5))
        for seat, (field, job) in enumerate(careers):
            hobbies, wanted = {topics[seat - 1], topics[seat]}, rng.choice([1, 1, 1, 2, 2, 3, 3, 3])
            while len(hobbies) < wanted:
                hobbies.add(rng.randrange(5))
            traits = {"field": field, "job": f"{field} {job}", "sex": "FM"[seat % 2]}
            guests.append(traits | {"hobbies": [f"h{hobby}" for hobby in sorted(hobbies)]})
    rng.shuffle(guests)
    rules: list[Document] = [{"rule": "differ", "traits": ["sex"]}, {"rule": "share", "traits": ["hobbies"]}]
    rules += [{"rule": "quota", "who": {"field": field}, "per": "table", "min": 2, "max": 2} for field in jobs]
    held = sorted({guest["job"] for guest in guests if jobs[guest["field"]]})
    rules += [{"rule": "quota", "who": {"job": job}, "per": "table", "max": 1} for job in held]
    named = [{"name": f"G{i}"} | guest for i, guest in enumerate(guests, 1)]
    return _seating(_tables(tables, 12, "round"), named, rules)


def bench_with_wishes(rng: Random, size: int) -> Document:
    """A bench where each wish to sit side by side costs a point unless it is granted."""
    names = _names(size)
    wishes = rng.sample(list(combinations(names, 2)), size + 1)
    rules = [{"rule": "together", "who": list(pair), "weight": 1} for pair in wishes]
    return _seating({"grid": [1, size]}, _guests(names), rules)


def scored_ring(rng: Random, size: int) -> Document:
    """A ring where every two guests would earn something as neighbours."""
    names = _names(size)
    pairs = [[a, b, rng.randint(1, 60)] for a, b in combinations(names, 2)]
    return _seating({"ring": size}, _guests(names), [{"rule": "affinity", "pairs": pairs}])


def travellers(rng: Random, size: int) -> Document:
    """A ring where neighbours lose the distance between their homes."""
    homes = {name: (rng.randrange(1000), rng.randrange(1000)) for name in _names(size)}
    pairs = [[a, b, -round(dist(homes[a], homes[b]))] for a, b in combinations(homes, 2)]
    return _seating({"ring": size}, _guests(list(homes)), [{"rule": "affinity", "pairs": pairs}])


def likes_and_dislikes(rng: Random, size: int) -> Document:
    """Ten open tables, any of which could seat everyone."""
    names = _names(size)
    pairs = [[a, b, rng.randint(-9, 9)] for a, b in combinations(names, 2)]
    return _seating(_tables(10, size, "open"), _guests(names), [{"rule": "affinity", "via": "table", "pairs": pairs}])


def colleagues(rng: Random, rows: int, columns: int) -> Document:
    """A full grid, where a pair earns the more the closer it sits."""
    names = _names(rows * columns)
    pairs = [[a, b, rng.randint(1, 10)] for a, b in combinations(names, 2) if rng.random() < 0.6]
    rules = [{"rule": "affinity", "via": {"within": reach + 0.1}, "pairs": pairs} for reach in range(1, columns)]
    return _seating({"grid": [rows, columns]}, _guests(names), rules)


def classroom(rng: Random, side: int = 6) -> Document:
    """Each pupil must sit beside one of two others. One hidden plan grants that and every wish, and so scores 0."""
    seats = [(row, column) for row in range(side) for column in range(side)]
    pupil = dict(zip(seats, rng.sample(_names(side * side), side * side), strict=True))
    beside = [(pupil[a], pupil[b]) for a, b in combinations(seats, 2) if dist(a, b) == 1]
    rules: list[Document] = [{"rule": "differ", "traits": "set", "weight": 1}]
    for name in sorted(pupil.values()):
        friend = rng.choice([a if b == name else b for a, b in beside if name in (a, b)])
        stranger = rng.choice(sorted({*pupil.values()} - {name, friend}))
        rules.append({"rule": "near", "who": name, "others": sorted([friend, stranger])})
    rules += [{"rule": "together", "who": list(pair), "weight": 2} for pair in rng.sample(beside, 2 * side)]
    guests = [{"name": pupil[seat], "set": f"S{sum(seat) % 2}"} for seat in sorted(seats, key=pupil.__getitem__)]
    return _seating({"grid": [side, side]}, guests, rules)


def two_families(rng: Random, size: int, tables: int, seats: int, known: int = 0, least: int = 0) -> Document:
    """Open tables for two families, in which everyone knows everyone and some are close.

    Each guest must know `known` others at the table, and each table must have `least` guests.
    """
    names = _names(size)
    families = names[: size // 2], names[size // 2 :]
    points = {pair: 1 for family in families for pair in combinations(family, 2)}
    points |= {pair: rng.randint(10, 50) for pair in rng.sample(list(points), size // 3)}
    rules: list[Document] = [{"rule": "affinity", "via": "table", "pairs": [[*p, n] for p, n in points.items()]}]
    if known:
        near = {"rule": "near", "via": "table", "min": known}
        rules += [near | {"who": a, "others": [b for b in kin if b != a]} for kin in families for a in kin]
    if least:
        rules.append({"rule": "quota", "per": "table", "min": least})
    return _seating(_tables(tables, seats, "open"), _guests(names), rules)


def wedding(rng: Random, size: int = 200) -> Document:
    """Open tables of 10, with one to spare, for parties of 1 to 4 who sit together.

    Most affinities lie within a circle of friends, and some pairs must sit apart.
    """
    names = _names(size)
    party_of: list[int] = []
    while len(party_of) < size:
        party_of += [len(party_of)] * rng.choices([1, 2, 3, 4], weights=[2, 4, 1, 1])[0]
    circle = {party: rng.randrange(max(2, size // 16)) for party in party_of}
    strangers = [(a, b) for a, b in combinations(range(size), 2) if party_of[a] != party_of[b]]
    pairs = []
    for a, b in strangers:
        friends = circle[party_of[a]] == circle[party_of[b]]
        if rng.random() < (0.5 if friends else 2 / size):
            pairs.append([names[a], names[b], rng.choice([1, 2, 3, 5]) if friends else 1])
    rules: list[Document] = [{"rule": "together", "by": "party", "via": "table"}]
    rules += [
        {"rule": "apart", "who": [names[a], names[b]], "via": "table"} for a, b in rng.sample(strangers, size // 3)
    ]
    rules.append({"rule": "affinity", "via": "table", "pairs": pairs})
    guests = [{"name": name, "party": f"P{party}"} for name, party in zip(names, party_of, strict=False)]
    return _seating(_tables(size // 10 + 1, 10, "open"), guests, rules)


def _names(size: int) -> list[str]:
    return [f"G{i + 1}" for i in range(size)]


def _guests(names: list[str]) -> list[Document]:
    return [{"name": name} for name in names]


def _tables(number: int, seats: int, shape: str) -> Document:
    return {"tables": [{"seats": seats, "shape": shape, "count": number}]}


def _seating(layout: Document, guests: list[Document], rules: list[Document]) -> Document:
    return {"kind": "seating", "layout": layout, "guests": guests, "rules": rules}
