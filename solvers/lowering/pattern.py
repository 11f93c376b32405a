"""What every pattern must say of itself. Guests and seats are numbered, and sets of either are bit masks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from seatwise.models.common.bits import members
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.structure import Roles, Shift, Structure

if TYPE_CHECKING:
    from seatwise.solvers.lowering.places import Places
    from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass
class ModelSizes:
    """An estimate of each viewpoint's Model, in Booleans and in clauses."""

    seats: int
    kinds: int
    places: int
    by_seat: int
    by_guest: int
    paired: set[Via] = field(default_factory=set)  # by seat, all pair patterns of a relation share its tables


@dataclass(frozen=True)
class Pattern(ABC):
    source: str
    weight: int | None  # None means hard

    @abstractmethod
    def guest_roles(self) -> Roles:
        """Two guests of equal roles can trade seats in any plan without changing the pattern's outcome."""

    @abstractmethod
    def seat_structure(self, room: Room) -> Iterable[Structure]:
        """All that the pattern reads of the room."""

    @abstractmethod
    def post(self, viewpoint: "Viewpoint") -> None:
        """State it as core constraints and costs. The main variables must determine every helper."""

    @abstractmethod
    def shifted(self, shift: Shift) -> "Pattern":
        """That of one round, in the unrolled seating."""

    def fits_by_guest(self, room: Room, roster: Roster, partial: bool) -> bool:
        """False if `post` needs a primitive that only a variable per seat has."""
        return True

    def work_saved_by_seat(self, room: Room) -> int:
        """About how many fewer operands there are to build by seat, if that is far from 0. It may be negative."""
        return 0

    def inseparable(self, places: "Places") -> int:
        """Guests whom it puts at one place, if all are seated. They may then share a variable."""
        return 0

    def reachable(self, places: "Places", roster: Roster) -> Iterable[tuple[int, range]]:
        """Guests, each with the only places that it leaves them if all are seated. `post` must imply as much."""
        return ()

    def add_size(self, sizes: ModelSizes) -> None:  # noqa: B027
        """Only steers the choice of viewpoint. By default a pattern costs the same in both."""


def headcount(guests: int, roster: Roster) -> int:
    return sum(roster.copies[guest] for guest in members(guests))
