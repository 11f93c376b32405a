"""Guests of one name, told apart by a trait: `Ann (Ash)` and `Ann (Oak)`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from seatwise.models.common.fields import fold
from seatwise.models.seating.guests import Guest, trait_values


def mark_of(guest: Guest, trait: str | None) -> str:
    """What tells a guest from their namesakes; empty if nothing does."""
    return ", ".join(trait_values(guest[trait])) if trait else ""


def told_apart(guests: Sequence[Guest], trait: str) -> list[Guest]:
    """Those whose namesakes all have the same value, and those who have none, keep their names."""
    marks: dict[str, dict[str, str]] = defaultdict(dict)  # by name: each value, as it was first written
    own = [mark_of(guest, trait) for guest in guests]
    for guest, mark in zip(guests, own, strict=True):
        marks[guest.name].setdefault(fold(mark), mark)
    return [
        guest.replace(name=f"{guest.name} ({marks[guest.name][fold(mark)]})")
        if mark and len(marks[guest.name]) > 1
        else guest
        for guest, mark in zip(guests, own, strict=True)
    ]


def aliases(guests: Sequence[Guest], trait: str | None) -> Iterator[tuple[str, str]]:
    """The name that each guest would have beside a namesake, with the one that they have."""
    for guest in guests if trait else ():
        if mark := mark_of(guest, trait):
            host = re.sub(r" \+[0-9]+$", "", guest.name)
            yield f"{host} ({mark}){guest.name[len(host) :]}", guest.name
