"""Counting and listing: a depth-first search, with nothing learnt."""

from collections.abc import Iterator, Sequence

import numpy as np

from seatwise.models.core import Model
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.arrays import BY_WEIGHT, IN_ORDER
from seatwise.solvers.search.engine import Engine, Reader, Strategy
from seatwise.solvers.search.packing import is_small, pack
from seatwise.solvers.search.posting import Posting, post

Fixed = Sequence[tuple[int, int]]  # positions of variables, each with its value


def searched_in(posting: Posting, order: Sequence[int]) -> list[int]:
    """The kernel's variables for a fixed order of the Model's."""
    return [posting.live(posting.resolved(x)[0]) for x in order]


class Enumeration:
    """Of one Model's solutions. It can be run many times, by one thread at a time."""

    def __init__(self, model: Model, run: Run, *, order: Sequence[int] = ()) -> None:
        self.model, self.run = model, run
        self.strategy = Strategy(IN_ORDER if order else BY_WEIGHT, shuffled=run.seed is not None)
        run.nodes, run.failures = run.nodes or 0, run.failures or 0
        self.engine = None
        if posting := post(model, run, is_exact=True):
            order, small = searched_in(posting, order), is_small(posting)
            self.engine = Engine(posting, pack(posting, order, small), run, small=small, seed=run.seed or 0)

    def count(self, fixed: Fixed = ()) -> Iterator[int]:
        """Numbers that add up to the count of solutions."""
        if self.engine:
            yield from self._slices(self.engine, fixed, np.empty((0, 0), np.int64))

    def solutions(self, fixed: Fixed = ()) -> Iterator[Values]:
        if self.engine:
            read, variables = Reader(self.engine.posting), len(self.engine.posting.domains)
            found = np.empty((max(1, 4096 // (1 + variables)), variables), np.int64)
            for number in self._slices(self.engine, fixed, found):
                for values in read(found[:number]):
                    self.run.check()
                    yield values

    def _slices(self, engine: Engine, fixed: Fixed, found: Ints) -> Iterator[int]:
        assumptions = [atom for x, value in fixed for atom in engine.fixing(x, value)]
        for number in engine.slices(self.strategy, assumptions, found):
            engine.report()
            yield number
