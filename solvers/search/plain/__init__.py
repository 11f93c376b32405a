"""The backtracker without propagation: the textbook's search, compiled, for measuring orders."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from math import comb
from operator import itemgetter

import numpy as np

from seatwise.models.core import Constraint, Count, Linear, Model
from seatwise.solvers.jit.bitops import Ints, to_words
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.plain import kernel
from seatwise.solvers.search.plain.sums import Sums
from seatwise.solvers.transform.pairwise import Pairwise

SLICE = 10_000_000  # units of work: some milliseconds


class PlainSearch:
    """One search of a Model, with its variables taken in `order`. `run.nodes` counts accepted placements."""

    def __init__(self, model: Model, run: Run, order: Sequence[int]) -> None:
        self.model, self.run, self.order = model, run, order
        run.method, run.nodes = "no propagation", 0
        self.pairwise = Pairwise(model, model.constraints, order, run)
        self.at_the_end: list[Constraint] = []  # what the kernel cannot test
        self.hopeless = not all(self.pairwise.domains)
        sums = Sums([model.variables[x] for x in order], self.pairwise.values)
        for constraint in () if self.hopeless else self.pairwise.rest:
            run.check()
            if not constraint.scope:
                self.hopeless |= not constraint.holds(())
            elif isinstance(constraint, Count | Linear) and constraint.variables:
                sums.add(constraint)
            else:
                self.at_the_end.append(constraint)
        self.tests = self._pack(sums)

    def solutions(self) -> Iterator[Values]:
        if self.hopeless:
            return
        if not self.order:
            yield []
            return
        level_of = np.argsort(self.order)
        scopes = [(c, self.model.positions(c.scope)) for c in self.at_the_end]
        late = sorted(((max(level_of[x] for x in scope), c, scope) for c, scope in scopes), key=itemgetter(0))
        for outcome, state in self._slices(stop_at_solution=True):
            if outcome == kernel.SOLUTION:
                values = [self.pairwise.values[rank] for rank in state.placed[level_of].tolist()]
                broken = (level for level, c, scope in late if not c.holds([values[x] for x in scope]))
                if (culprit := next(broken, None)) is None:
                    yield values
                else:  # no choice at a later level can mend it
                    state.counters[kernel.LEVEL] = culprit

    def count(self) -> Iterator[int]:
        if self.hopeless or self.at_the_end or not self.order:
            yield from (1 for _ in self.solutions())
            return
        for _, state in self._slices(stop_at_solution=False):
            yield int(state.counters[kernel.FOUND])

    def _slices(self, stop_at_solution: bool) -> Iterator[tuple[int, kernel.State]]:
        tests, outcome = self.tests, kernel.PAUSED
        counters, placed, sums = (
            np.zeros(size, np.int64) for size in (kernel.COUNTERS, len(self.order), len(tests.terms))
        )
        state = kernel.State(counters, tests.domains.copy(), np.full_like(tests.domains, -1), placed, sums)
        while outcome != kernel.EXHAUSTED:
            self.run.check()
            counters[kernel.FOUND] = 0
            outcome = kernel.search(tests, state, SLICE, stop_at_solution)
            self.run.nodes = int(counters[kernel.NODES])
            yield outcome, state

    def _between_all(self) -> int:
        """A matrix that holds between every two variables; failing that, one that allows anything."""
        pairs, size = self.pairwise.pairs.values(), len(self.pairwise.values)
        if len(pairs) == comb(len(self.order), 2):
            for number in next(iter(pairs), ()):
                if all(number in numbers for numbers in pairs):
                    return number
        return self.pairwise.matrix("anything", lambda: [(1 << size) - 1] * size)

    def _pack(self, sums: Sums) -> kernel.Tests:
        pairwise, size = self.pairwise, len(self.pairwise.values)
        words = max(1, (size + 63) // 64)
        level_of = {x: level for level, x in enumerate(self.order)}
        arcs: list[list[tuple[int, int]]] = [[] for _ in self.order]
        everywhere = self._between_all()
        for done, ((x, y), numbers) in enumerate(pairwise.pairs.items()):
            if done % 4096 == 4095:
                self.run.check()
            if own := [number for number in numbers if number != everywhere]:
                arcs[level_of[y]].append((level_of[x], size * pairwise.merged(own)))
        term_start, terms, amounts = sums.packed()
        return kernel.Tests(
            words=(0,) if words == 1 else _ints([0] * words),
            domains=to_words([pairwise.domains[x] for x in self.order], words),
            is_decision=_ints([not self.model.variables[x].helper for x in self.order]),
            everywhere=size * everywhere,
            arc_start=_ints(list(accumulate(map(len, arcs), initial=0))),
            arcs=_ints(list(chain.from_iterable(arcs))).reshape(-1, 2),
            partners=to_words(list(chain.from_iterable(pairwise.matrices)), words),
            term_start=term_start,
            terms=terms,
            amounts=amounts,
        )


def _ints(numbers: Sequence[object]) -> Ints:
    return np.array(numbers, np.int64)
