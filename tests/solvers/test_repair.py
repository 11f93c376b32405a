"""The short cuts of `repair`, each against brute force; and repairs of problems too large to take whole."""

import random
from functools import cache

import pytest
from oracles import brute_force, random_model, random_queens, random_seating
from starts import moves_between, random_start

import seatwise as sw
from seatwise import cp
from seatwise.solvers.repair import search
from seatwise.solvers.repair.changes import Change

SEEDS = 120


def small_wedding(seed):
    """Parties, a quota of children and a place rule: all that a packing keeps."""
    rng = random.Random(seed)
    tables = [
        {"seats": seats, "shape": rng.choice(["open", "round"])} for seats in rng.choice([(4, 2), (3, 3), (5, 1)])
    ]
    guests = [
        {"name": name, "party": rng.choice("pqr"), "child": rng.choice("yn")} for name in "ABCDE"[rng.randint(0, 1) :]
    ]
    rules = [
        {"rule": "together", "by": "party", "via": rng.choice(["adjacent", "table"])},
        {"rule": "quota", "who": {"child": guests[0]["child"]}, "per": "table", "min": 2, "or_empty": True},
        {"rule": "place", "who": "E", "at": {"table": "T1"}},
    ]
    return sw.Seating(
        layout={"tables": tables}, guests=guests, rules=rules[:1] + rng.sample(rules[1:], rng.randint(0, 2))
    )


MAKERS = {
    "seating": (random_seating, SEEDS),
    "wedding": (small_wedding, SEEDS // 4),
    "queens": (lambda seed: random_queens(seed, largest=5), SEEDS // 4),
    "model": (lambda seed: random_model(seed, scored=seed % 2), SEEDS // 2),
}


@cache
def damaged(kind):
    """Problems, each with an old solution and the fewest moves that mend it; None if none do."""
    (maker, seeds), cases = MAKERS[kind], []
    for seed in range(seeds):
        rng, problem = random.Random(seed), maker(seed)
        old = random_start(rng, problem, rng.choice([0.8, 1]))
        if isinstance(problem, sw.Seating):
            names = ["Gone", *problem.roster.names]
            old |= {seat: rng.choice(names) for seat in [*problem.room.seats, "lost"] if rng.random() < 0.1}
        moves = [moves_between(problem, old, verdict.solution) for verdict in brute_force(problem).values()]
        cases.append((problem, old, min(moves, default=None)))
    return cases


@pytest.mark.parametrize("kind", MAKERS)
def test_bounds_are_never_too_high_and_neighbourhoods_hold_only_repairs(kind):
    mended = 0
    for problem, old, fewest in damaged(kind):
        parts = Change.of(problem, old).neighbourhoods
        assert fewest is None or parts.fewest <= fewest
        if fewest is not None and (relaxed := parts.relaxation()):
            bound = -sw.solve(relaxed.model, backend="backtracker").score
            assert bound <= fewest
            assert bound == fewest or kind != "wedding" or not parts.is_read_whole or len(problem.rules) > 1
        for part in parts.around(0, None, random.Random(0)):
            found = sw.solve(part.model, backend="backtracker")
            if found.solution is not None:
                verdict = sw.check(problem, part.read(found.solution))
                assert verdict.complete
                assert verdict.ok or part.is_relaxed
                assert not part.is_relaxed or moves_between(problem, old, verdict.solution) <= -found.score
                mended += verdict.ok
    assert mended > MAKERS[kind][1] // 8


@pytest.mark.parametrize("kind", MAKERS)
def test_with_every_short_cut_the_moves_are_still_the_fewest(kind, monkeypatch, policy):
    policy(provable=0, first_try=0, search_per_guest=0)
    monkeypatch.setattr(search, "NARROWEST", 1)
    for problem, old, fewest in damaged(kind)[::3]:
        found = sw.repair(problem, old, workers=1)
        assert (found.status, len(found.moves)) == (("impossible", 0) if fewest is None else ("optimal", fewest))


@pytest.fixture
def never_whole(monkeypatch, policy):
    monkeypatch.setattr(search, "FIRST_TRY", 60)
    policy(repair_step=600)
    monkeypatch.setattr(
        search.RepairPortfolio, "_solve_whole", lambda *_, **__: pytest.fail("it took the whole problem")
    )


def test_one_queen_of_many_goes_back(never_whole):
    board = [*range(1, 300, 2), *range(0, 300, 2)]
    found = sw.repair(sw.Queens(n=300), [*board[:7], 200, *board[8:]])
    assert (found.status, found.moves) == ("optimal", (sw.Move("row 7", 200, board[7]),))


def test_a_change_may_spread_along_a_chain(never_whole):
    x = cp.array("x", 200, range(2))
    model = sw.Model(variables=x, constraints=[x[i] != x[i + 1] for i in range(199)])
    old = {variable.name: (i + (i < 2)) % 2 for i, variable in enumerate(model.variables)}
    found = sw.repair(model, old)
    assert (found.status, len(found.moves)) == ("optimal", 2)


def test_where_nothing_near_the_old_solution_is_found_any_solution_is_given(monkeypatch):
    monkeypatch.setattr(search, "FIRST_TRY", 0)
    monkeypatch.setattr(search.RepairPortfolio, "_solve_whole", lambda *_, **__: False)
    found = sw.repair(sw.Queens(n=50), [0] * 50)
    assert sw.check(found.problem, found.solution).ok
    assert found.status == "solved"
    assert found.reason.startswith("fewer moves may be possible, but no fewer than 25;")


@pytest.mark.parametrize("shape", ["open", "round"])
def test_a_child_who_is_left_alone_moves_with_a_parent_and_displaces_a_couple(shape, never_whole):
    """Each of 12 full tables has two pairs of a parent and a child, and a couple."""
    guests = [{"name": f"G{i}", "party": i // 2, "age": "child" if i % 6 in (1, 3) else "adult"} for i in range(72)]
    alone = {"rule": "quota", "who": {"age": "child"}, "per": "table", "min": 2, "or_empty": True}
    layout = {"tables": [{"seats": 6, "shape": shape, "count": 12}]}
    problem = sw.Seating(layout=layout, guests=guests, rules=[{"rule": "together", "by": "party"}, alone])
    plan = dict(zip(problem.room.seats, problem.roster.names, strict=True))
    found = sw.repair(problem.replace(absent=["G1"]), plan)
    assert (found.status, len(found.moves), found.cancelled) == ("optimal", 4, ("G1",))
