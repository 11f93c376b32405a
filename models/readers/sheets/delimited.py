"""Reading CSV and TSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing
from seatwise.models.formats.doubts import Place, doubt
from seatwise.models.formats.encodings import decode
from seatwise.models.formats.outline import too_many
from seatwise.models.formats.sheet_options import ListFile, SheetFile
from seatwise.models.readers.sheets.sheet import HEAD, HeaderFinder, Row

_SEPARATORS = ",;\t|"
_SAMPLE = 20_000  # characters from which the separator is detected
_FORMULA = re.compile(r"'*[=+\-@]")  # how a cell starts that a spreadsheet would run, or that hides one
_CODE = "x(00[01][0-9A-F]|005F)_"
_CONTROL = re.compile(f"[\0-\x08\x0b-\x1f]|_(?={_CODE})")


def read_delimited(data: bytes, source: SheetFile, finders: Sequence[HeaderFinder]) -> list[Row]:
    """The rows that are not blank."""
    text = decode(data, source.file, source.encoding, source.mend("encoding", "NAME")) + "\n"
    separator = source.separator
    if declared := re.match(r'"?sep=([^"\n])"?[,;\t]*(?=\n)', text, re.IGNORECASE):  # Excel's convention
        text, separator = text[declared.end() :], separator or declared[1]
    if max(map(text.count, {*_SEPARATORS, "\n", separator or ","})) > limits.NODES:
        raise too_many()
    separator = separator or _separator(text, source, finders)
    choice = source.quoted_lines if isinstance(source, ListFile) else None
    swallowed: list[range] = []
    rows = list(_rows(text, separator, swallowed, splits=choice == "rows"))
    header = next(filter(None, (find(rows[:HEAD]) for find in finders)), None) if swallowed else None
    if choice is None and (below := [lines for lines in swallowed if not header or lines[0] > header.number]):
        answers = {"rows": "rows", "cell": "cell"} if isinstance(source, ListFile) else {}
        spans = listing(f"{lines[0]} to {lines[-1]}" for lines in below)
        doubt("quotes", Place(source.file, below[0][0]), spans=spans, **answers)
    return rows


def _separator(text: str, source: SheetFile, finders: Sequence[HeaderFinder]) -> str:
    """clevercsv chooses among those that reveal the header. It alone would cut a list of `Lee, Ann` in two."""
    unused = [s for s in _SEPARATORS if s not in text]  # they all read it alike
    heads = {s: _head(text, s) for s in _SEPARATORS if s not in unused[1:]}
    found = ({s: header for s, head in heads.items() if (header := find(head))} for find in finders)
    headers = next(filter(None, found), {})
    fitting = [s for s in headers or heads if s in text and (not headers or len(headers[s].cells) > 1)]
    if len(fitting) < 2:
        return fitting[0] if fitting else min(headers or heads, key=text.count)  # which keeps one column whole
    from clevercsv import Detector

    first = min((header.number or 1 for header in headers.values()), default=1)
    dialect = Detector().detect("\n".join(text[:_SAMPLE].split("\n")[first - 1 :][:HEAD]), delimiters=fitting)
    if dialect and dialect.delimiter:
        return dialect.delimiter
    doubt("separator", Place(source.file, first), each=["tab" if s == "\t" else s for s in fitting])
    return fitting[0]


def _head(text: str, separator: str) -> list[Row]:
    """The first rows, as far as they can be read with this separator."""
    rows: list[Row] = []
    with suppress(InputError):
        for row in islice(_rows(text, separator, [], splits=False), HEAD):
            rows.append(row)
    return rows


def _rows(text: str, separator: str, swallowed: list[range], splits: bool) -> Iterator[Row]:
    """`swallowed` is given the lines of each row that stray quotes may have made of several."""
    taken: list[str] = []  # the lines of the row being read

    def lines() -> Iterator[str]:
        for line in re.finditer(r".*\n", text):
            taken.append(line[0])
            yield line[0]

    number, reader = 1, partial(csv.reader, delimiter=separator, skipinitialspace=separator != " ")
    try:
        for cells in reader(lines()):
            read = [cells]
            if "\n" in "".join(cells):  # only strict reading tells this from a stray quote
                list(reader(taken, strict=True))
                if _looks_like_rows(cells, taken, separator):
                    swallowed.append(range(number, number + len(taken)))
                    if splits:
                        read = [[it.removeprefix('"') for it in own] for own in reader(taken, quoting=csv.QUOTE_NONE)]
            rows = (Row.of(line, map(_unguarded, own)) for line, own in enumerate(read, number))
            yield from (row for row in rows if row.cells)
            number += len(taken)
            taken.clear()
    except csv.Error:
        cause = 'a quotation mark is not closed, or a cell is too long; close it, or double it ("")'
        raise InputError(cause, line=number) from None


def _looks_like_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Unlike a comment of several lines, which is seldom first in its row, and has white space after a comma."""
    if "\n" in cells[0]:
        return True
    later = [cell.partition("\n")[2] for cell in cells]
    if separator == "\t" or lines[0].partition('"')[0].endswith(f"{separator} "):  # then spaces tell nothing
        return any(separator in part for part in later)
    mark = re.escape(separator)
    return any(re.search(rf"(?<!\d){mark}(?!\s)|{mark}(?![\s\d])", part) for part in later)


def escaped(cell: str) -> str:
    """As it is written: with an apostrophe before a formula, and control characters spelt as xlsx spells them."""
    cell = _CONTROL.sub(lambda odd: f"_x{ord(odd[0]):04X}_", cell)
    return "'" + cell if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    if "_x" in cell:
        cell = re.sub(f"_{_CODE}", lambda code: chr(int(code[1], 16)), cell)
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
