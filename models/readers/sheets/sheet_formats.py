"""Opening a sheet in whichever format its file has."""

from collections.abc import Callable, Sequence

from seatwise.models.common.errors import InputError
from seatwise.models.formats.disk import read_bytes
from seatwise.models.readers.sheets.delimited import read_delimited
from seatwise.models.readers.sheets.sheet import HEAD, HeaderFinder, Row, Sheet, SheetFile, widest

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_sheet(source: SheetFile, *finders: HeaderFinder) -> Sheet:
    """The header is that of the first finder to find one.

    Failing all, the likeliest row stands in, so that the caller can say what it lacks.
    """
    data = read_bytes(source.file)
    find = finders if source.header_row is None else (_numbered(source.header_row),)
    if data.startswith((_ZIP, _OLD_OFFICE)):
        from seatwise.models.readers.sheets.workbooks import read_workbook

        worksheet = read_workbook(data, source, find)
        return worksheet.below(_header(worksheet.rows, source, find), source)
    rows = read_delimited(data, source, find)
    header = _header(rows, source, find)
    return Sheet(header, [row for row in rows if row.number > header.number], counts_lines=True)


def _header(rows: Sequence[Row], source: SheetFile, finders: Sequence[HeaderFinder]) -> Row:
    if not rows:
        raise InputError("the sheet is empty; check that it was saved")
    header = next(filter(None, (find(rows if source.header_row else rows[:HEAD]) for find in finders)), None)
    if header is None and source.header_row:
        raise InputError("this row is blank; give the header's row as `header_row`", line=source.header_row)
    return header or widest(rows[:HEAD]) or rows[0]


def _numbered(number: int) -> Callable[[Sequence[Row]], Row | None]:
    return lambda rows: next((row for row in rows if row.number == number), None)
