"""The rooms of a layout, as every picture sees them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from seatwise.models.common.bits import members
from seatwise.models.seating.room import Point, Room, Table
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures.scatter import graph_positions
from seatwise.pictures.theme import tint

SMALL = 12  # seats; if no room has more, the rooms share pages


class Area(NamedTuple):
    """A room: either tables, or seats that stand at points."""

    name: str  # empty if it is the only one
    seats: Sequence[int]
    tables: Sequence[Table] = ()
    points: Sequence[Point] = ()
    on_grid: bool = False
    has_front: bool = False

    @property
    def has_top_table(self) -> bool:
        """It is first, faces the others, and stands alone."""
        shapes = [table.shape for table in self.tables[:2]]
        return shapes[:1] == ["row"] and shapes[1:] != ["row"]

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
            yield Area(name, members(seats), points=points, has_front="behind" in room.relations)
    else:
        yield _area("", layout, 0)


def region_tints(room: Room) -> dict[str, str]:
    """Regions of one name have one tint, in whichever rooms they are. Guests take theirs from the other end."""
    regions = dict.fromkeys(filter(None, room.attributes.get("region", ())))
    return {region: tint(-1 - number) for number, region in enumerate(regions)}


def are_small(areas: Sequence[Area]) -> bool:
    return len(areas) > 1 and all(len(area.seats) <= SMALL for area in areas)


def _area(name: str, layout: Layout, start: int) -> Area:
    room = layout.room
    seats = range(start, start + len(room.seats))
    if layout.ring:
        return Area(name, seats, [Table("", "round", seats)])
    if layout.tables:
        return Area(name, seats, [t._replace(seats=seats[t.seats.start : t.seats.stop]) for t in room.tables])
    if layout.seats:
        points = room.positions or graph_positions(len(seats), room.pairs())
        return Area(name, seats, points=points, has_front="behind" in room.relations)
    return Area(name, seats, points=room.positions or (), on_grid=True, has_front=True)
