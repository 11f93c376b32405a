"""Seats from a sheet: a row for each, with its name, where it stands, and a column for each trait."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.common.fields import Text, as_number, as_stored, fold, tidy
from seatwise.models.formats.disk import in_file
from seatwise.models.formats.doubts import doubt
from seatwise.models.formats.sheet_options import TraitFile
from seatwise.models.readers.lists.values import question_values
from seatwise.models.readers.sheets.records import Record, records, refuse_strays, titles_of, values_in
from seatwise.models.readers.sheets.sheet import Sheet, headed, title_key
from seatwise.models.readers.sheets.sheet_formats import read_sheets
from seatwise.models.seating.room import Point


class SeatList(TraitFile):
    """A CSV or TSV file, or a workbook, of seats."""

    seat_column: Text = Field(default="seat", description="The column of the seats' names.")


def read_seats(given: object, need_positions: bool) -> dict[str, Any]:
    """From a path, or `file` and options: the keys of a layout that say what the sheet says."""
    with within("seats"):
        source = SeatList.named(given)
    with in_file(source.file):
        sheets = read_sheets(source, headed([source.seat_column]))
        header = sheets[0].place(sheets[0].header)
        found = [it for sheet in sheets for it in records(sheet, source, [_seats(sheet, source)]) if not it.is_skipped]
        if not 1 <= len(found) <= limits.SEATS:
            raise header.error(f"there are {len(found):,} seats below this header; list from 1 to {limits.SEATS:,}")
        seats, titles = _by_seat(found, source), {title_key(title): title for title in titles_of(sheets)}
        if "at" in titles:
            raise header.error("`at` cannot be a trait; rename that column")
        for title in (*source.lists, *source.ignore):
            if title_key(title) not in titles:
                sheets[0].titled(title)
        refuse_strays(found)
        traits = [title for key, title in titles.items() if key not in (title_key(source.seat_column), "x", "y")]
        layout: dict[str, Any] = {
            "seats": list(seats),
            "traits": [it for t in traits for it in _trait(t, seats, source)],
        }
        if "x" in titles and "y" in titles:
            layout["positions"] = {seat: (_coordinate(it, "x"), _coordinate(it, "y")) for seat, it in seats.items()}
            _question_shared_points(seats, layout["positions"], source)
        elif need_positions or "x" in titles or "y" in titles:
            raise header.error("say where the seats stand: add columns headed `x` and `y`, with neighbours 1 apart")
        return layout


def _seats(sheet: Sheet, source: SeatList) -> int:
    if (column := sheet.column(source.seat_column)) is None:
        titles = [quote(cell) for cell in sheet.header.cells if cell]
        cause = f"there is no seat column among {listing(titles)}; head one `seat`"
        raise sheet.place(sheet.header).error(f"{cause}, or {source.mend('seat_column', titles[0])}")
    return column


def _by_seat(found: Sequence[Record], source: SeatList) -> dict[str, Record]:
    seats: dict[str, Record] = {}
    for record in found:
        if not (seat := str(tidy(record[source.seat_column]))):
            raise record.place.error("this row has no seat; name it, or delete the row")
        if (first := seats.setdefault(seat, record)) is not record:
            raise record.place.error(f"seat {quote(seat)} is in {first.place} too; rename one")
    return seats


def _coordinate(record: Record, title: str) -> float:
    cell = as_stored(record[title])
    try:
        return as_number(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except InputError:
        found = quote(cell) if cell else "blank"
        raise record.place.error(f"{title} is {found}; write a number, such as 2 or 1.5") from None


def _question_shared_points(seats: Mapping[str, Record], points: Mapping[str, Point], source: SeatList) -> None:
    first: dict[tuple[str, Point], str] = {}
    others = {seat: first.setdefault((fold(it["room"]), points[seat]), seat) for seat, it in seats.items()}
    keep = set(source.keep)
    if shared := [seat for seat, other in others.items() if other != seat and seat not in keep]:
        seat = shared[0]
        doubt("same place", seats[seat].place, source, first=quote(others[seat]), second=quote(seat), names=shared)


def _trait(title: str, seats: Mapping[str, Record], source: SeatList) -> list[dict[str, Any]]:
    """An entry for each value, with the seats that have it."""
    is_list, holders = title_key(title) in map(title_key, source.lists), defaultdict(list)
    for seat, record in seats.items():
        values = values_in(record[title], source.list_separator) if is_list else [tidy(record[title])]
        for value in dict.fromkeys(filter(None, values)):
            holders[value].append(seat)
    places = {value: [seats[seat].place for seat in having] for value, having in holders.items()}
    question_values(title, places, source, (), all_matter=True)
    return [{"at": having, title: value} for value, having in holders.items()]
