"""Unit propagation with two watched literals."""

from seatwise.solvers.certificates.proof_checker.arrays import (
    ASSIGNED,
    BLOCKER,
    CLAUSE,
    LENGTH,
    LEVEL,
    LITERALS,
    SIZE,
    START,
    VISITS,
    State,
)
from seatwise.solvers.jit.decorators import inlined, step


@inlined
def _assign(s: State, literal: int) -> None:
    s.truth[literal], s.truth[literal ^ 1] = 1, -1
    s.level[literal >> 1] = s.counters[LEVEL]
    s.trail[s.counters[ASSIGNED]] = literal
    s.counters[ASSIGNED] += 1


@inlined
def watch(s: State, literal: int, blocker: int, clause: int) -> None:
    place = s.lists[literal, START] + s.lists[literal, LENGTH]
    s.watches[place, BLOCKER], s.watches[place, CLAUSE] = blocker, clause
    s.lists[literal, LENGTH] += 1


@step
def backtrack(s: State, level: int) -> None:
    if level < s.counters[LEVEL]:
        for place in range(s.level_start[level + 1], s.counters[ASSIGNED]):
            s.truth[s.trail[place]] = s.truth[s.trail[place] ^ 1] = 0
        s.counters[ASSIGNED], s.counters[LEVEL] = s.level_start[level + 1], level


@step
def propagate(s: State, literal: int) -> bool:
    """Make a literal true, and all that follows from it. False if some clause fails."""
    head = s.counters[ASSIGNED]
    _assign(s, literal)
    while head < s.counters[ASSIGNED]:
        if not _visit(s, s.trail[head] ^ 1):
            return False
        head += 1
    return True


@inlined
def _visit(s: State, falsified: int) -> bool:
    """Each clause that watched the literal is true already, finds another to watch, or forces its other watch."""
    place = s.lists[falsified, START]
    end, consistent = place + s.lists[falsified, LENGTH], True
    s.counters[VISITS] += end - place
    while place < end and consistent:
        other, clause = s.watches[place, BLOCKER], s.watches[place, CLAUSE]
        if s.truth[other] <= 0 and clause > 0:
            other = s.arena[clause + LITERALS] ^ s.arena[clause + LITERALS + 1] ^ falsified
            if s.truth[other] <= 0 and _move_watch(s, clause, falsified, other):
                end -= 1
                s.watches[place, BLOCKER], s.watches[place, CLAUSE] = s.watches[end, BLOCKER], s.watches[end, CLAUSE]
                continue
            s.watches[place, BLOCKER] = other
        if s.truth[other] == 0:
            _assign(s, other)
        consistent = s.truth[other] > 0
        place += 1
    s.lists[falsified, LENGTH] = end - s.lists[falsified, START]
    return consistent


@inlined
def _move_watch(s: State, clause: int, falsified: int, other: int) -> bool:
    first = clause + LITERALS
    for place in range(first + 2, first + s.arena[clause + SIZE]):
        literal = s.arena[place]
        if s.truth[literal] >= 0:
            s.arena[first], s.arena[first + 1], s.arena[place] = other, literal, falsified
            watch(s, literal, other, clause)
            return True
    return False
