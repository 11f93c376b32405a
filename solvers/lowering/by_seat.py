"""The viewpoint with a variable per seat. It suits neighbour rules, and can state every pattern."""

import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence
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
from seatwise.models.core.variable import as_domain
from seatwise.models.seating import Seating
from seatwise.models.seating.room import Masks
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import Classes, projection
from seatwise.solvers.lowering.lowered import Goal
from seatwise.solvers.lowering.pair_terms import PairTerms
from seatwise.solvers.lowering.pattern import Pattern, headcount
from seatwise.solvers.lowering.viewpoint import Viewpoint, ascending


class BySeat(Viewpoint):
    """A seat's value is a kind of guest, or `empty`, which comes after the kinds."""

    by_seat = True

    def __init__(self, problem: Seating, patterns: Sequence[Pattern], goal: Goal, kinds: Classes) -> None:
        super().__init__(problem, patterns, goal)
        copies = self.roster.copies
        self.exact = goal in ("list", "whole", "count")
        self.kinds = kinds
        self.heads = kinds
        if self.roster.headcount > len(copies):
            self.heads = [[guest for guest in kind for _ in range(copies[guest])] for kind in kinds]
        self.kinds_of = projection([kind[0] for kind in kinds], len(copies))
        self.empty = len(kinds)
        self.spare = len(self.room.seats) - sum(copies)
        self.values = range(self.empty + (self.spare > 0 or self.partial))
        domain = self.values or ()
        self.variables = tuple(Variable(name=seat, domain=domain) for seat in self.room.seats)
        self._declared.update(zip(self.room.seats, self.variables, strict=True))
        self.edges: dict[Via, Relation] = {}
        if goal == "count":  # the ways to deal each kind's seats among its guests
            orders = math.prod(math.factorial(len(heads)) for heads in self.heads)
            self.multiplicity = orders // math.prod(map(math.factorial, copies))

    def _seat_everyone(self) -> None:
        seats = self.variables
        wanted = {kind: len(heads) for kind, heads in enumerate(self.heads) if len(heads) > 1}
        if len(wanted) < len(self.kinds):
            exempt = as_domain((*wanted, *self.values[self.empty :]))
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

    def _left_out(self) -> tuple[Variable, int]:
        empties = self.variable("empty seats", range(max(self.spare, 0), len(self.variables) + 1), helper=True)
        self.constraints.append(Count(variables=self.variables, values=[self.empty], total=empties, source="guests"))
        return empties, -self.spare

    def occupancy(self, guests: int, seats: int) -> tuple[tuple[Variable, ...], list[int]]:
        return tuple(self.variables[seat] for seat in members(seats)), members(self.kinds_of(guests))

    def numbers_on_seats(self, numbers: Mapping[int, int], seats: int, source: str) -> dict[int, Variable]:
        """A helper for each of these seats: its guest's number, or 0. Guests of one kind must have the same."""
        image = [numbers.get(kind[0], 0) for kind in self.kinds] + [0] * (len(self.values) - self.empty)
        rows, domain, helpers = Relation.of_sorted(enumerate(image)), as_domain(image), {}
        for seat in members(seats):
            helpers[seat] = helper = self._declare(f"number {len(self._declared)}", domain, helper=True)
            pair = (self.variables[seat], helper)
            self.constraints.append(Table(variables=pair, relation=rows, source=source))
        return helpers

    def reserve(self, who: int, seats: int, source: str) -> None:
        """Kind by kind, the search would give their seats to others, and notice only when the room is nearly full."""
        if not (self.exact or self.partial) and self.kinds_of(who).bit_count() > 1:
            (variables, values), heads = self.occupancy(who, seats), headcount(who, self.roster)
            self.constraints.append(Count(variables=variables, values=values, min=heads, source=source))

    def _post_foes(self, via: Via, foes: list[int], source: str) -> None:
        anyone, seats = (1 << len(self.values)) - 1, self.variables
        if len(self.kinds) < len(foes):
            foes = [self.kinds_of(foes[kind[0]]) for kind in self.kinds]
        partners = [anyone & ~mask for mask in foes]
        relation = SymmetricRelation(partners + [anyone] * (len(self.values) - self.empty))
        pairs = [(seats[a], seats[b]) for a, b in self.room.pairs(via)]
        self.constraints += [Table(variables=pair, relation=relation, source=source) for pair in pairs]

    def _post_points(self, via: Via, terms: PairTerms, source: str) -> None:
        kind_of = {guest: number for number, kind in enumerate(self.kinds) for guest in kind}
        gains: Counter[tuple[int, ...]] = Counter()
        for (a, b), earned in terms.points.items():
            if a != b or self.roster.copies[a] > 1:  # any pair that can meet stands for its kinds
                gains[kind_of[a], kind_of[b]] = gains[kind_of[b], kind_of[a]] = earned
        for foes, weight in terms.penalised:
            for guest in foes.keys() & (kind[0] for kind in self.kinds):
                for foe in members(self.kinds_of(foes[guest])):
                    gains[kind_of[guest], foe] -= weight
        costs, seats = Costs(gains), self.variables
        for a, b in self.room.pairs(via):
            self.cost_tables.append(CostTable(variables=(seats[a], seats[b]), costs=costs, source=source))

    def limit_neighbours(
        self, related: Masks, who: int, others: int, allowed: Container[int], weight: int | None, source: str
    ) -> None:
        totals = [self.total(others, seats, source) for seats in related]
        numbers = range(max(len(total.domain) for total in totals))
        wrong = [number for number in numbers if number not in allowed]
        broken = Costs((row, 1) for row in product(members(self.kinds_of(who)), wrong))
        pairs = zip(self.variables, totals, strict=True)
        if weight is None:
            fine = Relation(row for row in product(self.values, numbers) if row not in broken)
            self.constraints += [Table(variables=pair, relation=fine, source=source) for pair in pairs]
        else:
            self.cost_tables += [CostTable(variables=p, costs=broken, weight=-weight, source=source) for p in pairs]

    def connect(self, via: Via, who: int, weight: int | None, source: str) -> None:
        size, components = headcount(who, self.roster), None
        if weight is not None:
            components = self.variable("blocks", range(0 if self.partial else 1, size + 1), helper=True)
            self.charge(components, ((k, weight * (k - 1)) for k in components.domain if k), source)
        connected = Connected(
            variables=self.variables,
            edges=self.edges.setdefault(via, SymmetricRelation(self.room.related(via))),
            values=members(self.kinds_of(who)),
            max=size,
            total=components,
            source=source,
        )
        self.constraints.append(connected)

    def _guest_at(self, values: Sequence[int]) -> dict[int, int]:
        taken = enumerate(values[: len(self.variables)])
        if self.empty == self.roster.headcount == len(self.values):  # a value is a guest
            return dict(taken)
        waiting = list(map(iter, self.heads))
        # A faulty backend may give a kind too many seats; the checker then sees a guest seated twice.
        return {seat: next(waiting[kind], self.kinds[kind][0]) for seat, kind in taken if kind != self.empty}

    def _decisions_in(self, guest_at: Mapping[int, int]) -> dict[int, int]:
        kind_of = {guest: number for number, kind in enumerate(self.kinds) for guest in kind}
        rest = range(len(self.variables)) if len(guest_at) >= self.roster.headcount else ()
        return dict.fromkeys(rest, self.empty) | {seat: kind_of[guest] for seat, guest in guest_at.items()}
