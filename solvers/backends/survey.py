"""What `auto` does first with a score: a quick plan, and then how much better a plan could be."""

import math
from collections.abc import Iterator

import numpy as np

from seatwise.models.checker import check
from seatwise.models.seating import Seating
from seatwise.solvers.backends.local_search import LocalSearch
from seatwise.solvers.bounds import bounds
from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.specialists import is_worth_a_specialist, specialist_for
from seatwise.solvers.runtime.run import Run

SWEEPS = 600  # for the plan
MORE_STEPS = 12_000_000  # after the bound: about a tenth of a second
SEARCH_SHARE = 0.3  # the most of the time for the plan


class Survey(LocalSearch[Seating]):
    """It notes its bounds in the run, as scores. The search is the annealer's, so a plan is credited to that."""

    name = "anneal"

    def plans(self, problem: Seating, run: Run, *, partial: bool = False) -> Iterator[dict[str, str]]:
        if partial or not is_worth_a_specialist(problem, run) or not (relaxation := Relaxation.of(problem)):
            return
        specialist = specialist_for(relaxation, run.seed or 0)
        run.built()
        run.method = specialist.method
        for _ in specialist.rounds(run.part(SEARCH_SHARE * run.remaining), SWEEPS * specialist.sweep):
            pass
        value = specialist.value
        seat_of = specialist.seat_of() if math.isfinite(value) else np.arange(relaxation.heads)
        verdict = check(problem, plan := relaxation.plan(seat_of))
        score = verdict.score if verdict.ok else None
        if verdict.ok:
            yield plan
        for bound in bounds(relaxation, seat_of):
            run.bound = bound
            if bound == score or not run.remaining:
                return
        # The bound may be the optimum, and the plan just short of it.
        for _ in specialist.rounds(run, MORE_STEPS if specialist.knows_every_rule else 0):
            if specialist.value > value:
                value, verdict = specialist.value, check(problem, plan := relaxation.plan(specialist.seat_of()))
                if verdict.ok and (score is None or (verdict.score or 0) > score):
                    score = verdict.score
                    yield plan
                if score is not None and score == run.bound:
                    return
