"""Writes the parts of views as one picture, each below the last."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from seatwise.pictures.formats import document
from seatwise.pictures.lettering import wrap
from seatwise.pictures.markup import Markup, join, tag
from seatwise.pictures.shapes import MARGIN, Drawing, lines, moved, text
from seatwise.pictures.views.headings import heading
from seatwise.pictures.views.parts import CELL_PADDING, NARROWEST, PORTRAIT, Block, Listing, Page, Part

GAP = 24
Strip = tuple[Markup, float]  # something that is drawn from the origin down, with its height


def as_svg(title: str, parts: Iterable[Part], style: Markup) -> str:
    parts = list(parts)
    width = max(
        part.drawing.width if isinstance(part, Page) else PORTRAIT.width if part.blocks else NARROWEST for part in parts
    )
    body, y = [], MARGIN
    for part in parts:
        drawing = part.drawing if isinstance(part, Page) else _listing(part, width)
        body.append(moved((MARGIN + (width - drawing.width) / 2, y), drawing.body))
        y += drawing.height + GAP
    return document(Drawing(width + 2 * MARGIN, y, join(tag("title", title), body)), style) + "\n"


def _listing(listing: Listing, width: float) -> Drawing:
    columns = max(1, int((width + GAP) // (max(sum(listing.widths), 190) + GAP)))
    each = (width + GAP) / columns - GAP
    head = [heading(listing.title, listing.subtitle, width)] if listing.title else []
    top, height = _stacked([*head, *(_row([note], [width], ["plain"], listing.size) for note in listing.notes)])
    strips = [strip for block in listing.blocks for strip in _strips(listing, block, each)]
    filled = [_stacked(column) for column in _balanced(strips, columns)]
    body = (moved((number * (each + GAP), height), markup) for number, (markup, _) in enumerate(filled))
    return Drawing(width, height + max((height for _, height in filled), default=0), join(top, body))


def _strips(listing: Listing, block: Block, width: float) -> Iterator[Strip]:
    """The parts of a block, between which a column may end."""
    size, widths = listing.size, [own * width / sum(listing.widths) for own in listing.widths]
    head = [_row([block.heading], [width / 1.1], ["place"], size + 2)] if block.heading else []
    head += [_row(listing.titles, widths, ["muted"] * len(widths), size)] if listing.titles else []
    rows = [_row(cells, widths, listing.styles, size, ruled=True) for cells in block.rows]
    foot = [*(_row([line], [width], ["muted"], size) for line in block.totals), (join(), 10.0)]
    if block.whole or len(rows) < 2:
        yield _stacked([*head, *rows, *foot])
    else:
        yield from (_stacked([*head, rows[0]]), *rows[1:-1], _stacked([rows[-1], *foot]))


def _row(cells: Sequence[str], widths: Sequence[float], styles: Sequence[str], size: int, ruled: bool = False) -> Strip:
    parts, depth, leading = [], 1, 1.25 * size
    for cell, x, width, style in zip(cells, accumulate(widths, initial=0.0), widths, styles, strict=False):
        span = (width - CELL_PADDING + 1) / (1.07 if style == "place" else 1)
        words = wrap(cell, span, size, len(cell) + 1) if cell else []
        look = {"place": "left bold", "muted": "left muted"}.get(style, "left")
        written = join(text((x, 2 + leading * (i + 0.5)), line, size, look) for i, line in enumerate(words))
        parts.append(tag("g", tag("title", cell), written) if len(words) > 1 else written)
        depth = max(depth, len(words))
    height = depth * leading + 5
    return join(parts, lines([((0, height), (sum(widths), height))], "faint") if ruled else None), height


def _stacked(strips: Sequence[Strip]) -> Strip:
    *tops, height = accumulate((height for _, height in strips), initial=0.0)
    return join(moved((0, y), markup) if y else markup for (markup, _), y in zip(strips, tops, strict=True)), height


def _balanced(strips: Sequence[Strip], columns: int) -> list[list[Strip]]:
    """Each goes to the column in which its middle falls, were all cut from one length."""
    *tops, total = accumulate((height for _, height in strips), initial=0.0)
    filled: dict[int, list[Strip]] = {}
    for strip, top in zip(strips, tops, strict=True):
        filled.setdefault(math.floor(columns * (top + strip[1] / 2) / total), []).append(strip)
    return list(filled.values())
