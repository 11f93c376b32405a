"""Keeps the balances up to date. Each is a few tallies: sums over a group's guests that have bounds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np

from seatwise.models.common.bits import members
from seatwise.models.seating.guests import Roster
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.jit.decorators import bundle, inlined, step
from seatwise.solvers.local_search.kernels.instance import BROKEN, SCORE, Balances, as_lists
from seatwise.solvers.lowering.patterns import EvenSpread
from seatwise.solvers.lowering.places import Places

BALANCE, GROUPS, LEAST, MOST, GRAIN = range(5)  # the columns of a tally
FLOATING = -1  # as LEAST: the bounds are an even share of those who sit in any group at the moment
UNBOUNDED = 2**62
GRAINS_PER_GUEST = 4  # of a typical guest's margin; each grain that a sum lacks is one violation


@bundle
class Tallies(NamedTuple):
    held: Ints  # by tally and group
    total: Ints  # by tally
    excess: Ints  # by balance and group: how far its tallies are out, together
    strain: Ints  # one number: the wishes' excess beyond the first, by their weights. It is no part of the score.


def encode_balances(
    found: Sequence[EvenSpread], places: Places, units_of: Sequence[Sequence[int]], roster: Roster, partial: bool
) -> Balances:
    tallies: list[tuple[int, ...]] = []
    amounts: list[Counter[int]] = [Counter() for _ in range(1 + max(map(max, units_of)))]  # by unit and tally

    def add(by_guest: Mapping[int, int], *columns: int) -> None:
        for guest, amount in by_guest.items():
            for unit in units_of[guest]:
                amounts[unit][len(tallies)] += amount
        tallies.append(columns)

    partial |= roster.headcount > len(places.room.seats)
    group = np.full((len(found), len(places.seats) + 1), -1, np.int32)
    for number, pattern in enumerate(found):
        groups, fixed = len(pattern.groups), pattern.has_fixed_shares(places.room, partial)
        for position, seats in enumerate(pattern.groups.values()):
            group[number, members(places.of(seats))] = position
        for share in pattern.fixed_shares(roster):
            add(dict.fromkeys(members(share.who), 1), number, groups, share.least if fixed else FLOATING, share.most, 1)
        for margin in filter(None, pattern.margins):
            add(margin, number, groups, 0, UNBOUNDED, max(1, int(mean(map(abs, margin.values()))) // GRAINS_PER_GUEST))
    return Balances(
        weights=np.array([pattern.weight or 0 for pattern in found], np.int64),
        group=group,
        tallies=np.array(tallies, np.int64).reshape(-1, GRAIN + 1),
        by_unit=as_lists([list(own) for own in amounts]),
        amounts=np.array([amount for own in amounts for amount in own.values()], np.int64),
    )


def empty_tallies(balances: Balances, costs: Ints) -> Tallies:
    """With nobody seated. What that costs is added to `costs`."""
    widest = int(balances.tallies[:, GROUPS].max(initial=0))
    held = np.zeros((len(balances.tallies), widest), np.int64)
    excess = np.zeros((len(balances.weights), widest), np.int64)
    for balance, groups, least in balances.tallies[:, [BALANCE, GROUPS, LEAST]]:
        excess[balance, :groups] += max(least, 0)
    costs[BROKEN] += excess[balances.weights == 0].sum()
    costs[SCORE] -= balances.weights @ np.count_nonzero(excess, axis=1)
    strain = balances.weights @ np.maximum(excess - 1, 0).sum(1)
    return Tallies(held, np.zeros(len(held), np.int64), excess, np.array([strain], np.int64))


@step
def tally(balances: Balances, now: Tallies, costs: Ints, unit: int, place: int, sign: int) -> None:
    """Add a unit to the tallies of its place's groups, or take it away."""
    for role in range(balances.by_unit.start[unit], balances.by_unit.start[unit + 1]):
        number, amount = balances.by_unit.rows[role], sign * balances.amounts[role]
        balance, total = balances.tallies[number, BALANCE], now.total[number]
        own = balances.group[balance, place]
        if own < 0:
            continue
        floats = balances.tallies[number, LEAST] == FLOATING  # then every group's share changes
        for group in range(0 if floats else own, balances.tallies[number, GROUPS] if floats else own + 1):
            held = now.held[number, group]
            change = _excess(balances.tallies, number, held + amount * (group == own), total + amount)
            change -= _excess(balances.tallies, number, held, total)
            old = now.excess[balance, group]
            now.excess[balance, group] = old + change
            if balances.weights[balance]:
                costs[SCORE] -= balances.weights[balance] * (int(old + change > 0) - int(old > 0))
                now.strain[0] += balances.weights[balance] * (max(old + change, 1) - max(old, 1))
            else:
                costs[BROKEN] += change
        now.held[number, own] += amount
        now.total[number] += amount


@inlined
def _excess(tallies: Ints, number: int, held: int, total: int) -> int:
    least, most, groups = tallies[number, LEAST], tallies[number, MOST], tallies[number, GROUPS]
    if least == FLOATING:
        least, most = total // groups, (total + groups - 1) // groups
    return int((max(least - held, held - most, 0) + tallies[number, GRAIN] - 1) // tallies[number, GRAIN])
