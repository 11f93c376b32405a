"""The terms of the cost: one for each kind of pattern, which keeps that kind's violations up to date.

A term is read-only arrays, an encoder that makes them, and a step in `after_shift` or `after_move`. Whatever it
changes lives in `State.counters`, so it needs no code to take a move back.
"""

from typing import NamedTuple

from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import State
from seatwise.solvers.local_search.terms import (
    balances,
    circuits,
    gates,
    group_counts,
    meetings,
    neighbour_counts,
    orders,
    pairs,
    parties,
)
from seatwise.solvers.runtime.answers import Unsupported


@by_reference
class Terms(NamedTuple):
    parties: parties.Parties
    conflicts: pairs.Conflicts
    affinities: pairs.Affinities
    group_counts: group_counts.GroupCounts
    neighbour_counts: neighbour_counts.NeighbourCounts
    balances: balances.Balances
    orders: orders.Orders
    meetings: meetings.MeetingCounts
    circuit: gates.Circuit


def encode(encoding: Encoding) -> Terms:
    terms = Terms(
        parties.encode(encoding),
        pairs.encode_conflicts(encoding),
        pairs.encode_affinities(encoding),
        group_counts.encode(encoding),
        neighbour_counts.encode(encoding),
        balances.encode(encoding),
        orders.encode(encoding),
        meetings.encode(encoding),
        circuits.encode(encoding),
    )
    for pattern in encoding.patterns:
        if type(pattern) not in encoding.taken:
            raise Unsupported(f"anneal does not know the rule at {pattern.source}; use auto, backtracker or cpsat")
    return terms


@inlined
def after_shift(terms: Terms, state: State, unit: int, place: int, sign: int) -> None:
    """A unit comes to a place (1) or has left it (-1). Either way it is not among the occupants at this moment."""
    pairs.count_conflicts(terms.conflicts, state, unit, place, sign)
    pairs.count_points(terms.affinities, state, unit, place, sign)
    group_counts.count(terms.group_counts, state, unit, place, sign)
    neighbour_counts.count(terms.neighbour_counts, state, unit, place, sign)
    balances.count(terms.balances, state, unit, place, sign)
    orders.count_descents(terms.orders, state, unit, place, sign)
    meetings.count(terms.meetings, state, unit, place, sign)


@inlined
def after_move(terms: Terms, state: State) -> None:
    """Every unit of the move in hand is at its target."""
    parties.count_components(terms.parties, state)
    gates.propagate(terms.circuit, state)
