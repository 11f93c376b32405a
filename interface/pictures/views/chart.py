"""The `chart` view: each room with every name whole, on as many pages as that takes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from seatwise.pictures.areas import Area, are_small, areas_of
from seatwise.pictures.handout import Handout
from seatwise.pictures.lettering import width_of
from seatwise.pictures.markup import join
from seatwise.pictures.scene import Scene
from seatwise.pictures.shapes import Drawing, moved
from seatwise.pictures.views.desks import desks, tiles
from seatwise.pictures.views.drawing import PieceDrawer
from seatwise.pictures.views.headings import heading
from seatwise.pictures.views.lists import by_place
from seatwise.pictures.views.names import depth_of, least_span, usual_span
from seatwise.pictures.views.paging import Paging
from seatwise.pictures.views.parts import LEAST_SIZE, Page, Paper, Part, dotted
from seatwise.pictures.views.pieces import Piece, title_width
from seatwise.pictures.views.table_charts import Setting

EDGE = 4  # outlines lie partly outside their shapes


def chart(handout: Handout, papers: Sequence[Paper], marked: Scene | None = None) -> Iterator[Part]:
    """Each room is on whichever of the papers suits it best. Only a report passes the faults to be `marked`."""
    areas, drawer = list(areas_of(handout.layout)), PieceDrawer(handout, marked)
    for group in [areas] if are_small(areas) else [[area] for area in areas]:
        if group[0].plan:
            yield from _floor_plan(handout, group[0], papers, drawer.marked)
            continue
        name = group[0].name if len(group) == 1 else ""
        ways = []
        for paper in papers:
            _, headroom = heading(handout.title, dotted(name, "sheet 100 of 100", handout.subtitle), paper.width)
            room = Paper(paper.width - 2 * EDGE, paper.height - headroom - EDGE)
            for lines in (2, 1) if any(area.points for area in group) else (2,):
                ways.append((Paging.of(_pieces(handout, group, room, lines), room), paper))
        paging, paper = min(ways, key=lambda way: way[0].cost)
        for number, page in enumerate(paging.pages, 1):
            sheet = f"sheet {number} of {len(paging.pages)}" if len(paging.pages) > 1 else ""
            width = paging.room.width + 2 * EDGE
            head, top = heading(handout.title, dotted(name, sheet, handout.subtitle), width)
            body, height = drawer.page(paging, page)
            yield Page(Drawing(width, top + height + EDGE, join(head, moved((EDGE, top), body))), paper)


def _floor_plan(handout: Handout, area: Area, papers: Sequence[Paper], marked: Scene | None) -> Iterator[Part]:
    from seatwise.pictures.views.floor_plans import sketch

    ways = []
    for paper in papers:
        head, top = heading(handout.title, dotted(area.name, handout.subtitle), paper.width)
        drawn = sketch(handout, area, Paper(paper.width, min(paper.height - top, 1.5 * paper.width)), marked)
        body = join(head, moved(((paper.width - drawn.width) / 2, top), drawn.body))
        ways.append((drawn.has_names, drawn.scale, Page(Drawing(paper.width, top + drawn.height, body), paper)))
    has_names, _, page = max(ways, key=lambda way: way[:2])
    yield page
    if not has_names and _names(handout, area.seats):
        nameless = {seat: guest._replace(values=()) for seat, guest in handout.seated.items()}
        yield from by_place(replace(handout, traits=(), seated=nameless), area)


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
    titles = {table: "/".join(filter(None, [prefix, table.name])) for table in area.tables}
    alike = defaultdict(list)
    for table in area.tables:
        alike[table.shape, len(table.seats)].append(table)
    samples = {  # like tables are drawn alike, with room for the longest names that any of them has
        kind: (
            _longest([name for table in tables for name in _names(handout, table.seats)], narrow),
            max(map(titles.__getitem__, tables), key=title_width),
        )
        for kind, tables in alike.items()
    }
    for table in area.tables:
        names, title = samples[table.shape, len(table.seats)]
        for piece in Setting(table._replace(name=titles[table]), names, title, narrow, wide).pieces(room):
            yield replace(piece, alone=area.has_top_table and table is area.tables[0] and not piece.compromise)


def _longest(names: Sequence[str], span: float) -> list[str]:
    """Those that need the most room, by each measure."""
    measures: list[Callable[[str], float]] = [
        lambda name: least_span([name]),
        lambda name: width_of(name, LEAST_SIZE),
        lambda name: depth_of([name], span),
    ]
    return [max(names, key=measure) for measure in measures] if names else []


def _labels(handout: Handout, area: Area) -> list[str]:
    room = handout.layout.room
    regions = room.attributes.get("region")
    return [dotted(area.local(room.seats[seat]), regions[seat] if regions else None) for seat in area.seats]
