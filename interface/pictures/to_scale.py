"""A floor plan at some scale: where each seat is, the tables and fixtures, and upright labels that hide nothing."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from seatwise.models.seating.room import Point, Room
from seatwise.models.seating.room.floor_plan import Item
from seatwise.pictures.areas import Area
from seatwise.pictures.lettering import longest_word, width_of, wrap
from seatwise.pictures.markup import Markup, join, number, tag
from seatwise.pictures.shapes import Box, text

LEADING = 1.17
CELL = 64  # pixels; what is taken is filed by squares of this size
DOT = 5  # the radius of a fixture without a size
WIDEST = 130  # of a line of a label


class ScaledPlan:
    """In pixels, about the plan's own origin. A scale below 0 gives it half a turn."""

    def __init__(self, area: Area, room: Room, scale: float, seat_size: Point, font_size: float) -> None:
        assert area.plan
        self._room, self._font_size, self._sign = room, font_size, math.copysign(1, scale)
        self._taken: dict[tuple[int, int], list[Box]] = defaultdict(list)
        self._covered: list[Box] = []
        self.items = list(area.items())
        self.outlines = [affinity.scale(item.outline, scale, scale, origin=(0, 0)) for item, _ in self.items]
        self.outlines = [it.buffer(DOT) if it.geom_type == "Point" else it for it in self.outlines]
        self._outline_tree = shapely.STRtree(self.outlines)
        self._covered += [_bounds(outline) for outline in self.outlines if not outline.is_empty]
        self.seats = {
            seat: Box.around((x * scale, y * scale), *seat_size)
            for item, seats in self.items
            for seat, (x, y) in zip(seats, item.chairs, strict=True)
        }
        for box in self.seats.values():
            self.take(box)

    @property
    def extent(self) -> Box:
        """Of all that has been placed."""
        return Box.covering(self._covered)

    def table_tops(self) -> list[Box]:
        return [_bounds(top) for (item, _), top in zip(self.items, self.outlines, strict=True) if item.kind == "table"]

    def outward(self, item: Item) -> list[Point]:
        return [(self._sign * x, self._sign * y) for x, y in item.outward]

    def take(self, box: Box) -> None:
        self._covered.append(box)
        for cell in _cells(box):
            self._taken[cell].append(box)

    def is_free(self, box: Box, on: BaseGeometry | None = None) -> bool:
        """Of seats, labels, and any table or fixture but the one that it is to be `on`."""
        if any(box.overlaps(other) for cell in _cells(box) for other in self._taken.get(cell, ())):
            return False
        hits = self._outline_tree.query(shapely.box(box.x, box.y, box.x + box.width, box.y + box.height), "intersects")
        return all(self.outlines[hit] is on for hit in hits.tolist())

    def shapes(self) -> Markup:
        """The tables and fixtures, with their names and those of the sections and rows."""
        pairs = list(zip(self.items, self.outlines, strict=True))
        shapes = [_path(outline, item.kind) for (item, _), outline in pairs if not outline.is_empty]
        rows = [label for item, seats in self.items if item.kind == "section" for label in self._row_labels(seats)]
        return join(shapes, rows, [self._name(item, seats, outline) for (item, seats), outline in pairs if item.name])

    def _name(self, item: Item, seats: Sequence[int], outline: BaseGeometry) -> Markup:
        """On the thing itself if it has room, or else beside it."""
        size, bounds = self._font_size, None if outline.is_empty else _bounds(outline)
        span = min(WIDEST, max(longest_word(item.name, size) + 1, bounds.width / 1.2 if bounds else WIDEST))
        lines = wrap(item.name, span, size, 4)
        width, height = 1.1 * max(width_of(line, size) for line in lines), LEADING * size * len(lines)
        whole = Box.covering([*(self.seats[seat] for seat in seats), *([bounds] if bounds else [])])
        beside = [Box.around(at, width, height) for at in _around(whole, width, height)]
        on_it = [Box.around(outline.centroid.coords[0], width, height)] if bounds else []
        has_room = bounds is not None and width <= bounds.width + 2 and height <= bounds.height + 2
        tries = [*on_it, *beside] if has_room else beside
        box = next((box for box in tries if self.is_free(box.grown(-2), outline)), (on_it or beside)[0])
        self.take(box)
        x, top = box.centre[0], box.y + LEADING * size / 2
        style = "muted" if item.kind == "fixture" else "bold"
        written = join(text((x, top + LEADING * size * i), line, size, style) for i, line in enumerate(lines))
        return written if lines == [item.name] else tag("g", tag("title", item.name), written)

    def _row_labels(self, seats: Sequence[int]) -> Iterator[Markup]:
        """At the first end of each row that has room."""
        rows, size = self._room.attributes["row"], min(12, self._font_size)
        if self.seats[seats[0]].width > 3 * size:  # the seats are large enough to bear their whole names
            return
        for label, in_row in groupby(seats, rows.__getitem__):
            row, width = [self.seats[seat] for seat in in_row], width_of(label or "", size)
            ends = [(row[0], row[1]), (row[-1], row[-2])] if row[1:] else [(row[0], row[0].shifted(1, 0))]
            boxes = (Box.around(_beyond(end, inner, width), width, size) for end, inner in ends)
            if box := next((box for box in boxes if self.is_free(box.grown(-2))), None):
                self.take(box)
                yield text(box.centre, label or "", size, "muted bold")


def _beyond(end: Box, inner: Box, width: float) -> Point:
    (x, y), (u, v) = end.centre, inner.centre
    step = (end.width / 2 + max(width, 10) / 2 + 5) / math.dist((x, y), (u, v))
    return x + (x - u) * step, y + (y - v) * step


def _around(box: Box, width: float, height: float) -> list[Point]:
    """The centres of a label of this size below the box, above it, and to its sides."""
    (x, y), across, down = box.centre, (box.width + width) / 2 + 4, (box.height + height) / 2 + 3
    return [(x, y + down), (x, y - down), (x + across, y), (x - across, y)]


def _cells(box: Box) -> Iterable[tuple[int, int]]:
    spans = (box.x, box.x + box.width), (box.y, box.y + box.height)
    across, down = (range(int(start // CELL), int(end // CELL) + 1) for start, end in spans)
    return product(across, down)


def _bounds(outline: BaseGeometry) -> Box:
    left, top, right, bottom = outline.bounds
    return Box(left, top, right - left, bottom - top)


def _path(outline: BaseGeometry, style: str) -> Markup:
    rings = (ring.coords[:-1] for ring in shapely.get_rings(outline))
    steps = "".join("M" + " ".join(f"{number(x)} {number(y)}" for x, y in ring) + "z" for ring in rings)
    return tag("path", d=Markup(steps), class_=style)
