"""How often each pair of persons meets, over all rounds. A person is a guest of the whole problem."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.bounds.relaxation import flags
from seatwise.solvers.jit.bitops import Ints, to_words
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import (
    PER_POINT,
    PER_VIOLATION,
    Lists,
    State,
    add,
    as_lists,
    charge,
    first_at,
    ints,
    related_to,
    span,
    spend,
)
from seatwise.solvers.lowering.patterns import Meetings

PER_COUNTER = 8  # pairs, a byte each: there are millions of them, and never more than 100 rounds
CONSTRAINTS = 4096  # for one rule; with more pairs than that, some share one


@by_reference
class MeetingCounts(NamedTuple):
    persons: Lists  # by unit
    orbit: Ints  # by two persons: the pair that stands for theirs. It is empty if each stands for itself
    partners: Ints  # by pattern and person, the words of a set of persons
    counts_round: NDArray[np.bool_]  # by pattern and round
    relation: Ints  # by pattern, as are the rest
    least: Ints
    most: Ints
    times: Ints  # the first counter of the pairs' meetings
    constraints: Ints


@inlined
def count(counts: MeetingCounts, state: State, unit: int, place: int, sign: int) -> None:
    for pattern in range(len(counts.relation)):
        if counts.counts_round[pattern, state.round_of[unit]]:
            _count(counts, state, pattern, unit, place, sign)


@step
def _count(counts: MeetingCounts, state: State, pattern: int, unit: int, place: int, sign: int) -> None:
    persons, steps = counts.persons, 0
    for i in related_to(state, counts.relation[pattern], place):
        there = state.related.items[i]
        for own in span(persons, unit):
            if there == place:
                for fellow in range(own + 1, persons.start[unit + 1]):
                    _meet(counts, state, pattern, persons.items[own], persons.items[fellow], sign)
            other = first_at(state, there)
            while other < state.units:
                for theirs in span(persons, other):
                    _meet(counts, state, pattern, persons.items[own], persons.items[theirs], sign)
                other, steps = state.after[other], steps + 2
        steps += 1
    spend(state, steps)


@inlined
def _meet(counts: MeetingCounts, state: State, pattern: int, a: int, b: int, sign: int) -> None:
    if _are_partners(counts, pattern, a, b):
        pair = _pair(counts, a, b)
        charge(state, _constraint(counts, pattern, pair), _added_violations(counts, state, pattern, pair, sign))
        add(state, counts.times[pattern] + (pair >> 3), sign << 8 * (pair & 7))


@inlined
def price(counts: MeetingCounts, state: State, pattern: int, a: int, b: int, sign: int) -> float:
    """What one meeting more (1) or fewer (-1) would cost."""
    if not _are_partners(counts, pattern, a, b):
        return 0.0
    pair = _pair(counts, a, b)
    violations = _added_violations(counts, state, pattern, pair, sign)
    if violations == 0:
        return 0.0
    constraint = _constraint(counts, pattern, pair)
    each = (
        state.is_hard[constraint] * state.penalty[PER_VIOLATION] - state.points[constraint] * state.penalty[PER_POINT]
    )
    return float(violations * (each + state.weight[constraint]))


@inlined
def _added_violations(counts: MeetingCounts, state: State, pattern: int, pair: int, sign: int) -> int:
    times = state.counters[counts.times[pattern] + (pair >> 3)] >> 8 * (pair & 7) & 255
    lower = times + min(sign, 0)  # of the numbers before and after
    return sign if lower >= counts.most[pattern] else -sign if lower < counts.least[pattern] else 0


@inlined
def _are_partners(counts: MeetingCounts, pattern: int, a: int, b: int) -> bool:
    return bool(counts.partners[pattern, a, b >> 6] >> (b & 63) & 1)


@inlined
def _pair(counts: MeetingCounts, a: int, b: int) -> int:
    return int(counts.orbit[a, b]) if len(counts.orbit) else pair_number(a, b)


@inlined
def _constraint(counts: MeetingCounts, pattern: int, pair: int) -> int:
    return int(counts.constraints[pattern] + (pair & CONSTRAINTS - 1))


@inlined
def pair_number(a: int, b: int) -> int:
    higher = max(a, b)
    return (higher * (higher - 1) >> 1) + min(a, b)


def encode(encoding: Encoding) -> MeetingCounts:
    found = encoding.take(Meetings)
    persons = 1 + max(encoding.person_of) if found else 0
    masks = [pattern.partners.get(person, 0) for pattern in found for person in range(persons)]
    counts_round = [number in pattern.heads for pattern in found for number in range(len(encoding.round_places))]
    firsts = [_counters(encoding, pattern, persons) for pattern in found]
    return MeetingCounts(
        persons=as_lists([[encoding.person_of[guest] for guest in heads] for heads in encoding.units] if found else []),
        orbit=encoding.orbits.pair if encoding.orbits else np.zeros((0, 0), np.int64),
        partners=to_words(masks, persons // 64 + 1).reshape(len(found), persons, persons // 64 + 1),
        counts_round=np.array(counts_round, bool).reshape(len(found), len(encoding.round_places)),
        relation=ints(encoding.relation(pattern.via) for pattern in found),
        least=ints(pattern.least for pattern in found),
        most=ints(pattern.most for pattern in found),
        times=ints(times for times, _ in firsts),
        constraints=ints(constraints for _, constraints in firsts),
    )


def _counters(encoding: Encoding, pattern: Meetings, persons: int) -> tuple[int, int]:
    """The first of the meetings and the first of the constraints, as they are while nobody is seated."""
    pairs = persons * (persons - 1) // 2
    times = np.zeros((pairs // PER_COUNTER + 1) * PER_COUNTER, np.uint8)
    for pair, earlier in pattern.earlier.items():
        times[pair_number(*pair)] = earlier
    if encoding.orbits:
        times[encoding.orbits.barred] = pattern.most
    violations = np.zeros(min(pairs, CONSTRAINTS), np.int64)
    if pattern.least:
        partners = flags([pattern.partners.get(person, 0) for person in range(persons)], persons)
        counted = np.flatnonzero(partners[np.tri(persons, k=-1, dtype=bool)])  # in the order of `pair_number`
        np.add.at(violations, counted % CONSTRAINTS, np.maximum(0, pattern.least - times[counted].astype(np.int64)))
    return encoding.counters(times.view("<i8")), encoding.constraints(pattern.weight, violations)
