"""Small random problems with rounds and choices, for brute force."""

import math
import random
from functools import cache

from oracles import random_rule, seatings
from own_rules import RuleGrower
from personal_rules import mutual_relations, personal_rule

import seatwise as sw

LAYOUTS = [
    {"tables": [{"seats": 2, "shape": "open", "count": 2}]},
    {"tables": [{"seats": 2, "shape": "open", "count": 2}]},
    {"tables": [{"seats": 3, "shape": "open"}, {"seats": 2, "shape": "open"}]},
    {"tables": [{"seats": 2, "shape": "open"}, {"seats": 2}]},
    {"tables": [{"seats": 2, "shape": "open"}, {"seats": 1}]},
    {"grid": [1, 3]},
    {"grid": [2, 2]},
    {"map": ["ab", "a#"]},
    {"ring": 4},
]
MOST_SCHEDULES = 700


def spanning_rule(rng, room, guests, has_rounds):
    names = [guest["name"] for guest in guests if guest["copies"] == 1]
    who = {"who": rng.sample(names, rng.randint(1, len(names)))}
    who = who if len(names) < len(guests) or rng.random() < 0.4 else {}
    bounds = rng.choice([{"max": 1}, {"max": 1}, {"min": 1}, {}, {"min": 1, "max": 1}, {"max": 0}, {"min": 2}])
    others = rng.choice([{}, {}, {"others": rng.sample(names, 1)}, {"other": "team"}])
    choices = [{"rule": "meet", **who, **others, "via": rng.choice(mutual_relations(room)), **bounds}] * 2
    for per in room.attributes:
        at = {"at": {per: rng.choice(list(room.groups(per)))}}
        choices += [{"rule": "visit", **who, **rng.choice([at, {"per": per}]), **bounds}]
        choices += [{"rule": "stay", **who, **rng.choice([{}, {"per": per}])}] * has_rounds
    return rng.choice(choices)


@cache
def random_rounds(seed, scored=False, most=MOST_SCHEDULES):
    """With every rule, in some rounds or all; earlier plans; guests who miss a round; and sometimes no rounds."""
    rng = random.Random(seed)
    layout = sw.Layout(**rng.choice(LAYOUTS))
    room, guests = layout.room, []
    per = rng.choice([*room.attributes] or [None])
    heads = len(room.seats) - rng.choice([0, 0, 0, 1, 1, 2 if len(room.seats) > 3 else 0])
    while heads:
        copies = 2 if guests and heads > 1 and rng.random() < 0.1 else 1
        traits = {"team": rng.choice("ab"), "hat": rng.choice(["x", None]), "size": rng.choice([1, 2, None])}
        choices = {rank: rng.choice([None, *room.groups(per)]) if per else None for rank in ("first", "second")}
        guests.append({"name": f"G{len(guests)}", "copies": copies, "likes": ["p"], **traits, **choices})
        heads -= copies
    bare = sw.Seating(layout=layout, guests=guests)
    plans = list(seatings(bare, False))
    rounds = ["Soup", "Fish", "3"][: min(rng.choice([0, 2, 2, 2, 3, 3]), int(math.log(most, max(2, len(plans)))))]
    rules = [spanning_rule(rng, room, guests, bool(rounds)) for _ in range(rng.choice([1, 1, 2]))]
    rules += [random_rule(rng, room, guests, False) for _ in range(rng.choice([0, 1, 1]))]
    rules += [RuleGrower(seed, layout, guests).rule(False, depth=0)[0]] * (rng.random() < 0.15)
    rules += [personal_rule(rng, room, guests, False)] if rng.random() < 0.15 else []  # it may add a trait
    bare = bare.replace(guests=guests)
    rules = list(bare.replace(rounds=rounds, rules=rules).rules)
    rules = [rule.replace(weight=rng.randint(1, 4)) if scored and rng.random() < 0.7 else rule for rule in rules]
    if per and rng.random() < 0.3:
        points = rng.choice([None, [1, 4]]) if scored else [0, 0]
        rules.append(sw.Choice(ranked=["first", "second"], per=per, points=points, required=rng.random() < 0.3))
    rules = [
        r.replace(rounds=rng.sample(rounds, 2 - (rng.random() < 0.5))) if rounds[1:] and rng.random() < 0.25 else r
        for r in rules
    ]
    absent = {rng.choice(rounds): [rng.choice(guests)["name"]]} if rounds and rng.random() < 0.3 else []
    return bare.replace(
        rounds=rounds, rules=rules, absent=absent, earlier=rng.choices(plans, k=rng.choice([0, 0, 1, 2]))
    )
