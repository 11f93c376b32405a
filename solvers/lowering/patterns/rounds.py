"""The patterns of the rules that span rounds. Guests and seats are numbered as in the unrolled seating."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import assert_never

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.fields import fold
from seatwise.models.seating import rules
from seatwise.models.seating.rounds import Attendance
from seatwise.models.seating.unrolled import Unrolled, staying
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.patterns.connected_group import ConnectedGroup
from seatwise.solvers.lowering.patterns.forbidden_pairs import ForbiddenPairs
from seatwise.solvers.lowering.patterns.group_count import GroupCount
from seatwise.solvers.lowering.patterns.meetings import Meetings

Heads = Mapping[int, Mapping[int, int]]  # those of `Unrolled`, by the position of each round that a rule counts


def of_rounds_rule(rule: rules.OfRounds, source: str, attendance: Attendance, unrolled: Unrolled) -> Iterator[Pattern]:
    heads = {number: unrolled.heads[number] for number in map(unrolled.rounds.index, attendance.rounds)}
    match rule:
        case rules.Meet():
            yield _of_meet(rule, source, attendance, heads)
        case rules.Visit():
            yield from _of_visit(rule, source, attendance, heads)
        case rules.Stay():
            via, by_round = (staying(rule.per and fold(rule.per)),), list(heads.values())
            for guest, *pair in rule.steps(attendance):
                yield ConnectedGroup(source, rule.weight, via, mask_of(by_round[number][guest] for number in pair))
        case _:
            assert_never(rule)


def _of_meet(rule: rules.Meet, source: str, attendance: Attendance, heads: Heads) -> Pattern:
    partners, (least, most) = rule.partners(attendance), rule.bounds
    earlier = {pair: min(times, most) for pair, times in rule.earlier_meetings(attendance, partners).items()}
    if least or attendance.rounds[0]:
        return Meetings(source, rule.weight, rule.via, partners, heads, earlier, least, most)
    # Without rounds, it only separates those who have met often enough.
    foes = defaultdict(int, {} if most else partners)
    for (a, b), times in earlier.items():
        if times == most:
            foes[a] |= 1 << b
            foes[b] |= 1 << a
    return ForbiddenPairs(source, rule.weight, rule.via, dict(sorted(foes.items())))


def _of_visit(rule: rules.Visit, source: str, attendance: Attendance, heads: Heads) -> Iterator[Pattern]:
    """A guest's visits to a group are the number of their own repeats that it holds, over all rounds."""
    size, (least, most) = len(attendance.room.seats), rule.bounds
    groups = {
        name: sum(seats << size * number for number in heads) for name, seats in rule.groups(attendance.room).items()
    }
    earlier = rule.earlier_visits(attendance)
    for guest in members(rule.visitors(attendance)):
        who, by_visits = mask_of(own[guest] for own in heads.values() if guest in own), {0: groups}
        if earlier[guest]:
            by_visits = defaultdict(dict)
            for name, seats in groups.items():
                by_visits[min(earlier[guest][name], most)][name] = seats
        for done, some in by_visits.items():
            bounds = max(0, least - done), most - done
            yield GroupCount(source, rule.weight, who, rule.group_noun, some, *bounds, each_guest=True)
