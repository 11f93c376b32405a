"""Simple reasons: they say the right thing, and never fire on a problem that has a solution."""

import itertools
import random
import subprocess
import sys

import pytest
from oracles import brute_force, known_cases, random_model, random_queens, random_seating

import seatwise as sw
from seatwise import cp
from seatwise.models.common.bits import members
from seatwise.solvers.prechecks import refute, simple_reason
from seatwise.solvers.prechecks.reason import crowd


def seating(layout, guests, *rules):
    return sw.Seating(layout=layout, guests=list(guests), rules=rules)


def tables(count, seats, shape="open"):
    return {"tables": [{"seats": seats, "shape": shape, "count": count}]}


def hats(colours):
    return [{"name": f"Z{number}", "hat": colour} for number, colour in enumerate(colours, 1)]


X, Y, Z = (cp.variable(name, range(2)) for name in "xyz")
SHARE = {"rule": "share"}
WORDINGS = {
    "there are 3 guests, but only 2 seats": seating({"ring": 2}, "ABC"),
    "Z16 shares a trait with nobody, and every seat has at least two neighbours": seating(
        {"grid": [4, 4]}, hats("a" * 15 + "b"), SHARE
    ),
    "at least two neighbours, with only 1 seat to leave empty": seating({"ring": 5}, hats("aaab"), SHARE),
    "Z1, Z2 and Z3 share a trait with at most 1 guest, and every seat but A1 and A6 has": seating(
        {"grid": [1, 6]}, hats("aabbcc"), SHARE
    ),
    "Z1, Z2 and Z3 share a trait with nobody else": seating({"ring": 7}, hats("aaabbbb"), SHARE),
    "the party of 11 (11 of A) fits no table: the largest seats 10": seating(
        tables(2, 10), [{"name": "A", "copies": 11}], {"rule": "together"}
    ),
    "3 parties have 3 or more guests, but the room holds only 2": seating(
        tables(2, 5), hats("aaabbbccc"), {"rule": "together", "by": "hat"}
    ),
    "A and B must sit together, and also apart": seating(
        tables(2, 4, "round"), "ABC", {"rule": "together"}, {"rule": "apart", "who": ["A", "B"], "via": "table"}
    ),
    "which takes 4, but they number 3": seating(tables(2, 4), "ABC", {"rule": "quota", "per": "table", "min": 2}),
    "which leaves room for 2, but they number 3": seating(
        tables(2, 4), "ABC", {"rule": "quota", "per": "table", "max": 1}
    ),
    "A may not sit anywhere": seating(
        {"ring": 3}, "AB", {"rule": "place", "who": "A", "at": "1"}, {"rule": "place", "not_at": "1"}
    ),
    "A and B may sit only on 1: 2 guests for 1 seat": seating({"ring": 3}, "AB", {"rule": "place", "at": "1"}),
    "3 guests (A, B and C) must all sit apart, but there are only 2 tables": seating(
        tables(2, 9), "ABC", {"rule": "apart"}
    ),
    "no seat has more than 2 neighbours": seating({"ring": 5}, "ABCD", {"rule": "near", "min": 3}),
    "the queens on r0c0 and r2c2 share a diagonal": sw.Queens(board=["Q...", "....", "..Q.", "...."]),
    "row 1 has no free square": sw.Queens(board=["Q...", "..##", "....", "...."]),
    "column 2 has no free square": sw.Queens(board=["..#."] * 4),
    "regions a and b need a queen each, but have free squares only in row 0": sw.Queens(
        regions=["aabb", "cccc", "dddd", "dddd"]
    ),
    "cannot be a multiple of 2 or 3": sw.Queens(n=1000, attacks=["wrapped"]),
    "3 variables must differ, but have only 2 values": sw.Model(constraints=[cp.all_different([X, Y, Z])]),
    "its sum is at most 2, which is below 3": sw.Model(constraints=[X + Y == 3]),
}


@pytest.mark.parametrize("words", WORDINGS)
def test_wording(words):
    assert words in simple_reason(WORDINGS[words])


@pytest.mark.parametrize(("maker", "seeds"), [(random_seating, 600), (random_queens, 250), (random_model, 400)])
def test_a_reason_is_a_proof(maker, seeds):
    proved = [problem for problem in map(maker, range(seeds)) if simple_reason(problem)]
    assert len(proved) > seeds // 10
    for problem in proved:
        assert not brute_force(problem), simple_reason(problem)


@pytest.mark.parametrize(
    "name", ["ferry-solve.jsonl", "ferry-hard.jsonl", "seating.jsonl", "seating-large.jsonl", "queens.jsonl"]
)
def test_no_reason_for_known_solvable_cases(name):
    for case in (param.values[0] for param in known_cases(name)):
        if case["expect"] != "impossible" and (case["expect"] or case["ask"] == "optimum"):
            assert simple_reason(sw.parse(case["model"])) is None, case["id"]


def test_a_crowd_is_found_exactly_when_no_matching_exists():
    rng = random.Random(0)
    for _ in range(500):
        options = [rng.getrandbits(5) & rng.getrandbits(5) for _ in range(rng.randint(0, 5))]
        matchable = any(len(set(p)) == len(p) for p in itertools.product(*map(members, options)))
        found = crowd(options)
        assert (found is None) == matchable
        if found:
            items, between_them = found
            assert len(items) > between_them.bit_count()
            assert all(options[item] & ~between_them == 0 for item in items)


def test_no_heavy_library_is_loaded():
    code = (
        "import sys, seatwise as sw; from seatwise.solvers.prechecks import simple_reason;"
        "simple_reason(sw.Seating(layout={'ring': 4}, guests=['A', 'B'], rules=[{'rule': 'apart'}]));"
        "sys.exit(bool({'numpy', 'numba', 'ortools'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_party_of_nobody_is_no_conflict():
    empty = sw.Seating(layout={"ring": 3}, guests=[], rules=[sw.Together()])
    assert simple_reason(empty) is None
    assert sw.explain(empty).status == "solved"


def test_every_party_that_is_too_large_is_counted():
    guests = [{"name": f"G{i}", "party": i // 3} for i in range(15)]
    layout = {"tables": [{"seats": 5, "count": 3}]}
    problem = sw.Seating(layout=layout, guests=guests, rules=[sw.Together(by="party")])
    assert "5 parties have 3 or more guests, but the room holds only 3" in sw.solve(problem).reason


def test_a_refutation_carries_its_reason():
    proof = refute(sw.Seating(layout={"ring": 2}, guests=list("abc")))
    assert (proof.by, proof.reason) == ("precheck", "there are 3 guests, but only 2 seats")
    assert refute(sw.ferry()) is None
