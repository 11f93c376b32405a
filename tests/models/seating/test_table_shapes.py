"""A table's shape agrees with who is beside and opposite whom, in any unit and at any angle."""

import math
from itertools import combinations

import pytest

import seatwise as sw
from seatwise.models.seating.room.table_shapes import oval, table_shape


@pytest.mark.parametrize("degrees", [0, 20, 90])
@pytest.mark.parametrize(("shape", "seats"), [("round", 3), ("round", 10), ("long", 8), ("row", 5)])
def test_the_seats_that_are_a_pitch_apart_are_the_adjacent_ones(shape, seats, degrees):
    room = sw.Layout(tables=[{"seats": seats, "shape": shape}]).room
    at = [place.at for place in table_shape(shape, seats, 0.6, (0, 0.5)).turned(degrees).places]
    apart = {pair: round(math.dist(at[pair[0]], at[pair[1]]), 6) for pair in combinations(range(seats), 2)}
    assert [pair for pair in apart if apart[pair] == 0.6] == room.pairs()
    assert shape != "long" or [pair for pair in apart if apart[pair] == 0.5] == room.pairs(("opposite",))


@pytest.mark.parametrize(("seats", "ends"), [(7, 0), (12, 3), (21, 2)])
def test_an_oval_runs_clockwise_along_its_edge(seats, ends):
    shape = oval(seats, (2, 1), (0, 1), ends)
    points = [complex(*place.at) for place in shape.places]
    assert len(points) == seats and all((points[i] / points[i - 1]).imag > 0 for i in range(seats))
    assert all(max(abs(x) / shape.width, abs(y) / shape.depth) == 0.5 for (x, y), _ in shape.places)


def test_a_turn_is_clockwise_and_takes_the_top_with_it():
    row = table_shape("row", 2, 1, (0, 1)).turned(90)
    assert [place.beyond(1) for place in row.places] == [(1.5, -0.5), (1.5, 0.5)]
    assert row.extent == (1, 2)
    assert table_shape("round", 6, 1).turned(30).extent == pytest.approx((2, 2))
