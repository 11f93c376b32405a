"""Counting without listing: each method against plain search, and counts known in closed form."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest
from frontiers import RUN, methods, named, random_banquet
from oracles import known_cases, random_model, random_queens, random_seating

import seatwise as sw
from seatwise.solvers.counting import frontier
from seatwise.solvers.counting.frontier import bins, paths, sweep
from seatwise.solvers.counting.frontier.automata import Automata
from seatwise.solvers.counting.frontier.network import Network, TooWide
from seatwise.solvers.lowering import lower
from seatwise.solvers.search.enumeration import Enumeration
from seatwise.solvers.transform.decompose import decompose


def total(job):
    parts = [part for piece in range(job.pieces) for part in job.count(piece, RUN)]
    assert min(parts, default=0) >= 0
    return sum(parts)


def compare_with_search(problems, **memory):
    """How often each method was tried."""
    tried = Counter()
    for number, problem in enumerate(problems):
        model = decompose(lower(problem, "count").model, frozenset(), RUN)
        expected = sum(Enumeration(model, RUN).count())
        for name, job in methods(model, **memory):
            assert total(job) == expected, (number, name)
            tried[name] += 1
        if job := frontier.match(model, RUN):
            assert total(job) == expected, number
    return tried


def random_room(seed):
    """Up to twelve seats, a neighbour rule, and perhaps equal guests, empty seats and a barred seat."""
    rng = random.Random(seed)
    layout = sw.Layout(
        **rng.choice(
            [
                {"grid": rng.choice([[3, 3], [2, 5], [3, 4], [1, 9]]), "stagger": rng.random() < 0.3},
                {"ring": 9},
                {"tables": [{"seats": rng.choice([3, 4]), "count": 2}]},
                {"map": ["..#.", "....", "#..."]},
            ]
        )
    )
    seats = layout.room.seats
    heads = min(10, len(seats)) - rng.choice([0, 0, 1, 3])
    guests = [{"name": f"G{i}", **{trait: rng.choice("abc") for trait in "xy"}} for i in range(heads)]
    wide = {"via": ["around", "row"]} if layout.grid and rng.random() < 0.4 else {}
    rules = [{"rule": "share", "max": 1, **wide} if wide else {"rule": rng.choice(["share", "differ"])}]
    rules += [{"rule": "place", "who": "G0", "not_at": rng.choice(seats)}] * (rng.random() < 0.3)
    return sw.Seating(layout=layout, guests=guests, rules=rules)


@pytest.mark.parametrize(
    ("make", "seeds", "exercised"),
    [
        (random_model, 400, "sweep"),
        (random_queens, 60, "sweep"),
        (random_seating, 300, "halves"),
        (random_room, 40, "halves with symmetry"),
        (random_banquet, 40, "bins"),
    ],
)
def test_every_method_agrees_with_search(make, seeds, exercised, monkeypatch):
    monkeypatch.setattr(paths, "BEAM", 1)
    assert compare_with_search(map(make, range(seeds)))[exercised] > seeds / 4


def test_counts_survive_a_shortage_of_memory(monkeypatch):
    monkeypatch.setattr(sweep, "BATCH", 32)
    monkeypatch.setattr(sweep, "LARGE", 16)
    monkeypatch.setattr(paths, "SLICE", 7)
    monkeypatch.setattr(paths, "BEAM", 1)
    monkeypatch.setattr(bins, "BEAMS", (1,))
    problems = [make(seed) for make in (random_room, random_banquet) for seed in range(40, 46)]
    problems += [
        random_room(seed).replace(layout={"map": ["......#....."]}, rules=[{"rule": "share"}]) for seed in (1, 2)
    ]
    assert len(compare_with_search(problems, memory=8192)) == 6


def test_a_kind_of_constraint_without_an_automaton_is_refused(monkeypatch):
    class SumOfSquares:
        """It has the fields of a sum, and another meaning."""

        def __init__(self, linear):
            vars(self).update(linear.fields)

    xs = [sw.cp.variable(f"x{i}", range(5)) for i in range(8)]
    model = sw.Model(constraints=[sum(xs) == 9])
    network = Network.of(model, RUN)
    ((linear, scope),) = network.others
    assert frontier.match(model, RUN)
    with pytest.raises(TooWide):
        Automata(network, RUN).of(SumOfSquares(linear), scope, scope)
    unknown = replace(network, others=[(SumOfSquares(linear), scope)])
    monkeypatch.setattr(Network, "of", lambda *_: unknown)
    assert frontier.match(model, RUN) is None


def counted(**fields):
    result = sw.count(sw.Seating(**fields), workers=1)
    assert result.exact
    assert result.stats.method.startswith("frontier")
    return result.count


def test_a_bench_of_25():
    bench = {"layout": {"grid": [1, 25]}, "guests": named(25)}
    assert sw.count(sw.Seating(**bench)).count == math.factorial(25)
    assert counted(**bench, rules=[{"rule": "apart", "who": named(2)}]) == 23 * math.factorial(24)
    assert counted(**bench, rules=[{"rule": "together", "who": named(5)}]) == 120 * math.factorial(21)


@pytest.mark.parametrize(("layout", "ends"), [({"grid": [1, 22]}, 0), ({"ring": 22}, 1)])
def test_each_guest_avoids_the_next_in_a_list(layout, ends):
    """By inclusion and exclusion over the sets of j pairs that sit together, which form some runs."""
    n, names = 22, named(22)
    rules = [{"rule": "apart", "who": names[i : i + 2]} for i in range(n - 1)]

    def arranged(j):
        return n * math.factorial(n - j - 1) if ends else math.factorial(n - j)

    terms = ((j, runs) for j in range(1, n) for runs in range(1, j + 1))
    expected = math.factorial(n) + sum(
        (-1) ** j * math.comb(j - 1, runs - 1) * math.comb(n - j, runs) * 2**runs * arranged(j) for j, runs in terms
    )
    assert counted(layout=layout, guests=names, rules=rules) == expected > 2**64


def test_a_sweep_carries_between_limbs():
    xs = [sw.cp.variable(f"x{i}", range(7)) for i in range(120)]
    differ = [sw.cp.all_different(xs[i : i + 2]) for i in range(119)]
    assert total(frontier.match(sw.Model(constraints=differ), RUN)) == 7 * 6**119


def test_couples_round_a_ring():
    guests = [{"name": f"G{i}", "couple": i // 2} for i in range(24)]
    together = counted(layout={"ring": 24}, guests=guests, rules=[{"rule": "together", "by": "couple"}])
    assert together == 2 * math.factorial(12) * 2**12


def test_two_hundred_guests_at_open_tables():
    hall = {"layout": {"tables": [{"seats": 10, "shape": "open", "count": 20}]}, "guests": named(200)}
    free = math.factorial(200) // math.factorial(10) ** 20
    assert counted(**hall) == free
    assert counted(**hall, rules=[{"rule": "apart", "who": named(2)}]) == free * 190 // 199
    assert counted(**hall, rules=[{"rule": "together", "who": named(3)}]) == free * 9 * 8 // (199 * 198)


def test_a_count_that_is_cut_short_has_a_lower_bound():
    guests = [{"name": f"G{i}", "a": i % 3, "b": i % 4, "c": i % 5} for i in range(26)]
    problem = sw.Seating(layout={"grid": [1, 26]}, guests=guests, rules=[{"rule": "share"}])
    job = frontier.match(lower(problem, "count").model, RUN)
    assert job.pieces > 1
    assert next(job.count(job.pieces // 3, RUN)) > 0


@pytest.mark.parametrize("problem", [sw.Queens(n=4), sw.Queens(n=30), sw.Queens(n=2000)])
def test_search_is_left_what_it_does_better(problem):
    assert frontier.match(lower(problem, "count").model, RUN) is None


@pytest.mark.parametrize("case", [*known_cases("seating.jsonl", "count"), *known_cases("ferry-count.jsonl")])
def test_known_cases(case):
    assert sw.count(sw.parse(case["model"])).count == case["expect"]
