"""The appearance of a worksheet in the two binary formats, xls and xlsb."""

import io
import struct
from collections.abc import Iterator
from zipfile import ZipFile

from seatwise.models.readers.sheets.appearance import Appearance, Style, parts_of, read_part, style_of

# Kinds of record, as [MS-XLSB] numbers them.
_ROW, _FONT, _FORMAT, _STYLE, _SHEET, _CELL_STYLES = 0, 43, 44, 47, 156, 617
_CELLS = (*range(2, 12), 62)
_IS_HIDDEN, _IS_STRUCK = 0x10, 0x08


def of_xls(data: bytes) -> dict[str, Appearance]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    codes = {number: form.format_str for number, form in book.format_map.items() if number >= 164}
    styles = [style_of(xf.format_key, codes, bool(book.font_list[xf.font_index].struck_out)) for xf in book.xf_list]
    looks = {}
    for sheet in book.sheets():
        look = looks[sheet.name] = Appearance(hidden={row + 1 for row, it in sheet.rowinfo_map.items() if it.hidden})
        for row in range(sheet.nrows):
            for column in range(sheet.row_len(row)):
                if sheet.cell_value(row, column) != "":
                    look.add((row + 1, column), styles[sheet.cell_xf_index(row, column)])
    return looks


def of_xlsb(archive: ZipFile, title: str) -> Appearance:
    book, parts = parts_of(archive)
    sheets = (_texts(body, 8, 2) for kind, body in _records(read_part(archive, book)) if kind == _SHEET)
    _, path = parts[next(link for link, name in sheets if name == title)]
    styles = next((_styles(read_part(archive, part)) for kind, part in parts.values() if kind == "styles"), [])
    look, row = Appearance(), 0
    for kind, body in _records(read_part(archive, path)):
        if kind == _ROW:
            row = struct.unpack_from("<I", body)[0] + 1
            if body[11] & _IS_HIDDEN:
                look.hidden.add(row)
        elif kind in _CELLS:
            column, style = struct.unpack_from("<IH", body)
            look.add((row, column), styles[style] if style < len(styles) else Style())
    return look


def _styles(data: bytes) -> list[Style]:
    codes, struck, styles = {}, [], list[Style]()
    for kind, body in _records(data):
        if kind == _FORMAT:
            codes[struct.unpack_from("<H", body)[0]] = _texts(body, 2, 1)[0]
        elif kind == _FONT:
            struck.append(bool(body[2] & _IS_STRUCK))
        elif kind == _CELL_STYLES:  # those before were named styles
            styles.clear()
        elif kind == _STYLE:
            number, font = struct.unpack_from("<HH", body, 2)
            styles.append(style_of(number, codes, any(struck[font : font + 1])))
    return styles


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, at = _varint(data, at)
        size, at = _varint(data, at)
        yield kind, data[at : (at := at + size)]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number in seven bits a byte, and where it ends."""
    value = 0
    for length, byte in enumerate(data[at : at + 4], 1):
        value |= (byte & 0x7F) << 7 * (length - 1)
        if byte < 0x80:
            return value, at + length
    raise EOFError


def _texts(body: bytes, at: int, count: int) -> list[str]:
    texts = []
    for _ in range(count):
        end = at + 4 + 2 * max(0, struct.unpack_from("<i", body, at)[0])
        texts.append(body[at + 4 : end].decode("utf-16-le"))
        at = end
    return texts
