"""One trait of the guests, or one attribute of the seats: who holds each value, and who meets a criterion."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from seatwise.models.common.bits import mask_of
from seatwise.models.common.collation import alphabetical
from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import fold
from seatwise.models.seating import numerals
from seatwise.models.seating.selectors import Criterion, Wanted

Finder = Callable[[Sequence[str]], int]  # from values to those who hold any of them

_SEPARATOR = re.compile(r"\s*[,;|\n]\s*")
_NEGATION = re.compile(r"(?:!=?|<>|≠|not\s|non[-\s]|except\s)\s*(.+)")
_BLANK_WORDS = ("blank", "empty", "none", "null", "missing")
_SPAN = re.compile(r"(?:between |from )?(.+?)\s*(?:-|–|\.\.+|\sto\s|\sand\s)\s*(.+)")
_COMPARISONS = (  # as people type them, with the bound that is meant and the step from an excluded number to it
    (re.compile(r"(?:<=|=<|≤|at most|up to|max)\s*(.+)|(.+?)\s*(?:or|and) (?:less|under|below|younger)"), "max", 0),
    (re.compile(r"(?:>=|=>|≥|at least|from|min)\s*(.+)|(.+?)\s*(?:\+|(?:or|and) (?:more|over|up|older))"), "min", 0),
    (re.compile(r"(?:<|under|below|less than|younger than)\s*(.+)"), "max", -1),
    (re.compile(r"(?:>|over|above|more than|older than)\s*(.+)"), "min", 1),
)


class Column:
    """Holders are numbered from 0 to `size`, and sets of them are bit masks. Values are in folded form."""

    def __init__(self, name: str, holders: Mapping[str, Sequence[int]], size: int) -> None:
        self.name, self.holders = name, holders
        self.everyone = (1 << size) - 1

    @cached_property
    def decimal_sign(self) -> str:
        return numerals.decimal_sign(self.holders)

    @cached_property
    def numbers(self) -> Mapping[str, Fraction]:
        """Of the values that are numbers."""
        read = ((value, numerals.number(value, self.decimal_sign)) for value in self.holders)
        return {value: number for value, number in read if number is not None}

    @cached_property
    def sign_setters(self) -> int:
        """The holders without whom some value might be read as another number."""
        if all(numerals.number(value, ".") == numerals.number(value, ",") for value in self.numbers):
            return 0
        return mask_of(holder for value in self.numbers for holder in self.holders[value])

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each value's place in rising order: numbers first, then text from A to Z. Equal numbers share one."""
        keys = {v: (0, self.numbers[v]) if v in self.numbers else (1, alphabetical(v)) for v in self.holders}
        rank_of = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
        return {value: rank_of[key] for value, key in keys.items()}

    def number(self, text: str) -> Fraction | None:
        return self.numbers.get(fold(text), numerals.number(text, self.decimal_sign))

    def spellings(self, text: str) -> list[str]:
        """The value as it is written, or else those that are the same number."""
        if fold(text) in self.holders:
            return [fold(text)]
        wanted = numerals.number(text, self.decimal_sign)
        return [] if wanted is None else [value for value, number in self.numbers.items() if number == wanted]

    def meeting(self, criterion: Criterion, find: Finder) -> int:
        chosen = self.everyone
        if criterion.excluded is not None:
            with within("not"):
                chosen &= ~find(criterion.excluded)
        if criterion.blank is not None:
            filled = mask_of(holder for holders in self.holders.values() for holder in holders)
            chosen &= ~filled if criterion.blank else filled
        return chosen & self._between(criterion) if criterion.is_range else chosen

    def _between(self, criterion: Criterion) -> int:
        if self.holders and not self.numbers:
            found = listing(map(quote, self.holders), 4)
            raise InputError(f"`min` and `max` need numbers, but {self.name} holds {found}; list the values you want")
        numbers = self.numbers.items()
        least, most = self._bound("min", criterion.min), self._bound("max", criterion.max)
        if least is not None and most is not None and least > most:
            raise InputError(f"min ({criterion.min}) is above max ({criterion.max}); lower it", ("min",))
        inside = (v for v, n in numbers if (least is None or least <= n) and (most is None or n <= most))
        return mask_of(holder for value in inside for holder in self.holders[value])

    def _bound(self, key: str, text: str | None) -> Fraction | None:
        if text is None:
            return None
        if (number := self.number(text)) is None:
            raise InputError(f"expected a number, not {quote(text)}", (key,))
        return number

    def remarks(self, wanted: Wanted) -> Iterator[str]:
        """Where a selector that is no error may still miss some whom it was meant for."""
        if isinstance(wanted, Criterion):
            if wanted.is_range and (words := [value for value in self.holders if value not in self.numbers]):
                yield f"`min` and `max` ignore any {self.name} that is no number: {listing(map(quote, words), 4)}"
            wanted = wanted.excluded or ()
            if wanted and not any(map(self.spellings, wanted)):
                yield f"`not` leaves nobody out: {self.unknown(wanted[0])}"
                return
        for value in wanted:
            if cell := self._cell_listing(value):
                yield f"{quote(value)} does not select {quote(cell)}; {self._how_to_split()}"

    def unknown(self, value: str, as_typed: Iterable[str] | None = None) -> InputError:
        """The error for a value that nobody holds, with what was probably meant."""
        if cell := self._cell_listing(value):
            mend = f"it is only a part of {quote(cell)}; {self._how_to_split()}"
        elif criterion := self._criterion_for(fold(value)):
            mend = f"did you mean {{{self.name}: {{{criterion}}}}}?"
        else:
            return unknown(self.name, value, as_typed or self.holders)
        return InputError(f"unknown {self.name} {quote(value)}; {mend}")

    @cached_property
    def _cells(self) -> dict[str, str]:
        """By each part of a value that looks like a list, such a value."""
        lists = (value for value in self.holders if _SEPARATOR.search(value) and value not in self.numbers)
        return {part: value for value in lists for part in _SEPARATOR.split(value)}

    def _cell_listing(self, value: str) -> str | None:
        return self._cells.get(fold(value))

    def _how_to_split(self) -> str:
        return f"to read several values, give the guest list `lists: [{self.name}]`, or write them as a list"

    def _criterion_for(self, typed: str) -> str | None:
        typed = typed[:100]
        if typed in _BLANK_WORDS:
            return "blank: true"
        if (negated := _NEGATION.fullmatch(typed)) and self.spellings(negated[1]):
            return f"not: {negated[1]}"
        if not self.numbers:
            return None
        for form, key, step in _COMPARISONS:
            if (found := form.fullmatch(typed)) and (bound := self.number(found[1] or found[2])) is not None:
                if step and any(number.denominator > 1 for number in (bound, *self.numbers.values())):
                    return f"{key}: {_plain(bound)}, not: {_plain(bound)}"
                return f"{key}: {_plain(bound + step)}"
        least, most = map(self.number, span.groups()) if (span := _SPAN.fullmatch(typed)) else (None, None)
        return None if least is None or most is None else f"min: {_plain(least)}, max: {_plain(most)}"


class Positions(Column):
    """Rows, columns or tables, whose numbers are their positions: row C is 3."""

    def __init__(self, name: str, holders: Mapping[str, Sequence[int]], ranks: Sequence[int | None]) -> None:
        super().__init__(name, holders, len(ranks))
        found = ((value, {ranks[seat] or 0 for seat in seats}) for value, seats in holders.items())
        self.numbers = {value: Fraction(*own) for value, own in found if len(own) == 1}  # T1 may be in two rooms


def _plain(number: Fraction) -> str:
    return f"{float(number):.15g}"
