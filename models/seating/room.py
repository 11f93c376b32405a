"""A layout worked out: its seats, their attributes, and the relations between them."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from itertools import accumulate

from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, listing, unknown
from seatwise.models.common.fields import fold
from seatwise.models.seating.seat_selection import select_seats
from seatwise.models.seating.selectors import Selector, Via, Within

Masks = Sequence[int]  # for each seat, the set of seats related to it
Point = tuple[float, float]


@dataclass(eq=False)
class Room:
    """Seats are numbered by their place in `seats`; sets of seats are bit masks."""

    seats: tuple[str, ...]
    relations: Mapping[str, Callable[[], Masks]]
    attributes: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    positions: Sequence[Point] | None = None  # only where distance has a meaning
    open_tables: tuple[range, ...] = ()
    rings: tuple[range, ...] = ()
    traits: Mapping[str, Sequence[tuple[str, ...]]] = field(default_factory=dict)  # by folded name, then by seat
    _related: dict[Via, Masks] = field(default_factory=dict, repr=False)
    _pair_counts: dict[Via, int] = field(default_factory=dict, repr=False)

    @cached_property
    def index(self) -> dict[str, int]:
        return {seat: number for number, seat in enumerate(self.seats)}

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
            self._pair_counts[via] = sum(mask.bit_count() for mask in self.related(via)) // 2
        return self._pair_counts[via]

    def values(self, attribute: str) -> Sequence[tuple[str, ...]]:
        """Each seat's values of an attribute or a trait, as they were typed: none, one or several."""
        if (key := fold(attribute)) in self.traits:
            return self.traits[key]
        if key not in self.attributes:
            raise unknown("seat attribute", attribute, [*self.attributes, *self.traits])
        return [() if value is None else (value,) for value in self.attributes[key]]

    def holders(self, attribute: str) -> dict[str, int]:
        """The seats that have each value of an attribute or a trait, by folded value."""
        holders: dict[str, int] = defaultdict(int)
        for seat, values in enumerate(self.values(attribute)):
            for value in values:
                holders[fold(value)] |= 1 << seat
        return dict(holders)

    def groups(self, attribute: str) -> dict[str, int]:
        """The seats of each row, column, region or table."""
        if attribute not in self.attributes:
            raise unknown("seat attribute", attribute, self.attributes)
        groups: dict[str, int] = defaultdict(int)
        for seat, value in enumerate(self.attributes[attribute]):
            if value is not None:
                groups[value] |= 1 << seat
        return dict(groups)

    def numbers(self, what: str) -> list[int | None]:
        """Each seat's `row`, `column`, `table`, or `place` on a ring or at a table that is not open. From 1."""
        numbers: list[int | None] = [None] * len(self.seats)
        if what == "place":
            tables = map(members, self.groups("table").values() if "table" in self.attributes else ())
            open_tables = {table[0] for table in self.open_tables}
            for seats in (*self.rings, *(table for table in tables if table[0] not in open_tables)):
                for place, seat in enumerate(seats, 1):
                    numbers[seat] = place
        elif what in self.attributes:
            for position, (name, group) in enumerate(self.groups(what).items(), 1):
                for seat in members(group):
                    numbers[seat] = position if what == "table" else _line_number(name) or position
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
            if self.positions is None:
                raise InputError("`within` needs a grid, a map or positions; use another relation")
            return within_distance(self.positions, relation.within)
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


def within_distance(positions: Sequence[Point], distance: float) -> Masks:
    reach = distance * (1 + 1e-9) + 1e-9  # 0.1 + 0.2 is to count as 0.3 apart
    lines: dict[float, list[tuple[float, int]]] = defaultdict(list)
    for seat, (x, y) in enumerate(positions):
        lines[y].append((x, seat))
    levels = sorted(lines)
    # Along a line, the seats in reach are a run: the difference of two running unions.
    runs = [sorted(lines[y]) for y in levels]
    along = [[x for x, _ in run] for run in runs]
    before = [list(accumulate((1 << seat for _, seat in run), initial=0)) for run in runs]
    masks = []
    for x, y in positions:
        mask = 0
        for i in range(bisect_left(levels, y - reach), bisect_right(levels, y + reach)):
            aside = math.sqrt(max(0.0, reach**2 - (levels[i] - y) ** 2))
            mask |= before[i][bisect_right(along[i], x + aside)] - before[i][bisect_left(along[i], x - aside)]
        masks.append(mask)
    return masks


def row_name(row: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    earlier, letter = divmod(row, 26)
    return (row_name(earlier - 1) if earlier else "") + chr(ord("A") + letter)


def _line_number(name: str) -> int | None:
    """Of a row or a column, from the end of its name: C and 3 are 3, even if those before have no seats."""
    if not (end := re.search(r"\b(?:([0-9]{1,9})|([A-Z]{1,3}))$", name)):
        return None
    return int(end[1]) if end[1] else reduce(lambda row, letter: 26 * row + ord(letter) - ord("A") + 1, end[2], 0)


def _steps(cells: Sequence[tuple[int, int]], *steps: tuple[int, int]) -> Masks:
    seat_at = {cell: seat for seat, cell in enumerate(cells)}
    ends = ((seat, seat_at.get((r + down, c + right))) for (r, c), seat in seat_at.items() for down, right in steps)
    return joined(len(cells), ((a, b) for a, b in ends if b is not None))


def _in_front(cells: Sequence[tuple[int, int]]) -> Masks:
    seat_at = {cell: 1 << seat for seat, cell in enumerate(cells)}
    return [seat_at.get((r - 1, c), 0) for r, c in cells]


def grid_room(cells: Sequence[tuple[int, int]], regions: Sequence[str | None], stagger: bool) -> Room:
    """Seats at the given rows and columns."""
    rows, columns = [row_name(r) for r, _ in cells], [str(c + 1) for _, c in cells]
    relations: dict[str, Callable[[], Masks]]
    if stagger:
        half_steps = [(r, 2 * c + r % 2) for r, c in cells]
        touching = partial(_steps, half_steps, (0, 2), (1, -1), (1, 1))
        relations = {"adjacent": touching, "around": touching, "row": partial(alike, rows)}
    else:
        relations = {
            "adjacent": partial(_steps, cells, (0, 1), (1, 0)),
            "around": partial(_steps, cells, (0, 1), (1, -1), (1, 0), (1, 1)),
            "behind": partial(_in_front, cells),
            "row": partial(alike, rows),
            "column": partial(alike, columns),
            "diagonal": partial(alike, [r + c for r, c in cells], [r - c for r, c in cells]),
            "knight": partial(_steps, cells, (1, -2), (1, 2), (2, -1), (2, 1)),
        }
    attributes: dict[str, Sequence[str | None]] = {"row": rows, "column": columns}
    if any(regions):
        attributes["region"] = regions
        relations["region"] = partial(alike, regions)
    positions = [(c + stagger * (r % 2) / 2, float(r)) for r, c in cells]
    return Room(tuple(map(str.__add__, rows, columns)), relations, attributes, positions)


def _round(seats: range) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The adjacent and the opposite pairs around a circle."""
    half = len(seats) // 2
    facing = [] if len(seats) % 2 else list(zip(seats[:half], seats[half:], strict=True))
    return [(seats[i - 1], seats[i]) for i in range(len(seats))], facing


def ring_room(size: int) -> Room:
    beside, facing = _round(range(size))
    relations = {"adjacent": partial(joined, size, beside)}
    if facing:
        relations["opposite"] = partial(joined, size, facing)
    return Room(tuple(str(seat + 1) for seat in range(size)), relations, rings=(range(size),))


def _at_tables(beside: list[tuple[int, int]], open_table: list[int | None]) -> Masks:
    return [a | b for a, b in zip(joined(len(open_table), beside), alike(open_table), strict=True)]


def tables_room(tables: Iterable[tuple[int, str]]) -> Room:
    """Tables, each given by its number of seats and its shape."""
    names: list[str] = []
    table_of: list[str] = []
    open_table: list[int | None] = []
    beside, facing, open_tables = [], [], []
    for number, (size, shape) in enumerate(tables, 1):
        seats = range(len(names), len(names) + size)
        names += [f"T{number}.{seat + 1}" for seat in range(size)]
        table_of += [f"T{number}"] * size
        open_table += [number if shape == "open" else None] * size
        if shape == "open":
            open_tables.append(seats)
            continue
        around, across = _round(seats)
        ends = (seats[0], seats[size // 2]) if shape == "long" else ()
        beside += [(a, b) for a, b in around if b not in ends]
        facing += across
    relations = {"adjacent": partial(_at_tables, beside, open_table), "table": partial(alike, table_of)}
    if facing:
        relations["opposite"] = partial(joined, len(names), facing)
    return Room(tuple(names), relations, {"table": table_of}, open_tables=tuple(open_tables))
