"""The rule that makes groups of seats alike in who they hold."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from seatwise.models.common import limits
from seatwise.models.common.bits import mask_of, members
from seatwise.models.common.errors import InputError, quote
from seatwise.models.common.fields import Scalar, as_number
from seatwise.models.problem.verdict import Violation
from seatwise.models.seating import numerals
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room
from seatwise.models.seating.rules.base import Bounds, in_words
from seatwise.models.seating.rules.groups import GroupRule
from seatwise.models.seating.rules.references import ToNothing, TraitField

DECIMALS = 6  # so that a spreadsheet's 0.3333333333333333 does not overflow a solver's whole numbers


def _as_tolerance(value: object) -> float:
    typed = numerals.number(value.strip()) if isinstance(value, str) else None
    return as_number(value if typed is None else typed)


Tolerance = Annotated[float, Field(ge=0), BeforeValidator(_as_tolerance, json_schema_input_type=Scalar)]


class Means(NamedTuple):
    """The guests' numbers, their mean, and how far from it a group's may be."""

    numbers: dict[int, Fraction]
    overall: Fraction
    tolerance: Fraction

    def margins(self) -> list[dict[int, int]]:
        """For each end of the range, how far inside it each guest is, scaled to whole numbers.

        A group's mean is in range exactly if neither margin has a negative sum over the group.
        """
        least, most = self.overall - self.tolerance, self.overall + self.tolerance
        scale = lcm(least.denominator, most.denominator, *(number.denominator for number in self.numbers.values()))
        return [
            {guest: int(sign * scale * (number - end)) for guest, number in self.numbers.items()}
            for sign, end in ((1, least), (-1, most))
        ]


class _Fault(NamedTuple):
    words: str
    seats: int
    shortfall: bool


class Balance(GroupRule):
    """`who`, or each value of `by`, is spread evenly over the groups; with `mean`, each group is near the average."""

    rule: Literal["balance"] = "balance"
    mean: TraitField = None
    within: Annotated[Tolerance | None, ToNothing()] = None

    def resolve(self, room: Room, roster: Roster) -> None:
        if self.per is None:
            raise InputError("`per` is missing; add it, as in `per: table`")
        if self.mean is None and self.within is not None:
            raise InputError("`within` needs `mean`; add the trait whose mean is to be balanced")
        if self.mean is not None and self.within is None:
            raise InputError("`within` is missing; add how far a group's mean may be from the mean of all")
        super().resolve(room, roster)
        for margin in self.means(roster).margins():
            if sum(abs(size) * roster.copies[guest] for guest, size in margin.items()) > limits.INTEGER:
                raise InputError(f"the values of {quote(self.mean)} have too many digits; round them", ("mean",))

    def cohorts(self, roster: Roster) -> dict[str | None, int]:
        """With only `mean`, the groups may be of any size."""
        return {} if self.mean is not None and self.by is None else super().cohorts(roster)

    def means(self, roster: Roster) -> Means:
        """Guests with a blank count in no mean."""
        numbers = {}
        if self.mean is not None:
            column = roster.column(roster.trait(self.mean))
            for guest, value in roster.single_values(column, roster.select(self.who)).items():
                if value not in column.numbers:
                    fault = f"{quote(roster.names[guest])} has {quote(value)} for {column.name}"
                    raise InputError(f"{fault}, which is no number; give a number or leave it blank", ("mean",))
                numbers[guest] = round(column.numbers[value], DECIMALS)
        heads = sum(roster.copies[guest] for guest in numbers)
        total = sum(number * roster.copies[guest] for guest, number in numbers.items())
        return Means(numbers, Fraction(total, heads or 1), round(Fraction(self.within or 0), DECIMALS))

    def violations(self, plan: Plan) -> Iterator[Violation]:
        groups, faults = self.groups(plan.room), defaultdict(list)
        for name, fault in (*self._uneven(plan, groups), *self._off_the_mean(plan, groups)):
            faults[name].append(fault)
        for name in filter(faults.__contains__, groups):
            found = [fault for fault in faults[name] if not fault.shortfall] or faults[name]
            taken = mask_of(seat for fault in found for seat in members(fault.seats))
            message = f"{self.per} {name} " + "; and ".join(fault.words for fault in faults[name])
            yield self._out(plan, groups[name], taken, message, found[0].shortfall)

    def _uneven(self, plan: Plan, groups: dict[str, int]) -> Iterator[tuple[str, _Fault]]:
        """Counts differ by at most 1 exactly if each is their mean, rounded down or up."""
        counted = sum(groups.values())
        for value, cohort in self.cohorts(plan.roster).items():
            taken = plan.seats_of(cohort) & counted
            least, most = even_share(taken.bit_count(), len(groups))
            _, ever = even_share(sum(plan.roster.copies[guest] for guest in members(cohort)), len(groups))
            for name, group in groups.items():
                if not least <= (found := (taken & group).bit_count()) <= most:
                    share = least if least == most else f"{least} or {most}"
                    words = f"holds {self._holding(plan, taken & group, value)}, but an even share is {share}"
                    yield name, _Fault(words, taken & group, found <= ever)

    def _off_the_mean(self, plan: Plan, groups: dict[str, int]) -> Iterator[tuple[str, _Fault]]:
        numbers, overall, tolerance = self.means(plan.roster)
        taken = plan.seats_of(mask_of(numbers))
        for name, group in groups.items():
            here = [numbers[plan.guest_at[seat]] for seat in members(taken & group)]
            if here and abs((mean := Fraction(sum(here), len(here))) - overall) > tolerance:
                wanted = f"within {numerals.written(tolerance)} of {numerals.written(overall)}"
                words = f"has a mean {self.mean} of {numerals.written(mean)}, but should be {wanted}"
                yield name, _Fault(words, plan.occupied & group, shortfall=bool(group & ~plan.occupied))

    def describe(self) -> str:
        demands = [f"an even share of {f'each {self.by}' if self.by else 'them'}"] if self.by or not self.mean else []
        demands += [f"a mean {self.mean} within {self.within:g} of the mean of all"] if self.mean else []
        return f"of {in_words(self.who)}, {self._groups_in_words()} has {' and '.join(demands)}"

    def needed_guests(self, roster: Roster) -> int:
        return roster.select(self.who) | (roster.column(self.mean).sign_setters if self.mean else 0)

    def score_bounds(self, room: Room, roster: Roster) -> Bounds:
        return self._costing(len(self.groups(room)))


def even_share(guests: int, groups: int) -> Bounds:
    return guests // groups, -(-guests // groups)
