"""Linear constraints: required, enforced by literals, or equal to a literal.

Without presolve CP-SAT takes a sum as it comes. So a sum of Booleans is given as clauses where it is no more
than that, and an equation of two variables that have a Boolean per value is given on those Booleans.
"""

from collections.abc import Iterator, Sequence

from seatwise.models.core import Linear
from seatwise.models.core.constraints.linear import COMPARISONS
from seatwise.solvers.backends.cpsat.formula import FALSE, HIGHEST, LOWEST, TRUE, Formula, Literal, outside
from seatwise.solvers.backends.cpsat.variables import EncodedVariable


class EncodedLinear:
    def __init__(self, formula: Formula, linear: Linear, variables: Sequence[EncodedVariable]) -> None:
        self.formula, self.comparison, self.constant = formula, linear.comparison, linear.constant
        weights: dict[EncodedVariable, int] = {}
        self._is_boolean = by_value = True
        for x, coefficient in zip(variables, linear.coefficients, strict=True):
            if x.size == 1:
                self.constant -= coefficient * x.domain[0]
            elif weight := weights.pop(x, 0) + coefficient:
                weights[x] = weight
                self._is_boolean &= x.size == 2
                by_value &= x.by_value
        # It pairs each value of one variable with at most one value of another.
        self._is_matching = by_value and len(weights) == 2 and self.comparison in ("==", "!=")
        self.weights = weights

    def post(self, when: Sequence[Literal] = ()) -> None:
        """It holds if all of `when` do."""
        formula, unless = self.formula, [~literal for literal in when]
        if (literal := self._as_membership()) is not None:
            formula.clause([*unless, literal])
        elif self._is_matching:
            for clause in self._matching(self.comparison == "=="):
                formula.clause([*unless, *clause])
        elif self._is_boolean and self.comparison != "!=" and not when:
            formula.between(*self._on_literals())
        else:
            formula.linear(self._terms(), self._sums, when)

    def literal(self) -> Literal:
        """One that is true exactly when it holds."""
        formula = self.formula
        if (literal := self._as_membership()) is not None:
            return literal
        if self._is_boolean and (literal := self._as_connective()) is not None:
            return ~literal if self.comparison == "!=" else literal
        holds = formula.boolean()
        if self._is_matching:
            for is_equal in (True, False):
                unless = ~holds if is_equal == (self.comparison == "==") else holds
                for clause in self._matching(is_equal):
                    formula.clause([unless, *clause])
        else:
            terms, sums = self._terms(), self._sums
            formula.linear(terms, sums, when=[holds])
            formula.linear(terms, outside(sums), when=[~holds])
        return holds

    @property
    def _sums(self) -> list[int]:
        """The ends of the intervals that the sum may lie in."""
        if self.comparison == "!=":
            return [LOWEST, self.constant - 1, self.constant + 1, HIGHEST]
        lowest = LOWEST if self.comparison == "<=" else self.constant
        highest = HIGHEST if self.comparison == ">=" else self.constant
        return [lowest, highest]

    def _terms(self) -> list[tuple[int, int]]:
        return [term for x, weight in self.weights.items() for term in x.terms(weight)]

    def _as_membership(self) -> Literal | None:
        """On one variable it says which values that may take. A bound is better left to the integer."""
        if len(self.weights) > 1:
            return None
        holds = COMPARISONS[self.comparison]
        if not self.weights:
            return TRUE if holds(0, self.constant) else FALSE
        ((x, weight),) = self.weights.items()
        if x.size == 2:
            return x.among(value for value in x.domain if holds(weight * value, self.constant))
        if x.by_value and self.comparison in ("==", "!="):
            equal = FALSE if self.constant % weight else x.equals(self.constant // weight)
            return equal if self.comparison == "==" else ~equal
        return None

    def _matching(self, is_equal: bool) -> Iterator[list[Literal]]:
        """Clauses that say that the two sides are equal, or that they are not."""
        one, other = self.weights.items()
        for (x, own), (y, weight) in ((one, other), (other, one)) if is_equal else ((one, other),):
            for value, literal in x.literals.items():
                needed, rest = divmod(self.constant - own * value, weight)
                partner = FALSE if rest else y.equals(needed)
                if is_equal or partner != FALSE:
                    yield [~literal, partner if is_equal else ~partner]

    def _on_literals(self) -> tuple[list[tuple[Literal, int]], int, int]:
        """Literals with positive weights, and the least and the most that they may add up to. It takes != for ==."""
        terms, constant = [], self.constant
        for x, weight in self.weights.items():
            less, more = x.domain if weight > 0 else reversed(x.domain)
            terms.append((x.literals[more], weight * (more - less)))
            constant -= weight * less
        total = sum(weight for _, weight in terms)
        return terms, 0 if self.comparison == "<=" else constant, total if self.comparison == ">=" else constant

    def _as_connective(self) -> Literal | None:
        """If it asks for any, all, none or not all of the literals."""
        terms, least, most = self._on_literals()
        literals, weights = zip(*terms, strict=True)
        lightest, total = min(weights), sum(weights)
        if least <= 0 <= most < lightest:
            return ~self.formula.any_of(literals)
        if 0 < least <= lightest and total <= most:
            return self.formula.any_of(literals)
        if total - lightest < least <= total <= most:
            return self.formula.all_of(literals)
        if least <= 0 and total - lightest <= most < total:
            return ~self.formula.all_of(literals)
        return None
