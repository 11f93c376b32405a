"""Opening a sheet in whichever format its file has."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import fold
from seatwise.models.formats.disk import read_bytes
from seatwise.models.formats.doubts import Place, doubt
from seatwise.models.formats.notes import note
from seatwise.models.formats.sheet_options import ListFile, SheetFile
from seatwise.models.readers.sheets.delimited import read_delimited
from seatwise.models.readers.sheets.sheet import HEAD, HeaderFinder, Row, Sheet, title_key, widest

if TYPE_CHECKING:
    from seatwise.models.readers.sheets.workbooks import Workbook

Likelihood = Callable[[str, Sequence[Row]], int]  # from a worksheet's title and first rows; 0 if it cannot be meant
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SET_ASIDE = re.compile(  # titles of worksheets whose rows may not count, though they have the same header
    r"declin|cancel|regret|absent|\bno\b|\bnot\b|maybe|wait|reserve|\bb.list|\bold\b|backup|copy|draft|archiv|\(\d\)|20\d\d|vendor|supplier|staff"
)


def read_sheet(source: SheetFile, *finders: HeaderFinder) -> Sheet:
    """The header is that of the first finder to find one.

    Failing all, the likeliest row stands in, so that the caller can say what it lacks.
    """
    if source.sheet and source.sheet[1:]:
        raise InputError("only one sheet can be read here; name one")
    return read_sheets(source, *finders)[0]


def read_sheets(source: SheetFile, *finders: HeaderFinder, likelihood: Likelihood | None = None) -> list[Sheet]:
    """A list may run over several worksheets. `likelihood` knows those that are about the same, in any form."""
    data = read_bytes(source.file)
    find = finders if source.header_row is None else (_numbered(source.header_row),)
    if not data.startswith((_ZIP, _OLD_OFFICE)):
        return [replace(_sheet(read_delimited(data, source, find), source, find), counts_lines=True)]
    from seatwise.models.readers.sheets.workbooks import Workbook

    book = Workbook(data)
    titles = (
        list(dict.fromkeys(map(book.titled, source.sheet))) if source.sheet else _chosen(book, source, find, likelihood)
    )
    return [
        replace(_sheet(rows, source, find), title=title if titles[1:] else None, look=look)
        for title in titles
        for rows, look in [book.read(title)]
    ]


def _chosen(
    book: "Workbook", source: SheetFile, finders: Sequence[HeaderFinder], likelihood: Likelihood | None
) -> list[str]:
    heads, unreadable = {}, []
    for title in book.visible or book.titles:
        try:
            heads[title] = book.read(title)[0][:HEAD]
        except InputError as error:
            unreadable.append(error)
    found = ({title: header for title, head in heads.items() if (header := find(head))} for find in finders)
    headers = next(filter(None, found), {})
    fitting = list(headers)
    if likelihood:
        odds = {title: likelihood(title, head) for title, head in heads.items()}
        filled = [title for title in fitting if heads[title][-1] != headers[title] and not source.header_row]
        fitting = sorted((title for title in heads if odds[title] or title in filled), key=lambda title: -odds[title])
    if unreadable and not fitting:
        raise unreadable[0]
    if len(fitting) < 2:
        return fitting or [next(iter(headers), None) or max(heads, key=lambda title: len(heads[title]))]
    is_list = isinstance(source, ListFile)
    forms = {frozenset(map(title_key, filter(None, headers[it].cells))) if it in headers else it for it in fitting}
    titles = listing(map(quote, fitting))
    if is_list and len(forms) == 1 and not any(_SET_ASIDE.search(fold(title)) for title in fitting):
        note(f"the sheets {titles} have the same header, and are read as one list", source.file)
        return [title for title in heads if title in fitting]
    doubt("sheets", Place(source.file), titles=titles, each=fitting, every=is_list and fitting)
    return fitting[:1]


def _sheet(rows: Sequence[Row], source: SheetFile, finders: Sequence[HeaderFinder]) -> Sheet:
    header = _header(rows, source, finders)
    return Sheet(header, [row for row in rows if row.number > header.number], source.file)


def _header(rows: Sequence[Row], source: SheetFile, finders: Sequence[HeaderFinder]) -> Row:
    if not rows:
        raise InputError("the sheet is empty; check that it was saved")
    header = next(filter(None, (find(rows if source.header_row else rows[:HEAD]) for find in finders)), None)
    if header is None and source.header_row:
        raise InputError("this row is blank; give the header's row as `header_row`", line=source.header_row)
    return header or widest(rows[:HEAD]) or rows[0]


def _numbered(number: int) -> Callable[[Sequence[Row]], Row | None]:
    return lambda rows: next((row for row in rows if row.number == number), None)
