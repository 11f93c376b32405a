"""What each of Python's operators builds."""

from functools import partial
from typing import Any, NoReturn

from seatwise.models.common.errors import InputError
from seatwise.models.core.constraints.comparison import compare
from seatwise.models.core.constraints.logic import And, Implies, Not, Or, Xor, as_truth
from seatwise.models.core.expression import Expression, as_term
from seatwise.models.core.functions.arithmetic import Absolute, Power, Product
from seatwise.models.core.functions.division import Quotient, Remainder
from seatwise.models.core.operators import BINARY, UNARY

_ZERO = Expression({})


def _multiply(left: Any, right: Any) -> Expression:
    if type(left) is int:
        return _ZERO.plus(Expression.of(right), left)
    left, right = Expression.of(left), Expression.of(right)
    if left.is_constant:
        return _ZERO.plus(right, left.constant)
    if right.is_constant:
        return _ZERO.plus(left, right.constant)
    return Expression.of(Product(left.term, right.term))


def _refuse_fraction(*_: object) -> NoReturn:
    raise InputError("a Model holds only whole numbers, so it has no /; write //, or multiply the other side")


def _power(base: Any, exponent: Any) -> Expression:
    if isinstance(exponent := as_term(exponent), int) and exponent < 0:
        raise InputError("a negative power is a fraction; multiply the other side by the positive power")
    return Expression.of(Power(as_term(base), exponent))


BINARY |= {
    "+": lambda left, right: Expression.of(left).plus(Expression.of(right)),
    "-": lambda left, right: Expression.of(left).plus(Expression.of(right), -1),
    "*": _multiply,
    "/": _refuse_fraction,
    "//": lambda left, right: Expression.of(Quotient(as_term(left), as_term(right))),
    "%": lambda left, right: Expression.of(Remainder(as_term(left), as_term(right))),
    "**": _power,
    "&": And.joining,
    "|": Or.joining,
    "^": Xor.joining,
    "implies": lambda left, right: Implies(as_truth(left), as_truth(right)),
    **{symbol: partial(compare, symbol) for symbol in ("==", "!=", "<", "<=", ">", ">=")},
}
UNARY |= {
    "+": Expression.of,
    "-": lambda operand: _ZERO.plus(Expression.of(operand), -1),
    "abs": lambda operand: Expression.of(Absolute(as_term(operand))),
    "~": lambda operand: Not(as_truth(operand)),
}
