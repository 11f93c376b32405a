"""The floor plan: where each seat and table stands, in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from seatwise.models.seating.layout import Layout
from seatwise.models.seating.room import Point
from seatwise.pictures.scatter import graph_positions, spread
from seatwise.pictures.shapes import MARGIN, PAGE_WIDTH, Box

LARGEST_CIRCLE = 20  # seats; more go round a rectangle, which wastes less room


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
    shape: str  # round, long or open
    top: Box
    seats: range


@dataclass
class Floor:
    width: float = 0
    height: float = 0
    centres: list[Point] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    breaks: list[float] = field(default_factory=list)  # heights that cut through nothing


@lru_cache(maxsize=4)  # the editor draws one floor again and again
def floor_of(layout: Layout, spacing: Spacing) -> Floor:
    if layout.tables:
        kinds = [(t.seats, t.shape) for t in layout.tables for _ in range(t.count)]
        return _hall([(f"T{i}", *kind) for i, kind in enumerate(kinds, 1)], spacing)
    if layout.ring:
        return _hall([("", layout.ring, "round")], spacing)
    room, (across, down) = layout.room, spacing.pitch
    if layout.seats:
        centres = spread(room.positions or graph_positions(len(room.seats), room.pairs()), spacing.pitch)
    else:
        centres = [(x * across, y * down) for x, y in room.positions or ()]
    left, top, width, height = _extent(centres, spacing).grown(MARGIN)
    rows = [] if layout.seats else sorted({y for _, y in centres})
    # A break just above a row leaves the labels of the links whole.
    breaks = [y - top - spacing.height / 2 - 2 for y in rows[1:]]
    return Floor(width, height, [(x - left, y - top) for x, y in centres], breaks=breaks)


def _hall(tables: Sequence[tuple[str, int, str]], spacing: Spacing) -> Floor:
    """Tables in rows, as many to a row as fit."""
    floor = Floor()
    aisle = min(26, spacing.width)
    x = y = bottom = MARGIN
    for name, size, shape in tables:
        form = {"round": _round, "long": _long, "open": _open}[shape]
        if shape == "round" and size > LARGEST_CIRCLE:
            form, shape = _hollow_square, "long"
        centres, top = form(size, spacing)
        extent = top if shape == "open" else _extent(centres, spacing, top)
        if x > MARGIN and x + extent.width > 1.1 * PAGE_WIDTH:
            floor.breaks.append(bottom + aisle / 2)
            x, y = MARGIN, bottom + aisle
        right, down = x - extent.x, y - extent.y
        seats = range(len(floor.centres), len(floor.centres) + size)
        floor.tables.append(Table(name, shape, top._replace(x=top.x + right, y=top.y + down), seats))
        floor.centres += [(u + right, v + down) for u, v in centres]
        floor.width = max(floor.width, x + extent.width + MARGIN)
        x, bottom = x + extent.width + aisle, max(bottom, y + extent.height)
    floor.height = bottom + MARGIN
    return floor


def _round(size: int, spacing: Spacing) -> tuple[list[Point], Box]:
    """Clockwise from the top. Labels lie on the table like cutlery, so the seats can stand close."""
    turns = [2 * math.pi * seat / size for seat in range(size)]
    circle = [(math.sin(turn), -math.cos(turn)) for turn in turns]
    gap = min(12, spacing.across)
    room_for = (
        1 / max(abs(x - u) / (spacing.width + gap), abs(y - v) / (spacing.height + gap))
        for (x, y), (u, v) in pairwise(circle)
    )
    radius = max(spacing.width / 2 + max(spacing.height, spacing.across * min(1.3, size / 6)), max(room_for, default=0))
    return [(x * radius, y * radius) for x, y in circle], Box.around((0, 0), 2 * radius, 2 * radius)


def _hollow_square(size: int, spacing: Spacing) -> tuple[list[Point], Box]:
    across, down = spacing.pitch
    half = (size + 1) // 2
    wide = max(2, min(half - 2, int(PAGE_WIDTH / across) - 1, round(half * down / (across + down)) + 1))
    tall = half - wide
    rim = [(x, 0) for x in range(wide)] + [(wide, y) for y in range(tall)]
    rim += [(wide - x, tall - y) for x, y in rim]
    return [(x * across, y * down) for x, y in rim[:size]], Box(0, 0, wide * across, tall * down)


def _long(size: int, spacing: Spacing) -> tuple[list[Point], Box]:
    across, side = spacing.pitch[0], size // 2
    depth = spacing.height + max(spacing.down, min(44, 2 * spacing.height))
    centres = [(seat % side * across, seat // side * depth) for seat in range(size)]
    overhang = spacing.width / 2 + min(8, spacing.across)
    return centres, Box(-overhang, 0, (side - 1) * across + 2 * overhang, depth)


def _open(size: int, spacing: Spacing) -> tuple[list[Point], Box]:
    """An open table has no positions, so it is a list under its name."""
    gap = min(6, spacing.across)
    across, down = spacing.width + gap, spacing.height + gap
    columns = max(min(size, 2), math.isqrt(size // 2))
    centres = [(seat % columns * across, seat // columns * down) for seat in range(size)]
    x, y, width, height = _extent(centres, spacing).grown(gap + 2)
    return centres, Box(x, y - 18, width, height + 18)


def _extent(centres: Sequence[Point], spacing: Spacing, table: Box | None = None) -> Box:
    boxes = [Box.around(centre, spacing.width, spacing.height) for centre in centres]
    boxes += [table] if table else []
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    right, bottom = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
    return Box(left, top, right - left, bottom - top)
