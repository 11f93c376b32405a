"""Simulated annealing for large rooms. It finds good plans, and proves nothing."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

from seatwise.models.checker import check
from seatwise.models.seating import Seating
from seatwise.solvers.backends.local_search import LocalSearch
from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.chain import NO_PLAN, Chain
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.specialists import is_worth_a_specialist
from seatwise.solvers.local_search.team import Team
from seatwise.solvers.lowering.patterns import highest_score
from seatwise.solvers.runtime.run import Run, working_for_caller

MOST_CHAINS = 8  # more chains hardly improve the best plan


class Anneal(LocalSearch[Seating]):
    """A local search that reads the seating itself, so that it can move whole parties."""

    name = "anneal"

    def plans(self, problem: Seating, run: Run, *, partial: bool = False) -> Iterator[dict[str, str]]:
        """Ever better plans that meet every hard rule. That they end is no proof of anything.

        They end at the first that cannot be improved, at the time limit, or without one after a fixed
        amount of work, so that a seed gives the same plans on any machine.
        """
        if not run.remaining or (problem.roster.headcount > len(problem.room.seats) and not partial):
            return
        if not problem.guests:
            yield from [{}] if check(problem, {}).ok else []
            return
        encoding = Encoding(problem, partial)
        threads = 1 if math.isinf(run.remaining) else min(run.workers, MOST_CHAINS)
        seeds = [(run.seed or 0) * MOST_CHAINS + i for i in range(threads)]
        chains = [Chain(encoding, seed, partial) for seed in seeds]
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
