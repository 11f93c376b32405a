"""The worker that learns clauses. It searches in turns, and between them tries whatever has been paying off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from random import Random

from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import BY_ACTIVITY, BY_WEIGHT, EARLIEST_FIRST
from seatwise.solvers.search.atoms import EQUALS, OPPOSITE, key_of, variable_of
from seatwise.solvers.search.cores import Cores
from seatwise.solvers.search.engine import Engine, Strategy
from seatwise.solvers.search.kernel import EXHAUSTED, IMPOSSIBLE, SOLVED, STOPPED
from seatwise.solvers.search.learning import database
from seatwise.solvers.search.neighbourhoods import Neighbourhoods
from seatwise.solvers.search.posting.variables import Atom
from seatwise.solvers.search.workers import Techniques, Worker

# In failures
LUBY_UNIT = 20
FIRST_TURN, LONGEST_TURN = 300, 4000  # for one way of branching
PROBE = 200  # for a leap of the objective
IN_A_NEIGHBOURHOOD = 100
SHAVING_REWARD = 10  # for each value that goes
PER_DESCENT = 3  # what one is charged beside its failures

FIRST_CLAUSES, MORE_CLAUSES = 2000, 150  # learnt ones before half are forgotten, and more after each time
MOST_SHAVED = 2000  # words of bits; a round over more would never end
LONGEST_SHARED = 3  # atoms
LEAST_SHARE = 1 / 32


@dataclass
class Effort:
    """The failures that a technique may spend: a share of each turn's, which shrinks while it gains nothing."""

    share: float
    credit: float = 0

    def earn(self, failures: int) -> None:
        self.credit += self.share * failures

    def adapt(self, *, has_gained: bool) -> None:
        self.share = 1 if has_gained else max(LEAST_SHARE, self.share / 2)


class Learner(Worker):
    def __init__(self, engine: Engine, techniques: Techniques, rank: int) -> None:
        super().__init__(engine, techniques, rank)
        self.inbox: list[database.Nogood] = []
        self.outbox: list[database.Nogood] = []
        self._shared = int(engine.counters[arrays.CLAUSES])  # the clauses before this one have been looked at
        self._most_clauses = FIRST_CLAUSES
        self._nearby, self._shaving = Effort(1 / 4), Effort(1 / 2)
        self._spent = 0  # failures, by the last descent

    @property
    def most_gain(self) -> int:
        return -int(self.engine.domains.root_bound[self.engine.network.gain ^ OPPOSITE])

    def _search(self) -> Iterator[None]:
        """Three turns in four go to the way of branching whose last clauses had the lower glue."""
        engine, techniques = self.engine, self.techniques
        ways = [BY_WEIGHT, BY_ACTIVITY] if techniques.activity else [BY_WEIGHT]
        glue = dict.fromkeys(ways[::-1] if self.rank % 2 else ways, 0.0)
        if arrays.CUMULATIVE in engine.network.kind and self.best is None:
            yield from self._turn(self._strategy(EARLIEST_FIRST, FIRST_TURN))
        for turn in count():
            failures, before = min(FIRST_TURN * (1 + turn // 3), LONGEST_TURN), self.least_gain
            branching = (max if turn % 4 == 3 else min)(glue, key=glue.__getitem__)
            yield from self._turn(self._strategy(branching, failures, guided=turn % 5 != 4))
            if engine.ending == IMPOSSIBLE:
                return
            glue[branching] = database.recent_glue(engine.domains, failures)
            if techniques.cores and self.best is not None and turn % 3 == 2 and self.rank == 0:
                yield from self._extract_cores(failures)
            if techniques.neighbourhoods and self.best is not None and self.least_gain == before:
                yield from self._search_nearby(failures)
            if techniques.shaving and self.best is None and turn >= 3 and len(engine.domains.bits) <= MOST_SHAVED:
                yield from self._shave(failures)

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

    def _extract_cores(self, turn: int) -> Iterator[None]:
        """Until one takes half a turn, or all together take three."""
        engine, cores, left = self.engine, self._cores, 3 * turn
        while left > 0 and cores.is_worthwhile:
            yield from self._descend(self._strategy(BY_ACTIVITY, turn // 2), cores.assumptions())
            left -= self._spent
            if engine.ending == EXHAUSTED:
                cores.set_aside(engine.core())
            elif engine.ending != SOLVED or not cores.widen():
                break
        if engine.ending != IMPOSSIBLE:
            cores.reformulate()

    def _search_nearby(self, turn: int) -> Iterator[None]:
        """Large neighbourhood search. What is learnt under its assumptions holds without them too."""
        engine, effort, before = self.engine, self._nearby, self.least_gain
        effort.earn(turn)
        if effort.credit < IN_A_NEIGHBOURHOOD:
            return
        while effort.credit > 0 and engine.ending != IMPOSSIBLE:
            assert self.best is not None
            kept = self._neighbourhoods.around(self.best)
            yield from self._descend(self._strategy(BY_ACTIVITY, IN_A_NEIGHBOURHOOD), kept)
            self._neighbourhoods.adapt(widen=engine.ending == EXHAUSTED, narrow=engine.ending == STOPPED)
            effort.credit -= 0 if engine.ending == SOLVED else self._spent + IN_A_NEIGHBOURHOOD // 10
        effort.adapt(has_gained=self.least_gain > before or self.rank % 2 == 1)  # every other worker keeps at it

    def _shave(self, turn: int) -> Iterator[None]:
        """Try single values. One that fails at once is gone for good."""
        engine, effort = self.engine, self._shaving
        effort.earn(turn)
        for x, value in self._values:
            yield from self._descend(self._strategy(BY_ACTIVITY, 1), [(key_of(x, EQUALS), value)])
            effort.credit -= 1 if engine.may_take(x, value) else -SHAVING_REWARD
            if effort.credit <= 0 or engine.ending == IMPOSSIBLE or self.best is not None:
                return

    @cached_property
    def _cores(self) -> Cores:
        return Cores(self.engine)

    @cached_property
    def _neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(self.engine, Random(int(self.engine.state.random[0])))

    @cached_property
    def _values(self) -> Iterator[tuple[int, int]]:
        """Those that are left, round and round. A round in which none went has gained nothing."""
        posting, may_take = self.engine.posting, self.engine.may_take
        left = [(x, value) for x in sorted(posting.with_bits) if posting.is_searched(x) for value in posting.domains[x]]
        while left:
            yield from (pair for pair in left if may_take(*pair))
            before, left = len(left), [pair for pair in left if may_take(*pair)]
            self._shaving.adapt(has_gained=len(left) < 0.99 * before)

    def _descend(self, strategy: Strategy, assumptions: Iterable[Atom] = ()) -> Iterator[None]:
        engine = self.engine
        if engine.run.workers > 1:  # the others lack the variables of this one's cores
            short = database.short_ones(engine.domains, self._shared, LONGEST_SHARED)
            self.outbox += (own for own in short if all(variable_of(key) < self._found.size for key, _ in own))
        if database.forgettable(engine.domains) > self._most_clauses:
            database.forget_half(engine.domains)
            self._most_clauses += MORE_CLAUSES
        engine.add(self.inbox, database.KEPT_GLUE)
        self.inbox, self._shared = [], int(engine.counters[arrays.CLAUSES])
        before = engine.counters.item(arrays.FAILURES)
        yield from super()._descend(strategy, assumptions)
        self._spent = engine.counters.item(arrays.FAILURES) - before + PER_DESCENT
