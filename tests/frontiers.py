"""Each way of counting by a frontier, and problems that suit them."""

import random
from contextlib import suppress

import seatwise as sw
from seatwise.solvers.counting.frontier import bins, paths, sweep
from seatwise.solvers.counting.frontier.bin_packing import as_loads
from seatwise.solvers.counting.frontier.halves import Halves
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.counting.frontier.order import narrow_cut, narrow_order

RUN = sw.Run()


def methods(model, **memory):
    """Each way of counting that fits the model, however small it is."""
    network = Network.of(model, RUN)
    if not all(network.choices):
        return
    order, _ = narrow_order(network, RUN)
    whole = sweep.Sweep(network, order, RUN, **memory)
    yield "sweep", sweep.Sweeps(network, whole)
    if loads := as_loads(network):
        with suppress(TooWide):
            yield "bins", bins.Bins(loads, order, RUN, **memory)
    if network.cardinalities and len(network) > 1:
        yield "sweep in pieces", sweep.Sweeps(network, whole, network.singles[:2])
        if path := paths.as_path(network):
            yield "paths", paths.Paths(sweep.Sweeps(network, whole), path)
        halves = Halves(network, narrow_cut(network, order), **memory)
        yield "halves", halves
        halves.use_symmetry()
        halves.divide(4)
        yield "halves with symmetry", halves


def random_banquet(seed):
    rng = random.Random(seed)
    guests = [{"name": f"G{i}", "side": "ab"[i % 2], "copies": rng.choice([1] * 7 + [2])} for i in range(7)]
    names = [guest["name"] for guest in guests]
    rules = [
        {"rule": "apart", "who": rng.sample(names, 2)},
        {"rule": "together", "who": rng.sample(names, 2)},
        {"rule": "quota", "who": {"side": "a"}, "per": "table", "min": rng.randint(0, 1), "max": 2},
        {"rule": "place", "who": rng.sample(names, 2), "not_at": {"table": "T1"}},
    ]
    tables = [{"seats": rng.randint(2, 4), "shape": "open", "count": count} for count in (1, 3)]
    return sw.Seating(layout={"tables": tables}, guests=guests, rules=rng.sample(rules, rng.randint(0, 4)))


def named(number):
    return [f"G{i}" for i in range(number)]
