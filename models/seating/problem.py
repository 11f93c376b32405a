"""A seating problem: a layout, guests and rules."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import Scalar, Text, as_text, as_texts, is_blank, is_list, names_a_file
from seatwise.models.common.value import parse_tagged
from seatwise.models.core.operators import Operators
from seatwise.models.formats.notes import listening
from seatwise.models.problem.base import Problem
from seatwise.models.seating.guests import Guest, Roster
from seatwise.models.seating.guests.attendance import Origin, remarks, roster_of, told_apart
from seatwise.models.seating.printing import Printing
from seatwise.models.seating.room import Room
from seatwise.models.seating.room.layout import Layout
from seatwise.models.seating.rules import RULES, Allowed, Rule
from seatwise.models.seating.rules.linked import inlined
from seatwise.models.seating.rules.synonyms import rule_meant


def _as_rule(value: object) -> Rule:
    if isinstance(value, Operators):
        raise InputError(f"{quote(value)} is not yet a rule; put it in sw.Require(...) or sw.Reward(...)")
    typed = value.get("rule") if isinstance(value, Mapping) else None
    if isinstance(typed, str) and typed not in RULES and (meant := rule_meant(typed, RULES)):
        raise InputError(f"unknown rule {quote(typed)}; did you mean {quote(meant)}?", ("rule",))
    return parse_tagged(value, "rule", RULES)


def _absent(data: Mapping[str, Any]) -> tuple[str, ...]:
    with within("absent"):
        return _as_names(data.get("absent"))


def _duplicates_by(data: Mapping[str, Any]) -> str | None:
    with within("duplicates_by"):
        return None if data.get("duplicates_by") is None else as_text(data["duplicates_by"])


def _as_names(value: object) -> tuple[str, ...]:
    return () if is_blank(value) else as_texts(value)


def _or_empty(value: object) -> object:
    return {} if value is None else value


def _with_guest_list(data: Mapping[str, Any]) -> tuple[Mapping[str, Any], Origin]:
    from seatwise.models.readers.lists.guests import GuestList, read_guests

    with within("guests"):
        source = GuestList.named(data["guests"])
    sheet = read_guests(source.replace(duplicates_by=source.duplicates_by or _duplicates_by(data)))
    read = {"guests": sheet.guests, "absent": (*_absent(data), *sheet.absent), "duplicates_by": sheet.duplicates_by}
    return {**data, **read}, sheet.origin


class Seating(Problem):
    """Every guest who is not absent gets one seat, and every hard rule holds. Seats may stay empty."""

    kind: Literal["seating"] = "seating"
    layout: Layout
    guests: tuple[Guest, ...]
    rules: tuple[Annotated[Rule, Field(discriminator="rule"), BeforeValidator(_as_rule)], ...] = ()
    absent: Annotated[
        tuple[str, ...], BeforeValidator(_as_names, json_schema_input_type=Scalar | list[Scalar] | None)
    ] = Field(default=(), description="Guests who get no seat. Rules may still name them.")
    duplicates_by: Text | None = Field(default=None, description="The trait that tells namesakes apart: 'Ann (Oak)'.")
    print: Annotated[Printing, BeforeValidator(_or_empty, json_schema_input_type=Printing | None)] = Field(
        default_factory=Printing
    )

    @model_validator(mode="before")
    @classmethod
    def _bring_in(cls, data: Any) -> Any:
        """Read the files that are named and tabulate the functions, so that the problem stands alone."""
        if not isinstance(data, Mapping):
            return data
        guests: Any = data.get("guests")
        rules: Any = () if data.get("rules") is None else data["rules"]
        if hasattr(guests, "columns") and hasattr(guests, "convert_dtypes"):  # a DataFrame lists only its titles
            guests = guests.convert_dtypes().to_dict("records")  # a blank had made whole numbers floats
        if not is_list(guests) or not is_list(rules):
            return data
        data = {**data, "guests": tuple(guests)}
        setting = cache(lambda: cls._parse({**data, "rules": ()}))
        tabulated = (Allowed.from_function(rule, setting().listed) if callable(rule) else rule for rule in rules)
        return {**data, "rules": [inlined(number, rule, setting) for number, rule in enumerate(tabulated)]}

    @model_validator(mode="after")
    def _resolve_names(self) -> Self:
        if "_roster" in vars(self):  # pydantic hands a finished problem to this validator again
            return self
        self._set_absent_aside()
        rules = []
        for number, rule in enumerate(self.rules):
            with within("rules", number):
                rules.append(rule.as_data(self.room, self.roster))
                rules[-1].resolve(self.room, self.roster)
        vars(self)["rules"] = tuple(rules)
        if self.guests:
            with within("print"):
                self.print.resolve(self.roster)
        return self

    def _set_absent_aside(self) -> None:
        """Afterwards `guests` holds those who come. The whole list is kept beside the fields."""
        listed = tuple(told_apart(self.guests, self.duplicates_by)) if self.duplicates_by else self.guests
        with within("guests"):
            roster = roster_of(listed, self.absent, self.duplicates_by)
            if roster.headcount > limits.GUESTS:
                raise InputError(f"more than {limits.GUESTS:,} guests; shorten the list")
        if self.duplicates_by and listed:
            with within("duplicates_by"):
                roster.trait(self.duplicates_by)
        vars(self).update(guests=tuple(roster.guests), absent=tuple(roster.absent), _listed=listed, _roster=roster)

    @model_validator(mode="wrap")
    @classmethod
    def _keep_notes(cls, data: Any, build: Callable[[Any], Self]) -> Self:
        heard: list[str] = []
        origin = None
        with listening(heard.append):
            if isinstance(data, Mapping) and names_a_file(data.get("guests")):
                data, origin = _with_guest_list(data)
            return build(data)._noting(heard, origin)

    def _noting(self, earlier: Iterable[str], origin: Origin | None = None) -> Self:
        """Put these notes before its own. They are kept beside the fields, as a cached property is."""
        kept = vars(self)
        kept.update(
            _heard=tuple(dict.fromkeys((*earlier, *kept.get("_heard", ())))), _origin=kept.get("_origin") or origin
        )
        return self

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What is worth knowing about its guests and how its files were read. Notes are not saved or compared."""
        on_guests = remarks(self.roster, self.listed, vars(self)["_origin"])
        rules = enumerate(self.rules if self.absent else ())
        on_rules = (f"rules[{i}]: {remark}" for i, rule in rules for remark in rule.remarks(self.room, self.roster))
        return tuple(dict.fromkeys((*vars(self)["_heard"], *on_guests, *on_rules)))

    def replace(self, /, **changes: Any) -> Self:
        """The absent keep their traits, and come back if they are taken out of `absent`."""
        guests = changes.setdefault("guests", self.listed)
        if self.absent and guests is not self.listed and isinstance(guests, list | tuple):
            with suppress(InputError):  # building the copy says where the fault is
                given = list(map(Guest._parse, guests))
                given = told_apart(given, self.duplicates_by) if self.duplicates_by else given
                away = {*self.absent} & {*_as_names(changes.get("absent", self.absent))} - {g.name for g in given}
                changes["guests"] = [*given, *(guest for guest in self.listed if guest.name in away)]
        return super().replace(**changes)._noting(vars(self)["_heard"], vars(self)["_origin"])

    @property
    def listed(self) -> tuple[Guest, ...]:
        """The guests as they were given, with the absent."""
        listed: tuple[Guest, ...] = vars(self)["_listed"]
        return listed

    @cached_property
    def rules_in_force(self) -> list[tuple[int, Rule]]:
        """Each with its number. One that is about absent guests alone is not among them."""
        return [
            (i, rule) for i, rule in enumerate(self.rules) if not (self.absent and rule.lapses_without(self.roster))
        ]

    @property
    def room(self) -> Room:
        return self.layout.room

    @property
    def roster(self) -> Roster:
        roster: Roster = vars(self)["_roster"]
        return roster

    @property
    def size(self) -> tuple[int, str]:
        return self.roster.headcount, "guests"

    @property
    def scored(self) -> bool:
        return not all(rule.hard for rule in self.rules)

    def to_dict(self) -> dict[str, Any]:
        def brief(value: Any) -> dict[str, Any]:
            return dict(value.model_dump(mode="json", exclude_defaults=True))

        return {
            "format": self.format,
            "kind": self.kind,
            "layout": brief(self.layout),
            "guests": [brief(guest) for guest in self.listed],
            **({"duplicates_by": self.duplicates_by} if self.duplicates_by else {}),
            **({"absent": list(self.absent)} if self.absent else {}),
            "rules": [{"rule": rule.rule, **brief(rule)} for rule in self.rules],
            **({"print": printing} if (printing := brief(self.print)) else {}),
        }
