"""Writing a core Model as a CPMpy model. Importing this module needs CPMpy.

The Model is flattened first, so every function always has a value and stands alone in an equation. That leaves
nothing to the points on which the two languages differ: partial functions, and the rounding of negative numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any, cast

import cpmpy
from cpmpy.transformations.get_variables import get_variables

from seatwise.models.common.errors import quote
from seatwise.models.core import AllDifferent, Connected, Constraint, CostTable, Count, Linear, Model, Table, Variable
from seatwise.models.core.constraints.circuit import Circuit
from seatwise.models.core.constraints.definition import Definition, Enforced, Reified
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.linear import COMPARISONS, magnitude
from seatwise.models.core.constraints.order import Increasing, LexLess
from seatwise.models.core.constraints.regular import Regular
from seatwise.models.core.constraints.scheduling import Cumulative, NoOverlap
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.aggregates import Distinct, Maximum, Minimum
from seatwise.models.core.functions.arithmetic import Absolute, Product
from seatwise.models.core.functions.choices import Element
from seatwise.models.core.functions.division import Division, Quotient, Remainder
from seatwise.models.core.objective import Objective
from seatwise.models.core.terms import Node, Term, bounds_of
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.decompose import decompose

RESERVED = ("IV", "BV")  # CPMpy's own variables begin so
DENSE = 4  # a cost table with an entry for one in so many combinations of values becomes an array

Takes = Callable[[Constraint], bool]

_FUNCTIONS: dict[type, Any] = {
    Absolute: lambda operands: cpmpy.Abs(*operands),
    Distinct: cpmpy.NValue,
    Element: lambda operands: cpmpy.Element(operands[:-1], operands[-1]),
    Maximum: cpmpy.Maximum,
    Minimum: cpmpy.Minimum,
    Product: lambda operands: operands[0] * operands[1],
    Quotient: lambda operands: operands[0] // operands[1],
    Remainder: lambda operands: operands[0] % operands[1],
}
NATIVE = frozenset(
    {*_FUNCTIONS, Circuit, Cumulative, Enforced, Increasing, Inverse, LexLess, NoOverlap, Regular, Reified}
)


class CpmpyWriter:
    """`variables` are CPMpy's for those of the Model, in order. With `numbered`, their names are safe in any solver.

    A global constraint that `takes` refuses is decomposed.
    """

    def __init__(self, model: Model, takes: Takes = lambda _: True, *, numbered: bool = False) -> None:
        self.largest = 0  # no number, variable or sum gets further from 0
        self.gain: Any = None  # what is to be maximised, less its constant
        self.variables: list[Any] = []
        self.constraints: list[Any] = []
        if not all(x.domain for x in model.variables):
            self.constraints.append(cpmpy.BoolVal(False))
            return
        flat = decompose(model, NATIVE, Run(), table_rows=0)
        variables, constraints = _with_counterparts(flat, takes)
        self._named: dict[str, Any] = {}
        self._in_hand: set[str] = set()
        self._links: list[Any] = []
        taken = {x.name for x in variables}
        for number, x in enumerate(variables):
            self._declare(x, f"x{number}" if numbered else _allowed(x.name, taken))
        for constraint in constraints:
            self.constraints += [cpmpy.BoolVal(c) if isinstance(c, bool) else c for c in self._written(constraint)]
        self.constant = 0 if flat.gain is None else flat.gain.constant
        if flat.gain is not None:
            self.gain = self._gain(flat.gain)
        self.variables = [self._named[x.name] for x in model.variables]
        self.constraints += self._links
        # CPMpy knows only the variables that its constraints mention.
        mentioned = {x.name for x in get_variables(self.constraints)}
        self.constraints += [x >= x.lb for x in self._named.values() if x.name not in mentioned]

    def _declare(self, x: Variable, name: str) -> None:
        low, high = bounds_of(x)
        self._note(low, high)
        self._named[x.name] = made = (
            cpmpy.boolvar(name=name) if (low, high) == (0, 1) else cpmpy.intvar(low, high, name=name)
        )
        if len(x.domain) <= high - low:
            self.constraints.append(cpmpy.InDomain(made, list(x.domain)))

    def _note(self, *numbers: int) -> None:
        self.largest = max(self.largest, *map(abs, numbers))

    def _of(self, terms: Sequence[Term]) -> list[Any]:
        """As integer variables: not every solver takes a number or a Boolean wherever it takes one of those."""
        self._note(0, *(term for term in terms if isinstance(term, int)))
        return [cpmpy.intvar(t, t) if isinstance(t, int) else self._integer(cast(Variable, t)) for t in terms]

    def _integer(self, x: Variable) -> Any:
        """A copy if the constraint in hand has had it before: Choco loses solutions where a variable repeats."""
        made = self._named[x.name]
        if made.is_bool() or x.name in self._in_hand:
            copy = cpmpy.intvar(made.lb, made.ub)
            self._links.append((copy == 1) == made if made.is_bool() else copy == made)
            return copy
        self._in_hand.add(x.name)
        return made

    def _fixed(self, variables: Sequence[Variable]) -> list[Any]:
        """The reverse, for solvers that take only a fixed duration, demand or capacity."""
        return [x.domain[0] if len(x.domain) == 1 else self._integer(x) for x in variables]

    def _written(self, constraint: Constraint) -> Iterator[Any]:
        self._in_hand.clear()
        match constraint:
            case Linear():
                yield self._linear(constraint)
            case Reified():
                yield (self._named[cast(Variable, constraint.result).name] == 1) == self._linear(constraint.linear)
            case Enforced():
                yield cpmpy.any([*(self._linear(c.opposite) for c in constraint.when), self._linear(constraint.linear)])
            case Definition(term=Node() as function):
                result, *operands = self._of([constraint.result, *function.operands])
                yield (value := _FUNCTIONS[type(function)](operands)) == result
                self._note(*value.get_bounds())
            case AllDifferent():
                yield self._all_different(constraint)
            case Table():
                yield self._table(constraint)
            case Count():
                yield from self._count(constraint)
            case Circuit():
                yield cpmpy.Circuit(self._of(constraint.successors))
                yield from self._positions(constraint.successors)
            case Inverse():
                yield cpmpy.Inverse(self._of(constraint.forward), self._of(constraint.backward))
                yield from (*self._positions(constraint.forward), *self._positions(constraint.backward))
            case Regular():
                moves, accepting = constraint.automaton
                self._note(*(value for _, value in moves))
                transitions = [(state, value, after) for (state, value), after in moves.items()]
                yield cpmpy.Regular(self._of(constraint.variables), transitions, 0, list(accepting))
            case Increasing():
                yield (cpmpy.IncreasingStrict if constraint.strict else cpmpy.Increasing)(
                    self._of(constraint.variables)
                )
            case LexLess():
                lists = self._of(constraint.lesser), self._of(constraint.greater)
                yield (cpmpy.LexLess if constraint.strict else cpmpy.LexLessEq)(*lists)
            case NoOverlap() | Cumulative():
                yield from self._tasks(constraint)
            case _:
                raise Unsupported(f"CPMpy has no counterpart of {quote(constraint)}")

    def _linear(self, linear: Linear) -> Any:
        self._note(magnitude(linear.variables, linear.coefficients) + abs(linear.constant), *linear.coefficients)
        if not any(linear.coefficients):
            return cpmpy.BoolVal(linear.holds([0] * len(linear.variables)))
        return COMPARISONS[linear.comparison](self._sum(linear.variables, linear.coefficients), linear.constant)

    def _sum(self, variables: Sequence[Variable], coefficients: Sequence[int]) -> Any:
        weighted = zip((self._named[x.name] for x in variables), coefficients, strict=True)
        addends = [x if weight == 1 else weight * x for x, weight in weighted if weight]
        return addends[0] if len(addends) == 1 else cpmpy.sum(addends)

    def _positions(self, variables: Sequence[Variable]) -> Iterator[Any]:
        for x in (self._named[own.name] for own in variables):
            yield from [x >= 0, x < len(variables)] if x.lb < 0 or x.ub >= len(variables) else []

    def _all_different(self, constraint: AllDifferent) -> Any:
        shifted = zip(self._of(constraint.variables), constraint.shifts, strict=True)
        items = [x + shift if shift else x for x, shift in shifted]
        ends = [end for item in items for end in item.get_bounds()]
        self._note(*ends)
        low, high = min(ends), max(ends)
        exempt = [value for value in constraint.exempt if low <= value <= high]
        return cpmpy.AllDifferentExceptN(items, exempt) if exempt else cpmpy.AllDifferent(items)

    def _table(self, table: Table) -> Any:
        """A dense one is told by the rows that it forbids."""
        domains, items = [x.domain for x in table.variables], self._of(table.variables)
        if len(domains) == 2 and len(domains[0]) * len(domains[1]) < 2 * len(table.relation):
            forbidden = [list(row) for row in product(*domains) if row not in table.relation]
            return cpmpy.NegativeTable(items, forbidden) if forbidden else True
        rows = [list(row) for row in table.relation if all(v in own for v, own in zip(row, domains, strict=True))]
        return cpmpy.Table(items, rows) if rows else False

    def _count(self, count: Count) -> Iterator[Any]:
        items = self._of(count.variables)
        low, high = min(x.lb for x in items), max(x.ub for x in items)
        values = [value for value in count.values if low <= value <= high]
        if count.min > count.most:
            yield False
            return
        found = cpmpy.Count(items, values[0]) if len(values) == 1 else cpmpy.Among(items, values) if values else 0
        if count.total is not None:
            (total,) = self._of([count.total])
            yield total == found
            found = total
        if count.min == count.most:
            yield found == count.min
            return
        if count.min > 0:
            yield found >= count.min
        if count.most < len(items):
            yield found <= count.most

    def _tasks(self, tasks: NoOverlap | Cumulative) -> Iterator[Any]:
        """Its solvers differ on a task that takes no time, so such a task is absent."""
        starts, durations, present = self._of(tasks.starts), self._fixed(tasks.durations), []
        span = 2 * max(max(-x.lb, x.ub) for x in starts) + sum(x.domain[-1] for x in tasks.durations)
        self._note(span)
        if any(x.domain[0] <= 0 for x in tasks.durations):
            present = [cpmpy.boolvar() for _ in starts]
            yield from (flag == (self._named[x.name] > 0) for flag, x in zip(present, tasks.durations, strict=True))
            durations = [
                x.domain[-1] if len(x.domain) == 2 and x.domain[0] <= 0 else duration
                for x, duration in zip(tasks.durations, durations, strict=True)
            ]
        optional = {"is_present": present} if present else {}
        if isinstance(tasks, NoOverlap):
            yield (cpmpy.NoOverlapOptional if present else cpmpy.NoOverlap)(starts, durations, **optional)
            return
        self._note(sum(x.domain[-1] for x in tasks.demands))
        (capacity,), demands = self._fixed([tasks.capacity]), self._fixed(tasks.demands)
        yield capacity >= 0
        kind = cpmpy.CumulativeOptional if present else cpmpy.Cumulative
        yield kind(starts, durations, demand=demands, capacity=capacity, **optional)

    def _gain(self, gain: Objective) -> Any:
        self._note(gain.magnitude, *gain.coefficients)
        addends = [addend for table in gain.tables for addend in self._costs(table)]
        if any(gain.coefficients):
            addends.append(self._sum(gain.variables, gain.coefficients))
        return cpmpy.sum(addends) if addends else cpmpy.intvar(0, 0)

    def _costs(self, table: CostTable) -> list[Any]:
        self._in_hand.clear()
        items = self._of(table.variables)
        spans = [range(x.lb, x.ub + 1) for x in items]
        costs = {
            row: table.weight * cost
            for row, cost in table.costs.items()
            if table.weight * cost and all(value in span for value, span in zip(row, spans, strict=True))
        }
        width = len(spans[1]) if len(spans) == 2 else 1
        if len(spans[0]) * width > DENSE * len(costs):
            self._note(sum(map(abs, costs.values())))
            return [c * cpmpy.all([x == v for x, v in zip(items, row, strict=True)]) for row, c in costs.items()]
        index = (items[0] - items[0].lb) * width + (items[1] - items[1].lb if len(items) == 2 else 0)
        self._note(width * max(-items[0].lb, items[0].ub))
        return [cpmpy.Element([costs.get(row, 0) for row in product(*spans)], index)]


def write_cpmpy(model: Model) -> Any:
    writer = CpmpyWriter(model)
    written = cpmpy.Model(writer.constraints)
    if writer.gain is not None:
        gain = writer.gain + writer.constant
        written.objective(gain if model.sense > 0 else -gain, minimize=model.sense < 0)
    return written


def _with_counterparts(flat: Model, takes: Takes) -> tuple[Sequence[Variable], list[Constraint]]:
    """Its variables and constraints, once those that CPMpy would read otherwise are decomposed too."""
    kept: list[Constraint] = []
    while True:
        others: list[Any] = []
        for constraint in flat.constraints:
            if _has_counterpart(constraint) and takes(constraint):
                kept.append(constraint)
            else:
                others += constraint.decompose(list(map(Expression.of, constraint.operands)))
        if not others:
            return flat.variables, kept
        flat = decompose(Model(variables=flat.variables, constraints=others), NATIVE, Run(), table_rows=0)


def _has_counterpart(constraint: Constraint) -> bool:
    match constraint:
        case Linear() | Reified() | Enforced():
            return True
        case Definition(term=Division() as division):  # CPMpy rounds toward zero
            return bounds_of(division.left)[0] >= 0 and bounds_of(division.right)[0] > 0
        case Definition():
            return True
        case Connected():
            return False
        case Table() | Count():
            return bool(constraint.variables)
        case NoOverlap() | Cumulative():
            return len(constraint.starts) > 1 and all(x.domain[0] >= 0 < x.domain[-1] for x in constraint.durations)
        case Regular():
            return len(constraint.variables) > 1 and bool(constraint.automaton.moves and constraint.automaton.accepting)
    return len(constraint.scope) > 1


def _allowed(name: str, taken: set[str]) -> str:
    if name.startswith(RESERVED):
        while name in taken:
            name = f"_{name}"
        taken.add(name)
    return name
