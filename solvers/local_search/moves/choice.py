"""Which unit to move, and where to. In a large room, chance alone would seldom hit the few moves that help."""

from seatwise.solvers.jit.bitops import random_below
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.local_search.state import BROKEN, NOBODY, SUSPECTS, State, related_to, span


@step
def unit_and_target(state: State) -> tuple[int, int]:
    """The target may be where the unit is."""
    unit, partner = _suspect(state), _suspect(state)
    if unit == NOBODY:
        unit = random_below(state.rng, state.units)
    if partner == NOBODY or state.round_of[partner] != state.round_of[unit]:
        return unit, target_for(state, unit)
    return unit, state.place_of[partner]


@inlined
def target_for(state: State, unit: int) -> int:
    """Often an allowed place, or one next to a friend."""
    hints = state.hints
    allowed, friends = span(hints.allowed_places, unit), span(hints.friends, unit)
    if allowed.stop > allowed.start and random_below(state.rng, 2):
        return int(hints.allowed_places.items[_one_of(state, allowed)])
    if friends.stop > friends.start and random_below(state.rng, 2):
        i = _one_of(state, friends)
        near = related_to(state, hints.friend_relation[i], state.place_of[hints.friends.items[i]])
        if near.stop > near.start:
            return int(state.related.items[_one_of(state, near)])
    first, end = state.first_place[state.round_of[unit]], state.first_place[state.round_of[unit] + 1]
    place = first + random_below(state.rng, end - first + state.may_leave_out)
    return int(place if place < end else state.unseated)


@inlined
def _suspect(state: State) -> int:
    """Sometimes a unit that seems to break a rule."""
    slot = random_below(state.rng, 2 * SUSPECTS) if state.costs[BROKEN] else SUSPECTS
    return int(state.suspects[slot]) if slot < SUSPECTS else NOBODY


@inlined
def _one_of(state: State, positions: range) -> int:
    return positions.start + random_below(state.rng, positions.stop - positions.start)
