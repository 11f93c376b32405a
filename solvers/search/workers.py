"""The ways to search for one solution, or for a better one. Each is a series of descents from the root."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import BY_ACTIVITY, BY_WEIGHT, EARLIEST_FIRST, IN_ORDER, INFINITY
from seatwise.solvers.search.atoms import OPPOSITE, sign_of, variable_of
from seatwise.solvers.search.cores import Cores
from seatwise.solvers.search.engine import SLICE, Engine, Strategy
from seatwise.solvers.search.kernel import EXHAUSTED, IMPOSSIBLE, SOLVED, STOPPED
from seatwise.solvers.search.learning import database
from seatwise.solvers.search.neighbourhoods import Neighbourhoods
from seatwise.solvers.search.posting.variables import Atom
from seatwise.solvers.search.symmetry import may_be_symmetric, symmetry_breaking

FIRST_RESTART = 50  # failures, without learning
HARD = 20_000  # failures, after which the automorphisms are worth finding
LUBY_UNIT = 20  # failures
FIRST_TURN, LONGEST_TURN = 300, 4000  # failures, for one way of branching
PROBE = 200  # failures, for a leap of the objective
IN_A_NEIGHBOURHOOD = 100  # failures
EXPLORE, CORES_AT, LEAST_SHARE = 4, 2, 1/32
FIRST_CLAUSES, MORE_CLAUSES = 2000, 150  # learnt ones before half are forgotten, and more after each time
LONGEST_SHARED = 3  # atoms


class Techniques(NamedTuple):
    """Each can be switched off, to measure what it gains."""

    learning: bool = True
    activity: bool = True  # branching on the atoms of conflicts, in turn with conflict weights
    guidance: bool = True  # by the best solution
    probing: bool = True
    neighbourhoods: bool = True
    cores: bool = True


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


class Learner(Worker):
    """The ways of branching take turns. With a solution in hand it probes, and searches near that when it stalls."""

    def __init__(self, engine: Engine, techniques: Techniques, rank: int) -> None:
        super().__init__(engine, techniques, rank)
        self.inbox: list[database.Nogood] = []
        self.outbox: list[database.Nogood] = []
        self._shared = int(engine.counters[arrays.CLAUSES])  # the clauses before this one have been looked at
        self._most_clauses = FIRST_CLAUSES
        self._neighbourhoods: Neighbourhoods | None = None
        self._share, self._credit = 0.25, 0.0  # of neighbourhood search, in failures
        self._cores = Cores(engine) if techniques.cores and rank == 0 else None

    @property
    def most_gain(self) -> int:
        return -int(self.engine.domains.root_bound[self.engine.network.gain ^ OPPOSITE])

    def _search(self) -> Iterator[None]:
        engine, techniques = self.engine, self.techniques
        ways = [BY_WEIGHT, BY_ACTIVITY] if techniques.activity else [BY_WEIGHT]
        glue = dict.fromkeys(ways[::-1] if self.rank % 2 else ways, 0.0)
        if arrays.CUMULATIVE in engine.network.kind and self.best is None:
            yield from self._turn(self._strategy(EARLIEST_FIRST, FIRST_TURN))
        for turn in count():
            if engine.ending == IMPOSSIBLE:
                return
            failures, before = min(FIRST_TURN * (1 + turn // 3), LONGEST_TURN), self.least_gain
            branching = (max if turn % EXPLORE == EXPLORE - 1 else min)(glue, key=glue.__getitem__)
            yield from self._turn(self._strategy(branching, failures, guided=turn % 5 != 4))
            glue[branching] = database.recent_glue(engine.domains, failures)
            if self.best is not None and turn % 3 == CORES_AT and self._cores and self._cores.is_worthwhile:
                yield from self._extract_cores(self._cores, failures)
            if self.best is not None and self.least_gain == before and techniques.neighbourhoods:
                yield from self._search_nearby(failures)

    def _strategy(self, branching: int, failures: int, *, guided: bool = True) -> Strategy:
        shuffled = self.engine.run.seed is not None or self.rank > 0
        return Strategy(branching, True, failures, LUBY_UNIT, True, guided and self.techniques.guidance, shuffled)

    def _turn(self, strategy: Strategy) -> Iterator[None]:
        """It lasts until so many failures have passed without a solution."""
        yield from self._descend(strategy)
        while self.engine.ending == SOLVED:
            if self.techniques.probing:
                yield from self._probe(strategy._replace(failures=PROBE))
            yield from self._descend(strategy)

    def _probe(self, strategy: Strategy) -> Iterator[None]:
        """Ask for ever larger improvements. One that is refuted has become a bound."""
        for doublings in count(1):
            if (step := min(1 << doublings, (self.most_gain - self.least_gain + 1) // 2)) < 2:
                return
            yield from self._descend(strategy, [(self.engine.network.gain, self.least_gain + step - 1)])
            if self.engine.ending != SOLVED:
                return

    def _extract_cores(self, cores: Cores, failures: int) -> Iterator[None]:
        """Until one takes so many failures, or all together take several times that."""
        engine, strategy, left = self.engine, self._strategy(BY_ACTIVITY, failures // 2), 3 * failures
        while left > 0 and engine.ending != IMPOSSIBLE:
            before = engine.counters[arrays.FAILURES]
            yield from self._descend(strategy, cores.assumptions())
            left -= engine.counters[arrays.FAILURES] - before + 3
            if engine.ending == EXHAUSTED:
                cores.set_aside(engine.core())
            elif engine.ending != SOLVED or not cores.widen():
                break
        if engine.ending != IMPOSSIBLE:
            cores.reformulate()

    def _search_nearby(self, turn: int) -> Iterator[None]:
        """Large neighbourhood search. What is learnt under its assumptions holds without them too.

        Its share of the failures shrinks while it finds nothing, which leaves the time for a proof.
        """
        engine, before = self.engine, self.least_gain
        self._credit += self._share * turn
        if self._credit < IN_A_NEIGHBOURHOOD:
            return
        self._neighbourhoods = self._neighbourhoods or Neighbourhoods(engine, Random(int(engine.state.random[0])))
        strategy = self._strategy(BY_ACTIVITY, IN_A_NEIGHBOURHOOD)
        while self._credit > 0 and engine.ending != IMPOSSIBLE:
            assert self.best is not None
            failures = engine.counters[arrays.FAILURES]
            yield from self._descend(strategy, self._neighbourhoods.around(self.best))
            self._neighbourhoods.adapt(widen=engine.ending == EXHAUSTED, narrow=engine.ending == STOPPED)
            if engine.ending != SOLVED:
                self._credit -= engine.counters[arrays.FAILURES] - failures + IN_A_NEIGHBOURHOOD // 10
        self._share = 1 if self.least_gain > before or self.rank % 2 else max(LEAST_SHARE, self._share / 2)

    def _descend(self, strategy: Strategy, assumptions: Iterable[Atom] = ()) -> Iterator[None]:
        engine = self.engine
        if engine.run.workers > 1:
            short = database.short_ones(engine.domains, self._shared, LONGEST_SHARED)
            self.outbox += (own for own in short if variable_of(max(own)[0]) < self._found.shape[1])
        if database.forgettable(engine.domains) > self._most_clauses:
            database.forget_half(engine.domains)
            self._most_clauses += MORE_CLAUSES
        engine.add(self.inbox, database.KEPT_GLUE)
        self.inbox, self._shared = [], int(engine.counters[arrays.CLAUSES])
        yield from super()._descend(strategy, assumptions)
