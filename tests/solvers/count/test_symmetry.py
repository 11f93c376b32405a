"""Counts up to symmetry, against orbits found by trying every permutation."""

import itertools
import math

import pytest
from oracles import brute_force, known_cases, random_queens, random_seating

import seatwise as sw
from seatwise.solvers.backends import PANEL
from seatwise.solvers.count.symmetry import conjugacy, count_classes, rooms
from seatwise.solvers.lowering.interchangeability import structures
from seatwise.solvers.lowering.patterns import patterns
from seatwise.solvers.transform.automorphisms import ColouredGraph


def classes(problem, **options):
    result = sw.count(problem, up_to_symmetry=True, workers=1, **options)
    assert result.exact
    return result.count


def seat_symmetries(problem):
    room, hard = problem.room, [rule for rule in problem.rules if rule.hard]
    size = len(room.seats)

    def seats(mask):
        return frozenset(seat for seat in range(size) if mask >> seat & 1)

    families = [set(map(frozenset, room.pairs(getattr(r, "via", ("adjacent",))))) for r in [None, *hard]]
    counting = [rule for rule in hard if rule.rule in ("quota", "balance")]
    counting = [rule for rule in counting if rule.rule == "balance" or rule.cohorts(problem.roster)]
    families += [set(map(seats, rule.groups(room).values())) for rule in counting]
    if any(rule.rule == "order" and len(rule.tiers(problem.roster)) > 1 for rule in hard):
        tables = [frozenset(table) for table in room.open_tables]
        families += [{next((t for t in tables if seat in t), frozenset([seat]))} for seat in range(len(room.seats))]
    places = [rule.permitted(room, problem.roster) for rule in hard if rule.rule == "place"]
    families += [{seats(mask)} for permitted in places for mask in permitted.values()]
    one_way = [room.directed(rule.via) for rule in hard if "behind" in getattr(rule, "via", ())]
    own = [rule for rule in hard if rule.rule == "require"]
    families += [set(map(frozenset, room.pairs(via))) for rule in own for via in rule.named_relations()]
    layers = [
        structure.layer(room) for structure in structures(patterns(problem.replace(rules=own), wishes=False), room)
    ]
    families += [{frozenset((a, b)) for a in range(size) for b in seats(m[a])} for x in layers for m in x.relations]
    for colours in (layer.colours for layer in layers if layer.colours):
        families += [{frozenset(seat for seat in range(size) if colours[seat] == colour)} for colour in set(colours)]
    return [
        image
        for image in itertools.permutations(range(size))
        if all(frozenset(image[s] for s in member) in family for family in families for member in family)
        and all(masks[image[a]] >> image[b] & 1 for masks in one_way for a in range(size) for b in seats(masks[a]))
    ]


def seating_orbits(problem):
    group, seen, found = seat_symmetries(problem), set(), 0
    for solution in brute_force(problem):
        plan = tuple(dict(solution).get(seat) for seat in problem.room.seats)
        if plan not in seen:
            found += 1
            seen.update(orbit := {tuple(plan[seat] for seat in image) for image in group})
            if found <= 2:  # what a rule of one's own says that it reads is not taken on trust
                assert all(sw.check(problem, dict(zip(problem.room.seats, p, strict=True))).ok for p in list(orbit)[:8])
    return found


def queens_orbits(problem):
    n = problem.n

    def image(squares, turns, flip):
        for _ in range(turns):
            squares = [(c, n - 1 - r) for r, c in squares]
        return frozenset((c, r) if flip else (r, c) for r, c in squares)

    rows = problem.regions or ()
    regions = {frozenset((r, c) for r in range(n) for c in range(n) if rows[r][c] == name) for name in "".join(rows)}
    families = [{frozenset(problem.placed)}, {frozenset(problem.blocked)}, regions]
    group = [
        motion
        for motion in itertools.product(range(4), range(2))
        if all(image(member, *motion) in family for family in families for member in family)
    ]
    return len({frozenset(image(list(enumerate(s)), *motion) for motion in group) for s in brute_force(problem)})


@pytest.mark.parametrize("smallest_place", [2, rooms.SMALLEST_PLACE])
def test_seatings_match_their_orbits(smallest_place, monkeypatch):
    monkeypatch.setattr(rooms, "SMALLEST_PLACE", smallest_place)
    for seed in range(150 * smallest_place, 150 * smallest_place + 150):
        problem = random_seating(seed, scored=seed % 5 == 0)
        assert classes(problem) == seating_orbits(problem), seed


def test_queens_match_their_orbits():
    for seed in range(80):
        problem = random_queens(seed, largest=5)
        assert classes(problem) == queens_orbits(problem), seed


@pytest.mark.parametrize(
    "fields",
    [
        {"regions": ["aabb", "aabb", "ccdd", "ccdd"]},
        {"regions": ["aaab", "daab", "dccb", "dccc"]},
        {"board": ["#...#", ".....", "..Q..", ".....", "#...#"]},
        {"board": [".#..", "...#", "#...", "..#."]},
    ],
)
def test_pictures_keep_only_their_own_symmetries(fields):
    problem = sw.Queens(attacks=[], **fields)
    assert classes(problem) == queens_orbits(problem) > 0


@pytest.mark.parametrize("backend", PANEL)
def test_eight_queens(backend):
    assert classes(sw.Queens(n=8), backend=backend) == 12


@pytest.mark.parametrize(
    "case", [case for name in ("queens.jsonl", "seating.jsonl") for case in known_cases(name, "count_up_to_symmetry")]
)
def test_known_cases(case):
    assert classes(sw.parse(case["model"])) == case["expect"]


def named(number):
    return [f"G{i}" for i in range(number)]


def test_ten_equal_round_tables():
    layout = {"tables": [{"seats": 8, "count": 10}]}
    assert classes(sw.Seating(layout=layout, guests=named(80))) == math.factorial(80) // (16**10 * math.factorial(10))


def test_equal_round_tables_that_are_nearly_empty():
    layout = {"tables": [{"seats": 8, "count": 6}]}
    # Two guests are at different tables, or from one to four seats apart.
    assert classes(sw.Seating(layout=layout, guests=named(2))) == 5


def test_equal_open_tables_give_partitions():
    layout = {"tables": [{"seats": 10, "shape": "open", "count": 10}]}
    assert classes(sw.Seating(layout=layout, guests=named(10))) == 115_975  # the Bell number
    assert classes(sw.Seating(layout=layout, guests=[{"name": "A", "copies": 10}])) == 42


def test_isolated_seats_are_all_alike():
    guests = [*named(10), {"name": "A", "copies": 20}]
    assert classes(sw.Seating(layout={"seats": named(60), "edges": []}, guests=guests)) == 1


def test_bracelets():
    beads = sw.Seating(layout={"ring": 20}, guests=[{"name": "black", "copies": 10}])
    assert classes(beads) == 4752  # OEIS A005648


def test_an_open_table_trades_with_a_round_one_of_three():
    layout = {"tables": [{"seats": 3, "shape": "open"}, {"seats": 3}]}
    assert classes(sw.Seating(layout=layout, guests=named(6))) == 10
    assert classes(sw.Seating(layout=layout, guests=named(3))) == 4


def test_a_core_model_is_refused():
    with pytest.raises(sw.InputError, match="core Model"):
        sw.count(sw.Model(), up_to_symmetry=True)


def test_too_large_a_group_is_refused(monkeypatch):
    monkeypatch.setattr(conjugacy, "MOST_IMAGES", 10)
    with pytest.raises(sw.InputError, match="16 symmetries"):
        classes(sw.Seating(layout={"ring": 8}, guests=named(2)))


def test_counts_that_cannot_be_right_are_caught():
    with pytest.raises(sw.BackendError, match="not a whole number"):
        sum(count_classes(sw.Queens(n=8), sw.Run(), lambda _, weight: iter([93 * weight]), lambda *_: iter([0])))


def test_automorphisms_keep_colours_and_relations_apart():
    square = [(0, 1), (1, 2), (2, 3), (3, 0)]
    assert ColouredGraph("aaaa", square).order == 8
    assert ColouredGraph("abab", square).orbits == [[0, 2], [1, 3]]
    assert ColouredGraph("aaaa", square, [(0, 1)]).generators == [(1, 0, 3, 2)]
    assert ColouredGraph("a" * 25).order == math.factorial(25)
