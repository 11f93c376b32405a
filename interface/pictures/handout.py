"""A seating with only what may be shown to guests. The views for them read nothing else."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from seatwise.models.common.collation import alphabetical
from seatwise.models.common.errors import counted
from seatwise.models.common.fields import fold
from seatwise.models.seating import Seating
from seatwise.models.seating.guests import Guest, Roster, trait_values
from seatwise.models.seating.printing import SURNAME
from seatwise.models.seating.room.layout import Layout
from seatwise.pictures import glyphs

NO_SEAT = "no seat"
_AFTER_THE_SURNAME = re.compile(r"(?: \+[0-9]+| \([^()]*\)|,? (?:[JS]n?r\.?|II|III|IV))$")


class Entry(NamedTuple):
    """A guest, with the values of the traits that are shown."""

    name: str
    values: Sequence[tuple[str, ...]]
    filed_under: str | None  # the text that gives their place in the list, unless it is private


@dataclass(frozen=True)
class Handout:
    title: str
    remark: str  # that it is unfinished, if it is
    layout: Layout
    turned: bool
    traits: Sequence[str]
    guests: Sequence[Entry]  # in the order of the list
    seated: Mapping[int, Entry]  # by seat
    crew: Roster | None  # of the ferry, whose traits are the puzzle

    @classmethod
    def of(cls, problem: Seating, solution: Mapping[str, str] | None, remark: str = "") -> "Handout":
        roster, printing = problem.roster, problem.print
        crew = roster if glyphs.is_crew(roster) else None
        traits = list({fold(t): t for t in printing.show or (roster.values if crew else ())}.values())
        keys = {guest.name: _sort_key(guest, printing.sort_by, roster) for guest in problem.guests}
        is_public = fold(printing.sort_by or "") in map(fold, traits) or all(key in name for name, key in keys.items())
        order = sorted(problem.guests, key=lambda guest: _rank(keys[guest.name], guest.name))
        entries = {
            guest.name: Entry(
                guest.name, [trait_values(guest[t]) for t in traits], keys[guest.name] if is_public else None
            )
            for guest in order
        }
        seated = {problem.room.index[seat]: entries[name] for seat, name in (solution or {}).items()}
        if solution is not None and (left := roster.headcount - len(seated)) > 0:
            remark = " · ".join(filter(None, [remark, f"{counted(left, 'guest')} without a seat"]))
        title = printing.title or "Seating plan"
        return cls(title, remark, problem.layout, printing.turned, traits, list(entries.values()), seated, crew)

    @cached_property
    def places(self) -> list[str]:
        """Where the guest on each seat is sent. The order at an open table means nothing, so that is the table."""
        room = self.layout.room
        table_of = {seat: table.name for table in room.tables if table.shape == "open" for seat in table.seats}
        return [table_of.get(seat, name) for seat, name in enumerate(room.seats)]

    def index(self) -> list[tuple[Entry, str]]:
        """Each guest with their place, or the places of their copies."""
        found: dict[str, dict[str, None]] = {guest.name: {} for guest in self.guests}
        for seat, guest in self.seated.items():
            found[guest.name][self.places[seat]] = None
        return [(guest, ", ".join(found[guest.name]) or NO_SEAT) for guest in self.guests]


def in_words(traits: Sequence[str], values: Sequence[tuple[str, ...]]) -> str:
    """'meal: fish; allergy: nuts, egg'"""
    return "; ".join(f"{trait}: {', '.join(own)}" for trait, own in zip(traits, values, strict=True) if own)


def _sort_key(guest: Guest, sort_by: str | None, roster: Roster) -> str:
    if sort_by is None or fold(sort_by) == "name":
        return guest.name
    if fold(sort_by) in roster.values and (values := trait_values(guest[sort_by])):
        return ", ".join(values)
    return _surname(guest.name) if fold(sort_by) == SURNAME else ""


def _rank(key: str, name: str) -> tuple[object, ...]:
    """Blanks come last."""
    return not key, alphabetical(fold(key)), alphabetical(name), name


def _surname(name: str) -> str:
    """Lee, of Ann Lee, Ann Lee Jr., Ann Lee (Oak) +1 and Lee, Ann."""
    while bare := name[: found.start()] if (found := _AFTER_THE_SURNAME.search(name)) else "":
        name = bare
    return name.partition(",")[0] if "," in name[1:] else name.split()[-1]
