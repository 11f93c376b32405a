"""How many of some others a guest has on related seats. Each head that such a rule is about has a need."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import (
    Lists,
    State,
    add,
    as_lists,
    first_at,
    ints,
    related_to,
    set_violations,
    span,
    spend,
)
from seatwise.solvers.lowering.patterns import NeighbourCount


@by_reference
class NeighbourCounts(NamedTuple):
    needs: Lists  # by unit: the pattern of each
    within: Ints  # by need: how many of its unit's other heads it counts
    constraint: Ints  # by need
    held: int  # the first of a counter for each need
    counted: NDArray[np.int32]  # heads, by pattern and unit
    counted_along: Lists  # by unit: the reversed relations of the patterns that count it
    relation: Ints  # by pattern, as are the rest
    reverse: Ints
    least: Ints
    most: Ints


@inlined
def count(counts: NeighbourCounts, state: State, unit: int, place: int, sign: int) -> None:
    for need in span(counts.needs, unit):
        if sign > 0:
            _add(counts, state, need, _found_at(counts, state, need, place) - state.counters[counts.held + need])
        else:
            set_violations(state, counts.constraint[need], 0)
    for i in span(counts.counted_along, unit):
        _tell_neighbours(counts, state, counts.counted_along.items[i], unit, place, sign)


@inlined
def _found_at(counts: NeighbourCounts, state: State, need: int, place: int) -> int:
    pattern, found, steps = counts.needs.items[need], 0, 0
    for i in related_to(state, counts.relation[pattern], place):
        if state.related.items[i] == place:
            found += counts.within[need]
        other = first_at(state, state.related.items[i])
        while other < state.units:
            found += counts.counted[pattern, other]
            other, steps = state.after[other], steps + 1
        steps += 1
    spend(state, steps)
    return found


@inlined
def _tell_neighbours(counts: NeighbourCounts, state: State, reverse: int, unit: int, place: int, sign: int) -> None:
    steps = 0
    for i in related_to(state, reverse, place):
        other = first_at(state, state.related.items[i])
        while other < state.units:
            for need in span(counts.needs, other):
                pattern, steps = counts.needs.items[need], steps + 2
                if counts.counted[pattern, unit] and counts.reverse[pattern] == reverse:
                    _add(counts, state, need, sign * counts.counted[pattern, unit])
            other, steps = state.after[other], steps + 1
        steps += 1
    spend(state, steps)


@step
def _add(counts: NeighbourCounts, state: State, need: int, heads: int) -> None:
    """A hard need is charged by its distance from being met, which gives the search a slope."""
    add(state, counts.held + need, heads)
    pattern, held, constraint = counts.needs.items[need], state.counters[counts.held + need], counts.constraint[need]
    distance = max(counts.least[pattern] - held, held - counts.most[pattern], 0)
    set_violations(state, constraint, distance if state.is_hard[constraint] else min(distance, 1))


def encode(encoding: Encoding) -> NeighbourCounts:
    found = encoding.take(NeighbourCount)
    reverse = [encoding.relation(pattern.via, reverse=True) for pattern in found]
    counted = np.zeros((len(found), len(encoding.units)), np.int32)
    counted_along: list[set[int]] = [set() for _ in encoding.units]
    needs: list[list[tuple[int, int]]] = [[] for _ in encoding.units]  # the pattern, and `within`
    for number, pattern in enumerate(found):
        who, others = encoding.heads(pattern.who), encoding.heads(pattern.others)
        for unit, heads in others.items():
            counted[number, unit] = heads
            counted_along[unit].add(reverse[number])
        for unit in who:
            guests = (guest for guest in encoding.units[unit] if pattern.who >> guest & 1)
            needs[unit] += [(number, others[unit] - (pattern.others >> guest & 1)) for guest in guests]
        if pattern.least:
            encoding.befriend(who, list(others), pattern.via)
    every = [need for own in needs for need in own]
    return NeighbourCounts(
        needs=as_lists([[number for number, _ in own] for own in needs]),
        within=ints(within for _, within in every),
        constraint=ints(encoding.constraints(found[number].weight) for number, _ in every),
        held=encoding.counters([0] * len(every)),
        counted=counted,
        counted_along=as_lists([sorted(own) for own in counted_along]),
        relation=ints(encoding.relation(pattern.via) for pattern in found),
        reverse=ints(reverse),
        least=ints(pattern.least for pattern in found),
        most=ints(pattern.most for pattern in found),
    )
