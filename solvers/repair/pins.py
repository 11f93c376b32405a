"""Pins: the parts of an old solution that a repair may not move."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from seatwise.models.checker import check
from seatwise.models.checker.rounds import plans_by_round
from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, listing, quote, unknown, within
from seatwise.models.common.fields import as_integer, as_text, is_list
from seatwise.models.core import Model
from seatwise.models.problem.base import Problem
from seatwise.models.problem.solutions import pins_of, with_pins
from seatwise.models.queens import Queens
from seatwise.models.seating import Seating
from seatwise.models.seating.rounds import find_round, in_round, round_named, round_title
from seatwise.solvers.advice.results import Repair
from seatwise.solvers.advice.starts import Start, entries
from seatwise.solvers.advice.variants import holding, holds_of, spot


def around_pins(
    repair: Callable[[Problem], Repair], problem: Problem, old: Any, pinned: Iterable[Any] | None
) -> Repair:
    """Repair the problem with each pin as a hard rule. A pin whose guest or seat is gone holds nothing."""
    with within("pinned"):
        keys = pins_of(old) if pinned is None else _keys(problem, pinned)
    placed = entries(check(problem, old, partial=True).solution) if keys else {}
    if not (held := {key: value for key, value in placed.items() if key in keys}):
        return repair(problem)
    if isinstance(problem, Queens) and (blocked := [row for row, _ in held.items() & set(problem.blocked)]):
        raise InputError(f"the queen of row {min(blocked)} is pinned to a blocked square; unpin her")
    found = repair(_with_rules(problem, held) if isinstance(problem, Seating) else _with_values(problem, held))
    if found.solution is None:
        what = "what is pinned or has passed" if getattr(problem, "rounds", ()) else "what is pinned"
        reason = f"no solution keeps {what} ({listing(held)}); unpin some, or ask `explain` if there is any"
        return replace(found, problem=problem, reason=reason if found.status == "impossible" else found.reason)
    if isinstance(problem, Seating):
        found = _on_own_seats(problem, found, held)
    verdict = check(problem, found.solution)
    assert verdict.ok and held.items() <= entries(verdict.solution).items()
    return replace(found, problem=problem, solution=with_pins(verdict.solution, held), unmet=verdict.unmet)


def _keys(problem: Problem, pinned: Iterable[Any]) -> frozenset[Any]:
    if not is_list(pinned):
        raise InputError(f"expected a list of seats, rows or variables, not {quote(pinned)}")
    if isinstance(problem, Seating):
        return frozenset(seat for typed in pinned for seat in _seats_meant(problem, as_text(typed)))
    keys = frozenset(map(as_text if isinstance(problem, Model) else as_integer, pinned))
    if isinstance(problem, Model) and (strays := keys.difference(problem.position)):
        raise unknown("variable", min(map(str, strays)), problem.position)
    return keys


def _seats_meant(problem: Seating, typed: str) -> list[str]:
    """A round stands for all its seats."""
    if name := find_round(problem.rounds, typed):
        return [in_round(name, seat) for seat in problem.room.seats]
    return [problem.unrolled.room.seats[problem.unrolled.room.seat(typed)]]


def up_to(problem: Problem, old: Any, after: str | int) -> list[str]:
    """The rounds that have passed. Nobody can be added to them, or taken out, so they must be right as they are."""
    rounds = problem.rounds if isinstance(problem, Seating) else ()
    with within("after"):
        passed = rounds[: rounds.index(round_named(rounds, as_text(after))) + 1]
        assert isinstance(problem, Seating)
        plans, _ = plans_by_round(problem, old)
        for name in passed:
            if not (verdict := check(problem.round(name), plans[name])):
                mend = "say who missed or left which rounds under `absent`, and give a new rule `rounds` of its own"
                raise InputError(f"{round_title(name)} has passed, but in it {verdict.violations[0]}; {mend}")
        so_far = check(problem, {name: plans[name] for name in passed}, partial=True)
        if fault := next((violation for violation in so_far.violations if not violation.shortfall), None):
            mend = "make that rule a wish; or list the plans that have passed under `earlier`, in place of their rounds"
            raise InputError(f"the rounds that have passed break a rule: {fault}; {mend}")
    return list(passed)


def _with_values(problem: Problem, held: dict[Any, int]) -> Problem:
    return Start.of(problem, held).variant({})[0]


def _with_rules(problem: Seating, held: Mapping[str, str]) -> Seating:
    room, roster = problem.unrolled.room, problem.unrolled.roster
    seats_of = defaultdict(list)
    for seat, name in problem.unrolled.plan_of(held).items():
        seats_of[roster.index[name]].append(room.index[seat])
    return holding(problem, (hold for guest, seats in seats_of.items() for hold in holds_of(room, guest, seats)))


def _on_own_seats(problem: Seating, found: Repair, held: Mapping[str, str]) -> Repair:
    """A rule cannot tell an open table's seats apart, so there the pinned are given their own afterwards."""
    room, plan = problem.unrolled.room, entries(found.solution)
    renamed: dict[Any, str] = {}  # seats of the plan, as they are to be
    for table in {spot(room, room.index[seat]) for seat in held}:
        seats = [room.seats[seat] for seat in members(table)]
        others = list(seats)
        for seat in filter(held.__contains__, seats):
            others.remove(taken := next(other for other in others if plan.get(other) == held[seat]))
            renamed[taken] = seat
        renamed |= zip(others, (seat for seat in seats if seat not in held), strict=True)
    moves = tuple(replace(move, new=renamed.get(move.new, move.new)) for move in found.moves)
    return replace(found, solution={renamed.get(seat, seat): name for seat, name in plan.items()}, moves=moves)
