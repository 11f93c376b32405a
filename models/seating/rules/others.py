"""Who counts as a guest's `others`, for the rules that ask who is around each guest."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import NoSuchGuests, quote, unknown, within
from seatwise.models.common.fields import FrozenDict, Scalar, as_text, as_texts
from seatwise.models.common.spelling import Spell, is_nothing, speller
from seatwise.models.seating.guests import Roster, trait_values
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import BaseRule
from seatwise.models.seating.rules.references import DirectedField, GuestsField, Reference, Renaming, TraitField

Cells = str | Mapping[str, tuple[str, ...]]  # the trait whose cells hold names, or the cells themselves by guest
Others = dict[int, int]  # by guest, a set of guests
_BETWEEN_NAMES = (re.compile(r"[,;|\n]"), re.compile(r"&|\sand\s"))


def named_by_each(cells: Cells, roster: Roster) -> Others:
    """Those whom each guest names. Guests who name nobody who comes are left out."""
    known = set(roster.known_names)
    spell, named = speller(known), {}
    for guest, cell in _cells(cells, roster):
        names = tuple(name for text in cell for name in _names_in(text, spell, known))
        if stranger := next((name for name in names if name not in known), None):
            cause = unknown("guest", stranger, roster.known_names).cause
            mend = "if they do not come, list them under `absent`"
            error = NoSuchGuests(f"{quote(roster.names[guest])} names the {cause} ({mend})")
            raise error.about(stranger, roster.names)
        named[guest] = roster.select(names)
    return {guest: others for guest, others in named.items() if others}


def _cells(cells: Cells, roster: Roster) -> Iterator[tuple[int, Iterable[str]]]:
    if isinstance(cells, str):
        trait = roster.trait(cells)
        for number, guest in enumerate(roster.guests):
            if roster.values[trait][number]:
                yield number, trait_values(guest[trait])
    else:
        yield from ((guest, names) for name, names in cells.items() for guest in members(roster.select((name,))))


def _names_in(text: str, spell: Spell, known: set[str], level: int = 0) -> list[str]:
    """'Ann, Bo' and 'Ann & Bo' are two names, and 'none' is none, unless it is somebody's."""
    if (whole := spell(text)) in known:
        return [whole]
    if level == len(_BETWEEN_NAMES):
        return [] if not text or is_nothing(text) else [whole]
    parts = map(str.strip, _BETWEEN_NAMES[level].split(text))
    return [name for part in parts for name in _names_in(part, spell, known, level + 1)]


class ToNamedGuests(Reference):
    def resolve(self, value: Cells | None, room: Room, roster: Roster) -> None:
        if value is not None:
            named_by_each(value, roster)

    def rename(self, value: Cells | None, roster: Roster, names: Renaming) -> Cells | None:
        """The guests' cells still hold the old names, so the rule takes cells of its own."""
        if value is None:
            return None
        return {
            name: tuple(new for other in members(others) for new in names[other])
            for guest, others in named_by_each(value, roster).items()
            for name in names[guest]
        }

    def traits(self, value: Cells | None, roster: Roster) -> Iterable[str]:
        return [roster.trait(value)] if isinstance(value, str) else []

    def summary(self, value: Cells | None) -> str | None:
        return "their lists" if isinstance(value, Mapping) else None


def _as_cells(value: Any) -> Cells | None:
    if not isinstance(value, Mapping):
        return None if value is None else as_text(value)
    cells = {}
    for name, names in value.items():
        with within(str(name)):
            cells[as_text(name)] = as_texts(names)
    return FrozenDict(cells)


def _stored_cells(cells: Cells | None) -> Any:
    return {name: list(names) for name, names in cells.items()} if isinstance(cells, Mapping) else cells


CellsField = Annotated[
    Cells | None,
    PlainValidator(_as_cells, json_schema_input_type=Scalar | dict[str, Scalar | list[Scalar]] | None),
    PlainSerializer(_stored_cells),
    ToNamedGuests(),
]


class OthersRule(BaseRule):
    """A rule about each of `who` and their `others`, whom `same`, `other` and `named_in` narrow guest by guest."""

    who: GuestsField = None
    others: GuestsField = None
    via: DirectedField = ("adjacent",)
    same: TraitField = None
    other: TraitField = None
    named_in: CellsField = None

    local_violations = True

    def _of_each(self, roster: Roster) -> Others:
        """For a rule about pairs, in which `others` is `who` unless given, or everyone with `named_in`."""
        among_themselves = self.others is None and self.named_in is None
        return self._narrowed(roster, roster.select(self.who if among_themselves else self.others))

    def _narrowed(self, roster: Roster, candidates: int) -> Others:
        """For each of `who` whom the rule does not ignore, the candidates who count."""
        who = roster.select(self.who)
        if self.named_in is None:
            others = dict.fromkeys(members(who), candidates)
        else:
            named = named_by_each(self.named_in, roster)
            others = {guest: theirs & candidates for guest, theirs in named.items() if who >> guest & 1}
        if self.same is not None:
            alike = _sharing(roster, self.same)
            others = {guest: theirs & alike[guest] for guest, theirs in others.items()}
        if self.other is not None:
            alike = _sharing(roster, self.other)
            others = {guest: theirs & ~alike[guest] for guest, theirs in others.items()}
        return others

    def _narrowing_in_words(self) -> list[str]:
        cell = self.named_in if isinstance(self.named_in, str) else "list"
        return [
            *([f"of the same {self.same}"] if self.same else []),
            *([f"of another {self.other}"] if self.other else []),
            *([f"named in their {cell}"] if self.named_in is not None else []),
        ]


def _sharing(roster: Roster, name: str) -> list[int]:
    """For each guest, those who have a value of the trait in common with them."""
    trait = roster.trait(name)
    alike = [0] * len(roster.names)
    for guests in roster.holders[trait].values():
        holders = mask_of(guests)
        for guest in guests:
            alike[guest] |= holders
    return alike


def by_set(sets: Mapping[int, int]) -> dict[int, int]:
    """From a set for each guest, the guests of each set."""
    guests: dict[int, int] = defaultdict(int)
    for guest, own in sets.items():
        guests[own] |= 1 << guest
    return dict(guests)


def both_ways(others: Others) -> Others:
    """For each guest, their others and those whose other they are."""
    mutual = dict(others)
    for theirs, guests in by_set(others).items():
        for other in members(theirs):
            mutual[other] = mutual.get(other, 0) | guests
    return dict(sorted(mutual.items()))
