"""Nothing that Python, NumPy or pandas decides before there is a solution may pass for a constraint."""

import numpy as np
import pandas as pd
import pytest

import seatwise as sw
from seatwise import cp

x, y = cp.array("x", 3, range(4)), cp.array("y", 3, range(4))
p, q, r = x > 1
staff = pd.DataFrame({"name": ["Ann", "Bob", "Cy"], "shift": list(x), "late": list(x > 1)})
ann, bo = sw.seat_of("Ann"), sw.seat_of("Bo")


def count(*constraints):
    return sw.count(sw.Model(variables=x, constraints=constraints), backend="textbook").count


@pytest.mark.parametrize(
    "write",
    [
        lambda: p == q == r,
        lambda: p != q and r,
        lambda: not p == p,  # noqa: SIM201
        lambda: all((x > 0) != (y > 0)),
        lambda: any((x > 0) == (y > 0)),
        lambda: p in [q, r],
        lambda: [p, q] == [q, r],
        lambda: x[0] in range(2),
        lambda: x[0] in np.arange(2),
        lambda: 1 in x,
        lambda: sorted(x),
        lambda: list(x).count(1),
        lambda: len(set(x)) == 3,
        lambda: p == "yes",
        lambda: x[0].variable != 0,
        lambda: np.array(list(x)) != 0,
        lambda: np.array_equal(x, y),
        lambda: np.count_nonzero(x) == 1,
        lambda: np.isin(x, [1, 2]),
        lambda: staff["shift"] != 0,
        lambda: staff["shift"].eq(1).sum() <= 1,
        lambda: staff["shift"] == y,
        lambda: staff["shift"].max() <= 2,
        lambda: staff["shift"].nunique() == 3,
        lambda: staff["shift"].isin([1, 2]),
        lambda: staff["shift"].isin([1, 2]).sum() <= 1,
        lambda: ~staff["shift"].duplicated().any(),
        lambda: staff["late"] == q,
        lambda: staff["late"].any(),
        lambda: staff[["shift"]] != 0,
        lambda: staff[["shift"]].isin([1]),
    ],
)
def test_a_decision_made_too_early_is_refused(write):
    with pytest.raises(sw.InputError):
        sw.Model(constraints=[write()])


@pytest.mark.parametrize(
    "write",
    [
        lambda: (ann.row == 1) == (bo.row == 1) == ann.related(bo),
        lambda: ann.among("A1") != bo.among("A2") and ann.related(bo),
        lambda: pd.Series([ann.row, bo.row]) != 1,
        lambda: pd.Series([ann.row, bo.row]).isin([1]).any(),
        lambda: ann.row in [1, 2],
    ],
)
def test_so_it_is_in_a_rule(write):
    with pytest.raises(sw.InputError):
        sw.Require(write())


def test_what_needs_no_truth_value_works():
    assert count(p == q, q == r) == 16
    assert count(staff["shift"].sum() == 1) == 3
    assert count(staff["late"]) == 8
    assert count(cp.all_different(pd.DataFrame([list(x)]))) == 24
    assert count(cp.element(pd.DataFrame([[5, 6], [7, 8]]), x[0], x[1]) == 7) == 4
    assert count(sum([]) <= 1) == 64
    assert count(cp.variables("a b", range(3)) != 0) == 64 * 4
    assert {p: "first", q: "second"}[q] == "second"


def test_structure_is_compared_by_a_method():
    assert (abs(x[0]) > y[0]).same_as(abs(x[0]) > y[0])
    assert (abs(x[0]) + 1).same_as(abs(x[0]) + 1)
    assert not p.same_as(q) and not x[0].same_as(x[1])
    one, same, other = (sw.Model(constraints=[each | r], maximize=each) for each in (p, x[0] > 1, q))
    assert one == same != other
    assert len({one, same, other}) == 2


def test_a_function_that_stands_for_a_condition_gives_true_or_false():
    rule = sw.Require(cp.apply(lambda row: row, ann.row))
    with pytest.raises(sw.InputError, match="True or False"):
        sw.Seating(layout={"grid": [2, 1]}, guests=["Ann"], rules=[rule])


@pytest.mark.parametrize(("n", "solvable"), [(4, True), (3, False)])
def test_a_result_is_true_if_there_is_a_solution(n, solvable):
    board = sw.Queens(n=n)
    results = sw.solve(board), sw.count(board), sw.sample(board), sw.hint(board), sw.repair(board, [0] * n)
    assert list(map(bool, results)) == [solvable] * 5
    assert sw.cross_check(board, backends=["textbook", "python-constraint"])
    with pytest.raises(sw.InputError, match="status"):
        bool(sw.explain(board))
