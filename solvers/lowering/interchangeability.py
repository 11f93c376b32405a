"""Guests, and seats, that no pattern tells apart."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter

from seatwise.models.seating.room import Room
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.structure import Roles, Structure

Classes = list[list[int]]


def guest_classes(patterns: Sequence[Pattern], guests: int) -> Classes:
    """Classes of guests who can trade seats in any plan without changing any pattern's outcome."""
    return classes_by_roles(guests, (pattern.guest_roles() for pattern in patterns))


def seat_classes(patterns: Sequence[Pattern], room: Room) -> Classes:
    """Classes of seats whose guests can trade places without changing any pattern's outcome."""
    return classes_by_roles(len(room.seats), (structure.seat_roles(room) for structure in structures(patterns, room)))


def structures(patterns: Sequence[Pattern], room: Room) -> list[Structure]:
    """Each once."""
    return list(dict.fromkeys(structure for pattern in patterns for structure in pattern.seat_structure(room)))


def classes_by_roles(items: int, sources: Iterable[Roles]) -> Classes:
    """Items are in one class if each source gives them the same roles."""
    roles: dict[int, list[Hashable]] = defaultdict(list)
    for number, source in enumerate(map(list, sources)):
        if len(source) == items and len(set(dict(source).values())) == items:  # each has one role, and its own
            return [[item] for item in range(items)]
        for item, role in source:
            roles[item].append((number, role))
    return classes([frozenset(roles[item]) for item in range(items)])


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
