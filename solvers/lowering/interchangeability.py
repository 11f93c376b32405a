"""Guests, and seats, that no pattern tells apart."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter

from seatwise.models.common.bits import mask_of, members
from seatwise.models.core import Relation
from seatwise.models.seating.room import Room, partition
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.structure import Related, Roles, Structure

Classes = list[list[int]]
SPARSE = 200  # a set with fewer than one item in so many is quicker to read member by member


def guest_classes(patterns: Sequence[Pattern], guests: int) -> Classes:
    """Classes of guests who can trade seats in any plan without changing any pattern's outcome."""
    return classes_by_roles(guests, (pattern.guest_roles() for pattern in patterns))


def seat_classes(patterns: Sequence[Pattern], room: Room) -> Classes:
    """Classes of seats whose guests can trade places without changing any pattern's outcome."""
    return classes_by_roles(len(room.seats), (structure.seat_roles(room) for structure in structures(patterns, room)))


def related_classes(room: Room, via: Via) -> tuple[tuple[int | None, ...], Relation | None]:
    """Each seat's class, if it has one, and the related pairs of classes; None if each is related just to itself."""
    masks = room.related(via)
    if (groups := partition(masks)) is not None:
        number = {seat: i for i, group in enumerate(groups) if group.bit_count() > 1 for seat in members(group)}
        return tuple(map(number.get, range(len(masks)))), None
    found = classes_by_roles(len(masks), [Related(via).seat_roles(room)])
    number = {seat: i for i, seats in enumerate(found) for seat in seats}
    pairs = {(number[seat], number[other]) for seat, mask in enumerate(masks) for other in members(mask)}
    return tuple(map(number.get, range(len(masks)))), Relation.of_sorted(sorted(pairs))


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
    class_of = {item: number for number, item in enumerate(representatives)}

    def project(mask: int) -> int:
        if mask.bit_count() * SPARSE < size:
            return mask_of(class_of[item] for item in members(mask) if item in class_of)
        return int("".join(pick(f"{mask:0{size}b}")), 2)

    return project
