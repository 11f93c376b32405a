"""A CP-SAT model written straight into its protocol buffer, which is several times faster to build.

As in the buffer, a variable is its index, and `~literal` is a literal's negation.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ortools.sat.python import cp_model

from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run

Literal = int
Terms = Sequence[tuple[int, int]]  # literals or integer variables, each with its coefficient
TRUE: Literal = 0  # the first variable, fixed at 1
FALSE: Literal = ~TRUE
LOWEST, HIGHEST = cp_model.INT_MIN, cp_model.INT_MAX
# Rough costs in bytes, once the solver has loaded the model.
VARIABLE_BYTES, CONSTRAINT_BYTES, LITERAL_BYTES = 600, 300, 20
MOST_BYTES = 4 * 2**30
# CP-SAT 9.15 loses solutions, and so gives false proofs, once a constraint's sum outgrows 32 bits.
LARGEST_SUM = 2**31 - 1


class Formula:
    """It keeps an eye on the time and on its own size as it grows."""

    def __init__(self, run: Run) -> None:
        self.model = cp_model.CpModel()
        self.variables = 0
        self.has_sums = self.has_circuit = False
        self._run = run
        self._bytes = self._checked_at = 0
        self._add_variable = self.model.proto.variables.add
        self._add_constraint = self.model.proto.constraints.add
        self._disjunctions: dict[frozenset[Literal], Literal] = {}
        self._magnitudes: dict[int, int] = {}  # of the integer variables
        self._variable((1, 1))

    def boolean(self) -> Literal:
        return self._variable((0, 1))

    def integer(self, values: Sequence[int]) -> int:
        self._magnitudes[self.variables] = max(-values[0], values[-1])
        return self._variable(intervals(values))

    def clause(self, literals: Sequence[Literal]) -> None:
        self._constraint(len(literals)).bool_or.literals.extend(literals)

    def at_most_one(self, literals: Sequence[Literal]) -> None:
        if len(literals) > 1:
            self._constraint(len(literals)).at_most_one.literals.extend(literals)

    def exactly_one(self, literals: Sequence[Literal]) -> None:
        self._constraint(len(literals)).exactly_one.literals.extend(literals)

    def forbid(self, literals: Sequence[Literal], when: Sequence[Literal] = ()) -> None:
        """None of the literals holds, if all of `when` do."""
        self._constraint(len(literals), when).bool_and.literals.extend([~literal for literal in literals])

    def linear(self, terms: Terms, bounds: Sequence[int], when: Sequence[Literal] = ()) -> None:
        """The sum lies in one of the intervals that `bounds` gives the ends of, if all of `when` hold."""
        self._refuse_large(terms)
        self.has_sums = True
        linear = self._constraint(len(terms), when).linear
        _write_sum(linear, terms)
        linear.domain.extend(bounds)

    def between(self, terms: Terms, least: int, most: int) -> None:
        """Bound a sum of literals with positive weights, by a cheaper constraint where there is one."""
        if heavy := [literal for literal, weight in terms if weight > most]:
            self.forbid(heavy)
            terms = [term for term in terms if term[1] <= most]
        literals, weights = [term[0] for term in terms], [term[1] for term in terms]
        lightest, total = min(weights, default=1), sum(weights)
        if max(least, 0) > min(most, total):
            self.clause([])
        elif least <= lightest and most < 2 * lightest:
            (self.exactly_one if least > 0 else self.at_most_one)(literals)
        elif least > lightest or most < total:
            self.linear(terms, (least, most))
        elif least > 0:
            self.clause(literals)

    def all_different(self, terms: Sequence[tuple[int, int]]) -> None:
        """Over integer variables, each with an offset."""
        sums = self._constraint(len(terms)).all_diff.exprs
        for variable, offset in terms:
            self._refuse_large([(variable, 1), (TRUE, offset)])
            term = sums.add()
            _write_sum(term, [(variable, 1)])
            term.offset = offset

    def circuit(self, arcs: dict[tuple[int, int], Literal]) -> None:
        self.has_circuit = True
        circuit = self._constraint(len(arcs)).circuit
        circuit.tails.extend([tail for tail, _ in arcs])
        circuit.heads.extend([head for _, head in arcs])
        circuit.literals.extend(list(arcs.values()))

    def maximize(self, terms: Iterable[tuple[int, int]]) -> None:
        """The solver minimises, so the bounds that it reports are on minus this sum."""
        _write_sum(self.model.proto.objective, [(variable, -points) for variable, points in terms])

    def hint(self, solution: list[int]) -> None:
        self.model.proto.clear_solution_hint()
        self.model.proto.solution_hint.vars.extend(list(range(self.variables)))
        self.model.proto.solution_hint.values.extend(solution)

    def any_of(self, literals: Iterable[Literal]) -> Literal:
        """A literal that equals the disjunction. Being determined, it never multiplies a count."""
        distinct = frozenset(literals) - {FALSE}
        if TRUE in distinct:
            return TRUE
        if len(distinct) <= 1:
            return next(iter(distinct), FALSE)
        if distinct not in self._disjunctions:
            either = self._disjunctions[distinct] = self.boolean()
            self.clause([~either, *distinct])
            self.forbid(list(distinct), when=[~either])
        return self._disjunctions[distinct]

    def all_of(self, literals: Iterable[Literal]) -> Literal:
        return ~self.any_of(~literal for literal in literals)

    def _refuse_large(self, terms: Terms) -> None:
        if sum(abs(coefficient) * self._magnitudes.get(variable, 1) for variable, coefficient in terms) > LARGEST_SUM:
            raise Unsupported("cpsat is not reliable on sums past 2**31; scale the numbers down, or use backtracker")

    def _variable(self, bounds: Sequence[int]) -> int:
        self._add_variable().domain.extend(bounds)
        self._grow(VARIABLE_BYTES)
        self.variables += 1
        return self.variables - 1

    def _constraint(self, length: int, when: Sequence[Literal] = ()) -> Any:
        self._grow(CONSTRAINT_BYTES + LITERAL_BYTES * length)
        constraint = self._add_constraint()
        if when:
            constraint.enforcement_literal.extend(when)
        return constraint

    def _grow(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self._checked_at + 2**18:
            self._checked_at = self._bytes
            self._run.check()
            if self._bytes > MOST_BYTES:
                raise Unsupported(f"cpsat would need over {MOST_BYTES >> 30} GB for this; use another backend")


def intervals(values: Sequence[int]) -> list[int]:
    """The two ends of each run of consecutive values, which are in ascending order."""
    if isinstance(values, range):
        return [values[0], values[-1]]
    ends: list[int] = []
    for value in values:
        if ends and ends[-1] == value - 1:
            ends[-1] = value
        else:
            ends += (value, value)
    return ends


def outside(ends: Sequence[int]) -> list[int]:
    """The intervals between and around the given ones."""
    return [LOWEST, *(end + (1 if i % 2 else -1) for i, end in enumerate(ends)), HIGHEST]


def _write_sum(target: Any, terms: Terms) -> None:
    merged: Counter[int] = Counter()
    for variable, coefficient in terms:
        if variable < 0:  # in a sum, the buffer would read this as minus the variable
            merged[TRUE] += coefficient
            merged[~variable] -= coefficient
        else:
            merged[variable] += coefficient
    nonzero = {variable: coefficient for variable, coefficient in merged.items() if coefficient}
    target.vars.extend(list(nonzero))
    target.coeffs.extend(list(nonzero.values()))
