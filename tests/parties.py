"""Plans to print, with names of many lengths and alphabets."""

import random

import seatwise as sw

FIRST = ["Ann", "Bartholomew", "Chloé", "Dmitri", "Émile", "Fatima", "Grace", "Hiroshi", "Ingrid", "João", "Kwame"]
FIRST += ["Łucja", "Mohammed", "Niamh", "Øyvind", "Priya", "Quentin", "Rosa", "Siobhán", "Tom", "Uma", "Wei", "Zoë"]
LAST = ["Andersson", "Ash", "Birch", "Chatterjee", "Da Silva", "Fenwick", "García", "Haddad", "Ivanov", "Jones", "Lee"]
LAST += ["Kowalski", "Marl", "Müller", "Nguyen", "O'Brien", "Okafor", "Patel", "Quill", "Rossi", "Sedge", "Thompson"]
LAST += ["Williams", "Xu", "Young", "Zimmermann", "van Dyk", "Wojciechowska"]
RARE = ["Maximiliana Featherstonehaugh-Cholmondeley", "Александра Щербакова", "Γιώργος Παπαδόπουλος", "<b>Bo</b> & Co"]

TOP_TABLE = {"name": "Top", "seats": 8, "shape": "row"}
WEDDING = {"tables": [TOP_TABLE, {"seats": 10, "count": 8}, {"seats": 8, "count": 4, "shape": "long"}]}
CLASS = {"map": ["..#..#.."] * 5}
EXAM = {
    "rooms": {"Hall": {"grid": [20, 15]}, "Library": {"grid": [10, 13]}, "Gym": {"grid": [12, 15], "stagger": True}}
}


def plan(layout, size, **printing):
    """So many guests, on the first seats."""
    rng = random.Random(size)
    names = [*RARE, *rng.sample([f"{first} {last}" for first in FIRST for last in LAST], size)][:size]
    rng.shuffle(names)
    guests = [{"name": name, "meal": rng.choice(["beef", "fish", "vegetarian"])} for name in names]
    rules = [sw.Apart(who=names[:2], weight=2)] if size > 1 else []
    problem = sw.Seating(layout=layout, guests=guests, rules=rules, print={"show": "meal", **printing})
    return sw.check(problem, dict(zip(problem.room.seats, names, strict=False))).solution
