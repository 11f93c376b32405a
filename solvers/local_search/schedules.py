"""Designs as starts for a schedule in which guests are not to meet again. The search then meets the other rules."""

from collections import deque
from collections.abc import Iterator
from math import inf

import numpy as np

from seatwise.models.common.bits import members
from seatwise.models.seating import Seating
from seatwise.models.seating.room import partition
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.local_search.annealing import NO_PLAN, Chain
from seatwise.solvers.local_search.designs import Orbits, constructed, rotations
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import NOBODY
from seatwise.solvers.local_search.terms import encode
from seatwise.solvers.lowering.interchangeability import classes_by_roles
from seatwise.solvers.lowering.patterns import EvenSpread, GroupCount, Meetings
from seatwise.solvers.runtime.run import Run

MOST_POINTS = 150  # for a search of rotations; a larger schedule is seldom so tight that it needs one
HEAD_START = 30  # turns for the plain search
PINNED_SHARE = 0.25  # of the units; with more, as in a repair, the plan is too far from any design


class Designer:
    """For tables of one size. Each point of a design is an itinerary, or an empty seat."""

    def __init__(self, encoding: Encoding, tables: list[list[int]], size: int) -> None:
        self._encoding, self._tables, self._size = encoding, np.array(tables), size
        possible = (len(tables) * size - 1) // (size - 1) if len(tables) >= size else 1
        self._rounds = min(len(encoding.round_places), possible)  # any more repeat these

    @classmethod
    def of(cls, encoding: Encoding) -> "Designer | None":
        pattern = next((it for it in encoding.patterns if isinstance(it, Meetings) and len(it.heads) > 1), None)
        pinned = sum(len(places) == 1 for places in encoding.allowed_places)
        if pattern is None or pinned > PINNED_SHARE * len(encoding.units):
            return None
        groups = partition(encoding.room.related(pattern.via)[: encoding.unrolled.seats_per_round]) or ()
        seats, heads = {group.bit_count() for group in groups}, set(map(len, encoding.units))
        if len(seats) != 1 or len(heads) != 1 or (size := min(seats) // min(heads)) < 2:
            return None
        return (
            cls(encoding, list(map(members, groups)), size) if len(encoding.itineraries) <= size * len(groups) else None
        )

    def by_algebra(self) -> Ints | None:
        """A place for each unit."""
        design = constructed(len(self._tables), self._size, self._rounds)
        return self._seated(design) if len(design) == self._rounds else None

    def by_rotation(self, run: Run, seed: int) -> Iterator[Ints | None]:
        """None after each turn of the search, and at last a place for each unit.

        Only a few rounds are searched, and the rest are their images under a rotation of the guests.
        """
        shape = len(self._tables), self._size, self._rounds
        if shape[0] * shape[1] > MOST_POINTS:
            return
        yield from [None] * HEAD_START
        searches = deque(self._base_rounds(*rotation, run, seed) for rotation in rotations(*shape))
        while searches:
            searches.rotate(-1)
            design = next(searches[-1], None)
            yield None if design is None else self._seated(design)
            if design is not None:
                return

    def _base_rounds(self, order: int, fixed: int, run: Run, seed: int) -> Iterator[Ints | None]:
        tables, size = len(self._tables), self._size
        base = {
            "layout": {"tables": [{"seats": size, "shape": "open", "count": tables}]},
            "guests": range(tables * size),
            "rounds": -(-self._rounds // order),
            "rules": [{"rule": "meet", "max": 1}],
        }
        encoding = Encoding(Seating._parse(base), partial=False)
        encoding.orbits = orbits = Orbits.of(tables * size, order, fixed)
        chain = Chain(encoding, encode(encoding), seed)
        yield from chain.turns(run, scored=False, work=inf)
        if chain.quality[0] > -NO_PLAN:
            yield orbits.developed(chain.record.place_of.reshape(-1, tables * size) % tables)

    def _seated(self, design: Ints) -> Ints:
        encoding, units = self._encoding, self._in_columns()
        heads, place_of = len(encoding.units[0]), np.zeros(len(encoding.units), np.int64)
        for number, places in enumerate(encoding.place_of_seat.reshape(len(encoding.round_places), -1)):
            seat_of = np.empty(design.shape[1], np.int64)
            by_table = np.argsort(design[number % len(design)], kind="stable")
            seat_of[by_table] = self._tables[:, : heads * self._size : heads].ravel()
            present = np.flatnonzero(units[:, number] != NOBODY)
            place_of[units[present, number]] = places[seat_of[present]]
        return place_of

    def _in_columns(self) -> Ints:
        """The itineraries: first those that stay, and then like with like, so that each table gets its share."""
        encoding = self._encoding
        shares = (it for it in encoding.patterns if isinstance(it, EvenSpread | GroupCount) and len(it.groups) > 1)
        alike = classes_by_roles(len(encoding.roster.names), (pattern.guest_roles() for pattern in shares))
        kind = {guest: number for number, guests in enumerate(alike) for guest in guests}

        def rank(units: list[int]) -> tuple[bool, int]:
            first = next(unit for unit in units if unit != NOBODY)
            return encoding.stays.keys().isdisjoint(units), kind[encoding.units[first][0]]

        return np.array(sorted(encoding.itineraries.tolist(), key=rank))
