"""Posts all-different and counts, and joins those on one scope into a global cardinality constraint."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import chain, combinations, product
from operator import or_

from seatwise.models.core import AllDifferent, Count, Relation, Variable
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import NONE
from seatwise.solvers.search.posting import sums, tables
from seatwise.solvers.search.posting.store import Clique, Group, Posting, Propagator
from seatwise.solvers.transform.cardinality import Cardinalities

MOST_PERMUTATIONS = 4  # each costs a pass over its scope at every choice


def all_different(posting: Posting, constraint: AllDifferent) -> None:
    scope, offsets, exempt = posting.model.positions(constraint.variables), constraint.shifts, constraint.exempt
    index, has_offsets = posting.index, any(offsets)
    if not has_offsets and not exempt:
        distinct(posting, scope)
    elif has_offsets and (not index.gapless or len(set(scope)) < len(scope)):
        _differ_in_pairs(posting, constraint)
    else:
        sets = {k: posting.value_set(index.mask(tuple(value - k for value in exempt))) for k in set(offsets) if exempt}
        posting.cliques.append(Clique(scope, offsets, [sets.get(offset, NONE) for offset in offsets]))
        if not has_offsets:
            posting.group(constraint.variables).append(constraint)
            for x, times in Counter(scope).items():  # a variable differs from itself only where exempt
                posting.domains[x] &= index.mask(exempt) if times > 1 else -1


def distinct(posting: Posting, scope: Sequence[int]) -> None:
    """All-different, with no offsets and nothing exempt."""
    posting.consistent &= len(set(scope)) == len(scope)
    posting.cliques.append(Clique(scope, [0] * len(scope), [NONE] * len(scope)))
    if len(scope) > 2:
        posting.propagators.append(Propagator(arrays.PIGEONHOLE, scope, scope))


def permutations(posting: Posting) -> list[int]:
    """The longest all-differents with no value to spare."""
    found = {}
    for number, each in enumerate(posting.propagators):
        if each.kind == arrays.PIGEONHOLE:
            values = reduce(or_, map(posting.domains.__getitem__, each.scope))
            if values.bit_count() == len(each.scope):
                found[number] = -len(each.scope)
    return sorted(found, key=found.__getitem__)[:MOST_PERMUTATIONS]


def _differ_in_pairs(posting: Posting, constraint: AllDifferent) -> None:
    exempt = constraint.exempt
    for (x, a), (y, b) in combinations(zip(constraint.variables, constraint.shifts, strict=True), 2):
        pair = posting.model.positions((x, y))
        if exempt:
            rows = ((u, v) for u, v in product(x.domain, y.domain) if u + a != v + b or u + a in exempt)
            posting.made_here.append(Relation(rows))
            tables.over(posting, pair, posting.made_here[-1])
        else:
            sums.require(posting, sums.Sum.of(zip(pair, (1, -1), strict=True), "!=", b - a))


def count(posting: Posting, constraint: Count) -> None:
    if len(constraint.values) == 1 and constraint.variables:
        posting.group(constraint.variables).append(constraint)
    else:
        _count_alone(posting, constraint)


def _count_alone(posting: Posting, constraint: Count) -> None:
    times, values = Counter(posting.model.positions(constraint.variables)), posting.index.mask(constraint.values)
    if constraint.max == 0 and constraint.min <= 0 and constraint.total is None:
        for x in times:
            posting.domains[x] &= ~values
        return
    bounds, total = (constraint.min, constraint.most), posting.total(constraint.total)
    posting.propagators.append(
        Propagator(arrays.COUNT, list(times), list(times.values()), *bounds, total, posting.value_set(values))
    )


def cardinalities(posting: Posting) -> None:
    """Counts of single values over one scope prune more as one propagator."""
    for variables, group in posting.groups.items():
        counts = [c for c in group if isinstance(c, Count)]
        alone = len(group) == 1 or not counts
        for each in counts:
            if alone or each.total is not None or posting.index.of(each.values[0]) is None:
                _count_alone(posting, each)
        if not alone:
            _cardinality(posting, variables, group, counts)


def _cardinality(posting: Posting, variables: tuple[Variable, ...], group: Group, counts: list[Count]) -> None:
    values = posting.index.values
    bounds = Cardinalities(len(variables), values, group)
    total_of = {each.values[0]: posting.variable(each.total) for each in counts if each.total is not None}
    rows = [(bounds.least[value], bounds.most[value], total_of.get(value, NONE)) for value in values]
    start = posting.payload(id(group), lambda: chain.from_iterable(rows))
    scope, weights = zip(*Counter(posting.model.positions(variables)).most_common(), strict=True)
    totals = [total for _, _, total in rows if total != NONE]
    posting.propagators.append(Propagator(arrays.CARDINALITY, scope, weights, payload=start, also_watches=totals))
