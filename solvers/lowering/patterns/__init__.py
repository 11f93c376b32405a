"""Every rule as one of a few patterns. The viewpoints, the prechecks and the annealer know these, not the rules."""

from collections.abc import Iterator
from itertools import pairwise
from operator import and_, or_
from typing import assert_never

from seatwise.models.common.bits import mask_of
from seatwise.models.seating import Seating, rules
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.others import both_ways, by_set
from seatwise.solvers.lowering.pattern import Pattern, headcount
from seatwise.solvers.lowering.patterns.allowed_seats import AllowedSeats, InRound
from seatwise.solvers.lowering.patterns.connected_group import ConnectedGroup
from seatwise.solvers.lowering.patterns.even_spread import EvenSpread
from seatwise.solvers.lowering.patterns.forbidden_pairs import ForbiddenPairs
from seatwise.solvers.lowering.patterns.formula import OwnFormula
from seatwise.solvers.lowering.patterns.group_count import GroupCount
from seatwise.solvers.lowering.patterns.meetings import Meetings
from seatwise.solvers.lowering.patterns.neighbour_count import NeighbourCount
from seatwise.solvers.lowering.patterns.pair_scores import PairScores
from seatwise.solvers.lowering.patterns.rising_order import RisingOrder
from seatwise.solvers.lowering.patterns.rounds import of_rounds_rule
from seatwise.solvers.lowering.structure import Arcs, Shift

__all__ = [
    "AllowedSeats",
    "ConnectedGroup",
    "EvenSpread",
    "ForbiddenPairs",
    "GroupCount",
    "InRound",
    "Meetings",
    "NeighbourCount",
    "OwnFormula",
    "PairScores",
    "RisingOrder",
    "highest_score",
    "most_points",
    "patterns",
    "source_of",
]


def patterns(problem: Seating, *, wishes: bool) -> list[Pattern]:
    """The patterns of the hard rules, and of the others too if `wishes`. They are about `problem.unrolled`."""
    found = list(_in_each_round(problem, wishes)) if problem.rounds else []
    for index, rule in problem.rules_in_force:
        if isinstance(rule, rules.OfRounds):
            if wishes or rule.hard:
                found += of_rounds_rule(rule, source_of(index), problem.attendance(rule), problem.unrolled)
        elif not problem.rounds:
            found += _wanted(rule, index, problem, wishes)
    return found


def _in_each_round(problem: Seating, wishes: bool) -> Iterator[Pattern]:
    unrolled, guests = problem.unrolled, 0
    of_seating: dict[int, list[Pattern]] = {}  # like rounds share one
    for number, (_, seating, numbers) in enumerate(problem.each_round):
        if id(seating) not in of_seating:
            own = ((rule, numbers[i]) for i, rule in seating.rules_in_force if isinstance(rule, rules.OfOnePlan))
            of_seating[id(seating)] = [found for rule, i in own for found in _wanted(rule, i, seating, wishes)]
        shift = Shift(guests, number * len(seating.room.seats), len(unrolled.roster.names), len(unrolled.room.seats))
        yield InRound("rounds", None, seating.roster.select(None) << guests, unrolled.seats_of(number))
        yield from (pattern.shifted(shift) for pattern in of_seating[id(seating)])
        guests += len(seating.guests)


def _wanted(rule: rules.OfOnePlan, index: int, seating: Seating, wishes: bool) -> Iterator[Pattern]:
    found = _of_rule(rule, source_of(index), seating.room, seating.roster) if wishes or rule.hard else ()
    return (pattern for pattern in found if wishes or pattern.weight is None)


def most_points(problem: Seating) -> tuple[int, ...]:
    """For each rule, the most that it says it can add to the score of a plan that seats everyone."""
    return tuple(most for _, most in problem.score_bounds)


def highest_score(problem: Seating) -> int:
    return sum(most_points(problem))


def source_of(rule: int) -> str:
    return f"rules[{rule}]"


def _of_rule(rule: rules.OfOnePlan, source: str, room: Room, roster: Roster) -> Iterator[Pattern]:
    match rule:
        case rules.Share():
            yield ForbiddenPairs(source, rule.weight, rule.via, _foes_by_traits(roster, rule.traits, *rule.bounds))
        case rules.Differ():
            yield ForbiddenPairs(source, rule.weight, rule.via, _foes_by_traits(roster, rule.traits, 0, 0))
        case rules.Apart():
            yield from _of_apart(rule, source, room, roster)
        case rules.Allowed():
            foes = dict.fromkeys(range(len(roster.names)), roster.select(None))
            for a, b in roster.pairs(rule.pairs):
                foes[roster.index[a]] &= ~(1 << roster.index[b])
                foes[roster.index[b]] &= ~(1 << roster.index[a])
            yield ForbiddenPairs(source, rule.weight, rule.via, foes)
        case rules.Affinity():
            points = {(roster.index[a], roster.index[b]): points for a, b, points in roster.pairs(rule.pairs) if points}
            yield PairScores(source, 1, rule.via, points)
        case rules.Place() if rule.fixture:
            yield from _by_distance(rule, source, room, roster)
        case rules.Place():
            for seats, who in by_set(rule.permitted(room, roster)).items():
                yield AllowedSeats(source, rule.weight, who, seats)
        case rules.Quota():
            terms = rule.group_noun, rule.groups(room), *rule.bounds, rule.or_empty, rule.each == "guest"
            yield from (GroupCount(source, rule.weight, cohort, *terms) for cohort in rule.cohorts(roster).values())
        case rules.Balance():
            cohorts, margins = tuple(rule.cohorts(roster).values()), tuple(rule.means(roster).margins())
            covers_room = sum((groups := rule.groups(room)).values()) == room.select(None)
            yield EvenSpread(source, rule.weight, rule.group_noun, groups, cohorts, margins, covers_room)
        case rules.Order():
            if len(tiers := rule.tiers(roster)) > 1:
                yield RisingOrder(source, rule.weight, tuple(map(tuple, tiers)))
        case rules.Near():
            via = Arcs(tuple(room.directed(rule.via))) if "behind" in rule.via else rule.via
            for others, who in by_set(rule.counted(roster)).items():
                yield NeighbourCount(source, rule.weight, via, who, others, *rule.bounds)
        case rules.Together():
            parties = (party for party in rule.parties(roster) if headcount(party, roster) > 1)
            yield from (ConnectedGroup(source, rule.weight, rule.via, party) for party in parties)
        case rules.Choice():
            yield from _of_choice(rule, source, room, roster)
        case rules.Require():
            yield OwnFormula.required(source, rule.weight, rule.formula(room, roster), room)
        case rules.Reward():
            yield OwnFormula.of(source, 1, rule.formula(room, roster), room)
        case _:
            assert_never(rule)


def _by_distance(rule: rules.Place, source: str, room: Room, roster: Roster) -> Iterator[Pattern]:
    """A wish for each distance that some seat has: to stay inside it. The steps add up to a seat's own distance."""
    metres, inside = rule.metres(room), 0
    per_metre = (rule.weight or 0) * (1 if rule.toward else -1)
    for nearer, farther in pairwise(sorted({0, *metres})):
        inside |= mask_of(seat for seat, own in enumerate(metres) if own == nearer)
        yield AllowedSeats(source, per_metre * (farther - nearer), roster.select(rule.who), inside)


def _of_choice(rule: rules.Choice, source: str, room: Room, roster: Roster) -> Iterator[Pattern]:
    options = rule.options(room, roster)
    if rule.required:
        for seats, who in by_set({guest: sum(own) for guest, own in options.items()}).items():
            yield AllowedSeats(source, None, who, seats)
    for rank, points in enumerate(rule.by_rank):
        for seats, who in by_set({guest: own[rank] for guest, own in options.items()}).items():
            if points and seats:
                yield AllowedSeats(source, -points, who, room.select(None) & ~seats)


def _of_apart(rule: rules.Apart, source: str, room: Room, roster: Roster) -> Iterator[Pattern]:
    avoided = rule.avoided(room, roster)
    avoiders, foes = by_set(avoided), both_ways(avoided)
    if "behind" not in rule.via or foes == avoided:  # if all avoid each other, it is all one who is in front
        yield ForbiddenPairs(source, rule.weight, rule.via, foes)
        return
    mutual = tuple(relation for relation in rule.via if relation != "behind")
    if mutual:
        yield ForbiddenPairs(source, rule.weight, mutual, foes)
    # A seat is behind at most one other, so a violation for each guest is one for each pair of seats.
    one_way = Arcs(tuple(a & ~b for a, b in zip(room.directed(rule.via), room.related(mutual), strict=True)))
    yield from (NeighbourCount(source, rule.weight, one_way, who, them, 0, 0) for them, who in avoiders.items() if them)


def _foes_by_traits(roster: Roster, named: tuple[str, ...] | None, least: int, most: int) -> dict[int, int]:
    """For each guest, those who have too few or too many of the traits in common with them."""
    traits = roster.traits(named)
    everyone = roster.select(None)
    least, too_many = min(least, len(traits) + 1), most + 1 if most < len(traits) else 0
    levels, guests = range(max(least, too_many), 0, -1), len(roster.names)
    sharing = [[everyone] * guests] + [[0] * guests] * len(levels)  # [k][guest]: those with k or more traits in common
    for trait in traits:
        alike = [0] * guests
        for holders in roster.holders[trait].values():
            mask = mask_of(holders)
            for guest in holders:
                alike[guest] |= mask
        for k in levels:
            sharing[k] = list(map(or_, sharing[k], map(and_, sharing[k - 1], alike) if k > 1 else alike))
    foes = map(everyone.__xor__, sharing[least])
    return dict(enumerate(map(or_, foes, sharing[too_many]) if too_many else foes))
