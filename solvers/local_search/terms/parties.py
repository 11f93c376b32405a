"""Parties whose seats should be connected. A move has each party that it touches searched breadth first."""

from typing import NamedTuple

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import (
    NUMBER,
    SHIFTS,
    Lists,
    State,
    as_lists,
    first_at,
    ints,
    related_to,
    set_violations,
    span,
    spend,
)
from seatwise.solvers.lowering.patterns import ConnectedGroup


@by_reference
class Parties(NamedTuple):
    by_unit: Lists
    members: Lists  # units, by party
    relation: Ints  # by party
    constraint: Ints
    # The first counters of scratch space, which no move needs to restore:
    searched_by: int  # by party: the number of the last move that did
    unreached: int  # by unit
    queue: int


@inlined
def count_components(parties: Parties, state: State) -> None:
    for i in range(state.move[SHIFTS]):
        for j in span(parties.by_unit, state.shifted[i]):
            party = parties.by_unit.items[j]
            if state.counters[parties.searched_by + party] != state.move[NUMBER]:
                state.counters[parties.searched_by + party] = state.move[NUMBER]
                set_violations(state, parties.constraint[party], _violations(parties, state, party))


@inlined
def _violations(parties: Parties, state: State, party: int) -> int:
    """For a wish, the components beyond the first. For a hard rule, the units outside the largest."""
    for i in span(parties.members, party):
        unit = parties.members.items[i]
        state.counters[parties.unreached + unit] = state.place_of[unit] != state.unseated
    components = seated = largest = 0
    for i in span(parties.members, party):
        if state.counters[parties.unreached + parties.members.items[i]]:
            size = _component_size(parties, state, parties.members.items[i], parties.relation[party])
            components, seated, largest = components + 1, seated + size, max(largest, size)
    return seated - largest if state.is_hard[parties.constraint[party]] else max(components - 1, 0)


@inlined
def _component_size(parties: Parties, state: State, first: int, relation: int) -> int:
    scratch, unreached, queue = state.counters, parties.unreached, parties.queue
    scratch[queue], scratch[unreached + first] = first, 0
    done, reached, steps = 0, 1, 0
    while done < reached:
        for i in related_to(state, relation, state.place_of[scratch[queue + done]]):
            other = first_at(state, state.related.items[i])
            while other < state.units:
                if scratch[unreached + other]:
                    scratch[queue + reached], scratch[unreached + other] = other, 0
                    reached += 1
                other, steps = state.after[other], steps + 1
            steps += 1
        done, steps = done + 1, steps + 6
    spend(state, steps)
    return reached


def encode(encoding: Encoding) -> Parties:
    found = [pattern for pattern in encoding.take(ConnectedGroup) if len(encoding.heads(pattern.who)) > 1]
    members = [list(encoding.heads(pattern.who)) for pattern in found]
    by_unit: list[list[int]] = [[] for _ in encoding.units]
    for number, (pattern, party) in enumerate(zip(found, members, strict=True)):
        if encoding.round_of[party[0]] == encoding.round_of[party[-1]]:
            encoding.parties.append(party)
            encoding.befriend(party, party, pattern.via)
        else:
            encoding.stays[party[-1]] = party[0]
        for unit in party:
            by_unit[unit].append(number)
    return Parties(
        by_unit=as_lists(by_unit),
        members=as_lists(members),
        relation=ints(encoding.relation(pattern.via) for pattern in found),
        constraint=ints(encoding.constraints(pattern.weight) for pattern in found),
        searched_by=encoding.counters([0] * len(found)),
        unreached=encoding.counters([0] * len(by_unit)),
        queue=encoding.counters([0] * max(map(len, members), default=0)),
    )
