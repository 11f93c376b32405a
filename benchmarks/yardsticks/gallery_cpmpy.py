"""The gallery in CPMpy: the same variables and constraints, each said as briefly as that language allows."""

from itertools import combinations
from typing import Any

import cpmpy as cp
import numpy as np


def all_interval(n: int) -> Any:
    note = cp.intvar(0, n - 1, shape=n)
    return cp.Model(cp.AllDifferent(note), cp.AllDifferent(abs(note[1:] - note[:-1])))


def golomb_ruler(n: int) -> Any:
    mark = cp.intvar(0, n * n - 1, shape=n)
    distances = [right - left for left, right in combinations(mark, 2)]
    rules = [mark[0] == 0, cp.IncreasingStrict(mark), cp.AllDifferent(distances)]
    return cp.Model(rules, distances[0] < distances[-1], minimize=mark[-1])


def job_shop(machine: Any, duration: Any) -> Any:
    start = cp.intvar(0, duration.sum() - 1, shape=duration.shape)
    end = start + duration
    one_at_a_time = [cp.NoOverlap(start[machine == m], duration[machine == m]) for m in np.unique(machine)]
    return cp.Model(end[:, :-1] <= start[:, 1:], one_at_a_time, minimize=cp.max(end[:, -1]))


def knights_tour(n: int) -> Any:
    squares = [divmod(square, n) for square in range(n * n)]
    moves = [[to for to, (r, c) in enumerate(squares) if abs((r - row) * (c - col)) == 2] for row, col in squares]
    after = cp.intvar(0, n * n - 1, shape=n * n)
    return cp.Model(cp.Circuit(after), list(map(cp.InDomain, after, moves)))


def langford(n: int) -> Any:
    first, second = place = cp.intvar(0, 2 * n - 1, shape=(2, n))
    return cp.Model(cp.AllDifferent(place), second - first - 1 == np.arange(1, n + 1))


def magic_series(n: int) -> Any:
    x = cp.intvar(0, n - 1, shape=n)
    implied = [x.sum() == n, (x * np.arange(n)).sum() == n]
    return cp.Model([cp.Count(x, i) == x[i] for i in range(n)], implied)


def magic_square(n: int) -> Any:
    x = cp.intvar(1, n * n, shape=(n, n))
    lines = [*x, *x.T, x.diagonal(), x[::-1].diagonal()]
    return cp.Model(cp.AllDifferent(x), [line.sum() == n * (n * n + 1) // 2 for line in lines])


def nonogram(rows: Any, columns: Any) -> Any:
    def has_runs(line: Any, runs: Any) -> Any:
        cells = [0] + [cell for run in runs for cell in [1] * run + [0]]
        moves = [(i, cell, i + 1) for i, cell in enumerate(cells[1:])]
        waits = [(i, 0, i) for i, cell in enumerate(cells) if not cell]
        return cp.Regular(line, moves + waits, 0, list(range(len(cells))[-2:]))

    x = cp.intvar(0, 1, shape=(len(rows), len(columns)))
    return cp.Model(list(map(has_runs, x, rows)), list(map(has_runs, x.T, columns)))


def peaceable_queens(n: int) -> Any:
    white, black = army = cp.boolvar(shape=(2, n, n))
    diagonals = [board.diagonal(k, 1, 2) for board in (army, army[:, ::-1]) for k in range(1 - n, n)]
    lines = [army[:, i] for i in range(n)] + [army[:, :, i] for i in range(n)] + diagonals
    peace = [~(cp.any(whites) & cp.any(blacks)) for whites, blacks in lines]
    return cp.Model(peace, white.sum() == black.sum(), maximize=white.sum())


def queens_domination(n: int) -> Any:
    queen = cp.boolvar(shape=(n, n))
    row, col = np.indices((n, n))
    in_line = [(row == r) | (col == c) | (abs(row - r) == abs(col - c)) for r, c in np.ndindex(n, n)]
    return cp.Model([cp.any(queen[squares]) for squares in in_line], minimize=queen.sum())


def social_golfers(groups: int, size: int, weeks: int) -> Any:
    group = cp.intvar(0, groups - 1, shape=(groups * size, weeks))
    full = [cp.Count(week, g) == size for week in group.T for g in range(groups)]
    meet_once = [(one == other).sum() <= 1 for one, other in combinations(group, 2)]
    first_week = [weekly[0] == golfer // size for golfer, weekly in enumerate(group)]
    return cp.Model(full, meet_once, first_week)


def travelling_salesman(distance: Any) -> Any:
    after = cp.intvar(0, len(distance) - 1, shape=len(distance))
    return cp.Model(cp.Circuit(after), minimize=cp.sum(map(cp.Element, distance, after)))
