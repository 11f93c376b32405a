"""Proposes moves: one unit, a swap, whole parties, runs of seats exchanged, a run turned round."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.backends.anneal.landscape import BROKEN, Landscape
from seatwise.solvers.backends.anneal.ledger import NOBODY, ORIGIN, SUSPECTS, TARGET, UNIT, State
from seatwise.solvers.kernels.bitops import Ints, random_below
from seatwise.solvers.kernels.jit import bundle, inlined

LONGEST = 24  # entries on one side of an exchange
PLACE = 1  # an entry is a unit or NOBODY, and its place


@bundle
class Draft(NamedTuple):
    """The two sides of the exchange being drawn up."""

    dice: Ints
    entries: Ints  # by side and position
    length: Ints  # by side
    heads: Ints
    listed: Ints  # by unit, or by the anchor of an empty seat: the last draft that took it
    number: Ints


def new_draft(state: State, seed: int) -> Draft:
    entries, listed = np.zeros((2, LONGEST, 2), np.int64), np.zeros_like(state.after)
    length, heads = np.zeros((2, 2), np.int64)
    return Draft(np.array([seed], np.int64), entries, length, heads, listed, np.zeros(1, np.int64))


@inlined
def propose(land: Landscape, state: State, draft: Draft, places: int) -> int:
    """Write a random move to one of the first `places` places, and return its length, which may be 0."""
    dice = draft.dice
    unit, partner = _suspect(state, dice), _suspect(state, dice)
    if unit == NOBODY:
        unit = random_below(dice, len(state.place_of))
    origin = state.place_of[unit]
    target = _target(land, state, dice, unit, places) if partner == NOBODY else state.place_of[partner]
    if target == origin:
        return 0
    style = random_below(dice, 16)
    if style == 0 and land.onward[origin] >= 0:
        return _turn_round(land, state, dice, origin)
    draft.number[0] += 1
    draft.length[0] = draft.length[1] = draft.heads[0] = draft.heads[1] = 0
    parties = style >= 4 and len(state.block_cost) > 0
    if land.capacity[target] == 1:
        return _exchange_runs(land, state, draft, unit, target, parties)
    return _trade(land, state, draft, unit, target, parties)


@inlined
def _suspect(state: State, dice: Ints) -> int:
    """Sometimes a unit that seems to break a rule: in a large room, the last faults are hard to hit."""
    slot = random_below(dice, 2 * SUSPECTS) if state.ledger[BROKEN] else SUSPECTS
    return int(state.suspects[slot]) if slot < SUSPECTS else NOBODY


@inlined
def _target(land: Landscape, state: State, dice: Ints, unit: int, places: int) -> int:
    """Often where it is wanted, or next to a friend: in a large room, chance would seldom find either."""
    first, haunts = land.haunts.start[unit], land.haunts.start[unit + 1] - land.haunts.start[unit]
    if haunts and random_below(dice, 2):
        return int(land.haunts.rows[first + random_below(dice, haunts)])
    first, friends = land.friends.start[unit], land.friends.start[unit + 1] - land.friends.start[unit]
    if friends and random_below(dice, 2):
        i = first + random_below(dice, friends)
        row = land.friends.rows[i, 1] * len(land.capacity) + state.place_of[land.friends.rows[i, 0]]
        first, choices = land.related.start[row], land.related.start[row + 1] - land.related.start[row]
        if choices:
            return int(land.related.rows[first + random_below(dice, choices)])
    return random_below(dice, places)


@inlined
def _trade(land: Landscape, state: State, draft: Draft, unit: int, target: int, parties: bool) -> int:
    """Send a unit to a table, and have some of those who are there come back in return."""
    units, origin = len(state.place_of), state.place_of[unit]
    # A unit that is put back joins the end of its ring, so taking from the front gives each its turn.
    ours, theirs = state.after[units + origin], state.after[units + target]
    side, chosen, turns = 0, unit, 1 + random_below(draft.dice, 4)
    for turn in range(turns):
        _enlist(land, state, draft, side, chosen, parties)
        surplus = draft.heads[0] - draft.heads[1]
        if turn == 0 or state.load[target] + surplus > land.capacity[target]:
            side, chosen = 1, theirs
            theirs = state.after[theirs]
        elif state.load[origin] - surplus > land.capacity[origin]:
            side, chosen = 0, ours
            ours = state.after[ours]
        else:
            break
        if chosen >= units:
            break
    length = 0
    for i in range(draft.length[0]):
        length = _write(state, length, draft.entries[0, i, UNIT], target)
    for i in range(draft.length[1]):
        vacated = draft.entries[0, min(i, draft.length[0] - 1), PLACE]
        length = _write(state, length, draft.entries[1, i, UNIT], vacated)
    return length


@inlined
def _exchange_runs(land: Landscape, state: State, draft: Draft, unit: int, target: int, parties: bool) -> int:
    """Swap two seats; or with `parties`, two runs of seats, lengthened until neither cuts a party."""
    units, entries = len(state.place_of), draft.entries
    side, place, chosen = 0, state.place_of[unit], unit
    while True:
        length = draft.length[side]
        if chosen < units:
            _enlist(land, state, draft, side, chosen, parties)
        else:
            _enter(draft, side, chosen, NOBODY, place)
        if draft.length[side] == length:
            return 0
        if draft.length[0] == draft.length[1]:
            break
        side = int(draft.length[1] < draft.length[0])
        place = land.onward[entries[side, draft.length[side] - 1, PLACE]] if draft.length[side] else target
        if place < 0:
            return 0
        chosen = state.after[units + place]
    size, mirrored, length = draft.length[0], random_below(draft.dice, 2), 0
    for i in range(size):
        j = size - 1 - i if mirrored else i
        length = _write(state, length, entries[0, i, UNIT], entries[1, j, PLACE])
        length = _write(state, length, entries[1, j, UNIT], entries[0, i, PLACE])
    return length


@inlined
def _turn_round(land: Landscape, state: State, dice: Ints, first: int) -> int:
    """Reverse a run of seats. Only its two ends get new neighbours in the line, as in 2-opt."""
    units, last, seats = len(state.place_of), first, 1
    for _ in range(1 + random_below(dice, LONGEST)):
        if land.onward[last] < 0 or land.onward[last] == first:
            seats, last = 1, first  # too long for this line: wrap round, so that each length stays as likely
        else:
            seats, last = seats + 1, land.onward[last]
    length = 0
    for _ in range(seats // 2):
        for here, there in ((first, last), (last, first)):
            if state.after[units + here] < units:
                length = _write(state, length, state.after[units + here], there)
        first, last = land.onward[first], land.backward[last]
    return length


@inlined
def _enlist(land: Landscape, state: State, draft: Draft, side: int, unit: int, parties: bool) -> None:
    """Add a unit to one side; with `parties` its whole party, in the order of their seats."""
    role, first, start = land.blocks.start[unit], draft.length[side], land.block_units.start
    block = land.blocks.rows[role] if parties and role < land.blocks.start[unit + 1] else -1
    if block < 0 or start[block + 1] - start[block] > LONGEST - first:
        if _enter(draft, side, unit, unit, state.place_of[unit]):
            draft.heads[side] += land.size[unit]
        return
    for i in range(start[block], start[block + 1]):
        member = land.block_units.rows[i]
        if _enter(draft, side, member, member, state.place_of[member]):
            draft.heads[side] += land.size[member]
            _sink(draft.entries, side, first, draft.length[side] - 1)


@inlined
def _sink(entries: Ints, side: int, first: int, i: int) -> None:
    """One step of an insertion sort by place."""
    while i > first and entries[side, i - 1, PLACE] > entries[side, i, PLACE]:
        for column in (UNIT, PLACE):
            above = entries[side, i - 1, column]
            entries[side, i - 1, column], entries[side, i, column] = entries[side, i, column], above
        i -= 1


@inlined
def _enter(draft: Draft, side: int, key: int, unit: int, place: int) -> bool:
    length = draft.length[side]
    if draft.listed[key] == draft.number[0] or length == LONGEST:
        return False
    draft.listed[key], draft.length[side] = draft.number[0], length + 1
    draft.entries[side, length, UNIT], draft.entries[side, length, PLACE] = unit, place
    return True


@inlined
def _write(state: State, length: int, unit: int, target: int) -> int:
    if unit == NOBODY:
        return length
    state.move[length, UNIT], state.move[length, TARGET] = unit, target
    state.move[length, ORIGIN] = state.place_of[unit]
    return length + 1
