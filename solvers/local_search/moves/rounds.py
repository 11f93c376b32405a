"""Moves that mend other rules, while a schedule keeps its meetings or a guest keeps one place."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.moves.choice import unit_and_target
from seatwise.solvers.local_search.state import NOBODY, State, first_at, ints, shift
from seatwise.solvers.local_search.terms import Terms


@by_reference
class Itineraries(NamedTuple):
    """An itinerary is the units that stand for one guest or party, round by round."""

    number: Ints  # by unit
    unit: Ints  # by itinerary and round, or NOBODY
    seat: Ints  # by place: the first of its seats, counted within its round
    place: Ints  # by round and seat


def for_itineraries(encoding: Encoding, terms: Terms, state: State) -> tuple[int, Itineraries]:
    return 3 if state.rounds > 1 and encoding.has_other_rules else 0, _itineraries(encoding)


def for_stays(encoding: Encoding, terms: Terms, state: State) -> tuple[int, Itineraries]:
    return 2 if encoding.stays else 0, _itineraries(encoding)


def for_tables(encoding: Encoding, terms: Terms, state: State) -> tuple[int, None]:
    return 1 if state.rounds > 1 and encoding.has_other_rules and state.capacity.max() > 1 else 0, None


def _itineraries(encoding: Encoding) -> Itineraries:
    units, size = encoding.itineraries, encoding.unrolled.seats_per_round
    number = np.zeros(len(encoding.units), np.int64)
    number[units[units != NOBODY]] = np.nonzero(units != NOBODY)[0]
    first_seats = ints(seats[0] % size for seats in encoding.places.seats)
    return Itineraries(number, units, first_seats, encoding.place_of_seat.reshape(-1, size))


@step
def trade_itineraries(state: State, itineraries: Itineraries) -> None:
    """Two guests change places in every round, so that each meets whom the other met."""
    unit, target = unit_and_target(state)
    other = _any_at(state, target)
    if other == NOBODY or target == state.place_of[unit]:
        return
    for number in range(state.rounds):
        one, two = (
            itineraries.unit[itineraries.number[unit], number],
            itineraries.unit[itineraries.number[other], number],
        )
        if one != NOBODY and two != NOBODY and state.place_of[one] != state.place_of[two]:
            shift(state, one, state.place_of[two])
            shift(state, two, state.place_of[one])


@step
def settle_at_one_place(state: State, itineraries: Itineraries) -> None:
    """A guest takes the same place in every round. Someone from there takes theirs, if it is full."""
    unit, target = unit_and_target(state)
    if target == state.unseated:
        return
    for number in range(state.rounds):
        own, place = (
            itineraries.unit[itineraries.number[unit], number],
            itineraries.place[number, itineraries.seat[target]],
        )
        if own != NOBODY and state.place_of[own] != place:
            shift(state, own, place)
            if state.load[place] and state.load[place] + state.size[own] > state.capacity[place]:
                shift(state, _any_at(state, place), state.place_of[own])


@step
def swap_tables(state: State, _: None) -> None:
    """Everyone at one table changes places with everyone at another."""
    unit, target = unit_and_target(state)
    origin = state.place_of[unit]
    if origin != target and origin != state.unseated and target != state.unseated:
        _shift_all(state, origin, target)
        _shift_all(state, target, origin)


@inlined
def _shift_all(state: State, place: int, target: int) -> None:
    unit = first_at(state, place)
    while unit < state.units:
        shift(state, unit, target)
        unit = state.after[unit]


@inlined
def _any_at(state: State, place: int) -> int:
    unit = first_at(state, place)
    if unit >= state.units or place == state.unseated:
        return NOBODY
    for _ in range(random_below(state.rng, state.load[place])):
        if state.after[unit] < state.units:
            unit = state.after[unit]
    return unit
