"""Every kind of constraint and function that a Model may hold, by its name in a file."""

from seatwise.models.core.constraints.all_different import AllDifferent
from seatwise.models.core.constraints.base import Constraint
from seatwise.models.core.constraints.circuit import Circuit
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.connected import Connected
from seatwise.models.core.constraints.count import Count
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.linear import Linear
from seatwise.models.core.constraints.logic import And, Implies, Not, Or, Xor
from seatwise.models.core.constraints.order import Increasing, LexLess
from seatwise.models.core.constraints.regular import Regular
from seatwise.models.core.constraints.scheduling import Cumulative, NoOverlap
from seatwise.models.core.constraints.table import Table
from seatwise.models.core.functions.aggregates import Distinct, Maximum, Minimum
from seatwise.models.core.functions.arithmetic import Absolute, Power, Product, Sum
from seatwise.models.core.functions.base import Function
from seatwise.models.core.functions.choices import Cell, Element, Where
from seatwise.models.core.functions.division import Quotient, Remainder
from seatwise.models.core.functions.lookup import Lookup

_PRIMITIVES = AllDifferent, Table, Count, Linear, Connected
_GLOBALS = Circuit, Inverse, Regular, NoOverlap, Cumulative, Increasing, LexLess
_LOGIC = Comparison, And, Or, Xor, Implies, Not
_FUNCTIONS = (
    Sum,
    Product,
    Quotient,
    Remainder,
    Power,
    Absolute,
    Minimum,
    Maximum,
    Distinct,
    Element,
    Cell,
    Where,
    Lookup,
)

PRIMITIVES: frozenset[type] = frozenset(_PRIMITIVES)  # every decomposition ends in these
CONSTRAINTS: dict[str, type[Constraint]] = {
    cls.model_fields["constraint"].default: cls for cls in (*_PRIMITIVES, *_GLOBALS, *_LOGIC)
}
FUNCTIONS: dict[str, type[Function]] = {cls.model_fields["function"].default: cls for cls in _FUNCTIONS}
