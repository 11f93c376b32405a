"""The Room that each form of layout gives."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import TypeVar

from seatwise.models.seating.room import Masks, Point, Room, Table, alike, joined, row_name

Cell = tuple[int, int]  # a row and a column
Pairs = list[tuple[int, int]]
Relations = dict[str, Callable[[], Masks]]
T = TypeVar("T")


def grid_room(cells: Sequence[Cell], regions: Sequence[str | None], stagger: bool, skip_gaps: bool = False) -> Room:
    """Seats at the given rows and columns, row by row. With `skip_gaps`, only seats take a number."""
    rows, columns = [row_name(r) for r, _ in cells], [str(c + 1) for _, c in cells]
    relations: Relations
    if stagger:
        half_steps = [(r, 2 * c + r % 2) for r, c in cells]
        touching = partial(_steps, half_steps, (0, 2), (1, -1), (1, 1))
        relations = {"adjacent": touching, "around": touching, "row": partial(alike, rows)}
    else:
        relations = {
            "adjacent": partial(_steps, cells, (0, 1), (1, 0)),
            "around": partial(_steps, cells, (0, 1), (1, -1), (1, 0), (1, 1)),
            "behind": partial(_in_front, [(c, r) for r, c in cells]),
            "row": partial(alike, rows),
            "column": partial(alike, columns),
            "diagonal": partial(alike, [r + c for r, c in cells], [r - c for r, c in cells]),
            "knight": partial(_steps, cells, (1, -2), (1, 2), (2, -1), (2, 1)),
        }
    relations["beside"] = partial(_steps, cells, (0, 1))
    attributes: dict[str, Sequence[str | None]] = {"row": rows, "column": columns}
    if any(regions):
        attributes["region"] = regions
        relations["region"] = partial(alike, regions)
    numbers = [str(n) for _, row in groupby(rows) for n, _ in enumerate(row, 1)] if skip_gaps else columns
    positions = [(c + stagger * (r % 2) / 2, float(r)) for r, c in cells]
    names = tuple(map(str.__add__, rows, numbers))
    return Room(names, relations, attributes, positions, partial(within_distance, positions))


def ring_room(size: int) -> Room:
    around, facing = _round(range(size))
    relations: Relations = dict.fromkeys(("adjacent", "beside"), partial(joined, size, around))
    if facing:
        relations["opposite"] = partial(joined, size, facing)
    return Room(tuple(str(seat + 1) for seat in range(size)), relations, rings=(range(size),))


def tables_room(kinds: Iterable[tuple[str, str, int]]) -> Room:
    """Tables, each given by its name, its shape and its number of seats."""
    names: list[str] = []
    tables, beside, facing = [], [], []
    for name, shape, size in kinds:
        tables.append(Table(name, shape, range(len(names), len(names) + size)))
        names += [f"{name}.{seat + 1}" for seat in range(size)]
        along, across = _SHAPES[shape](tables[-1].seats)
        beside += along
        facing += across
    table_of = [table.name for table in tables for _ in table.seats]
    open_table = [table.name if table.shape == "open" else None for table in tables for _ in table.seats]
    relations: Relations = dict.fromkeys(("adjacent", "beside"), partial(_at_tables, beside, open_table))
    relations["table"] = partial(alike, table_of)
    if facing:
        relations["opposite"] = partial(joined, len(names), facing)
    return Room(tuple(names), relations, {"table": table_of}, tables=tuple(tables))


def named_room(seats: tuple[str, ...], edges: Pairs | None, points: Sequence[Point] | None) -> Room:
    """Seats that are adjacent along the edges, or else when at most 1 apart. A row is the seats of one y."""
    if points is None:
        return Room(seats, {"adjacent": partial(joined, len(seats), edges or ())})
    adjacent = partial(within_distance, points, 1) if edges is None else partial(joined, len(seats), edges)
    relations: Relations = {"adjacent": adjacent, "beside": partial(among_alike, [y for _, y in points], adjacent)}
    if any(_in_front(points)):
        relations["behind"] = partial(_in_front, points)
    return Room(seats, relations, positions=points, in_reach=partial(within_distance, points))


def several_rooms(rooms: Mapping[str, Room]) -> Room:
    """One room's seats after another's. Each keeps its own relations, and none crosses from one to the next."""
    parts = list(rooms.values())
    sizes = [len(part.seats) for part in parts]
    starts = list(accumulate(sizes[:-1], initial=0))

    def by_seat(of_parts: Sequence[Mapping[str, Sequence[T]]], blank: T) -> dict[str, Sequence[T]]:
        return {
            key: [value for own, size in zip(of_parts, sizes, strict=True) for value in own.get(key, [blank] * size)]
            for key in dict.fromkeys(key for own in of_parts for key in own)
        }

    room_of = [name for name, part in rooms.items() for _ in part.seats]
    relations: Relations = {
        relation: partial(_end_to_end, sizes, [part.relations.get(relation) for part in parts])
        for relation in dict.fromkeys(relation for part in parts for relation in part.relations)
    }
    reaches = [part.in_reach for part in parts]
    return Room(
        seats=tuple(f"{name}/{seat}" for name, part in rooms.items() for seat in part.seats),
        relations=relations | {"room": partial(alike, room_of)},
        attributes=by_seat([part.attributes for part in parts], None) | {"room": room_of},
        in_reach=partial(_end_to_end, sizes, reaches) if any(reaches) else None,
        tables=tuple(
            Table(f"{name}/{table.name}", table.shape, _shifted(table.seats, start))
            for (name, part), start in zip(rooms.items(), starts, strict=True)
            for table in part.tables
        ),
        rings=tuple(_shifted(ring, start) for part, start in zip(parts, starts, strict=True) for ring in part.rings),
        traits=by_seat([part.traits for part in parts], ()),
    )


def among_alike(labels: Sequence[object], relation: Callable[..., Masks], *arguments: float) -> Masks:
    """The relation, kept only between seats of one label."""
    return [a & b for a, b in zip(relation(*arguments), alike(labels), strict=True)]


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


def _steps(cells: Sequence[Cell], *steps: Cell) -> Masks:
    seat_at = {cell: seat for seat, cell in enumerate(cells)}
    ends = ((seat, seat_at.get((r + down, c + right))) for (r, c), seat in seat_at.items() for down, right in steps)
    return joined(len(cells), ((a, b) for a, b in ends if b is not None))


def _in_front(points: Sequence[Point]) -> Masks:
    """The seats at the same x, and a y that is 1 less. Rounding makes 2.3 less 1 the same as 1.3."""
    seats_at: dict[Point, int] = defaultdict(int)
    for seat, (x, y) in enumerate(points):
        seats_at[round(x, 6), round(y, 6)] |= 1 << seat
    return [seats_at.get((round(x, 6), round(y - 1, 6)), 0) for x, y in points]


def _round(seats: range) -> tuple[Pairs, Pairs]:
    half = len(seats) // 2
    facing = [] if len(seats) % 2 else list(zip(seats[:half], seats[half:], strict=True))
    return [(seats[i - 1], seats[i]) for i in range(len(seats))], facing


def _long(seats: range) -> tuple[Pairs, Pairs]:
    near, far = seats[: len(seats) // 2], seats[len(seats) // 2 :]
    return [*pairwise(near), *pairwise(far)], list(zip(near, far, strict=True))


# The adjacent and the opposite pairs of a table's seats.
_SHAPES: dict[str, Callable[[range], tuple[Pairs, Pairs]]] = {
    "round": _round,
    "long": _long,
    "row": lambda seats: (list(pairwise(seats)), []),
    "open": lambda _: ([], []),  # all are adjacent, which is too many pairs to list
}


def _at_tables(beside: Pairs, open_table: Sequence[str | None]) -> Masks:
    return [a | b for a, b in zip(joined(len(open_table), beside), alike(open_table), strict=True)]


def _end_to_end(sizes: Sequence[int], relations: Sequence[Callable[..., Masks] | None], *arguments: float) -> Masks:
    masks: list[int] = []
    for size, relation in zip(sizes, relations, strict=True):
        start = len(masks)
        masks += [mask << start for mask in relation(*arguments)] if relation else [0] * size
    return masks


def _shifted(seats: range, by: int) -> range:
    return range(seats.start + by, seats.stop + by)
