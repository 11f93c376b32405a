"""The compiled inner loop: propose a move, make it, and keep it or take it back."""

from typing import NamedTuple

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, kernel, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.moves import Moves, propose
from seatwise.solvers.local_search.state import (
    BROKEN,
    NOBODY,
    NUMBER,
    OVERFULL,
    PER_GUEST_LEFT_OUT,
    PER_HEAD,
    PER_POINT,
    PER_VIOLATION,
    PREPAID,
    SCORE,
    SHIFTS,
    SUSPECTS,
    TOUCHED,
    TRIES,
    WEIGHTED,
    WORK,
    State,
    accepts,
    added_excess,
    is_in_round,
    spend,
)
from seatwise.solvers.local_search.terms import Terms, after_move, after_shift

PERIOD = 256  # tries between adjustments of the penalties and weights, at least
STEPS_PER_SHIFT, STEPS_PER_COUNTER = 20, 6
LEFT_OUT, BEST_SCORE = range(2)  # `Record.quality`


@by_reference
class Settings(NamedTuple):
    least_penalty: float  # the range within which the penalties for a head and for a violation adapt
    most_penalty: float
    allowance: int  # guests who may be left out for nothing
    goal: int  # stop at a valid plan that leaves out no more than this
    rise: float = 0.0  # what a period adds to the weight of a violated constraint
    ebb: float = 0.0  # the share by which a weight grows while it is violated, and shrinks while it holds
    broken_share: float = 0.6  # of the tries, at which the penalties aim: those in which a hard rule is broken
    overfull_share: float = 0.6  # and those in which a place is overfull
    rate: float = 0.02  # at which the penalties adapt


@by_reference
class Record(NamedTuple):
    """The best valid plan so far."""

    place_of: Ints
    quality: Ints
    changes: Ints  # of the score, by the last moves that were priced


@kernel
def walk(state: State, terms: Terms, moves: Moves, record: Record, settings: Settings, tries: int, work: int) -> bool:
    """Go on for so many tries or so much work. Returns whether it met a valid plan.

    A move that is already in hand is kept whatever it costs.
    """
    costs, effort, period = state.costs, state.effort, max(PERIOD, len(state.hard) // 4)
    last_try, last_step, adjusted_at = effort[TRIES] + tries, effort[WORK] + work, effort[TRIES]
    was_valid, overfull_for, broken_for = False, 0, 0
    while effort[TRIES] < last_try and effort[WORK] < last_step:
        tried, worked, is_given = effort[TRIES], effort[WORK], state.move[SHIFTS] > 0
        state.bill[WEIGHTED] = state.bill[PREPAID] = 0.0
        state.move[NUMBER] += 1
        proposer = NOBODY if is_given else propose(moves, state)
        if state.rounds > 1 and not _keeps_to_rounds(state):
            state.move[SHIFTS] = 0
        is_kept = state.move[SHIFTS] > 0 and _try(state, terms, record, settings.allowance, is_given)
        if not is_given:
            moves.credit[proposer] -= effort[WORK] - worked
        if costs[OVERFULL]:
            overfull_for += effort[TRIES] - tried
        if costs[BROKEN]:
            broken_for += effort[TRIES] - tried
        if not costs[OVERFULL] and not costs[BROKEN]:
            was_valid = True
            if is_kept:
                _remember(state, record)
            if state.load[state.unseated] <= settings.goal:
                break
        if effort[TRIES] >= adjusted_at + period:
            tried = effort[TRIES] - adjusted_at
            _adapt(state, settings, PER_HEAD, overfull_for / tried - settings.overfull_share)
            _adapt(state, settings, PER_VIOLATION, broken_for / tried - settings.broken_share)
            _reweigh(state, settings)
            adjusted_at, overfull_for, broken_for = effort[TRIES], 0, 0
    return was_valid


@inlined
def _keeps_to_rounds(state: State) -> bool:
    within = 0
    while within < state.move[SHIFTS] and is_in_round(state, state.shifted[within], state.target[within]):
        within += 1
    return bool(within == state.move[SHIFTS])


@inlined
def _try(state: State, terms: Terms, record: Record, allowance: int, is_given: bool) -> bool:
    """Make the move in hand, and return whether it is kept."""
    costs, penalty = state.costs, state.penalty
    overfull, broken, score = costs[OVERFULL], costs[BROKEN], costs[SCORE]
    left_out = max(state.load[state.unseated], allowance)
    _make(state, terms)
    cost = penalty[PER_HEAD] * (costs[OVERFULL] - overfull) + penalty[PER_POINT] * (score - costs[SCORE])
    cost += penalty[PER_VIOLATION] * (costs[BROKEN] - broken) + state.bill[WEIGHTED]
    cost += penalty[PER_GUEST_LEFT_OUT] * (max(state.load[state.unseated], allowance) - left_out)
    record.changes[state.effort[TRIES] % len(record.changes)] = costs[SCORE] - score
    is_kept = is_given or accepts(state, cost - state.bill[PREPAID])
    if not is_kept:
        _take_back(state)
        costs[OVERFULL], costs[BROKEN], costs[SCORE] = overfull, broken, score
    state.effort[TRIES] += 1
    spend(state, STEPS_PER_SHIFT * state.move[SHIFTS] + STEPS_PER_COUNTER * state.move[TOUCHED])
    state.move[SHIFTS] = state.move[TOUCHED] = 0
    return is_kept


@inlined
def _make(state: State, terms: Terms) -> None:
    """All leave before any arrives, so that no single seat is shared on the way."""
    for i in range(state.move[SHIFTS]):
        unit, broken = state.shifted[i], state.costs[BROKEN]
        _unlink(state, unit)
        _count(state, terms, unit, state.origin[i], -1)
        if state.costs[BROKEN] < broken:
            state.suspects[unit % SUSPECTS] = unit
        elif state.suspects[unit % SUSPECTS] == unit:
            state.suspects[unit % SUSPECTS] = NOBODY
    for i in range(state.move[SHIFTS]):
        _count(state, terms, state.shifted[i], state.target[i], 1)
        _link(state, state.shifted[i], state.target[i])
    after_move(terms, state)


@step
def _count(state: State, terms: Terms, unit: int, place: int, sign: int) -> None:
    if place != state.unseated:
        state.costs[OVERFULL] += added_excess(state, place, sign * state.size[unit])
        after_shift(terms, state, unit, place, sign)
    state.load[place] += sign * state.size[unit]


@inlined
def _take_back(state: State) -> None:
    for i in range(state.move[SHIFTS]):
        unit = state.shifted[i]
        _unlink(state, unit)
        _link(state, unit, state.origin[i])
        state.load[state.target[i]] -= state.size[unit]
        state.load[state.origin[i]] += state.size[unit]
    for i in range(state.move[TOUCHED]):
        state.counters[state.trail[i]] = state.saved[state.trail[i]]


@inlined
def _unlink(state: State, unit: int) -> None:
    previous, following = state.before[unit], state.after[unit]
    state.after[previous], state.before[following] = following, previous


@inlined
def _link(state: State, unit: int, place: int) -> None:
    anchor = state.units + place
    last = state.before[anchor]
    state.after[last], state.before[unit], state.after[unit], state.before[anchor] = unit, last, anchor, unit
    state.place_of[unit] = place


@inlined
def _remember(state: State, record: Record) -> None:
    left_out, score, best = state.load[state.unseated], state.costs[SCORE], record.quality
    if left_out < best[LEFT_OUT] or (left_out == best[LEFT_OUT] and score > best[BEST_SCORE]):
        best[LEFT_OUT], best[BEST_SCORE] = left_out, score
        for unit in range(state.units):
            record.place_of[unit] = state.place_of[unit]


@inlined
def _adapt(state: State, settings: Settings, which: int, excess: float) -> None:
    """With too low a penalty the walk never returns to a valid plan; with too high a one it cannot leave it."""
    penalty = state.penalty[which] * (1 + settings.rate * excess)
    state.penalty[which] = min(max(penalty, settings.least_penalty), settings.most_penalty)


@inlined
def _reweigh(state: State, settings: Settings) -> None:
    """A constraint's weight rises while it is violated and ebbs while it holds, so no few can stay violated."""
    for i in range(len(state.hard)):
        constraint = state.hard[i]
        if state.counters[constraint]:
            state.weight[constraint] = min(state.weight[constraint] * (1 + settings.ebb) + settings.rise, 1e9)
        elif state.weight[constraint] > 1e-3:
            state.weight[constraint] *= 1 - settings.ebb
