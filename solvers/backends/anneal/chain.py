"""One annealing chain and its schedule: first any valid plan, then ever better scores."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from seatwise.solvers.backends.anneal.encoding import Encoding
from seatwise.solvers.backends.anneal.landscape import BROKEN, OVERFULL, SCORE
from seatwise.solvers.backends.anneal.ledger import benched
from seatwise.solvers.backends.anneal.moves import new_draft
from seatwise.solvers.backends.anneal.start import first_arrangement
from seatwise.solvers.backends.anneal.walk import SAMPLE, Climate, Record, walk
from seatwise.solvers.kernels.bitops import Ints
from seatwise.solvers.runtime.run import Run

NO_PLAN = 2**62  # guests left out, until there is a valid plan
ROUND = 2_000_000  # steps of work between looks at the clock: some milliseconds
PATIENCE = 300 * ROUND  # the most work for each stage when there is no time limit: some seconds
STAGES = 24  # temperatures in one cooling, at least
MOLTEN, TEPID, FROZEN = 2.0, 6.0, 14.0  # prices of a broken rule, in temperatures
HOT = 0.2  # the first temperature, as a share of a move's mean change of score
COOL, COLD = 0.5, 0.1  # as shares of the least change: where the cooling ends, and then the quench
QUENCH = 0.04  # the share of the time for the first quench; the last gets twice that
TOLERANCE = 0.6  # the share of the time for which a table may be overfull, or a rule broken


class Chain:
    def __init__(self, encoding: Encoding, seed: int, partial: bool) -> None:
        rng = random.Random(seed)
        self.land = land = encoding.landscape
        self.state = benched(encoding)
        self.draft = new_draft(self.state, rng.getrandbits(63))
        self.record = Record(self.state.place_of.copy(), np.array([NO_PLAN, 0]), np.zeros(SAMPLE, np.int64))
        self.moves = 0
        self._dearest_wish = encoding.dearest_wish
        self._places = encoding.bench + partial
        self._unavoidable = max(0, int(land.size.sum() - land.capacity.sum())) if partial else 0
        work = _work_per_move(encoding)
        self._round = max(1, ROUND // work)
        self._patience = min(PATIENCE // work, 10_000 * len(land.size) * encoding.bench)
        self.put(first_arrangement(encoding, rng, partial))  # compiles on the caller's thread, which hears Ctrl-C

    @property
    def merit(self) -> tuple[int, int]:
        """Of the best plan so far; more is better."""
        return -int(self.record.merit[0]), int(self.record.merit[1])

    def rounds(self, run: Run, scored: bool) -> Iterator[None]:
        """Search, with a pause after each round of moves."""
        # Time that a partial seating spends on one more guest is time that its score does not get.
        reserve = run.remaining / 2 if scored and math.isfinite(run.remaining) else 0
        for _ in self._seek():
            yield
            left_out = self.record.merit[0]
            spent = self.moves >= self._patience and math.isinf(run.remaining)
            if left_out <= self._unavoidable or spent or run.remaining <= reserve * (left_out < NO_PLAN):
                break
        if scored and self.record.merit[0] < NO_PLAN:
            yield from self._polish(run)

    def put(self, place_of: Sequence[int] | Ints) -> None:
        """Move every unit to the given place."""
        units = len(place_of)
        self.state.move[:] = np.stack([np.arange(units), self.state.place_of, place_of], 1)
        self.walk(self.steady(FROZEN), 1, units)

    def walk(self, climate: Climate, moves: int, given: int = 0) -> int:
        self.moves += moves
        return walk(self.land, self.state, self.draft, self.record, climate, moves, given)

    def steady(self, price: float, per_point: float = 0.0) -> Climate:
        """Leaving a guest out is cheaper than breaking a rule, so that cooling ends in a valid plan."""
        prices = np.array([price, price, per_point, price / 2])
        return Climate(prices, price, price, 0.0, self._unavoidable, self._places, self._unavoidable)

    def _seek(self) -> Iterator[None]:
        """Mend the start with an eye on the score. Failing that, cool blindly, each time more slowly."""
        yield from self._cool(FROZEN, 200, FROZEN / 3 / self._dearest_wish)
        for attempt in count():  # every other cooling keeps most of what is in order
            yield from self._cool(TEPID if attempt % 2 else MOLTEN, 300 * 1.5**attempt)

    def _cool(self, warmest: float, moves_per_unit: float, per_point: float = 0.0) -> Iterator[None]:
        moves = int(moves_per_unit * len(self.land.size))
        stages = max(STAGES, moves // self._round)
        for price in np.geomspace(warmest, FROZEN, stages).tolist():
            self.walk(self.steady(price, per_point), moves // stages + 1)
            yield

    def _polish(self, run: Run) -> Iterator[None]:
        """One cooling that fills the time, while the prices of faults adapt.

        A quench comes first too, for a start that is nearly right and that heat would only spoil.
        """
        allowance = int(self.record.merit[0])
        climate = self.steady(FROZEN)._replace(allowance=allowance, goal=-1, tolerance=TOLERANCE)
        self.walk(climate, SAMPLE)
        changes = np.abs(self.record.changes[self.record.changes != 0]).tolist() or [1]
        self.put(self.record.place_of)
        least, hot = min(changes), max(HOT * float(np.mean(changes)), min(changes))
        schedule = np.log([COLD * least, COLD * least, hot, COOL * least, COLD * least])
        moves, lost_at = min(self._round, self._patience // STAGES), 0.0
        for done in self._progress(run, self._patience // moves):
            temperature = math.exp(np.interp(done, [0, QUENCH, QUENCH, 1 - 2 * QUENCH, 1], schedule))
            dearest = FROZEN + 4 * max(changes) / temperature
            climate.price[SCORE:] = 1 / temperature, dearest
            if self.walk(climate._replace(cheapest=0.1, dearest=dearest), moves):
                lost_at = done
            elif done > lost_at + 0.1:  # frozen in a state that breaks a rule
                self.put(self.record.place_of)
                climate.price[[OVERFULL, BROKEN]], lost_at = dearest, done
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
    land, units = encoding.landscape, len(encoding.units)
    neighbours = len(land.related.rows) / encoding.bench * max(1, units / encoding.bench)
    flooded = float(np.square(np.diff(land.block_units.start)).sum()) / units
    roles = len(land.companies.rows) / units
    return int(30 + 4 * len(land.tallies.rows) / units + 4 * neighbours * (1 + flooded + roles * roles))
