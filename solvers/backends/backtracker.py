"""Our own compiled search: bitset domains, propagation, dynamic ordering and restarts."""

from collections.abc import Iterator
from dataclasses import dataclass

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.garbage import uncollected
from seatwise.models.core import Model, SymmetricRelation, Table
from seatwise.solvers.backends.base import Backend
from seatwise.solvers.backends.fixed_order import Order, as_order, positions
from seatwise.solvers.counting.dispatch import count_model
from seatwise.solvers.runtime.answers import TooWide, Values
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.driver import Search
from seatwise.solvers.search.embedding import as_embedding
from seatwise.solvers.search.packing import MOST_WORDS
from seatwise.solvers.search.plain import PlainSearch
from seatwise.solvers.search.posting import NATIVE


@dataclass(frozen=True, kw_only=True)
class Backtracker(Backend):
    """`bitboard`, `frontier` and `symmetry` switch the fast paths on and off.

    With an `order`, or without `propagate`, it makes one search in a fixed order, and takes no fast path.
    """

    name = "backtracker"
    native = NATIVE

    bitboard: bool = True
    frontier: bool = True
    symmetry: bool = True
    order: Order | None = None
    propagate: bool = True

    def __post_init__(self) -> None:
        for switch in ("bitboard", "frontier", "symmetry", "propagate"):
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

    def solutions(self, model: Model, run: Run) -> Iterator[Values]:
        refuse_too_wide(model)
        yield from self._search(model, run).solutions()

    def solve(self, model: Model, run: Run) -> Iterator[Values]:
        refuse_too_wide(model)
        if not self.propagate:
            yield from super().solve(model, run)
            return
        if self.bitboard and self.order is None and (embedding := as_embedding(model)):
            run.built()
            if (found := embedding.attempt(run)) is not None:
                yield from found
                return
        with uncollected():
            search = Search(model, run, order=self._positions(model), optimise=model.scored)
        run.built()
        yield from search.solve()

    def count(self, model: Model, run: Run) -> Iterator[int]:
        refuse_too_wide(model)
        if self.is_ordered:
            return self._search(model, run).count()
        return count_model(model, run, bitboard=self.bitboard, frontier=self.frontier, symmetry=self.symmetry)

    def _positions(self, model: Model) -> list[int]:
        return positions(model, self.order) if self.is_ordered else []

    def _search(self, model: Model, run: Run) -> Search | PlainSearch:
        order = self._positions(model)
        with uncollected():
            search = Search(model, run, order=order) if self.propagate else PlainSearch(model, run, order)
        run.built()
        return search


def refuse_too_wide(model: Model) -> None:
    """Before any value is numbered. The helper for a sum or a product can be far wider than a declared variable."""
    widest = max((len(x.domain) for x in model.variables), default=0)
    matrices = (isinstance(c, Table) and isinstance(c.relation, SymmetricRelation) for c in model.constraints)
    if widest > limits.DOMAIN or (widest**2 // 64 > MOST_WORDS and any(matrices)):
        raise TooWide(f"an expression here has {widest:,} values, too many for the backtracker's bitsets; use cpsat")
