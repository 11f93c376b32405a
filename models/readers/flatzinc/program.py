"""What a FlatZinc file says, before it is a Model: variables whose domains may yet narrow, and calls on them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from seatwise.models.common import limits
from seatwise.models.core import Relation

IntegerSet = range | frozenset[int]


@dataclass(slots=True, eq=False)
class Var:
    """A bound is infinite while none is known within the limit on numbers."""

    name: str
    line: int
    low: float = -math.inf
    high: float = math.inf
    values: frozenset[int] | None = None  # if the domain has gaps
    helper: bool = False
    equal: "Var | None" = None  # the variable that stands for this one

    @property
    def root(self) -> "Var":
        """The variable that stands for all that are equal to this one."""
        var = self
        while (parent := var.equal) is not None:
            var.equal = parent.equal or parent  # so that the next search is half as long
            var = parent
        return var

    @property
    def is_bounded(self) -> bool:
        return self.low > -math.inf and self.high < math.inf

    @property
    def domain(self) -> Sequence[int]:
        """Once it is bounded."""
        if self.values is None:
            return range(int(self.low), int(self.high) + 1)
        return sorted(value for value in self.values if self.low <= value <= self.high)

    def narrow(self, low: float, high: float) -> None:
        if low > self.low and low >= -limits.INTEGER:
            self.low = low
        if high < self.high and high <= limits.INTEGER:
            self.high = high

    def restrict(self, values: IntegerSet) -> None:
        if isinstance(values, range):
            self.narrow(values.start, values.stop - 1)
        else:
            self.values = values if self.values is None else self.values & values
            self.narrow(min(self.values, default=1), max(self.values, default=0))


class Numbers(tuple[int, ...]):
    """An array that holds no variable."""

    def rows(self, width: int) -> Relation:
        """Made once, however many constraints name the array."""
        relations: dict[int, Relation] = vars(self).setdefault("relations", {})
        if width not in relations:
            relations[width] = Relation(self[first : first + width] for first in range(0, len(self), width))
        return relations[width]


@dataclass(slots=True, eq=False)
class Call:
    """The condition `meaning(*arguments)` holds exactly when `truth` is 1; or with `half`, at least then."""

    meaning: Callable[..., Any]
    arguments: tuple[Any, ...]
    line: int
    truth: int | Var = 1
    half: bool = False

    @property
    def is_required(self) -> bool:
        return self.truth == 1

    def inputs(self) -> Iterator[Var]:
        """The variables among the arguments."""
        for argument in self.arguments:
            if type(argument) is Var:
                yield argument.root
            elif type(argument) is tuple:
                yield from (item.root for item in argument if type(item) is Var)


class Output(NamedTuple):
    """A variable or an array that a solver prints."""

    name: str
    axes: tuple[range, ...]  # none for a single variable
    is_boolean: bool
    items: tuple[int | Var, ...]
    line: int

    @property
    def names(self) -> list[str]:
        """Of its items in the Model: `x`, or `x[1,1]`, `x[1,2]` and so on."""
        if not self.axes:
            return [self.name]
        return [f"{self.name}[{','.join(map(str, index))}]" for index in product(*self.axes)] if self.items else []


@dataclass
class Program:
    variables: list[Var] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    goal: str = "satisfy"  # or "minimize", or "maximize"
    objective: int | Var = 0
