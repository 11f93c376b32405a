"""Whether a condition may still come true as more guests are seated, by interval arithmetic."""

from typing import NamedTuple

from seatwise.models.core import Variable
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.linear import COMPARISONS
from seatwise.models.core.constraints.logic import And, Implies, Not, Or
from seatwise.models.core.functions.base import Function
from seatwise.models.core.terms import Node, Term, bounds_of, fold
from seatwise.models.seating.formulas.binding import Formula
from seatwise.models.seating.plan import Plan


class _Open(NamedTuple):
    """A value within these bounds, or perhaps none."""

    low: int
    high: int


_Outlook = int | _Open | None
_UNDECIDED = _Open(0, 1)


def may_come_true(formula: Formula, plan: Plan) -> bool:
    """False only if it fails however the plan is completed."""

    def outlook(term: Term, operands: list[_Outlook]) -> _Outlook:
        if isinstance(term, Variable):
            reading = formula.readings[term]
            return reading.read(plan) if reading.is_settled(plan) else _Open(*bounds_of(term))
        return _of_node(term, operands) if isinstance(term, Node) else term

    return fold(formula.term, outlook) != 0


def _of_node(node: Node, operands: list[_Outlook]) -> _Outlook:
    if not any(isinstance(operand, _Open) for operand in operands):
        return node.evaluate(operands)
    # An operand without a value is either ignored or leaves no value, so any bounds will do for it.
    bounds = [operand if isinstance(operand, _Open) else _Open(operand or 0, operand or 0) for operand in operands]
    match node:
        case Function():
            return _Open(*node.extremes(*bounds))
        case _ if None in operands:
            return 0
        case Comparison():
            low, high = bounds[0].low - bounds[1].high, bounds[0].high - bounds[1].low
            differences = low, min(max(0, low), high), high
            return _UNDECIDED if any(COMPARISONS[node.comparison](d, 0) for d in differences) else 0
        case And() | Or() | Implies() | Not():
            # Each is monotone in each operand, so the extremes are at these corners.
            corners = [[end[side] for end in bounds] for side in (0, 1)]
            if isinstance(node, Implies):
                corners = [[bounds[0][side], bounds[1][1 - side]] for side in (0, 1)]
            one, other = map(node.evaluate, corners)
            return one if one == other else _UNDECIDED
    return _UNDECIDED
