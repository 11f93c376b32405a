"""What all rules have: a weight, names to look up, and violations."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from seatwise.models.common import limits
from seatwise.models.common.errors import InputError, within
from seatwise.models.common.fields import WHOLE
from seatwise.models.common.value import Value
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room

Amount = Annotated[int, Field(ge=0, le=limits.POINTS), WHOLE]
Weight = Annotated[int, Field(ge=1, le=limits.POINTS), WHOLE]
Bounds = tuple[int, int]
NO_MAXIMUM = limits.POINTS


class BaseRule(Value):
    rule: str
    weight: Weight | None = Field(default=None, description="Makes the rule a wish, at this cost per violation.")

    @property
    def hard(self) -> bool:
        return self.weight is None

    def resolve(self, room: Room, roster: Roster) -> None:
        """Raise InputError unless every guest, trait, seat and relation that the rule names exists."""
        look_ups: dict[str, Callable[[Any], object]] = {
            "who": roster.select,
            "others": roster.select,
            "traits": roster.traits,
            "at": room.select,
            "not_at": room.select,
            "via": room.related,
            "per": room.groups,
        }
        for key, value in self:
            if key in look_ups and value is not None:
                with within(key):
                    look_ups[key](value)

    def violations(self, plan: Plan) -> Iterator[Violation]:
        raise NotImplementedError

    def score(self, plan: Plan) -> int:
        """What a wish adds to the plan's score."""
        return -sum(violation.points for violation in self.violations(plan))

    def _broken(self, plan: Plan, seats: Sequence[int], message: str, shortfall: bool = False) -> Violation:
        names, guests = plan.seat_names(seats), plan.guest_names(seats)
        return Violation(self.rule, message, names, guests, points=self.weight or 0, shortfall=shortfall)


class BoundedRule(BaseRule):
    """A rule that keeps some number between `min` and `max`."""

    min: Amount | None = None
    max: Amount | None = None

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
