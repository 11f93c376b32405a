"""A first arrangement, made greedily. In a large room it has an order that cooling would be slow to find."""

import random
from collections import deque
from itertools import groupby, islice

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.backends.anneal.encoding import Encoding
from seatwise.solvers.backends.anneal.instance import BROKEN, COST, MOST, Instance
from seatwise.solvers.backends.anneal.orders import BELOW, HIGHEST
from seatwise.solvers.kernels.bitops import Ints

LOOK_BACK = 32  # neighbours that a choice considers, so that a wide relation does not slow the start


def first_arrangement(encoding: Encoding, rng: random.Random, partial: bool) -> list[int]:
    """A place for each unit: those that are pinned or in an order, the largest parties side by side, the rest."""
    instance, seats = encoding.instance, encoding.places.seats
    size, start, allowed = instance.size.tolist(), instance.parties.start.tolist(), instance.allowed_places
    place_of, vacant = [encoding.unseated] * len(size), [len(place) for place in seats]
    parties: dict[int, list[int]] = {}
    singles = []
    shuffled = rng.sample(range(len(size)), len(size))
    for unit in shuffled:
        allowed_places = allowed.rows[allowed.start[unit] : allowed.start[unit + 1]].tolist()
        if len(allowed_places) == 1 and vacant[allowed_places[0]] >= size[unit]:
            place_of[unit] = allowed_places[0]
            vacant[allowed_places[0]] -= size[unit]
    for ranks in instance.orders.ranks:
        _line_up(encoding, place_of, vacant, ranks[:, HIGHEST].tolist())
    for unit in shuffled:
        if place_of[unit] != encoding.unseated:
            continue
        if start[unit] < start[unit + 1]:
            parties.setdefault(int(instance.parties.rows[start[unit]]), []).append(unit)
        elif size[unit] > 1:
            parties[~unit] = [unit]
        else:
            singles.append(unit)
    lines = [[place for place in reversed(line) for _ in range(vacant[place])] for line in encoding.lines()]
    for units in sorted(parties.values(), key=lambda units: -sum(size[unit] for unit in units)):
        heads = sum(size[unit] for unit in units)
        line = next((line for line in lines if len(line) >= heads), [])
        for unit in units:
            line = line or max(lines, key=len)
            place_of[unit] = line[-1] if line else encoding.unseated if partial else 0
            del line[-size[unit] :]
    _fill(encoding, place_of, singles, [place for line in lines for place in reversed(line)])
    return place_of


class _Neighbours:
    """The kinds of guest seated so far."""

    def __init__(self, instance: Instance, place_of: list[int]) -> None:
        self._instance = instance
        self._layers = [relation for relation, conflicts in enumerate(instance.conflicts) if conflicts.any()]
        self.kinds_at: list[list[int]] = [[] for _ in instance.capacity]
        for unit, place in enumerate(place_of):
            self.kinds_at[place].append(instance.kind[unit])

    def conflicts(self, place: int) -> Ints:
        """Those that each kind would have at a place."""
        instance = self._instance
        conflicts = np.zeros(instance.conflicts.shape[1], np.int64)
        for relation in self._layers:
            row = relation * len(instance.capacity) + place
            related = instance.related.rows[instance.related.start[row] : instance.related.start[row + 1]].tolist()
            nearest = [kind for there in related for kind in self.kinds_at[there]][-LOOK_BACK:]
            conflicts += instance.conflicts[relation, nearest].sum(0)
        return conflicts


def _line_up(encoding: Encoding, place_of: list[int], vacant: list[int], ranks: list[int]) -> None:
    """Seat the units of an order tier by tier. While seats are spare, one that would cause a conflict is skipped."""
    instance, neighbours = encoding.instance, _Neighbours(encoding.instance, place_of)
    size, kind = instance.size.tolist(), instance.kind.tolist()
    in_order = sorted((unit for unit, rank in enumerate(ranks) if rank != BELOW), key=ranks.__getitem__)
    unplaced = [unit for unit in in_order if place_of[unit] == encoding.unseated]
    is_open = _open_places(instance, unplaced)
    seats_from = np.cumsum((is_open * vacant)[::-1])[::-1].tolist()  # by place: the free seats there and later
    heads, place = sum(size[unit] for unit in unplaced), 0
    for _, tier in groupby(in_order, ranks.__getitem__):
        units = list(tier)
        last_pin = max((place_of[unit] for unit in units if place_of[unit] != encoding.unseated), default=0)
        waiting = deque(unit for unit in units if place_of[unit] == encoding.unseated)
        while waiting and place < encoding.unseated:
            conflicts = neighbours.conflicts(place)
            fitting = (unit for unit in islice(waiting, LOOK_BACK) if size[unit] <= vacant[place] * is_open[place])
            unit = min(fitting, key=lambda unit: conflicts[kind[unit]], default=None)
            can_skip = place + 1 < encoding.unseated and seats_from[place + 1] >= heads
            if unit is None or (conflicts[kind[unit]] and can_skip):
                place += 1
                continue
            waiting.remove(unit)
            place_of[unit], vacant[place], heads = place, vacant[place] - size[unit], heads - size[unit]
            neighbours.kinds_at[place].append(kind[unit])
        if seats_from[last_pin] >= heads:
            place = max(place, last_pin)


def _open_places(instance: Instance, units: list[int]) -> NDArray[np.bool_]:
    """By place, whether the hard rules let any of these units sit there, as when each room has its own order."""
    terms, counts = instance.group_count_terms, instance.group_counts
    bars = (terms[:, COST] == BROKEN) & (terms[:, MOST] == 0)
    own = (counts.rows[counts.start[unit] : counts.start[unit + 1], 0] for unit in units)
    is_open = np.zeros(len(instance.capacity) - 1, np.bool_)
    for barring in {tuple(patterns[bars[patterns]]) for patterns in own}:
        is_open |= (instance.group[list(barring), :-1] < 0).all(0)
    return is_open


def _fill(encoding: Encoding, place_of: list[int], singles: list[int], free: list[int]) -> None:
    """Each free seat takes the commonest kind of guest with the fewest conflicts, or stays empty if it can."""
    instance = encoding.instance
    waiting: list[list[int]] = [[] for _ in range(instance.conflicts.shape[1])]
    for unit in singles:
        waiting[instance.kind[unit]].append(unit)
    left, spare = np.array([len(units) for units in waiting]), len(free) - len(singles)
    neighbours = _Neighbours(instance, place_of)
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
