"""The most that sharing tables can earn: a semidefinite relaxation, solved by the alternating direction method.

Let X say which units share one of k tables. Each row of X is a table's worth of units, and X - 1/k is positive
semidefinite, which rules out "a is with b, and b with c, but a is not with c". The method looks for an X that is
both. Its multipliers give a bound at every step, however far it is from converging.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seatwise.solvers.bounds.form import Flags, Floats, Ints, indicator
from seatwise.solvers.bounds.relaxation import Relation, Relaxation
from seatwise.solvers.bounds.rounding import whole

PERIOD = 10  # steps between bounds
MOST_PERIODS = 150
PATIENCE, PROGRESS = 8, 5e-4  # it ends when so many periods have gained less than this share
OVERSHOOT = 1.6
BISECTIONS = 14


class Tables(NamedTuple):
    points: Floats  # by unit and unit; the diagonal has twice what a unit earns within itself
    size: Floats  # heads, by unit
    may_meet: Flags  # false on the diagonal
    capacity: list[int]  # by table
    heads: Floats  # by unit and head, whether it is one of its own

    @classmethod
    def of(cls, relaxation: Relaxation, relation: Relation) -> "Tables | None":
        """None unless the relation is like 'at the same table'."""
        if (capacity := relaxation.priced([relation]).layers[0].tables()) is None:
            return None
        heads = indicator(relaxation.tablemates(relation), relaxation.heads)
        size = heads.sum(1)
        may_meet = (heads @ relaxation.barred[relation] @ heads.T == 0) & (size + size[:, None] <= capacity.max())
        np.fill_diagonal(may_meet, False)
        return cls(heads @ relaxation.points[relation] @ heads.T, size, may_meet, capacity.tolist(), heads)

    @property
    def least_load(self) -> int:
        """All the spare seats may be at the smallest table."""
        return min(self.capacity) - (sum(self.capacity) - int(self.size.sum()))


def of_tables(relaxation: Relaxation, relation: Relation, seat_of: Ints) -> Iterator[int] | None:
    tables = Tables.of(relaxation, relation)
    return None if tables is None else table_bounds(tables)


def table_bounds(tables: Tables) -> Iterator[int]:
    half, share = tables.points / 2, 1 / len(tables.capacity)
    open_pairs = half * tables.may_meet  # of which a few deep dislikes say nothing about the scale
    scale = float(np.linalg.norm(np.maximum(open_pairs, -open_pairs.max() or -np.inf))) / len(half) or 1.0
    stiffness, history = 4 * scale, [_bound(tables, np.zeros_like(half))]
    cone, multipliers = np.eye(len(half)), np.zeros_like(half)
    yield history[-1]
    for _ in range(MOST_PERIODS):
        for _ in range(PERIOD):
            rows, before = _nearest_rows(tables, cone + (half - multipliers) / stiffness), cone
            aim = OVERSHOOT * rows + (1 - OVERSHOOT) * cone + multipliers / stiffness
            values, vectors = np.linalg.eigh((aim + aim.T) / 2 - share)
            below = vectors * np.sqrt(np.maximum(-values, 0))
            # A skew matrix less a square: its product with any X - 1/k is at most 0.
            outside = (aim - aim.T) / 2 - below @ below.T
            cone, multipliers = aim - outside, stiffness * outside
            yield history[-1]
        history.append(min(history[-1], _bound(tables, multipliers)))
        yield history[-1]
        if len(history) > PATIENCE and history[-PATIENCE] - history[-1] <= PROGRESS * abs(history[-1]):
            return
        apart, moved = np.linalg.norm(rows - cone), np.linalg.norm(cone - before) * stiffness / scale
        stiffness *= 1.5 if apart > moved else 1 / 1.5 if 10 * apart < moved else 1


def _bound(tables: Tables, multipliers: Floats) -> int:
    """Each unit picks its own table's worth of others, as in a knapsack that may hold fractions."""
    worth, size = tables.points / 2 - multipliers, tables.size
    per_head = np.where(tables.may_meet, worth / size, -np.inf)
    order = (-per_head).argsort(1)
    per_head, heads = np.take_along_axis(per_head, order, 1), size[order]
    wanted = np.clip((heads * (per_head > 0)).sum(1), tables.least_load - size, max(tables.capacity) - size)
    taken = np.clip(wanted[:, None] - (heads.cumsum(1) - heads), 0, heads)
    earned = (np.where(np.isfinite(per_head), per_head, 0) * taken).sum() + worth.trace()
    magnitude = abs(tables.points).sum() + len(size) * abs(multipliers).sum()
    return whole(float(earned + multipliers.sum() / len(tables.capacity)), float(magnitude))


def _nearest_rows(tables: Tables, aim: Floats) -> Floats:
    """A row that is too full or too empty is shifted, by a price for each head that is found by bisection."""
    size, ceiling = tables.size, tables.may_meet.astype(float)
    rows = np.minimum(np.maximum(aim, 0), ceiling)
    load = rows @ size
    wanted = np.clip(load, tables.least_load - size, max(tables.capacity) - size)
    if (off := load != wanted).any():
        aim, ceiling, wanted = aim[off], ceiling[off], wanted[off]
        reach = np.where(load[off] > wanted, (aim * ceiling / size).max(1), ((aim - 1) * ceiling / size).min(1))
        price, reach = reach / 2, abs(reach) / 2
        for _ in range(BISECTIONS):
            shifted = np.minimum(np.maximum(aim - price[:, None] * size, 0), ceiling)
            reach /= 2
            price += reach * np.sign(shifted @ size - wanted)
        rows[off] = shifted
    np.fill_diagonal(rows, 1)
    return np.asarray(rows)
