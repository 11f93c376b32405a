"""The compiled inner loop: propose a move, price it, and keep it or take it back."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.backends.anneal.landscape import BROKEN, OVERFULL, SCORE, Landscape
from seatwise.solvers.backends.anneal.ledger import State, make, settle
from seatwise.solvers.backends.anneal.moves import Draft, propose
from seatwise.solvers.kernels.bitops import Ints, random_below
from seatwise.solvers.kernels.jit import bundle, inlined, kernel

LEFT_OUT = 3  # after the ledger's accounts
SAMPLE = 512  # changes of score that are remembered, to set the temperature by
PERIOD = 256  # moves between adjustments of the prices
GRAIN = 2**30


@bundle
class Climate(NamedTuple):
    """Prices are in units of the temperature: a move that costs x is kept with probability exp(-x)."""

    price: NDArray[np.float64]  # of a head too many, a broken rule, a point lost, a guest too many left out
    cheapest: float  # the range within which the first two prices adapt
    dearest: float
    tolerance: float  # the share of the time for which each of those two accounts may be in debt
    allowance: int  # guests who may be left out for nothing
    places: int  # those open to moves, which take in the bench only for a partial seating
    goal: int  # stop at a valid plan that leaves out no more than this


@bundle
class Record(NamedTuple):
    """The best valid plan so far."""

    place_of: Ints
    merit: Ints  # the guests left out, and the score
    changes: Ints


@kernel
def walk(land: Landscape, state: State, draft: Draft, record: Record, climate: Climate, moves: int, given: int) -> int:
    """Try some moves, and return how many ended in a valid plan.

    If `given` is not 0, the first is that many rows of `state.move`, and is kept whatever it costs.
    """
    ledger, price = state.ledger, climate.price
    valid = overfull_for = broken_for = 0
    for number in range(1, moves + 1):
        length = given if given else propose(land, state, draft, climate.places)
        overfull, broken, score = ledger[OVERFULL], ledger[BROKEN], ledger[SCORE]
        left_out = max(state.load[-1], climate.allowance)
        make(land, state, length)
        cost = price[OVERFULL] * (ledger[OVERFULL] - overfull) + price[BROKEN] * (ledger[BROKEN] - broken)
        cost += price[SCORE] * (score - ledger[SCORE])
        cost += price[LEFT_OUT] * (max(state.load[-1], climate.allowance) - left_out)
        record.changes[number % SAMPLE] = ledger[SCORE] - score
        keep = given > 0 or _accepts(draft.dice, cost)
        settle(land, state, length, keep)
        given = 0
        if not keep:
            ledger[OVERFULL], ledger[BROKEN], ledger[SCORE] = overfull, broken, score
        overfull_for += ledger[OVERFULL] > 0
        broken_for += ledger[BROKEN] > 0
        if ledger[OVERFULL] == 0 and ledger[BROKEN] == 0:
            valid += 1
            _remember(state, record)
            if state.load[-1] <= climate.goal:
                break
        if number % PERIOD == 0:
            _adapt(climate, OVERFULL, overfull_for)
            _adapt(climate, BROKEN, broken_for)
            overfull_for = broken_for = 0
    return valid


@inlined
def _accepts(dice: Ints, cost: float) -> bool:
    return cost <= 0 or (cost < 20 and random_below(dice, GRAIN) < GRAIN * math.exp(-cost))


@inlined
def _remember(state: State, record: Record) -> None:
    left_out, score = state.load[-1], state.ledger[SCORE]
    if left_out < record.merit[0] or (left_out == record.merit[0] and score > record.merit[1]):
        record.merit[0], record.merit[1] = left_out, score
        for unit in range(len(state.place_of)):
            record.place_of[unit] = state.place_of[unit]


@inlined
def _adapt(climate: Climate, account: int, in_debt_for: int) -> None:
    """Too low a price and the walk never comes back to a valid plan; too high, and it cannot get about."""
    price = climate.price[account] * (1 + 0.02 * (in_debt_for / PERIOD - climate.tolerance))
    climate.price[account] = min(max(price, climate.cheapest), climate.dearest)
