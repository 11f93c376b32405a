"""Affinity points from a sheet: a list of pairs, or a matrix with the names along its top and side."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, NoSuchGuests, quote
from seatwise.models.common.fields import as_stored, tidy
from seatwise.models.common.spelling import Spell, speller
from seatwise.models.formats.disk import in_file
from seatwise.models.formats.doubts import Place
from seatwise.models.formats.sheet_options import ListFile
from seatwise.models.readers.sheets.records import records
from seatwise.models.readers.sheets.sheet import Row, Sheet, title_key
from seatwise.models.readers.sheets.sheet_formats import read_sheets
from seatwise.models.seating.guests import Roster

_POINTS = ("points", "score", "affinity", "weight", "value")


class _Entry(NamedTuple):
    a: str
    b: str
    points: int
    row: int


def read_affinities(given: object, roster: Roster | None) -> list[tuple[str, str, int]]:
    """From a path, or `file` and options. With a roster, a misspelt name is caught here, where its row is known."""
    source, known = ListFile.named(given), set(roster.known_names if roster else ())
    with in_file(source.file):
        sheets = read_sheets(source, partial(_first_wide_row, known=known))
        pairs: dict[frozenset[str], tuple[_Entry, Place]] = {}
        for sheet in sheets:
            for entry in _entries(sheet, source, known):
                a, b, place = entry.a, entry.b, Place(source.file, entry.row, sheet.title)
                if first := pairs.get(frozenset((a, b))):
                    cause = f"{quote(a)} and {quote(b)} are paired in {first[1]} too"
                    raise place.error(f"{cause} (order does not matter); keep one")
                try:
                    if (
                        roster
                        and (one := roster.find(a)) == roster.find(b)
                        and one is not None
                        and roster.copies[one] == 1
                    ):
                        continue  # a matrix's diagonal: nobody sits beside themselves
                except NoSuchGuests as error:
                    error.file, error.line = place.error("").file, place.row
                    raise
                pairs[frozenset((a, b))] = entry, place
        return [(a, b, points) for (a, b, points, _), _ in pairs.values()]


def _entries(sheet: Sheet, source: ListFile, known: set[str]) -> Iterator[_Entry]:
    columns = sorted({i for row in (sheet.header, *sheet.rows) for i, cell in enumerate(row.cells) if cell})
    spell = speller(known or [tidy(sheet.cell(row, columns[0])) for row in sheet.rows])
    if _is_matrix(sheet, columns, spell):
        return _matrix(sheet, source, columns, spell)
    return _list(sheet, source, columns, spell, known)


def _counted(sheet: Sheet, source: ListFile, columns: Sequence[int]) -> list[Row]:
    return [record.row for record in records(sheet, source, columns) if not record.is_skipped]


def _is_pair(row: Row, known: set[str]) -> bool:
    """A row that starts with two guests is neither a caption nor a list's header, however faulty."""
    names = [tidy(cell) for cell in row.cells if cell][:2]
    return len(names) == 2 and known.issuperset(names)


def _first_wide_row(rows: Sequence[Row], known: set[str]) -> Row | None:
    """Rows above it are captions. The corner of a matrix may be blank, so its width is counted."""
    if not rows:
        return None
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    wide = (row for width in (3, 2) for row in rows if len(row.cells) - margin >= width or _is_pair(row, known))
    return next(wide, None)


def _is_matrix(sheet: Sheet, columns: Sequence[int], spell: Spell) -> bool:
    corner, *top = (spell(sheet.cell(sheet.header, column)) for column in columns)
    side = {spell(sheet.cell(row, columns[0])) for row in sheet.rows}
    if not corner or side == set(top):
        return bool(top)
    starts_with_a_pair = len(top) > 1 and (_number(top[1]) is not None or title_key(top[1]) in _POINTS)
    return not side.isdisjoint(top) and not starts_with_a_pair


def _list(sheet: Sheet, source: ListFile, columns: Sequence[int], spell: Spell, known: set[str]) -> Iterator[_Entry]:
    if len(columns) < 3:
        cause = "expected two names and their points in each row, or a matrix with names on its top and side"
        raise InputError(f"{cause}; add what is missing", line=sheet.header.number)
    points = sheet.column(*_POINTS)
    points = columns[2] if points is None else points
    a, b = [column for column in columns if column != points][:2]
    title = sheet.cell(sheet.header, points)
    has_header = title_key(title) in _POINTS or not (re.search(r"^\W*\d", title) or _is_pair(sheet.header, known))
    whole = (
        sheet
        if has_header
        else replace(sheet, header=Row(0, [""] * len(sheet.header.cells)), rows=[sheet.header, *sheet.rows])
    )
    for row in _counted(whole, source, [a, b, points]):
        if len(row.cells) > len(sheet.header.cells):
            cause = f"{quote(row.cells[-1])} is past the last column; remove it, or give the column a title"
            raise InputError(cause, line=row.number)
        yield _Entry(spell(_name(sheet, row, a)), spell(_name(sheet, row, b)), _points(sheet, row, points), row.number)


def _matrix(sheet: Sheet, source: ListFile, columns: Sequence[int], spell: Spell) -> Iterator[_Entry]:
    top = {column: spell(_name(sheet, sheet.header, column)) for column in columns[1:]}
    cells: dict[tuple[str, str], _Entry] = {}
    for row in _counted(sheet, source, columns[:1]):
        a = spell(_name(sheet, row, columns[0]))
        for column in filter(top.__contains__, range(len(row.cells))):
            b, cell = top[column], sheet.cell(row, column)
            if not cell or cell in ("-", "–", "—") or (a == b and _number(cell) is None):
                continue
            if (a, b) in cells:
                raise InputError(f"{quote(a)} and {quote(b)} meet in two cells; keep one", line=row.number)
            cells[a, b] = _Entry(a, b, _points(sheet, row, column), row.number)
    order = {name: i for i, name in enumerate(top.values())}
    halves = {order.get(a, -1) < order.get(b, -1) for (a, b), cell in cells.items() if cell.points and a != b}
    for (a, b), entry in cells.items():
        mirror = cells.get((b, a), entry)
        if mirror.points != entry.points and len(halves) == 2:  # one half of zeros is a triangular matrix
            raise InputError(
                f"{quote(a)} and {quote(b)} have {entry.points} here but {mirror.points} in row {mirror.row};"
                " make them equal, or fill only one half of the matrix",
                line=entry.row,
            )
        if entry.points and (entry.row <= mirror.row or not mirror.points):
            yield entry


def _name(sheet: Sheet, row: Row, column: int) -> str:
    if not (name := sheet.cell(row, column)):
        raise InputError(f"column {column + 1} has no name; fill it in", line=row.number)
    return name


def _number(cell: str) -> int | None:
    """Not 1.000 or 1,000, which mean a thousand in some countries and one in others."""
    plain = unicodedata.normalize("NFKC", as_stored(cell)).replace("\u2212", "-")
    plain = re.sub(r" (?=[0-9]{3}\b)", "", plain)
    digits = re.fullmatch(r"([-+]?[0-9]{1,18})([.,]00?)?", plain)
    return int(digits[1]) if digits else None


def _points(sheet: Sheet, row: Row, column: int) -> int:
    points = _number(cell := sheet.cell(row, column))
    if points is None or abs(points) > limits.POINTS:
        cause = f"column {column + 1} holds {quote(cell)}; write whole points in plain digits, such as 5 or -20"
        raise InputError(f"{cause}, up to {limits.POINTS}", line=row.number)
    return points
