"""Adding clauses and forgetting them. That is seldom done, and only at the root, so it is left to NumPy."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from seatwise.models.common.bits import members
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.search.allocation import with_room
from seatwise.solvers.search.arrays import ATTACHED, CLAUSES, NOWHERE, Trailed
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, EQUALS, key_of, negation
from seatwise.solvers.search.packing import flat

Nogood = Sequence[Sequence[int]]  # a clause as it is kept: atoms that may not all hold

FOR_EVER = 0  # the glue of a clause that is never forgotten
KEPT_GLUE = 2  # nor is one that spanned so few levels


def add(domains: Trailed, nogoods: Sequence[Nogood], glue: int) -> Trailed:
    """The kernel attaches them. The arrays may have had to grow."""
    keys, values = flat(atom for nogood in nogoods for atom in nogood).reshape(-1, 2).T
    domains = with_room(domains, len(nogoods), len(keys))
    clauses, first = domains.clauses, domains.counters[CLAUSES]
    last, start, sizes = first + len(nogoods), int(clauses.start[first]), list(map(len, nogoods))
    clauses.start[first : last + 1] = list(accumulate(sizes, initial=start))
    clauses.size[first:last], clauses.glue[first:last] = sizes, glue
    clauses.key[start : start + len(keys)], clauses.value[start : start + len(keys)] = keys, values
    domains.counters[CLAUSES] = last
    return domains


def short_ones(domains: Trailed, first: int, longest: int) -> list[Nogood]:
    """Of those from this number on."""
    clauses = domains.clauses
    sizes = clauses.size[first : domains.counters[CLAUSES]]
    return _nogoods(domains, first + np.flatnonzero((sizes > 0) & (sizes <= longest)))


def all_known(old: Trailed, new: Trailed) -> list[Nogood]:
    """The clauses that are never forgotten, and one for each bound or value that the old root has and the new lacks."""
    glue, sizes = old.clauses.glue[: old.counters[CLAUSES]], old.clauses.size[: old.counters[CLAUSES]]
    raised = np.flatnonzero(old.root_bound > new.root_bound[: len(old.root_bound)]).tolist()
    known: list[Nogood] = [[negation(view, int(old.root_bound[view]))] for view in raised]
    for x in np.flatnonzero(old.bits_at != NOWHERE).tolist():
        ranks = old.root_bound[key_of(x, AT_LEAST)] - old.origin, -old.root_bound[key_of(x, AT_MOST)] - old.origin
        for w in range(ranks[0] >> 6, (ranks[1] >> 6) + 1):
            lost = int(new.bits[new.bits_at[x] + w] & ~old.bits[old.bits_at[x] + w]) % 2**64
            known += ([(key_of(x, EQUALS), old.origin + 64 * w + bit)] for bit in members(lost))
    return known + _nogoods(old, np.flatnonzero((sizes > 0) & (glue <= KEPT_GLUE)))


def _nogoods(domains: Trailed, chosen: Ints) -> list[Nogood]:
    clauses = domains.clauses
    runs = map(slice, clauses.start[chosen].tolist(), (clauses.start[chosen] + clauses.size[chosen]).tolist())
    return [list(zip(clauses.key[run].tolist(), clauses.value[run].tolist(), strict=True)) for run in runs]


def recent_glue(domains: Trailed, number: int) -> float:
    """The mean of the last so many clauses. The lower it is, the sooner a search tends to end."""
    recent = domains.clauses.glue[: domains.counters[CLAUSES]][-number:]
    return float(recent.sum() / max(1, len(recent)))


def forgettable(domains: Trailed) -> int:
    return int(np.count_nonzero(domains.clauses.glue[: domains.counters[CLAUSES]] > KEPT_GLUE))


def forget_half(domains: Trailed) -> None:
    """Those go that have been idle longest for their glue. The kernel attaches the rest anew."""
    clauses, count = domains.clauses, domains.counters[CLAUSES]
    glue, used_at, is_kept = clauses.glue[:count], clauses.used_at[:count], clauses.size[:count] > 0
    candidates = np.flatnonzero(is_kept & (glue > KEPT_GLUE))
    idleness = (used_at.max(initial=0) + 1 - used_at[candidates]) * glue[candidates]
    is_kept[candidates[idleness.argsort()[len(candidates) // 2 :]]] = False
    kept = np.flatnonzero(is_kept)
    sizes = clauses.size[kept]
    start = np.append(0, sizes.cumsum())
    atoms = np.arange(start[-1]) + np.repeat(clauses.start[kept] - start[:-1], sizes)
    clauses.key[: len(atoms)], clauses.value[: len(atoms)] = clauses.key[atoms], clauses.value[atoms]
    for by_clause in (clauses.size, clauses.glue, clauses.used_at):
        by_clause[: len(kept)] = by_clause[kept]
    clauses.start[: len(start)], clauses.watches[: clauses.lists] = start, 0
    domains.counters[CLAUSES], domains.counters[ATTACHED] = len(kept), 0
