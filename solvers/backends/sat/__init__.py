"""A Model as clauses, on the SAT solver CaDiCaL."""

from collections.abc import Iterator
from dataclasses import dataclass

from seatwise.models.core import Model
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.sat.cadical import Cadical
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.clauses.encoder import Encoder
from seatwise.solvers.transform.clauses.sums import Sum


@dataclass(frozen=True)
class Sat(Backend):
    name = "sat"
    native = frozenset()

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        encoder = Encoder(model, run)
        run.built()
        with Cadical.following(encoder.cnf, run.seed) as solver:
            while assignment := solver.solve(run):
                yield (values := encoder.values(assignment))
                encoder.exclude(values)

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        """Each better solution doubles the next demand, so that a wide objective does not creep up by ones."""
        encoder = Encoder(model, run)
        run.built()
        with Cadical.following(encoder.cnf, run.seed) as solver:
            if not (assignment := solver.solve(run)):
                return
            yield (values := encoder.values(assignment))
            if model.gain is None:
                return
            best, leap = model.gain.value(model.named(values)), 1
            loss = Sum(encoder.cnf, encoder.loss(model.gain), -best - 1)
            run.bound = -loss.least
            while best < run.bound:
                encoder.cnf.add(loss.at_most(-best - 1))
                demand = min(best + leap, (best + run.bound + 1) // 2)
                if assignment := solver.solve(run, [loss.at_most(-demand)]):
                    yield (values := encoder.values(assignment))
                    best, leap = model.gain.value(model.named(values)), 2 * leap
                else:
                    run.bound, leap = demand - 1, 1
