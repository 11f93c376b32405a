"""The part of a seating that is a matter of pairs and of single guests."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.seating import Seating
from seatwise.models.seating.selectors import Via
from seatwise.solvers.bounds.form import Flags, Floats, Form, Ints, Layer
from seatwise.solvers.lowering.interchangeability import seat_classes
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.patterns import (
    AllowedSeats,
    ConnectedGroup,
    ForbiddenPairs,
    PairScores,
    patterns,
    source_of,
)
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.runtime.run import Run

MOST_HEADS = 1200
MOST_ENTRIES = 9_000_000  # in a matrix by seats for each relation
SET_UP, SET_UP_SEATS = 1e-6, 5e-8  # seconds to make the matrices: for each guest and seat, and for each two seats

Relation = tuple[int, ...]  # by seat, a mask of seats
OfPairs = PairScores | ForbiddenPairs | ConnectedGroup


def can_relax(problem: Seating, run: Run) -> bool:
    """Whether some wish is about pairs, everyone fits, and there is memory and time for the matrices."""
    seats, heads = len(problem.room.seats), problem.roster.headcount
    if not problem.scored or problem.rounds or not 2 <= heads <= min(seats, MOST_HEADS):
        return False
    if run.remaining <= seats * (SET_UP * heads + SET_UP_SEATS * seats):
        return False
    found = [pattern for pattern in patterns(problem, wishes=True) if isinstance(pattern, OfPairs)]
    return any(p.weight is not None for p in found) and len({p.via for p in found}) * seats**2 <= MOST_ENTRIES


class Relaxation:
    """No plan that seats everyone and meets the hard rules scores more than it does here.

    A hard rule that is left out only admits more plans. A wish that is left out counts as granted.
    """

    def __init__(self, problem: Seating, found: Sequence[Pattern]) -> None:
        self.room, self.roster, self.patterns = problem.room, problem.roster, found
        self.guest_of = np.repeat(np.arange(len(self.roster.names)), self.roster.copies)
        self.heads, self.seats = len(self.guest_of), len(self.room.seats)
        pairs = self.heads, self.heads
        self.constant = 0
        self.at = np.zeros((self.heads, self.seats))
        self.barred_at = np.zeros(self.at.shape, bool)
        self.relations = list(dict.fromkeys(self.relation(p.via) for p in found if isinstance(p, OfPairs)))
        self.points = {relation: np.zeros(pairs) for relation in self.relations}
        self.barred = {relation: np.zeros(pairs, bool) for relation in self.relations}
        self.parties: dict[Relation, list[list[int]]] = {relation: [] for relation in self.relations}  # hard ones
        self._lines: dict[Relation, bool] = {}
        self.left_out = [pattern for pattern in found if not self._add(pattern)]
        sources = {pattern.source for pattern in self.left_out}
        for index, (_, most) in enumerate(problem.score_bounds):
            if source_of(index) in sources:
                self.constant += max(0, most)
        for points in self.points.values():
            np.fill_diagonal(points, 0)

    @classmethod
    def of(cls, problem: Seating) -> "Relaxation | None":
        """None if no pair scores."""
        relaxation = cls(problem, patterns(problem, wishes=True))
        return relaxation if relaxation.scoring else None

    @cached_property
    def places(self) -> Places:
        return Places(self.room, seat_classes(self.patterns, self.room))

    @cached_property
    def scoring(self) -> list[Relation]:
        return [relation for relation, points in self.points.items() if points.any() and any(relation)]

    @cached_property
    def price(self) -> float:
        """Of breaking a hard rule: more than two guests could gain by it."""
        most = abs(self.at).max()
        for relation in self.scoring:
            neighbours = max(map(int.bit_count, relation))
            most += np.sort(abs(self.points[relation]))[:, -neighbours:].sum(1).max()
        return float(4 * most + 1)

    def priced(self, relations: Iterable[Relation] | None = None) -> Form:
        """The layers of some relations, or the whole score. Hard rules have a price, which no valid plan pays."""
        layers, constant = [], 0.0
        for relation in self.relations if relations is None else relations:
            points = self.points[relation] - self.price * self.barred[relation]
            for party in self.parties[relation]:
                if self._is_counted_by_pairs(relation, party):
                    points[np.ix_(party, party)] += self.price
                    constant -= self.price * (len(party) - 1)
            np.fill_diagonal(points, 0)
            layers.append(Layer(points, self._matrix(relation)))
        if relations is None:
            return Form(layers, self.at - self.price * self.barred_at, constant + self.constant)
        return Form(layers, np.zeros_like(self.at), constant)

    def tablemates(self, relation: Relation) -> list[list[int]]:
        """The heads, in units that a relation like 'at the same table' never splits."""
        tied = [1 << head for head in range(self.heads)]
        for via, parties in self.parties.items():
            if all(mask & ~table == 0 for mask, table in zip(via, relation, strict=True)):
                for party in parties:
                    for head in party:
                        tied[head] |= mask_of(party)
        return [members(unit) for unit in blocks((1 << self.heads) - 1, tied)]

    def seats_in(self, plan: Mapping[str, str] | None) -> Ints:
        """By head, in a plan that seats everyone. Without one, any seats."""
        guest = {name: number for number, name in enumerate(self.roster.names)}
        taken = sorted((guest[plan[name]], seat) for seat, name in enumerate(self.room.seats) if plan and name in plan)
        return np.array([seat for _, seat in taken]) if len(taken) == self.heads else np.arange(self.heads)

    def heads_in(self, guests: Sequence[int]) -> Flags:
        """By mask of guests, and head."""
        return flags(guests, len(self.roster.names))[:, self.guest_of]

    def relation(self, via: Via) -> Relation:
        return tuple(self.room.related(via))

    def _matrix(self, relation: Relation) -> Floats:
        return flags(relation, self.seats).astype(float)

    def _add(self, pattern: Pattern) -> bool:
        """False if the form does not say all that the pattern does."""
        if type(pattern) not in (PairScores, ForbiddenPairs, AllowedSeats, ConnectedGroup):
            return False  # a subclass too may mean something else
        guests = len(self.roster.names)
        match pattern:
            case PairScores() if pattern.points:
                points, (a, b) = np.zeros((guests, guests)), np.array(list(pattern.points)).T
                points[a, b] = points[b, a] = list(pattern.points.values())
                self.points[self.relation(pattern.via)] += points[np.ix_(self.guest_of, self.guest_of)]
            case ForbiddenPairs() if pattern.foes:
                heads = np.flatnonzero(self.heads_in([mask_of(pattern.foes)]))
                foes = self.heads_in([pattern.foes[guest] for guest in self.guest_of[heads].tolist()])
                if pattern.weight is None:
                    self.barred[self.relation(pattern.via)][heads] |= foes
                else:
                    self.points[self.relation(pattern.via)][heads] -= float(pattern.weight) * foes
            case AllowedSeats():
                elsewhere = np.ix_(self.heads_in([pattern.who])[0], ~flags([pattern.seats], self.seats)[0])
                if pattern.weight is None:
                    self.barred_at[elsewhere] = True
                else:
                    self.at[elsewhere] -= float(pattern.weight)
            case ConnectedGroup():
                return self._add_party(self.relation(pattern.via), pattern)
        return True

    def _add_party(self, relation: Relation, pattern: ConnectedGroup) -> bool:
        party = np.flatnonzero(self.heads_in([pattern.who])).tolist()
        by_pairs = self._is_counted_by_pairs(relation, party)
        if pattern.weight is None:
            self.parties[relation].append(party)
            return by_pairs or bool(pattern.inseparable(self.places))
        if by_pairs:
            self.points[relation][np.ix_(party, party)] += float(pattern.weight)
            self.constant -= pattern.weight * (len(party) - 1)
        return by_pairs

    def _is_counted_by_pairs(self, relation: Relation, party: list[int]) -> bool:
        """Where it can form no cycle, a party has one component less for each pair of neighbours in it."""
        if len(party) > 2 and relation not in self._lines:
            self._lines[relation] = Layer(self.points[relation], self._matrix(relation)).is_line()
        return len(party) == 2 or (self._lines[relation] and len(party) < self.seats)


def flags(masks: Sequence[int], size: int) -> Flags:
    """Bit masks as the rows of a matrix."""
    width = size // 8 + 1
    packed = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in masks), np.uint8)
    return np.unpackbits(packed.reshape(-1, width), axis=1, count=size, bitorder="little").view(np.bool_)
