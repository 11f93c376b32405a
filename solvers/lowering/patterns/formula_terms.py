"""A formula made ready for solving: simpler readings, fewer of them, and what they keep of the room."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache

from seatwise.models.common import limits
from seatwise.models.common.bits import mask_of
from seatwise.models.core import Relation, Table, Variable
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.terms import Node, Term, fold, operands_of, parts_of
from seatwise.models.core.variable import as_values
from seatwise.models.seating.formulas.binding import Formula, only_equates
from seatwise.models.seating.formulas.readings import OfGuest, OfPair, OfSeat, Values
from seatwise.models.seating.room import Room
from seatwise.models.seating.selectors import Via
from seatwise.solvers.lowering.interchangeability import related_classes
from seatwise.solvers.lowering.structure import Related, SeatGroups, SeatSet, SeatValues, Structure

Lookup = OfSeat | OfGuest


class Simplified:
    """Each largest part that depends on one guest's seat, or on one seat's guest, becomes one reading.

    So `skill * (table == 1)` is a table with two values, and tells no other tables apart.
    """

    def __init__(self, formula: Formula, room: Room) -> None:
        self._room, self._written = room, formula.readings
        self._readings: dict[Variable, Lookup] = {}
        self._variables: dict[Lookup, Variable] = {}
        self._fused: dict[Hashable, Values] = {}
        self._domain, self._classes = cache(as_values), cache(self._seat_classes)
        self._relations: dict[Structure, None] = {}
        self._for_relations: dict[int, Node] = {}  # the nodes that stand for them, by id
        self.term = fold(formula.term, self._simplified)
        self._parts = parts_of(self.term)
        self.readings = {part: self._readings[part] for part in self._parts if isinstance(part, Variable)}
        self.structure = tuple(dict.fromkeys((*self._relations, *self._structure())))

    def _simplified(self, term: Term, operands: list[Term]) -> Term:
        if isinstance(term, Variable):
            reading = self._written[term]
            return self._related(reading) if isinstance(reading, OfPair) else self._variable(reading)
        if not isinstance(term, Node):
            return term
        if operands and all(not isinstance(operand, Node) for operand in operands):
            readings = [self._readings[x] for x in operands if isinstance(x, Variable)]
            if len(set(map(_subject, readings))) == 1 and max(map(abs, term.bounds)) <= limits.INTEGER:
                return self._variable(_like(readings[0], self._fuse(term, operands)))
        return term.with_operands(operands) if operands else term

    def _fuse(self, node: Node, operands: Sequence[Term]) -> Values:
        tables = [self._readings[x].values if isinstance(x, Variable) else x for x in operands]
        if (key := node.signature(tables)) not in self._fused:
            size = max(len(table) for table in tables if isinstance(table, tuple))
            rows = zip(*(table if isinstance(table, tuple) else [table] * size for table in tables), strict=True)
            self._fused[key] = tuple(map(cache(node.evaluate), rows))
        return self._fused[key]

    def _variable(self, reading: Lookup) -> Variable:
        if reading not in self._variables:
            variable = Variable(name=f"#{len(self._variables)}", domain=self._domain(reading.values))
            self._variables[reading], self._readings[variable] = variable, reading
        return self._variables[reading]

    def _related(self, pair: OfPair) -> Term:
        """As a condition on the classes of the two seats."""
        if pair.guest == pair.other:
            return 0
        class_of, related = self._classes(pair.via)
        # No seat is in class -1 or -2, so the unseated are related to nobody.
        one, other = (
            self._variable(OfSeat(guest, tuple(none if number is None else number for number in (*class_of, None))))
            for guest, none in ((pair.guest, -1), (pair.other, -2))
        )
        node: Node = (
            Comparison(left=one, comparison="==", right=other)
            if related is None
            else Table(variables=(one, other), relation=related)
        )
        self._for_relations[id(node)] = node
        return node

    def _seat_classes(self, via: Via) -> tuple[Values, Relation | None]:
        self._relations[Related(via)] = None
        return related_classes(self._room, via)

    def _structure(self) -> Iterator[Structure]:
        for reading in self.readings.values():
            if isinstance(reading, OfGuest):
                yield SeatSet(1 << reading.seat)
        uses: dict[tuple[Values, bool], None] = {}  # each table, and whether only equality matters there
        for operands, equates in [([self.term], False), *((operands_of(p), only_equates(p)) for p in self._users())]:
            readings = [self.readings.get(x) if isinstance(x, Variable) else None for x in operands]
            tables = [reading.values[:-1] for reading in readings if isinstance(reading, OfSeat)]
            alike = equates and len(tables) == len(operands) and len(set(tables)) == 1
            unseated_alike = all(r.values[-1] is None for r in readings if isinstance(r, OfSeat))
            uses.update(((table, alike and unseated_alike), None) for table in tables)
        yield from (_groups(table) if alike else SeatValues(table) for table, alike in uses)

    def _users(self) -> Iterator[Term]:
        return (part for part in self._parts if id(part) not in self._for_relations)


def _groups(values: Values) -> SeatGroups:
    """Where seats are only asked whether their values are equal, whole groups of them may trade places."""
    seats: dict[int, list[int]] = {}
    for seat, value in enumerate(values):
        if value is not None:
            seats.setdefault(value, []).append(seat)
    return SeatGroups(tuple(map(mask_of, seats.values())))


def _subject(reading: Lookup) -> Hashable:
    return ("guest", reading.guest) if isinstance(reading, OfSeat) else ("seat", reading.seat)


def _like(reading: Lookup, values: Values) -> Lookup:
    return OfSeat(reading.guest, values) if isinstance(reading, OfSeat) else OfGuest(reading.seat, values)
