"""The one way in: ever better plans of a seating, from a chain on each worker."""

import math
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

from seatwise.models.checker import check
from seatwise.models.seating import Seating
from seatwise.solvers.bounds.relaxation import can_relax
from seatwise.solvers.local_search.annealing import NO_PLAN, Chain
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.terms import encode
from seatwise.solvers.lowering.patterns import highest_score
from seatwise.solvers.runtime.run import Run, working_for_caller

MOST_CHAINS = 8  # more chains hardly improve the best plan
# Steps of work for each unit and place: in a quick search, and in one that has no time limit.
QUICK_WORK, USUAL_WORK = 10_000, 800_000
MOST_WORK = 1_000_000_000  # without a time limit: some seconds


def plans(
    problem: Seating, run: Run, *, partial: bool = False, quick: bool = False, start: Mapping[str, str] | None = None
) -> Iterator[dict[str, str]]:
    """Ever better plans that meet every hard rule. That they end is no proof of anything.

    They end at the first that cannot be improved, at the time limit, or without one after a fixed amount of work, so
    that a seed gives the same plans on any machine. A `quick` search is a brief one, for a plan that speeds up the
    bounds; where there are none, it finds nothing. `start` is a plan to begin from, valid and complete or not.
    """
    if not run.remaining or (problem.roster.headcount > len(problem.room.seats) and not partial):
        return
    if quick and not can_relax(problem, run):
        return
    if not problem.guests:
        yield from [{}] if check(problem, {}).ok else []
        return
    encoding = Encoding(problem, partial)
    terms = encode(encoding)
    fills_the_time = math.isfinite(run.remaining) and not quick
    threads = min(run.workers, MOST_CHAINS) if fills_the_time else 1
    chains = [Chain(encoding, terms, (run.seed or 0) * MOST_CHAINS + i, start) for i in range(threads)]
    work = math.inf if fills_the_time else min(MOST_WORK, (QUICK_WORK if quick else USUAL_WORK) * chains[0].sweep)
    searches = [chain.rounds(run, problem.scored, work) for chain in chains]
    run.built()
    perfect = 0, highest_score(problem)
    shown, ended = (-NO_PLAN, 0), False
    with ThreadPoolExecutor(threads, initializer=working_for_caller()) as pool:
        while not ended and shown != perfect:
            ended = any([*(map if threads == 1 else pool.map)(next, searches, repeat(True))])
            run.nodes = sum(chain.tries for chain in chains)
            best = max(chains, key=lambda chain: chain.quality)
            if best.quality > shown:
                shown = best.quality
                yield encoding.plan(best.record.place_of)
