"""The `sample` call."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Any, Literal

from seatwise.models.checker import not_a_problem
from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError
from seatwise.models.common.limits import SAMPLES
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import refuse_wide
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.count.sampling.mixing import Mixer
from seatwise.solvers.count.sampling.seatings import decoder
from seatwise.solvers.lowering import Lowered, lower
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.prechecks import early_reason
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.interrupts import interruptible
from seatwise.solvers.runtime.progress import Progress
from seatwise.solvers.runtime.run import OutOfTime, Run, Stats, whole_option
from seatwise.solvers.solve.stand_in import with_stand_in
from seatwise.solvers.transform.decompose import decompose

SOFT_LIMIT = 10.0  # seconds for counting, and as many again for varied solutions, if no time limit is given
SOFT_LIMIT_EACH = 0.02  # more, for each solution
COUNTING_SHARE = 0.7  # of a time limit
LARGE = 300  # guests, rows or variables; with more, a count may leave no time to search, so that comes first
TRIAL_SHARE = 0.5  # of a time limit, for that search
LARGE_SHARE = 0.25  # of the usual share for counting, which then seldom succeeds
LISTED = "drawn from a list of all"

Status = Literal["solved", "impossible", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Sample(Displayable):
    """Random solutions of the hard rules, each of which has passed the checker."""

    problem: Problem = field(repr=False)
    status: Status
    solutions: tuple[Any, ...]
    uniform: bool  # each is an independent draw in which all solutions are equally likely
    reason: str | None = None  # why they are not uniform, or fewer than were asked for
    stats: Stats

    def __bool__(self) -> bool:
        return self.status == "solved"


def sample(
    problem: Problem,
    k: int = 1,
    *,
    seed: int | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
) -> Sample:
    """k solutions drawn with replacement, exactly uniformly if the solutions can be counted in time.

    If they cannot, they come from a Markov chain that tends to the uniform distribution, and `uniform` is false.
    """
    run = Run(time_limit, workers, seed)
    if not isinstance(problem, Problem):
        raise not_a_problem(problem)
    if (k := whole_option("k", k, 0)) > SAMPLES:
        raise InputError(f"more than {SAMPLES:,} solutions; draw them in several calls", ("k",))
    return _sample(problem, k, run)


def _sample(problem: Problem, k: int, run: Run) -> Sample:
    soft_limit = SOFT_LIMIT + SOFT_LIMIT_EACH * k
    wanted = max(k, 1)  # one is needed to tell whether there are any
    mixer, share = Mixer(problem, Random(run.seed)), COUNTING_SHARE
    if run.limited and problem.size[0] > LARGE:
        share *= LARGE_SHARE
        mixer.look_for_start(run.part(min(TRIAL_SHARE * run.remaining, SOFT_LIMIT)))
    try:
        counting = run.part(share * run.remaining if run.limited else soft_limit)
        with interruptible(counting):
            drawn, uniform = _uniform(problem, mixer.lowered, wanted, counting), True
    except OutOfTime:
        drawn, uniform = mixer.draws(wanted, run.part(None if run.limited else soft_limit)), False
    solutions, status, shortfall = _collected(drawn, wanted, run)
    run.method = counting.method if uniform else mixer.method
    reasons = [mixer.caveat] if solutions and not uniform else []
    if shortfall:
        reasons.append(f"time ran out after {len(solutions):,} of {k:,} solutions")
    return Sample(
        problem=problem,
        status=status,
        solutions=tuple(solutions[:k]),
        uniform=uniform,
        reason="there are no solutions to draw from" if status == "impossible" else "; ".join(reasons) or None,
        stats=run.stats("cpsat" if run.method == LISTED else "backtracker" if uniform else "auto"),
    )


def _collected(drawn: Iterator[Any], wanted: int, run: Run) -> tuple[list[Any], Status, bool]:
    """The solutions, the status, and whether time ran out before the last."""
    solutions: list[Any] = []
    try:
        with Progress("sampling", wanted) as progress, interruptible(run):
            for solution in drawn:
                solutions.append(solution)
                progress.show(len(solutions))
                if len(solutions) < wanted:
                    run.check()
    except OutOfTime:
        return solutions, "solved" if solutions else "unknown", len(solutions) < wanted
    return solutions, "solved" if solutions else "impossible", False


def _uniform(problem: Problem, lowered: Lowered | None, k: int, run: Run) -> Iterator[Any]:
    """The draws are made at once, and decoded and checked lazily."""
    from seatwise.solvers.counting.sampler import draw

    if early_reason(problem):
        return iter(())
    lowered, random = lowered or lower(problem, "count", run=run), Random(run.seed)
    if has_free_helpers(problem):
        return map(decoder(problem, lowered, random), _projected(lowered.model, k, random, run))
    model = decompose(lowered.model, as_backend("backtracker").native, run)

    def from_list(part: Run) -> list[Values]:
        listed = sorted(map(tuple, part.in_time(as_backend("cpsat").solutions(model, part))))
        run.method = LISTED
        return [random.choice(listed) for _ in range(k if listed else 0)]

    def by_counting() -> list[Values]:
        refuse_wide(model, "sampling by counts")
        return draw(model, k, random, run)

    # The two draw differently, and a seed must give the same solutions on a first run as on any other.
    drawn = with_stand_in(by_counting, from_list, run, may_wait=run.seed is not None)
    return map(decoder(problem, lowered, random), drawn)


def _projected(model: Model, k: int, random: Random, run: Run) -> list[Values]:
    """Counts would favour the solutions that leave the helpers most choice, so these are drawn by rank in a list."""
    lister, run.method = Projecting(as_backend("backtracker")), "search"
    total = sum(lister.count(model, run))
    ranks = [random.randrange(total) for _ in range(k if total else 0)]
    wanted = set(ranks)
    listed = islice(lister.solutions(model, run), max(ranks, default=-1) + 1)
    found = {rank: values for rank, values in enumerate(listed) if rank in wanted}
    return [found[rank] for rank in ranks]
