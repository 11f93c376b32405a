"""A piece of a chart, which no page break cuts: a table, or a stretch of desks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from seatwise.models.seating.room import Point
from seatwise.pictures.lettering import width_of
from seatwise.pictures.shapes import Box
from seatwise.pictures.views.names import LEADING, lines_of

CHAIR = 11  # its radius
TITLE_SIZE = 14  # of the name of a table or a piece
_MIRRORED = {"left": "right", "right": "left"}


class Spot(NamedTuple):
    """Where a seat's name is written."""

    seat: int
    label: str
    box: Box
    align: str = ""  # left, right, or else centred
    chair: Point | None = None  # at a table, it bears the label


class Shape(NamedTuple):
    """A table top, or the front of a room, with the words on it."""

    box: Box
    radius: float = 6
    words: str = ""
    span: float = 0  # of a line of the words


@dataclass(frozen=True)
class Piece:
    width: float
    height: float  # without the caption
    spots: Sequence[Spot]
    shapes: Sequence[Shape] = ()
    caption: str = ""
    desks: bool = False  # each spot is drawn as one
    alone: bool = False  # in its row
    is_list: bool = False  # it has no direction, so it is never turned
    compromise: int = 0  # 1 for a table on end or a part of a room, 2 for a table as a list, 3 for a split one
    share: Box | None = None  # of the room, as fractions, if it is not all

    @classmethod
    def around(cls, spots: Sequence[Spot], shapes: Sequence[Shape], caption: str = "") -> "Piece":
        """Just large enough for these, wherever they stand."""
        chairs = (Box.around(spot.chair, 2 * CHAIR, 2 * CHAIR) for spot in spots if spot.chair)
        x, y, width, height = Box.covering([*(s.box for s in spots), *(s.box for s in shapes), *chairs])
        wider = max(0, min(200, title_width(caption)) - width)
        right, down = wider / 2 - x, -y
        spots = [
            s._replace(box=s.box.shifted(right, down), chair=s.chair and (s.chair[0] + right, s.chair[1] + down))
            for s in spots
        ]
        return cls(width + wider, height, spots, [s._replace(box=s.box.shifted(right, down)) for s in shapes], caption)

    @property
    def headroom(self) -> float:
        """The height of the caption."""
        return title_depth(self.caption, self.width / 1.1) + 8 if self.caption else 0

    def turned(self) -> "Piece":
        """By half a turn. The lettering stays upright."""

        def opposite(box: Box, width: float = self.width, height: float = self.height) -> Box:
            return box._replace(x=width - box.x - box.width, y=height - box.y - box.height)

        def across(spot: Spot) -> Spot:
            chair = spot.chair and (self.width - spot.chair[0], self.height - spot.chair[1])
            return spot._replace(box=opposite(spot.box), align=_MIRRORED.get(spot.align, ""), chair=chair)

        if self.is_list:
            return self
        shapes = [shape._replace(box=opposite(shape.box)) for shape in self.shapes]
        share = self.share and opposite(self.share, 1, 1)
        return replace(self, spots=list(map(across, self.spots)), shapes=shapes, share=share)


def title_width(words: str) -> float:
    return 1.1 * width_of(words, TITLE_SIZE) + 2 * bool(words)  # it is bold


def title_depth(words: str, span: float) -> float:
    return LEADING * TITLE_SIZE * len(lines_of(words, span, TITLE_SIZE))
