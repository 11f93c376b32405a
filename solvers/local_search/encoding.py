"""A seating as units and places, with the counters and hints that the terms ask for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.seating import Seating
from seatwise.models.seating.selectors import Via
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.local_search.designs import Orbits
from seatwise.solvers.local_search.state import NOBODY, SUSPECTS, Hints, Lists, State, as_lists, ints
from seatwise.solvers.lowering.interchangeability import seat_classes
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.patterns import ConnectedGroup, InRound, Meetings, patterns
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.structure import Arcs
from seatwise.solvers.lowering.viewpoint import name_seats

P = TypeVar("P", bound=Pattern)
FRIENDS_PER_RULE = 8


class Encoding:
    def __init__(self, problem: Seating, partial: bool) -> None:
        self.unrolled = problem.unrolled
        self.room, self.roster, self.partial = self.unrolled.room, self.unrolled.roster, partial
        self.patterns = sorted(patterns(problem, wishes=True), key=lambda pattern: pattern.weight is not None)
        self.taken: set[type] = set()
        self.places = Places(self.room, seat_classes(self.patterns, self.room))
        self.unseated = len(self.places.seats)
        self.units = self._units()  # the guest of each head
        self.units_of: list[list[int]] = [[] for _ in self.roster.names]  # one entry per copy
        for unit, heads in enumerate(self.units):
            for guest in heads:
                self.units_of[guest].append(unit)
        self.round_places = [range(own[0], own[-1] + 1) for own in self._places_by_round()]
        round_of = [number for number, heads in enumerate(self.unrolled.heads) for _ in heads]
        self.round_of = [round_of[heads[0]] for heads in self.units]
        self.person_of = [person for heads in self.unrolled.heads for person in heads]  # by guest
        self.stays: dict[int, int] = {}  # by unit, the one of an earlier round whose place it is to take
        self.orbits: Orbits | None = None  # only in the search for a design
        self.relations: list[list[list[int]]] = []  # by relation and place
        self._numbered: dict[tuple[int, ...], int] = {}
        self._relation_of: dict[tuple[Via | Arcs, bool], int] = {}
        self._counters: list[Sequence[int] | Ints] = []  # in the batches in which they were asked for
        self._weights: list[int | None] = []  # by batch
        self._counted = 0
        self.largest_weight = 1  # about the most that one move can change the score through one rule
        self.guides: dict[int, int] = {}  # counters that are no part of the score but give it a slope, and their points
        self.allowed_places: list[list[int]] = [[] for _ in self.units]
        self.parties: list[list[int]] = []  # units that are best moved together. The first that has a unit counts.
        self._friends: list[list[tuple[int, int]]] = [[] for _ in self.units]

    def _places_by_round(self) -> Iterator[list[int]]:
        self.take(InRound)  # no move breaks it
        return (members(self.places.of(self.unrolled.seats_of(number))) for number in range(len(self.unrolled.rounds)))

    @property
    def has_other_rules(self) -> bool:
        """Than those on meetings."""
        return not all(isinstance(pattern, InRound | Meetings) for pattern in self.patterns)

    @cached_property
    def place_of_seat(self) -> Ints:
        place_of = np.zeros(len(self.room.seats), np.int64)
        place_of[list(chain(*self.places.seats))] = np.repeat(range(self.unseated), list(map(len, self.places.seats)))
        return place_of

    @cached_property
    def itineraries(self) -> Ints:
        """By guest or party, and by round: the unit that stands for them, or NOBODY."""
        found: dict[tuple[int, int], list[int]] = defaultdict(lambda: [NOBODY] * len(self.round_places))
        copies: Counter[int] = Counter()
        for unit, (guest, *_) in enumerate(self.units):
            copies[guest] += 1
            found[self.person_of[guest], copies[guest]][self.round_of[unit]] = unit
        return np.array(list(found.values()), np.int64)

    def take(self, *kinds: type[P]) -> list[P]:
        """The patterns that a term answers for, the hard ones first. A subclass may mean something else."""
        self.taken.update(kinds)
        return [pattern for pattern in self.patterns if isinstance(pattern, kinds) and type(pattern) in kinds]

    def counters(self, values: Sequence[int] | Ints) -> int:
        """New counters, with the values that they have while nobody is seated. Returns the first."""
        return self.constraints(0, values)

    def constraints(self, weight: int | None, violations: Sequence[int] | Ints = (0,)) -> int:
        """Likewise, but each violation takes `weight` from the score, or with None makes the plan invalid."""
        self._counters.append(violations)
        self._weights.append(weight)
        self._counted += len(violations)
        self.largest_weight = max(self.largest_weight, abs(weight or 0))
        return self._counted - len(violations)

    def relation(self, via: Via | Arcs, *, reverse: bool = False) -> int:
        """Its number in `State.related`."""
        if (via, reverse) not in self._relation_of:
            if isinstance(via, Arcs):
                masks = tuple(self.places.project(via.predecessors() if reverse else via.successors))
            else:
                masks = tuple(self.places.related(via))
            if masks not in self._numbered:
                self._numbered[masks] = len(self.relations)
                self.relations.append([*map(members, masks), []])
            self._relation_of[via, reverse] = self._numbered[masks]
        return self._relation_of[via, reverse]

    def heads(self, guests: int) -> Counter[int]:
        """How many of these guests each unit has."""
        return Counter(unit for guest in members(guests) for unit in self.units_of[guest])

    def befriend(self, units: Iterable[int], others: Sequence[int], via: Via | Arcs) -> None:
        """Have moves try to bring each of the units near some of the others."""
        few, relation = min(FRIENDS_PER_RULE, len(others)), self.relation(via, reverse=True)
        for first, unit in enumerate(units):
            chosen = (others[(first + step) % len(others)] for step in range(few))
            self._friends[unit] += [(other, relation) for other in chosen if other != unit]

    def new_state(self, seed: int) -> State:
        """With every unit unseated, once the terms are encoded."""
        units, places, counters = (
            len(self.units),
            self.unseated + 1,
            np.concatenate(self._counters, dtype=np.int64, casting="unsafe"),
        )
        after, before = np.arange(units + places), np.arange(units + places)
        ring = np.append(np.arange(units), units + self.unseated)
        after[ring], before[ring] = np.roll(ring, -1), np.roll(ring, 1)
        sizes = ints(map(len, self._counters))
        points = np.repeat(ints(-(weight or 0) for weight in self._weights), sizes)
        is_hard = np.repeat(ints(weight is None for weight in self._weights), sizes)
        shifted, origin, target = np.zeros((3, units), np.int64)
        trail, saved, saved_by = np.zeros((3, len(counters)), np.int64)
        return State(
            units=units,
            unseated=self.unseated,
            may_leave_out=int(self.partial),
            rounds=len(self.round_places),
            round_of=ints(self.round_of),
            first_place=ints([*(own.start for own in self.round_places), self.unseated]),
            size=ints(map(len, self.units)),
            capacity=ints([*map(len, self.places.seats), 0]),
            related=self._related,
            hints=self.hints,
            place_of=np.full(units, self.unseated),
            load=ints([0] * self.unseated + [self.roster.headcount]),
            after=after,
            before=before,
            costs=ints([0, int(counters @ is_hard), int(counters @ points)]),
            penalty=np.zeros(4),
            counters=counters,
            points=points,
            is_hard=is_hard,
            hard=np.flatnonzero(is_hard),
            weight=np.zeros(len(counters)),
            move=np.zeros(3, np.int64),
            shifted=shifted,
            origin=origin,
            target=target,
            bill=np.zeros(2),
            trail=trail,
            saved=saved,
            saved_by=saved_by,
            suspects=np.full(SUSPECTS, NOBODY),
            effort=np.zeros(2, np.int64),
            rng=ints([seed]),
        )

    def plan(self, place_of: Ints) -> Any:
        """As a solution of the problem. No place may be overfull."""
        free = [iter(seats) for seats in self.places.seats]
        seated = (pair for pair in zip(self.units, place_of.tolist(), strict=True) if pair[1] != self.unseated)
        guest_at = {next(free[place]): guest for heads, place in seated for guest in heads}
        return self.unrolled.solution_of(name_seats(self.room, self.roster, guest_at))

    def places_in(self, solution: Mapping[str, Any]) -> dict[int, int]:
        """By unit, for those that a plan seats. Names that the seating lacks are ignored."""
        units = dict(zip(self.roster.names, map(iter, self.units_of), strict=True))
        place_of, plan = {}, self.unrolled.plan_of(solution)
        for place, seats in enumerate(self.places.seats):
            for name in (plan.get(self.room.seats[seat]) for seat in seats):
                if name in units and (unit := next(units[name], None)) is not None:
                    place_of[unit] = place
        return place_of

    @cached_property
    def hints(self) -> Hints:
        party_of = np.full(len(self.units), -1)
        for number, party in reversed(list(enumerate(self.parties))):
            party_of[party] = number
        onward, backward = np.full((2, self.unseated + 1), -1)
        adjacent = self.places.related(("adjacent",))
        for line in self.lines():
            closed = len(line) > 2 and adjacent[line[0]] >> line[-1] & 1
            for place, following in zip(line, [*line[1:], line[0]] if closed else line[1:], strict=False):
                onward[place], backward[following] = following, place
        return Hints(
            friends=as_lists([[friend for friend, _ in own] for own in self._friends]),
            friend_relation=ints(relation for _, relation in chain.from_iterable(self._friends)),
            allowed_places=as_lists(self.allowed_places),
            parties=as_lists(self.parties),
            party_of=party_of,
            onward=onward,
            backward=backward,
        )

    def lines(self) -> Iterator[range]:
        """The places, cut into runs of single seats that are side by side. A larger place is a run alone."""
        adjacent = self.places.related(("adjacent",))
        single = mask_of(place for place, seats in enumerate(self.places.seats) if len(seats) == 1)
        first = 0
        for place in range(self.unseated):
            if not (single >> place & (single & adjacent[place]) >> place + 1) & 1:
                yield range(first, place + 1)
                first = place + 1

    @cached_property
    def _related(self) -> Lists:
        return as_lists(list(chain.from_iterable(self.relations)))

    def _units(self) -> list[list[int]]:
        """Parties that must share a place are one unit, and so are two such that have a guest in common."""
        tied, copies = [0] * len(self.roster.names), self.roster.copies
        for pattern in self.patterns:
            if isinstance(pattern, ConnectedGroup) and not self.partial:
                for guest in members(party := pattern.inseparable(self.places)):
                    tied[guest] |= party
        components = blocks(mask_of(guest for guest, ties in enumerate(tied) if ties), tied)
        singles = [[guest] for guest, ties in enumerate(tied) if not ties for _ in range(copies[guest])]
        return [[guest for guest in members(c) for _ in range(copies[guest])] for c in components] + singles
