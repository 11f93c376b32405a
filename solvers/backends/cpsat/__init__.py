"""Google's CP-SAT, from OR-Tools."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from seatwise.models.core import Model, Objective
from seatwise.solvers.backends.base import Backend, Values
from seatwise.solvers.backends.cpsat.encoding import Encoding
from seatwise.solvers.backends.cpsat.objective import pair_terms, sharing_costs, single_terms
from seatwise.solvers.backends.cpsat.search import Search
from seatwise.solvers.backends.cpsat.tour import MOST_LINKED_STOPS, Tour
from seatwise.solvers.run import OutOfTime, Run

LEAN: dict[str, Any] = {
    "num_workers": 1,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}
# On several workers, enumeration loses and repeats solutions and still claims to be complete.
LISTING = LEAN | {"num_workers": 1, "enumerate_all_solutions": True}
DECIDE = dict(LEAN)
OPTIMISE = {}


class CpSat(Backend):
    name = "cpsat"

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        if encoding := _encode(model, run):
            for solution in Search(encoding.formula.model, LISTING, run):
                yield encoding.read(solution)

    def count(self, model: Model, run: Run) -> Iterator[int]:
        if encoding := _encode(model, run):
            search, given = Search(encoding.formula.model, LISTING, run, tally=True), 0
            for _ in search:
                fresh = search.found - given
                given += fresh
                yield fresh
            yield search.found - given

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        if model.gain is not None:
            yield from _optimise(model, model.gain, run)
        elif encoding := _encode(model, run):
            for solution in Search(encoding.formula.model, {"num_workers": run.workers} | DECIDE, run):
                yield encoding.read(solution)
                return


def _encode(model: Model, run: Run) -> Encoding | None:
    """None if a domain is empty, which to CP-SAT is an error rather than an impossible model."""
    if not all(variable.domain for variable in model.variables):
        return None
    encoding = Encoding(model, run)
    encoding.post_constraints()
    run.built()
    return encoding


def _optimise(model: Model, gain: Objective, run: Run) -> Iterator[Values]:
    if not all(variable.domain for variable in model.variables):
        return
    encoding = Encoding(model, run)
    read = _post_scored(encoding, gain)
    run.built()
    search = Search(encoding.formula.model, {"num_workers": run.workers, "absolute_gap_limit": 0} | OPTIMISE, run)

    def note_bound(least_loss: float) -> None:
        if math.isfinite(least_loss):  # past 2**53 it may have been rounded either way
            run.bound = gain.constant - math.ceil(least_loss - 0.5) + int(math.ulp(least_loss))

    search.solver.best_bound_callback = note_bound
    best = None
    for solution in search:
        values = read(solution)
        found = gain.value(model.named(values))
        if best is None or found > best:
            best = found
            yield values
    run.bound = best


def _post_scored(encoding: Encoding, gain: Objective) -> Callable[[Sequence[int]], Values]:
    """Post the constraints and the objective, and return the way to read a solution."""
    groups, terms = sharing_costs(gain.tables), []
    for tables in groups:
        tour = Tour.of(encoding, tables)
        if tour and not gain.variables and len(tables) == len(gain.tables) and tour.is_whole_model():
            encoding.run.method = "circuit"
            encoding.formula.minimize((arc, -points) for arc, points in tour.post())
            return tour.read
        if tour and len(tour.stops) <= MOST_LINKED_STOPS:
            encoding.run.method = "circuit"
            terms += tour.post()
            tour.link()
        else:
            terms += pair_terms(encoding, tables)
    terms += single_terms(encoding, gain)
    encoding.post_constraints()
    encoding.formula.minimize((variable, -points) for variable, points in terms)
    return encoding.read
