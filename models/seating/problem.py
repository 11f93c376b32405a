"""A seating problem: a layout, guests and rules."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import is_list, names_a_file
from seatwise.models.common.value import parse_tagged
from seatwise.models.core.operators import Operators
from seatwise.models.formats.notes import listening
from seatwise.models.problem.base import Problem
from seatwise.models.seating.guests import Guest, Roster
from seatwise.models.seating.layout import Layout
from seatwise.models.seating.room import Room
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


class Seating(Problem):
    """Every guest gets one seat, and every hard rule holds. Seats may stay empty."""

    kind: Literal["seating"] = "seating"
    layout: Layout
    guests: tuple[Guest, ...]
    rules: tuple[Annotated[Rule, Field(discriminator="rule"), BeforeValidator(_as_rule)], ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _bring_in(cls, data: Any) -> Any:
        """Read the files that are named and tabulate the functions, so that the problem stands alone."""
        if not isinstance(data, Mapping):
            return data
        guests: Any = data.get("guests")
        rules: Any = () if data.get("rules") is None else data["rules"]
        if names_a_file(guests):
            from seatwise.models.seating.guest_lists import GuestList, read_guests

            with within("guests"):
                source = GuestList.named(guests)
            guests = read_guests(source)
        elif hasattr(guests, "columns") and hasattr(guests, "convert_dtypes"):  # a DataFrame lists only its titles
            guests = guests.convert_dtypes().to_dict("records")  # a blank had made whole numbers floats
        if not is_list(guests) or not is_list(rules):
            return data
        guests = tuple(guests)
        data = {**data, "guests": guests}
        setting = cache(lambda: cls._parse({**data, "rules": ()}))
        tabulated = (Allowed.from_function(rule, guests) if callable(rule) else rule for rule in rules)
        return {**data, "rules": [inlined(number, rule, setting) for number, rule in enumerate(tabulated)]}

    @model_validator(mode="after")
    def _resolve_names(self) -> Self:
        with within("guests"):
            if self.roster.headcount > limits.GUESTS:
                raise InputError(f"more than {limits.GUESTS:,} guests; shorten the list")
        rules = []
        for number, rule in enumerate(self.rules):
            with within("rules", number):
                rules.append(rule.as_data(self.room, self.roster))
                rules[-1].resolve(self.room, self.roster)
        vars(self)["rules"] = tuple(rules)
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _keep_notes(cls, data: Any, build: Callable[[Any], Self]) -> Self:
        heard: list[str] = []
        with listening(heard.append):
            return build(data)._noting(heard)

    def _noting(self, earlier: Iterable[str]) -> Self:
        """Put these notes before its own. They are kept beside the fields, as a cached property is."""
        if notes := tuple(dict.fromkeys((*earlier, *self.notes))):
            self.__dict__["_notes"] = notes
        return self

    @property
    def notes(self) -> tuple[str, ...]:
        """What is worth knowing about how its files were read. Notes are not saved or compared."""
        notes: tuple[str, ...] = self.__dict__.get("_notes", ())
        return notes

    def replace(self, /, **changes: Any) -> Self:
        return super().replace(**changes)._noting(self.notes)

    @property
    def room(self) -> Room:
        return self.layout.room

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.guests)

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
            "guests": [brief(guest) for guest in self.guests],
            "rules": [{"rule": rule.rule, **brief(rule)} for rule in self.rules],
        }
