"""A formula in conjunctive normal form, and the gates that it is built from."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run

Literal = int  # as in DIMACS: a variable's number from 1, or its negative

TRUE, FALSE = 1, -1
MOST_LITERALS = 20_000_000
MOST_PAIRWISE = 40  # literals of which at most one is true; more get a ladder
_STRIDE = 100_000  # literals between looks at the clock


def too_large() -> Unsupported:
    return Unsupported(f"as clauses, this problem is past the limit of {MOST_LITERALS:,} literals")


class Cnf:
    """A gate's output is equivalent to its inputs' function, so gates add no solutions."""

    def __init__(self, run: Run) -> None:
        self.variables = TRUE
        self.literals = array("i", [TRUE, 0])  # each clause ends in 0
        self._run, self._next_look = run, _STRIDE
        self._disjunctions: dict[tuple[Literal, ...], Literal] = {}

    def clauses(self, start: int = 0) -> Iterator[Sequence[Literal]]:
        """From that place in `literals` on."""
        while start < len(self.literals):
            end = self.literals.index(0, start)
            yield self.literals[start:end]
            start = end + 1

    def fresh(self) -> Literal:
        self.variables += 1
        return self.variables

    def add(self, *clause: Literal) -> None:
        if TRUE in clause:
            return
        self.literals.extend([literal for literal in clause if literal != FALSE] or [FALSE])
        self.literals.append(0)
        if len(self.literals) > self._next_look:
            self._next_look = len(self.literals) + _STRIDE
            self._run.check()
            if len(self.literals) > MOST_LITERALS:
                raise too_large()

    def any_of(self, literals: Iterable[Literal]) -> Literal:
        inputs = tuple(sorted({*literals} - {FALSE}))
        if TRUE in inputs:
            return TRUE
        if len(inputs) < 2:
            return inputs[0] if inputs else FALSE
        if inputs not in self._disjunctions:
            self._disjunctions[inputs] = output = self.fresh()
            self.add(-output, *inputs)
            for literal in inputs:
                self.add(-literal, output)
        return self._disjunctions[inputs]

    def all_of(self, literals: Iterable[Literal]) -> Literal:
        return -self.any_of(-literal for literal in literals)

    def full_adder(self, *bits: Literal) -> tuple[Literal, Literal]:
        """The sum and the carry of three bits."""
        odd, carry = self.fresh(), self.fresh()
        for signs in product((1, -1), repeat=3):
            self.add(*(-sign * bit for sign, bit in zip(signs, bits, strict=True)), odd if signs.count(1) % 2 else -odd)
        for one, other in combinations(bits, 2):
            self.add(-one, -other, carry)
            self.add(one, other, -carry)
        return odd, carry

    def at_most_one(self, literals: Sequence[Literal]) -> None:
        if len(literals) <= MOST_PAIRWISE:
            for one, other in combinations(literals, 2):
                self.add(-one, -other)
            return
        earlier = FALSE
        for literal in literals:
            self.add(-earlier, -literal)
            earlier = self.any_of((earlier, literal))
