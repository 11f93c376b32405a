"""Counting arguments. Given whom it is about, each works out its numbers from the problem, and holds or does not."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from seatwise.models.common.bits import blocks, clique_partition, mask_of, members
from seatwise.models.common.errors import counted, listing
from seatwise.models.seating import Seating
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.pattern import headcount
from seatwise.solvers.lowering.patterns import AllowedSeats, ConnectedGroup, ForbiddenPairs, GroupCount, patterns


class Shortage(NamedTuple):
    groups: Sequence[int]  # of seats: those that were counted
    statement: str


class Crowd:
    """Some guests of a seating, and its hard rules."""

    def __init__(self, problem: Seating, names: Iterable[str]) -> None:
        self.room, self.roster = problem.room, problem.roster
        self.who = mask_of(self.roster.index[name] for name in names)
        self.patterns = patterns(problem, wishes=False)
        self.heads = headcount(self.who, self.roster)

    def __str__(self) -> str:
        return f"{counted(self.heads, 'guest')} ({listing(self.roster.names[guest] for guest in members(self.who))})"

    @cached_property
    def foes(self) -> dict[Via, dict[int, int]]:
        found: dict[Via, dict[int, int]] = defaultdict(lambda: dict.fromkeys(members(self.who), 0))
        for pattern in self.patterns:
            if isinstance(pattern, ForbiddenPairs):
                for guest in members(self.who):
                    found[pattern.via][guest] |= pattern.foes.get(guest, 0)
        return found

    def only(self, seats: int) -> str:
        names = listing(self.room.seats[seat] for seat in members(seats))
        return f"only {counted(seats.bit_count(), 'seat')} ({names})" if seats else "no seat"


def too_few_seats(crowd: Crowd) -> Iterator[Shortage]:
    permitted = dict.fromkeys(members(crowd.who), crowd.room.select(None))
    for pattern in crowd.patterns:
        if isinstance(pattern, AllowedSeats):
            for guest in members(pattern.who & crowd.who):
                permitted[guest] &= pattern.seats
    seats = reduce(or_, permitted.values())
    if crowd.heads > seats.bit_count():
        yield Shortage([seats], f"for {crowd}, the room and its rules leave {crowd.only(seats)}")


def too_few_neighbours(crowd: Crowd) -> Iterator[Shortage]:
    """Each seat next to a guest's holds someone who may sit there, or stays empty."""
    roster, everyone = crowd.roster, crowd.roster.select(None)
    spare = max(0, len(crowd.room.seats) - roster.headcount)
    for via, foes in crowd.foes.items():
        friends = max(headcount(everyone & ~own, roster) - (not own >> guest & 1) for guest, own in foes.items())
        related = crowd.room.related(via)
        seats = mask_of(seat for seat, others in enumerate(related) if others.bit_count() <= friends + spare)
        if crowd.heads > seats.bit_count():
            premise = f"none of {crowd} may sit near more than {friends} others, with {counted(spare, 'seat')} empty"
            yield Shortage([seats], f"{premise}, and the room has {crowd.only(seats)} with so few neighbours")


def too_few_blocks(crowd: Crowd) -> Iterator[Shortage]:
    """A party lies within one connected part of the room, and a part of c seats holds c // k parties of k or more."""
    by_rule: dict[tuple[str, Via], list[int]] = defaultdict(list)
    for pattern in crowd.patterns:
        if isinstance(pattern, ConnectedGroup) and not pattern.who & ~crowd.who:
            by_rule[pattern.source, pattern.via].append(pattern.who)
    for (source, via), parties in by_rule.items():
        size = min(headcount(party, crowd.roster) for party in parties)
        parts = blocks(crowd.room.select(None), crowd.room.related(via))
        fit = sum(part.bit_count() // size for part in parts)
        if len(parties) > fit and sum(parties) == reduce(or_, parties):  # parties that overlap share seats
            need = f"by {source}, {crowd} must sit as {counted(len(parties), 'block')} of {size} or more"
            room = f"{counted(len(parts), 'part')} of at most {counted(max(map(int.bit_count, parts)), 'seat')}"
            yield Shortage(parts, f"{need}, and the room, in {room}, holds {fit or 'none'} such")


def too_few_apart(crowd: Crowd) -> Iterator[Shortage]:
    """Seats that are all related to each other take only one of some guests who must all sit apart."""
    for via, foes in crowd.foes.items():
        if not any(crowd.who & ~own & ~(1 << guest) for guest, own in foes.items()):
            heads = sum(crowd.roster.copies[guest] if own >> guest & 1 else 1 for guest, own in foes.items())
            cliques = clique_partition(crowd.room.related(via))
            if heads > len(cliques):
                room = f"the seats form {counted(len(cliques), 'group')} that can each take only one"
                yield Shortage(cliques, f"of {crowd}, {heads} must all sit apart, and {room}")


def beyond_a_quota(crowd: Crowd) -> Iterator[Shortage]:
    for quota in crowd.patterns:
        if isinstance(quota, GroupCount) and quota.who == crowd.who:
            groups = list(quota.groups.values())
            fit = len(crowd.room.seats) - sum(max(0, group.bit_count() - quota.most) for group in groups)
            each = f"by {quota.source}, each of {counted(len(groups), 'group')}"
            needed = 0 if quota.or_empty else quota.least * len(groups)
            if crowd.heads > fit:
                yield Shortage(groups, f"{each} takes at most {quota.most} of {crowd}, which leaves room for {fit}")
            if crowd.heads < needed:
                yield Shortage(groups, f"{each} needs {quota.least} of {crowd}, which takes {needed}")


# By the names that witnesses store.
ARGUMENTS: dict[str, Callable[[Crowd], Iterator[Shortage]]] = {
    "seats": too_few_seats,
    "blocks": too_few_blocks,
    "apart": too_few_apart,
    "quota": beyond_a_quota,
    "neighbours": too_few_neighbours,
}
