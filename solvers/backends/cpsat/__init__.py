"""Google's CP-SAT, from OR-Tools."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from seatwise.models.core import Model, Objective
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.cpsat import stages
from seatwise.solvers.backends.cpsat.cliques import post_cliques
from seatwise.solvers.backends.cpsat.encoding import NATIVE, Encoding
from seatwise.solvers.backends.cpsat.formula import Formula
from seatwise.solvers.backends.cpsat.objective import pair_terms, sharing_costs, single_terms
from seatwise.solvers.backends.cpsat.parameters import Parameters, checked
from seatwise.solvers.backends.cpsat.search import Solution, SolverCall
from seatwise.solvers.backends.cpsat.tour import Tour
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import OutOfTime, Run


class CpSat(Backend):
    """Clause learning with a linear relaxation: the best at proving optima, and hard cases impossible.

    Its options are CP-SAT's own parameters. With any, it makes one search with just those, in place of its stages.
    """

    name = "cpsat"
    native = NATIVE
    table_rows = 0  # a table takes a Boolean for each value, and arithmetic takes none

    def __init__(self, **parameters: Any) -> None:
        self.options = checked(parameters)

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        if _has_values(model):
            encoding = _encode(model, run)
            yield from map(encoding.read, SolverCall(encoding.formula.model, stages.listing(self.options), run).every())

    def count(self, model: Model, run: Run) -> Iterator[int]:
        if _has_values(model):
            yield from SolverCall(_encode(model, run).formula.model, stages.listing(self.options), run).tally()

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        if not _has_values(model):
            return
        if model.gain is not None:
            yield from _optimise(model, model.gain, self.options, run)
            return
        encoding = _encode(model, run)
        for solution in _in_turn(encoding.formula, stages.deciding(encoding.formula, run.workers, self.options), run):
            yield encoding.read(solution)
            return


def _has_values(model: Model) -> bool:
    """To CP-SAT an empty domain is an error, not an impossible model."""
    return all(variable.domain for variable in model.variables)


def _encode(model: Model, run: Run) -> Encoding:
    encoding = Encoding(model, run)
    encoding.post_constraints()
    run.built()
    return encoding


def _in_turn(
    formula: Formula, turns: Iterable[Parameters], run: Run, on_bound: Callable[[float], None] | None = None
) -> Iterator[Solution]:
    """The solutions of each stage, until one finishes. A stage starts from the last one's best."""
    for parameters in turns:
        search, best = SolverCall(formula.model, parameters, run), None
        search.solver.best_bound_callback = on_bound
        try:
            for best in search.latest():
                yield best
            return
        except OutOfTime:
            run.check()
        if best is not None:
            formula.hint(dict(enumerate(best)))
    raise OutOfTime


def _optimise(model: Model, gain: Objective, options: Parameters, run: Run) -> Iterator[Values]:
    def note_bound(least_loss: float) -> None:
        if math.isfinite(least_loss):  # past 2**53 it may have been rounded either way
            bound = gain.constant - math.ceil(least_loss - 0.5) + int(math.ulp(least_loss))
            run.bound = bound if run.bound is None else min(run.bound, bound)

    encoding = Encoding(model, run)
    read, formula, best = _post_scored(encoding, gain), encoding.formula, None
    run.built()
    is_assignment = not gain.variables and all(len(t.variables) == 1 and not t.variables[0].helper for t in gain.tables)
    turns = stages.optimising(formula, run.workers, options, is_assignment)
    for values in map(read, _in_turn(formula, turns, run, note_bound)):
        found = gain.value(model.named(values))
        if best is None or found > best:
            best = found
            yield values
    run.bound = best


def _post_scored(encoding: Encoding, gain: Objective) -> Callable[[Solution], Values]:
    """Post the constraints and the objective, and return the way to read a solution."""
    terms: list[tuple[int, int]] = []
    for tables in sharing_costs(gain.tables):
        tour = Tour.of(encoding, tables)
        if tour and not gain.variables and len(tables) == len(gain.tables) and tour.is_whole_model():
            encoding.formula.maximize(tour.post())
            return tour.read
        if tour and tour.is_short:
            terms += tour.post()
            tour.link()
        else:
            terms += pair_terms(encoding, tables)
    terms += single_terms(encoding, gain)
    encoding.post_constraints(but=post_cliques(encoding))
    encoding.formula.maximize(terms)
    return encoding.read
