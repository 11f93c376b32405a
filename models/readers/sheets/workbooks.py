"""Reading workbooks (xlsx, xlsb, xls and ods), with calamine."""

import datetime
import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast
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
from seatwise.models.common.errors import InputError, quote, unknown
from seatwise.models.common.fields import Shown, as_integer, fold, tidy
from seatwise.models.formats.outline import too_many
from seatwise.models.problem.base import check_format
from seatwise.models.readers.sheets.appearance import Appearance, of_ods, of_xlsx
from seatwise.models.readers.sheets.binary_appearance import of_xls, of_xlsb
from seatwise.models.readers.sheets.number_formats import formatted, plain
from seatwise.models.readers.sheets.sheet import Cell, Row

FORMAT_PROPERTY = "Seatwise format"
_MANIFEST = "META-INF/manifest.xml"
_ESCAPED = "_x(FFF[EF])_"  # calamine decodes the other characters that XML cannot hold
_DAMAGE = (CalamineError, XmlError, ZipError, BadZipFile, zlib.error, ParseError, EOFError)  # not their subclasses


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


class Workbook:
    @_clear_errors()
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
        self._is_ods = "content.xml" in names
        self._looks = of_ods(archive) if archive and self._is_ods else {}
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._looks = self._looks if archive else of_xls(data)
        self._read: dict[str, tuple[list[Row], Appearance]] = {}
        if "docprops/custom.xml" in names:
            version = self._book.workbook_properties.custom_properties.get(FORMAT_PROPERTY)
            if version is not None:
                check_format(as_integer(version))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def titled(self, typed: str) -> str:
        named = {fold(title.strip()): title for title in self.titles}
        if fold(typed) not in named:
            raise unknown("sheet", typed, self.titles)
        return named[fold(typed)]

    @_clear_errors()
    def read(self, title: str) -> tuple[list[Row], Appearance]:
        """The rows that are not blank."""
        if title not in self._read:
            look = self._appearance(title)
            self._read[title] = self._rows(title, look), look
        return self._read[title]

    def _rows(self, title: str, look: Appearance) -> list[Row]:
        sheet = self._book.get_sheet_by_name(title, load_merged_cells=not self._is_ods)
        if sheet.end:
            look.reach(sheet.end[0] + 1, sheet.end[1])
        rows = {}
        table = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        for number, values in enumerate(cast(list[list[object]], table), 1):
            cells = list(Row.of(number, map(_text, values)).cells)
            for column, value in enumerate(values):
                if isinstance(value, CellError):
                    look.fault((number, column), f"shows the error {value.value}; correct it")
                elif isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value):
                    cells[column] = _as_shown(value, (number, column), look)
            if cells:
                rows[number] = cells
        for row, column in look.faults:  # it may be blank, and its row would be lost
            _put(rows.setdefault(row, []), column, "#ERROR")
        for (top, left), (bottom, right) in () if self._is_ods else sheet.merged_cell_ranges:
            look.merge((top + 1, left), bottom - top + 1, right - left + 1)
        _spread(rows, look.tall)
        return [Row(number, cells) for number, cells in sorted(rows.items())]

    def _appearance(self, title: str) -> Appearance:
        if self._archive is None or self._is_ods:
            return self._looks[title]
        return (of_xlsb if self._is_binary else of_xlsx)(self._archive, title)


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
