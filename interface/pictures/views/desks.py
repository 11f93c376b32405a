"""Seats that stand at points, as desks. A room too large for a page is cut along its rows and columns."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from seatwise.pictures.areas import Area
from seatwise.pictures.cards import FIGURE
from seatwise.pictures.lettering import width_of
from seatwise.pictures.scatter import spread_clear
from seatwise.pictures.shapes import Box
from seatwise.pictures.views.names import LINE, WIDEST, depth_of, least_span, usual_span
from seatwise.pictures.views.parts import LEAST_SIZE, Paper, usual
from seatwise.pictures.views.pieces import Piece, Shape, Spot

PADDING = 4  # inside a desk
AISLE = 22  # the breadth of a row or a column that has no seats
FRONT = 22  # the height of the bar that marks it
HEADROOM = 60  # for that bar and a caption
Stretch = tuple[float, float]  # a start and a length


def desks(area: Area, labels: Sequence[str], names: Sequence[str], lines: int, figures: bool) -> list[Spot]:
    """Wide enough for most names to take so many lines. On a plain grid, a long name widens only its own column."""
    given = list(filter(None, names))
    label = min(WIDEST, max(width_of(label, LEAST_SIZE) for label in labels) + 1)
    span = max(usual_span(given, lines), usual(least_span([name]) for name in given), label, 56 * figures)
    (across, down), above = ((48, 44), FIGURE + 6) if figures else ((5, 7), LINE)
    is_plain = area.on_grid and all(x == int(x) for x, _ in area.points)
    places = area.points if is_plain else [(0, 0)] * len(names)

    spans: dict[float, float] = {}
    for (x, _), name in zip(places, names, strict=True):
        spans[x] = max(spans.get(x, span), least_span([name]))
    depths: dict[float, float] = {}
    depth = max(LINE, usual(depth_of([name], span) for name in given))
    for (x, y), name in zip(places, names, strict=True):
        depths[y] = max(depths.get(y, depth), depth_of([name], spans[x]))

    columns = _end_to_end({x: span + 2 * PADDING for x, span in spans.items()}, across)
    rows = _end_to_end({y: above + depth + 2 * PADDING for y, depth in depths.items()}, down)
    boxes = [Box(columns[x][0], rows[y][0], columns[x][1], rows[y][1]) for x, y in places]
    if not is_plain:
        pitch = boxes[0].width + across, boxes[0].height + down
        on_grid = ((x * pitch[0], y * pitch[1]) for x, y in area.points)
        at = on_grid if area.on_grid else spread_clear(area.points, pitch)
        boxes = [boxes[0].shifted(*point) for point in at]
    return list(map(Spot, area.seats, labels, boxes))


def tiles(spots: Sequence[Spot], room: Paper, has_front: bool, caption: str) -> Iterator[Piece]:
    """The desks in as few pieces as fit, row by row."""
    boxes = [spot.box for spot in spots]
    whole = Box.covering(boxes)
    columns = _bands([(box.x, box.width) for box in boxes], math.inf if math.isinf(room.height) else room.width)
    rows = _bands([(box.y, box.height) for box in boxes], room.height - HEADROOM)
    cut: dict[tuple[int, int], list[Spot]] = defaultdict(list)
    for spot, row, column in zip(spots, rows, columns, strict=True):
        cut[row, column].append(spot)
    for (row, _), own in sorted(cut.items()):
        x, y, width, height = Box.covering([spot.box for spot in own])
        is_marked = has_front and row == 0 and whole.height > boxes[0].height
        front = [Shape(Box(x, y - FRONT - 8, width, FRONT), 4, "Front", max(width, 60))] if is_marked else []
        if len(cut) == 1:
            yield replace(Piece.around(own, front, caption), desks=True)
            continue
        extent = " to ".join(dict.fromkeys(spot.label.partition(" · ")[0][:20] for spot in (own[0], own[-1])))
        corner = (x - whole.x) / whole.width, (y - whole.y) / whole.height
        share = Box(*corner, width / whole.width, height / whole.height)
        piece = Piece.around(own, front, f"{caption[:30]} {extent}".strip())
        yield replace(piece, desks=True, alone=True, share=share, compromise=1)


def _end_to_end(lengths: Mapping[float, float], gap: float) -> dict[float, Stretch]:
    """Where each row or column lies."""
    numbers = range(int(min(lengths)), int(max(lengths)) + 1)
    starts = accumulate((lengths.get(number, AISLE) + gap for number in numbers), initial=0.0)
    return {
        number: (start, lengths[number]) for number, start in zip(numbers, starts, strict=False) if number in lengths
    }


def _bands(stretches: Sequence[Stretch], room: float) -> list[int]:
    """The band that each is in: as few bands as fit, and the broadest as narrow as it can be."""
    ordered = sorted(set(stretches))

    def within(breadth: float) -> dict[Stretch, int]:
        band, begun, bands = 0, ordered[0][0], {}
        for start, length in ordered:
            if start + length - begun > breadth and start > begun:
                band, begun = band + 1, start
            bands[start, length] = band
        return bands

    bands = within(room)
    if last := bands[ordered[-1]]:
        bands = within(bisect_left(range(int(room) + 1), True, key=lambda b: within(b)[ordered[-1]] <= last))
    return [bands[stretch] for stretch in stretches]
