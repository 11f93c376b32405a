"""Attributes of seats and traits of guests as the tables that readings hold."""

from collections.abc import Iterable, Sequence
from functools import cache

from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import fold
from seatwise.models.core.variable import as_model_integer
from seatwise.models.seating.formulas.readings import Values
from seatwise.models.seating.guests import Roster, trait_values
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Selector


class Tables:
    """Each is made once, however many guests or seats a formula asks it of."""

    def __init__(self, room: Room, roster: Roster) -> None:
        self.room, self.roster = room, roster
        self.seat_numbers, self.seats_among = cache(self._seat_numbers), cache(self._seats_among)
        self.attribute, self.attribute_is = cache(self._attribute), cache(self._attribute_is)
        self.trait, self.trait_is = cache(self._trait), cache(self._trait_is)
        self.guests_among = cache(self._guests_among)
        self._codes: dict[str, int] = {}

    def guest(self, name: str) -> int:
        guest = self.roster.guest(name)
        if (copies := self.roster.copies[guest]) > 1:
            mend = "give each a name of their own, or ask who is on a seat with guest_at"
            raise InputError(f"{quote(name)} has {copies} copies, so no one seat; {mend}")
        return guest

    def seat(self, name: str) -> int:
        seat = self.room.seat(name)
        if any(seat in table for table in self.room.open_tables):
            mend = "ask for a guest's table with seat_of, or give the table another shape"
            raise InputError(f"{quote(name)} is at an open table, which has no positions; {mend}")
        return seat

    def _seat_numbers(self, what: str) -> Values:
        return (*self.room.numbers(what), None)

    def _seats_among(self, selector: Selector) -> Values:
        return self._by_seat(_flags(self.room.select(selector), len(self.room.seats)))

    def _guests_among(self, selector: Selector | None) -> Values:
        return _flags(self.roster.select(selector), len(self.roster.names))

    def _attribute(self, key: str, as_text: bool) -> Values:
        return self._by_seat(self._numbered(key, self.room.seats, self.room.values(key), as_text))

    def _trait(self, key: str, as_text: bool) -> Values:
        return self._numbered(key, self.roster.names, self._guest_cells(key), as_text)

    def _attribute_is(self, key: str, text: str, equal: bool) -> Values:
        return self._by_seat(_matches(self.room.values(key), self.room.select({key: (text,)}), equal))

    def _trait_is(self, key: str, text: str, equal: bool) -> Values:
        return _matches(self._guest_cells(key), self.roster.select({key: (text,)}), equal)

    def _guest_cells(self, key: str) -> list[Sequence[str]]:
        trait = self.roster.trait(key)
        return [trait_values(guest[trait]) for guest in self.roster.guests]

    def _numbered(self, key: str, names: Sequence[str], cells: Iterable[Sequence[str]], as_text: bool) -> Values:
        """As text, equal values get equal numbers, which mean nothing else."""
        values: list[int | None] = []
        for name, cell in zip(names, cells, strict=True):
            if len(cell) > 1:
                cause = f"{name} has several values of {quote(key)} ({listing(map(quote, cell), 4)})"
                raise InputError(f"{cause}; ask for one of them, as in [{quote(key)}] == {quote(cell[0])}")
            values.append(None if not cell else self._code(cell[0]) if as_text else _number(key, name, cell[0]))
        return (*values, None)

    def _code(self, text: str) -> int:
        try:
            text = str(as_model_integer(text))  # 7, 07 and 7.0 are one number
        except InputError:
            text = fold(text)
        return self._codes.setdefault(text, len(self._codes))

    def _by_seat(self, values: Values) -> Values:
        for table in self.room.open_tables:
            if len(set(values[table.start : table.stop])) > 1:
                name = self.room.table_name(table[0])
                raise InputError(f"an open table has no positions; treat all of it alike: {{table: {name}}}")
        return values


def _flags(mask: int, size: int) -> Values:
    return (*(mask >> item & 1 for item in range(size)), 0)


def _matches(cells: Sequence[Sequence[str]], having: int, equal: bool) -> Values:
    """A blank has no value, so it is neither equal nor unequal."""
    return (*(int(bool(cell) and bool(having >> item & 1) == equal) for item, cell in enumerate(cells)), 0)


def _number(key: str, name: str, text: str) -> int:
    try:
        return as_model_integer(text)
    except InputError:
        cause = f"{name} has {quote(text)} for {quote(key)}, which is no whole number of at most 15 digits"
        raise InputError(f"{cause}; correct it, or compare with text, as in [{quote(key)}] == {quote(text)}") from None
