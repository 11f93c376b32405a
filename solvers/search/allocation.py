"""Room for one search: its domains and its State, at the root, with every propagator woken.

Arrays that may grow long are left untouched, so only the used part takes memory.
"""

from typing import Any, TypeVar, cast

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import (
    BOUND_MOVED,
    CHANGED,
    INFINITY,
    NOWHERE,
    Activity,
    Analysis,
    Changes,
    Clauses,
    Copied,
    Levels,
    Network,
    State,
    Trail,
    Trailed,
)
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, DIFFERS, EQUALS
from seatwise.solvers.search.learning.watches import WATCH_SIZE
from seatwise.solvers.search.packing import ints
from seatwise.solvers.search.posting import Posting
from seatwise.solvers.search.posting.store import signed_words

T = TypeVar("T", Levels, Trail, Clauses, Analysis, Activity, State)

TOURNAMENT_ABOVE = 128  # variables; fewer are quicker to look through at each choice
MOST_BOUND_LISTS, ALL_BOUND_LISTS = 64, 2**20  # of watches: for one view, and about how many for all
SPARE_ENTRIES, SPARE_CLAUSES = 2**14, 2**12
LONGEST_TRAIL = 2**25  # beyond its margin
HELPER_WEIGHT = 0.01  # helpers follow from the other variables, so they wait unless they keep failing


def _zeros(length: int) -> Ints:
    return np.zeros(length, np.int64)


def _filled(group: type[T], length: int, **given: Any) -> T:
    """Each field that is not given is an array of so many zeros."""
    return cast(T, cast(Any, group)(**{name: _zeros(length) for name in group._fields} | given))


def _ring(items: int) -> Ints:
    """A queue whose length is a power of two, so that wrapping round is a mask."""
    return np.empty(1 << items.bit_length(), np.int64)


def _counters() -> Ints:
    counters = _zeros(arrays.COUNTERS)
    counters[arrays.LEAST_GAIN] = -INFINITY
    return counters


def copied(posting: Posting) -> Copied:
    variables = len(posting.domains)
    masks = [posting.mask(own, 0) if posting.is_searched(x) else 1 for x, own in enumerate(posting.domains)]
    bits, depth = np.fromiter(masks, np.uint64).view(np.int64), 64 * variables + 2
    levels = Levels(*np.empty((5, depth), np.int64))
    return Copied(_counters(), posting.origin, levels, bits, _zeros(variables), np.empty(depth * variables, np.int64))


def trailed(posting: Posting, network: Network) -> Trailed:
    variables, counters = len(posting.domains), _counters()
    domains = [own if posting.is_searched(x) else range(1) for x, own in enumerate(posting.domains)]
    low, high = ints(own[0] for own in domains), ints(own[-1] for own in domains)
    bound = _zeros(4 * variables)
    bound[AT_LEAST::4], bound[AT_MOST::4] = low, -high
    bits_at, bits, values = np.full(variables, NOWHERE), list[int](), _zeros(variables)
    words_of: dict[Any, list[int]] = {}
    for x in sorted(filter(posting.is_searched, posting.with_bits)):
        words = posting.words_of([x])
        if domains[x] not in words_of:
            words_of[domains[x]] = signed_words(posting.mask(domains[x], words[0]), len(words))
        bits_at[x], values[x] = len(bits) - words[0], high[x] - low[x] + 1
        bits += words_of[domains[x]]
    scopes = np.diff(network.scope_start)
    margin = int(3 * values.sum() + 4 * variables + 8 * scopes.max(initial=0)) + 16
    entries = 2 * margin + 3 * len(posting.clauses) + SPARE_ENTRIES
    clauses = _clauses(low, high, values, entries)
    counters[[arrays.TRAIL_TOP, arrays.TRAIL_HEAD, arrays.CHANGED_TAIL]] = 1, 1, variables
    ring, ranked = _ring(variables), _ranked(posting, network)
    ring[:variables] = range(variables)
    return Trailed(
        counters=counters,
        origin=posting.origin,
        levels=_filled(Levels, entries),
        bound=bound,
        root_bound=bound.copy(),
        last_entry=_zeros(4 * variables),
        bits_at=bits_at,
        bits=ints(bits),
        removed_by=_zeros(64 * len(bits)),
        phase=np.where(network.slope > 0, high, low),
        changes=Changes(ring, np.full(variables, CHANGED | BOUND_MOVED), _zeros(ranked), _zeros(variables)),
        trail=_filled(Trail, entries, margin=margin),
        clauses=clauses,
        analysis=_analysis(network, values, entries),
        activity=_filled(Activity, clauses.lists + 1, score=np.zeros(clauses.lists), increment=np.ones(1)),
    )


def _clauses(low: Ints, high: Ints, values: Ints, entries: int) -> Clauses:
    """With none yet. Each key has a run of lists, and the first list of all belongs to no atom."""
    bits_for_lists = min(MOST_BOUND_LISTS, max(4, ALL_BOUND_LISTS // (1 + len(low)))).bit_length() - 1
    shift = np.maximum(0, np.frexp(high - low)[1] - bits_for_lists).astype(np.int64)
    first, lists = np.empty((2, len(low), 4), np.int64)
    first[:, AT_LEAST], first[:, AT_MOST] = low + 1 >> shift, 1 - high >> shift
    lists[:, AT_LEAST], lists[:, AT_MOST] = (high >> shift) + 1, (-low >> shift) + 1
    lists[:, :EQUALS] -= first[:, :EQUALS]
    first[:, EQUALS] = first[:, DIFFERS] = low
    lists[:, EQUALS] = lists[:, DIFFERS] = values
    ends = 1 + lists.cumsum()
    heads = int(ends[-1]) if len(ends) else 1
    return _filled(
        Clauses,
        SPARE_CLAUSES,
        key=_zeros(2 * entries),
        value=_zeros(2 * entries),
        watches=_zeros(heads + 2 * WATCH_SIZE * SPARE_CLAUSES),
        lists=heads,
        list_at=ends - lists.ravel() - first.ravel(),
        shift=shift,
    )


def _analysis(network: Network, values: Ints, entries: int) -> Analysis:
    """An explanation has a few atoms for each value in a scope, or those of a clause."""
    per_scope = np.diff(np.append(0, (2 * values[network.scope] + 8).cumsum())[network.scope_start])
    longest = int(per_scope.max(initial=0)) + 2 * len(network.tables.value) + len(network.numbers) + entries
    return _filled(Analysis, entries, key=_zeros(longest), value=_zeros(longest), pending=_zeros(2 * entries))


def _ranked(posting: Posting, network: Network) -> int:
    """How many variables are in the tournament. In a permutation each choice changes all the priorities."""
    permuted = sum(len(posting.propagators[number].scope) for number in posting.permutations)
    return len(posting.domains) if len(posting.domains) > max(TOURNAMENT_ABOVE, 4 * permuted) else 0


def new_state(posting: Posting, network: Network, counters: Ints, seed: int) -> State:
    variables, propagators, ranked = len(posting.domains), len(network.kind), _ranked(posting, network)
    cheap, dear = _ring(propagators), _ring(propagators)
    for is_dear, (ring, tail) in enumerate([(cheap, arrays.CHEAP_TAIL), (dear, arrays.DEAR_TAIL)]):
        own = np.flatnonzero(network.is_dear == is_dear)
        ring[: len(own)], counters[tail] = own, len(own)
    weights = np.full(variables, HELPER_WEIGHT)
    weights[: len(posting.model.variables)] = [HELPER_WEIGHT if x.helper else 1 for x in posting.model.variables]
    words = max(
        (posting.propagators[own].high - posting.propagators[own].low + 1 for own in posting.permutations), default=0
    )
    return _filled(
        State,
        _scratch(posting),
        random=ints([seed]),
        cheap=cheap,
        dear=dear,
        is_woken=np.ones(propagators, np.int64),
        entailed=_zeros(propagators),
        target=np.full(variables, NOWHERE),
        increment=np.ones(1),
        variable_weight=weights,
        value_weight=np.ones(64 * words * len(posting.permutations)),
        tournament=np.zeros(2 << ranked.bit_length() if ranked else 0),
    )


def _scratch(posting: Posting) -> int:
    needs = [64, *(len(own.partners) for own in posting.matrices)]
    for each in posting.propagators:
        if each.kind >= arrays.ELEMENT:
            by_kind = {arrays.TABLE: each.low, arrays.PIGEONHOLE: each.high - each.low, arrays.CARDINALITY: each.high}
            needs += 2 * len(each.scope), by_kind.get(each.kind, 0)
            if each.kind == arrays.ELEMENT and each.scope[0] in posting.with_bits:
                needs.append(len(posting.words_of(each.scope[:1])))
    return max(needs) + 2


def with_room(domains: Trailed, more_clauses: int = 0, more_atoms: int = 0) -> Trailed:
    """The same, with longer arrays wherever `has_room` finds them short."""
    counters, clauses = domains.counters, domains.clauses
    count = int(counters[arrays.CLAUSES]) + more_clauses
    entries = int(counters[arrays.TRAIL_TOP]) + domains.trail.margin + 3 * count
    if counters[arrays.TRAIL_TOP] > domains.trail.margin + LONGEST_TRAIL:
        raise Unsupported("the backtracker's bounds creep up on each other here, a step at a time; use cpsat")
    if entries >= len(domains.trail.key):
        more, top = entries + SPARE_ENTRIES, int(counters[arrays.TRAIL_TOP])
        analysis = _longer(domains.analysis, more, 0)._replace(pending=_zeros(2 * (len(domains.trail.key) + more)))
        levels, trail = _longer(domains.levels, more, top + 1), _longer(domains.trail, more, top)
        domains = domains._replace(levels=levels, trail=trail, analysis=analysis)
    if count + 1 >= len(clauses.size):
        clauses = _longer(clauses, count, None, "start", "size", "resume_at", "glue", "used_at")
        clauses = _longer(clauses, 2 * WATCH_SIZE * count, None, "watches")
    if (atoms := int(clauses.start[counters[arrays.CLAUSES]]) + more_atoms + entries) >= len(clauses.key):
        clauses = _longer(clauses, atoms, int(clauses.start[counters[arrays.CLAUSES]]), "key", "value")
    return domains._replace(clauses=clauses)


def _longer(group: T, more: int, used: int | None, *names: str) -> T:
    """With the named arrays, or all, longer by so much. Only what is used is copied."""
    changes: dict[str, Any] = {}
    for name in names or group._fields:
        if isinstance(old := getattr(group, name), np.ndarray):
            changes[name] = _zeros(len(old) + more)
            changes[name][: len(old[:used])] = old[:used]
    return group._replace(**changes)
