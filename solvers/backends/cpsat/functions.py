"""A result that equals a function of variables and numbers, by CP-SAT's own constraints."""

from collections.abc import Sequence

from seatwise.models.core.functions.aggregates import Maximum, Minimum
from seatwise.models.core.functions.arithmetic import Absolute, Product
from seatwise.models.core.functions.choices import Element
from seatwise.models.core.functions.division import Quotient, Remainder
from seatwise.solvers.backends.cpsat.formula import HIGHEST, Formula
from seatwise.solvers.backends.cpsat.variables import EncodedVariable
from seatwise.solvers.runtime.answers import Unsupported

FUNCTIONS = frozenset({Absolute, Element, Maximum, Minimum, Product, Quotient, Remainder})


def post_function(formula: Formula, kind: type, result: EncodedVariable, operands: Sequence[EncodedVariable]) -> None:
    if kind is Product:
        formula.function("int_prod", result.terms(), [x.terms() for x in operands])
    elif kind is Absolute:
        formula.function("lin_max", result.terms(), [operands[0].terms(), operands[0].terms(-1)])
    elif kind in (Maximum, Minimum) and all(x.domain[0] >= 0 and x.domain[-1] <= 1 for x in (result, *operands)):
        # As clauses: lin_max would go through all of its operands again at each decision.
        decisive = int(kind is Maximum)
        formula.equate(result.equals(decisive), formula.any_of(x.equals(decisive) for x in operands))
    elif kind in (Maximum, Minimum):
        sign = 1 if kind is Maximum else -1
        formula.function("lin_max", result.terms(sign), [x.terms(sign) for x in operands])
    elif kind in (Quotient, Remainder):
        _divide(formula, kind is Quotient, result, *operands)
    elif kind is Element:
        formula.element(result.terms(), [x.terms() for x in operands[:-1]], operands[-1].terms())
    else:
        raise Unsupported(f"cpsat has no encoding of the function {kind.__name__}")


def _divide(
    formula: Formula, gives_quotient: bool, result: EncodedVariable, dividend: EncodedVariable, divisor: EncodedVariable
) -> None:
    """The divisor has one sign. Negating both operands keeps the quotient and negates the remainder."""
    sign = 1 if divisor.domain[0] > 0 else -1
    a, b, wanted = dividend.terms(sign), divisor.terms(sign), result.terms(1 if gives_quotient else sign)
    (low, high), (least, most) = (sorted((sign * x.domain[0], sign * x.domain[-1])) for x in (dividend, divisor))
    if low >= 0:
        formula.function("int_div" if gives_quotient else "int_mod", wanted, [a, b])
        return
    # CP-SAT rounds toward zero, where Python rounds down: a = b * quotient + remainder, with 0 <= remainder < b.
    quotients = range(low // least, max(high // least, high // most) + 1)
    quotient = wanted if gives_quotient else [(formula.integer(quotients), 1)]
    remainder = [(formula.integer(range(most)), 1)] if gives_quotient else wanted
    multiple = formula.integer(range(low - most + 1, high + 1))
    formula.function("int_prod", [(multiple, 1)], [b, quotient])
    formula.linear([(multiple, 1), *remainder, *dividend.terms(-sign)], (0, 0))
    formula.linear(remainder, (0, HIGHEST))
    formula.linear([*b, *((x, -coefficient) for x, coefficient in remainder)], (1, HIGHEST))
