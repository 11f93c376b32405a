"""Ranges, negations and blanks; numbers as people type them; and hints that point the right way."""

from fractions import Fraction

import jsonschema
import pytest

import seatwise as sw
from seatwise.models.common.bits import members
from seatwise.models.seating import numerals
from seatwise.models.storage.schema import schema

GUESTS = [
    {"name": "Ann Lee", "age": 5, "team": "red", "height": "1,5", "likes": ["art", "go"], "clubs": "art; chess"},
    {"name": "Bo", "age": 12, "team": "Blue", "height": "1.50", "likes": ["go"], "diet": "vegan"},
    {"name": "Cy", "age": "17", "height": "1.8", "likes": []},
    {"name": "Joanna", "team": "red"},
]
GRID, TABLES = {"map": ["aa.", "...", "..b"]}, {"tables": [{"seats": 2, "count": 3}]}


def seating(rule, layout=GRID, guests=GUESTS):
    return sw.Seating(layout=layout, guests=guests, rules=[rule])


@pytest.mark.parametrize(
    ("who", "initials"),
    [
        ({"age": {"min": 12, "max": 17}}, "BC"),
        ({"age": {"max": "11,5"}}, "A"),
        ({"age": {"min": 0, "not": 12}}, "AC"),
        ({"team": {"not": ["RED"]}}, "BC"),
        ({"likes": {"not": "art"}}, "BCJ"),
        ({"likes": {"blank": True}}, "CJ"),
        ({"diet": {"blank": "false"}}, "B"),
        ({"team": {"not": "red", "blank": False}}, "B"),
        ({"name": {"not": "Bo"}, "age": {"min": 1}}, "AC"),
        ({"height": {"max": 1.5}}, "AB"),
        ({"height": "1,80"}, "C"),
    ],
)
def test_guests(who, initials, tmp_path):
    problem = seating({"rule": "apart", "who": who})
    assert "".join(problem.roster.names[g][0] for g in members(problem.roster.select(problem.rules[0].who))) == initials
    assert not problem.notes
    for name in ("saved.yaml", "saved.json"):
        problem.save(tmp_path / name)
        assert sw.load(tmp_path / name) == problem


def test_the_schema_knows_criteria():
    validator = jsonschema.Draft202012Validator(schema())
    stored = seating({"rule": "apart", "who": {"age": {"min": 1, "not": [5, 12], "blank": False}}}).to_dict()
    assert validator.is_valid(stored)
    assert not validator.is_valid(stored | {"rules": [{"rule": "apart", "who": {"age": {"least": 1}}}]})


@pytest.mark.parametrize(
    ("layout", "at", "seats"),
    [
        (GRID, {"row": {"max": "a"}, "column": {"min": 2}}, "A2 A3"),
        (GRID, {"row": {"min": 3}, "region": {"blank": True}}, "C1 C2"),
        (GRID, {"row": "A", "region": {"not": "a"}}, "A3"),
        (GRID, {"row": "B", "seat": {"not": "B2"}}, "B1 B3"),
        (TABLES, {"table": {"min": "T2", "not": "T3"}}, "T2.1 T2.2"),
    ],
)
def test_seats(layout, at, seats):
    problem = seating({"rule": "place", "who": "Bo", "at": at}, layout)
    assert [problem.room.seats[s] for s in members(problem.room.select(problem.rules[0].at))] == seats.split()


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["1,5", "1.50", "-2", "−2", "+3", ".5", "007"], ["1.5", "1.5", "-2", "-2", "3", "0.5", "7"]),
        (["1,250", "1.250", "$1,250.50", "1 250", "1'250", "50%"], ["1250", "1.25", "1250.5", "1250", "1250", "0.5"]),
        (["1,250", "1.250", "1.250,5 €", "0,125"], ["1.25", "1250", "1250.5", "0.125"]),
        (["1.2.3", "12b", "1-2", ".", "nan", "1, 2", "9" * 99], [None] * 7),
    ],
)
def test_numbers_as_people_type_them(column, expected):
    sign = numerals.decimal_sign(column)
    assert [numerals.number(text, sign) for text in column] == [text and Fraction(text) for text in expected]


@pytest.mark.parametrize(
    ("who", "words"),
    [
        ({"age": {"max": 11}}, "no number: 'baby'"),
        ({"team": {"not": "rde"}}, "did you mean 'red'?"),
        ({"clubs": "chess"}, "does not select 'art; chess'"),
    ],
)
def test_a_selector_that_may_miss_somebody_gives_a_note(who, words):
    (note,) = seating(
        {"rule": "apart", "who": who}, guests=[*GUESTS, {"name": "Di", "age": "baby", "clubs": "chess"}]
    ).notes
    assert words in note


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"who": {"clubs": "chess"}}, "`lists: [clubs]`"),
        ({"who": "Bo, Cy"}, "[Bo, Cy]"),
        ({"who": "Bo and Cy"}, "[Bo, Cy]"),
        ({"who": {"team": "red, blue"}}, "[red, blue]"),
        ({"at": "A1, A2"}, "[A1, A2]"),
        ({"who": "Ann"}, "did you mean 'Ann Lee'?"),
        ({"who": "Lee, Ann"}, "did you mean 'Ann Lee'?"),
        ({"who": "vegan"}, "{diet: vegan}"),
        ({"who": {"name": {"not": "Boo"}}}, "did you mean 'Bo'?"),
        ({"at": "B"}, "{row: B}"),
        ({"at": "row 2"}, "{row: B}"),
        ({"at": {"row": "<3"}}, "{max: 2}"),
        ({"who": {"age": "<12"}}, "{max: 11}"),
        ({"who": {"age": "12+"}}, "{min: 12}"),
        ({"who": {"age": "over 12"}}, "{min: 13}"),
        ({"who": {"age": "5-12"}}, "{min: 5, max: 12}"),
        ({"who": {"height": "<1.8"}}, "{max: 1.8, not: 1.8}"),
        ({"who": {"diet": "non-vegan"}}, "{not: vegan}"),
        ({"who": {"diet": "none"}}, "{blank: true}"),
        ({"who": {"age": {"min": 9, "max": 3}}}, "above max"),
        ({"who": {"age": {"min": "old"}}}, "expected a number"),
        ({"who": {"team": {"min": 1}}}, "need numbers"),
        ({"who": {"age": {"under": 3}}}, "use min, max, not or blank"),
        ({"who": {"age": {"min": 99}}}, "no guest"),
        ({"rule": "not_together"}, "did you mean 'apart'?"),
        ({"rule": "notNextTo"}, "did you mean 'apart'?"),
        ({"rule": "separate"}, "did you mean 'apart'?"),
        ({"rule": "keep apart"}, "did you mean 'apart'?"),
        ({"rule": "not same"}, "did you mean 'differ'?"),
    ],
)
def test_hints(fields, words):
    with pytest.raises(sw.InputError) as caught:
        seating({"rule": "place", "at": "A1"} | fields)
    assert words in str(caught.value)


@pytest.mark.parametrize("typed", ["T2", "table 2"])
def test_a_table_is_no_seat(typed):
    with pytest.raises(sw.InputError, match=r"\{table: T2\}"):
        seating({"rule": "place", "at": typed}, TABLES)


def test_the_absent_still_show_which_values_exist_and_how_numbers_are_written():
    guests = [{"name": "Ann", "kg": "1,250"}, {"name": "Bo", "kg": "2"}, {"name": "Cy", "kg": "1,5"}]
    rules = [{"rule": "order", "by": "kg", "who": {"kg": {"not": "1,5"}}}]
    problem = sw.Seating(layout={"grid": [1, 2]}, guests=guests, absent=["Cy"], rules=rules)
    assert (problem.notes, list(sw.solutions(problem))) == ((), [{"A1": "Ann", "A2": "Bo"}])
