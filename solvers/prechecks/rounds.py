"""Simple reasons why a seating's rounds cannot all be seated."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import reduce
from operator import and_

from seatwise.models.common.bits import blocks, mask_of, members
from seatwise.models.common.errors import counted, listing
from seatwise.models.seating import Seating
from seatwise.models.seating.problem import Round
from seatwise.models.seating.room import partition
from seatwise.models.seating.rounds import in_round, round_title
from seatwise.models.seating.rules import Meet, RoundsRule, Stay, Together
from seatwise.solvers.lowering.interchangeability import classes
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
            for forced in rule.forced_violations(problem.attendance(rule)):
                yield Reason(forced.reason, tuple(problem.roster.names[guest] for guest in members(forced.guests)))
    for number, rule in problem.rules_in_force:
        if isinstance(rule, Meet) and rule.hard and rule.max is not None:
            yield from _held_together(problem, number, rule)


def _held_together(problem: Seating, number: int, meet: Meet) -> Iterator[Reason]:
    """Another rule may make two guests meet in more rounds than this one allows."""
    if (tables := partition(problem.room.related(meet.via))) is None:
        return
    attendance, most, names = problem.attendance(meet), meet.bounds[1], problem.roster.names
    partners = meet.partners(attendance)

    def lie_within_tables(areas: Iterable[int]) -> bool:
        table_of = {seat: table for table in tables for seat in members(table)}
        return all(not area & ~table_of.get(area.bit_length() - 1, 0) for area in areas)

    for _, rule in problem.rules_in_force:
        if not rule.hard or not isinstance(rule, Together | Stay):
            continue
        own = problem.rounds_of(rule)
        shared = [present for name, present in zip(attendance.rounds, attendance.present, strict=True) if name in own]
        if len(shared) <= most:
            continue
        always, rounds = reduce(and_, shared), counted(len(shared), "round")
        if isinstance(rule, Together):
            if lie_within_tables(blocks(problem.room.select(None), problem.room.related(rule.via))):
                parties = (party & always for party in rule.parties(problem.roster))
                pairs = ((a, b) for it in parties for a in members(it) for b in members(it & partners.get(a, 0)))
                if pair := tuple(names[guest] for guest in next(pairs, ())):
                    mend = f"; give it `other: {rule.by}`" if rule.by else ""
                    text = (
                        f"{listing(pair)} must sit together in {rounds}, but rules[{number}] lets them meet in {most}"
                    )
                    yield Reason(text + mend, pair)
        elif lie_within_tables(_areas(problem.room.places(rule.per))):
            stayers = members(staying := rule.followed(problem.roster) & always)
            if len(stayers) > len(tables) and all(staying & ~partners.get(it, 0) == 1 << it for it in stayers):
                text = f"{len(stayers):,} guests stay at {counted(len(tables), 'table')}, so two would meet in {rounds}"
                yield Reason(text, tuple(names[guest] for guest in stayers))


def _areas(labels: Sequence[Hashable]) -> list[int]:
    return [mask_of(seats) for seats in classes(labels)]
