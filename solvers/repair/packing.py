"""A repair relaxed to a packing: parties fill places within the quotas, and as many guests as possible stay.

Of the other rules it knows only the faults of the old plan. Parties that it cannot tell apart are one kind, and
it counts how many of each kind take each block of places. Only a party that keeps a seat needs a name.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.core import Linear, Model, Objective, Variable
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import Classes, seat_classes
from seatwise.solvers.lowering.pattern import Pattern, headcount
from seatwise.solvers.lowering.patterns import AllowedSeats, ConnectedGroup, GroupCount
from seatwise.solvers.lowering.viewpoint import name_seats
from seatwise.solvers.repair.neighbourhoods import Part

Block = tuple[int, ...]  # a place for each head of a party, in ascending order
Terms = list[tuple[Variable, int]]
SHAPES = 12  # blocks of one size for each place; parties with more, as on a grid, are taken as single guests
LARGEST_PARTY = 64  # heads; so is a larger one
LARGEST = 12_000  # blocks, over all kinds


class Party(NamedTuple):
    """Or a single guest, whose copies sit where they like."""

    guests: Sequence[int]
    copies: int = 1


class Kind(NamedTuple):
    via: Via
    size: int
    confined: tuple[int, ...]  # its heads in each AllowedSeats
    counted: tuple[int, ...]  # and in each GroupCount


class PackedRules(NamedTuple):
    """The patterns that a packing keeps, and the classes of seats that those do not tell apart."""

    together: list[ConnectedGroup]
    allowed: list[AllowedSeats]
    quotas: list[GroupCount]
    alike: Classes

    @classmethod
    def of(cls, patterns: Sequence[Pattern], room: Room) -> "PackedRules":
        together = list(_disjoint(pattern for pattern in patterns if isinstance(pattern, ConnectedGroup)))
        allowed = [pattern for pattern in patterns if isinstance(pattern, AllowedSeats)]
        areas = cache(lambda via: blocks(room.select(None), room.related(via)))

        def may_split(quota: GroupCount) -> bool:
            """Whether a party could lie across the edge of a group, so that its count there hangs on who sits where."""
            reach = (area for via in {party.via for party in together if party.who & quota.who} for area in areas(via))
            return any(area & group not in (0, area) for area in reach for group in quota.groups.values())

        quotas = [pattern for pattern in patterns if isinstance(pattern, GroupCount) and not may_split(pattern)]
        return cls(together, allowed, quotas, seat_classes([*together, *allowed, *quotas], room))


class Packing:
    """Of the free seats, which hold each party whole or not at all. The guests on the others are held."""

    def __init__(self, rules: PackedRules, old: Plan, free: int) -> None:
        self.room, self.roster, self.old, self.free = old.room, old.roster, old, free
        self.allowed, self.quotas = rules.allowed, rules.quotas
        self.held = {seat: guest for seat, guest in old.guest_at.items() if not free >> seat & 1}
        self.waiting = Counter(dict(enumerate(self.roster.copies))) - Counter(self.held.values())
        self.places = [seats for alike in rules.alike if (seats := [seat for seat in alike if free >> seat & 1])]
        self.place_of = {seat: place for place, seats in enumerate(self.places) for seat in seats}
        self.blocks, self.beside = cache(self._blocks), cache(self._beside)
        self.parties: dict[Kind, list[Party]] = defaultdict(list)
        single = mask_of(self.waiting)
        for group in rules.together:
            if group.who & single and self.blocks(group.via, size := headcount(group.who, self.roster)) is not None:
                self.parties[self._kind(group.via, size, group.who)].append(Party(members(group.who)))
                single &= ~group.who
        for guest in members(single):
            self.parties[self._kind((), 1, 1 << guest)].append(Party([guest], self.waiting[guest]))
        self.variables: list[Variable] = []
        self.constraints: list[Linear] = []
        self.taken: dict[Kind, dict[Block, Variable]] = {}  # how many of the kind take the block
        self.named: dict[Kind, list[tuple[int, Block, Variable]]] = defaultdict(list)  # and how many of one party
        self.stays: dict[int, Variable] = {}  # whether a seat keeps its guest

    @property
    def is_fit(self) -> bool:
        """It is not too large, and each open table is one place, as another seat at it is no move."""
        if any(len({self.place_of.get(seat) for seat in table} - {None}) > 1 for table in self.room.open_tables):
            return False
        return sum(len(self.blocks(kind.via, kind.size) or ()) for kind in self.parties) <= LARGEST

    def _among(self, seats: int) -> set[int]:
        return {self.place_of[seat] for seat in members(seats & self.free)}

    def _beside(self, via: Via) -> list[set[int]]:
        """For each place, those related to it: itself too, if its own seats are related."""
        related = self.room.related(via)
        return [self._among(related[seats[0]]) for seats in self.places]

    def _kind(self, via: Via, size: int, guests: int) -> Kind:
        def heads(who: int) -> int:
            return min(size, headcount(who & guests, self.roster))

        return Kind(via, size, tuple(heads(p.who) for p in self.allowed), tuple(heads(p.who) for p in self.quotas))

    def _blocks(self, via: Via, size: int) -> list[Block] | None:
        """Every way to seat so many in one piece, grown a seat at a time. None if there are too many."""
        if size == 1:
            return [(place,) for place in range(len(self.places))]
        if size > LARGEST_PARTY or (smaller := self.blocks(via, size - 1)) is None:
            return None
        grown = {
            tuple(sorted((*block, place)))
            for block in smaller
            for place in set().union(*(self.beside(via)[own] for own in block))
            if block.count(place) < len(self.places[place])
        }
        return sorted(grown) if len(grown) <= SHAPES * len(self.places) else None

    def part(self, faults: Iterable[Collection[int]], most_stays: int) -> Part:
        """The seats of a fault cannot all keep their guests."""
        for kind, parties in self.parties.items():
            self._place(kind, sum(party.copies for party in parties))
            self._keep(kind, parties)
        filling: dict[int, Terms] = defaultdict(list)
        for taken in self.taken.values():
            for block, number in taken.items():
                for place, heads in Counter(block).items():
                    filling[place].append((number, heads))
        for place, terms in filling.items():
            self._require(terms, "<=", len(self.places[place]))
        for index, quota in enumerate(self.quotas):
            self._meet(index, quota)
        for fault in faults:
            if fault and all(seat in self.stays for seat in fault):
                self._require([(self.stays[seat], 1) for seat in fault], "<=", len(fault) - 1)
        stays = tuple(self.stays.values())
        gain = Objective(variables=stays, coefficients=(1,) * len(stays), constant=len(self.held) - most_stays)
        model = Model.model_construct(
            variables=tuple(self.variables), constraints=tuple(self.constraints), maximize=gain
        )
        return Part(model, self._plan, is_relaxed=True)

    def _variable(self, most: int) -> Variable:
        self.variables.append(Variable(name=f"x{len(self.variables)}", domain=range(most + 1)))
        return self.variables[-1]

    def _require(self, terms: Terms, comparison: str, constant: int) -> None:
        self.constraints.append(Linear.of([x for x, _ in terms], [c for _, c in terms], comparison, constant))

    def _place(self, kind: Kind, number: int) -> None:
        needs = [(self._among(p.seats), heads) for p, heads in zip(self.allowed, kind.confined, strict=True) if heads]
        self.taken[kind] = taken = {}
        for block in self.blocks(kind.via, kind.size) or ():
            if all(sum(place in allowed for place in block) >= heads for allowed, heads in needs):
                room_for = min(len(self.places[place]) // block.count(place) for place in block)
                taken[block] = self._variable(min(number, room_for))
        self._require([(x, 1) for x in taken.values()], "==", number)

    @cached_property
    def _old_seats(self) -> Mapping[int, list[int]]:
        seats = defaultdict(list)
        for seat, guest in self.old.guest_at.items():
            if seat not in self.held:
                seats[guest].append(seat)
        return seats

    def _keep(self, kind: Kind, parties: Sequence[Party]) -> None:
        """A guest stays only if their party takes a block that has their place."""
        taken, covering, claims = self.taken[kind], defaultdict(list), defaultdict(list)
        for block in taken:
            for place in set(block):
                covering[place].append(block)
        for index, party in enumerate(parties):
            had = defaultdict(list)
            for guest in party.guests:
                seats = [seat for seat in self._old_seats[guest] if covering[self.place_of[seat]]]
                for seat in seats:
                    self.stays[seat] = self._variable(1)
                    had[self.place_of[seat]].append(self.stays[seat])
                if len(seats) > self.waiting[guest]:
                    self._require([(self.stays[seat], 1) for seat in seats], "<=", self.waiting[guest])
            alone = [((place,), stay) for place, stays in had.items() for stay in stays]
            for block, choice in alone if kind.size == 1 else self._choices(had, covering):
                claims[block].append((choice, 1))
                self.named[kind].append((index, block, choice))
        for block, terms in claims.items():
            self._require([*terms, (taken[block], -1)], "<=", 0)

    def _choices(
        self, had: Mapping[int, list[Variable]], covering: Mapping[int, list[Block]]
    ) -> list[tuple[Block, Variable]]:
        """Whether a party takes each block in which some of it could stay. `had` has its stays, by place."""
        choices = {block: self._variable(1) for block in dict.fromkeys(b for place in had for b in covering[place])}
        if len(choices) > 1:
            self._require([(choice, 1) for choice in choices.values()], "<=", 1)
        for place, stays in had.items():
            room = [(choices[block], -min(block.count(place), len(stays))) for block in covering[place]]
            self._require([*((stay, 1) for stay in stays), *room], "<=", 0)
        return list(choices.items())

    def _meet(self, index: int, quota: GroupCount) -> None:
        starting: dict[int, Terms] = defaultdict(list)
        for kind, taken in self.taken.items():
            for block, number in taken.items() if kind.counted[index] else ():
                starting[block[0]].append((number, kind.counted[index]))
        seats_held = self.old.seats_of(quota.who) & ~self.free
        for group in quota.groups.values():
            terms = [term for place in sorted(self._among(group)) for term in starting[place]]
            held = (seats_held & group).bit_count()
            least, most = quota.least - held, min(quota.most, group.bit_count()) - held
            if quota.or_empty and not held:
                used = self._variable(1)
                self._require([*terms, (used, -most)], "<=", 0)
                self._require([*terms, (used, -least)], ">=", 0)
            else:
                self._require(terms, "<=", most)
                self._require(terms, ">=", least)

    def _plan(self, values: Mapping[str, int]) -> dict[str, str]:
        """Those who stay keep their seats, and the others fill the blocks in any order."""
        kept = {seat: self.old.guest_at[seat] for seat, stays in self.stays.items() if values[stays.name]}
        guest_at, vacant = self.held | kept, [[seat for seat in seats if seat not in kept] for seats in self.places]
        for kind, parties in self.parties.items():
            for party, heads in zip(parties, self._places_by_party(kind, values), strict=True):
                waiting = Counter({guest: self.waiting[guest] for guest in party.guests})
                for seat in (seat for guest in party.guests for seat in self._old_seats[guest] if seat in kept):
                    waiting[kept[seat]] -= 1
                    heads.remove(self.place_of[seat])
                guest_at |= {vacant[place].pop(): guest for place, guest in zip(heads, waiting.elements(), strict=True)}
        return name_seats(self.room, self.roster, guest_at)

    def _places_by_party(self, kind: Kind, values: Mapping[str, int]) -> Iterator[list[int]]:
        unclaimed = Counter({block: values[x.name] for block, x in self.taken[kind].items()})
        claimed: dict[int, list[Block]] = defaultdict(list)
        for index, block, choice in self.named[kind]:
            claimed[index] += [block] * values[choice.name]
            unclaimed[block] -= values[choice.name]
        spare = unclaimed.elements()
        for index, party in enumerate(self.parties[kind]):
            own = claimed[index] + [next(spare) for _ in range(party.copies - len(claimed[index]))]
            yield [place for block in own for place in block]


def _disjoint(groups: Iterable[ConnectedGroup]) -> Iterator[ConnectedGroup]:
    taken = 0
    for group in groups:
        if not group.who & taken:
            taken |= group.who
            yield group
