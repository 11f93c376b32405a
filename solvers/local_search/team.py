"""A chain and a specialist, who share one thread.

The specialist is many times faster, but knows few rules and moves guests singly. The chain knows every rule and
moves whole parties, so it judges and mends what the specialist offers.
"""

import math
from collections.abc import Iterator

from seatwise.solvers.bounds.relaxation import Relaxation
from seatwise.solvers.local_search.chain import Chain
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.specialists import specialist_for
from seatwise.solvers.local_search.specialists.base import Specialist
from seatwise.solvers.runtime.run import Run

TRIAL = 0.1  # the share of the time that each gets to show what it can do
SHARE = 0.48  # of the rest, which the specialist gets for knowing every rule, and again for winning its trial
SWEEPS = 20_000  # for the specialist, when there is no time limit


class Team:
    def __init__(self, chain: Chain, encoding: Encoding, relaxation: Relaxation, seed: int) -> None:
        self._chain, self._encoding, self._relaxation, self._seed = chain, encoding, relaxation, seed

    def rounds(self, run: Run) -> Iterator[None]:
        chain = self._chain
        yield from chain.find_valid(run.part(TRIAL / 2 * run.remaining), TRIAL / 2)
        specialist = specialist_for(self._relaxation, self._seed)
        yield from self._turn(specialist, run, TRIAL)
        offered = chain.quality
        trial = run.part(TRIAL * run.remaining)
        yield from chain.find_valid(trial, TRIAL)
        yield from chain.improve(trial, TRIAL)
        # Among tight hard rules the chain may polish a plan, but it does not get far from one.
        has_won = chain.has_plan and (chain.quality == offered or specialist.is_hemmed_in)
        share = SHARE * (specialist.knows_every_rule + has_won)
        if share:
            yield from self._turn(specialist, run, share)
        yield from chain.find_valid(run)
        yield from chain.improve(run, 1 - share)

    def _turn(self, specialist: Specialist, run: Run, share: float) -> Iterator[None]:
        chain, offered, arrangement = self._chain, -math.inf, None
        steps = share * min(chain.soft_steps, SWEEPS * specialist.sweep) if math.isinf(run.remaining) else math.inf
        before = chain.state.place_of.copy()
        for _ in specialist.rounds(run.part(share * run.remaining), steps):
            if specialist.value > offered:
                guests = self._relaxation.guest_of.tolist()
                offered, arrangement = specialist.value, self._encoding.place_of(guests, specialist.seat_of().tolist())
                chain.put(arrangement)
            yield
        if arrangement is not None and not chain.is_valid:
            yield from chain.mend(run)
        if not chain.has_plan:
            chain.put(before)  # it may have an order that no cooling would restore
