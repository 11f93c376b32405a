"""The viewpoint with a variable per guest. It suits rules about named guests, and open tables."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, pairwise, product

from seatwise.models.common.bits import blocks, clique_cover, mask_of, members
from seatwise.models.core import AllDifferent, Costs, CostTable, Count, Relation, SymmetricRelation, Table, Variable
from seatwise.models.seating import Seating
from seatwise.models.seating.room import Masks
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.lowered import Goal
from seatwise.solvers.lowering.pair_terms import PairTerms
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.precedence import open_in_order
from seatwise.solvers.lowering.viewpoint import Viewpoint, ascending
from seatwise.solvers.runtime.answers import Unsupported


class ByGuest(Viewpoint):
    """A variable stands for a unit: one guest, or a party that cannot be split. Its value is a place.

    A party's variable is listed once per member wherever guests are counted.
    """

    def __init__(self, problem: Seating, patterns: Sequence[Pattern], goal: Goal, places: Places) -> None:
        super().__init__(problem, patterns, goal)
        self.places = places
        self.nowhere = len(places.seats)
        self.values = range(self.nowhere + self.partial)
        self.units = sorted(self._units(), key=len, reverse=True)
        self.units_of: list[list[int]] = [[] for _ in self.roster.names]  # one entry per copy
        for number, unit in enumerate(self.units):
            for guest in unit:
                self.units_of[guest].append(number)
        alike = places.interchangeable(patterns) if goal in ("solve", "partial") else []
        self._reach = self._narrowed()
        names = (self.roster.names[unit[0]] for unit in self.units)
        self.variables = tuple(map(self.variable, names, self._domains(alike)))
        self.heads = cache(self._heads)
        for group in alike if self.scored or self.partial else ():  # it pays only in a proof of the best
            self.constraints += open_in_order(
                self.variables, self.values, group, lambda span: self.variable("opened", span, helper=True)
            )

    def shares_a_variable(self, pattern: Pattern) -> bool:
        return not self.partial and bool(pattern.inseparable(self.places))

    def _units(self) -> Iterator[list[int]]:
        copies = self.roster.copies
        bound = [0] * len(copies)
        for party in () if self.partial else (pattern.inseparable(self.places) for pattern in self.patterns):
            for guest in members(party):
                bound[guest] |= party
        for party in blocks(self.roster.select(None), bound):
            heads = [guest for guest in members(party) for _ in range(copies[guest])]
            yield from [heads] if bound[heads[0]] else ([guest] for guest in heads)

    def _narrowed(self) -> list[range]:
        """By unit, the places that every pattern leaves it."""
        reach = [self.values] * len(self.units)
        for pattern in () if self.partial else self.patterns:
            for guest, window in pattern.reachable(self.places, self.roster):
                for unit in self.units_of[guest]:
                    reach[unit] = range(max(reach[unit].start, window.start), min(reach[unit].stop, window.stop))
        return [places or self.values for places in reach]  # with none, the constraints will fail

    def _domains(self, alike: list[list[int]]) -> Iterator[Sequence[int]]:
        """Interchangeable places can be opened in order, so the k-th unit to reach them needs only the first k."""
        seen: Counter[range] = Counter()
        for reach in self._reach:
            unneeded = set()
            if alike:
                seen[reach] += 1
                rank = sum(units for other, units in seen.items() if other[0] <= reach[-1] and reach[0] <= other[-1])
                unneeded = {place for places in alike for place in places[rank:]}
            yield [value for value in reach if value not in unneeded] if unneeded else reach

    def _heads(self, guests: int) -> tuple[Variable, ...]:
        return tuple(self.variables[unit] for guest in members(guests) for unit in self.units_of[guest])

    def _seat_everyone(self) -> None:
        everyone = self.heads(self.roster.select(None))
        shared = {place: len(seats) for place, seats in enumerate(self.places.seats) if len(seats) > 1}
        if len(shared) < self.nowhere:
            exempt = [*shared, *self.values[self.nowhere :]]
            self.constraints.append(AllDifferent(variables=everyone, exempt=exempt, source="layout"))
        for place, size in shared.items():
            self.constraints.append(Count(variables=everyone, values=[place], max=size, source="layout"))
        if copies := [pair for units in self.units_of for pair in pairwise(units) if pair[0] != pair[1]]:
            in_order = ascending(len(self.values))
            self.constraints += [self._table(a, b, in_order, "guests") for a, b in copies]

    def _left_out(self) -> tuple[Variable, int]:
        everyone = self.heads(self.roster.select(None))
        fewest = max(0, len(everyone) - len(self.room.seats))
        helper = self.variable("left out", range(fewest, len(everyone) + 1), helper=True)
        self.constraints.append(Count(variables=everyone, values=[self.nowhere], total=helper, source="guests"))
        return helper, 0

    def occupancy(self, guests: int, seats: int) -> tuple[tuple[Variable, ...], list[int]]:
        return self.heads(guests), members(self.places.of(seats))

    def _post_foes(self, via: Via, foes: list[int], source: str) -> None:
        related = self.places.related(via)
        anywhere = (1 << len(self.values)) - 1
        unrelated = SymmetricRelation(
            [anywhere & ~mask for mask in related] + [anywhere for _ in self.values[self.nowhere :]]
        )
        unit_foes = self._foes_by_unit(foes)
        for unit, heads in enumerate(self.units):
            if any(foes[a] >> b & 1 for a, b in combinations(heads, 2)):
                self.constraints.append(self._table(unit, unit, unrelated, source))
        if not self.places.means_same_place(via):
            for a, mask in enumerate(unit_foes):
                self.constraints += [self._table(a, a + step, unrelated, source) for step in members(mask >> a)]
            return
        for clique in clique_cover(unit_foes):
            variables = tuple(self.variables[unit] for unit in clique)
            self.constraints.append(
                AllDifferent(variables=variables, exempt=self.values[self.nowhere :], source=source)
            )

    def _foes_by_unit(self, foes: list[int]) -> list[int]:
        units_in = cache(lambda guests: mask_of(unit for guest in members(guests) for unit in self.units_of[guest]))
        unit_foes = [0] * len(self.units)
        for unit, heads in enumerate(self.units):
            for guest in heads:
                unit_foes[unit] |= units_in(foes[guest]) & ~(1 << unit)
        return unit_foes

    def _post_points(self, via: Via, terms: PairTerms, source: str) -> None:
        by_guests = Counter(terms.points)
        for foes, weight in terms.penalised:
            for a, mask in foes.items():
                for step in members(mask >> a):
                    by_guests[a, a + step] -= weight
        by_units: dict[tuple[int, int], int] = defaultdict(int)
        for (a, b), earned in by_guests.items():
            heads = combinations(self.units_of[a], 2) if a == b else product(self.units_of[a], self.units_of[b])
            for one, other in heads:
                by_units[min(one, other), max(one, other)] += earned
        related = Costs((pair, 1) for pair in SymmetricRelation(self.places.related(via)))
        for (a, b), earned in by_units.items():
            if a == b:
                self.charge(self.variables[a], ((p, -earned) for p in self.values if (p, p) in related), source)
            elif earned:
                pair = (self.variables[a], self.variables[b])
                self.cost_tables.append(CostTable(variables=pair, costs=related, weight=earned, source=source))

    def limit_neighbours(
        self, related: Masks, who: int, others: int, allowed: Container[int], weight: int | None, source: str
    ) -> None:
        for place, nearby in enumerate(self.places.project(related)):
            total = self.total(others, self.places.seats_in(nearby), source)
            # At a place that is related to itself, one of the others counts in their own total.
            counted = others if nearby >> place & 1 else 0
            for own, guests in enumerate((who & ~counted, who & counted)):
                broken = Costs(((place, number), 1) for number in total.domain if number - own not in allowed)
                pairs = [(guest, total) for guest in self.heads(guests)] if broken else []
                if weight is not None:
                    self.cost_tables += [
                        CostTable(variables=p, costs=broken, weight=-weight, source=source) for p in pairs
                    ]
                elif pairs:
                    fine = Relation(row for row in product(self.values, total.domain) if row not in broken)
                    self.constraints += [Table(variables=pair, relation=fine, source=source) for pair in pairs]

    def connect(self, via: Via, who: int, weight: int | None, source: str) -> None:
        if weight is not None or self.partial or len(self.heads(who)) != 2:
            raise Unsupported(f"{source}: a variable per guest can connect only a couple who must both be seated")
        self.constraints.append(Table(variables=self.heads(who), relation=self.places.relation(via), source=source))

    def _table(self, a: int, b: int, relation: Relation, source: str) -> Table:
        return Table(variables=(self.variables[a], self.variables[b]), relation=relation, source=source)

    def _guest_at(self, values: Sequence[int]) -> dict[int, int]:
        free = [iter(seats) for seats in self.places.seats]
        seated = ((guest, place) for unit, place in zip(self.units, values, strict=False) for guest in unit)
        # A faulty backend may overfill a place; the checker then sees a guest without a seat.
        return {next(free[p], self.places.seats[p][0]): guest for guest, p in seated if p != self.nowhere}

    def _decisions_in(self, guest_at: Mapping[int, int]) -> dict[int, int]:
        values, waiting = {}, list(map(iter, self.units_of))
        for place, seats in enumerate(self.places.seats):  # in order, as a guest's copies must be
            for seat in filter(guest_at.__contains__, seats):
                if (unit := next(waiting[guest_at[seat]], None)) is not None:
                    values[unit] = place
        return values
