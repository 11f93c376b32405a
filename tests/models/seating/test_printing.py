"""The `print` key is stored with a seating, and changes none of its answers."""

import jsonschema
import pytest

import seatwise as sw
from seatwise.models.problem.digest import digest
from seatwise.models.storage.schema import schema

PRINTING = {"title": "Ann & Bo", "show": ["meal"], "sort_by": "surname", "turned": True}
PLAIN = sw.Seating(layout={"grid": [1, 2]}, guests=[{"name": "Ann Lee", "meal": "fish"}, "Bo Ash"])


@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
def test_it_is_saved_and_loaded(tmp_path, name):
    problem = PLAIN.replace(print=PRINTING)
    problem.save(tmp_path / name)
    assert sw.load(tmp_path / name) == problem != PLAIN
    assert problem.to_dict()["print"] == PRINTING
    assert "print" not in PLAIN.to_dict()


@pytest.mark.parametrize("printing", [PRINTING, {"show": "Meal", "title": 2027}, {}, None])
def test_the_schema_takes_what_the_reader_takes(printing):
    data = PLAIN.to_dict() | {"print": printing}
    jsonschema.validate(data, schema())
    assert sw.parse(data).guests == PLAIN.guests


def test_a_new_title_keeps_a_checkpoint():
    assert digest(PLAIN.replace(print=PRINTING)) == digest(PLAIN)


@pytest.mark.parametrize(
    ("printing", "message"),
    [
        ({"show": ["meals"]}, r"print\.show\[0\]: unknown trait 'meals'; did you mean 'meal'"),
        ({"sort_by": "last name"}, r"print\.sort_by: unknown trait 'last name'.*`surname` needs no trait"),
        ({"titel": "x"}, "did you mean 'title'"),
        ({"title": "x" * 201}, r"print\.title: .* at most 200"),
        ("a title", "print: expected keys and values"),
    ],
)
def test_a_slip_is_named(printing, message):
    with pytest.raises(sw.InputError, match=message):
        PLAIN.replace(print=printing)


def test_advice_may_drop_the_only_guest_with_a_shown_trait():
    problem = PLAIN.replace(guests=[*PLAIN.guests, "Cy"], layout={"ring": 3}, print=PRINTING)
    explanation = sw.explain(problem.replace(rules=[sw.Apart(who=["Bo Ash", "Cy"])]), backend="python-constraint")
    assert explanation.status == "impossible"
