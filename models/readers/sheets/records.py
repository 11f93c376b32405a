"""The rows of a list that stand for a guest, a seat or a pair: not headings or totals, nor what was taken off."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from seatwise.models.common import limits
from seatwise.models.common.errors import listing, quote
from seatwise.models.common.fields import Shown, fold, tidy
from seatwise.models.formats.doubts import Place, doubt
from seatwise.models.formats.sheet_options import ListFile
from seatwise.models.readers.sheets.sheet import Row, Sheet, title_key

_TOTAL = re.compile(
    r"(?:grand |sub[ -]?)?(?:totals?|totale|totaal|totalt)\b.*|.* totals?:?(?: \d+)?|gesamt.*|insgesamt.*|итого.*"
    r"|合[計计].*|(?:sum|summe|summa|suma|somme|count|head ?count|anzahl|razem|average|всего|합계)\W*\d*|(?:number"
    r"|no\.) of .*|\d+ (?:guests|people|persons|attendees|seats|gäste|personen|invités|invitados).*|(?:guests|people"
    r"|attendees|seats) ?[:=] ?\d+"
)
_HEADING = re.compile(
    r".*:|.*\b(?:side|friends|colleagues|relatives|guests|['’]s family)|family|(?:table|tisch|mesa) \d+"
    r"|[-=*]{2}.*[-=*]{2}"
)


@dataclass(frozen=True, slots=True, eq=False)
class Record:
    """A row, whose cells are found by their titles."""

    sheet: Sheet
    row: Row
    name: str
    is_skipped: bool  # hidden or struck through, and the user has said that those do not count

    def __getitem__(self, title: str) -> str:
        """Blank if its sheet has no such column."""
        column = self.sheet.column(title)
        return "" if column is None else self.sheet.cell(self.row, column)

    def glance(self, title: str) -> str:
        """Never an error, for a column that the user has not asked for."""
        column = self.sheet.column(title) if self.sheet.count(title) == 1 else None
        return "" if column is None else tidy(self.row.cell(column))

    @property
    def place(self) -> Place:
        return self.sheet.place(self.row)


def records(sheet: Sheet, source: ListFile, naming: Sequence[int]) -> list[Record]:
    """`naming` are the columns that say whom or what a row is about."""
    skip, found, headings = set(map(fold, source.skip)), [], []
    hidden, struck = list[Record](), list[Record]()
    for row in sheet.records():
        name = tidy(" ".join(map(row.cell, naming)))
        if row.filled == 1 and _spans_the_table(sheet, row):
            headings.append(row)
        elif not skip or skip.isdisjoint((fold(name), fold(_label(row)))):
            is_hidden = row.number in sheet.look.hidden
            is_struck = any((row.number, column) in sheet.look.struck for column in naming if row.cell(column))
            is_skipped = (is_hidden and source.hidden == "skip") or (is_struck and source.struck == "skip")
            if not is_skipped:  # so a name that shows an error is refused before it can pass for a heading
                name = tidy(" ".join(sheet.cell(row, column) for column in naming))
            found.append(record := Record(sheet, row, name, is_skipped))
            hidden += [record] if is_hidden and not is_skipped else []
            struck += [record] if is_struck and not is_skipped else []
    if headings:
        sheet.place(headings[0]).note(f"read as headings: {listing(quote(_label(r)) for r in headings)}")
    for kind, marked in (("hidden", hidden), ("struck", struck)):
        if marked and getattr(source, kind) is None:
            doubt(kind, marked[0].place, rows=f"{who(marked)} {'are' if marked[1:] else 'is'}")
    captions = dict(_captions([record for record in found if not record.is_skipped], source))
    for record, what in captions.items():
        doubt("caption", record.place, source, text=quote(label := _label(record.row)), what=what, label=[label])
    return [record for record in found if record not in captions]


def who(found: Iterable[Record]) -> str:
    return listing(f"{quote(record.name or _label(record.row))} ({record.place})" for record in found)


def _label(row: Row) -> str:
    """The first words of a row, or else its first number."""
    filled = list(filter(None, row.cells))
    return tidy(next((cell for cell in filled if any(map(str.isalpha, cell))), filled[0]))


def _spans_the_table(sheet: Sheet, row: Row) -> bool:
    titled = (
        [column for column, title in enumerate(sheet.header.cells) if title] if row.number in sheet.look.wide else []
    )
    return bool(titled) and {titled[0], titled[-1]} <= set(sheet.look.wide[row.number])


def _captions(found: Sequence[Record], source: ListFile) -> Iterator[tuple[Record, str]]:
    """The rows that may be totals or headings."""
    keep = set(map(fold, source.keep))
    shouted = sum(record.name.isupper() for record in found)
    numbered = sum(record.name.isdecimal() for record in found)
    for position, record in enumerate(found):
        label, row = fold(_label(record.row)), record.row
        if label in keep:
            continue
        is_a_count = record.name == str(position) and numbered == 1 and record is found[-1]
        stands_out = (
            record.name.isupper() and len(label) > 4 and 2 * shouted < len(found) and record.sheet.header.filled > 1
        )
        if _TOTAL.fullmatch(label) or is_a_count:
            yield record, "a total"
        elif row.filled == 1 and (row.number in record.sheet.look.wide or stands_out or _HEADING.fullmatch(label)):
            yield record, "a heading"


def titles_of(sheets: Sequence[Sheet]) -> list[str]:
    """Of all the sheets, each once."""
    titles: dict[str, str] = {}
    for sheet in sheets:
        if len(sheet.header.cells) > limits.COLUMNS:
            raise sheet.place(sheet.header).error(f"more than {limits.COLUMNS:,} columns; delete some")
        for cell in filter(None, sheet.header.cells):
            titles.setdefault(title_key(cell), tidy(cell))
    return list(titles.values())


def values_in(cell: str, separator: str | None) -> list[str]:
    """Of a column that holds lists."""
    if isinstance(cell, Shown):  # 1,250 is one number
        return [cell]
    return list(filter(None, map(tidy, re.split(f"[{re.escape(separator or ',;|')}\n]", cell))))


def refuse_strays(found: Sequence[Record], mend: str = "") -> None:
    """A value under no title often means that a comma in a cell has shifted its row. A first column may number them."""
    for record in found:
        for column, cell in enumerate(() if record.is_skipped else record.row.cells):
            if cell and not record.sheet.header.cell(column) and (column or not cell.rstrip(".").isdigit()):
                cause = f"{quote(cell)} is in column {column + 1}, which has no title; give it one"
                raise record.place.error(f"{cause}, or put quotes round a value that holds the separator{mend}")
