"""What FlatZinc's builtins mean, as conditions. An item is a number or an Expression."""

from collections.abc import Sequence
from typing import Any

from seatwise.models.core import Linear, Variable
from seatwise.models.core.constraints.comparison import compare
from seatwise.models.core.constraints.logic import all_of, among, any_of, as_truth
from seatwise.models.core.expression import Expression, total
from seatwise.models.core.functions import choices
from seatwise.models.core.functions.aggregates import greatest, least
from seatwise.models.core.functions.division import truncated_quotient, truncated_remainder
from seatwise.models.readers.flatzinc.program import IntegerSet

Item = int | Expression
Items = Sequence[Item]


def linear(coefficients: Sequence[int], items: Items, comparison: str, constant: int) -> Any:
    found = Expression({})
    for coefficient, item in zip(coefficients, items, strict=True):
        if isinstance(item, int):
            constant -= coefficient * item
        elif coefficient:
            found = found.plus(item, coefficient)
    return compare(comparison, found, constant)


def member(item: Item, values: IntegerSet) -> Any:
    if isinstance(item, int):
        return item in values
    low, high = item.bounds
    if isinstance(values, range):
        ends = [item >= min(values.start, high + 1)] if values.start > low else []
        ends += [item < max(values.stop, low)] if values.stop <= high else []
        return ends[0] if len(ends) == 1 else all_of(ends)
    return among(item, sorted(value for value in values if low <= value <= high))


def negation(condition: Any) -> Any:
    truth = as_truth(condition)
    if isinstance(truth, int | Variable):
        return not truth if isinstance(truth, int) else compare("==", truth, 0)
    return truth.opposite if isinstance(truth, Linear) else ~Expression.of(truth).term  # type: ignore[operator]


def clause(positive: Items, negative: Items = ()) -> Any:
    return any_of(*positive, *map(negation, negative))


def parity(items: Items) -> Any:
    """An odd number are true."""
    return total(items) % 2 == 1 if len(items) > 2 else total(items) == 1


# In these, the last argument is a function of the others.


def absolute(item: Item, result: Item) -> Any:
    return abs(Expression.of(item)) == result


def product(left: Item, right: Item, result: Item) -> Any:
    return Expression.of(left) * right == result


def quotient(dividend: Item, divisor: Item, result: Item) -> Any:
    return truncated_quotient(Expression.of(dividend), Expression.of(divisor)) == result


def remainder(dividend: Item, divisor: Item, result: Item) -> Any:
    return truncated_remainder(Expression.of(dividend), Expression.of(divisor)) == result


def power(base: Item, exponent: Item, result: Item) -> Any:
    """For a negative exponent it is `1 div base ** -exponent`, which is 0 unless the base is 1 or -1."""
    base, exponent = Expression.of(base), Expression.of(exponent)
    if exponent.bounds[0] >= 0:
        return base**exponent == result
    reciprocal = truncated_quotient(Expression.of(1), base) ** (exponent % 2 + 2)  # only the parity matters
    return choices.where(exponent >= 0, base ** greatest(exponent, 0), reciprocal) == result


def maximum(items: Items, result: Item) -> Any:
    return greatest(items) == result


def minimum(items: Items, result: Item) -> Any:
    return least(items) == result


def element(index: Item, items: Items, result: Item) -> Any:
    """Positions count from 1 here and from 0 in a Model. Where it can, this moves the items and not the index,
    which then needs no variable of its own."""
    if not items:
        return False
    position = Expression.of(index) - 1
    if position.is_constant:
        return 0 <= position.constant < len(items) and Expression.of(items[position.constant]) == result
    shift = position.constant
    if position.bounds[0] >= max(0, shift) and -len(items) <= shift < len(items):
        items, position = [*items[:1] * -shift, *items[max(0, shift) :]], position - shift
    return choices.element(items, position) == result
