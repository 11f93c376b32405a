"""Posts each constraint of a core Model as the strongest propagator that the kernel has for it."""

from collections.abc import Callable
from typing import Any

from seatwise.models.core import PRIMITIVES, AllDifferent, Connected, Count, Linear, Model, Table
from seatwise.models.core.constraints.circuit import Circuit
from seatwise.models.core.constraints.definition import Reified
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.regular import Regular
from seatwise.models.core.functions.aggregates import Maximum, Minimum
from seatwise.models.core.functions.choices import Element
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.posting import counts, functions, graphs, sums, tables
from seatwise.solvers.search.posting.degrees import filter_by_degree
from seatwise.solvers.search.posting.store import Posting
from seatwise.solvers.search.posting.value_index import ValueIndex

__all__ = ["NATIVE", "Posting", "post"]

_POSTERS: dict[type, Callable[[Posting, Any], None]] = {
    AllDifferent: counts.all_different,
    Circuit: graphs.circuit,
    Connected: graphs.connected,
    Count: counts.count,
    Element: functions.element,
    Inverse: graphs.inverse,
    Linear: sums.linear,
    Maximum: functions.extremum,
    Minimum: functions.extremum,
    Regular: graphs.regular,
    Reified: sums.reified,
    Table: tables.table,
}
NATIVE = frozenset(_POSTERS.keys() - PRIMITIVES)


def post(model: Model, run: Run) -> Posting:
    posting = Posting(model, ValueIndex(model, functions.constants(model)))
    for number, constraint in enumerate(model.constraints):
        scope = constraint.scope
        if number % 256 == 255 or len(scope) > 256:
            run.check()
        if not scope:
            posting.consistent &= constraint.holds(())
        elif poster := _POSTERS.get(constraint.kind):
            poster(posting, constraint)
        else:
            raise Unsupported(f"the backtracker has no propagator for a {constraint.kind.__name__} constraint")
    tables.row_tables(posting)
    counts.cardinalities(posting)
    posting.permutations = counts.permutations(posting)
    if posting.permutations and posting.relations:
        different = posting.propagators[posting.permutations[0]].scope
        filter_by_degree(posting.domains, posting.arcs, posting.relations, different)
    posting.consistent &= all(posting.domains)
    return posting
