"""Chronological backtracking: each level places one variable, and is tested against earlier levels only."""

from typing import NamedTuple

from seatwise.solvers.jit.bitops import Ints, lowest_bit, without_lowest
from seatwise.solvers.jit.decorators import inlined, kernel

PAUSED, SOLUTION, EXHAUSTED = range(3)
LEVEL, NODES, FOUND, COUNTERS = range(4)  # entries of State.counters
EARLIER, MATRIX = range(2)  # columns of Tests.arcs
PREVIOUS, ROW, FACTOR, LOW, HIGH, EXCLUDED = range(6)  # columns of Tests.terms


class Tests(NamedTuple):
    """Values go by rank, and a set of them is a row of words. Level i's items begin at `start[i]`."""

    words: tuple[int] | Ints  # only its length matters; a tuple's is known when the kernel is compiled
    domains: Ints  # [level, word]
    is_decision: Ints  # by level: 0 for a helper, whose placements are not counted
    everywhere: int  # the first row of a matrix that holds between all levels, like "no guest sits twice"
    arc_start: Ints
    arcs: Ints  # an earlier level, and the row of `partners` at which their matrix starts
    partners: Ints  # [row, word]
    # A term adds FACTOR * amounts[ROW, rank] to the PREVIOUS term's running sum, which must then lie
    # from LOW to HIGH and not be EXCLUDED. Term 0 belongs to no level, and its sum stays 0.
    term_start: Ints
    terms: Ints
    amounts: Ints


class State(NamedTuple):
    counters: Ints
    untried: Ints  # [level, word]
    unused: Ints  # [level, word]: what the matrix that holds everywhere leaves to this level
    placed: Ints  # the rank at each level
    sums: Ints  # by term


@kernel
def search(tests: Tests, state: State, work: int, stop_at_solution: bool) -> int:
    """Go on from the State for about `work` operations."""
    counters, last = state.counters, len(state.placed) - 1
    level, nodes, found = counters[LEVEL], counters[NODES], counters[FOUND]
    outcome = PAUSED
    while work > 0:
        rank = _take_untried(tests, state, level)
        if rank < 0:
            if level == 0:
                outcome = EXHAUSTED
                break
            level -= 1
            continue
        work -= 1 + tests.term_start[level + 1] - tests.term_start[level]
        if not _sums_allow(tests, state, level, rank):
            continue
        state.placed[level] = rank
        nodes += tests.is_decision[level]
        if level < last:
            level += 1
            work -= _open(tests, state, level)
        else:
            found += 1
            if stop_at_solution:
                outcome = SOLUTION
                break
    counters[LEVEL], counters[NODES], counters[FOUND] = level, nodes, found
    return outcome


@inlined
def _take_untried(tests: Tests, state: State, level: int) -> int:
    """The lowest rank left at this level, or -1."""
    for word in range(len(tests.words)):
        bits = state.untried[level, word]
        if bits:
            state.untried[level, word] = without_lowest(bits)
            return 64 * word + lowest_bit(bits)
    return -1


@inlined
def _open(tests: Tests, state: State, level: int) -> int:
    """Find the values that go with every earlier placement, and return the work that took."""
    first, end = tests.arc_start[level], tests.arc_start[level + 1]
    latest = state.placed[level - 1]
    for word in range(len(tests.words)):
        unused = state.unused[level - 1, word] & tests.partners[tests.everywhere + latest, word]
        state.unused[level, word] = unused
        bits = unused & tests.domains[level, word]
        for arc in range(first, end):
            bits &= tests.partners[tests.arcs[arc, MATRIX] + state.placed[tests.arcs[arc, EARLIER]], word]
        state.untried[level, word] = bits
    return int(1 + end - first) * len(tests.words)


@inlined
def _sums_allow(tests: Tests, state: State, level: int, rank: int) -> bool:
    terms = tests.terms
    for t in range(tests.term_start[level], tests.term_start[level + 1]):
        total = state.sums[terms[t, PREVIOUS]] + terms[t, FACTOR] * tests.amounts[terms[t, ROW], rank]
        if total < terms[t, LOW] or total > terms[t, HIGH] or total == terms[t, EXCLUDED]:
            return False
        state.sums[t] = total
    return True
