"""Tables and fixtures, as the user declares them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, counted, quote, within
from seatwise.models.common.fields import WHOLE, FrozenDict, Scalar, Text, as_number, as_text, as_texts, fold, is_list
from seatwise.models.common.value import Value
from seatwise.models.seating.room import Point
from seatwise.models.seating.room.labels import expanded

Size = Annotated[int, Field(ge=1, le=limits.SEATS), WHOLE]


def _as_metres(value: object) -> float:
    if abs(number := as_number(value)) > limits.METRES:
        raise InputError(f"{number:g} m is past the limit of {limits.METRES:,} m; give it in metres")
    return number


def _as_point(value: Any) -> Point:
    if not is_list(value) or len(pair := list(value)) != 2:
        raise InputError(f"expected [x, y] in metres, not {quote(value)}")
    return _as_metres(pair[0]), _as_metres(pair[1])


def _as_points(value: Any) -> tuple[Point, ...]:
    """One place, or a list of them."""
    if not is_list(value) or not any(map(is_list, value := list(value))):
        return (_as_point(value),)
    points = []
    for number, point in enumerate(value):
        with within(number):
            points.append(_as_point(point))
    return tuple(points)


def _as_extent(value: Any) -> Point:
    """One number stands for both."""
    lengths = list(value) if is_list(value) else [value, value]
    if len(lengths) != 2 or min(extent := _as_point(lengths)) < 0.01:
        raise InputError(f"expected [width, depth] in metres, each above 0, not {quote(value)}")
    return extent


def _as_names(value: object) -> tuple[str, ...]:
    return as_texts(value) if is_list(value) else tuple(expanded(as_text(value)))


_Pair = tuple[float, float]
At = Annotated[Point, BeforeValidator(_as_point)]
Turn = Annotated[float, Field(ge=-360, le=360, description="Degrees clockwise."), BeforeValidator(as_number)]
_Places = Annotated[tuple[Point, ...], BeforeValidator(_as_points, json_schema_input_type=_Pair | list[_Pair])]
_Extent = Annotated[Point, BeforeValidator(_as_extent, json_schema_input_type=float | _Pair)]
_Names = Annotated[tuple[str, ...], BeforeValidator(_as_names, json_schema_input_type=Scalar | list[Scalar])]


class Tables(Value):
    """Tables of one size and shape: one with a `name`, several with `names`, or `count` that are numbered."""

    seats: Size
    shape: Literal["round", "long", "row", "open", "square", "u"] = "round"
    count: Size = 1
    name: Text | None = None
    names: _Names | None = Field(default=None, description="A list, or a range such as T1..T9.")
    at: _Places | None = Field(default=None, description="The centre of each table, as [x, y] in metres.")
    turn: Turn = 0
    size: _Extent | None = Field(default=None, description="A diameter or [width, depth], in metres.")

    @model_validator(mode="after")
    def _has_its_shape(self) -> Self:
        if self.shape == "long" and self.seats % 2:
            raise InputError("a long table has two equal sides; give it an even number of seats", ("seats",))
        if self.shape == "u" and self.seats < 3:
            raise InputError("a U has three sides; give it at least 3 seats", ("seats",))
        if self.shape == "round" and self.size and self.size[0] != self.size[1]:
            raise InputError("a round table has one size; give its diameter, or another `shape`", ("size",))
        return self

    @model_validator(mode="after")
    def _names_each_table(self) -> Self:
        if self.name is not None and self.names is not None:
            raise InputError("give `name` or `names`, not both", ("name",))
        if self.names == ():
            raise InputError("this list is empty; name a table or remove it", ("names",))
        if self.count not in (1, tables := len(self.each)):
            cause = f"{self.count} tables need {self.count} names; list them under `names`, or remove `count`"
            raise InputError(cause, ("count",))
        if self.at and len(self.at) != tables:
            which = f" ({quote(self.each[0])}{', ...' * (tables > 1)})" if self.each[0] else ""
            cause = f"this gives {counted(len(self.at), 'place')} to {counted(tables, 'table')}{which}"
            raise InputError(f"{cause}; give one [x, y] for each table", ("at",))
        return self

    @property
    def each(self) -> Sequence[str | None]:
        """The name of each table, if it has one."""
        count = len(self.at) if self.at and self.count == 1 else self.count
        return self.names or ([self.name] if self.name else [None] * count)

    @property
    def needs_a_floor_plan(self) -> bool:
        return bool(self.at or self.turn or self.size) or self.shape in ("square", "u")


def named_tables(groups: Sequence[Tables]) -> Iterator[tuple[str, Tables, Point | None]]:
    """Each with its group and its place. A table without a name is called T and its position among all the tables."""
    taken: set[str] = set()
    for entry, group in enumerate(groups):
        for number, given in enumerate(group.each):
            name = given or f"T{len(taken) + 1}"
            if fold(name) in taken:
                raise InputError(f"two tables are named {quote(name)}; rename one", ("tables", entry))
            taken.add(fold(name))
            yield name, group, group.at[number] if group.at else None


class Fixture(Value):
    """Something in the room that has no seats, such as a band or a door. Without a `size` it is a point."""

    name: Text
    at: At | None = None
    turn: Turn = 0
    size: _Extent | None = None


Fixtures = tuple[Fixture, ...] | Mapping[str, str]  # on a floor plan, or by the character that marks each in a map


def _as_fixtures(value: Any) -> Fixtures:
    if not isinstance(value, Mapping) and not is_list(value):
        raise InputError("expected a list such as [{name: Door, at: [0, 2]}], or beside a map {D: Door}")
    read: dict[str, Any] = {}
    for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
        with within(str(key) if isinstance(value, Mapping) else key):
            if len(read) == limits.FIXTURES:
                raise InputError(f"there are more than {limits.FIXTURES:,} fixtures; remove some")
            read[as_text(key)] = item if isinstance(value, Mapping) else Fixture._parse(item)
    if not isinstance(value, Mapping):
        return tuple(read.values())
    if long := next((mark for mark in read if len(mark) > 1 or mark in ".#"), None):
        mend = "mark a fixture in a map with one character other than . and #, or give a list of {name, at}"
        raise InputError(f"{quote(long)} cannot be a mark; {mend}", (long,))
    return FrozenDict({mark: as_text(name) for mark, name in read.items()})


def _stored(fixtures: Fixtures) -> Any:
    if isinstance(fixtures, Mapping):
        return dict(fixtures)
    return [fixture.model_dump(mode="json", exclude_defaults=True) for fixture in fixtures]


FixturesField = Annotated[
    Fixtures,
    PlainValidator(_as_fixtures, json_schema_input_type=list[Fixture] | dict[str, Scalar]),
    PlainSerializer(_stored),
]
