"""`quota`, `balance` and `order` against their meanings, which are written out here without the checker."""

import random
from fractions import Fraction
from functools import cache
from itertools import pairwise

import pytest
from oracles import key, seatings

import seatwise as sw
from seatwise.solvers.backends import EXACT
from seatwise.solvers.backends.anneal import Anneal
from seatwise.solvers.local_search import api as local_search
from seatwise.solvers.lowering import lower
from seatwise.solvers.lowering.patterns import EvenSpread
from seatwise.solvers.prechecks import simple_reason

pytestmark = pytest.mark.kernels

LAYOUTS = [  # with `per`, the groups that it makes, and some seats
    ({"grid": [2, 2]}, "row", ["A1 A2", "B1 B2"], "A1 A2 B2"),
    ({"map": ["ab.", "b#c"]}, "region", ["A1", "A2 B1", "B3"], "A2 A3 B1 B3"),
    ({"tables": [{"seats": 3}, {"seats": 2}]}, "table", ["T1.1 T1.2 T1.3", "T2.1 T2.2"], "T1.1 T1.2 T2.1"),
    (
        {"tables": [{"seats": 2, "shape": "open", "count": 3}]},
        "table",
        ["T1.1 T1.2", "T2.1 T2.2", "T3.1 T3.2"],
        "T1.1 T1.2 T3.1 T3.2",
    ),
]
AGES = {"9": 9, "10": 10, "10.0": 10, "11,5": Fraction(23, 2), "-1": -1, None: None}


class Case:
    def __init__(self, seed):
        rng = random.Random(seed)
        layout, per, groups, some = rng.choice(LAYOUTS)
        self.open = "open" in str(layout)
        self.guests = {
            name: {"name": name, "age": rng.choice(list(AGES)), "team": rng.sample("xy", rng.choice([0, 1, 1, 1, 2]))}
            for name in "ABCD"[: rng.randint(2, 4)]
        }
        self.guests["A"] |= {"copies": rng.choice([1, 1, 2]) if len(self.guests) < 4 else 1}
        self.who = rng.choice([list(self.guests), rng.sample(list(self.guests), 2)])
        self.groups = [set(group.split()) for group in groups]
        rule = {"rule": ["quota", "balance", "order"][seed % 3], "who": self.who}
        if rule["rule"] == "order":
            rule["by"] = "age"
        else:
            rule |= {"per": per} | rng.choice([{}, {"by": "team"}])
            if rng.random() < 0.3:
                rule["at"] = some.split()
                self.groups = [part for group in self.groups if (part := group & set(rule["at"]))]
        if rule["rule"] == "quota":
            rule |= rng.choice([{"min": 2}, {"max": 1}, {"min": 1, "max": 1}, {"max": 0}, {"min": 2, "max": 2}])
            rule |= {"or_empty": rng.random() < 0.6, "each": rng.choice(["group", "guest"])}
            if "at" in rule and rng.random() < 0.5:
                del rule["per"]
                self.groups = [set(rule["at"])]
        if rule["rule"] == "balance" and rng.random() < 0.5:
            rule |= {"mean": "age", "within": rng.choice([0, 0.5, 1, 3.5])}
        self.rule = rule
        self.hard = sw.Seating(layout=layout, guests=list(self.guests.values()), rules=[rule])
        self.wished = self.hard.replace(rules=[rule | {"weight": 3}])
        self.faults = {key(plan): self.count(plan) for plan in seatings(self.hard, False)}

    def count(self, plan):
        counted = {seat: self.guests[name] for seat, name in plan.items() if name in self.who}
        return getattr(self, self.rule["rule"])(counted)

    def counts(self, plan):
        teams = {team for name in self.who for team in self.guests[name]["team"]} if "by" in self.rule else [None]
        for team in teams:
            yield [sum(s in group and team in [None, *g["team"]] for s, g in plan.items()) for group in self.groups]

    def quota(self, plan):
        rule = self.rule
        numbers = [n for counts in self.counts(plan) for n in counts if n or not rule["or_empty"]]
        misses = [max(rule.get("min", 0) - n, n - rule.get("max", n), 0) for n in numbers]
        return sum(misses if rule["each"] == "guest" else map(bool, misses))

    def balance(self, plan):
        out = set()
        for counts in self.counts(plan) if "by" in self.rule or "mean" not in self.rule else ():
            uneven = {i for i, n in enumerate(counts) if abs(n - Fraction(sum(counts), len(counts))) >= 1}
            assert bool(uneven) == (max(counts) - min(counts) > 1)
            out |= uneven
        everyone = [g for g in map(self.guests.get, self.who) for _ in range(g.get("copies", 1))]
        for i, group in enumerate(self.groups if "mean" in self.rule else ()):
            here = [g for seat, g in plan.items() if seat in group]
            if any(g["age"] for g in here) and abs(mean_age(here) - mean_age(everyone)) > self.rule["within"]:
                out.add(i)
        return len(out)

    def order(self, plan):
        line = sorted((seat[:2] if self.open else seat, AGES[g["age"]]) for seat, g in plan.items() if g["age"])
        return sum(a > b for (_, a), (_, b) in pairwise(line))


def mean_age(guests):
    ages = [AGES[guest["age"]] for guest in guests if guest["age"]]
    return Fraction(sum(ages), len(ages))


case_of = cache(Case)


def test_the_checker_and_the_prechecks():
    refuted = 0
    for seed in range(150):
        case = case_of(seed)
        for plan, faults in list(case.faults.items())[::7]:
            assert sw.check(case.hard, dict(plan)).ok == (not faults), seed
            assert sw.check(case.wished, dict(plan)).score == -3 * faults, seed
        if simple_reason(case.hard):
            refuted += 1
            assert all(case.faults.values()), seed
    assert refuted > 5


@pytest.mark.parametrize("backend", EXACT)
def test_solutions_counts_and_optima(backend):
    for seed in range(60):
        case = case_of(seed)
        valid = sorted(plan for plan, faults in case.faults.items() if not faults)
        assert sorted(map(key, sw.solutions(case.hard, backend=backend))) == valid, seed
        assert sw.count(case.hard, backend=backend).count == len(valid), seed
        assert sw.solve(case.hard, backend=backend).status == ("solved" if valid else "impossible"), seed
        best = sw.solve(case.wished, backend=backend)
        assert (best.status, best.score) == ("optimal", -3 * min(case.faults.values())), seed


def test_means_as_sums_over_seats(monkeypatch):
    monkeypatch.setattr(EvenSpread, "_has_too_many_totals", lambda *_: True)
    cases = [case for case in map(case_of, range(60)) if "mean" in case.rule]
    assert len(cases) > 5
    for case in cases:
        valid = sorted(plan for plan, faults in case.faults.items() if not faults)
        assert sorted(map(key, sw.solutions(case.hard))) == valid
        assert sw.count(case.hard).count == len(valid)
        assert sw.solve(case.wished, backend="cpsat").score == -3 * min(case.faults.values())


def test_a_mean_of_many_numbers_makes_a_model_that_grows_with_the_seats():
    problem = exam({"rule": "balance", "mean": "number", "within": 20, "per": "row"})
    assert len(lower(problem, "solve").model.variables) <= 3 * len(problem.room.seats)


def test_many_parties_keep_a_variable_each_beside_a_mean():
    guests = [{"name": f"G{n}", "party": n // 2, "age": n % 90} for n in range(600)]
    rules = [sw.Together(by="party", via="table"), sw.Balance(per="table", mean="age", within=5)]
    problem = sw.Seating(layout={"tables": [{"seats": 10, "shape": "open", "count": 60}]}, guests=guests, rules=rules)
    assert sum(not variable.helper for variable in lower(problem, "solve").model.variables) == 300


def test_annealing_reaches_the_optimum(monkeypatch):
    monkeypatch.setattr(local_search, "MOST_WORK", 250_000)
    for seed in range(60):
        case = case_of(seed)
        assert sw.solve(case.wished, backend="anneal").score == -3 * min(case.faults.values()), seed


def test_partial_plans_seat_the_most_and_a_start_that_can_be_completed_is_never_called_broken():
    for seed in range(45):
        case = case_of(seed)
        plans = list(seatings(case.hard, True))
        most = max((len(plan) for plan in plans if not case.count(plan)), default=None)
        found = sw.solve(case.hard, partial=True).solution
        assert (None if found is None else len(found)) == most, seed
        for plan in [plan for plan, faults in case.faults.items() if not faults][::5]:
            assert all(sw.check(case.hard, dict(plan[:size])).status != "broken" for size in range(len(plan))), seed


def nine_at_three_tables(**rule):
    layout = {"tables": [{"seats": 6, "shape": "open", "count": 3}]}
    result = sw.solve(sw.Seating(layout=layout, guests=list("ABCDEFGHI"), rules=[{"per": "table", **rule}]))
    return result.score, sorted(sum(seat.startswith(table) for seat in result.solution) for table in ("T1", "T2", "T3"))


def test_a_wish_may_pay_by_the_group_or_by_the_guest():
    assert nine_at_three_tables(rule="quota", max=2, weight=1)[0] == -1
    score, sizes = nine_at_three_tables(rule="quota", max=2, weight=1, each="guest")
    assert (score, sizes[0] >= 2) == (-3, True)
    assert nine_at_three_tables(rule="balance") == (None, [3, 3, 3])


def test_text_is_ordered_as_a_reader_would():
    names = ["9", "10", "émile", "Łucja", "Mab", "Øyvind", "Piet 9", "Piet 10", "Zed"]
    problem = sw.Seating(layout={"grid": [3, 3]}, guests=sorted(names), rules=[sw.Order(by="name")])
    assert [list(plan.values()) for plan in sw.solutions(problem)] == [names]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"rule": "quota", "max": 1}, "`per` is missing"),
        ({"rule": "quota", "at": "T1.1", "max": 1}, "select all of it"),
        ({"rule": "quota", "per": "table", "min": 10**9, "weight": 10**9, "each": "guest"}, "could cost more"),
        ({"rule": "balance", "by": "team"}, "`per` is missing"),
        ({"rule": "balance", "per": "table", "mean": "age"}, "`within` is missing"),
        ({"rule": "balance", "per": "table", "within": 1}, "needs `mean`"),
        ({"rule": "balance", "per": "table", "mean": "age", "within": "1,5"}, "'Bo' has 'old' for age"),
        ({"rule": "order", "by": "team"}, "'Ann' has several values"),
        ({"rule": "order", "by": "name"}, "'Bo' has copies"),
    ],
)
def test_bad_rules(rule, words):
    guests = [{"name": "Ann", "age": 3, "team": ["x", "y"]}, {"name": "Bo", "age": "old", "copies": 2}]
    with pytest.raises(sw.InputError, match=words):
        sw.Seating(layout=LAYOUTS[-1][0], guests=guests, rules=[rule])


def exam(*rules, seats=(25, 26)):
    rng = random.Random(0)
    guests = [{"name": f"C{n}", "number": 2 * n, "school": rng.randrange(20)} for n in rng.sample(range(600), 600)]
    return sw.Seating(layout={"grid": seats}, guests=guests, rules=rules)


BY_NUMBER = {"rule": "order", "by": "number"}


@pytest.mark.parametrize(
    "rules",
    [
        [BY_NUMBER, {"rule": "differ", "traits": "school", "via": {"within": 1}}],
        [BY_NUMBER, {"rule": "place", "who": "C300", "at": "M20"}],
        [BY_NUMBER | {"weight": 1}],
        [{"rule": "balance", "by": "school", "per": "row", "weight": 1}],
        [{"rule": "balance", "mean": "number", "within": 20, "per": "row"}],
    ],
)
def test_annealing_meets_them_in_an_exam_of_600(rules):
    problem = exam(*rules, seats=(27, 26))
    verdicts = (sw.check(problem, plan) for plan in Anneal().plans(problem, sw.Run()))
    assert any(verdict.ok and not verdict.unmet for verdict in verdicts)


def test_an_order_leaves_each_guest_one_more_place_than_there_are_spare_seats():
    guests = lower(exam(BY_NUMBER), "solve").model.variables
    assert {len(guest.domain) for guest in guests} == {25 * 26 - 600 + 1}


def test_an_order_seats_as_many_as_fit():
    assert len(next(Anneal().plans(exam(BY_NUMBER, seats=(24, 24)), sw.Run(), partial=True))) == 24 * 24


def test_a_late_candidate_moves_only_those_after_them():
    problem = exam(BY_NUMBER)
    stay = [{"rule": "place", "who": f"C{n}", "at": problem.room.seats[n], "weight": 1} for n in range(600)]
    late = problem.replace(guests=[*problem.guests, {"name": "Late", "number": 1099}], rules=[BY_NUMBER, *stay])
    assert sw.check(late, next(Anneal().plans(late, sw.Run()))).score == -50
