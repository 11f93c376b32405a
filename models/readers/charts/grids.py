"""A chart in rows and columns, with or without labels along its top and side."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import fold
from seatwise.models.readers.charts.cells import Cell, Seated
from seatwise.models.seating.room import Room
from seatwise.models.seating.room.labels import row_name

Lines = dict[int, int]  # by a row or a column of the sheet, that of the room, from 1
_LETTERED = re.compile(r"(?:row )?([a-z]{1,2}):?")


def on_grid(cells: Sequence[Cell], room: Room, seats: Sequence[int], top: int) -> tuple[Seated, list[Cell]]:
    """The names on their seats, and the captions. Row `top` is the first that the chart could use."""
    row_of, column_of = room.numbers("row"), room.numbers("column")
    seat_at = {(row_of[seat] or 0, column_of[seat] or 0): room.seats[seat] for seat in seats}
    room_rows, room_columns = (sorted({place[axis] for place in seat_at}) for axis in (0, 1))
    letters = {fold(row_name(row)): row + 1 for row in range(room_rows[-1] + 3)}  # and some that are gone

    side, rows = _side_labels(cells, letters)
    heading, columns = _top_labels(cells, side, rows)
    rest = [cell for cell in cells if cell.row != heading and not (cell.column == side and cell.row in rows)]
    if not rows:
        rows = _unlabelled_rows(rest, room_rows, heading + 1 if heading else top)
    chart = [cell for cell in rest if cell.row in rows]
    is_at_corner = side is not None or all(row - top + 1 == line for row, line in rows.items())
    by_number = bool(columns) and _labels_are_seat_numbers(columns.values(), seat_at)
    if not columns:
        left = 0 if side is None else side + 1
        used = {cell.column for cell in chart}
        columns = _aligned(used, room_columns, left if is_at_corner or left in used else None, chart[0], "columns")

    captions = [cell for cell in rest if cell.row not in rows or cell.column not in columns]
    if stray := next((cell for cell in captions if cell.is_guest), None):
        raise InputError(f"{quote(stray.text)} is in a row or a column without a label; give it one", line=stray.row)
    prefix = room.seats[seats[0]].rpartition("/")[0] + "/" if "room" in room.attributes else ""

    def seat_of(cell: Cell) -> str:
        row, column = rows[cell.row], columns[cell.column]
        plain = f"{prefix}{row_name(row - 1)}{column}"
        if by_number:
            return plain
        return seat_at.get((row, column)) or (f"{plain} (a gap)" if plain in room.index else plain)

    return [(cell, seat_of(cell)) for cell in chart if cell.column in columns and cell.is_name], captions


def _side_labels(cells: Sequence[Cell], letters: dict[str, int]) -> tuple[int | None, Lines]:
    """Their column, which is left of every name, and the row that each names."""
    guests = [cell for cell in cells if cell.is_guest and cell.number is None] or [c for c in cells if c.is_guest]
    filled = {cell.row for cell in guests}
    side = min(cell.column for cell in cells if cell.row in filled)
    rows: Lines = {}
    for cell in cells:
        if cell.column == side:
            if cell.is_guest:
                return None, {}
            lettered = _LETTERED.fullmatch(fold(cell.text))
            if line := letters.get(lettered[1]) if lettered else cell.number:
                rows[cell.row] = line
    return (side, rows) if not filled.isdisjoint(rows) else (None, {})


def _top_labels(cells: Sequence[Cell], side: int | None, rows: Lines) -> tuple[int | None, Lines]:
    """Their row, which is above every name, and the column that each names."""
    for number, in_row in groupby(cells, key=lambda cell: cell.row):
        row = list(in_row)
        labels = [cell for cell in row if cell.column != side and cell.is_name]
        may_be_names = side is None and any(cell.is_guest for cell in row)
        if number in rows or may_be_names:
            break
        if labels and all(cell.number for cell in labels):
            return number, {cell.column: cell.number or 0 for cell in labels}
        if len(labels) > 1 and all(len(cell.text) == 1 and cell.text.isalpha() for cell in labels):
            cause = "letters head these columns, but a seat's letter is its row"
            raise InputError(f"{cause}; put numbers along the top, and letters down the side", line=number)
    return None, {}


def _labels_are_seat_numbers(labels: Iterable[int], seat_at: dict[tuple[int, int], str]) -> bool:
    """Where only seats take a number, the labels count columns if they pass the highest one."""
    endings = [re.search(rf"\b{row_name(row - 1)}([0-9]+)$", seat) for (row, _), seat in seat_at.items()]
    return all(endings) and max(labels) <= max(int(ending[1]) for ending in endings if ending)


def _unlabelled_rows(cells: Sequence[Cell], lines: Sequence[int], top: int) -> Lines:
    """Text above the first guest is a caption. So is text below the last, once the room's rows are used up."""
    names = {cell.row for cell in cells if cell.is_name}
    guests = [cell.row for cell in cells if cell.is_guest]
    used = {cell.row for cell in cells if cell.row not in names or guests[0] <= cell.row <= guests[-1]}
    above = sorted(row for row in names if row < guests[0])
    rows = _aligned(used, lines, None if above else top, cells[0], "rows")
    last = rows[guests[-1]] - guests[-1]
    return {row: last + row for row in names if row > guests[-1] and last + row <= lines[-1]} | rows


def _aligned(used: Collection[int], lines: Sequence[int], origin: int | None, first: Cell, what: str) -> Lines:
    """`origin` is where the room's first row or column would be in the sheet, if that is known."""
    ordered = sorted(used)
    if len(ordered) == len(lines):  # whatever the margins, and whether or not aisles are drawn
        return dict(zip(ordered, lines, strict=True))
    if origin is not None and ordered[-1] - origin < lines[-1]:
        return {at: at - origin + 1 for at in ordered}
    if ordered[-1] - ordered[0] >= lines[-1] - lines[0]:
        return {at: at - ordered[0] + lines[0] for at in ordered}
    cause = f"this chart does not fill the room or start in the first cell, so its {what} could be any"
    raise InputError(f"{cause}; put A, B, ... down its side and 1, 2, ... along its top", line=first.row)
