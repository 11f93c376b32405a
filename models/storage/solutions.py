"""Solutions in files: JSON or YAML, or a sheet that people can edit."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from seatwise.models.checker import check
from seatwise.models.common.errors import SHEET_SUFFIXES, InputError, listing, quote, within
from seatwise.models.common.fields import as_integer, as_text, is_blank
from seatwise.models.common.spelling import speller
from seatwise.models.core import Model
from seatwise.models.formats.disk import FileName, as_file_name, in_file, on_line, read_bytes
from seatwise.models.formats.documents import document, document_bytes
from seatwise.models.formats.notes import note
from seatwise.models.formats.saving import save_file
from seatwise.models.formats.sheet_options import SheetFile
from seatwise.models.problem.base import FORMAT, Problem, check_format, for_kind
from seatwise.models.problem.solutions import pins_of, with_pins
from seatwise.models.problem.verdict import Verdict
from seatwise.models.queens import Queens
from seatwise.models.readers.sheets.sheet import headed
from seatwise.models.readers.sheets.sheet_formats import read_sheet
from seatwise.models.readers.sheets.writing import holds_just, sheet_bytes
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import flattened, in_round, round_named, split_round
from seatwise.models.storage.plan_lists import PINNED, Entry, SolutionSheet, pinned_rows, seated_in

SUFFIXES = (".json", ".yaml", ".yml", ".csv", ".tsv", ".xlsx")  # that can be written
Pins = Set[Any] | None  # seats, rows or variables; None for a file without the field
_Read = Callable[[Any], Any]
_Row = tuple[Any, ...]


class _Form(NamedTuple):
    """How one problem's solutions are written."""

    titles: tuple[str, ...]  # of the key, in one cell or two, and of the value
    read_key: _Read
    read_value: _Read
    rows: Callable[[Verdict], list[_Row]]  # what is still empty has one too, to be filled in by hand
    read_sheet: Callable[[SolutionSheet], Iterable[Entry]] | None = None  # if it takes more than the two columns
    length: int | None = None  # of a solution that is a list
    rounds: Sequence[str] = ()


def _seating_form(problem: Seating) -> _Form:
    seats, names = problem.room.seats, problem.roster.known_names

    def rows_of(seating: Seating, plan: Mapping[str, str]) -> list[_Row]:
        unseated = Counter(dict(zip(seating.roster.names, seating.roster.copies, strict=True))) - Counter(plan.values())
        return [(seat, plan.get(seat, "")) for seat in seats] + [("", name) for name in unseated.elements()]

    def rows(verdict: Verdict) -> list[_Row]:
        if not problem.rounds:
            return rows_of(problem, verdict.solution)
        return [(name, *row) for name, each, _ in problem.each_round for row in rows_of(each, verdict.solution[name])]

    titles = ("round", "seat", "name") if problem.rounds else ("seat", "name")
    return _Form(titles, _lenient(seats), _lenient(names), rows, partial(seated_in, problem), rounds=problem.rounds)


def _queens_form(problem: Queens) -> _Form:
    return _Form(("row", "column"), as_integer, as_integer, lambda v: list(enumerate(v.solution)), length=problem.n)


def _model_form(model: Model) -> _Form:
    def rows(verdict: Verdict) -> list[_Row]:
        return [*verdict.solution.items(), *((name, None) for name in verdict.unseated)]

    return _Form(("variable", "value"), _lenient(model.position), as_integer, rows)


_FORMS: dict[type, Callable[[Any], _Form]] = {Seating: _seating_form, Queens: _queens_form, Model: _model_form}


def _form(problem: Problem) -> _Form:
    return for_kind(_FORMS, problem)(problem)


def _lenient(names: Iterable[str]) -> _Read:
    """The names are indexed only if one is not as the problem spells it."""
    known = frozenset(names)
    spell = cache(partial(speller, known))
    return lambda typed: name if (name := as_text(typed)) in known else spell()(name)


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
    """The solution in a JSON, YAML, CSV, TSV or xlsx file, as a dict or a list with its pins. `check` judges it.

    The options settle a sheet that is ambiguous.
    """
    options = {"encoding": encoding, "separator": separator, "sheet": sheet, "header_row": header_row}
    source = _source(path, **options, seat_column=seat_column, name_column=name_column)
    form = _form(problem)
    if (seat_column or name_column) and not form.read_sheet:
        raise InputError("only a seating has seat and name columns; leave the option out")
    plans, pins = _read(form, source)
    with in_file(path):
        if form.rounds:
            return _in_rounds(form, plans, pins)
        if len(plans) > 1:
            raise InputError(f"this holds the rounds {listing(plans)}; give the problem `rounds`, or keep one here")
    return with_pins(next(iter(plans.values())), (key for _, key in pins))


def load_plans(problem: Seating, path: FileName, **options: Any) -> list[Mapping[str, str]]:
    """Those in a file, whatever its rounds are called. The problem has no rounds of its own."""
    return list(_read(_form(problem), _source(path, **options))[0].values())


def _source(path: FileName, **options: Any) -> SolutionSheet:
    return SolutionSheet._parse({"file": as_file_name(path), **options})


def _read(form: _Form, source: SolutionSheet) -> tuple[dict[str, Any], list[tuple[str, Any]]]:
    """By round, whose name is blank if the file gives none; and each pin after its round, if that is known."""
    if _is_sheet(path := source.file):
        with in_file(path):
            return _from_sheet(form, form.read_sheet(source) if form.read_sheet else _listed(form, source))
    if given := [option for option, value in source if value is not None and option != "file"]:
        raise InputError(f"`{given[0]}` is for CSV and xlsx files; leave it out", file=str(path))
    with document(path) as data:
        if not _is_wrapped(data):
            return _by_round(form, data), []
        with within("format"):
            check_format(as_integer(data.get("format", FORMAT)))
        with within("solution"):
            plans = _by_round(form, data["solution"])
        with within(PINNED):
            if not isinstance(keys := data.get(PINNED) or [], list):
                raise InputError(f"expected a list of {form.titles[-2]}s, not {quote(keys)}")
            return plans, [split_round(plans, as_text(key)) or ("", form.read_key(key)) for key in keys]


def _by_round(form: _Form, data: Any) -> dict[str, Any]:
    if not (form.read_sheet and isinstance(data, Mapping) and any(isinstance(it, Mapping) for it in data.values())):
        return {"": _from_document(form, data)}
    _refuse_problem(data)
    plans = {}
    for typed, plan in data.items():
        with within(typed):
            if (name := round_named(form.rounds, typed) if form.rounds else typed) in plans:
                raise InputError(f"the round {quote(name)} is given twice; keep one")
            plans[name] = _from_document(form, plan or {})
    return plans


def _in_rounds(form: _Form, plans: Mapping[str, Any], pins: Iterable[tuple[str, Any]]) -> Any:
    if plans.get(""):
        raise InputError(
            f"this holds one plan, but the problem has rounds; put each under {listing(form.rounds, 4, 'or')}"
        )
    solution = {name: plans.get(name, {}) for name in form.rounds}
    return with_pins(solution, (in_round(name, form.read_key(seat)) for name, seat in pins))


def _is_sheet(path: FileName) -> bool:
    return Path(path).suffix.lower() in SHEET_SUFFIXES


def _is_wrapped(data: Any) -> bool:
    """A seat or a variable may be called `solution`, but then it holds neither a list nor a mapping."""
    if not isinstance(data, Mapping) or "solution" not in data:
        return False
    return isinstance(data["solution"], Mapping | list) or (data["solution"] is None and "status" in data)


def _refuse_problem(data: Any) -> None:
    if isinstance(data, Mapping) and data.get("kind") in ("seating", "queens", "model") and len(data) > 1:
        raise InputError("this is a problem, not a solution; name the problem first and its solution second")


def _from_document(form: _Form, data: Any) -> Any:
    is_list = form.length is not None and isinstance(data, list)
    _refuse_problem(data)
    if not is_list and not isinstance(data, Mapping):
        shape = "{}: {} pairs".format(*form.titles[-2:]) if form.length is None else "a list of columns"
        raise InputError(f"expected a solution, which is {shape}, not {quote(data)}")
    found = {}
    for typed, value in enumerate(data) if is_list else data.items():
        with within(typed):
            if is_blank(value):
                continue
            if (key := form.read_key(typed)) in found:
                raise InputError(f"{form.titles[-2]} {key} is filled twice; keep one")
            found[key] = form.read_value(value)
    return [found.get(row) for row in range(len(data))] if is_list else found


def _from_sheet(form: _Form, entries: Iterable[Entry]) -> tuple[dict[str, Any], list[tuple[str, Any]]]:
    found: dict[tuple[str, Any], Entry] = {}
    plans: dict[str, Any] = {}
    for entry in entries:
        if (first := found.setdefault((entry.round, entry.key), entry)) is not entry:
            key = f"{form.titles[-2]} {in_round(entry.round, str(entry.key))}"
            raise InputError(f"{key} is filled in row {first.row} too; keep one", line=entry.row)
        plans.setdefault(entry.round, {})[entry.key] = entry.value
    plans = plans or {"": {}}
    if form.length is not None and all(0 <= row < form.length for row in plans[""]):
        plans[""] = [plans[""].get(row) for row in range(form.length)]
    return plans, [key for key, entry in found.items() if entry.is_pinned]


def _listed(form: _Form, source: SheetFile) -> Iterator[Entry]:
    """From each row that has both a key and a value."""
    sheet = read_sheet(source, headed(*([title] for title in form.titles)))
    columns, pinned = [sheet.titled(title) for title in form.titles], pinned_rows(sheet)
    for row in sheet.records():
        key, value = (sheet.cell(row, column) for column in columns)
        if key and value:
            with on_line(row.number):
                entry = Entry(row.number, form.read_key(key), form.read_value(value), row.number in pinned)
            yield entry


def save_solution(problem: Problem, solution: Any, path: FileName) -> None:
    """Write a solution, finished or not, with its pins, in the format that the name ends in.

    A file that holds anything more than a solution of this problem is first copied, as to plan.old1.xlsx.
    """
    save_with(problem, solution, path, {})


def save_with(problem: Problem, solution: Any, path: FileName, fields: Mapping[str, object]) -> None:
    """A JSON file gets these other fields too."""
    check_suffix(path)
    verdict = check(problem, solution, partial=True)
    if lost := _misfits(verdict):
        raise InputError(f"this is not a solution of that problem: {lost[0]}")
    if absent := [violation.guests[0] for violation in verdict.violations if violation.rule == "absent"]:
        note(f"the seats of absent guests are left empty: {listing(map(quote, absent))}", path)
    pins, fields = pins_of(solution) or None, fields if Path(path).suffix.lower() == ".json" else {}
    save_file(path, solution_bytes(verdict, path, pins, fields), partial(is_spare, verdict, pins, fields))


def check_suffix(path: FileName) -> None:
    if Path(as_file_name(path)).suffix.lower() not in SUFFIXES:
        raise InputError(f"end the name in {listing(SUFFIXES, last='or')}", file=str(path))


def _misfits(verdict: Verdict) -> list[str]:
    return [violation.message for violation in verdict.violations if violation.rule in ("unknown", "board")]


def solution_bytes(verdict: Verdict, path: FileName, pins: Pins, fields: Mapping[str, object]) -> bytes:
    marked = dict.fromkeys(key for key in _placed(verdict.solution) if key in pins) if pins else {}
    if not _is_sheet(path):
        return _document_bytes(verdict.solution, None if pins is None else list(marked), fields, path)
    form = _form(verdict.problem)
    if pins is None:
        return sheet_bytes([form.titles, *form.rows(verdict)], path)
    keyed = ((in_round(*row[:2]) if form.rounds else row[0], row) for row in form.rows(verdict))
    rows = ((*row, "yes" if key in marked else "") for key, row in keyed)
    return sheet_bytes([(*form.titles, PINNED), *rows], path)


def _document_bytes(solution: Any, pins: list[Any] | None, fields: Mapping[str, object], path: FileName) -> bytes:
    plain: Any = list(solution)
    if isinstance(solution, Mapping):
        plain = {key: dict(it) if isinstance(it, Mapping) else it for key, it in solution.items()}
    return document_bytes(
        {"format": FORMAT, **fields, "solution": plain, **({} if pins is None else {PINNED: pins})}, path
    )


def _placed(solution: Any) -> dict[Any, Any]:
    pairs = flattened(solution).items() if isinstance(solution, Mapping) else enumerate(solution)
    return {key: value for key, value in pairs if value is not None}


def is_spare(new: Verdict, pins: Pins, fields: Mapping[str, object], old: Path) -> bool:
    """Whether the old file is a solution of this problem as Seatwise wrote it, with no pin or field that is to go.

    The editor always writes `pinned`, so a plan that was made by hand is never spare to a solver's.
    """
    solution, titles = load_solution(new.problem, old), _form(new.problem).titles
    was, now = _placed(solution), _placed(new.solution)
    if any(key not in (pins or ()) or now.get(key) != was.get(key) for key in pins_of(solution)):
        return False
    if _misfits(check(new.problem, solution, partial=True)):
        return False
    if _is_sheet(old):
        return holds_just(old, [titles] if pins is None else [titles, (*titles, PINNED)])
    with document(old) as data:
        if not _is_wrapped(data) or not data.keys() <= {
            "format",
            "solution",
            *fields,
            *([] if pins is None else [PINNED]),
        }:
            return False
        marked = [key for key in was if key in pins_of(solution)] if PINNED in data else None
    return old.suffix.lower() == ".json" or read_bytes(old) == _document_bytes(solution, marked, {}, old)  # no comments
