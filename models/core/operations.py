"""What each of Python's operators builds."""

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from seatwise.models.common.errors import InputError
from seatwise.models.core.constraints.base import Constraint
from seatwise.models.core.constraints.comparison import Comparison, compare
from seatwise.models.core.constraints.linear import Linear
from seatwise.models.core.constraints.logic import And, Implies, Not, Or, Xor, as_truth
from seatwise.models.core.expression import Expression, as_term, flattened, is_collection
from seatwise.models.core.functions.arithmetic import Absolute, Power, Product
from seatwise.models.core.functions.division import Quotient, Remainder

_ZERO = Expression({})
_SCALARS = {Expression, int, Linear, Comparison}  # the commonest, which are quick to tell


def operate(symbol: str, left: Any, right: Any) -> Any:
    """A list or an array on either side gives an array."""
    if (type(left) not in _SCALARS and is_collection(left)) or (type(right) not in _SCALARS and is_collection(right)):
        from seatwise.models.core.arrays import broadcast

        if symbol == "+" and is_being_extended(left):
            raise InputError("+ would add this to each item of the list; to lengthen the list, write .append()")
        return broadcast(BINARY[symbol], left, right)
    return BINARY[symbol](left, right)


def is_being_extended(left: object) -> bool:
    """Whether `left + ...` is surely meant to lengthen a list. As arithmetic, `[] + p` would lose `p` unseen."""
    return type(left) is list and all(isinstance(item, Constraint) for item in flattened(left))


def _multiply(left: Any, right: Any) -> Expression:
    left, right = Expression.of(left), Expression.of(right)
    if left.is_constant:
        return _ZERO.plus(right, left.constant)
    if right.is_constant:
        return _ZERO.plus(left, right.constant)
    return Expression.of(Product.of_terms(left=left.term, right=right.term))


def _refuse_fraction(*_: object) -> NoReturn:
    raise InputError("a Model holds only whole numbers, so it has no /; write //, or multiply the other side")


def _power(base: Any, exponent: Any) -> Expression:
    if isinstance(exponent := as_term(exponent), int) and exponent < 0:
        raise InputError("a negative power is a fraction; multiply the other side by the positive power")
    return Expression.of(Power(left=base, right=exponent))


BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda left, right: Expression.of(left).plus(Expression.of(right)),
    "-": lambda left, right: Expression.of(left).plus(Expression.of(right), -1),
    "*": _multiply,
    "/": _refuse_fraction,
    "//": lambda left, right: Expression.of(Quotient.of_terms(left=as_term(left), right=as_term(right))),
    "%": lambda left, right: Expression.of(Remainder.of_terms(left=as_term(left), right=as_term(right))),
    "**": _power,
    "&": And.joining,
    "|": Or.joining,
    "^": Xor.joining,
    "implies": lambda left, right: Implies.of_terms(premise=as_truth(left), conclusion=as_truth(right)),
    **{symbol: partial(compare, symbol) for symbol in ("==", "!=", "<", "<=", ">", ">=")},
}
UNARY: dict[str, Callable[[Any], Any]] = {
    "+": Expression.of,
    "-": lambda operand: _ZERO.plus(Expression.of(operand), -1),
    "abs": lambda operand: Expression.of(Absolute.of_terms(operand=as_term(operand))),
    "~": lambda operand: Not.of_terms(condition=as_truth(operand)),
}
