"""The most that a few units can earn at small tables, by listing every company that could share one.

A whole company is judged at once, so `near` and `quota` count too. At equal tables the bound is the optimum.
"""

import math

import numpy as np

from seatwise.solvers.bounds.form import Floats, Ints
from seatwise.solvers.bounds.kernels.subsets import add_table
from seatwise.solvers.bounds.relaxation import Relation, Relaxation
from seatwise.solvers.bounds.tables import Tables
from seatwise.solvers.lowering.patterns import GroupCount, NeighbourCount

MOST_UNITS = 20
MOST_COMPANIES = 25_000
MOST_STEPS = 40_000_000  # some hundredths of a second


def company_bound(relaxation: Relaxation, relation: Relation, tables: Tables, heads: Floats) -> int | None:
    """`heads` is by unit and head. None if there are too many ways to try, or none."""
    units = len(tables.size)
    if units > MOST_UNITS or (companies := _companies(tables)) is None:
        return None
    members = (companies[:, None] >> np.arange(units) & 1).astype(float)
    points = (members @ tables.points * members).sum(1) / 2 - _lost(relaxation, relation, members @ heads)
    first = members.argmax(1)
    order = first.argsort()[np.isfinite(points[first.argsort()])]
    start = np.searchsorted(first[order], np.arange(units + 1))
    earned, best, steps = np.full(1 << units, -math.inf), -math.inf, MOST_STEPS
    earned[0] = 0
    for _ in tables.capacity[:units]:
        before, earned = earned, np.full(len(earned), -math.inf)
        if (steps := add_table(before, earned, start, companies[order], points[order], steps)) < 0:
            return None
        best = max(best, earned[-1])
    return int(best) if best > -math.inf else None


def _companies(tables: Tables) -> Ints | None:
    """As masks: the sets of units that may meet, that fit a table, and that leave seats enough for the others."""
    companies, load = np.zeros(1, np.int64), np.zeros(1)
    for unit, size in enumerate(tables.size):
        strangers = int(~tables.may_meet[unit] @ (1 << np.arange(len(tables.size))))
        joins = (companies & strangers == 0) & (load + size <= max(tables.capacity))
        companies, load = np.append(companies, companies[joins] | 1 << unit), np.append(load, load[joins] + size)
        if len(companies) > MOST_COMPANIES:
            return None
    return np.asarray(companies[load >= max(1, tables.least_load)])


def _lost(relaxation: Relaxation, relation: Relation, present: Floats) -> Floats:
    """By company, the points that it loses by rules about its table alone: infinitely many if it breaks a hard one."""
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
