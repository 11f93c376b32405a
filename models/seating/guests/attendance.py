"""Who of a list comes, and what is worth saying about them."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from seatwise.models.common.errors import InputError, listing, quote
from seatwise.models.common.fields import fold
from seatwise.models.seating.guests import Guest, Roster, trait_values
from seatwise.models.seating.guests.lookalikes import similar_names, similar_values

MOST_REMARKS = 20  # of one kind
_SUGGESTIONS = 10  # each reads every name


class Origin(NamedTuple):
    """The sheet that guests were read from."""

    file: str
    rows: Mapping[str, int]  # by name


def roster_of(listed: Sequence[Guest], absent: Sequence[str], duplicates_by: str | None) -> Roster:
    """Of those who come. An absent name that is not listed stands for a guest without traits."""
    if not absent and not duplicates_by:
        return Roster(listed)
    everyone = Roster(listed, aliases=dict(aliases(listed, duplicates_by)))
    away = dict.fromkeys(map(everyone.name, absent))
    rows = [listed[everyone.index[name]] if name in everyone.index else Guest(name=name) for name in away]
    return Roster([guest for guest in listed if guest.name not in away], rows, everyone.aliases) if away else everyone


def remarks(roster: Roster, listed: Sequence[Guest], origin: Origin | None) -> Iterator[str]:
    for found in (_on_names(roster, listed), _on_values(roster), _on_companions(roster, origin)):
        for name, remark in islice(found, MOST_REMARKS):
            row = origin.rows.get(name) if origin else None
            yield str(InputError(remark, file=origin.file, line=row) if origin and row else f"guests: {remark}")
        if more := sum(1 for _ in found):
            yield f"{origin.file if origin else 'guests'}: and {more:,} more like these"
    yield from _on_strangers(roster, {guest.name for guest in listed})


def _on_names(roster: Roster, listed: Sequence[Guest]) -> Iterator[tuple[str, str]]:
    """Someone who declines a second time round may spell their name otherwise."""
    for first, second in similar_names([*roster.names, *(g.name for g in listed if g.name in roster.absent)]):
        cause = f"{quote(first)} and {quote(second)} look like one person"
        if second not in roster.absent:
            yield second, f"{cause}, but each gets a seat; if they are one, remove the other"
        elif first not in roster.absent:
            yield second, f"{cause}, but only the second is absent; if they are one, spell them alike"


def _on_values(roster: Roster) -> Iterator[tuple[str, str]]:
    for trait, holders in roster.holders.items():
        for pair in similar_values(holders):
            guests = [roster.guests[holders[value][0]] for value in pair]
            first, second = (_as_typed(guest, trait, value) for guest, value in zip(guests, pair, strict=True))
            cause = f"{quote(first)} and {quote(second)} look like one value of {quote(trait)}, but count as two"
            yield guests[1].name, f"{cause}; if they are one, spell them alike"


def _as_typed(guest: Guest, trait: str, folded: str) -> str:
    return next(value for value in trait_values(guest[trait]) if fold(value) == folded)


def _on_companions(roster: Roster, origin: Origin | None) -> Iterator[tuple[str, str]]:
    rows = origin.rows if origin and roster.absent else {}
    hosts = {row: name for name, row in reversed(list(rows.items()))}  # each is the first of their row
    for name in roster.names if roster.absent else ():
        named_after = re.sub(r" \+[0-9]+$", "", name)
        if (host := hosts[rows[name]] if name in rows and named_after == name else named_after) in roster.absent:
            yield name, f"{quote(host)} is absent, but {quote(name)} still gets a seat; if not, add them to `absent`"


def _on_strangers(roster: Roster, listed: set[str]) -> Iterator[str]:
    """A misspelt name in `absent` cannot be an error, as its row may be gone."""
    strangers = [name for name in roster.absent if name not in listed]
    present = {fold(name): name for name in roster.names} if strangers else {}
    for name in strangers[:_SUGGESTIONS]:
        near = [key for key in present if fold(name) in key.split()]
        if near := near or difflib.get_close_matches(fold(name)[:100], present, n=1, cutoff=0.75):
            meant = listing((quote(present[key]) for key in near), last="or")
            yield f"absent: {quote(name)} is not on the list; if you meant {meant}, who still gets a seat, write that"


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
