"""Which variables deserve a Boolean for each value, in a solver that learns clauses."""

from collections import Counter
from collections.abc import Iterator, Sequence

from seatwise.models.core import AllDifferent, Connected, Constraint, Count, Linear, Model, Table, Variable
from seatwise.models.core.constraints.circuit import Circuit, Subcircuit
from seatwise.models.core.constraints.inverse import Inverse

ROOMY = 256  # values; up to this, a Boolean for each costs little
SLACK = 4  # a larger domain is sparse if it has this many values for each one that constraints tell apart
WIDE = 4096  # values; past this, only those that a constraint names get a Boolean
_BY_VALUE = {AllDifferent, Circuit, Connected, Count, Inverse, Subcircuit, Table}


class DirectEncoding:
    """Arithmetic needs only bounds, and a sparse domain needs Booleans only for the values that are named."""

    def __init__(self, model: Model) -> None:
        self.by_bounds = set(map(id, _different_numbers(model)))  # the all-differents that are left to the integers
        sizes, told_apart = dict[str, int](), Counter[str]()
        for constraint in model.constraints:
            if type(constraint) in _BY_VALUE and id(constraint) not in self.by_bounds:
                variables, values = _told_apart(constraint)
                for x in variables:
                    sizes[x.name] = size = len(x.domain)
                    if size > ROOMY:
                        told_apart[x.name] += size if values is None else values
        for table in model.gain.tables if model.gain else ():
            told_apart.update({x.name: len(x.domain) for x in table.variables})
        self.sparse = {name for name, size in sizes.items() if size > max(ROOMY, SLACK * told_apart[name])}
        self.by_value = {name: size for name, size in sizes.items() if name not in self.sparse}


def booleans(model: Model) -> int:
    """About how many CP-SAT makes: one for each value that constraints tell apart. Arithmetic needs none."""
    sizes = DirectEncoding(model).by_value.values()
    return sum(size if size <= WIDE else min(size, len(sizes)) for size in sizes)


def _told_apart(constraint: Constraint) -> tuple[Sequence[Variable], int | None]:
    """The variables whose values it tells apart, and how many values of each at a time; None for all."""
    match constraint:
        case Table() | Connected():
            return constraint.variables, None
        case AllDifferent():
            return constraint.variables, len(constraint.variables)
        case Count():
            return constraint.variables, len(constraint.values)
    return constraint.scope, None


def _different_numbers(model: Model) -> Iterator[AllDifferent]:
    """The all-differents whose variables are mostly addends of sums, which move their bounds and not their Booleans."""
    if candidates := [c for c in model.constraints if type(c) is AllDifferent and not c.exempt]:
        added = {x.name for c in model.constraints if type(c) is Linear and len(c.variables) > 2 for x in c.variables}
        yield from (c for c in candidates if 2 * sum(x.name in added for x in c.variables) > len(c.variables))
