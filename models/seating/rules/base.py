"""What every rule must say of itself, and what follows from the references of its fields."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, listing, quote, within
from seatwise.models.common.fields import WHOLE, Texts
from seatwise.models.common.value import Value
from seatwise.models.problem.verdict import Tally, Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.references import NobodyLeft, Reference, Renaming, ToNothing, ToRelation, ToSeats
from seatwise.models.seating.selectors import Criterion, Selector, Via

Amount = Annotated[int, Field(ge=0, le=limits.POINTS), WHOLE]
Weight = Annotated[int, Field(ge=1, le=limits.POINTS), WHOLE]
Bounds = tuple[int, int]
NO_MAXIMUM = limits.POINTS


def _some(rounds: tuple[str, ...]) -> tuple[str, ...]:
    if not rounds:
        raise InputError("this list is empty; name a round, or remove the rule")
    return rounds


class BaseRule(Value):
    """A `PlanRule` judges one plan, and a `RoundsRule` those of several rounds."""

    rule: str
    weight: Weight | None = Field(default=None, description="Makes the rule a wish, at this cost per violation.")
    rounds: Annotated[Texts, AfterValidator(_some)] | None = Field(default=None, description="If not all of them.")

    references: ClassVar[Mapping[str, Reference]] = {}  # by field
    # Whether a violation that is no shortfall lasts until one of its own guests moves. It gives `repair` a bound.
    local_violations: ClassVar[bool] = False

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        references = {}
        for key, field in cls.model_fields.items():
            if key not in BaseRule.model_fields:
                marks = [mark for mark in field.metadata if isinstance(mark, Reference)]
                if len(marks) != 1:
                    raise TypeError(f"annotate {cls.__name__}.{key} with one Reference, such as ToNothing()")
                references[key] = marks[0]
        cls.references = references

    @abstractmethod
    def describe(self) -> str:
        """What it demands, in a phrase that leaves out its name, its relation and its weight."""

    @abstractmethod
    def needed_guests(self, roster: Roster) -> int:
        """The guests whose removal by `rename` could make the rule harder to meet."""

    @property
    def hard(self) -> bool:
        return self.weight is None

    @property
    def scores(self) -> bool:
        return not self.hard

    def without_score(self) -> Self:
        """Of a hard rule, just what it demands."""
        return self

    def as_data(self, room: Room, roster: Roster) -> Self:
        """The rule with any Python function in it tabulated."""
        return self

    def resolve(self, room: Room, roster: Roster) -> None:
        """Raise InputError unless every guest, trait, seat and relation that the rule names exists."""
        for key, reference, value in self._referring():
            with within(key):
                reference.resolve(value, room, roster)

    def lapses_without(self, roster: Roster) -> Sequence[str]:
        """The absent guests whom the rule is about, if it therefore asks nothing of anyone."""
        return [name for _, reference, value in self._referring() for name in reference.only_absent(value, roster)]

    def remarks(self, room: Room, roster: Roster) -> Iterator[str]:
        """What the absence of guests does to the rule."""
        if names := self.lapses_without(roster):
            yield f"this rule is set aside, as {are_absent(names)}"

    def rename(self, room: Room, roster: Roster, names: Renaming) -> Self | None:
        """The rule for a list in which guests are renamed, split or removed; None if it is about nobody there."""
        try:
            return self.replace(**{key: to.rename(value, roster, names) for key, to, value in self._referring()})
        except NobodyLeft:
            return None

    def named_traits(self, roster: Roster) -> list[str]:
        return [trait for _, reference, value in self._referring() for trait in reference.traits(value, roster)]

    def named_relations(self) -> list[Via]:
        return [value for _, reference, value in self._referring() if isinstance(reference, ToRelation)]

    def named_seats(self, room: Room) -> int:
        seats = 0
        for _, reference, value in self._referring():
            if isinstance(reference, ToSeats) and value is not None:
                seats |= room.select(value)
        return seats

    def _referring(self) -> Iterator[tuple[str, Reference, Any]]:
        return ((key, reference, getattr(self, key)) for key, reference in self.references.items())

    def _costing(self, most_violations: int) -> Bounds:
        return -(self.weight or 0) * most_violations, 0


class PlanRule(BaseRule):
    """It holds in each round by itself."""

    @abstractmethod
    def violations(self, plan: Plan) -> Iterator[Violation]:
        """The rule's meaning, in the plainest way. The plan may leave guests out."""

    @abstractmethod
    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        """No plan's `score` is below the first number or above the second."""

    def score(self, plan: Plan) -> int:
        """What a wish adds to the plan's score."""
        return -sum(violation.points for violation in self.violations(plan))

    def tally(self, plan: Plan) -> Tally | None:
        return None

    def _broken(self, plan: Plan, seats: Sequence[int], message: str, shortfall: bool = False) -> Violation:
        names, guests = plan.seat_names(seats), plan.guest_names(seats)
        return Violation(self.rule, message, names, guests, points=self.weight or 0, shortfall=shortfall)


class BoundedRule(BaseRule):
    """A rule that keeps some number between `min` and `max`."""

    min: Annotated[Amount | None, ToNothing()] = None
    max: Annotated[Amount | None, ToNothing()] = None

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise InputError(f"min ({self.min}) is above max ({self.max}); lower it", ("min",))
        return self

    @property
    def bounds(self) -> Bounds:
        least = int(self.max is None) if self.min is None else self.min
        return least, NO_MAXIMUM if self.max is None else self.max

    def _wanted(self, found: int) -> str | None:
        """What the number should have been, if it is out of bounds."""
        least, most = self.bounds
        if least <= found <= most:
            return None
        if least == most:
            return f"exactly {least}"
        return f"at least {least}" if found < least else f"at most {most}"

    def _bounds_in_words(self) -> str:
        least, most = self.bounds
        if self.max is None:
            return f"at least {least}"
        return f"exactly {most}" if least == most else f"{least} to {most}" if least else f"at most {most}"


def are_absent(names: Sequence[str]) -> str:
    return f"{listing(map(quote, names))} {'is' if len(names) == 1 else 'are'} absent"


def in_words(selector: Selector | None, last: str = "and") -> str:
    if isinstance(selector, Mapping) and selector:
        wanted = (it if isinstance(it, Criterion) else listing(it, last="or") for it in selector.values())
        return "{" + ", ".join(f"{key}: {it}" for key, it in zip(selector, wanted, strict=True)) + "}"
    return listing(selector, last=last) if selector else "everyone"
