"""Even spreads. Each is a few tallies: sums over a group's guests that have bounds."""

from collections import Counter
from collections.abc import Iterator, Mapping
from statistics import mean
from typing import NamedTuple

import numpy as np

from seatwise.models.common.bits import members
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import inlined, step
from seatwise.solvers.jit.references import by_reference
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.state import (
    Lists,
    State,
    add,
    as_lists,
    charge,
    ints,
    set_violations,
    span,
    spend,
    values_of,
)
from seatwise.solvers.lowering.patterns import EvenSpread

FLOATING = -1  # as `least`: the bounds are an even share of those who sit in any group at the moment
UNBOUNDED = 2**62
GRAINS_PER_GUEST = 4  # of a typical guest's margin; each grain that a sum lacks is one violation


@by_reference
class Balances(NamedTuple):
    by_unit: Lists  # the tallies that count it
    amounts: Ints  # by item of `by_unit`
    group: Ints  # by balance and place, or -1
    groups: Ints  # by balance: how many
    excess: Ints  # by balance: the first of a counter for each group, of how far its tallies are out together
    constraints: Ints  # likewise
    guide: Ints  # by balance: a counter of the groups' excess beyond the first, which a wish is not charged for
    balance: Ints  # by tally, as are the rest
    least: Ints
    most: Ints
    grain: Ints
    held: Ints  # the first of a counter for each group, and one more for their total


class _Tally(NamedTuple):
    amounts: Mapping[int, int]  # by guest
    least: int
    most: int
    grain: int


@inlined
def count(balances: Balances, state: State, unit: int, place: int, sign: int) -> None:
    for i in span(balances.by_unit, unit):
        tally = balances.by_unit.items[i]
        group = balances.group[balances.balance[tally], place]
        if group >= 0:
            _add(balances, state, tally, group, sign * balances.amounts[i])


@step
def _add(balances: Balances, state: State, tally: int, own: int, amount: int) -> None:
    balance, first = balances.balance[tally], balances.held[tally]
    groups = balances.groups[balance]
    total = state.counters[first + groups]
    every_share_changes = balances.least[tally] == FLOATING
    for group in range(groups) if every_share_changes else range(own, own + 1):
        held = state.counters[first + group]
        change = _excess(balances, tally, held + amount if group == own else held, total + amount)
        change -= _excess(balances, tally, held, total)
        spend(state, 8)
        if change:
            old, constraint = state.counters[balances.excess[balance] + group], balances.constraints[balance] + group
            add(state, balances.excess[balance] + group, change)
            if state.is_hard[constraint]:
                charge(state, constraint, change)
            else:
                set_violations(state, constraint, min(old + change, 1))
                charge(state, balances.guide[balance], max(old + change, 1) - max(old, 1))
    add(state, first + own, amount)
    add(state, first + groups, amount)


@inlined
def _excess(balances: Balances, tally: int, held: int, total: int) -> int:
    least, most, grain = balances.least[tally], balances.most[tally], balances.grain[tally]
    if least == FLOATING:
        groups = balances.groups[balances.balance[tally]]
        least, most = total // groups, (total + groups - 1) // groups
    distance = max(least - held, held - most, 0)
    return int((distance + grain - 1) // grain) if distance else 0


def encode(encoding: Encoding) -> Balances:
    found = encoding.take(EvenSpread)
    tallies = [(number, tally) for number, pattern in enumerate(found) for tally in _tallies(encoding, pattern)]
    amounts: list[Counter[int]] = [Counter() for _ in encoding.units]
    for number, (_, tally) in enumerate(tallies):
        for guest, amount in tally.amounts.items():
            for unit in encoding.units_of[guest]:
                amounts[unit][number] += amount
    group, excess, constraints, guide = np.full((len(found), encoding.unseated + 1), -1), [], [], []
    for number, pattern in enumerate(found):
        for position, seats in enumerate(pattern.groups.values()):
            group[number, members(encoding.places.of(seats))] = position
        when_empty = sum(max(tally.least, 0) for balance, tally in tallies if balance == number)
        violations = when_empty if pattern.weight is None else min(when_empty, 1)
        excess.append(encoding.counters([when_empty] * len(pattern.groups)))
        constraints.append(encoding.constraints(pattern.weight, [violations] * len(pattern.groups)))
        guide.append(encoding.counters([(when_empty - violations) * len(pattern.groups)]))
        if pattern.weight:
            encoding.guides[guide[-1]] = pattern.weight
    return Balances(
        by_unit=as_lists(amounts),
        amounts=values_of(amounts),
        group=group,
        groups=ints(len(pattern.groups) for pattern in found),
        excess=ints(excess),
        constraints=ints(constraints),
        guide=ints(guide),
        balance=ints(balance for balance, _ in tallies),
        least=ints(tally.least for _, tally in tallies),
        most=ints(tally.most for _, tally in tallies),
        grain=ints(tally.grain for _, tally in tallies),
        held=ints(encoding.counters([0] * (len(found[balance].groups) + 1)) for balance, _ in tallies),
    )


def _tallies(encoding: Encoding, pattern: EvenSpread) -> Iterator[_Tally]:
    partial = encoding.partial or encoding.roster.headcount > len(encoding.room.seats)
    is_fixed = pattern.has_fixed_shares(partial)
    for share in pattern.fixed_shares(encoding.roster):
        yield _Tally(dict.fromkeys(members(share.who), 1), share.least if is_fixed else FLOATING, share.most, 1)
    for margin in filter(None, pattern.margins):
        yield _Tally(margin, 0, UNBOUNDED, max(1, int(mean(map(abs, margin.values()))) // GRAINS_PER_GUEST))
