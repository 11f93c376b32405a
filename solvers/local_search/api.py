"""The local search of a seating. It finds good plans, and proves nothing."""

import math
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

from seatwise.models.checker import check
from seatwise.models.seating import Seating
from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.chain import NO_PLAN, Chain
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.specialists import is_worth_a_specialist, specialist_for
from seatwise.solvers.local_search.team import Team
from seatwise.solvers.lowering.patterns import highest_score
from seatwise.solvers.runtime.run import Run, working_for_caller

QUICK_SWEEPS = 600
MOST_CHAINS = 8  # more chains hardly improve the best plan


def plans(
    problem: Seating, run: Run, *, partial: bool = False, quick: bool = False, start: Mapping[str, str] | None = None
) -> Iterator[dict[str, str]]:
    """Ever better plans that meet every hard rule. That they end is no proof of anything.

    They end at the first that cannot be improved, at the time limit, or without one after a fixed
    amount of work, so that a seed gives the same plans on any machine. A `quick` search is a brief look at a
    score, which may find nothing. `start` is a plan to begin from, which need be neither valid nor complete.
    """
    if quick:
        yield from _quick_plans(problem, run)
        return
    if not run.remaining or (problem.roster.headcount > len(problem.room.seats) and not partial):
        return
    if not problem.guests:
        yield from [{}] if check(problem, {}).ok else []
        return
    encoding = Encoding(problem, partial)
    threads = 1 if math.isinf(run.remaining) else min(run.workers, MOST_CHAINS)
    seeds = [(run.seed or 0) * MOST_CHAINS + i for i in range(threads)]
    chains = [Chain(encoding, seed, partial) for seed in seeds]
    for chain in chains if start else ():
        chain.put(encoding.arrangement(start or {}, chain.state.place_of.tolist()))
    if not partial and is_worth_a_specialist(problem, run) and (relaxation := Relaxation.of(problem)):
        searches = [Team(c, encoding, relaxation, seed).rounds(run) for c, seed in zip(chains, seeds, strict=True)]
    else:
        searches = [chain.rounds(run, problem.scored) for chain in chains]
    run.built()
    perfect = 0, highest_score(problem)
    shown, ended = (-NO_PLAN, 0), False
    with ThreadPoolExecutor(threads, initializer=working_for_caller()) as pool:
        while not ended and shown != perfect:
            ended = any([*(map if threads == 1 else pool.map)(next, searches, repeat(True))])
            run.nodes = sum(chain.moves for chain in chains)
            best = max(chains, key=lambda chain: chain.quality)
            if best.quality > shown:
                shown = best.quality
                yield encoding.plan(best.record.place_of)


def _quick_plans(problem: Seating, run: Run) -> Iterator[dict[str, str]]:
    if not is_worth_a_specialist(problem, run) or not (relaxation := Relaxation.of(problem)):
        return
    specialist = specialist_for(relaxation, run.seed or 0)
    run.built()
    run.method = specialist.method
    for _ in specialist.rounds(run, QUICK_SWEEPS * specialist.sweep):
        pass
    if math.isfinite(specialist.value) and check(problem, plan := relaxation.plan(specialist.seat_of())).ok:
        yield plan
