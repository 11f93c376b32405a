"""Problems and plans as release 0.1.0 saved them, which between them have every key that it could write."""

import json

import pytest
from oracles import STORED

import seatwise as sw
from seatwise.models.problem.digest import digest
from seatwise.models.problem.solutions import pins_of

FOLDER = STORED / "every-key"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("suffix", ["json", "yaml"])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_problem_opens_whole(name, suffix):
    problem = sw.load(FOLDER / f"{name}.{suffix}")
    saved = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    assert problem.to_dict() | {"format": 1} == saved
    assert digest(problem) == EXPECTED[name]["digest"]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*-plan.*")), ids=lambda path: path.name)
def test_a_plan_opens_with_its_pins_and_its_score(path):
    name = path.stem.removesuffix("-plan")
    problem, expected = sw.load(FOLDER / f"{name}.json"), EXPECTED[name]
    plan = sw.load_solution(problem, path)
    verdict = sw.check(problem, plan)
    assert (plan, verdict.ok, verdict.score) == (expected["solution"], True, expected["score"])
    if expected["pinned"]:
        assert sorted(pins_of(plan)) == sorted(expected["pinned"])
