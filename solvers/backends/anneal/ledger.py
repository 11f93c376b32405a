"""Who is where, and the running accounts of what that breaks and earns. A move costs only what it touches."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.backends.anneal.encoding import Encoding
from seatwise.solvers.backends.anneal.landscape import (
    ACCOUNT,
    BROKEN,
    CEILING,
    LEAST,
    MOST,
    OTHERS,
    OVERFULL,
    RATE,
    RELATION,
    SCORE,
    WHO,
    WHO_AND_OTHER,
    Landscape,
)
from seatwise.solvers.kernels.bitops import Ints
from seatwise.solvers.kernels.jit import bundle, inlined, step

UNIT, ORIGIN, TARGET = range(3)  # the columns of a move, which has a row for each unit that it shifts
NOBODY = -1
SUSPECTS = 32


@bundle
class State(NamedTuple):
    ledger: Ints
    place_of: Ints
    load: Ints  # heads, by place
    after: Ints  # each place's occupants form a ring through an anchor, numbered len(place_of) + place
    before: Ints
    held: Ints  # by group of a tally
    nearby: Ints  # by company and place: how many of its others are at related places
    block_cost: Ints
    block_cost_before: Ints  # -1 unless the move in hand has changed the block
    unreached: Ints  # by unit; scratch for flooding a block
    queue: Ints
    move: Ints
    suspects: Ints  # by unit modulo SUSPECTS: one that broke a rule when it was last lifted, or NOBODY


def benched(encoding: Encoding) -> State:
    """The state with everybody on the bench."""
    land, units = encoding.landscape, len(encoding.units)
    places, blocks = len(land.capacity), len(land.block_terms)
    after, before = np.arange(units + places), np.arange(units + places)
    ring = np.append(np.arange(units), units + encoding.bench)
    after[ring], before[ring] = np.roll(ring, -1), np.roll(ring, 1)
    load = np.zeros(places, np.int64)
    load[-1] = land.size.sum()
    return State(
        ledger=np.array(encoding.empty_ledger, np.int64),
        place_of=np.full(units, encoding.bench),
        load=load,
        after=after,
        before=before,
        held=np.zeros(encoding.groups, np.int64),
        nearby=np.zeros((len(land.company_terms), places), np.int64),
        block_cost=np.zeros(blocks, np.int64),
        block_cost_before=np.full(blocks, -1),
        unreached=np.zeros(units, np.int64),
        queue=np.zeros(units, np.int64),
        move=np.zeros((units, 3), np.int64),
        suspects=np.full(SUSPECTS, NOBODY),
    )


@inlined
def make(land: Landscape, state: State, length: int) -> None:
    """Make the first `length` rows of the move, and enter it in the ledger."""
    move = state.move
    for i in range(length):
        unit, broken = move[i, UNIT], state.ledger[BROKEN]
        _leave(land, state, unit)
        _meet(land, state, unit, move[i, ORIGIN], -1)
        if state.ledger[BROKEN] < broken:
            state.suspects[unit % SUSPECTS] = unit
        elif state.suspects[unit % SUSPECTS] == unit:
            state.suspects[unit % SUSPECTS] = NOBODY
    for i in range(length):
        _meet(land, state, move[i, UNIT], move[i, TARGET], 1)
        _arrive(land, state, move[i, UNIT], move[i, TARGET])
    for i in range(length if len(state.block_cost) else 0):
        for role in range(land.blocks.start[move[i, UNIT]], land.blocks.start[move[i, UNIT] + 1]):
            block = land.blocks.rows[role]
            if state.block_cost_before[block] < 0:
                old, new = state.block_cost[block], _block_cost(land, state, block)
                state.block_cost_before[block], state.block_cost[block] = old, new
                state.ledger[land.block_terms[block, ACCOUNT]] += land.block_terms[block, RATE] * (new - old)


@inlined
def settle(land: Landscape, state: State, length: int, keep: bool) -> None:
    """Keep the move, or take it back. Taking it back leaves the ledger for the caller to restore."""
    move = state.move
    for i in range(0 if keep else length):
        _leave(land, state, move[i, UNIT])
        _arrive(land, state, move[i, UNIT], move[i, ORIGIN])
    for i in range(length if len(state.block_cost) else 0):
        for role in range(land.blocks.start[move[i, UNIT]], land.blocks.start[move[i, UNIT] + 1]):
            block = land.blocks.rows[role]
            if not keep and state.block_cost_before[block] >= 0:
                state.block_cost[block] = state.block_cost_before[block]
            state.block_cost_before[block] = -1


@inlined
def _leave(land: Landscape, state: State, unit: int) -> None:
    previous, following = state.before[unit], state.after[unit]
    state.after[previous], state.before[following] = following, previous
    _count(land, state, unit, state.place_of[unit], -1)


@inlined
def _arrive(land: Landscape, state: State, unit: int, place: int) -> None:
    _count(land, state, unit, place, 1)
    anchor = len(state.place_of) + place
    last = state.before[anchor]
    state.after[last], state.before[unit], state.after[unit], state.before[anchor] = unit, last, anchor, unit
    state.place_of[unit] = place


@inlined
def _meet(land: Landscape, state: State, unit: int, place: int, sign: int) -> None:
    """Enter the pairs that a unit forms at a place, while it is in no ring itself."""
    units, kind = len(state.place_of), land.kind[unit]
    clashes = points = 0
    for relation in range(len(land.clashes)):
        row = relation * len(land.capacity) + place
        for i in range(land.related.start[row], land.related.start[row + 1]):
            there = land.related.rows[i]
            if there == place:
                clashes += land.inner[relation, unit, 0]
                points += land.inner[relation, unit, 1]
            other = state.after[units + there]
            while other < units:
                clashes += land.clashes[relation, kind, land.kind[other]]
                points += land.points[relation, kind, land.kind[other]]
                other = state.after[other]
    state.ledger[BROKEN] += sign * clashes
    state.ledger[SCORE] += sign * points


@inlined
def _count(land: Landscape, state: State, unit: int, place: int, sign: int) -> None:
    """Add a unit, which is in no ring, to all that is counted at a place; or take it away."""
    old = state.load[place]
    state.load[place] = new = old + sign * land.size[unit]
    if place == len(state.load) - 1:
        return
    state.ledger[OVERFULL] += max(new, land.capacity[place]) - max(old, land.capacity[place])
    for role in range(land.tallies.start[unit], land.tallies.start[unit + 1]):
        tally, terms = land.tallies.rows[role, 0], land.tally_terms
        group = land.group[tally, place]
        if group >= 0:
            old = state.held[group]
            state.held[group] = new = old + sign * land.tallies.rows[role, 1]
            change = _miss(terms, tally, new) - _miss(terms, tally, old)
            state.ledger[terms[tally, ACCOUNT]] += terms[tally, RATE] * change
    for role in range(land.companies.start[unit], land.companies.start[unit + 1]):
        _keep_company(land, state, role, place, sign)


@inlined
def _miss(terms: Ints, rule: int, number: int) -> int:
    """What a number outside the rule's bounds is charged for."""
    distance = max(terms[rule, LEAST] - number, number - terms[rule, MOST], 0)
    return int(min(distance, terms[rule, CEILING]))


@step
def _keep_company(land: Landscape, state: State, role: int, place: int, sign: int) -> None:
    units, roles, terms = len(state.place_of), land.companies, land.company_terms
    company, others = roles.rows[role, 0], roles.rows[role, OTHERS]
    row = terms[company, RELATION] * len(land.capacity)
    change = 0
    if sign < 0:
        change -= _unease(land, role, state.nearby[company, place], _is_inward(land, row, place))
    for i in range(land.related.start[row + place], land.related.start[row + place + 1] if others else 0):
        there = land.related.rows[i]
        old = state.nearby[company, there]
        state.nearby[company, there] = new = old + sign * others
        other, inward = state.after[units + there], _is_inward(land, row, there)
        while other < units:
            for theirs in range(roles.start[other], roles.start[other + 1]):
                if roles.rows[theirs, 0] == company:
                    change += _unease(land, theirs, new, inward) - _unease(land, theirs, old, inward)
            other = state.after[other]
    if sign > 0:
        change += _unease(land, role, state.nearby[company, place], _is_inward(land, row, place))
    state.ledger[terms[company, ACCOUNT]] += terms[company, RATE] * change


@inlined
def _is_inward(land: Landscape, row: int, place: int) -> bool:
    """Whether a place's own seats are related. If so, it heads its own list."""
    first = land.related.start[row + place]
    return bool(first < land.related.start[row + place + 1] and land.related.rows[first] == place)


@inlined
def _unease(land: Landscape, role: int, nearby: int, inward: bool) -> int:
    """What a unit's heads are charged for their company. Nobody is company for themselves."""
    roles, terms = land.companies.rows, land.company_terms
    apart, among = _miss(terms, roles[role, 0], nearby), _miss(terms, roles[role, 0], nearby - inward)
    return int(roles[role, WHO] * apart + roles[role, WHO_AND_OTHER] * among)


@inlined
def _block_cost(land: Landscape, state: State, block: int) -> int:
    """For a wish, the pieces beyond the first. For a hard rule, the units outside the largest piece."""
    party = range(land.block_units.start[block], land.block_units.start[block + 1])
    for i in party:
        unit = land.block_units.rows[i]
        state.unreached[unit] = state.place_of[unit] != len(state.load) - 1
    pieces = seated = largest = 0
    for i in party:
        if state.unreached[land.block_units.rows[i]]:
            size = _flood(land, state, land.block_units.rows[i], land.block_terms[block, RELATION])
            pieces, seated, largest = pieces + 1, seated + size, max(largest, size)
    return seated - largest if land.block_terms[block, ACCOUNT] == BROKEN else max(pieces - 1, 0)


@inlined
def _flood(land: Landscape, state: State, first: int, relation: int) -> int:
    units = len(state.place_of)
    state.queue[0], state.unreached[first] = first, 0
    done, reached = 0, 1
    while done < reached:
        row = relation * len(land.capacity) + state.place_of[state.queue[done]]
        done += 1
        for i in range(land.related.start[row], land.related.start[row + 1]):
            other = state.after[units + land.related.rows[i]]
            while other < units:
                if state.unreached[other]:
                    state.queue[reached], state.unreached[other] = other, 0
                    reached += 1
                other = state.after[other]
    return reached
