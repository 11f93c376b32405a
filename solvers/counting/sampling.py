"""The `sample` call."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from seatwise.models.base import Problem
from seatwise.models.core import Model
from seatwise.models.display import Displayable
from seatwise.models.errors import InputError
from seatwise.models.limits import SAMPLES
from seatwise.models.seating import Seating
from seatwise.solvers.backends import as_backend
from seatwise.solvers.backends.base import Values
from seatwise.solvers.lowering import Lowered, lower
from seatwise.solvers.lowering.patterns import patterns
from seatwise.solvers.lowering.twins import guest_twins
from seatwise.solvers.lowering.viewpoint import name_seats
from seatwise.solvers.run import OutOfTime, Run, Stats, whole_option
from seatwise.solvers.attempt import verified

PATIENCE = 15.0  # seconds for counting, and as many again for varied solutions, if no time limit is given
PATIENCE_EACH = 0.02  # more, for each solution
COUNTING_SHARE = 0.7  # of a time limit
RETRIES = 3  # for a varied solution that has been seen before


@dataclass(frozen=True, kw_only=True)
class Sample(Displayable):
    """Random solutions of the hard rules, each of which has passed the checker."""

    problem: Problem = field(repr=False)
    status: Literal["solved", "impossible", "unknown"]
    solutions: tuple[Any, ...]
    uniform: bool  # each is an independent draw in which all solutions are equally likely
    reason: str | None = None  # why they are not uniform, or fewer than were asked for
    stats: Stats


def sample(
    problem: Problem, k: int = 1, *, seed: int | None = None, time_limit: float | None = None
) -> Sample:
    """k solutions drawn with replacement, exactly uniformly if the solutions can be counted in time.

    If they cannot, the solutions are merely varied, and `uniform` is false.
    """
    run = Run(time_limit, None, seed)
    if (k := whole_option("k", k, 0)) > SAMPLES:
        raise InputError(f"more than {SAMPLES:,} solutions; draw them in several calls", ("k",))
    random, patience = Random(run.seed), PATIENCE + PATIENCE_EACH * k
    lowered = lower(problem, "count")
    run.built()
    # Imported here, as they load Numba.
    from seatwise.solvers.counting.drawing import draw

    drawn: Iterator[Values]
    reason = None
    try:
        counting = run.part(patience if time_limit is None else COUNTING_SHARE * run.remaining)
        drawn = iter(draw(lowered.model, max(k, 1), random, counting))
        run.method, uniform = counting.method, True
    except OutOfTime:
        lowered = lower(_without_wishes(problem), "solve")
        random = Random(run.seed)  # afresh, so that the result does not depend on how far the count came
        drawn = _varied(lowered.model, max(k, 1), random, run.part(patience if time_limit is None else None))
        run.method, uniform = "randomised search", False
        reason = "the solutions could not be counted in time, so these are not uniform; a longer time limit may help"
    solutions, finished = [], False
    with suppress(OutOfTime):
        dealt, solver = _dealing(problem, lowered, random), as_backend("backtracker")
        for values in drawn:
            run.check()
            solutions.append(verified(problem, dealt, values, solver).solution)
        finished = True
    if not finished:
        reason = (
            f"{f'{reason}; ' if reason and solutions else ''}time ran out after {len(solutions):,} of {k:,}"
        )
    elif not solutions:
        reason = "there are no solutions to draw from"
    return Sample(
        problem=problem,
        status="solved" if solutions else "impossible" if finished else "unknown",
        solutions=tuple(solutions[:k]),
        uniform=uniform and (finished or bool(solutions)),
        reason=reason,
        stats=run.stats("backtracker"),
    )


def _without_wishes(problem: Problem) -> Problem:
    if isinstance(problem, Seating):
        return problem.replace(rules=[rule for rule in problem.rules if rule.hard])
    return problem


def _varied(model: Model, k: int, random: Random, run: Run) -> Iterator[Values]:
    """The first solution of k searches, each with its own seed."""
    from seatwise.solvers.backends.backtracker.search import Search

    search, seen = Search(model, run), set()
    for _ in range(k):
        for _ in range(RETRIES):
            run.seed = random.getrandbits(64)
            if (values := next(search.solve(), None)) is None:
                return
            if tuple(values) not in seen:
                break
        seen.add(tuple(values))
        yield values


def _dealing(problem: Problem, lowered: Lowered, random: Random) -> Lowered:
    """A decoding that shuffles interchangeable guests, whom the Model may have merged, over their seats."""
    if not isinstance(problem, Seating):
        return lowered
    room, roster = problem.room, problem.roster
    kinds = guest_twins(patterns(problem, wishes=False), len(roster.names))
    # At open tables, copies make some plans likelier than others under a shuffle; there only named guests move.
    kinds = [[g for g in kind if roster.copies[g] == 1 or not room.open_tables] for kind in kinds]

    def decode(values: Sequence[int]) -> dict[str, str]:
        guest_at = {room.index[seat]: roster.index[name] for seat, name in lowered.decode(values).items()}
        held: dict[int, list[int]] = {}
        for seat, guest in guest_at.items():
            held.setdefault(guest, []).append(seat)
        for kind in kinds:
            seats = [seat for guest in kind for seat in held.get(guest, ())]
            guests = random.sample([guest_at[seat] for seat in seats], len(seats))
            guest_at.update(zip(seats, guests, strict=True))
        return name_seats(room, roster, guest_at)

    return Lowered(lowered.model, decode)
