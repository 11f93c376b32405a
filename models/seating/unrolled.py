"""All the rounds of a seating as one room and one list, which is how the solvers see them.

The room has each seat once for each round, and the list has each guest once for each round that they attend. The
checker knows nothing of this. A seating without rounds is its own unrolling.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from seatwise.models.common.garbage import uncollected
from seatwise.models.seating.guests import Guest, Roster
from seatwise.models.seating.room import Masks, Room, Table, alike
from seatwise.models.seating.rounds import flattened, in_round, split_round


@dataclass(frozen=True, eq=False)
class Unrolled:
    room: Room
    roster: Roster
    rounds: Sequence[str]  # with a blank name if the seating has none
    heads: Sequence[Mapping[int, int]]  # by round: from each guest's number in the problem to that here

    @classmethod
    def of(cls, room: Room, roster: Roster, rosters: Mapping[str, Roster]) -> "Unrolled":
        """`rosters` has those who attend, by round."""
        if not rosters:
            return cls(room, roster, [""], [{guest: guest for guest in range(len(roster.names))}])
        guests, heads = list[Guest](), []
        with uncollected():
            for name, own in rosters.items():
                heads.append({roster.index[guest]: number for number, guest in enumerate(own.names, len(guests))})
                guests += (Guest(name=in_round(name, it.name), copies=it.copies) for it in own.guests)
        return cls(_repeated(room, tuple(rosters)), Roster(guests), tuple(rosters), heads)

    @property
    def seats_per_round(self) -> int:
        return len(self.room.seats) // len(self.rounds)

    @property
    def overflow(self) -> list[int]:
        """By round, the guests for whom there is no seat."""
        heads = (sum(self.roster.copies[guest] for guest in own.values()) for own in self.heads)
        return [max(0, number - self.seats_per_round) for number in heads]

    def seats_of(self, number: int) -> int:
        """Those of a round, by its position."""
        return (1 << self.seats_per_round) - 1 << number * self.seats_per_round

    def plan_of(self, solution: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """A solution by the names that seats and guests have here."""
        if not self.rounds[0]:
            return solution
        return {key: in_round(self._split(key)[0], name) for key, name in flattened(solution).items()}

    def solution_of(self, plan: Mapping[str, str]) -> Any:
        """The inverse of `plan_of`. A guest on a seat of another round keeps a name that the checker refuses."""
        if not self.rounds[0]:
            return plan
        solution: dict[str, dict[str, str]] = {name: {} for name in self.rounds}
        for key, guest in plan.items():
            name = self.rounds[self.room.index[key] // self.seats_per_round]
            solution[name][key[len(name) + 1 :]] = guest.removeprefix(f"{name}/")
        return solution

    def own_name(self, guest: str) -> str:
        return self._split(guest)[1]

    def _split(self, key: str) -> tuple[str, str]:
        return (self.rounds[0] and split_round(self.rounds, key)) or ("", key)


def staying(per: str | None) -> str:
    """The relation between the seats of a group in all rounds, or between a seat's own repeats."""
    return f"stay {per or ''}"


@lru_cache(maxsize=2)  # advice solves many problems of one room
def _repeated(room: Room, rounds: tuple[str, ...]) -> Room:
    times, size = len(rounds), len(room.seats)
    relations = {name: partial(_in_each, times, masks) for name, masks in room.relations.items()}
    for per in (None, *room.attributes, *room.traits, *room.fixtures):
        relations[staying(per)] = partial(_across, times, room, per)
    tables = (
        Table(in_round(name, table.name), table.shape, range(table.seats.start + first, table.seats.stop + first))
        for name, first in zip(rounds, range(0, times * size, size), strict=True)
        for table in room.tables
    )
    seats = tuple(in_round(name, seat) for name in rounds for seat in room.seats)
    in_reach = partial(_in_each, times, room.in_reach) if room.in_reach else None
    return Room(seats, relations, in_reach=in_reach, tables=tuple(tables))


def repeated_masks(masks: Masks, times: int) -> Masks:
    return [mask << number * len(masks) for number in range(times) for mask in masks]


def _in_each(times: int, relation: Callable[..., Masks], *arguments: float) -> Masks:
    return repeated_masks(relation(*arguments), times)


def _across(times: int, room: Room, per: str | None) -> Masks:
    return alike(room.places(per) * times)
