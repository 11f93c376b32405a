"""Proposes moves: one unit, a swap, whole parties, runs of seats exchanged, a run reversed or slid along."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import bundle, inlined
from seatwise.solvers.local_search.kernels.instance import BROKEN, Instance
from seatwise.solvers.local_search.kernels.state import NOBODY, ORIGIN, SUSPECTS, TARGET, UNIT, State

LONGEST = 24  # entries on one side of an exchange
SLIDE_SCALES = 13  # a slide is of at most 2, 4, ... or 2**13 seats
TURN = 12  # seats that a turn along a line moves on average, at most
PLACE = 1  # an entry is a unit or NOBODY, and its place


@bundle
class Proposal(NamedTuple):
    """The two sides of the exchange being built."""

    rng: Ints
    entries: Ints  # by side and position
    length: Ints  # by side
    heads: Ints
    listed: Ints  # by unit, or by the anchor of an empty seat: the last proposal that took it
    number: Ints


def new_proposal(state: State, seed: int) -> Proposal:
    entries, listed = np.zeros((2, LONGEST, 2), np.int64), np.zeros_like(state.after)
    length, heads = np.zeros((2, 2), np.int64)
    return Proposal(np.array([seed], np.int64), entries, length, heads, listed, np.zeros(1, np.int64))


@inlined
def propose(instance: Instance, state: State, proposal: Proposal, places: int) -> int:
    """Write a random move to one of the first `places` places, and return its length, which may be 0."""
    rng = proposal.rng
    unit, partner = _suspect(state, rng), _suspect(state, rng)
    if unit == NOBODY:
        unit = random_below(rng, len(state.place_of))
    origin = state.place_of[unit]
    target = _target(instance, state, rng, unit, places) if partner == NOBODY else state.place_of[partner]
    if target == origin:
        return 0
    style = random_below(rng, 16)
    if style == 0 and instance.onward[origin] >= 0:
        return _reverse_run(instance, state, rng, origin)
    if style in (2, 3) and _may_turn(instance, rng, min(origin, target), max(origin, target)):
        return _turn_towards(state, origin, target, style == 2)
    if style == 1 and len(instance.orders.weights) and instance.capacity[target] == 1:
        return _slide(instance, state, rng, unit, target)
    proposal.number[0] += 1
    proposal.length[0] = proposal.length[1] = proposal.heads[0] = proposal.heads[1] = 0
    parties = style >= 4 and len(state.party_cost) > 0
    if instance.capacity[target] == 1:
        return _exchange_runs(instance, state, proposal, unit, target, parties)
    return _trade(instance, state, proposal, unit, target, parties)


@inlined
def _suspect(state: State, rng: Ints) -> int:
    """Sometimes a unit that seems to break a rule: in a large room, random choice seldom hits the last violations."""
    slot = random_below(rng, 2 * SUSPECTS) if state.costs[BROKEN] else SUSPECTS
    return int(state.suspects[slot]) if slot < SUSPECTS else NOBODY


@inlined
def _target(instance: Instance, state: State, rng: Ints, unit: int, places: int) -> int:
    """Often an allowed place, or one next to a friend: in a large room, chance would seldom find either."""
    first, allowed_places = (
        instance.allowed_places.start[unit],
        instance.allowed_places.start[unit + 1] - instance.allowed_places.start[unit],
    )
    if allowed_places and random_below(rng, 2):
        return int(instance.allowed_places.rows[first + random_below(rng, allowed_places)])
    first, friends = instance.friends.start[unit], instance.friends.start[unit + 1] - instance.friends.start[unit]
    if friends and random_below(rng, 2):
        i = first + random_below(rng, friends)
        row = instance.friends.rows[i, 1] * len(instance.capacity) + state.place_of[instance.friends.rows[i, 0]]
        first, choices = instance.related.start[row], instance.related.start[row + 1] - instance.related.start[row]
        if choices:
            return int(instance.related.rows[first + random_below(rng, choices)])
    return random_below(rng, places)


@inlined
def _trade(instance: Instance, state: State, proposal: Proposal, unit: int, target: int, parties: bool) -> int:
    """Send a unit to a table, and have some of those who are there come back in return."""
    units, origin = len(state.place_of), state.place_of[unit]
    # A unit that is put back joins the end of its ring, so taking from the front gives each its turn.
    ours, theirs = state.after[units + origin], state.after[units + target]
    side, chosen, turns = 0, unit, 1 + random_below(proposal.rng, 4)
    for turn in range(turns):
        _add_unit(instance, state, proposal, side, chosen, parties)
        surplus = proposal.heads[0] - proposal.heads[1]
        if turn == 0 or state.load[target] + surplus > instance.capacity[target]:
            side, chosen = 1, theirs
            theirs = state.after[theirs]
        elif state.load[origin] - surplus > instance.capacity[origin]:
            side, chosen = 0, ours
            ours = state.after[ours]
        else:
            break
        if chosen >= units:
            break
    length = 0
    for i in range(proposal.length[0]):
        length = _write(state, length, proposal.entries[0, i, UNIT], target)
    for i in range(proposal.length[1]):
        vacated = proposal.entries[0, min(i, proposal.length[0] - 1), PLACE]
        length = _write(state, length, proposal.entries[1, i, UNIT], vacated)
    return length


@inlined
def _exchange_runs(instance: Instance, state: State, proposal: Proposal, unit: int, target: int, parties: bool) -> int:
    """Swap two seats; or with `parties`, two runs of seats, lengthened until neither cuts a party."""
    units, entries = len(state.place_of), proposal.entries
    side, place, chosen = 0, state.place_of[unit], unit
    while True:
        length = proposal.length[side]
        if chosen < units:
            _add_unit(instance, state, proposal, side, chosen, parties)
        else:
            _enter(proposal, side, chosen, NOBODY, place)
        if proposal.length[side] == length:
            return 0
        if proposal.length[0] == proposal.length[1]:
            break
        side = int(proposal.length[1] < proposal.length[0])
        place = instance.onward[entries[side, proposal.length[side] - 1, PLACE]] if proposal.length[side] else target
        if place < 0:
            return 0
        chosen = state.after[units + place]
    size, mirrored, length = proposal.length[0], random_below(proposal.rng, 2), 0
    for i in range(size):
        j = size - 1 - i if mirrored else i
        length = _write(state, length, entries[0, i, UNIT], entries[1, j, PLACE])
        length = _write(state, length, entries[1, j, UNIT], entries[0, i, PLACE])
    return length


@inlined
def _reverse_run(instance: Instance, state: State, rng: Ints, first: int) -> int:
    """Reverse a run of seats. Only its two ends get new neighbours in the line, as in 2-opt."""
    units, last, seats = len(state.place_of), first, 1
    for _ in range(1 + random_below(rng, LONGEST)):
        if instance.onward[last] < 0 or instance.onward[last] == first:
            seats, last = 1, first  # too long for this line: wrap round, so that each length stays as likely
        else:
            seats, last = seats + 1, instance.onward[last]
    length = 0
    for _ in range(seats // 2):
        for here, there in ((first, last), (last, first)):
            if state.after[units + here] < units:
                length = _write(state, length, state.after[units + here], there)
        first, last = instance.onward[first], instance.backward[last]
    return length


@inlined
def _may_turn(instance: Instance, rng: Ints, first: int, last: int) -> bool:
    """Whether two seats are in one line. A long turn is dear, so it is seldom tried."""
    if last - first == 1 or random_below(rng, last - first) >= TURN:
        return False
    while first < last and instance.onward[first] == first + 1:
        first += 1
    return first == last


@inlined
def _turn_towards(state: State, origin: int, target: int, reverse: bool) -> int:
    """Bring a unit along its line, and reverse those on the way (2-opt) or move them up a seat (Or-opt).

    Either way they keep their neighbours, which a swap would part.
    """
    units, length, direction = len(state.place_of), 0, 1 if target > origin else -1
    for place in range(origin, target + direction, direction):
        if state.after[units + place] < units:
            there = origin + target - place if reverse or place == origin else place - direction
            length = _write(state, length, state.after[units + place], there)
    return length


@inlined
def _slide(instance: Instance, state: State, rng: Ints, unit: int, target: int) -> int:
    """Make room for a unit by moving everyone up one seat, as far as a free one. That keeps their order."""
    units, direction = len(state.place_of), 2 * random_below(rng, 2) - 1
    longest = 2 << random_below(rng, SLIDE_SCALES)  # a long slide is dear, so it is seldom tried
    length, place = _write(state, 0, unit, target), target
    while state.load[place] and place != state.place_of[unit]:
        onward = place + direction
        if length > longest or onward < 0 or instance.capacity[onward] != 1 or state.load[place] > 1:
            return 0
        length, place = _write(state, length, state.after[units + place], onward), onward
    return length


@inlined
def _add_unit(instance: Instance, state: State, proposal: Proposal, side: int, unit: int, parties: bool) -> None:
    """Add a unit to one side; with `parties` its whole party, in the order of their seats."""
    role, first, start = instance.parties.start[unit], proposal.length[side], instance.party_units.start
    party = instance.parties.rows[role] if parties and role < instance.parties.start[unit + 1] else -1
    if party < 0 or start[party + 1] - start[party] > LONGEST - first:
        if _enter(proposal, side, unit, unit, state.place_of[unit]):
            proposal.heads[side] += instance.size[unit]
        return
    for i in range(start[party], start[party + 1]):
        member = instance.party_units.rows[i]
        if _enter(proposal, side, member, member, state.place_of[member]):
            proposal.heads[side] += instance.size[member]
            _sink(proposal.entries, side, first, proposal.length[side] - 1)


@inlined
def _sink(entries: Ints, side: int, first: int, i: int) -> None:
    """One step of an insertion sort by place."""
    while i > first and entries[side, i - 1, PLACE] > entries[side, i, PLACE]:
        for column in (UNIT, PLACE):
            above = entries[side, i - 1, column]
            entries[side, i - 1, column], entries[side, i, column] = entries[side, i, column], above
        i -= 1


@inlined
def _enter(proposal: Proposal, side: int, key: int, unit: int, place: int) -> bool:
    length = proposal.length[side]
    if proposal.listed[key] == proposal.number[0] or length == LONGEST:
        return False
    proposal.listed[key], proposal.length[side] = proposal.number[0], length + 1
    proposal.entries[side, length, UNIT], proposal.entries[side, length, PLACE] = unit, place
    return True


@inlined
def _write(state: State, length: int, unit: int, target: int) -> int:
    if unit == NOBODY:
        return length
    state.move[length, UNIT], state.move[length, TARGET] = unit, target
    state.move[length, ORIGIN] = state.place_of[unit]
    return length + 1
