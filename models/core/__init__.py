"""The core Model: finite-domain integer variables and the few constraints that every backend knows."""

from seatwise.models.core.constraints import AllDifferent, Connected, Constraint, Count, Linear, Table
from seatwise.models.core.model import Model
from seatwise.models.core.objective import CostTable, Objective
from seatwise.models.core.relations import Costs, Relation, SymmetricRelation
from seatwise.models.core.variable import Variable

__all__ = [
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
