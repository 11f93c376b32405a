"""Plans of rounds in files, and problems with rounds or choices that must be refused."""

import pytest

import seatwise as sw

LAYOUT = {"tables": [{"names": ["Oak", "Ash"], "seats": 2, "shape": "open"}]}
DINNER = {"kind": "seating", "layout": LAYOUT, "guests": ["Ann", "Bo", "Cy", "=Di"], "rounds": ["Soup", "Fish/Meat"]}
PLAN = {
    "Soup": {"Oak.1": "Ann", "Oak.2": "Bo", "Ash.1": "Cy", "Ash.2": "=Di"},
    "Fish/Meat": {"Oak.1": "Ann", "Oak.2": "Cy", "Ash.1": "Bo", "Ash.2": "=Di"},
}
MEET = {"rule": "meet", "via": "table", "max": 1}


@pytest.mark.parametrize("suffix", ["json", "yaml", "csv", "tsv", "xlsx"])
def test_a_plan_comes_back_from_every_format_and_serves_as_earlier_rounds(tmp_path, suffix):
    problem, path = sw.parse(DINNER), tmp_path / f"plan.{suffix}"
    sw.save_solution(problem, PLAN, path)
    assert sw.load_solution(problem, path) == PLAN
    last = sw.parse(DINNER | {"rounds": None, "earlier": [path], "rules": [MEET]})
    assert {frozenset(plan.values()) for plan in sw.solutions(last)} == {frozenset(DINNER["guests"])}
    assert sw.count(last).count == 2  # Ann with Di, at either table


@pytest.mark.parametrize(
    "text",
    [
        "Name;Round;Table\nann;soup;Oak\nBo;SOUP;Oak\nAnn;Fish/Meat;Ash\n",
        "name,Soup,Fish/Meat\nAnn,Oak,Ash\nBo,Oak,\n",
    ],
)
def test_a_plan_may_be_typed_by_hand(tmp_path, text):
    (path := tmp_path / "plan.csv").write_text(text)
    expected = {"Soup": {"Oak.1": "Ann", "Oak.2": "Bo"}, "Fish/Meat": {"Ash.1": "Ann"}}
    assert sw.load_solution(sw.parse(DINNER), path) == expected


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("plan.csv", "round,seat,name\nSup,Oak.1,Ann\n", "unknown round 'Sup'"),
        ("plan.csv", "round,seat,name\nSoup,Oak.1,Ann\nSoup,Oak.1,Bo\n", "Soup/Oak.1 is filled in row 2 too"),
        ("plan.csv", "seat,name\nOak.1,Ann\n", "round"),
        ("plan.json", '{"Oak.1": "Ann"}', "this holds one plan, but the problem has rounds"),
    ],
)
def test_a_plan_of_other_rounds_is_refused(tmp_path, name, text, cause):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(sw.InputError, match=cause):
        sw.load_solution(sw.parse(DINNER), path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rules": [MEET | {"rounds": ["Sop"]}]}, "unknown round 'Sop'.*Soup"),
        ({"absent": {"Cake": ["Ann"]}}, "unknown round 'Cake'"),
        ({"rounds": 101}, "100"),
        ({"rounds": 10**12}, "100"),
        ({"rounds": 0}, "round"),
        ({"rounds": ["Soup", "soup"]}, "cannot be told from"),
        ({"rounds": 60, "layout": {"ring": 1000}}, "50,000"),
        ({"rounds": None, "rules": [{"rule": "stay"}]}, "rounds"),
        ({"guests": [{"name": "Ann", "copies": 2}], "rules": [MEET]}, "'Ann' has copies"),
        (
            {"guests": [{"name": "Ann", "first": "Oka"}], "rules": [{"rule": "choice", "ranked": ["first"]}]},
            "the first of 'Ann' is the unknown table 'Oka'.*Oak",
        ),
    ],
)
def test_bad_rounds_and_choices_are_refused(changes, cause):
    with pytest.raises(sw.InputError, match=cause):
        sw.parse(DINNER | changes)
