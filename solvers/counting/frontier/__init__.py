"""Counts models with a narrow frontier by dynamic programming. docs/seating-counts.md has the methods."""

import math
from contextlib import suppress

from seatwise.models.core import Model
from seatwise.solvers.counting.frontier.bins import Bins
from seatwise.solvers.counting.frontier.halves import MOST_VARIABLES, Halves
from seatwise.solvers.counting.frontier.loads import as_loads
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.counting.frontier.order import narrow_order
from seatwise.solvers.counting.frontier.sweep import BEAMS, Sweep, Sweeps
from seatwise.solvers.counting.frontier.tally import Tally
from seatwise.solvers.run import Run

TINY = 4096  # assignments; search lists so few before any table is set up
VAST = 2**56  # assignments; below this a compiled sweep beats merging equal bins in Python
FEW_STATES = 20_000  # in a layer; a sweep is then over before symmetry could be found
PIECE_STATES = 4_000_000  # in the widest layer of a sweep's piece
PIECE_ROWS = 2**21  # in a half of one piece
# Rough costs in nanoseconds, which serve only to choose a method.
STATE_COST, ROW_COST, PAIR_COST = 400, 10, 0.004


def match(model: Model, run: Run, *, symmetry: bool = True) -> Tally | None:
    """The quickest way to count the Model without listing, or None if search is likely to be quicker.

    Only a count made without `symmetry` can be drawn from.
    """
    with suppress(TooWide):
        network = Network.of(model, run)
        assignments = math.prod(choices.bit_count() for choices in network.choices)
        if assignments <= TINY:
            return None
        order, widths = narrow_order(network, run)
        if (loads := as_loads(network)) and (assignments > VAST or len(loads.kinds) == 1):
            with suppress(TooWide):
                if len(loads.kinds) <= 2 or 2 * len(set(loads.limits)) <= len(loads.bins):
                    return Bins(loads, order, run)
        if network.stock:
            return _dealing(network, order, widths[len(order) // 2 - 1], symmetry, run)
        return _if_it_pays(Sweeps(network, Sweep(network, order, run)), run)
    return None


def _dealing(network: Network, order: list[int], width: int, symmetry: bool, run: Run) -> Tally | None:
    """For a fixed stock of values, where the size of the middle layer can be told beforehand."""
    stock = network.stock or []
    shares = _middle_shares(stock)
    states = (
        shares * min(len(stock), len(order) / 2) ** width / 2 ** max(0, width - 1) if width < 30 else math.inf
    )
    symmetry = symmetry and bool(network.singles) and states > FEW_STATES
    all_alike = symmetry and len(set(map(len, network.tables))) == 1 and len(network.orbits()) == 1
    if all_alike:
        states /= len(order)
    if states > FEW_STATES and len(order) <= MOST_VARIABLES:
        halves = Halves(network, order, run)
        rows = halves.rows
        if rows * ROW_COST + rows * rows / shares * PAIR_COST < min(states, rows) * STATE_COST:
            if symmetry:
                halves.use_symmetry()
            halves.split(max(rows / PIECE_ROWS, min(16, rows / 2**17), shares / 2**17))
            return halves
    if all_alike:  # as round a ring: seat the fussiest guest first, and turn the table
        network = network.narrowed(order[:1], 1 << network.singles[-1])
    splits = math.ceil(math.log(min(max(1, states / PIECE_STATES), 1e3), 1.7))
    split = network.singles[:-1][:splits] if states < 1e3 * PIECE_STATES else []
    return _if_it_pays(
        Sweeps(network, Sweep(network, order, run), split, len(order) if all_alike else 1), run
    )


def _middle_shares(stock: list[int]) -> float:
    """About how many ways there are to take half of the stock: their sizes spread like a bell."""
    variance = sum(number * (number + 2) / 12 for number in stock)
    return math.exp(min(100, sum(math.log(number + 1) for number in stock))) / math.sqrt(math.tau * variance)


def _if_it_pays(job: Sweeps, run: Run) -> Tally | None:
    """Search prunes better, so it is quicker where few partial solutions merge and few come to anything."""
    trial = job.whole.trial(BEAMS[0], run)
    if trial.exact:
        return Sweeps(job.network, job.whole, weight=job.weight)
    loose = trial.solutions > 50_000 and trial.solutions * 300 > trial.partial_solutions
    return job if loose or trial.merging >= 8 else None
