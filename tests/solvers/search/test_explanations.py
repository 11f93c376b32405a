"""Every explanation, along random decisions: its atoms held earlier, and no solution has them without its result."""

import itertools
import random

import numpy as np
import pytest
from single_constraints import MAKERS, cases, variables

import seatwise as sw
from seatwise import cp
from seatwise.solvers.search import arrays, kernel, reasons
from seatwise.solvers.search.atoms import is_bound, negation
from seatwise.solvers.search.engine import Engine, Reader, Strategy
from seatwise.solvers.search.packing import pack
from seatwise.solvers.search.posting import post
from seatwise.solvers.search.posting import variables as posted_variables

DIVES = 6


def truth(rows, key, value):
    own = rows[:, key >> 2]
    return [own >= value, -own >= value, own == value, own != value][key & 3]


def all_solutions(posting, network):
    """With the values of the kernel's own variables too."""
    engine, found = Engine(posting, network, sw.Run(), small=False), np.empty((999, len(posting.domains)), np.int64)
    return np.concatenate([found[:0], *(found[:number].copy() for number in engine.slices(Strategy(), (), found))])


class Dive:
    def __init__(self, posting, network, solutions):
        self.engine, self.solutions = Engine(posting, network, sw.Run(), small=False), solutions
        self.arrays, self.posting = (self.engine.domains, network, self.engine.state), posting
        self.outcome = self.decide(arrays.NONE, 0)
        self.at_root = [self.values(x) for x in range(len(posting.domains))]

    def decide(self, key, value):
        self.engine.counters[arrays.WORK] = 10**9
        return kernel.decide_and_propagate(*self.arrays, key, value)

    def values(self, x):
        domains = self.engine.domains
        within = range(domains.bound[4 * x], 1 - domains.bound[4 * x + 1])
        if domains.bits_at[x] == arrays.NOWHERE:
            return list(within)
        bits = [64 * int(domains.bits_at[x]) + value - domains.origin for value in within]
        return [value for value, bit in zip(within, bits, strict=True) if int(domains.bits[bit >> 6]) >> (bit & 63) & 1]

    def go_down(self, rng):
        while self.outcome != arrays.FAILED:
            if not (undecided := [x for x in range(len(self.at_root)) if len(self.values(x)) > 1]):
                return
            x = rng.choice(undecided)
            value, kind = rng.choice(self.values(x)[1:]), rng.randrange(4 if x in self.posting.with_bits else 2)
            self.outcome = self.decide(4 * x + kind, 1 - value if kind == 1 else value)

    def check(self, entry, inferred):
        kernel.explanation(*self.arrays, entry, inferred[1] if entry else 0)
        analysis, size = self.engine.domains.analysis, self.engine.counters[arrays.EXPLAINED]
        atoms = list(zip(analysis.key[:size].tolist(), analysis.value[:size].tolist(), strict=True))
        assert all(self.held_before(entry or self.engine.counters[arrays.TRAIL_TOP], *atom) for atom in atoms), atoms
        against = self.solutions
        for atom in [*atoms, negation(*inferred)] if entry else atoms:
            against = against[truth(against, *atom)]
        assert not len(against), (atoms, inferred, against[0])

    def held_before(self, entry, key, value):
        x, trail = key >> 2, self.engine.domains.trail
        left = np.array(self.at_root[x])[:, None]
        for earlier in range(1, entry):
            if trail.key[earlier] >> 2 == x:
                left = left[truth(left, trail.key[earlier] & 3, trail.value[earlier])]
        return truth(left, key & 3, value).all()

    def check_all(self, rng):
        """Returns the causes that were checked. Of a bound, any weaker one that was new may be asked for."""
        trail, counters, causes = self.engine.domains.trail, self.engine.counters, set()
        for entry in range(1, counters[arrays.TRAIL_TOP]):
            key, value, cause = int(trail.key[entry]), int(trail.value[entry]), reasons.cause_of(trail.reason[entry])
            if trail.level[entry] and cause != reasons.DECISION:
                self.check(entry, (key, rng.randint(trail.old[entry] + 1, value) if is_bound(key) else value))
                causes.add(cause if cause < 0 else self.engine.network.kind[cause])
        if self.outcome == arrays.FAILED and counters[arrays.DEPTH]:
            self.check(0, None)
        return causes


def causes_checked(seed, model, flat, expected):
    if (posting := post(flat, sw.Run(), is_exact=False)) is None:
        assert not expected
        return set()
    network, rng, causes = pack(posting, (), small=False), random.Random(seed), set()
    solutions = all_solutions(posting, network)
    assert {tuple(values[: len(model.variables)]) for values in Reader(posting)(solutions)} == set(expected), seed
    for _ in range(DIVES):
        dive = Dive(posting, network, solutions)
        dive.go_down(rng)
        causes |= dive.check_all(rng)
    return causes


@pytest.mark.parametrize(("make", "kinds"), MAKERS.items())
def test_each_propagator(make, kinds):
    assert kinds <= set().union(*(causes_checked(*case) for case in cases(make)))


@pytest.mark.parametrize("make", MAKERS)
def test_variables_that_keep_only_their_bounds(monkeypatch, make):
    monkeypatch.setattr(posted_variables, "NARROW", 0)
    monkeypatch.setattr(posted_variables, "WIDEST_BITS", 0)
    assert set().union(*(causes_checked(*case) for case in cases(make)))


def test_the_costs_of_pairs():
    causes = set()
    for seed in range(30):
        rng = random.Random(seed)
        xs = variables(rng, 3, range(4))
        costs = {pair: rng.randint(-3, 3) for pair in itertools.product(range(4), repeat=2) if rng.random() < 0.6}
        model = sw.Model(variables=xs, maximize=cp.cost(xs[:2], costs) - cp.cost(xs[1:], costs))
        causes |= causes_checked(seed, model, model, itertools.product(*(x.domain for x in model.variables)))
    assert arrays.PAIR_COST in causes
