"""The one way in: ever better plans of a seating, from a chain on each worker."""

import math
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import Any

from seatwise.models.checker import check
from seatwise.models.common.garbage import uncollected
from seatwise.models.seating import Seating
from seatwise.solvers.bounds.relaxation import can_relax
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.local_search.annealing import NO_PLAN, Chain
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.schedules import Designer
from seatwise.solvers.local_search.terms import encode
from seatwise.solvers.lowering.patterns import highest_score
from seatwise.solvers.runtime.run import Run, working_for_caller

MOST_CHAINS = 8  # more chains hardly improve the best plan
# Steps of work for each unit and place: in a quick search, and in one that has no time limit.
QUICK_WORK, USUAL_WORK = 10_000, 800_000
MOST_WORK = 1_000_000_000  # without a time limit: some seconds


def plans(
    problem: Seating, run: Run, *, partial: bool = False, quick: bool = False, start: Mapping[str, Any] | None = None
) -> Iterator[Any]:
    """Ever better plans that meet every hard rule. That they end is no proof of anything.

    They end at the first that cannot be improved, at the time limit, or without one after a fixed amount of work, so
    that a seed gives the same plans on any machine. A `quick` search is a brief one, for a plan that speeds up the
    bounds; where there are none, it finds nothing. `start` is a plan to begin from, valid and complete or not.
    """
    if not run.remaining or (any(problem.unrolled.overflow) and not partial):
        return
    if quick and not can_relax(problem, run):
        return
    if not problem.unrolled.roster.names:
        yield from [{}] if check(problem, {}).ok else []
        return
    with uncollected():
        encoding = Encoding(problem, partial)
        terms = encode(encoding)
    fills_the_time = math.isfinite(run.remaining) and not quick
    threads = min(run.workers, MOST_CHAINS) if fills_the_time else 1
    given, designer = encoding.places_in(start or {}), Designer.of(encoding)
    if designer and not given and (design := designer.by_algebra()) is not None:
        given, designer = dict(enumerate(design.tolist())), None
    seeds = [(run.seed or 0) * MOST_CHAINS + i for i in range(threads)]
    chains = [Chain(encoding, terms, seed, given) for seed in seeds]
    work = math.inf if fills_the_time else min(MOST_WORK, (QUICK_WORK if quick else USUAL_WORK) * chains[0].sweep)
    searches = [chain.turns(run, problem.scored, work) for chain in chains]
    if designer:
        searches = list(map(_beside, searches, chains, (designer.by_rotation(run, seed) for seed in seeds)))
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


def _beside(turns: Iterator[None], chain: Chain, designs: Iterator[Ints | None]) -> Iterator[None]:
    """The chain takes turns with the search for a design, and goes on from any that is found."""
    for _ in turns:
        yield
        if (design := next(designs, None)) is not None:
            yield from chain.settle(design)
