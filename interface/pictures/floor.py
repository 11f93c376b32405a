"""The floor plan: where each seat and table stands, in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from seatwise.models.common.bits import members
from seatwise.models.seating.room import Point, Room
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures.lettering import width_of
from seatwise.pictures.scatter import graph_positions, spread
from seatwise.pictures.shapes import MARGIN, PAGE_WIDTH, Box

LARGEST_CIRCLE = 20  # seats; more go round a rectangle, which wastes less room
NAME_SIZE = 15  # of a table's or a room's name
HEADING = 22  # the height that a room's name takes


class Spacing(NamedTuple):
    """The size of a seat, and the gaps that the links between seats need."""

    width: float
    height: float
    across: float
    down: float

    @property
    def pitch(self) -> Point:
        return self.width + self.across, self.height + self.down


class Table(NamedTuple):
    name: str
    shape: str  # round, long, row or open
    top: Box
    seats: range


class Walls(NamedTuple):
    """One of several rooms."""

    name: str
    box: Box
    seats: Sequence[int]


@dataclass
class Floor:
    width: float = 0
    height: float = 0
    centres: list[Point] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    rooms: list[Walls] = field(default_factory=list)


def floor_of(layout: Layout, spacing: Spacing) -> Floor:
    return _floor(layout, layout.room, spacing)


@lru_cache(maxsize=4)  # the editor draws one floor again and again
def _floor(layout: Layout, room: Room, spacing: Spacing) -> Floor:
    if layout.rooms:
        floors = (_one_room(part, spacing) for part in layout.rooms.values())
    elif layout.positions and all(room.attributes.get("room", [None])):  # each has an x and a y of its own
        points = [[(room.positions or ())[seat] for seat in members(seats)] for seats in room.groups("room").values()]
        floors = (_framed(spread(own, spacing.pitch), spacing) for own in points)
    else:
        return _one_room(layout, spacing)
    rooms = zip(room.groups("room").items(), floors, strict=True)
    return _building([(name, members(seats), floor) for (name, seats), floor in rooms])


def _one_room(layout: Layout, spacing: Spacing) -> Floor:
    room, (across, down) = layout.room, spacing.pitch
    if layout.tables:
        return _hall([(name, len(seats), shape) for name, shape, seats in room.tables], spacing)
    if layout.ring:
        return _hall([("", layout.ring, "round")], spacing)
    if layout.seats:
        return _framed(spread(room.positions or graph_positions(len(room.seats), room.pairs()), spacing.pitch), spacing)
    return _framed([(x * across, y * down) for x, y in room.positions or ()], spacing)


def _framed(centres: Sequence[Point], spacing: Spacing) -> Floor:
    left, top, width, height = _extent(centres, spacing).grown(MARGIN)
    return Floor(width, height, [(x - left, y - top) for x, y in centres])


def _building(rooms: Sequence[tuple[str, Sequence[int], Floor]]) -> Floor:
    """Rooms in rows, as many to a row as fit, each within walls and under its name."""
    floor = Floor(centres=[(0, 0)] * sum(len(seats) for _, seats, _ in rooms))
    x = y = bottom = MARGIN
    for name, seats, own in rooms:
        width = max(own.width, _name_width(name, NAME_SIZE) + 2 * MARGIN)
        if x > MARGIN and x + width > 1.1 * PAGE_WIDTH:
            x, y = MARGIN, bottom + MARGIN
        top = y + HEADING
        floor.rooms.append(Walls(name, Box(x, y, width, HEADING + own.height), seats))
        for seat, (u, v) in zip(seats, own.centres, strict=True):
            floor.centres[seat] = x + u, top + v
        for table in own.tables:
            at = range(seats[0] + table.seats.start, seats[0] + table.seats.stop)
            floor.tables.append(table._replace(top=table.top.shifted(x, top), seats=at))
        floor.width = max(floor.width, x + width + MARGIN)
        x, bottom = x + width + MARGIN, max(bottom, top + own.height)
    floor.height = bottom + MARGIN
    return floor


def _hall(tables: Sequence[tuple[str, int, str]], spacing: Spacing) -> Floor:
    """Tables in rows, as many to a row as fit. A top table, which is first and faces the others, stands alone."""
    floor = Floor()
    aisle = min(26, spacing.width)
    x = y = bottom = MARGIN
    has_top_table = tables[0][2] == "row" and all(shape != "row" for _, _, shape in tables[1:2])
    for name, size, shape in tables:
        form = {"round": _round, "long": _long, "row": _row, "open": _open}[shape]
        if shape == "round" and size > LARGEST_CIRCLE:
            form, shape = _hollow_square, "long"
        centres, top = form(size, spacing, _name_width(name, name_size(spacing)))
        extent = top if shape == "open" else _extent(centres, spacing, top)
        if x > MARGIN and ((has_top_table and len(floor.tables) == 1) or x + extent.width > 1.1 * PAGE_WIDTH):
            x, y = MARGIN, bottom + aisle
        right, down = x - extent.x, y - extent.y
        seats = range(len(floor.centres), len(floor.centres) + size)
        floor.tables.append(Table(name, shape, top.shifted(right, down), seats))
        floor.centres += [(u + right, v + down) for u, v in centres]
        floor.width = max(floor.width, x + extent.width + MARGIN)
        x, bottom = x + extent.width + aisle, max(bottom, y + extent.height)
    floor.height = bottom + MARGIN
    if has_top_table:
        _centre_top_table(floor)
    return floor


def _centre_top_table(floor: Floor) -> None:
    table = floor.tables[0]
    right = floor.width / 2 - table.top.centre[0]
    floor.tables[0] = table._replace(top=table.top.shifted(right, 0))
    floor.centres[: len(table.seats)] = [(x + right, y) for x, y in floor.centres[: len(table.seats)]]


def name_size(spacing: Spacing) -> float:
    """Of the lettering on a table."""
    return min(NAME_SIZE, spacing.height)


def _name_width(name: str, size: float) -> float:
    return 1.1 * width_of(name, size)  # it is bold


def _round(size: int, spacing: Spacing, name_width: float) -> tuple[list[Point], Box]:
    """Clockwise from the top. Labels lie on the table like cutlery, so the seats can stand close."""
    turns = [2 * math.pi * seat / size for seat in range(size)]
    circle = [(math.sin(turn), -math.cos(turn)) for turn in turns]
    gap = min(12, spacing.across)
    room_for = (
        1 / max(abs(x - u) / (spacing.width + gap), abs(y - v) / (spacing.height + gap))
        for (x, y), (u, v) in pairwise(circle)
    )
    radius = max(spacing.width / 2 + max(spacing.height, spacing.across * min(1.3, size / 6)), max(room_for, default=0))
    radius = max(radius, (name_width + spacing.width) / 2 + gap / 2)
    return [(x * radius, y * radius) for x, y in circle], Box.around((0, 0), 2 * radius, 2 * radius)


def _hollow_square(size: int, spacing: Spacing, name_width: float) -> tuple[list[Point], Box]:
    across, down = spacing.pitch
    half = (size + 1) // 2
    wide = max(2, min(half - 2, int(PAGE_WIDTH / across) - 1, round(half * down / (across + down)) + 1))
    tall = half - wide
    across = max(across, (name_width + across) / wide)
    rim = [(x, 0) for x in range(wide)] + [(wide, y) for y in range(tall)]
    rim += [(wide - x, tall - y) for x, y in rim]
    return [(x * across, y * down) for x, y in rim[:size]], Box(0, 0, wide * across, tall * down)


def _long(size: int, spacing: Spacing, name_width: float) -> tuple[list[Point], Box]:
    across, side = spacing.pitch[0], size // 2
    depth = spacing.height + max(spacing.down, min(44, 2 * spacing.height))
    centres = [(seat % side * across, seat // side * depth) for seat in range(size)]
    return centres, _table_top(side, depth, spacing, name_width)


def _row(size: int, spacing: Spacing, name_width: float) -> tuple[list[Point], Box]:
    """The seats are along the far side, facing the room."""
    depth = spacing.height / 2 + 2.2 * name_size(spacing)
    return [(seat * spacing.pitch[0], 0) for seat in range(size)], _table_top(size, depth, spacing, name_width)


def _table_top(side: int, depth: float, spacing: Spacing, name_width: float) -> Box:
    """Along so many seats, the first of which is at the origin."""
    length = (side - 1) * spacing.pitch[0]
    width = max(length + spacing.width, name_width) + 2 * min(8, spacing.across)
    return Box((length - width) / 2, 0, width, depth)


def _open(size: int, spacing: Spacing, name_width: float) -> tuple[list[Point], Box]:
    """An open table has no positions, so it is a list under its name."""
    gap = min(6, spacing.across)
    across, down = spacing.width + gap, spacing.height + gap
    columns = max(min(size, 2), math.isqrt(size // 2))
    centres = [(seat % columns * across, seat // columns * down) for seat in range(size)]
    x, y, width, height = _extent(centres, spacing).grown(gap + 2)
    wider = max(0, name_width + 2 * gap - width)
    return centres, Box(x - wider / 2, y - 18, width + wider, height + 18)


def _extent(centres: Sequence[Point], spacing: Spacing, table: Box | None = None) -> Box:
    boxes = [Box.around(centre, spacing.width, spacing.height) for centre in centres]
    return Box.covering([*boxes, table] if table else boxes)
