"""A Model taken apart: what it says of one variable, of two, and of more."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import AllDifferent, Constraint, Count, Model, Relation, Table
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.automorphisms import ColouredGraph
from seatwise.solvers.transform.cardinality import Cardinalities, is_cardinality_over

MOST_VALUES = 1024  # of one variable
MOST_CHOICES = 500_000  # of all the variables together

Supports = tuple[int, ...]  # for each choice of one variable, the choices of another that go with it


class TooWide(Exception):
    """The Model is too large for a way of counting to be worth setting up."""


@dataclass(frozen=True)
class Network:
    """Variables go by position. A choice is a position in a domain, and a set of choices is a bit mask."""

    domains: Sequence[Sequence[int]]
    choices: Sequence[int]  # those that constraints on the variable alone leave open
    tables: Sequence[dict[int, Supports]]  # by variable, then by neighbour
    others: Sequence[tuple[Constraint, list[int]]]  # each with its scope

    @classmethod
    def of(cls, model: Model, run: Run) -> "Network":
        domains = [variable.domain for variable in model.variables]
        if sum(map(len, domains)) > MOST_CHOICES or any(len(domain) > MOST_VALUES for domain in domains):
            raise TooWide
        reader = _Reader(domains or [(0,)])  # a lone variable of one value changes no count
        for constraint in model.constraints:
            run.check()
            reader.read(constraint, model.positions(constraint.scope))
        return cls(reader.domains, reader.choices, reader.tables, reader.others)

    def __len__(self) -> int:
        return len(self.domains)

    def narrowed(self, variables: Sequence[int], choices: int) -> "Network":
        kept = list(self.choices)
        for variable in variables:
            kept[variable] &= choices
        return replace(self, choices=kept)

    @cached_property
    def cardinalities(self) -> list[int] | None:
        """How often each value occurs, if that is fixed and is all that the wider constraints say."""
        everything = range(len(self))
        if len(self._cardinality_constraints(everything)) < len(self.others):
            return None
        return self.cardinalities_of(everything)

    def cardinalities_of(self, variables: Sequence[int]) -> list[int] | None:
        """How often each value occurs among these variables, given in ascending order, if that is fixed."""
        domain = self.domains[variables[0]]
        if any(self.domains[variable] != domain for variable in variables):
            return None
        return Cardinalities(len(variables), domain, self._cardinality_constraints(variables)).fixed()

    def _cardinality_constraints(self, variables: Sequence[int]) -> list[AllDifferent | Count]:
        """Those whose scope is exactly these variables."""
        return [
            constraint
            for constraint, scope in self.others
            if len(scope) == len(variables)
            and sorted(scope) == list(variables)
            and is_cardinality_over(constraint, self.domains[scope[0]])
        ]

    @cached_property
    def singles(self) -> list[int]:
        """The values that occur exactly once, those with the most partners first."""
        tables = {supports for table in self.tables for supports in table.values()}
        once = (value for value, number in enumerate(self.cardinalities or ()) if number == 1)
        return sorted(once, key=lambda value: -sum(supports[value].bit_count() for supports in tables))

    def orbits(self) -> list[list[int]]:
        """For a network with fixed cardinalities: the classes of variables that its symmetries exchange."""
        edges: dict[Supports, list[tuple[int, int]]] = {}
        for a, table in enumerate(self.tables):
            for b, supports in table.items():
                if supports != self.tables[b][a]:  # an undirected graph cannot say which end is which
                    return [[variable] for variable in range(len(self))]
                edges.setdefault(supports, []).append((a, b))
        return ColouredGraph(self.choices, *edges.values()).orbits


class _Reader:
    def __init__(self, domains: Sequence[Sequence[int]]) -> None:
        self.domains = domains
        self.choices = [(1 << len(domain)) - 1 for domain in domains]
        self.tables: list[dict[int, Supports]] = [{} for _ in domains]
        self.others: list[tuple[Constraint, list[int]]] = []
        self._tabulated: dict[object, tuple[Supports, Supports] | None] = {}

    def read(self, constraint: Constraint, scope: list[int]) -> None:
        if len(set(scope)) <= 1:
            variable = scope[0] if scope else 0
            self._keep(variable, [constraint.holds([v] * len(scope)) for v in self.domains[variable]])
        elif isinstance(constraint, Table) and len(scope) == 2:
            self._join(scope[0], scope[1], constraint.relation)
        elif isinstance(constraint, Count):
            self._count(constraint, scope)
        else:
            self.others.append((constraint, scope))  # of any kind: each way of counting says which it takes

    def _keep(self, variable: int, verdicts: Sequence[bool]) -> None:
        self.choices[variable] &= mask_of(choice for choice, kept in enumerate(verdicts) if kept)

    def _count(self, count: Count, scope: list[int]) -> None:
        if count.total is not None:
            self._keep(scope[-1], [count.min <= total <= count.most for total in count.total.domain])
            self.others.append((count, scope))
        elif count.min <= 0 == count.most:
            for variable in scope:
                self._keep(variable, [value not in count.values for value in self.domains[variable]])
        elif count.min > 0 or count.most < len(scope):
            self.others.append((count, scope))

    def _join(self, a: int, b: int, relation: Relation) -> None:
        key = id(relation), self.domains[a], self.domains[b]
        if key not in self._tabulated:
            self._tabulated[key] = _tabulate(relation, self.domains[a], self.domains[b])
        for (one, other), supports in zip(((a, b), (b, a)), self._tabulated[key] or (), strict=False):
            if earlier := self.tables[one].get(other):
                supports = tuple(map(int.__and__, supports, earlier))
            self.tables[one][other] = supports


def _tabulate(relation: Relation, left: Sequence[int], right: Sequence[int]) -> tuple[Supports, Supports] | None:
    """The supports in both directions, or None if the relation forbids nothing."""
    if left == right:
        forward, backward = map(list, relation.supports(left))
    else:
        forward = [mask_of(j for j, b in enumerate(right) if (a, b) in relation) for a in left]
        backward = [0] * len(right)
        for i, partners in enumerate(forward):
            for j in members(partners):
                backward[j] |= 1 << i
    everything = (1 << len(right)) - 1
    return None if all(partners == everything for partners in forward) else (tuple(forward), tuple(backward))
