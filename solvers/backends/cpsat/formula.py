"""A CP-SAT model written straight into its protocol buffer, which is several times faster to build.

As in the buffer, a variable is its index, and `~literal` is a literal's negation.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
# The presolve of CP-SAT 9.15 adds some coefficients in 32 bits. Past this it loses solutions, and gives false proofs.
LARGEST_PRESOLVED = 2**31 - 1


class Formula:
    """It keeps an eye on the time and on its own size as it grows."""

    def __init__(self, run: Run) -> None:
        self.model = cp_model.CpModel()
        self.variables = 0
        self.conditional_sums = 0
        self.has_sums = self.has_circuit = self.has_tasks = self.has_large_sums = self.gain_is_a_count = False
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

    def equate(self, one: Literal, other: Literal) -> None:
        if one != other:
            self.clause([~one, other])
            self.clause([one, ~other])

    def forbid(self, literals: Sequence[Literal], when: Sequence[Literal] = ()) -> None:
        """None of the literals holds, if all of `when` do."""
        self._constraint(len(literals), when).bool_and.literals.extend([~literal for literal in literals])

    def linear(self, terms: Terms, bounds: Sequence[int], when: Sequence[Literal] = ()) -> None:
        """The sum lies in one of the intervals that `bounds` gives the ends of, if all of `when` hold."""
        linear = self._constraint(len(terms), when).linear
        _write_sum(linear, self._sum(terms))
        linear.domain.extend(bounds)
        self.conditional_sums += bool(when) and len(terms) > 2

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
        elif least <= 0 and total - lightest <= most < total:
            self.clause([~literal for literal in literals])
        elif least > lightest or most < total:
            self.linear(terms, (least, most))
        elif least > 0:
            self.clause(literals)

    def all_different(self, items: Sequence[Terms]) -> None:
        """From here on, each of the sums has at most one variable besides TRUE."""
        self._write_each(self._constraint(len(items)).all_diff.exprs, items)

    def function(self, name: str, result: Terms, operands: Sequence[Terms]) -> None:
        """One of CP-SAT's int_prod, int_div, int_mod and lin_max."""
        function = getattr(self._constraint(len(operands)), name)
        self._write(function.target, result)
        self._write_each(function.exprs, operands)

    def element(self, result: Terms, items: Sequence[Terms], index: Terms) -> None:
        element = self._constraint(len(items)).element
        self._write(element.linear_target, result)
        self._write(element.linear_index, index)
        self._write_each(element.exprs, items)

    def automaton(self, word: Sequence[Terms], moves: Mapping[tuple[int, ...], int], accepting: Sequence[int]) -> None:
        """It starts in state 0, and `moves` gives the next state for a state and a value."""
        automaton = self._constraint(len(word) * len(moves)).automaton
        self._write_each(automaton.exprs, word)
        automaton.final_states.extend(accepting)
        automaton.transition_tail.extend([state for state, _ in moves])
        automaton.transition_label.extend([value for _, value in moves])
        automaton.transition_head.extend(list(moves.values()))

    def interval(self, start: Terms, size: Terms, end: Terms, when: Sequence[Literal] = ()) -> int:
        self.has_tasks = True
        interval = self._constraint(3, when).interval
        for target, terms in ((interval.start, start), (interval.size, size), (interval.end, end)):
            self._write(target, terms)
        return len(self.model.proto.constraints) - 1

    def no_overlap(self, intervals: Sequence[int]) -> None:
        self._constraint(len(intervals)).no_overlap.intervals.extend(intervals)

    def cumulative(self, intervals: Sequence[int], demands: Sequence[Terms], capacity: Terms) -> None:
        cumulative = self._constraint(len(intervals)).cumulative
        cumulative.intervals.extend(intervals)
        self._write_each(cumulative.demands, demands)
        self._write(cumulative.capacity, capacity)

    def circuit(self, arcs: dict[tuple[int, int], Literal]) -> None:
        self.has_circuit = True
        circuit = self._constraint(len(arcs)).circuit
        circuit.tails.extend([tail for tail, _ in arcs])
        circuit.heads.extend([head for _, head in arcs])
        circuit.literals.extend(list(arcs.values()))

    def maximize(self, terms: Iterable[tuple[int, int]]) -> None:
        """The solver minimises, so the bounds that it reports are on minus this sum."""
        losses = _merged([(variable, -points) for variable, points in terms])
        self.gain_is_a_count = not self.has_tasks and len({abs(losses[x]) for x in losses if x != TRUE}) == 1
        _write_sum(self.model.proto.objective, losses)

    def hint(self, values: Mapping[int, int]) -> None:
        """Values to try first, for any of the variables."""
        self.model.proto.clear_solution_hint()
        if values:
            self.model.proto.solution_hint.vars.extend(list(values))
            self.model.proto.solution_hint.values.extend(list(values.values()))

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

    def _write(self, expression: Any, terms: Terms) -> None:
        merged = self._sum(terms)
        if TRUE in merged:
            expression.offset = merged.pop(TRUE)
        _write_sum(expression, merged)

    def _write_each(self, expressions: Any, sums: Iterable[Terms]) -> None:
        for terms in sums:
            self._write(expressions.add(), terms)

    def _sum(self, terms: Terms) -> dict[int, int]:
        """The coefficient of each variable. It notes how large the sum can get."""
        size, magnitudes = 0, self._magnitudes
        plain: dict[int, int] = {}  # the terms that need no merging, which are usually all
        for variable, coefficient in terms:
            size += abs(coefficient) * magnitudes.get(variable, 1)
            if coefficient and variable >= 0:
                plain[variable] = coefficient
        self.has_sums = True
        self.has_large_sums |= size > LARGEST_PRESOLVED
        return plain if len(plain) == len(terms) else _merged(terms)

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
    gaps = [LOWEST, *(end + (1 if i % 2 else -1) for i, end in enumerate(ends)), HIGHEST]
    return gaps[2 * (ends[0] == LOWEST) : len(gaps) - 2 * (ends[-1] == HIGHEST)]


def _merged(terms: Terms) -> dict[int, int]:
    """The coefficient of each variable."""
    merged: dict[int, int] = defaultdict(int)
    for variable, coefficient in terms:
        if variable < 0:  # in a sum, the buffer would read this as minus the variable
            merged[TRUE] += coefficient
            merged[~variable] -= coefficient
        else:
            merged[variable] += coefficient
    return {variable: coefficient for variable, coefficient in merged.items() if coefficient}


def _write_sum(target: Any, coefficients: dict[int, int]) -> None:
    target.vars.extend(list(coefficients))
    target.coeffs.extend(list(coefficients.values()))
