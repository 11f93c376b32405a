"""Puts pieces on as few pages as hold them, and as large as those pages allow."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seatwise.models.seating.room import Point
from seatwise.pictures.views.parts import Paper
from seatwise.pictures.views.pieces import Piece

GAP = 14
SCALES = [step / 20 for step in range(44, 19, -1)]  # from 2.2 down to 1, at which names are 9 pt
ENDLESS_SCALE = 1.2

Row = list[Piece]


class Paging(NamedTuple):
    room: Paper  # what the heading leaves of a page
    scale: float
    pages: list[list[Row]]

    @classmethod
    def of(cls, pieces: Sequence[Piece], room: Paper) -> "Paging":
        sizes = [(piece.width, piece.height + piece.headroom) for piece in pieces]
        widest, tallest = map(max, zip(*sizes, strict=True))
        if math.isinf(room.height):
            room = room._replace(width=max(room.width, ENDLESS_SCALE * widest))
            return cls(room, ENDLESS_SCALE, _packed(pieces, sizes, room, ENDLESS_SCALE))
        fewest = _packed(pieces, sizes, room, 1)
        largest = math.floor(100 * min(room.width / widest, room.height / tallest)) / 100
        for scale in [min(largest, SCALES[0]), *SCALES]:
            if 1 <= scale <= largest and len(pages := _packed(pieces, sizes, room, scale)) <= len(fewest):
                return cls(room, scale, pages)
        return cls(room, 1, fewest)

    @property
    def cost(self) -> tuple[float, ...]:
        """Of two ways to print a room, the cheaper is taken."""
        compromises = [piece.compromise for page in self.pages for row in page for piece in row]
        return sum(c for c in compromises if c > 1), len(self.pages), sum(compromises), -self.scale

    def placed(self, page: Sequence[Row]) -> Iterator[tuple[Piece, Point]]:
        """Each piece with its top left corner, before scaling. Spare room is shared out, up to a point."""
        width, height = self.room.width / self.scale, self.room.height / self.scale
        heights = [max(piece.height + piece.headroom for piece in row) for row in page]
        y, between = 0.0, min(3 * GAP, (height - sum(heights)) / max(1, len(page) - 1))
        for row, tallest in zip(page, heights, strict=True):
            spare = width - sum(piece.width for piece in row)
            gap = min(5 * GAP, spare / len(row)) if spare >= GAP * len(row) else GAP
            x = (spare - gap * (len(row) - 1)) / 2
            for piece in row:
                yield piece, (x, y if piece.caption else y + (tallest - piece.height) / 2)
                x += piece.width + gap
            y += tallest + between


def _packed(pieces: Sequence[Piece], sizes: Sequence[Point], room: Paper, scale: float) -> list[list[Row]]:
    """In their order, in rows."""
    rows: list[Row] = []
    heights: list[float] = []
    used = math.inf
    for piece, (width, height) in zip(pieces, sizes, strict=True):
        if piece.alone or (used := used + GAP + width) > room.width / scale:
            rows.append([])
            heights.append(0)
            used = math.inf if piece.alone else width
        rows[-1].append(piece)
        heights[-1] = max(heights[-1], height)
    pages: list[list[Row]] = []
    for row, height in zip(rows, heights, strict=True):
        if not pages or (used := used + GAP + height) > room.height / scale:
            pages.append([])
            used = height
        pages[-1].append(row)
    return pages
