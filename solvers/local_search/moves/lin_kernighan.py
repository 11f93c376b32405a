"""Chained Lin-Kernighan, for a room that is one ring or bench: kick the tour, and mend it by chains of 2-opt moves.

The stops are the units, then the empty seats, and for a bench one more, at which its ends meet.
"""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.bounds.tours import node_potentials
from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import HOPELESS, NOBODY, PER_POINT, Floats, State, first_at, shift, spend
from seatwise.solvers.local_search.terms import Terms

FEWEST_SEATS, MOST_SEATS = 6, 3000
FRIENDS = 8
DEPTH = 20  # 2-opt moves in a chain
BREADTH = 5  # first moves that are tried
LONGEST_KICK = 50  # stops in each of the two runs that trade places


@by_reference
class Tour(NamedTuple):
    points: Floats
    friends: Ints  # by stop: those with whom it earns most, the best first
    noise: float  # a smaller gain may be a rounding error
    fixed: int  # the stop that keeps its seat when the tour is laid along the line
    order: Ints
    position: Ints  # by stop
    is_waiting: Ints  # by stop: whether a chain is yet to be tried from it
    waiting: Ints  # a stack of those, with its height last
    flips: Ints  # by depth: the first position and the length of the run that was reversed, and the stop joined
    rng: Ints


def for_one_line(encoding: Encoding, terms: Terms, state: State) -> tuple[int, Tour]:
    suits = _is_one_line(encoding, terms, state)
    points = _points(encoding, terms, state) if suits else np.zeros((1, 1))
    stops, generator = len(points), np.random.default_rng(abs(int(state.rng[0])))
    if suits:  # with these, a guest whom everyone likes does not head everyone's list of friends
        potentials = node_potentials(points)
        points -= potentials + potentials[:, None]
    noise = 1e-11 * float(abs(points).max())
    ranked = noise * generator.random(points.shape) - points  # ties fall at random
    np.fill_diagonal(ranked, np.inf)
    friends = np.ascontiguousarray(ranked.argsort(1)[:, : min(FRIENDS, stops - 1)])
    pinned = [unit for unit, places in enumerate(encoding.allowed_places) if len(places) == 1]
    fixed = stops - 1 if stops > state.unseated else [*pinned, 0][0]
    order, position = np.zeros((2, stops), np.int64)
    waiting, flips = np.arange(stops + 1), np.zeros((DEPTH, 3), np.int64)
    tour = Tour(points, friends, noise, fixed, order, position, np.ones(stops, np.int64), waiting, flips, state.rng)
    return 150 if suits else 0, tour


def _is_one_line(encoding: Encoding, terms: Terms, state: State) -> bool:
    """And neighbours along it are all that earns points."""
    seats, hints, affinities = state.unseated, state.hints, terms.affinities
    if encoding.partial or len(affinities.between) != 1 or not FEWEST_SEATS <= seats <= MOST_SEATS:
        return False
    start, close = affinities.close
    return (
        len(list(encoding.lines())) == 1
        and len(set(affinities.closeness.tolist())) == 1
        and all({*close[start[s] : start[s + 1]]} == {hints.onward[s], hints.backward[s]} - {-1} for s in range(seats))
    )


def _points(encoding: Encoding, terms: Terms, state: State) -> Floats:
    """Conflicts and parties count too, the hard ones at a price that no gain makes up for."""
    affinities, conflicts, parties = terms.affinities, terms.conflicts, terms.parties
    points = float(affinities.closeness[0]) * affinities.between[0][np.ix_(affinities.kind, affinities.kind)]
    price = 8 * abs(points).max() + 1
    beside = encoding.relation(("adjacent",))
    for layer in np.flatnonzero(conflicts.relation == beside):
        points -= price * conflicts.between[layer][np.ix_(conflicts.kind, conflicts.kind)]
    for party in np.flatnonzero(parties.relation == beside):
        members = parties.members.items[parties.members.start[party] : parties.members.start[party + 1]]
        points[np.ix_(members, members)] += -state.points[parties.constraint[party]] or price
    np.fill_diagonal(points, 0)
    is_bench = state.hints.backward[0] < 0
    return np.pad(points, (0, state.unseated + int(is_bench) - state.units))


@step
def kick_and_mend(state: State, tour: Tour) -> None:
    stops = len(tour.order)
    spend(state, 4 * stops)
    if not _read(state, tour):
        return
    fixed_at = tour.position[tour.fixed]
    gain = _kick(tour) + _mend(tour)
    spend(state, 4000 + 100 * stops)
    if gain * state.penalty[PER_POINT] > -HOPELESS:
        _lay(state, tour, fixed_at)


@inlined
def _read(state: State, tour: Tour) -> bool:
    """False if the arrangement is no tour, since some seat is shared."""
    nobody = state.units
    for seat in range(len(tour.order)):
        if state.load[seat] > min(state.capacity[seat], 1):
            return False
        stop = first_at(state, seat)
        if stop >= state.units:
            stop, nobody = nobody, nobody + 1
        if stop >= len(tour.order):
            return False
        tour.order[seat], tour.position[stop] = stop, seat
    return True


@inlined
def _lay(state: State, tour: Tour, fixed_at: int) -> None:
    """Lay the tour along the seats, in the direction that moves fewer."""
    moved_forward = moved_backward = 0
    for unit in range(state.units):
        moved_forward += _seat(tour, unit, fixed_at, 1) != state.place_of[unit]
        moved_backward += _seat(tour, unit, fixed_at, -1) != state.place_of[unit]
    for unit in range(state.units):
        seat = _seat(tour, unit, fixed_at, 1 if moved_forward <= moved_backward else -1)
        if seat != state.place_of[unit]:
            shift(state, unit, seat)


@inlined
def _seat(tour: Tour, stop: int, fixed_at: int, direction: int) -> int:
    return int((fixed_at + direction * (tour.position[stop] - tour.position[tour.fixed])) % len(tour.order))


@step
def _kick(tour: Tour) -> float:
    """A double bridge, which no chain undoes: two runs that follow each other trade places."""
    stops, points = len(tour.order), tour.points
    start, longest = random_below(tour.rng, stops), min(LONGEST_KICK, (stops - 2) // 2)
    one, other = 1 + random_below(tour.rng, longest), 1 + random_below(tour.rng, longest)
    a, b = _cut(tour, start)
    c, d = _cut(tour, start + one)
    e, f = _cut(tour, start + one + other)
    _reverse(tour, start + 1, one + other)
    _reverse(tour, start + 1, other)
    _reverse(tour, start + 1 + other, one)
    return float(points[a, d] + points[e, b] + points[c, f] - points[a, b] - points[c, d] - points[e, f])


@step
def _cut(tour: Tour, position: int) -> tuple[int, int]:
    """The stops on either side of the gap after a position, which now wait."""
    before, after = tour.order[position % len(tour.order)], tour.order[(position + 1) % len(tour.order)]
    _wake(tour, before)
    _wake(tour, after)
    return before, after


@step
def _mend(tour: Tour) -> float:
    total, height = 0.0, len(tour.order)
    while tour.waiting[height]:
        tour.waiting[height] -= 1
        anchor = tour.waiting[tour.waiting[height]]
        tour.is_waiting[anchor] = 0
        for attempt in range(2 * min(BREADTH, tour.friends.shape[1])):
            loose = _beside(tour, anchor, 2 * (attempt % 2) - 1)
            gain = _chain(tour, anchor, loose, tour.friends[loose, attempt // 2])
            if gain:
                total += gain
                break
    return total


@step
def _chain(tour: Tour, anchor: int, loose: int, friend: int) -> float:
    """Separate two neighbours, and keep joining the loose end to a friend while the sum so far is a gain.

    Each join frees a new loose end. The chain is kept as far as where closing the tour gained most.
    """
    points, first = tour.points, loose
    open_gain, best, best_depth, depth = -points[anchor, loose], tour.noise, 0, 0
    if not _may_join(tour, anchor, loose, friend, 0) or open_gain + points[loose, friend] <= 0:
        return 0.0
    while friend != NOBODY and depth < DEPTH:
        back = _direction(tour, loose, anchor)
        freed = _beside(tour, friend, back)
        open_gain += points[loose, friend] - points[friend, freed]
        _flip(tour, depth, loose if back < 0 else freed, freed if back < 0 else loose)
        tour.flips[depth, 2], loose, depth = friend, freed, depth + 1
        if open_gain + points[anchor, loose] > best:
            best, best_depth = open_gain + points[anchor, loose], depth
        friend = _best_join(tour, anchor, loose, open_gain, depth)
    for undone in range(depth - 1, best_depth - 1, -1):
        _reverse(tour, tour.flips[undone, 0], tour.flips[undone, 1])
    if not best_depth:
        return 0.0
    _wake(tour, first)
    for kept in range(best_depth + 1):
        stop = tour.flips[kept, 2] if kept < best_depth else anchor
        _cut(tour, tour.position[stop])
        _wake(tour, _beside(tour, stop, -1))
    return float(best)


@inlined
def _best_join(tour: Tour, anchor: int, loose: int, open_gain: float, depth: int) -> int:
    chosen, most, back = NOBODY, 0.0, _direction(tour, loose, anchor)
    for friend in tour.friends[loose]:
        if open_gain + tour.points[loose, friend] <= 0:
            break
        gain = tour.points[loose, friend] - tour.points[friend, _beside(tour, friend, back)]
        if (chosen == NOBODY or gain > most) and _may_join(tour, anchor, loose, friend, depth):
            chosen, most = friend, gain
    return chosen


@step
def _may_join(tour: Tour, anchor: int, loose: int, friend: int, depth: int) -> bool:
    """Not a neighbour, and not twice in a chain, which could go round in circles."""
    for earlier in range(depth):
        if tour.flips[earlier, 2] == friend:
            return False
    return friend != anchor and friend != _beside(tour, loose, -_direction(tour, loose, anchor))


@inlined
def _flip(tour: Tour, depth: int, first: int, last: int) -> None:
    """Reverse the run between two stops; or all the rest if that is shorter, which gives the same tour."""
    stops = len(tour.order)
    start, length = tour.position[first], (tour.position[last] - tour.position[first]) % stops + 1
    if 2 * length > stops:
        start, length = start + length, stops - length
    tour.flips[depth, 0], tour.flips[depth, 1] = start, length
    _reverse(tour, start, length)


@step
def _reverse(tour: Tour, start: int, length: int) -> None:
    stops, order = len(tour.order), tour.order
    i, j = start % stops, (start + length - 1) % stops
    for _ in range(length // 2):
        order[i], order[j] = order[j], order[i]
        tour.position[order[i]], tour.position[order[j]] = i, j
        i, j = i + 1 if i + 1 < stops else 0, j - 1 if j else stops - 1


@inlined
def _beside(tour: Tour, stop: int, direction: int) -> int:
    position = tour.position[stop] + direction
    return int(tour.order[0 if position == len(tour.order) else position if position >= 0 else len(tour.order) - 1])


@inlined
def _direction(tour: Tour, stop: int, neighbour: int) -> int:
    return 1 if _beside(tour, stop, 1) == neighbour else -1


@step
def _wake(tour: Tour, stop: int) -> None:
    if not tour.is_waiting[stop]:
        height = len(tour.order)
        tour.is_waiting[stop], tour.waiting[tour.waiting[height]] = 1, stop
        tour.waiting[height] += 1
