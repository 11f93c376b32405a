"""Posts all-different and counts, and joins those on one scope into a global cardinality constraint."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations

from seatwise.models.core import AllDifferent, Count, Variable
from seatwise.models.core.variable import as_values
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import BOUND_MOVED, NONE
from seatwise.solvers.search.posting import sums
from seatwise.solvers.search.posting.store import Clique, Group, Posting, Propagator
from seatwise.solvers.search.posting.variables import NARROW, Domain, Inconsistent, between, opposite, shifted
from seatwise.solvers.transform.cardinality import Cardinalities

MOST_PERMUTATIONS = 4  # each costs a pass over its scope at every choice
MOST_HALL = 150  # variables; the time grows with their square
ROOMY = 2  # values for each variable; with more, they seldom run out
MOST_WORDS = 1024  # that a scope's domains reach over, for a propagator that goes through them all


def all_different(posting: Posting, constraint: AllDifferent) -> None:
    terms, exempt = list(map(posting.term, constraint.variables)), constraint.exempt
    if len({x for x, _ in terms}) < len(terms):  # views of one variable, which a clique could not tell apart
        terms = [(posting.plain(x), 0) for x in constraint.variables]
    scope = [posting.live(x) for x, _ in terms]
    offsets = [own + shift for (_, own), shift in zip(terms, constraint.shifts, strict=True)]
    have_bits = sum(len(posting.domains[x]) <= 4 * NARROW and posting.grant_bits(x) for x in scope) == len(scope)
    if len(set(scope)) < len(scope) or (exempt and not have_bits):
        _differ_in_pairs(posting, scope, offsets, exempt)
    elif not exempt:
        distinct(posting, scope, offsets, have_bits)
    else:
        own = zip(scope, offsets, strict=True)
        sets = [posting.value_set(_within_reach(posting, [x], shifted(exempt, -offset))) for x, offset in own]
        posting.cliques.append(Clique(scope, offsets, sets))
    if exempt and not any(constraint.offsets):
        posting.group(constraint.variables).append(constraint)


def distinct(posting: Posting, scope: Sequence[int], offsets: Sequence[int], have_bits: bool) -> None:
    """All-different, with nothing exempt."""
    if len(set(zip(scope, offsets, strict=True))) < len(scope):
        raise Inconsistent
    posting.cliques.append(Clique(scope, offsets, [NONE] * len(scope)))
    is_tight = len(scope) > 2 and min(len(posting.domains[x]) for x in scope) <= ROOMY * len(scope)
    if is_tight and have_bits and len(set(offsets)) == 1 and len(posting.words_of(scope)) <= MOST_WORDS:
        posting.propagators.append(Propagator(arrays.PIGEONHOLE, scope, scope))


def finish_cliques(posting: Posting) -> None:
    """Once the domains are final: the words of each pigeonhole, the permutations, and where bounds matter."""
    sizes = {}
    for number, each in enumerate(posting.propagators):
        if each.kind == arrays.PIGEONHOLE:
            words, values = posting.words_of(each.scope), set().union(*{posting.domains[x] for x in each.scope})
            payload = posting.value_set(as_values(values)) if len(values) == len(each.scope) else NONE
            posting.propagators[number] = each._replace(low=words[0], high=words[-1], payload=payload)
            sizes[number] = len(values) if payload != NONE else 0
    posting.permutations = sorted(filter(sizes.get, sizes), key=lambda number: -sizes[number])[:MOST_PERMUTATIONS]
    cliques = [c for c in posting.cliques if 2 < len(c.members) <= MOST_HALL and c.exempt[0] == NONE]
    sums_ = (each.scope for each in posting.propagators if each.kind == arrays.LINEAR) if cliques else ()
    added = set(chain.from_iterable(sums_))
    for members, offsets, _ in cliques:
        is_wide = not all(x in posting.with_bits or len(posting.domains[x]) <= 2 for x in members)
        if is_wide or (not posting.is_exact and 2 * len(added.intersection(members)) > len(members)):
            posting.propagators.append(Propagator(arrays.HALL_INTERVALS, members, offsets, wakes_on=BOUND_MOVED))


def _differ_in_pairs(posting: Posting, scope: Sequence[int], offsets: Sequence[int], exempt: Domain) -> None:
    for (x, a), (y, b) in combinations(zip(scope, offsets, strict=True), 2):
        is_exempt = posting.among(x, shifted(exempt, -a))
        unequal = sums.Sum.of(posting, [(x, 1), (y, -1)], "!=", b - a)
        sums.require(posting, unequal, opposite(is_exempt))


def _within_reach(posting: Posting, scope: Sequence[int], values: Domain) -> Domain:
    return between(values, min(posting.domains[x][0] for x in scope), max(posting.domains[x][-1] for x in scope))


def memberships(posting: Posting, variables: Sequence[Variable], values: Domain) -> tuple[list[int], int]:
    """Variables, and a set that each is in exactly if the given one takes one of the values."""
    scope = list(map(posting.plain, variables))
    if _are_narrow(posting, scope):
        return scope, posting.value_set(_within_reach(posting, scope, values) if scope else ())
    return [posting.as_variable(posting.among(x, values)) for x in scope], posting.value_set((1,))


def _are_narrow(posting: Posting, scope: Sequence[int]) -> bool:
    return not scope or (len(posting.words_of(scope)) <= MOST_WORDS and all(map(posting.grant_bits, scope)))


def count(posting: Posting, constraint: Count) -> None:
    if len(constraint.values) == 1 and constraint.variables:
        posting.group(constraint.variables).append(constraint)
    else:
        _count_alone(posting, constraint)


def _count_alone(posting: Posting, constraint: Count) -> None:
    least, most, total = max(0, constraint.min), constraint.most, constraint.total
    if least > most:
        raise Inconsistent
    if most == 0 and total is None:
        _exclude(posting, constraint)
        return
    scope, values = memberships(posting, constraint.variables, constraint.values)
    times, last = Counter(scope), scope[0] if total is None else posting.plain(total)
    if total is not None:
        posting.restrict(last, range(least, most + 1))
    weights = [*times.values(), int(total is not None)]
    posting.propagators.append(Propagator(arrays.COUNT, [*times, last], weights, least, most, values))


def _exclude(posting: Posting, constraint: Count) -> None:
    barred = set(constraint.values)
    for x in map(posting.plain, constraint.variables):
        if len(posting.domains[x]) <= 4 * NARROW:
            posting.restrict(x, as_values(value for value in posting.domains[x] if value not in barred))
        else:
            posting.clause([opposite(posting.among(x, constraint.values))])


def cardinalities(posting: Posting) -> None:
    """Counts of single values over one scope prune more as one propagator."""
    for variables, group in posting.groups.items():
        counts = [c for c in group if isinstance(c, Count)]
        scope = list(map(posting.plain, variables)) if len(group) > 1 and counts else []
        is_joint = bool(scope) and _are_narrow(posting, scope)
        start = posting.origin + 64 * posting.words_of(scope)[0] if is_joint else 0
        values = range(start, max(posting.domains[x][-1] for x in scope) + 1) if is_joint else range(0)
        if is_joint:
            _cardinality(posting, scope, values, group)
        for each in counts:
            if each.total is not None or each.values[0] not in values:
                _count_alone(posting, each)


def _cardinality(posting: Posting, scope: list[int], values: range, group: Group) -> None:
    bounds = Cardinalities(len(scope), values, group)
    total_of = {c.values[0]: posting.plain(c.total) for c in group if isinstance(c, Count) and c.total is not None}
    rows = [(bounds.least[value], bounds.most[value], total_of.get(value, NONE)) for value in values]
    start = posting.payload(id(group), lambda: chain.from_iterable(rows))
    members, weights = zip(*Counter(scope).most_common(), strict=True)
    totals, first = [total for _, _, total in rows if total != NONE], values[0] - posting.origin >> 6
    posting.propagators.append(
        Propagator(arrays.CARDINALITY, members, weights, first, len(values), start, also_watches=totals)
    )
