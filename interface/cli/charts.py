"""Boards, rooms and solutions as lines of text."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import seatwise as sw
from seatwise.cli.terminal import centred, columns, padded, table, width, wrapped
from seatwise.models.common.bits import members
from seatwise.models.seating.room import Room
from seatwise.models.seating.rounds import round_title

if TYPE_CHECKING:
    from seatwise.models.seating.room.floor_plan import FloorPlan

Label = Callable[[int], str]  # what to write on a seat
EMPTY = "."


def chart(problem: sw.Problem, solution: Any) -> list[str]:
    """A solution, finished or not."""
    if isinstance(problem, sw.Queens):
        return board(problem, solution)
    if isinstance(problem, sw.Seating) and problem.rounds:
        return list(
            _under_names({round_title(name): _seating(problem.layout, plan) for name, plan in solution.items()})
        )
    if isinstance(problem, sw.Seating):
        return list(_seating(problem.layout, solution))
    return list(wrapped("", (f"{name} = {value}" for name, value in solution.items())))


def board(problem: sw.Queens, solution: Sequence[int | None]) -> list[str]:
    """Q is a queen and # a blocked square. Regions show as their characters, with the queens in brackets."""
    n, regions = problem.n, problem.regions
    margin = len(str(n - 1))
    cell = max(margin, *(width(mark) + 2 for mark in set("".join(regions)))) if regions else margin
    if margin + n * (cell + 1) > columns() and not (problem.board or regions):
        return list(wrapped("columns, by row: ", (EMPTY if c is None else str(c) for c in solution), " "))

    def square(r: int, c: int) -> str:
        if solution[r] == c:
            return f"[{regions[r][c]}]" if regions else "Q"
        return "#" if problem.board and problem.board[r][c] == "#" else regions[r][c] if regions else EMPTY

    rows = [["", *map(str, range(n))], *([str(r), *(square(r, c) for c in range(n))] for r in range(n))]
    return [" ".join([name.rjust(margin), *(centred(mark, cell) for mark in row)]) for name, *row in rows]


def seats_and_links(layout: sw.Layout) -> Iterator[str]:
    """The seats, with a line between each two that are adjacent."""
    room = layout.room
    regions = room.attributes.get("region") or [None] * len(room.seats)
    names = [f"{seat}:{region}" if region else seat for seat, region in zip(room.seats, regions, strict=True)]
    if layout.rooms:
        yield from _under_names({name: seats_and_links(part) for name, part in layout.rooms.items()})
    elif layout.sections:
        yield from _under_names(_parts(layout, lambda part, _: seats_and_links(part)))
    elif layout.arc:
        for row in room.groups("row").values():
            yield from wrapped("", (names[seat] for seat in members(row)), " - ")
    elif layout.grid or layout.map:
        yield from _grid(room, names.__getitem__, links=True) or _neighbours(room, names)
    elif layout.ring:
        yield from _circle("", room.seats)
    elif layout.tables:
        for name, shape, seats in room.tables:
            yield from _table_plan(f"{name} ({shape})  ", shape, [names[seat] for seat in seats])
    else:
        yield from _neighbours(room, names)


def _seating(layout: sw.Layout, solution: Mapping[str, str]) -> Iterator[str]:
    room = layout.room
    names = [solution.get(seat, EMPTY) for seat in room.seats]
    by_seat = layout.numbering == "seats"
    if layout.rooms:
        yield from _under_names(
            {name: _seating(part, _in_room(name, part, solution)) for name, part in layout.rooms.items()}
        )
    elif layout.sections:
        yield from _under_names(_parts(layout, lambda part, name: _seating(part, _in_room(name, part, solution))))
    elif (layout.grid or layout.map) and (lines := _grid(room, names.__getitem__, links=False, by_seat=by_seat)):
        yield from lines
    elif layout.grid or layout.map or layout.arc:
        for row in room.groups("row").values():
            yield from wrapped("", (f"{room.seats[seat]} {names[seat]}" for seat in members(row)))
    elif layout.tables:
        tables = room.tables
        cell = max(map(width, names)) + len(str(max(len(seats) for _, _, seats in tables))) + 1
        margin = max(width(name) for name, _, _ in tables) + 2
        for name, shape, seats in tables:
            label = padded(name, margin)
            places = [padded(f"{number} {names[seat]}", cell) for number, seat in enumerate(seats, 1)]
            if shape == "open":
                yield from wrapped(label, [solution[s] for i in seats if (s := room.seats[i]) in solution], ", ")
            elif shape == "long":
                yield from wrapped(label, places[: len(places) // 2], "  ")
                yield from wrapped(" " * len(label), places[len(places) // 2 :], "  ")
            else:
                yield from wrapped(label, places, "  ")
    else:
        yield from table(list(zip(room.seats, names, strict=True)))


def _in_room(name: str, part: sw.Layout, solution: Mapping[str, str]) -> dict[str, str]:
    prefix = f"{name}/" if name else ""
    return {seat: solution[prefix + seat] for seat in part.room.seats if prefix + seat in solution}


def _parts(layout: sw.Layout, lines: Callable[[sw.Layout, str], Iterator[str]]) -> dict[str, Iterator[str]]:
    """Of the tables, and of each section."""
    tables = {"": sw.Layout(tables=layout.tables)} if layout.tables else {}
    return {name: lines(part, name) for name, part in {**tables, **(layout.sections or {})}.items()}


def overview(layout: sw.Layout) -> Iterator[str]:
    """Each floor plan to scale: an o for a chair, and the names of the tables, sections and fixtures."""
    for name, part in (layout.rooms or {"": layout}).items():
        if plan := part.floor_plan:
            yield from [f"{name}:"] if name else []
            yield from [*_to_scale(plan), ""]


def _to_scale(plan: "FloorPlan") -> list[str]:
    """A character is about twice as tall as it is wide."""
    left, front, right, back = plan.bounds
    scale = min(4, (min(columns(), 100) - 12) / (right - left), 80 / (back - front))
    cells: dict[int, dict[int, str]] = defaultdict(dict)

    def cell(x: float, y: float) -> tuple[int, int]:
        return round((y - front) * scale / 2), round((x - left) * scale)

    for item in plan.items:
        for row, column in (cell(*chair) for chair in item.chairs):
            cells[row][column] = "o"
    for item in filter(attrgetter("name"), plan.items):
        label, (row, column) = f"[{item.name}]" if item.kind == "fixture" else item.name, cell(*item.centre)
        start = max(0, column - width(label) // 2)
        cells[row] = {at: it for at, it in cells[row].items() if it != "o" or not start <= at < start + width(label)}
        cells[row][start] = cells[row].get(start, "") + label
    return [_joined(cells.get(row, {})) for row in range(max(cells) + 1)]


def _under_names(rooms: Mapping[str, Iterator[str]]) -> Iterator[str]:
    for number, (name, lines) in enumerate(rooms.items()):
        yield from [""] * bool(number) + [f"{name}:"] * bool(name)
        yield from lines


def _table_plan(label: str, shape: str, seats: Sequence[str]) -> Iterator[str]:
    if shape in ("round", "square"):
        yield from _circle(label, seats)
    elif shape == "long":
        yield from wrapped(label, seats[: len(seats) // 2], " - ")
        yield from wrapped(" " * len(label), seats[len(seats) // 2 :], " - ")
    elif shape in ("row", "u"):
        yield from wrapped(label, seats, " - ")
    else:
        yield f"{label}{seats[0]} to {seats[-1]}, all adjacent"


def _circle(label: str, seats: Sequence[str]) -> Iterator[str]:
    return wrapped(label, [*seats, f"back to {seats[0]}"] if len(seats) > 2 else seats, " - ")


def _neighbours(room: Room, names: Sequence[str]) -> Iterator[str]:
    margin = max(map(width, names))
    for name, beside in zip(names, room.related(), strict=True):
        others = [room.seats[seat] for seat in members(beside)] or ["nobody"]
        yield from wrapped(f"{padded(name, margin)}  is next to ", others, ", ")


def _grid(room: Room, label: Label, *, links: bool, by_seat: bool = False) -> list[str] | None:
    """Seats where they stand, with links or else with headings. None if the terminal is too narrow."""
    points = room.positions or ()
    if by_seat:  # a column's seats may differ in number, so each has its own instead of a heading
        label = partial(_with_seat, room, label)
    cell = max(width(label(seat)) for seat in range(len(points)))
    across, down = int(max(x for x, _ in points)) + 1, int(points[-1][1]) + 1
    row_labels = {int(y): row or "" for (_, y), row in zip(points, room.attributes["row"], strict=True)}
    headings = {int(x): column or "" for (x, _), column in zip(points, room.attributes["column"], strict=True)}
    headings = headings if room.is_relabelled else {column: str(column + 1) for column in range(across)}
    cell = cell if links else max(cell, *map(width, headings.values()))
    pitch = (cell + 3 + links) // 2 * 2  # even, so that a staggered row starts on a whole column
    margin = 0 if links else max(map(width, row_labels.values())) + 2
    left = [margin + round(x * pitch) for x, _ in points]
    if max(left) + cell > columns():
        return None
    lines: dict[float, dict[int, str]] = {}  # by height, the text that starts at each column
    for seat, (_, y) in enumerate(points):
        lines.setdefault(y, {})[left[seat]] = label(seat) if links else centred(label(seat), cell)
    if links:
        for a, b in room.pairs():
            if points[a][1] == points[b][1]:
                start = left[a] + width(label(a)) + 1
                lines[points[a][1]][start] = "-" * (left[b] - start - 1)
            else:
                stroke = "|" if left[a] == left[b] else "\\" if left[a] < left[b] else "/"
                column = (left[a] + left[b] + (stroke != "|") * cell) // 2
                lines.setdefault(points[a][1] + 0.5, {})[column] = stroke
        return [_joined(lines.get(half / 2, {})) for half in range(2 * down - 1)]
    heading = {margin + c * pitch: centred(words, cell) for c, words in headings.items()}
    rows = [_joined({0: row_labels[r], **lines[r]} if r in lines else {}) for r in range(down)]
    return rows if by_seat else [_joined(heading), *rows]


def _with_seat(room: Room, label: Label, seat: int) -> str:
    return f"{room.in_row[seat]} {label(seat)}"


def _joined(pieces: Mapping[int, str]) -> str:
    line, used = "", 0
    for column, text in sorted(pieces.items()):
        line += " " * (column - used) + text
        used = max(used, column) + width(text)
    return line
