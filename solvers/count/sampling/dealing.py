"""A search merges the guests whom no rule tells apart, and then seats them in order. A sample must not."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.solvers.lowering.interchangeability import guest_classes
from seatwise.solvers.lowering.patterns import patterns
from seatwise.solvers.lowering.viewpoint import name_seats


def dealer(problem: Problem, random: Random) -> Callable[[Any], Any]:
    """What shuffles the interchangeable guests of a plan over their seats. Other solutions pass unchanged."""
    if not isinstance(problem, Seating):
        return lambda solution: solution
    room, roster = problem.room, problem.roster
    kinds = guest_classes(patterns(problem, wishes=False), len(roster.names))
    # At open tables a shuffle would favour plans that spread copies out, so there copies stay put.
    kinds = [[g for g in kind if roster.copies[g] == 1 or not room.open_tables] for kind in kinds]

    def deal(plan: Mapping[str, str]) -> dict[str, str]:
        guest_at = {room.index[seat]: roster.index[name] for seat, name in plan.items()}
        held: dict[int, list[int]] = {}
        for seat, guest in guest_at.items():
            held.setdefault(guest, []).append(seat)
        for kind in kinds:
            seats = [seat for guest in kind for seat in held.get(guest, ())]
            guests = random.sample([guest_at[seat] for seat in seats], len(seats))
            guest_at.update(zip(seats, guests, strict=True))
        return name_seats(room, roster, guest_at)

    return deal
