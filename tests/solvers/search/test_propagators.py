"""Each propagator against brute force, on whole solution sets, in the kernels for small and for large models."""

import itertools
import random

import pytest

import seatwise as sw
from seatwise import cp
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search import arrays, driver, packing
from seatwise.solvers.search.posting import NATIVE, post, tables
from seatwise.solvers.transform.decompose import decompose

SEEDS = range(30)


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
    return cp.circuit(some(rng, variables(rng, n, range(-(n < 5), n)), n))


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


def models(make, large):
    for seed in SEEDS:
        model = sw.Model(constraints=make(random.Random(seed)))
        rows = itertools.product(*(x.domain for x in model.variables))
        scopes = [(c, model.positions(c.scope)) for c in model.constraints]
        expected = [row for row in rows if all(c.holds([row[x] for x in scope]) for c, scope in scopes)]
        flat = decompose(model, NATIVE, Run(), table_rows=0)
        if large:  # with 0 at the edge of a word, and in every other one more words than a set of members may have
            ends = [cp.variable("pad", range(-64, 2 if seed % 2 else 300), helper=True)]
            flat = flat.replace(variables=[*flat.variables, *ends], constraints=[*flat.constraints, ends[0] == 0])
        yield seed, model, flat, expected


@pytest.mark.parametrize("large", [False, True], ids=["small", "large"])
@pytest.mark.parametrize(
    ("make", "kinds"),
    [
        (circuit, {arrays.CIRCUIT}),
        (inverse, {arrays.INVERSE}),
        (regular, {arrays.REGULAR}),
        (element, {arrays.ELEMENT}),
        (extremum, {arrays.EXTREMUM}),
        (table, {arrays.COMPACT_TABLE}),
        (sums, {arrays.LINEAR, arrays.NOT_EQUAL}),
        (logic, {arrays.CLAUSE, arrays.MEMBER, arrays.EQUAL, arrays.LINEAR, arrays.NOT_EQUAL}),
    ],
)
def test_whole_solution_sets(make, kinds, large):
    posted, solvable = set(), 0
    for seed, model, flat, expected in models(make, large):
        found = driver.Search(flat, Run()).solutions()
        assert sorted(tuple(values[: len(model.variables)]) for values in found) == expected, seed
        posted |= {each.kind for each in post(flat, Run()).propagators}
        solvable += bool(expected)
    assert kinds <= posted
    assert solvable >= 5


def test_a_table_read_row_by_row(monkeypatch):
    monkeypatch.setattr(tables, "WIDEST_COMPACT", 0)
    test_whole_solution_sets(table, {arrays.TABLE}, large=True)


@pytest.mark.parametrize("make", [sums, logic, extremum])
def test_halved_domains_the_tournament_and_restarts_lose_nothing(monkeypatch, make):
    monkeypatch.setattr(packing, "SPLIT_ABOVE", 1)
    monkeypatch.setattr(packing, "TOURNAMENT_ABOVE", 0)
    monkeypatch.setattr(driver, "FIRST_RESTART", 1)
    monkeypatch.setattr(driver, "SLICE", 50)
    for seed, model, flat, expected in models(make, large=True):
        assert sum(driver.Search(flat, Run()).count()) == len(expected), seed
        if model.variables:
            weights = random.Random(seed).choices([-3, -1, 1, 2], k=len(model.variables))
            best = max((sum(map(int.__mul__, weights, row)) for row in expected), default=None)
            scored = flat.replace(maximize={"variables": model.variables, "coefficients": weights})
            assert sw.solve(scored, backend="backtracker", seed=seed).score == best, seed


def test_words_of_an_automaton_are_still_counted_without_listing():
    no_two_ones = cp.regular(cp.array("x", 60, [0, 1]), [(0, 0, 0), (0, 1, 1), (1, 0, 0)], 0, [0, 1])
    assert sw.count(sw.Model(constraints=no_two_ones), backend="backtracker").count == 4_052_739_537_881  # Fibonacci
