"""A seating problem: a layout, guests and rules."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from seatwise.models import limits
from seatwise.models.base import Problem, parse_tagged
from seatwise.models.errors import InputError, within
from seatwise.models.fields import is_list
from seatwise.models.guests import Guest, Roster
from seatwise.models.layout import Layout
from seatwise.models.room import Room
from seatwise.models.rules import RULES, Allowed, Rule


def _as_rule(value: object) -> Rule:
    return parse_tagged(value, "rule", RULES)


class Seating(Problem):
    """Every guest gets one seat, and every hard rule holds. Seats may stay empty."""

    kind: Literal["seating"] = "seating"
    layout: Layout
    guests: tuple[Guest, ...]
    rules: tuple[Annotated[Rule, Field(discriminator="rule"), BeforeValidator(_as_rule)], ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _tabulate_functions(cls, data: Any) -> Any:
        """A plain function of two guests among the rules becomes the list of pairs that it allows."""
        if not isinstance(data, Mapping) or not is_list(data.get("rules")) or not is_list(data.get("guests")):
            return data
        guests = tuple(data["guests"])
        rules = [Allowed.from_function(rule, guests) if callable(rule) else rule for rule in data["rules"]]
        return {**data, "guests": guests, "rules": rules}

    @model_validator(mode="after")
    def _resolve_names(self) -> Self:
        with within("guests"):
            if sum(self.roster.copies) > limits.GUESTS:
                raise InputError(f"more than {limits.GUESTS:,} guests; shorten the list")
        for number, rule in enumerate(self.rules):
            with within("rules", number):
                rule.resolve(self.room, self.roster)
        return self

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
