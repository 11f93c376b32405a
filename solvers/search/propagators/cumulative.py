"""Time-tabling. A task surely runs from its latest start to its earliest end, and those parts add up to a profile.

The scope is the starts, the durations, the demands and the capacity; only constants are repeated in it. A duration's
weight is the shortest that it can be, if the task takes part at all.
"""

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.search.arrays import ACTIVE, FAILED, NONE, TRAIL_TOP, WORK, Network, State, Trailed
from seatwise.solvers.search.atoms import AT_LEAST, AT_MOST, key_of, kind_of
from seatwise.solvers.search.domains import at_least, at_most, high, is_fixed, low
from seatwise.solvers.search.domains.past import because, because_lower, was_high, was_low
from seatwise.solvers.search.propagators import scope_of, sort_by, weights_of
from seatwise.solvers.search.reasons import detail_of, reason_for

ON_CAPACITY, ON_START, ON_DURATION, ON_DEMAND = range(4)  # the lowest two bits of a detail; the rest is the task
MOST_STEPS = 4  # past one stretch of the profile, point by point; a longer stretch is passed at once


@inlined
def _columns(net: Network, index: int) -> tuple[Ints, Ints, Ints, int]:
    scope = scope_of(net, index)
    tasks = len(scope) // 3
    return scope[:tasks], scope[tasks : 2 * tasks], scope[2 * tasks : 3 * tasks], scope[3 * tasks]


@step
def cumulative(domains: Trailed, net: Network, state: State, index: int) -> int:
    starts, durations, demands, capacity = _columns(net, index)
    stretches = _profile(domains, net, state, index)
    times, loads = state.first[: stretches + 1], state.second[:stretches]
    peak, most_entries = 0, domains.counters[TRAIL_TOP] + 4 * len(starts)
    for load in loads:
        peak = max(peak, load)
    if not at_least(domains, capacity, peak, reason_for(index, ON_CAPACITY)):
        return FAILED
    for task in range(len(starts)):
        if peak + high(domains, demands[task]) <= high(domains, capacity) or high(domains, durations[task]) <= 0:
            continue
        domains.counters[WORK] -= stretches
        latest, earliest_end = high(domains, starts[task]), low(domains, starts[task]) + low(domains, durations[task])
        if not _fit_size(domains, net, index, task, times, loads):
            return FAILED
        runs = low(domains, durations[task]) > 0 and low(domains, demands[task]) > 0
        if runs and not is_fixed(domains, starts[task]):
            if not _fit_start(domains, net, index, task, times, loads, latest, earliest_end, most_entries):
                return FAILED
    return ACTIVE


@inlined
def _profile(domains: Trailed, net: Network, state: State, index: int) -> int:
    """The load in `state.second` lasts from each time in `state.first` to the next. Returns how many there are."""
    starts, durations, demands, _ = _columns(net, index)
    times, loads, events = state.first, state.second, 0
    for task in range(len(starts)):
        begin, end = high(domains, starts[task]), low(domains, starts[task]) + low(domains, durations[task])
        demand = low(domains, demands[task])
        if begin < end and demand > 0:
            times[events], loads[events], times[events + 1], loads[events + 1] = begin, demand, end, -demand
            events += 2
    sort_by(times, loads, events)
    domains.counters[WORK] -= 8 * events
    stretches = load = 0
    for event in range(events):
        load += loads[event]
        if event + 1 == events or times[event + 1] > times[event]:
            times[stretches], loads[stretches] = times[event], load
            stretches += 1
    return max(0, stretches - 1)


@inlined
def _fit_size(domains: Trailed, net: Network, index: int, task: int, times: Ints, loads: Ints) -> bool:
    """A task that may be absent is so if it could not run where it would have to. One that runs gets what is left."""
    starts, durations, demands, capacity = _columns(net, index)
    duration, demand = durations[task], demands[task]
    is_present = low(domains, duration) > 0
    if is_present and is_fixed(domains, demand):
        return True
    length = low(domains, duration) if is_present else weights_of(net, index)[len(starts) + task]
    begin, end, peak = high(domains, starts[task]), low(domains, starts[task]) + length, 0
    if begin >= end:
        return True
    for stretch in range(len(loads)):
        if times[stretch] < end and times[stretch + 1] > begin:
            peak = max(peak, loads[stretch])
    left = high(domains, capacity) - peak
    if is_present:
        return at_most(domains, demand, left + low(domains, demand), reason_for(index, 4 * task + ON_DEMAND))
    return low(domains, demand) <= left or at_most(domains, duration, 0, reason_for(index, 4 * task + ON_DURATION))


@inlined
def _fit_start(
    domains: Trailed, net: Network, index: int, task: int, times: Ints, loads: Ints, begin: int, end: int, most: int
) -> bool:
    """Move its bounds off the stretches that have no room for it. From `begin` to `end` it is in the profile itself.

    It stops once the trail has `most` entries. Its own changes wake it again.
    """
    starts, durations, demands, capacity = _columns(net, index)
    start, length, reason = starts[task], low(domains, durations[task]), reason_for(index, 4 * task + ON_START)
    room = high(domains, capacity) - low(domains, demands[task])
    for stretch in range(len(loads)):
        since, until = times[stretch], times[stretch + 1]
        if since >= low(domains, start) + length:
            break
        if loads[stretch] > room and not begin <= since < end:
            while low(domains, start) < until and domains.counters[TRAIL_TOP] < most:
                is_long = (until - low(domains, start)) // MOST_STEPS > length
                if not at_least(domains, start, until if is_long else min(until, low(domains, start) + length), reason):
                    return False
    for stretch in range(len(loads) - 1, -1, -1):
        since, until = times[stretch], times[stretch + 1]
        if until <= high(domains, start):
            break
        if loads[stretch] > room and not begin <= since < end:
            while high(domains, start) + length > since and domains.counters[TRAIL_TOP] < most:
                is_long = (high(domains, start) - since) // MOST_STEPS > length
                point = since if is_long else max(since, high(domains, start))
                if not at_most(domains, start, point - length, reason):
                    return False
    return True


@step
def explain_cumulative(domains: Trailed, net: Network, index: int, reason: int, key: int, value: int) -> None:
    """The tasks that surely ran at one point, or all through a long stretch, and left too little room there."""
    starts, durations, demands, capacity = _columns(net, index)
    rule, task = detail_of(reason) & 3, detail_of(reason) >> 2
    if rule == ON_CAPACITY:
        point = _point_with_load(domains, net, index, NONE, value, 0, 0)
        _because_load(domains, net, index, NONE, value, point, point)
        return
    start, length = starts[task], was_low(domains, durations[task])
    if rule == ON_DURATION:
        length = weights_of(net, index)[len(starts) + task]
    else:
        because_lower(domains, key_of(durations[task], AT_LEAST))
    if rule != ON_DEMAND:
        because_lower(domains, key_of(demands[task], AT_LEAST))
    because_lower(domains, key_of(capacity, AT_MOST))
    load = was_high(domains, capacity) + 1 - (1 - value if rule == ON_DEMAND else was_low(domains, demands[task]))
    if rule != ON_START:
        begin, end = was_high(domains, start), was_low(domains, start) + length
        first = last = _point_with_load(domains, net, index, task, load, begin, end)
    elif kind_of(key) == AT_LEAST:
        first, last = min(value, was_low(domains, start) + length) - 1, value - 1
    else:
        first, last = length - value, max(length - value, was_high(domains, start))
    if rule != ON_START or kind_of(key) == AT_LEAST:
        because(domains, key_of(start, AT_LEAST), first + 1 - length)
    if rule != ON_START or kind_of(key) == AT_MOST:
        because(domains, key_of(start, AT_MOST), -last)
    _because_load(domains, net, index, task, load, first, last)


@inlined
def _demand_through(domains: Trailed, net: Network, index: int, task: int, first: int, last: int) -> int:
    """What a task surely demanded at all times from the first to the last."""
    starts, durations, demands, _ = _columns(net, index)
    if was_high(domains, starts[task]) > first:
        return 0
    return (
        was_low(domains, demands[task])
        if was_low(domains, starts[task]) + was_low(domains, durations[task]) > last
        else 0
    )


@step
def _point_with_load(domains: Trailed, net: Network, index: int, but: int, load: int, begin: int, end: int) -> int:
    """When the other tasks had this load: from `begin` up to `end`, unless no task is left out."""
    starts = _columns(net, index)[0]
    for own in starts:
        point, found = was_high(domains, own), 0
        if but != NONE:
            point = max(point, begin) if point < end else begin
        for task in range(len(starts)):
            found += _demand_through(domains, net, index, task, point, point) if task != but else 0
        if found >= load:
            return point
    return begin


@step
def _because_load(domains: Trailed, net: Network, index: int, but: int, load: int, first: int, last: int) -> None:
    """Enough of the other tasks to give this load from the first point to the last."""
    starts, durations, demands, _ = _columns(net, index)
    spare = -load
    for task in range(len(starts)):
        spare += _demand_through(domains, net, index, task, first, last) if task != but else 0
    for task in range(len(starts)):
        demand = _demand_through(domains, net, index, task, first, last) if task != but else 0
        if demand <= spare:
            spare -= demand
            continue
        because(domains, key_of(starts[task], AT_MOST), -first)
        because(domains, key_of(starts[task], AT_LEAST), last + 1 - was_low(domains, durations[task]))
        because_lower(domains, key_of(durations[task], AT_LEAST))
        because_lower(domains, key_of(demands[task], AT_LEAST))
