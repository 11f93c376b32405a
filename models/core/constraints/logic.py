"""And, or, exclusive or, implication and negation."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import PlainValidator

from seatwise.models.common.errors import InputError, quote
from seatwise.models.core import notation
from seatwise.models.core.constraints.base import Constraint, NestedConstraint, Operands
from seatwise.models.core.constraints.comparison import Comparison, compare
from seatwise.models.core.constraints.linear import Linear
from seatwise.models.core.expression import Expression, as_term, flattened, total
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.terms import Node, Term, bounds_of, is_partial, operands_are
from seatwise.models.core.variable import Variable

SHORT = 64  # conditions; `p & q` nests a longer list instead of copying it, so that a loop takes linear time
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def as_truth(value: object) -> Term:
    """A constraint, or a variable or number that is 0 or 1."""
    if isinstance(value, Constraint):
        return value.as_operand()
    term = as_term(value)
    low, high = bounds_of(term)
    if low < 0 or high > 1:
        mend = "compare it with something, and put each comparison in brackets, as in (x > 0) & (y > 0)"
        raise InputError(f"expected a constraint, but {quote(Expression.of(term))} is not always 0 or 1; {mend}")
    return term if isinstance(term, int | Variable | Constraint) else compare("==", term.as_condition(), 1)


def as_constraint(value: object) -> Constraint:
    """From any condition, True and False included."""
    return value if isinstance(value, Constraint) else _holding(as_truth(value))


def conditions_in(items: Any) -> Iterator[Any]:
    """The items of a user's list of constraints.

    One of NumPy's Booleans is refused: it is what is left where pandas has compared variables as if they were data.
    """
    return flattened(items, _refuse_computed)


def _refuse_computed(item: Any) -> None:
    if getattr(getattr(item, "dtype", None), "kind", None) == "b" and item.size:
        raise InputError(
            "NumPy or pandas has decided this already, so it constrains no variable; state it with the functions of"
            " cp, such as cp.count for `isin`. If it is a fact about the data alone, write bool(...)"
        )


def _holding(truth: Term) -> Constraint:
    return truth if isinstance(truth, Constraint) else compare("==", truth, 1)


Truth = Annotated[int | Variable | Node, PlainValidator(as_truth)]  # a field that holds a condition


def _written(term: Term, written: Notation) -> Notation:
    return Notation(str(bool(term))) if isinstance(term, int) else written


class Logical(NestedConstraint):
    """Its operands are conditions."""

    __slots__ = ()

    def with_operands(self, operands: Iterable[Term]) -> Self:
        return super().with_operands(map(as_truth, operands))


@record
class Connective(Logical):
    symbol: ClassVar[str]
    binding: ClassVar[int]
    conditions: tuple[Truth, ...]
    operands = operands_are("conditions")

    @classmethod
    def joining(cls, left: Any, right: Any) -> Self:
        extends = type(left) is cls and len(left.conditions) < SHORT and left.source is None
        return cls((*left.conditions, as_truth(right)) if extends else (as_truth(left), as_truth(right)))

    def write(self, operands: Sequence[Notation]) -> Notation:
        operands = list(map(_written, self.conditions, operands))
        if len(operands) < 2:
            return notation.call(self.constraint, operands)
        return notation.infix(self.symbol, self.binding, operands)


@record
class And(Connective):
    symbol, binding = "&", notation.AND
    constraint = "all"

    def test(self, values: Sequence[int]) -> bool:
        return all(values)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        return operands


@record
class Or(Connective):
    symbol, binding = "|", notation.OR
    constraint = "any"

    def test(self, values: Sequence[int]) -> bool:
        return any(values)

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield total(operands) >= 1


@record
class Xor(Connective):
    """An odd number of the conditions hold."""

    symbol, binding = "^", notation.XOR
    constraint = "xor"

    def test(self, values: Sequence[int]) -> bool:
        return sum(values) % 2 == 1

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield total(operands) == 1 if len(operands) <= 2 else total(operands) % 2 == 1


@record
class Implies(Logical):
    constraint = "implies"
    premise: Truth
    conclusion: Truth
    operands = operands_are("premise", "conclusion")

    def test(self, values: Sequence[int]) -> bool:
        return values[0] <= values[1]

    def decompose(self, operands: Operands) -> Iterable[Any]:
        yield operands[0] <= operands[1]

    def write(self, operands: Sequence[Notation]) -> Notation:
        premise, conclusion = map(_written, self.operands, operands)
        return Notation(f"{premise.within(notation.ATOM)}.implies({conclusion.text})")


@record
class Not(Logical):
    constraint = "not"
    condition: Truth

    def test(self, values: Sequence[int]) -> bool:
        return not values[0]

    def decompose(self, operands: Operands) -> Iterable[Any]:
        match operands[0].term:
            case Linear() as linear:
                yield compare(_OPPOSITES[linear.comparison], linear.sum_of(linear.variables), linear.constant)
            # A comparison with a side that has no value is false, and so is its opposite.
            case Comparison() as both if not any(map(is_partial, both.operands)):
                yield compare(_OPPOSITES[both.comparison], both.left, both.right)
            case _:
                yield operands[0] == 0

    def write(self, operands: Sequence[Notation]) -> Notation:
        return Notation("~" + operands[0].within(notation.UNARY), notation.UNARY)


def all_of(*conditions: Any) -> Constraint:
    """Every one of the conditions holds."""
    return And(conditions=tuple(map(as_truth, flattened(conditions))))


def any_of(*conditions: Any) -> Constraint:
    """At least one of the conditions holds."""
    return Or(conditions=tuple(map(as_truth, flattened(conditions))))


def among(item: Expression, values: Sequence[int]) -> Any:
    """The condition that an item takes one of the values."""
    if isinstance(values, range) and len(values) > 1:
        return (item >= values[0]) & (item <= values[-1])
    return any_of(item == value for value in values)
