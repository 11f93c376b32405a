"""explain, hint and repair, against brute force and in their own words."""

import random
from functools import cache

import pytest
from oracles import brute_force, known_cases, random_model, random_queens, random_seating
from starts import moves_between, positions, random_start, where

import seatwise as sw
from seatwise.solvers.advice.starts import Start, entries
from seatwise.solvers.lowering.interchangeability import guest_classes
from seatwise.solvers.lowering.patterns import patterns

EXACT = {"backend": "backtracker"}
MAKERS = {
    "seating": (lambda seed: random_seating(seed, scored=seed % 2), 160),
    "queens": (lambda seed: random_queens(seed, largest=5), 60),
    "model": (lambda seed: random_model(seed, scored=seed % 2), 120),
}


@cache
def solved(kind):
    maker, seeds = MAKERS[kind]
    return [(problem, list(brute_force(problem).values())) for problem in map(maker, range(seeds))]


def seating(layout, guests, *rules):
    return sw.Seating(layout=layout, guests=list(guests), rules=rules)


def bench(colours):
    guests = [{"name": name, "likes": list(likes)} for name, likes in colours.items()]
    return seating({"grid": [1, len(guests)]}, guests, {"rule": "share"})


class GivesUp(sw.Backend):
    """Answers its first few searches, and then runs out of time."""

    def __init__(self, answers, error=sw.OutOfTime):
        self.answers, self.error = answers, error

    def solutions(self, model, run):
        self.answers -= 1
        if self.answers < 0:
            raise self.error
        return sw.backend("backtracker").solutions(model, run)


TRIANGLE = seating(
    {"ring": 6},
    "ABCDEF",
    {"rule": "apart", "who": ["D", "E"]},
    {"rule": "together", "who": ["A", "B"]},
    {"rule": "together", "who": ["B", "C"]},
    {"rule": "place", "who": "F", "at": "1", "weight": 2},
    {"rule": "together", "who": ["A", "C"]},
)


def keeping(problem, found, dropped):
    """The problem with only what the explanation blames, less one item."""
    if isinstance(problem, sw.Queens):
        marks = set(found.seats) - {dropped}
        rows = enumerate(problem.board or ["." * problem.n] * problem.n)
        board = ["".join(m if f"r{r}c{c}" in marks else "." for c, m in enumerate(row)) for r, row in rows]
        return problem.replace(board=board)
    field = "rules" if isinstance(problem, sw.Seating) else "constraints"
    return problem.replace(**{field: [getattr(problem, field)[i] for i in found.rules if i != dropped]})


@pytest.mark.parametrize("kind", MAKERS)
def test_explanations_are_minimal_conflicts(kind):
    for problem, expected in solved(kind):
        found = sw.explain(problem, **EXACT)
        assert found.status == ("solved" if expected else "impossible")
        if expected:
            assert not found.rules
            continue
        assert found.minimal
        assert not brute_force(keeping(problem, found, None))
        assert not brute_force(found.conflict)
        for item in found.seats if kind == "queens" else found.rules:
            assert brute_force(keeping(problem, found, item))


def test_an_explanation_names_only_the_rules_and_guests_involved():
    found = sw.explain(TRIANGLE)
    assert (found.rules, found.guests, found.minimal) == ((1, 2, 4), ("A", "B", "C"), True)
    assert "rules[4] (together A and C) cannot all hold: there is no way to seat A, B and C" in found.reason


def test_an_explanation_finds_the_guests_who_compete_for_neighbours():
    likes = {"A": "x", "B": "y", "C": "xyz", "D": "xyz", **dict.fromkeys("EFGH", "z")}
    found = sw.explain(bench(likes).replace(layout={"ring": 8}))
    assert found.guests == ("A", "B")
    assert found.reason.endswith("no seating gives A and B only neighbours who suit them")


def test_no_rule_is_blamed_for_too_few_seats():
    found = sw.explain(seating({"ring": 2}, "ABC", {"rule": "apart"}))
    assert (found.rules, found.reason) == ((), "there are 3 guests, but only 2 seats")


def test_queens_that_conflict_only_after_a_search():
    found = sw.explain(sw.Queens(board=["Q.....", "......", "....#.", "......", "......", "......"]))
    assert found.reason == "with the queen on r0c0, the board cannot be completed"


@pytest.mark.parametrize("error", [sw.OutOfTime, KeyboardInterrupt])
def test_an_explanation_that_is_cut_short_says_so(error):
    found = sw.explain(TRIANGLE, backend=GivesUp(1, error))
    assert (found.status, found.rules, found.minimal) == ("impossible", (0, 1, 2, 4), False)
    assert "may not be minimal" in found.reason


def test_out_of_time_is_never_impossible():
    options = {"backend": GivesUp(0)}
    assert sw.explain(TRIANGLE, **options).status == "unknown"
    assert sw.hint(TRIANGLE, {}, **options).status == "unknown"
    assert sw.repair(TRIANGLE, {"1": "A"}, **options).status == "unknown"


@pytest.mark.parametrize("case", [c for c in known_cases("ferry-solve.jsonl") if "impossible" in str(c)][:4])
def test_impossible_crews(case):
    found = sw.explain(sw.parse(case["model"]))
    assert (found.status, found.rules, found.minimal) == ("impossible", (0,), True)
    assert sw.solve(found.conflict).status == "impossible"


@pytest.mark.parametrize("kind", MAKERS)
def test_candidates_are_those_of_the_completions(kind):
    rng = random.Random(0)
    for problem, expected in solved(kind):
        start = random_start(rng, problem, 0.3)
        given = positions(problem, start)
        completions = [positions(problem, verdict.solution) for verdict in expected]
        added = {pair for completion in completions if given <= completion for pair in completion - given}
        found = sw.hint(problem, start, **EXACT)
        assert found.status == ("solved" if any(given <= c for c in completions) else "impossible")
        assert found.exact
        for key, candidates in found.candidates.items():
            assert sorted(candidates) == sorted(value for at, value in added if at == where(problem, key))
        assert {where(problem, key) for key in found.candidates} >= {at for at, _ in added}
        assert bool(found.move) == bool(added)
        if found.move:
            assert entries(found.solution).items() >= {*start.items(), found.move}
        assert bool(found.reason) == (found.status == "impossible")


def test_the_last_guest_is_told_who_is_in_the_way():
    problem = bench({"Ann": "a", "Bob": "ab", "Cy": "b"})
    stuck = {"A1": "Bob", "A2": "Ann"}
    assert sw.check(problem, stuck).status == "unfinished"
    reason = sw.hint(problem, stuck).reason
    assert reason == "Cy cannot take the last seat, A3: Ann (A2) and Cy (A3) share no trait"
    assert len(sw.repair(problem, stuck).moves) == 2


def test_a_start_that_fails_later_names_the_culprit():
    problem = bench({"Ann": "a", "Bob": "ab", "Cy": "bc", "Di": "cd", "Ed": "d"})
    assert sw.hint(problem, {"A1": "Bob"}).reason == "with Bob on A1, there is no solution"


def test_a_gap_in_a_party_is_unfinished_while_it_can_be_filled():
    problem = seating({"grid": [1, 5]}, "ABCD", {"rule": "together", "who": ["A", "B", "C"]})
    assert sw.check(problem, {"A1": "A", "A3": "B"}).status == "unfinished"
    assert sw.hint(problem, {"A1": "A", "A3": "B"}).move == ("A2", "C")
    assert sw.check(problem, {"A1": "A", "A4": "B"}).status == "broken"
    assert sw.check(problem, {"A1": "A", "A2": "D", "A3": "B"}).status == "broken"


def test_candidates_that_are_cut_short_are_marked():
    found = sw.hint(sw.Queens(n=8), backend=GivesUp(1))
    assert (found.status, found.exact) == ("solved", False)
    assert found.candidates == {row: (column,) for row, column in enumerate(found.solution)}


def test_a_half_seated_hall_tells_apart_only_the_kinds_of_guest():
    guests = [{"name": f"G{number}", "paper": number % 3} for number in range(400)]
    hall = seating({"grid": [20, 20]}, guests, {"rule": "differ"})
    half = dict(random.Random(0).sample(list(zip(hall.room.seats, hall.roster.names, strict=True)), 200))
    variant, read = Start.of(hall, half).variant({})
    assert len(guest_classes(patterns(variant, wishes=False), 400)) == 6
    assert sw.check(hall, half | read(sw.solve(variant).solution)).ok


def test_a_large_wedding_gets_its_safe_move_whatever_becomes_of_the_candidates(monkeypatch):
    monkeypatch.setattr("seatwise.solvers.advice.hint.CANDIDATE_SECONDS", 0)
    guests = [{"name": f"G{number}", "party": number // 2} for number in range(400)]
    wedding = seating({"tables": [{"seats": 10, "count": 41}]}, guests, {"rule": "together", "by": "party"})
    half = dict(zip(wedding.room.seats, wedding.roster.names[:201], strict=False))
    found = sw.hint(wedding, half)
    assert (found.status, found.exact) == ("solved", False)
    assert sw.check(wedding, found.solution).ok
    assert found.solution.items() >= {*half.items(), found.move}


def test_a_misspelt_name_is_bad_input():
    with pytest.raises(sw.InputError, match="did you mean 'Ann'"):
        sw.hint(bench({"Ann": "a"}), {"A1": "Anne"})


@pytest.mark.parametrize("kind", MAKERS)
def test_repairs_move_the_fewest_and_then_score_best(kind):
    rng = random.Random(1)
    for problem, expected in solved(kind):
        old = random_start(rng, problem, 0.85)
        if kind == "seating":  # cancellations, of guests and of copies
            names = ["Gone", *problem.roster.names]
            old |= {seat: rng.choice(names) for seat in problem.room.seats if rng.random() < 0.25}
        found = sw.repair(problem, old, **EXACT)
        assert found.status == ("optimal" if expected else "impossible")
        if expected:
            sign = 1 if getattr(problem, "minimize", None) else -1
            best = min((moves_between(problem, old, v.solution), sign * (v.score or 0)) for v in expected)
            assert (len(found.moves), sign * (found.score or 0)) == best
            assert moves_between(problem, old, found.solution) == len(found.moves)


def test_arrivals_cancellations_and_lost_seats():
    problem = seating({"tables": [{"seats": 2, "shape": "open", "count": 2}]}, "ABCD")
    found = sw.repair(problem, {"T1.2": "A", "T1.1": "B", "T2.1": "X", "T3.1": "C"})
    assert found.moves == (sw.Move("C", "T3.1", "T2.1"),)
    assert (found.status, found.arrived, found.cancelled) == ("optimal", ("D",), ("X",))


def test_a_large_hall_is_repaired_from_its_old_plan():
    guests = [{"name": f"G{number}", "exam": number % 7} for number in range(300)]
    hall = seating({"grid": [16, 20]}, guests, {"rule": "differ"})
    plan = dict(zip(hall.room.seats, hall.roster.names, strict=False))
    guests[45]["exam"], guests[205]["exam"] = guests[46]["exam"], guests[206]["exam"]
    found = sw.repair(hall.replace(guests=guests), plan)
    assert (found.status, len(found.moves)) == ("optimal", 2)


def test_a_huge_weight_does_not_buy_a_move():
    wish = {"rule": "together", "who": ["A", "B"], "weight": 10**9}
    problem = seating({"grid": [1, 5]}, "ABC", wish, {"rule": "place", "who": "C", "at": "A3"})
    found = sw.repair(problem, {"A1": "A", "A5": "B", "A2": "C"})
    assert (found.moves, found.score) == ((sw.Move("C", "A2", "A3"),), -(10**9))


def test_anneal_cannot_explain():
    with pytest.raises(sw.InputError, match="needs proofs"):
        sw.explain(TRIANGLE, backend="anneal")


def test_a_trait_may_be_called_self():
    guests = [{"name": name, "self": "x"} for name in "ABC"]
    assert sw.explain(sw.Seating(layout={"ring": 3}, guests=guests, rules=[sw.Differ()])).rules == (0,)
