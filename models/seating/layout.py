"""A layout as the user declares it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from seatwise.models.common import limits
from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import WHOLE, FrozenDict, Number, Picture, Text, is_list
from seatwise.models.common.value import Value
from seatwise.models.seating.room import Room, grid_room, joined, ring_room, tables_room, within_distance

Size = Annotated[int, Field(ge=1, le=limits.SEATS), WHOLE]
FORMS = ("grid", "map", "ring", "tables", "seats")


class Tables(Value):
    """`count` tables of one size and shape."""

    seats: Size
    shape: Literal["round", "long", "open"] = "round"
    count: Size = 1

    @model_validator(mode="after")
    def _has_two_sides(self) -> Self:
        if self.shape == "long" and self.seats % 2:
            raise InputError("a long table has two equal sides; give it an even number of seats", ("seats",))
        return self


class Layout(Value, Displayable):
    """The seats of a room: one of `grid`, `map`, `ring`, `tables` and `seats`."""

    grid: tuple[Size, Size] | None = Field(default=None, description="[rows, columns]")
    map: Picture | None = Field(default=None, description=". a seat, # or space none, else a seat in a region")
    stagger: bool = Field(default=False, description="Move rows B, D, ... half a seat to the right.")
    ring: Size | None = None
    tables: tuple[Tables, ...] | None = None
    seats: tuple[Text, ...] | None = None
    edges: tuple[tuple[Text, Text], ...] | None = None
    positions: Annotated[dict[Text, tuple[Number, Number]], AfterValidator(FrozenDict)] | None = None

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

    @model_validator(mode="after")
    def _is_one_room(self) -> Self:
        given = [form for form in FORMS if getattr(self, form) is not None]
        if len(given) != 1:
            found = f", not {listing(given)}" if given else ""
            raise InputError(f"give exactly one of {listing(FORMS, last='or')}{found}")
        if self.stagger and given[0] not in ("grid", "map"):
            raise InputError("only a grid or a map can be staggered; remove this", ("stagger",))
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
        return self.ring or len(self.seats or ()) or sum(t.seats * t.count for t in self.tables or ())

    @cached_property
    def room(self) -> Room:
        if self.grid:
            cells = list(product(range(self.grid[0]), range(self.grid[1])))
            return grid_room(cells, [None] * len(cells), self.stagger)
        if self.map:
            marks = (((r, c), mark) for r, row in enumerate(self.map) for c, mark in enumerate(row))
            seats = {cell: mark for cell, mark in marks if mark != "#" and not mark.isspace()}
            return grid_room(list(seats), [None if m == "." else m for m in seats.values()], self.stagger)
        if self.ring:
            return ring_room(self.ring)
        if self.tables:
            return tables_room((t.seats, t.shape) for t in self.tables for _ in range(t.count))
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
        if points is not None and self.edges is None:
            return Room(seats, {"adjacent": partial(within_distance, points, 1)}, positions=points)
        edges = [(number[a], number[b]) for a, b in self.edges or ()]
        return Room(seats, {"adjacent": partial(joined, len(seats), edges)}, positions=points)
