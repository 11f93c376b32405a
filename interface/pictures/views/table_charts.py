"""Tables as a chart draws them: numbered chairs, each with a name beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from seatwise.models.seating.room import Point, Table
from seatwise.models.seating.room.table_shapes import LARGEST_CIRCLE, TableShape, oval, table_shape
from seatwise.pictures.lettering import longest_word, width_of
from seatwise.pictures.shapes import Box
from seatwise.pictures.views.names import LINE, WIDEST, depth_of, least_span
from seatwise.pictures.views.parts import LEAST_SIZE, Paper
from seatwise.pictures.views.pieces import CHAIR, TITLE_SIZE, Piece, Shape, Spot, title_depth, title_width

REACH = CHAIR + 4  # from the middle of a chair to its name
PITCH = 2 * CHAIR + 3  # of chairs that stand as close as they can


class Setting:
    """One table, with room for these names and for this title. The spans are the room's."""

    def __init__(self, table: Table, names: Sequence[str], title: str, narrow: float, wide: float) -> None:
        self.table, self.names, self.title = table, names, title
        self.narrow, self.wide = max(narrow, least_span(names)), max(wide, least_span(names))

    def pieces(self, room: Paper) -> list[Piece]:
        """In the truest form that fits. Only a table that no page can hold is split."""
        for piece in self._forms():
            if piece.width <= room.width and piece.height + piece.headroom <= room.height:
                return [piece]
        return list(self._lists(room))

    def _forms(self) -> Iterator[Piece]:
        shape, size = self.table.shape, len(self.table.seats)
        if shape == "open":
            yield self._open(self.table.seats, 1 + math.isqrt(size // 16), max(self.wide, self._widest()))
            return
        if shape != "round":
            yield self._level(self.narrow)
            yield self._level(least_span(self.names))
        elif size <= LARGEST_CIRCLE:
            yield self._round()
        yield replace(self._upright(self.wide), compromise=1)
        yield replace(self._upright(max(self.wide, self._widest())), compromise=1)

    def _widest(self) -> float:
        return min(WIDEST, max((width_of(name, LEAST_SIZE) + 2 for name in self.names), default=0))

    def _spot(self, seat: int, chair: Point, way: Point, span: float, depth: float) -> Spot:
        """The name lies this way from the chair: straight above or below it, or else to its side."""
        (x, y), (right, down) = chair, way
        if abs(right) < 0.01:
            centre, align = (x, y + down * (REACH + depth / 2 - 2)), ""
        else:
            centre = x + math.copysign(REACH + span / 2, right), y + down * depth / 3
            align = "left" if right > 0 else "right"
        return Spot(seat, str(seat - self.table.seats.start + 1), Box.around(centre, span, depth), align, chair)

    def _spots(self, shape: TableShape, span: float, depth: float) -> list[Spot]:
        places = zip(self.table.seats, shape.places, strict=True)
        return [self._spot(seat, place.beyond(CHAIR + 2), place.outward, span, depth) for seat, place in places]

    def _round(self) -> Piece:
        """The smallest circle at which nothing touches."""
        name, span = self.title, self.narrow
        depth = max(2 * LINE, depth_of(self.names, span))
        title_span = max(70, min(WIDEST, longest_word(name, TITLE_SIZE) + 1))
        title = math.hypot(min(title_width(name), 1.1 * title_span), title_depth(name, title_span))
        for diameter in count(max(58, title + 4), 8):
            shape = table_shape("round", len(self.table.seats), 0, (diameter, diameter))
            spots = self._spots(shape, span, depth)
            if not any(map(_touch, spots[1:], spots)) and not (len(spots) > 2 and _touch(spots[0], spots[-1])):
                break
        return Piece.around(spots, [_top(shape, self.table.name, title_span)])

    def _level(self, span: float) -> Piece:
        """A long table, or one with chairs along its far side only."""
        name, form, seats = self.table
        length = table_shape(form, len(seats), span + 10, (min(title_width(self.title), WIDEST) + 16, 0)).width
        title_span = (length - 12) / 1.1
        shape = table_shape(form, len(seats), span + 10, (length, title_depth(self.title, title_span) + 20))
        return Piece.around(self._spots(shape, span, depth_of(self.names, span)), [_top(shape, name, title_span)])

    def _upright(self, span: float) -> Piece:
        """Running down the page."""
        (name, form, seats), depth = self.table, depth_of(self.names, span)
        pitch, least = max(PITCH, depth + 4), (0, 44)
        level = oval(len(seats), (pitch, 0), least) if form == "round" else table_shape(form, len(seats), pitch, least)
        shape = level.turned(90)
        return Piece.around(self._spots(shape, span, depth), [_top(shape)], name)

    def _open(self, seats: range, columns: int, span: float) -> Piece:
        """It has no positions, so it is a list in a frame."""
        depth = max(depth_of(self.names, span), LINE) + 3
        rows = math.ceil(len(seats) / columns)
        places = (divmod(place, rows) for place in range(len(seats)))
        boxes = [Box(column * (span + 12), row * depth, span, depth) for column, row in places]
        spots = [Spot(seat, "", box) for seat, box in zip(seats, boxes, strict=True)]
        return replace(Piece.around(spots, [Shape(Box.covering(boxes).grown(8), 8)], self.table.name), is_list=True)

    def _lists(self, room: Paper) -> Iterator[Piece]:
        """The last resort: the seats in order, in columns."""
        span, seats, is_open = self.narrow, self.table.seats, self.table.shape == "open"
        depth = depth_of(self.names, span)
        pitch = (span + 12, depth + 3) if is_open else (span + REACH + CHAIR + 12, max(PITCH, depth + 4))
        columns = max(1, int((room.width - 16) // pitch[0]))
        headroom = title_depth(self.table.name, 180) + 24
        each = columns * max(1, int((room.height - headroom) // pitch[1]))
        for start in range(0, len(seats), each):
            some = seats[start : start + each]
            if is_open:
                piece = self._open(some, columns, span)
            else:
                places = (divmod(place, math.ceil(len(some) / columns)) for place in range(len(some)))
                chairs = ((column * pitch[0], row * pitch[1]) for column, row in places)
                spots = [self._spot(seat, at, (1, 0), span, depth) for seat, at in zip(some, chairs, strict=True)]
                piece = Piece.around(spots, [], self.table.name)
            yield replace(piece, is_list=True, compromise=2 + (each < len(seats)))


def _top(shape: TableShape, name: str = "", span: float = 0) -> Shape:
    return Shape(Box.around((0, 0), *shape.extent), min(shape.extent) / 2 if shape.is_rounded else 6, name, span)


def _touch(a: Spot, b: Spot) -> bool:
    assert a.chair and b.chair
    first, second = (Box.around(chair, 2 * CHAIR, 2 * CHAIR) for chair in (a.chair, b.chair))
    clash = a.box.grown(2).overlaps(b.box.grown(2)) or a.box.overlaps(second) or b.box.overlaps(first)
    return clash or math.dist(a.chair, b.chair) < PITCH
