"""Where each seat and table of a diagram stands, in pixels."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from seatwise.models.seating.room import Point, Room
from seatwise.models.seating.room.layout import Layout
from seatwise.models.seating.room.table_shapes import LARGEST_CIRCLE, PITCH, TableShape, oval, table_shape
from seatwise.pictures.areas import Area, areas_of
from seatwise.pictures.lettering import width_of
from seatwise.pictures.markup import Markup
from seatwise.pictures.scatter import scale_to_part, spread
from seatwise.pictures.shapes import MARGIN, PAGE_WIDTH, Box, lattice, moved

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

    @property
    def name_size(self) -> float:
        """Of the name on a table."""
        return min(NAME_SIZE, self.height)

    def box(self, centre: Point) -> Box:
        return Box.around(centre, self.width, self.height)


class TableTop(NamedTuple):
    name: str
    shape: str  # round, long, row or open
    top: Box
    seats: range


class Outline(NamedTuple):
    """Where a table is drawn, for the editor to take hold of."""

    box: Box
    scale: float | None = None  # pixels to a metre, on a floor plan


class Walls(NamedTuple):
    """One of several rooms."""

    name: str
    box: Box


@dataclass
class Floor:
    width: float = 0
    height: float = 0
    centres: dict[int, Point] = field(default_factory=dict)  # by seat
    tables: list[TableTop] = field(default_factory=list)
    rooms: list[Walls] = field(default_factory=list)
    shapes: list[Markup] = field(default_factory=list)  # of floor plans, ready drawn
    outlines: list[Outline] = field(default_factory=list)  # by table

    def add(self, part: "Floor", x: float, y: float) -> None:
        self.centres |= {seat: (x + u, y + v) for seat, (u, v) in part.centres.items()}
        self.tables += [table._replace(top=table.top.shifted(x, y)) for table in part.tables]
        self.shapes += [moved((x, y), drawn) for drawn in part.shapes]
        self.outlines += [outline._replace(box=outline.box.shifted(x, y)) for outline in part.outlines]


def floor_of(layout: Layout, spacing: Spacing) -> Floor:
    return _floor(layout, layout.room, spacing)


@lru_cache(maxsize=4)  # the editor draws one floor again and again
def _floor(layout: Layout, room: Room, spacing: Spacing) -> Floor:
    areas = list(areas_of(layout))
    if not areas[0].name:
        return _room(areas[0], room, spacing)
    floor, parts = Floor(), [_room(area, room, spacing) for area in areas]
    sizes = [
        (max(part.width, _name_width(area.name, NAME_SIZE) + 2 * MARGIN), HEADING + part.height)
        for area, part in zip(areas, parts, strict=True)
    ]
    for area, part, box in zip(areas, parts, _in_rows(floor, sizes, MARGIN), strict=True):
        floor.rooms.append(Walls(area.name, box))
        floor.add(part, box.x, box.y + HEADING)
    return floor


def _to_scale(area: Area, room: Room, spacing: Spacing) -> Floor:
    """At the least scale at which no two seats overlap."""
    from seatwise.pictures.to_scale import ScaledPlan

    chairs = (chair for item, _ in area.items() for chair in item.chairs)
    scale = max(scale_to_part(chairs, spacing.pitch), min(spacing.pitch) / PITCH)
    plan = ScaledPlan(area, room, scale, (spacing.width, spacing.height), spacing.name_size)
    whole = Floor(centres={seat: box.centre for seat, box in plan.seats.items()}, shapes=[plan.shapes()])
    whole.outlines = [Outline(box, scale) for box in plan.table_tops()]
    x, y, width, height = plan.extent.grown(MARGIN)
    floor = Floor(width, height)
    floor.add(whole, -x, -y)
    return floor


def _room(area: Area, room: Room, spacing: Spacing) -> Floor:
    if area.plan:
        return _to_scale(area, room, spacing)
    if not area.tables:
        across, down = spacing.pitch
        points = (
            [(x * across, y * down) for x, y in area.points] if area.on_grid else spread(area.points, spacing.pitch)
        )
        return _framed(area.seats, points, [], spacing, MARGIN)
    widest: dict[tuple[str, int], float] = defaultdict(float)  # so that like tables are drawn alike
    for name, shape, seats in area.tables:
        widest[shape, len(seats)] = max(widest[shape, len(seats)], _name_width(name, spacing.name_size))
    floor, tables = Floor(), [_table(*it, spacing, widest[it.shape, len(it.seats)]) for it in area.tables]
    sizes = [(table.width, table.height) for table in tables]
    boxes = _in_rows(floor, sizes, min(26, spacing.width), is_first_alone=area.has_top_table)
    if area.has_top_table:
        boxes[0] = boxes[0]._replace(x=(floor.width - boxes[0].width) / 2)
    for table, box in zip(tables, boxes, strict=True):
        floor.add(table, box.x, box.y)
    return floor


def _in_rows(floor: Floor, sizes: Iterable[Point], gap: float, is_first_alone: bool = False) -> list[Box]:
    """As many to a row as fit. The floor grows to hold them."""
    boxes: list[Box] = []
    x = y = bottom = MARGIN
    for width, height in sizes:
        if boxes and ((is_first_alone and len(boxes) == 1) or x + width > 1.1 * PAGE_WIDTH):
            x, y = MARGIN, bottom + gap
        boxes.append(Box(x, y, width, height))
        floor.width = max(floor.width, x + width + MARGIN)
        x, bottom = x + width + gap, max(bottom, y + height)
    floor.height = bottom + MARGIN
    return boxes


def _framed(
    seats: Sequence[int], centres: Sequence[Point], tables: list[TableTop], spacing: Spacing, margin: float = 0
) -> Floor:
    """Just large enough for these, wherever they stand."""
    x, y, width, height = Box.covering([*map(spacing.box, centres), *(table.top for table in tables)]).grown(margin)
    floor = Floor(width, height)
    outlines = [Outline(table.top) for table in tables if table.name]  # a ring is drawn as a table, but is none
    floor.add(Floor(centres=dict(zip(seats, centres, strict=True)), tables=tables, outlines=outlines), -x, -y)
    return floor


def _table(name: str, shape: str, seats: range, spacing: Spacing, name_width: float) -> Floor:
    """Each card is centred on the table's edge."""
    if shape == "open":
        centres, top = _list_under_its_name(len(seats), spacing, name_width)
    else:
        outline = _shape(shape, len(seats), spacing, name_width)
        centres, top = [place.at for place in outline.places], Box.around((0, 0), *outline.extent)
        shape = "long" if shape == "round" and not outline.is_rounded else shape
    return _framed(seats, centres, [TableTop(name, shape, top, seats)], spacing)


def _shape(shape: str, seats: int, spacing: Spacing, name_width: float) -> TableShape:
    across, down = spacing.pitch
    if shape != "round":
        between = spacing.height + max(spacing.down, min(44, 2 * spacing.height))
        depth = between if shape == "long" else spacing.height / 2 + 2.2 * spacing.name_size
        return table_shape(shape, seats, across, (name_width + 2 * min(8, spacing.across), depth))
    if seats <= LARGEST_CIRCLE:
        return table_shape(shape, seats, 0, (2 * _radius(seats, spacing, name_width), 0))
    half = (seats + 1) // 2
    side = max(1, min(int(PAGE_WIDTH / across) - 2, round(half * down / (across + down))))
    return oval(seats, spacing.pitch, (max((side + 1) * across, name_width + across), 0), ends=half - side)


def _radius(seats: int, spacing: Spacing, name_width: float) -> float:
    """The labels of links lie on the table, so the cards can stand close."""
    ways, gap = [place.outward for place in table_shape("round", seats, 0).places], min(12, spacing.across)
    apart = (
        1 / max(abs(x - u) / (spacing.width + gap), abs(y - v) / (spacing.height + gap))
        for (x, y), (u, v) in pairwise(ways)
    )
    for_labels = spacing.width / 2 + max(spacing.height, spacing.across * min(1.3, seats / 6))
    return max(for_labels, (name_width + spacing.width + gap) / 2, *apart)


def _list_under_its_name(seats: int, spacing: Spacing, name_width: float) -> tuple[list[Point], Box]:
    """An open table has no positions."""
    gap = min(6, spacing.across)
    boxes = lattice(spacing.box((0, 0)), seats, max(min(seats, 2), math.isqrt(seats // 2)), gap)
    x, y, width, height = Box.covering(boxes).grown(gap + 2)
    wider = max(0, name_width + 2 * gap - width)
    return [box.centre for box in boxes], Box(x - wider / 2, y - 18, width + wider, height + 18)


def _name_width(name: str, size: float) -> float:
    return 1.1 * width_of(name, size)  # it is bold
