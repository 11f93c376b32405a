"""A chart with each table's guests below its name, or beside it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from seatwise.models.common.errors import InputError, counted, quote
from seatwise.models.common.fields import fold
from seatwise.models.readers.charts.cells import Cell, Seated
from seatwise.models.seating.room import Room, Table

_NUMBER_TITLES = ("seat", "place", "no", "no.", "table")


class _Label(NamedTuple):
    cell: Cell
    table: Table


def table_labels(tables: Sequence[Table]) -> dict[str, Table]:
    """By what people call each, folded: `T1` is also `Table 1` and `1`."""
    meant: dict[str, set[Table]] = defaultdict(set)
    for table in tables:
        short = fold(table.name.rpartition("/")[2])
        for name in (short, short[1:]) if short[:1] == "t" and short[1:].isdigit() else (short,):
            for label in (name, f"table {name}", f"table{name}", f"{name} table"):
                meant[label].add(table)
    labels = {label: fitting.pop() for label, fitting in meant.items() if len(fitting) == 1}
    return labels | {fold(table.name): table for table in tables}


def at_tables(cells: Sequence[Cell], room: Room, tables: Sequence[Table]) -> tuple[Seated, list[Cell]] | None:
    """The names on their seats, and the captions. None if no table is named."""
    known = table_labels(tables)
    found = [_Label(c, known[key]) for c in cells if not c.is_guest and (key := fold(c.text).rstrip(":")) in known]
    labels = [label for label in found if not label.cell.text.isdigit()] or found  # bare numbers may be seats'
    if not labels:
        return None
    heads = {label.cell: label.table for label in labels}
    beside = {cell.row for cell in heads}
    guests = [cell for cell in cells if cell.is_guest]
    in_rows = guests[0].row in beside
    if in_rows and labels is found and min(beside) < guests[0].row and sum(c.row == min(beside) for c in heads) > 1:
        cause = "there are numbers along both the top and the side"
        raise InputError(f"{cause}; call the tables by their names, such as {tables[0].name}", line=cells[0].row)
    lists, loose = _lists([cell for cell in cells if cell not in heads], heads, in_rows)
    if stray := next((cell for cell in loose if cell.is_guest), None):
        cause = f"{quote(stray.text)} is at no table; put a table's name, such as {tables[0].name},"
        raise InputError(f"{cause} {'left of' if in_rows else 'above'} it", line=stray.row)
    seated = [seat for head, names in lists.items() for seat in _places(head, heads[head], names, room, in_rows)]
    return seated, [cell for cell in loose if cell.number is None and fold(cell.text) not in _NUMBER_TITLES]


def _lists(
    cells: Sequence[Cell], heads: Mapping[Cell, Table], in_rows: bool
) -> tuple[dict[Cell, list[Cell]], list[Cell]]:
    """The names that follow each label in its row or column, and the cells that follow none."""
    lists: dict[Cell, list[Cell]] = {head: [] for head in heads}
    latest: dict[int, Cell] = {}
    loose = []
    for cell in sorted([*heads, *cells]):
        line = cell.row if in_rows else cell.column
        if cell in heads:
            latest[line] = cell
        elif line not in latest:
            loose.append(cell)
        elif cell.is_name:
            lists[latest[line]].append(cell)
    return lists, loose


def _places(head: Cell, table: Table, names: Sequence[Cell], room: Room, in_rows: bool) -> Iterator[tuple[Cell, str]]:
    """A blank is an empty seat, unless the table is full without it."""
    if len(names) > len(table.seats):
        cause = f"table {table.name} has {counted(len(table.seats), 'seat')}, and is full before"
        last = names[len(table.seats)]
        raise InputError(f"{cause} {quote(last.text)}; move someone to another", line=last.row)
    steps = [cell.column - head.column if in_rows else cell.row - head.row for cell in names]
    if table.shape == "open" or len(names) == len(table.seats):
        steps = list(range(1, len(names) + 1))
    elif steps and steps[-1] > len(table.seats):
        cause = f"with the blanks before it, {quote(names[-1].text)} is past the last seat of table {table.name}"
        raise InputError(f"{cause}; leave a blank only for an empty seat", line=names[-1].row)
    return ((cell, room.seats[table.seats[step - 1]]) for cell, step in zip(names, steps, strict=True))
