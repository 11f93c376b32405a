"""One search's arrays, and the calls of the kernel on them. Each call is short, so the clock and Ctrl-C are heard."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search import allocation, arrays
from seatwise.solvers.search.arrays import BY_WEIGHT, INFINITY, Network, Trailed
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, EQUALS, key_of, kind_of, negation, variable_of
from seatwise.solvers.search.domains.trailed import contains
from seatwise.solvers.search.kernel import IMPOSSIBLE, PAUSED, search
from seatwise.solvers.search.learning import database
from seatwise.solvers.search.packing import flat, ints, pack
from seatwise.solvers.search.posting import Posting
from seatwise.solvers.search.posting.variables import Atom
from seatwise.solvers.search.seeds import scrambled

SLICE = 3_000_000  # units of work: some milliseconds


class Strategy(NamedTuple):
    """How one descent from the root is made."""

    branching: int = BY_WEIGHT
    learning: bool = False
    failures: int = INFINITY  # after so many it stops
    restart_gap: int = INFINITY
    seeking: bool = False
    guided: bool = False
    shuffled: bool = False


class Engine:
    """It can run many searches, one after another, and keeps what it has learnt."""

    def __init__(self, posting: Posting, network: Network, run: Run, *, small: bool, seed: int = 0) -> None:
        self.posting, self.network, self.run = posting, network, run
        self.domains: Any = allocation.copied(posting) if small else allocation.trailed(posting, network)
        self.counters: Ints = self.domains.counters
        self.state = allocation.new_state(posting, network, self.counters, scrambled(seed))
        self.ending = PAUSED  # of the last call
        self.work = 0  # of the last call
        self.nodes = self.failures = 0  # that have yet to be added to the run's
        if not small:
            self.add([[negation(*atom) for atom in clause] for clause in posting.clauses], database.FOR_EVER)

    def add(self, nogoods: Sequence[database.Nogood], glue: int) -> None:
        if nogoods:
            self.domains = database.add(self.domains, nogoods, glue)

    def extend(self, posting: Posting) -> None:
        """At the root, go on with more variables and propagators, and with all that has been learnt."""
        old, old_state = self.domains, self.state
        self.posting, self.network = posting, pack(posting, (), small=False)
        self.domains = allocation.trailed(posting, self.network)
        self.counters = self.domains.counters
        self.state = allocation.new_state(posting, self.network, self.counters, int(old_state.random[0]))
        self.add(database.all_known(old, self.domains), database.FOR_EVER)
        self.state.target[: len(old_state.target)] = old_state.target
        for counter in arrays.NODES, arrays.FAILURES:
            self.counters[counter] = old.counters[counter]

    def may_take(self, x: int, value: int) -> bool:
        """At the root of a search that learns."""
        return contains(self.domains, x, value)

    def core(self) -> list[Atom]:
        """After a search that learns has ended as EXHAUSTED: some of its assumptions, which cannot all hold."""
        size = self.counters[arrays.CORE]
        return list(zip(self.state.assumed_key[:size].tolist(), self.state.assumed_value[:size].tolist(), strict=True))

    def fixing(self, x: int, value: int) -> list[Atom]:
        """Assumptions under which a variable of the Model has a value."""
        x, offset = self.posting.resolved(x)
        if x in self.posting.flags and value - offset in (0, 1):
            return [self.posting.flags[x] if value - offset else negation(*self.posting.flags[x])]
        if x in self.posting.with_bits or not isinstance(self.domains, Trailed):
            return [(key_of(x, EQUALS), value - offset)]
        return [(key_of(x, AT_LEAST), value - offset), (key_of(x, AT_MOST), offset - value)]

    def slices(self, strategy: Strategy, assumptions: Iterable[Atom], found: Ints) -> Iterator[int]:
        """How many solutions each call of the kernel found. Afterwards `ending` says why there were no more calls."""
        counters = self.counters
        while counters[arrays.DEPTH]:  # the last search was left half done
            counters[arrays.STOP_AT] = 0
            self._call(found[:0])
        if self.ending == IMPOSSIBLE:
            return
        keys, values = flat(assumptions).reshape(-1, 2).T.copy()
        self.state, failures = (
            self.state._replace(assumed_key=keys, assumed_value=values),
            int(counters[arrays.FAILURES]),
        )
        if strategy.branching != counters[arrays.BRANCHING] and isinstance(self.domains, Trailed):
            self._rank_anew()
        for counter, value in (
            (arrays.ASSUMED, 0),
            (arrays.ASSUMPTIONS, len(keys)),
            (arrays.BRANCHING, strategy.branching),
            (arrays.LEARNING, strategy.learning),
            (arrays.STOP_AT, failures + strategy.failures),
            (arrays.RESTART_GAP, strategy.restart_gap),
            (arrays.RESTART_AT, failures + strategy.restart_gap),
            (arrays.SEEKING, strategy.seeking),
            (arrays.GUIDED, strategy.guided),
            (arrays.SHUFFLE, strategy.shuffled),
        ):
            counters[counter] = value
        self.ending = PAUSED
        while self.ending == PAUSED:
            self.run.check()
            yield self._call(found)

    def report(self) -> None:
        """Add to the run's numbers, from the thread that owns it."""
        run, nodes, failures = self.run, self.counters.item(arrays.NODES), self.counters.item(arrays.FAILURES)
        run.nodes, run.failures = (run.nodes or 0) + nodes - self.nodes, (run.failures or 0) + failures - self.failures
        self.nodes, self.failures = nodes, failures

    def _call(self, found: Ints) -> int:
        counters = self.counters
        counters[arrays.WORK], counters[arrays.FOUND] = SLICE, 0
        self.ending = search(self.domains, self.network, self.state, found)
        self.work = SLICE - counters.item(arrays.WORK)
        if self.ending == PAUSED and self.work < SLICE and isinstance(self.domains, Trailed):
            self.domains = allocation.with_room(self.domains)
        return counters.item(arrays.FOUND)

    def _rank_anew(self) -> None:
        changes = self.domains.changes
        changes.stale[:], changes.is_stale[:] = range(len(changes.stale)), True
        self.counters[arrays.STALE_TOP] = len(changes.stale)


class Reader:
    """Turns the kernel's solutions into the Model's, with a value for each alias and flag."""

    def __init__(self, posting: Posting) -> None:
        self._variables = len(posting.model.variables)
        self._flags = ints(posting.flags)
        self._keys, self._values = flat(posting.flags.values()).reshape(-1, 2).T
        self._aliases = ints(posting.aliases)
        self._roots, self._offsets = flat(map(posting.resolved, posting.aliases)).reshape(-1, 2).T

    def __call__(self, found: Ints) -> list[list[int]]:
        if len(self._flags):
            found, keys, values = found.copy(), self._keys, self._values
            own = found[:, variable_of(keys)]
            found[:, self._flags] = np.choose(
                kind_of(keys), (own >= values, -own >= values, own == values, own != values)
            )
        if len(self._aliases):
            found = found.copy()
            found[:, self._aliases] = found[:, self._roots] + self._offsets
        rows: list[list[int]] = found[:, : self._variables].tolist()
        return rows
