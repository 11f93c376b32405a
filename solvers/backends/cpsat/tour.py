"""A scored ring or bench as a travelling salesman's tour through the guests.

With a Boolean per seat and guest, the relaxation says next to nothing about who ends up beside whom;
with a Boolean per pair of guests and a circuit through them, it is nearly tight.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from seatwise.models.core import CostTable, Table
from seatwise.solvers.backends.cpsat.encoding import Encoding
from seatwise.solvers.backends.cpsat.objective import is_symmetric
from seatwise.solvers.backends.cpsat.variables import Scope
from seatwise.solvers.transform.cardinality import is_cardinality

MOST_STOPS = 300
MOST_LINKED_STOPS = 50  # tying the tour to the seats takes the cube of this in clauses


class Tour:
    """The variables of `line` hold the values of `stops` in some order; a bench's ends meet at a depot."""

    def __init__(self, encoding: Encoding, tables: list[CostTable], scope: Scope, line: list[int]) -> None:
        self.encoding, self.tables, self.scope, self.line = encoding, tables, scope, line
        self.ring = len(tables) == len(line)
        self.stops = [value for value, times in encoding.cardinalities[scope].most.items() for _ in range(times)]
        self.depot = len(self.stops)
        self.rules = self._rules_on_every_edge()
        self.arcs: dict[tuple[int, int], int] = {}

    @classmethod
    def of(cls, encoding: Encoding, tables: list[CostTable]) -> "Tour | None":
        """The tour, if the tables join variables in one ring or line, and each value's count is known."""
        line = _line([encoding.scope(table.variables) for table in tables])
        if not 3 <= len(line) <= MOST_STOPS or len({table.weight for table in tables}) > 1:
            return None
        for scope, bounds in encoding.cardinalities.items():
            known = bounds.least == bounds.most and sum(bounds.most.values()) == len(line)
            if known and sorted(scope) == sorted(line) and is_symmetric(tables[0].costs):
                return cls(encoding, tables, scope, line)
        return None

    @property
    def is_short(self) -> bool:
        return len(self.stops) <= MOST_LINKED_STOPS

    def is_whole_model(self) -> bool:
        """Whether no constraint tells one variable from another, so that the tour alone is a solution."""
        encoding, model = self.encoding, self.encoding.model
        rules = {id(table) for table in self.rules}
        return (
            len(model.variables) == len(self.line)
            and all(set(self.stops).issubset(variable.domain) for variable in model.variables)
            and all(
                id(c) in rules or (is_cardinality(c) and encoding.scope(c.variables) == self.scope)
                for c in model.constraints
            )
        )

    def post(self) -> Iterator[tuple[int, int]]:
        """Add the circuit, and give the terms of its gain."""
        formula, stops = self.encoding.formula, self.stops
        self.encoding.run.method = "circuit"
        relations = list({id(table.relation): table.relation for table in self.rules}.values())
        costs, weight = self.tables[0].costs, self.tables[0].weight
        for a, b in permutations(range(len(stops)), 2):
            if all((stops[a], stops[b]) in relation for relation in relations):
                self.arcs[a, b] = formula.boolean()
                yield self.arcs[a, b], weight * costs.get((stops[a], stops[b]), 0)
        for stop in () if self.ring else range(len(stops)):
            self.arcs[self.depot, stop], self.arcs[stop, self.depot] = formula.boolean(), formula.boolean()
        if len({tail for tail, _ in self.arcs}) < len(stops) + (not self.ring):
            formula.clause([])  # the circuit would ignore a stop that has no arcs
        else:
            formula.circuit(self.arcs)

    def link(self) -> None:
        """Make the variables follow the tour."""
        formula, stops = self.encoding.formula, range(len(self.stops))
        at = [[formula.boolean() for _ in stops] for _ in self.line]
        for choices in (*at, *zip(*at, strict=True)):
            formula.exactly_one(choices)
        for x, here in zip(self.line, at, strict=True):
            for value in set(self.stops):
                copies = (here[stop] for stop in stops if self.stops[stop] == value)
                formula.exactly_one([~self.encoding.variables[x].equals(value), *copies])
        for here, there in pairwise([*at, at[0]] if self.ring else at):
            for a, b in permutations(stops, 2):
                if (a, b) in self.arcs:
                    formula.clause([~here[a], ~there[b], self.arcs[a, b]])
                    formula.clause([~here[a], ~self.arcs[a, b], there[b]])
        for stop in () if self.ring else stops:
            formula.exactly_one([~at[0][stop], self.arcs[self.depot, stop]])
            formula.exactly_one([~at[-1][stop], self.arcs[stop, self.depot]])

    def read(self, solution: Sequence[int]) -> list[int]:
        after = {a: b for (a, b), literal in self.arcs.items() if solution[literal]}
        values, stop = [0] * len(self.line), 0 if self.ring else after[self.depot]
        for x in self.line:
            values[x], stop = self.stops[stop], after[stop]
        return values

    def _rules_on_every_edge(self) -> list[Table]:
        """The tables whose relation is symmetric, and holds along the whole line and nowhere else."""
        scope = self.encoding.scope
        edges = {frozenset(scope(table.variables)) for table in self.tables}
        return [
            table
            for tables in self.encoding.sharing_relations()
            if {frozenset(scope(table.variables)) for table in tables} == edges
            and all((b, a) in tables[0].relation for a, b in tables[0].relation)
            for table in tables
        ]


def _line(edges: list[Scope]) -> list[int]:
    """The vertices in order, if the edges form one path or one cycle; else none."""
    neighbours = defaultdict(set)
    for a, b in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    degrees = [len(others - {vertex}) for vertex, others in neighbours.items()]
    if max(degrees) > 2 or sum(degrees) != 2 * len(edges):
        return []
    line = [min(neighbours, key=lambda vertex: len(neighbours[vertex]))]
    while onward := neighbours[line[-1]].difference(line[:1], line[-2:]):
        line.append(min(onward))
    return line if len(line) == len(neighbours) else []
