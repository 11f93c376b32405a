"""The rooms of a layout, as every picture sees them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from seatwise.models.common.bits import members
from seatwise.models.seating.room import Point, Room, Table
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures.scatter import graph_positions
from seatwise.pictures.theme import tint

if TYPE_CHECKING:
    from seatwise.models.seating.room.floor_plan import FloorPlan, Item

SMALL = 12  # seats; if no room has more, the rooms share pages


class Area(NamedTuple):
    """A room: a floor plan, tables, or seats that stand at points."""

    name: str  # empty if it is the only one
    seats: Sequence[int]
    tables: Sequence[Table] = ()
    points: Sequence[Point] = ()
    on_grid: bool = False
    has_front: bool = False
    plan: "FloorPlan | None" = None

    def items(self) -> "Iterator[tuple[Item, Sequence[int]]]":
        """Those of its floor plan, each with its seats."""
        start = 0
        for item in self.plan.items if self.plan else ():
            yield item, self.seats[start : (start := start + len(item.chairs))]

    def number(self, room: Room, seat: int) -> str:
        """On a floor plan, what is left of a seat's name once its table or row is known. An open table has none."""
        name, after = room.seats[seat], bisect_right(self.tables, seat, key=lambda table: table.seats.start)
        if after and seat in (table := self.tables[after - 1]).seats:
            return "" if table.shape == "open" else name.rpartition(".")[2]
        return room.in_row[seat]

    @property
    def has_top_table(self) -> bool:
        """It is first, faces the others, and stands alone."""
        shapes = [table.shape for table in self.tables[:2]]
        return shapes[:1] == ["row"] and shapes[1:] != ["row"]

    def heading(self, room: Room, seat: int, by_row: bool = True) -> str:
        """The room, and the table or the row, of a seat."""
        section, table, row = (
            room.attributes[key][seat] if key in room.attributes else None for key in ("section", "table", "row")
        )
        return " · ".join(filter(None, [self.name, section, table or (f"Row {row}" if row and by_row else "")]))

    def local(self, name: str) -> str:
        """Of a seat, a row or a table, without the name of the room."""
        return name.removeprefix(f"{self.name}/") if self.name else name


def areas_of(layout: Layout) -> Iterator[Area]:
    room = layout.room
    if layout.rooms:
        start = 0
        for name, part in layout.rooms.items():
            yield _area(name, part, start)
            start += len(part.room.seats)
    elif layout.positions and room.positions and all(room.attributes.get("room", [None])):
        for name, seats in room.groups("room").items():
            points = [room.positions[seat] for seat in members(seats)]
            yield Area(name, members(seats), points=points, has_front=_is_in_rows(room))
    else:
        yield _area("", layout, 0)


def region_tints(room: Room) -> dict[str, str]:
    """Regions of one name have one tint, in whichever rooms they are. Guests take theirs from the other end."""
    regions = dict.fromkeys(filter(None, room.attributes.get("region", ())))
    return {region: tint(-1 - number) for number, region in enumerate(regions)}


def are_small(areas: Sequence[Area]) -> bool:
    return len(areas) > 1 and all(len(area.seats) <= SMALL and not area.plan for area in areas)


def _is_in_rows(room: Room) -> bool:
    """Desks that only have positions, as in an office, face no front."""
    return "behind" in room.relations and "row" in room.attributes


def _area(name: str, layout: Layout, start: int) -> Area:
    room = layout.room
    seats = range(start, start + len(room.seats))
    if layout.ring:
        return Area(name, seats, [Table("", "round", seats)])
    if layout.tables or layout.floor_plan:
        tables = [table._replace(seats=seats[table.seats.start : table.seats.stop]) for table in room.tables]
        return Area(name, seats, tables, plan=layout.floor_plan)
    if layout.seats:
        points = room.positions or graph_positions(len(seats), room.pairs())
        return Area(name, seats, points=points, has_front=_is_in_rows(room))
    return Area(name, seats, points=room.positions or (), on_grid=True, has_front=True)
