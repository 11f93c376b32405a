"""Reading workbooks (xlsx, xlsb, xls and ods), with calamine."""

import datetime
import io
import math
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    XmlError,
    ZipError,
)

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing, quote, unknown
from seatwise.models.common.fields import Shown, as_integer, fold, tidy
from seatwise.models.formats.notes import note
from seatwise.models.formats.outline import too_many
from seatwise.models.problem.base import check_format
from seatwise.models.readers.sheets.appearance import Appearance, Cell, of_ods, of_xlsx
from seatwise.models.readers.sheets.number_formats import formatted, plain
from seatwise.models.readers.sheets.sheet import HEAD, HeaderFinder, Row, Sheet, SheetFile

FORMAT_PROPERTY = "Seatwise format"
_MANIFEST = "META-INF/manifest.xml"
_ESCAPED = "_x(FFF[EF])_"  # calamine decodes the other characters that XML cannot hold
_DAMAGE = (CalamineError, XmlError, ZipError, BadZipFile, zlib.error, ParseError, EOFError)  # not their subclasses


@dataclass
class Worksheet:
    look: Appearance
    rows: list[Row] = field(default_factory=list)  # that are not blank
    numbers: dict[Cell, str] = field(default_factory=dict)  # plain, as they are stored

    def below(self, header: Row, source: SheetFile) -> Sheet:
        """The table under this header, with notes on what its author may not expect."""
        rows = [row for row in self.rows if row.number > header.number]
        look = self.look
        if hidden := [row.number for row in rows if row.number in look.hidden]:
            which = f"rows {listing(hidden)} are" if len(hidden) > 1 else "this row is"
            cause = f"{which} hidden, by a filter or by hand, but read all the same"
            note(f"{cause}; delete what should not count, or choose guests with `where`", source.file, hidden[0])
        if remark_on_row := self._odd_number(rows):
            note(remark_on_row[0], source.file, remark_on_row[1])
        return Sheet(header, rows, look.faults)

    def _odd_number(self, rows: list[Row]) -> tuple[str, int] | None:
        first: dict[tuple[int, str], str] = {}
        for row in rows:
            for column, text in enumerate(row.cells):
                if (number := self.numbers.get((row.number, column))) is None:
                    continue
                if not self.look.has_formats and "." in number:
                    cause = f"xls and xlsb numbers are read as they are stored, such as {number}"
                    return f"{cause}; to have them as they are shown, save the file as xlsx", row.number
                if (other := first.setdefault((column, number), text)) != text:
                    cause = f"{quote(other)} and {quote(text)} are the same number, but are read as they are shown"
                    return f"{cause}; if they mean the same, give them one format", row.number
        return None


def read_workbook(data: bytes, source: SheetFile, finders: Sequence[HeaderFinder]) -> Worksheet:
    """The worksheet that is named, or else the one that has the header."""
    with _clear_errors():
        book = _Workbook(data)
        read = cache(book.read)
        if source.sheet is not None:
            named = {fold(title.strip()): title for title in book.titles}
            if fold(source.sheet) not in named:
                raise unknown("sheet", source.sheet, book.titles)
            return read(named[fold(source.sheet)])
        titles = book.visible or book.titles
        heads, too_large = {}, []
        for title in titles:
            try:
                heads[title] = read(title).rows[:HEAD]
            except InputError as error:
                too_large.append(error)
        found = ([title for title, head in heads.items() if find(head)] for find in finders)
        fitting = next(filter(None, found), [])
        if too_large and not fitting:
            raise too_large[0]
        if len(fitting) > 1:
            quoted = list(map(quote, fitting))
            raise InputError(f"the sheets {listing(quoted)} could each be meant; {source.mend('sheet', quoted[0])}")
        return read(fitting[0] if fitting else max(heads, key=lambda title: len(heads[title])))


@contextmanager
def _clear_errors() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise InputError("this workbook has a password; save a copy without one") from None
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust is not even an Exception
        cause = f"Seatwise failed to read this workbook ({type(error).__name__}: {quote(str(error))})"
        if type(error) in _DAMAGE:
            cause = "is damaged, or is not an xlsx, xlsb, xls or ods workbook"
        raise InputError(f"{cause}; save it again, or as CSV") from error


class _Workbook:
    def __init__(self, data: bytes) -> None:
        self._archive = archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        parts = archive.infolist() if archive else []
        if sum(part.file_size for part in parts) > limits.WORKBOOK_BYTES:
            megabytes = limits.WORKBOOK_BYTES >> 20
            raise InputError(f"unpacks to more than the limit of {megabytes} MB; save the sheet as CSV")
        names = {part.filename.lower() for part in parts}
        if any(name.endswith((".iwa", "index.zip")) for name in names):
            raise InputError("this is Numbers' own format; in Numbers, choose File > Export To > Excel or CSV")
        if archive and _MANIFEST.lower() in names and b"encryption-data" in archive.read(_MANIFEST):
            raise PasswordError
        self._is_binary = any(name.endswith("workbook.bin") for name in names)
        self._ods = of_ods(archive) if archive and "content.xml" in names else None
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if "docprops/custom.xml" in names:
            version = self._book.workbook_properties.custom_properties.get(FORMAT_PROPERTY)
            if version is not None:
                check_format(as_integer(version))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def read(self, title: str) -> Worksheet:
        read = Worksheet(look := self._appearance(title))
        sheet = self._book.get_sheet_by_name(title, load_merged_cells=self._ods is None)
        if sheet.end:
            look.reach(sheet.end[0] + 1, sheet.end[1])
        rows = {}
        for number, values in enumerate(sheet.to_python(skip_empty_area=False, preserve_errors=True), 1):
            cells = list(Row.of(number, map(_text, values)).cells)
            for column, value in enumerate(values):
                if isinstance(value, CellError):
                    look.fault((number, column), f"shows the error {value.value}; correct it")
                elif isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
                    read.numbers[number, column] = cells[column]
                    cells[column] = _as_shown(value, (number, column), look)
            if cells:
                rows[number] = cells
        for row, column in look.faults:  # it may be blank, and its row would be lost
            _put(rows.setdefault(row, []), column, "#ERROR")
        if self._ods is None:
            look.merged = [((top + 1, left), bottom + 1) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
        _spread(rows, look.merged)
        read.rows = [Row(number, cells) for number, cells in sorted(rows.items())]
        return read

    def _appearance(self, title: str) -> Appearance:
        if self._ods is not None:
            return self._ods[title]
        if self._archive is None or self._is_binary:
            return Appearance(has_formats=False)
        return of_xlsx(self._archive, title)


def _text(value: object) -> str:
    """Dates and times are in ISO form, as the form that they are shown in varies with the reader's locale."""
    match value:
        case str():
            return value if "_x" not in value else re.sub(_ESCAPED, lambda code: chr(int(code[1], 16)), value)
        case bool():
            return str(value).upper()
        case int() | float():
            return plain(value)
        case datetime.datetime():
            return value.isoformat(" ", "seconds").removesuffix(":00").removesuffix(" 00:00")
        case datetime.time():
            return value.isoformat("seconds").removesuffix(":00")
    return str(value)


def _as_shown(number: float, cell: Cell, look: Appearance) -> str:
    stored = plain(number)
    text = formatted(number, look.codes[cell]) if cell in look.codes else look.texts.get(cell, stored)
    return stored if text == stored else Shown.of(tidy(text), stored)


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column + 1 - len(cells))
    cells[column] = text


def _spread(rows: dict[int, list[str]], merged: list[tuple[Cell, int]]) -> None:
    """A cell merged down several rows, such as a family's name, belongs to each of them."""
    budget, last = limits.NODES, max(rows, default=0)
    for (top, column), bottom in merged:
        if not any(value := rows.get(top, [])[column : column + 1]):
            continue
        below = range(top + 1, min(bottom, last) + 1)
        if (budget := budget - len(below) * (column + 1)) < 0:
            raise too_many(top)
        for number in filter(rows.__contains__, below):
            _put(rows[number], column, value[0])
