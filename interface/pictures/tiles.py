"""Draws a core Model as a tile for each variable: its value, or its domain if it has none yet."""

import re
from collections.abc import Sequence
from dataclasses import replace

from seatwise.models.common.errors import listing
from seatwise.models.core import Model
from seatwise.pictures.lettering import clip, width_of
from seatwise.pictures.markup import Markup, join
from seatwise.pictures.scene import Scene, marks
from seatwise.pictures.shapes import MARGIN, Box, Drawing, rect, text

MOST_TILES = 400
HEIGHT, GAP, WIDEST, ROW = 42, 6, 110, 720


def draw_tiles(model: Model, scene: Scene) -> Drawing:
    decisions = [x for x in model.variables if not x.helper]
    values = scene.solution or {}
    shown = {x.name: str(values.get(x.name, domain_text(x.domain))) for x in decisions[:MOST_TILES]}
    span = min(WIDEST, max([30, *(max(width_of(name, 9), width_of(value, 12)) for name, value in shown.items())]))
    width = round(span + 13)
    places = _grid(list(shown)) or [divmod(i, ROW // (width + GAP)) for i in range(len(shown))]
    boxes = {
        name: Box(MARGIN + c * (width + GAP), MARGIN + r * (HEIGHT + GAP), width, HEIGHT)
        for name, (r, c) in zip(shown, places, strict=True)
    }
    tiles = [_tile(box, name, shown[name], name in values) for name, box in boxes.items()]
    right = max((box.x + width for box in boxes.values()), default=0) + MARGIN
    bottom = max((box.y + HEIGHT for box in boxes.values()), default=0) + MARGIN
    if left_out := len(decisions) - len(shown):
        tiles.append(text((MARGIN, bottom), f"and {left_out:,} more", 11, "muted left"))
        bottom += MARGIN
    at_fault = [replace(violation, seats=violation.guests) for violation in scene.violations]
    body = join(tiles, marks(replace(scene, violations=at_fault), boxes))
    return Drawing(right, bottom, body)


def domain_text(domain: Sequence[int]) -> str:
    if isinstance(domain, range) and len(domain) > 2:
        return f"{domain[0]}…{domain[-1]}"
    return listing(domain, 6, "or") or "none"


def _tile(box: Box, name: str, value: str, decided: bool) -> Markup:
    x, span = box.centre[0], box.width - 6
    size = 17 if decided and width_of(value, 17) <= span else 12
    return join(
        rect(box, "card" if decided else "empty", 6),
        text((x, box.y + 10), clip(name, span, 9), 9, "muted"),
        text((x, box.y + 27), clip(value, span, size), size, None if decided else "muted"),
    )


def _grid(names: list[str]) -> list[tuple[int, int]] | None:
    """Rows and columns, if the names have two indices (r1c2, x[1][2], x12) that fill a rectangle."""
    for index in (r"[0-9]{1,9}", r"[0-9]"):
        pairs = [tuple(map(int, re.findall(index, name))) for name in names]
        if names and all(len(pair) == 2 for pair in pairs):
            rows, columns = (sorted(set(axis)) for axis in zip(*pairs, strict=True))
            if len(rows) * len(columns) == len(set(pairs)) == len(names):
                return [(rows.index(r), columns.index(c)) for r, c in pairs]
    return None
