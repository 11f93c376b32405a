"""One annealing chain and its schedule: first any valid plan, then ever better scores."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from seatwise.solvers.jit.bitops import Ints
from seatwise.solvers.local_search.encoding import Encoding
from seatwise.solvers.local_search.kernels.instance import BROKEN, OVERFULL, SCORE
from seatwise.solvers.local_search.kernels.moves import new_proposal
from seatwise.solvers.local_search.kernels.state import all_unseated
from seatwise.solvers.local_search.kernels.walk import SAMPLE, Parameters, Record, walk
from seatwise.solvers.local_search.start import first_arrangement
from seatwise.solvers.runtime.run import Run

NO_PLAN = 2**62  # guests left out, until there is a valid plan
ROUND = 2_000_000  # steps of work between looks at the clock: some milliseconds
SOFT_LIMIT = 300 * ROUND  # the most work for each phase when there is no time limit: some seconds
STAGES = 24  # temperatures in one cooling, at least
LOW_PENALTY, MEDIUM_PENALTY, HIGH_PENALTY = 2.0, 6.0, 14.0  # penalties for a violation, in units of the temperature
HOT = 0.2  # the first temperature, as a share of a move's mean change of score
COOL, COLD = 0.5, 0.1  # as shares of the least change: where the cooling ends, and then the quench
QUENCH = 0.04  # the share of the time for the first quench; the last gets twice that
TOLERANCE = 0.6  # the share of the time for which a table may be overfull, or a rule broken


class Chain:
    def __init__(self, encoding: Encoding, seed: int, partial: bool) -> None:
        rng = random.Random(seed)
        self.instance = instance = encoding.instance
        self.state = all_unseated(encoding)
        self.proposal = new_proposal(self.state, rng.getrandbits(63))
        self.record = Record(self.state.place_of.copy(), np.array([NO_PLAN, 0]), np.zeros(SAMPLE, np.int64))
        self.moves = 0
        self._largest_weight = encoding.largest_weight
        self._places = encoding.unseated + partial
        self._unavoidable = max(0, int(instance.size.sum() - instance.capacity.sum())) if partial else 0
        work = _work_per_move(encoding)
        self.soft_steps = SOFT_LIMIT
        self._round = max(1, ROUND // work)
        self._soft_limit = min(SOFT_LIMIT // work, 10_000 * len(instance.size) * encoding.unseated)
        self.put(first_arrangement(encoding, rng, partial))  # compiles on the caller's thread, which receives Ctrl-C

    @property
    def quality(self) -> tuple[int, int]:
        """Of the best plan so far; more is better."""
        return -int(self.record.quality[0]), int(self.record.quality[1])

    @property
    def has_plan(self) -> bool:
        return bool(self.record.quality[0] < NO_PLAN)

    @property
    def is_valid(self) -> bool:
        return not self.state.costs[[OVERFULL, BROKEN]].any()

    def rounds(self, run: Run, scored: bool) -> Iterator[None]:
        """Search, with a pause after each round of moves."""
        # Time that a partial seating spends on one more guest is time that its score does not get.
        yield from self.find_valid(run, reserve=run.remaining / 2 if scored and math.isfinite(run.remaining) else 0)
        if scored:
            yield from self.improve(run)

    def find_valid(self, run: Run, effort: float = 1.0, reserve: float = 0.0) -> Iterator[None]:
        """Without a time limit, `effort` is its share of the usual work."""
        limit, repairs = self.moves + effort * self._soft_limit, self._repairs()
        while (left_out := self.record.quality[0]) > self._unavoidable:
            if run.remaining <= reserve * (left_out < NO_PLAN) or (self.moves >= limit and math.isinf(run.remaining)):
                return
            yield next(repairs)

    def improve(self, run: Run, effort: float = 1.0) -> Iterator[None]:
        if not self.has_plan:
            return
        if self.instance.balances.weights.any():
            # A group that is out costs the same however far out it is, so the score alone has no slope to follow.
            yield from self._optimise(run.part(run.remaining / 2), effort, guidance=1.0)
        yield from self._optimise(run, effort)

    def mend(self, run: Run) -> Iterator[None]:
        """Make the present arrangement valid, if that is easy, at little cost to its score."""
        for _ in self._cool(HIGH_PENALTY, 200, HIGH_PENALTY / 3 / self._largest_weight):
            yield
            if self.is_valid or not run.remaining:
                return

    def put(self, place_of: Sequence[int] | Ints) -> None:
        """Move every unit to the given place."""
        units = len(place_of)
        self.state.move[:] = np.stack([np.arange(units), self.state.place_of, place_of], 1)
        self.walk(self.steady(HIGH_PENALTY), 1, units)

    def walk(self, parameters: Parameters, moves: int, given: int = 0) -> int:
        self.moves += moves
        return walk(self.instance, self.state, self.proposal, self.record, parameters, moves, given)

    def steady(self, penalty: float, per_point: float = 0.0) -> Parameters:
        """Leaving a guest out is cheaper than breaking a rule, so that cooling ends in a valid plan."""
        penalties = np.array([penalty, penalty, per_point, penalty / 2])
        return Parameters(penalties, penalty, penalty, 0.0, self._unavoidable, self._places, self._unavoidable)

    def _repairs(self) -> Iterator[None]:
        """Repair the start, weighing the score a little. Failing that, ignore the score and cool ever more slowly."""
        start = self.state.place_of.copy()
        yield from self._cool(HIGH_PENALTY, 200, HIGH_PENALTY / 3 / self._largest_weight)
        for attempt in count():  # every second cooling starts cooler, to keep most of the current plan
            if len(self.instance.orders.weights):  # no cooling restores a long order once it has melted
                self.put(start)
                yield from self._cool(HIGH_PENALTY, 300 * 1.5**attempt)
            yield from self._cool(MEDIUM_PENALTY if attempt % 2 else LOW_PENALTY, 300 * 1.5**attempt)

    def _cool(self, first_penalty: float, moves_per_unit: float, per_point: float = 0.0) -> Iterator[None]:
        moves = int(moves_per_unit * len(self.instance.size))
        stages = max(STAGES, moves // self._round)
        for penalty in np.geomspace(first_penalty, HIGH_PENALTY, stages).tolist():
            self.walk(self.steady(penalty, per_point), moves // stages + 1)
            yield

    def _optimise(self, run: Run, effort: float, guidance: float = 0.0) -> Iterator[None]:
        """One cooling that fills the time, while the penalties adapt.

        A quench comes first too, for a start that is nearly right and that a high temperature would lose.
        """
        allowance = int(self.record.quality[0])
        parameters = self.steady(HIGH_PENALTY)._replace(allowance=allowance, goal=-1, tolerance=TOLERANCE)
        parameters = parameters._replace(guidance=guidance)
        self.walk(parameters, SAMPLE)
        changes = np.abs(self.record.changes[self.record.changes != 0]).tolist() or [1]
        self.put(self.record.place_of)
        changes += [weight for weight in self.instance.balances.weights.tolist() if weight]  # a sample may miss them
        least, hot = min(changes), max(HOT * float(np.mean(changes)), min(changes))
        schedule = np.log([COLD * least, COLD * least, hot, COOL * least, COLD * least])
        limit = max(STAGES, int(effort * self._soft_limit))
        moves, lost_at = min(self._round, limit // STAGES), 0.0
        for done in self._progress(run, limit // moves):
            temperature = math.exp(np.interp(done, [0, QUENCH, QUENCH, 1 - 2 * QUENCH, 1], schedule))
            max_penalty = HIGH_PENALTY + 4 * max(changes) / temperature
            parameters.penalty[SCORE:] = 1 / temperature, max_penalty
            if self.walk(parameters._replace(min_penalty=0.1, max_penalty=max_penalty), moves):
                lost_at = done
            elif done > lost_at + 0.1:  # stuck in an infeasible state
                self.put(self.record.place_of)
                parameters.penalty[[OVERFULL, BROKEN]], lost_at = max_penalty, done
            yield

    @staticmethod
    def _progress(run: Run, rounds: int) -> Iterator[float]:
        """From 0 to 1: by the clock if there is a time limit, else by rounds, which can be repeated."""
        allowed = run.remaining
        if math.isinf(allowed):
            yield from (done / rounds for done in range(rounds) if run.remaining)
            return
        while left := run.remaining:
            yield 1 - left / allowed


def _work_per_move(encoding: Encoding) -> int:
    """Roughly how many array entries a move reads."""
    instance, units = encoding.instance, len(encoding.units)
    neighbours = len(instance.related.rows) / encoding.unseated * max(1, units / encoding.unseated)
    flooded = float(np.square(np.diff(instance.party_units.start)).sum()) / units
    roles = len(instance.neighbour_counts.rows) / units
    readers = len(instance.circuit.by_unit.rows) / units + len(instance.circuit.by_place.rows) / encoding.unseated
    gates = min(len(instance.circuit.inputs.rows), 2 * readers * len(instance.circuit.inputs.rows) ** 0.5)
    counts = (len(instance.group_counts.rows) + 4 * len(instance.balances.amounts)) / units + 8 * len(
        instance.orders.ranks
    )
    return int(30 + 2 * gates + 4 * counts + 4 * neighbours * (1 + flooded + roles * roles))
