"""A finite-domain variable as literals: one for each value, or if they are too many, one for each bit."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from seatwise.solvers.transform.clauses.cnf import FALSE, TRUE, Cnf, Literal
from seatwise.solvers.transform.clauses.sums import Addend, at_least, within

Assignment = Sequence[Literal]  # for each variable from 1, whichever of its two literals is true


def holds(literal: Literal, assignment: Assignment) -> bool:
    return assignment[abs(literal) - 1] == literal


class Integer(ABC):
    @abstractmethod
    def equals(self, value: int) -> Literal: ...

    @abstractmethod
    def among(self, values: Sequence[int]) -> Literal: ...

    @abstractmethod
    def times(self, coefficient: int) -> list[Addend]:
        """Addends whose sum is this multiple of the integer."""

    @abstractmethod
    def read(self, assignment: Assignment) -> int: ...

    @abstractmethod
    def legend(self) -> Iterator[tuple[Literal, str]]:
        """What each of its literals says of it."""


class Direct(Integer):
    def __init__(self, cnf: Cnf, domain: Sequence[int]) -> None:
        self._cnf = cnf
        if len(domain) == 1:
            literals = [TRUE]
        elif len(domain) == 2:
            literals = [-cnf.fresh(), cnf.variables]
        else:
            literals = [cnf.fresh() for _ in domain]
            cnf.add(*literals)
            cnf.at_most_one(literals)
        self.literals = dict(zip(domain, literals, strict=True))

    def equals(self, value: int) -> Literal:
        return self.literals.get(value, FALSE)

    def among(self, values: Sequence[int]) -> Literal:
        fewer = values if len(values) < len(self.literals) else [v for v in self.literals if v in values]
        inside = {value for value in fewer if value in self.literals}
        if 2 * len(inside) > len(self.literals):
            return -self._cnf.any_of(literal for value, literal in self.literals.items() if value not in inside)
        return self._cnf.any_of(map(self.equals, inside))

    def times(self, coefficient: int) -> list[Addend]:
        return [{coefficient * value: literal for value, literal in self.literals.items()}] if coefficient else []

    def read(self, assignment: Assignment) -> int:
        return next(value for value, literal in self.literals.items() if holds(literal, assignment))

    def legend(self) -> Iterator[tuple[Literal, str]]:
        return ((literal, f"= {value}") for value, literal in self.literals.items() if literal > TRUE)


class Binary(Integer):
    """The bits of how far it lies above its least value, lowest first."""

    def __init__(self, cnf: Cnf, domain: range) -> None:
        self._cnf, self._domain = cnf, domain
        span = domain[-1] - domain[0]
        self._bits = [cnf.fresh() for _ in range(span.bit_length())]
        cnf.add(-at_least(cnf, self._bits, span + 1))

    def equals(self, value: int) -> Literal:
        if value not in self._domain:
            return FALSE
        excess = value - self._domain[0]
        return self._cnf.all_of(bit if excess >> place & 1 else -bit for place, bit in enumerate(self._bits))

    def among(self, values: Sequence[int]) -> Literal:
        if isinstance(values, range) and values:
            return within(self._cnf, self.times(1), values[0], values[-1])
        return self._cnf.any_of(map(self.equals, values))

    def times(self, coefficient: int) -> list[Addend]:
        places = [{0: -bit, coefficient << place: bit} for place, bit in enumerate(self._bits)]
        return [{coefficient * self._domain[0]: TRUE}, *places] if coefficient else []

    def read(self, assignment: Assignment) -> int:
        return self._domain[0] + sum(holds(bit, assignment) << place for place, bit in enumerate(self._bits))

    def legend(self) -> Iterator[tuple[Literal, str]]:
        return ((bit, f"less {self._domain[0]} has bit {place}") for place, bit in enumerate(self._bits))
