"""Turns nested constraints into flat ones, with a helper variable for the value of each inner part."""

import operator
from collections.abc import Hashable, Iterable, Sequence, Set
from itertools import count
from typing import Any, cast

from seatwise.models.core import Constraint, CostTable, Linear, Model, Objective, Table, Variable
from seatwise.models.core.constraints.base import Applied
from seatwise.models.core.constraints.comparison import Comparison, compare
from seatwise.models.core.constraints.definition import Definition, Enforced, Reified
from seatwise.models.core.constraints.linear import COMPARISONS
from seatwise.models.core.constraints.logic import And, Implies, Not, Or, as_constraint
from seatwise.models.core.evaluation import values_of
from seatwise.models.core.expression import Expression, total
from seatwise.models.core.functions.arithmetic import Sum
from seatwise.models.core.functions.base import Function
from seatwise.models.core.functions.choices import Indexed
from seatwise.models.core.functions.lookup import Lookup
from seatwise.models.core.terms import Memo, Node, Term, fold
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.decompose.tabulation import Tabulated, Tabulator
from seatwise.solvers.transform.decompose.totality import Totality, needs_guard

COSTED_ROWS = 4096  # a part of the objective that looks up no more numbers becomes a cost table


class Flattener:
    """Collects the variables and constraints of the flat Model. `native` None keeps every constraint whole."""

    def __init__(self, model: Model, native: Set[type] | None, table_rows: int, run: Run) -> None:
        self.variables, self.constraints = list(model.variables), list[Constraint]()
        self._native, self._table_rows, self._run = native, table_rows, run
        self._names = (name for number in count(1) if (name := f"#{number}") not in model.position)
        self._totality, self._tabulator = Totality(), Tabulator(model)
        self._posted: dict[int, Constraint] = {}
        self._flat: Memo[Expression] = {}
        self._tables: Memo[tuple[tuple[Variable, ...], Tabulated] | None] = {}
        self._helpers: dict[Hashable, Variable] = {}  # by what each equals, so that equal parts share one

    def post(self, condition: Any) -> None:
        """Require a condition."""
        pending = [condition]
        while pending:
            constraint = as_constraint(pending.pop())
            if self._native is None or constraint.kind in self._native:
                self.constraints.append(constraint)
            elif id(constraint) not in self._posted:
                self._run.check()
                self._posted[id(constraint)] = constraint
                pending += reversed(list(self._simplified(constraint, self._native)))

    def objective(self, gain: Objective) -> Objective:
        if gain.expression is None:
            return gain
        plain = gain.replace(expression=None).whole
        if self._native is None:
            result = self._helper(values_of(gain.expression))
            # Not a Definition: a backend that this one hands the Model on to would take its operands for plain.
            self.constraints.append(compare("==", result, gain.expression))
            return Objective.of(plain + result)
        value, defined = self._totality.of(gain.expression)
        self.post(defined)
        addends, constant = _addends(value.term)
        tables: list[CostTable] = []
        for addend, weight in addends:
            if isinstance(addend, Node) and (found := self._costs(addend)):
                tables.append(CostTable(variables=found[0], costs=found[1].costs, weight=weight))
            else:
                plain += self._linear(addend) * weight
        return Objective.of(plain + Expression({}, constant, tuple(tables)))

    def _costs(self, node: Node) -> tuple[tuple[Variable, ...], Tabulated] | None:
        is_listed = isinstance(node, Indexed | Lookup)
        most_rows = COSTED_ROWS if is_listed else self._table_rows
        if len(node.few_variables or ()) not in (1, 2):
            return None
        return self._tabulator.of(node, most_rows)

    def _simplified(self, constraint: Constraint, native: Set[type]) -> Iterable[Any]:
        """Conditions that are one step nearer to native ones."""
        if not isinstance(constraint, And) and (found := self._table(constraint)):
            return [Table(variables=found[0], relation=found[1].holding)]
        if needs_guard(constraint):
            return [self._totality.guarded(constraint)]
        match constraint:
            case Comparison(comparison="==") if (definition := self._as_definition(constraint)) is not None:
                return [definition]
            case Comparison():
                return [self._compared(constraint)]
            case Implies() | Or() if Enforced in native:
                return [self._clause(constraint)]
            case Applied(template=template) if template.kind in native:
                return [template.with_operands([self._variable(self._linear(term)) for term in constraint.arguments])]
        return constraint.decompose(list(map(Expression.of, constraint.operands)))

    def _clause(self, root: Constraint) -> Constraint:
        """Ors within ors, implications and negated ands make one clause, with no flag for each of them."""
        literals, seen, pending = list[Linear](), set(), [(cast(Term, root), True)]
        while pending:
            condition, holds = pending.pop()
            if (id(condition), holds) in seen:
                continue
            seen.add((id(condition), holds))
            if (parts := _disjuncts(condition, holds)) is None or self._table(cast(Node, condition)):
                literals.append(self._as_linear(condition) if holds else self._as_linear(condition).opposite)
            else:
                pending += reversed(parts)
        if all(len(literal.variables) <= 1 for literal in literals):
            return as_constraint(total(map(self._flag, literals)) >= 1)
        *others, last = sorted(literals, key=lambda literal: len(literal.variables) > 1)
        return Enforced(premises=tuple(other.opposite for other in others), term=last) if others else last

    def _as_linear(self, condition: Term) -> Linear:
        """A Linear that holds exactly when the condition does."""
        if isinstance(condition, Linear):
            return condition
        if isinstance(condition, Comparison) and not needs_guard(condition):
            return self._compared(condition)
        return cast(Linear, compare("==", self._linear(condition), 1))

    def _compared(self, sides: Comparison) -> Linear:
        """For sides that always have a value."""
        return cast(Linear, compare(sides.comparison, self._linear(sides.left), self._linear(sides.right)))

    def _as_definition(self, equation: Comparison) -> Constraint | None:
        """A function that equals a variable or a number needs no helper of its own."""
        for function, result in (equation.operands, equation.operands[::-1]):
            is_new = isinstance(function, Function) and not isinstance(function, Sum) and id(function) not in self._flat
            if is_new and isinstance(function, Node) and not isinstance(result, Node):
                if found := self._table(function):
                    scope = (*found[0], self._variable(Expression.of(result)))
                    return Table(variables=scope, relation=found[1].graph)
                operands = [self._operand(self._linear(operand)) for operand in function.operands]
                return Definition(result=result, term=function.with_operands(operands))
        return None

    def _table(self, node: Node) -> tuple[tuple[Variable, ...], Tabulated] | None:
        if not self._table_rows:
            return None
        if id(node) not in self._tables:
            self._tables[id(node)] = node, self._tabulator.of(node, self._table_rows)
        return self._tables[id(node)][1]

    def _linear(self, term: Term) -> Expression:
        """A total term as a weighted sum of variables."""
        if isinstance(term, Node):
            return fold(term, self._combined, self._children, self._flat)
        return _leaf(term)

    def _children(self, term: Term) -> Sequence[Term]:
        if not isinstance(term, Node) or isinstance(term, Linear) or (not isinstance(term, Sum) and self._table(term)):
            return ()
        return [self._totality.guarded(term)] if isinstance(term, Constraint) and needs_guard(term) else term.operands

    def _combined(self, term: Term, operands: list[Expression]) -> Expression:
        if not isinstance(term, Node):
            return _leaf(term)
        self._run.check()
        if isinstance(term, Sum):
            return term.of(operands)
        if isinstance(term, Linear):
            return self._flag(term)
        if found := self._table(term):
            return self._looked_up(*found)
        if isinstance(term, Function):
            return self._result(term, operands)
        if needs_guard(term):
            return operands[0]
        assert isinstance(term, Constraint)
        flags = [self._linear(as_constraint(condition)) for condition in term.decompose(operands)]
        return flags[0] if len(flags) == 1 else self._flag(total(flags) >= len(flags))

    def _looked_up(self, scope: tuple[Variable, ...], table: Tabulated) -> Expression:
        if len(table.image) == 1:
            return Expression.of(table.image[0])
        if (key := (id(table), *scope)) not in self._helpers:
            self._helpers[key] = self._helper(table.image)
            self.constraints.append(Table(variables=(*scope, self._helpers[key]), relation=table.graph))
        return Expression.of(self._helpers[key])

    def _result(self, function: Function, operands: list[Expression]) -> Expression:
        plain = list(map(self._operand, operands))
        if all(isinstance(operand, int) for operand in plain):
            return Expression.of(function.evaluate(plain))
        if (helper := self._helpers.get(key := function.signature(plain))) is None:
            is_flat = all(map(operator.is_, plain, function.operands))
            flat = function if is_flat else function.with_operands(plain)
            helper = self._helpers[key] = self._helper(self._tabulator.values(function, flat))
            self.post(Definition(result=helper, term=flat))
        return Expression.of(helper)

    def _flag(self, linear: Linear) -> Expression:
        """1 if it holds, and 0 if not."""
        if (verdict := _verdict(linear)) is not None:
            return Expression.of(verdict)
        if len(linear.variables) == 1 and (x := linear.variables[0]).domain == range(2):
            return Expression.of(x) if linear.holds([1]) else 1 - Expression.of(x)
        # A constraint and its opposite share a flag.
        comparison, constant = linear.comparison, linear.constant
        opposed = comparison in ("!=", ">=")
        if opposed:
            comparison, constant = ("==", constant) if comparison == "!=" else ("<=", constant - 1)
        if (flag := self._helpers.get(key := (linear.variables, linear.coefficients, comparison, constant))) is None:
            flag = self._helpers[key] = self._helper(range(2))
            plain = Linear.of(linear.variables, linear.coefficients, comparison, constant)
            self.post(Reified(result=flag, term=plain))
        return Expression({flag: -1}, 1) if opposed else Expression.of(flag)

    def _operand(self, linear: Expression) -> int | Variable:
        return linear.constant if linear.is_constant else self._variable(linear)

    def _variable(self, linear: Expression) -> Variable:
        if isinstance(term := linear.term, Variable):
            return term
        if (helper := self._helpers.get(key := (*(weighted := linear.weighted), linear.constant))) is None:
            helper = self._helpers[key] = self._helper(values_of(term))
            if weighted:
                self.constraints.append(
                    Linear.of([*linear.terms, helper], [*linear.terms.values(), -1], "==", -linear.constant)
                )
        return helper

    def _helper(self, domain: Sequence[int]) -> Variable:
        self.variables.append(Variable(name=next(self._names), domain=domain, helper=True))
        return self.variables[-1]


def _leaf(term: int | Variable) -> Expression:
    return Expression.of(term.domain[0] if isinstance(term, Variable) and len(term.domain) == 1 else term)


def _disjuncts(condition: Term, holds: bool) -> list[tuple[Term, bool]] | None:
    """If it holds, or fails, exactly when some part has some truth value: those."""
    match condition:
        case Or() | And() if isinstance(condition, Or) == holds:
            return [(part, holds) for part in condition.conditions]
        case Implies() if holds:
            return [(condition.premise, False), (condition.conclusion, True)]
        case Not():
            return [(condition.condition, not holds)]
    return None


def _addends(root: Term) -> tuple[list[tuple[Term, int]], int]:
    """The weighted addends of sums within sums, and their constant."""
    addends, constant, pending = [], 0, [(root, 1)]
    while pending:
        term, weight = pending.pop()
        if isinstance(term, Sum):
            constant += weight * term.constant
            pending += [(addend, weight * c) for addend, c in zip(term.addends, term.coefficients, strict=True)][::-1]
        else:
            addends.append((term, weight))
    return addends, constant


def _verdict(linear: Linear) -> bool | None:
    """Whether it holds, if its variables' bounds settle that."""
    ends = [(c * x.domain[0], c * x.domain[-1]) for x, c in zip(linear.variables, linear.coefficients, strict=True)]
    low, high, constant = sum(map(min, ends)), sum(map(max, ends)), linear.constant
    nearest = min(max(constant, low), high)
    sums = (low, high) if len(ends) == 1 and len(linear.variables[0].domain) <= 2 else (low, nearest, high)
    verdicts = {bool(COMPARISONS[linear.comparison](value, constant)) for value in sums}
    return verdicts.pop() if len(verdicts) == 1 else None
