"""Formulas as one arithmetic circuit, whose gates are numbered so that each comes after its inputs."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import median
from typing import NamedTuple

from seatwise.models.core import Constraint, Linear, Table, Variable
from seatwise.models.core.constraints.base import Applied
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.logic import And, Implies, Not, Or, Xor, all_of
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.aggregates import Distinct, Maximum, Minimum
from seatwise.models.core.functions.arithmetic import Absolute, Power, Product, Sum
from seatwise.models.core.functions.choices import Indexed, Where
from seatwise.models.core.functions.division import Quotient, Remainder
from seatwise.models.core.functions.lookup import Lookup
from seatwise.models.core.terms import Memo, Node, Term, bounds_of, fold, operands_of
from seatwise.models.seating.formulas.readings import OfGuest, OfSeat
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import as_lists, ints
from seatwise.solvers.local_search.terms.gates import END, NO_VALUE, Circuit, Op
from seatwise.solvers.lowering.patterns import OwnFormula
from seatwise.solvers.runtime.answers import Unsupported

STEPS_PER_ADDEND = 8  # of violation, for a comparison that is out by as much as a typical addend can change
_PLAIN: dict[type, Op] = {
    Product: Op.PRODUCT,
    Quotient: Op.QUOTIENT,
    Remainder: Op.REMAINDER,
    Power: Op.POWER,
    Absolute: Op.ABSOLUTE,
    Minimum: Op.MINIMUM,
    Maximum: Op.MAXIMUM,
    Distinct: Op.DISTINCT,
    Where: Op.WHERE,
}
_SIGNS = {"<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6}  # a bit each for less, equal and greater


class _Gate(NamedTuple):
    op: Op
    inputs: tuple[int, ...] = ()
    first: int = 0  # the two parameters, which `Op` explains
    second: int = 0
    weights: tuple[int, ...] = ()  # of a sum's inputs


def encode(encoding: Encoding) -> Circuit:
    """Every gate is 0, which costs nothing, and waits for the first move to work it out."""
    builder = _Builder(encoding)
    outputs = [(builder.output(formula), _register(encoding, formula)) for formula in encoding.take(OwnFormula)]
    gates = list(builder.gates)
    levels: list[int] = []
    users: list[list[tuple[int, int]]] = [[] for _ in gates]  # with the weight in each
    by_unit: list[list[int]] = [[] for _ in encoding.units]
    by_place: list[list[int]] = [[] for _ in range(encoding.unseated + 1)]
    for number, gate in enumerate(gates):
        levels.append(1 + max((levels[own] for own in gate.inputs), default=-1))
        for own, weight in zip(gate.inputs, gate.weights or [0] * len(gate.inputs), strict=True):
            users[own].append((number, weight))
        if gate.op in (Op.OF_UNIT, Op.OF_PLACE):
            (by_unit if gate.op == Op.OF_UNIT else by_place)[gate.first].append(number)
    constraints: list[list[int]] = [[] for _ in gates]
    for number, constraint in outputs:
        constraints[number].append(constraint)
    waiting, following = [END] * (1 + max(levels, default=-1)), []
    for number, level in enumerate(levels):
        following.append(waiting[level])
        waiting[level] = number
    return Circuit(
        op=ints(gate.op for gate in gates),
        first=ints(gate.first for gate in gates),
        second=ints(gate.second for gate in gates),
        level=ints(levels),
        inputs=as_lists([gate.inputs for gate in gates]),
        users=as_lists([[user for user, _ in own] for own in users]),
        weights=ints(weight for own in users for _, weight in own),
        constraints=as_lists(constraints),
        by_unit=as_lists(by_unit),
        by_place=as_lists(by_place),
        data=ints(builder.data),
        levels=len(waiting),
        value=encoding.counters([0] * len(gates)),
        total=encoding.counters([0] * len(gates)),
        missing=encoding.counters([0] * len(gates)),
        waiting=encoding.counters(waiting),
        following=encoding.counters(following),
    )


def _register(encoding: Encoding, formula: OwnFormula) -> int:
    """Note its hints, and return its constraint. A wish's term adds to the score."""
    for pair in formula.pairs:
        one, other = encoding.units_of[pair.guest], encoding.units_of[pair.other]
        encoding.befriend(one, other, pair.via)
        encoding.befriend(other, one, pair.via)
    if formula.weight is None:
        return encoding.constraints(None)
    swing = abs(formula.weight) * max(_swings(formula.term), default=0)
    encoding.largest_weight = max(encoding.largest_weight, swing)
    return encoding.constraints(-formula.weight)


class _Builder:
    """Equal gates are made once."""

    def __init__(self, encoding: Encoding) -> None:
        self._places, self._units, self._units_of = encoding.places, encoding.units, encoding.units_of
        self.gates: dict[_Gate, int] = {}
        self.data: list[int] = []
        self._offsets: dict[Hashable, int] = {}

    def output(self, formula: OwnFormula) -> int:
        """The gate of a wish's term, or of how far a hard rule is from holding."""
        memo: Memo[int] = {}

        def combine(term: Term, inputs: list[int]) -> int:
            if isinstance(term, Variable):
                return self._reading(formula.readings[term])
            return self._node(term, inputs, value) if isinstance(term, Node) else self._sum((), (), term)

        def value(term: Term) -> int:
            return fold(term, combine, memo=memo)

        return self._violation(formula.term, value) if formula.weight is None else value(formula.term)

    def _violation(self, root: Term, value: Callable[[Term], int]) -> int:
        """0 if a condition holds; otherwise about how far it is from that, which gives the search a gradient."""

        def children(term: Term) -> Sequence[Term]:
            if isinstance(term, Implies):
                return [term.conclusion]
            return operands_of(term) if isinstance(term, And | Or) else ()

        def combine(term: Term, parts: list[int]) -> int:
            match term:
                case And():
                    return self._sum(parts, [1] * len(parts), 0)
                case Or() if parts:
                    return self._gate(Op.MINIMUM, parts)
                case Implies():
                    return self._gate(Op.PRODUCT, [value(term.premise), *parts])
                case Comparison():
                    return self._gate(Op.EXCESS, map(value, term.operands), _SIGNS[term.comparison], _step(term))
            return self._sum([value(term)], [-1], 1)

        return fold(root, combine, children)

    def _node(self, node: Node, inputs: list[int], value: Callable[[Term], int]) -> int:
        ones = [1] * len(inputs)
        match node:
            case _ if type(node) in _PLAIN:
                return self._gate(_PLAIN[type(node)], inputs)
            case Sum():
                return self._sum(inputs, node.coefficients, node.constant)
            case Comparison():
                return self._gate(Op.COMPARE, inputs, _SIGNS[node.comparison])
            case Linear():
                return self._compared(self._sum(inputs, node.coefficients, 0), node.comparison, node.constant)
            case And() | Or():
                return self._compared(self._sum(inputs, ones, 0), ">=", len(inputs) if isinstance(node, And) else 1)
            case Xor():
                return self._gate(Op.REMAINDER, [self._sum(inputs, ones, 0), value(2)])
            case Implies():
                return self._gate(Op.COMPARE, inputs, _SIGNS["<="])
            case Not():
                return self._sum(inputs, [-1], 1)
            case Indexed():
                return self._gate(Op.ELEMENT, inputs, len(node.items), self._stored(node.sizes, lambda: node.sizes))
            case Lookup():
                return self._lookup(node.entries, inputs, node.default, lambda: sorted(node.entries.items()))
            case (Table() as table) | Applied(template=Table() as table):
                found = self._lookup(table.relation, inputs, 0, lambda: [(row, 1) for row in table.relation])
                return self._compared(found, "==", 1)
            case Constraint():
                operands = list(map(Expression.of, node.operands))
                return value(all_of([x == x for x in operands], list(node.decompose(operands))))
        raise Unsupported(f"anneal cannot work out {node}; use auto, backtracker or cpsat")

    def _reading(self, reading: OfSeat | OfGuest) -> int:
        values, seats = reading.values, self._places.seats
        if isinstance(reading, OfSeat):
            table = self._stored((OfSeat, values), lambda: [*(values[own[0]] for own in seats), values[-1]])
            return self._gate(Op.OF_UNIT, (), self._units_of[reading.guest][0], table)
        # The seat is a place by itself, so in a valid plan its unit is one guest.
        table = self._stored((OfGuest, values), lambda: [*(values[heads[0]] for heads in self._units), values[-1]])
        return self._gate(Op.OF_PLACE, (), self._places.of(1 << reading.seat).bit_length() - 1, table)

    def _lookup(
        self,
        key: Hashable,
        inputs: list[int],
        default: int | None,
        entries: Callable[[], list[tuple[tuple[int, ...], int]]],
    ) -> int:
        def cells() -> list[int | None]:
            rows = entries()
            return [default, len(rows), *(cell for row, result in rows for cell in (*row, result))]

        return self._gate(Op.LOOKUP, inputs, 0, self._stored((key, default), cells))

    def _stored(self, key: Hashable, cells: Callable[[], Iterable[int | None]]) -> int:
        if key not in self._offsets:
            self._offsets[key] = len(self.data)
            self.data += [NO_VALUE if cell is None else cell for cell in cells()]
        return self._offsets[key]

    def _compared(self, gate: int, comparison: str, constant: int) -> int:
        return self._gate(Op.COMPARE, [gate, self._sum((), (), constant)], _SIGNS[comparison])

    def _sum(self, inputs: Iterable[int], weights: Iterable[int], constant: int) -> int:
        return self.gates.setdefault(_Gate(Op.SUM, tuple(inputs), constant, 0, tuple(weights)), len(self.gates))

    def _gate(self, op: Op, inputs: Iterable[int], first: int = 0, second: int = 0) -> int:
        return self.gates.setdefault(_Gate(op, tuple(inputs), first, second), len(self.gates))


def _swings(term: Term) -> list[int]:
    """How far each addend that is no constant can change a term."""
    addends = zip(term.addends, term.coefficients, strict=True) if isinstance(term, Sum) else [(term, 1)]
    found = (abs(weight) * (bounds_of(addend)[1] - bounds_of(addend)[0]) for addend, weight in addends)
    return [swing for swing in found if swing]


def _step(comparison: Comparison) -> int:
    """The excess that counts as one violation, so that sums of ages and of prices slope alike."""
    return max(1, int(median(_swings(comparison.left) + _swings(comparison.right) or [0])) // STEPS_PER_ADDEND)
