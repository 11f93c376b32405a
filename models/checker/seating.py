"""Checks a seating."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress, count
from operator import ne
from typing import Any

from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import as_text, fold, is_blank
from seatwise.models.common.garbage import uncollected
from seatwise.models.problem.solutions import Assignment
from seatwise.models.problem.verdict import Tally, Verdict, Violation
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules import PlanRule, RoundsRule

_SUGGESTIONS = 10  # each "did you mean" reads every name, which is too slow for a seating of another party


def check_seating(problem: Seating, solution: Any, partial: bool) -> Verdict:
    plan, violations = read_plan(problem, solution)
    roster = problem.roster
    seated = [0] * len(roster.names)
    for guest in plan.guest_at.values():
        seated[guest] += 1
    unseated: list[str] = []
    for guest in compress(count(), map(ne, seated, roster.copies)):
        name, copies = roster.names[guest], roster.copies[guest]
        if seated[guest] < copies:
            unseated += [name] * (copies - seated[guest])
        else:
            seats = plan.seat_names(members(plan.seats_of(1 << guest)))
            message = f"{name} has {len(seats)} seats ({listing(seats)}), but should have {copies}"
            violations.append(Violation("seated", message, seats, (name,)))
    if unseated and not partial:
        message = f"{listing(unseated)} {'has' if len(unseated) == 1 else 'have'} no seat"
        violations.append(Violation("unseated", message, guests=tuple(unseated), shortfall=True))

    unmet, tallies, score = list[Violation](), list[Tally](), 0
    for index, rule in problem.rules_in_force:
        if isinstance(rule, PlanRule):
            (violations if rule.hard else unmet).extend(it.of_rule(index) for it in rule.violations(plan))
            score += rule.score(plan) if rule.scores else 0
            if tally := rule.tally(plan):
                tallies.append(replace(tally, index=index))
    seats_in_order = sorted(plan.guest_at)
    read = Assignment.of(problem, zip(plan.seat_names(seats_in_order), plan.guest_names(seats_in_order), strict=True))
    found = tuple(violations), score if problem.scored else None, tuple(unmet), tuple(unseated), tuple(tallies)
    return judged_across(problem, Verdict(problem, read, not unseated, *found), {"": read})


def judged_across(problem: Seating, verdict: Verdict, plans: Mapping[str, Mapping[str, str]]) -> Verdict:
    """With what the rules that span rounds say of these plans, which have been read."""
    seats, guests = problem.room.index, problem.roster.index
    for index, rule in problem.rules_in_force:
        if not isinstance(rule, RoundsRule):
            continue
        attendance = problem.attendance(rule)
        seated = [{guests[name]: seats[seat] for seat, name in plans[each].items()} for each in attendance.rounds]
        with uncollected():
            judgement = rule.judge(attendance, seated)
        found = tuple(replace(violation, index=index) for violation in judgement.violations)
        if rule.hard:
            verdict = replace(verdict, violations=verdict.violations + found)
        else:
            score = (verdict.score or 0) - sum(wish.points for wish in found)
            verdict = replace(verdict, unmet=verdict.unmet + found, score=score)
        if judgement.tally:
            verdict = replace(verdict, tallies=(*verdict.tallies, replace(judgement.tally, index=index)))
    return verdict


def read_plan(problem: Seating, solution: Any) -> tuple[Plan, list[Violation]]:
    """The entries that name real seats and guests, and a violation for each of the others."""
    if not isinstance(solution, Mapping):
        raise InputError(f"a seating maps seats to guests' names, as in {{'A1': 'Ann'}}, not {quote(solution)}")
    room, roster = problem.room, problem.roster
    if _is_exact(solution, room, roster):
        seats, guests = map(room.index.__getitem__, solution), map(roster.index.__getitem__, solution.values())
        return Plan(room, roster, dict(zip(seats, guests, strict=True))), []
    guest_at: dict[int, int] = {}
    violations: list[Violation] = []
    own_name = roster.names_in_plan(solution.values())
    for key, value in solution.items():
        if is_blank(value):
            continue
        seat_name, name = as_text(key), own_name(as_text(value))
        if name in roster.absent:
            message = f"{name} is absent, but has {seat_name}; `repair` frees the seat"
            violations.append(Violation("absent", message, (seat_name,), (name,)))
            continue
        if len(violations) >= _SUGGESTIONS and (stranger := _stranger(problem, seat_name, name)):
            violations.append(Violation("unknown", stranger, (seat_name,), (name,)))
            continue
        try:
            seat, guest = room.seat(seat_name), roster.guest(name)
        except InputError as error:
            violations.append(Violation("unknown", error.cause, (seat_name,), (name,)))
            continue
        if seat in guest_at:
            both = (roster.names[guest_at[seat]], name)
            violations.append(Violation("seated", f"{listing(both)} are both on {seat_name}", (seat_name,), both))
        guest_at.setdefault(seat, guest)
    return Plan(room, roster, guest_at), violations


def _is_exact(solution: Mapping[Any, Any], room: Room, roster: Roster) -> bool:
    """Whether it is as a solver writes it: known seats, and guests who come, by their own names."""
    is_text = {*map(type, solution), *map(type, solution.values())} == {str}
    return is_text and room.index.keys() >= solution.keys() and roster.index.keys() >= set(solution.values())


def _stranger(problem: Seating, seat: str, name: str) -> str | None:
    if seat not in problem.room.index and fold(seat) not in map(fold, problem.room.seats):
        return f"unknown seat {quote(seat)}"
    return None if name in problem.roster.index else f"unknown guest {quote(name)}"
