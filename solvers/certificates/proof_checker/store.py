"""Keeping and dropping the clause that was just read."""

from seatwise.solvers.certificates.proof_checker.arrays import (
    ARENA_USED,
    BLOCKER,
    CLAUSE,
    INCONSISTENT,
    LENGTH,
    LITERALS,
    NEXT,
    NO_CLAUSE,
    OCCURRENCES,
    ROOM,
    SIZE,
    START,
    WATCHES_USED,
    State,
)
from seatwise.solvers.certificates.proof_checker.propagation import backtrack, propagate, watch
from seatwise.solvers.jit.decorators import step


@step
def widen_lists(s: State, size: int) -> bool:
    """Move each full list of the clause's literals to a place twice as large. False if `watches` has none left."""
    for literal in s.clause[:size]:
        if s.lists[literal, OCCURRENCES] == s.lists[literal, ROOM]:
            old, new, room = s.lists[literal, START], s.counters[WATCHES_USED], 2 * s.lists[literal, ROOM] + 4
            if new + room > len(s.watches):
                return False
            for i in range(s.lists[literal, LENGTH]):
                s.watches[new + i, BLOCKER] = s.watches[old + i, BLOCKER]
                s.watches[new + i, CLAUSE] = s.watches[old + i, CLAUSE]
            s.lists[literal, START], s.lists[literal, ROOM], s.counters[WATCHES_USED] = new, room, new + room
    return True


@step
def keep(s: State, size: int) -> None:
    """Store it, after undoing enough assumptions that both of its watches are open. Failing that, it is a unit."""
    for place in range(min(2, size)):
        _bring_forward(s, place, size)
    if size > 1 and s.truth[s.clause[1]] < 0 < s.level[s.clause[1] >> 1]:
        backtrack(s, s.level[s.clause[1] >> 1] - 1)
    if size > 1 and s.truth[s.clause[1]] >= 0:
        _store(s, size)
        return
    backtrack(s, 0)
    if size == 0 or s.truth[s.clause[0]] < 0 or (s.truth[s.clause[0]] == 0 and not propagate(s, s.clause[0])):
        s.counters[INCONSISTENT] = True


@step
def drop(s: State, size: int) -> None:
    """All that was ever kept follows from the formula, so dropping only saves time, and a miss does no harm."""
    bucket, before = _bucket(s, size), NO_CLAUSE
    clause = s.buckets[bucket]
    while clause != NO_CLAUSE and not _is_marked(s, clause, size):
        before, clause = clause, s.arena[clause + NEXT]
    if clause == NO_CLAUSE:
        return
    if before == NO_CLAUSE:
        s.buckets[bucket] = s.arena[clause + NEXT]
    else:
        s.arena[before + NEXT] = s.arena[clause + NEXT]
    for literal in s.clause[:size]:
        s.lists[literal, OCCURRENCES] -= 1
    for place in range(2):
        _unwatch(s, s.arena[clause + LITERALS + place], clause)


@step
def _bring_forward(s: State, place: int, size: int) -> None:
    """From that place on, the best to watch: a literal that is not false, or else the last to become so."""
    for candidate in range(place + 1, size):
        best, literal = s.clause[place], s.clause[candidate]
        if s.truth[best] >= 0:
            return
        if s.truth[literal] >= 0 or s.level[literal >> 1] > s.level[best >> 1]:
            s.clause[place], s.clause[candidate] = literal, best


@step
def _store(s: State, size: int) -> None:
    clause, bucket = s.counters[ARENA_USED], _bucket(s, size)
    s.counters[ARENA_USED] += LITERALS + size
    s.arena[clause + NEXT], s.arena[clause + SIZE], s.buckets[bucket] = s.buckets[bucket], size, clause
    for place in range(size):
        s.arena[clause + LITERALS + place] = s.clause[place]
        s.lists[s.clause[place], OCCURRENCES] += 1
    for place in range(2):
        watch(s, s.clause[place], s.clause[1 - place], -clause if size == 2 else clause)


@step
def _unwatch(s: State, literal: int, clause: int) -> None:
    s.lists[literal, LENGTH] -= 1
    place = last = s.lists[literal, START] + s.lists[literal, LENGTH]
    while abs(s.watches[place, CLAUSE]) != clause:
        place -= 1
    s.watches[place, BLOCKER], s.watches[place, CLAUSE] = s.watches[last, BLOCKER], s.watches[last, CLAUSE]


@step
def _bucket(s: State, size: int) -> int:
    bucket = 0
    for literal in s.clause[:size]:
        bucket ^= s.keys[literal]
    return bucket


@step
def _is_marked(s: State, clause: int, size: int) -> bool:
    shared = 0
    for place in range(s.arena[clause + SIZE]):
        shared += int(s.marked[s.arena[clause + LITERALS + place]])
    return bool(shared == size and size == s.arena[clause + SIZE])
