"""Writing a sheet as CSV, TSV or xlsx."""

import csv
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from seatwise.models.formats.disk import FileName, read_bytes, unwritable
from seatwise.models.formats.sheet_options import SheetFile
from seatwise.models.problem.base import FORMAT
from seatwise.models.readers.sheets.delimited import escaped
from seatwise.models.readers.sheets.sheet import headed
from seatwise.models.readers.sheets.sheet_formats import read_sheet

Rows = Iterable[Sequence[str | int | None]]
_NOT_IN_XML = "[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)"  # stored as _x000B_ and so on
_NUMBER_TITLES = ("row", "column", "value")


def sheet_bytes(rows: Rows, path: FileName) -> bytes:
    """In the format that the name ends in. The first row is the header."""
    suffix = Path(path).suffix.lower()
    try:
        return _workbook_bytes(rows) if suffix == ".xlsx" else _delimited_bytes(rows, "\t" if suffix == ".tsv" else ",")
    except OSError as error:  # openpyxl builds each sheet in a temporary file
        raise unwritable(path, error) from None


def holds_just(path: Path, headers: Collection[tuple[str, ...]]) -> bool:
    """Whether the file is as `sheet_bytes` wrote it, with one of these headers: no other column, sheet or colour."""
    sheet = read_sheet(SheetFile(file=str(path)), headed(*([title] for title in min(headers, key=len))))
    if (titles := tuple(sheet.header.cells)) not in headers:
        return False
    rows = ([_as_written(sheet.cell(row, column), title) for column, title in enumerate(titles)] for row in sheet.rows)
    found, again = read_bytes(path), sheet_bytes([titles, *rows], path)
    return found == again or (all(data.startswith(b"PK") for data in (found, again)) and _parts(found) == _parts(again))


def _as_written(cell: str, title: str) -> str | int | None:
    if title in _NUMBER_TITLES and re.fullmatch("(-?[0-9]{1,30})?", cell):
        return int(cell) if cell else None
    return cell


def _parts(workbook: bytes) -> dict[str, int]:
    """The checksum of each, but for the one that says when it was written."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        return {part.filename: part.CRC for part in archive.infolist() if part.filename != "docProps/core.xml"}


def _delimited_bytes(rows: Rows, separator: str) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(
        [escaped(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark to see UTF-8


def _workbook_bytes(rows: Rows) -> bytes:
    """Text is stored as text, whatever it looks like."""
    import openpyxl
    from openpyxl.packaging.custom import StringProperty
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    from seatwise.models.readers.sheets.workbooks import FORMAT_PROPERTY

    book = openpyxl.Workbook()
    book.custom_doc_props.append(StringProperty(name=FORMAT_PROPERTY, value=str(FORMAT)))
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Solution", "A2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            if isinstance(value, str):
                cell.value = re.sub(_NOT_IN_XML, lambda odd: f"_x{ord(odd[0]):04X}_", value) or None
                cell.data_type, cell.number_format = "s", "@"  # the format keeps it text when it is retyped
            else:
                cell.value = value
    for column, cell in enumerate(sheet[1], 1):
        cell.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = 24
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
