"""Rounds and choices, against brute force over the checker; and the checker against a plain reading of each rule."""

import itertools
import random
from collections import Counter
from functools import cache

import pytest
from oracles import brute_force, key, seatings
from random_rounds import random_rounds

import seatwise as sw
from seatwise.models.seating.rounds import flattened
from seatwise.solvers.prechecks import simple_reason

SEEDS = range(32)


@cache
def valid(seed, scored=False):
    return brute_force(random_rounds(seed, scored))


def random_schedule(rng, problem, partial=False):
    if not problem.rounds:
        return rng.choice(list(seatings(problem, partial)))
    return {name: rng.choice(list(seatings(problem.round(name), partial))) for name in problem.rounds}


def plainly(problem, rule, solution):
    """The violations of a rule that spans rounds."""
    room, roster, rounds = problem.room, problem.roster, problem.rounds_of(rule)
    now = [{name: room.index[seat] for seat, name in (solution[r] if r else solution).items()} for r in rounds]
    before = [{names[0]: room.index[seat] for seat, names in plan.items()} for plan in problem.earlier]

    def chosen(selector):
        return [
            name
            for name in roster.names
            if roster.select(selector) >> roster.index[name] & 1 and any(name in p for p in now)
        ]

    def out_of_bounds(holds):
        old, (least, most) = sum(map(holds, before)), rule.bounds
        total = old + sum(map(holds, now))
        return max(0, least - total) + max(0, total - max(most, old))

    if rule.rule == "meet":
        team, related = {guest.name: guest["team"] for guest in problem.guests}, room.related(rule.via)
        pairs = {frozenset(it) for it in itertools.product(chosen(rule.who), chosen(rule.others or rule.who))}
        pairs = [(a, b) for a, b in (pair for pair in pairs if len(pair) == 2) if not rule.other or team[a] != team[b]]
        return sum(out_of_bounds(lambda p, a=a, b=b: a in p and b in p and related[p[a]] >> p[b] & 1) for a, b in pairs)
    if rule.rule == "visit":
        cases = itertools.product(chosen(rule.who), rule.groups(room).values())
        return sum(out_of_bounds(lambda p, a=a, seats=seats: a in p and seats >> p[a] & 1) for a, seats in cases)
    label = room.attributes[rule.per] if rule.per else [None] * len(room.seats)
    places = ([label[p[name]] or room.steps[p[name]] for p in now if name in p] for name in chosen(rule.who))
    return sum(a != b for own in places for a, b in itertools.pairwise(own))


@pytest.mark.parametrize("scored", [False, True])
def test_the_checker_counts_what_each_rule_says(scored):
    seen = Counter()
    for seed in range(150):
        problem, rng = random_rounds(seed, scored), random.Random(seed)
        for solution in (random_schedule(rng, problem) for _ in range(4)):
            verdict = sw.check(problem, solution)
            assert sw.check(problem, flattened(solution)) == verdict
            for index, rule in problem.rules_in_force:
                if rule.rule in ("meet", "visit", "stay"):
                    found = [v.points or 1 for v in (*verdict.violations, *verdict.unmet) if v.index == index]
                    assert sum(found) == plainly(problem, rule, solution) * (rule.weight or 1), seed
                    least, most = problem.score_bounds[index]
                    assert rule.hard or least <= -sum(found) <= most, seed
                    seen[rule.rule, bool(found)] += 1
    assert len(seen) == 6


@pytest.mark.parametrize("backend", ["backtracker", "cpsat", "python-constraint", "textbook"])
def test_every_backend_lists_and_counts_all_schedules(backend):
    for seed in SEEDS if backend in ("backtracker", "cpsat") else SEEDS[:12]:
        problem, known = random_rounds(seed), valid(seed)
        assert sorted(map(key, sw.solutions(problem, backend=backend))) == sorted(known), seed
        assert sw.count(problem, backend=backend).count == len(known), seed
        assert sw.solve(problem, backend=backend).status == ("solved" if known else "impossible"), seed
        assert not (known and simple_reason(problem)), seed


@pytest.mark.parametrize("backend", ["auto", "backtracker", "cpsat", pytest.param("anneal", marks=pytest.mark.kernels)])
def test_the_best_schedule_is_found(backend):
    for seed in SEEDS:
        problem, known = random_rounds(seed, True), valid(seed, True)
        if problem.scored and known:
            best = max(verdict.score for verdict in known.values())
            result = sw.solve(problem, backend=backend, seed=1, target=best if backend == "anneal" else None)
            assert result.score == best and (result.status == "optimal" or backend == "anneal"), seed
            assert sum(most for _, most in problem.score_bounds) >= best, seed


@pytest.mark.parametrize("backend", ["backtracker", "cpsat", "anneal"])
def test_as_many_as_possible_are_seated(backend):
    for seed in SEEDS[:30]:
        problem = random_rounds(seed, seed % 2 == 1, most=40)
        if len(problem.room.seats) * len(problem.rounds) <= 8 and (known := brute_force(problem, partial=True)):
            best = max((-len(verdict.unseated), verdict.score or 0) for verdict in known.values())
            result = sw.solve(problem, backend=backend, partial=True, seed=1)
            assert (-len(result.unseated), result.score or 0) == best, seed


def test_explanations_are_minimal_and_can_be_certified(tmp_path):
    pytest.importorskip("pysat")
    for seed in (seed for seed in SEEDS if not valid(seed)):
        problem = random_rounds(seed)
        found = sw.explain(problem)
        assert found.status == "impossible" and not brute_force(found.conflict), seed
        for dropped in found.rules:
            assert sw.solve(problem.replace(rules=[problem.rules[i] for i in found.rules if i != dropped])), seed
        assert sw.certify(problem, tmp_path / "proof.zip").status == "impossible", seed
        assert sw.verify(problem, tmp_path / "proof.zip"), seed


def places(problem, solution):
    """Who is where, without the order at an open table."""
    room = problem.unrolled.room
    return Counter((room.steps[room.index[seat]], name) for seat, name in flattened(solution).items())


def test_a_hint_lists_just_the_moves_that_can_be_completed():
    for seed in SEEDS:
        problem, rng = random_rounds(seed), random.Random(seed)
        whole = flattened(random_schedule(rng, problem))
        start = dict(rng.sample(sorted(whole.items()), rng.randint(0, min(3, len(whole)))))
        known = [places(problem, verdict.solution) for verdict in valid(seed).values()]
        found = sw.hint(problem, start)
        assert bool(found) == any(places(problem, start) <= each for each in known), seed
        for seat, names in found.candidates.items():
            able = [n for n in problem.roster.names if any(places(problem, start | {seat: n}) <= it for it in known)]
            assert list(names) == able, seed


def test_a_repair_moves_the_fewest_and_keeps_pins():
    for seed in SEEDS:
        problem, known, rng = random_rounds(seed, True), valid(seed, True), random.Random(seed)
        old = random_schedule(rng, problem)
        pinned = rng.sample(sorted(flattened(old)), min(seed % 2, len(flattened(old))))
        kept = places(problem, {seat: flattened(old)[seat] for seat in pinned})
        merits = [
            (-(places(problem, old) - places(problem, verdict.solution)).total(), verdict.score)
            for verdict in known.values()
            if kept <= places(problem, verdict.solution)
        ]
        found = sw.repair(problem, old, pinned=pinned)
        assert found.status == ("optimal" if merits else "impossible"), seed
        assert not merits or (-len(found.moves), found.score) == max(merits, key=lambda it: (it[0], it[1] or 0)), seed


def test_samples_and_cross_checks_serve_rounds():
    for seed in SEEDS[:15]:
        problem = random_rounds(seed)
        assert {key(plan) for plan in sw.sample(problem, 5, seed=1).solutions} <= valid(seed).keys(), seed
        assert sw.cross_check(problem, backends=["backtracker", "cpsat"], time_limit=60).status == "agree", seed
        assert sw.parse(problem.to_dict()) == problem, seed


def golfers(tables, size, rounds, **meet):
    layout = {"tables": [{"seats": size, "shape": "open", "count": tables}]}
    rule = {"rule": "meet", "via": "table", "max": 1, **meet}
    return sw.Seating(layout=layout, guests=[f"G{i}" for i in range(tables * size)], rounds=rounds, rules=[rule])


@pytest.mark.kernels
@pytest.mark.parametrize("shape", [(5, 5, 6), (8, 8, 9), (8, 4, 9), (9, 3, 13), (10, 2, 19), (12, 5, 3), (5, 3, 7)])
def test_schedules_without_a_repeat_are_found(shape):
    result = sw.solve(golfers(*shape), backend="anneal", seed=1, time_limit=300, workers=1)
    assert result.status == "solved" and result.tallies[0].counts[2] == 0


def test_counting_answers_at_once():
    assert sw.solve(golfers(4, 8, 5)).reason == "each guest would meet 35 others in 5 rounds, but there are only 31"
    assert "offer only 16 pairs of tables to 32 guests" in sw.solve(golfers(4, 8, 2)).reason
    assert "needs 15 meetings, but can have only 12" in sw.solve(golfers(4, 4, 4, min=1, max=None)).reason


def test_a_wish_that_reaches_the_counting_bound_is_optimal():
    result = sw.solve(golfers(4, 4, 6, weight=2))
    assert (result.status, result.score, dict(result.tallies[0].counts)) == ("optimal", -48, {0: 0, 1: 96, 2: 24})
    assert [(wish.message, wish.points) for wish in result.unmet] == [("24 meetings too many", 48)]


def test_schedules_are_counted_up_to_the_order_of_each_rounds_tables():
    assert sw.count(golfers(2, 2, 3)).count == 6 * 2**3
    assert sw.count(golfers(2, 2, 3), up_to_symmetry=True).count == 6


def test_a_repair_leaves_the_rounds_that_have_passed_alone():
    problem = golfers(8, 4, ["Starter", "Main", "Cheese", "Dessert"])
    old = sw.solve(problem, seed=1).solution
    a, b = (old["Cheese"][seat] for seat in ("T1.1", "T1.2"))
    changed = problem.replace(rules=[*problem.rules, sw.Apart(who=[a, b], via="table")], absent={"Dessert": [a]})
    found = sw.repair(changed, old, after="Main")
    assert (found.status, len(found.moves), found.cancelled) == ("optimal", 2, (a,))
    assert all(found.solution[name] == old[name] for name in ("Starter", "Main"))
    with pytest.raises(sw.InputError, match=f"Starter has passed, but in it {a} is absent"):
        sw.repair(problem.replace(absent=[a]), old, after="Main")


@pytest.mark.parametrize("seed", range(8))
def test_the_flow_finds_the_optimum_of_many_choices(seed):
    rng, tables = random.Random(seed), [f"T{i + 1}" for i in range(12)]
    ranks = ["first", "second", "third"]
    guests = [
        {"name": f"G{i}", **dict(zip(ranks, rng.choices(tables, range(1, 13), k=3), strict=True))} for i in range(50)
    ]
    rules = [sw.Choice(ranked=ranks, required=seed % 2 == 0), sw.Quota(per="table", min=seed % 4, max=5 + seed % 2)]
    problem = sw.Seating(layout={"tables": [{"seats": 6, "shape": "open", "count": 12}]}, guests=guests, rules=rules)
    ours, theirs = (sw.solve(problem, backend=backend, time_limit=300) for backend in ("auto", "cpsat"))
    assert (ours.status, ours.score) == (theirs.status, theirs.score) and ours.status in ("optimal", "impossible")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (sw.Together(who=["G0", "G1"], via="table"), "G0 and G1 must sit together in 3 rounds, but rules[0] lets them"),
        (sw.Stay(who=[f"G{i}" for i in range(11)], per="table"), "11 guests stay at 10 tables"),
        (sw.Visit(per="table", min=1, who="G5"), "G5 is at 3 rounds, but must make 10 visits"),
    ],
)
def test_rules_that_clash_across_rounds_say_so_at_once(rule, words):
    problem = golfers(10, 8, 3)
    assert words in simple_reason(problem.replace(rules=[*problem.rules, rule]))


@pytest.mark.parametrize("seed", range(150))
def test_no_simple_reason_is_given_for_a_schedule_that_exists(seed):
    rng, problem = random.Random(seed), golfers(2, 2, 3)

    def some():
        return {
            "who": rng.sample(problem.roster.names, rng.randint(2, 4)),
            "rounds": rng.choice([None, [1, 2], [1, 3]]),
        }

    other = rng.choice([sw.Together(**some(), via="table"), sw.Stay(**some()), sw.Visit(**some(), per="table", max=1)])
    rules = [sw.Meet(**some(), via="table", max=rng.randint(1, 2)), other]
    problem = problem.replace(rules=rules, absent=rng.choice([{}, {"1": "G0"}, {"2": ["G1", "G2"]}]))
    assert not (simple_reason(problem) and brute_force(problem))


def test_a_repair_says_so_if_the_rounds_that_have_passed_break_a_rule_among_themselves():
    plan = sw.solve(problem := golfers(4, 2, 3)).solution
    with pytest.raises(sw.InputError, match=r"have passed break a rule: .* meet in 2 rounds"):
        sw.repair(problem, {**plan, "2": plan["1"]}, after=2)


def test_missing_one_round_brings_nobody_back_who_misses_all():
    changed = golfers(2, 2, 2).replace(absent=["G0"]).replace(absent={"2": ["G1"]})
    assert [changed.round(name).absent for name in (1, 2)] == [("G0",), ("G0", "G1")]
