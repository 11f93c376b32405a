"""Floor plans, arcs and labels, against relations and distances that are written out by hand."""

import math
import pickle
import re

import jsonschema
import pytest

import seatwise as sw
from seatwise.models.common.bits import members
from seatwise.models.seating.selectors import as_selector, as_via
from seatwise.models.storage.schema import schema

HALL = {
    "tables": [
        {"name": "Top", "seats": 2, "shape": "row", "at": [5, 1]},
        {"names": "T1..T2", "seats": 4, "shape": "open", "at": [[2, 5], [8, 5]]},
    ],
    "sections": {
        "Left": {"grid": [2, 2], "at": [2, 9]},
        "Right": {"map": ["x.", "DD"], "fixtures": {"D": "Door"}, "at": [8, 9]},
    },
    "fixtures": [{"name": "Band", "at": [5, 12], "size": [4, 2]}, {"name": "door", "at": [0, 5]}],
}
CLASS = {"map": ["#BB#", "W..#", "W.a."], "fixtures": {"B": "Board", "W": "Window"}}
AIRCRAFT = {"map": ["..#..", "..#..", "..#.."], "rows": ["11..12", 14], "columns": "A..D"}
EVERY_KIND = [HALL, CLASS, AIRCRAFT, {"arc": [2, 3]}, {"rooms": {"Hall": HALL, "Class": CLASS, "Yard": {"ring": 3}}}]


def pairs(layout, via="adjacent"):
    room = sw.Layout(**layout).room
    return {f"{room.seats[a]}-{room.seats[b]}" for a, b in room.pairs(as_via(via))}


def selected(layout, selector):
    room = sw.Layout(**layout).room
    return " ".join(room.seats[seat] for seat in members(room.select(as_selector(selector))))


def distances(layout, fixture):
    room = sw.Layout(**layout).room
    return dict(zip(room.seats, room.distances(fixture), strict=True))


def one_table(shape, seats, **more):
    return {"tables": [{"name": "T", "seats": seats, "shape": shape, "at": [0, 0], **more}]}


def chairs(layout):
    return [(round(x, 2), round(y, 2)) for item in sw.Layout(**layout).floor_plan.items for x, y in item.chairs]


@pytest.mark.parametrize(
    ("layout", "via", "expected"),
    [
        (one_table("u", 6), "adjacent", "T.1-T.2 T.2-T.3 T.3-T.4 T.4-T.5 T.5-T.6"),
        (one_table("u", 7), "opposite", "T.1-T.7 T.2-T.6"),
        (one_table("square", 4), "adjacent", "T.1-T.2 T.2-T.3 T.3-T.4 T.1-T.4"),
        (one_table("square", 8), "opposite", "T.1-T.6 T.2-T.5 T.3-T.8 T.4-T.7"),
        (one_table("square", 5), "opposite", "T.3-T.5"),
        (one_table("round", 5), {"within": 0.6}, "T.1-T.2 T.2-T.3 T.3-T.4 T.4-T.5 T.1-T.5"),
        (one_table("long", 4, turn=33), {"within": 1.4}, "T.1-T.2 T.3-T.4 T.1-T.3 T.2-T.4"),
        ({"arc": [2, 3]}, "beside", "A1-A2 B1-B2 B2-B3"),
        ({"arc": [2, 3]}, "adjacent", "A1-A2 B1-B2 B2-B3 A1-B1 A1-B2 A2-B2 A2-B3"),
        ({"arc": [3, 3], "degrees": 20}, "adjacent", "A1-A2 A2-A3 B1-B2 B2-B3 A1-B1 A2-B2 A3-B3"),
        ({"arc": [3, 3], "degrees": 20}, "behind", "A1-B1 A2-B2 A3-B3"),
        (CLASS, "adjacent", "B2-B3 B2-C2 B3-C3 C2-C3 C3-C4"),
        (CLASS, {"within": 1}, "B2-B3 B2-C2 B3-C3 C2-C3 C3-C4"),
        (AIRCRAFT, "beside", "11A-11B 11C-11D 12A-12B 12C-12D 14A-14B 14C-14D"),
        (HALL, "row", "Left/A1-Left/A2 Left/B1-Left/B2 Right/A1-Right/A2"),
    ],
)
def test_relations(layout, via, expected):
    assert pairs(layout, via) == set(expected.split())


def test_only_distance_crosses_from_one_section_or_table_to_another():
    layout = {
        "tables": [{"name": "T", "seats": 1, "shape": "row", "at": [0.3, 1.6]}],
        "sections": {"L": {"grid": [1, 2], "at": [0, 0]}, "R": {"grid": [1, 2], "at": [1.2, 0]}},
    }
    assert pairs(layout) == pairs(layout, "section") == {"L/A1-L/A2", "R/A1-R/A2"}
    assert pairs(layout, {"within": 0.6}) == pairs(layout) | {"L/A2-R/A1"}
    assert pairs(layout, {"within": 0.9}) - pairs(layout, {"within": 0.6}) == {"T.1-L/A2"}
    assert list(sw.Layout(**layout).room.groups("row")) == ["L/A", "R/A"]
    assert (selected(layout, {"section": "R"}), selected(layout, {"column": 1})) == ("R/A1 R/A2", "L/A1 R/A1")


def test_where_the_chairs_stand():
    assert chairs(one_table("row", 2)) == [(-0.3, -0.7), (0.3, -0.7)]
    assert chairs(one_table("row", 2, turn=90)) == [(0.7, -0.3), (0.7, 0.3)]
    assert chairs(one_table("row", 2, size=[4, 1])) == [(-1, -0.8), (1, -0.8)]
    assert chairs(one_table("round", 4, size=2)) == [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)]
    assert chairs(one_table("u", 3)) == [(-1.2, 0), (0, -0.9), (1.2, 0)]
    assert chairs({"sections": {"S": {"grid": [2, 1], "at": [5, 5], "turn": 90}}}) == [(5.3, 5), (4.7, 5)]


@pytest.mark.parametrize("degrees", [1, 90, 200, 360])
def test_the_chairs_of_an_arc_keep_their_distance(degrees):
    layout = {"arc": [1, 7, 5, 12], "degrees": degrees}
    room, points = sw.Layout(**layout).room, chairs(layout)
    assert all(math.dist(points[a], points[b]) == pytest.approx(0.6, abs=0.02) for a, b in room.pairs(("beside",)))
    assert pairs(layout, {"within": 0.59}) == set()


def test_a_distance_is_to_the_nearest_edge_and_from_the_centre_of_an_open_table():
    band, door = distances(HALL, "BAND"), distances(HALL, "Door")
    assert (band["Top.1"], band["Left/B2"], band["T1.3"]) == (10.7, round(math.hypot(0.7, 1.7), 2), 6.08)
    assert (door["T1.1"], door["T1.4"], door["Right/A1"]) == (2, 2, 0.3)
    assert selected(HALL, {"door": {"max": 2}}) == "T1.1 T1.2 T1.3 T1.4 Right/A1 Right/A2"


def test_in_a_map_distances_are_in_seats():
    assert distances(CLASS, "window") == {"B2": 1, "B3": 2, "C2": 1, "C3": 2, "C4": 3}
    assert selected(CLASS, {"board": {"min": 2.1}}) == "C4"
    assert selected(CLASS, {"region": "a"}) == "C3"


def test_another_room_is_farther_than_any_seat():
    layout = {"rooms": {"A": {"map": ["D.."], "fixtures": {"D": "Door"}}, "B": {"ring": 1}}}
    assert (selected(layout, {"door": {"min": 2}}), selected(layout, {"door": {"max": 9}})) == ("A/A3 B/1", "A/A2 A/A3")
    problem = sw.Seating(layout=layout, guests=["Ann"], rules=[sw.Place(toward="Door", weight=2)])
    assert [sw.check(problem, {seat: "Ann"}).score for seat in problem.room.seats] == [-2, -4, -6]


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ({"grid": [2, 2], "rows": "30..29", "columns": "A..B"}, "30A 30B 29A 29B"),
        ({"grid": [1, 2], "columns": "09..10", "seat_name": "{column}/{row}"}, "09/A 10/A"),
        ({"map": [".#."], "columns": ["L", "aisle", "R"]}, "AL AR"),
        ({"map": [".#.", "..#"], "columns": "b..a", "numbering": "seats"}, "Ab Aa Bb Ba"),
        ({"arc": [1, 2], "rows": "1..2", "seat_name": "{row}-{column}"}, "1-1 2-1 2-2"),
        ({"tables": [{"names": "Table 3..1", "seats": 1}]}, "Table 3.1 Table 2.1 Table 1.1"),
        ({"tables": [{"names": ["T1..T3"], "seats": 1}]}, "T1..T3.1"),
        ({"tables": [{"seats": 1, "at": [[0, 0], [3, 0]]}]}, "T1.1 T2.1"),
    ],
)
def test_names(layout, names):
    assert " ".join(sw.Layout(**layout).room.seats) == names


def test_labels_select_as_they_read():
    assert selected(AIRCRAFT, {"row": {"min": 13}, "column": ["A", "D"]}) == "14A 14D"


def test_a_plan_is_read_by_its_labels_and_never_from_a_chart_that_could_be_upside_down(tmp_path):
    problem = sw.Seating(layout={"grid": [2, 2], "rows": "2..1", "columns": "A..B"}, guests=["Ann", "Bo", "Cy"])
    (path := tmp_path / "plan.csv").write_text("name,row,column\nAnn,2,B\nBo,1,A\n")
    assert sw.load_solution(problem, path) == {"2B": "Ann", "1A": "Bo"}
    path.write_text("Ann,Bo\nCy,\n")
    with pytest.raises(sw.InputError, match="list them under `seat` and `name`"):
        sw.load_solution(problem, path)


def test_what_has_no_place_is_put_in_free_space():
    layout = sw.Layout(**HALL | {"tables": [*HALL["tables"], {"seats": 9, "shape": "u", "count": 7, "turn": 20}]})
    placed = [{"name": it.name, "seats": 1, "size": 0.01, "at": it.centre} for it in layout.floor_plan.items[3:10]]
    assert sw.Layout(**HALL | {"tables": [*HALL["tables"], *placed]})
    assert min(math.dist(a["at"], b["at"]) for a in placed for b in placed if a is not b) > 3


@pytest.mark.parametrize("layout", EVERY_KIND)
def test_a_layout_is_saved_whole(layout, tmp_path):
    problem = sw.Seating(layout=layout, guests=["Ann"])
    problem.save(tmp_path / "room.yaml")
    assert sw.load(tmp_path / "room.yaml") == problem == pickle.loads(pickle.dumps(problem))
    assert problem.layout.replace() == problem.layout
    jsonschema.validate(problem.to_dict(), schema())
    jsonschema.validate({"kind": "seating", "layout": layout, "guests": ["Ann"]}, schema())


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        ({"tables": [{"seats": 8, "at": [[0, 0], [1.8, 0]]}]}, "table 'T1' and table 'T2' overlap near"),
        (one_table("row", 2) | {"fixtures": [{"name": "Pillar", "at": [0, 0]}]}, "'T' and fixture 'Pillar' overlap"),
        ({"sections": {k: {"grid": [2, 2], "at": [0, 0]} for k in "AB"}}, "section 'A' and section 'B' overlap"),
        (
            {"tables": [{"names": "T1..T3", "seats": 4, "at": [[0, 0], [5, 0]]}]},
            "tables[0].at: this gives 2 places to 3 tables",
        ),
        ({"tables": [{"seats": 4, "at": [1, 2, 3]}]}, "expected [x, y] in metres"),
        ({"tables": [{"seats": 4, "at": [1200, 300]}]}, "give it in metres"),
        ({"tables": [{"seats": 4, "names": "T1..T999999"}]}, "more than 10,000 labels"),
        (one_table("round", 4, size=[1, 2]), "a round table has one size"),
        (one_table("row", 4, size=0), "each above 0"),
        ({"grid": [3, 1], "rows": ["1..2", 2]}, "rows: the label '2' is given twice"),
        ({"grid": [3, 1], "rows": "1..4"}, "rows: 4 labels cannot name 3 rows of seats; give 3"),
        ({"grid": [11, 11], "rows": "1..11"}, "two seats would both be named '111'"),
        ({"grid": [1, 1], "seat_name": "{row.__class__}"}, "only {row} and {column} may stand in braces"),
        (CLASS | {"traits": [{"window": "yes"}]}, "the fixture 'window' is named like a trait"),
        (one_table("row", 2) | {"fixtures": [{"name": "Table"}]}, "the fixture 'table' is named like a trait"),
        (CLASS | {"fixtures": {"Q": "Door"}}, "no map has the character 'Q'"),
        ({"grid": [1, 1], "fixtures": [{"name": "Door"}]}, "put the seats under `sections`"),
        ({"sections": {"A": {"ring": 3}}}, "sections.A: a section is rows of seats"),
        ({"ring": 3, "rows": "1..3"}, "`rows` goes with `grid`, `map` or `arc`, not with `ring`"),
    ],
)
def test_bad_layouts(layout, words):
    with pytest.raises(sw.InputError, match=re.escape(words)):
        sw.Layout(**layout)


def test_things_may_touch_and_stand_inside_a_u():
    side_by_side = [{"name": name, "at": [x, 9], "size": [2, 2]} for name, x in (("Bar", 0), ("Buffet", 2))]
    layout = sw.Layout(**one_table("u", 15), fixtures=[{"name": "Lectern", "at": [0, 0.5]}, *side_by_side])
    assert list(layout.room.fixtures) == ["lectern", "bar", "buffet"]


@pytest.mark.parametrize(
    ("rule", "more", "words"),
    [
        ({"toward": "Bend", "weight": 1}, [], "unknown fixture 'Bend'; did you mean 'band'"),
        ({"toward": "Band"}, [], "`toward` is a wish; add `weight: 1`"),
        ({"away_from": "Band", "at": "Top.1", "weight": 1}, [], "`away_from` stands alone"),
        ({"at": {"band": "near"}}, [], "this is the distance to a fixture"),
        ({"at": {"band": {"min": 3}}}, [{"name": "Spare", "seats": 2}], "where table 'Spare' stands; give it `at"),
        ({"rule": "apart", "via": {"within": 3}}, [{"name": "Spare", "seats": 2}], "where table 'Spare' stands"),
    ],
)
def test_bad_rules(rule, more, words):
    with pytest.raises(sw.InputError, match=re.escape(words)):
        sw.Seating(layout=HALL | {"tables": HALL["tables"] + more}, guests=["Ann"], rules=[{"rule": "place"} | rule])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (sw.Place(who={"age": {"min": 75}}, at={"row": "B"}), "should sit in row B, as their age is at least 75"),
        (sw.Place(at=["B2", "B3"]), "should sit on B2 or B3"),
        (sw.Place(at={"row": "C"}, not_at={"column": 4}), "should not sit in column 4"),
        (sw.Place(at={"window": {"max": 1}}), "should sit at a distance of at most 1 from window"),
    ],
)
def test_a_violation_says_where_and_why(rule, message):
    problem = sw.Seating(layout=CLASS, guests=[{"name": "Ada", "age": 80}], rules=[rule])
    assert [violation.message for violation in sw.check(problem, {"C4": "Ada"}).violations] == [f"Ada (C4) {message}"]


def test_a_rule_from_a_function_has_its_name():
    def same_initial(a, b):
        return a.name[0] == b.name[0]

    problem = sw.Seating(layout={"ring": 2}, guests=["Ann", "Bo"], rules=[same_initial])
    [violation] = sw.check(sw.parse(problem.to_dict()), {"1": "Ann", "2": "Bo"}).violations
    assert violation.message == 'Ann (1) and Bo (2) are not a pair that "same_initial" allows'
