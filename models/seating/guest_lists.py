"""Guests from a sheet: a row for each, with a column for the name and one for each trait."""

import re
from collections.abc import Sequence
from itertools import count, takewhile
from typing import Literal

from pydantic import Field

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import Shown, Texts, fold
from seatwise.models.formats.disk import in_file, on_line
from seatwise.models.seating.guests import Guest
from seatwise.models.sheets.sheet import Row, Separator, Sheet, SheetFile, headed, tidy, title_key, widest
from seatwise.models.sheets.sheet_formats import read_sheet

NAME_TITLES = ("name", "full name", "guest name", "guest")
_titled_name = headed(NAME_TITLES[:-1])


class GuestList(SheetFile):
    """A CSV, TSV or xlsx file of guests."""

    name_column: Texts | None = Field(default=None, description="One column, or several to join with spaces.")
    traits: Texts | None = Field(default=None, description="The columns to read as traits; all if left out.")
    lists: Texts = Field(default=(), description="The columns whose cells hold several values.")
    list_separator: Separator | None = Field(default=None, description="Any of , ; | if left out.")
    duplicates: Literal["error", "number", "copies"] = Field(
        default="error", description="Rows with one name: call the second 'Ann (2)', or make them copies."
    )


def read_guests(source: GuestList) -> tuple[Guest, ...]:
    find = headed(*([title] for title in source.name_column)) if source.name_column else _find_header
    with in_file(source.file):
        sheet = read_sheet(source, find)
        rows = sheet.records()
        if len(rows) > limits.GUESTS:
            raise InputError(f"more than {limits.GUESTS:,} guests; shorten the list")
        names = name_columns(sheet, source, source.name_column)
        traits = _trait_columns(sheet, rows, source, names)
        if len(rows) * len(traits) > limits.NODES:
            raise InputError(f"there are too many columns; {source.mend('traits', '[those to read]')}")
        lists = {titled(sheet, title) for title in source.lists}
        between = re.compile(f"[{re.escape(source.list_separator or ',;|')}\n]")
        guests = []
        for row in rows:
            fields: dict[str, object] = {"name": _name(sheet, row, names)}
            for title, column in traits.items():
                cell = sheet.cell(row, column)
                is_several = column in lists and not isinstance(cell, Shown)  # 1,250 is one number
                fields[title] = list(map(tidy, between.split(cell))) if is_several else tidy(cell)
            with on_line(row.number):
                guests.append(Guest._parse(fields))
        if not guests:
            raise InputError("there are no guests below this header; add a row for each", line=sheet.header.number)
        if fold(guests[-1].name).rstrip(":") in ("total", "totals", "grand total"):
            cause = "this looks like a total; delete the row, or move it up if it is a guest"
            raise InputError(cause, line=rows[-1].number)
        return _distinct(guests, rows, source)


def _find_header(rows: Sequence[Row]) -> Row | None:
    """`Guest` is also a common value, so a row that has it is no header if a table runs on into it."""
    header = headed(NAME_TITLES)(rows)
    if header is None or _titled_name([header]):
        return header
    earlier = reversed(rows[: rows.index(header)])
    unbroken = takewhile(lambda step: step[1].number == header.number - step[0], enumerate(earlier, 1))
    table = [row for _, row in unbroken if row.filled > 1][::-1]
    leads = title_key(next(filter(None, header.cells))) == "guest"
    if any(row.filled >= header.filled for row in table) or (not leads and (len(table) > 1 or _titled_name(table))):
        return _find_header(table) or widest(table)
    return header


def titled(sheet: Sheet, title: str) -> int:
    if (column := sheet.column(title)) is None:
        with on_line(sheet.header.number):
            raise unknown("column", title, filter(None, sheet.header.cells))
    return column


def name_columns(sheet: Sheet, source: SheetFile, chosen: Sequence[str] | None) -> list[int]:
    if chosen:
        return [titled(sheet, title) for title in chosen]
    if (column := sheet.column(*NAME_TITLES)) is not None:
        return [column]
    titles = [tidy(cell) for cell in sheet.header.cells if cell]
    likeliest = next((title for title in titles if "name" in fold(title)), titles[0])
    raise InputError(
        f"there is no name column among {listing(map(quote, titles))}; head one `name`, or"
        f" {source.mend('name_column', quote(likeliest))}; if this is not the header, give `header_row`",
        line=sheet.header.number,
    )


def _name(sheet: Sheet, row: Row, columns: Sequence[int]) -> str:
    if not (name := tidy(" ".join(sheet.cell(row, column) for column in columns))):
        raise InputError("this row has no name; give it one, or delete the row", line=row.number)
    return name


def _trait_columns(sheet: Sheet, rows: Sequence[Row], source: GuestList, names: list[int]) -> dict[str, int]:
    header = sheet.header
    if source.traits is None:
        _refuse_strays(sheet, rows, source)
        if len(header.cells) > limits.COLUMNS:
            raise InputError(f"more than {limits.COLUMNS:,} columns; delete some", line=header.number)
        columns = [titled(sheet, cell) for i, cell in enumerate(header.cells) if cell and i not in names]
    else:
        columns = [titled(sheet, title) for title in (*source.traits, *source.lists)]
        if (copies := sheet.column("copies")) is not None:
            columns.append(copies)
    if any(title_key(header.cells[column]) == "name" for column in columns):
        cause = "`name` cannot be a trait; rename that column, or add it to `name_column`"
        raise InputError(cause, line=header.number)
    return {tidy(header.cells[column]): column for column in columns}


def _refuse_strays(sheet: Sheet, rows: Sequence[Row], source: GuestList) -> None:
    """A value under no title often means that a comma in a name has shifted its row."""
    titles = sheet.header.cells
    numbering = [row.cells[0] for row in rows]
    is_numbered = not titles[0] and any(numbering == [str(i + n) for i in range(len(rows))] for n in (0, 1))
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and not (titles[column : column + 1] or [""])[0] and (column or not is_numbered):
                raise InputError(
                    f"{quote(cell)} is in column {column + 1}, which has no title; give it one, put quotes"
                    f" round a value that holds the separator, or {source.mend('traits', '[those to read]')}",
                    line=row.number,
                )


def _distinct(guests: Sequence[Guest], rows: Sequence[Row], source: GuestList) -> tuple[Guest, ...]:
    kept: dict[str, Guest] = {}
    first_row: dict[str, int] = {}
    typed = {guest.name for guest in guests}
    numbers = {name: count(2) for name in typed}
    for guest, row in zip(guests, rows, strict=True):
        name = guest.name
        with on_line(row.number):
            if first_row.setdefault(name, row.number) == row.number:
                kept[name] = guest
            elif source.duplicates == "number":
                name = next(new for n in numbers[name] if (new := f"{guest.name} ({n})") not in typed)
                kept[name] = guest.replace(name=name)
            elif source.duplicates == "copies" and _looks(guest) == _looks(kept[name]):
                kept[name] = kept[name].replace(copies=kept[name].copies + guest.copies)
            else:
                differing = " with different traits" if source.duplicates == "copies" else ""
                raise InputError(
                    f"two guests{differing} are named {quote(name)}, in row {first_row[name]} and row"
                    f" {row.number}; rename one, or {source.mend('duplicates', 'number')}"
                )
    return tuple(kept.values())


def _looks(guest: Guest) -> list[set[str]]:
    values = guest.traits.values()
    return [set(map(fold, (value,) if isinstance(value, str) else value or ())) for value in values]
