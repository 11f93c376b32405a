"""Reading CSV and TSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing
from seatwise.models.formats.encodings import decode
from seatwise.models.formats.notes import note
from seatwise.models.formats.outline import too_many
from seatwise.models.readers.sheets.sheet import HEAD, HeaderFinder, Row, SheetFile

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
    swallowed: list[tuple[int, int]] = []
    rows = list(_rows(text, separator or _separator(text, finders), swallowed))
    if swallowed:
        spans = listing(f"{first} to {last}" for first, last in swallowed)
        cause = f"quotation marks make one row of rows {spans}, which look like rows of their own"
        note(
            f'{cause}; if they are, delete the marks, or put a cell in quotes and double them ("")',
            source.file,
            swallowed[0][0],
        )
    return rows


def _separator(text: str, finders: Sequence[HeaderFinder]) -> str:
    """clevercsv chooses among the separators that reveal the header. It alone would cut a list of `Lee, Ann` in two."""
    unused = [s for s in _SEPARATORS if s not in text]  # they all read it alike
    heads = {s: _head(text, s) for s in _SEPARATORS if s not in unused[1:]}
    found = ({s: header for s, head in heads.items() if (header := find(head))} for find in finders)
    headers = next(filter(None, found), {})
    candidates = [s for s, header in headers.items() if len(header.cells) > 1]
    if headers and not candidates:  # one column
        return min(headers, key=text.count)
    if len(candidates) == 1:
        return candidates[0]
    from clevercsv import Detector  # its import takes most of a second

    first = min((header.number or 1 for header in headers.values()), default=1)
    sample = "\n".join(text[:_SAMPLE].split("\n")[first - 1 :][:HEAD])
    candidates = candidates or list(_SEPARATORS)
    dialect = Detector().detect(sample, delimiters=candidates)
    return dialect.delimiter if dialect is not None and dialect.delimiter else max(candidates, key=sample.count)


def _head(text: str, separator: str) -> list[Row]:
    """The first rows, as far as they can be read with this separator."""
    rows: list[Row] = []
    with suppress(InputError):
        for row in islice(_rows(text, separator, []), HEAD):
            rows.append(row)
    return rows


def _rows(text: str, separator: str, swallowed: list[tuple[int, int]]) -> Iterator[Row]:
    """`swallowed` is given the first and last line of each row that stray quotes may have made of several."""
    taken: list[str] = []  # the lines of the row being read

    def lines() -> Iterator[str]:
        for line in re.finditer(r".*\n", text):
            taken.append(line[0])
            yield line[0]

    number = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=separator != " "):
            if "\n" in "".join(cells):  # only strict reading tells this from a stray quote
                list(csv.reader(taken, delimiter=separator, skipinitialspace=True, strict=True))
                if _looks_like_rows(cells, taken, separator):
                    swallowed.append((number, number + len(taken) - 1))
            if (row := Row.of(number, map(_unguarded, cells))).cells:
                yield row
            number += len(taken)
            taken.clear()
    except csv.Error:
        cause = 'a quotation mark is not closed, or a cell is too long; close it, or double it ("")'
        raise InputError(cause, line=number) from None


def _looks_like_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Unlike a comment of several lines, which is seldom first in its row and has a space after each comma."""
    bare = re.compile(re.escape(separator) + ("" if separator == "\t" else "(?! )"))
    holds_cells = any("\n" in cell and bare.search(cell) for cell in cells)
    return holds_cells or "\n" in cells[0] or len({line.count(separator) for line in lines}) == 1


def escaped(cell: str) -> str:
    """As it is written: with an apostrophe before a formula, and control characters spelt as xlsx spells them."""
    cell = _CONTROL.sub(lambda odd: f"_x{ord(odd[0]):04X}_", cell)
    return "'" + cell if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    if "_x" in cell:
        cell = re.sub(f"_{_CODE}", lambda code: chr(int(code[1], 16)), cell)
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
