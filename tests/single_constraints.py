"""Seeded small models, each for one propagator or a few. A new propagator gets a line in `MAKERS`."""

import functools
import itertools
import random

import seatwise as sw
from seatwise import cp
from seatwise.solvers.search import arrays
from seatwise.solvers.search.posting import NATIVE
from seatwise.solvers.transform.decompose import decompose


def variables(rng, number, values):
    """With holes in their domains."""
    return [cp.variable(f"x{i}", rng.sample(values, len(values) - rng.randrange(2))) for i in range(number)]


def some(rng, xs, number, constants=()):
    """Now and then one of them twice."""
    return rng.choices([*xs, *constants], k=number) if rng.random() < 0.4 else rng.sample(xs, number)


def comparison(rng, xs):
    weights = rng.choice([(1, -1), (-1, 1), (1, -1), (2,), (-3,), (1, 1), (2, -3, 1)])
    total, limit = sum(w * x for w, x in zip(weights, some(rng, xs, len(weights)), strict=True)), rng.randint(-2, 2)
    return rng.choice([total == limit, total != limit, total <= limit, total > limit])


def circuit(rng):
    n = rng.randint(1, 5)
    return cp.circuit(some(rng, variables(rng, n, range(-(n < 5), n)), n), optional=rng.random() < 0.5)


def inverse(rng):
    n = rng.randint(1, 5)
    xs = variables(rng, 2 * n if n < 4 else n, range(-(n < 3), n))
    return cp.inverse(xs[:n], rng.sample(xs[-n:], n))


def regular(rng):
    moves = [(rng.randrange(3), rng.randint(-1, 2), rng.randrange(3)) for _ in range(8)]
    return cp.regular(some(rng, variables(rng, 5, range(-1, 2)), 5), moves, rng.randrange(3), rng.sample(range(4), 2))


def element(rng):
    xs = variables(rng, 4, range(-1, 4))
    items = some(rng, xs, 3, [2, 7]) if rng.random() < 0.8 else [3, -1, 3]
    return cp.element(items, rng.choice(xs)) == rng.choice([*xs, 2])


def extremum(rng):
    xs = variables(rng, 4, [-70, -1, 0, 2])
    return rng.choice([cp.min, cp.max])(some(rng, xs, 3, [0, 1])) == rng.choice([*xs, 0])


def table(rng):
    rows = [[rng.randint(-2, 3) for _ in range(3)] for _ in range(rng.choice([2, 30, 200]))]
    xs = variables(rng, 4, range(-1, 4))
    different = cp.all_different(xs[: rng.randrange(1, 5)], exempt=rng.choice([(), (), 1]))
    return [different, *(cp.table(some(rng, xs, 3), rows) for _ in range(2))]


def sums(rng):
    xs = variables(rng, 4, rng.choice([range(-2, 2), [-99, -1, 0, 1]]))
    return [comparison(rng, xs) for _ in range(2)]


def logic(rng):
    xs = variables(rng, 4, rng.choice([range(-2, 2), [-99, -1, 0, 1]]))
    p, q, r, s = (comparison(rng, xs) for _ in range(4))
    return [p | ~q | r, rng.choice([p ^ s, q.implies(s)])]


def long_sum(rng):
    xs = variables(rng, 5, range(-1, 3))
    total, limit = sum(rng.choice([-3, -1, 1, 2, 5]) * x for x in xs[1:]), rng.randint(-3, 6)
    holds = rng.choice([total == limit, total <= limit, total >= limit])
    return rng.choice([holds, holds == (xs[0] > 0)])


def arcs(rng):
    xs, pairs = variables(rng, 4, range(5)), [p for p in itertools.product(range(5), repeat=2) if rng.random() < 0.5]
    return [cp.table(rng.sample(xs, 2), pairs) for _ in range(2)]


def different(rng):
    xs = variables(rng, 5, range(rng.randint(5, 6)))
    return cp.all_different([x + rng.choice([0, 0, 0, 0, 0, 0, 0, 1]) for x in xs], exempt=rng.choice([(), (), (), 2]))


def intervals(rng):
    lows = [rng.randrange(4) for _ in range(5)]
    xs = [cp.variable(f"x{i}", range(low, low + rng.randint(2, 5))) for i, low in enumerate(lows)]
    return [cp.all_different([x + rng.randrange(2) for x in xs]), sum(xs) != 7, sum(xs) <= sum(lows) + 10]


def count(rng):
    xs, least = variables(rng, 5, range(4)), rng.randrange(3)
    limits = rng.choice([{"min": least, "max": least + rng.randrange(2)}, {"total": xs[0]}])
    return cp.count(some(rng, xs[1:], 4), rng.sample(range(4), 2), **limits)


def cardinality(rng):
    xs = variables(rng, 6, range(4))
    scope = some(rng, xs[1:], 5)
    counts = [cp.count(scope, value, min=rng.randrange(3), max=rng.randint(2, 3)) for value in range(3)]
    return [*counts, rng.choice([cp.count(scope, 3, total=xs[0]), cp.count(scope, 3, max=1)])]


def connected(rng):
    edges = [pair for pair in itertools.combinations(range(6), 2) if rng.random() < 0.4]
    return cp.connected(variables(rng, 6, range(3)), edges, rng.choice([1, [0, 2]]))


def product(rng):
    x, y = (cp.variable(name, range(low := rng.randint(-5, 2), low + 7)) for name in "xy")
    z = cp.variable("z", range(-12, 20))
    return rng.choice([x * y == z, x * y == z, x * x == z, abs(x) == z, z // y == x])


def tasks(rng):
    starts, sizes = cp.array("s", 3, range(5)), cp.array("n", 3, range(4))
    lengths, demands = (some(rng, [*sizes, 1, 2, 2, 3], 3) for _ in range(2))
    if rng.random() < 0.2:
        return cp.no_overlap(starts, lengths)
    return cp.cumulative(some(rng, list(starts), 3), lengths, demands, rng.choice([3, 4, sizes[0]]))


def long_tasks(rng):
    """One is so long that the others are pushed past it at once."""
    starts = [cp.variable("long", range(8, 12)), *cp.array("s", 2, range(0, 40, rng.choice([1, 3])))]
    return cp.cumulative(starts, [rng.randint(15, 25), 1, 2], [3, 1, 2], 3)


MAKERS = {
    circuit: {arrays.CIRCUIT},
    inverse: {arrays.INVERSE},
    regular: {arrays.TABLE},
    element: {arrays.ELEMENT},
    extremum: {arrays.EXTREMUM},
    table: {arrays.TABLE},
    sums: {arrays.LINEAR, arrays.NOT_EQUAL},
    logic: {arrays.EQUAL, arrays.LINEAR, arrays.NOT_EQUAL},
    long_sum: {arrays.LINEAR},
    arcs: set(),
    different: {arrays.PIGEONHOLE},
    intervals: {arrays.HALL_INTERVALS},
    count: {arrays.COUNT},
    cardinality: {arrays.CARDINALITY},
    connected: {arrays.CONNECTED},
    product: {arrays.PRODUCT},
    tasks: {arrays.CUMULATIVE},
    long_tasks: {arrays.CUMULATIVE},
}


@functools.cache
def cases(make):
    """Each seed with its Model as the backtracker takes it, and the solutions by brute force."""
    made = []
    for seed in range(30):
        model = sw.Model(constraints=make(random.Random(seed)))
        rows = itertools.product(*(x.domain for x in model.variables))
        scopes = [(c, model.positions(c.scope)) for c in model.constraints]
        expected = [row for row in rows if all(c.holds([row[x] for x in scope]) for c, scope in scopes)]
        made.append((seed, model, decompose(model, NATIVE, sw.Run(), table_rows=0), expected))
    return made
