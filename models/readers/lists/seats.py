"""Seats from a sheet: a row for each, with its name, where it stands, and a column for each trait."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from pydantic import Field

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import Shown, Text, Texts, as_number, as_stored, fold, tidy
from seatwise.models.formats.disk import in_file, on_line
from seatwise.models.formats.notes import note
from seatwise.models.readers.sheets.sheet import Row, Separator, Sheet, SheetFile, headed
from seatwise.models.readers.sheets.sheet_formats import read_sheet
from seatwise.models.seating.guests.lookalikes import similar_values
from seatwise.models.seating.room import Point

_LISTING = re.compile(r"[;|]|, ")


class SeatList(SheetFile):
    """A CSV or TSV file, or a workbook, of seats."""

    seat_column: Text = Field(default="seat", description="The column of the seats' names.")
    lists: Texts = Field(default=(), description="The columns whose cells hold several values.")
    list_separator: Separator | None = Field(default=None, description="Any of , ; | if left out.")


def read_seats(source: SeatList, need_positions: bool) -> dict[str, Any]:
    """The keys of a layout that say what the sheet says."""
    with in_file(source.file):
        sheet = read_sheet(source, headed([source.seat_column]))
        if (names := sheet.column(source.seat_column)) is None:
            titles = [quote(cell) for cell in sheet.header.cells if cell]
            cause = f"there is no seat column among {listing(titles)}; head one `seat`"
            raise InputError(f"{cause}, or {source.mend('seat_column', titles[0])}", line=sheet.header.number)
        rows = _by_seat(sheet, names)
        x, y = sheet.column("x"), sheet.column("y")
        layout: dict[str, Any] = {"seats": list(rows), "traits": _traits(sheet, rows, source, {names, x, y})}
        if x is not None and y is not None:
            layout["positions"] = {seat: _point(sheet, row, x, y) for seat, row in rows.items()}
            _note_shared_points(sheet, rows, layout["positions"], source)
        elif need_positions or x != y:
            cause = "say where the seats stand: add columns headed `x` and `y`, with neighbours 1 apart"
            raise InputError(cause, line=sheet.header.number)
        return layout


def _by_seat(sheet: Sheet, names: int) -> dict[str, Row]:
    records = sheet.records()
    if not 1 <= len(records) <= limits.SEATS:
        cause = f"there are {len(records):,} seats below this header; list from 1 to {limits.SEATS:,}"
        raise InputError(cause, line=sheet.header.number)
    rows: dict[str, Row] = {}
    for row in records:
        if not (seat := str(tidy(sheet.cell(row, names)))):
            raise InputError("this row has no seat; name it, or delete the row", line=row.number)
        if (first := rows.setdefault(seat, row)) is not row:
            raise InputError(f"seat {quote(seat)} is in row {first.number} too; rename one", line=row.number)
    if fold(seat).rstrip(":") in ("total", "totals", "grand total"):
        raise InputError("this looks like a total; delete the row, or move it up if it is a seat", line=row.number)
    return rows


def _point(sheet: Sheet, row: Row, x: int, y: int) -> Point:
    def coordinate(title: str, column: int) -> float:
        cell = as_stored(sheet.cell(row, column))
        try:
            return as_number(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except InputError:
            found = quote(cell) if cell else "blank"
            raise InputError(f"{title} is {found}; write a number, such as 2 or 1.5", line=row.number) from None

    return coordinate("x", x), coordinate("y", y)


def _note_shared_points(sheet: Sheet, rows: Mapping[str, Row], points: Mapping[str, Point], source: SeatList) -> None:
    rooms = sheet.column("room")
    first: dict[tuple[str, Point], str] = {}
    for seat, row in rows.items():
        room = "" if rooms is None else fold(sheet.cell(row, rooms))
        if (other := first.setdefault((room, points[seat]), seat)) != seat:
            note(f"seats {quote(other)} and {quote(seat)} have the same x and y", source.file, row.number)
            return


def _traits(sheet: Sheet, rows: Mapping[str, Row], source: SeatList, used: set[int | None]) -> list[dict[str, Any]]:
    """An entry for each value of each trait, with the seats that have it."""
    titles = [tidy(cell) for cell in sheet.header.cells]
    lists = set()
    with on_line(sheet.header.number):
        if len(titles) > limits.COLUMNS:
            raise InputError(f"more than {limits.COLUMNS:,} columns; delete some")
        if sheet.column("at") is not None:
            raise InputError("`at` cannot be a trait; rename that column")
        for title in source.lists:
            if (column := sheet.column(title)) is None:
                raise unknown("column", title, filter(None, titles))
            lists.add(column)
    _refuse_strays(titles, list(rows.values()))
    between = re.compile(f"[{re.escape(source.list_separator or ',;|')}\n]")
    entries = []
    for column in (sheet.column(title) for title in titles if title):
        if column is None or column in used:
            continue
        holders = defaultdict(list)
        for seat, row in rows.items():
            cell = sheet.cell(row, column)
            values = between.split(cell) if column in lists and not isinstance(cell, Shown) else [cell]
            for value in dict.fromkeys(filter(None, map(tidy, values))):
                holders[value].append(seat)
        row_numbers = {value: [rows[seat].number for seat in seats] for value, seats in holders.items()}
        _note_doubts(titles[column], row_numbers, source, is_list=column in lists)
        entries += [{"at": seats, titles[column]: value} for value, seats in holders.items()]
    return entries


def _note_doubts(title: str, rows: Mapping[str, Sequence[int]], source: SeatList, is_list: bool) -> None:
    """`rows` has the numbers of the rows that hold each value."""
    if not is_list and (several := next(filter(_LISTING.search, rows), None)):
        mend = f"for several, {source.mend('lists', quote(title))}"
        note(f"{quote(several)} is read as one value; {mend}", source.file, rows[several][0])
    typed = {fold(value): value for value in rows}
    for pair in islice(similar_values({key: rows[value] for key, value in typed.items()}), 1):
        first, second = (typed[value] for value in pair)
        cause = f"{quote(first)} and {quote(second)} look like one value of {quote(title)}, but count as two"
        note(f"{cause}; if they are one, spell them alike", source.file, rows[second][0])


def _refuse_strays(titles: Sequence[str], rows: Sequence[Row]) -> None:
    """A value under no title often means that a decimal comma has shifted its row. A first column may number them."""
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and not any(titles[column : column + 1]) and (column or not cell.isdigit()):
                cause = f"{quote(cell)} is in column {column + 1}, which has no title; give it one"
                raise InputError(f"{cause}, or put quotes round a value that holds the separator", line=row.number)
