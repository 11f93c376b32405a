"""The chart of a floor plan: one page that looks like the room, with the names on it if they can be read."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seatwise.models.seating.room import Point
from seatwise.models.seating.room.table_shapes import PITCH
from seatwise.pictures.areas import Area, region_tints
from seatwise.pictures.handout import Handout
from seatwise.pictures.lettering import clip, width_of
from seatwise.pictures.markup import Markup, join, tag
from seatwise.pictures.scatter import scale_to_part
from seatwise.pictures.scene import Scene, marks
from seatwise.pictures.shapes import Box, lines, moved, rect, text
from seatwise.pictures.to_scale import ScaledPlan
from seatwise.pictures.views.names import LINE, depth_of, fits, least_span, lines_of, written
from seatwise.pictures.views.parts import LEAST_SIZE, Paper
from seatwise.pictures.views.pieces import CHAIR, TITLE_SIZE

LARGEST_SCALE = 190  # pixels to the metre
NUMBERED = 15  # pixels across the smallest chair that bears its number
DESK = 44  # and the smallest desk that bears a name
TIERS = 3  # of names, where those at a table stand too close for one
MOST_TRIES = 6


class Sketch(NamedTuple):
    body: Markup  # from the origin
    width: float
    height: float
    scale: float
    has_names: bool


def sketch(handout: Handout, area: Area, room: Paper, marked: Scene | None) -> Sketch:
    """As large as fits."""
    tries = (_fitted(handout, area, room, marked, with_names) for with_names in (True, False))
    return next(filter(None, tries))


def _fitted(handout: Handout, area: Area, room: Paper, marked: Scene | None, with_names: bool) -> Sketch | None:
    assert area.plan
    left, front, right, back = area.plan.bounds
    width, depth = right - left, back - front
    scale = min(LARGEST_SCALE, room.width / width, room.height / depth)
    for _ in range(MOST_TRIES):  # labels do not shrink with the room, so how far they stick out shows only now
        drawer = _Drawer(handout, area, scale)
        if (body := drawer.draw(with_names, marked)) is None:
            return None
        x, y, across, down = drawer.plan.extent.grown(2)
        if (over := max((across - room.width) / width, (down - room.height) / depth)) <= 0:
            break
        scale = max(scale / 2, scale - over - 0.005 * scale)
    shrink = min(1, room.width / across, room.height / down)
    body = moved((-x * shrink, -y * shrink), body, scale=shrink)
    return Sketch(body, across * shrink, down * shrink, scale, with_names)


class _Drawer:
    """A seat at a table is a chair with a name beside it. One in a section is a desk with a name on it."""

    def __init__(self, handout: Handout, area: Area, scale: float) -> None:
        self.handout, self.area, self.room = handout, area, handout.layout.room
        chairs = [chair for item, _ in area.items() for chair in item.chairs]
        desks = [chair for item, _ in area.items() if item.kind == "section" for chair in item.chairs]
        self.desk = scale / max(scale_to_part(desks, (1, 1)), 1 / PITCH) - 4
        self.chair = max(1.5, min(2 * CHAIR, 0.96 * scale * _closest(chairs)))
        signed = -scale if handout.turned else scale
        self.plan = ScaledPlan(
            area, self.room, signed, (0.8 * self.chair,) * 2, TITLE_SIZE if scale > 45 else LEAST_SIZE
        )
        self.tints = region_tints(self.room)

    def draw(self, with_names: bool, marked: Scene | None) -> Markup | None:
        """None if some name would be too small, or would cover something."""
        if with_names and self.chair < NUMBERED:
            return None
        sections = {seat for item, seats in self.plan.items if item.kind == "section" for seat in seats}
        desks = sections if with_names else set()
        if desks and self.desk < DESK:
            return None
        for seat in desks:
            self.plan.seats[seat] = Box.around(self.plan.seats[seat].centre, self.desk, self.desk)
            self.plan.take(self.plan.seats[seat])
        shapes = self.plan.shapes()
        names = list(self._names(desks)) if with_names else []
        if None in names:
            return None
        seats = [self._desk(seat) if seat in desks else self._chair(seat) for seat in self.area.seats]
        boxes = {self.room.seats[seat]: box.grown(2) for seat, box in self.plan.seats.items()}
        return join(shapes, seats, names, marks(marked, boxes, LEAST_SIZE) if marked else None)

    def _style(self, seat: int) -> str:
        region = self.room.attributes["region"][seat] if self.tints else None
        return f"{'card' if seat in self.handout.seated else 'empty'} {self.tints[region] if region else ''}".strip()

    def _chair(self, seat: int) -> Markup:
        x, y = centre = self.plan.seats[seat].centre
        label = self.area.number(self.room, seat)
        is_shown = self.chair >= NUMBERED and width_of(label, LEAST_SIZE) < self.chair
        disc = tag("circle", cx=x, cy=y, r=self.chair / 2, class_=self._style(seat))
        return join(disc, text(centre, label, LEAST_SIZE, "muted") if label and is_shown else None)

    def _desk(self, seat: int) -> Markup:
        box = self.plan.seats[seat]
        label = clip(self.room.seats[seat].rpartition("/")[2], box.width - 6, LEAST_SIZE)
        return join(rect(box, self._style(seat), 5), text((box.x + 4, box.y + 10), label, LEAST_SIZE, "muted left"))

    def _names(self, desks: set[int]) -> Iterator[Markup | None]:
        """They end with None at the first that does not fit."""
        for item, seats in self.plan.items:
            for seat, way in zip(seats, self.plan.outward(item) or [(0, 0)] * len(seats), strict=True):
                if guest := self.handout.seated.get(seat):
                    box = self.plan.seats[seat]
                    yield (name := _on(box, guest.name) if seat in desks else self._beside(box.centre, way, guest.name))
                    if name is None:
                        return

    def _beside(self, chair: Point, way: Point, name: str) -> Markup | None:
        """Outward from the table; if need be farther out, with a line to the chair."""
        span = least_span([name])
        width, depth = max(width_of(line, LEAST_SIZE) for line in lines_of(name, span)) + 2, depth_of([name], span)
        clear = self.chair / 2 + 2
        reach = min(
            (clear + half) / max(abs(part), 1e-6) for half, part in zip((width / 2, depth / 2), way, strict=True)
        )
        for tier in range(TIERS):
            box = Box.around(_along(chair, way, reach + tier * (LINE + 1)), width, depth)
            if self.plan.is_free(box):
                self.plan.take(box)
                ends = _along(chair, way, clear), _along(chair, way, clear + tier * (LINE + 1))
                return join(lines([ends], "link") if tier else None, written(name, Box.around(box.centre, span, depth)))
        return None


def _on(desk: Box, name: str) -> Markup | None:
    x, y, width, height = desk.grown(-3)
    box = Box(x, y + LINE, width, height - LINE)
    size = next((size for size in (14, LEAST_SIZE) if fits(name, box, size)), None)
    return written(name, box, size) if size else None


def _along(start: Point, way: Point, distance: float) -> Point:
    return start[0] + distance * way[0], start[1] + distance * way[1]


def _closest(chairs: Sequence[Point]) -> float:
    """Chairs that follow one another are neighbours, and none are closer than neighbours."""
    return min([PITCH, *map(math.dist, chairs, chairs[1:])])
