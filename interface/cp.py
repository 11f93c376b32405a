"""The core Model, for problems that are neither queens nor a seating, and for writing backends."""

from seatwise.models.core import (
    AllDifferent,
    Connected,
    CostTable,
    Count,
    Linear,
    Model,
    Objective,
    Relation,
    Table,
    Variable,
)
from seatwise.models.core.expressions import Expression, all_different, cost, count, table, variable, variables

__all__ = [
    "AllDifferent",
    "Connected",
    "CostTable",
    "Count",
    "Expression",
    "Linear",
    "Model",
    "Objective",
    "Relation",
    "Table",
    "Variable",
    "all_different",
    "cost",
    "count",
    "table",
    "variable",
    "variables",
]
