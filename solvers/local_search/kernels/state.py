"""The place of each unit, with violation counts and the score, updated on each move."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import bundle, inlined, step
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.kernels.balances import Tallies, empty_tallies, tally
from seatwise.solvers.local_search.kernels.gates import Signals, all_waiting, commit, propagate, wake
from seatwise.solvers.local_search.kernels.instance import (
    BROKEN,
    CEILING,
    COST,
    LEAST,
    MOST,
    OR_EMPTY,
    OTHERS,
    OVERFULL,
    RATE,
    RELATION,
    SCORE,
    WHO,
    WHO_AND_OTHER,
    Instance,
)
from seatwise.solvers.local_search.kernels.orders import count_descents

UNIT, ORIGIN, TARGET = range(3)  # the columns of a move, which has a row for each unit that it shifts
NOBODY = -1
SUSPECTS = 32


@bundle
class State(NamedTuple):
    costs: Ints
    place_of: Ints
    load: Ints  # heads, by place
    after: Ints  # each place's occupants form a ring through an anchor, numbered len(place_of) + place
    before: Ints
    held: Ints  # by group of a group count
    nearby: Ints  # by neighbour count and place: how many of its others are at related places
    party_cost: Ints
    party_cost_before: Ints  # -1 unless the move in hand has changed the party
    unreached: Ints  # by unit; scratch for the breadth-first search of a party
    queue: Ints
    move: Ints
    suspects: Ints  # by unit modulo SUSPECTS: one that was in a violation when it was last moved, or NOBODY
    signals: Signals
    tallies: Tallies


def all_unseated(encoding: Encoding) -> State:
    """The state with every unit unseated."""
    instance, units = encoding.instance, len(encoding.units)
    places, parties = len(instance.capacity), len(instance.party_terms)
    after, before = np.arange(units + places), np.arange(units + places)
    ring = np.append(np.arange(units), units + encoding.unseated)
    after[ring], before[ring] = np.roll(ring, -1), np.roll(ring, 1)
    load = np.zeros(places, np.int64)
    load[-1] = instance.size.sum()
    costs = np.array(encoding.initial_costs, np.int64)
    return State(
        costs=costs,
        place_of=np.full(units, encoding.unseated),
        load=load,
        after=after,
        before=before,
        held=np.zeros(encoding.groups, np.int64),
        nearby=np.zeros((len(instance.neighbour_terms), places), np.int64),
        party_cost=np.zeros(parties, np.int64),
        party_cost_before=np.full(parties, -1),
        unreached=np.zeros(units, np.int64),
        queue=np.zeros(units, np.int64),
        move=np.zeros((units, 3), np.int64),
        suspects=np.full(SUSPECTS, NOBODY),
        signals=all_waiting(instance.circuit),
        tallies=empty_tallies(instance.balances, costs),
    )


@inlined
def make(instance: Instance, state: State, length: int) -> None:
    """Make the first `length` rows of the move, and update the costs."""
    move = state.move
    for i in range(length):
        unit, broken = move[i, UNIT], state.costs[BROKEN]
        _leave(instance, state, unit)
        _count_pairs(instance, state, unit, move[i, ORIGIN], -1)
        if state.costs[BROKEN] < broken:
            state.suspects[unit % SUSPECTS] = unit
        elif state.suspects[unit % SUSPECTS] == unit:
            state.suspects[unit % SUSPECTS] = NOBODY
    for i in range(length):
        _count_pairs(instance, state, move[i, UNIT], move[i, TARGET], 1)
        _arrive(instance, state, move[i, UNIT], move[i, TARGET])
    for i in range(length if len(state.party_cost) else 0):
        for role in range(instance.parties.start[move[i, UNIT]], instance.parties.start[move[i, UNIT] + 1]):
            party = instance.parties.rows[role]
            if state.party_cost_before[party] < 0:
                old, new = state.party_cost[party], _party_cost(instance, state, party)
                state.party_cost_before[party], state.party_cost[party] = old, new
                state.costs[instance.party_terms[party, COST]] += instance.party_terms[party, RATE] * (new - old)
    if len(instance.circuit.gates):
        for i in range(length):
            wake(instance.circuit, state.signals, move[i, UNIT], move[i, ORIGIN], move[i, TARGET])
        propagate(instance.circuit, state.signals, state.place_of, state.after, state.costs)


@inlined
def settle(instance: Instance, state: State, length: int, keep: bool) -> None:
    """Keep the move, or take it back. Taking it back leaves the costs for the caller to restore."""
    move = state.move
    for i in range(0 if keep else length):
        _leave(instance, state, move[i, UNIT])
        _arrive(instance, state, move[i, UNIT], move[i, ORIGIN])
    for i in range(length if len(state.party_cost) else 0):
        for role in range(instance.parties.start[move[i, UNIT]], instance.parties.start[move[i, UNIT] + 1]):
            party = instance.parties.rows[role]
            if not keep and state.party_cost_before[party] >= 0:
                state.party_cost[party] = state.party_cost_before[party]
            state.party_cost_before[party] = -1
    if len(instance.circuit.gates):
        commit(state.signals, keep)


@inlined
def _leave(instance: Instance, state: State, unit: int) -> None:
    previous, following = state.before[unit], state.after[unit]
    state.after[previous], state.before[following] = following, previous
    _count(instance, state, unit, state.place_of[unit], -1)


@inlined
def _arrive(instance: Instance, state: State, unit: int, place: int) -> None:
    _count(instance, state, unit, place, 1)
    anchor = len(state.place_of) + place
    last = state.before[anchor]
    state.after[last], state.before[unit], state.after[unit], state.before[anchor] = unit, last, anchor, unit
    state.place_of[unit] = place


@inlined
def _count_pairs(instance: Instance, state: State, unit: int, place: int, sign: int) -> None:
    """Add or subtract the costs of the pairs that a unit forms at a place, while it is in no ring itself."""
    units, kind = len(state.place_of), instance.kind[unit]
    conflicts = points = 0
    for relation in range(len(instance.conflicts)):
        row = relation * len(instance.capacity) + place
        for i in range(instance.related.start[row], instance.related.start[row + 1]):
            there = instance.related.rows[i]
            if there == place:
                conflicts += instance.inner[relation, unit, 0]
                points += instance.inner[relation, unit, 1]
            other = state.after[units + there]
            while other < units:
                conflicts += instance.conflicts[relation, kind, instance.kind[other]]
                points += instance.points[relation, kind, instance.kind[other]]
                other = state.after[other]
    state.costs[BROKEN] += sign * conflicts
    state.costs[SCORE] += sign * points


@inlined
def _count(instance: Instance, state: State, unit: int, place: int, sign: int) -> None:
    """Add a unit, which is in no ring, to all that is counted at a place; or take it away."""
    old = state.load[place]
    state.load[place] = new = old + sign * instance.size[unit]
    if place == len(state.load) - 1:
        return
    state.costs[OVERFULL] += max(new, instance.capacity[place]) - max(old, instance.capacity[place])
    for role in range(instance.group_counts.start[unit], instance.group_counts.start[unit + 1]):
        pattern, terms = instance.group_counts.rows[role, 0], instance.group_count_terms
        group = instance.group[pattern, place]
        if group >= 0:
            old = state.held[group]
            state.held[group] = new = old + sign * instance.group_counts.rows[role, 1]
            change = _group_violation(terms, pattern, new) - _group_violation(terms, pattern, old)
            state.costs[terms[pattern, COST]] += terms[pattern, RATE] * change
    for role in range(instance.neighbour_counts.start[unit], instance.neighbour_counts.start[unit + 1]):
        _count_neighbours(instance, state, role, place, sign)
    if len(instance.balances.weights):
        tally(instance.balances, state.tallies, state.costs, unit, place, sign)
    if len(instance.orders.weights):
        count_descents(instance.orders, state.after, state.costs, unit, place, sign)


@inlined
def _group_violation(terms: Ints, rule: int, number: int) -> int:
    """Where a group may be empty, a hard rule is no further from holding than it is from that."""
    violation = _violation(terms, rule, number)
    return (
        min(violation, number) if terms[rule, OR_EMPTY] and (terms[rule, COST] == BROKEN or not number) else violation
    )


@inlined
def _violation(terms: Ints, rule: int, number: int) -> int:
    """What a number outside the rule's bounds is charged for."""
    distance = max(terms[rule, LEAST] - number, number - terms[rule, MOST], 0)
    return int(min(distance, terms[rule, CEILING]))


@step
def _count_neighbours(instance: Instance, state: State, role: int, place: int, sign: int) -> None:
    units, roles, terms = len(state.place_of), instance.neighbour_counts, instance.neighbour_terms
    pattern, others = roles.rows[role, 0], roles.rows[role, OTHERS]
    row = terms[pattern, RELATION] * len(instance.capacity)
    change = 0
    if sign < 0:
        change -= _neighbour_cost(instance, role, state.nearby[pattern, place], _is_self_related(instance, row, place))
    for i in range(instance.related.start[row + place], instance.related.start[row + place + 1] if others else 0):
        there = instance.related.rows[i]
        old = state.nearby[pattern, there]
        state.nearby[pattern, there] = new = old + sign * others
        other, self_related = state.after[units + there], _is_self_related(instance, row, there)
        while other < units:
            for theirs in range(roles.start[other], roles.start[other + 1]):
                if roles.rows[theirs, 0] == pattern:
                    change += _neighbour_cost(instance, theirs, new, self_related) - _neighbour_cost(
                        instance, theirs, old, self_related
                    )
            other = state.after[other]
    if sign > 0:
        change += _neighbour_cost(instance, role, state.nearby[pattern, place], _is_self_related(instance, row, place))
    state.costs[terms[pattern, COST]] += terms[pattern, RATE] * change


@inlined
def _is_self_related(instance: Instance, row: int, place: int) -> bool:
    """Whether a place's own seats are related. If so, it heads its own list."""
    first = instance.related.start[row + place]
    return bool(first < instance.related.start[row + place + 1] and instance.related.rows[first] == place)


@inlined
def _neighbour_cost(instance: Instance, role: int, nearby: int, self_related: bool) -> int:
    """What a unit's heads are charged for their number of neighbours. Nobody is their own neighbour."""
    roles, terms = instance.neighbour_counts.rows, instance.neighbour_terms
    apart, among = _violation(terms, roles[role, 0], nearby), _violation(terms, roles[role, 0], nearby - self_related)
    return int(roles[role, WHO] * apart + roles[role, WHO_AND_OTHER] * among)


@inlined
def _party_cost(instance: Instance, state: State, party: int) -> int:
    """For a wish, the components beyond the first. For a hard rule, the units outside the largest."""
    rows = range(instance.party_units.start[party], instance.party_units.start[party + 1])
    for i in rows:
        unit = instance.party_units.rows[i]
        state.unreached[unit] = state.place_of[unit] != len(state.load) - 1
    components = seated = largest = 0
    for i in rows:
        if state.unreached[instance.party_units.rows[i]]:
            size = _component_size(instance, state, instance.party_units.rows[i], instance.party_terms[party, RELATION])
            components, seated, largest = components + 1, seated + size, max(largest, size)
    return seated - largest if instance.party_terms[party, COST] == BROKEN else max(components - 1, 0)


@inlined
def _component_size(instance: Instance, state: State, first: int, relation: int) -> int:
    units = len(state.place_of)
    state.queue[0], state.unreached[first] = first, 0
    done, reached = 0, 1
    while done < reached:
        row = relation * len(instance.capacity) + state.place_of[state.queue[done]]
        done += 1
        for i in range(instance.related.start[row], instance.related.start[row + 1]):
            other = state.after[units + instance.related.rows[i]]
            while other < units:
                if state.unreached[other]:
                    state.queue[reached], state.unreached[other] = other, 0
                    reached += 1
                other = state.after[other]
    return reached
