"""The arrays that the kernel works on: a Network that never changes, and the Domains and State that do.

Values are numbered by rank, and a set of values is a row of 64-bit words with one bit per rank.
Lists of lists are flat: the items of list i are those from `start[i]` up to `start[i + 1]`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.references import by_reference

Floats = NDArray[np.float64]

# Kinds of propagator. They wait in a queue until arcs and forward checking reach a fixed point.
PIGEONHOLE, CARDINALITY, COUNT, MEMBER, EQUAL, ELEMENT, INVERSE, TABLE, COMPACT_TABLE, REGULAR, CONNECTED = range(11)
LINEAR, EXTREMUM = range(11, 13)
NOT_EQUAL, CLAUSE, CIRCUIT = range(13, 16)
# What can happen to a domain. Each event wakes the kinds that are numbered below it.
VALUE_LOST, BOUND_MOVED, FIXED = LINEAR, NOT_EQUAL, CIRCUIT + 1
# What a propagator returns. An entailed one holds whatever happens further down, and so is not woken there.
FAILED, ACTIVE, ENTAILED = range(3)

NONE = -1
FAR = 2**40
INFINITY = 2**62


@by_reference
class Network(NamedTuple):
    values: Ints  # by rank
    order: Ints  # of the variables, if it is fixed; else empty
    split_above: Ints  # by variable: a domain with more values is halved, and a smaller one is tried value by value
    sets: Ints  # constant sets of values, row after row

    # Binary tables. An arc group is one variable's arcs that share a relation.
    group_start: Ints  # by variable
    group_supports: Ints  # by group: where the relation starts in `supports`
    arc_start: Ints  # by group
    arc_target: Ints
    supports: Ints  # by relation, each value's partners; one-word sets are padded to a multiple of 8 values

    # All-different constraints, for forward checking.
    membership_start: Ints  # by variable
    membership_clique: Ints
    membership_offset: Ints
    clique_start: Ints
    clique_member: Ints
    clique_offset: Ints  # in a small model every clique lists all variables, outsiders at a FAR offset

    watcher_start: Ints  # by variable
    watcher: Ints  # the propagators to wake
    scope_start: Ints  # by propagator
    scope: Ints
    kind: Ints  # by propagator
    permutations: Ints  # pigeonhole propagators in which every value is needed


@by_reference
class Details(NamedTuple):
    """What the rarer constraints and the objective need. Networks with neither share an empty one."""

    weight: Ints  # beside `scope`: a coefficient, or how many times the variable counts
    low: Ints  # by propagator
    high: Ints
    total: Ints  # the variable that equals the propagator's number, or NONE
    guard: Ints  # the literal under which it must hold, or NONE
    value_set: Ints  # where its values start in `sets`
    payload: Ints  # where its own numbers start in `numbers`
    numbers: Ints
    exempt: Ints  # by membership: where the variable's exempt values start in `sets`, or NONE
    # With a single cardinality, `per_value` always holds the capacity that it leaves. If its variables
    # differ in weight they are better packed first fit, which leaves fewer useless gaps.
    fill_evenly: bool

    # The objective: a weighted sum of variables, and cost tables over others.
    optimising: bool
    slope: Ints  # by variable: its coefficient in the sum
    summed: Ints  # the variables with a slope
    score_position: Ints  # by variable: its place in `scored`, or NONE
    scored: Ints  # the variables of the tables; the arrays below go by position in this one
    base_gain: Ints  # [position, rank]
    pair: Ints  # [table, (first position, second position, weight, matrix)]
    entry_start: Ints  # [matrix, rank of the first value]
    entry_rank: Ints
    entry_cost: Ints

    # Scratch space.
    gain: Ints  # like base_gain
    per_value: Ints  # [2, rank]
    per_position: Ints  # [3, position in a scope]
    reached: Ints  # by layer and state of an automaton


# Entries of Domains.counters.
(
    DEPTH,
    TRAIL_TOP,
    PATH_TOP,
    PENDING,  # a small model's changed variables, as bits
    CHANGED_HEAD,
    CHANGED_TAIL,
    WOKEN_HEAD,
    WOKEN_TAIL,
    ENTAILED_TOP,
    STALE_TOP,
    NOGOODS,
    WORK,  # what is left of this call's allowance
    FOUND,  # solutions in this call
    NODES,
    FAILURES,
    RESTART_AT,  # failures
    RESTART_GAP,
    SEEKING,  # whether one solution will do, so that the order of values matters
    SHUFFLE,  # whether values are tried in random order
    FIXED_ORDER,  # whether variables are taken in the order that the Network gives
    BEST,  # the gain to beat
    BOUND,  # the most gain that the current node allows
    ROOT_BOUND,
    STARTED,  # whether the root has been set up
    TABULATED,  # whether `byte_supports` is filled; the one entry that outlasts a search
    COUNTERS,
) = range(26)


@by_reference
class Domains(NamedTuple):
    """A small model has at most 64 variables and 64 values. Its domains are copied at each choice, and
    compared with `seen` to find what changed. A large model's changes go on a trail and in a queue."""

    # One entry per word of a set, and a spare one if the model is large. A small model's is a tuple:
    # its length is then part of its type, and Numba compiles a kernel with no loops over words.
    layout: tuple[int] | Ints
    bits: Ints  # a set per variable
    counters: Ints
    trail_word: Ints  # what `bits` held before
    seen: Ints  # small only: each domain as the constraints last saw it
    sizes: Ints  # large only, like the rest
    low: Ints  # the lowest rank in each domain,
    high: Ints  # and the highest
    trail_cell: Ints  # a variable and one of its words, 32 bits each
    changed: Ints  # a ring of variables
    event: Ints  # the most that has happened to a variable in the ring, or 0 if it is not there
    stale: Ints  # a stack of the variables whose priority must be worked out again
    is_stale: Ints


@by_reference
class State(NamedTuple):
    random: Ints
    scratch: Ints  # a few sets
    byte_supports: Ints  # if sets are one word: 256 unions for each 8 entries of `supports`
    woken: Ints  # a ring of the propagators to run
    is_woken: Ints  # or entailed, so that nothing wakes it
    entailed: Ints  # a stack of propagators
    path: Ints  # the decisions down to this node, as literals
    level_trail: Ints  # by depth: the top of the trail before that decision,
    level_entailed: Ints  # that of `entailed`,
    level_path: Ints  # and the decision's place in `path`
    increment: Floats  # one number: what a failure adds to a weight
    variable_weight: Floats  # grows with each failure that it has a part in
    value_weight: Floats  # by permutation and rank
    tournament: Floats  # with many variables, a binary tree of priorities: each node holds its children's highest
    incumbent: Ints  # each variable's rank in the best solution so far
    nogood_start: Ints
    nogood_literal: Ints
