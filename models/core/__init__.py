"""The core Model: finite-domain integer variables, expressions over them, and constraints."""

from seatwise.models.core import operations as _operations  # noqa: F401 (it gives the operators their meaning)
from seatwise.models.core.constraints.all_different import AllDifferent
from seatwise.models.core.constraints.base import Constraint
from seatwise.models.core.constraints.connected import Connected
from seatwise.models.core.constraints.count import Count
from seatwise.models.core.constraints.linear import Linear
from seatwise.models.core.constraints.table import Table
from seatwise.models.core.model import Model
from seatwise.models.core.objective import CostTable, Objective
from seatwise.models.core.relations import Costs, Relation, SymmetricRelation
from seatwise.models.core.variable import Variable

PRIMITIVES: frozenset[type] = frozenset({AllDifferent, Table, Count, Linear, Connected})  # where decompositions end

__all__ = [
    "PRIMITIVES",
    "AllDifferent",
    "Connected",
    "Constraint",
    "CostTable",
    "Costs",
    "Count",
    "Linear",
    "Model",
    "Objective",
    "Relation",
    "SymmetricRelation",
    "Table",
    "Variable",
]
