"""Where each unit is, what that costs, and the move in hand. Moves and terms see nothing else of each other."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.jit.references import by_reference

Floats = NDArray[np.float64]

OVERFULL, BROKEN, SCORE = range(3)  # `State.costs`: heads without a seat, violations of hard rules, and points
SHIFTS, TOUCHED, NUMBER = range(3)  # `State.move`: the lengths of `shifted` and of `trail`, and a serial number
TRIES, WORK = range(2)  # `State.effort`. A step of work is about one array entry read.
WEIGHTED, PREPAID = range(2)  # `State.bill`: the move's violations by their weights, and what it has passed a draw for
PER_HEAD, PER_VIOLATION, PER_POINT, PER_GUEST_LEFT_OUT = range(4)  # `State.penalty`
NOBODY = -1
SUSPECTS = 32
HOPELESS = 16  # a cost that is not worth a draw
GRAIN = 2**30


@by_reference
class Lists(NamedTuple):
    """List i is items[start[i]:start[i + 1]]."""

    start: Ints
    items: Ints


def ints(numbers: Iterable[int]) -> Ints:
    return np.fromiter(numbers, np.int64)


def as_lists(lists: Sequence[Sequence[int]] | Sequence[dict[int, int]]) -> Lists:
    """Of dicts it takes the keys, and `values_of` takes the rest."""
    return Lists(np.cumsum([0, *map(len, lists)], dtype=np.int64), ints(chain.from_iterable(lists)))


def values_of(dicts: Iterable[dict[int, int]]) -> Ints:
    return ints(chain.from_iterable(own.values() for own in dicts))


@inlined
def span(lists: Lists, i: int) -> range:
    return range(lists.start[i], lists.start[i + 1])


@by_reference
class Hints(NamedTuple):
    """What moves are worth proposing. No cost depends on it."""

    friends: Lists  # by unit: others that it would gain by being near
    friend_relation: Ints  # by item of `friends`
    allowed_places: Lists  # by unit: those that a rule confines it to, if they are few
    parties: Lists  # units that are best moved together
    party_of: Ints  # by unit, or -1
    onward: Ints  # by place: the next single seat along its row or around its table, or -1
    backward: Ints


@by_reference
class State(NamedTuple):
    """Penalties and weights are in units of the temperature: a move that costs x is kept with probability exp(-x)."""

    units: int
    unseated: int  # the last place
    may_leave_out: int  # 1 if moves may use that too
    rounds: int
    round_of: Ints  # by unit
    first_place: Ints  # by round, and then `unseated`
    size: Ints  # heads, by unit
    capacity: Ints  # seats, by place
    related: Lists  # places, by relation and place
    hints: Hints

    place_of: Ints
    load: Ints  # heads, by place
    after: Ints  # each place's occupants form a ring through an anchor, which is numbered `units` + place
    before: Ints
    costs: Ints
    penalty: Floats

    # All that the terms keep count of. A constraint is a counter that holds its own violation.
    counters: Ints
    points: Ints  # by counter: what each violation adds to the score
    is_hard: Ints
    hard: Ints  # the counters that are
    weight: Floats  # by counter: what a violation costs beyond the common penalty

    move: Ints
    shifted: Ints  # the units of the move in hand
    origin: Ints  # by position in `shifted`
    target: Ints
    bill: Floats
    trail: Ints  # the counters that it has changed
    saved: Ints  # by counter: the value before that
    saved_by: Ints  # by counter: the number of the last move that changed it

    suspects: Ints  # by unit modulo SUSPECTS: one that was in a violation when it was last moved, or NOBODY
    effort: Ints
    rng: Ints


@inlined
def first_at(state: State, place: int) -> int:
    """`state.after` leads on to the other occupants. A number from `state.units` up means that there are no more."""
    return int(state.after[state.units + place])


@inlined
def related_to(state: State, relation: int, place: int) -> range:
    """Positions in `state.related.items`."""
    return span(state.related, relation * len(state.capacity) + place)


@inlined
def is_in_round(state: State, unit: int, place: int) -> bool:
    """No move may take a unit to a place of another round."""
    number = state.round_of[unit]
    return bool(state.first_place[number] <= place < state.first_place[number + 1] or place == state.unseated)


@inlined
def shift(state: State, unit: int, target: int) -> None:
    """Add to the move in hand, which may hold each unit once."""
    i = state.move[SHIFTS]
    state.shifted[i], state.origin[i], state.target[i] = unit, state.place_of[unit], target
    state.move[SHIFTS] = i + 1


@inlined
def add(state: State, counter: int, amount: int) -> None:
    """Change a counter. It goes back by itself if the move is not kept."""
    if state.saved_by[counter] != state.move[NUMBER]:
        state.saved_by[counter], state.saved[counter] = state.move[NUMBER], state.counters[counter]
        state.trail[state.move[TOUCHED]] = counter
        state.move[TOUCHED] += 1
    state.counters[counter] += amount


@inlined
def charge(state: State, constraint: int, violations: int) -> None:
    """Add to a constraint's violations, or with a negative number take from them."""
    if violations:
        add(state, constraint, violations)
        state.costs[BROKEN] += state.is_hard[constraint] * violations
        state.costs[SCORE] += state.points[constraint] * violations
        state.bill[WEIGHTED] += state.weight[constraint] * violations


@inlined
def set_violations(state: State, constraint: int, violations: int) -> None:
    charge(state, constraint, violations - state.counters[constraint])


@inlined
def added_excess(state: State, place: int, heads: int) -> int:
    """How many more heads would be without a seat, if so many came to a place."""
    over = state.load[place] - state.capacity[place]
    return int(max(0, over + heads) - max(0, over))


@inlined
def spend(state: State, steps: int) -> None:
    """Work is counted, not timed, so that a seed gives the same search on any machine."""
    state.effort[WORK] += steps


@inlined
def accepts(state: State, cost: float) -> bool:
    """Metropolis's rule."""
    return cost <= 0 or (cost < HOPELESS and random_below(state.rng, GRAIN) < GRAIN * math.exp(-cost))
