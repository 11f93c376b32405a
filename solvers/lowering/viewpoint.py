"""What the two viewpoints of a seating share: collecting a Model, and the patterns that only count."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import assert_never

from seatwise.models.common.bits import members
from seatwise.models.core import Constraint, Costs, CostTable, Count, Model, Objective, Relation, Variable
from seatwise.models.core.variable import as_domain
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import partition
from seatwise.solvers.lowering.lowered import Goal, Lowered
from seatwise.solvers.lowering.patterns import (
    AllowedSeats,
    ConnectedGroup,
    ForbiddenPairs,
    GroupCount,
    NeighbourCount,
    PairScores,
    Pattern,
    headcount,
)
from seatwise.solvers.runtime.run import Run

Points = dict[tuple[int, int], int]
SMALLEST_CROWD = 4  # fewer mutual foes are as well taken pair by pair
MOST_BOUNDED = 120  # guests; with more, stating a score so as to bound it costs more than any proof could save


class Viewpoint(ABC):
    """Builds the Model of one seating. A subclass chooses the variables and states patterns over them."""

    variables: tuple[Variable, ...]
    breaks_symmetry: bool
    multiplicity = 1

    def __init__(self, problem: Seating, patterns: Sequence[Pattern], goal: Goal) -> None:
        self.room, self.roster = problem.room, problem.roster
        self.patterns = patterns
        self.partial = goal == "partial"
        self.scored = problem.scored and goal in ("solve", "partial")
        self.seeks_bound = self.roster.headcount <= MOST_BOUNDED
        self.constraints: list[Constraint] = []
        self.cost_tables: list[CostTable] = []
        self.constant = 0
        self._declared: dict[str, Variable] = {}
        self._shares: dict[tuple[str, int], list[Variable]] = defaultdict(list)  # of a rule's parties in a group

    @abstractmethod
    def seat_everyone(self) -> None:
        """Each guest has one seat (or none, if partial), and each seat at most one guest."""

    @abstractmethod
    def left_out(self) -> tuple[Variable, int]:
        """A helper, and the number to add to it to get how many guests have no seat."""

    @abstractmethod
    def occupancy(self, guests: int, seats: int) -> tuple[tuple[Variable, ...], list[int]]:
        """Variables and values whose count is the number of these guests on these seats."""

    @abstractmethod
    def forbid_pairs(self, via: Via, foes: list[int], source: str) -> None: ...

    @abstractmethod
    def reward_pairs(self, via: Via, clashes: list[ForbiddenPairs], points: Points, source: str) -> None: ...

    @abstractmethod
    def company(self, pattern: NeighbourCount) -> None: ...

    @abstractmethod
    def connect(self, pattern: ConnectedGroup) -> None:
        """A block whose relation is not a partition."""

    @abstractmethod
    def guest_at(self, values: Sequence[int]) -> dict[int, int]: ...

    def lower(self, run: Run) -> Lowered:
        self.seat_everyone()
        pairwise: dict[Via, list[ForbiddenPairs | PairScores]] = defaultdict(list)
        for pattern in self.patterns:
            run.check()
            match pattern:
                case ForbiddenPairs() if pattern.weight and (groups := self._groups_to_bound(pattern.via)):
                    if (rest := self._charge_crowds(pattern, groups)).foes:
                        pairwise[pattern.via].append(rest)
                case ForbiddenPairs() | PairScores():
                    pairwise[pattern.via].append(pattern)
                case ConnectedGroup() if self._is_bond(pattern):
                    pairwise[pattern.via].append(self._as_bond(pattern))
                case ConnectedGroup():
                    self.block(pattern)
                case AllowedSeats():
                    self._confine(pattern)
                case GroupCount():
                    self._tally(pattern)
                case NeighbourCount():
                    self.company(pattern)
                case _:
                    assert_never(pattern)
        for via, found in pairwise.items():
            self._pairs(via, found)
        self._limit_shares()
        objective = self._objective()
        variables, constraints = tuple(self._declared.values()), tuple(self.constraints)
        model = Model._trusted(variables=variables, constraints=constraints, maximize=objective)
        if self.partial:
            return Lowered(model, self._decode, score_bound=lambda _: None, breaks_symmetry=self.breaks_symmetry)
        return Lowered(model, self._decode, self.multiplicity, breaks_symmetry=self.breaks_symmetry)

    def variable(self, name: str, domain: Iterable[int], helper: bool = False) -> Variable:
        while name in self._declared:
            name = f"{name} #{len(self._declared)}"
        values = domain if isinstance(domain, range) and domain else as_domain(domain)
        self._declared[name] = Variable._trusted(name=name, domain=values, helper=helper)
        return self._declared[name]

    def total(self, guests: int, seats: int, source: str, among: Iterable[int] | None = None) -> Variable:
        """A helper that equals how many of these guests hold these seats."""
        most = min(headcount(guests, self.roster), seats.bit_count())
        domain = range(most + 1) if among is None else [number for number in among if number <= most]
        helper = self.variable(f"total {len(self._declared)}", domain, helper=True)
        variables, values = self.occupancy(guests, seats)
        self.constraints.append(Count(variables=variables, values=values, total=helper, source=source))
        return helper

    def charge(self, variable: Variable, costs: Iterable[tuple[int, int]], source: str) -> None:
        """Take from the score the cost of the variable's value."""
        table = Costs(((value,), cost) for value, cost in costs if cost)
        self.cost_tables.append(CostTable(variables=(variable,), costs=table, weight=-1, source=source))

    def block(self, pattern: ConnectedGroup) -> None:
        """Where the relation splits the seats into groups, a party has a block in each group it is in."""
        groups = partition(self.room.related(pattern.via))
        if groups is None:
            self.connect(pattern)
            return
        who, source, size = pattern.who, pattern.source, headcount(pattern.who, self.roster)
        all_or_none = (0, size) if pattern.weight is None and not self.partial else None
        totals = tuple(self.total(who, group, source, all_or_none) for group in groups)
        if self.seeks_bound and all_or_none is None:
            for group, total in zip(groups, totals, strict=True):
                self._shares[source, group].append(total)
        if pattern.weight is None:
            self.constraints.append(Count(variables=totals, values=range(1, size + 1), max=1, source=source))
            return
        for total in totals:
            self.charge(total, ((number, pattern.weight) for number in total.domain if number), source)
        self.constant += pattern.weight  # the first block is free, if there is one
        if self.partial:
            self.charge(self.total(who, self.room.select(None), source), [(0, pattern.weight)], source)

    def _groups_to_bound(self, via: Via) -> list[int]:
        """The groups of two or more seats, if the relation is a partition and the room small enough."""
        groups = partition(self.room.related(via)) if self.seeks_bound else None
        return [group for group in groups or () if group.bit_count() > 1]

    def _limit_shares(self) -> None:
        """Implied, but it bounds the score: a table of seven has two or more of at most three parties."""
        for (source, group), totals in self._shares.items():
            largest = max(total.domain[-1] for total in totals)
            for size in range(2, largest + 1):
                most = group.bit_count() // size
                if group.bit_count() % size and most < len(totals):
                    large = range(size, largest + 1)
                    self.constraints.append(Count(variables=tuple(totals), values=large, max=most, source=source))

    def _charge_crowds(self, clash: ForbiddenPairs, groups: list[int]) -> ForbiddenPairs:
        """Where k mutual foes in one group make k(k - 1)/2 clashes, charge for k. Returns the other foes.

        Pair by pair, no solver sees that nine colleagues at six tables must meet.
        """
        foes = dict(clash.foes)
        for crowd, times in Counter(mask | 1 << guest for guest, mask in foes.items()).items():
            guests = members(crowd)
            if times < len(guests) or headcount(crowd, self.roster) < SMALLEST_CROWD:
                continue
            if any(self.roster.copies[guest] > 1 and not foes[guest] >> guest & 1 for guest in guests):
                continue
            for group in groups:
                total = self.total(crowd, group, clash.source)
                self.charge(total, ((k, math.comb(k, 2) * (clash.weight or 0)) for k in total.domain), clash.source)
            for guest in guests:
                del foes[guest]
        return replace(clash, foes=foes)

    def _is_bond(self, block: ConnectedGroup) -> bool:
        """A wish for a couple is points for a pair, unless odd tables may force some couples apart."""
        if not block.weight or headcount(block.who, self.roster) != 2 or self.partial:
            return False
        return all(group.bit_count() % 2 == 0 for group in self._groups_to_bound(block.via))

    def _as_bond(self, couple: ConnectedGroup) -> PairScores:
        guests, weight = members(couple.who), couple.weight or 0
        self.constant -= weight
        return PairScores(couple.source, 1, couple.via, {(guests[0], guests[-1]): weight})

    def _confine(self, pattern: AllowedSeats) -> None:
        variables, values = self.occupancy(pattern.who, self.room.select(None) & ~pattern.seats)
        if pattern.weight is None:
            self.constraints.append(Count(variables=variables, values=values, max=0, source=pattern.source))
            return
        for variable in variables:
            self.charge(variable, ((value, pattern.weight) for value in values), pattern.source)

    def _tally(self, pattern: GroupCount) -> None:
        least, most, source = pattern.least, pattern.most, pattern.source
        for group in pattern.groups:
            if pattern.weight is None:
                variables, values = self.occupancy(pattern.who, group)
                self.constraints.append(Count(variables=variables, values=values, min=least, max=most, source=source))
            else:
                total = self.total(pattern.who, group, source)
                self.charge(total, ((k, pattern.weight) for k in total.domain if not least <= k <= most), source)

    def _pairs(self, via: Via, found: list[ForbiddenPairs | PairScores]) -> None:
        """All that is said of one relation becomes one table and one cost table."""
        if hard := [p for p in found if isinstance(p, ForbiddenPairs) and p.weight is None]:
            foes = [0] * len(self.roster.names)
            for clash in hard:
                for guest, mask in clash.foes.items():
                    foes[guest] |= mask
            self.forbid_pairs(via, foes, ", ".join(p.source for p in hard))
        if soft := [p for p in found if p.weight is not None]:
            points: Counter[tuple[int, int]] = Counter()
            for bond in (p for p in soft if isinstance(p, PairScores)):
                for (a, b), earned in bond.points.items():
                    points[min(a, b), max(a, b)] += earned
            clashes = [p for p in soft if isinstance(p, ForbiddenPairs)]
            self.reward_pairs(via, clashes, points, ", ".join(dict.fromkeys(p.source for p in soft)))

    def _objective(self) -> Objective | None:
        tables = tuple(self.cost_tables)
        if not self.partial:
            return Objective(constant=self.constant, tables=tables) if self.scored else None
        # One more guest seated must outweigh any difference in the score.
        shared = {id(table.costs): (0, *table.costs.values()) for table in tables}
        spread = {key: max(costs) - min(costs) for key, costs in shared.items()}
        per_guest = 1 + sum(abs(table.weight) * spread[id(table.costs)] for table in tables)
        left_out, offset = self.left_out()
        constant = self.constant - per_guest * offset
        return Objective(variables=(left_out,), coefficients=(-per_guest,), constant=constant, tables=tables)

    def _decode(self, values: Sequence[int]) -> dict[str, str]:
        return name_seats(self.room, self.roster, self.guest_at(values))


def name_seats(room: Room, roster: Roster, guest_at: dict[int, int]) -> dict[str, str]:
    """A plan by names, each open table filled from its first seat in the guests' order."""
    guest_at = dict(guest_at)
    for table in room.open_tables:
        guests = sorted(guest_at.pop(seat) for seat in table if seat in guest_at)
        guest_at.update(zip(table, guests, strict=False))
    return {room.seats[seat]: roster.names[guest] for seat, guest in guest_at.items()}


def ascending(values: int) -> Relation:
    """Pairs in order, for variables that could otherwise trade their values."""
    return Relation((a, b) for a in range(values) for b in range(a, values))
