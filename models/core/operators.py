"""Python's operators on expressions and constraints."""

from collections.abc import Callable
from typing import Any, NoReturn

from seatwise.models.common.errors import InputError
from seatwise.models.common.fields import is_list
from seatwise.models.common.value import Value
from seatwise.models.core.record import Record


class NotYetKnown(InputError, TypeError):
    """Python asked for the hash or the number of something that has a value only in a solution."""


def no_truth_value() -> InputError:
    """Never a TypeError, which pandas takes to mean that two items are unequal."""
    return InputError(
        "an expression has no truth value until it is solved. For `and`, `or` and `not` write &, | and ~, with"
        " each comparison in brackets; for `if`, cp.where(p, a, b) or p.implies(q); for max, min, all and any,"
        " cp.max, cp.min, cp.all and cp.any; for `in`, cp.table; and split a < b < c in two"
    )


# What each symbol builds from single operands. Those are the classes that inherit from here, so operations.py fills
# these in.
BINARY: dict[str, Callable[[Any, Any], Any]] = {}
UNARY: dict[str, Callable[[Any], Any]] = {}


def is_collection(value: object) -> bool:
    """A list, an array or a generator, as opposed to one item of it."""
    return (
        not isinstance(value, (Operators, int, Record, Value)) and is_list(value) and getattr(value, "shape", 1) != ()
    )


def operate(symbol: str, left: Any, right: Any) -> Any:
    """A list or an array on either side gives an array."""
    if is_collection(left) or is_collection(right):
        from seatwise.models.core.arrays import operate_on_each

        return operate_on_each(symbol, left, right)
    return BINARY[symbol](left, right)


def _binary(symbol: str) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        is_single = type(other) is int or isinstance(other, Operators)
        return BINARY[symbol](self, other) if is_single else operate(symbol, self, other)

    return method


def _reflected(symbol: str) -> Callable[[Any, Any], Any]:
    return lambda self, other: BINARY[symbol](other, self) if type(other) is int else operate(symbol, other, self)


def _unary(symbol: str) -> Callable[[Any], Any]:
    return lambda self: UNARY[symbol](self)


class Operators:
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
    __eq__, __ne__ = _binary("=="), _binary("!=")

    def implies(self, other: Any) -> Any:
        """The condition that `other` holds whenever this does."""
        return operate("implies", self, other)

    def __bool__(self) -> bool:
        raise no_truth_value()

    def __index__(self) -> NoReturn:
        raise NotYetKnown(
            "an expression is no number until it is solved. For items[i] write cp.element(items, i); for another"
            " function of it, cp.apply(function, x); and for its value in a solution, result.value(x)"
        )
