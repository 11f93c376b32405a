"""What a formula reads of a plan, once it has a room and guests. Each is a table of whole numbers."""

from dataclasses import dataclass

from seatwise.models.seating.plan import Plan
from seatwise.models.seating.selectors import Via

Values = tuple[int | None, ...]  # by seat or by guest, and last the value for none


@dataclass(frozen=True)
class OfSeat:
    """A value of the seat that a guest holds."""

    guest: int
    values: Values

    def read(self, plan: Plan) -> int | None:
        return self.values[_seat_of(plan, self.guest)]

    def is_settled(self, plan: Plan) -> bool:
        return _seat_of(plan, self.guest) >= 0


@dataclass(frozen=True)
class OfGuest:
    """A value of the guest who holds a seat."""

    seat: int
    values: Values

    def read(self, plan: Plan) -> int | None:
        return self.values[plan.guest_at.get(self.seat, -1)]

    def is_settled(self, plan: Plan) -> bool:
        return self.seat in plan.guest_at


@dataclass(frozen=True)
class OfPair:
    """Whether two guests hold related seats."""

    guest: int
    other: int
    via: Via
    values = (0, 1)

    def read(self, plan: Plan) -> int:
        seat = _seat_of(plan, self.guest)
        return int(seat >= 0 and bool(plan.room.related(self.via)[seat] & plan.seats_of(1 << self.other)))

    def is_settled(self, plan: Plan) -> bool:
        return min(_seat_of(plan, self.guest), _seat_of(plan, self.other)) >= 0


Reading = OfSeat | OfGuest | OfPair


def guests_named(reading: Reading) -> tuple[int, ...]:
    if isinstance(reading, OfPair):
        return reading.guest, reading.other
    return (reading.guest,) if isinstance(reading, OfSeat) else ()


def _seat_of(plan: Plan, guest: int) -> int:
    """-1 for none."""
    return plan.seats_of(1 << guest).bit_length() - 1
