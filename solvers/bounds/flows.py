"""The best seating by points for single guests alone, as a flow of least cost. Its score bounds that of any plan."""

from typing import Any, NamedTuple

import numpy as np

from seatwise.models.seating import Seating
from seatwise.solvers.bounds.form import Flags, Ints
from seatwise.solvers.bounds.relaxation import flags
from seatwise.solvers.lowering.interchangeability import seat_classes
from seatwise.solvers.lowering.patterns import AllowedSeats, GroupCount, patterns, source_of
from seatwise.solvers.lowering.places import Places
from seatwise.solvers.lowering.viewpoint import name_seats
from seatwise.solvers.runtime.clock import current_clock

MOST_ARCS = 4_000_000


class Assigned(NamedTuple):
    bound: int
    solution: Any  # it may break the rules that the flow leaves out


def best_assignment(problem: Seating) -> Assigned | None:
    """The flow knows who may sit where, what that earns, and one quota on everyone. Other wishes count as granted."""
    unrolled, found = problem.unrolled, patterns(problem, wishes=True)
    room, roster = unrolled.room, unrolled.roster
    single = [pattern for pattern in found if isinstance(pattern, AllowedSeats)]
    hard_counts = (it for it in found if isinstance(it, GroupCount) and it.weight is None)
    quotas = [it for it in hard_counts if it.who == roster.select(None)][:1]
    places = Places(room, seat_classes([*single, *quotas], room))
    shape = guests, count = len(roster.names), len(places.seats)
    if not 0 < guests * count <= MOST_ARCS:
        return None
    points, barred = np.zeros(shape, np.int64), np.zeros(shape, bool)
    for pattern in single:
        elsewhere = np.ix_(flags([pattern.who], guests)[0], ~flags([places.of(pattern.seats)], count)[0])
        if pattern.weight is None:
            barred[elsewhere] = True
        else:
            points[elsewhere] -= pattern.weight
    if (heads := _flow(points, barred, roster.copies, places, quotas)) is None:
        return None
    seats = list(map(iter, places.seats))
    guest_at = {
        next(seats[place]): guest for guest, place in np.argwhere(heads).tolist() for _ in range(heads[guest, place])
    }
    left_out = {pattern.source for pattern in found if not isinstance(pattern, AllowedSeats)}
    granted = sum(most for index, (_, most) in enumerate(problem.score_bounds) if source_of(index) in left_out)
    return Assigned(int((points * heads).sum()) + granted, unrolled.solution_of(name_seats(room, roster, guest_at)))


def _flow(points: Ints, barred: Flags, copies: list[int], places: Places, quotas: list[GroupCount]) -> Ints | None:
    """By guest and place, how many sit there. Guests flow to places, on to their groups, and on to a sink."""
    with current_clock().paused():
        from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

    guests, count = points.shape
    flow, sink, (tails, ends) = SimpleMinCostFlow(), guests + count, np.nonzero(~barred)
    arcs = flow.add_arcs_with_capacity_and_unit_cost(
        tails, guests + ends, np.array(copies)[tails], -points[tails, ends]
    )
    supplies, onward = [*copies, *[0] * count, -sum(copies)], np.full(count, sink)
    for quota in quotas:
        least = 0 if quota.or_empty else quota.least  # a group keeps so many for itself
        for group in quota.groups.values():
            onward[flags([places.of(group)], count)[0]] = len(supplies)
            flow.add_arc_with_capacity_and_unit_cost(len(supplies), sink, quota.most - least, 0)
            supplies.append(-least)
            supplies[sink] += least
    sizes = np.array(list(map(len, places.seats)))
    flow.add_arcs_with_capacity_and_unit_cost(guests + np.arange(count), onward, sizes, np.zeros_like(sizes))
    flow.set_nodes_supplies(np.arange(len(supplies)), np.array(supplies))
    if flow.solve() != flow.OPTIMAL:
        return None
    heads = np.zeros_like(points)
    heads[tails, ends] = flow.flows(arcs)
    return heads
