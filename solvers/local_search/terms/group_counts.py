"""How many of some guests each group of seats holds. Allowed seats are such a count: none on the other seats."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.models.common.bits import members
from seatwise.solvers.bounds.relaxation import flags
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import Lists, State, add, as_lists, ints, set_violations, span, values_of
from seatwise.solvers.lowering.patterns import AllowedSeats, GroupCount

FEW_PLACES = 16


@by_reference
class GroupCounts(NamedTuple):
    by_unit: Lists  # the patterns that count it
    heads: Ints  # by item of `by_unit`
    group: NDArray[np.int32]  # by pattern and place, or -1
    least: Ints  # by pattern, as are the rest
    most: Ints
    or_empty: Ints
    by_distance: Ints  # whether each guest over or under is a violation. For a hard rule that gives a slope.
    held: Ints  # the first of a counter for each group
    constraints: Ints  # likewise


@inlined
def count(counts: GroupCounts, state: State, unit: int, place: int, sign: int) -> None:
    for i in span(counts.by_unit, unit):
        pattern = counts.by_unit.items[i]
        group = counts.group[pattern, place]
        if group < 0:
            continue
        add(state, counts.held[pattern] + group, sign * counts.heads[i])
        held, constraint = state.counters[counts.held[pattern] + group], counts.constraints[pattern] + group
        distance = max(counts.least[pattern] - held, held - counts.most[pattern], 0)
        if counts.or_empty[pattern] and (state.is_hard[constraint] or held == 0):
            distance = min(distance, held)
        set_violations(state, constraint, distance if counts.by_distance[pattern] else min(distance, 1))


def encode(encoding: Encoding) -> GroupCounts:
    found = [*encoding.take(GroupCount), *(_as_count(encoding, pattern) for pattern in encoding.take(AllowedSeats))]
    by_distance = [pattern.weight is None or pattern.each_guest for pattern in found]
    heads: list[dict[int, int]] = [{} for _ in encoding.units]
    group, constraints = np.full((len(found), encoding.unseated + 1), -1, np.int32), []
    seen: dict[int, int] = {}  # the patterns of one rule share their groups
    for number, pattern in enumerate(found):
        if (first := seen.setdefault(id(pattern.groups), number)) < number:
            group[number] = group[first]
        else:
            for position, seats in enumerate(pattern.groups.values()):
                group[number, flags([encoding.places.of(seats)], encoding.unseated + 1)[0]] = position
        for unit, own in encoding.heads(pattern.who).items():
            heads[unit][number] = own
        when_empty = 0 if pattern.or_empty else pattern.least if by_distance[number] else min(pattern.least, 1)
        constraints.append(encoding.constraints(pattern.weight, [when_empty] * len(pattern.groups)))
    return GroupCounts(
        by_unit=as_lists(heads),
        heads=values_of(heads),
        group=group,
        least=ints(pattern.least for pattern in found),
        most=ints(pattern.most for pattern in found),
        or_empty=ints(pattern.or_empty for pattern in found),
        by_distance=ints(by_distance),
        held=ints(encoding.counters([0] * len(pattern.groups)) for pattern in found),
        constraints=ints(constraints),
    )


def _as_count(encoding: Encoding, pattern: AllowedSeats) -> GroupCount:
    units = list(encoding.heads(pattern.who))
    others = encoding.unrolled.seats_of(encoding.round_of[units[0]] if units else 0) & ~pattern.seats
    if (places := encoding.places.of(others if (pattern.weight or 0) < 0 else pattern.seats)).bit_count() <= FEW_PLACES:
        for unit in units:
            encoding.allowed_places[unit] += members(places)
    elsewhere = {"elsewhere": others}
    return GroupCount(pattern.source, pattern.weight, pattern.who, "", elsewhere, 0, 0, each_guest=True)
