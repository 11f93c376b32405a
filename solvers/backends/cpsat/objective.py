"""A Model's gain as a linear sum.

The sum may understate the gain of a solution, but every solution can be given its true gain. So the
optimum and each bound are right, and a solution's own gain is worked out from its values.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from seatwise.models.core import Costs, CostTable, Count, Objective, Relation
from seatwise.solvers.backends.cpsat.encoding import Encoding
from seatwise.solvers.backends.cpsat.formula import LARGEST_PRESOLVED, LOWEST, Literal
from seatwise.solvers.backends.cpsat.variables import EncodedVariable, Scope
from seatwise.solvers.transform.cardinality import Cardinalities

Term = tuple[int, int]


def sharing_costs(tables: Sequence[CostTable]) -> list[list[CostTable]]:
    """The tables over two variables, grouped by their costs."""
    groups = defaultdict(list)
    for table in tables:
        if len(table.variables) == 2 and table.costs and table.weight:
            groups[id(table.costs)].append(table)
    return list(groups.values())


def is_symmetric(costs: Costs) -> bool:
    return all(costs.get((b, a), 0) == cost for (a, b), cost in costs.items())


def single_terms(encoding: Encoding, gain: Objective) -> Iterator[Term]:
    """The parts of the gain that read one variable each."""
    counts = {c.total.name: c for c in encoding.model.constraints if type(c) is Count and c.total is not None}
    for variable, coefficient in zip(gain.variables, gain.coefficients, strict=True):
        if (count := counts.get(variable.name)) is not None:  # so the search sees which literals it wants
            yield from ((encoding.encoded(x).among(count.values), coefficient) for x in count.variables)
        else:
            yield from encoding.encoded(variable).terms(coefficient)
    for table in (table for table in gain.tables if len(table.variables) == 1):
        x = encoding.encoded(table.variables[0])
        yield from ((x.equals(value), table.weight * cost) for (value,), cost in table.costs.items())


def pair_terms(encoding: Encoding, tables: list[CostTable]) -> Iterator[Term]:
    """The gain from tables that share their costs."""
    costs = tables[0].costs
    variables = [(encoding.encoded(table.variables[0]), encoding.encoded(table.variables[1])) for table in tables]
    if any(x.wide or y.wide for x, y in variables):
        for table, (x, y) in zip(tables, variables, strict=True):
            yield from _by_cell(encoding, table, x, y)
    elif found := _distinct_values(encoding, tables):
        yield from _by_meeting(encoding, tables, found)
    elif len(set(costs.values())) == 1:
        yield from _by_match(encoding, tables)
    else:
        dearest = max(map(abs, costs.values()))
        for table, (x, y) in zip(tables, variables, strict=True):
            if abs(table.weight) * dearest * (1 + len(y.domain)) <= LARGEST_PRESOLVED:
                yield _by_row(encoding, table, x, y), 1
            else:
                yield from _by_cell(encoding, table, x, y)


def _cardinalities_over(encoding: Encoding, tables: list[CostTable]) -> list[tuple[Scope, Cardinalities]]:
    variables = {x for table in tables for x in encoding.scope(table.variables)}
    return [(scope, bounds) for scope, bounds in encoding.cardinalities.items() if variables.issubset(scope)]


def _distinct_values(encoding: Encoding, tables: list[CostTable]) -> Cardinalities | None:
    """The cardinalities by which no value that scores occurs twice, if the tables are a simple graph's edges."""
    costs = tables[0].costs
    edges = {frozenset(encoding.scope(table.variables)) for table in tables}
    simple = len(edges) == len(tables) and all(len(edge) == 2 for edge in edges)
    if not simple or len({table.weight for table in tables}) > 1 or not is_symmetric(costs):
        return None
    scoring = {a for (a, b), cost in costs.items() if cost and a != b}
    if not scoring:
        return None
    scoring.update(a for (a, _), cost in costs.items() if cost)
    candidates = (bounds for _, bounds in _cardinalities_over(encoding, tables))
    return next((bounds for bounds in candidates if all(bounds.most.get(a, 0) <= 1 for a in scoring)), None)


def _by_meeting(encoding: Encoding, tables: list[CostTable], bounds: Cardinalities) -> Iterator[Term]:
    """A literal for each pair of values that says that they are on neighbouring variables.

    A value has no more neighbours than its variable has, which bounds the gain far more tightly than
    anything that can be said of one edge.
    """
    formula, weight = encoding.formula, tables[0].weight
    neighbours: dict[EncodedVariable, list[EncodedVariable]] = defaultdict(list)
    for table in tables:
        x, y = map(encoding.encoded, table.variables)
        neighbours[x].append(y)
        neighbours[y].append(x)
    anywhere = cache(lambda value: [x.equals(value) for x in neighbours])
    met: dict[int, list[Literal]] = defaultdict(list)
    for (a, b), cost in tables[0].costs.items():
        if a < b and cost and a in bounds.most and b in bounds.most:
            meet = formula.boolean()
            for one, other in ((a, b), (b, a)):
                met[one].append(meet)
                formula.clause([~meet, *anywhere(one)])
                for x, nearby in neighbours.items():
                    here, beside = x.equals(one), [y.equals(other) for y in nearby]
                    formula.clause([~meet, ~here, *beside])
                    if one == a and weight * cost < 0:
                        formula.forbid(beside, when=[~meet, here])
            yield meet, weight * cost
    for value, meetings in met.items():
        room = [(x.equals(value), -len(nearby)) for x, nearby in neighbours.items()]
        formula.linear([*((meet, 1) for meet in meetings), *room], (LOWEST, 0))
        formula.between([(meet, 1) for meet in meetings], 0, max(map(len, neighbours.values())))


def _by_match(encoding: Encoding, tables: list[CostTable]) -> Iterator[Term]:
    """Where all rows cost the same, a literal for each table that says that its values form a row."""
    formula, costs = encoding.formula, tables[0].costs
    cost, rows = next(iter(costs.values())), Relation(list(costs))
    others = cache(lambda *domains: Relation(row for row in product(*domains) if row not in costs))
    equality = all(a == b for a, b in costs)
    matches: dict[int, dict[int, Literal]] = defaultdict(dict)
    for table in tables:
        x, y = map(encoding.encoded, table.variables)
        match = formula.boolean()
        encoding.pairs(rows, x, y).post(formula, x, y, when=[match])
        if equality:
            for value, _ in costs:
                formula.clause([match, ~x.equals(value), ~y.equals(value)])
        else:
            encoding.pairs(others(x.domain, y.domain), x, y).post(formula, x, y, when=[~match])
        if x is not y:
            one, other = encoding.scope(table.variables)
            matches[one][other] = matches[other][one] = match
        yield match, table.weight * cost
    if equality:  # no more variables can share a value than its cardinality allows
        for scope, bounds in _cardinalities_over(encoding, tables):
            sizes, most = Counter(scope), max(bounds.most.get(value, 0) for value, _ in costs)
            for one, partners in matches.items():
                company = [(match, sizes[other]) for other, match in partners.items()]
                formula.between(company, 0, max(0, most - sizes[one]))


def _by_row(encoding: Encoding, table: CostTable, x: EncodedVariable, y: EncodedVariable) -> int:
    """An integer that is at most the table's gain, whichever row the first variable picks."""
    gains = [0, *(table.weight * cost for cost in table.costs.values())]
    gain = encoding.formula.integer(range(min(gains), max(gains) + 1))
    for a, literal in x.literals.items():
        row = [(other, -table.weight * table.costs.get((a, b), 0)) for b, other in y.literals.items()]
        encoding.formula.linear([(gain, 1), *row], (LOWEST, 0), when=[literal])
    return gain


def _by_cell(encoding: Encoding, table: CostTable, x: EncodedVariable, y: EncodedVariable) -> Iterator[Term]:
    """A literal for each pair of values that costs something. It keeps the costs out of the constraints."""
    for (a, b), cost in table.costs.items():
        yield encoding.formula.all_of([x.equals(a), y.equals(b)]), table.weight * cost
