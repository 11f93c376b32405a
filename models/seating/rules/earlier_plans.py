"""Earlier plans that a rule refers to: as they are given, as they are kept, and as they are saved."""

import os
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from seatwise.models.common.bits import mask_of
from seatwise.models.common.errors import InputError, counted, listing, quote, within
from seatwise.models.common.fields import FrozenDict, Scalar, Text, as_text, as_texts, is_blank
from seatwise.models.common.value import Value
from seatwise.models.formats.doubts import Place, doubt
from seatwise.models.formats.notes import note
from seatwise.models.formats.sheet_options import SheetFile
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.guests.lookalikes import near_misses
from seatwise.models.seating.links import Setting
from seatwise.models.seating.room import Room


class Seated(FrozenDict[str, tuple[str, ...]]):
    """A name for each seat. There are several once advice splits a guest's copies, as any may have sat there."""


class PlanFile(SheetFile):
    """A solution's file, with the options of `load_solution`."""

    seat_column: Text | None = None
    name_column: Text | None = None


EarlierPlan = Seated | PlanFile  # a Seating reads the file, so its own rules hold none


def as_plans(value: Any) -> list[EarlierPlan]:
    """From a path, `file` and options, a solution, or a result that has one. A solution of rounds gives several."""
    if isinstance(value, EarlierPlan):
        return [value]
    if isinstance(value, str | os.PathLike) or (isinstance(value, Mapping) and "file" in value):
        return [PlanFile.named(value)]
    if isinstance(value, Mapping) and isinstance(value.get("solution"), Mapping):
        value = value["solution"]
    elif (value := getattr(value, "solution", value)) is None:
        raise InputError("there is no solution here; give a plan's file, or a result that has a solution")
    if not isinstance(value, Mapping):
        raise InputError(f"expected a plan's file, or seats with names as in {{A1: Ann}}, not {quote(value)}")
    has_rounds = bool(value) and all(isinstance(plan, Mapping) for plan in value.values())
    return [*map(_seated, value.values() if has_rounds else [value])]


def as_plan(value: Any) -> EarlierPlan:
    first, *others = as_plans(value)
    if others:
        raise InputError("this holds several rounds; give the plan of one")
    return first


def _seated(solution: Mapping[Any, Any]) -> Seated:
    seated = {}
    for seat, names in solution.items():
        with within(str(seat)):
            if not is_blank(names):
                seated[as_text(seat)] = as_texts(names)
    return Seated(seated)


def stored_plan(plan: EarlierPlan) -> Any:
    if isinstance(plan, PlanFile):
        return plan.model_dump(exclude_defaults=True)
    stored = {seat: names[0] if len(names) == 1 else list(names) for seat, names in plan.items()}
    return {"solution": stored} if "file" in stored else stored  # a seat may have that name


def read_plans(plan: EarlierPlan, setting: Setting) -> list[Seated]:
    """A file may hold several rounds."""
    if not isinstance(plan, PlanFile):
        return [plan]
    return [_of_the_list(solution, setting.roster(), plan) for solution in setting.read_plans(plan)]


def _of_the_list(solution: Mapping[str, str], roster: Roster, plan: PlanFile) -> Seated:
    own_name = roster.names_in_plan(solution.values())
    known, names = set(roster.known_names), dict.fromkeys(map(own_name, solution.values()))
    if strangers := [name for name in names if name not in known]:
        note(f"ignored {counted(len(strangers), 'name')} not on the list: {listing(strangers)}", plan.file)
    for name, near in near_misses(strangers, [name for name in roster.names if name not in names]):
        meant = listing(map(quote, near), last="or")
        doubt("earlier plan", Place(plan.file), name=quote(name), near=meant, name_only=[name])
    return _seated({seat: name if name in known else own_name(name) for seat, name in solution.items()})


def sitters(plan: EarlierPlan, room: Room, roster: Roster) -> Iterator[tuple[int, int]]:
    """Each seat with its guest, for those who are still on the list."""
    assert not isinstance(plan, PlanFile)
    for seat, names in plan.items():
        for guest in (roster.index[name] for name in map(roster.name, names) if name in roster.index):
            yield _seat(seat, room), guest


def _seat(name: str, room: Room) -> int:
    try:
        return room.seat(name)
    except InputError:
        mend = "keep the seat in the layout, and close it with a `place` rule's `not_at` if it is gone"
        raise InputError(f"this plan uses the seat {quote(name)}, which the layout lacks; {mend}") from None


PlanInput = str | PlanFile | dict[str, Scalar | list[Scalar] | dict[str, Scalar | list[Scalar] | None] | None]


class FormerSeat(Value):
    """The seat that each guest had in an earlier plan."""

    plan: Annotated[
        EarlierPlan, PlainValidator(as_plan, json_schema_input_type=PlanInput), PlainSerializer(stored_plan)
    ]

    def seats(self, room: Room, roster: Roster) -> dict[int, int]:
        """By guest, for those who had any. At an open table it is all of the table."""
        whole = {seat: mask_of(table) for table in room.open_tables for seat in table}
        seats: dict[int, int] = {}
        for seat, guest in sitters(self.plan, room, roster):
            seats[guest] = seats.get(guest, 0) | whole.get(seat, 1 << seat)
        return seats
