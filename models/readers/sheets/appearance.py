"""What a worksheet shows and calamine does not report: number formats, hidden rows, struck cells, stale formulas.

This is taken from the markup of xlsx and ods files. Values are never read here. Rows count from 1, columns from 0.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import BadZipFile, ZipFile

from openpyxl.utils import coordinate_to_tuple, get_column_letter

from seatwise.models.common import limits
from seatwise.models.formats.outline import too_many
from seatwise.models.readers.sheets.sheet import Cell, Marks

# The formats that Excel knows by number, less those for dates and other notations.
_BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%"}
_BUILT_IN |= dict.fromkeys((37, 38), "#,##0;(#,##0)") | dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)")
_UNCALCULATED = (
    "holds a formula that was never calculated; open the workbook in a spreadsheet program, recalculate, and save it"
)
_TRUE = ("1", "true")


class Style(NamedTuple):
    code: str | None = None  # of its number format
    is_struck: bool = False


def style_of(number_format: int, codes: Mapping[int, str], is_struck: bool) -> Style:
    code = codes.get(number_format) or _BUILT_IN.get(number_format, "General")
    return Style(None if code.lower() in ("general", "@") else code, is_struck)


@dataclass
class Appearance(Marks):
    codes: dict[Cell, str] = field(default_factory=dict)  # Excel gives a number's format
    texts: dict[Cell, str] = field(default_factory=dict)  # ods gives the text that it comes to
    tall: list[tuple[Cell, int]] = field(default_factory=list)  # a merged cell, and the last row that it covers
    height: int = 0
    width: int = 0

    def reach(self, row: int, column: int) -> None:
        """calamine fills the whole rectangle round the cells, so one that is too large is refused before that."""
        self.height, self.width = max(self.height, row), max(self.width, column + 1)
        if self.height * self.width > limits.NODES:
            raise too_many(row)

    def add(self, cell: Cell, style: Style) -> None:
        self.reach(*cell)
        if style.code:
            self.codes[cell] = style.code
        if style.is_struck:
            self.struck.add(cell)

    def merge(self, cell: Cell, height: int, width: int) -> None:
        row, column = cell
        if height > 1:
            self.tall.append((cell, row + height - 1))
        if width > len(self.wide.get(row, range(1))):
            self.wide[row] = range(column, column + width)

    def fault(self, cell: Cell, cause: str) -> None:
        row, column = cell
        self.faults[cell] = f"cell {get_column_letter(column + 1)}{row} {cause}"


def of_xlsx(archive: ZipFile, title: str) -> Appearance:
    """Namespaces are ignored, as strict xlsx differs in them."""
    book, parts = parts_of(archive)
    outline = fromstring(read_part(archive, book))
    sheets = map(_attributes, outline.iterfind("{*}sheets/{*}sheet"))
    _, path = parts[next(sheet["id"] for sheet in sheets if sheet["name"] == title)]
    # XlsxWriter stores 0 for every formula, and asks for them to be calculated when the file is opened.
    is_stale = any(calc.get("fullCalcOnLoad") in _TRUE for calc in outline.iterfind("{*}calcPr"))
    paths = dict(parts.values())
    styles = _styles(read_part(archive, paths["styles"])) if "styles" in paths else {}
    struck = set(_struck_strings(archive, paths["sharedStrings"])) if "sharedStrings" in paths else set()
    look, number = Appearance(), 0
    for _, row in iterparse(archive.open(_stored_name(archive, path))):
        if _name(row.tag) != "row":
            continue
        number, column = int(row.get("r", number + 1)), -1
        if row.get("hidden") in _TRUE or row.get("ht") == "0":
            look.hidden.add(number)
        for cell in row:
            own_row, letter = coordinate_to_tuple(cell.attrib["r"]) if "r" in cell.attrib else (number, column + 2)
            column = letter - 1
            if not (held := {_name(part.tag): part.text for part in cell}):
                continue
            look.reach(own_row, column)
            look.add((number, column), styles.get(cell.get("s", "0"), Style()))
            is_text, value = cell.get("t") in ("str", "inlineStr"), held.get("v")
            if "f" in held and "is" not in held and (value in (None, "0") if is_stale else not (value or is_text)):
                look.fault((number, column), _UNCALCULATED)
            if (cell.get("t") == "s" and value in struck) or ("is" in held and _has_strike(cell)):
                look.struck.add((number, column))
        row.clear()
    return look


def parts_of(archive: ZipFile) -> tuple[str, dict[str, tuple[str, str]]]:
    """The path of the workbook's main part, and by id the kind and path of each part that it refers to."""
    book = dict(_links(archive, "").values())["officeDocument"]
    return book, _links(archive, book)


def read_part(archive: ZipFile, path: str) -> bytes:
    return archive.read(_stored_name(archive, path))


def _links(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    folder, name = posixpath.split(part)
    links = fromstring(read_part(archive, posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        link["Id"]: (posixpath.basename(link["Type"]), posixpath.normpath(posixpath.join(folder, link["Target"])))
        for link in map(_attributes, links)
    }


def _stored_name(archive: ZipFile, path: str) -> str:
    """Programs differ in the case and the slashes of these names."""
    names = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if (key := path.lower().lstrip("/")) not in names:
        raise BadZipFile(path)
    return names[key]


def _styles(data: bytes) -> dict[str, Style]:
    styles = fromstring(data)
    forms = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {int(form.get("numFmtId", 0)): form.get("formatCode", "") for form in forms}
    struck = {str(number) for number, font in enumerate(styles.iterfind("{*}fonts/{*}font")) if _has_strike(font)}
    return {
        str(number): style_of(int(style.get("numFmtId", 0)), codes, style.get("fontId") in struck)
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    }


def _struck_strings(archive: ZipFile, path: str) -> Iterator[str]:
    """The numbers of the shared strings that are struck through in part."""
    if path.lower().lstrip("/") in map(str.lower, archive.namelist()) and b"strike" in (
        data := read_part(archive, path)
    ):
        yield from (str(number) for number, text in enumerate(fromstring(data)) if _has_strike(text))


def _has_strike(element: Element) -> bool:
    return any(strike.get("val", "1") in _TRUE for strike in element.iterfind(".//{*}strike"))


def of_ods(archive: ZipFile) -> dict[str, Appearance]:
    """For each sheet, as calamine loads them all."""
    struck = set[str]()  # the names of styles
    for style in (
        fromstring(archive.read("styles.xml")).iterfind(".//{*}style") if "styles.xml" in archive.namelist() else ()
    ):
        _ods_style(style, struck)
    looks, look, number = {}, Appearance(), 1
    columns, width = list[range](), 0  # those whose default style is struck
    for _, element in iterparse(archive.open("content.xml")):
        match _name(element.tag):
            case "style":
                _ods_style(element, struck)
            case "table-column":
                column = _attributes(element)
                span = range(width, width := width + int(column.get("number-columns-repeated", 1)))
                columns += [span] if column.get("default-cell-style-name") in struck else []
            case "table-row":
                row = _attributes(element)
                rows = range(number, number := number + int(row.get("number-rows-repeated", 1)))
                if _ods_row(look, element, rows, struck, columns) and row.get("visibility", "visible") != "visible":
                    look.hidden.update(rows)
                element.clear()
            case "table":
                looks[_attributes(element).get("name", "")] = look
                look, number, columns, width = Appearance(), 1, [], 0
    return looks


def _ods_style(element: Element, struck: set[str]) -> None:
    style, text = _attributes(element), element.find("{*}text-properties")
    line = None if text is None else _attributes(text).get("text-line-through-style")
    if style.get("parent-style-name") in struck if line is None else line != "none":
        struck.add(style.get("name", ""))


def _ods_row(look: Appearance, row: Element, rows: range, struck: set[str], struck_columns: list[range]) -> bool:
    """Take in a row and its repeats, and say whether it holds anything."""
    column, is_filled = 0, False
    for element in row:
        cell = _attributes(element)
        columns = range(column, column := column + int(cell.get("number-columns-repeated", 1)))
        if "value-type" not in cell and "formula" not in cell:
            continue
        look.reach(rows[-1], columns[-1])
        is_filled, text = True, element.find("{*}p")
        style = cell.get("style-name", _attributes(row).get("default-cell-style-name"))
        spans = (_attributes(span).get("style-name") for span in element.iterfind("{*}p//{*}span"))
        is_struck = not struck.isdisjoint((style, *spans))
        for place in product(rows, columns):
            if is_struck or (style is None and any(place[1] in span for span in struck_columns)):
                look.struck.add(place)
            if text is None:
                if "formula" in cell and ("value-type" not in cell or cell.get("value") == "0"):
                    look.fault(place, _UNCALCULATED)
            elif cell.get("value-type") == "error":
                look.fault(place, f"shows the error {text.text}; correct it")
            elif "value" in cell and re.search(r"\d", shown := "".join(text.itertext())):
                look.texts[place] = shown
            look.merge(place, int(cell.get("number-rows-spanned", 1)), int(cell.get("number-columns-spanned", 1)))
    return is_filled


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_name(key): value for key, value in element.attrib.items()}
