"""Which seats of a room a selector names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial, reduce
from operator import or_
from typing import TYPE_CHECKING

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import fold
from seatwise.models.seating.columns import Column, Positions
from seatwise.models.seating.numerals import number
from seatwise.models.seating.selectors import Criterion, Selector, Wanted

if TYPE_CHECKING:
    from seatwise.models.seating.room import Room

_RANKED = ("row", "column", "table")
_OWN_NAME = ("seat", "name")


def select_seats(room: "Room", selector: Selector | None) -> int:
    chosen = (1 << len(room.seats)) - 1
    if selector is None:
        return chosen
    if not isinstance(selector, Mapping):
        return _named(room, selector)
    for attribute, wanted in selector.items():
        chosen &= (_at_distance if fold(attribute) in room.fixtures else _having)(room, fold(attribute), wanted)
    if not chosen:
        raise InputError("no seat has all of these attributes; loosen the selector")
    return chosen


def seats_by_value(room: "Room", attribute: str, values: Iterable[str]) -> dict[str, int]:
    """For each value, the seats that a selector would find by it, if any: table 1 is T1."""
    column = _column(room, fold(attribute))
    return {v: mask_of(seat for same in column.spellings(v) for seat in column.holders[same]) for v in values}


def _named(room: "Room", names: Sequence[str]) -> int:
    return mask_of(_seat(room, name) for name in names)


def _seat(room: "Room", name: str) -> int:
    try:
        return room.seat(name)
    except InputError:
        for attribute in room.attributes:
            column = _column(room, attribute)
            for value in room.having(attribute):
                rank = column.numbers.get(fold(value), value) if isinstance(column, Positions) else value
                if fold(name) in map(fold, (value, f"{attribute} {value}", f"{attribute} {rank}")):
                    mend = f"for all of that {attribute}, write {{{attribute}: {value}}}"
                    raise InputError(f"unknown seat {quote(name)}; {mend}") from None
        raise


def _having(room: "Room", attribute: str, wanted: Wanted) -> int:
    if attribute in _OWN_NAME and attribute not in room.traits:
        column = Column(attribute, {fold(name): [seat] for name, seat in room.index.items()}, len(room.seats))
        find = partial(_named, room)
    else:
        groups = room.having(attribute)
        if not isinstance(wanted, Criterion) and all(value in groups for value in wanted):
            return reduce(or_, (groups[value] for value in wanted), 0)
        column = _column(room, attribute)
        find = partial(_holding, groups, column)
    if not isinstance(wanted, Criterion):
        return find(wanted)
    with within(attribute):
        return column.meeting(wanted, find)


@lru_cache(maxsize=32)  # every check asks again, and few seats share a distance
def _at_distance(room: "Room", fixture: str, wanted: Wanted) -> int:
    """A seat in another room is farther than any."""
    with within(fixture):
        distances = room.distances(fixture)
    if not isinstance(wanted, Criterion) and any(number(value) is None for value in wanted):
        raise InputError(f"this is the distance to a fixture; write {{{fixture}: {{max: 2}}}}, or `min`", (fixture,))
    found = _having(room, fixture, wanted)
    if isinstance(wanted, Criterion) and wanted.min and not wanted.max and wanted.blank is None:
        return found | mask_of(seat for seat, distance in enumerate(distances) if distance is None)
    return found


def _holding(groups: Mapping[str, int], column: Column, values: Sequence[str]) -> int:
    """Values that differ in case alone, as regions may, are told apart."""
    found = 0
    for value in values:
        if value in groups:
            found |= groups[value]
        elif spellings := column.spellings(value):
            found |= mask_of(seat for same in spellings for seat in column.holders[same])
        else:
            raise column.unknown(value, groups)
    return found


def _column(room: "Room", attribute: str) -> Column:
    holders: dict[str, list[int]] = defaultdict(list)
    for value, seats in room.having(attribute).items():
        holders[fold(value)] += members(seats)
    if attribute in _RANKED and attribute in room.attributes:
        return Positions(attribute, holders, room.numbers(attribute))
    return Column(attribute, holders, len(room.seats))
