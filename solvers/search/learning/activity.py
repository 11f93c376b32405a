"""Branching on the atoms of recent conflicts (VSIDS), from a binary heap."""

from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ASIDE_TOP, HEAP_SIZE, LOWEST_TOP, NONE, TRAIL_TOP, WORK, Activity, Trailed
from seatwise.solvers.search.atoms import OPPOSITE, negation
from seatwise.solvers.search.domains import holds, is_false
from seatwise.solvers.search.learning.watches import list_of

GROWTH = 1.05  # each conflict counts this much more than the one before
LARGEST = 1e100


@step
def bump(domains: Trailed, key: int, value: int) -> None:
    activity = domains.activity
    if key & OPPOSITE:
        key, value = negation(key, value)
    number = list_of(domains.clauses, key, value)
    activity.key[number], activity.value[number] = key, value
    activity.score[number] += activity.increment[0]
    if not activity.position[number]:
        _insert(domains, number)
    elif activity.position[number] != NONE:
        _sift_up(activity, number, activity.position[number])


@inlined
def decay(domains: Trailed) -> None:
    activity = domains.activity
    activity.increment[0] *= GROWTH
    if activity.increment[0] > LARGEST:
        for number in activity.heap[1 : 1 + domains.counters[HEAP_SIZE]]:
            activity.score[number] /= LARGEST
        for number in activity.aside[: domains.counters[ASIDE_TOP]]:
            activity.score[number] /= LARGEST
        activity.increment[0] /= LARGEST


@step
def most_active(domains: Trailed) -> tuple[int, int]:
    """An atom that is undecided; its key is NONE if conflicts have touched no such atom."""
    counters, activity = domains.counters, domains.activity
    while counters[ASIDE_TOP] and activity.aside_at[counters[ASIDE_TOP] - 1] > counters[LOWEST_TOP]:
        counters[ASIDE_TOP] -= 1
        _insert(domains, activity.aside[counters[ASIDE_TOP]])
    counters[LOWEST_TOP] = counters[TRAIL_TOP]
    while counters[HEAP_SIZE]:
        number = activity.heap[1]
        key, value = activity.key[number], activity.value[number]
        if not holds(domains, key, value) and not is_false(domains, key, value):
            return key, value
        _remove_top(domains)
        activity.position[number] = NONE
        activity.aside[counters[ASIDE_TOP]], activity.aside_at[counters[ASIDE_TOP]] = number, counters[TRAIL_TOP]
        counters[ASIDE_TOP] += 1
        counters[WORK] -= 16
    return NONE, 0


@inlined
def _insert(domains: Trailed, number: int) -> None:
    domains.counters[HEAP_SIZE] += 1
    _sift_up(domains.activity, number, domains.counters[HEAP_SIZE])


@step
def _sift_up(activity: Activity, number: int, at: int) -> None:
    heap = activity.heap
    while at > 1 and activity.score[heap[at >> 1]] < activity.score[number]:
        heap[at] = heap[at >> 1]
        activity.position[heap[at]], at = at, at >> 1
    heap[at], activity.position[number] = number, at


@inlined
def _remove_top(domains: Trailed) -> None:
    activity, heap, size = domains.activity, domains.activity.heap, domains.counters[HEAP_SIZE] - 1
    domains.counters[HEAP_SIZE] = size
    last, at = heap[size + 1], 1
    while 2 * at <= size:
        child = 2 * at + (2 * at < size and activity.score[heap[2 * at + 1]] > activity.score[heap[2 * at]])
        if activity.score[heap[child]] <= activity.score[last]:
            break
        heap[at] = heap[child]
        activity.position[heap[at]], at = at, child
    heap[at], activity.position[last] = last, at
