"""Seeded random rules of one's own, each with its meaning in plain Python over a dict from seats to names."""

import operator
import random
import re

from expressions import Grower, Tree, condition, number
from personal_rules import mutual_relations

import seatwise as sw
from seatwise import cp


def seat_number(layout, seat, what):
    """From the seat's name alone."""
    if seat is None:
        return None
    if layout.ring:
        return int(seat)
    if layout.tables:
        table, place = map(int, re.findall(r"\d+", seat))
        shapes = [tables.shape for tables in layout.tables for _ in range(tables.count)]
        return table if what == "table" else None if shapes[table - 1] == "open" else place
    return ord(seat[0]) - ord("A") + 1 if what == "row" else int(seat[1:])


def items(cell):
    return cell if isinstance(cell, list) else [] if cell is None else [cell]


class RuleGrower(Grower):
    """The guests are dicts with the traits `team`, `hat` and `likes`, and perhaps `age`."""

    def __init__(self, seed, layout, guests):
        self.rng, self.layout, self.room = random.Random(seed), layout, layout.room
        self.guests = {guest["name"]: guest for guest in guests}
        self.singles = [guest["name"] for guest in guests if guest.get("copies", 1) == 1]
        at_open_tables = {self.room.seats[seat] for table in self.room.open_tables for seat in table}
        self.seats = [seat for seat in self.room.seats if seat not in at_open_tables]
        self.numbered = ["row", "column"] if layout.grid or layout.map else ["table"] if layout.tables else []
        self.numbered += ["place"] if self.seats and (layout.ring or layout.tables) else []

    def where_is(self, name):
        return lambda plan: next((seat for seat, guest in plan.items() if guest == name), None)

    def trait_at(self, seat, trait):
        return lambda plan: self.guests[plan[seat]][trait] if seat in plan else None

    def seat_number(self, what=None):
        name, what = self.rng.choice(self.singles), what or self.rng.choice(self.numbered)
        seat = self.where_is(name)
        return Tree(getattr(sw.seat_of(name), what), lambda plan: seat_number(self.layout, seat(plan), what))

    def age(self):
        seat = self.rng.choice(self.seats)
        return Tree(sw.guest_at(seat)["Age"], self.trait_at(seat, "age"))

    def variable(self):
        makers = [self.seat_number] * 3 if self.singles and self.numbered else []
        makers += [self.age] * 2 if self.seats and all("age" in guest for guest in self.guests.values()) else []
        return self.rng.choice([*makers, lambda: number(lambda p: p + 0, int, self.fact())])()

    def condition(self, depth):
        return self.fact() if self.rng.random() < 0.3 else super().condition(depth)

    def fact(self):
        makers = [self.related, self.related, self.seat_among] if self.singles else []
        makers += [self.same_number] * 2 if self.singles and self.numbered else []
        makers += [self.seat_is] if self.singles and self.room.attributes else []
        makers += [self.guest_among, self.guest_is, self.same_trait] if self.seats else []
        return self.rng.choice(makers)() if makers else Tree(cp.all([]), lambda _: True)

    def related(self):
        names, via = self.rng.choices(self.singles, k=2), self.rng.choice(mutual_relations(self.room))
        pairs = {(self.room.seats[a], self.room.seats[b]) for a, b in self.room.pairs((via,))}
        one, other = map(self.where_is, names)
        built = sw.seat_of(names[0]).related(names[1], via=via)
        return Tree(built, lambda plan: (one(plan), other(plan)) in pairs or (other(plan), one(plan)) in pairs)

    def same_number(self):
        what, compare = self.rng.choice(self.numbered), self.rng.choice([operator.eq, operator.ne])
        return condition(compare, compare, self.seat_number(what), self.seat_number(what))

    def seat_among(self):
        name, seat = (name := self.rng.choice(self.singles)), self.where_is(name)
        if self.room.open_tables:
            return Tree(sw.seat_of(name).among({"table": "T1"}), lambda plan: (seat(plan) or "").startswith("T1."))
        chosen = self.rng.sample(self.seats, self.rng.randint(1, len(self.seats)))
        return Tree(sw.seat_of(name).among(chosen), lambda plan: seat(plan) in chosen)

    def seat_is(self):
        name, key = self.rng.choice(self.singles), self.rng.choice(list(self.room.attributes))
        values, seat = dict(zip(self.room.seats, self.room.attributes[key], strict=True)), self.where_is(name)
        text, compare = self.rng.choice(list(self.room.groups(key))), self.rng.choice([operator.eq, operator.ne])
        attribute = Tree(sw.seat_of(name)[key], lambda plan: values.get(seat(plan)))
        return condition(compare, compare, attribute, Tree(text, lambda _: text))

    def guest_among(self):
        seat, guest = self.rng.choice(self.seats), self.rng.choice(list(self.guests.values()))
        at, name, team = sw.guest_at(seat), guest["name"], guest["team"]
        return self.rng.choice(
            [
                Tree(at.taken, lambda plan: seat in plan),
                Tree(at.among(name), lambda plan: plan.get(seat) == name),
                Tree(at["name"] != name, lambda plan: plan.get(seat) not in (name, None)),
                Tree(at.among({"team": team}), lambda plan: self.trait_at(seat, "team")(plan) == team),
            ]
        )

    def guest_is(self):
        held = [(t, v) for guest in self.guests.values() for t in ("team", "hat", "likes") for v in items(guest[t])]
        seat, (trait, text) = self.rng.choice(self.seats), self.rng.choice(held)
        asked, cell = sw.guest_at(seat)[trait], self.trait_at(seat, trait)
        if self.rng.random() < 0.5:
            return Tree(asked == text.upper(), lambda plan: text in items(cell(plan)))
        return Tree(asked != text, lambda plan: bool(cell(plan)) and text not in items(cell(plan)))

    def same_trait(self):
        trait, compare = self.rng.choice(["team", "hat"]), self.rng.choice([operator.eq, operator.ne])
        sides = [Tree(sw.guest_at(s)[trait], self.trait_at(s, trait)) for s in self.rng.choices(self.seats, k=2)]
        return condition(compare, compare, *sides)

    def rule(self, scored, depth):
        """With what it makes of a plan: None if it is broken, or else its points."""
        if scored and self.rng.random() < 0.6:
            built, meaning = self.number(depth)
            return sw.Reward(built), lambda plan: meaning(plan) or 0
        built, meaning = self.condition(depth)
        weight = self.rng.randint(1, 5) if scored else None
        return sw.Require(built, weight), lambda plan: 0 if meaning(plan) else -weight if weight else None
