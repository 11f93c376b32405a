"""Posts each constraint of a core Model as the strongest propagator that the kernel has for it."""

from collections.abc import Callable
from typing import Any

from seatwise.models.core import PRIMITIVES, AllDifferent, Connected, Count, Linear, Model, Table
from seatwise.models.core.constraints.circuit import Circuit, Subcircuit
from seatwise.models.core.constraints.definition import Enforced, Reified
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.regular import Regular
from seatwise.models.core.constraints.scheduling import Cumulative, NoOverlap
from seatwise.models.core.functions.aggregates import Maximum, Minimum
from seatwise.models.core.functions.arithmetic import Absolute, Product
from seatwise.models.core.functions.choices import Element
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.posting import counts, functions, graphs, sums, tables, tasks
from seatwise.solvers.search.posting.degrees import filter_by_degree
from seatwise.solvers.search.posting.objective import objective
from seatwise.solvers.search.posting.store import Posting
from seatwise.solvers.search.posting.variables import Inconsistent

__all__ = ["NATIVE", "Posting", "post"]

_POSTERS: dict[type, Callable[[Posting, Any], None]] = {
    Absolute: functions.absolute,
    AllDifferent: counts.all_different,
    Circuit: graphs.circuit,
    Connected: graphs.connected,
    Count: counts.count,
    Cumulative: tasks.cumulative,
    Element: functions.element,
    Enforced: sums.enforced,
    Inverse: graphs.inverse,
    Linear: sums.linear,
    Maximum: functions.extremum,
    Minimum: functions.extremum,
    NoOverlap: tasks.no_overlap,
    Product: functions.product,
    Regular: graphs.regular,
    Reified: sums.reified,
    Subcircuit: graphs.circuit,
    Table: tables.table,
}
NATIVE = frozenset(_POSTERS.keys() - PRIMITIVES)


def post(model: Model, run: Run, *, is_exact: bool) -> Posting | None:
    """None if there is plainly no solution. Only an exact posting can be counted; only another has the objective."""
    try:
        posting = Posting(model, is_exact)
        _post_constraints(posting, run)
        if model.gain is not None and not is_exact:
            objective(posting, model.gain)
        counts.cardinalities(posting)
        tables.finish_tables(posting, run)
        counts.finish_cliques(posting)
        if posting.permutations and posting.matrices:
            filter_by_degree(posting, set(posting.propagators[posting.permutations[0]].scope))
    except Inconsistent:
        return None
    posting.close_gaps()
    return posting


def _post_constraints(posting: Posting, run: Run) -> None:
    left = [c for c in posting.model.constraints if not (type(c) is Linear and sums.presolve(posting, c))]
    for number, constraint in enumerate(left):
        scope = constraint.scope
        if number % 256 == 255 or len(scope) > 256:
            run.check()
        if not scope:
            posting.clause([constraint.holds(())])
        elif poster := _POSTERS.get(constraint.kind):
            poster(posting, constraint)
        else:
            raise Unsupported(f"the backtracker has no propagator for a {constraint.kind.__name__} constraint")
