"""What a restart remembers, so that no part of the search is done twice.

At a restart the path is stored: each refutation on it holds whenever the choices before it do.
"""

from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.search.arrays import NOGOODS, PATH_TOP, WORK, Domains, State
from seatwise.solvers.search.literals import REFUTATION, holds, impose


@inlined
def remember_path(domains: Domains, state: State, root: int) -> None:
    """Store the path from `root` on, if there is room: forgetting costs time, but never a solution."""
    stored = domains.counters[NOGOODS]
    start, length = state.nogood_start[stored], domains.counters[PATH_TOP] - root
    if stored + 1 < len(state.nogood_start) and start + length <= len(state.nogood_literal):
        for i in range(length):
            state.nogood_literal[start + i] = state.path[root + i]
        state.nogood_start[stored + 1] = start + length
        domains.counters[NOGOODS] += 1


@inlined
def apply_nogoods(domains: Domains, state: State) -> bool:
    domains.counters[WORK] -= domains.counters[NOGOODS]
    for stored in range(domains.counters[NOGOODS]):
        for i in range(state.nogood_start[stored], state.nogood_start[stored + 1]):
            literal = state.nogood_literal[i]
            if literal & REFUTATION:
                if not impose(domains, literal):
                    return False
            elif not holds(domains, literal):
                break
    return True
