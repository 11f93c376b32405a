"""A pattern that no pass has heard of is honoured or refused, never dropped."""

import random
from dataclasses import dataclass

import pytest
from oracles import brute_force, key, random_seating

import seatwise as sw
from seatwise.models.common.bits import members
from seatwise.models.core import Count
from seatwise.solvers.local_search.api import plans
from seatwise.solvers.lowering import patterns
from seatwise.solvers.lowering.pattern import Pattern
from seatwise.solvers.lowering.structure import SeatValues
from seatwise.solvers.runtime.answers import Unsupported

REQUIRED = ["guest_roles", "post", "seat_structure", "shifted"]
PERSONAL = ['"needs"', '"plan"']  # with these, a `place` gives each guest seats of their own


@dataclass(frozen=True)
class KeepOff(Pattern):
    """Says what a `place` says of guests without copies, by other means than AllowedSeats."""

    who: int
    seats: int

    def guest_roles(self):
        return ((guest, guest) for guest in members(self.who))

    def seat_structure(self, room):
        return [SeatValues(tuple(self.seats >> seat & 1 for seat in range(len(room.seats))))]

    def shifted(self, shift):
        return KeepOff(self.source, self.weight, self.who << shift.guests, self.seats << shift.seats)

    def post(self, viewpoint):
        for guest in members(self.who):
            there = viewpoint.value_of({1: (1 << guest, self.seats)}, 0, self.source)
            if self.weight is None:
                viewpoint.constraints.append(Count(variables=(there,), values=[1], max=0, source=self.source))
            else:
                viewpoint.charge(there, [(1, self.weight)], self.source)


def lower_places_anew(monkeypatch):
    known = patterns._of_rule

    def of_rule(rule, source, room, roster):
        if isinstance(rule, sw.Place) and not any(word in rule.model_dump_json(exclude_none=True) for word in PERSONAL):
            return [KeepOff(source, rule.weight, roster.select(rule.who), room.select(None) & ~rule.seats(room))]
        return known(rule, source, room, roster)

    monkeypatch.setattr(patterns, "_of_rule", of_rule)


def problems(scored):
    for seed in range(80):
        problem, rng = random_seating(seed, scored=scored), random.Random(seed)
        room, guest = problem.room, rng.choice(problem.guests)
        if max(problem.roster.copies) == 1 and len(room.seats) <= 5:
            seats = {"table": "T1"} if room.open_tables else [rng.choice(room.seats)]
            rule = sw.Place(who=[guest.name], not_at=seats, weight=3 if scored else None)
            yield problem.replace(rules=[*problem.rules, rule])


@pytest.mark.parametrize("missing", REQUIRED)
def test_a_pattern_that_lacks_a_method_cannot_be_made(missing):
    novel = type("Novel", (Pattern,), {name: lambda *_: () for name in REQUIRED if name != missing})
    with pytest.raises(TypeError, match=missing):
        novel("rules[0]", None)


def test_solutions_and_counts_honour_it(monkeypatch):
    cases = [(problem, sw.count(problem, up_to_symmetry=True, workers=1).count) for problem in problems(scored=False)]
    assert sum(classes > 0 for _, classes in cases) > 8
    lower_places_anew(monkeypatch)
    for problem, classes in cases:
        expected = brute_force(problem)
        assert sorted(map(key, sw.solutions(problem))) == sorted(expected), problem
        assert sw.count(problem, workers=1).count == len(expected), problem
        assert sw.count(problem, up_to_symmetry=True, workers=1).count == classes, problem


def test_optima_honour_it(monkeypatch):
    lower_places_anew(monkeypatch)
    for problem in problems(scored=True):
        assert sw.solve(problem).score == max((v.score for v in brute_force(problem).values()), default=None), problem


def test_the_annealer_refuses_it_and_other_calls_do_without(monkeypatch):
    lower_places_anew(monkeypatch)
    names = [f"G{number}" for number in range(48)]
    rules = [sw.Place(who=["G0"], not_at={"table": "T1"}), sw.Apart(who=["G1", "G2"], weight=1)]
    hall = sw.Seating(layout={"tables": [{"seats": 25, "shape": "open", "count": 2}]}, guests=names, rules=rules)
    with pytest.raises(Unsupported, match=r"rules\[0\]"):
        sw.solve(hall, backend="anneal")
    assert sw.solve(hall).status == "optimal"
    assert sw.repair(hall, dict(zip(hall.room.seats, names, strict=False))).solution is not None


def test_the_annealer_refuses_a_subclass_of_a_pattern_that_it_knows(monkeypatch):
    stricter = type("Stricter", (patterns.AllowedSeats,), {})
    monkeypatch.setattr(patterns, "_of_rule", lambda rule, source, *_: [stricter(source, None, 1, 1)])
    with pytest.raises(Unsupported):
        next(plans(sw.Seating(layout={"ring": 3}, guests=["Ann"], rules=[sw.Apart()]), sw.Run()))
