"""Simulated annealing for large rooms. It finds good plans, and proves nothing."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

from seatwise.models.checker import check
from seatwise.models.core import Model
from seatwise.models.seating import Seating
from seatwise.solvers.backends.anneal.chain import NO_PLAN, Chain
from seatwise.solvers.backends.anneal.encoding import Encoding
from seatwise.solvers.backends.local_search import LocalSearch
from seatwise.solvers.runtime.answers import Unsupported, Values
from seatwise.solvers.runtime.run import Run, working_for_caller

MOST_CHAINS = 8  # more chains hardly improve the best plan


class Anneal(LocalSearch[Seating]):
    """A local search that reads the seating itself, so that it can move whole parties."""

    name = "anneal"

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        raise Unsupported(
            "anneal only looks for one good plan of a seating: it cannot list, count, prove, or solve queens"
            " or a core Model; use backtracker or cpsat"
        )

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
        chains = [Chain(encoding, (run.seed or 0) * MOST_CHAINS + i, partial) for i in range(threads)]
        run.built()
        searches = [chain.rounds(run, problem.scored) for chain in chains]
        shown, ended = (-NO_PLAN, 0), False
        with ThreadPoolExecutor(threads, initializer=working_for_caller()) as pool:
            while not ended:
                ended = any([*(map if threads == 1 else pool.map)(next, searches, repeat(True))])
                run.nodes = sum(chain.moves for chain in chains)
                best = max(chains, key=lambda chain: chain.quality)
                if best.quality > shown:
                    shown = best.quality
                    yield encoding.plan(best.record.place_of)
