"""One annealing chain and its schedule: first any valid plan, then ever better scores."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, cycle

import numpy as np

from seatwise.models.common.fields import FrozenDict
from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.local_search import moves
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.kernel import BEST_SCORE, LEFT_OUT, Record, Settings, walk
from seatwise.solvers.local_search.start import first_arrangement
from seatwise.solvers.local_search.state import (
    PER_GUEST_LEFT_OUT,
    PER_HEAD,
    PER_POINT,
    PER_VIOLATION,
    SHIFTS,
    TRIES,
    WORK,
    ints,
)
from seatwise.solvers.local_search.terms import Terms
from seatwise.solvers.lowering.patterns import Meetings
from seatwise.solvers.runtime.run import Run

NO_PLAN = 2**62  # guests left out, until there is a valid plan
TURN = 1_000_000  # steps of work between looks at the clock: a millisecond or two
STAGES = 24  # temperatures in one cooling, at least
SAMPLE = 512  # changes of score that the temperatures are set by
LOW_PENALTY, MEDIUM_PENALTY, HIGH_PENALTY = 2.0, 6.0, 14.0  # for a violation, in units of the temperature
HOT = 0.2  # the first temperature, as a share of a move's mean change of score
COOL, COLD = 0.5, 0.1  # as shares of the least change: where the cooling ends, and then the quench
QUENCH = 0.05  # the share of a cooling
LONG, BRIEF = 3000, 150  # sweeps in a cooling; many find the optimum more often than one very long one
BRIEF_COOLINGS = 8  # after each long one
STUCK = 0.1  # the share of a cooling without a valid plan, after which it returns to the best
STEADY = Settings(0.0, math.inf, 0, -1, rate=0.0)
PARTING = STEADY._replace(rise=0.1, ebb=0.01)
COOLING = Settings(0.1, math.inf, 0, -1, rise=0.1, ebb=0.01, broken_share=0.95, overfull_share=0.8)


class Budget:
    """What is left of a run's time, and of an amount of work. Either may be infinite."""

    def __init__(self, run: Run, effort: Ints, work: float) -> None:
        self._run, self._effort = run, effort
        self._seconds, self._first_step, self.work = run.remaining, int(effort[WORK]), work

    @property
    def spent(self) -> float:
        """From 0 to 1."""
        if not (seconds := self._run.remaining) or self.work <= 0:
            return 1.0
        by_clock = 1 - seconds / self._seconds if seconds < math.inf else 0
        return min(1.0, max(by_clock, (int(self._effort[WORK]) - self._first_step) / self.work))

    def part(self, share: float = 1.0) -> "Budget":
        """Of what is left."""
        work = self.work - (int(self._effort[WORK]) - self._first_step)
        return Budget(self._run.part(share * self._run.remaining), self._effort, share * work)


class Chain:
    def __init__(self, encoding: Encoding, terms: Terms, seed: int, start: Mapping[int, int] = FrozenDict()) -> None:
        """`start` has the places of some units."""
        self._rng = rng = random.Random(seed)
        self._encoding, self._terms = encoding, terms
        self.state = state = encoding.new_state(rng.getrandbits(63))
        self.moves = moves.prepare(encoding, terms, state)
        self.record = Record(state.place_of.copy(), ints([NO_PLAN, 0]), np.zeros(SAMPLE, np.int64))
        self._unavoidable = sum(encoding.unrolled.overflow)
        self.sweep = (
            state.units * state.unseated // state.rounds
        )  # tries in which each unit is sent to each place about once
        first = first_arrangement(encoding, terms, state, rng) if len(start) < state.units else []
        # This compiles, and on the caller's thread, which receives Ctrl-C.
        self.put([start[unit] if unit in start else first[unit] for unit in range(state.units)])

    @property
    def quality(self) -> tuple[int, int]:
        """Of the best plan so far; more is better."""
        return -int(self.record.quality[LEFT_OUT]), int(self.record.quality[BEST_SCORE])

    @property
    def tries(self) -> int:
        return int(self.state.effort[TRIES])

    def turns(self, run: Run, scored: bool, work: float) -> Iterator[None]:
        """Search, with a pause after each turn of moves. Each of the two phases may do so much work."""
        budget, repairs = Budget(run, self.state.effort, work), self._repairs()
        while (left_out := self.record.quality[LEFT_OUT]) > self._unavoidable:
            # Time that a partial seating spends on one more guest is time that its score does not get.
            if budget.spent >= (0.5 if scored and left_out < NO_PLAN and math.isinf(work) else 1):
                break
            yield next(repairs)
        if scored and self.record.quality[LEFT_OUT] < NO_PLAN:
            budget = Budget(run, self.state.effort, work)
            if self._encoding.guides:
                yield from self._improve(budget.part(0.5), guided=True)
            yield from self._improve(budget.part())

    def put(self, place_of: Sequence[int] | Ints) -> None:
        """Move every unit to the given place."""
        state = self.state
        state.shifted[:], state.origin[:], state.target[:] = np.arange(state.units), state.place_of, place_of
        state.move[SHIFTS] = state.units
        self.walk(1)

    def settle(self, place_of: Ints) -> Iterator[None]:
        """Go to an arrangement that is nearly right, and mend it without heat."""
        self.put(place_of)
        yield
        yield from self._raise_penalty(HIGH_PENALTY, 200, HIGH_PENALTY / 3 / self._encoding.largest_weight)

    def _walk_steadily(self, penalty: float, per_point: float, tries: int) -> None:
        """Leaving a guest out is cheaper than breaking a rule, so that cooling ends in a valid plan."""
        self.state.penalty[:] = penalty, penalty, per_point, penalty / 2
        self.walk(tries, Settings(penalty, penalty, self._unavoidable, self._unavoidable, rise=1.0, ebb=0.03))

    def walk(self, tries: int, settings: Settings = STEADY, work: float = math.inf) -> bool:
        return walk(self.state, self._terms, self.moves, self.record, settings, tries, 1 + int(min(work, TURN)))

    def _repairs(self) -> Iterator[None]:
        """Repair the start, weighing the score a little. Failing that, ignore the score and cool ever more slowly."""
        start = self.state.place_of.copy()
        if any(isinstance(it, Meetings) and it.weight is None for it in self._encoding.patterns):
            yield from self._part_pairs()
        yield from self._raise_penalty(HIGH_PENALTY, 200, HIGH_PENALTY / 3 / self._encoding.largest_weight)
        for attempt in count():  # every second cooling starts cooler, to keep most of the current plan
            if len(self._terms.orders.constraint):  # no cooling restores a long order once it has melted
                self.put(start)
                yield from self._raise_penalty(HIGH_PENALTY, 300 * 1.5**attempt)
            yield from self._raise_penalty(MEDIUM_PENALTY if attempt % 2 else LOW_PENALTY, 300 * 1.5**attempt)

    def _part_pairs(self) -> Iterator[None]:
        """Repeated meetings go soonest at a steady temperature, with gentle weights. Every other try has none."""
        for attempt in count():
            penalty, settings = (MEDIUM_PENALTY + 2, PARTING) if attempt % 2 == 0 else (4.0, STEADY)
            self.state.weight[:] = 0
            self.state.penalty[:] = 3 * penalty, penalty, 0, penalty / 2
            for _ in range(100 + 10 * attempt):
                self.walk(TURN, settings._replace(allowance=self._unavoidable, goal=self._unavoidable))
                yield

    def _raise_penalty(self, first: float, tries_per_unit: float, per_point: float = 0.0) -> Iterator[None]:
        self.state.weight[:] = 0
        length, began = int(tries_per_unit * self.state.units), self.tries
        while (done := (self.tries - began) / length) < 1:
            self._walk_steadily(first * (HIGH_PENALTY / first) ** done, per_point, length // STAGES + 1)
            yield

    def _improve(self, budget: Budget, guided: bool = False) -> Iterator[None]:
        """One cooling after another. A quench comes first, for a start that is nearly right, which heat would lose."""
        changes = self._sample_changes()
        least, hot = min(changes), max(HOT * float(np.mean(changes)), min(changes))
        yield from self._cool(budget.part(QUENCH), COLD * least, BRIEF * QUENCH, changes, guided)
        for sweeps in cycle([LONG, *[BRIEF] * BRIEF_COOLINGS]):
            if budget.spent == 1:
                return
            first = hot
            if sweeps == BRIEF:  # slow cooling may form the same large groups every time, and the wrong ones
                first = least * (hot / least) ** self._rng.random()
                if self._rng.random() < 0.5:
                    self.state.penalty[PER_POINT] = 0
                    self.walk(10 * self.state.units, Settings(0.1, math.inf, self._unavoidable, -1))
                else:
                    self.put(self.record.place_of)
            yield from self._cool(budget.part(), first, sweeps, changes, guided)

    def _sample_changes(self) -> list[int]:
        """How much moves change the score. It ends at the best plan."""
        self.state.weight[:] = 0
        self.state.penalty[:] = HIGH_PENALTY, HIGH_PENALTY, 0, HIGH_PENALTY / 2
        self.walk(SAMPLE, Settings(HIGH_PENALTY, HIGH_PENALTY, int(self.record.quality[LEFT_OUT]), -1))
        changes: list[int] = np.abs(self.record.changes[self.record.changes != 0]).tolist() or [1]
        self.put(self.record.place_of)
        return changes + list(self._encoding.guides.values())  # a sample may miss those

    def _cool(self, budget: Budget, first: float, sweeps: float, changes: list[int], guided: bool) -> Iterator[None]:
        """It hurries, if need be, to end within the budget. Meanwhile the penalties adapt."""
        state, least, largest, guides = self.state, min(changes), max(changes), self._encoding.guides
        schedule = np.log([first, min(first, COOL * least), COLD * least])
        length, began, valid_at = max(sweeps * self.sweep, STAGES * SAMPLE), self.tries, 0.0
        while (done := max(budget.spent, (self.tries - began) / length)) < 1:
            temperature = math.exp(np.interp(done, [0, 1 - QUENCH, 1], schedule))
            most = HIGH_PENALTY + 4 * largest / temperature
            state.penalty[[PER_POINT, PER_GUEST_LEFT_OUT]] = 1 / temperature, most
            if guided:
                state.weight[list(guides)] = ints(guides.values()) / temperature
            settings = COOLING._replace(most_penalty=most, allowance=int(self.record.quality[LEFT_OUT]))
            if self.walk(int(length / STAGES), settings, budget.work / STAGES):
                valid_at = done
            elif done > valid_at + STUCK:  # stuck among invalid arrangements
                self.put(self.record.place_of)
                state.penalty[[PER_HEAD, PER_VIOLATION]], valid_at = most, done
            yield
