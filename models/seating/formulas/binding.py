"""A formula in one room: a term of the core language, whose variables stand for readings of a plan."""

from collections.abc import Sequence
from functools import cache, cached_property

from seatwise.models.common.errors import InputError, quote
from seatwise.models.core import AllDifferent, Variable
from seatwise.models.core.constraints.base import Applied
from seatwise.models.core.constraints.comparison import Comparison
from seatwise.models.core.constraints.logic import any_of
from seatwise.models.core.evaluation import Program
from seatwise.models.core.expression import Expression
from seatwise.models.core.functions.aggregates import Distinct
from seatwise.models.core.functions.lookup import Call
from seatwise.models.core.terms import Memo, Node, Term, fold, operands_of
from seatwise.models.core.variable import as_values
from seatwise.models.seating.formulas.calls import Tabulated
from seatwise.models.seating.formulas.leaves import LEAVES, Condition, Keyed, Leaf
from seatwise.models.seating.formulas.readings import Reading
from seatwise.models.seating.formulas.tables import Tables
from seatwise.models.seating.guests import Roster
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.room import Room

KINDS: tuple[type[Node], ...] = (*LEAVES, Tabulated)  # of node, that a formula may hold beside those of a Model
_NO_VALUE: Term = (Expression.of(0) // 0).term


class Formula:
    """Unlike a Model's, its variables may have no value."""

    def __init__(self, term: Term, readings: dict[Variable, Reading]) -> None:
        self.term, self.readings = term, readings

    @cached_property
    def _program(self) -> Program:
        return Program(self.term)

    def value(self, plan: Plan) -> int | None:
        return self._program([self.readings[x].read(plan) for x in self._program.scope])  # type: ignore[misc]


class Binder:
    """Each node is made again over what its operands can be here, which finds any overflow."""

    def __init__(self, room: Room, roster: Roster) -> None:
        self._tables = Tables(room, roster)
        self._readings: dict[Variable, Reading] = {}
        self._variables: dict[str, Variable] = {}
        self._bound: Memo[Term] = {}
        self._domain = cache(as_values)

    def formula(self, root: Term) -> Formula:
        return Formula(self._term(root), self._readings)

    def tabulated(self, root: Term) -> Term:
        """The term, still unbound, with a table in the place of each Python function."""

        def rebuilt(term: Term, operands: list[Term]) -> Term:
            if isinstance(term, Node) and operands:
                term = term.with_operands(operands)
            return Tabulated.of(term, list(map(self._term, operands))) if isinstance(term, Call) else term

        return fold(root, rebuilt)

    def _term(self, root: Term) -> Term:
        return fold(root, self._node, lambda term: () if _compares_text(term) else operands_of(term), self._bound)

    def _node(self, term: Term, operands: Sequence[Term]) -> Term:
        if isinstance(term, Variable):
            raise stray_variable(term)
        if isinstance(term, Leaf):
            return self._variable(term)
        if isinstance(term, Tabulated):
            return term.lookup(operands)
        if _compares_text(term):
            operands = [self._variable(leaf, as_text=True) for leaf in operands_of(term) if isinstance(leaf, Leaf)]
        return term.with_operands(operands) if isinstance(term, Node) and operands else term

    def _variable(self, leaf: Leaf, as_text: bool = False) -> Term:
        try:
            if None in list(map(self._tables.roster.find, leaf.named_guests())):  # an absent guest has no seat
                return any_of() if isinstance(leaf, Condition) else _NO_VALUE
            reading = leaf.reading(self._tables, as_text) if isinstance(leaf, Keyed) else leaf.reading(self._tables)
        except InputError as error:
            raise InputError(f"in {leaf}: {error.cause}") from None
        name = str(leaf)
        while name in self._variables and self._readings[self._variables[name]] != reading:
            name += " "  # a trait that is read as a number and as text
        if name not in self._variables:
            self._variables[name] = Variable(name=name, domain=self._domain(reading.values))
            self._readings[self._variables[name]] = reading
        return self._variables[name]


def stray_variable(variable: Variable) -> InputError:
    mend = "speak of sw.seat_of(...) and sw.guest_at(...), or add the variable to sw.to_model(seating)"
    return InputError(f"a rule cannot hold the variable {quote(variable.name)}; {mend}")


def only_equates(term: Term) -> bool:
    """Whether all that matters of its operands is which are equal."""
    if isinstance(term, Applied) and isinstance(template := term.template, AllDifferent):
        return not template.exempt and not template.offsets
    return isinstance(term, Distinct) or (isinstance(term, Comparison) and term.comparison in ("==", "!="))


def _compares_text(term: Term) -> bool:
    return only_equates(term) and all(isinstance(operand, Keyed) for operand in operands_of(term))
