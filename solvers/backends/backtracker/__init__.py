"""Our own compiled search: bitset domains, propagation, dynamic ordering and restarts."""

from collections.abc import Iterator
from dataclasses import dataclass

from seatwise.models.core import Model
from seatwise.solvers.backends.backtracker.search import Search
from seatwise.solvers.backends.base import Backend, Values
from seatwise.solvers.counting.jobs import count_model
from seatwise.solvers.run import Run


@dataclass(frozen=True, kw_only=True)
class Backtracker(Backend):
    """`bitboard`, `frontier` and `symmetry` switch the fast paths on and off."""

    name = "backtracker"

    bitboard: bool = True
    frontier: bool = True
    symmetry: bool = True

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        search = Search(model, run)
        run.built()
        yield from search.solutions()

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        search = Search(model, run, optimise=model.scored)
        run.built()
        yield from search.solve()

    def count(self, model: Model, run: Run) -> Iterator[int]:
        return count_model(model, run, bitboard=self.bitboard, frontier=self.frontier, symmetry=self.symmetry)
