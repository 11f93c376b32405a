"""The `itinerary` view: a card for each guest, with where they sit in each round, to be read at arm's length."""

import math
from collections.abc import Iterator, Sequence

from seatwise.models.seating.rounds import round_title
from seatwise.pictures.handout import Handout, itineraries
from seatwise.pictures.lettering import width_of
from seatwise.pictures.markup import Markup, join
from seatwise.pictures.shapes import Box, Drawing, blocks, lines, moved, text
from seatwise.pictures.views.names import fits, written
from seatwise.pictures.views.parts import LEAST_SIZE, PORTRAIT, Page, dotted

WIDTH, PADDING = 340, 18
SPAN = WIDTH - 2 * PADDING
HEADING, ROW = 68, 44  # heights
MOST_ROWS = 18  # on one card
NAME_SIZES, ROUND_SIZES, PLACE_SIZES = (30, 26, 22, 18, 15), (20, 17, 14), (32, 28, 24, 20, 17, 14)


def itinerary_cards(handouts: Sequence[Handout]) -> Iterator[Page]:
    """In the order of the list."""
    titles = [round_title(handout.round) or "Your place" for handout in handouts]
    rows = min(len(titles), MOST_ROWS)
    cards = [
        _card(guest.name, list(zip(titles, places, strict=True))[first : first + rows])
        for guest, places in itineraries(handouts)
        for first in range(0, len(titles), rows)
    ]
    height = HEADING + ROW * rows + PADDING / 2
    each = 2 * math.floor((PORTRAIT.height - 20) / height)
    remark = next((handout.subtitle for handout in handouts if handout.remark), None)
    advice = dotted("Draft" if handouts[0].is_draft else None, "Cut along the lines", remark)
    for start in range(0, len(cards), each):
        some = cards[start : start + each]
        boxes = [
            Box(10 + WIDTH * (number % 2), 1 + height * (number // 2), WIDTH, height) for number in range(len(some))
        ]
        bottom = boxes[-1].y + height
        faces = (moved((box.x + PADDING, box.y), card) for box, card in zip(boxes, some, strict=True))
        body = join(blocks(boxes, "walls"), faces, text((PORTRAIT.width / 2, bottom + 10), advice, LEAST_SIZE, "muted"))
        yield Page(Drawing(PORTRAIT.width, bottom + 19, body), PORTRAIT)


def _card(name: str, rows: Sequence[tuple[str, str]]) -> Markup:
    parts = [_largest(name, Box(0, 6, SPAN, HEADING - 10), NAME_SIZES, "bold")]
    left = min(SPAN / 2, max(width_of(title, ROUND_SIZES[0]) for title, _ in rows) + 4)
    for number, (title, place) in enumerate(rows):
        top = HEADING + ROW * number
        parts.append(lines([((0, top), (SPAN, top))], "faint"))
        parts.append(_largest(title, Box(0, top + 1, left, ROW - 2), ROUND_SIZES, "left muted"))
        parts.append(
            _largest(place or "–", Box(left + 8, top + 1, SPAN - left - 8, ROW - 2), PLACE_SIZES, "right bold")
        )
    return join(parts)


def _largest(words: str, box: Box, sizes: Sequence[int], style: str) -> Markup:
    spare = box.width / 11 if "bold" in style else 0  # bold letters are wider
    box = box._replace(x=box.x + spare * (1 if "right" in style else 0.5), width=box.width - spare)
    size = next((size for size in sizes if fits(words, box, size)), LEAST_SIZE)
    return written(words, box, size, style, most=max(1, int(box.height / size / 1.17)))
