"""The Room that each form of layout gives."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import TypeVar

from seatwise.models.seating.room import Distances, Masks, Point, Room, Table, alike, joined
from seatwise.models.seating.room.labels import Cell, Naming
from seatwise.models.seating.room.table_shapes import PITCH, seats_by_side

Pairs = list[tuple[int, int]]
Relations = dict[str, Callable[[], Masks]]
T = TypeVar("T")


def grid_room(cells: Sequence[Cell], regions: Sequence[str | None], stagger: bool, naming: Naming) -> Room:
    """Seats at the given rows and columns, row by row."""
    rows, columns, in_row, names = naming.of(cells)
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
    positions = [position(cell, stagger) for cell in cells]
    in_reach = partial(within_distance, positions)
    return Room(names, relations, attributes, positions, in_reach, in_row=in_row, is_relabelled=not naming.is_plain)


def position(cell: Cell, stagger: bool) -> Point:
    """In seats."""
    return cell[1] + stagger * (cell[0] % 2) / 2, float(cell[0])


def arc_room(sizes: Sequence[int], degrees: float, naming: Naming) -> Room:
    """Rows that curve round the front, in metres. Each lies as far in as lets it keep within the angle."""
    cells = [(row, column) for row, size in enumerate(sizes) for column in range(size)]
    rows, columns, in_row, names = naming.of(cells)
    radius, positions, angles = 0.0, [], []
    for size in sizes:
        radius = max(radius + PITCH, PITCH / 2 / math.sin(math.radians(min(90, degrees / size / 2))))
        step = 2 * math.asin(PITCH / 2 / radius)
        angles.append([(column - (size - 1) / 2) * step for column in range(size)])
        positions += [(radius * math.sin(angle), radius * math.cos(angle)) for angle in angles[-1]]
    starts = list(accumulate(sizes, initial=0))

    def nearest(row: int, column: int, other: int) -> list[int]:
        found = _nearest(angles[other], angles[row][column]) if 0 <= other < len(sizes) else []
        return [starts[other] + place for place in found]

    beside = [(seat - 1, seat) for seat, (_, column) in enumerate(cells) if column]
    before = [nearest(row, column, row - 1) for row, column in cells]
    after = [nearest(row, column, row + 1) for row, column in cells]
    across = [(seat, other) for seat in range(len(cells)) for other in before[seat] + after[seat]]
    relations: Relations = {
        "adjacent": partial(joined, len(cells), beside + across),
        "beside": partial(joined, len(cells), beside),
        "behind": partial(_first_of_each, before),
        "row": partial(alike, rows),
        "column": partial(alike, columns),
    }
    return Room(names, relations, {"row": rows, "column": columns}, positions, in_row=in_row, is_relabelled=True)


def _nearest(angles: Sequence[float], angle: float) -> list[int]:
    """One of these rising angles, or two that tie."""
    after = bisect_left(angles, angle)
    gaps = {place: abs(angles[place] - angle) for place in (after - 1, after) if 0 <= place < len(angles)}
    return [place for place, gap in gaps.items() if gap <= min(gaps.values()) + 1e-9]


def _first_of_each(seats: Sequence[Sequence[int]]) -> Masks:
    return [1 << own[0] if own else 0 for own in seats]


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


def combined(rooms: Mapping[str, Room], attribute: str) -> Room:
    """One room's or section's seats after another's. Each keeps its own relations, and none crosses to the next.

    The seats of a part without a name keep theirs, and lack the attribute.
    """
    parts = list(rooms.values())
    sizes = [len(part.seats) for part in parts]
    starts = list(accumulate(sizes[:-1], initial=0))

    def by_seat(of_parts: Sequence[Mapping[str, Sequence[T]]], blank: T) -> dict[str, Sequence[T]]:
        return {
            key: [value for own, size in zip(of_parts, sizes, strict=True) for value in own.get(key, [blank] * size)]
            for key in dict.fromkeys(key for own in of_parts for key in own)
        }

    room_of = [name or None for name, part in rooms.items() for _ in part.seats]
    relations: Relations = {
        relation: partial(_end_to_end, sizes, [part.relations.get(relation) for part in parts])
        for relation in dict.fromkeys(relation for part in parts for relation in part.relations)
    }
    reaches = [part.in_reach for part in parts]
    return Room(
        seats=tuple(_inside(name, seat) for name, part in rooms.items() for seat in part.seats),
        relations=relations | {attribute: partial(alike, room_of)},
        attributes=by_seat([part.attributes for part in parts], None) | {attribute: room_of},
        in_reach=partial(_end_to_end, sizes, reaches) if any(reaches) else None,
        tables=tuple(
            Table(_inside(name, table.name), table.shape, _shifted(table.seats, start))
            for (name, part), start in zip(rooms.items(), starts, strict=True)
            for table in part.tables
        ),
        rings=tuple(_shifted(ring, start) for part, start in zip(parts, starts, strict=True) for ring in part.rings),
        traits=by_seat([part.traits for part in parts], ()),
        fixtures={
            name: partial(_distances_end_to_end, parts, name)
            for name in dict.fromkeys(name for part in parts for name in part.fixtures)
        },
        in_row=[label for part in parts for label in part.in_row or [""] * len(part.seats)],
        is_relabelled=any(part.is_relabelled for part in parts),
    )


def _inside(outer: str, name: str) -> str:
    return f"{outer}/{name}" if outer else name


def _distances_end_to_end(parts: Sequence[Room], fixture: str) -> Distances:
    each = (part.distances(fixture) if fixture in part.fixtures else [None] * len(part.seats) for part in parts)
    return [distance for own in each for distance in own]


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


def _square(seats: range) -> tuple[Pairs, Pairs]:
    """A side faces the other only if they have as many seats."""
    ends = accumulate(seats_by_side("square", len(seats)), initial=0)
    front, right, back, left = (seats[start:stop] for start, stop in pairwise(ends))
    sides = [(one, other) for one, other in ((front, back), (right, left)) if len(one) == len(other)]
    return _round(seats)[0], [pair for one, other in sides for pair in zip(one, reversed(other), strict=True)]


def _u(seats: range) -> tuple[Pairs, Pairs]:
    arm = seats_by_side("u", len(seats))[1]
    return list(pairwise(seats)), list(zip(seats[:arm], reversed(seats), strict=False))


# The adjacent and the opposite pairs of a table's seats.
_SHAPES: dict[str, Callable[[range], tuple[Pairs, Pairs]]] = {
    "round": _round,
    "long": _long,
    "square": _square,
    "u": _u,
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
