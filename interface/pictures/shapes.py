"""A drawing, and the few shapes that all drawings are made of."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from seatwise.models.seating.room import Point
from seatwise.pictures.markup import Content, Markup, join, number, tag

MARGIN = 16.0
PAGE_WIDTH = 960.0  # what fits a notebook's cell; rows of tables or cards wrap here


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @classmethod
    def covering(cls, boxes: Sequence["Box"]) -> "Box":
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        right, bottom = max(box.x + box.width for box in boxes), max(box.y + box.height for box in boxes)
        return cls(left, top, right - left, bottom - top)

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: "Box") -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height

    def shifted(self, right: float, down: float) -> "Box":
        return self._replace(x=self.x + right, y=self.y + down)

    def grown(self, by: float) -> "Box":
        return Box(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


def lattice(first: Box, amount: int, columns: int, gap: float) -> list[Box]:
    """So many boxes like the first, row by row."""
    places = (divmod(number, columns) for number in range(amount))
    return [first.shifted(column * (first.width + gap), row * (first.height + gap)) for row, column in places]


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    body: Markup
    seats: Mapping[str, Box] = field(default_factory=dict)  # or squares: where the editor listens
    waiting: Mapping[str, Box] = field(default_factory=dict)  # guests without a seat


def rect(box: Box, style: str, radius: float | None = None) -> Markup:
    return tag("rect", x=box.x, y=box.y, width=box.width, height=box.height, rx=radius, class_=style)


def text(at: Point, words: str, size: float, style: str | None = None) -> Markup:
    """A line of text whose middle is at this height; centred, unless its style is `left` or `right`."""
    return tag("text", words, x=at[0], y=at[1] + 0.35 * size, font_size=size, class_=style)


def moved(to: Point, *contents: Content, scale: float = 1, turn: float = 0) -> Markup:
    steps = f"translate({number(to[0])} {number(to[1])})"
    if turn:
        steps += f"rotate({number(turn)})"
    if scale != 1:
        steps += f"scale({scale:.3g})"
    return tag("g", *contents, transform=steps)


def lines(ends: Iterable[tuple[Point, Point]], style: str) -> Markup:
    """Many lines as one element, which keeps large drawings small."""
    return _path((f"M{number(x)} {number(y)} {number(u)} {number(v)}" for (x, y), (u, v) in ends), style)


def blocks(boxes: Iterable[Box], style: str) -> Markup:
    """Many rectangles as one element."""
    return _path((f"M{number(x)} {number(y)}h{number(w)}v{number(h)}h-{number(w)}z" for x, y, w, h in boxes), style)


def _path(steps: Iterable[str], style: str) -> Markup:
    outline = "".join(steps)
    return tag("path", d=Markup(outline), class_=style) if outline else join()
