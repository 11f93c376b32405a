"""Reads lines of clauses, and checks that each follows from those before it by unit propagation."""

from seatwise.solvers.certificates.proof_checker.arrays import (
    ARENA_USED,
    ASSIGNED,
    INCONSISTENT,
    LEVEL,
    LINE,
    LITERALS,
    POSITION,
    VISITS,
    Array,
    State,
)
from seatwise.solvers.certificates.proof_checker.propagation import backtrack, propagate
from seatwise.solvers.certificates.proof_checker.store import drop, keep, widen_lists
from seatwise.solvers.jit.decorators import kernel, step

GO_ON, ARENA_FULL, WATCHES_FULL, REFUTED, NOT_IMPLIED, MALFORMED = range(6)
SLICE = 5_000_000  # visits to watches, before Python gets a turn
NEWLINE, SPACE, MINUS, ZERO, DELETION = b"\n -0d"


@kernel
def check_lines(s: State, text: Array, given: bool) -> int:
    """From POSITION on, in text that ends a line. Clauses that are `given` are the formula, and need no check."""
    s.counters[VISITS] = 0
    while s.counters[POSITION] < len(text) and s.counters[VISITS] < SLICE:
        deletes = text[s.counters[POSITION]] == DELETION
        size, end = _read_clause(s, text, s.counters[POSITION] + deletes)
        outcome = MALFORMED if end < 0 else _take(s, size, deletes, given)
        for literal in s.clause[:size]:
            s.marked[literal] = False
        if outcome != GO_ON:
            return outcome
        s.counters[POSITION] = end
        s.counters[LINE] += 1
    return GO_ON


@step
def _take(s: State, size: int, deletes: bool, given: bool) -> int:
    if s.counters[INCONSISTENT]:  # all follows from here on
        return REFUTED if size == 0 and not deletes else GO_ON
    if deletes:
        drop(s, size)
    elif s.counters[ARENA_USED] + LITERALS + size > len(s.arena):
        return ARENA_FULL
    elif not widen_lists(s, size):
        return WATCHES_FULL
    elif given or _is_implied(s, size):
        keep(s, size)
    else:
        return NOT_IMPLIED
    return GO_ON


@step
def _is_implied(s: State, size: int) -> bool:
    """Whether assuming all its literals false ends in a conflict.

    A solver's clauses come in runs that share many literals, so the assumptions that still apply are kept.
    """
    level = 0
    while level < s.counters[LEVEL] and s.marked[s.trail[s.level_start[level + 1]] ^ 1]:
        level += 1
    backtrack(s, level)
    for place in range(size):
        # What is likeliest to be shared comes first in CaDiCaL's binary clauses, and last in those that it learns.
        literal = s.clause[place if size == 2 else size - 1 - place]
        if s.truth[literal] > 0:
            return True
        if s.truth[literal] == 0:
            s.counters[LEVEL] += 1
            s.level_start[s.counters[LEVEL]] = s.counters[ASSIGNED]
            if not propagate(s, literal ^ 1):
                backtrack(s, s.counters[LEVEL] - 1)
                return True
    return False


@step
def _read_clause(s: State, text: Array, at: int) -> tuple[int, int]:
    """Into `clause` and `marked`, without repeats. Gives its size, and where the next line starts, or -1."""
    size, variables = 0, len(s.level)
    while True:
        while text[at] == SPACE:
            at += 1
        negative = int(text[at] == MINUS)
        first = at = at + negative
        variable = 0
        while ZERO <= text[at] <= ZERO + 9 and variable < variables:
            variable, at = 10 * variable + int(text[at]) - ZERO, at + 1
        if at == first or variable >= variables or text[at] != (SPACE if variable else NEWLINE):
            return size, -1
        if not variable:
            return size, at + 1
        literal = 2 * variable + negative
        if not s.marked[literal]:
            s.marked[literal], s.clause[size] = True, literal
            size += 1
