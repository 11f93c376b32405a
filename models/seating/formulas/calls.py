"""A Python function in a formula. It is tabulated once there is a room, so that the problem is data."""

from collections.abc import Sequence
from dataclasses import field

from seatwise.models.common.errors import InputError, quote
from seatwise.models.core.evaluation import values_of
from seatwise.models.core.functions.lookup import Call, Lookup, tabulate
from seatwise.models.core.record import record
from seatwise.models.core.terms import Term
from seatwise.models.core.variable import Integer


@record
class Tabulated(Lookup):
    """A lookup that knows which values of each argument its function was called with."""

    function = "tabulated"
    tried: tuple[tuple[Integer, ...], ...] = field(kw_only=True)

    @classmethod
    def of(cls, call: Call, bound: Sequence[Term]) -> "Tabulated":
        """For all that the arguments can be in one room."""
        lookup, tried = tabulate(call.python, bound), tuple(tuple(values_of(term)) for term in bound)
        return cls(
            arguments=call.arguments, entries=lookup.entries, default=lookup.default, name=lookup.name, tried=tried
        )

    def lookup(self, bound: Sequence[Term]) -> Lookup:
        if len(self.tried) != len(bound):
            raise InputError("give a list of values for each argument", ("tried",))
        if not all(set(tried).issuperset(values_of(term)) for tried, term in zip(self.tried, bound, strict=True)):
            raise InputError(f"{quote(self)} was tabulated for other seats or guests; write the rule again for these")
        return Lookup(arguments=tuple(bound), entries=self.entries, default=self.default, name=self.name)
