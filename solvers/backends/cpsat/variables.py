"""A core variable as CP-SAT sees it: a Boolean per value, an integer, or both. Each is made on first use."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from seatwise.solvers.backends.cpsat.formula import FALSE, TRUE, Formula, Literal, intervals, outside
from seatwise.solvers.transform.direct import WIDE

Scope = tuple[int, ...]  # positions in the model; a variable may be listed more than once


class EncodedVariable:
    def __init__(self, formula: Formula, domain: Sequence[int], by_value: bool = False, sparse: bool = False) -> None:
        self.formula = formula
        self.domain, self.size = domain, len(domain)
        self.wide = sparse or self.size > WIDE
        self.by_value = by_value and not self.wide  # some constraint needs its Booleans, so others may as well use them
        self._integer: int | None = None
        self._literals: dict[int, Literal] = {}
        self._subsets: dict[tuple[int, ...], Literal] = {}

    @property
    def integer(self) -> int:
        if self._integer is None:
            self._integer = self.formula.integer(self.domain)
            self._channel()
        return self._integer

    @property
    def literals(self) -> dict[int, Literal]:
        """For each value, in order, the literal that says that the variable takes it."""
        if not self._literals:
            if self.size <= 2:
                first = TRUE if self.size == 1 else self.formula.boolean()
                self._literals = dict(zip(self.domain, (first, ~first), strict=False))
            else:
                self._literals = {value: self.formula.boolean() for value in self.domain}
                self.formula.exactly_one(list(self._literals.values()))
            self._channel()
        return self._literals

    def equals(self, value: int) -> Literal:
        return self.among((value,)) if self.wide else self.literals.get(value, FALSE)

    def among(self, values: Iterable[int]) -> Literal:
        """The literal that says that the variable takes one of these values, given in ascending order."""
        subset = tuple(values)
        if subset not in self._subsets:
            possible = self._members
            self._subsets[subset] = self._indicator([value for value in subset if value in possible])
        return self._subsets[subset]

    def terms(self, coefficient: int = 1) -> list[tuple[int, int]]:
        """The variable times a coefficient, for a linear sum."""
        if self.size > 2:
            return [(self.integer, coefficient)]
        low, high = self.domain[0], self.domain[-1]
        return [(TRUE, coefficient * low), (self.literals[high], coefficient * (high - low))]

    def define(self, literal: Literal) -> None:
        """For a variable over 0 and 1: it is 1 exactly when the literal holds."""
        if self._literals or self._integer is not None or self.size != 2:
            self.formula.equate(self.equals(1), literal)
        else:
            self._literals = {0: ~literal, 1: literal}

    def ensure_present(self) -> None:
        """A variable that no constraint mentions must still take each of its values."""
        if not self._literals:
            _ = self.integer

    def hints(self, value: int) -> Iterator[tuple[int, int]]:
        """What its variables in CP-SAT are if it takes this value."""
        if self._integer is not None:
            yield self._integer, value
        for own, literal in self._literals.items():
            yield (literal, int(own == value)) if literal >= 0 else (~literal, int(own != value))

    def read(self, solution: Sequence[int]) -> int:
        if self._integer is not None:
            return solution[self._integer]
        first = self._literals[self.domain[0]]
        if self.size <= 2:
            holds = solution[first] if first >= 0 else not solution[~first]
            return self.domain[0] if holds else self.domain[-1]
        return self.domain[solution.index(1, first) - first]  # its Booleans are consecutive

    @cached_property
    def _members(self) -> range | frozenset[int]:
        return self.domain if isinstance(self.domain, range) else frozenset(self.domain)

    def _indicator(self, values: list[int]) -> Literal:
        if len(values) in (0, self.size):
            return TRUE if values else FALSE
        if self.wide:
            inside = self.formula.boolean()
            self._reify(inside, values)
            return inside
        if len(values) == 1:
            return self.literals[values[0]]
        if len(values) == self.size - 1:
            return ~self.literals[sum(self.domain) - sum(values)]
        inside, chosen = self.formula.boolean(), set(values)
        self.formula.exactly_one([~inside, *(self.literals[value] for value in values)])
        self.formula.clause([inside, *(lit for value, lit in self.literals.items() if value not in chosen)])
        return inside

    def _channel(self) -> None:
        if self._integer is not None:
            for value, literal in self._literals.items():
                self._reify(literal, [value])

    def _reify(self, literal: Literal, values: list[int]) -> None:
        term, ends = [(self.integer, 1)], intervals(values)
        self.formula.linear(term, ends, when=[literal])
        self.formula.linear(term, outside(ends), when=[~literal])
