"""A layout as the user declares it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import (
    WHOLE,
    FrozenDict,
    Number,
    Picture,
    Text,
    Texts,
    as_text,
    fold,
    is_list,
    names_a_file,
)
from seatwise.models.common.value import Value
from seatwise.models.formats.doubts import asking
from seatwise.models.seating.room import Room
from seatwise.models.seating.room.forms import grid_room, named_room, ring_room, several_rooms, tables_room
from seatwise.models.seating.room.traits import SeatTraits, with_traits

Size = Annotated[int, Field(ge=1, le=limits.SEATS), WHOLE]
FORMS = ("grid", "map", "ring", "tables", "seats", "rooms")


class Tables(Value):
    """Tables of one size and shape: one with a `name`, several with `names`, or `count` that are numbered."""

    seats: Size
    shape: Literal["round", "long", "row", "open"] = "round"
    count: Size = 1
    name: Text | None = None
    names: Texts | None = None

    @model_validator(mode="after")
    def _has_two_sides(self) -> Self:
        if self.shape == "long" and self.seats % 2:
            raise InputError("a long table has two equal sides; give it an even number of seats", ("seats",))
        return self

    @model_validator(mode="after")
    def _names_each_table(self) -> Self:
        if self.name is not None and self.names is not None:
            raise InputError("give `name` or `names`, not both", ("name",))
        if self.names == ():
            raise InputError("this list is empty; name a table or remove it", ("names",))
        if self.count not in (1, len(self.each)):
            cause = f"{self.count} tables need {self.count} names; list them under `names`, or remove `count`"
            raise InputError(cause, ("count",))
        return self

    @property
    def each(self) -> Sequence[str | None]:
        """The name of each table, if it has one."""
        return self.names or ([self.name] if self.name else [None] * self.count)


class Layout(Value, Displayable):
    """The seats of a room, or of several: one of `grid`, `map`, `ring`, `tables`, `seats` and `rooms`."""

    grid: tuple[Size, Size] | None = Field(default=None, description="[rows, columns]")
    map: Picture | None = Field(default=None, description=". a seat, # or space none, else a seat in a region")
    stagger: bool = Field(default=False, description="Move rows B, D, ... half a seat to the right.")
    ring: Size | None = None
    tables: tuple[Tables, ...] | None = None
    seats: tuple[Text, ...] | None = None
    edges: tuple[tuple[Text, Text], ...] | None = None
    positions: Annotated[dict[Text, tuple[Number, Number]], AfterValidator(FrozenDict)] | None = None
    rooms: Annotated[dict[Text, "Layout"], AfterValidator(FrozenDict)] | None = None
    numbering: Literal["columns", "seats"] = Field(default="columns", description="seats: a gap takes no number.")
    traits: tuple[SeatTraits, ...] = ()

    @classmethod
    def from_graph(cls, graph: Any) -> Self:
        """A seat per node of a networkx graph, adjacent along its edges. `pos` attributes give positions."""
        name = {node: ",".join(map(str, node)) if is_list(node) else str(node) for node in graph.nodes}
        positions = {name[node]: tuple(at) for node, at in graph.nodes(data="pos") if at is not None}
        edges = {frozenset((a, b)): (name[a], name[b]) for a, b in graph.edges() if a != b}
        placed = positions if len(positions) == len(name) else None
        return cls(seats=tuple(name.values()), edges=tuple(edges.values()), positions=placed)

    @classmethod
    def from_positions(cls, positions: Mapping[str, Sequence[float]] | Iterable[Sequence[float]]) -> Self:
        """Seats at [x, y], adjacent when at most 1 apart. Without names they are 1, 2, ..."""
        if not isinstance(positions, Mapping):
            positions = {str(number): point for number, point in enumerate(positions, 1)}
        return cls._parse({"seats": list(positions), "positions": {k: tuple(v) for k, v in positions.items()}})

    @model_validator(mode="before")
    @classmethod
    def _bring_in(cls, data: Any) -> Any:
        """Read a sheet of seats, so that the layout stands alone."""
        if not isinstance(data, Mapping) or not names_a_file(data.get("seats")):
            return data
        from seatwise.models.readers.lists.seats import read_seats

        with asking("seats"):
            read = read_seats(data["seats"], need_positions=data.get("edges") is None and data.get("positions") is None)
        if "positions" in read and data.get("positions") is not None:
            raise InputError("the sheet of seats has `x` and `y` already; remove this", ("positions",))
        more = data.get("traits") or ()
        return {**data, **read, "traits": [*read["traits"], *more] if is_list(more) else more}

    @field_validator("rooms", mode="before")
    @classmethod
    def _read_rooms(cls, data: Any) -> Any:
        """One at a time, so that too many seats are refused before all are worked out."""
        if not isinstance(data, Mapping):
            return data
        rooms, folded, size = {}, set(), 0
        for key, given in data.items():
            with within(str(key)), asking("rooms", key):
                if fold(name := as_text(key)) in folded:
                    raise InputError(f"two rooms are named {quote(name)}; rename one")
                folded.add(fold(name))
                rooms[name] = layout = cls._parse(given)
                if "room" in layout.room.attributes:
                    raise InputError("a room cannot hold rooms; list them all side by side")
            if (size := size + len(layout.room.seats)) > limits.SEATS:
                raise InputError(f"these rooms have more than {limits.SEATS:,} seats; remove some")
        return rooms

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        given = [form for form in FORMS if getattr(self, form) is not None]
        if len(given) != 1:
            found = f", not {listing(given)}" if given else ""
            raise InputError(f"give exactly one of {listing(FORMS, last='or')}{found}")
        if self.stagger and given[0] not in ("grid", "map"):
            raise InputError("only a grid or a map can be staggered; remove this", ("stagger",))
        if self.numbering == "seats" and given[0] not in ("grid", "map"):
            raise InputError(f"`numbering` goes with `map`, not with `{given[0]}`; remove it", ("numbering",))
        for key in ("edges", "positions"):
            if getattr(self, key) is not None and self.seats is None:
                raise InputError(f"`{key}` goes with `seats`, not with `{given[0]}`; remove it", (key,))
        if not 1 <= (size := self._size()) <= limits.SEATS:
            raise InputError(f"this has {size:,} seats; give it from 1 to {limits.SEATS:,}", (given[0],))
        _ = self.room  # working it out finds the remaining faults
        return self

    def _size(self) -> int:
        if self.grid:
            return self.grid[0] * self.grid[1]
        if self.map:
            return sum(len("".join(row.split())) - row.count("#") for row in self.map)
        if self.rooms:
            return sum(len(layout.room.seats) for layout in self.rooms.values())
        return self.ring or len(self.seats or ()) or sum(t.seats * len(t.each) for t in self.tables or ())

    @cached_property
    def room(self) -> Room:
        room = self._bare_room()
        with within("traits"):
            return with_traits(room, self.traits) if self.traits else room

    def _bare_room(self) -> Room:
        if self.grid:
            cells = list(product(range(self.grid[0]), range(self.grid[1])))
            return grid_room(cells, [None] * len(cells), self.stagger)
        if self.map:
            marks = (((r, c), mark) for r, row in enumerate(self.map) for c, mark in enumerate(row))
            seats = {cell: mark for cell, mark in marks if mark != "#" and not mark.isspace()}
            regions = [None if mark == "." else mark for mark in seats.values()]
            return grid_room(list(seats), regions, self.stagger, skip_gaps=self.numbering == "seats")
        if self.ring:
            return ring_room(self.ring)
        if self.tables:
            return tables_room(_named_tables(self.tables))
        if self.rooms:
            return _distinctly_named(several_rooms({name: layout.room for name, layout in self.rooms.items()}))
        return self._named_room(self.seats or ())

    def _named_room(self, seats: tuple[str, ...]) -> Room:
        number = {seat: i for i, seat in enumerate(seats)}
        if len(number) < len(seats):
            twice = Counter(seats).most_common(1)[0][0]
            raise InputError(f"two seats are named {quote(twice)}; rename one", ("seats", number[twice]))
        for seat in self.positions or ():
            if seat not in number:
                raise unknown("seat", seat, seats, ("positions", seat))
        points = None
        if self.positions is not None:
            if missing := [quote(seat) for seat in seats if seat not in self.positions]:
                raise InputError(f"give a position to {listing(missing)} too", ("positions",))
            points = [self.positions[seat] for seat in seats]
        for i, edge in enumerate(self.edges or ()):
            for seat in edge:
                if seat not in number:
                    raise unknown("seat", seat, seats, ("edges", i))
            if edge[0] == edge[1]:
                raise InputError("this joins a seat to itself; name two seats", ("edges", i))
        if self.edges is None and points is None:
            raise InputError("say which seats are adjacent: add `edges` or `positions`", ("seats",))
        edges = None if self.edges is None else [(number[a], number[b]) for a, b in self.edges]
        return named_room(seats, edges, points)


def _named_tables(groups: Sequence[Tables]) -> Iterator[tuple[str, str, int]]:
    """A table without a name is called T and its position among all the tables."""
    taken: set[str] = set()
    for entry, group in enumerate(groups):
        for given in group.each:
            name = given or f"T{len(taken) + 1}"
            if fold(name) in taken:
                raise InputError(f"two tables are named {quote(name)}; rename one", ("tables", entry))
            taken.add(fold(name))
            yield name, group.shape, group.seats


def _distinctly_named(room: Room) -> Room:
    if len(room.index) < len(room.seats):
        twice = Counter(room.seats).most_common(1)[0][0]
        raise InputError(f"seats of two rooms are both named {quote(twice)}; rename a room", ("rooms",))
    return room
