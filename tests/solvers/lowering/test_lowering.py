"""The shape and size of lowered models. What they mean is tested against brute force elsewhere."""

from collections import Counter

import pytest

import seatwise as sw
from seatwise.solvers.lowering import lower


def kinds(problem, goal="solve"):
    return Counter(constraint.constraint for constraint in lower(problem, goal).model.constraints)


def test_queens_are_three_all_differents():
    assert kinds(sw.Queens(n=8)) == {"all_different": 3}


@pytest.mark.parametrize(("level", "pairs"), [(1, 15), (2, 22), (3, 24), (4, 33)])
def test_the_ferry_is_one_all_different_and_a_table_per_adjacent_pair(level, pairs):
    assert kinds(sw.ferry(level)) == {"all_different": 1, "table": pairs}


@pytest.mark.parametrize("shape", ["open", "round"])
def test_a_wedding_has_a_variable_per_party_and_a_constraint_per_table_or_pair(shape):
    wedding = sw.Seating(
        layout={"tables": [{"seats": 10, "shape": shape, "count": 21}]},
        guests=[{"name": f"G{i}", "party": i // 4} for i in range(200)],
        rules=[sw.Together(by="party", via="table")]
        + [sw.Apart(who=[f"G{i}", f"G{i + 100}"], via="table") for i in range(0, 100, 4)],
    )
    assert len(lower(wedding, "solve").model.variables) == 50
    assert kinds(wedding) == {"count": 21, "all_different": 25}


def test_an_exam_hall_has_a_value_per_paper():
    guests = [{"name": i, "paper": i % 4} for i in range(400)]
    hall = sw.Seating(layout={"grid": [20, 20]}, guests=guests, rules=[sw.Differ()])
    assert {len(seat.domain) for seat in lower(hall, "solve").model.variables} == {4}


def test_lowering_ends_with_its_run():
    with pytest.raises(sw.OutOfTime):
        lower(sw.ferry(), run=sw.Run(0))
