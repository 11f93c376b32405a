"""Turns a seating's patterns into an Instance, and the units' places back into a plan."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from itertools import chain
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.seating import Seating
from seatwise.models.seating.selectors import Via
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.local_search.circuits import CircuitBuilder, swings
from seatwise.solvers.local_search.kernels.balances import encode_balances
from seatwise.solvers.local_search.kernels.instance import (
    BROKEN,
    NO_CEILING,
    OR_EMPTY,
    SCORE,
    Circuit,
    Instance,
    Lists,
    Orders,
    Small,
    as_lists,
)
from seatwise.solvers.local_search.kernels.orders import encode_orders
from seatwise.solvers.lowering.interchangeability import guest_classes, seat_classes
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.patterns import (
    AllowedSeats,
    ConnectedGroup,
    EvenSpread,
    ForbiddenPairs,
    GroupCount,
    NeighbourCount,
    OwnFormula,
    PairScores,
    RisingOrder,
    patterns,
)
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.structure import Arcs
from seatwise.solvers.lowering.viewpoint import name_seats
from seatwise.solvers.runtime.answers import Unsupported

KNOWN_PATTERNS = (
    AllowedSeats,
    ConnectedGroup,
    EvenSpread,
    ForbiddenPairs,
    GroupCount,
    NeighbourCount,
    OwnFormula,
    PairScores,
    RisingOrder,
)
FRIENDS_PER_RULE = 8
FAVOURITES = 12
FEW_PLACES = 16
FAR_MORE = 4  # times the median


class Encoding:
    def __init__(self, problem: Seating, partial: bool) -> None:
        self.room, self.roster = problem.room, problem.roster
        found = sorted(patterns(problem, wishes=True), key=lambda pattern: pattern.weight is not None)
        for pattern in found:
            if type(pattern) not in KNOWN_PATTERNS:  # a subclass may mean something else
                raise Unsupported(f"anneal does not know the rule at {pattern.source}; use auto, backtracker or cpsat")
        self.places = Places(self.room, seat_classes(found, self.room))
        self.unseated = len(self.places.seats)
        self._place_of_seat = {seat: place for place, seats in enumerate(self.places.seats) for seat in seats}
        parties = [p for p in found if isinstance(p, ConnectedGroup)]
        self.units = self._units([] if partial else parties)
        parties += [party for p in found if isinstance(p, PairScores) for party in self._close_friends(p)]
        self.units_of: list[list[int]] = [[] for _ in self.roster.names]  # one entry per copy
        for unit, heads in enumerate(self.units):
            for guest in heads:
                self.units_of[guest].append(unit)
        self._relations: dict[Sequence[int], int] = {}
        self._relation_of: dict[Via | Arcs, int] = {}
        self._friends: list[list[tuple[int, int]]] = [[] for _ in self.units]
        self._allowed_places: list[list[int]] = [[] for _ in self.units]
        self.groups = 0
        weights = map(_weights, found)
        self.largest_weight = max([1, *map(abs, chain(*weights))])
        self.initial_costs = [0, 0, 0]  # with every unit unseated

        # Pairs come first, so that the number of a relation is also its layer in their matrices.
        kind, conflicts, points, inner = self._pairs([p for p in found if isinstance(p, ForbiddenPairs | PairScores)])
        group_counts, group_count_terms, group = self._group_counts(
            [p for p in found if isinstance(p, GroupCount | AllowedSeats)]
        )
        neighbour_counts, neighbour_terms = self._neighbour_counts([p for p in found if isinstance(p, NeighbourCount)])
        in_parties, party_terms, party_units = self._parties([p for p in parties if len(self._heads(p.who)) > 1])
        circuit = self._circuit([p for p in found if isinstance(p, OwnFormula)])
        spreads = [p for p in found if isinstance(p, EvenSpread)]
        orders = self._orders([p for p in found if isinstance(p, RisingOrder)])
        onward, backward = self._lines()
        self.instance = Instance(
            size=_small(map(len, self.units)),
            capacity=_small([*map(len, self.places.seats), 0]),
            related=as_lists([row for masks in self._relations for row in _own_place_first((*masks, 0))]),
            kind=kind,
            conflicts=conflicts,
            points=points,
            inner=inner,
            group_counts=group_counts,
            group_count_terms=group_count_terms,
            group=group,
            neighbour_counts=neighbour_counts,
            neighbour_terms=neighbour_terms,
            parties=in_parties,
            party_terms=party_terms,
            party_units=party_units,
            friends=as_lists(self._friends, 2),
            allowed_places=as_lists(self._allowed_places),
            onward=onward,
            backward=backward,
            circuit=circuit,
            balances=encode_balances(spreads, self.places, self.units_of, self.roster, partial),
            orders=orders,
        )

    def plan(self, place_of: Ints) -> dict[str, str]:
        """By names. No place may be overfull."""
        free = [iter(seats) for seats in self.places.seats]
        seated = (pair for pair in zip(self.units, place_of.tolist(), strict=True) if pair[1] != self.unseated)
        guest_at = {next(free[place]): guest for heads, place in seated for guest in heads}
        return name_seats(self.room, self.roster, guest_at)

    def place_of(self, guests: Sequence[int], seats: Sequence[int]) -> list[int]:
        """By unit, given a seat for each copy of each guest."""
        units, place_of = [iter(units) for units in self.units_of], [self.unseated] * len(self.units)
        for guest, seat in zip(guests, seats, strict=True):
            place_of[next(units[guest])] = self._place_of_seat[seat]
        return place_of

    def arrangement(self, plan: Mapping[str, str], otherwise: Sequence[int]) -> list[int]:
        """By unit, its place in a plan, or else its place in `otherwise`."""
        units, place_of = dict(zip(self.roster.names, map(iter, self.units_of), strict=True)), list(otherwise)
        for number, seat in enumerate(self.room.seats):
            if plan.get(seat) in units and (unit := next(units[plan[seat]], None)) is not None:
                place_of[unit] = self._place_of_seat[number]
        return place_of

    def _units(self, parties: list[ConnectedGroup]) -> list[list[int]]:
        """Parties that must share a place are one unit, and so are two such that have a guest in common."""
        tied, copies = [0] * len(self.roster.names), self.roster.copies
        for party in (pattern.inseparable(self.places) for pattern in parties):
            for guest in members(party):
                tied[guest] |= party
        components = blocks(mask_of(guest for guest, ties in enumerate(tied) if ties), tied)
        singles = [[guest] for guest, ties in enumerate(tied) if not ties for _ in range(copies[guest])]
        return [[guest for guest in members(c) for _ in range(copies[guest])] for c in components] + singles

    def _close_friends(self, scores: PairScores) -> list[ConnectedGroup]:
        """Guests whose pairs score far above the median, as groups that cost nothing but can move as one.

        Moved singly, they would stop moving while the temperature is still high.
        """
        usual = median([points for points in scores.points.values() if points > 0] or [0])
        tied = [0] * len(self.roster.names)
        for (a, b), points in scores.points.items():
            if points > FAR_MORE * usual:
                tied[a], tied[b] = tied[a] | 1 << b, tied[b] | 1 << a
        components = blocks(mask_of(guest for guest, ties in enumerate(tied) if ties), tied)
        return [
            ConnectedGroup(scores.source, 0, scores.via, who)
            for who in components
            if who.bit_count() <= FRIENDS_PER_RULE
        ]

    def _relation(self, via: Via | Arcs) -> int:
        """Arcs are kept reversed: a move needs the places from which a guest is counted, not those that they count."""
        if via not in self._relation_of:
            masks = self.places.project(via.predecessors()) if isinstance(via, Arcs) else self.places.related(via)
            self._relation_of[via] = self._relations.setdefault(tuple(masks), len(self._relations))
        return self._relation_of[via]

    def _heads(self, guests: int) -> Counter[int]:
        """How many of these guests each unit has."""
        return Counter(unit for guest in members(guests) for unit in self.units_of[guest])

    def _add_friends(self, units: Iterable[int], others: Sequence[int], via: Via | Arcs) -> None:
        few = min(FRIENDS_PER_RULE, len(others))
        for first, unit in enumerate(units):
            chosen = (others[(first + step) % len(others)] for step in range(few))
            self._friends[unit] += [(other, self._relation(via)) for other in chosen if other != unit]

    def _pairs(self, found: list[ForbiddenPairs | PairScores]) -> tuple[Small, Small, Ints, Ints]:
        classes = guest_classes(found, len(self.roster.names))
        class_of = {guest: number for number, alike in enumerate(classes) for guest in alike}
        layers = len({self._relation(pattern.via) for pattern in found})
        conflicts = np.zeros((layers, len(classes), len(classes)), np.int32)
        points = np.zeros(conflicts.shape, np.int64)
        representatives = np.array([alike[0] for alike in classes])
        for pattern in found:
            layer = self._relation(pattern.via)
            if isinstance(pattern, ForbiddenPairs):
                matrix, rate = (points, -pattern.weight) if pattern.weight else (conflicts, 1)
                for guest, foes in pattern.foes.items():
                    if representatives[class_of[guest]] == guest:
                        matrix[layer, class_of[guest], _flags(foes, len(class_of))[representatives]] += rate
                continue
            for (a, b), earned in pattern.points.items():
                for one, other in {(a, b), (b, a)}:
                    if classes[class_of[one]][0] == one and classes[class_of[other]][0] == other:
                        points[layer, class_of[one], class_of[other]] += earned
            for guest, friend in _favourites(pattern, len(class_of)):
                self._add_friends(self.units_of[guest], self.units_of[friend], pattern.via)
        kinds: dict[tuple[int, ...], int] = {}
        makeups = (tuple(sorted(class_of[guest] for guest in heads)) for heads in self.units)
        kind = _small(kinds.setdefault(makeup, len(kinds)) for makeup in makeups)
        (conflicts, own_conflicts), (points, own_points) = (_by_unit(m, list(kinds)) for m in (conflicts, points))
        return kind, conflicts, points, np.ascontiguousarray(np.stack([own_conflicts, own_points], -1)[:, kind])

    def _group_counts(self, found: list[GroupCount | AllowedSeats]) -> tuple[Lists, Ints, Small]:
        """AllowedSeats is a count of its guests on the other seats, which must be zero."""
        roles: list[list[tuple[int, int]]] = [[] for _ in self.units]
        group, terms = np.full((len(found), self.unseated + 1), -1, np.int32), []
        for number, pattern in enumerate(found):
            if isinstance(pattern, GroupCount):
                groups = tuple(pattern.groups.values())
                terms.append(_terms(pattern, 0, pattern.least, pattern.most, pattern.each_guest, pattern.or_empty))
            else:
                groups = (self.room.select(None) & ~pattern.seats,)
                terms.append(_terms(pattern, each_guest=True))
                if (places := self.places.of(pattern.seats)).bit_count() <= FEW_PLACES:
                    for unit in self._heads(pattern.who):
                        self._allowed_places[unit] += members(places)
            for seats in groups:
                group[number, _flags(self.places.of(seats), self.unseated + 1)] = self.groups
                self.groups += 1
            cost, rate, _, least, _, ceiling, or_empty = terms[-1]
            self.initial_costs[cost] += 0 if or_empty else rate * min(least, ceiling) * len(groups)
            for unit, heads in self._heads(pattern.who).items():
                roles[unit].append((number, heads))
        return as_lists(roles, 2), _table(terms), group

    def _neighbour_counts(self, found: list[NeighbourCount]) -> tuple[Lists, Ints]:
        roles: list[list[tuple[int, ...]]] = [[] for _ in self.units]
        for number, p in enumerate(found):
            who, both, others = map(self._heads, (p.who & ~p.others, p.who & p.others, p.others))
            for unit in who + others:
                roles[unit].append((number, who[unit], both[unit], others[unit]))
            if p.least:
                self._add_friends(who + both, list(others), p.via)
        return as_lists(roles, 4), _table([_terms(p, self._relation(p.via), p.least, p.most) for p in found])

    def _parties(self, found: list[ConnectedGroup]) -> tuple[Lists, Ints, Lists]:
        roles: list[list[int]] = [[] for _ in self.units]
        parties = [list(self._heads(pattern.who)) for pattern in found]
        for number, (pattern, party) in enumerate(zip(found, parties, strict=True)):
            self._add_friends(party, party, pattern.via)
            for unit in party:
                roles[unit].append(number)
        return as_lists(roles), _table([_terms(p, self._relation(p.via)) for p in found]), as_lists(parties)

    def _circuit(self, found: list[OwnFormula]) -> Circuit:
        for pair in (pair for pattern in found for pair in pattern.pairs):
            one, other = self.units_of[pair.guest], self.units_of[pair.other]
            self._add_friends(one, other, pair.via)
            self._add_friends(other, one, pair.via)
        return CircuitBuilder(self.places, self.units, self.units_of).build(found)

    def _orders(self, found: list[RisingOrder]) -> Orders:
        for pattern in found:
            tiers = [[unit for guest in tier for unit in self.units_of[guest]] for tier in pattern.tiers]
            for earlier, tier, later in zip([[], *tiers], tiers, [*tiers[1:], []], strict=False):
                self._add_friends(tier, [*earlier[:1], *tier[:FRIENDS_PER_RULE], *later[:1]], ("adjacent",))
        return encode_orders(found, self.units)

    def _lines(self) -> tuple[Small, Small]:
        onward, backward = np.full((2, self.unseated + 1), -1, np.int32)
        adjacent = self.places.related(("adjacent",))
        for line in self.lines():
            closed = len(line) > 2 and adjacent[line[0]] >> line[-1] & 1
            for place, following in zip(line, [*line[1:], *[line[0]] * closed], strict=False):
                onward[place], backward[following] = following, place
        return onward, backward

    def lines(self) -> Iterator[range]:
        """The places, cut into runs of single seats that are side by side. A larger place is a run alone."""
        adjacent = self.places.related(("adjacent",))
        single = mask_of(place for place, seats in enumerate(self.places.seats) if len(seats) == 1)
        first = 0
        for place in range(self.unseated):
            if not (single >> place & (single & adjacent[place]) >> place + 1) & 1:
                yield range(first, place + 1)
                first = place + 1


def _weights(pattern: Pattern) -> Iterable[int]:
    """About how much one move can change the score through it."""
    if isinstance(pattern, PairScores):
        return pattern.points.values()
    if isinstance(pattern, OwnFormula):
        return [(pattern.weight or 0) * swing for swing in swings(pattern.term)]
    return [pattern.weight or 0]


def _favourites(scores: PairScores, guests: int) -> Iterator[tuple[int, int]]:
    """Each guest, and the few with whom they earn most. Where nearly every pair loses points, least is most."""
    earnings: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (a, b), points in scores.points.items():
        for one, other in {(a, b), (b, a)}:
            earnings[one].append((points, other))
    for guest, pairs in earnings.items():
        is_dense = guests - len(pairs) <= FAVOURITES
        yield from ((guest, other) for points, other in nlargest(FAVOURITES, pairs) if points > 0 or is_dense)


def _own_place_first(related: Sequence[int]) -> Iterator[list[int]]:
    return (members(mask & 1 << place) + members(mask & ~(1 << place)) for place, mask in enumerate(related))


def _terms(
    pattern: Pattern, relation: int = 0, least: int = 0, most: int = 0, each_guest: bool = False, or_empty: bool = False
) -> tuple[int, ...]:
    """A hard rule is charged by its distance from holding, which gives the search a gradient."""
    if pattern.weight is None:
        return BROKEN, 1, relation, least, most, NO_CEILING, or_empty
    return SCORE, -pattern.weight, relation, least, most, NO_CEILING if each_guest else 1, or_empty


def _by_unit(matrix: NDArray[Any], makeups: list[tuple[int, ...]]) -> tuple[NDArray[Any], Ints]:
    """From what guests earn together, what units do, and what each earns within itself."""
    if makeups == [(number,) for number in range(matrix.shape[1])]:
        return matrix, np.zeros(matrix.shape[:2], np.int64)
    heads, firsts = list(chain(*makeups)), np.cumsum([0, *map(len, makeups[:-1])])
    with_self = np.add.reduceat(matrix[:, heads, heads], firsts, 1)
    for axis in (1, 2):
        matrix = np.add.reduceat(matrix.take(heads, axis), firsts, axis, matrix.dtype)
    return np.ascontiguousarray(matrix), (matrix.diagonal(0, 1, 2) - with_self).astype(np.int64) // 2


def _flags(mask: int, size: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(mask.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(np.bool_)


def _small(numbers: Iterable[int]) -> Small:
    return np.fromiter(numbers, np.int32)


def _table(terms: Sequence[Sequence[int]]) -> Ints:
    return np.array(terms, np.int64).reshape(-1, OR_EMPTY + 1)
