"""A first arrangement, made greedily. In a large room it has an order that cooling would be slow to find."""

import random

import numpy as np

from seatwise.solvers.backends.anneal.encoding import Encoding

LOOK_BACK = 32  # neighbours that a choice considers, so that a wide relation does not slow the start


def first_arrangement(encoding: Encoding, rng: random.Random, partial: bool) -> list[int]:
    """A place for each unit: those that are pinned, then the largest parties, side by side, then the rest."""
    instance, seats = encoding.instance, encoding.places.seats
    size, start, allowed = instance.size.tolist(), instance.parties.start.tolist(), instance.allowed_places
    place_of, vacant = [encoding.unseated] * len(size), [len(place) for place in seats]
    parties: dict[int, list[int]] = {}
    singles = []
    for unit in rng.sample(range(len(size)), len(size)):
        allowed_places = allowed.rows[allowed.start[unit] : allowed.start[unit + 1]].tolist()
        if len(allowed_places) == 1 and vacant[allowed_places[0]] >= size[unit]:
            place_of[unit] = allowed_places[0]
            vacant[allowed_places[0]] -= size[unit]
        elif start[unit] < start[unit + 1]:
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


def _fill(encoding: Encoding, place_of: list[int], singles: list[int], free: list[int]) -> None:
    """Each free seat takes the commonest kind of guest with the fewest conflicts, or stays empty if it can."""
    instance = encoding.instance
    waiting: list[list[int]] = [[] for _ in range(instance.conflicts.shape[1])]
    for unit in singles:
        waiting[instance.kind[unit]].append(unit)
    left, spare = np.array([len(units) for units in waiting]), len(free) - len(singles)
    kinds_at: list[list[int]] = [[] for _ in instance.capacity]
    for unit, place in enumerate(place_of):
        kinds_at[place].append(instance.kind[unit])
    layers = [relation for relation, conflicts in enumerate(instance.conflicts) if conflicts.any()]
    for place in free:
        if not left.any():
            return
        conflicts = np.zeros_like(left)
        for relation in layers:
            row = relation * len(instance.capacity) + place
            related = instance.related.rows[instance.related.start[row] : instance.related.start[row + 1]].tolist()
            nearest = [kind for there in related for kind in kinds_at[there]][-LOOK_BACK:]
            conflicts += instance.conflicts[relation, nearest].sum(0)
        kind = int(np.where(left > 0, conflicts * len(singles) - left, np.inf).argmin())
        if conflicts[kind] and spare > 0:
            spare -= 1
            continue
        place_of[waiting[kind].pop()] = place
        kinds_at[place].append(kind)
        left[kind] -= 1
