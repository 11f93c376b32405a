"""Seeded random small problems, and their solutions by brute force over the checker."""

import itertools
import json
import os
import random
from pathlib import Path

import pytest
from generated_cases import generated
from own_rules import RuleGrower
from personal_rules import mutual_relations, personal_rule

import seatwise as sw
from seatwise import cp
from seatwise.models.seating.plan import Plan
from seatwise.models.seating.rounds import flattened

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "data" / "format-1"
CASES = Path(os.environ.get("SEATWISE_CASES", ROOT.parent / "shared" / "cases"))


def known_cases(name, *asks):
    """The cases of one file as test parameters; generated ones where the file is absent."""
    file = CASES / name
    cases = map(json.loads, file.read_text().splitlines()) if file.exists() else generated(name)
    return [pytest.param(case, id=case["id"]) for case in cases if not asks or case["ask"] in asks]


def key(solution):
    return tuple(sorted(flattened(solution).items())) if isinstance(solution, dict) else tuple(solution)


def brute_force(problem, partial=False):
    """The verdict on each valid solution, by its key."""
    verdicts = (sw.check(problem, candidate, partial=partial) for candidate in _candidates(problem, partial))
    return {key(verdict.solution): verdict for verdict in verdicts if verdict.ok}


def _candidates(problem, partial):
    if isinstance(problem, sw.Model):
        free = [x for x in problem.variables if not x.helper]
        names = [x.name for x in free]
        return (dict(zip(names, values, strict=True)) for values in itertools.product(*(x.domain for x in free)))
    if isinstance(problem, sw.Queens):
        if not partial:
            return itertools.permutations(range(problem.n))
        boards = itertools.product([None, *range(problem.n)], repeat=problem.n)
        return (board for board in boards if all(board[r] == c for r, c in problem.placed))
    if problem.rounds:
        each = [list(seatings(problem.round(name), partial)) for name in problem.rounds]
        return (dict(zip(problem.rounds, plans, strict=True)) for plans in itertools.product(*each))
    return seatings(problem, partial)


def seatings(problem, partial):
    heads = [i for i, guest in enumerate(problem.guests) for _ in range(guest.copies)]
    seats, nobody = problem.room.seats, len(problem.guests)
    orders = set()
    for size in range(len(heads) + 1) if partial else [len(heads)]:
        for chosen in set(itertools.combinations(heads, size)) if size <= len(seats) else ():
            orders.update(itertools.permutations([*chosen] + [nobody] * (len(seats) - size)))
    for order in sorted(orders):
        if all(sorted(order[t.start : t.stop]) == list(order[t.start : t.stop]) for t in problem.room.open_tables):
            yield {seat: problem.guests[g].name for seat, g in zip(seats, order, strict=True) if g != nobody}


def random_queens(seed, largest=6):
    rng = random.Random(seed)
    n = rng.randint(1, largest)
    fields = {"n": n, "attacks": rng.sample(["diagonal", "wrapped", "king", "knight"], rng.choice([0, 1, 1, 1, 2]))}
    if rng.random() < 0.5:
        fields["board"] = ["".join(rng.choices(".#Q", [30, 5, 1], k=n)) for _ in range(n)]
    if rng.random() < 0.3:
        letters = "abcdefghijkl"[: max(1, n + rng.choice([0, 0, 0, 0, 1, -1]))]
        fields["regions"] = ["".join(rng.choices(letters, k=n)) for _ in range(n)]
    return sw.Queens(**fields)


def random_layout(rng):
    def table(most):
        shape = rng.choice(["round", "long", "open", "open"])
        return {"seats": 2 * rng.randint(1, most // 2) if shape == "long" else rng.randint(1, most), "shape": shape}

    names = list("uvwxyz"[: rng.randint(1, 6)])
    picture = ["".join(rng.choices("..#aab", k=3)) for _ in range(2)]
    return rng.choice(
        [
            {"grid": rng.choice([[1, 5], [2, 2], [2, 3], [3, 2]]), "stagger": rng.random() < 0.3},
            {"map": ["." + picture[0][1:], picture[1]], "stagger": rng.random() < 0.3},
            {"ring": rng.randint(1, 6)},
            {"tables": [table(4), table(2)]},
            {"tables": [{**table(3), "count": 2}]},
            {"tables": [{"seats": 2, "shape": "open", "count": 3}]},
            {"seats": names, "edges": [pair for pair in itertools.combinations(names, 2) if rng.random() < 0.4]},
            {"seats": names, "positions": {name: [rng.randint(0, 2), rng.randint(0, 2) / 2] for name in names}},
        ]
    )


def random_rule(rng, room, guests, scored):
    names = [guest["name"] for guest in guests]
    relations = [*mutual_relations(room), "adjacent", *([{"within": 1.5}] if room.in_reach else [])]
    via = {"via": rng.sample(relations, rng.choice([1, 1, 1, 2]))}
    pairs = list(itertools.combinations_with_replacement(names, 2))

    def some(field):
        by_name = rng.sample(names, rng.randint(1, min(3, len(names))))
        one = rng.choice(guests)
        like_one = rng.choice(
            [{"team": one["team"]}, {"size": {"min": one["size"]} if one["size"] else {"blank": True}}]
        )
        return rng.choice([{}, {field: by_name}, {field: by_name}, {field: like_one}])

    def bounds():
        return rng.choice([{}, {}, {"min": 1}, {"max": 1}, {"min": 1, "max": 2}, {"min": 2}, {"max": 0}])

    traits = rng.choice([{}, {"traits": ["team"]}, {"traits": ["likes"]}, {"traits": ["team", "hat"]}])
    seats = [rng.sample(room.seats, rng.randint(1, len(room.seats)))] if not room.open_tables else []
    seats += [{name: rng.choice(list(room.groups(name)))} for name in room.attributes]
    choices = [
        {"rule": "share", **traits, **bounds(), **via},
        {"rule": "differ", **traits, **via},
        {"rule": "apart", **some("who"), **some("others"), **via},
        {"rule": "together", **some("who"), **rng.choice([{}, {"by": "team"}, {"by": "hat"}]), **via},
        {"rule": "near", **some("who"), **some("others"), **bounds(), **via},
        {"rule": "place", **some("who"), rng.choice(["at", "not_at"]): rng.choice(seats)},
        {"rule": "allowed", "pairs": [pair for pair in pairs if rng.random() < 0.7], **via},
    ]
    choices += [{"rule": "quota", **some("who"), "per": per, **bounds()} for per in list(room.attributes)[-1:]]
    choices += [{"rule": "quota", **some("who"), "per": per, **bounds()} for per in list(room.attributes)[:-1][:1]]
    if room.attributes:
        where = {"per": rng.choice(list(room.attributes))}
        by, area = rng.choice([{}, {"by": "team"}, {"by": "likes"}]), {"at": rng.choice(seats)}
        options = {"or_empty": rng.random() < 0.6, "each": rng.choice(["group", "guest"])}
        mean = {"mean": "size", "within": rng.choice([0, 0.5, 1])}
        choices += [
            {"rule": "quota", **some("who"), **rng.choice([where, area]), **by, **bounds(), **options},
            {"rule": "balance", **some("who"), **where, **rng.choice([by, by, mean, by | mean])},
        ]
    choices += [{"rule": "order", **some("who"), "by": "size"}]
    if scored and rng.random() < 0.25:
        return {"rule": "affinity", "pairs": [[*p, rng.randint(-4, 6)] for p in pairs if rng.random() < 0.5], **via}
    return rng.choice(choices) | ({"weight": rng.randint(1, 5)} if scored and rng.random() < 0.7 else {})


def random_seating(seed, scored=False):
    """At most six seats, with empty seats, copies, twins, blank and list-valued traits, and every rule."""
    rng = random.Random(seed)
    layout = sw.Layout(**random_layout(rng))
    heads = max(1, len(layout.room.seats) + rng.choice([0, 0, 0, 0, -1, -1, -2, -2, -3, 1]))
    guests = []
    while heads:
        copies = min(heads, rng.choice([1, 1, 1, 1, 1, 2, 3]))
        heads -= copies
        traits = {"team": rng.choice("ab"), "hat": rng.choice(["x", "y", None]), "size": rng.choice([1, 2, 2.5, None])}
        likes = rng.sample("pqr", rng.randint(0, 2))
        guests.append({"name": f"G{len(guests)}", "copies": copies, "likes": likes, **traits})
    rules = [random_rule(rng, layout.room, guests, scored) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3]) + scored)]
    if rng.random() < 0.2:
        rules.append(RuleGrower(seed, layout, guests).rule(scored and rng.random() < 0.7, depth=0)[0])
    if rng.random() < 0.2:
        rules.append(personal_rule(rng, layout.room, guests, scored and rng.random() < 0.7))
    return sw.Seating(layout=layout, guests=guests, rules=rules)


def random_plan(rng, problem):
    """Heeds no rule, and seats as many as there are seats for."""
    heads = [guest for guest, copies in enumerate(problem.roster.copies) for _ in range(copies)]
    seats = range(len(problem.room.seats))
    guest_at = zip(rng.sample(seats, len(seats)), rng.sample(heads, len(heads)), strict=False)
    return Plan(problem.room, problem.roster, dict(guest_at))


def random_model(seed, scored=False):
    """With unused and repeated variables, gaps and negative values, and sometimes nothing at all."""
    rng = random.Random(seed)
    pool = rng.choice([range(4), range(-2, 4), range(60, 68), [-70, -1, 0, 1, 2, 64, 130], [0, 1, 2, 10**6]])
    sizes = [rng.choice([1, 2, 3, 3, 4, 4, 4] * 8 + [0]) for _ in range(rng.randint(0, 5))]
    xs = [cp.variable(f"x{i}", rng.sample(pool, size)) for i, size in enumerate(sizes)]

    def some(most=4):
        size = rng.randint(0, min(most, len(xs)))
        return rng.choices(xs, k=size) if size and rng.random() < 0.15 else rng.sample(xs, size)

    def values():
        return rng.sample(pool, rng.randint(1, 3))

    def total():
        return rng.choice([None, None, cp.variable(f"t{rng.random()}", rng.sample(range(4), 3), helper=True)])

    def linear():
        left = sum((rng.randint(-3, 3) * x for x in some()), cp.Expression({}))
        right = sum(c * rng.choice(pool) for c in left.terms.values())
        return rng.choice([left == right, left != right, left <= right, left > right])

    def connected():
        scope = cp.count(some(5), ()).variables
        edges = [pair for pair in itertools.combinations(range(len(scope)), 2) if rng.random() < 0.5]
        blocks = cp.count((), (), total=total()).total
        return cp.Connected(variables=scope, edges=edges, values=values(), max=rng.randint(1, 5), total=blocks)

    makers = [
        lambda: cp.all_different(some(5)),
        lambda: cp.all_different(some(5), exempt=values()[:2]),
        lambda: cp.all_different([x + rng.randint(-2, 2) for x in some(5)], exempt=values()[: rng.randint(0, 1)]),
        lambda: cp.table(some(3), lambda *_: rng.random() < 0.7),
        lambda: cp.count(some(5), values(), min=rng.randint(0, 1), max=rng.choice([None, 1, 2]), total=total()),
        lambda: cp.count(xs, rng.choice(pool), min=rng.randint(0, 1), max=rng.randint(1, 2), total=total()),
        lambda: cp.all_different(xs, exempt=values()),
        linear,
        connected,
    ]
    constraints = [rng.choice(makers)() for _ in range(rng.randint(0, 3))]
    objective = {}
    if scored:
        terms = [rng.randint(-3, 3) * x for x in some()]
        terms += [rng.randint(-2, 2) * cp.cost(s, lambda *_: rng.randint(-3, 5)) for s in (some(2), some(2)) if s]
        objective[rng.choice(["maximize", "minimize"])] = sum(terms, cp.Expression({}, rng.randint(-2, 2)))
    return sw.Model(variables=xs, constraints=constraints, **objective)
