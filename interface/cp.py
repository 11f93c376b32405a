"""The modelling language, for problems that are neither queens nor a seating, and for writing backends."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

from seatwise.models.common.errors import InputError, needs_extra, quote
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
from seatwise.models.core.constraints.all_different import all_different
from seatwise.models.core.constraints.circuit import circuit
from seatwise.models.core.constraints.connected import connected
from seatwise.models.core.constraints.count import count
from seatwise.models.core.constraints.inverse import inverse
from seatwise.models.core.constraints.logic import all_of as all
from seatwise.models.core.constraints.logic import any_of as any
from seatwise.models.core.constraints.order import increasing, lex_less
from seatwise.models.core.constraints.regular import regular
from seatwise.models.core.constraints.scheduling import cumulative, no_overlap
from seatwise.models.core.constraints.table import table
from seatwise.models.core.expression import Expression, variable, variables
from seatwise.models.core.functions.aggregates import distinct
from seatwise.models.core.functions.aggregates import greatest as max
from seatwise.models.core.functions.aggregates import least as min
from seatwise.models.core.functions.choices import element, where
from seatwise.models.core.functions.lookup import apply
from seatwise.models.core.objective import cost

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
    "all",
    "all_different",
    "any",
    "apply",
    "array",
    "circuit",
    "connected",
    "cost",
    "count",
    "cumulative",
    "distinct",
    "element",
    "from_cpmpy",
    "increasing",
    "inverse",
    "lex_less",
    "max",
    "min",
    "no_overlap",
    "regular",
    "table",
    "to_cpmpy",
    "variable",
    "variables",
    "where",
]


def array(name: str, shape: int | Iterable[int], domain: Iterable[int], *, helper: bool = False) -> Any:
    """A NumPy array of variables named `x[0]` or `x[0,1]`, whose operators give expressions and constraints."""
    from seatwise.models.core import arrays  # and NumPy with it, which is slow to import

    return arrays.array(name, shape, domain, helper)


def from_cpmpy(model: Any) -> Model:
    """A CPMpy model as a Model with the same variable names, solutions and objective."""
    if find_spec("cpmpy") is None:
        raise ImportError(needs_extra("reading a CPMpy model needs cpmpy", "cpmpy"), name="cpmpy")
    from seatwise.models.storage.cpmpy_models import read_cpmpy

    return read_cpmpy(model)


def to_cpmpy(model: Model) -> Any:
    """A Model as CPMpy's, with the same variable names, solutions and objective."""
    if not isinstance(model, Model):
        raise InputError(f"expected a Model, not {quote(model)}; seatwise.to_model makes one of any problem")
    if find_spec("cpmpy") is None:
        raise ImportError(needs_extra("writing a CPMpy model needs cpmpy", "cpmpy"), name="cpmpy")
    from seatwise.solvers.transform.cpmpy_writer import write_cpmpy

    return write_cpmpy(model)
