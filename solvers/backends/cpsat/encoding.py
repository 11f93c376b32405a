"""A core Model's constraints in CP-SAT's terms, with exactly one solution for each of the Model's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import assert_never

from seatwise.models.core import AllDifferent, Connected, Constraint, Count, Linear, Model, Relation, Table, Variable
from seatwise.solvers.backends.cpsat.connected import Graph
from seatwise.solvers.backends.cpsat.formula import HIGHEST, LOWEST, Formula, Literal, outside
from seatwise.solvers.backends.cpsat.quotas import Quota, Scope, limits_values, quotas
from seatwise.solvers.backends.cpsat.tables import Pairs, post_rows
from seatwise.solvers.backends.cpsat.variables import EncodedVariable
from seatwise.solvers.runtime.run import Run


class Encoding:
    """For a model in which no domain is empty."""

    def __init__(self, model: Model, run: Run) -> None:
        self.model, self.run = model, run
        self.formula = Formula(run)
        self.views = [EncodedVariable(self.formula, variable.domain) for variable in model.variables]
        self.quotas = quotas(model, [not view.wide for view in self.views], run)
        self._pairs: dict[tuple[int, Sequence[int], Sequence[int]], tuple[Relation, Pairs]] = {}
        self._graphs: dict[tuple[int, int], Graph] = {}

    def post_constraints(self) -> None:
        for scope, quota in self.quotas.items():
            self._quota(scope, quota)
        for constraint in self.model.constraints:
            self.run.check()
            if not (limits_values(constraint) and self.scope(constraint.variables) in self.quotas):
                self._post(constraint)
        for graph in self._graphs.values():
            graph.limit_parts()
        for view in self.views:
            view.ensure_present()

    def read(self, solution: Sequence[int]) -> list[int]:
        return [view.read(solution) for view in self.views]

    def scope(self, variables: Iterable[Variable]) -> Scope:
        return tuple(self.model.positions(variables))

    def view(self, variable: Variable) -> EncodedVariable:
        return self.views[self.model.position[variable.name]]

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

    def _post(self, constraint: Constraint) -> None:
        views = [self.view(variable) for variable in constraint.variables]
        match constraint:
            case AllDifferent() if any(view.wide for view in views):
                self._wide_all_different(constraint, views)
            case AllDifferent():
                self._all_different(constraint, views)
            case Table() if len(views) == 1:
                self.formula.clause([views[0].among(value for (value,) in constraint.relation)])
            case Table() if len(views) == 2 and not any(view.wide for view in views):
                self.pairs(constraint.relation, *views).post(self.formula, views[0], views[1])
            case Table():
                post_rows(self.formula, views, constraint.relation, self.run)
            case Count():
                self._count(constraint, views)
            case Linear():
                self._linear(constraint, views)
            case Connected():
                self._connected(constraint, views)
            case _:
                assert_never(constraint)

    def _quota(self, scope: Scope, quota: Quota) -> None:
        weights = Counter(scope)
        columns = [(self.views[x].literals, weight) for x, weight in weights.items()]
        for value, most in quota.most.items():
            self.run.check()
            if quota.least[value] > 0 or most < len(scope):
                terms = [(literals[value], weight) for literals, weight in columns if value in literals]
                self.formula.between(terms, quota.least[value], most)

    def _all_different(self, constraint: AllDifferent, views: list[EncodedVariable]) -> None:
        takers: dict[int, list[Literal]] = defaultdict(list)
        for view, shift in zip(views, constraint.shifts, strict=True):
            self.run.check()
            for value, literal in view.literals.items():
                takers[value + shift].append(literal)
        exempt = takers.keys() & constraint.exempt
        if not exempt and len(takers) < len(views):
            self.formula.clause([])
        all_taken = not exempt and len(takers) == len(views)
        for total, literals in takers.items():
            if total not in exempt:
                (self.formula.exactly_one if all_taken else self.formula.at_most_one)(literals)

    def _wide_all_different(self, constraint: AllDifferent, views: list[EncodedVariable]) -> None:
        terms = list(zip(views, constraint.shifts, strict=True))
        if not constraint.exempt:
            self.formula.all_different([(view.integer, shift) for view, shift in terms])
            return
        # Each sum has a stand-in, which parks on a value of its own while the sum is exempt.
        stand_ins = []
        beyond = max(view.domain[-1] + shift for view, shift in terms) + 1
        for parked, (view, shift) in enumerate(terms, beyond):
            exempt = view.among(total - shift for total in constraint.exempt)
            stand_in = self.formula.integer(range(view.domain[0] + shift, parked + 1))
            self.formula.linear([(stand_in, 1)], (parked, parked), when=[exempt])
            self.formula.linear([(stand_in, 1), (view.integer, -1)], (shift, shift), when=[~exempt])
            stand_ins.append((stand_in, 0))
        self.formula.all_different(stand_ins)

    def _count(self, constraint: Count, views: list[EncodedVariable]) -> None:
        values = tuple(constraint.values)
        terms = [(view.among(values), weight) for view, weight in Counter(views).items()]
        self.formula.between(terms, constraint.min, constraint.most)
        if constraint.total is not None:
            total = self.view(constraint.total)
            self.formula.linear([*terms, *total.terms(-1)], (0, 0))
            if quota := self.quotas.get(self.scope(constraint.variables)):
                self._account_for_rest(views, quota, set(values), total)

    def _account_for_rest(
        self, views: list[EncodedVariable], quota: Quota, counted: set[int], total: EncodedVariable
    ) -> None:
        """Implied, but hard to learn: the fewer seats are empty, the more of the guests must sit."""
        rest = [value for value in quota.most if value not in counted]
        if len(counted) > 1 or not any(quota.most[value] == 1 for value in rest):
            return
        terms = total.terms(1)
        for value in rest:
            takers = [view.equals(value) for view in views]
            if quota.most[value] == 1:
                terms.append((self.formula.boolean(), 1))
                self.formula.exactly_one([~terms[-1][0], *takers])
            else:
                terms += [(taker, 1) for taker in takers]
        self.formula.linear(terms, (len(views), len(views)))

    def _linear(self, constraint: Linear, views: list[EncodedVariable]) -> None:
        constant = constraint.constant
        bounds = {
            "==": [constant, constant],
            "!=": outside([constant, constant]),
            "<=": [LOWEST, constant],
            ">=": [constant, HIGHEST],
        }
        weighted = zip(views, constraint.coefficients, strict=True)
        terms = [term for view, coefficient in weighted for term in view.terms(coefficient)]
        self.formula.linear(terms, bounds[constraint.comparison])

    def _connected(self, constraint: Connected, views: list[EncodedVariable]) -> None:
        key = (id(constraint.edges), len(views))
        if key not in self._graphs:
            self._graphs[key] = Graph(self.formula, constraint.neighbours, self.run)
        graph, values = self._graphs[key], tuple(constraint.values)
        inside = [view.among(values) for view in views]
        scope = self.scope(constraint.variables)
        size = self.quotas[scope].exactly(values) if scope in self.quotas else None
        if size is None or size > constraint.max:
            self.formula.between([(literal, 1) for literal in inside], 0, constraint.max)
        if constraint.total is not None:
            roots = [(root, 1) for root in graph.roots(inside, constraint.max, single=False)]
            self.formula.linear([*roots, *self.view(constraint.total).terms(-1)], (0, 0))
        elif size and (shapes := graph.shapes(size)) is not None:
            graph.choose_shape(inside, shapes, scope, values)
        else:
            self.formula.at_most_one(graph.roots(inside, constraint.max, single=True))
