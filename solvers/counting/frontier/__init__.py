"""Counts models with a narrow frontier by dynamic programming. docs/counting.md has the methods."""

import math
from contextlib import suppress

from seatwise.models.core import Model
from seatwise.models.core.constraints.circuit import Circuit
from seatwise.models.core.constraints.inverse import Inverse
from seatwise.solvers.counting.frontier.bin_packing import as_loads
from seatwise.solvers.counting.frontier.bins import Bins
from seatwise.solvers.counting.frontier.half import ROW_COST
from seatwise.solvers.counting.frontier.halves import MOST_VARIABLES, Halves
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.counting.frontier.order import narrow_cut, narrow_order
from seatwise.solvers.counting.frontier.paths import Paths, as_path
from seatwise.solvers.counting.frontier.sampleable import SampleableJob
from seatwise.solvers.counting.frontier.sweep import Sweep, Sweeps, anchor_value
from seatwise.solvers.counting.race import Race, SearchFinishedFirst
from seatwise.solvers.runtime.run import Run
from seatwise.solvers.transform.decompose import decompose

TINY = 4096  # assignments; search lists so few before any table is set up
VAST = 2**56  # assignments; below this a compiled sweep beats merging equal bins in Python
FEW_STATES = 20_000  # in a layer; a sweep is then over before symmetry could be found
PIECE_STATES = 4_000_000  # in the widest layer of a sweep's piece
PIECE_ROWS = 2**21  # in a half of one piece
SMALL_PIECE = 2**17  # rows or groups; smaller pieces cost more to start than to count
SOME_PIECES, MOST_PIECES = 8, 2**16
SPLIT_GAIN, MOST_SPLIT_VALUES = 1.7, 12  # each split value cuts the states about 1.7 times
BEAMS = (2**10, 2**14)  # states kept in each layer by trial sweeps
LONG = 400  # variables; more are not worth a second, wider trial
# Rough costs in nanoseconds, which serve only to choose a method.
STATE_COST, SET_COST, PAIR_COST = 1200, 100, 0.004
UNSWEPT = frozenset({Circuit, Inverse})  # slow to decompose, and too wide even then


def match(model: Model, run: Run, *, symmetry: bool = True, race: Race | None = None) -> SampleableJob | None:
    """The quickest way to count the Model without listing, or None if search is likely to be quicker.

    Only a count made without `symmetry` can be drawn from.
    """
    race = race or Race(model, run)
    with suppress(TooWide, SearchFinishedFirst):
        network = Network.of(decompose(model, UNSWEPT, run), run)
        assignments = math.prod(choices.bit_count() for choices in network.choices)
        if assignments <= TINY:
            return None
        order, widths = narrow_order(network, race)
        if (loads := as_loads(network)) and (assignments > VAST or len(loads.kinds) == 1):
            with suppress(TooWide):
                if len(loads.kinds) <= 2 or 2 * len(set(loads.limits)) <= len(loads.bins):
                    return Bins(loads, order, run)
        if network.cardinalities:
            job = _with_cardinalities(network, order, widths[len(order) // 2 - 1], symmetry, race)
        else:
            job = Sweeps(network, Sweep(network, order, race))
        return _if_it_pays(job, race) if isinstance(job, Sweeps) else job
    return None


def _with_cardinalities(network: Network, order: list[int], width: int, symmetry: bool, race: Race) -> SampleableJob:
    """Where each value is used a fixed number of times, the size of the middle layer can be estimated."""
    cardinalities = network.cardinalities or []
    shares = _middle_shares(cardinalities)
    # Each variable on the frontier holds one of the half's values, and about half of those fit the last.
    each = min(len(cardinalities), len(order) / 2)
    states = shares * 2 * (each / 2) ** min(width, 100) if width else shares
    symmetry = symmetry and bool(network.singles) and states > FEW_STATES
    transitive = symmetry and len(set(map(len, network.tables))) == 1 and len(network.orbits()) == 1
    if transitive:  # one orbit, as round a ring: fix one value to the first variable, and weight by the orbit
        states /= len(order)
    anchored = network.narrowed(order[:1], 1 << anchor_value(network)) if transitive else network

    def sweeps() -> Sweeps:
        needed = math.ceil(math.log(max(1, states / PIECE_STATES), SPLIT_GAIN))
        # Past that many, only a lower bound is in reach anyway.
        values = network.singles[:-1][:needed] if needed <= MOST_SPLIT_VALUES else []
        return Sweeps(anchored, Sweep(anchored, order, race), values, len(order) if transitive else 1)

    if states <= FEW_STATES:
        return sweeps()
    if (path := as_path(anchored)) and 2 ** len(path) * SET_COST < states * STATE_COST:
        race.foresee(2 ** len(path) * SET_COST)
        return Paths(sweeps(), path)
    if len(order) <= MOST_VARIABLES:
        halves = Halves(network, narrow_cut(network, order))
        near, far = (side.estimate(race) for side in halves.sides)
        rows = max(near[-1], far[-1])
        if (cost := rows * ROW_COST + rows * rows / shares * PAIR_COST) < min(states, rows) * STATE_COST:
            tables = max(map(len, network.tables))  # that a row may be tested against, at every depth
            race.foresee(cost + sum(near[:-1] + far[:-1]) * tables * ROW_COST)
            if symmetry:
                halves.use_symmetry()
            for_threads = min(SOME_PIECES, rows / SMALL_PIECE)
            halves.divide(min(MOST_PIECES, max(for_threads, rows / PIECE_ROWS, shares / SMALL_PIECE)))
            return halves
    race.foresee(states * STATE_COST)
    return sweeps()


def _middle_shares(cardinalities: list[int]) -> float:
    """About how many sub-multisets hold half of the values, by the normal approximation of their sizes."""
    variance = sum(number * (number + 2) / 12 for number in cardinalities)
    return math.exp(min(100, sum(math.log(number + 1) for number in cardinalities))) / math.sqrt(math.tau * variance)


def _if_it_pays(job: Sweeps, race: Race) -> SampleableJob | None:
    """Search prunes better, so it is quicker where few partial solutions merge and few extend to solutions."""
    for beam in BEAMS:
        trial = job.whole.trial(beam, race)
        if trial.exact:
            return Sweeps(job.network, job.whole, weight=job.weight)
        race.known = max(race.known, trial.found * job.weight)
        plentiful = trial.solutions > max(50_000, trial.partial_solutions // 300)
        if trial.merging >= 8 or (plentiful and (trial.merging > 1 or trial.partial_solutions < 10**11)):
            return job
        if beam != BEAMS[-1]:
            if len(job.network) > LONG:
                return None
            race.foresee(len(job.network) * BEAMS[-1] * STATE_COST / 4)
    return job if trial.partial_solutions < 3_000_000 else None
