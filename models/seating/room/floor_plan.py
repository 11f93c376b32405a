"""Where the tables, sections and fixtures of a room stand, in metres, with y towards the back."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import fold
from seatwise.models.seating.room import Distances, Masks, Point, Room
from seatwise.models.seating.room.forms import within_distance
from seatwise.models.seating.room.furniture import Fixture, Tables
from seatwise.models.seating.room.table_shapes import PITCH, U_BAND, set_table, turned

CHAIR = 0.2  # its radius
GANGWAY = 1.2  # round whatever is put in free space
_SLACK = 0.001  # things that just touch do not overlap


@dataclass(frozen=True)
class Item:
    """A table, a section or a fixture."""

    kind: Literal["table", "section", "fixture"]
    name: str
    outline: BaseGeometry  # of a table's top or a fixture. A section has none
    chairs: Sequence[Point] = ()
    outward: Sequence[Point] = ()  # by chair, the way from its table
    is_open: bool = False
    is_placed: bool = True  # or else it has no `at`, and is only drawn here

    def __str__(self) -> str:
        return f"{self.kind} {quote(self.name)}"

    def moved(self, to: Point, turn: float = 0) -> "Item":
        """Turned about the origin, which then goes to that point."""
        rotation = np.array([turned((1, 0), turn), turned((0, 1), turn)])
        outline = shapely.transform(self.outline, lambda points: points @ rotation + to)
        chairs, outward = (np.reshape(points, (-1, 2)) @ rotation for points in (self.chairs, self.outward))
        return replace(self, outline=outline, chairs=_points(chairs + to), outward=_points(outward))

    @cached_property
    def bounds(self) -> "Bounds":
        boxes = [(x - CHAIR, y - CHAIR, x + CHAIR, y + CHAIR) for x, y in self.chairs]
        return Bounds.covering(boxes if self.outline.is_empty else [*boxes, self.outline.bounds])

    @cached_property
    def ground(self) -> shapely.STRtree:
        """All that it takes up."""
        discs = shapely.buffer(shapely.points(np.reshape(self.chairs, (-1, 2))), CHAIR, quad_segs=3)
        inner = self.outline.buffer(-_SLACK) if self.outline.area else self.outline
        return shapely.STRtree([*discs, inner])

    @property
    def centre(self) -> Point:
        x, y = (shapely.MultiPoint(self.chairs) if self.outline.is_empty else self.outline).centroid.coords[0]
        return x, y

    @property
    def positions(self) -> Sequence[Point]:
        """Of its seats. Those of an open table are all at its centre."""
        return [self.centre] * len(self.chairs) if self.is_open else self.chairs


class Group(NamedTuple):
    """Items around the origin, which are put in place together."""

    items: Sequence[Item]
    at: Point | None
    turn: float = 0


def _points(rows: NDArray[np.float64]) -> list[Point]:
    return list(map(tuple, rows.tolist()))


def table(name: str, kind: Tables, at: Point | None) -> Group:
    return Group([replace(_table(kind.shape, kind.seats, kind.size), name=name)], at, kind.turn)


@lru_cache(maxsize=8)
def _table(shape: str, seats: int, size: Point | None) -> Item:
    top, chairs = set_table(shape, seats, size)
    outline = shapely.Point(0, 0).buffer(top.width / 2) if top.is_rounded else _rectangle(top.width, top.depth)
    if shape == "u":
        band = min(U_BAND, top.width / 3, top.depth / 2)
        outline -= affinity.translate(_rectangle(top.width - 2 * band, top.depth), 0, band)
    outward = [place.outward for place in top.places]
    return Item("table", "", outline, chairs, outward, shape == "open")


def fixture(given: Fixture) -> Group:
    outline = _rectangle(*given.size) if given.size else shapely.Point(0, 0)
    return Group([Item("fixture", given.name, outline)], given.at, given.turn)


def section(name: str, chairs: Sequence[Point], marked: Mapping[str, Sequence[Point]]) -> list[Item]:
    """Around its centre. Each point that is `marked` with a fixture's name is a square as large as a seat's."""
    items = [Item("section", name, shapely.Polygon(), chairs)]
    for label, points in marked.items():
        squares = shapely.buffer(shapely.points(points), PITCH / 2 + _SLACK / 4, cap_style="square")
        items += [Item("fixture", label, part) for part in shapely.get_parts(shapely.union_all(squares))]
    every = np.array([*chairs, *(point for points in marked.values() for point in points)])
    x, y = ((every.min(0) + every.max(0)) / 2).tolist()
    return [item.moved((-x, -y)) for item in items]


def _rectangle(width: float, depth: float) -> BaseGeometry:
    return shapely.box(-width / 2, -depth / 2, width / 2, depth / 2)


class FloorPlan:
    """Its chairs are in the order of the room's seats."""

    def __init__(self, groups: Sequence[Group]) -> None:
        placed = {i: [item.moved(at, turn) for item in items] for i, (items, at, turn) in enumerate(groups) if at}
        _refuse_overlaps(list(placed.values()))
        loose = {i: [it.moved((0, 0), turn) for it in items] for i, (items, at, turn) in enumerate(groups) if not at}
        shifts = _in_free_space(list(map(_bounds, loose.values())), list(map(_bounds, placed.values())))
        for (i, items), shift in zip(loose.items(), shifts, strict=True):
            placed[i] = [replace(item.moved(shift), is_placed=False) for item in items]
        self.items = [item for i in sorted(placed) for item in placed[i]]

    @cached_property
    def bounds(self) -> "Bounds":
        return _bounds(self.items)

    def measuring(self, room: Room) -> Room:
        """The room, with distances in metres."""
        names = dict.fromkeys(fold(item.name) for item in self.items if item.kind == "fixture")
        fixtures = {name: partial(self._distances, name) for name in names}
        return replace(room, positions=None, in_reach=self._in_reach, fixtures=fixtures)

    def _in_reach(self, distance: float) -> Masks:
        return within_distance(self._positions(), distance + _SLACK)

    def _distances(self, name: str) -> Distances:
        """To the nearest edge of the nearest fixture of that name."""
        own = [item for item in self.items if item.kind == "fixture" and fold(item.name) == name]
        _require_places(own)
        outlines = shapely.GeometryCollection([item.outline for item in own])
        return [round(metres, 2) for metres in shapely.distance(shapely.points(self._positions()), outlines).tolist()]

    def _positions(self) -> list[Point]:
        _require_places(seated := [item for item in self.items if item.chairs])
        return [point for item in seated for point in item.positions]


def distances_in_a_map(seats: Sequence[Point], marks: Sequence[Point]) -> Distances:
    """From each seat to the nearest mark, of which one beside it is 1 away."""
    tree = shapely.STRtree(shapely.points(marks))
    _, found = tree.query_nearest(shapely.points(seats), return_distance=True, all_matches=False)
    return [round(distance, 2) for distance in found.tolist()]


def _require_places(items: Iterable[Item]) -> None:
    if loose := next((item for item in items if not item.is_placed), None):
        raise InputError(f"a distance needs to know where {loose} stands; give it `at: [x, y]`")


def _refuse_overlaps(groups: Sequence[Sequence[Item]]) -> None:
    """Only those whose bounds meet are looked at closely."""
    items = [(number, item) for number, own in enumerate(groups) for item in own]
    boxes = shapely.box(*np.reshape([item.bounds for _, item in items], (-1, 4)).T)
    tree = shapely.STRtree(boxes)
    for (number, item), box in zip(items, boxes, strict=True):
        for later, other in (items[hit] for hit in sorted(tree.query(box).tolist())):
            if later > number and len(hits := item.ground.query(other.ground.geometries, "intersects")[1]):
                x, y = item.ground.geometries[hits[0]].centroid.coords[0]
                mend = "move one with `at`, or give it a smaller `size` (chairs count too)"
                raise InputError(f"{item} and {other} overlap near [{x:.1f}, {y:.1f}]; {mend}")


class Bounds(NamedTuple):
    left: float
    front: float
    right: float
    back: float

    @classmethod
    def covering(cls, boxes: Iterable[Sequence[float]]) -> "Bounds":
        lefts, fronts, rights, backs = zip(*boxes, strict=True)
        return cls(min(lefts), min(fronts), max(rights), max(backs))


def _bounds(items: Sequence[Item]) -> Bounds:
    return Bounds.covering(item.bounds for item in items)


def _in_free_space(loose: Sequence[Bounds], placed: Sequence[Bounds]) -> Iterator[Point]:
    """How far to move each, so that they stand in rows behind all that is placed."""
    left, back = min((it.left for it in placed), default=0), max((it.back for it in placed), default=0)
    area = sum((it.right - it.left + GANGWAY) * (it.back - it.front + GANGWAY) for it in loose)
    right = max([left + 1.3 * math.sqrt(area), *(it.right for it in placed)])
    x, y = left, back + GANGWAY
    for own in loose:
        if x > left and x + own.right - own.left > right:
            x, y = left, back + GANGWAY
        yield x - own.left, y - own.front
        x, back = x + own.right - own.left + GANGWAY, max(back, y + own.back - own.front)
