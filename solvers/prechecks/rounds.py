"""Simple reasons why a seating's rounds cannot all be seated."""

from collections.abc import Iterator

from seatwise.models.common.bits import members
from seatwise.models.seating import Seating
from seatwise.models.seating.problem import Round
from seatwise.models.seating.rounds import in_round, round_title
from seatwise.models.seating.rules import RoundsRule
from seatwise.solvers.prechecks.reason import Reason
from seatwise.solvers.prechecks.seating import seating_reasons


def rounds_reasons(problem: Seating) -> Iterator[Reason]:
    """Those of each round by itself, and then the counting arguments of the rules that span them."""
    if not problem.rounds:
        yield from seating_reasons(problem)
    distinct: dict[int, Round] = {}
    for each in problem.each_round:
        distinct.setdefault(id(each.seating), each)
    for name, seating, _ in distinct.values():
        for found in seating_reasons(seating):
            seats = tuple(in_round(name, seat) for seat in found.seats)
            yield Reason(f"in {round_title(name)}, {found.text}", found.guests, seats)
    for _, rule in problem.rules_in_force:
        if isinstance(rule, RoundsRule) and rule.hard:
            for shortage in rule.shortages(problem.attendance(rule)):
                yield Reason(shortage.reason, tuple(problem.roster.names[guest] for guest in members(shortage.guests)))
