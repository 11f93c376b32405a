"""Reading and writing xlsx workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.packaging.custom import StringProperty
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter, range_boundaries

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import as_integer, fold
from seatwise.models.formats.outline import too_many
from seatwise.models.problem.base import FORMAT, check_format
from seatwise.models.sheets.sheet import HEAD, HeaderFinder, Row, SheetFile

Faults = dict[tuple[int, int], str]
_FORMAT_PROPERTY = "Seatwise format"
_NOT_IN_XML = "[\0-\x08\x0b-\x1f\ufffe\uffff]"  # stored as _x000B_ and so on
_ESCAPED = "_x(00[01][0-9A-F]|FFF[EF])_"


def read_workbook(data: bytes, source: SheetFile, find_header: HeaderFinder) -> tuple[list[Row], Faults]:
    """The rows of the right worksheet that are not blank, and why some cells cannot be read."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
                megabytes = limits.WORKBOOK_BYTES >> 20
                raise InputError(f"unpacks to more than the limit of {megabytes} MB; save the sheet as CSV")
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and drawings that it drops
            book = _open(data, formulas=False)
            for note in book.custom_doc_props:
                if note.name == _FORMAT_PROPERTY:
                    check_format(as_integer(note.value))
            sheet = _choose(book, source, find_header)
            xml = archive.read(sheet._worksheet_path)
            rows = _spread_merged(list(_rows(sheet)), xml)
            has_faults = re.search(rb"""<(\w+:)?f[ >/]|\bt=["']e["']""", xml)
            return rows, _faults(sheet, _open(data, formulas=True)[sheet.title]) if has_faults else {}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        cause = f"is not an xlsx workbook that can be read ({quote(str(error))}); save it again, or as CSV"
        raise InputError(cause) from None


def _open(data: bytes, *, formulas: bool) -> Any:
    return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=not formulas, keep_links=False)


def _choose(book: Any, source: SheetFile, find_header: HeaderFinder) -> Any:
    if source.sheet is not None:
        named = {fold(sheet.title.strip()): sheet for sheet in book.worksheets}
        if fold(source.sheet) not in named:
            raise unknown("sheet", source.sheet, book.sheetnames)
        return named[fold(source.sheet)]
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"] or book.worksheets
    if len(visible) == 1:
        return visible[0]
    heads = {sheet: list(islice(_rows(sheet), HEAD)) for sheet in visible}
    fitting = [sheet for sheet in visible if find_header(heads[sheet])]
    if len(fitting) > 1:
        titles = [quote(sheet.title) for sheet in fitting]
        raise InputError(f"the sheets {listing(titles)} could each be meant; {source.mend('sheet', titles[0])}")
    return fitting[0] if fitting else max(visible, key=lambda sheet: len(heads[sheet]))


def _cells(sheet: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    sheet.reset_dimensions()  # some programs declare too small a sheet, and rows would be lost
    seen = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if (seen := seen + max(1, len(cells))) > limits.NODES:
            raise too_many(number)
        if cells:
            yield number, cells


def _rows(sheet: Any) -> Iterator[Row]:
    rows = (Row.of(number, map(_shown, cells)) for number, cells in _cells(sheet))
    return (row for row in rows if row.cells)


def _shown(cell: Any) -> str:
    """The text that the user sees in a cell, as nearly as matters for names and traits."""
    match value := cell.value:
        case None:
            return ""
        case str():
            return re.sub(_ESCAPED, lambda code: chr(int(code[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float() if value % 1 == 0:
            padded = re.fullmatch("0+", cell.number_format or "")  # 7 that is shown as 007
            return str(int(value)).zfill(len(padded[0]) if padded else 0)
        case float():
            return f"{value:.15g}"
        case datetime.datetime():
            return value.isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
        case datetime.time():
            return value.isoformat("seconds").removesuffix(":00")
    return str(value)


def _spread_merged(rows: list[Row], xml: bytes) -> list[Row]:
    """A cell merged down several rows, such as a family's name, belongs to each of them."""
    by_number = {row.number: row for row in rows}
    budget = limits.NODES
    for merged in re.finditer(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""", xml):
        left, top, _, bottom = range_boundaries(merged[1].decode())
        if top not in by_number or not (value := by_number[top].cells[left - 1 : left]):
            continue
        below = range(top + 1, min(bottom, rows[-1].number) + 1)
        if (budget := budget - len(below) * left) < 0:
            raise too_many(top)
        for number in filter(by_number.__contains__, below):
            cells = [*by_number[number].cells, *[""] * left]
            cells[left - 1] = value[0]
            by_number[number] = Row.of(number, cells)
    return list(by_number.values())


def _faults(values: Any, formulas: Any) -> Faults:
    faults = {}
    for (number, shown), (_, typed) in zip(_cells(values), _cells(formulas), strict=True):
        for column, (cell, formula) in enumerate(zip(shown, typed, strict=True)):
            if cell.data_type == "e":
                faults[number, column] = f"cell {cell.coordinate} shows the error {cell.value}; correct it"
            elif formula.data_type == "f" and cell.value is None and cell.data_type != "str":
                faults[number, column] = (
                    f"cell {cell.coordinate} holds a formula that was never calculated;"
                    " open the workbook in a spreadsheet program and save it"
                )
    return faults


def workbook_bytes(rows: Iterable[Sequence[str | int | None]]) -> bytes:
    """One sheet, whose first row is its header. Text is stored as text, whatever it looks like."""
    book = openpyxl.Workbook()
    book.custom_doc_props.append(StringProperty(name=_FORMAT_PROPERTY, value=str(FORMAT)))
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
