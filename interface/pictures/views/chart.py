"""The `chart` view: each room with every name whole, on as many pages as that takes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from seatwise.pictures.areas import Area, are_small, areas_of
from seatwise.pictures.handout import Handout
from seatwise.pictures.markup import join
from seatwise.pictures.scene import Scene
from seatwise.pictures.shapes import Drawing, moved
from seatwise.pictures.views.desks import desks, tiles
from seatwise.pictures.views.drawing import PieceDrawer
from seatwise.pictures.views.headings import heading
from seatwise.pictures.views.names import usual_span
from seatwise.pictures.views.paging import Paging
from seatwise.pictures.views.parts import Page, Paper, dotted
from seatwise.pictures.views.pieces import Piece
from seatwise.pictures.views.table_charts import Setting

EDGE = 4  # outlines lie partly outside their shapes


def chart(handout: Handout, papers: Sequence[Paper], marked: Scene | None = None) -> Iterator[Page]:
    """Each room is on whichever of the papers suits it best. Only a report passes the faults to be `marked`."""
    areas, drawer = list(areas_of(handout.layout)), PieceDrawer(handout, marked)
    for group in [areas] if are_small(areas) else [[area] for area in areas]:
        name = group[0].name if len(group) == 1 else ""
        ways = []
        for paper in papers:
            _, headroom = heading(handout.title, dotted(name, "sheet 100 of 100", handout.remark), paper.width)
            room = Paper(paper.width - 2 * EDGE, paper.height - headroom - EDGE)
            for lines in (2, 1) if any(area.points for area in group) else (2,):
                ways.append((Paging.of(_pieces(handout, group, room, lines), room), paper))
        paging, paper = min(ways, key=lambda way: way[0].cost)
        for number, page in enumerate(paging.pages, 1):
            sheet = f"sheet {number} of {len(paging.pages)}" if len(paging.pages) > 1 else ""
            width = paging.room.width + 2 * EDGE
            head, top = heading(handout.title, dotted(name, sheet, handout.remark), width)
            body, height = drawer.page(paging, page)
            yield Page(Drawing(width, top + height + EDGE, join(head, moved((EDGE, top), body))), paper)


def _pieces(handout: Handout, areas: Sequence[Area], room: Paper, lines: int) -> list[Piece]:
    """With most names on desks in so many lines."""
    pieces: list[Piece] = []
    for area in areas:
        prefix = area.name if len(areas) > 1 else ""
        if area.tables:
            pieces += _tables(handout, area, room, prefix)
        else:
            names = [handout.seated[seat].name if seat in handout.seated else "" for seat in area.seats]
            spots = desks(area, _labels(handout, area), names, lines, figures=bool(handout.crew))
            pieces += tiles(spots, room, area.has_front and not handout.crew, prefix)
    return [piece.turned() for piece in reversed(pieces)] if handout.turned else pieces


def _names(handout: Handout, seats: Sequence[int]) -> list[str]:
    return [handout.seated[seat].name for seat in seats if seat in handout.seated]


def _tables(handout: Handout, area: Area, room: Paper, prefix: str) -> Iterator[Piece]:
    everyone = _names(handout, area.seats)
    narrow, wide = usual_span(everyone, 2), usual_span(everyone, 1)
    for table in area.tables:
        named = table._replace(name="/".join(filter(None, [prefix, table.name])))
        for piece in Setting(named, _names(handout, table.seats), narrow, wide).pieces(room):
            yield replace(piece, alone=area.has_top_table and table is area.tables[0] and not piece.compromise)


def _labels(handout: Handout, area: Area) -> list[str]:
    room = handout.layout.room
    regions = room.attributes.get("region")
    return [dotted(area.local(room.seats[seat]), regions[seat] if regions else None) for seat in area.seats]
