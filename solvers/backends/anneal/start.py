"""A first arrangement: parties side by side, and no table overfull if first-fit can manage that."""

import random

from seatwise.solvers.backends.anneal.landscape import Encoding


def first_fit(encoding: Encoding, rng: random.Random, partial: bool) -> list[int]:
    """A place for each unit. The largest parties choose first; other rules are left to the search."""
    land, seats = encoding.landscape, encoding.places.seats
    size, start = land.size.tolist(), land.blocks.start.tolist()
    parties: dict[int, list[int]] = {}
    for unit in rng.sample(range(len(size)), len(size)):
        party = int(land.blocks.rows[start[unit]]) if start[unit] < start[unit + 1] else ~unit
        parties.setdefault(party, []).append(unit)
    lines = [[place for place in reversed(line) for _ in seats[place]] for line in encoding.lines()]
    place_of = [encoding.bench] * len(size)
    for units in sorted(parties.values(), key=lambda units: -sum(size[unit] for unit in units)):
        heads = sum(size[unit] for unit in units)
        line = next((line for line in lines if len(line) >= heads), [])
        for unit in units:
            line = line or max(lines, key=len, default=[])
            if line or not partial:
                place_of[unit] = line[-1] if line else 0
                del line[-size[unit] :]
        if not line:
            lines = [line for line in lines if line]
    return place_of
