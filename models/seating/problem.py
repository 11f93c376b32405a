"""A seating problem: a layout, guests and rules."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import Scalar, Text, as_text, as_texts, is_blank, is_list, names_a_file
from seatwise.models.common.spelling import is_placeholder
from seatwise.models.common.value import parse_tagged
from seatwise.models.core.operators import Operators
from seatwise.models.formats.doubts import asking
from seatwise.models.formats.notes import listening
from seatwise.models.formats.sheet_options import SheetFile
from seatwise.models.problem.base import Problem
from seatwise.models.seating.guests import Guest, Roster, too_many_guests
from seatwise.models.seating.guests.attendance import (
    Origin,
    TraitUse,
    absentees,
    grouped,
    remarks,
    roster_of,
    told_apart,
)
from seatwise.models.seating.links import Setting
from seatwise.models.seating.printing import Printing
from seatwise.models.seating.room import Room
from seatwise.models.seating.room.layout import Layout
from seatwise.models.seating.rules import RULES, Allowed, Rule
from seatwise.models.seating.rules.linked import inlined, trait_use
from seatwise.models.seating.rules.synonyms import rule_meant

_SAVED_KEYS = ("format", "kind", "layout", "guests", "duplicates_by", "absent", "rules", "print")


def _as_rule(value: object) -> Rule:
    if isinstance(value, Operators):
        raise InputError(f"{quote(value)} is not yet a rule; put it in sw.Require(...) or sw.Reward(...)")
    typed = value.get("rule") if isinstance(value, Mapping) else None
    if isinstance(typed, str) and typed not in RULES and (meant := rule_meant(typed, RULES)):
        raise InputError(f"unknown rule {quote(typed)}; did you mean {quote(meant)}?", ("rule",))
    return parse_tagged(value, "rule", RULES)


def _names(data: Mapping[str, Any], key: str) -> tuple[str, ...]:
    with within(key):
        return _as_names(data.get(key))


def _duplicates_by(data: Mapping[str, Any]) -> str | None:
    with within("duplicates_by"):
        return None if data.get("duplicates_by") is None else as_text(data["duplicates_by"])


def _as_names(value: object) -> tuple[str, ...]:
    return () if is_blank(value) else as_texts(value)


_Names = Annotated[tuple[str, ...], BeforeValidator(_as_names, json_schema_input_type=Scalar | list[Scalar] | None)]


def _or_empty(value: object) -> object:
    return {} if value is None else value


class _Exact(tuple[str, ...]):
    """An `absent` that says that its problem has been interpreted already."""


def _was_saved(data: Mapping[str, Any]) -> bool:
    """Whether it is as `to_dict` gives it. A saved problem means just what it says, in every release."""
    if list(data) != [key for key in _SAVED_KEYS if key in data] or not {"format", "rules"} <= data.keys():
        return False
    guests = data.get("guests")
    return isinstance(guests, list) and all(isinstance(it, dict) and next(iter(it), None) == "name" for it in guests)


def _in_lists(data: Mapping[str, Any]) -> dict[str, Any]:
    """With the guests and the rules as tuples, where they are lists of any sort."""
    guests: Any = data.get("guests")
    if hasattr(guests, "columns") and hasattr(guests, "convert_dtypes"):  # a DataFrame lists only its titles
        data = {**data, "guests": guests.convert_dtypes().to_dict("records")}  # a blank had made whole numbers floats
    return {key: tuple(it) if key in ("guests", "rules") and is_list(it) else it for key, it in data.items()}


def _trait_use(data: Mapping[str, Any]) -> TraitUse:
    return trait_use(data["rules"] if is_list(data.get("rules")) else ())


def _with_guests(data: Mapping[str, Any]) -> tuple[Mapping[str, Any], Origin]:
    """The guests, from their sheet if one is named, and who of them is absent."""
    if isinstance(data.get("absent"), _Exact) or _was_saved(data):
        return _in_lists(data), Origin()
    use = _trait_use(data := _in_lists(data))
    if not names_a_file(data.get("guests")):
        return _as_meant(data, use, (), Origin()), Origin()
    from seatwise.models.readers.lists.guests import read_guests

    with asking("guests"):
        sheet = read_guests(data["guests"], _duplicates_by(data), _names(data, "unlisted"), use)
    data = {**data, "guests": sheet.guests, "duplicates_by": sheet.duplicates_by}
    return _as_meant(data, use, sheet.absent, sheet.origin), sheet.origin


def _as_meant(data: Mapping[str, Any], use: TraitUse, settled: Sequence[str], origin: Origin) -> dict[str, Any]:
    """Interpret what people type: placeholders in traits, and the names in `absent` other than the `settled`."""
    typed, unlisted, by = _names(data, "absent"), _names(data, "unlisted"), _duplicates_by(data)
    meant = {**data, "absent": _Exact(dict.fromkeys((*typed, *settled))), "unlisted": ()}
    if not (use.grouping or unlisted or set(typed).difference(settled)) or not is_list(data.get("guests")):
        return meant
    try:
        guests = list(map(Guest._parse, data["guests"]))
        everyone = roster_of(told_apart(guests, by) if by else guests, (), by)
    except InputError:  # validation says where the fault is
        return meant
    if listed := [name for name in unlisted if name in everyone.index]:
        raise InputError(f"{quote(listed[0])} is on the list; if they do not come, use `absent`", ("unlisted",))
    absent = absentees(everyone, typed, (*settled, *unlisted), origin.hosts)
    return meant | {"guests": grouped(everyone.guests, use, origin.hosts), "absent": _Exact(absent)}


def _read_plan(problem: "Seating", plan: SheetFile) -> Mapping[str, str]:
    from seatwise.models.storage.solutions import load_solution

    solution: Mapping[str, str] = load_solution(problem, plan.file, **plan.model_dump(exclude={"file"}))
    return solution


class Seating(Problem):
    """Every guest who is not absent gets one seat, and every hard rule holds. Seats may stay empty."""

    kind: Literal["seating"] = "seating"
    layout: Layout
    guests: tuple[Guest, ...]
    rules: tuple[Annotated[Rule, Field(discriminator="rule"), BeforeValidator(_as_rule)], ...] = ()
    absent: _Names = Field(default=(), description="Guests who get no seat. Rules may still name them.")
    unlisted: _Names = Field(default=(), description="Absent guests whose rows are gone. They join `absent`.")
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
        rules: Any = () if data.get("rules") is None else data["rules"]
        if not is_list(data.get("guests")) or not is_list(rules):
            return data
        bare = cache(lambda: cls._parse({**data, "rules": (), "absent": _Exact(_names(data, "absent"))}))
        setting = Setting(lambda: bare().roster, lambda plan: _read_plan(bare(), plan))
        tabulated = (Allowed.from_function(rule, bare().listed) if callable(rule) else rule for rule in rules)
        return {**data, "rules": [inlined(number, rule, setting) for number, rule in enumerate(tabulated)]}

    @field_validator("layout", mode="wrap")
    @classmethod
    def _place_doubts(cls, layout: Any, build: Callable[[Any], Layout]) -> Layout:
        with asking("layout"):
            return build(layout)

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
                raise too_many_guests()
        if self.duplicates_by and listed:
            with within("duplicates_by"):
                roster.trait(self.duplicates_by)
        vars(self).update(guests=tuple(roster.guests), absent=tuple(roster.absent), _listed=listed, _roster=roster)

    @model_validator(mode="wrap")
    @classmethod
    def _keep_notes(cls, data: Any, build: Callable[[Any], Self]) -> Self:
        heard: list[str] = []
        origin = None
        with listening(heard.append), asking():
            if isinstance(data, Mapping):
                data, origin = _with_guests(data)
            return build(data)._noting(heard, origin)

    def _noting(self, earlier: Iterable[str], origin: Origin | None = None) -> Self:
        """Put these notes before its own. They are kept beside the fields, as a cached property is."""
        kept = vars(self)
        kept["_heard"] = tuple(dict.fromkeys((*earlier, *kept.get("_heard", ()))))
        if "_origin" not in kept or not kept["_origin"].places:
            kept["_origin"] = origin or Origin()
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
        heard, origin = list(vars(self)["_heard"]), vars(self)["_origin"]
        if not names_a_file(guests):
            data = _in_lists(
                {"rules": self.rules, "absent": self.absent, "duplicates_by": self.duplicates_by, **changes}
            )
            use, before = _trait_use(data), trait_use(self.rules).grouping
            # A group that it has under a placeholder was saved so, and stays one.
            kept = [
                it
                for it in before
                if guests is self.listed or any(map(is_placeholder, self.roster.holders.get(it, ())))
            ]
            settled = set(self.absent).intersection(absent := _names(data, "absent"))
            with listening(heard.append), asking():
                use = use._replace(grouping=set(use.grouping).difference(kept))
                changes = _as_meant(data | {"absent": absent}, use, [it for it in absent if it in settled], origin)
        return super().replace(**changes)._noting(heard, origin)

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
