"""Several rooms, named tables, seat traits and sheets of seats."""

import itertools
import json
import pickle
import random

import jsonschema
import pytest
from oracles import brute_force, key, random_rule

import seatwise as sw
from seatwise import pictures
from seatwise.cli.charts import chart
from seatwise.models.common.bits import members
from seatwise.models.storage.schema import schema
from seatwise.pictures.floor import Spacing, floor_of
from seatwise.solvers.backends import PANEL

HALL = {"map": ["..#.", ".a#."], "numbering": "seats"}
CAFE = {"tables": [{"name": "Top", "seats": 3, "shape": "row"}, {"seats": 2, "shape": "open"}]}
SCHOOL = {
    "rooms": {"Hall": HALL, "Lab": {"grid": [2, 1], "traits": [{"has": "tap"}]}, "Café": CAFE, "Yard": {"ring": 3}},
    "traits": [{"at": {"row": "A"}, "Zone": "Front"}, {"at": {"zone": "front", "column": 1}, "has": ["lamp", "TAP"]}],
}
DESKS = "seat,x,y,zone,has\nD1,0,0,quiet,socket; lamp\nD2,1,0,Quiet,\nD3,0,1,,socket\n"


def pairs(layout, via):
    room = sw.Layout(**layout).room
    return {f"{room.seats[a]} {room.seats[b]}" for a, b in room.pairs((via,))}


def selected(selector, layout=SCHOOL):
    problem = sw.Seating(layout=layout, guests=["Ann"], rules=[{"rule": "place", "at": selector}])
    return " ".join(problem.room.seats[seat] for seat in members(problem.rules[0].seats(problem.room)))


def test_tables_take_their_names_or_their_positions():
    tables = [{"name": "Top", "seats": 1}, {"seats": 1, "count": 2}, {"names": ["Oak", 7], "seats": 1}, {"seats": 1}]
    assert sw.Layout(tables=tables).room.seats == ("Top.1", "T2.1", "T3.1", "Oak.1", "7.1", "T6.1")
    assert pairs(CAFE, "adjacent") == pairs(CAFE, "beside") == {"Top.1 Top.2", "Top.2 Top.3", "T2.1 T2.2"}


def test_numbers_may_run_on_across_an_aisle():
    assert sw.Layout(**HALL).room.seats == ("A1", "A2", "A3", "B1", "B2", "B3")
    assert selected({"column": 4}, HALL) == "A3 B3"
    assert pairs(HALL, "beside") == {"A1 A2", "B1 B2"}
    assert chart(sw.Seating(layout=HALL, guests=["Ann"]), {"A3": "Ann"})[0].split()[-2:] == ["3", "Ann"]


def test_beside_and_behind_by_positions():
    desks = {"seats": list("abcd"), "positions": {"a": [0, 1.3], "b": [1, 1.3], "c": [0, 2.3], "d": [3, 1.3]}}
    assert (pairs(desks, "beside"), pairs(desks, "behind")) == ({"a b"}, {"a c"})
    assert pairs({"grid": [2, 2], "stagger": True}, "beside") == {"A1 A2", "B1 B2"}


@pytest.mark.parametrize("via", [*sorted(sw.Layout(**SCHOOL).room.relations.keys() - {"room"}), "within"])
def test_each_room_keeps_its_own_relations(via):
    relation = sw.Apart(via={"within": 9} if via == "within" else via).via[0]
    expected = set()
    for name, part in SCHOOL["rooms"].items():
        room = sw.Layout(**part).room
        if via in room.relations or (via == "within" and room.positions):
            expected |= {f"{name}/{pair.replace(' ', f' {name}/')}" for pair in pairs(part, relation)}
    assert pairs(SCHOOL, relation) == expected


@pytest.mark.parametrize(
    ("selector", "seats"),
    [
        ({"room": "lab"}, "Lab/A1 Lab/B1"),
        ({"row": "B", "column": 1}, "Hall/B1 Lab/B1"),
        ({"row": "lab/b"}, "Lab/B1"),
        ({"row": {"min": 2}, "room": {"not": "Hall"}}, "Lab/B1"),
        ({"table": "T2"}, "Café/T2.1 Café/T2.2"),
        ({"ZONE": "front"}, "Hall/A1 Hall/A2 Hall/A3 Lab/A1"),
        ({"has": ["lamp", "tap"]}, "Hall/A1 Lab/A1 Lab/B1"),
        ({"has": {"not": "lamp", "blank": False}}, "Lab/B1"),
    ],
)
def test_selectors(selector, seats):
    assert selected(selector) == seats


def test_groups_and_numbers():
    room = sw.Layout(**SCHOOL).room
    assert (list(room.groups("row")), list(room.groups("zone"))) == (["Hall/A", "Hall/B", "Lab/A", "Lab/B"], ["Front"])
    assert room.values("has")[room.seat("Lab/A1")] == ("tap", "lamp")
    twins = {"rooms": {"Room 7": CAFE, "B": CAFE, "C 2": HALL}}
    ann = sw.seat_of("Ann")
    for condition, seats in [
        ((ann.table == 3) & (ann.place == 2), ["B/Top.2"]),
        ((ann.row == 2) & (ann.column == 4), ["C 2/B3"]),
        ((ann["room"] == "B") & (ann["table"] == "Top") & (ann.place == 1), ["B/Top.1"]),
    ]:
        problem = sw.Seating(layout=twins, guests=["Ann"], rules=[sw.Require(condition)])
        assert [seat for plan in sw.solutions(problem, backend="cpsat") for seat in plan] == seats
    assert selected({"table": {"min": 3, "max": 3}}, twins) == "B/Top.1 B/Top.2 B/Top.3"


def test_a_trait_may_be_a_row_or_a_room():
    traits = [{"at": ["a", "b"], "room": "East"}, {"at": ["c", "d"], "room": "West"}, {"row": "A"}]
    layout = {
        "seats": list("abcd"),
        "positions": {"a": [0, 0], "b": [1, 0], "c": [0, 0], "d": [1, 0]},
        "traits": traits,
    }
    for via in "adjacent", "beside", "row", "room", sw.Apart(via={"within": 5}).via[0]:
        assert pairs(layout, via) == {"a b", "c d"}


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        ({"rooms": {}}, "rooms: this has 0 seats"),
        ({"rooms": {"A": {"ring": 1}, "a": {"ring": 1}}}, "two rooms are named 'a'"),
        ({"rooms": {"A": {"rooms": {"B": {"ring": 1}}}}}, "rooms.A: a room cannot hold rooms"),
        ({"rooms": {"A": {"gird": [1, 1]}}}, "rooms.A.gird: unknown key"),
        ({"rooms": {str(n): {"ring": 6000} for n in range(999)}}, "more than 10,000 seats"),
        ({"rooms": {"A": {"seats": ["B/1"], "edges": []}, "A/B": {"ring": 1}}}, "both named 'A/B/1'"),
        ({"tables": [{"seats": 2, "name": "t2"}, {"seats": 2}]}, r"tables\[1\]: two tables are named 'T2'"),
        ({"tables": [{"seats": 2, "name": "Oak", "count": 2}]}, "2 tables need 2 names"),
        ({"ring": 3, "numbering": "seats"}, "goes with `map`"),
        ({"ring": 3, "traits": [{"at": 1}]}, "no trait"),
        ({"ring": 3, "traits": [{"at": 4, "zone": "x"}]}, r"traits\[0\].at: unknown seat"),
        ({"grid": [1, 2], "traits": [{"row": "x"}]}, "their row already"),
        ({"ring": 3, "traits": [{"table": ["x", "y"]}]}, "keep one table"),
        ({**CAFE, "traits": [{"at": "T2.1", "zone": "x"}]}, "open table has no positions"),
    ],
)
def test_faults(layout, words):
    with pytest.raises(sw.InputError, match=words):
        sw.Layout(**layout)


def test_groups_do_not_overlap():
    with pytest.raises(sw.InputError, match="Hall/A1 has several values of 'has'"):
        sw.Seating(layout=SCHOOL, guests=["Ann"], rules=[{"rule": "quota", "per": "has", "max": 1}])


def test_a_sheet_of_seats_is_found_beside_its_problem_and_saved_inline(tmp_path):
    (tmp_path / "desks.csv").write_text(DESKS)
    office = {"seats": {"file": "desks.csv", "lists": "has"}, "traits": [{"at": {"has": "lamp"}, "bright": True}]}
    data = {"kind": "seating", "layout": {**SCHOOL, "rooms": {**SCHOOL["rooms"], "Office": office}}, "guests": ["Ann"]}
    (tmp_path / "p.json").write_text(json.dumps(data))
    problem = sw.load(tmp_path / "p.json")
    assert selected({"zone": "quiet", "has": "socket", "bright": True}, problem.layout) == "Office/D1"
    (tmp_path / "desks.csv").unlink()
    problem.save(tmp_path / "saved.yaml")
    assert sw.load(tmp_path / "saved.yaml") == pickle.loads(pickle.dumps(problem)) == problem
    validator = jsonschema.Draft202012Validator(schema())
    for form in data, problem.to_dict():
        validator.validate(form)


def test_values_that_look_alike_are_a_doubt(tmp_path):
    (tmp_path / "d.csv").write_text(DESKS.replace("Quiet", "quiet.").replace("; lamp", ""))
    with pytest.raises(sw.InputError, match=r"row 3: 'quiet' and 'quiet\.' look like one value of 'zone'"):
        sw.Seating(layout={"seats": tmp_path / "d.csv"}, guests=["Ann"])


def test_a_sheet_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "d.csv").write_text("Our desks\n\nSeat;X;Y;Has\nD1;0,5;−1;a | b\nD2;0,5;-1;\n", encoding="utf-8-sig")
    with pytest.raises(sw.InputError, match="same x and y"):
        sw.Seating(layout={"seats": tmp_path / "d.csv"}, guests=["Ann"])
    problem = sw.Seating(layout={"seats": {"file": tmp_path / "d.csv", "keep": "D2"}}, guests=["Ann"])
    assert problem.layout.positions == {"D1": (0.5, -1), "D2": (0.5, -1)}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("desk,x,y\nD1,0,0", "row 1: there is no seat column"),
        ("seat,zone\nD1,a", "row 1: say where the seats stand"),
        ("seat,x,y\nD1,0,0\nD1,1,0", "row 3: seat 'D1' is in row 2 too"),
        ("seat,x,y\nD1,0,", "row 2: y is blank"),
        ("seat,x,y\nD1,0,5,1", "row 2: '1' is in column 4, which has no title"),
        ("seat,x,y\nD1,0,0\nTotal,0,0", "row 3: 'Total' looks like a total"),
    ],
)
def test_faults_in_a_sheet(tmp_path, text, words):
    (tmp_path / "d.csv").write_text(text)
    with pytest.raises(sw.InputError, match=f"d.csv, {words}"):
        sw.Layout(seats=tmp_path / "d.csv")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
def test_charts_are_written_and_read(tmp_path, suffix):
    plan = {"Hall/A3": "Ann", "Café/Top.1": "Bo", "Café/T2.1": "Cy", "Yard/3": "Dee"}
    problem = sw.Seating(layout=SCHOOL, guests=list(plan.values()))
    sw.save_solution(problem, plan, tmp_path / f"plan.{suffix}")
    assert sw.load_solution(problem, tmp_path / f"plan.{suffix}") == plan
    assert [line for line in chart(problem, plan) if line.endswith(":")] == ["Hall:", "Lab:", "Café:", "Yard:"]


def test_each_room_is_drawn_within_its_own_walls():
    layout, spacing = sw.Layout(**SCHOOL), Spacing(90, 40, 16, 16)
    floor = floor_of(layout, spacing)
    seats = [spacing.box(floor.centres[seat]) for seat in range(len(layout.room.seats))]
    for boxes in seats, [walls.box for walls in floor.rooms]:
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    for name, box in zip(layout.room.seats, seats, strict=True):
        assert [walls.name for walls in floor.rooms if walls.box.overlaps(box)] == [name.split("/")[0]]
    assert all(f">{words}<" in pictures.svg(layout, view="report") for words in ("Café", "Top", "Front"))


def random_building(seed, scored=False):
    """At most six seats in two or three rooms, some of them alike, with traits that rules read."""
    rng = random.Random(seed)
    small = [{"grid": [1, 2]}, {"grid": [2, 1]}, {"ring": 2}, {"tables": [{"seats": 2, "shape": "open"}]}, {"ring": 1}]
    larger = [{"map": [".#a", "a"], "numbering": "seats"}, {"tables": [{"name": "Top", "seats": 3, "shape": "row"}]}]
    parts = rng.choice([rng.choices(small, k=3), rng.choices(small + larger, k=2), [rng.choice(small + larger)] * 2])
    rooms = dict(zip("PQR", parts, strict=False))
    room = sw.Layout(rooms=rooms).room
    places = [[room.seats[s] for s in table] for table in room.open_tables]
    places += [[seat] for seat in room.seats if not any(seat in place for place in places)]
    traits = [{"at": place, "zone": rng.choice("xy"), "likes": rng.sample("pqr", 2)} for place in places]
    layout = sw.Layout(rooms=rooms, traits=traits)
    guests = [
        {
            "name": f"G{n}",
            "team": rng.choice("ab"),
            "hat": rng.choice("xy"),
            "likes": rng.sample("pqr", 1),
            "size": n + 1,
        }
        for n in range(min(4, len(room.seats) - rng.randint(0, 1)))
    ]
    zone = rng.choice(traits)["zone"]
    on_rooms = [
        {"rule": "quota", "who": {"team": guests[0]["team"]}, "per": rng.choice(["room", "zone"]), "max": 1},
        {"rule": "place", "who": "G0", "at": rng.choice([{"zone": zone}, {"room": "Q"}])},
        {"rule": "place", "needs": "likes"},
        {"rule": rng.choice(["together", "apart"]), "who": {"team": guests[0]["team"]}, "via": "room"},
        sw.Require(sw.seat_of("G0")["zone"] == sw.seat_of(guests[-1]["name"])["zone"]),
    ]
    rules = [rng.choice(on_rooms), *(random_rule(rng, layout.room, guests, scored) for _ in range(seed % 2 + scored))]
    return sw.Seating(layout=layout, guests=guests, rules=rules)


@pytest.mark.kernels
def test_backends_against_brute_force():
    for seed in range(30):
        problem = random_building(seed)
        expected = sorted(brute_force(problem))
        for backend in PANEL:
            assert sorted(map(key, sw.solutions(problem, backend=backend))) == expected, seed
        assert sw.count(problem).count == len(expected), seed
        assert sw.solve(problem).status == ("solved" if expected else "impossible"), seed
        if expected:
            assert key(sw.solve(problem, backend="anneal", time_limit=30).solution) in expected, seed
        else:
            assert sw.explain(problem).status == "impossible", seed
    for seed in range(30, 42):
        problem = random_building(seed, scored=True)
        best = max((verdict.score or 0 for verdict in brute_force(problem).values()), default=0)
        assert (sw.solve(problem).score or 0) == best, seed


@pytest.mark.kernels
def test_replies_parties_and_balance_across_rooms(tmp_path):
    """The plans are those of the same people typed out, without those who declined."""
    rooms = {"P": {"tables": [{"seats": 3, "shape": "open"}]}, "Q": {"tables": [{"seats": 3, "shape": "row"}]}}
    solvable = 0
    for seed in range(12):
        rng = random.Random(seed)
        rows = [(f"G{n}", "no" if n == 1 else "yes", rng.choice([0, 1, 1, 2]), rng.randint(1, 4)) for n in range(1, 4)]
        rows.append(("Host", "yes", 2, 2))
        (sheet := tmp_path / "replies.csv").write_text(
            "name,rsvp,n,age\n" + "".join("{},{},{},{}\n".format(*r) for r in rows)
        )
        typed = [
            {"name": name + f" +{head}" * (head > 0), "party": name, "age": age}
            for name, rsvp, heads, age in rows
            for head in range(heads if rsvp == "yes" else 0)
        ]
        balance = rng.choice([{}, {"mean": "age", "within": 0.5}])
        rules = [{"rule": "together", "by": "party"}, {"rule": "balance", "per": "room", **balance}]
        expected = sorted(brute_force(sw.Seating(layout={"rooms": rooms}, guests=typed, rules=rules)))
        replies = {"file": sheet, "where": {"rsvp": "yes"}, "heads_column": "n", "companions_share": "age"}
        problem = sw.Seating(layout={"rooms": rooms}, guests=replies, rules=[*rules, sw.Apart(who=["G1", "Host"])])
        assert sorted(map(key, sw.solutions(problem))) == expected, seed
        if expected:
            solvable += 1
            assert key(sw.solve(problem, backend="anneal", time_limit=30).solution) in expected, seed
    assert 0 < solvable < 12


@pytest.mark.parametrize(
    ("rule", "classes"),
    [
        ({"rule": "quota", "per": "room", "max": 1}, 2),  # an end or the middle, of either room
        ({"rule": "quota", "per": "zone", "max": 1}, 5),  # only West can be mirrored
        ({"rule": "place", "not_at": {"zone": "door"}}, 4),
        (sw.Require((sw.seat_of("Ann")["room"] == "West") | (sw.seat_of("Ann").column == 2)), 3),
    ],
)
def test_symmetry_keeps_what_the_rules_read(rule, classes):
    rooms = {"East": {"grid": [1, 3]}, "West": {"grid": [1, 3]}}
    layout = {"rooms": rooms, "traits": [{"at": "East/A1", "zone": "door"}]}
    problem = sw.Seating(layout=layout, guests=["Ann"], rules=[rule])
    assert sw.count(problem, up_to_symmetry=True, backend="cpsat").count == classes
