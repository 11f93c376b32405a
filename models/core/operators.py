"""Python's operators on expressions and constraints."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, NoReturn

from seatwise.models.common.errors import InputError


class NotYetKnown(InputError, TypeError):
    """Python asked for the hash or the number of something that has a value only in a solution."""


def no_truth_value() -> InputError:
    """Never a TypeError, which pandas takes to mean that two items are unequal."""
    return InputError(
        "an expression has no truth value until it is solved. For `and`, `or` and `not` write &, | and ~, with"
        " each comparison in brackets; for `if`, cp.where(p, a, b) or p.implies(q); for max, min, all and any,"
        " cp.max, cp.min, cp.all and cp.any; for `in`, cp.table; and split a < b < c in two"
    )


@cache
def _operations() -> ModuleType:
    """They build the very classes that inherit these operators, so they are imported on first use."""
    from seatwise.models.core import operations

    return operations


def _binary(symbol: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: _operations().operate(symbol, self, other)


def _reflected(symbol: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: _operations().operate(symbol, other, self)


def _unary(symbol: str) -> Callable[[Any], Any]:
    return lambda self: _operations().UNARY[symbol](self)


class Operators:
    """All but `==` and `!=`, on which expressions and constraints differ."""

    __slots__ = ()
    __array_ufunc__ = None  # so that NumPy hands its arithmetic with these to us

    __add__, __radd__ = _binary("+"), _reflected("+")
    __sub__, __rsub__ = _binary("-"), _reflected("-")
    __mul__, __rmul__ = _binary("*"), _reflected("*")
    __truediv__, __rtruediv__ = _binary("/"), _reflected("/")
    __floordiv__, __rfloordiv__ = _binary("//"), _reflected("//")
    __mod__, __rmod__ = _binary("%"), _reflected("%")
    __pow__, __rpow__ = _binary("**"), _reflected("**")
    __and__, __rand__ = _binary("&"), _reflected("&")
    __or__, __ror__ = _binary("|"), _reflected("|")
    __xor__, __rxor__ = _binary("^"), _reflected("^")
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")
    __pos__, __neg__, __abs__, __invert__ = _unary("+"), _unary("-"), _unary("abs"), _unary("~")
    _equals, _differs = _binary("=="), _binary("!=")

    def implies(self, other: Any) -> Any:
        """The condition that `other` holds whenever this does."""
        return _operations().operate("implies", self, other)

    def __bool__(self) -> bool:
        raise no_truth_value()

    def __index__(self) -> NoReturn:
        raise NotYetKnown(
            "an expression is no number until it is solved. For items[i] write cp.element(items, i); for another"
            " function of it, cp.apply(function, x); and for its value in a solution, result.value(x)"
        )
