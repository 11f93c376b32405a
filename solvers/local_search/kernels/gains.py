"""Annealing with a table of what each unit would earn at each place.

A shift or a swap is judged from four entries, and only the few moves that are made pay for updating the table.
"""

import math
from typing import NamedTuple

from seatwise.solvers.bounds.form import Floats
from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import bundle, inlined, kernel, step
from seatwise.solvers.local_search.kernels.needs import LOST, STRAIN, UNMET, Needs, move, reweigh

# The entries of `Board.totals`: the penalty for a head too many is in units of the temperature, and the last is
# the number of periods since no table was overfull.
VALUE, BEST, PENALTY, STUCK = range(4)
STEPS_PER_TRY = 8
PERIOD = 512  # tries between adjustments of the penalty
TOLERANCE = 0.8  # the share of the time for which some table may be overfull
LEAST_PENALTY, MOST_PENALTY = 0.05, 1e15
GRAIN = 2**30
HOPELESS = 12  # a cost, in units of the temperature, that is not worth a draw


@bundle
class Room(NamedTuple):
    """One more unit stands for nobody: it has no heads, and earns nothing."""

    points: Floats  # by layer, unit and unit
    related: Floats  # by layer, place and place
    size: Ints
    capacity: Ints
    friends: Ints  # by unit: a few with whom it earns most
    nearby: Ints  # by place: a few to which it is most related


@bundle
class Board(NamedTuple):
    gain: Floats  # by place and unit
    place_of: Ints
    occupants: Ints  # by place
    occupied: Ints  # by place: how many of `occupants` count
    slot: Ints  # by unit: where it is in `occupants`
    load: Ints  # heads, by place
    totals: Floats
    best: Ints  # the best `place_of` so far with no place overfull
    rng: Ints


@kernel
def anneal(room: Room, board: Board, needs: Needs, temperature: float, steps: int) -> float:
    """Work for so many steps, and return the share of the tries that were made at a loss."""
    totals, rng, nobody = board.totals, board.rng, len(board.place_of)
    overfull = tries = losses = overfull_for = 0
    for place in range(len(room.capacity)):
        overfull += max(0, board.load[place] - room.capacity[place])
    while steps > 0:
        steps -= STEPS_PER_TRY
        tries += 1
        overfull_for += overfull > 0
        if tries % PERIOD == 0:
            _adapt(totals, overfull_for / PERIOD)
            overfull_for = 0
            reweigh(needs)
        unit = random_below(rng, nobody)
        origin, target = board.place_of[unit], _target(room, board, unit)
        if origin == target:
            continue
        # Whoever holds a single seat must leave it. At a table, one draw in a few takes nobody.
        slot = random_below(rng, board.occupied[target] + 1) if room.capacity[target] > 1 else 0
        other = board.occupants[target, slot] if slot < board.occupied[target] else nobody
        heads = room.size[unit] - room.size[other]
        excess = _excess(room, board, target, heads) + _excess(room, board, origin, -heads)
        change = _change(room, board.gain, unit, other, origin, target)
        cost = totals[PENALTY] * excess - change / temperature
        relief = needs.totals[STRAIN] + needs.totals[LOST] / temperature  # the most that the needs can give back
        if cost - relief > HOPELESS:
            continue
        allowance = -math.log((1 + random_below(rng, GRAIN)) / GRAIN)
        if cost - relief > allowance:
            continue
        lost = needs.totals[LOST]
        if len(needs.held):
            steps -= move(needs, board.place_of, unit, target) + move(needs, board.place_of, other, origin)
            if cost + needs.totals[STRAIN] + needs.totals[LOST] / temperature - relief > allowance:
                steps -= move(needs, board.place_of, other, target) + move(needs, board.place_of, unit, origin)
                continue
        steps -= _exchange(room, board, unit, other, origin, target)
        losses += change + lost < needs.totals[LOST]
        overfull += excess
        totals[VALUE] += change
        if not overfull and not needs.totals[UNMET] and totals[VALUE] - needs.totals[LOST] > totals[BEST]:
            totals[BEST] = totals[VALUE] - needs.totals[LOST]
            for each in range(nobody):
                board.best[each] = board.place_of[each]
    return losses / tries


@inlined
def _adapt(totals: Floats, overfull_share: float) -> None:
    """The penalty rises ever faster while it is stuck, as one more guest at a table may be worth any amount."""
    totals[STUCK] = totals[STUCK] + 1 if overfull_share == 1 else 0
    penalty = totals[PENALTY] * (1 + 0.05 * (overfull_share - TOLERANCE) * (1 + totals[STUCK] / 8))
    totals[PENALTY] = min(max(penalty, LEAST_PENALTY), MOST_PENALTY)


@inlined
def _target(room: Room, board: Board, unit: int) -> int:
    """Half of the time beside a friend, which chance would seldom find in a large room."""
    if random_below(board.rng, 2):
        return random_below(board.rng, len(room.capacity))
    friend = room.friends[unit, random_below(board.rng, room.friends.shape[1])]
    return int(room.nearby[board.place_of[friend], random_below(board.rng, room.nearby.shape[1])])


@inlined
def _excess(room: Room, board: Board, place: int, heads: int) -> int:
    """How many more heads would be without a seat."""
    over = board.load[place] - room.capacity[place]
    return int(max(0, over + heads) - max(0, over))


@inlined
def _change(room: Room, gain: Floats, unit: int, other: int, origin: int, target: int) -> float:
    """The table has each of the two meet the other where they are now, so their own pair is put right."""
    change = gain[target, unit] - gain[origin, unit] + gain[origin, other] - gain[target, other]
    for layer in range(len(room.points)):
        within = room.related[layer, origin, origin] + room.related[layer, target, target]
        change += room.points[layer, unit, other] * (2 * room.related[layer, origin, target] - within)
    return float(change)


@step
def _exchange(room: Room, board: Board, unit: int, other: int, origin: int, target: int) -> int:
    """Returns the steps of work."""
    units, steps = len(board.place_of), 2 * STEPS_PER_TRY
    for layer in range(len(room.points)):
        ours, theirs = room.points[layer, unit], room.points[layer, other]
        steps += len(room.capacity) // 2
        for place in range(len(room.capacity)):
            closer = room.related[layer, target, place] - room.related[layer, origin, place]
            if closer:
                gain = board.gain[place]
                for each in range(units):
                    gain[each] += closer * (ours[each] - theirs[each])
                steps += 2 + units // 8
    _shift(room, board, unit, origin, target)
    if other < units:
        _shift(room, board, other, target, origin)
    return steps


@inlined
def _shift(room: Room, board: Board, unit: int, origin: int, target: int) -> None:
    board.occupied[origin] -= 1
    last = board.occupants[origin, board.occupied[origin]]
    board.occupants[origin, board.slot[unit]], board.slot[last] = last, board.slot[unit]
    board.occupants[target, board.occupied[target]], board.slot[unit] = unit, board.occupied[target]
    board.occupied[target] += 1
    board.place_of[unit] = target
    board.load[origin] -= room.size[unit]
    board.load[target] += room.size[unit]
