"""Swaps that are screened by a table of what each unit would earn at each place.

A swap is judged from four entries, and only the few that pass are priced under every rule. This is Christen and Fox's
delayed acceptance: one draw for the affinities and the seats, and another for the rest of the cost.
"""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.moves.choice import target_for
from seatwise.solvers.local_search.state import (
    PER_HEAD,
    PER_POINT,
    PREPAID,
    TRIES,
    Floats,
    State,
    accepts,
    added_excess,
    first_at,
    shift,
    spend,
)
from seatwise.solvers.local_search.terms import Terms

MOST_ENTRIES = 1_500_000  # in a matrix for each layer
BATCH = 128  # tries before the other moves get a turn
STEPS_PER_TRY = 10


@by_reference
class GainTable(NamedTuple):
    """One more unit stands for nobody, who earns nothing."""

    points: Floats  # by layer, unit and unit
    closeness: Floats  # by layer, place and place
    gain: Floats  # by place and unit
    counted_at: Ints  # by unit: where `gain` takes it to be
    partner: Ints  # by place: the occupant whose turn it is to be swapped, if it is still there


def for_affinities(encoding: Encoding, terms: Terms, state: State) -> tuple[int, GainTable]:
    affinities, units, places = terms.affinities, state.units, len(state.capacity)
    layers = len(affinities.between)
    if encoding.partial or not 0 < layers * max(units, places) ** 2 <= MOST_ENTRIES:
        none = np.zeros((0, 0, 0))
        return 0, GainTable(none, none, np.zeros((0, 0)), state.place_of, state.place_of)
    points, gain = np.zeros((layers, units + 1, units + 1)), np.zeros((places, units + 1))
    points[:, :units, :units] = affinities.between[:, affinities.kind][:, :, affinities.kind]
    points[:, range(units), range(units)] = 0
    closeness = affinities.closeness_matrices(places)
    gain[:, :units] = closeness.diagonal(0, 1, 2).T @ affinities.within[:, affinities.kind]
    other_wishes = np.count_nonzero(state.points) > 1
    table = GainTable(points, closeness, gain, np.full(units, state.unseated), np.zeros(places, np.int64))
    return 8 if other_wishes or encoding.parties else 80, table


@step
def swap(state: State, table: GainTable) -> None:
    """A unit trades places with another, or takes a free seat."""
    _catch_up(state, table)
    for _ in range(BATCH):
        spend(state, STEPS_PER_TRY)
        unit = random_below(state.rng, state.units)
        origin, target = state.place_of[unit], target_for(state, unit)
        if origin == target:
            continue
        other = _partner(state, table, unit, target)
        heads = state.size[unit] - state.size[other] if other < state.units else state.size[unit]
        cost = state.penalty[PER_HEAD] * (added_excess(state, target, heads) + added_excess(state, origin, -heads))
        cost -= state.penalty[PER_POINT] * _gain(table, unit, other, origin, target)
        if accepts(state, cost):
            state.bill[PREPAID] = cost
            shift(state, unit, target)
            if other < state.units:
                shift(state, other, origin)
            return
        state.effort[TRIES] += 1


@inlined
def _partner(state: State, table: GainTable, unit: int, target: int) -> int:
    """Whoever holds a single seat must leave it. At a table each occupant has a turn, and so has nobody."""
    if state.capacity[target] == 1:
        return min(first_at(state, target), state.units)
    if state.load[target] + state.size[unit] <= state.capacity[target] and random_below(state.rng, 2):
        return state.units
    other = table.partner[target]
    if other >= state.units or state.place_of[other] != target:
        other = state.units + target
    table.partner[target] = state.after[other]
    return min(other, state.units)


@inlined
def _gain(table: GainTable, unit: int, other: int, origin: int, target: int) -> float:
    """The table has each of the two meet the other where they are now, so their own pair is put right."""
    gain, closeness = table.gain, table.closeness
    change = gain[target, unit] - gain[origin, unit] + gain[origin, other] - gain[target, other]
    for layer in range(len(table.points)):
        within = closeness[layer, origin, origin] + closeness[layer, target, target]
        change += table.points[layer, unit, other] * (2 * closeness[layer, origin, target] - within)
    return float(change)


@inlined
def _catch_up(state: State, table: GainTable) -> None:
    """With whatever has moved since this move's last turn."""
    spend(state, state.units // 2)
    for unit in range(state.units):
        origin, target = table.counted_at[unit], state.place_of[unit]
        if origin == target:
            continue
        table.counted_at[unit] = target
        for layer in range(len(table.points)):
            points = table.points[layer, unit]
            for place in range(state.unseated):
                closer = table.closeness[layer, target, place] - table.closeness[layer, origin, place]
                if closer != 0:
                    gain = table.gain[place]
                    for other in range(len(gain)):
                        gain[other] += closer * points[other]
                    spend(state, 4 + state.units // 8)
            spend(state, state.unseated // 2)
