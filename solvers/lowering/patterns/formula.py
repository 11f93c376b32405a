"""A condition or a score in the modelling language, over readings of the plan."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from seatwise.models.core import Costs, Variable
from seatwise.models.core.constraints.logic import as_constraint
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.choices import where
from seatwise.models.core.functions.lookup import Lookup
from seatwise.models.core.terms import Term, is_partial, substitute
from seatwise.models.seating.formulas.binding import Formula
from seatwise.models.seating.formulas.readings import OfGuest, OfPair, OfSeat
from seatwise.models.seating.room import Room
from seatwise.solvers.lowering.pattern import ModelSizes, Pattern
from seatwise.solvers.lowering.patterns.formula_terms import Simplified
from seatwise.solvers.lowering.structure import Roles, Shift, Structure
from seatwise.solvers.lowering.viewpoint import Viewpoint


@dataclass(frozen=True, eq=False)
class OwnFormula(Pattern):
    """If hard, the term is true. If not, `weight` times the term is added to the score, or 0 if it has no value."""

    term: Term
    readings: Mapping[Variable, OfSeat | OfGuest]
    structure: tuple[Structure, ...]
    pairs: tuple[OfPair, ...]  # those that it asks about, which a local search may try to bring together

    @classmethod
    def of(cls, source: str, weight: int | None, formula: Formula, room: Room) -> "OwnFormula":
        simple = Simplified(formula, room)
        pairs = tuple(reading for reading in formula.readings.values() if isinstance(reading, OfPair))
        return cls(source, weight, simple.term, simple.readings, simple.structure, pairs)

    @classmethod
    def required(cls, source: str, weight: int | None, condition: Formula, room: Room) -> "OwnFormula":
        """A wish takes its weight from the score where the condition is false."""
        formula = condition if weight is None else Formula((Expression.of(condition.term) - 1).term, condition.readings)
        return cls.of(source, weight, formula, room)

    def guest_roles(self) -> Roles:
        by_guest = {reading.values[:-1] for reading in self.readings.values() if isinstance(reading, OfGuest)}
        for number, values in enumerate(by_guest):
            yield from ((guest, (number, value)) for guest, value in enumerate(values))
        yield from ((r.guest, r.guest) for r in self.readings.values() if isinstance(r, OfSeat))

    def seat_structure(self, room: Room) -> Iterable[Structure]:
        return self.structure

    def add_size(self, sizes: ModelSizes) -> None:
        for reading in self.readings.values():
            if isinstance(reading, OfSeat):
                sizes.by_seat += sizes.seats
            else:
                sizes.by_guest += sizes.kinds

    def shifted(self, shift: Shift) -> "OwnFormula":
        return replace(
            self,
            readings={x: _shifted(reading, shift) for x, reading in self.readings.items()},
            structure=tuple(structure.shifted(shift) for structure in self.structure),
            pairs=tuple(OfPair(it.guest + shift.guests, it.other + shift.guests, it.via) for it in self.pairs),
        )

    def post(self, viewpoint: Viewpoint) -> None:
        helpers = {x: self._read(viewpoint, reading) for x, reading in self.readings.items()}
        term = substitute(self.term, lambda leaf: helpers[leaf] if isinstance(leaf, Variable) else leaf)
        if self.weight is None:
            viewpoint.constraints.append(as_constraint(term).replace(source=self.source))
            return
        points = Expression.of(term)
        viewpoint.reward(self.weight * (where(points == points, points, 0) if is_partial(term) else points))

    def _read(self, viewpoint: Viewpoint, reading: OfSeat | OfGuest) -> Term:
        """A helper; or if the reading may have no value, an expression that has none for one value of a helper."""
        *values, otherwise = reading.values
        has_spare_seats = viewpoint.roster.headcount < len(viewpoint.room.seats)
        if values and not (viewpoint.partial or (isinstance(reading, OfGuest) and has_spare_seats)):
            otherwise = min(values, key=lambda value: value != 0)  # nobody is missing, so any of them will do
        taken = {value for value in (*values, otherwise) if value is not None}
        none = max(taken, default=0) + 1
        masks: dict[int, int] = defaultdict(int)
        for item, value in enumerate(values):
            masks[none if value is None else value] |= 1 << item
        cases = {
            value: (1 << reading.guest, mask) if isinstance(reading, OfSeat) else (mask, 1 << reading.seat)
            for value, mask in masks.items()
        }
        helper = viewpoint.value_of(cases, none if otherwise is None else otherwise, self.source)
        if none not in helper.domain:
            return helper
        return Lookup(arguments=(helper,), entries=Costs(((value,), value) for value in sorted(taken)), name="known")


def _shifted(reading: OfSeat | OfGuest, shift: Shift) -> OfSeat | OfGuest:
    """No plan reads the values of the other rounds, so any that it has will do for them."""
    own, last = reading.values[:-1], reading.values[-1:]
    before, total = (shift.seats, shift.all_seats) if isinstance(reading, OfSeat) else (shift.guests, shift.all_guests)
    values = reading.values[:1] * before + own + reading.values[:1] * (total - before - len(own)) + last
    if isinstance(reading, OfSeat):
        return OfSeat(reading.guest + shift.guests, values)
    return OfGuest(reading.seat + shift.seats, values)
