"""Plans that are typed as the room looks: as a grid of names, or with a column or a row for each table."""

from collections.abc import Iterable, Iterator, Sequence

from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import fold
from seatwise.models.common.spelling import speller
from seatwise.models.formats.notes import note
from seatwise.models.readers.charts.cells import Cell, Seated
from seatwise.models.readers.charts.grids import on_grid
from seatwise.models.readers.charts.tables import at_tables
from seatwise.models.readers.lists.names import NAME_TITLES
from seatwise.models.readers.sheets.sheet import Row, Sheet, headed
from seatwise.models.seating import Seating
from seatwise.models.seating.room import Room

_titles_names = headed(NAME_TITLES[:-1])  # `Guest` may well be somebody's name


class ChartReader:
    def __init__(self, problem: Seating) -> None:
        self.room = problem.room
        self.guests = set(problem.roster.known_names)
        self.spell = speller(self.guests)

    def find(self, rows: Sequence[Row]) -> Row | None:
        """A chart has no header, so its fullest row stands in, as row 0. A list of seats or guests is no chart."""
        if not (self.room.tables or "row" in self.room.attributes) or _titles_names(rows):
            return None
        known = [sum(self.spell(cell) in self.guests for cell in row.cells) for row in rows]
        seats = {fold(seat) for seat in self.room.seats if not seat.isdigit()}
        if sum(known) <= 2 * sum(fold(cell) in seats and cell not in self.guests for row in rows for cell in row.cells):
            return None
        return Row(0, max(zip(known, rows, strict=True), key=lambda it: (it[0], len(it[1].cells)))[1].cells)

    def read(self, sheet: Sheet, file: str) -> Iterator[tuple[int, str, str]]:
        """Each name with its row's number and its seat, which the layout may lack."""
        for name, top, cells in self._by_room(self._rows(sheet)):
            has_guests = any(cell.is_guest for cell in cells)
            seated, passed_over = self._seated(cells, name, top) if has_guests else ([], cells)
            if captions := [cell for cell in passed_over if cell.is_name]:
                shown = listing(quote(cell.text) for cell in captions)
                note(f"ignored as captions, which are on no seat: {shown}", file, captions[0].row)
            if blank := self._blank_row(cells, seated):
                cause = "this blank row may be an empty seat at each table, or only a space"
                raise InputError(f"{cause}; put a - in it for each empty seat, or delete it", line=blank)
            yield from ((cell.row, seat, cell.text) for cell, seat in seated)

    def _rows(self, sheet: Sheet) -> Iterator[list[Cell]]:
        positions = sheet.positions()
        for row in sheet.rows:
            if not row.is_ruled:
                texts = ((column, self.spell(sheet.cell(row, column))) for column, it in enumerate(row.cells) if it)
                yield [Cell(positions[row.number], column, text, text in self.guests) for column, text in texts]

    def _by_room(self, rows: Iterable[list[Cell]]) -> Iterator[tuple[str | None, int, list[Cell]]]:
        """A room's name, alone in a row, heads the chart of that room. With it comes the chart's first row."""
        rooms = {fold(name): name for name in self.room.attributes.get("room", ()) if name}
        name, top, cells = None, 1, list[Cell]()
        for row in rows:
            if len(row) == 1 and not row[0].is_guest and (heading := rooms.get(fold(row[0].text))):
                yield name, top, cells
                name, top, cells = heading, row[0].row + 1, []
            else:
                cells += row
        yield name, top, cells

    def _blank_row(self, cells: Sequence[Cell], seated: Seated) -> int | None:
        """One that would move guests along their table, though it may only be there for the look."""
        room, filled = self.room, {cell.row for cell in cells}
        left = min((cell.column for cell, _ in seated), default=0)
        later = {room.seats[seat] for table in room.tables if table.shape != "open" for seat in table.seats[1:]}
        leading = {cell.row for cell in cells if cell.column < left}  # a label, beside its guests
        moved = (cell for cell, seat in seated if seat in later and cell.row not in leading)
        return next((cell.row - 1 for cell in moved if cell.row - 1 not in filled), None)

    def _seated(self, cells: Sequence[Cell], name: str | None, top: int) -> tuple[Seated, list[Cell]]:
        room = self.room
        seats = [seat for seat in range(len(room.seats)) if name is None or room.attributes["room"][seat] == name]
        here = set(seats)
        if found := at_tables(cells, room, [table for table in room.tables if table.seats[0] in here]):
            return found
        if in_rows := _in_rows(room, seats):
            return on_grid(cells, room, in_rows, top)
        mend = "head each column with its table's name" if room.tables else "list them under `seat` and `name`"
        mend = "put each room's name in a row above its chart" if "room" in room.attributes and not name else mend
        raise InputError(f"nothing says where these guests sit; {mend}", line=cells[0].row)


def _in_rows(room: Room, seats: Sequence[int]) -> list[int]:
    """Those that have a row and a column, if they are in one room and have the usual names."""
    if room.is_relabelled or not {"row", "column"} <= room.attributes.keys():
        return []
    found = [seat for seat in seats if room.attributes["row"][seat] and room.attributes["column"][seat]]
    return found if "room" not in room.attributes or len({room.attributes["room"][s] for s in found}) == 1 else []
