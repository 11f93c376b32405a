"""Posts the constraints that speak of a graph: circuits, matchings, automata and connectedness."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain

from seatwise.models.common.bits import members
from seatwise.models.core import Connected, Relation, Variable
from seatwise.models.core.constraints.circuit import Circuit, Subcircuit
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.regular import Regular
from seatwise.solvers.search import arrays
from seatwise.solvers.search.posting import tables
from seatwise.solvers.search.posting.counts import distinct, memberships
from seatwise.solvers.search.posting.store import Posting, Propagator
from seatwise.solvers.search.posting.variables import Inconsistent, has, opposite


def circuit(posting: Posting, constraint: Circuit | Subcircuit) -> None:
    scope = _permutation(posting, constraint.successors)
    if isinstance(constraint, Circuit) and len(scope) > 1:
        for position, x in enumerate(scope):
            posting.clause([opposite(posting.equals(x, position))])
    wakes_on = arrays.FIXED if isinstance(constraint, Circuit) else arrays.CHANGED
    posting.propagators.append(Propagator(arrays.CIRCUIT, scope, scope, wakes_on=wakes_on))


def inverse(posting: Posting, constraint: Inverse) -> None:
    forward = _permutation(posting, constraint.forward)
    backward = forward if constraint.backward == constraint.forward else _permutation(posting, constraint.backward)
    posting.propagators.append(Propagator(arrays.INVERSE, forward + backward, forward + backward))


def _permutation(posting: Posting, variables: Sequence[Variable]) -> list[int]:
    """The variables take each position once."""
    scope = list(map(posting.plain, variables))
    for x in scope:
        posting.restrict(x, range(len(scope)))
        if len(scope) > 2:
            posting.with_bits.add(x)
    distinct(posting, scope, [0] * len(scope), have_bits=True)
    return scope


def regular(posting: Posting, constraint: Regular) -> None:
    """A variable for the state after each value, and a table of the moves that lie on some accepting path."""
    scope, (moves, accepting) = list(map(posting.plain, constraint.variables)), constraint.automaton
    leaving = defaultdict(list)
    for (state, value), after in moves.items():
        leaving[state].append((state, value, after))
    layers, states, alphabet = [], {0}, {value for _, value in moves}
    for x in scope:
        possible = {value for value in alphabet if has(posting.domains[x], value)}
        layers.append([move for state in states for move in leaving[state] if move[1] in possible])
        states = {after for _, _, after in layers[-1]}
    numbers = _numbered(states.intersection(accepting))
    later, relations = posting.new(range(len(numbers))), dict[frozenset[tuple[int, int, int]], Relation]()
    for x, layer in zip(reversed(scope), reversed(layers), strict=True):
        kept = [move for move in layer if move[2] in numbers]
        earlier_numbers = _numbered({state for state, _, _ in kept})
        rows = frozenset((earlier_numbers[state], value, numbers[after]) for state, value, after in kept)
        earlier = posting.new(range(len(earlier_numbers)))
        tables.over(posting, (earlier, x, later), relations.get(rows) or relations.setdefault(rows, Relation(rows)))
        later, numbers = earlier, earlier_numbers


def _numbered(states: set[int]) -> dict[int, int]:
    if not states:
        raise Inconsistent
    return {state: number for number, state in enumerate(sorted(states))}


def connected(posting: Posting, constraint: Connected) -> None:
    scope, values = memberships(posting, constraint.variables, constraint.values)

    def graph() -> Iterable[int]:
        neighbours = [members(mask) for mask in constraint.neighbours]
        return chain(accumulate(map(len, neighbours), initial=len(scope) + 1), *neighbours)

    start, total = posting.payload((id(constraint.edges), len(scope)), graph), constraint.total
    weights = [0] * len(scope) + [int(total is not None)]
    scope.append(scope[0] if total is None else posting.plain(total))
    posting.propagators.append(Propagator(arrays.CONNECTED, scope, weights, values, constraint.max, start))
