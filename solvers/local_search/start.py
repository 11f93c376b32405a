"""A first arrangement, made greedily. In a large room it has an order that cooling would be slow to find."""

import random
from collections import deque
from functools import cache
from itertools import accumulate, islice

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import State
from seatwise.solvers.local_search.terms import Terms
from seatwise.solvers.local_search.terms.orders import ABOVE, BELOW
from seatwise.solvers.local_search.terms.pairs import Conflicts

LOOK_BACK = 32  # neighbours that a choice considers, so that a wide relation does not slow the start


def first_arrangement(encoding: Encoding, terms: Terms, state: State, rng: random.Random) -> list[int]:
    """A place for each unit: those that are pinned or in an order, and then the others, round by round."""
    size = state.size.tolist()
    place_of, vacant = [encoding.unseated] * len(size), [len(place) for place in encoding.places.seats]

    def take(unit: int, place: int) -> None:
        if place_of[unit] == encoding.unseated != place and vacant[place] >= size[unit]:
            place_of[unit] = place
            vacant[place] -= size[unit]

    shuffled = rng.sample(range(len(size)), len(size))
    for unit in shuffled:
        if len(allowed_places := encoding.allowed_places[unit]) == 1:
            take(unit, allowed_places[0])
    for order in range(len(terms.orders.constraint)):
        _Line(encoding, terms, state, order, place_of, vacant).seat()
    lines, per_round = list(encoding.lines()), encoding.unrolled.seats_per_round
    for number, places in enumerate(encoding.round_places):
        units = [unit for unit in shuffled if encoding.round_of[unit] == number]
        for unit in filter(encoding.stays.__contains__, units):
            if (before := place_of[encoding.stays[unit]]) != encoding.unseated:
                seat = number * per_round + encoding.places.seats[before][0] % per_round
                take(unit, int(encoding.place_of_seat[seat]))
        free = [[at for at in reversed(line) for _ in range(vacant[at])] for line in lines if line.start in places]
        _seat_the_rest(
            encoding, terms, state, [unit for unit in units if place_of[unit] == encoding.unseated], free, place_of
        )
    return place_of


def _seat_the_rest(
    encoding: Encoding, terms: Terms, state: State, units: list[int], lines: list[list[int]], place_of: list[int]
) -> None:
    """Those of one round: the largest parties side by side, and then the single guests. `lines` has the free seats."""
    size, party_of = state.size.tolist(), state.hints.party_of.tolist()
    parties: dict[int, list[int]] = {}
    singles = []
    for unit in units:
        if party_of[unit] >= 0:
            parties.setdefault(party_of[unit], []).append(unit)
        elif size[unit] > 1:
            parties[~unit] = [unit]
        else:
            singles.append(unit)
    for party in sorted(parties.values(), key=lambda party: -sum(size[unit] for unit in party)):
        heads = sum(size[unit] for unit in party)
        line = next((line for line in lines if len(line) >= heads), [])
        anywhere = encoding.unseated if encoding.partial else encoding.round_places[encoding.round_of[party[0]]][0]
        for unit in party:
            line = line or max(lines, key=len)
            place_of[unit] = line[-1] if line else anywhere
            del line[-size[unit] :]
    _fill(encoding, terms.conflicts, place_of, singles, [place for line in lines for place in reversed(line)])


class _Neighbours:
    """The kinds of guest seated so far."""

    def __init__(self, encoding: Encoding, conflicts: Conflicts, place_of: list[int]) -> None:
        self._between = conflicts.between
        self._related = [encoding.relations[relation] for relation in conflicts.relation]
        self.kinds_at: list[list[int]] = [[] for _ in range(encoding.unseated + 1)]
        for kind, place in zip(conflicts.kind.tolist(), place_of, strict=True):
            self.kinds_at[place].append(kind)

    def conflicts(self, place: int) -> Ints:
        """Those that each kind would have at a place."""
        conflicts = np.zeros(self._between.shape[1], np.int64)
        for layer, related in enumerate(self._related):
            nearest = [kind for there in related[place] for kind in self.kinds_at[there]][-LOOK_BACK:]
            conflicts += self._between[layer, nearest].sum(0)
        return conflicts


class _Line:
    """Seats the units of an order one after another, in `place_of` and `vacant`."""

    def __init__(
        self, encoding: Encoding, terms: Terms, state: State, order: int, place_of: list[int], vacant: list[int]
    ) -> None:
        self._counts, self._is_hard = terms.group_counts, state.is_hard
        self._place_of, self._vacant, self._unseated = place_of, vacant, encoding.unseated
        self._first_place, self._round_of = state.first_place, encoding.round_of
        self._size, self._kind = state.size.tolist(), terms.conflicts.kind.tolist()
        self._ranks: list[int] = terms.orders.highest[order].tolist()
        self._is_wish = not state.is_hard[terms.orders.constraint[order]]
        ordered = [unit for unit, rank in enumerate(self._ranks) if rank != BELOW]
        self._wished = {} if self._is_wish else self._unpin([u for u in ordered if place_of[u] != self._unseated])
        self._neighbours = _Neighbours(encoding, terms.conflicts, place_of)
        self._units = sorted(ordered, key=lambda unit: (self._ranks[unit], self._wished.get(unit, self._unseated)))
        self._open = self._open_places([unit for unit in self._units if place_of[unit] == self._unseated])

    def seat(self) -> None:
        """A seat that would cause a conflict is skipped while there are seats to spare."""
        if not self._open:
            return
        usable = np.any(list({id(places): places for places in self._open.values()}.values()), axis=0)
        self._seat_misfits(np.repeat(np.arange(self._unseated), usable * self._vacant))
        seats_from = [*np.cumsum((usable * self._vacant)[::-1])[::-1].tolist(), 0]
        waiting = deque(unit for unit in self._units if self._place_of[unit] == self._unseated)
        pins = {self._place_of[unit]: self._ranks[unit] for unit in self._units if unit not in self._open}
        pinned_ahead = list(accumulate((pins.get(p, ABOVE) for p in reversed(range(self._unseated))), min))[::-1]
        heads, place = sum(self._size[unit] for unit in waiting), 0
        while waiting and place < self._unseated:
            can_skip = seats_from[place + 1] >= heads
            too_early = self._ranks[waiting[0]] > pinned_ahead[place] or place < self._wished.get(waiting[0], 0)
            if (too_early and can_skip) or (unit := self._next(waiting, place, can_skip)) is None:
                place += 1
            else:
                waiting.remove(unit)
                heads -= self._size[unit]
                self._put(unit, place)

    def _unpin(self, pinned: list[int]) -> dict[int, int]:
        """A hard order goes before a wish for one place, as in a repair. Returns the places that were wished for."""
        wished = {}
        for unit, is_open in self._open_places(pinned).items():
            if is_open.sum() > 1:
                wished[unit], self._place_of[unit] = self._place_of[unit], self._unseated
                self._vacant[wished[unit]] += self._size[unit]
        return wished

    def _seat_misfits(self, seats: Ints) -> None:
        """Those who may not sit where their turn comes go first, to where they may. `seats` has each one's place."""
        turn, spare = 0, max(0, len(seats) - sum(self._size[unit] for unit in self._open))
        for unit, is_open in self._open.items():
            if turn < len(seats) and not is_open[seats[turn : turn + spare + 1]].any():
                for place in np.flatnonzero(is_open & (np.array(self._vacant) >= self._size[unit]))[:1].tolist():
                    self._put(unit, place)
            turn += self._size[unit]

    def _next(self, waiting: deque[int], place: int, can_skip: bool) -> int | None:
        """One of the first tier. A wish lets a later one go ahead, if nothing else avoids a conflict."""
        last = ABOVE if self._is_wish and not can_skip else self._ranks[waiting[0]]
        due = (unit for unit in islice(waiting, LOOK_BACK) if self._ranks[unit] <= last)
        fitting = [unit for unit in due if self._size[unit] <= self._vacant[place] and self._open[unit][place]]
        conflicts = self._neighbours.conflicts(place)
        unit = min(fitting, key=lambda unit: conflicts[self._kind[unit]], default=None)
        return None if unit is None or (can_skip and conflicts[self._kind[unit]]) else unit

    def _put(self, unit: int, place: int) -> None:
        self._place_of[unit] = place
        self._vacant[place] -= self._size[unit]
        self._neighbours.kinds_at[place].append(self._kind[unit])

    def _open_places(self, units: list[int]) -> dict[int, NDArray[np.bool_]]:
        """By unit and place, whether the hard rules let it sit there. Units with the same rules share an array."""
        counts = self._counts
        bars = (self._is_hard[counts.constraints] == 1) & (counts.most == 0)
        round_at = np.searchsorted(self._first_place, np.arange(self._unseated), "right") - 1
        outside = cache(lambda barring, number: (counts.group[list(barring), :-1] < 0).all(0) & (round_at == number))
        start, patterns = counts.by_unit
        own = {unit: patterns[start[unit] : start[unit + 1]] for unit in units}
        return {unit: outside(tuple(patterns[bars[patterns]]), self._round_of[unit]) for unit, patterns in own.items()}


def _fill(encoding: Encoding, term: Conflicts, place_of: list[int], singles: list[int], free: list[int]) -> None:
    """Each free seat takes the commonest kind of guest with the fewest conflicts, or stays empty if it can."""
    waiting: list[list[int]] = [[] for _ in range(term.between.shape[1])]
    for unit in singles:
        waiting[term.kind[unit]].append(unit)
    left, spare = np.array([len(units) for units in waiting]), len(free) - len(singles)
    neighbours = _Neighbours(encoding, term, place_of)
    for place in free:
        if not left.any():
            return
        conflicts = neighbours.conflicts(place)
        kind = int(np.where(left > 0, conflicts * len(singles) - left, np.inf).argmin())
        if conflicts[kind] and spare > 0:
            spare -= 1
            continue
        place_of[waiting[kind].pop()] = place
        neighbours.kinds_at[place].append(kind)
        left[kind] -= 1
