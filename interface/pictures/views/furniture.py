"""Tables as a chart draws them: numbered chairs, each with a name beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from seatwise.models.seating.room import Point, Table
from seatwise.pictures.lettering import longest_word, width_of
from seatwise.pictures.shapes import Box
from seatwise.pictures.views.names import LINE, WIDEST, depth_of, least_span
from seatwise.pictures.views.parts import LEAST_SIZE, Paper
from seatwise.pictures.views.pieces import CHAIR, TITLE_SIZE, Piece, Shape, Spot, title_depth, title_width

LARGEST_CIRCLE = 20  # seats; a larger table is drawn as an oval
REACH = CHAIR + 4  # from the middle of a chair to its name
PITCH = 2 * CHAIR + 3  # of chairs that stand as close as they can


class Setting:
    """One table with its guests' names. The spans are the room's, so that its tables look alike."""

    def __init__(self, table: Table, names: Sequence[str], narrow: float, wide: float) -> None:
        self.table, self.names = table, names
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

    def _round(self) -> Piece:
        """Clockwise from the top, on the smallest circle at which nothing touches."""
        name, seats, span = self.table.name, self.table.seats, self.narrow
        depth = max(2 * LINE, depth_of(self.names, span))
        turns = (2 * math.pi * place / len(seats) for place in range(len(seats)))
        ways = [(math.sin(turn), -math.cos(turn)) for turn in turns]
        title_span = max(70, min(WIDEST, longest_word(name, TITLE_SIZE) + 1))
        title = math.hypot(min(title_width(name), 1.1 * title_span), title_depth(name, title_span)) / 2
        for radius in count(max(42, title + CHAIR + 4), 4):
            spots = [
                self._spot(seat, (radius * x, radius * y), (x, y), span, depth)
                for seat, (x, y) in zip(seats, ways, strict=True)
            ]
            if not any(map(_touch, spots[1:], spots)) and not (len(spots) > 2 and _touch(spots[0], spots[-1])):
                break
        top = radius - CHAIR - 2
        return Piece.around(spots, [Shape(Box.around((0, 0), 2 * top, 2 * top), top, name, title_span)])

    def _level(self, span: float) -> Piece:
        """A long table, or one with chairs along its far side only."""
        name, seats, depth = self.table.name, self.table.seats, depth_of(self.names, span)
        side = len(seats) // 2 if self.table.shape == "long" else len(seats)
        pitch = span + 10
        length = max(side * pitch, min(title_width(name), WIDEST) + 16)
        breadth = title_depth(name, (length - 12) / 1.1) + 20
        spots = []
        for place, seat in enumerate(seats):
            down = -1 if place < side else 1
            chair = (place % side - (side - 1) / 2) * pitch, down * (breadth / 2 + CHAIR + 2)
            spots.append(self._spot(seat, chair, (0, down), span, depth))
        return Piece.around(spots, [Shape(Box.around((0, 0), length, breadth), 6, name, (length - 12) / 1.1)])

    def _upright(self, span: float) -> Piece:
        """Running down the page: given a quarter turn, so that each guest's left and right stay as they are."""
        shape, seats, depth = self.table.shape, self.table.seats, depth_of(self.names, span)
        side = len(seats) if shape == "row" else (len(seats) + 1) // 2
        pitch, breadth = max(PITCH, depth + 4), 44
        spots = []
        for place, seat in enumerate(seats):
            right = 1 if place < side else -1
            level = 2 * side - 1 - place if shape == "round" and place >= side else place % side
            chair = right * (breadth / 2 + CHAIR + 2), (level + 0.5) * pitch
            spots.append(self._spot(seat, chair, (right, 0), span, depth))
        top = Shape(Box(-breadth / 2, 0, breadth, side * pitch), breadth / 2 if shape == "round" else 6)
        return Piece.around(spots, [top], self.table.name)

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


def _touch(a: Spot, b: Spot) -> bool:
    assert a.chair and b.chair
    first, second = (Box.around(chair, 2 * CHAIR, 2 * CHAIR) for chair in (a.chair, b.chair))
    clash = a.box.grown(2).overlaps(b.box.grown(2)) or a.box.overlaps(second) or b.box.overlaps(first)
    return clash or math.dist(a.chair, b.chair) < PITCH
