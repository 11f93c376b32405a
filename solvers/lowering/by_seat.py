"""The viewpoint with a variable per seat. It suits neighbour rules, and can state every pattern."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product

from seatwise.models.common.bits import members
from seatwise.models.core import (
    AllDifferent,
    Connected,
    Costs,
    CostTable,
    Count,
    Relation,
    SymmetricRelation,
    Table,
    Variable,
)
from seatwise.models.seating import Seating
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import Classes, projection
from seatwise.solvers.lowering.lowered import Goal
from seatwise.solvers.lowering.patterns import ConnectedGroup, ForbiddenPairs, NeighbourCount, Pattern, headcount
from seatwise.solvers.lowering.viewpoint import Points, Viewpoint, ascending


class BySeat(Viewpoint):
    """A seat's value is a kind of guest, or `empty`, which comes after the kinds."""

    def __init__(self, problem: Seating, patterns: Sequence[Pattern], goal: Goal, kinds: Classes) -> None:
        super().__init__(problem, patterns, goal)
        copies = self.roster.copies
        self.exact = goal in ("list", "count")
        self.kinds = kinds
        self.heads = [[guest for guest in kind for _ in range(copies[guest])] for kind in kinds]
        self.kinds_of = projection([kind[0] for kind in kinds], len(copies))
        self.empty = len(kinds)
        self.spare = len(self.room.seats) - sum(copies)
        self.values = range(self.empty + (self.spare > 0 or self.partial))
        self.variables = tuple(self.variable(seat, self.values) for seat in self.room.seats)
        self.breaks_symmetry = len(kinds) < len(copies) or (self.exact and bool(self.room.open_tables))
        self.edges: dict[Via, Relation] = {}
        if goal == "count":  # the ways to deal each kind's seats among its guests
            orders = math.prod(math.factorial(len(heads)) for heads in self.heads)
            self.multiplicity = orders // math.prod(map(math.factorial, copies))

    def seat_everyone(self) -> None:
        seats = self.variables
        wanted = {kind: len(heads) for kind, heads in enumerate(self.heads) if len(heads) > 1}
        if len(wanted) < len(self.kinds):
            exempt = [*wanted, *self.values[self.empty :]]
            self.constraints.append(AllDifferent(variables=seats, exempt=exempt, source="guests"))
        if self.spare and not self.partial:
            wanted[self.empty] = self.spare
        for value, number in wanted.items():
            least = 0 if self.partial else number
            self.constraints.append(Count(variables=seats, values=[value], min=least, max=number, source="guests"))
        if self.exact and self.room.open_tables:
            in_order = ascending(len(self.values))
            for a, b in (pair for table in self.room.open_tables for pair in pairwise(table)):
                self.constraints.append(Table(variables=(seats[a], seats[b]), relation=in_order, source="layout"))

    def left_out(self) -> tuple[Variable, int]:
        empties = self.variable("empty seats", range(max(self.spare, 0), len(self.variables) + 1), helper=True)
        self.constraints.append(Count(variables=self.variables, values=[self.empty], total=empties, source="guests"))
        return empties, -self.spare

    def occupancy(self, guests: int, seats: int) -> tuple[tuple[Variable, ...], list[int]]:
        return tuple(self.variables[seat] for seat in members(seats)), members(self.kinds_of(guests))

    def forbid_pairs(self, via: Via, foes: list[int], source: str) -> None:
        anyone, seats = (1 << len(self.values)) - 1, self.variables
        partners = [anyone & ~self.kinds_of(foes[kind[0]]) for kind in self.kinds]
        relation = SymmetricRelation(partners + [anyone] * (len(self.values) - self.empty))
        pairs = [(seats[a], seats[b]) for a, b in self.room.pairs(via)]
        self.constraints += [Table._trusted(variables=pair, relation=relation, source=source) for pair in pairs]

    def reward_pairs(self, via: Via, clashes: list[ForbiddenPairs], points: Points, source: str) -> None:
        kind_of = {guest: number for number, kind in enumerate(self.kinds) for guest in kind}
        gains: Counter[tuple[int, ...]] = Counter()
        for (a, b), earned in points.items():
            if a != b or self.roster.copies[a] > 1:  # any pair that can meet speaks for its kinds
                gains[kind_of[a], kind_of[b]] = gains[kind_of[b], kind_of[a]] = earned
        for clash in clashes:
            for guest in clash.foes.keys() & (kind[0] for kind in self.kinds):
                for foe in members(self.kinds_of(clash.foes[guest])):
                    gains[kind_of[guest], foe] -= clash.weight or 0
        costs, seats = Costs(gains), self.variables
        for a, b in self.room.pairs(via):
            self.cost_tables.append(CostTable(variables=(seats[a], seats[b]), costs=costs, source=source))

    def company(self, pattern: NeighbourCount) -> None:
        related, source = self.room.related(pattern.via), pattern.source
        totals = [self.total(pattern.others, seats, source) for seats in related]
        numbers = range(max(len(total.domain) for total in totals))
        wrong = [number for number in numbers if not pattern.least <= number <= pattern.most]
        broken = Costs((row, 1) for row in product(members(self.kinds_of(pattern.who)), wrong))
        pairs = zip(self.variables, totals, strict=True)
        if pattern.weight is None:
            fine = Relation(row for row in product(self.values, numbers) if row not in broken)
            self.constraints += [Table(variables=pair, relation=fine, source=source) for pair in pairs]
        else:
            weight = -pattern.weight
            self.cost_tables += [CostTable(variables=p, costs=broken, weight=weight, source=source) for p in pairs]

    def connect(self, pattern: ConnectedGroup) -> None:
        size, blocks = headcount(pattern.who, self.roster), None
        if pattern.weight is not None:
            blocks = self.variable("blocks", range(0 if self.partial else 1, size + 1), helper=True)
            self.charge(blocks, ((k, pattern.weight * (k - 1)) for k in blocks.domain if k), pattern.source)
        connected = Connected(
            variables=self.variables,
            edges=self.edges.setdefault(pattern.via, SymmetricRelation(self.room.related(pattern.via))),
            values=members(self.kinds_of(pattern.who)),
            max=size,
            total=blocks,
            source=pattern.source,
        )
        self.constraints.append(connected)

    def guest_at(self, values: Sequence[int]) -> dict[int, int]:
        waiting = [iter(heads) for heads in self.heads]
        taken = enumerate(values[: len(self.variables)])
        # A faulty backend may give a kind too many seats; the checker then sees a guest seated twice.
        return {seat: next(waiting[kind], self.kinds[kind][0]) for seat, kind in taken if kind != self.empty}
