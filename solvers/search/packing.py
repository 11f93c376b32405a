"""Lays a Posting out as the kernel's arrays."""

from collections.abc import Iterable, Sequence, Sized
from functools import cache
from itertools import accumulate, chain

import numpy as np

from seatwise.models.core import Costs, Model, Objective
from seatwise.solvers.jit.bitops import Ints, to_words
from seatwise.solvers.runtime.answers import Unsupported
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.search.arrays import (
    CARDINALITY,
    COMPACT_TABLE,
    COUNTERS,
    FAR,
    INFINITY,
    NONE,
    PIGEONHOLE,
    REGULAR,
    TABLE,
    VALUE_LOST,
    Details,
    Domains,
    Network,
    State,
)
from seatwise.solvers.search.posting import Posting, post

MOST_WORDS = 400_000_000  # in any one array
NOGOODS, NOGOOD_LITERALS = 200, 1 << 17
SPLIT_ABOVE = 64  # values; a larger domain is halved, if only arithmetic reads it
TOURNAMENT_ABOVE = 128  # variables; fewer are quicker to look through at each choice


def _ints(items: Iterable[int]) -> Ints:
    return np.fromiter(items, np.int64)


def _starts(lists: Iterable[Sized]) -> Ints:
    return np.fromiter(accumulate(map(len, lists), initial=0), np.int64)


def _flat(lists: Iterable[Iterable[int]]) -> Ints:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def flat_sets(masks: Sequence[int], words: int) -> Ints:
    """Python bit masks, one after another."""
    return np.fromiter(masks, np.uint64).view(np.int64) if words == 1 else to_words(masks, words).ravel()


def _checked_size(words: int) -> int:
    if words > MOST_WORDS:
        raise Unsupported("this model has too many variables and values for the backtracker's bitsets; use cpsat")
    return words


def _ring(items: int) -> Ints:
    """A queue whose length is a power of two, so that wrapping round is a mask."""
    return np.empty(1 << items.bit_length(), np.int64)


def pack(posting: Posting, order: Sequence[int], optimise: bool) -> tuple[Network, Details]:
    index, propagators = posting.index, posting.propagators
    groups = [targets for arcs in posting.arcs for targets in arcs.values()]
    padding = [0] * (-len(index.values) % 8 if index.words == 1 else 0)
    stride = (len(index.values) + len(padding)) * index.words
    _checked_size(len(posting.relations) * stride)
    memberships = _memberships(posting)
    in_cliques, offsets, exempt = tuple(zip(*chain.from_iterable(memberships), strict=True)) or ((), (), ())
    outsiders = dict.fromkeys(range(len(posting.domains)), FAR) if posting.is_small else {}
    cliques = [outsiders | dict(zip(c.members, c.offsets, strict=True)) for c in posting.cliques]
    watchers = _watchers(posting)
    scopes = [each.scope for each in propagators]
    network = Network(
        values=_ints(index.values),
        order=_ints(order),
        split_above=_split_above(posting),
        sets=flat_sets(list(posting.sets), index.words),
        group_start=_starts(posting.arcs),
        group_supports=_ints([relation * stride for arcs in posting.arcs for relation in arcs]),
        arc_start=_starts(groups),
        arc_target=_flat(groups),
        supports=flat_sets([mask for masks in posting.relations for mask in (*masks, *padding)], index.words),
        membership_start=_starts(memberships),
        membership_clique=_ints(in_cliques),
        membership_offset=_ints(offsets),
        clique_start=_starts(cliques),
        clique_member=_flat(cliques),
        clique_offset=_flat(map(dict.values, cliques)),
        watcher_start=_starts(watchers),
        watcher=_flat(watchers),
        scope_start=_starts(scopes),
        scope=_flat(scopes),
        kind=_ints([each.kind for each in propagators]),
        permutations=_ints(posting.permutations),
    )
    if optimise or posting.sets or any(each.kind != PIGEONHOLE for each in propagators):
        return network, _details(posting, _ints(exempt), optimise)
    return network, _empty_details()


def _split_above(posting: Posting) -> Ints:
    """Halving tells nothing to a constraint that reasons on single values."""
    sizes = np.full(len(posting.domains), SPLIT_ABOVE)
    if len(posting.index.values) > SPLIT_ABOVE:
        by_value = [each.scope for each in posting.propagators if each.kind < VALUE_LOST]
        by_value += [clique.members for clique in posting.cliques]
        sizes[_flat([*by_value, [x for x, arcs in enumerate(posting.arcs) if arcs]])] = INFINITY
    return sizes


def _memberships(posting: Posting) -> list[list[tuple[int, int, int]]]:
    found: list[list[tuple[int, int, int]]] = [[] for _ in posting.domains]
    for number, clique in enumerate(posting.cliques):
        for x, offset, exempt in zip(*clique, strict=True):
            found[x].append((number, offset, exempt))
    return found


def _watchers(posting: Posting) -> list[list[int]]:
    found: list[list[int]] = [[] for _ in posting.domains]
    for number, each in enumerate(posting.propagators):
        for x in (*each.scope, *each.also_watches, *([] if each.total == NONE else [each.total])):
            found[x].append(number)
    return found


@cache
def _empty_details() -> Details:
    """With no propagator or objective to use its scratch space, it can be shared."""
    return _details(post(Model.model_construct(), Run()), _ints(()), optimise=False)


def _details(posting: Posting, exempt: Ints, optimise: bool) -> Details:
    propagators, values = posting.propagators, len(posting.index.values)
    gain = posting.model.gain if optimise else None
    slope, scored, base_gain, pairs, matrices = _objective(posting, gain or Objective.model_construct())
    score_position = np.full(len(posting.domains), NONE)
    score_position[scored] = range(len(scored))
    layers = max(((len(each.scope) + 1) * each.low for each in propagators if each.kind == REGULAR), default=0)
    entries = [row for matrix in matrices for row in matrix]
    row_start = _starts(entries)
    entry_rank, entry_cost = _flat(chain.from_iterable(entries)).reshape(-1, 2).T.copy()
    longest = max((len(each.scope) for each in propagators), default=0)
    return Details(
        weight=_flat(each.weights for each in propagators),
        low=_ints(each.low for each in propagators),
        high=_ints(each.high for each in propagators),
        total=_ints(each.total for each in propagators),
        guard=_ints(each.guard for each in propagators),
        value_set=_ints(each.value_set for each in propagators),
        payload=_ints(each.payload for each in propagators),
        numbers=_ints(posting.numbers),
        exempt=exempt,
        fill_evenly=[max(each.weights) for each in propagators if each.kind == CARDINALITY] == [1],
        optimising=gain is not None and bool(gain.variables or gain.tables),
        slope=slope,
        summed=np.flatnonzero(slope),
        score_position=score_position,
        scored=_ints(scored),
        base_gain=base_gain,
        pair=_flat(pairs).reshape(-1, 4),
        entry_start=row_start[values * np.arange(len(matrices))[:, None] + np.arange(values + 1)],
        entry_rank=entry_rank,
        entry_cost=entry_cost,
        gain=np.empty_like(base_gain),
        per_value=np.empty((2, values), np.int64),
        per_position=np.empty((3, 2 * longest + 2), np.int64),
        reached=np.empty(_checked_size(layers), np.int64),
    )


Matrix = list[list[tuple[int, int]]]  # by the first rank: the second rank and the cost


def _objective(posting: Posting, objective: Objective) -> tuple[Ints, list[int], Ints, list[list[int]], list[Matrix]]:
    """Each variable's slope; the variables of cost tables, their own gains, the binary tables and their matrices."""
    model, index = posting.model, posting.index
    tables = [table for table in objective.tables if table.weight]
    place = {name: i for i, name in enumerate(dict.fromkeys(x.name for table in tables for x in table.variables))}
    gain = np.zeros(_checked_size(len(place) * len(index.values)), np.int64).reshape(-1, len(index.values))
    slope = np.zeros(len(posting.domains), np.int64)
    for x, coefficient in zip(objective.variables, objective.coefficients, strict=True):
        if x.name in place:
            gain[place[x.name], _ints(index.of(value) or 0 for value in x.domain)] += coefficient * _ints(x.domain)
        else:
            slope[model.position[x.name]] += coefficient
    pairs: list[list[int]] = []
    matrices: list[Matrix] = []
    matrix_of: dict[int, int] = {}
    for table in tables:
        one, other = place[table.variables[0].name], place[table.variables[-1].name]
        if one == other:
            for row, cost in table.costs.items():
                if row[0] == row[-1] and (rank := index.of(row[0])) is not None:
                    gain[one, rank] += table.weight * cost
            continue
        if id(table.costs) not in matrix_of:
            matrix_of[id(table.costs)] = len(matrices)
            matrices.append(_matrix(posting, table.costs))
        pairs.append([one, other, table.weight, matrix_of[id(table.costs)]])
    return slope, [model.position[name] for name in place], gain, pairs, matrices


def _matrix(posting: Posting, costs: Costs) -> Matrix:
    matrix: Matrix = [[] for _ in posting.index.values]
    for row, cost in costs.items():
        first, second = map(posting.index.of, row)
        if first is not None and second is not None:
            matrix[first].append((second, cost))
    return matrix


def allocate(posting: Posting, network: Network) -> tuple[Domains, State]:
    """Room for a search. Arrays that may grow long are left untouched, so only the used part takes memory."""
    variables, words, propagators = len(posting.domains), posting.index.words, len(posting.propagators)
    _checked_size(variables * words)
    # Each entry of the trail or the path takes away at least one value.
    removals = _checked_size(sum(map(int.bit_count, posting.domains)) + 2)
    # Each choice fixes a variable or halves its span.
    depth = variables if posting.is_small else min(removals, variables * (1 + len(posting.index.values).bit_length()))
    widest_table = max((len(p.scope) for p in posting.propagators if p.kind in (TABLE, COMPACT_TABLE)), default=0)
    # In a permutation each choice changes all the priorities.
    permuted = sum(len(posting.propagators[number].scope) for number in posting.permutations)
    ranked = variables if variables > max(TOURNAMENT_ABOVE, 4 * permuted) else 0
    seen, sizes, low, high, event, stale, is_stale, incumbent = np.empty((8, variables), np.int64)
    domains = Domains(
        layout=(0,) if posting.is_small else np.empty(words + 1, np.int64),
        seen=seen,
        bits=np.empty(variables * words, np.int64),
        sizes=sizes,
        low=low,
        high=high,
        counters=np.zeros(COUNTERS, np.int64),
        trail_cell=np.empty(removals, np.int64),
        trail_word=np.empty(variables**2 if posting.is_small else removals, np.int64),
        changed=_ring(variables),
        event=event,
        stale=stale[:ranked],
        is_stale=is_stale,
    )
    state = State(
        random=np.empty(1, np.int64),
        scratch=np.empty(max(2, widest_table) * words, np.int64),
        byte_supports=np.empty(_checked_size(32 * len(network.supports)) if words == 1 else 0, np.int64),
        woken=_ring(propagators),
        is_woken=np.empty(propagators, np.int64),
        entailed=np.empty(propagators, np.int64),
        path=np.empty(removals, np.int64),
        level_trail=np.empty(depth, np.int64),
        level_entailed=np.empty(depth, np.int64),
        level_path=np.empty(depth, np.int64),
        increment=np.empty(1),
        variable_weight=np.empty(variables),
        value_weight=np.empty(len(posting.permutations) * len(posting.index.values)),
        tournament=np.empty(2 << ranked.bit_length() if ranked else 0),
        incumbent=incumbent,
        nogood_start=np.zeros(NOGOODS + 1, np.int64),
        nogood_literal=np.empty(min(NOGOOD_LITERALS, NOGOODS * removals), np.int64),
    )
    return domains, state
