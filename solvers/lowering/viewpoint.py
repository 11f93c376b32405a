"""The primitives that patterns are posted with, and the Model that they add up to."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from seatwise.models.common.fields import FrozenDict
from seatwise.models.core import Constraint, Costs, CostTable, Count, Model, Objective, Relation, Table, Variable
from seatwise.models.core.expression import Expression
from seatwise.models.core.variable import as_domain
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Masks, Room, partition
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.lowered import Goal, Lowered
from seatwise.solvers.lowering.pair_terms import Foes, PairTerms, Points
from seatwise.solvers.lowering.pattern import Pattern, headcount
from seatwise.solvers.runtime.run import Run

MOST_BOUNDED = 120  # guests; with more, stating a score so as to bound it costs more than any proof could save


class Viewpoint(ABC):
    """Builds the Model of one seating. A subclass chooses the variables.

    The public methods are what a pattern posts itself with. Most patterns need only `total` or `value_of`,
    which give helper variables, and then any core constraint or `charge` on those.
    """

    variables: tuple[Variable, ...]
    multiplicity = 1
    by_seat = False
    held: Mapping[int, int] = FrozenDict()  # by seat, the guests who do not move at all

    def __init__(self, problem: Seating, patterns: Sequence[Pattern], goal: Goal) -> None:
        self.unrolled = problem.unrolled
        self.room, self.roster = self.unrolled.room, self.unrolled.roster
        self.patterns = patterns
        self.partial = goal == "partial"
        self.scored = problem.scored and goal in ("solve", "partial", "whole")
        self.seeks_bound = self.roster.headcount <= MOST_BOUNDED
        self.constraints: list[Constraint] = []
        self.cost_tables: list[CostTable] = []
        self.constant = 0
        self._rewards = Expression({})
        self._declared: dict[str, Variable] = {}
        self._pairs: dict[Via, PairTerms] = defaultdict(PairTerms)
        self._party_totals: dict[tuple[str, int], list[Variable]] = defaultdict(list)  # by source and group
        self._in_a_party: dict[str, int] = defaultdict(int)  # by source

    def lower(self, run: Run) -> Lowered:
        self._seat_everyone()
        for pattern in self.patterns:
            run.check()
            pattern.post(self)
        for via, terms in self._pairs.items():
            if terms.hard_sources:
                self._post_foes(via, terms.all_foes(len(self.roster.names)), ", ".join(terms.hard_sources))
            if terms.soft_sources:
                self._post_points(via, terms, ", ".join(dict.fromkeys(terms.soft_sources)))
        self._limit_parties()
        objective = self._objective()
        variables, constraints = tuple(self._declared.values()), tuple(self.constraints)
        model = Model.model_construct(variables=variables, constraints=constraints, maximize=objective)
        lowered = Lowered(model, self._decode, encode=self._encode, by_seat=self.by_seat)
        if self.partial:
            return replace(lowered, score_bound=lambda _: None, gain_counts_unseated=not self.scored)
        return replace(lowered, multiplicity=self.multiplicity)

    @abstractmethod
    def occupancy(self, guests: int, seats: int) -> tuple[tuple[Variable, ...], list[int]]:
        """Variables and values whose count is the number of these guests on these seats."""

    @abstractmethod
    def limit_neighbours(
        self, related: Masks, who: int, others: int, allowed: Container[int], weight: int | None, source: str
    ) -> None:
        """Each of `who` has an allowed number of `others` on related seats. The relation may be one-way."""

    @abstractmethod
    def connect(self, via: Via, who: int, weight: int | None, source: str) -> None:
        """The seats of these guests are connected. A wish pays for each component after the first."""

    def shares_a_variable(self, pattern: Pattern) -> bool:
        """Whether the pattern's inseparable guests have been given one variable."""
        return False

    def reserve(self, who: int, seats: int, source: str) -> None:  # noqa: B027
        """Hear that these guests keep to these seats, which may be worth an implied constraint."""

    def variable(self, name: str, domain: Iterable[int], helper: bool = False) -> Variable:
        return self._declare(name, domain if isinstance(domain, range) and domain else as_domain(domain), helper)

    def _declare(self, name: str, domain: Sequence[int], helper: bool) -> Variable:
        while name in self._declared:
            name = f"{name} #{len(self._declared)}"
        self._declared[name] = Variable(name=name, domain=domain, helper=helper)
        return self._declared[name]

    def total(self, guests: int, seats: int, source: str, among: Iterable[int] | None = None) -> Variable:
        """A helper that equals how many of these guests hold these seats."""
        most = min(headcount(guests, self.roster), seats.bit_count())
        domain = range(most + 1) if among is None else [number for number in among if number <= most]
        helper = self.variable(f"total {len(self._declared)}", domain, helper=True)
        variables, values = self.occupancy(guests, seats)
        self.constraints.append(Count(variables=variables, values=values, total=helper, source=source))
        return helper

    def value_of(self, cases: Mapping[int, tuple[int, int]], otherwise: int, source: str) -> Variable:
        """A helper that takes the value whose case holds: that one of some guests is on one of some seats.

        No two cases may hold at once. A guest's row has a case for each row, and the age on a seat one for each age.
        """
        helper = self.variable(f"value {len(self._declared)}", {*cases, otherwise}, helper=True)
        occupancies = {value: self.occupancy(*case) for value, case in cases.items() if value != otherwise}
        scopes = {variables for variables, _ in occupancies.values()}
        if len(scopes) == 1 and len(scope := scopes.pop()) == 1:  # it is a function of one variable
            image = {own: value for value, (_, values) in occupancies.items() for own in values}
            rows = Relation.of_sorted((own, image.get(own, otherwise)) for own in scope[0].domain)
            self.constraints.append(Table(variables=(*scope, helper), relation=rows, source=source))
            return helper
        for value, (guests, seats) in cases.items():
            if value != otherwise:
                total = self.total(guests, seats, source)
                rows = Relation((v, k) for v in helper.domain for k in total.domain if (v == value) == (k > 0))
                self.constraints.append(Table(variables=(helper, total), relation=rows, source=source))
        return helper

    def charge(self, variable: Variable, costs: Iterable[tuple[int, int]], source: str) -> None:
        """Take from the score the cost of the variable's value."""
        table = Costs(((value,), cost) for value, cost in costs if cost)
        self.cost_tables.append(CostTable(variables=(variable,), costs=table, weight=-1, source=source))

    def reward(self, points: Expression) -> None:
        """Add to the score an expression that always has a value."""
        self._rewards += points

    def forbid_pairs(self, via: Via, foes: Foes, weight: int | None, source: str) -> None:
        """No guest is on a seat related to a foe's. A wish pays for each such pair of seats."""
        terms = self._pairs[via]
        if weight is None:
            terms.forbidden.append(foes)
            terms.hard_sources.append(source)
        else:
            terms.penalised.append((foes, weight))
            terms.soft_sources.append(source)

    def score_pairs(self, via: Via, points: Points, source: str) -> None:
        """Each pair of related seats earns the points of its two guests."""
        terms = self._pairs[via]
        for (a, b), earned in points.items():
            terms.points[min(a, b), max(a, b)] += earned
        terms.soft_sources.append(source)

    def groups_to_bound(self, via: Via) -> list[int]:
        """The groups of two or more seats, if the relation is a partition and the room small enough."""
        groups = partition(self.room.related(via)) if self.seeks_bound else None
        return [group for group in groups or () if group.bit_count() > 1]

    def note_party(self, who: int, totals: Mapping[int, Variable], source: str) -> None:
        """Offer a party's total in each group of seats for an implied constraint, which needs disjoint parties."""
        if self.seeks_bound and not who & self._in_a_party[source]:
            self._in_a_party[source] |= who
            for group, total in totals.items():
                self._party_totals[source, group].append(total)

    @abstractmethod
    def _seat_everyone(self) -> None:
        """Each guest has one seat (or none, if partial), and each seat at most one guest."""

    @abstractmethod
    def _left_out(self) -> tuple[Variable, int]:
        """A helper, and the number to add to it to get how many guests have no seat."""

    @abstractmethod
    def _post_foes(self, via: Via, foes: list[int], source: str) -> None: ...

    @abstractmethod
    def _post_points(self, via: Via, terms: PairTerms, source: str) -> None: ...

    @abstractmethod
    def _guest_at(self, values: Sequence[int]) -> dict[int, int]: ...

    def _decisions_in(self, guest_at: Mapping[int, int]) -> dict[int, int]:
        """The inverse of `_guest_at`."""
        raise NotImplementedError

    def _limit_parties(self) -> None:
        """Implied, but it bounds the score: a table of seven has two or more of at most three parties."""
        for (source, group), totals in self._party_totals.items():
            largest = max(total.domain[-1] for total in totals)
            for size in range(2, largest + 1):
                most = group.bit_count() // size
                if group.bit_count() % size and most < len(totals):
                    large = range(size, largest + 1)
                    self.constraints.append(Count(variables=tuple(totals), values=large, max=most, source=source))

    def _objective(self) -> Objective | None:
        tables, rewards = tuple(self.cost_tables), self._rewards
        if not self.partial:
            return Objective.of(rewards + Expression({}, self.constant, tables)) if self.scored else None
        # One more guest seated must outweigh any difference in the score.
        shared = {id(table.costs): (0, *table.costs.values()) for table in tables}
        spread = {key: max(costs) - min(costs) for key, costs in shared.items()}
        per_guest = 1 + sum(abs(table.weight) * spread[id(table.costs)] for table in tables)
        per_guest += rewards.bounds[1] - rewards.bounds[0]
        left_out, offset = self._left_out()
        constant = self.constant - per_guest * offset
        return Objective.of(rewards + Expression({left_out: -per_guest}, constant, tables))

    def _decode(self, values: Sequence[int]) -> Any:
        return self.unrolled.solution_of(name_seats(self.room, self.roster, self._guest_at(values)))

    def _encode(self, solution: Any) -> dict[int, int]:
        plan = self.unrolled.plan_of(solution)
        return self._decisions_in({self.room.index[seat]: self.roster.index[name] for seat, name in plan.items()})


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
