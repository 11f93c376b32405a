"""Choosing among items, by an index or by a condition. Only the item that is chosen needs a value."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from seatwise.models.common.errors import InputError, counted, quote
from seatwise.models.core import notation
from seatwise.models.core.constraints.logic import Truth, all_of, as_truth
from seatwise.models.core.constraints.table import table
from seatwise.models.core.expression import Expression, Operand, as_term, items_in, terms_of
from seatwise.models.core.functions.aggregates import greatest, least
from seatwise.models.core.functions.base import Function, Operands
from seatwise.models.core.notation import Notation
from seatwise.models.core.operators import is_collection
from seatwise.models.core.record import record
from seatwise.models.core.terms import Bounds, Term
from seatwise.models.core.variable import Integer


@record
class Indexed(Function):
    """An item of an array, whose operands are the items row by row and then an index for each axis.

    It has no value for an index outside its axis, a negative one included.
    """

    items: tuple[Operand, ...]

    @property
    def sizes(self) -> tuple[int, ...]:
        return (len(self.items),)

    def evaluate(self, values: Sequence[Any]) -> int | None:
        position = 0
        for index, size in zip(values[len(self.items) :], self.sizes, strict=True):
            if index is None or not 0 <= index < size:
                return None
            position = position * size + index
        return values[position]  # type: ignore[no-any-return]

    def compute(self, *values: int) -> int | None:
        return self.evaluate(values)

    def extremes(self, *bounds: Bounds) -> Bounds:
        if math.prod(self.sizes) != len(self.items) or len(bounds) != len(self.items) + len(self.sizes):
            raise InputError("give an item for each place in `shape`, and an index for each of its axes")
        items = bounds[: len(self.items)] or [(0, 0)]
        return min(low for low, _ in items), max(high for _, high in items)

    def may_fail(self, *bounds: Bounds) -> bool:
        indices = zip(bounds[len(self.items) :], self.sizes, strict=True)
        return any(low < 0 or high >= size for (low, high), size in indices)

    def total(self, operands: Operands, defined: Sequence[Any]) -> tuple[Expression, Any]:
        """Indices are held within their axes."""
        if not (count := len(self.items)):
            return Expression({}), False
        conditions, indices = list(defined[count:]), []
        for index, size in zip(operands[count:], self.sizes, strict=True):
            low, high = index.bounds
            conditions += [index >= 0, index < size]
            index = greatest(index, 0) if low < 0 else index
            indices.append(least(index, size - 1) if high >= size else index)
        if any(own is not True for own in defined[:count]):
            conditions.append(Expression.of(self.with_operands(terms_of([defined[:count], indices]))))
        return Expression.of(self.with_operands(terms_of([operands[:count], indices]))), all_of(conditions)

    def write(self, operands: Sequence[Notation]) -> Notation:
        rows: Sequence[Any] = operands[: len(self.items)]
        for size in reversed(self.sizes[1:]):
            rows = [rows[first : first + size] for first in range(0, len(rows), size or 1)]
        return notation.call("element", rows, *operands[len(self.items) :])


@record
class Element(Indexed):
    function = "element"
    index: Operand

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        *items, index = operands
        if all(item.is_constant for item in items):
            return [table([index, result], [(i, items[i].constant) for i in index.values])]
        return ((index == i).implies(result == items[i]) for i in index.values)


@record
class Cell(Indexed):
    """An item of an array with several axes."""

    function = "cell"
    indices: tuple[Operand, ...]
    shape: tuple[Integer, ...]

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.shape

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        position = Expression({})
        for index, size in zip(operands[len(self.items) :], self.shape, strict=True):
            position = position * size + index
        yield result == element(operands[: len(self.items)], position)


@record
class Where(Function):
    function = "where"
    condition: Truth
    then: Operand
    otherwise: Operand

    def with_operands(self, operands: Iterable[Term]) -> "Where":
        condition, then, otherwise = operands
        return Where(condition=as_truth(condition), then=then, otherwise=otherwise)

    def evaluate(self, values: Sequence[Any]) -> int | None:
        return self.compute(*values)

    def compute(self, *values: int) -> int:
        return values[1] if values[0] else values[2]

    def extremes(self, *bounds: Bounds) -> Bounds:
        return min(bounds[1][0], bounds[2][0]), max(bounds[1][1], bounds[2][1])

    def total(self, operands: Operands, defined: Sequence[Any]) -> tuple[Expression, Any]:
        condition = operands[0]
        return where(*operands), condition.implies(defined[1]) & (condition | defined[2])

    def decompose(self, result: Expression, operands: Operands) -> Iterable[Any]:
        condition, then, otherwise = operands
        return condition.implies(result == then), condition | (result == otherwise)

    def write(self, operands: Sequence[Notation]) -> Notation:
        return notation.call("where", *operands)


def shape_of(rows: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The size of each axis of nested lists, and their items row by row."""
    shape: tuple[int, ...] = ()
    items = [rows]
    while any(map(is_collection, items)):
        lists = [list(items_in(item)) if is_collection(item) else None for item in items]
        if None in lists or len(sizes := {len(row or ()) for row in lists}) > 1:
            raise InputError("the rows differ in length, so their shapes do not match; fill up the short ones")
        shape, items = (*shape, *sizes), [item for row in lists for item in row or ()]
    return shape, items


def element(items: Any, *indices: Any) -> Any:
    """`items[i]`, or `items[i][j]` and so on, for indices from 0 that may be expressions."""
    shape, flat = shape_of(items)
    if not shape or not indices:
        raise InputError(f"expected a list and then an index, not {quote(items)}")
    if len(indices) not in (1, len(shape)):
        raise InputError(f"these items have the shape {shape}; give {counted(len(shape), 'expression')} to index them")
    terms = tuple(map(as_term, flat))
    if any(map(is_collection, indices)):
        return _broadcast(lambda *own: _element(terms, shape, own), *indices)
    return _element(terms, shape, indices)


def _element(terms: tuple[Term, ...], shape: tuple[int, ...], indices: Sequence[Any]) -> Expression:
    if len(indices) == 1:
        return Expression.of(Element(items=terms, index=as_term(indices[0])))
    return Expression.of(Cell(items=terms, indices=tuple(map(as_term, indices)), shape=shape))


def where(condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, item by item for arrays."""
    if any(map(is_collection, (condition, then, otherwise))):
        return _broadcast(where, condition, then, otherwise)
    return Expression.of(Where(condition=as_truth(condition), then=as_term(then), otherwise=as_term(otherwise)))


def _broadcast(*arguments: Any) -> Any:
    from seatwise.models.core.arrays import broadcast

    return broadcast(*arguments)
