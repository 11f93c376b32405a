"""What a rule's field refers to. Every field is annotated with one Reference, so no pass needs its name."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement, product
from typing import Annotated, Any

from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import Text, Texts, fold, names_a_file
from seatwise.models.formats.notes import tell
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.links import Link, Setting, link_at
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Selector, SelectorField, Via, ViaField

Renaming = Sequence[Sequence[str]]  # by guest, the names that replace theirs: none, one or several
Pairs = Sequence[tuple[Any, ...]]  # two names, and whatever is said of them


class NobodyLeft(Exception):
    """A renaming has removed every guest that a field selects."""


class Reference(ABC):
    @abstractmethod
    def resolve(self, value: Any, room: Room, roster: Roster) -> None:
        """Raise InputError unless all that the value names exists."""

    @abstractmethod
    def rename(self, value: Any, roster: Roster, names: Renaming) -> Any:
        """The value that says the same of the renamed guests, who keep their traits."""

    @abstractmethod
    def traits(self, value: Any, roster: Roster) -> Iterable[str]:
        """The guests' traits that the value reads."""

    def summary(self, value: Any) -> str | None:
        """What an explanation says in place of a value that is too long to quote."""
        return None

    def links(self, rule: dict[str, Any], key: str) -> Iterator[Link]:
        """Where paths stand in this field of a rule, as a problem's file holds it."""
        return iter(())

    def read(self, value: Any, setting: Setting) -> Any:
        """The value, which may not be validated yet, with what its files hold in their place."""
        return value

    def only_absent(self, value: Any, roster: Roster) -> Sequence[str]:
        """The guests whom the value names, if the rule is about them and none of them comes."""
        return ()


class ToNothing(Reference):
    """A number or a switch; also the base of the references that name no guest."""

    def resolve(self, value: Any, room: Room, roster: Roster) -> None:
        pass

    def rename(self, value: Any, roster: Roster, names: Renaming) -> Any:
        return value

    def traits(self, value: Any, roster: Roster) -> Iterable[str]:
        return ()


class ToSeats(ToNothing):
    def resolve(self, value: Selector | None, room: Room, roster: Roster) -> None:
        room.select(value)


class ToSeatAttribute(ToNothing):
    def resolve(self, value: str | None, room: Room, roster: Roster) -> None:
        if value is not None:
            room.groups(fold(value))


class ToFixture(ToNothing):
    def resolve(self, value: str | None, room: Room, roster: Roster) -> None:
        if value is not None:
            room.distances(value)


class ToRelation(ToNothing):
    """One that holds both ways, or one way only."""

    def resolve(self, value: Via, room: Room, roster: Roster) -> None:
        room.related(value)


class ToMutualRelation(ToRelation):
    def resolve(self, value: Via, room: Room, roster: Roster) -> None:
        require_mutual(value)
        super().resolve(value, room, roster)


def require_mutual(via: Via) -> None:
    if "behind" in via:
        mend = "use another relation, or a rule such as {rule: apart, same: paper, via: behind}"
        raise InputError(f"`behind` holds one way, so only `near` and `apart` take it; {mend}")


class ToTraits(ToNothing):
    """None means every trait."""

    def resolve(self, value: Any, room: Room, roster: Roster) -> None:
        self.traits(value, roster)

    def traits(self, value: Any, roster: Roster) -> list[str]:
        return roster.traits(value)


class ToTrait(ToTraits):
    """None means no trait."""

    def traits(self, value: str | None, roster: Roster) -> list[str]:
        return [] if value is None else [roster.trait(value)]


class ToGuests(Reference):
    def resolve(self, value: Selector | None, room: Room, roster: Roster) -> None:
        roster.select(value)
        for remark in roster.remarks(value):
            tell(remark)

    def rename(self, value: Selector | None, roster: Roster, names: Renaming) -> Selector | None:
        if value is None or not roster.select(value):
            return value
        if renamed := tuple(name for guest in members(roster.select(value)) for name in names[guest]):
            return renamed
        raise NobodyLeft

    def only_absent(self, value: Selector | None, roster: Roster) -> Sequence[str]:
        return value if isinstance(value, tuple) and all(map(roster.is_absent, value)) else ()

    def traits(self, value: Selector | None, roster: Roster) -> Iterable[str]:
        return [trait for trait in map(fold, value) if trait != "name"] if isinstance(value, Mapping) else ()


class ToPairs(Reference):
    """Unordered pairs of guests, each listed once."""

    def resolve(self, value: Pairs, room: Room, roster: Roster) -> None:
        seen, known = set(), set(roster.known_names)
        for number, (a, b, *_) in enumerate(value):
            pair = frozenset((roster.name(a), roster.name(b)))
            if pair in seen or not pair <= known:
                with within(number):
                    roster.find(a)
                    roster.find(b)
                    raise InputError(f"{quote(a)} and {quote(b)} are paired twice (order does not matter); keep one")
            seen.add(pair)

    def rename(self, value: Pairs, roster: Roster, names: Renaming) -> Pairs:
        renamed = []
        for a, b, *rest in roster.pairs(value):
            these, those = names[roster.index[a]], names[roster.index[b]]
            pairs = combinations_with_replacement(these, 2) if a == b else product(these, those)
            renamed += [(*pair, *rest) for pair in pairs]
        return renamed

    def traits(self, value: Pairs, roster: Roster) -> Iterable[str]:
        return ()


class ToAffinities(ToPairs):
    """Pairs with their points, or the sheet that holds them."""

    def links(self, rule: dict[str, Any], key: str) -> Iterator[Link]:
        return link_at(rule, key)

    def read(self, value: Any, setting: Setting) -> Any:
        return affinities_in(value, setting.roster()) if names_a_file(value) else value


def affinities_in(file: object, roster: Roster | None = None) -> Pairs:
    from seatwise.models.readers.lists.affinities import read_affinities

    return read_affinities(file, roster)


GuestsField = Annotated[SelectorField | None, ToGuests()]
SeatsField = Annotated[SelectorField | None, ToSeats()]
FixtureField = Annotated[Text | None, ToFixture()]
TraitsField = Annotated[Texts | None, ToTraits()]
TraitField = Annotated[Text | None, ToTrait()]
RelationField = Annotated[ViaField, ToMutualRelation()]
DirectedField = Annotated[ViaField, ToRelation()]
