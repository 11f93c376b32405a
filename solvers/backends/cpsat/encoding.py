"""A core Model's constraints in CP-SAT's terms, with exactly one solution for each of the Model's."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import cast

from seatwise.models.common.garbage import uncollected
from seatwise.models.core import AllDifferent, Connected, Constraint, Count, Linear, Model, Relation, Table, Variable
from seatwise.models.core.constraints.circuit import Circuit, Subcircuit
from seatwise.models.core.constraints.definition import Definition, Enforced, Reified
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.models.core.constraints.regular import Regular
from seatwise.models.core.constraints.scheduling import Cumulative, NoOverlap
from seatwise.models.core.terms import Term, operands_of
from seatwise.solvers.backends.cpsat.connected import Graph
from seatwise.solvers.backends.cpsat.formula import TRUE, Formula, Literal
from seatwise.solvers.backends.cpsat.functions import FUNCTIONS, post_function
from seatwise.solvers.backends.cpsat.linears import EncodedLinear
from seatwise.solvers.backends.cpsat.scheduling import post_cumulative, post_no_overlap
from seatwise.solvers.backends.cpsat.sequences import post_circuit, post_inverse, post_regular
from seatwise.solvers.backends.cpsat.tables import Pairs, post_rows
from seatwise.solvers.backends.cpsat.variables import EncodedVariable, Scope
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.cardinality import Cardinalities, is_cardinality
from seatwise.solvers.transform.direct import DirectEncoding

NATIVE = FUNCTIONS | {Circuit, Cumulative, Enforced, Inverse, NoOverlap, Regular, Reified, Subcircuit}


class Encoding:
    """For a model in which no domain is empty."""

    @uncollected()
    def __init__(self, model: Model, run: Run) -> None:
        self.model, self.run = model, run
        self.formula = Formula(run)
        direct = DirectEncoding(model)
        self.variables = [
            EncodedVariable(self.formula, x.domain, x.name in direct.by_value, x.name in direct.sparse)
            for x in model.variables
        ]
        self._named = dict(zip(model.position, self.variables, strict=True))
        self._by_bounds = direct.by_bounds
        self.cardinalities = self._gather_cardinalities()
        self._pairs: dict[tuple[int, Sequence[int], Sequence[int]], tuple[Relation, Pairs]] = {}
        self._literals: dict[Hashable, Literal] = {}
        self._graphs: dict[tuple[int, int], Graph] = {}

    @uncollected()
    def post_constraints(self, but: Iterable[Constraint] = ()) -> None:
        """All of the Model's, but for those that have been stated in another way."""
        stated = set(map(id, but))
        for scope, bounds in self.cardinalities.items():
            self._cardinality(scope, bounds)
        for constraint in self.model.constraints:
            if id(constraint) not in stated:
                self._post(constraint)
        for graph in self._graphs.values():
            graph.limit_parts()
        for x in self.variables:
            x.ensure_present()
        self.formula.hint(dict(pair for x, value in self.run.start.items() for pair in self.variables[x].hints(value)))

    def read(self, solution: Sequence[int]) -> list[int]:
        return [x.read(solution) for x in self.variables]

    def scope(self, variables: Iterable[Variable]) -> Scope:
        return tuple(self.model.positions(variables))

    def encoded(self, operand: Term) -> EncodedVariable:
        """A variable or a number."""
        if isinstance(operand, int):
            return EncodedVariable(self.formula, (operand,))
        return self._named[cast(Variable, operand).name]

    def sharing_relations(self) -> list[list[Table]]:
        """The tables over two variables, grouped by their relation."""
        groups = defaultdict(list)
        for constraint in self.model.constraints:
            if isinstance(constraint, Table) and len(constraint.variables) == 2:
                groups[id(constraint.relation)].append(constraint)
        return list(groups.values())

    def pairs(self, relation: Relation, x: EncodedVariable, y: EncodedVariable) -> Pairs:
        key = (id(relation), x.domain, y.domain)
        if key not in self._pairs:  # holding the relation keeps its id its own
            self._pairs[key] = relation, Pairs(relation, x.domain, y.domain, self.run)
        return self._pairs[key][1]

    def _is_gathered(self, constraint: Constraint) -> bool:
        if not is_cardinality(constraint) or id(constraint) in self._by_bounds:
            return False
        return self.scope(constraint.variables) in self.cardinalities

    def _gather_cardinalities(self) -> dict[Scope, Cardinalities]:
        """For each scope that has cardinality constraints and no wide variable.

        Clause learning is poor at counting. Told only that no guest sits twice, it needs exponential time
        to see that in a full room every guest sits once; so the implied lower bounds are stated too.
        """
        grouped: dict[Scope, list[AllDifferent | Count]] = defaultdict(list)
        for constraint in filter(is_cardinality, self.model.constraints):
            self.run.check()
            if id(constraint) not in self._by_bounds:
                grouped[self.scope(constraint.variables)].append(constraint)
        found = {}
        for scope, constraints in grouped.items():
            self.run.check()
            if not any(self.variables[x].wide for x in scope):
                values = sorted(set().union(*{self.variables[x].domain for x in scope}))
                found[scope] = Cardinalities(len(scope), values, constraints)
                found[scope].tighten()
        return found

    def _post(self, constraint: Constraint) -> None:
        match constraint:
            case Linear():
                self._linear(constraint).post()
            case Enforced():
                self._linear(constraint.linear).post(list(map(self._literal, constraint.when)))
            case Reified():
                self.encoded(constraint.result).define(self._literal(constraint.linear))
            case Definition():
                operands = list(map(self.encoded, operands_of(constraint.term)))
                post_function(self.formula, constraint.kind, self.encoded(constraint.result), operands)
            case _ if not self._is_gathered(constraint):
                self.run.check()  # the others take no longer than their size, which the formula watches
                self._post_global(constraint, list(map(self.encoded, constraint.scope)))

    def _post_global(self, constraint: Constraint, variables: list[EncodedVariable]) -> None:
        match constraint:
            case AllDifferent() if id(constraint) in self._by_bounds or any(x.wide for x in variables):
                self._different_integers(constraint, variables)
            case AllDifferent():
                self._all_different(constraint, variables)
            case Table() if len(variables) == 1:
                self.formula.clause([variables[0].among(value for (value,) in constraint.relation)])
            case Table() if len(variables) == 2 and not any(x.wide for x in variables):
                self.pairs(constraint.relation, *variables).post(self.formula, variables[0], variables[1])
            case Table():
                post_rows(self.formula, variables, constraint.relation, self.run)
            case Count():
                self._count(constraint, variables[: len(constraint.variables)])
            case Circuit() | Subcircuit():
                post_circuit(self.formula, variables, isinstance(constraint, Subcircuit) or len(variables) == 1)
            case Inverse():
                post_inverse(self.formula, *constraint.split(variables))
            case Regular():
                post_regular(self.formula, variables, constraint.automaton)
            case NoOverlap():
                post_no_overlap(self.formula, *constraint.split(variables))
            case Cumulative():
                post_cumulative(self.formula, *constraint.split(variables))
            case Connected():
                self._connected(constraint, variables[: len(constraint.variables)])
            case _:
                raise Unsupported(f"cpsat has no encoding of a {type(constraint).__name__} constraint")

    def _cardinality(self, scope: Scope, bounds: Cardinalities) -> None:
        weights = Counter(scope)
        columns = [(self.variables[x].literals, weight) for x, weight in weights.items()]
        for value, most in bounds.most.items():
            self.run.check()
            if bounds.least[value] > 0 or most < len(scope):
                terms = [(literals[value], weight) for literals, weight in columns if value in literals]
                self.formula.between(terms, bounds.least[value], most)

    def _all_different(self, constraint: AllDifferent, variables: list[EncodedVariable]) -> None:
        takers: dict[int, list[Literal]] = defaultdict(list)
        for x, shift in zip(variables, constraint.shifts, strict=True):
            self.run.check()
            for value, literal in x.literals.items():
                takers[value + shift].append(literal)
        exempt = takers.keys() & constraint.exempt
        if not exempt and len(takers) < len(variables):
            self.formula.clause([])
        all_taken = not exempt and len(takers) == len(variables)
        for total, literals in takers.items():
            if total not in exempt:
                (self.formula.exactly_one if all_taken else self.formula.at_most_one)(literals)

    def _different_integers(self, constraint: AllDifferent, variables: list[EncodedVariable]) -> None:
        terms = list(zip(variables, constraint.shifts, strict=True))
        if not constraint.exempt:
            self.formula.all_different([[*x.terms(), (TRUE, shift)] for x, shift in terms])
            return
        # Each sum has a stand-in, which parks on a value of its own while the sum is exempt.
        stand_ins = []
        beyond = max(x.domain[-1] + shift for x, shift in terms) + 1
        for parked, (x, shift) in enumerate(terms, beyond):
            exempt = x.among(total - shift for total in constraint.exempt)
            stand_in = self.formula.integer(range(x.domain[0] + shift, parked + 1))
            self.formula.linear([(stand_in, 1)], (parked, parked), when=[exempt])
            self.formula.linear([(stand_in, 1), (x.integer, -1)], (shift, shift), when=[~exempt])
            stand_ins.append([(stand_in, 1)])
        self.formula.all_different(stand_ins)

    def _count(self, constraint: Count, variables: list[EncodedVariable]) -> None:
        values = tuple(constraint.values)
        terms = [(x.among(values), weight) for x, weight in Counter(variables).items()]
        self.formula.between(terms, constraint.min, constraint.most)
        if constraint.total is not None:
            total = self.encoded(constraint.total)
            self.formula.linear([*terms, *total.terms(-1)], (0, 0))
            if bounds := self.cardinalities.get(self.scope(constraint.variables)):
                self._account_for_rest(variables, bounds, set(values), total)

    def _account_for_rest(
        self, variables: list[EncodedVariable], bounds: Cardinalities, counted: set[int], total: EncodedVariable
    ) -> None:
        """Implied, but hard to learn: the fewer seats are empty, the more of the guests must sit."""
        rest = [value for value in bounds.most if value not in counted]
        if len(counted) > 1 or not any(bounds.most[value] == 1 for value in rest):
            return
        terms = total.terms(1)
        for value in rest:
            takers = [x.equals(value) for x in variables]
            if bounds.most[value] == 1:
                terms.append((self.formula.boolean(), 1))
                self.formula.exactly_one([~terms[-1][0], *takers])
            else:
                terms += [(taker, 1) for taker in takers]
        self.formula.linear(terms, (len(variables), len(variables)))

    def _linear(self, linear: Linear) -> EncodedLinear:
        return EncodedLinear(self.formula, linear, [self._named[x.name] for x in linear.variables])

    def _literal(self, linear: Linear) -> Literal:
        """A condition and its opposite share one."""
        if is_opposed := linear.comparison in ("!=", ">="):
            linear = linear.opposite
        key = *[x.name for x in linear.variables], linear.coefficients, linear.comparison, linear.constant
        if (literal := self._literals.get(key)) is None:
            literal = self._literals[key] = self._linear(linear).literal()
        return ~literal if is_opposed else literal

    def _connected(self, constraint: Connected, variables: list[EncodedVariable]) -> None:
        key = (id(constraint.edges), len(variables))
        if key not in self._graphs:
            self._graphs[key] = Graph(self.formula, constraint.neighbours, self.run)
        graph, values = self._graphs[key], tuple(constraint.values)
        inside = [x.among(values) for x in variables]
        scope = self.scope(constraint.variables)
        size = self.cardinalities[scope].exactly(values) if scope in self.cardinalities else None
        if size is None or size > constraint.max:
            self.formula.between([(literal, 1) for literal in inside], 0, constraint.max)
        if constraint.total is not None:
            roots = [(root, 1) for root in graph.roots(inside, constraint.max, single=False)]
            self.formula.linear([*roots, *self.encoded(constraint.total).terms(-1)], (0, 0))
        elif size and (shapes := graph.shapes(size)) is not None:
            graph.choose_shape(inside, shapes, scope, values)
        else:
            self.formula.at_most_one(graph.roots(inside, constraint.max, single=True))
