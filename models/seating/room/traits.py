"""Traits of seats, such as a zone or a socket: as the user declares them, and in a Room."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from pydantic import ConfigDict, model_validator

from seatwise.models.common import limits
from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.common.fields import as_text, as_texts, fold
from seatwise.models.common.value import Value
from seatwise.models.seating.room import ATTRIBUTES, Masks, Room, alike
from seatwise.models.seating.room.forms import among_alike
from seatwise.models.seating.selectors import SelectorField


class SeatTraits(Value):
    """Traits for the seats `at`, or for all. Every other key is a trait, with one value or a list."""

    model_config = ConfigDict(extra="allow")

    at: SelectorField | None = None

    if TYPE_CHECKING:

        def __init__(self, *, at: object = None, **traits: object) -> None: ...

    @model_validator(mode="before")
    @classmethod
    def _read_traits(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        read: dict[str, Any] = {}
        seen = set()
        for key, value in data.items():
            with within(str(key)):
                folded = fold(trait := as_text(key))
                if folded in seen:
                    raise InputError(f"{quote(trait)} is given twice; keep one")
                seen.add(folded)
                if folded == "at":
                    read[folded] = value
                elif not (values := as_texts(value)):
                    raise InputError("this list is empty; add a value or remove the trait")
                else:
                    read[trait] = values if len(values) > 1 else values[0]
        return read

    @model_validator(mode="after")
    def _gives_a_trait(self) -> Self:
        if not self.model_extra:
            raise InputError("this gives its seats no trait; add one, such as zone: front")
        return self


def with_traits(room: Room, entries: Iterable[SeatTraits]) -> Room:
    """Each entry adds to the values that its seats have, and may select them by those of earlier entries."""
    traits = {trait: list(values) for trait, values in room.traits.items()}
    room = replace(room, traits=traits)
    for number, entry in enumerate(entries):
        with within(number, "at"):
            room.require_whole_tables(seats := room.select(entry.at))
        for typed, values in (entry.model_extra or {}).items():
            with within(number, typed):
                if (trait := fold(typed)) in room.attributes:
                    raise InputError(f"the layout gives its seats their {trait} already; call this trait otherwise")
                if trait not in traits:
                    if (len(traits) + 1) * len(room.seats) > limits.NODES:
                        raise InputError("there are too many traits for so many seats; remove some")
                    traits[trait] = [()] * len(room.seats)
                for seat in members(seats):
                    traits[trait][seat] = held = _distinct((*traits[trait][seat], *as_texts(values)))
                    if len(held) > 1 and trait in ATTRIBUTES:
                        raise InputError(f"seat {room.seats[seat]} is in {listing(map(quote, held))}; keep one {trait}")
    return _with_attributes(room)


def _in_one_section(room: Room) -> Masks:
    section = {seat: name for name, seats in room.groups("section").items() for seat in members(seats)}
    return alike([section.get(seat) for seat in range(len(room.seats))])


def _distinct(values: Sequence[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for value in values:
        first.setdefault(fold(value), value)
    return tuple(first.values())


def _with_attributes(room: Room) -> Room:
    """A trait named row, table and so on is that attribute, with its relation, as in a layout that has it."""
    given: dict[str, list[str | None]] = {}
    for trait in filter(room.traits.__contains__, ATTRIBUTES):
        given[trait] = [None] * len(room.seats)
        for value, seats in room.groups(trait).items():
            for seat in members(seats):
                given[trait][seat] = value
    traits = {trait: values for trait, values in room.traits.items() if trait not in given}
    room = replace(room, attributes={**room.attributes, **given}, traits=traits)
    relations = dict(room.relations)
    for attribute in given:
        relations[attribute] = partial(alike, room.labels(attribute))
    if "section" in traits:
        relations["section"] = partial(_in_one_section, room)
    if "row" in given and not (room.tables or room.rings):
        relations["beside"] = partial(among_alike, given["row"], relations["adjacent"])
    if "room" not in given:
        return replace(room, relations=relations)
    indoors = partial(among_alike, [name or "" for name in given["room"]])
    relations = {name: partial(indoors, relation) for name, relation in relations.items()}
    return replace(room, relations=relations, in_reach=room.in_reach and partial(indoors, room.in_reach))
