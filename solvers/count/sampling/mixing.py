"""Random solutions of a problem that cannot be counted: a search finds one, and a Markov chain moves on from it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

from seatwise.models.checker import check
from seatwise.models.problem.base import Problem
from seatwise.solvers.advice.variants import without_wishes
from seatwise.solvers.count.sampling.chain import Chain
from seatwise.solvers.count.sampling.seatings import dealer, decoder, quick_backend, space_of
from seatwise.solvers.lowering import Lowered, lower
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.progress import unwatched
from seatwise.solvers.runtime.run import OutOfTime, Run
from seatwise.solvers.solve.api import solve_within

MIXING_SHARE = 0.8  # of the time; the rest is a margin for checking the last draws
BURN_IN_SHARE = 1 / 3  # of that, at most
PROBES = 3  # further searches, to tell a variable that has one value from one that the chain cannot move
NOT_UNIFORM = "the solutions could not be counted in time, so these are not exactly uniform"


class Mixer:
    def __init__(self, problem: Problem, random: Random) -> None:
        self.problem, self.random = problem, random
        self.method = "Markov chain"
        self._plain = without_wishes(problem)
        self.lowered: Lowered | None = None  # for a count, if that has been done
        self._start: Any = None
        self._backend, self._search_seconds = "auto", 0.0
        self._is_well_mixed = False

    @property
    def caveat(self) -> str:
        return NOT_UNIFORM if self._is_well_mixed else f"{NOT_UNIFORM}, and may be far from it"

    def look_for_start(self, run: Run) -> None:
        with suppress(OutOfTime, Unsupported):
            self._start = self._search(quick_backend(self.problem), run)
            self.lowered = lower(self.problem, "count", run=run)

    def draws(self, k: int, run: Run) -> Iterator[Any]:
        """k checked solutions, or none if there are none; or fewer, and then OutOfTime."""
        if self._start is None:
            self._start = self._search(self._backend, run)
        if self._start is None:
            return
        drawn = 0
        try:
            for solution in self._from_chain(k, run):
                drawn += 1
                yield solution
        except (OutOfTime, Unsupported):
            if drawn:
                raise
            self.method, deal = "randomised search", dealer(self.problem, self.random)
            for number in range(k):
                yield check(self.problem, deal(self._search(self._backend, run) if number else self._start)).solution

    def _from_chain(self, k: int, run: Run) -> Iterator[Any]:
        lowered = self.lowered or lower(self.problem, "count", run=run)
        chain = Chain(space_of(self.problem, lowered), _decisions(lowered, self._start), self.random, run)
        decode = decoder(self.problem, lowered, self.random)
        mixing = run.part(MIXING_SHARE * run.remaining)
        chain.burn_in(mixing.part(BURN_IN_SHARE * mixing.remaining))
        probes: float = PROBES if chain.frozen else 0
        for left in range(k, 0, -1):
            share = mixing.remaining / (left + 1)
            turn = run.part(share)
            if probes and self._search_seconds < share / 2:
                with suppress(OutOfTime):
                    other = _decisions(lowered, self._search(self._backend, turn))
                    probes = math.inf if chain.jump_if_unreached(other) else probes - 1
            values = chain.draw(turn)
            self._is_well_mixed = not chain.was_cut_short and probes < math.inf
            yield decode(values)

    def _search(self, backend: str, run: Run) -> Any:
        """A solution by a new seed; None if there is none. Later searches go to the backend that found it."""
        part = run.part()
        part.seed = self.random.getrandbits(30)
        with unwatched():
            found = solve_within(part, self._plain, backend)
        if found.status == "unknown":
            raise OutOfTime
        if found.solution is not None:
            self._backend, self._search_seconds = found.stats.backend, part.elapsed
        return found.solution


def _decisions(lowered: Lowered, solution: Any) -> list[int]:
    return [value for _, value in sorted(lowered.encode(solution).items())]
