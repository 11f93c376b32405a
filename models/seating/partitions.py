"""Relations that split the seats into groups."""

from collections import Counter

from seatwise.models.seating.room import Masks


def partition(related: Masks) -> list[int] | None:
    """The groups of a relation like 'at the same table', or None if it is not transitive."""
    groups = Counter(mask | 1 << seat for seat, mask in enumerate(related))
    return list(groups) if all(group.bit_count() == size for group, size in groups.items()) else None
