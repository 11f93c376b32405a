"""Our own compiled search: propagation, clause learning and restarts."""

from collections.abc import Iterator
from dataclasses import dataclass

from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.garbage import uncollected
from seatwise.models.core import Model
from seatwise.solvers.backends.base import Backend, refuse_wide
from seatwise.solvers.backends.fixed_order import Order, as_order, positions
from seatwise.solvers.counting.dispatch import count_model
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search import solving
from seatwise.solvers.search.embedding import as_embedding
from seatwise.solvers.search.enumeration import Enumeration
from seatwise.solvers.search.plain import PlainSearch
from seatwise.solvers.search.posting import NATIVE
from seatwise.solvers.search.workers import Techniques

TABULATED_UP_TO = 64  # variables, in a Model that is only solved


@dataclass(frozen=True, kw_only=True)
class Backtracker(Backend):
    """`bitboard`, `frontier` and `symmetry` switch the fast paths of counting on and off, and the last seven the
    techniques of solving.

    With an `order`, or without `propagate`, it makes one search in a fixed order, and takes no fast path.
    """

    name = "backtracker"
    native = NATIVE

    bitboard: bool = True
    frontier: bool = True
    symmetry: bool = True
    order: Order | None = None
    propagate: bool = True
    learning: bool = True
    activity: bool = True
    guidance: bool = True
    probing: bool = True
    neighbourhoods: bool = True
    cores: bool = True
    shaving: bool = True

    def __post_init__(self) -> None:
        for switch in ("bitboard", "frontier", "symmetry", "propagate", *Techniques._fields):
            if (setting := getattr(self, switch)) not in (True, False):
                raise InputError(f"expected true or false, not {quote(setting)}", (switch,))
        vars(self)["order"] = as_order(self.order)
        if not self.propagate:
            vars(self)["native"] = frozenset()

    @property
    def is_ordered(self) -> bool:
        return self.order is not None or not self.propagate

    @property
    def by_seat(self) -> bool:
        return self.is_ordered

    def rows_to_tabulate(self, model: Model, method: str) -> int:
        """Tables serve the counting of any Model. A large one is solved sooner from its clauses and sums."""
        return self.table_rows if method != "solve" or len(model.variables) <= TABULATED_UP_TO or self.is_ordered else 0

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        yield from self._search(model, run).solutions()

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        if not self.propagate:
            yield from super().solve(model, run)
            return
        if self.bitboard and self.order is None and (embedding := as_embedding(model)):
            run.built()
            if (found := embedding.attempt(run)) is not None:
                yield from found
                return
        techniques = Techniques(*(getattr(self, switch) for switch in Techniques._fields))
        yield from solving.solve(model, run, techniques, self._positions(model))

    def count(self, model: Model, run: Run) -> Iterator[int]:
        if self.is_ordered:
            return self._search(model, run).count()
        return count_model(model, run, bitboard=self.bitboard, frontier=self.frontier, symmetry=self.symmetry)

    def _positions(self, model: Model) -> list[int]:
        return positions(model, self.order) if self.is_ordered else []

    def _search(self, model: Model, run: Run) -> Enumeration | PlainSearch:
        if not self.propagate:
            refuse_wide(model, "a search without propagation")
        order = self._positions(model)
        with uncollected():
            search = Enumeration(model, run, order=order) if self.propagate else PlainSearch(model, run, order)
        run.built()
        return search
