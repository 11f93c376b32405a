"""Guests, their traits, and looking them up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import ConfigDict, Field, model_validator

from seatwise.models.common import limits
from seatwise.models.common.bits import mask_of
from seatwise.models.common.errors import InputError, quote, unknown, within
from seatwise.models.common.fields import WHOLE, Text, as_text, as_texts, fold, is_blank, is_list
from seatwise.models.common.value import Value
from seatwise.models.seating.selectors import Selector
from seatwise.models.sheets.number_formats import denotes

Trait = str | tuple[str, ...] | None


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
        return next((value for key, value in self.traits.items() if fold(key) == fold(trait)), None)


def _as_trait(value: Any) -> Trait:
    if isinstance(value, set | frozenset):
        return as_texts(value)
    if is_list(value):
        return tuple(as_text(item) for item in value if not is_blank(item))
    return None if is_blank(value) else as_text(value)


class Roster:
    """The guest list with traits in comparable form. Guests are numbered by their place in it."""

    def __init__(self, guests: Sequence[Guest]) -> None:
        self.guests = guests
        self.names = [guest.name for guest in guests]
        self.copies = [guest.copies for guest in guests]
        self.headcount = sum(self.copies)
        self.index: dict[str, int] = {}
        self.values: dict[str, list[frozenset[str]]] = {}  # by trait, then by guest; empty if blank
        self.holders: dict[str, dict[str, list[int]]] = {}  # by trait, then by value
        for number, guest in enumerate(guests):
            if self.index.setdefault(guest.name, number) != number:
                cause = f"two guests are named {quote(guest.name)}; rename one, or use `copies`"
                raise InputError(cause, (number, "name"))
            for key, value in guest.traits.items():
                self._record(number, fold(key), value)

    def _record(self, guest: int, trait: str, value: Trait) -> None:
        if trait not in self.values:
            if (len(self.values) + 1) * len(self.guests) > limits.NODES:
                raise InputError(f"guests times traits passes the limit of {limits.NODES:,}; use fewer traits")
            self.values[trait] = [frozenset()] * len(self.guests)
            self.holders[trait] = defaultdict(list)
        folded = dict.fromkeys(map(fold, (value,) if isinstance(value, str) else value or ()))
        self.values[trait][guest] = frozenset(folded)
        for item in folded:
            self.holders[trait][item].append(guest)

    def guest(self, name: str) -> int:
        if name not in self.index:
            raise unknown("guest", name, self.index)
        return self.index[name]

    def trait(self, name: str) -> str:
        if fold(name) not in self.values:
            raise unknown("trait", name, self.values)
        return fold(name)

    def traits(self, names: Sequence[str] | None) -> list[str]:
        """The named traits once each, or all of them."""
        return list(self.values if names is None else dict.fromkeys(map(self.trait, names)))

    def common(self, a: int, b: int, traits: Sequence[str]) -> list[str]:
        """Those of the traits in which two guests have a value in common."""
        return [trait for trait in traits if not self.values[trait][a].isdisjoint(self.values[trait][b])]

    def select(self, selector: Selector | None) -> int:
        """The chosen guests, as a bit mask."""
        if selector is None:
            return (1 << len(self.guests)) - 1
        if not isinstance(selector, Mapping):
            return mask_of(self._at(position, name) for position, name in enumerate(selector))
        chosen = self.select(None)
        for key, wanted in selector.items():
            with within(key):
                chosen &= self.select(wanted) if fold(key) == "name" else self._having(self.trait(key), wanted)
        if not chosen:
            raise InputError("no guest has all of these traits; loosen the selector")
        return chosen

    def _at(self, position: int, name: str) -> int:
        if name not in self.index:
            raise unknown("guest", name, self.index, (position,))
        return self.index[name]

    def _having(self, trait: str, wanted: Sequence[str]) -> int:
        holders = self.holders[trait]
        found = mask_of(guest for value in wanted for guest in holders.get(fold(value)) or self._storing(trait, value))
        if wanted and not found:
            raise unknown(trait, wanted[0], holders)
        return found

    def _storing(self, trait: str, number: str) -> list[int]:
        """Those whose value is this number in another form, as a workbook shows 0.5 as 50%."""
        if not number.lstrip("-")[:1].isdigit():
            return []
        values = (guest[trait] for guest in self.guests)
        texts = ((value,) if isinstance(value, str) else value or () for value in values)
        return [guest for guest, own in enumerate(texts) if any(denotes(text, number) for text in own)]
