"""`seat_of` and `guest_at`, from which a user takes the leaves of a formula."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import as_text
from seatwise.models.core import Constraint
from seatwise.models.core.expression import Expression
from seatwise.models.core.operators import operate
from seatwise.models.seating.formulas import leaves
from seatwise.models.seating.guests import Guest


class _Comparable(Expression):
    """A leaf as a number, which may be compared with text too."""

    __slots__ = ("_leaf",)

    def __init__(self, leaf: leaves.Number) -> None:
        plain = Expression.of(leaf)
        for slot in Expression.__slots__:
            setattr(self, slot, getattr(plain, slot))
        self._leaf = leaf

    def __eq__(self, other: object) -> Any:
        return self._compared("==", other)

    def __ne__(self, other: object) -> Any:
        return self._compared("!=", other)

    __hash__ = Expression.__hash__

    def _compared(self, comparison: leaves.Equality, other: object) -> Any:
        leaf = self._leaf
        if isinstance(leaf, leaves.Keyed) and isinstance(other, str | bool):
            return leaf.compared(comparison, as_text(other))
        if isinstance(other, list | tuple | set) and any(isinstance(item, str) for item in other):
            raise InputError(f"{leaf} is compared with one text at a time; for any of several, use .among(selector)")
        if isinstance(leaf, leaves.SeatNumber) and isinstance(other, str):
            mend = f"compare it with a number, or write seat_of({leaf.guest!r})[{leaf.of!r}] for its name"
            raise InputError(f"{leaf} is a whole number from 1, not text such as {quote(other)}; {mend}")
        return operate(comparison, self, other)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Comparable, (self._leaf,)


class _Handle:
    """Python would compare two of these by identity, and a rule would take the answer for its condition."""

    def _refuse(self, *_: object) -> NoReturn:
        raise InputError(f"{self} is neither a number nor a condition; ask for {self._offers}")

    if not TYPE_CHECKING:  # type checkers would take any attribute for granted

        def __getattr__(self, name):
            raise AttributeError(f"there is no .{name}; write [{name!r}], or ask for {self._offers}")

    _offers: str
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __contains__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __abs__ = __invert__ = _refuse
    __hash__ = object.__hash__
    __iter__ = None  # or else Python would iterate by indexing


@dataclass(frozen=True, eq=False, repr=False)
class SeatOf(_Handle):
    """The seat that a guest holds. While they have none, its numbers have no value and its conditions are false."""

    guest: str
    _offers = ".row, .column, .table, .place, an attribute in brackets, .among(seats) or .related(guest)"

    @property
    def row(self) -> Expression:
        """Row A is 1."""
        return _Comparable(leaves.SeatNumber(guest=self.guest, of="row"))

    @property
    def column(self) -> Expression:
        return _Comparable(leaves.SeatNumber(guest=self.guest, of="column"))

    @property
    def table(self) -> Expression:
        """The first table of the layout is 1."""
        return _Comparable(leaves.SeatNumber(guest=self.guest, of="table"))

    @property
    def place(self) -> Expression:
        """The number on a ring or at a table."""
        return _Comparable(leaves.SeatNumber(guest=self.guest, of="place"))

    def __getitem__(self, attribute: str) -> Expression:
        return _Comparable(leaves.SeatAttribute(guest=self.guest, key=as_text(attribute)))

    def among(self, seats: Any) -> Constraint:
        """It is one of those that a selector names."""
        return leaves.SeatAmong.parse({"guest": self.guest, "seats": seats})

    def related(self, other: "str | Guest | SeatOf", via: Any = "adjacent") -> Constraint:
        """It is related to another guest's seat."""
        return leaves.SeatsRelated.parse({"guest": self.guest, "other": seat_of(other).guest, "via": via})

    def __repr__(self) -> str:
        return f"seat_of({self.guest!r})"


@dataclass(frozen=True, eq=False, repr=False)
class GuestAt(_Handle):
    """The guest who holds a seat. While it is empty, their traits have no value and their conditions are false."""

    seat: str
    _offers = "a trait in brackets, .taken or .among(guests)"

    def __getitem__(self, trait: str) -> Expression:
        return _Comparable(leaves.GuestTrait(seat=self.seat, key=as_text(trait)))

    @property
    def taken(self) -> Constraint:
        return leaves.GuestAmong(seat=self.seat)

    def among(self, guests: Any) -> Constraint:
        """They are one of those whom a selector names."""
        return leaves.GuestAmong.parse({"seat": self.seat, "guests": guests})

    def __repr__(self) -> str:
        return f"guest_at({self.seat!r})"


def seat_of(name: str | Guest | SeatOf) -> SeatOf:
    """A guest's seat, for use in `Require` and `Reward`."""
    if isinstance(name, SeatOf):
        return name
    return SeatOf(name.name if isinstance(name, Guest) else as_text(name))


def guest_at(seat: str | int) -> GuestAt:
    """A seat's guest, for use in `Require` and `Reward`."""
    return GuestAt(as_text(seat))
