"""The ways to search for one solution, or for a better one. Each is a series of descents from the root."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import IN_ORDER, INFINITY
from seatwise.solvers.search.atoms import OPPOSITE, sign_of, variable_of
from seatwise.solvers.search.engine import SLICE, Engine, Strategy
from seatwise.solvers.search.kernel import STOPPED
from seatwise.solvers.search.posting.variables import Atom
from seatwise.solvers.search.symmetry import may_be_symmetric, symmetry_breaking

FIRST_RESTART = 50  # failures, without learning
HARD = 20_000  # failures, after which the automorphisms are worth finding


class Techniques(NamedTuple):
    """Each can be switched off, to measure what it gains."""

    learning: bool = True
    activity: bool = True  # branching on the atoms of conflicts, in turn with conflict weights
    guidance: bool = True  # by the best solution
    probing: bool = True
    neighbourhoods: bool = True
    cores: bool = True
    shaving: bool = True


class Worker(ABC):
    """`rank` tells it from others of its kind."""

    def __init__(self, engine: Engine, techniques: Techniques, rank: int) -> None:
        self.engine, self.techniques, self.rank = engine, techniques, rank
        self.is_finished = False  # there is no solution, or none better than the last that it heard of
        self.best: Ints | None = None
        self.least_gain = -INFINITY  # that is still of interest
        self._found = np.empty((1, len(engine.posting.domains)), np.int64)  # of the variables that all workers have
        self._solution: Ints | None = None
        self._steps = self._search()
        for x, value in engine.run.start.items():
            x, offset = engine.posting.resolved(x)
            engine.state.target[x] = value - offset

    @abstractmethod
    def _search(self) -> Iterator[None]:
        """To the end, with a pause after each call of the kernel."""

    @property
    def most_gain(self) -> int:
        """Of a solution that is better than the best."""
        view = self.engine.network.gain
        return sign_of(view) * self.engine.posting.domains[variable_of(view)][0 if view & OPPOSITE else -1]

    def advance(self) -> "Worker":
        """For one round, or until it has a solution."""
        work = 0
        for _ in self._steps:
            work += self.engine.work + SLICE // 100
            if work >= SLICE or self._solution is not None:
                return self
        self.is_finished = True
        return self

    def take_solution(self) -> Ints | None:
        solution, self._solution = self._solution, None
        return solution

    def hear_of(self, solution: Ints, gain: int) -> None:
        self.best, self.least_gain = solution, gain + 1
        self.engine.state.target[: len(solution)] = solution

    def _descend(self, strategy: Strategy, assumptions: Iterable[Atom] = ()) -> Iterator[None]:
        """Before it goes on from a solution, it has heard of that one or of a better."""
        engine = self.engine
        engine.counters[arrays.LEAST_GAIN] = self.least_gain
        for solutions in engine.slices(strategy, assumptions, self._found):
            if solutions:
                self._solution = self._found[0].copy()
            yield
            if not strategy.learning:  # a clause would need a reason for the new bound, which only the root can spare
                engine.counters[arrays.LEAST_GAIN] = self.least_gain


class DepthFirst(Worker):
    """Branch and bound, with restarts unless the order is fixed."""

    def _search(self) -> Iterator[None]:
        engine, posting = self.engine, self.engine.posting
        if len(engine.network.order):
            yield from self._descend(Strategy(IN_ORDER))
            return
        shuffled = engine.run.seed is not None or self.rank > 0
        strategy = Strategy(restart_gap=FIRST_RESTART, seeking=True, guided=self.techniques.guidance, shuffled=shuffled)
        if not may_be_symmetric(posting):
            yield from self._descend(strategy)
            return
        yield from self._descend(strategy._replace(failures=HARD))
        if engine.ending == STOPPED:
            gap = int(engine.counters[arrays.RESTART_GAP])
            yield from self._descend(strategy._replace(restart_gap=gap), symmetry_breaking(posting, engine.run))
