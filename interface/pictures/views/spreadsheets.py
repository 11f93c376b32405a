"""The `list` and `tables` views as the rows of a spreadsheet. Either can be read back as the plan."""

from collections.abc import Iterator, Sequence

from seatwise.pictures.handout import Handout

Rows = Iterator[Sequence[str]]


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
