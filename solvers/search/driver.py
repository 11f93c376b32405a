"""Runs the kernel in short slices, and checks the clock and Ctrl-C between them."""

from collections.abc import Iterator, Sequence

import numpy as np

from seatwise.models.core import Model
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import INFINITY
from seatwise.solvers.search.kernel import search
from seatwise.solvers.search.packing import allocate, flat_sets, pack
from seatwise.solvers.search.posting import post
from seatwise.solvers.search.seeds import scrambled
from seatwise.solvers.search.symmetry import may_be_symmetric, narrowed_domains

Fixed = Sequence[tuple[int, int]]  # positions of variables, each with its value

SLICE = 3_000_000  # units of work: some milliseconds
FIRST_RESTART = 50  # failures
HARD = 20_000  # failures
HELPER_WEIGHT = 0.01  # helpers follow from the other variables, so they wait unless they keep failing


class Search:
    """The general search of one Model. It can be run many times, by one thread at a time."""

    def __init__(self, model: Model, run: Run, *, order: Sequence[int] = (), optimise: bool = False) -> None:
        self.model, self.run, self.optimise = model, run, optimise
        self.posting = post(model, run)
        self.network, self.details = pack(self.posting, order, optimise)
        self.domains, self.state = allocate(self.posting, self.network)

    def count(self, fixed: Fixed = ()) -> Iterator[int]:
        """Numbers that add up to the count of solutions."""
        if self._start(self._with(fixed)):
            yield from self._slices(np.empty((0, 0), np.int64))

    def solutions(self, fixed: Fixed = ()) -> Iterator[Values]:
        if self._start(self._with(fixed)):
            rows = max(1, 4096 // (1 + len(self.model.variables)))
            found = np.empty((rows, len(self.model.variables)), np.int64)
            for number in self._slices(found):
                for values in found[:number].tolist():
                    self.run.check()
                    yield values

    def solve(self) -> Iterator[Values]:
        """One solution, or ever better ones if the search was made to optimise."""
        breakable = not self.optimise and not len(self.network.order)
        for values in self._seek(self.posting.domains):
            if values is not None:
                yield values
            # Finding the automorphisms costs more than most searches do, so it waits for a hard one.
            elif breakable and self.domains.counters[arrays.FAILURES] > HARD and may_be_symmetric(self.posting):
                yield from filter(None, self._seek(narrowed_domains(self.posting, self.run)))
                return

    def _seek(self, masks: Sequence[int]) -> Iterator[Values | None]:
        """After each slice, the solution that it found, if any."""
        if not self._start(masks):
            return
        counters = self.domains.counters
        if not len(self.network.order):
            counters[arrays.RESTART_AT] = counters[arrays.RESTART_GAP] = FIRST_RESTART
            counters[arrays.SEEKING] = True
        gain = self.model.gain if self.details.optimising else None
        found = np.empty((1, len(self.model.variables)), np.int64)
        for number in self._slices(found):
            if gain and counters[arrays.ROOT_BOUND] < INFINITY:
                self.run.bound = gain.constant + int(max(counters[arrays.ROOT_BOUND], counters[arrays.BEST]))
            yield found[0].tolist() if number else None
            if number and not gain:
                return

    def _with(self, fixed: Fixed) -> list[int]:
        masks = list(self.posting.domains)
        for x, value in fixed:
            masks[x] &= self.posting.index.mask((value,))
        return masks

    def _start(self, masks: Sequence[int]) -> bool:
        """Put the search at its root, with these domains. False if there is plainly no solution."""
        domains, state = self.domains, self.state
        self.run.nodes, self.run.failures = self.run.nodes or 0, self.run.failures or 0
        if not self.posting.consistent or not all(masks):
            return False
        domains.bits[:] = flat_sets(masks, self.posting.index.words)
        counters = domains.counters
        counters[: arrays.TABULATED] = 0
        counters[arrays.RESTART_AT] = counters[arrays.ROOT_BOUND] = INFINITY
        counters[arrays.BEST] = -INFINITY
        counters[arrays.FIXED_ORDER] = len(self.network.order)
        counters[arrays.SHUFFLE] = self.run.seed is not None
        state.random[0] = scrambled(self.run.seed or 0)
        weights = [HELPER_WEIGHT if x.helper else 1 for x in self.model.variables]
        state.variable_weight[:] = weights + [1] * (len(masks) - len(weights))
        return True

    def _slices(self, found: Ints) -> Iterator[int]:
        """How many solutions each call of the kernel found."""
        counters, run, exhausted = self.domains.counters, self.run, False
        while not exhausted:
            run.check()
            counters[arrays.WORK], counters[arrays.FOUND] = SLICE, 0
            nodes, failures = counters.item(arrays.NODES), counters.item(arrays.FAILURES)
            exhausted = search(self.network, self.details, self.domains, self.state, found)
            run.nodes = (run.nodes or 0) + counters.item(arrays.NODES) - nodes
            run.failures = (run.failures or 0) + counters.item(arrays.FAILURES) - failures
            yield counters.item(arrays.FOUND)
