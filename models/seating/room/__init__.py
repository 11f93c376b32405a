"""A layout worked out: its seats, their attributes, and the relations between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import fold
from seatwise.models.seating.room.selection import select_seats
from seatwise.models.seating.selectors import Selector, Via, Within

Masks = Sequence[int]  # for each seat, the set of seats related to it
Point = tuple[float, float]
Distances = Sequence[float | None]  # by seat; None in a room without that fixture
ATTRIBUTES = ("row", "column", "region", "table", "room")  # a seat has at most one of each, and each is a relation


class Table(NamedTuple):
    name: str
    shape: str
    seats: range


@dataclass(eq=False)
class Room:
    """All the seats of a layout, even one of several rooms.

    Seats are numbered by their place in `seats`; sets of seats are bit masks.
    """

    seats: tuple[str, ...]
    relations: Mapping[str, Callable[[], Masks]]
    attributes: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    positions: Sequence[Point] | None = None  # only where distance has a meaning
    in_reach: Callable[[float], Masks] | None = None  # the seats within a distance
    tables: tuple[Table, ...] = ()
    rings: tuple[range, ...] = ()
    traits: Mapping[str, Sequence[tuple[str, ...]]] = field(default_factory=dict)  # by folded name, then by seat
    fixtures: Mapping[str, Callable[[], Distances]] = field(default_factory=dict)  # by folded name
    in_row: Sequence[str] = ()  # in a grid, a map or an arc: what tells each seat from the others of its row
    is_relabelled: bool = False  # a seat's name need not be its row's letter and its column's number
    _distances: dict[str, Distances] = field(default_factory=dict, init=False, repr=False)
    _related: dict[Via, Masks] = field(default_factory=dict, init=False, repr=False)
    _pair_counts: dict[Via, int] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def index(self) -> dict[str, int]:
        return {seat: number for number, seat in enumerate(self.seats)}

    @cached_property
    def open_tables(self) -> tuple[range, ...]:
        return tuple(table.seats for table in self.tables if table.shape == "open")

    @cached_property
    def steps(self) -> tuple[int, ...]:
        """A rising number for each seat. An open table has no positions, so its seats share one."""
        first = {seat: table[0] for table in self.open_tables for seat in table}
        return tuple(first.get(seat, seat) for seat in range(len(self.seats)))

    def places(self, per: str | None) -> list[str | int]:
        """A label for each seat. Those with one label are in one group of that attribute, or at one open table."""
        labels: list[str | int] = list(self.steps)
        for name, group in self.groups(fold(per)).items() if per else ():
            for seat in members(group):
                labels[seat] = name
        return labels

    def table_name(self, seat: int) -> str:
        return next(table.name for table in self.tables if seat in table.seats)

    def split_table(self, seats: int) -> str | None:
        """The name of an open table that has some of these seats and some others."""
        for table in self.open_tables:
            if seats >> table.start & (whole := (1 << len(table)) - 1) not in (0, whole):
                return self.table_name(table[0])
        return None

    def require_whole_tables(self, seats: int, *where: str) -> None:
        if name := self.split_table(seats):
            raise InputError(f"an open table has no positions; select all of it: {{table: {name}}}", where)

    def related(self, via: Via = ("adjacent",)) -> Masks:
        """For each seat, the other seats that any of these relations joins it to, in either direction."""
        if via not in self._related:
            union = [0] * len(self.seats)
            for relation in via:
                masks = _both_ways(self._relation(relation)) if relation == "behind" else self._relation(relation)
                union = [a | b for a, b in zip(union, masks, strict=True)]
            self._related[via] = tuple(mask & ~(1 << seat) for seat, mask in enumerate(union))
        return self._related[via]

    def directed(self, via: Via) -> Masks:
        """As `related`, but `behind` holds one way only: from a seat to the one in front of it."""
        both_ways = self.related(tuple(relation for relation in via if relation != "behind"))
        if "behind" not in via:
            return both_ways
        return tuple(a | b for a, b in zip(both_ways, self._relation("behind"), strict=True))

    def pairs(self, via: Via = ("adjacent",)) -> list[tuple[int, int]]:
        """Each related pair of seats once, the lower number first."""
        return [(a, a + b) for a, mask in enumerate(self.related(via)) for b in members(mask >> a)]

    def count_pairs(self, via: Via = ("adjacent",)) -> int:
        if via not in self._pair_counts:
            self._pair_counts[via] = sum(map(int.bit_count, self.related(via))) // 2
        return self._pair_counts[via]

    def distances(self, fixture: str) -> Distances:
        """How far each seat is from a fixture, to a hundredth."""
        if (key := fold(fixture)) not in self._distances:
            if not self.fixtures:
                raise InputError(f"this layout has no fixture; add {quote(fixture)} to its `fixtures`")
            if key not in self.fixtures:
                raise unknown("fixture", fixture, self.fixtures)
            self._distances[key] = self.fixtures[key]()
        return self._distances[key]

    def values(self, attribute: str) -> Sequence[tuple[str, ...]]:
        """Each seat's values of an attribute or a trait, as they were typed: none, one or several."""
        if (key := fold(attribute)) in self.traits:
            return self.traits[key]
        if key in self.fixtures:
            return [() if distance is None else (f"{distance:g}",) for distance in self.distances(key)]
        if key not in self.attributes:
            raise unknown("seat attribute", attribute, [*self.attributes, *self.traits, *self.fixtures])
        return [() if value is None else (value,) for value in self.attributes[key]]

    def holders(self, attribute: str) -> dict[str, int]:
        """The seats that have each value of an attribute or a trait, by folded value."""
        holders: dict[str, int] = defaultdict(int)
        for seat, values in enumerate(self.values(attribute)):
            for value in values:
                holders[fold(value)] |= 1 << seat
        return dict(holders)

    def groups(self, attribute: str) -> dict[str, int]:
        """The seats of each row, column, region, table or room, or of each value of a trait. No two overlap."""
        key = fold(attribute)
        for seat, values in zip(self.seats, self.values(attribute), strict=True):
            if len(values) > 1:
                cause = f"seat {seat} has several values of {quote(attribute)} ({listing(map(quote, values), 4)})"
                raise InputError(f"{cause}, so is in no one group; give it one, or select its seats with `at`")
        is_trait = key in self.traits or key in self.fixtures
        return self._as_typed(key) if is_trait else _grouped(self.labels(key))

    def labels(self, attribute: str) -> Sequence[str | None]:
        """The name of each seat's group. Each room has its own, such as Hall/A, and each section its own rows."""
        values = self.attributes[attribute]
        outer = {"room": (), "row": ("section", "room"), "column": ("section", "room")}.get(attribute, ("room",))
        for names in (self.attributes[key] for key in outer if key in self.attributes):
            values = [f"{name}/{v}" if name and v else v for name, v in zip(names, values, strict=True)]
        return values

    def having(self, attribute: str) -> dict[str, int]:
        """The seats that each value selects: row A of every room, and Hall/A of one."""
        if (key := fold(attribute)) not in self.attributes:
            return self._as_typed(attribute)
        return _grouped(self.labels(key)) | _grouped(self.attributes[key])

    def _as_typed(self, trait: str) -> dict[str, int]:
        typed = {fold(value): value for values in reversed(self.values(trait)) for value in values}
        return {typed[value]: seats for value, seats in self.holders(trait).items()}

    def numbers(self, what: str) -> list[int | None]:
        """Each seat's `row`, `column`, `table`, or `place` on a ring or at a table that is not open. From 1."""
        numbers: list[int | None] = [None] * len(self.seats)
        if what == "place":
            for seats in (*self.rings, *(table.seats for table in self.tables if table.shape != "open")):
                for place, seat in enumerate(seats, 1):
                    numbers[seat] = place
        elif what in self.attributes:
            groups = self.groups(what)
            named = [None if what == "table" else _line_number(name) for name in groups]
            for number, group in zip(named if all(named) else range(1, len(groups) + 1), groups.values(), strict=True):
                for seat in members(group):
                    numbers[seat] = number
        if not any(numbers):
            needs = {"place": "a ring, or tables that are not open", "table": "tables"}.get(what, "a grid or a map")
            raise InputError(f"no seat of this layout has a {what}; that needs {needs}")
        return numbers

    def seat(self, name: str) -> int:
        return _look_up("seat", name, self.index)

    def select(self, selector: Selector | None) -> int:
        return select_seats(self, selector)

    def _relation(self, relation: str | Within) -> Masks:
        if isinstance(relation, Within):
            if self.in_reach is None:
                raise InputError(
                    "`within` needs a grid, a map or positions, such as a table's `at`; use another relation"
                )
            return self.in_reach(relation.within)
        if relation not in self.relations:
            raise InputError(f"this layout has no `{relation}`; use {listing(self.relations, 12, 'or')}")
        return self.relations[relation]()


def _look_up(what: str, name: str, known: Mapping[str, int]) -> int:
    """By the exact name, or else by the only one that differs in case alone."""
    if name in known:
        return known[name]
    alike = [key for key in known if fold(key) == fold(name)]
    if len(alike) != 1:
        raise unknown(what, name, known)
    return known[alike[0]]


def _grouped(labels: Iterable[str | None]) -> dict[str, int]:
    groups: dict[str, int] = defaultdict(int)
    for seat, label in enumerate(labels):
        if label is not None:
            groups[label] |= 1 << seat
    return dict(groups)


def joined(size: int, edges: Iterable[tuple[int, int]]) -> Masks:
    masks = [0] * size
    for a, b in edges:
        masks[a] |= 1 << b
        masks[b] |= 1 << a
    return masks


def _both_ways(arcs: Masks) -> Masks:
    return joined(len(arcs), ((a, b) for a, mask in enumerate(arcs) for b in members(mask)))


def alike(*labellings: Sequence[Hashable | None]) -> Masks:
    """Seats that have the same label in any of the labellings."""
    masks = [0] * len(labellings[0])
    for labels in labellings:
        groups: dict[Hashable, int] = defaultdict(int)
        for seat, label in enumerate(labels):
            if label is not None:
                groups[label] |= 1 << seat
        masks = [mask | groups[label] for mask, label in zip(masks, labels, strict=True)]
    return masks


def _line_number(name: str) -> int | None:
    """Of a row or a column, from the end of its name: C and 3 are 3, even if those before have no seats."""
    if not (end := re.search(r"\b(?:([0-9]{1,9})|([A-Z]{1,3}))$", name)):
        return None
    return int(end[1]) if end[1] else reduce(lambda row, letter: 26 * row + ord(letter) - ord("A") + 1, end[2], 0)


def partition(related: Masks) -> list[int] | None:
    """The groups of a relation like 'at the same table', or None if it is not transitive."""
    groups = _groups(tuple(related))
    return None if groups is None else list(groups)


@lru_cache(maxsize=4)  # each party of a wedding asks about the same relation
def _groups(related: tuple[int, ...]) -> tuple[int, ...] | None:
    groups = Counter(mask | 1 << seat for seat, mask in enumerate(related))
    return tuple(groups) if all(group.bit_count() == size for group, size in groups.items()) else None
