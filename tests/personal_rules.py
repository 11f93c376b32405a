"""Random `near`, `apart` and `place` rules that differ from guest to guest, and what they mean in plain Python."""

import itertools

from seatwise.models.seating.selectors import as_via

OPTIONS = {
    "near": ["same", "other", "named_in", "behind"],
    "apart": ["same", "other", "named_in", "behind", "met"],
    "place": ["needs", "at", "not_at"],
}


def mutual_relations(room):
    return [relation for relation in room.relations if relation != "behind"]


def personal_rule(rng, room, guests, scored):
    """Gives the guests any trait that the rule reads."""
    names = [guest["name"] for guest in guests]
    kind = rng.choice(list(OPTIONS))
    rule = {"rule": kind} | ({"weight": rng.randint(1, 5)} if scored else {})
    for field in ("who",) if kind == "place" else ("who", "others"):
        if rng.random() < 0.4:
            rule[field] = rng.sample(names, rng.randint(1, len(names)))
    mutual = mutual_relations(room)
    if kind != "place":
        rule["via"] = [rng.choice(mutual)]
    if kind == "near":
        rule |= rng.choice([{}, {}, {"max": 0}, {"max": 1}, {"min": 1, "max": 1}, {"min": 2}])

    def plan():
        heads = [guest["name"] for guest in guests for _ in range(guest["copies"])] + ["Gone", None]
        return dict(zip(room.seats, rng.sample(heads, len(heads)), strict=False))

    options = rng.sample(OPTIONS[kind], rng.choice([1, 1, 2]))
    for option in options + ["behind"] * (kind != "place" and rng.random() < 0.6):
        if option in ("same", "other"):
            rule[option] = rng.choice(["team", "hat", "likes"])
        elif option == "named_in":
            rule[option] = "pals"
            for guest in guests:
                guest.setdefault("pals", rng.sample(names, min(len(names), rng.choice([0, 0, 1, 1, 2]))))
        elif option == "behind" and "behind" in room.relations:
            rule["via"] = ["behind", *rng.sample(mutual, rng.choice([0, 0, 1]))]
        elif option == "met":
            rule[option] = [plan() for _ in range(rng.randint(1, 2))]
        elif option == "needs" and (traits := [*room.traits, *room.attributes]):
            rule[option] = trait = rng.choice(traits)
            offered = sorted({value for values in room.values(trait) for value in values})
            for guest in guests:
                guest.setdefault(trait, rng.sample(offered, min(len(offered), rng.choice([0] * 5 + [1] * 4 + [2]))))
        elif kind == "place":
            rule["at" if option == "needs" else option] = {"plan": plan()}
    return rule


def count_violations(rule, room, guests, solution):
    """From the rule's and the guests' keys and values alone."""
    by_name = {guest["name"]: guest for guest in guests}
    who = rule.get("who", by_name)

    def values(name, trait):
        value = by_name[name][trait]
        return set(value if isinstance(value, list) else [value]) - {None}

    def related(seat, other):
        a, b = room.index[seat], room.index[other]
        if "behind" in rule["via"]:
            (x, y), (u, v) = room.positions[a], room.positions[b]
            if (x, y) == (u, v + 1) and seat.rpartition("/")[0] == other.rpartition("/")[0]:
                return True
        return any(room.related(as_via(relation))[a] >> b & 1 for relation in rule["via"] if relation != "behind")

    def have_met(name, other):
        pairs = (pair for plan in rule["met"] for pair in itertools.permutations(plan.items(), 2))
        return any((one, two) == (name, other) and related(a, b) for (a, one), (b, two) in pairs)

    def counts(seat, there):
        name, other = solution[seat], solution[there]
        default = who if rule["rule"] == "apart" and "named_in" not in rule else by_name
        return (
            related(seat, there)
            and other in rule.get("others", default)
            and ("same" not in rule or bool(values(name, rule["same"]) & values(other, rule["same"])))
            and ("other" not in rule or not values(name, rule["other"]) & values(other, rule["other"]))
            and ("named_in" not in rule or other in values(name, "pals"))
            and ("met" not in rule or have_met(name, other))
        )

    def as_one(seat):
        return next((table for table in room.open_tables if room.index[seat] in table), seat)

    def is_misplaced(seat, name):
        had = {
            key: {as_one(old) for old, sitter in rule[key]["plan"].items() if sitter == name}
            for key in ("at", "not_at")
            if key in rule
        }
        needs = "needs" in rule and values(name, rule["needs"]) - set(room.values(rule["needs"])[room.index[seat]])
        return bool(needs or as_one(seat) in had.get("not_at", ()) or (had.get("at") and as_one(seat) not in had["at"]))

    bound = [seat for seat, name in solution.items() if name in who]
    if rule["rule"] == "place":
        return sum(is_misplaced(seat, solution[seat]) for seat in bound)
    if rule["rule"] == "apart":
        return len({frozenset((a, b)) for a in bound for b in solution if a != b and counts(a, b)})
    least, most = rule.get("min", int("max" not in rule)), rule.get("max", len(solution))
    bound = [seat for seat in bound if "named_in" not in rule or values(solution[seat], "pals")]
    return sum(not least <= sum(counts(a, b) for b in solution if a != b) <= most for a in bound)
