"""Moves along a row or around a table. Most of those who move keep their neighbours, whom a swap would separate."""

from seatwise.solvers.jit.bitops import random_below
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.moves.choice import unit_and_target
from seatwise.solvers.local_search.state import SHIFTS, State, first_at, shift, spend
from seatwise.solvers.local_search.terms import Terms

LONGEST_RUN = 24
USUAL_STRETCH = 12  # seats; a longer one is dear, so it is seldom tried
SLIDE_SCALES = 13  # a slide is of at most 2, 4, ... or 2**13 seats


def for_lines(encoding: Encoding, terms: Terms, state: State) -> tuple[int, None]:
    return 2 if (state.hints.onward >= 0).any() else 0, None


def for_orders(encoding: Encoding, terms: Terms, state: State) -> tuple[int, None]:
    return 4 if len(terms.orders.constraint) else 0, None


@step
def reverse_run(state: State, _: None) -> None:
    """From a unit onward, which may pass the first seat of a round table."""
    onward, first = state.hints.onward, state.place_of[unit_and_target(state)[0]]
    last, seats = first, 1
    for _step in range(1 + random_below(state.rng, LONGEST_RUN)):
        if onward[last] < 0 or onward[last] == first:
            seats, last = 1, first  # too long for this line: wrap round, so that each length stays as likely
        else:
            seats, last = seats + 1, onward[last]
    for _step in range(seats // 2):
        _shift_from(state, first, last)
        _shift_from(state, last, first)
        first, last = onward[first], state.hints.backward[last]


@step
def two_opt(state: State, _: None) -> None:
    """Bring a unit along its line by reversing the stretch up to its target."""
    origin, target = _stretch(state)
    for place in range(min(origin, target), max(origin, target) + 1):
        if 2 * place != origin + target:
            _shift_from(state, place, origin + target - place)


@step
def or_opt(state: State, _: None) -> None:
    """Bring a unit along its line, while those on the way move up a seat."""
    origin, target = _stretch(state)
    if origin != target:
        direction = 1 if target > origin else -1
        _shift_from(state, origin, target)
        for place in range(origin, target, direction):
            _shift_from(state, place + direction, place)


@step
def slide(state: State, _: None) -> None:
    """Make room for a unit by moving everyone up one seat, as far as a free one. That keeps their order."""
    unit, place = unit_and_target(state)
    if place == state.place_of[unit] or state.capacity[place] != 1:
        return
    direction, longest = 2 * random_below(state.rng, 2) - 1, 2 << random_below(state.rng, SLIDE_SCALES)
    shift(state, unit, place)
    while state.load[place] and place != state.place_of[unit]:
        onward = place + direction
        if state.move[SHIFTS] > longest or onward < 0 or state.capacity[onward] != 1 or state.load[place] > 1:
            spend(state, state.move[SHIFTS])
            state.move[SHIFTS] = 0
            return
        _shift_from(state, place, onward)
        place = onward


@step
def _stretch(state: State) -> tuple[int, int]:
    """A unit's seat, and another in its line that is no neighbour. Failing that, one seat twice."""
    unit, target = unit_and_target(state)
    origin = state.place_of[unit]
    place, last = min(origin, target), max(origin, target)
    if last - place < 2 or random_below(state.rng, last - place) >= USUAL_STRETCH:
        return origin, origin
    while place < last and state.hints.onward[place] == place + 1:
        place += 1
    return origin, target if place == last else origin


@inlined
def _shift_from(state: State, place: int, target: int) -> None:
    if first_at(state, place) < state.units:
        shift(state, first_at(state, place), target)
