"""Guests, and seats, that no pattern tells apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from operator import itemgetter

from seatwise.models.common.bits import members
from seatwise.models.seating.room import Masks, Room
from seatwise.solvers.lowering.patterns import (
    AllowedSeats,
    ConnectedGroup,
    ForbiddenPairs,
    GroupCount,
    NeighbourCount,
    PairScores,
    Pattern,
)

Classes = list[list[int]]


def guest_classes(patterns: Sequence[Pattern], guests: int) -> Classes:
    """Classes of guests who can trade seats in any plan without changing any pattern's outcome."""
    roles: list[list[Hashable]] = [[] for _ in range(guests)]
    for number, pattern in enumerate(patterns):
        if isinstance(pattern, ForbiddenPairs):
            for guest, foes in pattern.foes.items():
                roles[guest].append((number, foes))
        elif isinstance(pattern, PairScores):
            for (a, b), points in pattern.points.items():
                roles[a].append((number, b, points))
                roles[b].append((number, a, points))
        else:
            for guest in members(pattern.who):
                roles[guest].append(number)
            for guest in members(pattern.others) if isinstance(pattern, NeighbourCount) else ():
                roles[guest].append((number, "other"))
    return classes([frozenset(role) for role in roles])


def seat_classes(patterns: Sequence[Pattern], room: Room) -> Classes:
    """Classes of seats whose guests can trade places without changing any pattern's outcome."""
    roles: list[list[Hashable]] = [[] for _ in room.seats]
    connecting = {p.via for p in patterns if isinstance(p, ConnectedGroup)}
    for via in connecting | {p.via for p in patterns if isinstance(p, ForbiddenPairs | PairScores | NeighbourCount)}:
        related = room.related(via)
        closed = [mask | 1 << seat for seat, mask in enumerate(related)]
        alike = Counter(closed)
        for seat, role in enumerate(roles):
            # Twins are all related to each other, or none are; but unrelated seats are separate blocks.
            in_clique = alike[closed[seat]] > 1 or via in connecting
            role.append((True, closed[seat]) if in_clique else (False, related[seat]))
    for number, seats in enumerate(named_seat_sets(patterns)):
        for seat in members(seats):
            roles[seat].append(number)
    return classes([tuple(role) for role in roles])


def named_seat_sets(patterns: Sequence[Pattern]) -> set[int]:
    confined = {p.seats for p in patterns if isinstance(p, AllowedSeats)}
    return confined | {group for p in patterns if isinstance(p, GroupCount) for group in p.groups}


def partition(related: Masks) -> list[int] | None:
    """The groups of a relation like 'at the same table', or None if it is not transitive."""
    groups = Counter(mask | 1 << seat for seat, mask in enumerate(related))
    return list(groups) if all(group.bit_count() == size for group, size in groups.items()) else None


def classes(roles: Sequence[Hashable]) -> Classes:
    found = defaultdict(list)
    for number, role in enumerate(roles):
        found[role].append(number)
    return list(found.values())


def projection(representatives: Sequence[int], size: int) -> Callable[[int], int]:
    """Turns a set of items into the set of the classes whose representative it holds."""
    if list(representatives) == list(range(size)):
        return lambda mask: mask
    pick = itemgetter(*(size - 1 - item for item in reversed(representatives)))
    return lambda mask: int("".join(pick(f"{mask:0{size}b}")), 2)
