"""Finding the header of a sheet of guests, and the columns that hold their names."""

import re
from collections.abc import Sequence
from itertools import takewhile

from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import tidy
from seatwise.models.formats.disk import on_line
from seatwise.models.readers.sheets.sheet import Row, Sheet, SheetFile, headed, title_key, widest

NAME_TITLES = ("name", "full name", "guest name", "guest")
_titled_name = headed(NAME_TITLES[:-1])
_NAME_PARTS = (
    re.compile(r"(first|given|fore|christian)[ -]?names?\b|^(first|vorname|prénom|nombre|voornaam)$"),
    re.compile(r"(last|family|sur|second)[ -]?names?\b|^(last|nachname|nom|apellidos?|achternaam)$"),
)
_PEOPLE = (
    re.compile(r"name|^(nom|nombre|nome|naam)$"),
    re.compile(r"^(who|person|people|(pupil|student|attendee|guest|candidate|employee|member|participant)s?)$"),
)


def find_header(rows: Sequence[Row]) -> Row | None:
    """`Guest` is also a common value, so a row that has it is no header if a table runs on into it."""
    header = headed(NAME_TITLES)(rows)
    if header is None or _titled_name([header]):
        return header
    earlier = reversed(rows[: rows.index(header)])
    unbroken = takewhile(lambda step: step[1].number == header.number - step[0], enumerate(earlier, 1))
    table = [row for _, row in unbroken if row.filled > 1][::-1]
    leads = title_key(next(filter(None, header.cells))) == "guest"
    if any(row.filled >= header.filled for row in table) or (not leads and (len(table) > 1 or _titled_name(table))):
        return find_header(table) or widest(table)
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
    raise InputError(
        f"there is no name column among {listing(map(quote, titles))}; {_name_mend(titles, source)}",
        line=sheet.header.number,
    )


def name_parts(titles: Sequence[str]) -> tuple[str, str] | None:
    """The titles of the columns of first and last names, if there are both."""
    first, last = (next((title for title in titles if part.search(title_key(title))), None) for part in _NAME_PARTS)
    return (first, last) if first and last and first != last else None


def _name_mend(titles: Sequence[str], source: SheetFile) -> str:
    """A first row that is a guest's must never be offered as titles, which would lose that guest."""
    keys = list(map(title_key, titles))
    if parts := name_parts(titles):
        return f"to join the two, {source.mend('name_column', f'[{quote(parts[0])}, {quote(parts[1])}]')}"
    likely = next((t for word in _PEOPLE for t, key in zip(titles, keys, strict=True) if word.search(key)), None)
    if likely:
        return f"head one `name`, or {source.mend('name_column', quote(likely))}"
    add = "add a first row, `name`" if len(titles) == 1 else "add a first row of titles, one of them `name`"
    return (
        f"if this row is a guest, {add}; if it holds titles, change one to `name`; if they are lower, give `header_row`"
    )
