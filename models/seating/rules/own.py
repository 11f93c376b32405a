"""Rules of one's own, written in the modelling language."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from textwrap import shorten
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import PlainValidator, field_validator, model_serializer, model_validator

from seatwise.models.common import limits
from seatwise.models.common.bits import members
from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.common.fields import Text
from seatwise.models.core import Constraint, Variable, stored
from seatwise.models.core.constraints.base import BRIEF
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.logic import And, all_of, as_constraint, conditions_in
from seatwise.models.core.expression import as_term
from seatwise.models.core.functions.lookup import Call
from seatwise.models.core.operators import is_collection
from seatwise.models.core.terms import Node, Term, are_alike, bounds_of, parts_of, substitute, text
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.formulas.binding import KINDS, Binder, Formula, stray_variable
from seatwise.models.seating.formulas.leaves import Leaf, SeatsRelated
from seatwise.models.seating.formulas.prospects import may_come_true
from seatwise.models.seating.formulas.readings import OfGuest, guests_named
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import Bounds, PlanRule, are_absent
from seatwise.models.seating.rules.references import Renaming, ToNothing
from seatwise.models.seating.selectors import Via

SHOWN = 4  # guests and seats in a message


class _LastBinding:
    """Advice makes many problems of one room and list, and each plan of each is checked."""

    def __init__(self) -> None:
        self.last: tuple[Room, Roster, Formula] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _LastBinding, ()


class OwnRule(PlanRule):
    """Its references are the leaves of one term, which the field `holder` holds."""

    holder: ClassVar[str]
    without_a_seat: ClassVar[str]  # what becomes of it when it asks for an absent guest's seat
    label: Annotated[Text | None, ToNothing()] = None

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, build: Any) -> Any:
        """Turn what a file holds into the term itself."""
        if isinstance(data, dict) and isinstance(written := data.get(cls.holder), Mapping | str):
            if isinstance(written, str) and "expressions" not in data and not written.lstrip("-").isdigit():
                mend = "write it in Python with sw.seat_of and sw.guest_at, and save the problem to see its form"
                raise InputError(f"text such as {quote(written)} is never evaluated; {mend}", (cls.holder,))
            reader = stored.Reader(data := dict(data), more=KINDS)
            with within(cls.holder):
                data[cls.holder] = reader.term(written)
        return build(data)

    @model_validator(mode="after")
    def _has_no_variable(self) -> Self:
        for part in self._parts:
            if isinstance(part, Variable):
                raise stray_variable(part)
        return self

    @model_serializer
    def _store(self) -> dict[str, Any]:
        if any(isinstance(part, Call) for part in self._parts):
            raise InputError("a Python function is tabulated once there is a room; save the rule's Seating")
        writer = stored.Writer([self.term])
        fields = {"rule": self.rule, "label": self.label, "weight": self.weight, self.holder: writer.term(self.term)}
        fields["rounds"] = self.rounds and list(self.rounds)
        return {key: value for key, value in fields.items() if value is not None} | writer.shared

    @property
    def term(self) -> Term:
        term: Term = getattr(self, self.holder)
        return term

    @cached_property
    def _parts(self) -> list[Term]:
        return parts_of(self.term)

    @cached_property
    def _leaves(self) -> list[Leaf]:
        return [part for part in self._parts if isinstance(part, Leaf)]

    @cached_property
    def _binding(self) -> _LastBinding:
        return _LastBinding()

    def formula(self, room: Room, roster: Roster) -> Formula:
        last = self._binding.last
        if last is None or last[0] is not room or not _is_same(last[1], roster):
            last = self._binding.last = room, roster, self._bind(room, roster)
        return last[2]

    def _bind(self, room: Room, roster: Roster) -> Formula:
        return Binder(room, roster).formula(self.term)

    def remarks(self, room: Room, roster: Roster) -> Iterator[str]:
        if names := _absent_in(self.term, roster):
            yield f"{are_absent(names)}, so {self.without_a_seat}"

    def as_data(self, room: Room, roster: Roster) -> Self:
        if not any(isinstance(part, Call) for part in self._parts):
            return self
        with within(self.holder):
            return self.replace(**{self.holder: Binder(room, roster).tabulated(self.term)})

    def resolve(self, room: Room, roster: Roster) -> None:
        with within(self.holder):
            self.formula(room, roster)

    def rename(self, room: Room, roster: Roster, names: Renaming) -> Self | None:
        if not all(names[guest] for guest in members(self.needed_guests(roster))):
            return None
        term = substitute(self.term, lambda leaf: leaf.renamed(roster, names) if isinstance(leaf, Leaf) else leaf)
        return self.replace(**{self.holder: term})

    def needed_guests(self, roster: Roster) -> int:
        """Whoever is removed leaves a seat empty, which matters to any leaf that asks who is on one."""
        if any(not leaf.named_guests() for leaf in self._leaves):
            return roster.select(None)
        return roster.select(tuple(name for leaf in self._leaves for name in leaf.named_guests()))

    def named_traits(self, roster: Roster) -> list[str]:
        return list(dict.fromkeys(trait for leaf in self._leaves for trait in leaf.traits(roster)))

    def named_relations(self) -> list[Via]:
        return list(dict.fromkeys(leaf.via for leaf in self._leaves if isinstance(leaf, SeatsRelated)))

    def named_seats(self, room: Room) -> int:
        seats = 0
        for selector in {selector for leaf in self._leaves for selector in leaf.named_seats()}:
            seats |= room.select(selector)
        return seats

    def describe(self) -> str:
        return self._description

    @cached_property
    def _description(self) -> str:
        return self.label or shorten(text(self.term), BRIEF, placeholder=" ...")

    @property
    def _quoted(self) -> str:
        return f'"{self.label}"' if self.label else self._description

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, OwnRule):
            return NotImplemented
        same = (self.rule, self.weight, self.label, self.rounds) == (
            other.rule,
            other.weight,
            other.label,
            other.rounds,
        )
        return same and are_alike(self.term, other.term)

    def __hash__(self) -> int:
        return hash((self.rule, self.weight, self.label))

    def __repr__(self) -> str:
        given = ((key, getattr(self, key)) for key in ("weight", "label", "rounds"))
        options = [f"{key}={value!r}" for key, value in given if value is not None]
        return f"{type(self).__name__}({', '.join([text(self.term), *options])})"

    __str__ = __repr__


def _is_same(one: Roster, other: Roster) -> bool:
    return one is other or (one.guests, one.absent, one.aliases) == (other.guests, other.absent, other.aliases)


def _absent_in(term: Term, roster: Roster) -> list[str]:
    """Those whose seats the term asks for in vain."""
    leaves = (part for part in parts_of(term) if isinstance(part, Leaf))
    return list(dict.fromkeys(name for leaf in leaves for name in leaf.named_guests() if roster.is_absent(name)))


def _as_condition(value: object) -> Constraint:
    conditions = list(conditions_in(value))
    return all_of(conditions) if is_collection(value) else as_constraint(value)


def _as_points(value: object) -> Term:
    if is_collection(value):
        raise InputError("expected one expression, not a list; add them up with sum()")
    return as_term(value)


class Require(OwnRule):
    """A condition holds. As a wish, it has one violation if it does not."""

    holder = "condition"
    without_a_seat = (
        "whatever this rule says of their seat is false, and any part that needs it to be true is set aside"
    )
    rule: Literal["require"] = "require"
    condition: Annotated[Constraint, PlainValidator(_as_condition), ToNothing()]

    def __init__(self, condition: Any, weight: int | None = None, label: str | None = None, **fields: Any) -> None:
        super().__init__(**{"condition": condition, "weight": weight, "label": label, **fields})

    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    def _bind(self, room: Room, roster: Roster) -> Formula:
        """Without the parts that an absence has made hopeless, so that a cancellation does not undo the plan."""
        binder = Binder(room, roster)
        if not roster.absent or not _absent_in(self.term, roster):
            return binder.formula(self.term)
        nobody, kept, parts = Plan(room, roster, {}), [], [self.term]
        while parts:
            if isinstance(part := parts.pop(), And):
                parts += reversed(part.conditions)
            elif not _absent_in(part, roster) or may_come_true(binder.formula(part), nobody):
                kept.append(part)
        return Binder(room, roster).formula(kept[0] if len(kept) == 1 else all_of(kept))

    def violations(self, plan: Plan) -> Iterator[Violation]:
        formula = self.formula(plan.room, plan.roster)
        if formula.value(plan):
            return
        readings = formula.readings.values()
        named = dict.fromkeys(guest for reading in readings for guest in guests_named(reading))
        asked = dict.fromkeys(reading.seat for reading in readings if isinstance(reading, OfGuest))
        seats = list(dict.fromkeys([*(seat for guest in named for seat in members(plan.seats_of(1 << guest))), *asked]))
        taken = [seat for seat in seats if seat in plan.guest_at]
        unseated = [plan.roster.names[guest] for guest in named if not plan.seats_of(1 << guest)]
        facts = [f"{name} has no seat" for name in unseated]
        facts += [plan.who(seat) if seat in plan.guest_at else f"{plan.room.seats[seat]} is empty" for seat in seats]
        details = "; ".join(filter(None, [_sides(formula, plan), listing(facts, SHOWN)]))
        message = f"{self._quoted} does not hold" + (f": {details}" if details else "")
        mendable = len(plan.guest_at) < plan.roster.headcount and may_come_true(formula, plan)
        guests = (*plan.guest_names(taken), *unseated)
        yield Violation(self.rule, message, plan.seat_names(seats), guests, points=self.weight or 0, shortfall=mendable)

    def score(self, plan: Plan) -> int:
        return 0 if self.formula(plan.room, plan.roster).value(plan) else -(self.weight or 0)

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(1)


def _sides(formula: Formula, plan: Plan) -> str:
    """'23 <= 20 is false', for a comparison of two numbers."""
    if not isinstance(root := formula.term, Comparison) or root.comparison in ("==", "!="):
        return ""
    left, right = (Formula(side, formula.readings).value(plan) for side in root.operands)
    return "" if left is None or right is None else f"{left} {root.comparison} {right} is false"


class Reward(OwnRule):
    """Adds an expression to the score, or 0 where it has no value."""

    holder = "expression"
    without_a_seat = "whatever this rule says of their seat is false, and a number that needs it adds nothing"
    rule: Literal["reward"] = "reward"
    weight: None = None
    expression: Annotated[int | Variable | Node, PlainValidator(_as_points), ToNothing()]

    def __init__(self, expression: Any, label: str | None = None, **fields: Any) -> None:
        super().__init__(**{"expression": expression, "label": label, **fields})

    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @field_validator("weight", mode="before")
    @classmethod
    def _has_no_weight(cls, weight: object) -> None:
        if weight is not None:
            raise InputError("a reward takes no weight; remove it, and multiply the expression instead")

    @property
    def hard(self) -> bool:
        return False

    def resolve(self, room: Room, roster: Roster) -> None:
        super().resolve(room, roster)
        if max(map(abs, self.score_bounds(room, roster))) > limits.REWARD:
            raise InputError(f"this can pass {limits.REWARD:,} points; scale it down", (self.holder,))

    def violations(self, plan: Plan) -> Iterator[Violation]:
        return iter(())

    def score(self, plan: Plan) -> int:
        return self.formula(plan.room, plan.roster).value(plan) or 0

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        low, high = bounds_of(self.formula(room, roster).term)
        return min(low, 0), max(high, 0)
