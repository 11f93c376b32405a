"""Solutions that the first release saved, of each kind of problem and in each kind of file."""

import pytest
from oracles import STORED

import seatwise as sw


@pytest.mark.parametrize(
    ("name", "suffixes"),
    [("classroom", "json yaml csv tsv xlsx"), ("queens", "json csv"), ("model", "yaml csv")],
)
def test_each_file_holds_the_same_valid_solution(name, suffixes):
    problem = sw.load(STORED / f"{name}.yaml")
    first, *others = (sw.load_solution(problem, STORED / f"{name}-solution.{suffix}") for suffix in suffixes.split())
    assert sw.check(problem, first).ok
    assert others == [first] * len(others)
