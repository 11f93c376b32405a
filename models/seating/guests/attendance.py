"""Who of a list comes, and what is worth saying about them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from seatwise.models.common.errors import listing, quote
from seatwise.models.common.fields import FrozenDict, fold
from seatwise.models.common.spelling import is_placeholder
from seatwise.models.formats.doubts import Place, doubt
from seatwise.models.formats.notes import tell
from seatwise.models.seating.guests import PARTY, Guest, Roster, trait_values
from seatwise.models.seating.guests.lookalikes import near_misses, similar_names, similar_values, slips
from seatwise.models.seating.selectors import Criterion, Wanted

MOST_REMARKS = 20  # of one kind
_NAMELESS = re.compile(r"(.+) \+[0-9]+")  # a companion who is named after their host


class Origin(NamedTuple):
    """What a sheet said of its guests, beside their names and traits."""

    places: Mapping[str, Place] = FrozenDict()  # by name
    hosts: Mapping[str, str] = FrozenDict()  # by companion


class TraitUse(NamedTuple):
    """What rules ask of the guests' traits, whose names are folded."""

    selectors: Sequence[Mapping[str, Wanted]] = ()
    grouping: Collection[str] = ()  # guests of one value count as a group
    together: Collection[str] = ()  # and sit as one

    def wanted(self, trait: str) -> list[Wanted]:
        return [wanted for selector in self.selectors for key, wanted in selector.items() if fold(key) == trait]

    def values(self, trait: str) -> set[str]:
        """Those that a selector names, folded."""
        named = (wanted.excluded or () if isinstance(wanted, Criterion) else wanted for wanted in self.wanted(trait))
        return {fold(value) for values in named for value in values}


def roster_of(listed: Sequence[Guest], absent: Sequence[str], duplicates_by: str | None) -> Roster:
    """Of those who come. An absent name that is not listed stands for a guest without traits."""
    if not absent and not duplicates_by:
        return Roster(listed)
    everyone = Roster(listed, aliases=dict(_aliases(listed, duplicates_by)))
    away = dict.fromkeys(name if name in everyone.index else everyone.aliases.get(name, name) for name in absent)
    rows = [listed[everyone.index[name]] if name in everyone.index else Guest(name=name) for name in away]
    return Roster([guest for guest in listed if guest.name not in away], rows, everyone.aliases) if away else everyone


def grouped(guests: Sequence[Guest], use: TraitUse, hosts: Mapping[str, str]) -> list[Guest]:
    """`n/a` is no group, unless a selector names it. A companion is in the group that their host sits with."""
    named = {trait: use.values(trait) for trait in use.grouping}
    done: dict[str, Guest] = {}
    for guest in guests:  # a host comes before their companions
        changes: dict[str, object] = {}
        for key, value in guest.traits.items():
            if (trait := fold(key)) in named:
                kept = [it for it in trait_values(value) if fold(it) in named[trait] or not is_placeholder(it)]
                if not kept and trait in use.together and (host := done.get(hosts.get(guest.name, ""))):
                    changes[key] = host[key]
                elif len(kept) < len(trait_values(value)):
                    changes[key] = kept or None
        done[guest.name] = guest.replace(**changes) if changes else guest
    return list(done.values())


def absentees(everyone: Roster, typed: Sequence[str], settled: Sequence[str], hosts: Mapping[str, str]) -> list[str]:
    """Those whom the typed names stand for, with their companions. The `settled` are absent under just those names."""
    own = {name: everyone.name(name) for name in typed if name not in settled}
    away = {*settled, *own.values()}
    strangers = [name for name, found in own.items() if found not in everyone.index]
    for name, near in near_misses(strangers, [name for name in everyone.names if name not in away]):
        each = [[meant if it == name else it for it in typed] for meant in near]
        doubt(
            "absent", Place(), name=quote(name), near=listing(map(quote, near), last="or"), each=each, name_only=[name]
        )
    leaving = set(own.values())
    companions = [name for name, host in _hosts(everyone, hosts) if host in leaving and name not in away] if own else []
    if companions:
        tell(f"absent: these companions are absent with their hosts: {listing(map(quote, dict.fromkeys(companions)))}")
    return list(dict.fromkeys((*(own.get(name, name) for name in typed), *settled, *companions)))


def _hosts(everyone: Roster, known: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each companion with their host. In a list that was saved from a sheet, every party is named after its host."""
    yield from known.items()
    parties = {guest.name: guest[PARTY] for guest in everyone.guests}
    was_saved = not known and all(isinstance(party, str) and parties.get(party) == party for party in parties.values())
    for name, party in parties.items():
        if nameless := _NAMELESS.fullmatch(name):
            yield name, nameless[1]
        elif was_saved and isinstance(party, str):
            yield name, party


def remarks(roster: Roster, listed: Sequence[Guest], origin: Origin) -> Iterator[str]:
    for found in (_on_names(roster, listed), _on_values(roster)):
        place = Place()
        for name, remark in islice(found, MOST_REMARKS):
            place = origin.places.get(name, Place())
            yield str(place.error(remark, () if place.file else ("guests",)))
        if more := sum(1 for _ in found):
            yield f"{place.file or 'guests'}: and {more:,} more like these"
    names = {guest.name for guest in listed}
    for name, near in near_misses([name for name in roster.absent if name not in names], roster.names):
        yield f"absent: {quote(name)} is not on the list, and is not taken for {listing(map(quote, near), last='or')}"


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
        for pair in (*similar_values(holders), *slips({value: len(guests) for value, guests in holders.items()})):
            guests = [roster.guests[holders[value][0]] for value in pair]
            first, second = (_as_typed(guest, trait, value) for guest, value in zip(guests, pair, strict=True))
            cause = f"{quote(first)} and {quote(second)} look like one value of {quote(trait)}, but count as two"
            yield guests[1].name, f"{cause}; if they are one, spell them alike"


def _as_typed(guest: Guest, trait: str, folded: str) -> str:
    return next(value for value in trait_values(guest[trait]) if fold(value) == folded)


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


def _aliases(guests: Sequence[Guest], trait: str | None) -> Iterator[tuple[str, str]]:
    """The name that each guest would have beside a namesake, with the one that they have."""
    by_name = {guest.name: guest for guest in guests} if trait else {}
    for name, guest in by_name.items():
        host = nameless[1] if (nameless := _NAMELESS.fullmatch(name)) else name
        if mark := mark_of(guest, trait) or mark_of(by_name.get(host, guest), trait):
            yield f"{host} ({mark}){name[len(host) :]}", name
