"""Posts a variable or number that equals a function of variables and numbers."""

from typing import cast

from seatwise.models.core import Model, Relation, Variable
from seatwise.models.core.constraints.definition import Definition, Reified
from seatwise.models.core.functions.aggregates import Maximum
from seatwise.models.core.functions.base import Function
from seatwise.solvers.search import arrays
from seatwise.solvers.search.posting import tables
from seatwise.solvers.search.posting.store import Posting, Propagator


def constants(model: Model) -> set[int]:
    """The numbers that need a rank whether or not a domain has them: constant operands, and the values of a flag."""
    found: set[int] = set()
    for constraint in model.constraints:
        if type(constraint) is Reified:
            found |= {0, 1}
        elif type(constraint) is Definition:
            found.update(operand for operand in _operands(constraint) if isinstance(operand, int))
    return found


def element(posting: Posting, constraint: Definition) -> None:
    result, *items, index = _operands(constraint)
    scope = [posting.variable(result), posting.variable(index)]
    posting.domains[scope[1]] &= posting.index.between(0, len(items) - 1)
    if all(isinstance(item, int) for item in items):
        posting.made_here.append(Relation(zip(cast(list[int], items), range(len(items)), strict=True)))
        tables.over(posting, scope, posting.made_here[-1])
    else:
        scope += map(posting.variable, items)
        posting.propagators.append(Propagator(arrays.ELEMENT, scope, scope))


def extremum(posting: Posting, constraint: Definition) -> None:
    scope = list(map(posting.variable, _operands(constraint)))
    posting.propagators.append(Propagator(arrays.EXTREMUM, scope, scope, 1 if constraint.kind is Maximum else -1))


def _operands(constraint: Definition) -> list[Variable | int]:
    return cast(list[Variable | int], [constraint.result, *cast(Function, constraint.term).operands])
