"""Chained Lin-Kernighan search: kick a round trip, mend it by chains of 2-opt moves, and keep it unless it is worse."""

from typing import NamedTuple

from seatwise.solvers.bounds.form import Floats
from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import bundle, inlined, kernel, step

DEPTH = 20  # 2-opt moves in a chain
BREADTH = 5  # first moves that are tried
LONGEST_KICK = 50  # stops in each of the two runs that trade places
NOBODY = -1


@bundle
class Trip(NamedTuple):
    points: Floats
    friends: Ints  # by stop: those with whom it earns most, the best first
    noise: float  # a smaller gain may be a rounding error
    order: Ints
    position: Ints  # by stop
    kept: Ints  # the order before the last kick
    is_waiting: Ints  # by stop: whether a chain is yet to be tried from it
    waiting: Ints  # a stack of those, with its height last
    flips: Ints  # by depth: the first position and the length of the run that was reversed, and the stop joined
    rng: Ints


@kernel
def improve(trip: Trip, kicks: int) -> float:
    """Mend the trip around the waiting stops, and then kick it so many times. Returns the gain."""
    total = _mend(trip)
    for _ in range(kicks):
        for i in range(len(trip.order)):
            trip.kept[i] = trip.order[i]
        gain = _kick(trip) + _mend(trip)
        if gain >= -trip.noise:
            total += gain
        else:
            for i in range(len(trip.order)):
                trip.order[i], trip.position[trip.kept[i]] = trip.kept[i], i
    return total


@step
def _kick(trip: Trip) -> float:
    """A double bridge, which no chain undoes: two runs that follow each other trade places."""
    stops, points = len(trip.order), trip.points
    start, longest = random_below(trip.rng, stops), min(LONGEST_KICK, (stops - 2) // 2)
    one, other = 1 + random_below(trip.rng, longest), 1 + random_below(trip.rng, longest)
    a, b = _cut(trip, start)
    c, d = _cut(trip, start + one)
    e, f = _cut(trip, start + one + other)
    _reverse(trip, start + 1, one + other)
    _reverse(trip, start + 1, other)
    _reverse(trip, start + 1 + other, one)
    return float(points[a, d] + points[e, b] + points[c, f] - points[a, b] - points[c, d] - points[e, f])


@step
def _cut(trip: Trip, position: int) -> tuple[int, int]:
    """The stops on either side of the gap after a position, which now wait."""
    before, after = trip.order[position % len(trip.order)], trip.order[(position + 1) % len(trip.order)]
    _wake(trip, before)
    _wake(trip, after)
    return before, after


@step
def _mend(trip: Trip) -> float:
    total, height = 0.0, len(trip.order)
    while trip.waiting[height]:
        trip.waiting[height] -= 1
        anchor = trip.waiting[trip.waiting[height]]
        trip.is_waiting[anchor] = 0
        for attempt in range(2 * min(BREADTH, trip.friends.shape[1])):
            loose = _beside(trip, anchor, 2 * (attempt % 2) - 1)
            gain = _chain(trip, anchor, loose, trip.friends[loose, attempt // 2])
            if gain:
                total += gain
                break
    return total


@step
def _chain(trip: Trip, anchor: int, loose: int, friend: int) -> float:
    """Part two neighbours, and keep joining the loose end to a friend while the sum so far is a gain.

    Each join frees a new loose end. The chain is kept as far as where closing the trip gained most.
    """
    points, first = trip.points, loose
    open_gain, best, best_depth, depth = -points[anchor, loose], trip.noise, 0, 0
    if not _may_join(trip, anchor, loose, friend, 0) or open_gain + points[loose, friend] <= 0:
        return 0.0
    while friend != NOBODY and depth < DEPTH:
        back = _direction(trip, loose, anchor)
        freed = _beside(trip, friend, back)
        open_gain += points[loose, friend] - points[friend, freed]
        _flip(trip, depth, loose if back < 0 else freed, freed if back < 0 else loose)
        trip.flips[depth, 2], loose, depth = friend, freed, depth + 1
        if open_gain + points[anchor, loose] > best:
            best, best_depth = open_gain + points[anchor, loose], depth
        friend = _best_join(trip, anchor, loose, open_gain, depth)
    for undone in range(depth - 1, best_depth - 1, -1):
        _reverse(trip, trip.flips[undone, 0], trip.flips[undone, 1])
    if not best_depth:
        return 0.0
    _wake(trip, first)
    for kept in range(best_depth + 1):
        stop = trip.flips[kept, 2] if kept < best_depth else anchor
        _cut(trip, trip.position[stop])
        _wake(trip, _beside(trip, stop, -1))
    return float(best)


@inlined
def _best_join(trip: Trip, anchor: int, loose: int, open_gain: float, depth: int) -> int:
    chosen, most, back = NOBODY, 0.0, _direction(trip, loose, anchor)
    for friend in trip.friends[loose]:
        if open_gain + trip.points[loose, friend] <= 0:
            break
        gain = trip.points[loose, friend] - trip.points[friend, _beside(trip, friend, back)]
        if (chosen == NOBODY or gain > most) and _may_join(trip, anchor, loose, friend, depth):
            chosen, most = friend, gain
    return chosen


@step
def _may_join(trip: Trip, anchor: int, loose: int, friend: int, depth: int) -> bool:
    """Not a neighbour, and not twice in a chain, which could go round in circles."""
    for earlier in range(depth):
        if trip.flips[earlier, 2] == friend:
            return False
    return friend != anchor and friend != _beside(trip, loose, -_direction(trip, loose, anchor))


@inlined
def _flip(trip: Trip, depth: int, first: int, last: int) -> None:
    """Reverse the run between two stops; or all the rest if that is shorter, which gives the same trip."""
    stops = len(trip.order)
    start, length = trip.position[first], (trip.position[last] - trip.position[first]) % stops + 1
    if 2 * length > stops:
        start, length = start + length, stops - length
    trip.flips[depth, 0], trip.flips[depth, 1] = start, length
    _reverse(trip, start, length)


@step
def _reverse(trip: Trip, start: int, length: int) -> None:
    stops, order = len(trip.order), trip.order
    i, j = start % stops, (start + length - 1) % stops
    for _ in range(length // 2):
        order[i], order[j] = order[j], order[i]
        trip.position[order[i]], trip.position[order[j]] = i, j
        i, j = i + 1 if i + 1 < stops else 0, j - 1 if j else stops - 1


@inlined
def _beside(trip: Trip, stop: int, direction: int) -> int:
    position = trip.position[stop] + direction
    return int(trip.order[position if position < len(trip.order) else 0])


@inlined
def _direction(trip: Trip, stop: int, neighbour: int) -> int:
    return 1 if _beside(trip, stop, 1) == neighbour else -1


@step
def _wake(trip: Trip, stop: int) -> None:
    if not trip.is_waiting[stop]:
        height = len(trip.order)
        trip.is_waiting[stop], trip.waiting[trip.waiting[height]] = 1, stop
        trip.waiting[height] += 1
