"""What a view is made of: pages that are drawn, and listings that flow from page to page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from seatwise.pictures.lettering import longest_word, width_of
from seatwise.pictures.shapes import Drawing

LEAST_SIZE = 12  # of any text, in pixels: 9 pt
CELL_PADDING = 10
NARROWEST = 440  # of a page with a small diagram
_WIDEST = {"name": 250, "place": 180, "plain": 200, "prose": 700}  # of a column; longer text wraps


class Paper(NamedTuple):
    """The part of a sheet that may be drawn on, in pixels."""

    width: float
    height: float


# Stretched to the width of A4 or of Letter, within margins of 12 mm, each fits on one page and none shrinks.
PORTRAIT, LANDSCAPE = Paper(700, 920), Paper(960, 645)
ENDLESS = Paper(1100, float("inf"))  # an SVG file has no pages


class Page(NamedTuple):
    drawing: Drawing
    paper: Paper
    is_new: bool = True  # or else it follows on the page that has been begun


@dataclass(frozen=True)
class Block:
    """Rows under a heading, with lines of totals after them."""

    heading: str
    rows: Sequence[Sequence[str]]
    totals: Sequence[str] = ()
    whole: bool = False  # kept on one page


@dataclass(frozen=True)
class Listing:
    """Blocks that flow through as many columns as fit."""

    title: str  # with one, it starts a new page
    subtitle: str
    styles: Sequence[str]  # of each cell of a row: name, place, plain or prose
    blocks: Sequence[Block]
    notes: Sequence[str] = ()  # before the blocks
    titles: Sequence[str] = ()  # of the cells, at the head of each block
    size: int = 13

    @cached_property
    def widths(self) -> list[float]:
        """Of the cells: enough for the longest word, and for all but the longest few texts."""
        rows = [row for block in self.blocks for row in block.rows] + ([self.titles] if self.titles else [])
        widths: list[float] = []
        for style, cells in zip(self.styles, zip(*rows, strict=True), strict=False):
            needed = max(usual(width_of(c, self.size) for c in cells), *(longest_word(c, self.size) for c in cells))
            most = _WIDEST[style] - (sum(widths) + CELL_PADDING if style == "prose" else 0)  # it takes what is left
            widths.append(min(needed * (1.08 if style == "place" else 1), most) + CELL_PADDING)
        return widths


Part = Page | Listing


def usual(amounts: Iterable[float]) -> float:
    """What nine in ten do not exceed."""
    ordered = sorted(amounts)
    return ordered[len(ordered) * 9 // 10] if ordered else 0


def dotted(*phrases: str | None) -> str:
    return " · ".join(filter(None, phrases))
