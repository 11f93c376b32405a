"""What a worksheet shows and calamine does not report: number formats, hidden rows, and uncalculated formulas.

This is taken from the markup of xlsx and ods files. Values are never read here. Rows count from 1, columns from 0.
"""

import posixpath
import re
from dataclasses import dataclass, field
from itertools import product
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.utils import coordinate_to_tuple, get_column_letter

from seatwise.models.common import limits
from seatwise.models.formats.outline import too_many

Cell = tuple[int, int]

# The formats that xlsx knows by number, less those for dates and other notations.
_BUILT_IN = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
_BUILT_IN |= dict.fromkeys(("37", "38"), "#,##0;(#,##0)") | dict.fromkeys(("39", "40"), "#,##0.00;(#,##0.00)")
_UNCALCULATED = "holds a formula that was never calculated; open the workbook in a spreadsheet program and save it"


@dataclass
class Appearance:
    codes: dict[Cell, str] = field(default_factory=dict)  # xlsx gives a number's format
    texts: dict[Cell, str] = field(default_factory=dict)  # ods gives the text that it comes to
    faults: dict[Cell, str] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)
    merged: list[tuple[Cell, int]] = field(default_factory=list)  # a cell, and the last row that it covers
    has_formats: bool = True  # of numbers, which are not read from xls and xlsb
    height: int = 0
    width: int = 0

    def reach(self, row: int, column: int) -> None:
        """calamine fills the whole rectangle round the cells, so one that is too large is refused before that."""
        self.height, self.width = max(self.height, row), max(self.width, column + 1)
        if self.height * self.width > limits.NODES:
            raise too_many(row)

    def fault(self, cell: Cell, cause: str) -> None:
        row, column = cell
        self.faults[cell] = f"cell {get_column_letter(column + 1)}{row} {cause}"


def of_xlsx(archive: ZipFile, title: str) -> Appearance:
    """Namespaces are ignored, as strict xlsx differs in them."""
    book = next(path for kind, path in _links(archive, "").values() if kind == "officeDocument")
    links = _links(archive, book)
    outline = fromstring(archive.read(book))
    sheets = map(_attributes, outline.iterfind("{*}sheets/{*}sheet"))
    # XlsxWriter stores 0 for every formula, and asks for them to be calculated when the file is opened.
    is_stale = any(calc.get("fullCalcOnLoad") in ("1", "true") for calc in outline.iterfind("{*}calcPr"))
    _, path = links[next(sheet["id"] for sheet in sheets if sheet["name"] == title)]
    codes = next((_codes(archive, part) for kind, part in links.values() if kind == "styles"), {})
    look, number = Appearance(), 0
    for _, row in iterparse(archive.open(_stored_name(archive, path))):
        if _name(row.tag) != "row":
            continue
        number, column = int(row.get("r", number + 1)), -1
        if row.get("hidden") in ("1", "true"):
            look.hidden.add(number)
        for cell in row:
            own_row, letter = coordinate_to_tuple(cell.attrib["r"]) if "r" in cell.attrib else (number, column + 2)
            column = letter - 1
            if not (held := {_name(part.tag): part.text for part in cell}):
                continue
            look.reach(max(number, own_row), column)
            is_text, value = cell.get("t") in ("str", "inlineStr"), held.get("v")
            if "f" in held and "is" not in held and (value in (None, "0") if is_stale else not (value or is_text)):
                look.fault((number, column), _UNCALCULATED)
            elif code := codes.get(cell.get("s", "0")):
                look.codes[number, column] = code
        row.clear()
    return look


def _links(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and path of each part that this one refers to."""
    folder, name = posixpath.split(part)
    links = fromstring(archive.read(_stored_name(archive, posixpath.join(folder, "_rels", f"{name}.rels"))))
    return {
        link["Id"]: (posixpath.basename(link["Type"]), posixpath.normpath(posixpath.join(folder, link["Target"])))
        for link in map(_attributes, links)
    }


def _stored_name(archive: ZipFile, path: str) -> str:
    """Programs differ in the case and the slashes of these names."""
    return {name.lower().replace("\\", "/"): name for name in archive.namelist()}[path.lower().lstrip("/")]


def _codes(archive: ZipFile, path: str) -> dict[str, str]:
    """The number format of each style that has one."""
    styles = fromstring(archive.read(_stored_name(archive, path)))
    own = {form.get("numFmtId"): form.get("formatCode", "") for form in styles.iterfind("{*}numFmts/{*}numFmt")}
    numbers = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    codes = (own.get(number) or _BUILT_IN.get(number, "General") for number in numbers)
    return {str(style): code for style, code in enumerate(codes) if code not in ("General", "@")}


def of_ods(archive: ZipFile) -> dict[str, Appearance]:
    """For each sheet, as calamine loads them all."""
    looks, look, number = {}, Appearance(), 1
    for _, element in iterparse(archive.open("content.xml")):
        if _name(element.tag) == "table":
            looks[_attributes(element).get("name", "")], look, number = look, Appearance(), 1
        elif _name(element.tag) == "table-row":
            row = _attributes(element)
            rows = range(number, number := number + int(row.get("number-rows-repeated", 1)))
            if _ods_row(look, element, rows) and row.get("visibility", "visible") != "visible":
                look.hidden.update(rows)
            element.clear()
    return looks


def _ods_row(look: Appearance, row: Element, rows: range) -> bool:
    """Take in a row and its repeats, and say whether it holds anything."""
    column, is_filled = 0, False
    for element in row:
        cell = _attributes(element)
        columns = range(column, column := column + int(cell.get("number-columns-repeated", 1)))
        if "value-type" not in cell and "formula" not in cell:
            continue
        look.reach(rows[-1], columns[-1])
        is_filled, text = True, element.find("{*}p")
        for place in product(rows, columns):
            if text is None:
                if "value-type" not in cell:
                    look.fault(place, _UNCALCULATED)
            elif cell.get("value-type") == "error":
                look.fault(place, f"shows the error {text.text}; correct it")
            elif "value" in cell and re.search(r"\d", shown := "".join(text.itertext())):
                look.texts[place] = shown
            if "number-rows-spanned" in cell:
                look.merged.append((place, place[0] + int(cell["number-rows-spanned"]) - 1))
    return is_filled


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_name(key): value for key, value in element.attrib.items()}
