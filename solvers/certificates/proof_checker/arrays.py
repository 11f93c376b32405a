"""The checker's state. Variable v has the literals 2v and 2v + 1, so `literal ^ 1` negates one."""

from typing import Any, NamedTuple

import numpy as np

from seatwise.solvers.jit.decorators import bundle

Array = Any

# Places in `counters`.
POSITION, LINE, ASSIGNED, LEVEL, ARENA_USED, WATCHES_USED, VISITS, INCONSISTENT = range(8)
# A stored clause: the next in its bucket, its size, and its literals, of which the first two are watched.
NEXT, SIZE, LITERALS = range(3)
# A watch: a literal whose truth spares a look at the clause, and the clause, negated if it is binary.
BLOCKER, CLAUSE = range(2)
# A literal's list of watches. It has room for every clause that the literal occurs in, so moving a watch cannot fail.
START, LENGTH, ROOM, OCCURRENCES = range(4)
NO_CLAUSE = 0

BUCKETS = 1 << 18


@bundle
class State(NamedTuple):
    counters: Array
    truth: Array  # by literal: 1, -1, or 0 if it has no value
    level: Array  # by variable
    trail: Array
    level_start: Array  # where on the trail each level from 1 has its assumption
    clause: Array  # the one that was just read
    marked: Array  # by literal: whether it is in that clause
    keys: Array  # by literal; a clause's bucket is the exclusive or of its literals' keys
    buckets: Array
    arena: Array
    lists: Array
    watches: Array


def empty_state(variables: int) -> State:
    literals = 2 * variables + 2
    counters = np.zeros(8, np.int64)
    counters[ARENA_USED] = NO_CLAUSE + 1
    return State(
        counters=counters,
        truth=np.zeros(literals, np.int8),
        level=np.zeros(variables + 1, np.int32),
        trail=np.zeros(variables + 1, np.int32),
        level_start=np.zeros(variables + 2, np.int32),
        clause=np.zeros(literals, np.int32),
        marked=np.zeros(literals, np.int8),
        keys=np.random.default_rng(0).integers(BUCKETS, size=literals, dtype=np.int32),
        buckets=np.zeros(BUCKETS, np.int32),
        arena=np.zeros(1 << 10, np.int32),
        lists=np.zeros((literals, 4), np.int32),
        watches=np.zeros((1 << 10, 2), np.int32),
    )


def doubled(array: Array) -> Array:
    larger = np.zeros((2 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
