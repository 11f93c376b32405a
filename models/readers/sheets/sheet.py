"""A CSV file or a worksheet as numbered rows of text, and the options for reading one."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BeforeValidator, Field

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import WHOLE, Text, fold, tidy
from seatwise.models.common.spelling import visible
from seatwise.models.common.value import Value
from seatwise.models.formats.disk import as_file_name

HEAD = 100  # rows within which the header is looked for
_RULED = re.compile(r"([-=_]{3,}|```)?")


def _as_separator(value: object) -> str:
    separator = "\t" if value in ("tab", "\\t") else value
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"expected one character in quotes, or the word tab, not {quote(value)}")
    return separator


Separator = Annotated[str, BeforeValidator(_as_separator)]


class SheetFile(Value):
    """A CSV or TSV file, or a workbook. The options are needed only where the file is ambiguous."""

    file: Annotated[str, BeforeValidator(as_file_name)]
    encoding: Text | None = Field(default=None, description="Such as utf-8, cp1252 or cp949.")
    separator: Separator | None = Field(default=None, description="One character, or tab.")
    sheet: Text | None = Field(default=None, description="The name of the worksheet.")
    header_row: Annotated[int, Field(ge=1), WHOLE] | None = Field(default=None, description="From 1.")

    @classmethod
    def named(cls, source: Any) -> Self:
        """From a path, or from `file` and options."""
        return cls._parse(dict(source) if isinstance(source, Mapping) else {"file": source})

    def mend(self, option: str, value: str) -> str:
        """How the user would set an option."""
        return f"in place of the file's name write {{file: ..., {option}: {value}}}"


class Row(NamedTuple):
    number: int  # as the user's editor shows it
    cells: Sequence[str]  # trimmed, and ending in one that is not blank

    @classmethod
    def of(cls, number: int, cells: Iterable[str]) -> Self:
        trimmed = list(map(visible, cells))
        while trimmed and not trimmed[-1]:
            trimmed.pop()
        return cls(number, trimmed)

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_ruled(self) -> bool:
        return all(map(_RULED.fullmatch, self.cells))


# Picks the header from a file's first rows, if it is there. That also tells which separator
# or worksheet is the right one.
HeaderFinder = Callable[[Sequence[Row]], Row | None]


@dataclass(frozen=True)
class Sheet:
    """The header and the rows below it, without blank ones."""

    header: Row
    rows: Sequence[Row]
    faults: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by row number and column
    counts_lines: bool = False  # so that a line break in a cell takes a row's number

    def cell(self, row: Row, column: int) -> str:
        """A cell that cannot be read is an error only here, when it is wanted."""
        if self.faults and (fault := self.faults.get((row.number, column))):
            raise InputError(fault, line=row.number)
        return row.cells[column] if column < len(row.cells) else ""

    def column(self, *titles: str) -> int | None:
        """The column under the first of these titles that the header has."""
        keys = self._titles
        for title in titles:
            if keys.count(key := title_key(title)) > 1:
                raise InputError(f"two columns are headed {quote(title)}; rename one", line=self.header.number)
            if key in keys:
                return keys.index(key)
        return None

    def records(self) -> list[Row]:
        """The rows, less ruled lines and repeats of the header, as printed lists have."""
        return [row for row in self.rows if not self._repeats_header(row) and not row.is_ruled]

    def positions(self) -> dict[int, int]:
        """By each row's number, the one that a spreadsheet would show."""
        breaks = (sum(cell.count("\n") for cell in row.cells) if self.counts_lines else 0 for row in self.rows)
        return {row.number: row.number - n for row, n in zip(self.rows, accumulate(breaks, initial=0), strict=False)}

    def _repeats_header(self, row: Row) -> bool:
        header = self.header
        if header.filled == 1 or len(row.cells) != len(header.cells):
            return False
        if not all(title_key(cell) in self._titles for cell in row.cells):
            return False
        if (keys := list(map(title_key, row.cells))) != self._titles and sorted(keys) == sorted(self._titles):
            cause = f"these are the titles of row {header.number} in another order; put the columns in one order"
            raise InputError(cause, line=row.number)
        return keys == self._titles

    @cached_property
    def _titles(self) -> list[str]:
        return [title_key(cell) for cell in self.header.cells]


def title_key(title: str) -> str:
    """The form in which column titles are compared."""
    if title.isascii():  # every cell of the first rows is tried as a title
        return " ".join(title.replace("_", " ").lower().split())
    return fold(tidy(unicodedata.normalize("NFKC", title).replace("_", " ")))


def headed(*columns: Sequence[str]) -> HeaderFinder:
    """Finds the widest row that has one of the titles of each column. Narrower ones are captions."""

    wanted = [set(map(title_key, titles)) for titles in columns]

    def find(rows: Sequence[Row]) -> Row | None:
        found = (row for row in rows if not any(titles.isdisjoint(map(title_key, row.cells)) for titles in wanted))
        return max(found, key=lambda row: row.filled, default=None)

    return find


def widest(rows: Sequence[Row]) -> Row | None:
    """The likeliest header, for a message about a file that lacks the right one."""
    return max(rows, key=lambda row: row.filled, default=None)
