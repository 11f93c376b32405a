"""What is stated only to bound a score: it must cut off no best plan, and must lead to proofs."""

import random

import pytest
from oracles import brute_force

import seatwise as sw
from seatwise.solvers.lowering.patterns import forbidden_pairs

LAYOUTS = [
    {"tables": [{"seats": 3, "shape": "open", "count": 2}]},
    {"tables": [{"seats": 3}, {"seats": 2}, {"seats": 1}]},
    {"tables": [{"seats": 5, "shape": "open"}, {"seats": 1}]},
]


def tables(seats, count):
    return {"tables": [{"seats": seats, "shape": "open", "count": count}]}


def in_teams(*sizes):
    return [{"name": f"G{team}.{i}", "team": team} for team, size in enumerate(sizes) for i in range(size)]


def merit(answer):
    return -len(answer.unseated), answer.score or 0


def random_teams(rng):
    guests = [{"name": f"G{i}", "team": rng.choice(["a", "b", "c", None])} for i in range(rng.randint(3, 5))]
    guests[0] |= {"team": "a", "copies": rng.randint(1, 2)}
    layout, via = rng.choice([*((layout, "table") for layout in LAYOUTS), ({"grid": [2, 3]}, "around")])
    rules = [
        sw.Differ(via=via, weight=rng.choice([None, 2, 2])),
        sw.Together(by="team", via=via, weight=rng.choice([None, 3, 3])),
        sw.Apart(who=["G0", "G1"], others=rng.choice([None, ["G2"]]), via=via, weight=1),
        sw.Affinity(pairs=[("G0", "G2", 3), ("G1", "G2", -1)], via=via),
    ]
    return sw.Seating(layout=layout, guests=guests, rules=rng.sample(rules, 2))


@pytest.mark.parametrize("partial", [False, True])
def test_optima_of_teams_at_tables(partial, monkeypatch):
    monkeypatch.setattr(forbidden_pairs, "SMALLEST_CLIQUE", 2)
    for seed in range(25):
        problem = random_teams(random.Random(seed))
        best = max(map(merit, brute_force(problem, partial).values()), default=None)
        for backend in ("cpsat", "textbook"):
            result = sw.solve(problem, backend=backend, partial=partial)
            assert (None if result.solution is None else merit(result)) == best, seed


@pytest.mark.parametrize(
    ("layout", "guests", "rule", "partial", "best"),
    [
        (tables(5, 4), in_teams(7, 7, 6), sw.Differ(weight=1), False, (0, -8)),
        (tables(5, 4), in_teams(*[2] * 10), sw.Together(by="team", weight=1), False, (0, -2)),
        (tables(5, 4), in_teams(*[2] * 11), sw.Together(by="team"), True, (-3, 0)),
        ({"grid": [6, 8]}, in_teams(16, 14, 10, 8), sw.Differ(via="around"), True, (-6, 0)),
    ],
)
def test_what_follows_by_counting_is_proved(layout, guests, rule, partial, best):
    problem = sw.Seating(layout=layout, guests=guests, rules=[rule])
    result = sw.solve(problem, backend="cpsat", partial=partial, time_limit=30)
    assert (result.status, merit(result)) == ("optimal", best)
