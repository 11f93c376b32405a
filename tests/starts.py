"""Random starts and old solutions for the tests of advice, and the plain way to count moves."""

from collections import Counter

import seatwise as sw
from seatwise.solvers.advice.starts import entries


def where(problem, key):
    """A seat; or at an open table, the table."""
    if isinstance(problem, sw.Seating) and any(problem.room.index.get(key) in t for t in problem.room.open_tables):
        return key.split(".")[0]
    return key


def positions(problem, solution):
    return Counter((where(problem, key), value) for key, value in entries(solution).items())


def random_start(rng, problem, share):
    if isinstance(problem, sw.Seating):
        heads = [guest.name for guest in problem.guests for _ in range(guest.copies)]
        pairs = zip(rng.sample(problem.room.seats, len(problem.room.seats)), heads, strict=False)
    elif isinstance(problem, sw.Queens):
        pairs = ((row, rng.randrange(problem.n)) for row in range(problem.n))
    else:
        pairs = ((x.name, rng.choice(x.domain)) for x in problem.variables if x.domain and not x.helper)
    placed = dict(problem.placed) if isinstance(problem, sw.Queens) else {}
    return placed | {key: value for key, value in pairs if rng.random() < share}


def moves_between(problem, old, new):
    if not isinstance(problem, sw.Seating):
        return sum(new[key] != value for key, value in old.items())
    had, has = Counter(old.values()), Counter(new.values())
    return (had & has).total() - (positions(problem, old) & positions(problem, new)).total()
