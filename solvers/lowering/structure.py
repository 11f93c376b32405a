"""What a pattern reads of the room. Merging seats and counting up to symmetry must preserve all of it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, NamedTuple

from seatwise.models.common.bits import members
from seatwise.models.seating.room import Masks, Room, alike
from seatwise.models.seating.selectors import Via
from seatwise.models.seating.unrolled import repeated_masks
from seatwise.solvers.runtime.answers import Unsupported

if TYPE_CHECKING:
    from seatwise.solvers.lowering.places import Places

Roles = Iterable[tuple[int, Hashable]]  # items with their roles; only items with equal sets of roles are merged


class Shift(NamedTuple):
    """From the numbers that guests and seats have in one round to those in the unrolled seating."""

    guests: int  # before the round's own
    seats: int
    all_guests: int
    all_seats: int


class Layer(NamedTuple):
    """A coloured, undirected graph on the seats."""

    colours: Sequence[Hashable] | None = None
    relations: Sequence[Masks] = ()


class Structure(ABC):
    """Subclasses are hashable values, so that many patterns that read the same cost no more than one."""

    @abstractmethod
    def seat_roles(self, room: Room) -> Roles:
        """Swapping two seats of equal roles leaves the structure as it is."""

    @abstractmethod
    def place_roles(self, places: "Places") -> Roles:
        """Swapping two places of equal size and roles leaves the structure as it is."""

    @abstractmethod
    def layer(self, room: Room) -> Layer:
        """A graph with the same automorphisms as the structure."""

    @abstractmethod
    def shifted(self, shift: Shift) -> "Structure":
        """That of one round, in the unrolled room."""


@dataclass(frozen=True)
class Related(Structure):
    """One of the room's symmetric relations."""

    via: Via
    paths: bool = False  # connectivity matters: unrelated seats are separate components, so are never merged

    def seat_roles(self, room: Room) -> Roles:
        related = room.related(self.via)
        if self.paths:
            return enumerate(_keyed([mask | 1 << seat for seat, mask in enumerate(related)]))
        return enumerate(_neighbourhoods(related))

    def place_roles(self, places: "Places") -> Roles:
        return () if places.means_same_place(self.via) else enumerate(range(len(places.seats)))

    def layer(self, room: Room) -> Layer:
        return Layer(relations=[room.related(self.via)])

    def shifted(self, shift: Shift) -> "Related":
        return self


@dataclass(frozen=True)
class Arcs(Structure):
    """Any relation between different seats, such as the one-way 'is behind'."""

    successors: tuple[int, ...]  # by seat

    def __post_init__(self) -> None:
        if any(mask >> seat & 1 for seat, mask in enumerate(self.successors)):
            raise ValueError("a seat cannot be its own successor")

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Kept, as a rule may have a pattern for each guest."""
        return hash(self.successors)

    def seat_roles(self, room: Room) -> Roles:
        return enumerate(_neighbourhoods(self.successors, self.predecessors()))

    def place_roles(self, places: "Places") -> Roles:
        return enumerate(range(len(places.seats)))

    def layer(self, room: Room) -> Layer:
        """Automorphisms keep each seat's depth, and depths give the one-way edges their direction back."""
        both = list(zip(self.successors, self.predecessors(), strict=True))
        earlier = {seat: members(before & ~after) for seat, (after, before) in enumerate(both)}
        depth = [0] * len(both)
        try:
            for seat in TopologicalSorter(earlier).static_order():
                depth[seat] = max((depth[other] + 1 for other in earlier[seat]), default=0)
        except CycleError:
            raise Unsupported("a one-way relation runs in a circle here; drop `up_to_symmetry`") from None
        return Layer(depth, [[after & before for after, before in both], [after ^ before for after, before in both]])

    def shifted(self, shift: Shift) -> "Arcs":
        return _in_each_round(self, shift.all_seats // len(self.successors))

    def predecessors(self) -> list[int]:
        predecessors = [0] * len(self.successors)
        for seat, mask in enumerate(self.successors):
            for successor in members(mask):
                predecessors[successor] |= 1 << seat
        return predecessors


@lru_cache(maxsize=4)  # a rule may have a pattern for each guest
def _in_each_round(arcs: Arcs, rounds: int) -> Arcs:
    return Arcs(tuple(repeated_masks(arcs.successors, rounds)))


@dataclass(frozen=True)
class SeatSet(Structure):
    seats: int

    def seat_roles(self, room: Room) -> Roles:
        return ((seat, None) for seat in members(self.seats))

    def place_roles(self, places: "Places") -> Roles:
        return ((place, None) for place in members(places.of(self.seats)))

    def layer(self, room: Room) -> Layer:
        return Layer([self.seats >> seat & 1 for seat in range(len(room.seats))])

    def shifted(self, shift: Shift) -> "SeatSet":
        return SeatSet(self.seats << shift.seats)


@dataclass(frozen=True)
class SeatValues(Structure):
    """A value for each seat: its row's number, a trait, or its rank in an order of the seats.

    The seats of an open table have no positions, so must have one value.
    """

    values: tuple[Hashable, ...]

    def seat_roles(self, room: Room) -> Roles:
        return enumerate(self.values)

    def place_roles(self, places: "Places") -> Roles:
        return enumerate(self.values[seats[0]] for seats in places.seats)

    def layer(self, room: Room) -> Layer:
        return Layer(self.values)

    def shifted(self, shift: Shift) -> "SeatValues":
        after = shift.all_seats - shift.seats - len(self.values)
        return SeatValues((None,) * shift.seats + self.values + (None,) * after)


@dataclass(frozen=True)
class SeatGroups(Structure):
    """Disjoint sets of seats that are all treated alike, so that whole groups may trade places."""

    groups: tuple[int, ...]

    def __post_init__(self) -> None:
        if sum(self.groups).bit_count() != sum(map(int.bit_count, self.groups)):  # an overlap makes a carry
            raise ValueError("groups of seats must be disjoint")

    def seat_roles(self, room: Room) -> Roles:
        return ((seat, number) for number, group in enumerate(self.groups) for seat in members(group))

    def place_roles(self, places: "Places") -> Roles:
        for group in map(places.of, self.groups):
            for place in members(group):  # groups that are one place each can trade with each other
                yield place, group if group.bit_count() > 1 else None

    def layer(self, room: Room) -> Layer:
        group_of = dict(self.seat_roles(room))
        labels = [group_of.get(seat) for seat in range(len(room.seats))]
        return Layer(relations=[alike(labels)])  # a seat is related to itself exactly if it is in some group

    def shifted(self, shift: Shift) -> "SeatGroups":
        return SeatGroups(tuple(group << shift.seats for group in self.groups))


def _keyed(*relations: Masks) -> list[Hashable]:
    """Python hashes an int modulo 2**61 - 1, so the like neighbourhoods of a large grid would share 61 hashes."""
    return list(zip(*[map(int.bit_length, masks) for masks in relations], *relations, strict=True))


def _neighbourhoods(*relations: Masks) -> Iterator[Hashable]:
    """Interchangeable seats are all related to each other, and then have one closed neighbourhood, or none are."""
    plain = _keyed(*relations)
    closed = _keyed(*([mask | 1 << seat for seat, mask in enumerate(masks)] for masks in relations))
    if len(set(closed)) == len(closed):
        return iter(plain)
    sharing = Counter(closed)
    return ((True, own) if sharing[own] > 1 else (False, others) for others, own in zip(plain, closed, strict=True))
