"""The leaves of a formula: what it asks about a guest's seat, or a seat's guest, by their names."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import field
from typing import Any, ClassVar, Literal, NoReturn, Self

from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import Text, fold
from seatwise.models.core.constraints.base import NestedConstraint, Operands
from seatwise.models.core.notation import COMPARISON, Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import UNKNOWN_BOUNDS, Bounds, Placeholder
from seatwise.models.seating.formulas.readings import OfGuest, OfPair, OfSeat, Reading
from seatwise.models.seating.formulas.tables import Tables
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.rules.references import Renaming, ToGuests, require_mutual
from seatwise.models.seating.selectors import Selector, SelectorField, ViaField, stored_selector, stored_via

Equality = Literal["==", "!="]


class Leaf(Placeholder):
    __slots__ = ()

    @abstractmethod
    def reading(self, tables: Tables) -> Reading:
        """Its meaning in a room. Raises InputError unless all that it names exists."""

    def named_guests(self) -> tuple[str, ...]:
        """Those whose seats it reads. A leaf that asks who is on a seat names none."""
        return ()

    def named_seats(self) -> Iterable[Selector]:
        return ()

    def renamed(self, roster: Roster, names: Renaming) -> Self:
        """Guests whom a leaf names have no copies, so only a selector can change."""
        return self

    def traits(self, roster: Roster) -> Iterable[str]:
        """The guests' traits that it reads."""
        return ()

    def misplaced(self) -> InputError:
        mend = "put it in a Seating, as sw.Require(...) or sw.Reward(...), and build on sw.to_model(seating)"
        return InputError(f"{self} has a meaning only in a room; {mend}")


class ByGuest(Leaf):
    """It asks about the seat that one guest holds."""

    __slots__ = ()
    guest: str

    def named_guests(self) -> tuple[str, ...]:
        return (self.guest,)


class BySeat(Leaf):
    """It asks about the guest who holds one seat."""

    __slots__ = ()
    seat: str

    def named_seats(self) -> Iterable[Selector]:
        return [(self.seat,)]


class Number(Leaf):
    __slots__ = ()
    function: ClassVar[str]

    @property
    def bounds(self) -> Bounds:
        return UNKNOWN_BOUNDS

    @property
    def partial(self) -> bool:
        return True


class Keyed(Number):
    """A trait or an attribute. It may be text if it is only compared with others, for equality."""

    __slots__ = ()
    key: str

    @abstractmethod
    def reading(self, tables: Tables, as_text: bool = False) -> Reading: ...

    @abstractmethod
    def compared(self, comparison: Equality, text: str) -> Any:
        """The condition that it is this text, or is not."""


class Condition(Leaf, NestedConstraint):
    __slots__ = ()

    def test(self, values: Sequence[int]) -> NoReturn:
        raise self.misplaced()

    def decompose(self, operands: Operands) -> NoReturn:
        raise self.misplaced()


@record
class SeatNumber(Number, ByGuest):
    """The row, column, table or place of a guest's seat, from 1."""

    function = "seat_number"
    guest: Text
    of: Literal["row", "column", "table", "place"]

    def reading(self, tables: Tables) -> Reading:
        return OfSeat(tables.guest(self.guest), tables.seat_numbers(self.of))

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"seat_of({self.guest!r}).{self.of}")


@record
class SeatAttribute(Keyed, ByGuest):
    """An attribute of a guest's seat."""

    function = "seat_attribute"
    guest: Text
    key: Text

    def reading(self, tables: Tables, as_text: bool = False) -> Reading:
        return OfSeat(tables.guest(self.guest), tables.attribute(self.key, as_text))

    def compared(self, comparison: Equality, text: str) -> Any:
        return SeatIs(guest=self.guest, key=self.key, comparison=comparison, text=text)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"seat_of({self.guest!r})[{self.key!r}]")


@record
class SeatIs(Condition, ByGuest):
    """An attribute of a guest's seat is this text, or has a value and is not."""

    constraint = "seat_is"
    guest: Text
    key: Text
    comparison: Equality = "=="
    text: Text = field(kw_only=True)

    def reading(self, tables: Tables) -> Reading:
        return OfSeat(tables.guest(self.guest), tables.attribute_is(self.key, self.text, self.comparison == "=="))

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"seat_of({self.guest!r})[{self.key!r}] {self.comparison} {self.text!r}", COMPARISON)


@record
class SeatAmong(Condition, ByGuest):
    """A guest is on one of these seats."""

    constraint = "seat_among"
    guest: Text
    seats: SelectorField

    def reading(self, tables: Tables) -> Reading:
        return OfSeat(tables.guest(self.guest), tables.seats_among(self.seats))

    def named_seats(self) -> Iterable[Selector]:
        return [self.seats]

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"seat_of({self.guest!r}).among({stored_selector(self.seats)!r})")


@record
class SeatsRelated(Condition, ByGuest):
    """Two guests hold related seats."""

    constraint = "related"
    guest: Text
    other: Text
    via: ViaField = ("adjacent",)

    def reading(self, tables: Tables) -> Reading:
        require_mutual(self.via)
        tables.room.related(self.via)
        return OfPair(tables.guest(self.guest), tables.guest(self.other), self.via)

    def named_guests(self) -> tuple[str, ...]:
        return self.guest, self.other

    def write(self, operands: Sequence[Notation]) -> Notation:
        option = "" if self.via == ("adjacent",) else f", via={stored_via(self.via)!r}"
        return Notation(f"seat_of({self.guest!r}).related({self.other!r}{option})")


@record
class GuestTrait(Keyed, BySeat):
    """A trait of a seat's guest."""

    function = "guest_trait"
    seat: Text
    key: Text

    def reading(self, tables: Tables, as_text: bool = False) -> Reading:
        return OfGuest(tables.seat(self.seat), tables.trait(self.key, as_text))

    def compared(self, comparison: Equality, text: str) -> Any:
        if fold(self.key) != "name":
            return GuestIs(seat=self.seat, key=self.key, comparison=comparison, text=text)
        named = GuestAmong(seat=self.seat, guests=(text,))
        return named if comparison == "==" else GuestAmong(seat=self.seat) & ~named

    def traits(self, roster: Roster) -> Iterable[str]:
        return [roster.trait(self.key)]

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"guest_at({self.seat!r})[{self.key!r}]")


@record
class GuestIs(Condition, BySeat):
    """A trait of a seat's guest has this text among its values, or has values and not this."""

    constraint = "guest_is"
    seat: Text
    key: Text
    comparison: Equality = "=="
    text: Text = field(kw_only=True)

    def reading(self, tables: Tables) -> Reading:
        return OfGuest(tables.seat(self.seat), tables.trait_is(self.key, self.text, self.comparison == "=="))

    def traits(self, roster: Roster) -> Iterable[str]:
        return [roster.trait(self.key)]

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation(f"guest_at({self.seat!r})[{self.key!r}] {self.comparison} {self.text!r}", COMPARISON)


@record
class GuestAmong(Condition, BySeat):
    """A seat holds one of these guests; without `guests`, anyone."""

    constraint = "guest_among"
    seat: Text
    guests: SelectorField | None = None

    def reading(self, tables: Tables) -> Reading:
        return OfGuest(tables.seat(self.seat), tables.guests_among(self.guests))

    def renamed(self, roster: Roster, names: Renaming) -> Self:
        return self.replace(guests=ToGuests().rename(self.guests, roster, names))

    def traits(self, roster: Roster) -> Iterable[str]:
        return ToGuests().traits(self.guests, roster)

    def write(self, operands: Sequence[Notation]) -> Notation:
        asked = "taken" if self.guests is None else f"among({stored_selector(self.guests)!r})"
        return Notation(f"guest_at({self.seat!r}).{asked}")


LEAVES = SeatNumber, SeatAttribute, GuestTrait, SeatIs, SeatAmong, SeatsRelated, GuestIs, GuestAmong
