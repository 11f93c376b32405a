"""What a rule says of itself must be complete, and true of its `violations`."""

import random
from typing import Annotated

import pytest
from oracles import random_plan, random_seating
from random_rounds import random_rounds

import seatwise as sw
from seatwise.models.seating.rules import RULES
from seatwise.models.seating.rules.base import PlanRule
from seatwise.models.seating.rules.references import GuestsField, ToNothing
from seatwise.solvers.advice.variants import indispensable, with_only, without_wishes

REQUIRED = ["describe", "needed_guests", "score_bounds", "violations"]


def rule_class(methods=REQUIRED, **fields):
    namespace = {"__module__": __name__, "__annotations__": fields}
    return type("Novel", (PlanRule,), namespace | {name: lambda *_: None for name in methods})


@pytest.mark.parametrize("missing", REQUIRED)
def test_a_rule_that_lacks_a_method_cannot_be_made(missing):
    with pytest.raises(TypeError, match=missing):
        rule_class([name for name in REQUIRED if name != missing])(rule="novel")


def test_a_field_must_say_what_it_refers_to():
    with pytest.raises(TypeError, match=r"Novel\.hosts"):
        rule_class(hosts=tuple[str, ...])


def test_fields_are_resolved_and_renamed_whatever_they_are_called():
    problem = sw.Seating(layout={"ring": 3}, guests=[{"name": "Ann", "team": "a"}, {"name": "Bo", "team": "b"}])
    room, roster = problem.room, problem.roster
    novel = rule_class(hosts=GuestsField, who=Annotated[int, ToNothing()])
    rule = novel(rule="novel", hosts={"team": "a"}, who=3)
    assert rule.named_traits(roster) == ["team"]
    assert rule.rename(room, roster, [["A1", "A2"], ["Bo"]]) == novel(rule="novel", hosts=["A1", "A2"], who=3)
    assert rule.rename(room, roster, [[], ["Bo"]]) is None
    with pytest.raises(sw.InputError, match=r"hosts.*Anne"):
        rule.replace(hosts=["Anne"]).resolve(room, roster)


def test_the_random_problems_have_every_rule():
    """Otherwise a new rule would pass every property test unseen."""
    problems = [make(seed, scored=True) for make in (random_seating, random_rounds) for seed in range(60)]
    assert {rule.rule for problem in problems for rule in problem.rules} == set(RULES)


def test_scores_keep_within_their_bounds():
    for seed in range(300):
        problem, rng = random_seating(seed, scored=True), random.Random(seed)
        for wish in (rule for rule in problem.rules if not rule.hard):
            lowest, highest = wish.score_bounds(problem.room, problem.roster)
            assert all(lowest <= wish.score(random_plan(rng, problem)) <= highest for _ in range(5)), seed


def test_a_plan_stays_valid_without_guests_who_are_not_needed():
    compared = 0
    for seed in range(400):
        problem, rng = without_wishes(random_seating(seed)), random.Random(seed)
        fewer = with_only(problem, rng.getrandbits(len(problem.guests)) | indispensable(problem))
        for _ in range(4 if fewer.guests != problem.guests else 0):
            plan = random_plan(rng, problem)
            named = dict(zip(plan.seat_names(plan.guest_at), plan.guest_names(plan.guest_at), strict=True))
            if problem.rules and sw.check(problem, named).ok:
                compared += 1
                assert sw.check(fewer, {s: name for s, name in named.items() if name in fewer.roster.index}).ok, seed
    assert compared > 100
