"""The `list` and `tables` views: the guests by name, and by where they sit."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from string import ascii_uppercase

from seatwise.models.common.collation import alphabetical
from seatwise.models.common.errors import counted
from seatwise.models.common.fields import fold
from seatwise.models.seating.rounds import round_title
from seatwise.pictures.areas import Area, are_small, areas_of
from seatwise.pictures.handout import Entry, Handout, in_words, itineraries
from seatwise.pictures.views.parts import Block, Listing, dotted

SHORT = 40  # rows; so many need no letters to find one's way by, and fit in one column of a page
MOST_ROUNDS = 6  # side by side
MOST_TRAITS = 3  # in columns of their own
MOST_VALUES = 20  # with more, a trait that few guests share is an identifier, and has no totals


def by_name(handouts: Sequence[Handout]) -> Iterator[Listing]:
    """With a column for each round."""
    for first in range(0, len(handouts), MOST_ROUNDS):
        index = itineraries(some := handouts[first : first + MOST_ROUNDS])
        is_long = len(index) > SHORT
        lettered = (
            groupby(index, lambda row: _initial((row[0].filed_under or "")[:1])) if is_long else [("", iter(index))]
        )
        blocks = [Block(letter, [(guest.name, *places) for guest, places in rows]) for letter, rows in lettered]
        titles = ("", *(round_title(handout.round) for handout in some)) if some[0].round else ()
        subtitle = dotted("By name", *dict.fromkeys(handout.remark for handout in some))
        styles, size = ("name", *["place"] * len(some)), 14 if is_long or titles else 18
        yield Listing(some[0].title, subtitle, styles, blocks, titles=titles, size=size)


def by_place(handout: Handout, only: Area | None = None) -> Iterator[Listing]:
    """A block for each table, or else each row, or else the room. A large room starts a page."""
    areas, traits, seated = [only] if only else list(areas_of(handout.layout)), handout.traits, handout.seated
    everyone = _totals(handout, seated, summed := _summed(handout))
    titles = ("Seat", "Name", *(traits if len(traits) <= MOST_TRAITS else [""]))
    styles = ("place", "name", *["plain"] * (len(titles) - 2))
    for group in [areas] if are_small(areas) else [[area] for area in areas]:
        name = group[0].name if len(group) == 1 else ""
        blocks = [
            Block(heading, list(_rows(handout, area, seats)), _totals(handout, seats, summed), whole=True)
            for area in group
            for heading, seats in _groups(handout, area, by_row=len(group) == 1)
        ]
        notes = [f"In this room: {dotted(*_totals(handout, group[0].seats, summed))}"] if name else []
        notes.append(f"In all: {dotted(*everyone)}")
        subtitle = dotted(name, "By place", handout.subtitle)
        for is_long, run in groupby(blocks, lambda block: len(block.rows) > SHORT):
            # A block that no column holds gets a page to spread over.
            for some in [[Block(b.heading, b.rows, b.totals)] for b in run] if is_long else [list(run)]:
                yield Listing(handout.title, subtitle, styles, some, notes, titles if traits else ())
                notes = []


def _groups(handout: Handout, area: Area, by_row: bool) -> Iterator[tuple[str, list[int]]]:
    """The taken seats of each table or row."""
    groups = defaultdict(list)
    for seat in filter(handout.seated.__contains__, area.seats):
        groups[area.heading(handout.layout.room, seat, by_row)].append(seat)
    return iter(groups.items())


def _rows(handout: Handout, area: Area, seats: Sequence[int]) -> Iterator[tuple[str, ...]]:
    for seat in seats:
        guest, label = handout.seated[seat], area.local(name := handout.layout.room.seats[seat])
        if area.plan:
            label = area.number(handout.layout.room, seat)
        elif area.tables:  # the heading names the table, and an open one has no order
            label = label.rpartition(".")[2] if handout.places[seat] == name else ""
        if len(handout.traits) <= MOST_TRAITS:
            yield label, guest.name, *map(", ".join, guest.values)
        else:
            yield label, guest.name, in_words(handout.traits, guest.values)


def _summed(handout: Handout) -> dict[int, dict[str, str]]:
    """The traits that have totals, by position, each with one spelling of its values, in order."""
    summed = {}
    for position in range(len(handout.traits)):
        given = [value for guest in handout.guests for value in guest.values[position]]
        spellings = {fold(value): value for value, _ in reversed(Counter(given).most_common())}
        if len(spellings) <= max(MOST_VALUES, len(given) / 2):
            summed[position] = spellings
    return summed


def _totals(handout: Handout, seats: Iterable[int], summed: dict[int, dict[str, str]]) -> list[str]:
    guests: list[Entry] = [handout.seated[seat] for seat in seats if seat in handout.seated]
    totals = [counted(len(guests), "guest")]
    for position, spellings in summed.items():
        tally = Counter(value for guest in guests for value in {*map(fold, guest.values[position])})
        amounts = [f"{spellings[value]}\xa0×{tally[value]:,}" for value in sorted(tally, key=_in_order)]
        if amounts and (blank := sum(not guest.values[position] for guest in guests)):
            amounts.append(f"blank\xa0×{blank:,}")
        if amounts:
            totals.append(f"{handout.traits[position]}: {', '.join(amounts)}")
    return totals


_in_order = lru_cache(maxsize=4096)(alphabetical)


@cache
def _initial(character: str) -> str:
    """The letter that a name is filed under: L for Ł. Scripts without capitals have too many, and get none."""
    if not character or character.upper() == character.lower():
        return ""
    latin = (letter for letter in ascii_uppercase if alphabetical(letter)[0] == alphabetical(character)[0])
    bare = unicodedata.normalize("NFD", character)[0]
    return next(latin, (bare if alphabetical(bare)[0] == alphabetical(character)[0] else character).upper())
