"""How often each value may occur among some variables: what a global cardinality constraint would say."""

from collections.abc import Container, Iterable
from typing import TypeGuard

from seatwise.models.core import AllDifferent, Constraint, Count


def is_cardinality(constraint: Constraint) -> TypeGuard[AllDifferent | Count]:
    """Whether all that the constraint says is how often single values occur among its variables."""
    if isinstance(constraint, AllDifferent):
        return not any(constraint.offsets)
    return isinstance(constraint, Count) and len(constraint.values) == 1 and constraint.total is None


def is_cardinality_over(constraint: Constraint, values: Container[int]) -> TypeGuard[AllDifferent | Count]:
    """As `is_cardinality`, but not for the count of a value that is not one of these."""
    return is_cardinality(constraint) and (isinstance(constraint, AllDifferent) or constraint.values[0] in values)


class Cardinalities:
    """The least and the most occurrences of each value in a scope of `size` variables.

    `values` must cover the variables' domains. A variable that is listed twice counts twice.
    Bounds that cross mean that there is no solution.
    """

    def __init__(self, size: int, values: Iterable[int], constraints: Iterable[AllDifferent | Count] = ()) -> None:
        self.size = size
        self.least = dict.fromkeys(values, 0)
        self.most = dict.fromkeys(self.least, size)
        for constraint in constraints:
            self.add(constraint)

    def add(self, constraint: AllDifferent | Count) -> None:
        """Take in a constraint on the whole scope: an all-different with no offsets, or a count of one value."""
        if isinstance(constraint, AllDifferent):
            for value in self.most.keys() - constraint.exempt:
                self.limit(value, 0, 1)
        else:
            (value,) = constraint.values
            self.limit(value, constraint.min, constraint.most)

    def limit(self, value: int, least: int, most: int) -> None:
        """A value that was not listed cannot occur, and is listed from now on."""
        self.least[value] = max(self.least.get(value, 0), least)
        self.most[value] = min(self.most.get(value, 0), most)

    def tighten(self) -> None:
        """Every variable takes some value, so each value occurs as often as the others leave room for."""
        spare = sum(self.most.values()) - self.size
        for value, most in self.most.items():
            self.least[value] = max(self.least[value], most - spare)

    def fixed(self) -> list[int] | None:
        """Each value's number of occurrences, if the upper bounds add up to the scope and so are all reached."""
        consistent = all(self.least[value] <= most for value, most in self.most.items())
        return list(self.most.values()) if consistent and sum(self.most.values()) == self.size else None

    def exactly(self, values: Iterable[int]) -> int | None:
        """How many of the variables take one of these values, if the bounds settle that."""
        listed = [value for value in values if value in self.most]
        least, most = sum(self.least[value] for value in listed), sum(self.most[value] for value in listed)
        return most if least == most else None
