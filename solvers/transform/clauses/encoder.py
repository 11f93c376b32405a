"""The five primitive constraints and an objective as clauses. All else reaches them decomposed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from seatwise.models.common.bits import members
from seatwise.models.core import (
    AllDifferent,
    Connected,
    Constraint,
    CostTable,
    Count,
    Linear,
    Model,
    Objective,
    Relation,
    Table,
    Variable,
)
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.cardinality import Cardinalities, is_cardinality
from seatwise.solvers.transform.clauses import blocks
from seatwise.solvers.transform.clauses.cnf import FALSE, MOST_LITERALS, TRUE, Cnf, Literal, too_large
from seatwise.solvers.transform.clauses.integers import Assignment, Binary, Direct, Integer
from seatwise.solvers.transform.clauses.sums import Addend, negated, within

MOST_DIRECT = 256  # values in a range; or as many as there are variables, so that any permutation is direct
LITERALS_PER_VALUE = 10  # what a ladder takes
FEW_CONFLICTS = 8  # a value with this many supports for each conflict has its conflicts listed instead


def _is_wide(x: Variable, model: Model) -> bool:
    return isinstance(x.domain, range) and len(x.domain) > max(MOST_DIRECT, len(model.variables))


class Encoder:
    """The formula has exactly one solution for each of the Model's."""

    def __init__(self, model: Model, run: Run) -> None:
        self.cnf = Cnf(run)
        wide = {x.name for x in model.variables if _is_wide(x, model)}
        if LITERALS_PER_VALUE * sum(len(x.domain) for x in model.variables if x.name not in wide) > MOST_LITERALS:
            raise too_large()
        self.integers: dict[str, Integer] = {
            x.name: Binary(self.cnf, range(x.domain[0], x.domain[-1] + 1))
            if x.name in wide
            else Direct(self.cnf, x.domain)
            for x in model.variables
        }
        self._wide = wide
        if not all(x.domain for x in model.variables):
            return  # the formula has no solution already
        cardinalities: dict[tuple[Variable, ...], list[AllDifferent | Count]] = defaultdict(list)
        for constraint in model.constraints:
            run.check()
            if is_cardinality(constraint) and self._are_direct(constraint.variables):
                cardinalities[constraint.variables].append(constraint)
            else:
                self._post(constraint)
        for scope, constraints in cardinalities.items():
            self._cardinalities(scope, constraints)

    def values(self, assignment: Assignment) -> list[int]:
        return [integer.read(assignment) for integer in self.integers.values()]

    def exclude(self, values: Sequence[int]) -> None:
        self.cnf.add(*(-x.equals(value) for x, value in zip(self.integers.values(), values, strict=True)))

    def loss(self, gain: Objective) -> list[Addend]:
        """Addends whose sum is the negative of the gain."""
        tables = [self._costs(table) for table in gain.tables if table.weight]
        return negated([{gain.constant: TRUE}, *self._weighted(gain.variables, gain.coefficients), *tables])

    def _are_direct(self, variables: Iterable[Variable]) -> bool:
        return not any(x.name in self._wide for x in variables)

    def _of(self, variables: Iterable[Variable]) -> list[Integer]:
        return [self.integers[x.name] for x in variables]

    def _weighted(self, variables: Iterable[Variable], coefficients: Iterable[int]) -> list[Addend]:
        return [addend for x, c in zip(self._of(variables), coefficients, strict=True) for addend in x.times(c)]

    def _post(self, constraint: Constraint) -> None:
        match constraint:
            case AllDifferent() if self._are_direct(constraint.variables):
                self._all_different(constraint)
            case AllDifferent():
                self._pairwise_different(constraint)
            case Count():
                inside = [x.among(constraint.values) for x in self._of(constraint.variables)]
                self._count(inside, constraint.min, constraint.most, constraint.total)
            case Linear():
                addends, constant = self._weighted(constraint.variables, constraint.coefficients), constraint.constant
                low, high = (None if constraint.comparison == open_end else constant for open_end in ("<=", ">="))
                lies_within = within(self.cnf, addends, low, high)
                self.cnf.add(-lies_within if constraint.comparison == "!=" else lies_within)
            case Table() if len(constraint.variables) == 2 and self._are_direct(constraint.variables):
                self._binary_table(*constraint.variables, constraint.relation)
            case Table():
                self._table(constraint)
            case Connected():
                self._connected(constraint)
            case _:
                raise Unsupported(f"there are no clauses for {constraint.in_brief()}")

    def _count(self, literals: Sequence[Literal], least: int, most: int, total: Variable | None = None) -> None:
        """From `least` to `most` of the literals are true, and `total` is how many."""
        bits = [{0: -literal, 1: literal} for literal in literals if literal != FALSE]
        if total is not None:
            number = self.integers[total.name]
            self.cnf.add(number.among(range(least, most + 1)))
            self.cnf.add(within(self.cnf, [*bits, *number.times(-1)], 0, 0))
            return
        if least == 1:
            self.cnf.add(*literals)
        if most == 1:
            self.cnf.at_most_one([bit[1] for bit in bits])
        self.cnf.add(within(self.cnf, bits, None if least == 1 else least, None if most == 1 else most))

    def _cardinalities(self, scope: Sequence[Variable], constraints: Iterable[AllDifferent | Count]) -> None:
        """Taken together they imply more, as that in a permutation every value occurs. No short proof shows that."""
        holders = self._holders(scope, [0] * len(scope))
        bounds = Cardinalities(len(scope), holders, constraints)
        bounds.tighten()
        for value in sorted(bounds.most):
            self._count(holders[value], bounds.least[value], bounds.most[value])

    def _holders(self, scope: Sequence[Variable], shifts: Iterable[int]) -> dict[int, list[Literal]]:
        """For each value, whether each variable that can takes it, once shifted."""
        holders = defaultdict(list)
        for x, integer, shift in zip(scope, self._of(scope), shifts, strict=True):
            for value in x.domain:
                holders[value + shift].append(integer.equals(value))
        return holders

    def _all_different(self, constraint: AllDifferent) -> None:
        for value, literals in self._holders(constraint.variables, constraint.shifts).items():
            if value not in constraint.exempt:
                self.cnf.at_most_one(literals)

    def _pairwise_different(self, constraint: AllDifferent) -> None:
        terms = zip(self._of(constraint.variables), constraint.shifts, strict=True)
        for (x, x_shift), (y, y_shift) in combinations(terms, 2):
            equal = within(self.cnf, [*x.times(1), *y.times(-1)], y_shift - x_shift, y_shift - x_shift)
            self.cnf.add(-equal, *(x.equals(value - x_shift) for value in constraint.exempt))

    def _binary_table(self, x: Variable, y: Variable, relation: Relation) -> None:
        """Each value needs one of its supports, so that unit propagation keeps arc consistency."""
        values = x.domain if x.domain == y.domain else sorted({*x.domain, *y.domain})
        sides = [[integer.equals(value) for value in values] for integer in self._of((x, y))]
        for own, others, supports in zip(sides, sides[::-1], relation.supports(values), strict=True):
            present = sum(1 << place for place, literal in enumerate(others) if literal != FALSE)
            for literal, partners in zip(own, supports, strict=True):
                conflicts = present & ~partners
                if FEW_CONFLICTS * conflicts.bit_count() > (present & partners).bit_count():
                    self.cnf.add(-literal, *(others[place] for place in members(partners)))
                else:
                    for place in members(conflicts):
                        self.cnf.add(-literal, -others[place])

    def _rows(self, scope: Sequence[Variable], rows: Iterable[Sequence[int]]) -> Iterator[Literal]:
        """Whether the variables form each row."""
        integers = self._of(scope)
        return (self.cnf.all_of(x.equals(value) for x, value in zip(integers, row, strict=True)) for row in rows)

    def _table(self, table: Table) -> None:
        chosen = list(self._rows(table.variables, table.relation))
        self.cnf.add(*chosen)
        for column, x in enumerate(self._of(table.variables)):
            if isinstance(x, Direct):
                supports = defaultdict(list)
                for row, literal in zip(table.relation, chosen, strict=True):
                    supports[row[column]].append(literal)
                for value, literal in x.literals.items():
                    self.cnf.add(-literal, *supports[value])

    def _connected(self, constraint: Connected) -> None:
        inside = [x.among(constraint.values) for x in self._of(constraint.variables)]
        neighbours = list(map(members, constraint.neighbours))
        self._count(inside, 0, constraint.max)
        if constraint.total is None:
            blocks.require_one_block(self.cnf, inside, neighbours, constraint.max)
        else:
            self._count(blocks.leaders(self.cnf, inside, neighbours, constraint.max), 0, len(inside), constraint.total)

    def _costs(self, table: CostTable) -> Addend:
        rows = sorted(row for row, cost in table.costs.items() if cost)
        by_cost = defaultdict(list)
        for row, literal in zip(rows, self._rows(table.variables, rows), strict=True):
            if literal != FALSE:
                by_cost[table.weight * table.costs[row]].append(literal)
        addend = {cost: self.cnf.any_of(literals) for cost, literals in by_cost.items()}
        return {0: -self.cnf.any_of(addend.values()), **addend}
