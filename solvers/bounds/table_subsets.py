"""The most that a few units can earn at small tables, by listing every subset of them that could share one.

A whole subset is judged at once, so `near` and `quota` count too. At equal tables the bound is the optimum.
"""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from seatwise.solvers.bounds.form import Floats, Ints
from seatwise.solvers.bounds.kernels.subsets import add_table
from seatwise.solvers.bounds.relaxation import Relation, Relaxation
from seatwise.solvers.bounds.tables import Tables, table_bounds
from seatwise.solvers.lowering.patterns import GroupCount, NeighbourCount

MOST_UNITS = 20
MOST_SUBSETS = 25_000
MOST_STEPS = 40_000_000  # some hundredths of a second


def of_small_tables(relaxation: Relaxation, relation: Relation, seat_of: Ints) -> Iterator[int] | None:
    """It takes every table to be the largest, so at unequal ones the semidefinite bound may be lower."""
    tables = Tables.of(relaxation, relation)
    if tables is None or (bound := _best_partition(relaxation, relation, tables)) is None:
        return None
    return chain([bound], table_bounds(tables)) if min(tables.capacity) < max(tables.capacity) else iter([bound])


def _best_partition(relaxation: Relaxation, relation: Relation, tables: Tables) -> int | None:
    """None if there are too many ways to try, or none."""
    units = len(tables.size)
    if units > MOST_UNITS or (subsets := _subsets(tables)) is None:
        return None
    members = (subsets[:, None] >> np.arange(units) & 1).astype(float)
    points = (members @ tables.points * members).sum(1) / 2 - _lost(relaxation, relation, members @ tables.heads)
    first = members.argmax(1)
    order = first.argsort()[np.isfinite(points[first.argsort()])]
    start = np.searchsorted(first[order], np.arange(units + 1))
    earned, best, steps = np.full(1 << units, -math.inf), -math.inf, MOST_STEPS
    earned[0] = 0
    for _ in tables.capacity[:units]:
        before, earned = earned, np.full(len(earned), -math.inf)
        if (steps := add_table(before, earned, start, subsets[order], points[order], steps)) < 0:
            return None
        best = max(best, earned[-1])
    return int(best) if best > -math.inf else None


def _subsets(tables: Tables) -> Ints | None:
    """As masks: the sets of units that may meet, that fit a table, and that leave seats enough for the others."""
    subsets, load = np.zeros(1, np.int64), np.zeros(1)
    for unit, size in enumerate(tables.size):
        strangers = int(~tables.may_meet[unit] @ (1 << np.arange(len(tables.size))))
        joins = (subsets & strangers == 0) & (load + size <= max(tables.capacity))
        subsets, load = np.append(subsets, subsets[joins] | 1 << unit), np.append(load, load[joins] + size)
        if len(subsets) > MOST_SUBSETS:
            return None
    return np.asarray(subsets[load >= max(1, tables.least_load)])


def _lost(relaxation: Relaxation, relation: Relation, present: Floats) -> Floats:
    """By subset, the points that it loses by rules about its table alone: infinitely many if it breaks a hard one."""
    lost, groups = np.zeros(len(present)), {mask | 1 << seat for seat, mask in enumerate(relation)}
    for pattern in relaxation.left_out:
        if type(pattern) is NeighbourCount and tuple(pattern.related(relaxation.room)) == relation:
            who, others = relaxation.heads_in([pattern.who, pattern.others])
            counted = (present @ others)[:, None] - others[who]
            faults = (present[:, who] * ((counted < pattern.least) | (counted > pattern.most))).sum(1)
            lost += faults * pattern.weight if pattern.weight else np.where(faults, math.inf, 0)
        elif type(pattern) is GroupCount and not pattern.weight and set(pattern.groups.values()) == groups:
            held = present @ relaxation.heads_in([pattern.who])[0]
            lost[((held < pattern.least) | (held > pattern.most)) & ((held > 0) | (not pattern.or_empty))] = math.inf
    return lost
