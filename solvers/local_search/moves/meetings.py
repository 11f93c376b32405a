"""Swaps that are screened by what they would do to the meetings alone, with delayed acceptance as in `tabulated`."""

from seatwise.solvers.jit.bitops import random_below
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import (
    NOBODY,
    PREPAID,
    TRIES,
    State,
    accepts,
    first_at,
    related_to,
    shift,
    spend,
)
from seatwise.solvers.local_search.terms import Terms
from seatwise.solvers.local_search.terms.meetings import MeetingCounts, price

GUESTS = 8  # who are looked at before the other moves get a turn
PLACES = 8  # that each of them tries
CONTENT = 8  # one in so many of those who would gain nothing by leaving try all the same


def for_meetings(encoding: Encoding, terms: Terms, state: State) -> tuple[int, MeetingCounts]:
    suits = len(terms.meetings.relation) and state.size.max() == 1
    return (24 if encoding.has_other_rules else 200) if suits else 0, terms.meetings


@step
def swap(state: State, counts: MeetingCounts) -> None:
    for _ in range(GUESTS):
        unit = random_below(state.rng, state.units)
        origin = state.place_of[unit]
        leaving = _cost(state, counts, unit, origin, NOBODY, -1)
        if origin == state.unseated or (leaving >= 0 and random_below(state.rng, CONTENT)):
            continue
        first, end = state.first_place[state.round_of[unit]], state.first_place[state.round_of[unit] + 1]
        start = random_below(state.rng, end - first)
        for turn in range(min(PLACES, end - first)):
            target = first + (start + turn) % (end - first)
            if target != origin and _finds_partner(state, counts, unit, target, leaving):
                return


@inlined
def _finds_partner(state: State, counts: MeetingCounts, unit: int, target: int, leaving: float) -> bool:
    origin, other = state.place_of[unit], first_at(state, target)
    while other < state.units:
        cost = leaving + _cost(state, counts, unit, target, other, 1) + _cost(state, counts, other, origin, unit, 1)
        cost += _cost(state, counts, other, target, NOBODY, -1)
        if accepts(state, cost):
            state.bill[PREPAID] = cost
            shift(state, unit, target)
            shift(state, other, origin)
            return True
        state.effort[TRIES] += 1
        other = state.after[other]
    return False


@step
def _cost(state: State, counts: MeetingCounts, unit: int, place: int, but: int, sign: int) -> float:
    """Of coming to a place (1) or leaving it (-1), with one of those around it left out of account."""
    cost, steps, person = 0.0, 1, counts.persons.items[unit]
    for pattern in range(len(counts.relation)):
        for i in related_to(state, counts.relation[pattern], place):
            other = first_at(state, state.related.items[i])
            while other < state.units and counts.counts_round[pattern, state.round_of[unit]]:
                if other != but:
                    cost += price(counts, state, pattern, person, counts.persons.items[other], sign)
                other, steps = state.after[other], steps + 2
    spend(state, steps)
    return cost
