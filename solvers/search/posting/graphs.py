"""Posts the constraints that speak of a graph: circuits, matchings, automata and connectedness."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

from seatwise.models.common.bits import members
from seatwise.models.core import Connected
from seatwise.models.core.constraints.circuit import Circuit
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.regular import Regular
from seatwise.solvers.search import arrays
from seatwise.solvers.search.posting.counts import distinct
from seatwise.solvers.search.posting.store import Posting, Propagator


def circuit(posting: Posting, constraint: Circuit) -> None:
    scope = posting.model.positions(constraint.successors)
    zero = _permutation(posting, scope)
    for position, x in enumerate(scope if len(scope) > 1 else ()):
        posting.domains[x] &= ~(1 << zero + position)
    posting.propagators.append(Propagator(arrays.CIRCUIT, scope, scope, zero))


def inverse(posting: Posting, constraint: Inverse) -> None:
    forward, backward = map(posting.model.positions, (constraint.forward, constraint.backward))
    zero = _permutation(posting, forward)
    if backward != forward:
        _permutation(posting, backward)
    posting.propagators.append(Propagator(arrays.INVERSE, forward + backward, forward + backward, zero))


def _permutation(posting: Posting, scope: Sequence[int]) -> int:
    """The variables take each position once. Returns the rank of position 0, which the others' follow."""
    positions = posting.index.between(0, len(scope) - 1)
    posting.consistent &= positions.bit_count() == len(scope)
    for x in scope:
        posting.domains[x] &= positions
    distinct(posting, scope)
    return posting.index.of(0) or 0


def regular(posting: Posting, constraint: Regular) -> None:
    number, moves = {constraint.start: 0}, []
    for state, value, after in constraint.transitions:
        if (rank := posting.index.of(value)) is not None:
            moves.append((number.setdefault(state, len(number)), rank, number.setdefault(after, len(number))))
    key = id(constraint.transitions), constraint.start, constraint.accepting
    start = posting.payload(key, lambda: chain((int(state in constraint.accepting) for state in number), *moves))
    scope = posting.model.positions(constraint.variables)
    posting.propagators.append(Propagator(arrays.REGULAR, scope, scope, len(number), len(moves), payload=start))


def connected(posting: Posting, constraint: Connected) -> None:
    scope = posting.model.positions(constraint.variables)

    def graph() -> Iterable[int]:
        neighbours = [members(mask) for mask in constraint.neighbours]
        return chain(accumulate(map(len, neighbours), initial=len(scope) + 1), *neighbours)

    start = posting.payload((id(constraint.edges), len(scope)), graph)
    total, values = posting.total(constraint.total), posting.value_set(posting.index.mask(constraint.values))
    posting.propagators.append(Propagator(arrays.CONNECTED, scope, scope, 0, constraint.max, total, values, start))
