"""Seeded stand-ins for each file of cases. An answer holds by construction, or comes from an oracle that shares
nothing with our solvers: a plain search, brute force over the checker, or a CP-SAT model written by hand."""

from functools import cache
from importlib import import_module
from itertools import combinations, permutations
from random import Random

import seatwise as sw
from benchmarks import generators
from benchmarks.generators import LEVELS, TRAITS


class Case(dict):
    """Asks its oracle only when a test wants the answer, so that collecting tests stays quick."""

    def __init__(self, name, model, ask, oracle):
        super().__init__(id=f"generated-{name}", model=model, ask=ask)
        self.oracle = oracle

    def __missing__(self, field):
        if field != "expect":
            raise KeyError(field)
        return self.setdefault(field, self.oracle(sw.parse(self["model"])))


def planted(name, model, ask, answer):
    return {"id": f"generated-{name}", "model": model, "ask": ask, "expect": answer}


def yardstick(module, function, **options):
    """An oracle from the benchmarks, imported late because OR-Tools and Numba are slow to load."""
    return lambda problem: getattr(import_module(f"benchmarks.yardsticks.{module}"), function)(problem, **options)


def game_crews(rng):
    """With more values to a trait than the game's five, some of the crews are impossible."""
    for number in range(24):
        crew = generators.crew(rng, LEVELS[1 + number % 4], values=[5, 5, 8][number % 3])
        yield Case(f"crew-{number}", crew, "solve", yardstick("tuned_cpsat", "solve"))
    for level in 3, 4:
        yield planted(f"strangers-{level}", _crew_with_strangers(rng, LEVELS[level]), "solve", "impossible")


def _crew_with_strangers(rng, layout):
    """Nine guests share nothing with each other, and the 16 seats form eight pairs of neighbours."""
    crew = generators.crew(rng, layout, values=9)
    for value, guest in enumerate(rng.sample(crew["guests"], 9)):
        guest.update(dict.fromkeys(TRAITS, f"v{value}"))
    return crew


def hard_crews(rng):
    for side in 5, 6:
        yield planted(f"planted-{side}x{side}", _seatable_crew(rng, side), "solve", "solved")
    for number in range(4):
        crew = generators.crew(rng, {"grid": [4, 5]}, values=9)
        yield Case(f"4x5-{number}", crew, "solve", yardstick("tuned_cpsat", "solve"))


def _seatable_crew(rng, side):
    """Each guest copies one trait from the guest in front and another from the guest to the left."""
    crew = generators.crew(rng, {"grid": [side, side]}, values=12)
    guests = crew["guests"]
    for seat, guest in enumerate(guests):
        front, left = rng.sample(TRAITS, 2)
        if seat >= side:
            guest[front] = guests[seat - side][front]
        if seat % side:
            guest[left] = guests[seat - 1][left]
    rng.shuffle(guests)
    return crew


def crews_to_count(rng):
    yield Case("bench", generators.crew(rng, {"grid": [1, 13]}), "count", yardstick("bench_paths", "count_paths"))
    for number, layout in enumerate([{"grid": [2, 6]}, {"grid": [3, 4]}, {"grid": [3, 4], "stagger": True}] * 2):
        yield Case(f"boat-{number}", generators.crew(rng, layout), "count", yardstick("plain_ferry", "count_plainly"))


def queens(rng):
    for n in range(4, 10):
        plain, blocked = {"kind": "queens", "n": n}, generators.blocked_queens(rng, n, free_per_row=0.75 * n)
        yield Case(f"queens-{n}", plain, "count", lambda problem: len(_boards(problem)))
        yield Case(f"classes-{n}", plain, "count_up_to_symmetry", _classes_of_boards)
        yield Case(f"blocked-{n}", blocked, "count", lambda problem: len(_boards(problem)))
    for number in range(12):
        board = generators.blocked_queens(rng, 10, free_per_row=5.5)
        yield Case(f"sparse-{number}", board, "solve", lambda problem: "solved" if _boards(problem) else "impossible")


def _boards(problem):
    """Every solution, as the column of each row's queen."""
    boards = [()]
    for row, squares in enumerate(problem.board or ["." * problem.n] * problem.n):
        boards = [
            (*above, column)
            for above in boards
            for column, square in enumerate(squares)
            if square == "." and all(abs(column - c) not in (0, row - r) for r, c in enumerate(above))
        ]
    return boards


def _classes_of_boards(problem):
    def images(board):
        for turned in board, tuple(map(board.index, range(problem.n))):
            for mirrored in turned, tuple(problem.n - 1 - column for column in turned):
                yield from (mirrored, mirrored[::-1])

    return len({min(images(board)) for board in _boards(problem)})


def hard_queens(rng):
    by_hand = yardstick("cpsat_by_hand", "blocked_queens", time_limit=None, workers=1)
    for number in range(6):
        yield Case(f"blocked-28-{number}", generators.blocked_queens(rng, 28, free_per_row=6.7), "solve", by_hand)


def small_rooms(rng):
    for number, layout in enumerate([{"ring": 6}, {"grid": [2, 3]}, {"tables": [{"seats": 3, "count": 2}]}]):
        room = generators.crew(rng, {"grid": [1, 6]}, values=3) | {"layout": layout}
        yield Case(f"room-{number}", room, "count", lambda problem: len(_seatings(problem)))
    ring = generators.crew(rng, {"grid": [1, 6]}, values=4) | {"layout": {"ring": 6}}
    yield Case("ring-classes", ring, "count_up_to_symmetry", _classes_of_rings)
    line, tables = (yardstick("cpsat_by_hand", name, workers=1) for name in ("best_line", "best_tables"))
    yield Case("wishes", generators.bench_with_wishes(rng, 7), "optimum", line)
    yield Case("scored-ring", generators.scored_ring(rng, 8), "optimum", line)
    for known in range(3):
        yield Case(f"families-{known}", generators.two_families(rng, 8, 3, 4, known), "optimum", tables)


def _seatings(problem):
    orders = permutations(guest.name for guest in problem.guests)
    return [order for order in orders if sw.check(problem, dict(zip(problem.room.seats, order, strict=True))).ok]


def _classes_of_rings(problem):
    """Two seatings of a ring are turns or mirror images of each other when they have the same neighbours."""
    return len({frozenset(frozenset((s[i - 1], s[i])) for i in range(len(s))) for s in _seatings(problem)})


def large_rooms(rng):
    yield planted("dinner", generators.dinner(rng, tables=6), "solve", "solved")
    yield planted("wedding", *_wedding_of_cliques(rng, tables=10, seats=10))


def _wedding_of_cliques(rng, tables, seats):
    """Friends share a planted table and foes do not, so that plan earns every gain and no loss."""
    names = [f"G{i}" for i in range(tables * seats)]
    table_of = {name: place // seats for place, name in enumerate(rng.sample(names, len(names)))}
    pairs = [
        [a, b, rng.randint(1, 5) * (1 if table_of[a] == table_of[b] else -1)]
        for a, b in combinations(names, 2)
        if rng.random() < (0.4 if table_of[a] == table_of[b] else 0.05)
    ]
    model = {
        "kind": "seating",
        "layout": {"tables": [{"seats": seats, "shape": "open", "count": tables}]},
        "guests": names,
        "rules": [{"rule": "affinity", "via": "table", "pairs": pairs}],
    }
    return model, "best_known", sum(points for *_, points in pairs if points > 0)


GENERATORS = {
    "ferry-solve.jsonl": game_crews,
    "ferry-hard.jsonl": hard_crews,
    "ferry-count.jsonl": crews_to_count,
    "queens.jsonl": queens,
    "queens-hard.jsonl": hard_queens,
    "seating.jsonl": small_rooms,
    "seating-large.jsonl": large_rooms,
}


@cache
def generated(name):
    return list(GENERATORS[name](Random(0)))
