"""A seating problem: a layout, guests and rules."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import Context
from copy import copy
from functools import cache, cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from seatwise.models.common import limits
from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, quote, within
from seatwise.models.common.fields import FrozenDict, Scalar, Text, as_text, is_list, names_a_file
from seatwise.models.common.spelling import is_placeholder
from seatwise.models.common.value import parse_tagged
from seatwise.models.core.operators import Operators
from seatwise.models.formats.doubts import asking
from seatwise.models.formats.notes import listening
from seatwise.models.formats.sheet_options import SheetFile
from seatwise.models.problem.base import Problem
from seatwise.models.seating.as_typed import Exact, as_meant, as_names, in_lists, names_under, trait_use_of, with_guests
from seatwise.models.seating.guests import Guest, Roster, too_many_guests
from seatwise.models.seating.guests.attendance import (
    Origin,
    remarks,
    roster_of,
    told_apart,
)
from seatwise.models.seating.links import Setting
from seatwise.models.seating.printing import Printing
from seatwise.models.seating.room import Room
from seatwise.models.seating.room.layout import Layout
from seatwise.models.seating.rounds import (
    Absences,
    AbsencesField,
    Attendance,
    RoundsField,
    absences_in,
    round_named,
    stored_rounds,
    too_many_rounds,
)
from seatwise.models.seating.rules import RULES, Allowed, PlanRule, RoundsRule, Rule, Stay
from seatwise.models.seating.rules.base import Bounds
from seatwise.models.seating.rules.earlier_plans import sitters, stored_plan
from seatwise.models.seating.rules.linked import inlined, trait_use
from seatwise.models.seating.rules.plan_references import PlansField, ToPlans
from seatwise.models.seating.rules.synonyms import rule_meant
from seatwise.models.seating.unrolled import Unrolled

_ONE_ROUND: Mapping[str, Any] = {"rounds": (), "absent_in": {}, "earlier": ()}


def _as_rule(value: object) -> Rule:
    if isinstance(value, Operators):
        raise InputError(f"{quote(value)} is not yet a rule; put it in sw.Require(...) or sw.Reward(...)")
    typed = value.get("rule") if isinstance(value, Mapping) else None
    if isinstance(typed, str) and typed not in RULES and (meant := rule_meant(typed, RULES)):
        raise InputError(f"unknown rule {quote(typed)}; did you mean {quote(meant)}?", ("rule",))
    return parse_tagged(value, "rule", RULES)


_Names = Annotated[tuple[str, ...], BeforeValidator(as_names, json_schema_input_type=Scalar | list[Scalar] | None)]
_Absent = Annotated[
    tuple[str, ...], BeforeValidator(as_names, json_schema_input_type=Scalar | list[Scalar] | Absences | None)
]


def _or_empty(value: object) -> object:
    return {} if value is None else value


def _read_plans(problem: "Seating", plan: SheetFile) -> Iterable[Mapping[str, str]]:
    from seatwise.models.storage.solutions import load_plans

    return load_plans(problem, plan.file, **plan.model_dump(exclude={"file"}))


class Round(NamedTuple):
    name: str
    seating: "Seating"  # with its guests, and the rules that hold in it by itself
    numbers: tuple[int, ...]  # the position of each of those rules in the whole problem


class Seating(Problem):
    """Every guest who is not absent gets one seat, and every hard rule holds. Seats may stay empty.

    With `rounds` that is so in each round, and a solution maps their names to plans.
    """

    kind: Literal["seating"] = "seating"
    layout: Layout
    guests: tuple[Guest, ...]
    rules: tuple[Annotated[Rule, Field(discriminator="rule"), BeforeValidator(_as_rule)], ...] = ()
    absent: _Absent = Field(default=(), description="Guests who get no seat; or by round, those who miss it.")
    unlisted: _Names = Field(default=(), description="Absent guests whose rows are gone. They join `absent`.")
    duplicates_by: Text | None = Field(default=None, description="The trait that tells namesakes apart: 'Ann (Oak)'.")
    rounds: RoundsField = Field(default=(), description="How often the guests are seated, or the rounds' names.")
    absent_in: AbsencesField = Field(default=FrozenDict(), description="By round, the guests who miss it.")
    earlier: PlansField = Field(default=(), description="The plans of past rounds, for `meet` and `visit`.")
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
        bare = cache(
            lambda: cls._parse({**data, **_ONE_ROUND, "rules": (), "absent": Exact(names_under(data, "absent"))})
        )
        setting = Setting(lambda: bare().roster, lambda plan: _read_plans(bare(), plan))
        if data.get("earlier"):
            bare()  # a fault of the layout or the guests is not that of a plan
            with within("earlier"), asking("earlier"):
                data = {**data, "earlier": ToPlans().read(data["earlier"], setting)}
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
        self._resolve_rounds()
        rules = []
        for number, rule in enumerate(self.rules):
            with within("rules", number):
                rules.append(rule.as_data(self.room, self.roster))
                rules[-1].resolve(self.room, self.roster)
                if isinstance(rule, Stay) and not self.rounds:
                    raise InputError("`stay` needs `rounds`; to keep an earlier seat, use `place` with at: {plan: ...}")
                with within("rounds"):
                    self.rounds_of(rule)
        vars(self)["rules"] = tuple(rules)
        if self.guests:
            with within("print"):
                self.print.resolve(self.roster)
        return self

    def _resolve_rounds(self) -> None:
        if len(self.rounds) + len(self.earlier) > limits.ROUNDS:
            with within("earlier"):
                raise too_many_rounds()
        if len(self.rounds) * max(len(self.room.seats), self.roster.headcount) > limits.SEATS_IN_ROUNDS:
            cause = f"seats or guests times rounds passes the limit of {limits.SEATS_IN_ROUNDS:,}"
            raise InputError(f"{cause}; solve fewer at a time, and list the others under `earlier`", ("rounds",))
        with within("earlier"):
            ToPlans().resolve(self.earlier, self.room, self.roster)
        absences = {}
        with within("absent"):
            for name, typed in absences_in(self.absent_in, self.rounds).items():
                with within(name):
                    if guests := members(self.roster.select(typed)):
                        absences[name] = tuple(self.roster.names[guest] for guest in guests)
        vars(self)["absent_in"] = FrozenDict(absences)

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
                data, origin = with_guests(data)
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
        """The absent keep their traits, and come back if they leave `absent`. A mapping there is about rounds alone."""
        guests = changes.setdefault("guests", self.listed)
        if isinstance(changes.get("absent"), Mapping):
            changes |= {"absent": self.absent, "absent_in": changes["absent"]}
        if self.absent and guests is not self.listed and isinstance(guests, list | tuple):
            with suppress(InputError):  # building the copy says where the fault is
                given = list(map(Guest._parse, guests))
                given = told_apart(given, self.duplicates_by) if self.duplicates_by else given
                away = {*self.absent} & {*as_names(changes.get("absent", self.absent))} - {g.name for g in given}
                changes["guests"] = [*given, *(guest for guest in self.listed if guest.name in away)]
        heard, origin = list(vars(self)["_heard"]), vars(self)["_origin"]
        if not names_a_file(guests):
            data = in_lists(
                {key: getattr(self, key) for key in ("rules", "absent", "duplicates_by", "rounds")} | changes
            )
            use, before = trait_use_of(data), trait_use(self.rules).grouping
            # A group that it has under a placeholder was saved so, and stays one.
            kept = [
                it
                for it in before
                if guests is self.listed or any(map(is_placeholder, self.roster.holders.get(it, ())))
            ]
            settled = set(self.absent).intersection(absent := names_under(data, "absent"))
            with listening(heard.append), asking():
                use = use._replace(grouping=set(use.grouping).difference(kept))
                changes = as_meant(data | {"absent": absent}, use, [it for it in absent if it in settled], origin)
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

    def rounds_of(self, rule: Rule) -> list[str]:
        """Those in which a rule holds. Without rounds there is one, which has no name."""
        if rule.rounds is None:
            return list(self.rounds or [""])
        named = {round_named(self.rounds, name) for name in rule.rounds}
        return [name for name in self.rounds if name in named]

    @cached_property
    def each_round(self) -> tuple[Round, ...]:
        made, seating = [], cache(self._one_round)
        alone = [(i, self.rounds_of(rule)) for i, rule in enumerate(self.rules) if isinstance(rule, PlanRule)]
        for name in self.rounds:
            numbers = tuple(number for number, rounds in alone if name in rounds)
            made.append(Round(name, seating(numbers, self.absent_in.get(name, ())), numbers))
        return tuple(made)

    def _one_round(self, numbers: tuple[int, ...], away: tuple[str, ...]) -> "Seating":
        rules = [copy(rule) if (rule := self.rules[number]).rounds else rule for number in numbers]
        for rule in rules:
            vars(rule)["rounds"] = None  # not validated again, as advice has weights that pass the limit on a user's
        changes = {"guests": self.listed, "absent": Exact((*self.absent, *away)), "rules": rules, **_ONE_ROUND}
        return Context().run(lambda: Problem.replace(self, **changes))  # its notes have been given already

    def round(self, name: str | int) -> "Seating":
        """One round as a seating of its own, without the rules that span rounds."""
        return self.each_round[self.rounds.index(round_named(self.rounds, as_text(name)))].seating

    @cached_property
    def unrolled(self) -> Unrolled:
        return Unrolled.of(self.room, self.roster, {each.name: each.seating.roster for each in self.each_round})

    def attendance(self, rule: Rule) -> Attendance:
        rounds, everyone = self.rounds_of(rule), self.roster.select(None)
        present = [everyone & ~self.roster.select(self.absent_in.get(name, ())) for name in rounds]
        earlier = [{guest: seat for seat, guest in sitters(plan, self.room, self.roster)} for plan in self.earlier]
        return Attendance(self.room, self.roster, rounds, present, earlier)

    @cached_property
    def score_bounds(self) -> list[Bounds]:
        """By rule, the least and the most that it adds to the score of a solution that seats everyone."""
        bounds = [(0, 0)] * len(self.rules)
        for number, rule in self.rules_in_force:
            if rule.scores and isinstance(rule, RoundsRule):
                bounds[number] = rule.score_bounds(self.attendance(rule))
            elif rule.scores and isinstance(rule, PlanRule) and not self.rounds:
                bounds[number] = rule.score_bounds(self.room, self.roster)
        for each in self.each_round:
            for number, (least, most) in zip(each.numbers, each.seating.score_bounds, strict=True):
                bounds[number] = bounds[number][0] + least, bounds[number][1] + most
        return bounds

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
        return any(rule.scores for rule in self.rules)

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
            **({"rounds": stored_rounds(self.rounds)} if self.rounds else {}),
            **({"absent_in": {key: list(it) for key, it in self.absent_in.items()}} if self.absent_in else {}),
            **({"earlier": list(map(stored_plan, self.earlier))} if self.earlier else {}),
            "rules": [{"rule": rule.rule, **brief(rule)} for rule in self.rules],
            **({"print": printing} if (printing := brief(self.print)) else {}),
        }
