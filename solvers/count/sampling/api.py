"""The `sample` call."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Any, Literal

from seatwise.models.checker import check
from seatwise.models.common.display import Displayable
from seatwise.models.common.errors import InputError
from seatwise.models.common.limits import SAMPLES
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.solvers.advice.variants import without_wishes
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.projection import Projecting
from seatwise.solvers.count.sampling.dealing import dealer
from seatwise.solvers.count.sampling.quick_draws import is_large, quick_draws
from seatwise.solvers.lowering import Lowered, lower
from seatwise.solvers.lowering.determinacy import has_free_helpers
from seatwise.solvers.prechecks import early_reason
from seatwise.solvers.runtime.answers import Unsupported, Values
from seatwise.solvers.runtime.interrupts import interruptible
from seatwise.solvers.runtime.run import OutOfTime, Run, Stats, whole_option
from seatwise.solvers.solve.api import solve_within
from seatwise.solvers.solve.attempt import verified
from seatwise.solvers.solve.auto import with_stand_in
from seatwise.solvers.transform.decompose import decompose

SOFT_LIMIT = 10.0  # seconds for counting, and as many again for varied solutions, if no time limit is given
SOFT_LIMIT_EACH = 0.02  # more, for each solution
COUNTING_SHARE = 0.7  # of a time limit
RESERVE = 5  # solutions of a large problem that are found before the count begins
TRIAL_SHARE = 0.5  # of a time limit, for the first of those
LISTED = "drawn from a list of all"
NOT_UNIFORM = "the solutions could not be counted in time, so these are not uniform; allow more time"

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

    If they cannot, the solutions are merely varied, and `uniform` is false.
    """
    run = Run(time_limit, workers, seed)
    if (k := whole_option("k", k, 0)) > SAMPLES:
        raise InputError(f"more than {SAMPLES:,} solutions; draw them in several calls", ("k",))
    return _sample(problem, k, run)


def _sample(problem: Problem, k: int, run: Run) -> Sample:
    soft_limit = SOFT_LIMIT + SOFT_LIMIT_EACH * k
    wanted = max(k, 1)  # one is needed to tell whether there are any
    spare, more = _in_reserve(problem, wanted, run)
    try:
        counting = run.part(COUNTING_SHARE * run.remaining if run.limited else soft_limit)
        if spare:
            counting.check()
        with interruptible(counting):
            drawn, run.method, reasons = _uniform(problem, wanted, counting), counting.method, []
        solutions = []
    except OutOfTime:
        drawn = more if spare else _varied(problem, wanted, run.part(None if run.limited else soft_limit))
        run.method, reasons, solutions = "randomised search", [NOT_UNIFORM], spare
    uniform = not reasons
    status: Status = "impossible"
    try:
        with interruptible(run):
            for solution in drawn:
                solutions.append(solution)
                if len(solutions) < wanted:
                    run.check()
        if 0 < len(solutions) < wanted:
            raise OutOfTime
    except OutOfTime:
        status = "unknown"
        reasons = [*reasons[: len(solutions)], f"time ran out after {len(solutions):,} of {k:,} solutions"]
    if status == "impossible" and not solutions:
        reasons = ["there are no solutions to draw from"]
    return Sample(
        problem=problem,
        status="solved" if solutions else status,
        solutions=tuple(solutions[:k]),
        uniform=uniform,
        reason="; ".join(reasons) or None,
        stats=run.stats("cpsat" if run.method == LISTED else "backtracker" if uniform else "auto"),
    )


def _in_reserve(problem: Problem, k: int, run: Run) -> tuple[list[Any], Iterator[Any]]:
    """A large problem's first varied solutions, for which a count would leave no time; and the rest to come."""
    spare: list[Any] = []
    if not (run.limited and run.remaining and is_large(problem)):
        return spare, iter(())
    draws = islice(quick_draws(problem, run.part(min(TRIAL_SHARE * run.remaining, SOFT_LIMIT)), run), k)
    with suppress(OutOfTime, Unsupported), interruptible(run):
        spare.extend(islice(draws, RESERVE))
    return spare, draws


def _uniform(problem: Problem, k: int, run: Run) -> Iterator[Any]:
    """The draws are made at once, and decoded and checked lazily."""
    from seatwise.solvers.backends.backtracker import refuse_too_wide
    from seatwise.solvers.counting.sampler import draw

    if early_reason(problem):
        return iter(())
    lowered, random = lower(problem, "count", run=run), Random(run.seed)
    if has_free_helpers(problem):
        return _checked(problem, lowered, _projected(lowered.model, k, random, run), random)
    model = _flat(lowered, run)

    def from_list(part: Run) -> list[Values]:
        listed = sorted(map(tuple, part.in_time(as_backend("cpsat").solutions(model, part))))
        run.method = LISTED
        return [random.choice(listed) for _ in range(k if listed else 0)]

    def by_counting() -> list[Values]:
        refuse_too_wide(model)
        return draw(model, k, random, run)

    # The two draw differently, and a seed must give the same solutions on a first run as on any other.
    drawn = with_stand_in(by_counting, from_list, run, may_wait=run.seed is not None)
    return _checked(problem, lowered, drawn, random)


def _projected(model: Model, k: int, random: Random, run: Run) -> list[Values]:
    """Counts would favour the solutions that leave the helpers most choice, so these are drawn by rank in a list."""
    lister, run.method = Projecting(as_backend("backtracker")), "search"
    total = sum(lister.count(model, run))
    ranks = [random.randrange(total) for _ in range(k if total else 0)]
    wanted = set(ranks)
    listed = islice(lister.solutions(model, run), max(ranks, default=-1) + 1)
    found = {rank: values for rank, values in enumerate(listed) if rank in wanted}
    return [found[rank] for rank in ranks]


def _varied(problem: Problem, k: int, run: Run) -> Iterator[Any]:
    from seatwise.solvers.counting.sampler import vary

    plain, random = without_wishes(problem), Random(run.seed)
    found = solve_within(run.part(), plain)
    if found.solution is not None and found.stats.backend == "backtracker":
        lowered = lower(plain, "solve")
        yield from _checked(problem, lowered, vary(_flat(lowered, run), k, random, run), random)
        return
    deal = dealer(problem, random)
    for drawn in range(0 if found.status == "impossible" else k):  # by the backend that got there first
        if drawn:
            run.seed = random.getrandbits(30)
            found = solve_within(run.part(), plain, found.stats.backend)
        if found.solution is None:
            raise OutOfTime
        yield check(problem, deal(found.solution)).solution


def _flat(lowered: Lowered, run: Run) -> Model:
    """The samplers count and search as the backtracker does."""
    return decompose(lowered.model, as_backend("backtracker").native, run)


def _checked(problem: Problem, lowered: Lowered, drawn: Iterable[Values], random: Random) -> Iterator[Any]:
    deal, solver = dealer(problem, random), as_backend("backtracker")
    dealing = Lowered(lowered.model, lambda values: deal(lowered.decode(values)))
    own = len(lowered.model.variables)
    return (verified(problem, dealing, values[:own], solver).solution for values in drawn)
