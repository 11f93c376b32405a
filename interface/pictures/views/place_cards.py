"""The `cards` view: place cards of 90 by 40 mm, to cut out and fold along the top."""

from collections.abc import Iterator

from seatwise.models.seating.rounds import round_title
from seatwise.pictures.handout import Entry, Handout, in_words
from seatwise.pictures.lettering import width_of
from seatwise.pictures.markup import Markup, join
from seatwise.pictures.shapes import Box, Drawing, blocks, lines, moved, text
from seatwise.pictures.views.names import LINE, fits, lines_of, written
from seatwise.pictures.views.parts import LEAST_SIZE, PORTRAIT, Page, dotted

WIDTH, FACE = 340, 150
ACROSS, DOWN = 2, 3  # on a page
SPAN = WIDTH - 40
MOST_NOTES = 4  # lines of traits
SIZES = (34, 30, 26, 22, 18, 15)


def place_cards(handout: Handout) -> Iterator[Page]:
    """In the order of the seats, so that each table's cards come together."""
    places, seated = handout.places, sorted(handout.seated.items())
    for start in range(0, len(seated), ACROSS * DOWN):
        some = seated[start : start + ACROSS * DOWN]
        corners = (divmod(number, ACROSS) for number in range(len(some)))
        cards = [Box(10 + WIDTH * column, 1 + 2 * FACE * row, WIDTH, 2 * FACE) for row, column in corners]
        ticks = [((x + at, y + FACE), (x + at + 12, y + FACE)) for x, y, _, _ in cards for at in (0, WIDTH - 12)]
        faces = (
            moved(card.centre, _card(handout, guest, dotted(round_title(handout.round), places[seat])))
            for card, (seat, guest) in zip(cards, some, strict=True)
        )
        bottom = cards[-1].y + 2 * FACE
        advice = dotted(
            "Draft" if handout.is_draft else None, "Cut along the lines, and fold between the marks", handout.subtitle
        )
        footer = text((PORTRAIT.width / 2, bottom + 10), advice, LEAST_SIZE, "muted")
        body = join(blocks(cards, "walls"), lines(ticks, "walls"), faces, footer)
        yield Page(Drawing(PORTRAIT.width, bottom + 19, body), PORTRAIT)


def _card(handout: Handout, guest: Entry, place: str) -> Markup:
    """About the middle of its fold. The back, which faces the waiter, has the traits."""
    traits = in_words(handout.traits, guest.values)
    return join(_face(guest.name, place), moved((0, 0), _face(guest.name, place, traits), turn=180))


def _face(name: str, place: str, traits: str = "") -> Markup:
    notes = [*lines_of(place, SPAN, most=2), *(lines_of(traits, SPAN, most=MOST_NOTES) if traits else ())]
    bottom = FACE - 10 - LINE * len(notes)
    box = Box(-SPAN / 2, 16, SPAN, bottom - 18)
    on_one_line = (size for size in SIZES[:3] if width_of(name, size) <= SPAN)
    size = next(on_one_line, None) or next((size for size in SIZES[2:] if fits(name, box, size)), LEAST_SIZE)
    small = (text((0, bottom + LINE * (i + 0.5)), line, LEAST_SIZE, "muted") for i, line in enumerate(notes))
    return join(written(name, box, size, most=int(box.height // LINE)), small)
