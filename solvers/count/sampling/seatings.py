"""What sampling must know of seatings. Other problems pass through."""

from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.seating import Seating
from seatwise.solvers.backends import as_backend
from seatwise.solvers.count.sampling.chain import Space
from seatwise.solvers.lowering import Lowered
from seatwise.solvers.lowering.interchangeability import guest_classes
from seatwise.solvers.lowering.patterns import patterns
from seatwise.solvers.lowering.viewpoint import name_seats
from seatwise.solvers.runtime.answers import Values
from seatwise.solvers.solve.attempt import verified


def quick_backend(problem: Problem) -> str:
    """For a first solution of a large problem, in less time than `auto` gives to its opening try."""
    return "anneal" if isinstance(problem, Seating) else "backtracker"


def space_of(problem: Problem, lowered: Lowered) -> Space:
    """With a variable for each seat, parties lie around tables, and an open table's order must be free to change."""
    if not (isinstance(problem, Seating) and lowered.by_seat):
        return Space(lowered.model)
    model, room = lowered.model, problem.unrolled.room
    if room.open_tables:
        model = Model(variables=model.variables, constraints=[c for c in model.constraints if c.source != "layout"])
    return Space(model, [table.seats for table in room.tables], room.open_tables)


def decoder(problem: Problem, lowered: Lowered, random: Random) -> Callable[[Values], Any]:
    """What turns the values of a lowered problem into a checked solution."""
    deal, solver = dealer(problem, random), as_backend("backtracker")
    dealing = Lowered(lowered.model, lambda values: deal(lowered.decode(values)))
    return lambda values: verified(problem, dealing, values[: len(lowered.model.variables)], solver).solution


def dealer(problem: Problem, random: Random) -> Callable[[Any], Any]:
    """What shuffles the interchangeable guests of a plan over their seats: a search seats them in order."""
    if not isinstance(problem, Seating):
        return lambda solution: solution
    unrolled = problem.unrolled
    room, roster = unrolled.room, unrolled.roster
    kinds = guest_classes(patterns(problem, wishes=False), len(roster.names))
    # At open tables a shuffle would favour plans that spread copies out, so there copies stay put.
    kinds = [[g for g in kind if roster.copies[g] == 1 or not room.open_tables] for kind in kinds]

    def deal(solution: Mapping[str, Any]) -> Any:
        guest_at = {room.index[seat]: roster.index[name] for seat, name in unrolled.plan_of(solution).items()}
        held: dict[int, list[int]] = {}
        for seat, guest in guest_at.items():
            held.setdefault(guest, []).append(seat)
        for kind in kinds:
            seats = [seat for guest in kind for seat in held.get(guest, ())]
            guests = random.sample([guest_at[seat] for seat in seats], len(seats))
            guest_at.update(zip(seats, guests, strict=True))
        return unrolled.solution_of(name_seats(room, roster, guest_at))

    return deal
