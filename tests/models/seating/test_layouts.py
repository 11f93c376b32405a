"""Seats and relations, against pairs written out by hand."""

import math
import random
from itertools import combinations

import networkx as nx
import pytest

import seatwise as sw
from seatwise.models.common.bits import members
from seatwise.models.seating.selectors import as_selector, as_via

GRID = {"grid": [2, 3]}
STAGGERED = {"grid": [3, 2], "stagger": True}
MAP = {"map": ["a#a.", " b", "a"]}
TABLES = {"tables": [{"seats": 4}, {"seats": 3, "shape": "open"}]}
LONG = {"tables": [{"seats": 6, "shape": "long"}]}
POINTS = {"seats": list("abcd"), "positions": {"a": [0, 0], "b": [0.6, 0.8], "c": [2, 0], "d": [1.1, 0]}}
SIDE_BY_SIDE = "A1-A2 A2-A3 B1-B2 B2-B3"
HONEYCOMB = "A1-A2 B1-B2 C1-C2 A1-B1 A2-B1 A2-B2 B1-C1 B1-C2 B2-C2"
OPEN_TABLE = "T2.1-T2.2 T2.1-T2.3 T2.2-T2.3"


def pairs(layout, via="adjacent"):
    room = layout.room
    return sorted(f"{room.seats[a]}-{room.seats[b]}" for a, b in room.pairs(as_via(via)))


@pytest.mark.parametrize(
    ("layout", "via", "expected"),
    [
        (GRID, "adjacent", f"{SIDE_BY_SIDE} A1-B1 A2-B2 A3-B3"),
        (GRID, "around", f"{SIDE_BY_SIDE} A1-B1 A2-B2 A3-B3 A1-B2 A2-B1 A2-B3 A3-B2"),
        (GRID, "row", f"{SIDE_BY_SIDE} A1-A3 B1-B3"),
        (GRID, "column", "A1-B1 A2-B2 A3-B3"),
        (GRID, "diagonal", "A1-B2 A2-B1 A2-B3 A3-B2"),
        (GRID, "knight", "A1-B3 A3-B1"),
        ({"grid": [3, 2]}, "knight", "A1-C2 A2-C1"),
        (GRID, ["knight", "column"], "A1-B3 A3-B1 A1-B1 A2-B2 A3-B3"),
        (GRID, {"within": 0.9}, ""),
        ({"grid": [1, 4]}, {"within": 2}, "A1-A2 A2-A3 A3-A4 A1-A3 A2-A4"),
        (STAGGERED, "adjacent", HONEYCOMB),
        (STAGGERED, "around", HONEYCOMB),
        (STAGGERED, {"within": 1}, "A1-A2 B1-B2 C1-C2"),
        (STAGGERED, {"within": 1.2}, HONEYCOMB),
        ({"map": ["#.", ".#."], "stagger": True}, "adjacent", "A2-B1"),
        (MAP, "adjacent", "A3-A4"),
        (MAP, "around", "A3-A4 A1-B2 A3-B2 B2-C1"),
        (MAP, "row", "A1-A3 A1-A4 A3-A4"),
        (MAP, "column", "A1-C1"),
        (MAP, "diagonal", "A1-B2 A3-B2 A3-C1 B2-C1"),
        (MAP, "region", "A1-A3 A1-C1 A3-C1"),
        ({"ring": 1}, "adjacent", ""),
        ({"ring": 2}, "adjacent", "1-2"),
        ({"ring": 4}, "adjacent", "1-2 2-3 3-4 1-4"),
        ({"ring": 6}, "opposite", "1-4 2-5 3-6"),
        (TABLES, "adjacent", f"T1.1-T1.2 T1.2-T1.3 T1.3-T1.4 T1.1-T1.4 {OPEN_TABLE}"),
        (TABLES, "opposite", "T1.1-T1.3 T1.2-T1.4"),
        ({"tables": [{"seats": 2, "count": 2}]}, "table", "T1.1-T1.2 T2.1-T2.2"),
        (LONG, "adjacent", "T1.1-T1.2 T1.2-T1.3 T1.4-T1.5 T1.5-T1.6"),
        (LONG, "opposite", "T1.1-T1.4 T1.2-T1.5 T1.3-T1.6"),
        ({"tables": [{"seats": 2, "shape": "long"}]}, "adjacent", ""),
        ({"seats": list("abc"), "edges": [["c", "a"]]}, "adjacent", "a-c"),
        (POINTS, "adjacent", "a-b b-d c-d"),
        ({**POINTS, "edges": [["a", "c"]]}, "adjacent", "a-c"),
        ({**POINTS, "edges": []}, {"within": 1.1}, "a-b a-d b-d c-d"),
    ],
)
def test_relations(layout, via, expected):
    assert pairs(sw.Layout(**layout), via) == sorted(expected.split())


def test_the_ferry_has_its_known_numbers_of_pairs():
    assert [len(sw.ferry(level).room.pairs()) for level in (1, 2, 3, 4)] == [15, 22, 24, 33]


def test_rows_go_on_past_z():
    assert sw.Layout(grid=[703, 1]).room.seats[25:28] == ("Z1", "AA1", "AB1")
    assert sw.Layout(grid=[703, 1]).room.seats[-2:] == ("ZZ1", "AAA1")


def test_layouts_from_python():
    assert pairs(sw.Layout.from_graph(nx.star_graph(2))) == ["0-1", "0-2"]
    assert pairs(sw.Layout.from_graph(nx.grid_2d_graph(1, 2))) == ["0,0-0,1"]
    assert pairs(sw.Layout.from_positions([(0, 0), (5, 0), (0, 1)])) == ["1-3"]
    assert sw.Layout.from_positions(POINTS["positions"]) == sw.Layout(**POINTS)


@pytest.mark.parametrize(
    ("layout", "selector", "expected"),
    [
        (GRID, "B2", "B2"),
        (GRID, ["b3", "A1"], "A1 B3"),
        (GRID, {"row": "B", "column": [1, 3]}, "B1 B3"),
        (MAP, {"region": "a"}, "A1 A3 C1"),
        ({"map": ["aA"]}, {"region": "A"}, "A2"),
        (TABLES, {"table": "T2"}, "T2.1 T2.2 T2.3"),
        ({"ring": 3}, 2, "2"),
    ],
)
def test_selecting_seats(layout, selector, expected):
    room = sw.Layout(**layout).room
    assert [room.seats[seat] for seat in members(room.select(as_selector(selector)))] == expected.split()


@pytest.mark.parametrize(
    ("layout", "via"),
    [
        *((STAGGERED, via) for via in ("column", "diagonal", "knight")),
        *((GRID, via) for via in ("region", "table", "opposite")),
        *(({"ring": 5}, via) for via in ("opposite", "row", "around", {"within": 1})),
        ({"tables": [{"seats": 4, "shape": "open"}]}, "opposite"),
        ({"seats": ["a"], "edges": []}, {"within": 1}),
    ],
)
def test_a_relation_that_the_layout_lacks(layout, via):
    with pytest.raises(sw.InputError, match=r"rules\[0\].via: (this layout has no|`within` needs)"):
        sw.Seating(layout=layout, guests=["Ann"], rules=[sw.Apart(via=via)])


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({}, "give exactly one of"),
        ({"grid": [1, 1], "ring": 2}, "not grid and ring"),
        ({"grid": [0, 1]}, r"grid\[0\]"),
        ({"grid": [True, 1]}, "expected a whole number"),
        ({"map": ["# #"]}, "this has 0 seats"),
        ({"ring": 3, "stagger": True}, "goes with `grid` or `map`"),
        ({"ring": 3, "edges": []}, "goes with `seats`"),
        ({"tables": [{"seats": 3, "shape": "long"}]}, "even number"),
        ({"seats": ["a", "a"], "edges": []}, "two seats are named 'a'"),
        ({"seats": ["a"]}, "add `edges` or `positions`"),
        ({"seats": ["bow", "aft"], "edges": [["bow", "atf"]]}, "did you mean 'aft'"),
        ({"seats": ["a"], "edges": [["a", "a"]]}, "to itself"),
        ({"seats": ["a", "b"], "positions": {"a": [0, 0]}}, "give a position to 'b'"),
    ],
)
def test_faulty_layouts(layout, message):
    with pytest.raises(sw.InputError, match=message):
        sw.Layout(**layout)


def test_within_agrees_with_measuring_every_pair():
    for seed in range(200):
        rng = random.Random(seed)
        points = [(rng.randint(-20, 20) / 10, rng.randint(-20, 20) / 10) for _ in range(25)]
        distance = rng.randint(0, 30) / 10
        room = sw.Layout.from_positions(points).room
        close = [(a, b) for a, b in combinations(range(25), 2) if math.dist(points[a], points[b]) <= distance + 1e-9]
        assert room.pairs(sw.Apart(via={"within": distance}).via) == close, seed


def test_behind_leads_from_a_seat_to_the_one_in_front_of_it():
    room = sw.Layout(map="..\n.#\n..").room

    def arcs(masks):
        return {(a, b) for i, a in enumerate(room.seats) for j, b in enumerate(room.seats) if masks[i] >> j & 1}

    assert arcs(room.directed(("behind",))) == {("B1", "A1"), ("C1", "B1")}
    assert arcs(room.related(("behind",))) == {("B1", "A1"), ("C1", "B1"), ("A1", "B1"), ("B1", "C1")}
    assert arcs(room.directed(("behind", "row"))) == arcs(room.directed(("behind",))) | arcs(room.related(("row",)))
    assert room.holders("Row") == {"a": 0b11, "b": 0b100, "c": 0b11000}
