"""What two units on related places cost or earn: conflicts, which are hard, and affinities, which are points.

Units that no such rule tells apart are of one kind, and the matrices go by kinds.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import chain
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.models.common.bits import blocks, mask_of
from seatwise.solvers.bounds.relaxation import flags
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import FRIENDS_PER_RULE, Encoding
from seatwise.solvers.local_search.state import (
    Floats,
    Lists,
    State,
    as_lists,
    charge,
    first_at,
    ints,
    related_to,
    span,
    spend,
    values_of,
)
from seatwise.solvers.lowering.interchangeability import guest_classes
from seatwise.solvers.lowering.patterns import ForbiddenPairs, PairScores

FAVOURITES = 12
FAR_MORE = 4  # times the median


@by_reference
class Conflicts(NamedTuple):
    kind: Ints  # by unit
    relation: Ints  # by layer
    between: NDArray[np.int32]  # by layer, kind and kind
    within: Ints  # by layer and kind: among a unit's own heads
    constraints: int  # one for each unit, which answers for its conflicts with later units


@by_reference
class Affinities(NamedTuple):
    """In each layer, two units earn their points times the closeness of their places."""

    kind: Ints
    close: Lists  # places, by layer and place
    closeness: Ints  # by item of `close`
    between: Ints
    within: Ints
    total: int  # the counter of all their points

    def closeness_matrices(self, places: int) -> Floats:
        """By layer, place and place."""
        matrices = np.zeros((len(self.between) * places, places))
        matrices[np.repeat(np.arange(len(matrices)), np.diff(self.close.start)), self.close.items] = self.closeness
        return matrices.reshape(-1, places, places)


@inlined
def count_conflicts(conflicts: Conflicts, state: State, unit: int, place: int, sign: int) -> None:
    for layer in range(len(conflicts.relation)):
        kind, steps = conflicts.kind[unit], 0
        for i in related_to(state, conflicts.relation[layer], place):
            there = state.related.items[i]
            if there == place:
                charge(state, conflicts.constraints + unit, sign * conflicts.within[layer, kind])
            other = first_at(state, there)
            while other < state.units:
                pairs = conflicts.between[layer, kind, conflicts.kind[other]]
                charge(state, conflicts.constraints + min(unit, other), sign * pairs)
                other, steps = state.after[other], steps + 1
            steps += 1
        spend(state, steps)


@inlined
def count_points(affinities: Affinities, state: State, unit: int, place: int, sign: int) -> None:
    for layer in range(len(affinities.between)):
        kind, total, steps = affinities.kind[unit], 0, 0
        for i in span(affinities.close, layer * len(state.capacity) + place):
            there = affinities.close.items[i]
            points = affinities.within[layer, kind] if there == place else 0
            other = first_at(state, there)
            while other < state.units:
                points += affinities.between[layer, kind, affinities.kind[other]]
                other, steps = state.after[other], steps + 1
            total, steps = total + points * affinities.closeness[i], steps + 1
        charge(state, affinities.total, sign * total)
        spend(state, steps)


def encode_conflicts(encoding: Encoding) -> Conflicts:
    found = [pattern for pattern in encoding.take(ForbiddenPairs) if pattern.weight is None]
    classes = _Classes(encoding, found, np.int32)
    kind, between, within = classes.by_unit(classes.matrices)
    constraints = encoding.constraints(None, [0] * len(kind) if found else [])
    return Conflicts(kind, ints(classes.relations), between, within, constraints)


def encode_affinities(encoding: Encoding) -> Affinities:
    scores = encoding.take(PairScores)
    classes = _Classes(encoding, [*(p for p in encoding.take(ForbiddenPairs) if p.weight), *scores], np.int64)
    for pattern in scores:
        _add_hints(encoding, pattern)
    encoding.largest_weight = max(encoding.largest_weight, int(abs(classes.matrices).max(initial=0)))
    matrices, factors = _merged(classes.matrices)
    close: list[dict[int, int]] = []
    for layer in factors:
        close += (by_place := [defaultdict[int, int](int) for _ in range(encoding.unseated + 1)])
        for number, factor in layer.items():
            for closeness, related in zip(by_place, encoding.relations[classes.relations[number]], strict=True):
                for there in related:
                    closeness[there] += factor
    kind, between, within = classes.by_unit(matrices)
    return Affinities(kind, as_lists(close), values_of(close), between, within, encoding.constraints(-1))


class _Classes:
    """Some patterns as a matrix for each relation, by the classes of guests that they do not tell apart."""

    def __init__(self, encoding: Encoding, found: Sequence[ForbiddenPairs | PairScores], dtype: type) -> None:
        self._units, guests = encoding.units, len(encoding.roster.names)
        classes = guest_classes(found, guests) if found else [range(guests)]
        self._class_of = class_of = {guest: number for number, alike in enumerate(classes) for guest in alike}
        self.relations = list(dict.fromkeys(encoding.relation(pattern.via) for pattern in found))
        self.matrices: NDArray[Any] = np.zeros((len(self.relations), len(classes), len(classes)), dtype)
        firsts = ints(alike[0] for alike in classes)
        for pattern in found:
            matrix = self.matrices[self.relations.index(encoding.relation(pattern.via))]
            if isinstance(pattern, ForbiddenPairs):
                for guest, foes in pattern.foes.items():
                    if firsts[class_of[guest]] == guest:
                        matrix[class_of[guest], flags([foes], guests)[0, firsts]] -= pattern.weight or -1
            elif pattern.points:
                pairs, points = np.array(list(pattern.points)), ints(pattern.points.values())
                own = ints(map(class_of.__getitem__, range(guests)))[pairs]
                (a, b), points = own[(firsts[own] == pairs).all(1)].T, points[(firsts[own] == pairs).all(1)]
                matrix[a, b] += points
                matrix[b, a] += np.where(a != b, points, 0)

    def by_unit(self, matrices: NDArray[Any]) -> tuple[Ints, NDArray[Any], Ints]:
        """Each unit's kind, what two kinds add up to, and what each adds up to within itself."""
        kinds: dict[tuple[int, ...], int] = {}
        makeups = (tuple(sorted(self._class_of[guest] for guest in heads)) for heads in self._units)
        kind = ints(kinds.setdefault(makeup, len(kinds)) for makeup in makeups)
        if list(kinds) == [(number,) for number in range(matrices.shape[1])]:
            return kind, matrices, np.zeros(matrices.shape[:2], np.int64)
        heads, firsts = list(chain(*kinds)), np.cumsum([0, *map(len, kinds)])[:-1]
        with_self = np.add.reduceat(matrices[:, heads, heads], firsts, 1)
        for axis in (1, 2):
            matrices = np.add.reduceat(matrices.take(heads, axis), firsts, axis, matrices.dtype)
        within = (matrices.diagonal(0, 1, 2) - with_self) // 2
        return kind, np.ascontiguousarray(matrices), np.ascontiguousarray(within, np.int64)


def _merged(matrices: Ints) -> tuple[Ints, list[dict[int, int]]]:
    """Matrices in proportion become one, as when points fade with distance. Each lists its sources' factors."""
    if len(matrices) < 2:
        return matrices, [{0: 1} for _ in matrices]
    alike: dict[bytes, tuple[Ints, dict[int, int]]] = {}
    for number, matrix in enumerate(matrices):
        if len(points := matrix[matrix != 0]):
            factor = int(np.gcd.reduce(points))
            alike.setdefault((reduced := matrix // factor).tobytes(), (reduced, {}))[1][number] = factor
    merged = np.array([matrix for matrix, _ in alike.values()], np.int64).reshape(-1, *matrices.shape[1:])
    return merged, [factors for _, factors in alike.values()]


def _add_hints(encoding: Encoding, scores: PairScores) -> None:
    """Guests whose pairs score far above the median move as one. Singly, they would stop while it is still hot."""
    for guest, friend in _favourites(scores, len(encoding.roster.names)):
        encoding.befriend(encoding.units_of[guest], encoding.units_of[friend], scores.via)
    usual = median([points for points in scores.points.values() if points > 0] or [0])
    tied = [0] * len(encoding.roster.names)
    for (a, b), points in scores.points.items():
        if points > FAR_MORE * usual:
            tied[a], tied[b] = tied[a] | 1 << b, tied[b] | 1 << a
    for who in blocks(mask_of(guest for guest, ties in enumerate(tied) if ties), tied):
        if who.bit_count() <= FRIENDS_PER_RULE and len(party := list(encoding.heads(who))) > 1:
            encoding.parties.append(party)


def _favourites(scores: PairScores, guests: int) -> Iterator[tuple[int, int]]:
    """Each guest, and the few with whom they earn most. Where nearly every pair loses points, least is most."""
    earnings: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for (a, b), points in scores.points.items():
        for one, other in {(a, b), (b, a)}:
            earnings[one].append((points, other))
    for guest, pairs in earnings.items():
        is_dense = guests - len(pairs) <= FAVOURITES
        yield from ((guest, other) for points, other in nlargest(FAVOURITES, pairs) if points > 0 or is_dense)
