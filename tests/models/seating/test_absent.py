"""Absent guests get no seat, and rules and plans may still name them."""

import pickle
import random
from itertools import permutations

import pytest
from oracles import brute_force, random_seating

import seatwise as sw
from seatwise import cp

GUESTS = [
    {"name": "Ann", "team": "red"},
    {"name": "Bo", "team": "blue", "diet": "vegan"},
    {"name": "Cy", "team": "red"},
    {"name": "Di", "team": "green"},
]
PLAN = {"A1": "Ann", "A2": "Bo", "A3": "Cy", "A4": "Di"}
ann, bo, cy = map(sw.seat_of, ("Ann", "Bo", "Cy"))


def bench(*rules, guests=GUESTS, absent="Bo", **fields):
    return sw.Seating(layout={"grid": [1, 4]}, guests=guests, rules=rules, absent=absent, **fields)


def every(problem):
    return {frozenset(solution.items()) for solution in sw.solutions(problem, backend="python-constraint")}


def valid(problem):
    plans = (dict(zip(seats, problem.roster.names, strict=True)) for seats in permutations(PLAN, len(problem.guests)))
    return {frozenset(plan.items()): v.score for plan in plans if (v := sw.check(problem, plan)).ok}


# Each rule, and what is left of it without Bo.
RULES = [
    (sw.Apart(who=["Ann", "Bo", "Cy"]), sw.Apart(who=["Ann", "Cy"])),
    (sw.Apart(who="Ann", others="Bo"), None),
    (sw.Together(who=["Ann", "Bo", "Di"]), sw.Together(who=["Ann", "Di"])),
    (sw.Near(who="Ann", others="Bo"), None),
    (sw.Near(who="Ann", others="Bo", weight=2), sw.Reward(0)),
    (sw.Near(who="Ann", others=["Bo", "Di"]), sw.Near(who="Ann", others="Di")),
    (sw.Near(named_in={"Ann": "Bo", "Bo": "Cy", "Cy": ["Bo", "Di"]}), sw.Near(who="Cy", others="Di")),
    (sw.Apart(met={"A1": "Ann", "A2": "Bo", "A3": "Cy", "A4": "Di"}), sw.Apart(who=["Cy", "Di"])),
    (sw.Place(not_at={"plan": {"A1": "Ann", "A2": "Bo"}}), sw.Place(who="Ann", not_at="A1")),
    (sw.Place(who="Bo", at="A2"), None),
    (sw.Place(who={"name": {"not": "Bo"}}, not_at="A2"), sw.Place(not_at="A2")),
    (sw.Quota(who="Bo", per="row", min=1), None),
    (sw.Allowed(pairs=[("Ann", "Bo"), ("Cy", "Di")]), sw.Allowed(pairs=[("Cy", "Di")])),
    (sw.Affinity(pairs=[("Ann", "Bo", 9), ("Ann", "Cy", 2)]), sw.Affinity(pairs=[("Ann", "Cy", 2)])),
    (sw.Require(ann.column < bo.column), None),
    (sw.Require(ann.related("Bo") & (ann.column < cy.column)), sw.Require(ann.column < cy.column)),
    (sw.Require((bo.column == 1) | (ann.column == 1)), sw.Place(who="Ann", at="A1")),
    (sw.Require(~ann.related("Bo")), None),
    (sw.Require(sum(seat.column <= 2 for seat in (ann, bo, cy)) == 2), sw.Place(who=["Ann", "Cy"], at=["A1", "A2"])),
    (sw.Require(~sw.guest_at("A1").among(["Bo", "Di"])), sw.Place(who="Di", not_at="A1")),
    (sw.Require(ann["row"] == bo["row"]), None),
    (sw.Require(cp.all_different([ann.column, bo.column])), None),
    (sw.Reward(bo.column), sw.Reward(0)),
    (sw.Reward(ann.column + 5 * bo.among("A1")), sw.Reward(ann.column)),
]


@pytest.mark.parametrize("guests", [GUESTS, [GUESTS[0], *GUESTS[2:]]], ids=["listed", "row gone"])
@pytest.mark.parametrize(("rule", "left"), RULES, ids=[str(number) for number in range(len(RULES))])
def test_a_rule_that_names_an_absent_guest_still_binds_the_others(rule, left, guests):
    problem = bench(rule, guests=guests)
    expected = valid(bench(*filter(None, [left]), guests=[GUESTS[0], *GUESTS[2:]], absent=()))
    assert valid(problem) == expected
    assert every(problem) == set(expected)
    assert valid(sw.parse(problem.to_dict())) == expected


@pytest.mark.parametrize("backend", ["backtracker", "cpsat", "anneal"])
def test_backends_find_the_best_plan_without_the_absent(backend):
    rng = random.Random(1)
    for start in range(0, len(RULES), 3):
        wish = sw.Reward(rng.choice([-1, 1]) * sw.seat_of("Di").column)
        problem = bench(*(rule for rule, _ in RULES[start : start + 3]), wish)
        if scores := valid(problem):
            assert sw.solve(problem, backend=backend, seed=0, workers=1).score == max(scores.values())


def test_a_rule_that_is_set_aside_takes_no_symmetry_away():
    lapsed = sw.Apart(who="Ann", others="Bo", via="row")
    square = sw.Seating(layout={"grid": [2, 2]}, guests=GUESTS, rules=[lapsed], absent="Bo")
    assert sw.count(square, up_to_symmetry=True).count == 24 // 8


def test_a_trait_that_only_the_absent_have_is_still_known(tmp_path):
    problem = bench(sw.Place(who={"diet": "vegan"}, at="A1"), sw.Differ(traits="diet"))
    problem.save(tmp_path / "saved.yaml")
    for same in (sw.load(tmp_path / "saved.yaml"), pickle.loads(pickle.dumps(problem)), problem.replace()):
        assert (same, same.absent, len(every(same))) == (problem, ("Bo",), 24)
        assert same.replace(absent=()) == bench(*problem.rules, absent=())
    assert len(every(problem.replace(guests=problem.guests[:1]))) == 4


def test_a_rule_by_trait_is_not_set_aside():
    problem = bench(sw.Near(who="Ann", others={"team": "blue"}), guests=[*GUESTS[:2], {"name": "Cy", "copies": 2}])
    assert sw.repair(problem, {"A1": "Ann", "A3": "Cy"}).status == "impossible"
    assert sw.explain(problem).rules == (0,)


def test_a_room_that_everyone_has_left_is_explained():
    assert sw.explain(bench(sw.Require(sw.guest_at("A1").taken), guests=["Bo"])).rules == (0,)


def test_a_plan_that_seats_the_absent(tmp_path):
    problem = bench(sw.Near(who="Ann", others="Bo"), sw.Require(bo.column < cy.column))
    assert [(v.rule, v.seats) for v in sw.check(problem, PLAN).violations] == [("absent", ("A2",))]
    repair = sw.repair(problem, PLAN)
    assert (repair.status, repair.moves, repair.cancelled) == ("optimal", (), ("Bo",))
    assert repair.solution == {"A1": "Ann", "A3": "Cy", "A4": "Di"}
    hint = sw.hint(problem, {"A1": "Ann", "A2": "Bo", "A3": "Cy"})
    assert (hint.candidates["A2"], hint.reason) == (("Di",), "A2 is free, as Bo is absent")
    assert [note.partition(":")[0] for note in problem.notes] == ["rules[0]", "rules[1]"]
    with pytest.warns(UserWarning, match="left empty: 'Bo'"):
        sw.save_solution(problem, PLAN, tmp_path / "plan.csv")


def test_a_sheet_of_pairs_may_name_the_absent(tmp_path):
    (path := tmp_path / "pairs.csv").write_text(",Ann,Eve,Cy\nAnn,,5,2\nEve,,0,1\nCy,,,\n")
    assert sw.solve(bench({"rule": "affinity", "pairs": path}, absent="Eve")).score == 2


def test_a_cell_may_name_the_absent():
    guests = [{"name": "Ann", "friend": "bo, Cy"}, {"name": "Cy", "friend": "Bo"}, "Di"]
    plain = bench(sw.Near(who="Ann", others="Cy"), guests=guests)
    assert every(bench(sw.Near(named_in="friend"), guests=guests)) == every(plain)


def test_slips_are_pointed_out():
    with pytest.raises(sw.InputError, match=r"unknown guest 'Eve'.*`absent`"):
        bench(sw.Apart(who=["Ann", "Eve"]))
    with pytest.raises(sw.InputError, match="Is it 'Ann'"):
        bench(absent="Anne")
    assert bench(guests=["Ann", "Ann +1"], absent="Ann").absent == ("Ann", "Ann +1")
    assert bench(absent="Eve").notes == ()


def test_a_namesake_is_found_by_her_longer_name_when_she_is_the_last():
    anns = [{"name": "Ann", "home": "Ash"}, {"name": "Ann", "home": "Oak"}, "Bo"]
    rules = [sw.Affinity(pairs=[("Ann (Oak)", "Bo", 3)]), sw.Require(sw.seat_of("Ann (Oak)").column > 1)]
    both = bench(*rules, sw.Place(who="Ann (Oak)", not_at="A2"), guests=anns, absent=(), duplicates_by="home")
    assert both.roster.names == ["Ann (Ash)", "Ann (Oak)", "Bo"]
    one = sw.parse(both.replace(guests=anns[1:]).to_dict())
    repair = sw.repair(one, {"A1": "Ann (Ash)", "A3": "Ann (Oak)", "A4": "Bo"})
    assert (repair.solution, repair.moves, repair.score) == ({"A3": "Ann", "A4": "Bo"}, (), 3)
    assert repair.cancelled == ("Ann (Ash)",)
    assert one.replace(absent="Ann (Oak)").roster.names == ["Bo"]


@pytest.mark.parametrize("seed", range(40))
def test_random_rules_with_someone_absent_agree_with_brute_force(seed):
    whole = random_seating(seed)
    problem = whole.replace(absent=random.Random(seed).sample(whole.roster.names, 1))
    assert sw.parse(problem.to_dict()) == problem
    assert every(problem) == {frozenset(v.solution.items()) for v in brute_force(problem).values()}
