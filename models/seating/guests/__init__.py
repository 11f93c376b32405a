"""Guests, their traits, and looking them up."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from seatwise.models.common import limits
from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, NoSuchGuests, quote, unknown, within
from seatwise.models.common.fields import WHOLE, Text, as_text, as_texts, fold, is_blank, is_list, tidy
from seatwise.models.common.value import Value
from seatwise.models.formats.doubts import Place, doubt
from seatwise.models.seating.columns import Column
from seatwise.models.seating.numerals import denotes
from seatwise.models.seating.selectors import Criterion, Selector, Wanted

Trait = str | tuple[str, ...] | None
PARTY = "party"  # the trait that a host shares with their companions


class Guest(Value):
    """A guest, or `copies` interchangeable ones. Every other key is a trait: text, a list or blank."""

    model_config = ConfigDict(extra="allow")

    name: Text
    copies: Annotated[int, Field(ge=1, le=limits.GUESTS), WHOLE] = 1

    if TYPE_CHECKING:

        def __init__(self, *, name: str, copies: int = 1, **traits: object) -> None: ...

    @model_validator(mode="before")
    @classmethod
    def _read_traits(cls, data: Any) -> Any:
        if isinstance(data, str | int | float):
            return {"name": data}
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
                if folded not in ("name", "copies"):
                    read[trait] = _as_trait(value)
                elif folded == "name" or not is_blank(value):
                    read[folded] = value
        return read

    @property
    def traits(self) -> Mapping[str, Trait]:
        """The traits as they were typed."""
        return dict(self.model_extra or {})

    def __getitem__(self, trait: str) -> Trait:
        """A trait by name, in any letter case; None if it is blank or missing."""
        traits = self.model_extra or {}
        found: Trait = traits.get(trait) or next((it for key, it in traits.items() if fold(key) == fold(trait)), None)
        return found


def too_many_guests() -> InputError:
    return InputError(f"more than {limits.GUESTS:,} guests; shorten the list")


def trait_values(trait: Trait) -> tuple[str, ...]:
    """None, one or several, as they were typed."""
    return (trait,) if isinstance(trait, str) else trait or ()


def _as_trait(value: Any) -> Trait:
    if isinstance(value, set | frozenset):
        return as_texts(value)
    if is_list(value):
        return tuple(as_text(item) for item in value if not is_blank(item))
    return None if is_blank(value) else as_text(value)


class Roster:
    """The guest list with traits in comparable form. Guests are numbered by their place in it.

    The absent have no number. They may be named and selected, which selects nobody.
    """

    def __init__(
        self, guests: Sequence[Guest], absent: Sequence[Guest] = (), aliases: Mapping[str, str] | None = None
    ) -> None:
        self.guests = guests
        self.absent = {guest.name: guest for guest in absent}
        self.aliases = aliases or {}  # further names, each with the guest's own
        self.names = [guest.name for guest in guests]
        self.copies = [guest.copies for guest in guests]
        self.headcount = sum(self.copies)
        self.index: dict[str, int] = {}
        self.values: dict[str, list[frozenset[str]]] = {}  # by trait, then by guest; empty if blank
        self.holders: dict[str, dict[str, list[int]]] = {}  # by trait, then by value
        self._columns: dict[str, Column] = {}
        for number, guest in enumerate(guests):
            if self.index.setdefault(guest.name, number) != number:
                cause = f"two guests are named {quote(guest.name)}; rename one, or use `copies`"
                raise InputError(cause, (number, "name"))
            for key, value in guest.traits.items():
                self._record(number, fold(key), value)
        self._with_absent = Roster([*guests, *absent], aliases=aliases) if absent else None
        for trait in self._with_absent.values if self._with_absent else ():
            self._add_trait(trait)

    def _add_trait(self, trait: str) -> None:
        if trait not in self.values:
            if (len(self.values) + 1) * len(self.guests) > limits.NODES:
                raise InputError(f"guests times traits passes the limit of {limits.NODES:,}; use fewer traits")
            self.values[trait] = [frozenset()] * len(self.guests)
            self.holders[trait] = defaultdict(list)

    def _record(self, guest: int, trait: str, value: Trait) -> None:
        self._add_trait(trait)
        folded = dict.fromkeys(map(fold, trait_values(value)))
        self.values[trait][guest] = frozenset(folded)
        for item in folded:
            self.holders[trait][item].append(guest)

    @property
    def known_names(self) -> list[str]:
        """All that a rule or a plan may say."""
        return [*self.names, *self.absent, *self.aliases]

    def name(self, name: str) -> str:
        """The guest's own, if this is an alias, or differs from only one name in case or spacing alone."""
        if name in self.index or name in self.absent:
            return name
        fitting = {self.aliases[name]} if name in self.aliases else self._by_loose_name.get(fold(tidy(name)), set())
        return next(iter(fitting)) if len(fitting) == 1 else name

    @cached_property
    def _by_loose_name(self) -> dict[str, set[str]]:
        owners = defaultdict(set)
        for name in self.known_names:
            is_own = name in self.index or name in self.absent
            owners[fold(tidy(name))].add(name if is_own else self.aliases[name])
        return owners

    def names_in_plan(self, names: Iterable[object]) -> Callable[[str], str]:
        """Like `name`, for a plan with these names. Numbers in them may have shifted since it was made."""
        own = dict.fromkeys(self.name(as_text(name)) for name in names if not is_blank(name))
        renumbered: dict[str, str] = {}
        for name in (name for name in own if name not in self.index and name not in self.absent):
            if numbered := re.fullmatch(r"(.+) \(([1-9]\d?)\)", name):
                self._question_numbers(numbered[1], int(numbered[2]))
            elif nameless := re.fullmatch(r"(.+ \+)([1-9]\d?)", name):  # one host's are all alike
                lower = (self.name(f"{nameless[1]}{number}") for number in range(1, int(nameless[2])))
                free = (it for it in lower if it in self.index and it not in own and it not in renumbered.values())
                renumbered[name] = next(free, name)
        return lambda name: renumbered.get(found := self.name(name), found)

    def _question_numbers(self, name: str, missing: int) -> None:
        """Whichever namesake's row is deleted, it is the highest number that goes."""
        names = [self.name(name), *(f"{name} ({number})" for number in range(2, 100))]
        known = [it in self.index or it in self.absent for it in names]
        if any(it in self.index for it in names[:missing]) and not any(known[missing:]):
            doubt("renumbered", Place(), name=quote(names[missing - 1]), each=[[it] for it in names[:missing]])

    def is_absent(self, name: str) -> bool:
        return self.name(name) in self.absent

    def guest(self, name: str) -> int:
        """One who comes."""
        if (own := self.name(name)) in self.index:
            return self.index[own]
        raise InputError(f"{quote(name)} is absent") if own in self.absent else unknown("guest", name, self.index)

    def find(self, name: str) -> int | None:
        """One whom a rule names, or None if they are absent."""
        if (own := self.name(name)) in self.index or own in self.absent:
            return self.index.get(own)
        raise self._unknown(name)

    def pairs(self, pairs: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
        """Those of which both come, under their own names and with whatever is said of them."""
        named = ((self.name(a), self.name(b), *rest) for a, b, *rest in pairs)
        return (pair for pair in named if pair[0] not in self.absent and pair[1] not in self.absent)

    def trait(self, name: str) -> str:
        if fold(name) not in self.values:
            raise unknown("trait", name, self.values)
        return fold(name)

    def traits(self, names: Sequence[str] | None) -> list[str]:
        """The named traits once each, or all of them."""
        return list(self.values if names is None else dict.fromkeys(map(self.trait, names)))

    def by_guest(self, traits: Sequence[str]) -> list[tuple[frozenset[str], ...]]:
        """Each guest's values of each of the traits."""
        return list(zip(*map(self.values.__getitem__, traits), strict=True)) or [()] * len(self.names)

    def common(self, a: int, b: int, traits: Sequence[str]) -> list[str]:
        """Those of the traits in which two guests have a value in common."""
        return [trait for trait in traits if not self.values[trait][a].isdisjoint(self.values[trait][b])]

    def select(self, selector: Selector | None) -> int:
        """The chosen guests, as a bit mask."""
        if selector is None:
            return (1 << len(self.guests)) - 1
        if self._with_absent:  # they are numbered last in it
            return self._with_absent.select(selector) & self.select(None)
        if not isinstance(selector, Mapping):
            return mask_of(self._at(position, name) for position, name in enumerate(selector))
        chosen = self.select(None)
        for key, wanted in selector.items():
            with within(key):
                chosen &= self._having(key, wanted)
        if not chosen:
            raise NoSuchGuests("no guest has all of these traits; loosen the selector")
        return chosen

    def column(self, name: str) -> Column:
        """Of a trait, or of the names."""
        key = "name" if fold(name) == "name" else self.trait(name)
        if key not in self._columns:
            holders = self.holders.get(key, defaultdict(list))
            for guest, own in enumerate(self.names if key == "name" else ()):
                holders[fold(own)].append(guest)
            self._columns[key] = Column(key, holders, len(self.names))
            if self._with_absent:  # a cancellation must not change how a number is read
                self._columns[key].decimal_sign = self._with_absent.column(key).decimal_sign
        return self._columns[key]

    def single_values(self, column: Column, guests: int) -> dict[int, str]:
        """The one value of each of these guests who has any."""
        found: dict[int, str] = {}
        wanted = set(members(guests))
        for value, holders in column.holders.items():
            for guest in wanted.intersection(holders):
                if found.setdefault(guest, value) != value:
                    name = quote(self.names[guest])
                    raise InputError(f"{name} has several values of {quote(column.name)}; give each guest one")
        return found

    def remarks(self, selector: Selector | None) -> Iterator[str]:
        """Where a selector may miss some whom it was meant for."""
        for key, wanted in selector.items() if isinstance(selector, Mapping) else ():
            if fold(key) != "name":
                yield from (self._with_absent or self).column(key).remarks(wanted)

    def _at(self, position: int, name: str) -> int:
        if (own := self.name(name)) in self.index:
            return self.index[own]
        with within(position):
            raise self._unknown(name)

    def _unknown(self, name: str) -> InputError:
        traits = [trait for trait, holders in self.holders.items() if fold(name) in holders]
        known = [*self.index, *self.absent]
        if traits and not any(fold(name) in (own, *own.split()) for own in self.column("name").holders):
            cause = f"unknown guest {quote(name)}; did you mean {{{traits[0]}: {name}}}?"
        else:
            cause = f"{unknown('guest', name, known).cause} (if they have cancelled, list them under `absent`)"
        return NoSuchGuests(cause).about(name, known)

    def _having(self, key: str, wanted: Wanted) -> int:
        column = self.column(key)
        find = self.select if column.name == "name" else partial(self._holding, column)
        if isinstance(wanted, Criterion):
            return column.meeting(wanted, lambda values: find(tuple(values)))
        if not (found := find(wanted)) and wanted and column.name != "name":
            raise NoSuchGuests(column.unknown(wanted[0]).cause)
        return found

    def _holding(self, column: Column, values: Sequence[str]) -> int:
        def holders(value: str) -> Sequence[int]:
            written = column.holders.get(fold(value)) or self._storing(column.name, value)
            return written or [guest for same in column.spellings(value) for guest in column.holders[same]]

        return mask_of(guest for value in values for guest in holders(value))

    def _storing(self, trait: str, number: str) -> list[int]:
        """Those whose value is this number in another form, as a workbook shows 0.5 as 50%."""
        if not number.lstrip("-")[:1].isdigit():
            return []
        texts = (trait_values(guest[trait]) for guest in self.guests)
        return [guest for guest, own in enumerate(texts) if any(denotes(text, number) for text in own)]
