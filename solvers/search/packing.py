"""Lays a Posting out as the Network that the kernel reads."""

from collections.abc import Iterable, Sequence, Sized
from itertools import accumulate, chain

import numpy as np

from seatwise.solvers.jit.bitops import Ints, to_words
from seatwise.solvers.search import arrays
from seatwise.solvers.search.arrays import CHANGED, FAR, FIXED, NONE, Arcs, Cliques, Network, Tables
from seatwise.solvers.search.atoms import OPPOSITE, is_bound, kind_of, negation, sign_of, variable_of
from seatwise.solvers.search.posting import Posting
from seatwise.solvers.search.posting.store import Propagator

DENSE_CLIQUE = 8  # members; a smaller clique is quicker to go through than all the variables are
LONGEST_CHEAP = 20  # variables
_NEED_A_TRAIL = {arrays.PRODUCT, arrays.PAIR_COST, arrays.CUMULATIVE}


def ints(items: Iterable[int]) -> Ints:
    return np.fromiter(items, np.int64)


def starts(lists: Iterable[Sized]) -> Ints:
    return np.fromiter(accumulate(map(len, lists), initial=0), np.int64)


def flat(lists: Iterable[Iterable[int]]) -> Ints:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def is_small(posting: Posting) -> bool:
    """Whether its domains can be `Copied`."""
    if len(posting.domains) > 64 or any(each.kind in _NEED_A_TRAIL for each in posting.propagators):
        return False
    domains = (domain for x, domain in enumerate(posting.domains) if posting.is_searched(x))
    return all(posting.origin <= domain[0] and domain[-1] < posting.origin + 64 for domain in domains)


def pack(posting: Posting, order: Sequence[int], small: bool) -> Network:
    numbers = list(posting.numbers)
    propagators = [*posting.propagators, *(_scanned(posting, numbers) if small else ())]
    watchers = _watchers(len(posting.domains), propagators)
    kinds, scopes, weights, lows, highs, payloads, guards, *_ = (
        zip(*propagators, strict=True) if propagators else [()] * 9
    )
    cardinalities = [number for number, kind in enumerate(kinds) if kind == arrays.CARDINALITY]
    # Variables that differ in weight are better packed first fit, which leaves fewer useless gaps.
    fills_evenly = [max(weights[number]) for number in cardinalities] == [1]
    slope = np.zeros(len(posting.domains), np.int64)
    for view in (*(cost ^ OPPOSITE for cost in posting.costs), *([] if posting.gain == NONE else [posting.gain])):
        slope[variable_of(view)] = sign_of(view)
    return Network(
        arcs=_arcs(posting),
        cliques=_cliques(posting, small),
        tables=Tables(
            entry_start=starts(column.values for column in posting.columns),
            value=flat(column.values for column in posting.columns),
            part_start=ints(accumulate(chain.from_iterable(column.parts for column in posting.columns), initial=0)),
            block=flat(column.blocks for column in posting.columns),
            rows=flat(column.rows for column in posting.columns),
        ),
        sets=ints(posting.sets),
        watcher_start=starts(watchers),
        watcher=flat(watchers),
        wakes_on=flat(map(dict.values, watchers)),
        kind=ints(kinds),
        is_dear=ints(each.kind >= arrays.TABLE or len(each.scope) > LONGEST_CHEAP for each in propagators),
        low=ints(lows),
        high=ints(highs),
        payload=ints(payloads),
        guard_key=ints(key for key, _ in guards),
        guard_value=ints(value for _, value in guards),
        scope_start=starts(scopes),
        scope=flat(scopes),
        weight=flat(weights),
        numbers=ints(numbers),
        order=ints(order),
        permutations=ints(posting.permutations),
        evenly_filled=cardinalities[0] if fills_evenly else NONE,
        gain=posting.gain,
        slope=slope,
    )


def _scanned(posting: Posting, numbers: list[int]) -> Iterable[Propagator]:
    """The clauses as propagators, for domains that have no trail to watch."""
    for clause in posting.clauses:
        scope, atoms = [variable_of(key) for key, _ in clause], [negation(*atom) for atom in clause]
        events = [_event_of(key) for key, _ in atoms]
        yield Propagator(arrays.SCANNED_CLAUSE, scope, scope, len(clause), payload=len(numbers), wakes_on=events)
        numbers += chain.from_iterable(atoms)


def _event_of(key: int) -> int:
    """Which can make an atom true."""
    return 1 << kind_of(key) if is_bound(key) else (FIXED, CHANGED)[key & 1]


def _watchers(variables: int, propagators: Sequence[Propagator]) -> list[dict[int, int]]:
    """By variable, the events on which each of its propagators is woken."""
    found: list[dict[int, int]] = [{} for _ in range(variables)]
    for number, each in enumerate(propagators):
        if isinstance(each.wakes_on, int):
            for x in (*each.scope, *each.also_watches):
                found[x][number] = each.wakes_on
        else:
            for x, event in zip(each.scope, each.wakes_on, strict=True):
                found[x][number] = found[x].get(number, 0) | event
        if (key := each.guard[0]) != NONE:
            found[variable_of(key)][number] = found[variable_of(key)].get(number, 0) | _event_of(key)
    return found


def _arcs(posting: Posting) -> Arcs:
    by_source = [posting.arcs.get(x, {}) for x in range(len(posting.domains))]
    used, targets = flat(by_source), [own for groups in by_source for own in groups.values()]
    supports = [to_words(own.partners, (len(own.partners) + 63) // 64) for own in posting.matrices]
    unions = list(map(_unions, supports))
    return Arcs(
        group_start=starts(by_source),
        source=ints(x for x, groups in enumerate(by_source) for _ in groups),
        first_word=ints(own.first_word for own in posting.matrices)[used],
        words=ints(own.shape[1] for own in supports)[used],
        supports_at=ints(accumulate((own.size for own in supports), initial=0))[used],
        unions_at=starts(unions)[used],
        target_start=starts(targets),
        target=flat(targets),
        supports=np.concatenate([ints(()), *(own.ravel() for own in supports)]),
        unions=np.concatenate([ints(()), *unions]),
    )


def _unions(supports: Ints) -> Ints:
    """For each run of eight values, the union of the supports of each of its subsets."""
    if supports.shape[1] > 1:
        return ints(())
    runs = np.append(supports, np.zeros(-len(supports) % 8, np.int64)).reshape(-1, 1, 8)
    unions: Ints = np.bitwise_or.reduce(runs & _SUBSETS, axis=2).ravel()
    return unions


_SUBSETS = -(np.arange(256)[:, None] >> np.arange(8) & 1)  # by subset and member: all bits, or none


def _cliques(posting: Posting, small: bool) -> Cliques:
    memberships: list[list[tuple[int, int, int]]] = [[] for _ in posting.domains]
    dense_at, dense = [], list[int]()
    for number, clique in enumerate(posting.cliques):
        for x, offset, exempt in zip(*clique, strict=True):
            memberships[x].append((number, offset, exempt))
        is_dense = small and len(clique.members) >= min(DENSE_CLIQUE, len(posting.domains))
        dense_at.append(len(dense) if is_dense else NONE)
        if is_dense:
            offsets = dict(zip(clique.members, clique.offsets, strict=True))
            dense += (offsets.get(x, FAR) for x in range(len(posting.domains)))
    in_cliques, own_offset, exempt_at = flat(chain.from_iterable(memberships)).reshape(-1, 3).T.copy()
    return Cliques(
        membership_start=starts(memberships),
        clique=in_cliques,
        own_offset=own_offset,
        exempt=exempt_at,
        member_start=starts(clique.members for clique in posting.cliques),
        member=flat(clique.members for clique in posting.cliques),
        offset=flat(clique.offsets for clique in posting.cliques),
        dense_at=ints(dense_at),
        dense_offset=ints(dense),
    )
