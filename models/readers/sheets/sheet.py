"""A CSV file or a worksheet as numbered rows of text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

from seatwise.models.common.errors import quote, unknown
from seatwise.models.common.fields import fold, tidy
from seatwise.models.common.spelling import visible
from seatwise.models.formats.doubts import Place

HEAD = 100  # rows within which the header is looked for
_RULED = re.compile(r"([-=_]{3,}|```)?")


class Row(NamedTuple):
    number: int  # as the user's editor shows it
    cells: Sequence[str]  # trimmed, and ending in one that is not blank

    @classmethod
    def of(cls, number: int, cells: Iterable[str]) -> Self:
        trimmed = list(map(visible, cells))
        while trimmed and not trimmed[-1]:
            trimmed.pop()
        return cls(number, trimmed)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_ruled(self) -> bool:
        return all(map(_RULED.fullmatch, self.cells))


# Picks the header from a file's first rows, if it is there. That also tells which separator
# or worksheet is the right one.
HeaderFinder = Callable[[Sequence[Row]], Row | None]


Cell = tuple[int, int]  # a row's number, and a column from 0


@dataclass
class Marks:
    """What a workbook shows beside its values."""

    faults: dict[Cell, str] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)
    struck: set[Cell] = field(default_factory=set)
    wide: dict[int, range] = field(default_factory=dict)  # by row, the columns of its widest merged cell


@dataclass(frozen=True, eq=False)
class Sheet:
    """The header and the rows below it, without blank ones."""

    header: Row
    rows: Sequence[Row]
    file: str
    title: str | None = None  # only if several are read
    look: Marks = field(default_factory=Marks)
    counts_lines: bool = False  # so that a line break in a cell takes a row's number

    def cell(self, row: Row, column: int) -> str:
        """A cell that cannot be read is an error only here, when it is wanted."""
        if self.look.faults and (fault := self.look.faults.get((row.number, column))):
            raise self.place(row).error(fault)
        return row.cell(column)

    def place(self, row: Row) -> Place:
        return Place(self.file, row.number, self.title)

    def column(self, *titles: str) -> int | None:
        """The column under the first of these titles that the header has."""
        for title in titles:
            if len(columns := self._columns.get(title_key(title), ())) > 1:
                raise self.place(self.header).error(f"two columns are headed {quote(title)}; rename one")
            if columns:
                return columns[0]
        return None

    def count(self, title: str) -> int:
        return len(self._columns.get(title_key(title), ()))

    def titled(self, title: str) -> int:
        if (column := self.column(title)) is None:
            raise self.place(self.header).error(unknown("column", title, filter(None, self.header.cells)).cause)
        return column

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
            raise self.place(row).error(cause)
        return keys == self._titles

    @cached_property
    def _titles(self) -> list[str]:
        return [title_key(cell) for cell in self.header.cells]

    @cached_property
    def _columns(self) -> dict[str, list[int]]:
        columns = defaultdict(list)
        for column, key in enumerate(self._titles):
            columns[key].append(column)
        return columns


@lru_cache(maxsize=4096)  # each cell of a list is found by its title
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
