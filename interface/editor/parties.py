"""Who belongs together, and which seats they take when they are moved as one."""

from collections.abc import Collection, Mapping, Sequence

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import counted, listing
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import PARTY
from seatwise.models.seating.rules import Together

KIN = PARTY, "family", "household"  # traits that make a party, whether or not a rule reads them


class NoRoom(Exception):
    """Why a group cannot go there."""


def parties(problem: Seating) -> list[int]:
    """Each set of guests that is to sit together or is of one family, as a bit mask, the smallest first."""
    roster = problem.roster
    found = [
        party for _, rule in problem.rules_in_force if isinstance(rule, Together) for party in rule.parties(roster)
    ]
    found += [mask_of(guests) for trait in KIN for guests in roster.holders.get(trait, {}).values()]
    several = [party for party in dict.fromkeys(found) if party.bit_count() > 1]
    return sorted(several + [1 << guest for guest, n in enumerate(roster.copies) if n > 1], key=int.bit_count)


class GroupMove:
    """A group leaves its seats and takes others. A party that is in its way moves whole, to where the group was."""

    def __init__(
        self,
        problem: Seating,
        others: Mapping[str, str],
        pinned: Collection[str],
        group: Sequence[str],
        side_by_side: bool,
    ) -> None:
        """Unless they are to sit `side_by_side`, any empty seat of the table is taken before a neighbour's."""
        self._side_by_side = side_by_side
        self._room, self._names, index = problem.room, problem.roster.names, problem.roster.index
        self._guest_at = {self._room.index[seat]: index[name] for seat, name in others.items()}
        self._pinned = {self._room.index[seat] for seat in pinned}
        self._group = [index[name] for name in group]
        self._parties = [party for party in parties(problem) if not party & mask_of(self._group)]

    def to(self, target: str, vacated: Sequence[str]) -> dict[str, str]:
        """The plan afterwards."""
        seats, displaced = self._make_room(self._room.index[target])
        self._guest_at |= zip(sorted(seats), self._group, strict=True)
        left = [self._room.index[seat] for seat in vacated]
        for party in sorted(displaced, key=len, reverse=True):
            blocks = (self._empty_around(seat, len(party), left) for seat in left if seat not in self._guest_at)
            if block := next((it for it in blocks if len(it) == len(party)), None):
                self._guest_at |= zip(sorted(block), party, strict=True)
            elif len(vacated) == len(self._group):  # otherwise newcomers take the seats, as one newcomer would
                who = listing(dict.fromkeys(self._names[guest] for guest in party), 5)
                raise NoRoom(f"{who} would have to give way, and would not fit together where these come from.")
        return {self._room.seats[seat]: self._names[guest] for seat, guest in self._guest_at.items()}

    def _make_room(self, target: int) -> tuple[list[int], list[list[int]]]:
        """Seats that grow from the target, and the parties that are taken off them."""
        within, chosen, displaced = self._table_of(target), list[int](), []
        stuck = {seat for pin in self._pinned.intersection(within) for seat in self._party_at(pin)}
        if target in stuck:
            raise NoRoom(f"{self._names[self._guest_at[target]]} is of a party that has a pin.")
        free, freed = set(within) - stuck, set[int]()
        if len(free) < len(self._group):
            raise NoRoom(f"There is room for {counted(len(free), 'guest')} there, and these are {len(self._group):,}.")

        def cost(seat: int) -> tuple[bool, ...]:
            is_far, is_taken = not reach >> seat & 1, seat in self._guest_at
            first = (is_far, is_taken) if self._side_by_side else (is_taken, is_far)
            return *first, seat not in freed

        reach = 0
        while len(chosen) < len(self._group):
            seat = min(free, key=lambda seat: (*cost(seat), abs(seat - target), seat)) if chosen else target
            if seat in self._guest_at:
                freed.update(party := self._party_at(seat))
                displaced.append([self._guest_at.pop(own) for own in party])
            free.remove(seat)
            chosen.append(seat)
            reach |= self._room.related()[seat]
        return chosen, displaced

    def _party_at(self, seat: int) -> list[int]:
        """The seats of all at that table who belong with its guest, or with one of those."""
        here = [own for own in self._table_of(seat) if own in self._guest_at]
        present, guests, before = mask_of(self._guest_at[own] for own in here), 1 << self._guest_at[seat], 0
        while guests != before:
            before = guests
            for party in self._parties:
                guests |= party & present if party & guests else 0
        return [own for own in here if guests >> self._guest_at[own] & 1]

    def _empty_around(self, start: int, wanted: int, preferred: Collection[int]) -> list[int]:
        """Up to so many, side by side as far as can be. Where there is no table, no others will do."""
        block, within, related = [start], self._table_of(start), self._room.related()
        free, reach = {seat for seat in within if seat not in self._guest_at} - {start}, related[start]
        while len(block) < wanted:
            near = free.intersection(members(reach)) or (free if self._room.tables else ())
            if not near:
                break
            block.append(seat := min(near, key=lambda seat: (seat not in preferred, abs(seat - start), seat)))
            free.remove(seat)
            reach |= related[seat]
        return block

    def _table_of(self, seat: int) -> range:
        return next((table.seats for table in self._room.tables if seat in table.seats), range(len(self._room.seats)))
