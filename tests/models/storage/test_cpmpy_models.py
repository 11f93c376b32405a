"""A CPMpy model keeps its solutions, as CPMpy's own evaluation gives them."""

import itertools

import cpmpy as cm
import numpy as np
import pytest
from cpmpy.expressions.utils import argval
from cpmpy.transformations.get_variables import get_variables_model

import seatwise as sw
from seatwise import cp

a, b, c = x = cm.intvar(-2, 2, shape=3, name="x")
p, q = cm.boolvar(2, name="p")
ROWS = [[0, 1], [2, -1], [1, 1]]
CONDITIONS = [
    a // b == c,
    a % b == c,
    abs(a) // (b + 3) + abs(a) % (b + 2) > c,
    a * b - c**2 <= -a,
    2 * a + 3 * b - c != 1,
    (p | ~q).implies(a > 0) & (p == (b < 0)),
    p ^ q ^ (a == 0),
    p + q + (a > 0) == 2,
    cm.IfThenElse(p, a > 0, b < 0),
    cm.min(x) + cm.max(a, b) == 1,
    x[a] == b,
    x[a] * 0 + cm.min(b, 1) == 0,
    cm.cpm_array([3, 1, -2])[a] >= b,
    cm.cpm_array(np.array(ROWS))[a, b] == c,
    cm.NValue(x) == 2,
    cm.NValueExcept(x, 0) == 2,
    cm.Count(x, a + 1) == 1,
    cm.Among(x, [0, 2]) == 2,
    cm.InDomain(a + b, [-3, 0, 1]),
    cm.AllDifferent(a + 1, b, a // c),
    cm.AllDifferentExcept0(x),
    cm.AllEqual(x),
    cm.Table([a, b], ROWS),
    cm.NegativeTable([a // c, b], ROWS),
    cm.ShortTable([a, b], [[0, "*"], [1, 2]]),
    cm.Circuit(x),
    cm.Inverse([a, b], [c, 1 - c]),
    cm.Regular(x, [("s", 0, "s"), ("s", 1, "t"), ("t", -1, "s")], "s", ["t"]),
    cm.NoOverlap([a, b], [c, 2]),
    cm.NoOverlap([a, 0], [1, c], [b, c]),
    cm.Cumulative([a, b], [2, c], demand=[1, a], capacity=2),
    cm.Cumulative([a, 0], [1, 2], [b, 2], [1, 2], c),
    cm.GlobalCardinalityCount([a, b], [0, 1], [c, 1]),
    cm.Precedence(x, [0, 1]),
    cm.Increasing(x) | cm.DecreasingStrict(x),
    cm.IncreasingStrict(x) | cm.Decreasing(x),
    cm.LexLess([a, b], [b, c]),
    cm.LexLessEq([a, b], [b, c]),
    cm.LexChainLess([[a, b], [b, c], [1, 0]]),
    cm.LexChainLessEq([[a, b], [b, c], [1, 0]]),
]


def by_cpmpy(model):
    variables, found = sorted(get_variables_model(model), key=str), []
    for row in itertools.product(*(range(v.lb, v.ub + 1) for v in variables)):
        for variable, value in zip(variables, row, strict=True):
            variable._value = value
        if all(map(argval, model.constraints)):
            found.append(tuple(zip(map(str, variables), row, strict=True)))
    return found


@pytest.mark.parametrize("condition", CONDITIONS, ids=str)
def test_solutions_are_kept(condition):
    for model in (cm.Model(condition), cm.Model(~condition)):
        found = sw.solutions(cp.from_cpmpy(model), backend="textbook")
        assert sorted(tuple(sorted(solution.items())) for solution in found) == by_cpmpy(model)


def test_the_objective_is_kept():
    constraints = [cm.AllDifferent(x), [True, p]]
    assert sw.solve(cp.from_cpmpy(cm.Model(constraints, minimize=a * b + c)), backend="textbook").score == -5
    assert sw.solve(cp.from_cpmpy(cm.Model(constraints, maximize=a)), backend="textbook").score == 2


def test_what_cannot_be_read_is_refused():
    with pytest.raises(sw.InputError, match="one solver only"):
        cp.from_cpmpy(cm.Model(cm.DirectConstraint("AddAllDifferent", x)))
    with pytest.raises(sw.InputError, match=r"cpmpy\.Model"):
        cp.from_cpmpy([a > 0])


def test_two_variables_of_one_name_must_be_the_same():
    flag, size = cm.intvar(0, 1, name="k"), cm.intvar(0, 9, name="k")
    for model in cm.Model(flag >= 0, size == 5), cm.Model(size >= 0, maximize=flag):
        with pytest.raises(sw.InputError, match="two variables are named 'k'"):
            cp.from_cpmpy(model)
    with pytest.raises(sw.InputError, match="two variables are named 'k'"):
        cp.from_cpmpy(cm.Model(flag != cm.intvar(0, 1, name="k ")))


@pytest.mark.parametrize("order", [1, -1])
def test_a_helper_never_merges_with_a_variable_of_its_name(order, monkeypatch):
    """As when a model is sent to another process, where CPMpy numbers its variables from 0 again."""
    first = cm.expressions.variables._BoolVarImpl.counter
    word, flags = cm.intvar(0, 2, 3), cm.boolvar(2)
    monkeypatch.setattr(cm.expressions.variables._BoolVarImpl, "counter", first)
    arcs = [("r", 0, "a"), ("r", 1, "b"), ("a", 1, "c"), ("b", 2, "c"), ("c", 0, "t"), ("c", 2, "t")]
    model = cp.from_cpmpy(cm.Model([cm.MDD(word, arcs), flags[0] | ~flags[1]][::order]))
    assert sw.count(model, backend="textbook").count == 4 * 3
