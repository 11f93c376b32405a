"""The arrays that the kernel works on: a Network that never changes, and the domains and State that do.

A value's rank is its distance from one `origin`, and a set of values is a run of 64-bit words with a bit for each
rank. Lists of lists are flat: the items of list i are those from `start[i]` up to `start[i + 1]`.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.references import by_reference

Floats = NDArray[np.float64]

# Kinds of propagator. Those from TABLE on are dear. Those from PRODUCT on need a trail.
LINEAR, EQUAL, NOT_EQUAL, SCANNED_CLAUSE, EXTREMUM, ELEMENT, PIGEONHOLE, COUNT = range(8)
TABLE, INVERSE, CIRCUIT, CARDINALITY, CONNECTED = range(8, 13)
PRODUCT, PAIR_COST, HALL_INTERVALS, CUMULATIVE, KINDS = range(13, 18)
# What can happen to a domain, a bit for each kind of atom.
LOW_ROSE, HIGH_FELL, FIXED, CHANGED = 1, 2, 4, 8
BOUND_MOVED = LOW_ROSE | HIGH_FELL
# What a propagator returns. An entailed one holds whatever happens further down, and so is not woken there.
FAILED, ACTIVE, ENTAILED = range(3)

NONE = -1
FAR = 2**61
INFINITY = 2**62
NOWHERE = -INFINITY  # in place of a value, or of a place that may be negative


@by_reference
class Arcs(NamedTuple):
    """Dense binary tables. A group is one variable's arcs that share a relation."""

    group_start: Ints  # by variable
    source: Ints  # by group, like the next four
    first_word: Ints  # of the sets of its relation
    words: Ints
    supports_at: Ints
    unions_at: Ints
    target_start: Ints
    target: Ints
    supports: Ints  # by relation, each value's partners
    unions: Ints  # by relation of one word: for each 8 values, the union of the partners of each subset


@by_reference
class Cliques(NamedTuple):
    """All-different constraints, for forward checking."""

    membership_start: Ints  # by variable
    clique: Ints  # by membership, like the next two
    own_offset: Ints
    exempt: Ints  # where the variable's exempt values start in `Network.sets`, or NONE
    member_start: Ints  # by clique
    member: Ints
    offset: Ints
    dense_at: Ints  # by clique: where it starts in `dense_offset`, or NONE
    dense_offset: Ints  # in a small model, an offset for every variable, with outsiders FAR away


@by_reference
class Tables(NamedTuple):
    """An entry is a value of a column. The rows that have it are the bits of some blocks of 64."""

    entry_start: Ints  # by column
    value: Ints  # by entry
    part_start: Ints
    block: Ints  # by part
    rows: Ints


@by_reference
class Network(NamedTuple):
    arcs: Arcs
    cliques: Cliques
    tables: Tables
    sets: Ints  # constant sets of values: the first word's number, how many follow, and those

    watcher_start: Ints  # by variable
    watcher: Ints  # the propagators to wake,
    wakes_on: Ints  # and on which events

    kind: Ints  # by propagator, like the next seven. Each kind says what it takes them for.
    is_dear: Ints  # so that it waits for the rest
    low: Ints
    high: Ints
    payload: Ints  # where its own numbers start, in `numbers` or in `sets`
    guard_key: Ints  # the atom under which it must hold, or NONE
    guard_value: Ints
    scope_start: Ints
    scope: Ints
    weight: Ints  # beside `scope`
    numbers: Ints

    order: Ints  # of the variables, if it is fixed; else empty
    permutations: Ints  # pigeonhole propagators in which every value is needed
    evenly_filled: int  # the cardinality whose values are tried emptiest first, or NONE
    gain: int  # the view to maximise, or NONE
    slope: Ints  # by variable: positive if the objective wants it high, and negative if low


# Entries of `counters`.
(
    DEPTH,
    FLOOR,  # the depth at which all assumptions hold
    ASSUMED,  # how many of them have been made
    ASSUMPTIONS,
    TRAIL_TOP,
    TRAIL_HEAD,  # the clauses have seen the entries before this
    LOWEST_TOP,  # of the trail, since the last choice by activity
    PENDING,  # a small model's changed variables, as bits
    CHANGED_HEAD,
    CHANGED_TAIL,
    CHEAP_HEAD,
    CHEAP_TAIL,
    DEAR_HEAD,
    DEAR_TAIL,
    ENTAILED_TOP,
    STALE_TOP,
    CONFLICT_KEY,  # of the atom that could not be imposed, or NONE if a propagator failed outright
    CONFLICT_VALUE,
    CONFLICT_REASON,
    THEN,  # the place on the trail whose domains an explanation reads
    EXPLAINED,  # atoms in the explanation
    CORE,  # assumptions that the last search found at odds; they start `State.assumed_key`
    CLAUSES,
    ATTACHED,  # the clauses before this one are watched
    HEAP_SIZE,
    ASIDE_TOP,
    WORK,  # what is left of this call's allowance
    FOUND,  # solutions in this call
    NODES,
    FAILURES,
    RESTART_AT,  # failures
    RESTART_GAP,  # the failures between restarts; while learning, the unit of Luby's sequence
    RESTARTS,
    STOP_AT,  # failures
    LEAST_GAIN,
    LEARNING,  # whether a failure gives a clause and a backjump, or only refutes the last choice
    BRANCHING,  # one of the ways below
    SEEKING,  # whether one solution will do, so that the order of values matters
    GUIDED,  # whether values are taken from `State.target`
    SHUFFLE,  # whether values are tried in random order
    COUNTERS,
) = range(41)
IN_ORDER, BY_WEIGHT, BY_ACTIVITY, EARLIEST_FIRST = range(4)


@by_reference
class Changes(NamedTuple):
    """The variables that the propagators, and the choice of a variable, have yet to hear of."""

    ring: Ints
    event: Ints  # by variable: what has happened to it while in the ring, or 0 if it is not there
    stale: Ints  # a stack of those whose priority must be worked out again; empty if no priorities are kept
    is_stale: Ints


@by_reference
class Levels(NamedTuple):
    """By depth, how things stood just before its decision."""

    trail_top: Ints
    entailed_top: Ints
    assumed: Ints
    key: Ints  # of the decision
    value: Ints


@by_reference
class Copied(NamedTuple):
    """The domains of a small model, of at most 64 variables and 64 ranks: a word each, copied at each decision."""

    counters: Ints
    origin: int
    levels: Levels
    bits: Ints
    seen: Ints  # each domain as the constraints last saw it
    copies: Ints


@by_reference
class Trail(NamedTuple):
    """The atoms that have become true, in order. Entry 0 stands for all that is true at the root."""

    key: Ints
    value: Ints
    reason: Ints
    level: Ints
    old: Ints  # the bound before,
    previous: Ints  # and the entry that set it
    margin: int  # the most entries that one step of propagation adds, beside those of clauses


@by_reference
class Clauses(NamedTuple):
    """A clause is kept negated, as atoms that may not all hold. Its first two are watched."""

    start: Ints  # by clause, like the next four
    size: Ints
    resume_at: Ints  # where the last search for an atom to watch ended
    glue: Ints  # its LBD: how many levels it spanned when it was learnt; 0 if it may never be deleted
    used_at: Ints  # the last failure that it had a part in
    key: Ints
    value: Ints
    # Linked lists of watches. First comes each list's head, and then four numbers for each watch.
    watches: Ints
    lists: int
    list_at: Ints  # by key: add the value, shifted if it is a bound, for the list of an atom
    shift: Ints  # by variable, so that a wide one has few lists


@by_reference
class Analysis(NamedTuple):
    key: Ints  # the explanation in hand
    value: Ints
    mark: Ints  # by entry of the trail, like the next two
    needed_key: Ints  # the part of the entry's atom that the conflict depends on
    needed_value: Ints
    marked: Ints  # entries: first those of the new clause, then the rest that have a mark
    pending: Ints  # entries that minimisation has yet to explain
    level_seen_at: Ints  # by level: a number of failures


@by_reference
class Activity(NamedTuple):
    """Of the atoms that conflicts have touched. An atom and its negation share the number of one watch list."""

    score: Floats
    key: Ints  # of the latest atom with that number
    value: Ints
    position: Ints  # in the heap, from 1; 0 if it never was there, and NONE if it is set aside
    heap: Ints
    aside: Ints  # a stack of those that were found decided,
    aside_at: Ints  # and the top of the trail at that time
    increment: Floats  # one number


@by_reference
class Trailed(NamedTuple):
    """The domains of any model: bounds, and bits for the variables whose single values matter."""

    counters: Ints
    origin: int
    levels: Levels
    bound: Ints  # by view
    root_bound: Ints
    last_entry: Ints  # by view, or key of x == v
    bits_at: Ints  # by variable: add a word's number for its place in `bits`; NOWHERE if it has none
    bits: Ints  # only those within the bounds mean anything
    removed_by: Ints  # by bit: the entry
    phase: Ints  # by variable: a value that it had lately
    changes: Changes
    trail: Trail
    clauses: Clauses
    analysis: Analysis
    activity: Activity


Domains: TypeAlias = Trailed  # or Copied, which has every operation of `domains` too


@by_reference
class State(NamedTuple):
    random: Ints
    cheap: Ints  # rings of the propagators to run
    dear: Ints
    is_woken: Ints  # or entailed, so that nothing wakes it
    entailed: Ints  # a stack of propagators
    assumed_key: Ints
    assumed_value: Ints
    target: Ints  # by variable: its value in the best solution or the start, or NOWHERE
    increment: Floats  # one number: what a failure adds to a weight
    variable_weight: Floats  # grows with each failure that it has a part in
    value_weight: Floats  # by permutation and rank
    tournament: Floats  # with many variables, a binary tree of priorities: each node holds its children's highest
    room_left: Ints  # by rank, under the cardinality that was last propagated
    # Scratch space, each long enough for any set, table or scope.
    first: Ints
    second: Ints
    third: Ints
    fourth: Ints
