"""Drives the kernel in short slices, between which the clock and Ctrl-C are heard."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np

from seatwise.models.core import Model
from seatwise.solvers.backends.backtracker import arrays
from seatwise.solvers.backends.backtracker.arrays import INFINITY
from seatwise.solvers.backends.backtracker.kernel import search
from seatwise.solvers.backends.backtracker.packing import allocate, pack
from seatwise.solvers.backends.backtracker.posting import Posting
from seatwise.solvers.backends.base import Values
from seatwise.solvers.run import Run
from seatwise.solvers.words import Ints, to_words

Fixed = Sequence[tuple[int, int]]  # positions of variables, each with its value

SLICE = 3_000_000  # units of work: some milliseconds
FIRST_RESTART = 50  # failures
HELPER_WEIGHT = 0.01  # helpers follow from the other variables, so they wait unless they keep failing


class Search:
    """The general search of one Model. It can be run many times, by one thread at a time."""

    def __init__(self, model: Model, run: Run, *, order: Sequence[int] = (), optimise: bool = False) -> None:
        self.model, self.run = model, run
        self.posting = Posting(model, run)
        self.network, self.details = pack(self.posting, order, optimise)
        self.domains, self.state = allocate(self.posting)

    def count(self, fixed: Fixed = ()) -> Iterator[int]:
        """Numbers that add up to the count of solutions."""
        if self._start(fixed):
            yield from self._slices(np.empty((0, 0), np.int64))

    def solutions(self, fixed: Fixed = ()) -> Iterator[Values]:
        if self._start(fixed):
            rows = max(1, 4096 // (1 + len(self.model.variables)))
            found = np.empty((rows, len(self.model.variables)), np.int64)
            for number in self._slices(found):
                for values in found[:number].tolist():
                    self.run.check()
                    yield values

    def solve(self, fixed: Fixed = ()) -> Iterator[Values]:
        """One solution, or ever better ones if the search was made to optimise."""
        if not self._start(fixed):
            return
        counters, gain = self.domains.counters, self.model.gain
        if not len(self.network.order):
            counters[arrays.RESTART_AT] = counters[arrays.RESTART_GAP] = FIRST_RESTART
        optimising = gain is not None and self.details is not None and len(self.details.scored) > 0
        found = np.empty((1, len(self.model.variables)), np.int64)
        for number in self._slices(found):
            if optimising and gain and counters[arrays.ROOT_BOUND] < INFINITY:
                self.run.bound = gain.constant + int(max(counters[arrays.ROOT_BOUND], counters[arrays.BEST]))
            if number:
                yield found[0].tolist()
                if not optimising:
                    return

    def _start(self, fixed: Fixed) -> bool:
        """Put the search at its root. False if there is plainly no solution."""
        posting, domains, state = self.posting, self.domains, self.state
        self.run.nodes, self.run.failures = self.run.nodes or 0, self.run.failures or 0
        masks = list(posting.domains)
        for x, value in fixed:
            masks[x] &= posting.ranks.mask((value,))
        if not posting.consistent or not all(masks):
            return False
        domains.bits[:] = to_words(masks, posting.ranks.words).ravel()
        domains.sizes[:] = [mask.bit_count() for mask in masks]
        domains.seen[:] = 0
        counters = domains.counters
        counters[:] = 0
        counters[arrays.CHANGED_TAIL] = _enqueue_all(domains.changed, domains.is_changed)
        counters[arrays.WOKEN_TAIL] = _enqueue_all(state.woken, state.is_woken)
        counters[arrays.RESTART_AT] = counters[arrays.ROOT_BOUND] = INFINITY
        counters[arrays.BEST] = -INFINITY
        counters[arrays.FIXED_ORDER] = len(self.network.order)
        counters[arrays.SHUFFLE] = self.run.seed is not None
        state.random[0] = _scrambled(self.run.seed or 0)
        state.variable_weight[:] = [HELPER_WEIGHT if x.helper else 1 for x in self.model.variables]
        state.value_weight[:] = 1
        return True

    def _slices(self, found: Ints) -> Iterator[int]:
        """How many solutions each call of the kernel found."""
        counters, run, exhausted = self.domains.counters, self.run, False
        while not exhausted:
            run.check()
            counters[arrays.WORK], counters[arrays.FOUND] = SLICE, 0
            nodes, failures = counters[[arrays.NODES, arrays.FAILURES]].tolist()
            exhausted = search(self.network, self.details, self.domains, self.state, found)
            run.nodes = (run.nodes or 0) + int(counters[arrays.NODES]) - nodes
            run.failures = (run.failures or 0) + int(counters[arrays.FAILURES]) - failures
            yield int(counters[arrays.FOUND])


def _enqueue_all(ring: Ints, is_queued: Ints) -> int:
    ring[: len(is_queued)] = np.arange(len(is_queued))
    is_queued[:] = True
    return len(is_queued)


def _scrambled(seed: int) -> int:
    """One word from a seed of any size, such that neighbouring seeds start far apart."""
    return int.from_bytes(hashlib.sha256(hex(seed).encode()).digest()[:8], signed=True)
