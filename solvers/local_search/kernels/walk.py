"""The compiled inner loop: propose a move, evaluate it, and accept or undo it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seatwise.solvers.jit.bitops import Ints, random_below
from seatwise.solvers.jit.decorators import bundle, inlined, kernel
from seatwise.solvers.local_search.kernels.instance import BROKEN, OVERFULL, SCORE, Instance
from seatwise.solvers.local_search.kernels.moves import Proposal, propose
from seatwise.solvers.local_search.kernels.state import State, make, settle

LEFT_OUT = 3  # after the entries of `State.costs`
SAMPLE = 512  # changes of score that are remembered, to set the temperature by
PERIOD = 256  # moves between adjustments of the penalties
GRAIN = 2**30


@bundle
class Parameters(NamedTuple):
    """Penalties are in units of the temperature: a move that costs x is kept with probability exp(-x)."""

    penalty: NDArray[np.float64]  # of a head too many, a broken rule, a point lost, a guest too many left out
    min_penalty: float  # the range within which the first two penalties adapt
    max_penalty: float
    tolerance: float  # the share of the time for which each of those two costs may be above zero
    allowance: int  # guests who may be left out for nothing
    places: int  # those open to moves, which include the unseated place only for a partial seating
    goal: int  # stop at a valid plan that leaves out no more than this
    guidance: float = 0.0  # the points that a unit of the balances' strain counts as


@bundle
class Record(NamedTuple):
    """The best valid plan so far."""

    place_of: Ints
    quality: Ints  # the guests left out, and the score
    changes: Ints


@kernel
def walk(
    instance: Instance, state: State, proposal: Proposal, record: Record, parameters: Parameters, moves: int, given: int
) -> int:
    """Try some moves, and return how many ended in a valid plan.

    If `given` is not 0, the first is that many rows of `state.move`, and is kept whatever it costs.
    """
    costs, penalty = state.costs, parameters.penalty
    valid = overfull_for = broken_for = 0
    for number in range(1, moves + 1):
        length = given if given else propose(instance, state, proposal, parameters.places)
        overfull, broken, score = costs[OVERFULL], costs[BROKEN], costs[SCORE]
        left_out = max(state.load[-1], parameters.allowance)
        strain = state.tallies.strain[0]
        make(instance, state, length)
        cost = penalty[OVERFULL] * (costs[OVERFULL] - overfull) + penalty[BROKEN] * (costs[BROKEN] - broken)
        cost += penalty[SCORE] * (score - costs[SCORE] + parameters.guidance * (state.tallies.strain[0] - strain))
        cost += penalty[LEFT_OUT] * (max(state.load[-1], parameters.allowance) - left_out)
        record.changes[number % SAMPLE] = costs[SCORE] - score
        keep = given > 0 or _accepts(proposal.rng, cost)
        settle(instance, state, length, keep)
        given = 0
        if not keep:
            costs[OVERFULL], costs[BROKEN], costs[SCORE] = overfull, broken, score
        overfull_for += costs[OVERFULL] > 0
        broken_for += costs[BROKEN] > 0
        if costs[OVERFULL] == 0 and costs[BROKEN] == 0:
            valid += 1
            _remember(state, record)
            if state.load[-1] <= parameters.goal:
                break
        if number % PERIOD == 0:
            _adapt(parameters, OVERFULL, overfull_for)
            _adapt(parameters, BROKEN, broken_for)
            overfull_for = broken_for = 0
    return valid


@inlined
def _accepts(rng: Ints, cost: float) -> bool:
    return cost <= 0 or (cost < 20 and random_below(rng, GRAIN) < GRAIN * math.exp(-cost))


@inlined
def _remember(state: State, record: Record) -> None:
    left_out, score = state.load[-1], state.costs[SCORE]
    if left_out < record.quality[0] or (left_out == record.quality[0] and score > record.quality[1]):
        record.quality[0], record.quality[1] = left_out, score
        for unit in range(len(state.place_of)):
            record.place_of[unit] = state.place_of[unit]


@inlined
def _adapt(parameters: Parameters, cost: int, violated_for: int) -> None:
    """With too low a penalty the walk never returns to a valid plan; with too high a one it cannot leave it."""
    penalty = parameters.penalty[cost] * (1 + 0.02 * (violated_for / PERIOD - parameters.tolerance))
    parameters.penalty[cost] = min(max(penalty, parameters.min_penalty), parameters.max_penalty)
