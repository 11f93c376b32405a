"""Plans that are typed as a list, with a row for each guest or seat."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import Text, Texts, fold, tidy
from seatwise.models.common.spelling import speller
from seatwise.models.formats.disk import on_line
from seatwise.models.formats.notes import note
from seatwise.models.formats.sheet_options import SheetFile
from seatwise.models.readers.charts import ChartReader
from seatwise.models.readers.charts.tables import table_labels
from seatwise.models.readers.lists.names import NAME_TITLES, name_columns
from seatwise.models.readers.sheets.sheet import HeaderFinder, Row, Sheet, headed
from seatwise.models.readers.sheets.sheet_formats import read_sheet
from seatwise.models.seating import Seating
from seatwise.models.seating.room import Room, Table
from seatwise.models.seating.room.labels import row_name
from seatwise.models.seating.rounds import find_round, round_named

PINNED, ROUND = "pinned", "round"


class SolutionSheet(SheetFile):
    seat_column: Text | None = None
    name_column: Texts | None = None

    def mend(self, option: str, value: str) -> str:
        return f"pass --{option.replace('_', '-')} {value} (in Python, the option `{option}`)"


class Entry(NamedTuple):
    """A seat with its guest, a row with its column, or a variable with its value."""

    row: int
    key: Any
    value: Any
    is_pinned: bool = False
    round: str = ""


class _Entry(NamedTuple):
    row: int
    place: str | Table  # a seat, which the layout may lack, or any seat of a table
    name: str


def seated_in(problem: Seating, source: SolutionSheet) -> Iterator[Entry]:
    """From a list, or failing that from a chart."""
    room = problem.room
    others = [*["table"] * bool(room.tables), *["column"] * ("column" in room.attributes)]
    titles = [source.seat_column] if source.seat_column else ["seat", *others]
    lists = [headed([title], source.name_column or NAME_TITLES) for title in titles]
    lists += [_headed_by_rounds(problem, source)] if problem.rounds else []
    charts = None if source.seat_column or source.name_column or problem.rounds else ChartReader(problem)
    sheet = read_sheet(source, *lists, *([charts.find] if charts else []))
    if charts and sheet.header.number == 0:
        return (Entry(*seated) for seated in charts.read(sheet, source.file))
    if not source.seat_column and sheet.column(*titles) is None and not _round_titles(problem, sheet.header):
        raise _no_seat_column(problem, sheet, source)
    pinned = pinned_rows(sheet)
    return (
        Entry(row, seat, name, row in pinned, of_round)
        for of_round, part, options in _rounds_in(problem, sheet, source)
        for row, seat, name in _dealt_out(room, list(_entries(problem, part, options)), source.file)
    )


def _round_titles(problem: Seating, header: Row) -> dict[str, str]:
    """The titles that name a round, with that round."""
    return {title: name for title in header.cells if (name := find_round(problem.rounds, title))}


def _headed_by_rounds(problem: Seating, source: SolutionSheet) -> HeaderFinder:
    by_names = headed(source.name_column or NAME_TITLES)
    return lambda rows: by_names([row for row in rows if _round_titles(problem, row)])


def _rounds_in(problem: Seating, sheet: Sheet, source: SolutionSheet) -> Iterator[tuple[str, Sheet, SolutionSheet]]:
    """Each round with its rows: those that have it in the column `round`, or all if it has a column of its own."""
    if (column := sheet.column(ROUND)) is not None:
        rows: dict[str, list[Row]] = defaultdict(list)
        for row in sheet.records():
            typed = tidy(sheet.cell(row, column))
            with on_line(row.number):
                if problem.rounds and not typed:
                    raise InputError("this row has no round; put one in every row, without merging cells")
                rows[round_named(problem.rounds, typed) if problem.rounds else typed].append(row)
        if not problem.rounds and "" in rows:  # not every row has one, so it is a column like any other
            rows = {"": list(sheet.rows)}
        yield from ((name, replace(sheet, rows=own), source) for name, own in rows.items())
    elif titles := _round_titles(problem, sheet.header):
        yield from ((name, sheet, source.replace(seat_column=title)) for title, name in titles.items())
    elif problem.rounds:
        raise _no_rounds(problem, sheet)
    else:
        yield "", sheet, source


def _no_rounds(problem: Seating, sheet: Sheet) -> InputError:
    mend = f"add a column `round`, or give a column of names and one for each of {listing(problem.rounds, 4)}"
    return InputError(f"the problem has rounds, but this sheet names none; {mend}", line=sheet.header.number)


def pinned_rows(sheet: Sheet) -> set[int]:
    if (column := sheet.column(PINNED)) is None:
        return set()
    return {row.number for row in sheet.rows if fold(sheet.cell(row, column)) not in ("", "no", "n", "false", "0", "-")}


def _entries(problem: Seating, sheet: Sheet, source: SolutionSheet) -> Iterator[_Entry]:
    places, spell = _Places(problem.room, sheet, source), speller(problem.roster.known_names)
    whole = [title for title in NAME_TITLES if sheet.count(title)][:1]
    columns = name_columns(sheet, source.name_column or whole)
    placeless, placed = [], Counter[str | Table]()
    for row in sheet.records():
        place, parts = places.of(row), [cell for column in columns if (cell := sheet.cell(row, column))]
        if place and parts:
            placed[place] += 1
            yield _Entry(row.number, place, spell(" ".join(parts) if parts[1:] else parts[0]))
        elif parts and places.seat_column is None:  # `seat` is blank by design
            placeless.append((row.number, quote(" ".join(parts))))
    if placeless:
        names = listing(name for _, name in placeless)
        if placed and all(isinstance(place, Table) and rows == 1 for place, rows in placed.items()):
            mend = "put the table in every row, or delete the rows of those who have none"
            cause = f"each table is named once, as if its cells had been merged, so {names} may or may not sit at them"
            raise InputError(f"{cause}; {mend}", line=placeless[0][0])
        note(f"nothing says where these sit, so they have no seat: {names}", source.file, placeless[0][0])


class _Places:
    """Reads where a row's guest sits: from one cell, or from the room, the table or row, and the number."""

    def __init__(self, room: Room, sheet: Sheet, source: SolutionSheet) -> None:
        self.room, self.sheet, self.spell = room, sheet, speller(room.seats)
        self.seat_column = sheet.titled(source.seat_column) if source.seat_column else sheet.column("seat")
        self.tables_in = cache(self._tables_in)

    def of(self, row: Row) -> str | Table:
        """Blank if nothing says."""
        seat = "" if self.seat_column is None else self.spell(self.sheet.cell(row, self.seat_column))
        if seat in self.room.index:
            return seat
        room, label, line = (self._cell(row, attribute) for attribute in ("room", "table", "row"))
        if self.seat_column is None or self.seat_column == self.sheet.column("table"):
            seat = self._cell(row, "column")
        if not (label and seat.isdecimal()) and (table := self._table(room, seat or label)):
            is_a_seats_number = seat.isdecimal() and table.shape != "open"
            return seat if is_a_seats_number else table
        if label and (seat.isdecimal() or not seat):
            table = self._table(room, label)
            return self.spell(f"{table.name if table else label}.{seat}") if seat else label
        room = "/".join(filter(None, [room, self._cell(row, "section")]))
        if line and seat and self.room.is_relabelled:
            return self._labelled.get((fold(room), fold(line), fold(seat))) or self.spell(f"{room}/{seat}".lstrip("/"))
        if line and seat.isdecimal():
            seat = (row_name(int(line) - 1) if re.fullmatch("[1-9][0-9]{0,3}", line) else line) + seat
        return self.spell(f"{room}/{seat}" if room and seat else seat)

    @cached_property
    def _labelled(self) -> dict[tuple[str, str, str], str]:
        """Seats by their room and section, their row, and their label in it."""
        room, found = self.room, {}
        for seat, (row, label) in enumerate(zip(room.attributes["row"], room.in_row, strict=True)):
            outer = (room.attributes[key][seat] for key in ("room", "section") if key in room.attributes)
            found[fold("/".join(filter(None, outer))), fold(row or ""), fold(label)] = room.seats[seat]
        return found

    def _cell(self, row: Row, attribute: str) -> str:
        column = self.sheet.column(attribute) if attribute in self.room.attributes else None
        return "" if column is None else tidy(self.sheet.cell(row, column))

    def _table(self, room: str, label: str) -> Table | None:
        return self.tables_in(fold(room)).get(fold(label))

    def _tables_in(self, room: str) -> dict[str, Table]:
        rooms = self.room.attributes["room"] if room else ()
        return table_labels([t for t in self.room.tables if not room or fold(rooms[t.seats[0]] or "") == room])


def _dealt_out(room: Room, entries: Sequence[_Entry], file: str) -> Iterator[tuple[int, str, str]]:
    """A table stands for its next free seat."""
    named = {entry.place for entry in entries}
    free = {table: (room.seats[s] for s in table.seats if room.seats[s] not in named) for table in room.tables}
    if guessed := [table.name for table in room.tables if table in named and table.shape != "open"]:
        note(f"no seat is given at {listing(guessed)}, so guests sit there in the order of their rows", file)
    for row, place, name in entries:
        if isinstance(place, str):
            yield row, place, name
        elif seat := next(free[place], None):
            yield row, seat, name
        else:
            raise InputError(f"table {place.name} is full by this row; move someone to another", line=row)


def _no_seat_column(problem: Seating, sheet: Sheet, source: SolutionSheet) -> InputError:
    """Only a column that holds seats is offered."""
    if problem.rounds and sheet.column(ROUND) is None:
        return _no_rounds(problem, sheet)
    room = problem.room
    known, header = {*map(fold, room.seats), *table_labels(room.tables)}, sheet.header
    held = Counter(column for row in sheet.rows for column, cell in enumerate(row.cells) if fold(cell) in known)
    title = next((title for column, _ in held.most_common(1) for title in header.cells[column : column + 1]), "")
    if fold(title) in known:
        mend = "add a first row with the titles `seat` and `name`"
    elif title:
        mend = f"head one `seat`, or {source.mend('seat_column', quote(title))}"
    else:
        mend = "give columns headed `seat` and `name`, or a chart of the guests' names"
    titles = listing(quote(cell) for cell in header.cells if cell)
    return InputError(f"there is no seat column among {titles}; {mend}", line=header.number)
