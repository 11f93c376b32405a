"""Draws the pieces of a chart, once their places are settled."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from seatwise.models.common.bits import members
from seatwise.pictures import glyphs
from seatwise.pictures.areas import region_tints
from seatwise.pictures.cards import FIGURE
from seatwise.pictures.handout import Handout, in_words
from seatwise.pictures.lettering import clip
from seatwise.pictures.links import icons
from seatwise.pictures.markup import Content, Markup, join, tag
from seatwise.pictures.scene import MOST_WISHES, Scene, marks
from seatwise.pictures.shapes import Box, lines, moved, rect, text
from seatwise.pictures.views.desks import PADDING
from seatwise.pictures.views.names import LINE, covered_by, depth_of, fits, written
from seatwise.pictures.views.paging import Paging, Row
from seatwise.pictures.views.parts import LEAST_SIZE
from seatwise.pictures.views.pieces import CHAIR, TITLE_SIZE, Piece, Spot

LARGER = (18, 16, 14)  # font sizes, for desks that a few long names have made roomy


class PieceDrawer:
    def __init__(self, handout: Handout, marked: Scene | None) -> None:
        self.handout, self.room = handout, handout.layout.room
        self.marked = replace(marked, unmet=()) if marked and len(marked.unmet) > MOST_WISHES else marked
        tints, regions = region_tints(self.room), self.room.attributes.get("region", ())
        self.tints = {seat: tints[region] for seat, region in enumerate(regions) if region}

    def page(self, paging: Paging, rows: Sequence[Row]) -> tuple[Markup, float]:
        """With its height."""
        parts, bottom = [], 0.0
        boxes: dict[str, Box] = {}
        for piece, (x, y) in paging.placed(rows):
            top = y + piece.headroom
            parts += [moved((x, y), _caption(piece)), moved((x, top), self._piece(piece))]
            if self.marked:
                boxes |= {self.room.seats[spot.seat]: self._outline(spot).shifted(x, top) for spot in piece.spots}
            bottom = max(bottom, top + piece.height)
        body = moved((0, 0), parts, marks(self.marked, boxes, LEAST_SIZE) if self.marked else None, scale=paging.scale)
        return join(glyphs.definitions() if self.handout.crew else None, body), bottom * paging.scale

    def _outline(self, spot: Spot) -> Box:
        """Round a desk, or else a chair with its name."""
        if not spot.chair:
            return spot.box
        boxes = [Box.around(spot.chair, 2 * CHAIR, 2 * CHAIR)]
        if guest := self.handout.seated.get(spot.seat):
            boxes.append(covered_by(guest.name, _by_the_chair(spot, guest.name), spot.align))
        return Box.covering(boxes).grown(1)

    def _piece(self, piece: Piece) -> Iterator[Content]:
        for box, radius, words, span in piece.shapes:
            yield rect(box, "table", radius)
            yield words and written(words, Box.around(box.centre, span, box.height), TITLE_SIZE, "bold")
        if not piece.desks:
            yield map(self._chair, piece.spots)
        elif self.handout.crew:
            yield self._ferry(piece.spots)
        else:
            yield self._desks(piece.spots)

    def _chair(self, spot: Spot) -> Iterator[Markup]:
        guest = self.handout.seated.get(spot.seat)
        if spot.chair:
            yield tag("circle", cx=spot.chair[0], cy=spot.chair[1], r=CHAIR, class_="card" if guest else "empty")
            yield text(spot.chair, spot.label, LEAST_SIZE, "muted")
        if guest:
            yield written(guest.name, _by_the_chair(spot, guest.name), LEAST_SIZE, spot.align)

    def _desk(self, spot: Spot) -> Markup:
        x, y, width, _ = spot.box
        style = f"{'card' if spot.seat in self.handout.seated else 'empty'} {self.tints.get(spot.seat, '')}".strip()
        label = clip(spot.label, width - 2 * PADDING, LEAST_SIZE)
        return join(rect(spot.box, style, 5), text((x + PADDING, y + 10), label, LEAST_SIZE, "muted left"))

    def _desks(self, spots: Sequence[Spot]) -> Iterator[Content]:
        seated = self.handout.seated
        names = [(seated[s.seat].name, _below(s.box, LINE)) for s in spots if s.seat in seated]
        roomy = (size for size in LARGER if sum(fits(*name, size) for name in names) >= 0.8 * len(names))
        usual = next(roomy, LEAST_SIZE)
        yield map(self._desk, spots)
        for name, box in names:
            yield written(name, box, next((s for s in LARGER if s <= usual and fits(name, box, s)), LEAST_SIZE))

    def _ferry(self, spots: Sequence[Spot]) -> Iterator[Content]:
        """Each guest as a figure, and between neighbours what they share."""
        handout, crew = self.handout, self.handout.crew
        assert crew
        centres = {spot.seat: spot.box.centre for spot in spots}
        guests = {seat: crew.index[handout.seated[seat].name] for seat in centres if seat in handout.seated}
        pairs = [(a, b) for a in guests for b in members(self.room.related()[a]) if a < b and b in guests]
        links = [(a, b, common) for a, b in pairs if (common := crew.common(guests[a], guests[b], list(crew.values)))]
        yield lines(((centres[a], centres[b]) for a, b, _ in links), "shared")
        yield map(self._desk, spots)
        for spot in spots:
            if guest := handout.seated.get(spot.seat):
                figure = glyphs.figure((centres[spot.seat][0] + 4, spot.box.y + 43), crew, guests[spot.seat])
                yield tag("g", tag("title", in_words(handout.traits, guest.values)), figure)
                yield written(guest.name, _below(spot.box, FIGURE + 6))
        for a, b, common in links:
            (x, y), (u, v) = ends = centres[a], centres[b]
            yield icons(((x + u) / 2, (y + v) / 2), ends, [(t, min(crew.values[t][guests[a]])) for t in common])


def _by_the_chair(spot: Spot, name: str) -> Box:
    """A name above or below its chair may need fewer lines than it was given."""
    if spot.align or not spot.chair:
        return spot.box
    spare = spot.box.height - depth_of([name], spot.box.width)
    return spot.box.shifted(0, spare / 2 if spot.box.y < spot.chair[1] else -spare / 2)


def _below(desk: Box, taken: float) -> Box:
    """What is left of a desk for the name."""
    x, y, width, height = desk.grown(-PADDING)
    return Box(x, y + taken, width, height - taken)


def _caption(piece: Piece) -> Iterator[Markup]:
    if piece.caption:
        box = Box.around((piece.width / 2, piece.headroom / 2 - 3), piece.width / 1.1, piece.headroom)
        yield written(piece.caption, box, TITLE_SIZE, "bold")
    if piece.share and piece.width > 300:  # a small map of where this is in the room
        whole, (x, y, width, height) = Box(piece.width - 33, 1, 32, 18), piece.share
        yield rect(Box(whole.x + 32 * x, whole.y + 18 * y, max(1, 32 * width), max(1, 18 * height)), "line")
        yield rect(whole, "walls")
