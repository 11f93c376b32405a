"""A Markov chain on the solutions of a Model, whose stationary distribution is uniform.

A step proposes a small change, and keeps it if every constraint still holds (Metropolis). Where no small change leads
to another solution, a larger step frees a block of variables and draws one of its completions (Gibbs). Both propose a
change as often as its reverse, so the chain is reversible and all solutions that it can reach are equally likely.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from seatwise.models.core import Model
from seatwise.solvers.backends import as_backend
from seatwise.solvers.count.sampling.moves import Moves
from seatwise.solvers.count.sampling.state import Changes, State
from seatwise.solvers.runtime.answers import Unsupported, Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.decompose import decompose

if TYPE_CHECKING:
    from seatwise.solvers.search.enumeration import Enumeration

BURN_IN = 300  # sweeps, each of a proposal for each decision
CHANGES = 10  # of the average decision between two draws
THINNING = range(20, 301)  # sweeps between two draws
BATCH = 32  # proposals between two looks at the clock
MOST_FOR_BLOCKS = 2000  # decisions; with more, one search costs as much as a great many small steps
MOST_COMPLETIONS = 64  # of a block
MOST_NODES = 500  # in the search of a block that may grow


class Space(NamedTuple):
    """What the chain moves in."""

    model: Model
    rings: Sequence[Sequence[int]] = ()  # decisions that lie in cycles; the others form one more
    unordered: Sequence[Sequence[int]] = ()  # decisions whose order makes no other solution


class Chain:
    """`burn_in` tunes it, and after that it does not adapt, as that would bias it."""

    def __init__(self, space: Space, decided: Sequence[int], random: Random, run: Run) -> None:
        self.model, self.random, self.run = space.model, random, run
        self.state = State(space.model, decided, run)
        decisions, in_rings = self.state.decisions, {x for ring in space.rings for x in ring}
        self.moves = Moves(space.model, self.state, [*space.rings, [x for x in decisions if x not in in_rings]], random)
        self.frozen = {x for x in decisions if len(space.model.variables[x].domain) > 1}  # those that never moved
        self.was_cut_short = False
        self._search = self._new_search()
        self._unordered_with = {x: tuple(group) for group in space.unordered for x in group}
        self._changes = 0
        self._accepted = [0] * len(self.moves.all)
        self._weights = [1.0] * len(self.moves.all)
        self._block_size, self._thinning, self._is_tuning = 4, THINNING[0], False

    def burn_in(self, run: Run) -> None:
        self._is_tuning = True
        sweeps = self._sweeps(BURN_IN // 3, run)
        self._weights = [1.0 if accepted else 0.05 for accepted in self._accepted]
        sweeps += self._sweeps(BURN_IN - BURN_IN // 3, run)
        needed = CHANGES * len(self.state.decisions) * sweeps // (self._changes + 1)
        self._thinning, self._is_tuning = min(max(needed, THINNING[0]), THINNING[-1]), False

    def draw(self, run: Run) -> Values:
        """The solution some sweeps on, or as many as `run` has time for."""
        self._sweeps(self._thinning, run)
        return list(self.state.values) if self.state.is_complete else next(self._completions(()))

    def jump_if_unreached(self, decided: Sequence[int]) -> bool:
        """Go on from another solution if it differs in a variable that the chain has never moved."""
        changes = dict(zip(self.state.decisions, decided, strict=True))
        is_unreached = any(changes[x] != self.state.values[x] for x in self.frozen)
        return is_unreached and self.state.try_change(changes, lambda: True)

    def _sweeps(self, wanted: int, run: Run) -> int:
        """How many were begun."""
        moves, batches = self.moves.all, math.ceil(len(self.state.decisions) / BATCH)
        for sweep in range(1, wanted + 1 if batches else 0):
            for _ in range(batches):
                for move in self.random.choices(range(len(moves)), self._weights, k=BATCH):
                    if self._step(moves[move]()):
                        self._accepted[move] += 1
                if not run.remaining:
                    self.was_cut_short = True
                    return sweep
            if self._search and len(self.state.decisions) <= MOST_FOR_BLOCKS:
                self._step(self._redrawn_block(self._search))
        return wanted

    def _step(self, proposal: Changes) -> bool:
        values = self.state.values
        if not (changes := {x: value for x, value in proposal.items() if value != values[x]}):
            return False
        groups = {self._unordered_with[x] for x in changes if x in self._unordered_with}
        threshold = self._weight(groups) * self.random.random() if groups else 0

        def is_accepted() -> bool:
            if self._weight(groups) < threshold:
                return False
            return self.state.is_complete or next(self._completions(()), None) is not None

        if not self.state.try_change(changes, is_accepted):
            return False
        self._changes += len(changes)
        if self._is_tuning:
            self.frozen.difference_update(changes)
        return True

    def _weight(self, groups: Collection[Sequence[int]]) -> int:
        """In inverse proportion to the number of orders in which the groups hold one solution."""
        repeats = (Counter(self.state.values[x] for x in group).values() for group in groups)
        return math.prod(math.factorial(repeat) for group in repeats for repeat in group)

    def _redrawn_block(self, search: "Enumeration") -> Changes:
        """All completions of a block lead to the same list, so giving up on a long one favours none of them."""
        (block, values), nodes = self.moves.block(self._block_size), search.run.nodes or 0
        found = list(islice(self._completions(block), MOST_COMPLETIONS + 1))
        order = sorted(block)
        options = sorted({tuple(completion[x] for x in order) for completion in found})
        if self._is_tuning and values is None:
            if len(found) > MOST_COMPLETIONS or (search.run.nodes or 0) - nodes > MOST_NODES:
                self._block_size = max(2, self._block_size - 1 - self._block_size // 8)
            elif len(options) < MOST_COMPLETIONS // 8:
                self._block_size = min(self._block_size + 1 + self._block_size // 16, 4 * len(self.state.decisions))
        if len(found) > MOST_COMPLETIONS:
            return {}
        options = [option for option in options if values is None or values.issuperset(option)]
        return dict(zip(order, self.random.choice(options), strict=True))

    def _completions(self, free: Collection[int]) -> Iterator[Values]:
        assert self._search is not None
        fixed = [(x, self.state.values[x]) for x in self.state.decisions if x not in free]
        return (values[: len(self.model.variables)] for values in self._search.solutions(fixed))

    def _new_search(self) -> "Enumeration | None":
        """Blocks can be done without, but helpers that do not follow by themselves cannot."""
        from seatwise.solvers.search.enumeration import Enumeration

        if self.state.is_complete and len(self.state.decisions) > MOST_FOR_BLOCKS:
            return None
        try:
            flat = decompose(self.model, as_backend("backtracker").native, self.run)
            search = Enumeration(flat, self.run.part())
            next(search.solutions([(x, self.state.values[x]) for x in self.state.decisions]))  # its kernel can run
        except Unsupported:
            if self.state.is_complete:
                return None
            raise
        return search
