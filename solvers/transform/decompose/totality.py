"""Says with total functions and explicit conditions what partial functions say by having no value."""

from typing import Any

from seatwise.models.core import Constraint
from seatwise.models.core.constraints.logic import all_of
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.base import Function
from seatwise.models.core.terms import Memo, Term, fold, is_partial, operands_of


class Totality:
    def __init__(self) -> None:
        self._memo: Memo[tuple[Expression, Any]] = {}

    def of(self, term: Term) -> tuple[Expression, Any]:
        """An expression that always has a value, and the condition under which that is the term's."""
        return fold(term, _total, lambda part: operands_of(part) if is_partial(part) else (), self._memo)

    def guarded(self, constraint: Constraint) -> Constraint:
        """The same constraint: its operands have values, and it holds of those."""
        values, defined = zip(*map(self.of, constraint.operands), strict=True)
        return all_of(defined, constraint.with_operands(value.term for value in values))


def needs_guard(term: Term) -> bool:
    return isinstance(term, Constraint) and any(map(is_partial, term.operands))


def _total(term: Term, operands: list[tuple[Expression, Any]]) -> tuple[Expression, Any]:
    if isinstance(term, Function) and term.partial:
        return term.total([value for value, _ in operands], [defined for _, defined in operands])
    return Expression.of(term), True
