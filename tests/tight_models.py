"""Models with a vast space of assignments and few solutions, which propagation finds at once."""

import random
from itertools import combinations, pairwise, product

import seatwise as sw
from seatwise import cp


def row(name, size, domain):
    return [cp.variable(f"{name}{i}", domain) for i in range(size)]


def stable_marriage(n, seed=0):
    rng = random.Random(seed)
    his, hers = ([rng.sample(range(n), n) for _ in range(n)] for _ in range(2))
    wife = row("wife", n, range(n))

    def stable(m, k):
        def elope(man, own, other, woman):
            return his[man][woman] < his[man][own] and hers[woman][man] < hers[woman][other]

        return cp.table([wife[m], wife[k]], lambda w, v: not elope(m, w, k, v) and not elope(k, v, m, w))

    return sw.Model(constraints=[cp.all_different(wife), *(stable(*pair) for pair in combinations(range(n), 2))])


def stable_marriage_both_ways(n, seed=0):
    rng = random.Random(seed)
    his, hers = ([rng.sample(range(n), n) for _ in range(n)] for _ in range(2))
    wife, husband = row("wife", n, range(n)), row("husband", n, range(n))

    def stable(m, w):
        def holds(own, other):
            return (own == w) == (other == m) and not (his[m][w] < his[m][own] and hers[w][m] < hers[w][other])

        return cp.table([wife[m], husband[w]], holds)

    return sw.Model(constraints=[stable(*pair) for pair in product(range(n), repeat=2)])


def planted_tables(n, values, density=0.4, tightness=0.4, distinct=False, seed=0):
    rng, x = random.Random(seed), row("x", n, range(values))
    planted = rng.sample(range(values), n) if distinct else rng.choices(range(values), k=n)
    constraints = [cp.all_different(x)] if distinct else []
    for a, b in combinations(range(n), 2):
        if rng.random() < density:
            rows = [pair for pair in product(range(values), repeat=2) if rng.random() > tightness]
            constraints.append(cp.table([x[a], x[b]], [*rows, (planted[a], planted[b])]))
    return sw.Model(variables=x, constraints=constraints)


def ring_with_few_ways(n, seed=0):
    """Any two may be neighbours, but only a few may sit in each place."""
    rng, x = random.Random(seed), row("x", n, range(n))
    places = [cp.table([x[i]], [(v,) for v in {i, *rng.sample(range(n), 2)}]) for i in range(n)]
    differ = [cp.table(pair, lambda a, b: a - b != 3) for pair in pairwise(x)]
    return sw.Model(variables=x, constraints=[cp.all_different(x), *places, *differ])


def ascending(n):
    x = row("x", n, range(n))
    shuffled = random.Random(0).sample(x, n)
    order = [cp.table(pair, lambda a, b: a < b) for pair in pairwise(shuffled)]
    return sw.Model(variables=x, constraints=[cp.all_different(x), *order])


def latin_square(n, holes, seed=0):
    rng = random.Random(seed)
    across, down, open_cells = rng.sample(range(n), n), rng.sample(range(n), n), rng.sample(range(n * n), holes)
    given = [(a + b) % n for a in across for b in down]
    x = [cp.variable(f"x{i}", range(n) if i in open_cells else [given[i]]) for i in range(n * n)]
    lines = [x[i * n : i * n + n] for i in range(n)] + [x[i::n] for i in range(n)]
    return sw.Model(constraints=[*map(cp.all_different, lines)])
