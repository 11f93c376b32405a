"""Writing, storing and checking a core Model."""

import pickle

import numpy as np
import pytest
from oracles import random_model, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.models.core import SymmetricRelation
from seatwise.solvers.lowering import lower

x, y = cp.variables("x y", range(4))


def test_an_expression_or_a_constraint_has_no_truth_value():
    with pytest.raises(sw.InputError, match="truth value"):
        bool(x + 1)
    with pytest.raises(sw.InputError, match="truth value"):
        sw.Model(constraints=[0 < x < 2])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: x + 0.5, "whole number"),
        (lambda: cp.table([x, y], [[1]]), "2 numbers"),
        (lambda: cp.variable("z", range(0, 10**9, 2)), "1,000,000"),
        (lambda: cp.variable("z", [10**15]) * 10**15 == 1, r"2\*\*61"),
        (lambda: sw.Model(constraints=[x == cp.variable("x", range(9))]), "two variables are named"),
        (lambda: cp.Connected(variables=[x, y], edges=[[0, 7]], values=[1], max=2), "positions 0 to 1"),
        (lambda: sw.Model(constraints=[x + 1]), "expected a constraint"),
        (lambda: sw.Model(maximize=x, minimize=y), "not both"),
        (lambda: sw.solve(sw.Model(), partial=True), "partial"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(sw.InputError, match=message):
        make()


def test_numpy_integers_and_generators_are_welcome():
    model = sw.Model(constraints=(np.int64(2) * x + np.int64(k) >= y for k in [-3]), minimize=x - y)
    assert sw.solve(model).solution == {"x": 3, "y": 3}


def test_helpers_are_left_out_of_solutions_and_derived_by_the_checker():
    total = cp.variable("total", range(5), helper=True)
    model = sw.Model(constraints=[x + y == total], maximize=total)
    assert set(sw.solve(model).solution) == {"x", "y"}
    assert sw.check(model, {"x": 1, "y": 2}).score == 3
    assert not sw.check(model, {"x": 3, "y": 3}).ok


def test_a_relation_is_stored_once():
    stored = lower(sw.ferry()).model.to_dict()
    assert len(stored["relations"]) == 1
    assert [c["source"] for c in stored["constraints"]] == ["guests"] + ["rules[0]"] * 24


def test_models_survive_files_and_pickles(tmp_path):
    models = [random_model(seed, scored=seed % 2) for seed in range(60)]
    models += [
        lower(random_seating(seed, scored=True), goal).model for seed in range(30) for goal in ("list", "partial")
    ]
    for number, model in enumerate(models):
        path = tmp_path / f"model.{'json' if number % 3 else 'yaml'}"
        model.save(path)
        assert sw.load(path) == model == pickle.loads(pickle.dumps(model)), number


def test_the_supports_of_a_symmetric_relation_cost_no_more_than_its_rows():
    """A wide helper brings in many values, and trying each pair of them would take hours."""
    relation = SymmetricRelation([0b110, 0b001, 0b101])
    for values in ((-4, 0, 2, 7), range(-300_000, 3)):
        assert relation.supports(values) == cp.Relation(relation).supports(values)


@pytest.mark.parametrize("written", [lambda a, b: a * b >= 1, lambda a, b: abs(a) != b, lambda a, b: (a > 0) | (b < y)])
def test_two_variables_of_one_name_are_refused_inside_one_nested_constraint(written):
    assert sw.Model(constraints=[written(x, cp.variable("x", range(4)))]).variables[0] == x.variable
    with pytest.raises(sw.InputError, match="two variables are named 'x'"):
        sw.Model(constraints=[written(x, cp.variable("x", range(5, 9)))])


def test_a_nested_constraint_lists_each_of_its_variables_once_in_the_order_written():
    scopes = {
        "x": x * x > 1,
        "xy": abs(x - y) > y,
        "yx": y * abs(x - y) > 1,
        "xyz": abs(x) > y * cp.variable("z", [2, 3]),
    }
    for names, constraint in scopes.items():
        assert [variable.name for variable in constraint.scope] == list(names)
