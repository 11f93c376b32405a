"""Relations that split the seats into groups."""

from collections import Counter
from functools import lru_cache

from seatwise.models.seating.room import Masks


def partition(related: Masks) -> list[int] | None:
    """The groups of a relation like 'at the same table', or None if it is not transitive."""
    groups = _groups(tuple(related))
    return None if groups is None else list(groups)


@lru_cache(maxsize=4)  # each party of a wedding asks about the same relation
def _groups(related: tuple[int, ...]) -> tuple[int, ...] | None:
    groups = Counter(mask | 1 << seat for seat, mask in enumerate(related))
    return tuple(groups) if all(group.bit_count() == size for group, size in groups.items()) else None
