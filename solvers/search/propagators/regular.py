"""The propagator for an automaton, which need not be deterministic (Pesant's layered graph)."""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, WORK, Domains
from seatwise.solvers.search.domains import contains, keep_set, span

UNREACHED, REACHED, ON_A_PATH = range(3)


@step
def regular(domains: Domains, used: Ints, scope: Ints, automaton: Ints, states: int, moves: int, reached: Ints) -> int:
    """Keep the values that some path reads on its way from state 0 to an accepting state.

    The automaton is whether each state accepts, and then each move as a state, a rank and the next state.
    """
    domains.counters[WORK] -= len(scope) * (states + moves)
    for cell in range((len(scope) + 1) * states):
        reached[cell] = UNREACHED
    reached[0] = REACHED
    triples = range(states, states + 3 * moves, 3)
    for layer in range(len(scope)):
        here, there = reached[layer * states :], reached[(layer + 1) * states :]
        for at in triples:
            there[automaton[at + 2]] |= here[automaton[at]] & contains(domains, scope[layer], automaton[at + 1])
    for state in range(states):
        reached[len(scope) * states + state] *= ON_A_PATH * automaton[state]
    for layer in range(len(scope) - 1, -1, -1):
        x, here, there = scope[layer], reached[layer * states :], reached[(layer + 1) * states :]
        for w in span(domains, x):
            used[w] = 0
        for at in triples:
            rank = automaton[at + 1]
            if there[automaton[at + 2]] == ON_A_PATH and here[automaton[at]] and contains(domains, x, rank):
                here[automaton[at]] = ON_A_PATH
                used[rank >> 6] |= 1 << (rank & 63)
        if not keep_set(domains, x, used, 0, True):
            return FAILED
    return ACTIVE
