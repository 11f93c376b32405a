import random
from itertools import product

import pytest

from seatwise.models.core import AllDifferent, Count, Linear, Variable
from seatwise.solvers.transform.cardinality import Cardinalities, is_cardinality, is_cardinality_over

VALUES = range(3)


def scope(size):
    return [Variable(name=f"x{i}", domain=VALUES) for i in range(size)]


def random_constraint(rng, variables):
    if rng.random() < 0.3:
        return AllDifferent(variables=variables, exempt=sorted(rng.sample(VALUES, rng.randint(0, 2))))
    most = rng.choice([None, 0, 1, 2, 2, 3])
    return Count(variables=variables, values=[rng.randrange(4)], min=rng.choice([-1, 0, 0, 1, 2]), max=most)


@pytest.mark.parametrize("tighten", [False, True])
def test_the_bounds_admit_exactly_the_solutions(tighten):
    rng, fixed, settled = random.Random(0), 0, 0
    for _ in range(400):
        variables = scope(rng.randint(1, 4))
        constraints = [random_constraint(rng, variables) for _ in range(rng.randint(0, 3))]
        bounds = Cardinalities(len(variables), VALUES, constraints)
        if tighten:
            bounds.tighten()
        rows = list(product(VALUES, repeat=len(variables)))
        solutions = [row for row in rows if all(constraint.holds(row) for constraint in constraints)]
        admitted = [row for row in rows if all(bounds.least[v] <= row.count(v) <= bounds.most[v] for v in bounds.most)]
        assert admitted == solutions
        if (numbers := bounds.fixed()) is not None:
            fixed += 1
            assert {tuple(map(row.count, bounds.most)) for row in solutions} == {tuple(numbers)}
        if solutions and (number := bounds.exactly([0, 2, 7])) is not None:
            settled += 1
            assert {row.count(0) + row.count(2) for row in solutions} == {number}
    assert fixed
    assert settled or not tighten  # few lower bounds are given outright


def test_a_permutation_uses_every_value():
    bounds = Cardinalities(3, VALUES, [AllDifferent(variables=scope(3))])
    bounds.tighten()
    assert bounds.least == {0: 1, 1: 1, 2: 1}


def test_a_constraint_that_says_more_is_no_cardinality():
    x, y = pair = scope(2)
    assert is_cardinality(AllDifferent(variables=pair, offsets=[0, 0]))
    assert not is_cardinality(AllDifferent(variables=pair, offsets=[0, 1]))
    assert not is_cardinality(Count(variables=pair, values=[0, 1]))
    assert not is_cardinality(Count(variables=[x], values=[0], total=y))
    assert not is_cardinality(Linear(variables=pair, coefficients=[1, 1], comparison="==", constant=1))
    assert is_cardinality_over(Count(variables=pair, values=[2]), VALUES)
    assert not is_cardinality_over(Count(variables=pair, values=[3]), VALUES)
