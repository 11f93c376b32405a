"""Posts each constraint of a core Model as the strongest propagator that the kernel has for it.

Variables go by their position in the Model, and sets of values are Python bit masks of ranks.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, combinations, product
from typing import NamedTuple

from seatwise.models.common.bits import members
from seatwise.models.core import (
    AllDifferent,
    Connected,
    Constraint,
    Count,
    Linear,
    Model,
    Relation,
    SymmetricRelation,
    Table,
    Variable,
)
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import INFINITY, NONE
from seatwise.solvers.search.degrees import filter_by_degree
from seatwise.solvers.search.value_index import ValueIndex
from seatwise.solvers.transform.cardinality import Cardinalities


class Propagator(NamedTuple):
    kind: int
    scope: Sequence[int]
    weights: Sequence[int]
    low: int = 0
    high: int = 0
    total: int = NONE
    value_set: int = NONE
    payload: int = NONE
    also_watches: Sequence[int] = ()


class Clique(NamedTuple):
    members: Sequence[int]
    offsets: Sequence[int]
    exempt: Sequence[int]  # by member: a place in `sets`, or NONE


class Posting:
    def __init__(self, model: Model, run: Run) -> None:
        self.model = model
        self.index = ValueIndex(model)
        self.domains = [self.index.mask(x.domain) for x in model.variables]
        self.arcs: list[dict[int, list[int]]] = [defaultdict(list) for _ in model.variables]  # relation: targets
        self.relations: list[Sequence[int]] = []  # partners by rank, for each direction of each relation
        self.cliques: list[Clique] = []
        self.propagators: list[Propagator] = []
        self.sets: dict[int, int] = {}  # each mask's first word in the kernel's `sets`
        self.numbers: list[int] = []
        self.permutation = NONE
        self.consistent = True
        self.directions: dict[int, tuple[int, int]] = {}
        self._payloads: dict[object, tuple[int, int]] = {}
        self._per_value: dict[tuple[Variable, ...], list[AllDifferent | Count]] = {}
        self._last_group: tuple[tuple[Variable, ...], list[AllDifferent | Count]] = ((), [])
        self._made_here: list[Relation] = []  # kept alive, since relations are told apart by id
        for number, constraint in enumerate(model.constraints):
            if number % 256 == 255 or len(constraint.scope) > 256:
                run.check()
            self._post(constraint)
        for variables, group in self._per_value.items():
            self._cardinality(variables, group)
        if self.permutation != NONE:
            filter_by_degree(self.domains, self.arcs, self.relations, self.propagators[self.permutation].scope)
        self.consistent &= all(self.domains)

    @property
    def is_small(self) -> bool:
        return self.index.words == 1 and len(self.domains) <= 64

    def _post(self, constraint: Constraint) -> None:
        if not constraint.scope:
            self.consistent &= constraint.holds(())
        elif isinstance(constraint, Table):
            self._table(constraint)
        elif isinstance(constraint, AllDifferent):
            self._all_different(constraint)
        elif isinstance(constraint, Linear):
            self._linear(constraint)
        elif isinstance(constraint, Connected):
            self._connected(constraint)
        elif isinstance(constraint, Count):
            if len(constraint.values) == 1 and constraint.variables:
                self._group(constraint.variables).append(constraint)
            else:
                self._count(constraint)
        else:
            raise Unsupported(f"the backtracker has no propagator for a {type(constraint).__name__} constraint")

    def _group(self, variables: tuple[Variable, ...]) -> list[AllDifferent | Count]:
        """The cardinality constraints on this scope. Such constraints tend to come in a row."""
        if variables != self._last_group[0]:
            self._last_group = variables, self._per_value.setdefault(variables, [])
        return self._last_group[1]

    def _set(self, values: Sequence[int]) -> int:
        return self.sets.setdefault(self.index.mask(values), len(self.sets) * self.index.words)

    def _payload(self, key: object, make: Callable[[], Iterable[int]]) -> tuple[int, int]:
        """The start and length in `numbers` of something that propagators share."""
        if key not in self._payloads:
            start = len(self.numbers)
            self.numbers += make()
            self._payloads[key] = start, len(self.numbers) - start
        return self._payloads[key]

    def _total(self, constraint: Count | Connected) -> int:
        return NONE if constraint.total is None else self.model.position[constraint.total.name]

    def _table(self, table: Table) -> None:
        if self._as_arcs(table):
            return
        scope, relation, index = self.model.positions(table.variables), table.relation, self.index
        if len(set(scope)) == 1:
            allowed = (value for value in table.variables[0].domain if (value,) * len(scope) in relation)
            self.domains[scope[0]] &= index.mask(tuple(allowed))
        else:
            firsts = tuple(map(scope.index, scope))  # a repeated variable takes one value in all its columns

            def rows() -> Iterable[int]:
                for row in relation:
                    found = [rank for rank in map(index.of, row) if rank is not None]
                    if len(found) == len(row) and all(row[i] == row[j] for i, j in enumerate(firsts)):
                        yield from found

            start, length = self._payload((id(relation), firsts), rows)
            self.propagators.append(Propagator(arrays.TABLE, scope, scope, high=length // len(scope), payload=start))

    def _as_arcs(self, table: Table) -> bool:
        """Post a table between two different variables as an arc each way. False for any other."""
        if len(table.variables) != 2:
            return False
        position, (one, other) = self.model.position, table.variables
        x, y = position[one.name], position[other.name]
        directions = x != y and (self.directions.get(id(table.relation)) or self._add_relation(table.relation))
        if directions:
            self.arcs[x][directions[0]].append(y)
            self.arcs[y][directions[1]].append(x)
        return bool(directions)

    def _add_relation(self, relation: Relation) -> tuple[int, int] | None:
        """The relation's two places in `relations`; None if it is too sparse to be worth a matrix of bits."""
        matrix = len(self.index.values) * self.index.words
        if not isinstance(relation, SymmetricRelation) and matrix > max(1024, 4 * len(relation)):
            return None
        right, left = relation.supports(self.index.values)
        first = len(self.relations)
        self.relations += [right] if right == left else [right, left]
        self.directions[id(relation)] = first, len(self.relations) - 1
        return self.directions[id(relation)]

    def _all_different(self, constraint: AllDifferent) -> None:
        scope, offsets, exempt = (self.model.positions(constraint.variables), constraint.shifts, constraint.exempt)
        if any(offsets) and (not self.index.gapless or len(set(scope)) < len(scope)):
            self._differ_in_pairs(constraint)
            return
        sets = {offset: self._set(tuple(value - offset for value in exempt)) for offset in set(offsets) if exempt}
        if len(set(scope)) < len(scope):  # with no offsets: a variable differs from itself only where exempt
            for x, times in Counter(scope).items():
                self.domains[x] &= self.index.mask(exempt) if times > 1 else -1
        self.cliques.append(Clique(scope, offsets, [sets.get(offset, NONE) for offset in offsets]))
        if any(offsets):
            return
        if exempt:
            self._group(constraint.variables).append(constraint)
        elif len(scope) > 2:
            values = 0
            for x in scope:
                values |= self.domains[x]
            if self.permutation == NONE and values.bit_count() == len(scope):
                self.permutation = len(self.propagators)
            self.propagators.append(Propagator(arrays.PIGEONHOLE, scope, scope))

    def _differ_in_pairs(self, constraint: AllDifferent) -> None:
        exempt = constraint.exempt
        for (x, a), (y, b) in combinations(zip(constraint.variables, constraint.shifts, strict=True), 2):
            if exempt:
                rows = ((u, v) for u, v in product(x.domain, y.domain) if u + a != v + b or u + a in exempt)
                self._made_here.append(Relation(rows))
                self._table(Table(variables=(x, y), relation=self._made_here[-1]))
            else:
                self._sum(zip(self.model.positions((x, y)), (1, -1), strict=True), "!=", b - a)

    def _linear(self, linear: Linear) -> None:
        terms = zip(self.model.positions(linear.variables), linear.coefficients, strict=True)
        self._sum(terms, linear.comparison, linear.constant)

    def _sum(self, terms: Iterable[tuple[int, int]], comparison: str, constant: int) -> None:
        merged: dict[int, int] = defaultdict(int)
        for x, coefficient in terms:
            merged[x] += coefficient
        scope = [x for x in merged if merged[x]]
        kind = arrays.NOT_EQUAL if comparison == "!=" else arrays.LINEAR
        low = -INFINITY if comparison == "<=" else constant
        high = INFINITY if comparison == ">=" else constant
        self.propagators.append(Propagator(kind, scope, [merged[x] for x in scope], low, high))

    def _count(self, count: Count) -> None:
        times = Counter(self.model.positions(count.variables))
        if count.max == 0 and count.min <= 0 and count.total is None:
            for x in times:
                self.domains[x] &= ~self.index.mask(count.values)
            return
        scope, weights, values = list(times), list(times.values()), self._set(count.values)
        self.propagators.append(
            Propagator(arrays.COUNT, scope, weights, count.min, count.most, self._total(count), values)
        )

    def _cardinality(self, variables: tuple[Variable, ...], group: list[AllDifferent | Count]) -> None:
        """Counts of single values over one scope prune more as one global cardinality propagator."""
        counts = [c for c in group if isinstance(c, Count)]
        alone = len(group) == 1 or not counts
        for count in counts:
            if alone or count.total is not None or self.index.of(count.values[0]) is None:
                self._count(count)
        if alone:
            return
        values = self.index.values
        bounds = Cardinalities(len(variables), values, group)
        total_of = {count.values[0]: self._total(count) for count in sorted(counts, key=self._total)}
        rows = [(bounds.least[value], bounds.most[value], total_of.get(value, NONE)) for value in values]
        start, _ = self._payload(id(group), lambda: chain.from_iterable(rows))
        scope, weights = zip(*Counter(self.model.positions(variables)).most_common(), strict=True)
        totals = [total for _, _, total in rows if total != NONE]
        self.propagators.append(Propagator(arrays.CARDINALITY, scope, weights, payload=start, also_watches=totals))

    def _connected(self, connected: Connected) -> None:
        scope = self.model.positions(connected.variables)

        def graph() -> Iterable[int]:
            neighbours = [members(mask) for mask in connected.neighbours]
            return chain(accumulate(map(len, neighbours), initial=len(scope) + 1), *neighbours)

        start, _ = self._payload((id(connected.edges), len(scope)), graph)
        total, values = self._total(connected), self._set(connected.values)
        self.propagators.append(Propagator(arrays.CONNECTED, scope, scope, 0, connected.max, total, values, start))
