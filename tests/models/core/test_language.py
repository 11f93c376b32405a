"""Arrays, printing, mistakes and sizes. tests/solvers/test_expressions.py holds the language to its meaning."""

import math
import operator
import pickle

import numpy as np
import pytest
from expressions import Grower

import seatwise as sw
from seatwise import cp

a, b, c = cp.variables("a b c", range(-1, 3))
x = cp.array("x", (2, 3), range(6))
X = np.array([[4, 0, 2], [1, 5, 3]])


@pytest.fixture(scope="module")
def result():
    return sw.solve(sw.Model(constraints=[x == X, a == 1, b == 2, c == 0]), backend="textbook")


@pytest.mark.parametrize(
    "build",
    [
        lambda x: x.T[1:],
        lambda x: x.flat[::2],
        lambda x: x[:, ::-1].diagonal(),
        lambda x: x.sum(),
        lambda x: x.sum(axis=0) * x.max(axis=0) - x.min(),
        lambda x: np.sum(x * X, axis=1, keepdims=True),
        lambda x: abs(x[:, 1:] - x[:, :-1]) ** 2 // 3 % 2,
        lambda x: X[:, :1] - x[0] >= [1, 2, 3],
        lambda x: ~(x > 1) | (x.T.T == 5) ^ (X == 2),
        lambda x: x @ np.array([1.0, 2.0, 3.0]),
        lambda x: x.dot(X.T),
        lambda x: np.concatenate([x[0], x[1]]).cumsum() > 6,
        lambda x: np.diff(x) < 0,
        lambda x: np.vstack([x, x]).reshape(3, 4).trace(),
        lambda x: np.roll(x, 1)[X > 1] == 2,
        lambda x: x[[1, 0], [2, 2]].prod(),
        lambda x: (x > 0).all(axis=1),
        lambda x: (x == 5).any(),
        lambda x: (x > 2).sum(axis=0),
        lambda x: sum(x) + np.maximum(x[0], 1),
        lambda x: x[x[1, 0], x[0, 2]],
        lambda x: x[:, x[0, 2]],
        lambda x: x[x[0, 1]],
        lambda x: x.flat[x[1]],
        lambda x: x[..., x[0, 2]],
        lambda x: np.where(x > 2, x, -1),
        lambda x: np.tril(x) == 0,
        lambda x: np.subtract.outer(x[0], x[1]) > 0,
        lambda x: np.outer(x[0], x[1]) >= 6,
        lambda x: np.maximum.accumulate(x, axis=1),
        lambda x: np.sum(x, axis=1, where=X > 1, initial=3),
        lambda x: np.bitwise_or.reduce(x > 4),
        lambda x: np.pad(x, 1) == 0,
        lambda x: np.lib.stride_tricks.sliding_window_view(x.flat[:], 2).sum(axis=1) <= 4,
    ],
)
def test_arrays_do_as_numpy_does(build, result):
    found, expected = result.value(build(x)), build(X)
    assert np.array_equal(found, expected)
    assert (np.asarray(found).dtype == bool) == (np.asarray(expected).dtype == bool)


def test_values_are_plain(result):
    assert [type(result.value(item)) for item in (a, a > 0, 3, x)] == [int, bool, int, np.ndarray]
    assert result.value([[a, b], [c, -7 // b]]).tolist() == [[1, 2], [0, -4]]
    assert result.value(a + cp.cost([a, b], {(1, 2): 10})) == 11
    with pytest.raises(sw.InputError, match="no value"):
        result.value(a // c)
    with pytest.raises(sw.InputError, match="never mentions"):
        result.value(cp.variable("z", [1]))
    with pytest.raises(sw.InputError, match="impossible"):
        sw.solve(sw.Model(constraints=[False]), backend="textbook").value(1)


def test_a_helper_has_a_value_too():
    double = cp.variable("double", range(9), helper=True)
    assert sw.solve(sw.Model(constraints=[double == 2 * a], maximize=a), backend="textbook").value(double) == 4


@pytest.mark.parametrize(
    "written",
    [
        "a * (b - 1) // 2 != abs(c) % 3",
        "(a < b) | ~(b == 1) & (c ** 2 > a)",
        "(a == 1).implies(max([a, b]) - min([b, c]) >= 2)",
        "all_different([abs(a - b), c + 1, 2])",
        "element([3, a, 1], b) == where(a >= 1, b, -c)",
        "no_overlap([a, b], [2, c])",
        "a + 2 * b <= 7",
    ],
)
def test_a_constraint_prints_as_it_was_written(written):
    assert str(eval(written, vars(cp) | globals())) == written


def test_what_is_printed_means_the_same():
    for seed in range(300):
        grower = Grower(seed)
        built, meaning = grower.condition(2)
        if not any(mark in str(built) for mark in ("apply", "rows>", "...")):
            again = eval(str(built), vars(cp) | {x.name: x for x in grower.variables})
            values = {x.name: grower.rng.choice(x.variable.domain) for x in grower.variables}
            verdict = sw.check(sw.Model(variables=grower.variables, constraints=[again]), values)
            assert verdict.ok == meaning(values), seed


@pytest.mark.parametrize(
    ("make", "mend"),
    [
        (lambda: a > 0 and b > 0, "&"),
        (lambda: a > 0 or b > 0, r"\|"),
        (lambda: not a == 1, "~"),  # noqa: SIM201
        (lambda: 1 if a == b else 2, r"cp\.where"),
        (lambda: max(a, b), r"cp\.max"),
        (lambda: min(x[0]), r"cp\.min"),
        (lambda: all(x[0] > 1), r"cp\.all"),
        (lambda: a in [1, 2], r"cp\.table"),
        (lambda: a > 0 & b > 0, "brackets"),
        (lambda: [4, 5, 6][a], r"cp\.element"),
        (lambda: {0: 4}[a], r"cp\.apply"),
        (lambda: a in {1, 2}, r"cp\.count"),
        (lambda: x[x > 0], r"cp\.where"),
        (lambda: np.add(x, 1, out=x), "assign"),
        (lambda: cp.count(x, 1) == 2, "not a number"),
        (lambda: a <= cp.count(x + 1, 1), "not a number"),
        (lambda: cp.count(x, 1) + cp.count(x, 2), "not a number"),
        (lambda: cp.count(x, 1) < cp.count(x, 2), "not a number"),
        (lambda: cp.max(cp.count(x, 1), 2), "not a number"),
        (lambda: sw.Model(maximize=cp.count(x, 1)), "not a number"),
        (lambda: operator.iadd([], a > 0), "append"),
        (lambda: operator.iadd([a > 0], b > 0), "append"),
        (lambda: cp.regular(x, [([0], 0, [1])], [0], [[1]]), "tuple"),
        (lambda: sw.seat_of("Ann") - sw.seat_of("Bo"), r"\.row"),
        (lambda: cp.count(x, a), "sum"),
        (lambda: cp.count(x, 1, min=a), "sum"),
        (lambda: cp.array("z", (10**10, 0), range(2)), "at most"),
        (lambda: sw.guest_at("A1")["team"] == ["red", "blue"], "among"),
        (lambda: math.sqrt(a), r"cp\.apply"),
        (lambda: np.sqrt(x), r"cp\.apply"),
        (lambda: a / 2, "//"),
        (lambda: x.mean(), "//"),
        (lambda: a * 0.5, "whole"),
        (lambda: a < math.inf, "whole"),
        (lambda: a**-1, "fraction"),
        (lambda: x + x.T, r"\(2, 3\) and \(3, 2\)"),
        (lambda: cp.inverse(x[0], x[:, 0]), "shapes"),
        (lambda: cp.element([[1, 2], [3]], a, b), "shapes"),
        (lambda: cp.variable("z", range(10**5)) ** 4, "64 bits"),
        (lambda: a * 2**70 == 1, "scale"),
        (lambda: sw.Model(maximize=x), "sum"),
    ],
)
def test_mistakes_say_what_to_write(make, mend):
    with pytest.raises(sw.InputError, match=mend):
        make()


def test_an_array_of_constraints_extends_a_list():
    constraints = []
    constraints += x[0, :1] > 0
    constraints += x[1, :1] > 1
    assert list(map(str, constraints)) == ["x[0,0] >= 1", "x[1,0] >= 2"]


def test_a_count_without_limits_is_still_a_constraint(tmp_path):
    p, q = cp.variables("p q", range(2))
    model = sw.Model(constraints=[cp.count([p, q], 1), cp.count([p + q], 1), cp.count([p], 1, min=0) == q])
    model.save(tmp_path / "model.json")
    assert sw.count(model).count == sw.count(sw.load(tmp_path / "model.json")).count == 2


def test_the_states_of_an_automaton_may_be_tuples_or_numpys_integers():
    p = cp.variable("p", range(2))
    for accepting in ((0, 1), [(0, 1)]):
        model = sw.Model(constraints=[cp.regular([p], [((0, 0), 1, (0, 1))], (0, 0), accepting)])
        assert list(sw.solutions(model)) == [{"p": 1}]
    assert str(cp.regular([p], np.array([[5, 0, 7]]), 5, [7])) == "regular([p], [(5, 0, 7)], 5, [7])"


def test_a_hundred_thousand_terms():
    terms = cp.array("t", 100_000, range(2))
    model = sw.Model(constraints=[sum(terms) == 3])
    assert len(model.constraints[0].variables) == 100_000


@pytest.mark.parametrize("backend", ["backtracker", "cpsat", "textbook"])
def test_nesting_a_thousand_deep(backend, tmp_path):
    def nested(a, b, c, d):
        value = a
        for step in range(1000):
            value = abs(value - (b, c, d)[step % 3])
        return value

    items = cp.array("v", 4, range(3))
    model = sw.Model(constraints=[nested(*items) == 1])
    model.save(tmp_path / "deep.json")
    assert sw.load(tmp_path / "deep.json") == model == pickle.loads(pickle.dumps(model))
    assert len(str(model)) < 3000
    assert sw.count(model, backend=backend).count == sum(nested(*row) == 1 for row in np.ndindex(3, 3, 3, 3))


def test_a_deep_objective_pickles_in_linear_space():
    def size(depth):
        value = a
        for step in range(depth):
            value = cp.where(b > step % 2, value, c)
        model = sw.Model(maximize=value)
        stored = pickle.dumps(model)
        assert pickle.loads(stored) == model
        return len(stored)

    assert size(200) < 12 * size(20)


def test_the_model_of_a_rule_with_a_global_constraint_loads_as_it_was_saved(tmp_path):
    rule = sw.Require(cp.increasing([sw.seat_of(name).column for name in "AB"]))
    model = sw.to_model(sw.Seating(layout={"grid": [2, 2]}, guests=["A", "B"], rules=[rule]))
    model.save(tmp_path / "model.json")
    loaded = sw.load(tmp_path / "model.json")
    assert loaded == model
    assert hash(loaded) == hash(model)


def test_a_trait_asked_for_with_a_dot_says_what_to_write():
    with pytest.raises(AttributeError, match=r"\['age'\]"):
        _ = sw.guest_at("A1").age


def test_shared_parts_are_walked_once(tmp_path):
    value = a
    for _ in range(100):
        value = cp.max(value, b) - cp.min(value, c) - 1
    model = sw.Model(constraints=[value >= -1000])
    model.save(tmp_path / "shared.json")
    assert sw.check(sw.load(tmp_path / "shared.json"), {"a": 0, "b": 0, "c": 0}).ok


def test_advice_names_the_constraints_as_written():
    model = sw.Model(constraints=[c >= 0, a * b == 4, cp.all_different([abs(a), b])])
    explanation = sw.explain(model)
    assert explanation.rules == (1, 2)
    assert "a * b == 4" in explanation.reason and "all_different([abs(a), b])" in explanation.reason
    assert "a * b == 4 does not hold" in str(sw.check(model, {"a": 1, "b": 2, "c": 0}).violations[0])


def test_every_call_heeds_an_objective_without_a_value():
    model = sw.Model(constraints=[cp.any([a * b == 2, a == b])], maximize=a // b)
    valid = [{"a": a, "b": b} for a, b in [(-1, -1), (1, 1), (1, 2), (2, 1), (2, 2)]]
    assert not sw.check(model, {"a": 0, "b": 0}).ok
    assert sw.count(model).count == 5
    assert all(solution in valid for solution in sw.sample(model, 40, seed=1).solutions)
    assert sw.repair(model, {"a": 0, "b": 1}).solution == {"a": 2, "b": 1}
    assert sw.hint(model, {"a": 0}).status == "impossible"
    assert sw.cross_check(model).status == "agree"
    assert sw.explain(model.restrict({"b": [0]})).status == "impossible"
