"""The fields that refer to earlier plans."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from seatwise.models.common.errors import InputError, counted, within
from seatwise.models.common.fields import is_list
from seatwise.models.formats.doubts import asking
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.links import Link, Setting, link_at
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.earlier_plans import (
    EarlierPlan,
    FormerSeat,
    PlanFile,
    PlanInput,
    Seated,
    as_plans,
    read_plans,
    sitters,
    stored_plan,
)
from seatwise.models.seating.rules.references import Reference, Renaming, ToSeats
from seatwise.models.seating.selectors import Selector, SelectorField, as_selector, stored_selector

Plans = tuple[EarlierPlan, ...]
Seats = Selector | FormerSeat


class ToPlans(Reference):
    def resolve(self, value: Plans, room: Room, roster: Roster) -> None:
        for number, plan in enumerate(value):
            with within(number):
                list(sitters(plan, room, roster))

    def rename(self, value: Plans, roster: Roster, names: Renaming) -> Plans:
        return tuple(_renamed(plan, roster, names) for plan in value)

    def traits(self, value: Plans, roster: Roster) -> Iterable[str]:
        return ()

    def summary(self, value: Plans) -> str:
        return f"in {counted(len(value), 'earlier plan')}"

    def links(self, rule: dict[str, Any], key: str) -> Iterator[Link]:
        if not isinstance(plans := rule[key], list):
            return link_at(rule, key)
        return (link for number in range(len(plans)) for link in link_at(plans, number))

    def read(self, value: Any, setting: Setting) -> Plans:
        plans = []
        for number, plan in enumerate(_as_plans(value)):
            with asking(number) if is_list(value) else nullcontext():
                plans += read_plans(plan, setting)
        return tuple(plans)


class ToSeatsOrFormerSeat(ToSeats):
    def resolve(self, value: Seats | None, room: Room, roster: Roster) -> None:
        if isinstance(value, FormerSeat):
            with within("plan"):
                value.seats(room, roster)
        else:
            super().resolve(value, room, roster)

    def rename(self, value: Seats | None, roster: Roster, names: Renaming) -> Seats | None:
        return FormerSeat(plan=_renamed(value.plan, roster, names)) if isinstance(value, FormerSeat) else value

    def summary(self, value: Seats | None) -> str | None:
        return "their earlier seat" if isinstance(value, FormerSeat) else None

    def links(self, rule: dict[str, Any], key: str) -> Iterator[Link]:
        return link_at(rule[key], "plan") if _names_a_plan(rule[key]) else iter(())

    def read(self, value: Any, setting: Setting) -> Any:
        if _names_a_plan(value):
            value = _as_seats(value)
        with asking("plan"):
            return FormerSeat(plan=_only(read_plans(value.plan, setting))) if isinstance(value, FormerSeat) else value


def _only(plans: Sequence[Seated]) -> Seated:
    if len(plans) != 1:
        raise InputError(f"this file holds {counted(len(plans), 'round')}; name one that holds a single plan")
    return plans[0]


def _renamed(plan: EarlierPlan, roster: Roster, names: Renaming) -> Seated:
    assert not isinstance(plan, PlanFile)

    def anew(old: Sequence[str]) -> tuple[str, ...]:
        return tuple(new for name in map(roster.name, old) if name in roster.index for new in names[roster.index[name]])

    return Seated({seat: new for seat, old in plan.items() if (new := anew(old))})


def _as_plans(value: Any) -> Plans:
    """One plan or several."""
    if value is None:
        return ()
    if not is_list(value) or isinstance(value, PlanFile):
        return tuple(as_plans(value))
    plans = []
    for number, plan in enumerate(value):
        with within(number):
            plans += as_plans(plan)
    return tuple(plans)


def _names_a_plan(value: Any) -> bool:
    return isinstance(value, Mapping) and "plan" in value


def _as_seats(value: Any) -> Seats | None:
    if value is None or isinstance(value, FormerSeat):
        return value
    if not _names_a_plan(value):
        return as_selector(value)
    if len(value) > 1:
        raise InputError("`plan` stands alone; say the rest in a second `place` rule")
    return FormerSeat(plan=value["plan"])


def _stored_seats(value: Seats | None) -> Any:
    if isinstance(value, FormerSeat):
        return {"plan": stored_plan(value.plan)}
    return None if value is None else stored_selector(value)


PlansField = Annotated[
    Plans,
    PlainValidator(_as_plans, json_schema_input_type=PlanInput | list[PlanInput] | None),
    PlainSerializer(lambda plans: list(map(stored_plan, plans))),
    ToPlans(),
]
SeatsOrFormerSeatField = Annotated[
    Seats | None,
    PlainValidator(_as_seats, json_schema_input_type=FormerSeat | SelectorField | None),
    PlainSerializer(_stored_seats),
    ToSeatsOrFormerSeat(),
]
