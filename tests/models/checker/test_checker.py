"""The checker, against verdicts worked out by hand. Every other test leans on it."""

import pytest

import seatwise as sw
from seatwise import cp
from seatwise.models.common.bits import members
from seatwise.models.seating.selectors import as_selector

GUESTS = [
    {"name": "a", "team": "Red", "hat": "cap", "likes": ["go", "art"]},
    {"name": "b", "Team": " red ", "hat": "cap", "likes": ["art"]},
    {"name": "c", "team": "blue", "hat": None, "likes": ["go"]},
    {"name": "d", "team": "blue", "likes": []},
    {"name": "x", "team": "", "copies": 2},
]


def judged(rule, picture):
    """The verdict on guests drawn in a grid, with / between rows and . for an empty seat."""
    rows = picture.split("/")
    problem = sw.Seating(layout={"grid": [len(rows), len(rows[0])]}, guests=GUESTS, rules=[rule] if rule else [])
    seating = {seat: name for seat, name in zip(problem.room.seats, "".join(rows), strict=True) if name != "."}
    return sw.check(problem, seating, partial=True)


@pytest.mark.parametrize(
    ("rule", "picture", "faults"),
    [
        (sw.Share(), "bacd.x", []),
        (sw.Share(), "abcdxx", ["A2 A3", "A4 A5", "A5 A6"]),
        (sw.Share(traits="likes"), "bacd", ["A3 A4"]),
        (sw.Share(min=3), "bac", ["A2 A3"]),
        (sw.Share(max=1), "cabd", ["A2 A3"]),
        (sw.Share(traits=["team", "TEAM"], min=2), "ab", ["A1 A2"]),
        (sw.Differ(), "bdacxx", ["A3 A4"]),
        (sw.Differ(traits="hat"), "abcd", ["A1 A2"]),
        (sw.Differ(traits="team", via="diagonal"), "ac/db", ["A1 B2", "A2 B1"]),
        (sw.Apart(), "a.bc", ["A3 A4"]),
        (sw.Apart(who=["a", "b", "c"], via="row"), "a.bc", ["A1 A3", "A1 A4", "A3 A4"]),
        (sw.Apart(who="a", others={"team": "blue"}), "bacd", ["A2 A3"]),
        (sw.Apart(who=["a", "b"], others=["a", "b"]), "ab", ["A1 A2"]),
        (sw.Apart(who="x"), "xxa", ["A1 A2"]),
        (sw.Together(who=["a", "b", "c"]), "ab/.c", []),
        (sw.Together(who=["a", "b", "c"]), "a.bdc", ["A3 A1", "A5 A1"]),
        (sw.Together(by="team"), "xacbdx", ["A4 A2", "A5 A3"]),
        (sw.Together(by="team", who=["a", "c", "d"]), "acdb", []),
        (sw.Together(who="x", via="around"), "x./.x", []),
        (sw.Near(who={"team": "red"}, others="c"), "ac.b", ["A4"]),
        (sw.Near(who="a"), "a.b", ["A1"]),
        (sw.Near(who="a", max=1), "bac", ["A2 A1 A3"]),
        (sw.Near(who="a", max=1), "a.c", []),
        (sw.Near(who="x", others="x"), "x.x", ["A1", "A3"]),
        (sw.Place(who=["a", "b"], at={"row": "A"}), "ac/bd", ["B1"]),
        (sw.Place(who="x", not_at=["A1", "A2"]), "xx.", ["A1", "A2"]),
        (sw.Place(at={"row": "A"}, not_at="A2"), "ab/c.", ["A2", "B1"]),
        (sw.Quota(per="row", min=1), "ab/..", ["B1 B2"]),
        (sw.Quota(per="column", who={"team": "red"}, max=1), "ac/bd", ["A1 B1"]),
        (sw.Quota(per="row"), "ab/..", []),
        (sw.Allowed(pairs=[["b", "a"], ["x", "x"]]), "abc.xx", ["A2 A3"]),
        (lambda p, q: p["hat"] == q["hat"], "abcd", ["A2 A3"]),
    ],
)
def test_each_violation_is_named_once(rule, picture, faults):
    verdict = judged(rule, picture)
    assert [" ".join(violation.seats) for violation in verdict.violations] == faults
    assert verdict.ok == (not faults)
    if not callable(rule):
        wish = judged(rule.replace(weight=3), picture)
        assert (wish.ok, wish.score, len(wish.unmet)) == (True, -3 * len(faults), len(faults))


def test_a_seating_of_another_party_gets_only_a_few_suggestions():
    problem = sw.Seating(layout={"grid": [1, 30]}, guests=["Ann"])
    verdict = sw.check(problem, {**{f"A{i}": "Anne" for i in range(1, 30)}, "B1": "Ann", "a30": "Ann"})
    assert ["did you mean" in str(fault) for fault in verdict.violations] == [True] * 10 + [False] * 20
    assert verdict.solution == {"A30": "Ann"}


def test_a_bare_number_is_a_name():
    assert sw.Seating(layout={"ring": 2}, guests=range(1, 3)).roster.names == ["1", "2"]


def test_a_violation_names_its_rule_seats_and_guests():
    (fault,) = judged(sw.Share(), "abc").violations
    assert (fault.rule, fault.index, fault.seats, fault.guests) == ("share", 0, ("A2", "A3"), ("b", "c"))
    assert str(fault) == "b (A2) and c (A3) share no trait"


def test_affinity_counts_each_pair_of_seats():
    verdict = judged(sw.Affinity(pairs=[["a", "x", 5], ["b", "x", -2], ["c", "d", 7]]), "xaxbc.d")
    assert (verdict.ok, verdict.score) == (True, 8)
    assert [(wish.guests, wish.points) for wish in verdict.unmet] == [(("x", "b"), 2), (("c", "d"), 7)]


def test_nobody_wishes_to_sit_beside_themselves():
    assert [wish.guests for wish in judged(sw.Affinity(pairs=[["a", "a", 1], ["x", "x", 1]]), "xax").unmet] == [
        ("x", "x")
    ]


@pytest.mark.parametrize(
    ("selector", "names"),
    [
        ("a", "a"),
        (["d", "a"], "ad"),
        ({"TEAM": "RED "}, "ab"),
        ({"team": ["red", "blue"], "likes": "go"}, "ac"),
        ({"name": ["a", "c"], "likes": "art"}, "a"),
    ],
)
def test_selecting_guests(selector, names):
    roster = sw.Seating(layout={"ring": 1}, guests=GUESTS).roster
    assert "".join(roster.names[guest] for guest in members(roster.select(as_selector(selector)))) == names


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"rule": "apart", "who": "aa"}, "did you mean 'a'"),
        ({"rule": "apart", "who": []}, "selects nothing"),
        ({"rule": "apart", "who": {"team": "blue", "hat": "cap"}}, "no guest has all"),
        ({"rule": "share", "min": 2, "max": 1}, "above max"),
        ({"rule": "share", "weight": 0}, "weight"),
        ({"rule": "together", "by": "likes"}, "several values"),
        ({"rule": "place", "who": "a"}, "add `at`, `not_at`, `needs`"),
        ({"rule": "place", "at": "T1.1"}, "select all of it"),
        ({"rule": "quota", "per": "row"}, "unknown seat attribute 'row'"),
        ({"rule": "allowed", "pairs": [["a", "b"], ["b", "a"]]}, "paired twice"),
        ({"rule": "affinity", "pairs": [["a", "b"]]}, "too short"),
        ({"rule": "affinity", "pairs": [], "weight": 1}, "weight"),
    ],
)
def test_faulty_rules(rule, message):
    with pytest.raises(sw.InputError, match=rf"rules\[0\].*{message}"):
        sw.Seating(layout={"tables": [{"seats": 9, "shape": "open"}]}, guests=GUESTS, rules=[rule])


@pytest.mark.parametrize(
    ("seating", "status", "rules"),
    [
        ({"1": "a", 2: "b", "3": None, "4": ""}, "valid", []),
        ({"1": "a"}, "unfinished", ["unseated", "near"]),
        ({"1": "a", "3": "b"}, "broken", ["near"]),
        ({"1": "a", "2": "b", "3": "b"}, "broken", ["seated"]),
        ({"1": "a", "2": "b", "5": "b"}, "broken", ["unknown"]),
        ({"1": "a", "2": "b", "3": "z"}, "broken", ["unknown"]),
        ({"1": "a", 1: "b"}, "broken", ["seated", "unseated", "near"]),
    ],
)
def test_corrupted_seatings(seating, status, rules):
    verdict = sw.check(sw.Seating(layout={"ring": 4}, guests=["a", "b"], rules=[sw.Near(who="a")]), seating)
    assert (verdict.status, [violation.rule for violation in verdict.violations]) == (status, rules)


@pytest.mark.parametrize(
    ("fields", "columns", "rules"),
    [
        ({}, [1, 3, 0, 2], []),
        ({}, [1, 3, 0, 0], ["column"]),
        ({}, [0, 2, 3, 1], ["diagonal"]),
        ({}, [1, 3, 0], ["unseated"]),
        ({}, [1, 3, 0, -2], ["board"]),
        ({}, [1, 3, 0, 2, 0], ["board"]),
        ({"attacks": []}, [0, 1, 2, 3], []),
        ({"attacks": "wrapped"}, [1, 3, 0, 2], ["wrapped", "wrapped"]),
        ({"attacks": "king"}, [0, 2, 1, 3], ["king"]),
        ({"attacks": "knight"}, [0, 1, 3, 2], ["knight", "knight"]),
        ({"board": [".#..", "....", "....", "...."]}, [1, 3, 0, 2], ["blocked"]),
        ({"board": ["..Q.", "....", "....", "...."]}, [1, 3, 0, 2], ["placed"]),
        ({"regions": ["aaaa", "aaaa", "bbbb", "ccdd"]}, [1, 3, 0, 2], ["region", "region"]),
    ],
)
def test_queens(fields, columns, rules):
    assert [violation.rule for violation in sw.check(sw.Queens(n=4, **fields), columns).violations] == rules


@pytest.mark.parametrize(
    ("values", "rules"),
    [
        ({"x": 0, "y": 2}, []),
        ({"x": 1, "y": 1}, ["all_different"]),
        ({"x": 2, "y": 1}, ["linear"]),
        ({"x": 1, "y": 0}, ["table"]),
        ({"x": -1, "y": 2}, ["domain", "table"]),
        ({"x": 0}, ["unseated"]),
        ({"x": 0, "y": 2, "z": 0}, ["unknown"]),
    ],
)
def test_models(values, rules):
    x, y = cp.variable("x", range(3)), cp.variable("y", range(3))
    model = sw.Model(constraints=[cp.all_different([x, y]), x + y <= 2, cp.table([y, x], lambda b, _: b > 0)])
    assert [violation.rule for violation in sw.check(model, values).violations] == rules
