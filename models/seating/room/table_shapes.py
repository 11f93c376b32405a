"""The shape of a table: its top, and where along its edge each guest sits.

Lengths are in the caller's unit, whether pixels or metres. The table's centre is the origin, and y runs towards the
back of the room, which is down the page.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from seatwise.models.seating.room import Point

PITCH = 0.6  # metres from one chair to the next
SETBACK = 0.3  # metres from a table's edge to the middle of a chair
U_BAND = 0.6  # metres across each side of a U
LARGEST_CIRCLE = 20  # seats; a larger round table wastes less room as an oval


class Place(NamedTuple):
    """A point on a table's edge."""

    at: Point
    outward: Point  # of length 1

    def beyond(self, distance: float) -> Point:
        """So far from the edge: where a chair stands."""
        return self.at[0] + distance * self.outward[0], self.at[1] + distance * self.outward[1]


class TableShape(NamedTuple):
    """The top is a rectangle with rounded corners, of which a circle is one."""

    width: float  # along its first seats, before any turn
    depth: float
    places: Sequence[Place]  # in the order of the seats
    is_rounded: bool = False  # its ends are half circles
    turn: float = 0  # degrees clockwise

    def turned(self, degrees: float) -> "TableShape":
        """Never a mirror image, so each guest's left and right stay as they are."""
        places = [Place(turned(at, degrees), turned(outward, degrees)) for at, outward in self.places]
        return self._replace(places=places, turn=self.turn + degrees)

    @property
    def extent(self) -> Point:
        """Of the top, along x and y."""
        radius = min(self.width, self.depth) / 2 if self.is_rounded else 0
        cosine, sine = map(abs, turned((1, 0), self.turn))
        width, depth = self.width - 2 * radius, self.depth - 2 * radius
        return width * cosine + depth * sine + 2 * radius, width * sine + depth * cosine + 2 * radius


def table_shape(shape: str, seats: int, pitch: float, least: Point = (0, 0)) -> TableShape:
    """The smallest `round`, `long` or `row` table with its seats `pitch` apart, and at least this width and depth."""
    return _SHAPES[shape](seats, pitch, least)


def _round(seats: int, pitch: float, least: Point) -> TableShape:
    """Clockwise from the front."""
    diameter = max(*least, pitch / math.sin(math.pi / max(seats, 2)))
    ways = [turned((0, -1), 360 * seat / seats) for seat in range(seats)]
    return TableShape(diameter, diameter, [Place((x * diameter / 2, y * diameter / 2), (x, y)) for x, y in ways], True)


def _long(seats: int, pitch: float, least: Point) -> TableShape:
    """Both sides run from left to right, so that the first of each face one another."""
    side, depth = seats // 2, least[1]
    front = list(_side(side, pitch, depth, 0))
    back = list(_side(side, pitch, depth, 180))
    return TableShape(max(least[0], side * pitch), depth, [*front, *reversed(back)])


def _row(seats: int, pitch: float, least: Point) -> TableShape:
    """The seats are along the front, facing the room."""
    return TableShape(max(least[0], seats * pitch), least[1], list(_side(seats, pitch, least[1], 0)))


_SHAPES: dict[str, Callable[[int, float, Point], TableShape]] = {"round": _round, "long": _long, "row": _row}


def oval(seats: int, pitch: Point, least: Point = (0, 0), ends: int = 0) -> TableShape:
    """Seats all the way round, clockwise, with so many at each end. `pitch` is along the sides, and along the ends."""
    side = (seats + 1) // 2 - ends
    width, depth = max(least[0], side * pitch[0]), max(least[1], ends * pitch[1])
    edges = [(side, pitch[0], depth), (ends, pitch[1], width)] * 2
    places = [place for quarter, edge in enumerate(edges) for place in _side(*edge, 90 * quarter)]
    return TableShape(width, depth, places[:seats], is_rounded=not ends)


def seats_by_side(shape: str, seats: int) -> tuple[int, int, int, int]:
    """How many are at the front, the right, the back and the left of a table with straight sides."""
    arm = seats // 3
    return {
        "row": (seats, 0, 0, 0),
        "long": (seats // 2, 0, seats // 2, 0),
        "square": ((seats + 3) // 4, (seats + 1) // 4, (seats + 2) // 4, seats // 4),
        "u": (seats - 2 * arm, arm, 0, arm),
    }[shape]


def set_table(shape: str, seats: int, size: Point | None) -> tuple[TableShape, list[Point]]:
    """In metres, with the middle of each chair. They are `PITCH` apart, or else spread along a top of that size."""
    if shape == "round" or (shape == "open" and (size is None or size[0] == size[1])):
        reach = size[0] / 2 + SETBACK if size else PITCH / 2 / math.sin(math.pi / max(seats, 2))
        diameter = size[0] if size else 2 * max(reach - SETBACK, reach / 2)
        top = _round(seats, 0, (diameter, diameter))
        return top, [place.beyond(reach - diameter / 2) for place in top.places]
    along, deep, _, _ = counts = seats_by_side(
        "long" if shape == "open" else shape, seats + seats % 2 * (shape == "open")
    )
    least = {"square": (0, along * PITCH), "u": (3 * U_BAND, 2 * U_BAND)}.get(shape, (0, 0.8))
    width, depth = size or (max(least[0], along * PITCH), max(least[1], deep * PITCH))
    edges = [(width, depth), (depth, width)] * 2
    front, right, back, left = (
        list(_side(count, length / count if size and count else PITCH, across, 90 * quarter))
        for quarter, (count, (length, across)) in enumerate(zip(counts, edges, strict=True))
    )
    places = {"long": front + back[::-1], "u": left + front + right}.get(shape, front + right + back + left)[:seats]
    return TableShape(width, depth, places), [place.beyond(SETBACK) for place in places]


def _side(seats: int, pitch: float, across: float, degrees: float) -> Iterator[Place]:
    """Clockwise along the middle of the front edge, or of the edge that a turn would bring it to."""
    outward = turned((0, -1), degrees)
    return (Place(turned(((seat - (seats - 1) / 2) * pitch, -across / 2), degrees), outward) for seat in range(seats))


def turned(point: Point, degrees: float) -> Point:
    cosine, sine = _direction(degrees)
    return point[0] * cosine - point[1] * sine, point[0] * sine + point[1] * cosine


@lru_cache(maxsize=1024)
def _direction(degrees: float) -> Point:
    """Rounded, so that a quarter turn is exact."""
    return round(math.cos(math.radians(degrees)), 12), round(math.sin(math.radians(degrees)), 12)
