"""A layout as the user declares it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, cast

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import FrozenDict, Number, Picture, Text, as_text, fold, is_list, names_a_file
from seatwise.models.common.value import Value
from seatwise.models.formats.doubts import asking
from seatwise.models.seating.room import ATTRIBUTES, Point, Room, alike, forms
from seatwise.models.seating.room.furniture import At, FixturesField, Size, Tables, Turn, named_tables
from seatwise.models.seating.room.labels import SEAT_NAME, Cell, LabelsField, Naming
from seatwise.models.seating.room.table_shapes import PITCH
from seatwise.models.seating.room.traits import SeatTraits, with_traits

if TYPE_CHECKING:
    from seatwise.models.seating.room.floor_plan import FloorPlan, Item

FORMS = ("grid", "map", "arc", "ring", "tables", "sections", "seats", "rooms")
IN_ROWS = ("grid", "map", "arc")
_GOES_WITH = {
    "stagger": ("grid", "map"),
    "numbering": ("map", "grid"),
    "degrees": ("arc",),
    "rows": IN_ROWS,
    "columns": IN_ROWS,
    "seat_name": IN_ROWS,
    "edges": ("seats",),
    "positions": ("seats",),
}


class Layout(Value, Displayable):
    """The seats: a `grid`, a `map`, an `arc`, a `ring`, `tables` and `sections`, `seats` or several `rooms`."""

    grid: tuple[Size, Size] | None = Field(default=None, description="[rows, columns]")
    map: Picture | None = Field(default=None, description=". a seat, # or space none, else a seat in a region")
    stagger: bool = Field(default=False, description="Move rows B, D, ... half a seat to the right.")
    arc: tuple[Size, ...] | None = Field(default=None, description="The seats in each curved row, from the front.")
    degrees: Annotated[Number, Field(ge=1, le=360)] = Field(default=90, description="How far an arc's rows curve.")
    ring: Size | None = None
    tables: tuple[Tables, ...] | None = None
    sections: Annotated[dict[Text, "Section"], AfterValidator(FrozenDict)] | None = None
    fixtures: FixturesField = ()
    seats: tuple[Text, ...] | None = None
    edges: tuple[tuple[Text, Text], ...] | None = None
    positions: Annotated[dict[Text, tuple[Number, Number]], AfterValidator(FrozenDict)] | None = None
    rooms: Annotated[dict[Text, "Layout"], AfterValidator(FrozenDict)] | None = None
    numbering: Literal["columns", "seats"] = Field(default="columns", description="seats: a gap takes no number.")
    rows: LabelsField | None = Field(default=None, description="Labels, as a list or a range such as 30..1.")
    columns: LabelsField | None = None
    seat_name: Text = SEAT_NAME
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

    @field_validator("rooms", "sections", mode="before")
    @classmethod
    def _read_parts(cls, data: Any, info: ValidationInfo) -> Any:
        """One at a time, so that too many seats are refused before all are worked out."""
        if not isinstance(data, Mapping):
            return data
        parts, folded, size, kind = {}, set(), 0, info.field_name or ""
        for key, given in data.items():
            with within(str(key)), asking(kind, key):
                if fold(name := as_text(key)) in folded:
                    raise InputError(f"two {kind} are named {quote(name)}; rename one")
                folded.add(fold(name))
                parts[name] = layout = (Layout if kind == "rooms" else Section)._parse(given)
                if "room" in layout.room.attributes:
                    raise InputError("a room cannot hold rooms; list them all side by side")
            if (size := size + len(layout.room.seats)) > limits.SEATS:
                raise InputError(f"these {kind} have more than {limits.SEATS:,} seats; remove some")
        return parts

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        form = self._form()
        for key, others in _GOES_WITH.items():
            if form not in others and getattr(self, key) != Layout.model_fields[key].default:
                goes_with = listing((f"`{other}`" for other in others), last="or")
                raise InputError(f"`{key}` goes with {goes_with}, not with `{form}`; remove it", (key,))
        with within("fixtures"):
            self._vet_fixtures(form)
        if not 1 <= (size := self._size()) <= limits.SEATS:
            raise InputError(f"this has {size:,} seats; give it from 1 to {limits.SEATS:,}", (form,))
        _ = self.room  # working it out finds the remaining faults
        return self

    def _form(self) -> str:
        given = [form for form in FORMS if getattr(self, form) is not None]
        if len(given) != 1 and given != ["tables", "sections"]:
            found = f", not {listing(given)}" if given else ""
            mend = "; rows beside tables go under `sections`" if "tables" in given and given[0] in IN_ROWS else ""
            raise InputError(f"give exactly one of {listing(FORMS, 8, 'or')}{found}{mend}")
        return given[0]

    def _vet_fixtures(self, form: str) -> None:
        if not isinstance(self.fixtures, Mapping):
            if self.fixtures and form not in ("tables", "sections"):
                mend = "put the seats under `sections`, or mark the fixture in a `map`, as in {D: Door}"
                raise InputError(f"a list of fixtures goes with `tables` or `sections`, not with `{form}`; {mend}")
            return
        for mark in self.fixtures:
            if not any(mark in row for row in self.map or ()):
                raise InputError(f"no map has the character {quote(mark)}; put it in one, or remove it here", (mark,))

    def _size(self) -> int:
        if self.grid:
            return self.grid[0] * self.grid[1]
        if self.map:
            no_seats = ["#", *self._marks]
            return sum(len("".join(row.split())) - sum(map(row.count, no_seats)) for row in self.map)
        in_parts = sum(len(part.room.seats) for part in (self.rooms or self.sections or {}).values())
        at_tables = sum(t.seats * len(t.each) for t in self.tables or ())
        return self.ring or len(self.seats or ()) or sum(self.arc or ()) or in_parts + at_tables

    @cached_property
    def room(self) -> Room:
        room = self._bare_room()
        if self._marks:
            room = replace(room, fixtures=self._fixtures_in_the_map(room))
        elif self.floor_plan:
            room = self.floor_plan.measuring(room)
        with within("traits"):
            room = with_traits(room, self.traits) if self.traits else room
        if clash := [name for name in room.fixtures if name in (*room.traits, *ATTRIBUTES, "section", "seat", "name")]:
            cause = f"the fixture {quote(clash[0])} is named like a trait or an attribute of the seats"
            raise InputError(f"{cause}, so a rule could mean either; rename the fixture", ("fixtures",))
        return room

    @cached_property
    def floor_plan(self) -> "FloorPlan | None":
        """If it says where anything stands, or has anything that only a floor plan shows."""
        tables = self.tables or ()
        if not (self.arc or self.sections or self.fixtures or any(table.needs_a_floor_plan for table in tables)):
            return None
        from seatwise.models.seating.room import floor_plan

        if self.arc or self.map:
            return floor_plan.FloorPlan([floor_plan.Group(self._as_section(""), (0, 0))])
        groups = [floor_plan.table(*table) for table in named_tables(tables)]
        for name, part in (self.sections or {}).items():
            groups.append(floor_plan.Group(part._as_section(name), part.at, part.turn))
        assert not isinstance(self.fixtures, Mapping)
        return floor_plan.FloorPlan([*groups, *map(floor_plan.fixture, self.fixtures)])

    def _as_section(self, name: str) -> "list[Item]":
        from seatwise.models.seating.room.floor_plan import section

        def in_metres(points: Iterable[Point]) -> list[Point]:
            return [(x * PITCH, y * PITCH) for x, y in points]

        chairs = self._in_rows.positions or ()
        marked = {fixture: in_metres(points) for fixture, points in self._marked.items()}
        return section(name, chairs if self.arc else in_metres(chairs), marked)

    @property
    def _marks(self) -> Mapping[str, str]:
        return self.fixtures if isinstance(self.fixtures, Mapping) else {}

    @cached_property
    def _cells(self) -> dict[Cell, str]:
        """The characters of the map that stand for something."""
        marks = (((r, c), mark) for r, row in enumerate(self.map or ()) for c, mark in enumerate(row))
        return {cell: mark for cell, mark in marks if mark != "#" and not mark.isspace()}

    @cached_property
    def _marked(self) -> dict[str, list[Point]]:
        """Where each fixture of the map is, in seats."""
        points = defaultdict(list)
        for cell, mark in self._cells.items():
            if mark in self._marks:
                points[self._marks[mark]].append(forms.position(cell, self.stagger))
        if sum(map(len, points.values())) > limits.SEATS:
            raise InputError(f"more than {limits.SEATS:,} characters mark fixtures; remove some", ("map",))
        return dict(points)

    def _fixtures_in_the_map(self, room: Room) -> dict[str, Any]:
        from seatwise.models.seating.room.floor_plan import distances_in_a_map

        points: dict[str, list[Point]] = defaultdict(list)
        for name, own in self._marked.items():
            points[fold(name)] += own
        return {name: partial(distances_in_a_map, room.positions or (), own) for name, own in points.items()}

    def _bare_room(self) -> Room:
        if self.grid or self.map or self.arc:
            return self._in_rows
        if self.ring:
            return forms.ring_room(self.ring)
        if self.rooms:
            return _combined({name: layout.room for name, layout in self.rooms.items()}, "room")
        if self.seats:
            return self._named_room(self.seats)
        at_tables = forms.tables_room((name, it.shape, it.seats) for name, it, _ in named_tables(self.tables or ()))
        if not self.sections:
            return at_tables
        parts = ({"": at_tables} if self.tables else {}) | {name: part.room for name, part in self.sections.items()}
        room = _combined(parts, "section")
        regions = {"region": partial(alike, room.attributes["region"])} if "region" in room.attributes else {}
        return replace(room, relations={**room.relations, **regions}, is_relabelled=True)

    @cached_property
    def _in_rows(self) -> Room:
        naming = Naming(self.rows, self.columns, self.seat_name, self.numbering == "seats")
        if self.arc:
            return forms.arc_room(self.arc, self.degrees, naming)
        seats = dict.fromkeys(product(*map(range, self.grid)), ".") if self.grid else self._cells
        regions = {cell: None if mark == "." else mark for cell, mark in seats.items() if mark not in self._marks}
        return forms.grid_room(cast(list[Cell], list(regions)), list(regions.values()), self.stagger, naming)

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
        return forms.named_room(seats, edges, points)


class Section(Layout):
    """Rows of seats on a floor plan: a `grid`, a `map` or an `arc`."""

    at: At | None = Field(default=None, description="Its centre, as [x, y] in metres.")
    turn: Turn = 0

    def _form(self) -> str:
        given = [form for form in FORMS if getattr(self, form) is not None]
        if len(given) != 1 or given[0] not in IN_ROWS:
            raise InputError("a section is rows of seats; give it exactly one of grid, map or arc")
        return given[0]


def _combined(parts: Mapping[str, Room], attribute: str) -> Room:
    room = forms.combined(parts, attribute)
    if len(room.index) < len(room.seats):
        twice = Counter(room.seats).most_common(1)[0][0]
        cause = f"seats of two {attribute}s are both named {quote(twice)}"
        raise InputError(f"{cause}; rename a {attribute}", (f"{attribute}s",))
    return room
