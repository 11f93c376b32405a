"""Solutions in files: JSON or YAML, or a sheet that people can edit."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import Any

from seatwise.models.checker import check
from seatwise.models.common.errors import SHEET_SUFFIXES, InputError, listing, quote, within
from seatwise.models.common.fields import as_integer, as_text, fold, is_blank
from seatwise.models.common.spelling import speller
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName, as_file_name, in_file, on_line, write_atomically
from seatwise.models.formats.documents import document, document_bytes
from seatwise.models.formats.notes import note
from seatwise.models.problem.base import FORMAT, Problem, check_format
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens
from seatwise.models.readers.lists.names import titled
from seatwise.models.readers.sheets.sheet import Sheet, SheetFile, headed
from seatwise.models.readers.sheets.sheet_formats import read_sheet, sheet_bytes
from seatwise.models.seating import Seating
from seatwise.models.storage.plan_lists import SolutionSheet, seated_in

SUFFIXES = (".json", ".yaml", ".yml", ".csv", ".tsv", ".xlsx")  # that can be written
PINNED = "pinned"
_TITLES = {Seating: ("seat", "name"), Queens: ("row", "column"), Model: ("variable", "value")}
_Entry = tuple[int, Any, Any]
_Read = Callable[[str], Any]


def load_solution(
    problem: Problem,
    path: FileName,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    seat_column: str | None = None,
    name_column: str | None = None,
) -> Any:
    """The solution in a JSON, YAML, CSV, TSV or xlsx file, as a dict or a list. `check` judges it.

    The options settle a sheet that is ambiguous.
    """
    source = SolutionSheet(
        file=as_file_name(path),
        encoding=encoding,
        separator=separator,
        sheet=sheet,
        header_row=header_row,
        seat_column=seat_column,
        name_column=None if name_column is None else (name_column,),
    )
    if (seat_column or name_column) and not isinstance(problem, Seating):
        raise InputError("only a seating has seat and name columns; leave the option out")
    if Path(path).suffix.lower() in SHEET_SUFFIXES:
        with in_file(path):
            return _from_sheet(problem, source)
    if given := [option for option, value in source if value is not None and option != "file"]:
        raise InputError(f"`{given[0]}` is for CSV and xlsx files; leave it out", file=str(path))
    with document(path) as data:
        if not _is_wrapped(data):
            return _plain(problem, data)
        with within("format"):
            check_format(as_integer(data.get("format", FORMAT)))
        with within("solution"):
            return _plain(problem, data["solution"])


def save_solution(problem: Problem, solution: Any, path: FileName) -> None:
    """Write a solution, finished or not, in the format that the name ends in."""
    check_suffix(path)
    verdict = check(problem, solution, partial=True)
    if lost := [v for v in verdict.violations if v.rule in ("unknown", "board")]:
        raise InputError(f"this is not a solution of that problem: {lost[0]}")
    if absent := [violation.guests[0] for violation in verdict.violations if violation.rule == "absent"]:
        note(f"the seats of absent guests are left empty: {listing(map(quote, absent))}", path)
    write_atomically(path, solution_bytes(verdict, path))


def check_suffix(path: FileName) -> None:
    if Path(as_file_name(path)).suffix.lower() not in SUFFIXES:
        raise InputError(f"end the name in {listing(SUFFIXES, last='or')}", file=str(path))


def solution_bytes(verdict: Verdict, path: FileName, pinned: Set[str | int] = frozenset()) -> bytes:
    """The contents of a solution's file. `pinned` are the editor's: seats, or the rows of queens."""
    problem = verdict.problem
    rows = _rows(problem, verdict.solution, verdict.unseated)
    if Path(path).suffix.lower() not in SHEET_SUFFIXES:
        plain = list(verdict.solution) if isinstance(problem, Queens) else dict(verdict.solution)
        pins = {PINNED: [key for key, _ in rows if key in pinned]} if pinned else {}
        return document_bytes({"format": FORMAT, "solution": plain, **pins}, path)
    if not pinned:
        return sheet_bytes([_titles(problem), *rows], path)
    marked = ((key, value, "yes" if key in pinned else "") for key, value in rows)
    return sheet_bytes([(*_titles(problem), PINNED), *marked], path)


def load_pins(problem: Seating | Queens, path: FileName) -> list[Any]:
    """The seats, or the rows of queens, that a solution's file marks as pinned."""
    read: _Read = speller(problem.room.seats) if isinstance(problem, Seating) else as_integer
    if Path(path).suffix.lower() not in SHEET_SUFFIXES:
        with document(path) as data, within(PINNED):
            keys = (data.get(PINNED) or []) if _is_wrapped(data) else []
            if not isinstance(keys, list):
                raise InputError(f"expected a list of {_titles(problem)[0]}s, not {quote(keys)}")
            return [read(as_text(key)) for key in keys]
    with in_file(path):
        titles = _titles(problem)[0], PINNED
        sheet = read_sheet(SheetFile(file=as_file_name(path)), headed(*([title] for title in titles)))
        columns = [column for column in map(sheet.column, titles) if column is not None]
        entries = _listed(sheet, columns, read, fold) if columns[1:] else ()
        return [key for _, key, mark in entries if mark not in ("no", "n", "false", "0")]


def _titles(problem: Problem) -> tuple[str, str]:
    return next(titles for kind, titles in _TITLES.items() if isinstance(problem, kind))


def _rows(problem: Problem, solution: Any, unseated: tuple[str, ...]) -> list[tuple[Any, Any]]:
    """Empty seats and unseated guests get rows too, to be filled in by hand."""
    if isinstance(problem, Seating):
        seats = [(seat, solution.get(seat, "")) for seat in problem.room.seats]
        return seats + [("", name) for name in unseated]
    if isinstance(problem, Queens):
        return list(enumerate(solution))
    return [*solution.items(), *((name, None) for name in unseated)]


def _is_wrapped(data: Any) -> bool:
    """A seat or a variable may be called `solution`, but then it holds neither a list nor a mapping."""
    if not isinstance(data, Mapping) or "solution" not in data:
        return False
    return isinstance(data["solution"], Mapping | list) or (data["solution"] is None and "status" in data)


def _plain(problem: Problem, data: Any) -> Any:
    if isinstance(problem, Queens) and isinstance(data, list):
        return list(_values(dict(enumerate(data)), as_integer).values())
    if isinstance(data, Mapping) and data.get("kind") in ("seating", "queens", "model") and len(data) > 1:
        raise InputError("this is a problem, not a solution; name the problem first and its solution second")
    if not isinstance(data, Mapping):
        shape = "a list of columns" if isinstance(problem, Queens) else "{}: {} pairs".format(*_titles(problem))
        raise InputError(f"expected a solution, which is {shape}, not {quote(data)}")
    values = _values(data, as_text if isinstance(problem, Seating) else as_integer)
    if isinstance(problem, Queens):
        return {as_integer(row): column for row, column in values.items()}
    return {as_text(key): value for key, value in values.items() if value is not None}


def _values(data: Mapping[Any, Any], convert: Any) -> dict[Any, Any]:
    values = {}
    for key, value in data.items():
        with within(key):
            values[key] = None if is_blank(value) else convert(value)
    return values


def _from_sheet(problem: Problem, source: SolutionSheet) -> Any:
    what, _ = _titles(problem)
    found: dict[Any, Any] = {}
    first_row: dict[Any, int] = {}
    for number, key, value in _entries(problem, source):
        first_row.setdefault(key, number)
        if key in found:
            raise InputError(f"{what} {key} is filled in row {first_row[key]} too; keep one", line=number)
        found[key] = value
    if isinstance(problem, Queens) and all(0 <= row < problem.n for row in found):
        return [found.get(row) for row in range(problem.n)]
    return found


def _entries(problem: Problem, source: SolutionSheet) -> Iterator[_Entry]:
    """The row number, key and value of each entry."""
    if isinstance(problem, Seating):
        return seated_in(problem, source)
    sheet = read_sheet(source, headed(*([title] for title in _titles(problem))))
    columns = [titled(sheet, title) for title in _titles(problem)]
    return _listed(sheet, columns, speller(problem.position) if isinstance(problem, Model) else as_integer, as_integer)


def _listed(sheet: Sheet, columns: Sequence[int], read_key: _Read, read_value: _Read) -> Iterator[_Entry]:
    """From each row that has both a key and a value."""
    for row in sheet.records():
        key, value = (sheet.cell(row, column) for column in columns)
        if key and value:
            with on_line(row.number):
                entry = row.number, read_key(key), read_value(value)
            yield entry
