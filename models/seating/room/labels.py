"""Labels for tables, rows and columns: ranges such as `T1..T9`, and the pattern that names a seat."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, counted, quote
from seatwise.models.common.fields import Scalar, as_texts, fold

Cell = tuple[int, int]  # a row and a column
SEAT_NAME = "{row}{column}"
_NUMBERS = re.compile(r"(.{0,50}?)([0-9]{1,9}) ?\.\. ?\1?([0-9]{1,9})")
_LETTERS = re.compile(r"([A-Z]) ?\.\. ?([A-Z])|([a-z]) ?\.\. ?([a-z])")
_FIELD = re.compile(r"\{(row|column)\}")


def expanded(text: str) -> list[str]:
    """T1, T2 and T3 for `T1..T3`. A range may fall, and may be of letters. Any other text stands for itself."""
    if numbers := _NUMBERS.fullmatch(text):
        prefix, first, last = numbers.groups()
        digits = min(len(first), len(last))  # 01..12 keeps its zeros
        return [f"{prefix}{number:0{digits}}" for number in _between(int(first), int(last))]
    if letters := _LETTERS.fullmatch(text):
        return list(map(chr, _between(*(ord(letter) for letter in letters.groups() if letter))))
    return [text]


def _between(first: int, last: int) -> range:
    if abs(last - first) >= limits.SEATS:
        raise InputError(f"this range has more than {limits.SEATS:,} labels; shorten it")
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def repeated(names: Iterable[str]) -> str | None:
    """One that is there twice, in whichever case."""
    names = list(names)
    times = Counter(map(fold, names))
    return next((name for name in names if times[fold(name)] > 1), None)


def _as_labels(value: object) -> tuple[str, ...]:
    labels: list[str] = []
    for text in as_texts(value):
        if len(labels := labels + expanded(text)) > limits.SEATS:
            raise InputError(f"these are more than {limits.SEATS:,} labels; remove some")
    if twice := repeated(labels):
        raise InputError(f"the label {quote(twice)} is given twice; change one")
    return tuple(labels)


LabelsField = Annotated[tuple[str, ...], BeforeValidator(_as_labels, json_schema_input_type=Scalar | list[Scalar])]


def row_name(row: int) -> str:
    """A, B, ... Z, AA, AB, ..."""
    earlier, letter = divmod(row, 26)
    return (row_name(earlier - 1) if earlier else "") + chr(ord("A") + letter)


class Labels(NamedTuple):
    """By seat."""

    rows: list[str]
    columns: list[str]
    in_row: list[str]  # its column, unless gaps take no number
    names: tuple[str, ...]


class Naming(NamedTuple):
    """What the rows, columns and seats of a grid, a map or an arc are called."""

    rows: Sequence[str] | None = None
    columns: Sequence[str] | None = None
    pattern: str = SEAT_NAME
    skips_gaps: bool = False  # only seats take a number

    def of(self, cells: Sequence[Cell]) -> Labels:
        if set("{}") & set(_FIELD.sub("", self.pattern)):
            raise InputError('only {row} and {column} may stand in braces, as in "{row}-{column}"', ("seat_name",))
        rows = _labelled([row for row, _ in cells], self.rows, "rows") or [row_name(row) for row, _ in cells]
        places = _places_in_rows(cells) if self.skips_gaps else [column for _, column in cells]
        numbers = _labelled(places, self.columns, "columns") or [str(place + 1) for place in places]
        names = list(map(self._name, rows, numbers))
        if len(set(names)) < len(names):
            mend = 'give `seat_name` a pattern that tells them apart, such as "{row}-{column}"'
            raise InputError(f"two seats would both be named {quote(repeated(names))}; {mend}", ("seat_name",))
        columns = [str(column + 1) for _, column in cells] if self.skips_gaps else numbers
        return Labels(rows, columns, numbers, tuple(names))

    @property
    def is_plain(self) -> bool:
        return (self.rows, self.columns, self.pattern) == (None, None, SEAT_NAME)

    def _name(self, row: str, column: str) -> str:
        if self.pattern == SEAT_NAME:
            return row + column
        return _FIELD.sub(lambda field: row if field[1] == "row" else column, self.pattern)


def _places_in_rows(cells: Sequence[Cell]) -> list[int]:
    before: Counter[int] = Counter()
    places = []
    for row, _ in cells:
        places.append(before[row])
        before[row] += 1
    return places


def _labelled(lines: Sequence[int], labels: Sequence[str] | None, key: str) -> list[str] | None:
    """The labels are for the lines that have seats, or for every line up to the last that has."""
    if labels is None:
        return None
    used = sorted(set(lines))
    if len(labels) not in (len(used), used[-1] + 1):
        cause = f"{counted(len(labels), 'label')} cannot name {counted(len(used), key[:-1])} of seats"
        raise InputError(f"{cause}; give {len(used):,}, one for each", (key,))
    label: Mapping[int, str] | Sequence[str] = labels
    if len(labels) == len(used):
        label = dict(zip(used, labels, strict=True))
    return [label[line] for line in lines]
