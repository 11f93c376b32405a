"""The views `list`, `tables` and `itinerary` as the rows of a spreadsheet. Each can be read back as the plan."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from seatwise.models.seating.rounds import round_title
from seatwise.pictures.handout import Handout, itineraries

Rows = Iterator[Sequence[str]]


def in_rounds(rows_of: Callable[[Handout], Rows], handouts: Sequence[Handout]) -> Rows:
    """With a first column `round`, if there are rounds."""
    for handout in handouts:
        titles, *rows = rows_of(handout)
        if handout is handouts[0]:
            yield ("round", *titles) if handout.round else titles
        yield from ((handout.round, *row) if handout.round else row for row in rows)


def by_rounds(handouts: Sequence[Handout]) -> Rows:
    """A guest with copies has a row for each."""
    places: dict[int, list[list[str]]] = defaultdict(lambda: [[] for _ in handouts])
    for number, handout in enumerate(handouts):
        for seat, guest in sorted(handout.seated.items()):
            places[guest.rank][number].append(handout.places[seat])
    yield "name", *(round_title(handout.round) or "seat" for handout in handouts), *handouts[0].traits
    for guest, _ in itineraries(handouts):
        for row in list(zip_longest(*places[guest.rank], fillvalue="")) or [("",) * len(handouts)]:
            yield guest.name, *row, *map(", ".join, guest.values)


def by_name(handout: Handout) -> Rows:
    places: list[list[str]] = [[] for _ in handout.guests]
    for seat, guest in sorted(handout.seated.items()):
        places[guest.number].append(handout.places[seat])
    yield "name", "seat", *handout.traits
    for guest in handout.guests:
        for place in places[guest.number] or [""]:
            yield guest.name, place, *map(", ".join, guest.values)


def by_place(handout: Handout) -> Rows:
    """Those without a seat come last, as the kitchen still has to count them."""
    room = handout.layout.room
    groups = [key for key in ("room", "section", "table", "row") if key in room.attributes]
    seated = {guest.number for guest in handout.seated.values()}
    yield *groups, "seat", "name", *handout.traits
    for seat, guest in sorted(handout.seated.items()):
        where = (room.attributes[key][seat] or "" for key in groups)
        yield *where, handout.places[seat], guest.name, *map(", ".join, guest.values)
    for guest in handout.guests:
        if guest.number not in seated:
            yield *[""] * len(groups), "", guest.name, *map(", ".join, guest.values)
