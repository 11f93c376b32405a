"""A core Model's constraints in CP-SAT's terms, with exactly one solution for each of the Model's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar, assert_never

from seatwise.models.core import (
    AllDifferent,
    Connected,
    Constraint,
    Count,
    Linear,
    Model,
    Relation,
    Table,
    Variable,
)
from seatwise.solvers.backends.cpsat.connected import Graph
from seatwise.solvers.backends.cpsat.formula import HIGHEST, LOWEST, Formula, Literal, outside
from seatwise.solvers.backends.cpsat.quotas import Quota, Scope, limits_values, quotas
from seatwise.solvers.backends.cpsat.tables import Pairs, post_rows
from seatwise.solvers.backends.cpsat.views import View
from seatwise.solvers.run import Run

T = TypeVar("T")


class Encoding:
    """For a model in which no domain is empty."""

    def __init__(self, model: Model, run: Run) -> None:
        self.model, self.run = model, run
        self.formula = Formula()
        self.views = [View(self.formula, variable.domain) for variable in model.variables]
        self.quotas = quotas(model, [not view.wide for view in self.views], run)
        self._pairs: dict[tuple[int, Sequence[int], Sequence[int]], tuple[Relation, Pairs]] = {}
        self._graphs: dict[tuple[int, int], Graph] = {}

    def post_constraints(self) -> None:
        for scope, quota in self.quotas.items():
            self._quota(scope, quota)
        for constraint in self.in_time(self.model.constraints):
            if not (limits_values(constraint) and self.scope(constraint.variables) in self.quotas):
                self._post(constraint)
        for view in self.in_time(self.views):
            view.ensure_present()

    def read(self, solution: Sequence[int]) -> list[int]:
        return [view.read(solution) for view in self.views]

    def scope(self, variables: Iterable[Variable]) -> Scope:
        return tuple(self.model.positions(variables))

    def view(self, variable: Variable) -> View:
        return self.views[self.model.position[variable.name]]

    def in_time(self, items: Iterable[T]) -> Iterator[T]:
        """The items, for as long as there is time."""
        for item in items:
            self.run.check()
            yield item

    def pairs(self, relation: Relation, x: View, y: View) -> Pairs:
        key = (id(relation), x.domain, y.domain)
        if key not in self._pairs:  # holding the relation keeps its id its own
            self._pairs[key] = relation, Pairs(relation, x.domain, y.domain)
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
                post_rows(self.formula, views, self.in_time(constraint.relation))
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
        columns = [(self.views[x].literals, weight) for x, weight in self.in_time(weights.items())]
        for value, most in self.in_time(quota.most.items()):
            if quota.least[value] > 0 or most < len(scope):
                terms = [(literals[value], weight) for literals, weight in columns if value in literals]
                self.formula.between(terms, quota.least[value], most)

    def _all_different(self, constraint: AllDifferent, views: list[View]) -> None:
        takers: dict[int, list[Literal]] = defaultdict(list)
        for view, shift in self.in_time(zip(views, constraint.shifts, strict=True)):
            for value, literal in view.literals.items():
                takers[value + shift].append(literal)
        exempt = takers.keys() & constraint.exempt
        if not exempt and len(takers) < len(views):
            self.formula.clause([])
        all_taken = not exempt and len(takers) == len(views)
        for total, literals in self.in_time(takers.items()):
            if total not in exempt:
                (self.formula.exactly_one if all_taken else self.formula.at_most_one)(literals)

    def _wide_all_different(self, constraint: AllDifferent, views: list[View]) -> None:
        terms = list(zip(views, constraint.shifts, strict=True))
        if not constraint.exempt:
            self.formula.all_different((view.integer, shift) for view, shift in terms)
            return
        # Each sum has a stand-in, which parks on a value of its own while the sum is exempt.
        stand_ins = []
        beyond = max(view.domain[-1] + shift for view, shift in terms) + 1
        for parked, (view, shift) in self.in_time(enumerate(terms, beyond)):
            exempt = view.among(total - shift for total in constraint.exempt)
            stand_in = self.formula.integer(range(view.domain[0] + shift, parked + 1))
            self.formula.linear([(stand_in, 1)], (parked, parked), when=[exempt])
            self.formula.linear([(stand_in, 1), (view.integer, -1)], (shift, shift), when=[~exempt])
            stand_ins.append((stand_in, 0))
        self.formula.all_different(stand_ins)

    def _count(self, constraint: Count, views: list[View]) -> None:
        values = tuple(constraint.values)
        terms = [(view.among(values), weight) for view, weight in self.in_time(Counter(views).items())]
        self.formula.between(terms, constraint.min, constraint.most)
        if constraint.total is not None:
            self.formula.linear([*terms, *self.view(constraint.total).terms(-1)], (0, 0))

    def _linear(self, constraint: Linear, views: list[View]) -> None:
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

    def _connected(self, constraint: Connected, views: list[View]) -> None:
        key = (id(constraint.edges), len(views))
        if key not in self._graphs:
            self._graphs[key] = Graph(self.formula, constraint.neighbours, self.run)
        graph, values = self._graphs[key], tuple(constraint.values)
        inside = [view.among(values) for view in self.in_time(views)]
        quota = self.quotas.get(self.scope(constraint.variables))
        size = quota.exactly(values) if quota else None
        if size is None or size > constraint.max:
            self.formula.between([(literal, 1) for literal in inside], 0, constraint.max)
        if constraint.total is not None:
            roots = [(root, 1) for root in graph.roots(inside, constraint.max, single=False)]
            self.formula.linear([*roots, *self.view(constraint.total).terms(-1)], (0, 0))
        elif size is not None and (shapes := graph.shapes(size)) is not None:
            graph.choose_shape(inside, shapes)
        else:
            self.formula.at_most_one(graph.roots(inside, constraint.max, single=True))
