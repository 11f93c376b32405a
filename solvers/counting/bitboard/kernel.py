"""The search: a stack of boards for each depth, extended a batch at a time without a branch.

A plain backtracker spends its time on mispredicted branches. Here every board of a batch takes its
next choice at once, and the boards that live on, parents and children, are packed onto their stacks.

Square (r, c) lies on rising diagonal r + c and on falling diagonal (n - 1 - r) + c, so shifting a mask
of diagonals right by r, or by n - 1 - r, gives the columns that it attacks in row r. The last diagonal is a
single square, so it can go unmarked. Past 17 queens the rest outgrow a word, and a second holds bits `HIGH` and up.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.counting.bitboard.lanes import (
    EVERY_LANE,
    LANES,
    Lanes,
    append_where,
    load,
    lowest,
    minimum,
    nonzero,
    or_else,
    spread,
    unless,
    where,
    without,
)
from seatwise.solvers.jit.bitops import Ints, popcount
from seatwise.solvers.jit.decorators import inlined, kernel

Words = NDArray[np.uint32]
WIDEST_IN_A_WORD = 17  # queens
HIGH = 31
BATCH = 512

# A stack is a run of words for each field of its boards. It is filled only while it holds less than a
# batch, and by at most a batch. The slack takes spoilt lanes, and keeps the runs off one cache set.
RUN = 2 * BATCH + 4 * LANES
CHOICES, FREE, RISING, FALLING, RISING_HIGH, FALLING_HIGH = range(0, 6 * RUN, RUN)
STACK = 6 * RUN

# A plan has a line for each depth: the columns that its row allows, and the row's shifts.
ALLOWED, RISE, FALL, RISE_HIGH, FALL_HIGH = range(5)


def plan_for(rows: Sequence[int], allowed: Sequence[int]) -> Words:
    last = len(allowed) - 1
    return np.array([(allowed[r], r, last - r, HIGH - r, HIGH - last + r) for r in rows], np.uint32)


def stacks_for(depths: int, choices: Ints, free: Ints, rising: Ints, falling: Ints) -> tuple[Words, Ints]:
    """Stacks with these boards, at most a batch, on the first; and their sizes."""
    stacks, sizes = np.empty(depths * STACK, np.uint32), np.zeros(depths, np.int64)
    fields = np.array([choices, free, rising, falling, rising >> HIGH, falling >> HIGH])
    stacks.reshape(-1, RUN)[: len(fields), : len(choices)] = fields  # cut to 32 bits
    sizes[0] = len(choices)
    return stacks, sizes


@inlined
def _safe(columns: Lanes, diagonals: tuple[Lanes, ...], row: Words, wide: bool) -> Lanes:
    """Those of the columns that a row of the plan allows, and that lie on no taken diagonal there."""
    rising, falling, rising_high, falling_high = diagonals
    attacked = rising >> row[RISE] | falling >> row[FALL]
    if wide:
        attacked = attacked | rising_high << row[RISE_HIGH] | falling_high << row[FALL_HIGH]
    return without(columns & row[ALLOWED], attacked)


@inlined
def _choices(free: Lanes, diagonals: tuple[Lanes, ...], rows: Words, wide: bool) -> Lanes:
    """The columns worth trying in the first of the remaining rows: none if any of them has no safe square."""
    least, reachable = free, spread(0)
    for later in range(1, len(rows)):
        columns = _safe(free, diagonals, rows[later], wide)
        least, reachable = minimum(least, columns), reachable | columns
    # Every column gets a queen, so one that no later row reaches is this row's, and two are too many.
    stranded = without(free, reachable)
    choices = _safe(or_else(stranded, free), diagonals, rows[0], wide)
    return where(unless(choices, stranded ^ lowest(stranded)), least)


@inlined
def _read(stacks: Words, at: int, wide: bool) -> tuple[Lanes, ...]:
    rising, falling = load(stacks, at + RISING), load(stacks, at + FALLING)
    if wide:
        return rising, falling, load(stacks, at + RISING_HIGH), load(stacks, at + FALLING_HIGH)
    return rising, falling, spread(0), spread(0)


@inlined
def _push(stacks: Words, top: int, choices: Lanes, free: Lanes, diagonals: tuple[Lanes, ...], wide: bool) -> int:
    """Put the boards that have choices on a stack, and return its new top."""
    alive = nonzero(choices)
    append_where(stacks, top + CHOICES, choices, alive)
    append_where(stacks, top + FREE, free, alive)
    append_where(stacks, top + RISING, diagonals[0], alive)
    append_where(stacks, top + FALLING, diagonals[1], alive)
    if wide:
        append_where(stacks, top + RISING_HIGH, diagonals[2], alive)
        append_where(stacks, top + FALLING_HIGH, diagonals[3], alive)
    return top + popcount(alive)


@inlined
def _extend(stacks: Words, sizes: Ints, plan: Words, depth: int, wide: bool) -> int:
    """Place one more queen on each board of a stack's top batch, and return how many that was."""
    taken = min(sizes[depth], BATCH)
    end = depth * STACK + sizes[depth]
    parents, children = end - taken, (depth + 1) * STACK + sizes[depth + 1]
    append_where(stacks, end + CHOICES, spread(0), EVERY_LANE)  # lanes past the end have nothing to try
    row, later_rows = plan[depth], plan[depth + 1 :]
    for at in range(end - taken, end, LANES):
        choices, free, diagonals = (load(stacks, at + CHOICES), load(stacks, at + FREE), _read(stacks, at, wide))
        queen = lowest(choices)
        others = choices ^ queen
        parents = _push(stacks, parents, others, free, diagonals, wide)
        free = without(free, queen)
        diagonals = (
            diagonals[0] | queen << row[RISE],
            diagonals[1] | queen << row[FALL],
            diagonals[2] | queen >> row[RISE_HIGH],
            diagonals[3] | queen >> row[FALL_HIGH],
        )
        choices = where(_choices(free, diagonals, later_rows, wide), queen)
        children = _push(stacks, children, choices, free, diagonals, wide)
    sizes[depth], sizes[depth + 1] = parents - depth * STACK, children - (depth + 1) * STACK
    return taken


@inlined
def _next_depth(sizes: Ints, last: int) -> int:
    """The deepest stack with a full batch, or else the shallowest with any boards; -1 if there are none."""
    shallowest = -1
    for depth in range(last - 1, -1, -1):
        if sizes[depth] >= BATCH:
            return depth
        if sizes[depth]:
            shallowest = depth
    return shallowest


@cache
def search(wide: bool) -> Callable[[Words, Ints, Words, int], tuple[int, int, bool]]:
    """The kernel for masks of one word or of two."""

    def advance(stacks: Words, sizes: Ints, plan: Words, budget: int) -> tuple[int, int, bool]:
        """Place about `budget` queens. Returns solutions found, queens placed, and whether it ended."""
        last = len(plan) - 1
        found = placed = 0
        while True:
            # One column is left for the last row, so each board that got there has one completion.
            found += sizes[last]
            sizes[last] = 0
            depth = _next_depth(sizes, last)
            if depth < 0 or placed >= budget:
                return found, placed, depth < 0
            placed += _extend(stacks, sizes, plan, depth, wide)

    advance.__qualname__ = "advance_wide" if wide else "advance_narrow"  # each has its own cache file
    return kernel(advance)
