"""Any function of a few expressions, as a table of its values."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import PlainValidator

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import Text
from seatwise.models.core import notation
from seatwise.models.core.constraints.logic import all_of
from seatwise.models.core.constraints.table import combinations, table
from seatwise.models.core.expression import Expression, Operand, terms_of
from seatwise.models.core.functions.base import Function, Operands
from seatwise.models.core.notation import Notation
from seatwise.models.core.record import record
from seatwise.models.core.relations import Costs
from seatwise.models.core.terms import Bounds, Term, has_placeholder
from seatwise.models.core.variable import Integer


@record
class Lookup(Function):
    """The entry for the values of `arguments`; failing that `default`, without which it has no value."""

    function = "lookup"
    arguments: tuple[Operand, ...]
    entries: Annotated[Costs, PlainValidator(Costs.of)]
    default: Integer | None = None
    name: Text | None = None  # of the Python function, for printing

    def compute(self, *values: int) -> int | None:
        return self.entries.get(values, self.default)

    def extremes(self, *bounds: Bounds) -> Bounds:
        if self.entries and len(next(iter(self.entries))) != len(bounds):
            raise InputError("each row needs one value per argument, and then its result", ("entries",))
        ends = [*self.entries.extremes, *([] if self.default is None else [self.default])] or [0]
        return min(ends), max(ends)

    def may_fail(self, *bounds: Bounds) -> bool:
        return self.default is None

    def total(self, operands: Operands, defined: Sequence[Any]) -> tuple[Expression, Any]:
        if self.default is not None:
            return Function.total(self, operands, defined)
        value = replace(self, arguments=terms_of(operands), default=self.bounds[0])
        return Expression.of(value), all_of([*defined, table(operands, list(self.entries))])

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        yield table([*operands, result], [(*row, self.compute(*row) or 0) for row in combinations(operands)])

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("apply", Notation(self.name or "function"), *operands)


@record
class Call(Function):
    """A Python function of placeholders. Whoever replaces those tabulates it."""

    function = "call"
    python: Callable[..., Any]
    arguments: tuple[Operand, ...]

    def compute(self, *values: int) -> int | None:
        return _call(self.python, values)

    def extremes(self, *bounds: Bounds) -> Bounds:
        return 0, 1  # so that it passes for a condition, if it is used as one

    def as_condition(self) -> "Call":
        """Its results are not known yet. In a Model, any but 0 and 1 would be refused at once."""

        def truth(*values: int) -> int | None:
            if (result := _call(self.python, values)) not in (None, 0, 1):
                raise InputError(f"for {quote(values)} the condition's function gave {result}; return True or False")
            return result

        truth.__name__ = getattr(self.python, "__name__", "")
        return Call(python=truth, arguments=self.arguments)

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        yield result == apply(self.python, operands)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("apply", Notation(_name_of(self.python) or "function"), *operands)


def apply(function: Callable[..., Any], *arguments: Any) -> Expression:
    """A Python function of a few expressions, called once for each combination of their values.

    Where it returns None, divides by zero or indexes past a list, the expression has no value.
    """
    if not callable(function):
        raise InputError(f"expected a function and then its arguments, not {quote(function)}")
    terms = terms_of(arguments)
    if any(map(has_placeholder, terms)):
        return Expression.of(Call(python=function, arguments=terms))
    return Expression.of(tabulate(function, terms))


def tabulate(function: Callable[..., Any], terms: Sequence[Term]) -> Lookup:
    results = {row: _call(function, row) for row in combinations(list(map(Expression.of, terms)))}
    entries = Costs((row, result) for row, result in results.items() if result is not None)
    default = next(iter(entries.values()), 0) if len(entries) == len(results) else None  # then it is never needed
    return Lookup(arguments=tuple(terms), entries=entries, default=default, name=_name_of(function))


def _name_of(function: Callable[..., Any]) -> str | None:
    return getattr(function, "__name__", "").strip("<>").strip() or None


def _call(function: Callable[..., Any], row: tuple[int, ...]) -> int | None:
    try:
        result = function(*row)
    except (ZeroDivisionError, IndexError):
        return None
    try:
        term = None if result is None else Expression.of(result).term
    except InputError as error:
        raise InputError(f"for {quote(row)} the function gave an unusable result: {error.cause}") from None
    if not isinstance(term, int | None):
        raise InputError("the function gave an expression; pass each variable that it needs as an argument")
    return term
