"""`auto`: which backends to try on a problem, and in what order.

The backtracker goes first, since it answers most problems before CP-SAT has built its model.
"""

import math

from seatwise.models.core import Connected, Count, Model
from seatwise.models.seating import Seating
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.portfolio import Portfolio

FIRST_TRY = 0.15  # seconds for the backtracker alone
FIRST_LISTED = 2.0  # seconds for the backtracker to begin a list
PER_GUEST = 0.001  # more seconds for a first try, as merely building a large model takes a while
MOST_BOOLEANS = 250_000  # past this, building the model for CP-SAT only slows the backtracker
PROVABLE = 40  # guests; with more, an optimum is seldom proved
BOUNDABLE = 300  # guests; with more, CP-SAT does not get as far as a bound
PATIENCE = {"provable": 30.0, "large": 10.0}  # seconds spent on a better score when no time limit is given


def first_try(portfolio: Portfolio) -> None:
    problem = portfolio.request.problem
    guests = problem.roster.headcount if isinstance(problem, Seating) else 0
    if not (portfolio.request.ranked and guests > PROVABLE):
        portfolio.search(portfolio.enter("backtracker", FIRST_TRY + PER_GUEST * guests))


def lister(model: Model, run: Run) -> Backend:
    """The backtracker lists far faster, but among blocks and quotas it may never get to a first solution."""
    backtracker = as_backend("backtracker")
    if any(isinstance(constraint, Connected | Count) for constraint in model.constraints):
        try:
            next(backtracker.solutions(model, run.part(FIRST_LISTED)), None)
        except OutOfTime:
            return as_backend("cpsat")
    return backtracker


def persist(portfolio: Portfolio) -> None:
    """Go on where the first try did not settle the question."""
    request, limited = portfolio.request, portfolio.run.limited
    if not isinstance(request.problem, Seating):
        _exact_search(portfolio, PATIENCE["provable"] if request.ranked and not limited else math.inf)
        return
    guests = request.problem.roster.headcount
    patience = math.inf if limited else PATIENCE["provable" if guests <= PROVABLE else "large"]
    if request.ranked and guests > PROVABLE:
        _improve(portfolio, patience, with_bound=guests <= BOUNDABLE)
    elif request.ranked:
        _prove(portfolio, patience)
    else:
        portfolio.race(portfolio.enter("anneal", min(FIRST_TRY + 10 * PER_GUEST * guests, portfolio.run.remaining / 2)))
        if not portfolio.is_settled:
            _exact_search(portfolio, math.inf, with_anneal=guests > 64)


def _exact_search(portfolio: Portfolio, patience: float, with_anneal: bool = False) -> None:
    """Neither exact backend wins everywhere, so they race, even on one core."""
    attempts = [portfolio.enter("anneal" if with_anneal else "backtracker", workers=1)]
    if with_anneal or sum(len(x.domain) for x in portfolio.request.lowered.model.variables) <= MOST_BOOLEANS:
        attempts.append(portfolio.enter("cpsat", workers=max(1, portfolio.run.workers - 1)))
    portfolio.race(*attempts, patience=patience)


def _prove(portfolio: Portfolio, patience: float) -> None:
    """CP-SAT gets most of the time. If it has no proof by then, annealing may still better its plan."""
    allowed = min(portfolio.run.remaining, patience)
    portfolio.race(portfolio.enter("cpsat"), patience=portfolio.run.elapsed + 0.85 * allowed)
    if not portfolio.is_settled:
        portfolio.race(portfolio.enter("anneal", min(portfolio.run.remaining, 0.15 * allowed)))


def _improve(portfolio: Portfolio, patience: float, with_bound: bool) -> None:
    """Annealing finds the plans. CP-SAT gives the bound, or shows that there is no plan."""
    run = portfolio.run
    allowed = min(run.remaining, patience)
    if with_bound and run.workers > 1:
        anneal = portfolio.enter("anneal", allowed, workers=run.workers // 2)
        portfolio.race(anneal, portfolio.enter("cpsat", workers=run.workers - run.workers // 2), patience=patience)
    else:
        portfolio.race(portfolio.enter("anneal", 0.8 * allowed))
    if not portfolio.is_settled and (not portfolio.has_solution or (with_bound and run.workers == 1)):
        portfolio.race(portfolio.enter("cpsat"), patience=patience)
