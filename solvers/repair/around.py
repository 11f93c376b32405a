"""The viewpoint of a few free seats, in a room where everyone else keeps their seat."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import product

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import (
    Connected,
    Costs,
    CostTable,
    Count,
    Objective,
    Relation,
    SymmetricRelation,
    Table,
    Variable,
)
from seatwise.models.seating import Seating
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Masks
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import Classes, projection
from seatwise.solvers.lowering.pair_terms import PairTerms
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.patterns import AllowedSeats, ConnectedGroup, ForbiddenPairs, NeighbourCount
from seatwise.solvers.lowering.viewpoint import Viewpoint
from seatwise.solvers.runtime.answers import Unsupported

EMPTY = 0  # the value of a seat without a guest; the kinds of guest follow, those who may move first
PERSONAL = AllowedSeats, ConnectedGroup, ForbiddenPairs, NeighbourCount  # only the guests with a role can break these


class Around(Viewpoint):
    """A variable for each free seat. Its guest, and all who have no seat, may take any free seat.

    The patterns are hard, a party is free whole or not at all, and every violation involves a free seat.
    The gain is the number of free seats that keep their kind of guest, less `most_stays`.
    """

    def __init__(
        self, problem: Seating, patterns: Sequence[Pattern], kinds: Classes, old: Plan, free: int, most_stays: int
    ) -> None:
        self.old, self.free, self.most_stays = old, free, most_stays
        self.held = {seat: guest for seat, guest in old.guest_at.items() if not free >> seat & 1}
        self.waiting = Counter(dict(enumerate(problem.unrolled.roster.copies))) - Counter(self.held.values())
        super().__init__(problem, [pattern for pattern in patterns if self._may_break(pattern)], "list")
        self.kinds = sorted(kinds, key=self.waiting.keys().isdisjoint)
        self.value_of_guest = {guest: value for value, kind in enumerate(self.kinds, 1) for guest in kind}
        self.heads = Counter(self.value_of_guest[guest] for guest in self.waiting.elements())
        self.values = range(int(free.bit_count() == self.heads.total()), len(self.heads) + 1)
        self.at = {seat: self.variable(self.room.seats[seat], self.values) for seat in members(free)}
        self.variables = tuple(self.at.values())
        self._edges: dict[Via, Relation] = {}
        kinds_of = projection([kind[0] for kind in self.kinds], len(self.roster.names))
        self._values_of = cache(lambda guests: members(kinds_of(guests) << 1))
        self._held_by = cache(lambda guests: old.seats_of(guests) & ~free)
        self._constant = cache(lambda value: self.variable(f"just {value}", [value], helper=True))

    def _may_break(self, pattern: Pattern) -> bool:
        return not isinstance(pattern, PERSONAL) or any(guest in self.waiting for guest, _ in pattern.guest_roles())

    def _old_value(self, seat: int) -> int:
        return self.value_of_guest[self.old.guest_at[seat]] if seat in self.old.guest_at else EMPTY

    def _on(self, seat: int) -> Variable:
        return self.at[seat] if seat in self.at else self._constant(self._old_value(seat))

    def _seat_everyone(self) -> None:
        for value, number in (self.heads | Counter({EMPTY: len(self.at) - self.heads.total()})).items():
            self.constraints.append(Count(variables=self.variables, values=[value], min=number, max=number))

    def occupancy(self, guests: int, seats: int) -> tuple[tuple[Variable, ...], list[int]]:
        """Held seats that do not count are left out, unless the question is about that seat."""
        if seats.bit_count() > 1:
            seats &= self.free | self._held_by(guests)
        return tuple(map(self._on, members(seats))), self._values_of(guests)

    def total(self, guests: int, seats: int, source: str, among: Iterable[int] | None = None) -> Variable:
        if not seats & self.free:
            number = (seats & self._held_by(guests)).bit_count()
            if among is None or number in (among := list(among)):
                return self._constant(number)
        return super().total(guests, seats, source, among)

    def _post_foes(self, via: Via, foes: list[int], source: str) -> None:
        related, anyone = self.room.related(via), (1 << self.values.stop) - 1
        hostile = [0, *(mask_of(self._values_of(foes[kind[0]])) for kind in self.kinds[: len(self.heads)])]
        relation = SymmetricRelation([anyone & ~mask for mask in hostile])
        for seat, variable in self.at.items():
            around = mask_of(map(self._old_value, members(related[seat] & ~self.free)))
            if barred := [value for value in self.values if hostile[value] & around]:
                self.constraints.append(Count(variables=(variable,), values=barred, max=0, source=source))
            if any(mask & anyone for mask in hostile):
                pairs = ((variable, self.at[seat + step]) for step in members((related[seat] & self.free) >> seat))
                self.constraints += [Table(variables=pair, relation=relation, source=source) for pair in pairs]

    def limit_neighbours(
        self, related: Masks, who: int, others: int, allowed: Container[int], weight: int | None, source: str
    ) -> None:
        bound = set(self._values_of(who))
        for seat in members(self.free | self._held_by(who)):
            if seat in self.at or related[seat] & self.free:
                guest, total = self._on(seat), self.total(others, related[seat], source)
                rows = Relation(
                    (v, k) for v, k in product(guest.domain, total.domain) if v not in bound or k in allowed
                )
                self.constraints.append(Table(variables=(guest, total), relation=rows, source=source))

    def connect(self, via: Via, who: int, weight: int | None, source: str) -> None:
        if via not in self._edges:
            related, among_free = self.room.related(via), projection(list(self.at), len(self.room.seats))
            self._edges[via] = SymmetricRelation([among_free(related[seat]) for seat in self.at])
        values = self._values_of(who)
        size = sum(self.heads[value] for value in values)
        self.constraints.append(
            Connected(variables=self.variables, edges=self._edges[via], values=values, max=size, source=source)
        )

    def _post_points(self, via: Via, terms: PairTerms, source: str) -> None:
        raise Unsupported("a neighbourhood counts moves, and takes no wishes")

    def _left_out(self) -> tuple[Variable, int]:
        raise Unsupported("a neighbourhood seats everyone")

    def _objective(self) -> Objective:
        seated = ((x, self._old_value(seat)) for seat, x in self.at.items() if seat in self.old.guest_at)
        stays = tuple(CostTable(variables=(x,), costs=Costs({(value,): 1})) for x, value in seated)
        return Objective(tables=stays, constant=len(self.held) - self.most_stays)

    def _guest_at(self, values: Sequence[int]) -> dict[int, int]:
        """Of a kind, those who can keep their seat do."""
        guest_at, left, vacant = dict(self.held), Counter(self.waiting), defaultdict(list)
        for seat, value in zip(self.at, values, strict=False):
            if value != EMPTY and value == self._old_value(seat) and left[guest := self.old.guest_at[seat]]:
                guest_at[seat] = guest
                left[guest] -= 1
            else:
                vacant[value].append(seat)
        return guest_at | {vacant[self.value_of_guest[guest]].pop(): guest for guest in left.elements()}
