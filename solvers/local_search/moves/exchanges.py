"""Moves between any two places: a unit or a whole party goes, and others come back in return."""

from typing import NamedTuple

import numpy as np

from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.moves.choice import unit_and_target
from seatwise.solvers.local_search.state import NUMBER, State, first_at, shift, span
from seatwise.solvers.local_search.terms import Terms

LONGEST = 24  # entries on one side of an exchange


@by_reference
class Side(NamedTuple):
    """Those who go one way. An entry is a unit, or the anchor of an empty seat."""

    entries: Ints
    places: Ints  # by entry
    totals: Ints
    listed_by: Ints  # by unit or anchor: the number of the last move that took it, on either side


LENGTH, HEADS = range(2)  # `Side.totals`
Sides = tuple[Side, Side]


def for_units(encoding: Encoding, terms: Terms, state: State) -> tuple[int, Sides]:
    return 8 if encoding.parties else 12, _sides(state)


def for_parties(encoding: Encoding, terms: Terms, state: State) -> tuple[int, Sides]:
    return 12 if encoding.parties else 0, _sides(state)


def for_spare_tables(encoding: Encoding, terms: Terms, state: State) -> tuple[int, None]:
    largest = int(state.capacity.max())
    return 1 if largest > 1 and state.capacity.sum() - state.size.sum() >= largest else 0, None


def _sides(state: State) -> Sides:
    listed_by = np.zeros_like(state.after)

    def side() -> Side:
        return Side(np.zeros(LONGEST, np.int64), np.zeros(LONGEST, np.int64), np.zeros(2, np.int64), listed_by)

    return side(), side()


@inlined
def exchange_units(state: State, sides: Sides) -> None:
    _exchange(state, sides, False)


@inlined
def exchange_parties(state: State, sides: Sides) -> None:
    _exchange(state, sides, True)


@step
def merge_tables(state: State, _: None) -> None:
    """Everyone at one table joins another, which no single guest would begin."""
    unit, target = unit_and_target(state)
    origin = state.place_of[unit]
    if origin != target and state.load[target] and state.load[origin] + state.load[target] <= state.capacity[target]:
        unit = first_at(state, origin)
        while unit < state.units:
            shift(state, unit, target)
            unit = state.after[unit]


@step
def _exchange(state: State, sides: Sides, parties: bool) -> None:
    (ours, theirs), (unit, target) = sides, unit_and_target(state)
    if target == state.place_of[unit]:
        return
    ours.totals[LENGTH] = ours.totals[HEADS] = theirs.totals[LENGTH] = theirs.totals[HEADS] = 0
    _add(state, ours, unit, parties)
    if state.capacity[target] == 1:
        _exchange_runs(state, ours, theirs, target, parties)
    else:
        _trade(state, ours, theirs, state.place_of[unit], target, parties)


@inlined
def _trade(state: State, ours: Side, theirs: Side, origin: int, target: int, parties: bool) -> None:
    """Our side goes to a table. A few more may go either way, while that makes room."""
    # A unit that is put back joins the end of its ring, so taking from the front gives each its turn.
    next_ours, next_theirs = first_at(state, origin), first_at(state, target)
    for turn in range(random_below(state.rng, 4)):
        surplus = ours.totals[HEADS] - theirs.totals[HEADS]
        if turn == 0 or state.load[target] + surplus > state.capacity[target]:
            side, unit, next_theirs = theirs, next_theirs, state.after[next_theirs]
        elif state.load[origin] - surplus > state.capacity[origin]:
            side, unit, next_ours = ours, next_ours, state.after[next_ours]
        else:
            break
        if unit >= state.units:
            break
        _add(state, side, unit, parties)
    for i in range(ours.totals[LENGTH]):
        shift(state, ours.entries[i], target)
    for i in range(theirs.totals[LENGTH]):
        shift(state, theirs.entries[i], ours.places[min(i, ours.totals[LENGTH] - 1)])


@inlined
def _exchange_runs(state: State, ours: Side, theirs: Side, target: int, parties: bool) -> None:
    """Swap two seats; or with `parties`, two runs of seats, lengthened until neither cuts a party."""
    while ours.totals[LENGTH] != theirs.totals[LENGTH]:
        shorter = ours if ours.totals[LENGTH] < theirs.totals[LENGTH] else theirs
        length = shorter.totals[LENGTH]
        place = state.hints.onward[shorter.places[length - 1]] if length else target
        if place < 0:
            return
        _add(state, shorter, first_at(state, place), parties)
        if shorter.totals[LENGTH] == length:
            return
    length, is_mirrored = ours.totals[LENGTH], random_below(state.rng, 2)
    for i in range(length):
        j = length - 1 - i if is_mirrored else i
        if ours.entries[i] < state.units:
            shift(state, ours.entries[i], theirs.places[j])
        if theirs.entries[j] < state.units:
            shift(state, theirs.entries[j], ours.places[i])


@step
def _add(state: State, side: Side, entry: int, parties: bool) -> None:
    """With `parties`, a unit brings its whole party, in the order of their places."""
    first, hints = side.totals[LENGTH], state.hints
    if parties and entry < state.units and hints.party_of[entry] >= 0:
        members = span(hints.parties, hints.party_of[entry])
        if members.stop - members.start <= LONGEST - first:
            for i in members:
                _insert(state, side, hints.parties.items[i], first)
            return
    if first < LONGEST:
        _insert(state, side, entry, first)


@inlined
def _insert(state: State, side: Side, entry: int, first: int) -> None:
    """Unless it is listed already. The entries from `first` on stay sorted by place."""
    if side.listed_by[entry] == state.move[NUMBER]:
        return
    side.listed_by[entry], i = state.move[NUMBER], side.totals[LENGTH]
    place = state.place_of[entry] if entry < state.units else entry - state.units
    while i > first and side.places[i - 1] > place:
        side.entries[i], side.places[i] = side.entries[i - 1], side.places[i - 1]
        i -= 1
    side.entries[i], side.places[i] = entry, place
    side.totals[LENGTH] += 1
    side.totals[HEADS] += state.size[entry] if entry < state.units else 0
