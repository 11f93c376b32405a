"""Checks the plans of several rounds: each by itself, and then the rules that span them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from seatwise.models.checker.seating import check_seating, judged_across
from seatwise.models.common.errors import InputError, quote, unknown, within
from seatwise.models.common.fields import as_text, is_blank
from seatwise.models.problem.solutions import Assignment
from seatwise.models.problem.verdict import Tally, Verdict, Violation
from seatwise.models.seating import Seating
from seatwise.models.seating.problem import Round
from seatwise.models.seating.rounds import find_round, in_round, round_title, split_round


def check_rounds(problem: Seating, solution: Any, partial: bool) -> Verdict:
    plans, violations = plans_by_round(problem, solution)
    read, unmet, tallies = {}, list[Violation](), list[Tally]()
    unseated, score = list[str](), 0
    for each in problem.each_round:
        with within(each.name):
            verdict = check_seating(each.seating, plans[each.name], partial)
        read[each.name], score = verdict.solution, score + (verdict.score or 0)
        unseated += verdict.unseated
        violations += (_of_round(each, violation) for violation in verdict.violations)
        unmet += (_of_round(each, wish) for wish in verdict.unmet)
        for tally in verdict.tallies:
            tallies.append(
                replace(tally, message=f"{round_title(each.name)}: {tally}", index=each.numbers[tally.index])
            )
    own = Verdict(
        problem,
        Assignment.of(problem, read),
        not unseated,
        tuple(violations),
        score if problem.scored else None,
        tuple(unmet),
        tuple(unseated),
        tuple(tallies),
    )
    return judged_across(problem, own, read)


def plans_by_round(problem: Seating, solution: Any) -> tuple[dict[str, dict[Any, Any]], list[Violation]]:
    """From plans under their rounds, or seats such as Main/T1.3. Each round that the problem lacks is a violation."""
    plans: dict[str, dict[Any, Any]] = {name: {} for name in problem.rounds}
    strays = []
    for key, value in solution.items() if isinstance(solution, Mapping) else [("", solution)]:
        if isinstance(value, Mapping):
            if name := find_round(problem.rounds, as_text(key)):
                plans[name].update(value)
            else:
                strays.append(Violation("unknown", unknown("round", as_text(key), problem.rounds).cause))
        elif key and (found := split_round(problem.rounds, as_text(key))):
            plans[found[0]][found[1]] = value
        elif not key or not is_blank(value):
            example = f"{{{problem.rounds[0]!r}: {{{problem.room.seats[0]!r}: 'Ann'}}}}"
            raise InputError(f"this problem has rounds, so give each its plan, as in {example}, not {quote(solution)}")
    return plans, strays


def _of_round(each: Round, violation: Violation) -> Violation:
    return replace(
        violation,
        message=f"{round_title(each.name)}: {violation}",
        seats=tuple(in_round(each.name, seat) for seat in violation.seats),
        index=None if violation.index is None else each.numbers[violation.index],
    )
