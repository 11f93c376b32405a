"""Each model of the gallery gives its published answer."""

from importlib import import_module
from itertools import groupby

import numpy as np
import pytest
from oracles import ROOT

import seatwise as sw
from docs.gallery.job_shop import FT06
from docs.gallery.nonogram import DANCER


def build(name, *size):
    return getattr(import_module(f"docs.gallery.{name}"), name)(*size)


def gr17():
    lower = np.zeros((17, 17), int)
    lower[np.tril_indices(17)] = np.loadtxt(ROOT / "tests" / "data" / "gr17.txt")
    return lower + lower.T


COUNTS = [
    ("magic_square", [3], 8),
    ("all_interval", [8], 40),
    ("langford", [7], 2 * 26),
    ("langford", [5], 0),
    ("magic_series", [12], 1),
    ("knights_tour", [4], 0),
    ("nonogram", DANCER, 1),
]
OPTIMA = [
    ("golomb_ruler", [6], 17),
    ("job_shop", FT06, 55),
    ("peaceable_queens", [5], 4),
    ("queens_domination", [6], 3),
    ("travelling_salesman", [gr17()], 2085),
]
POSSIBLE = [("knights_tour", [6]), ("social_golfers", [3, 3, 4])]


@pytest.mark.parametrize(("name", "size", "count"), COUNTS)
def test_counts(name, size, count):
    assert sum(1 for _ in sw.solutions(build(name, *size))) == count


@pytest.mark.parametrize(("name", "size", "optimum"), OPTIMA)
def test_optima(name, size, optimum):
    result = sw.solve(build(name, *size), time_limit=None)
    assert (result.status, result.score) == ("optimal", optimum)


@pytest.mark.parametrize(("name", "size"), POSSIBLE)
def test_what_is_possible(name, size):
    assert sw.solve(build(name, *size), time_limit=None).status == "solved"


def test_long_durations_do_not_keep_auto_from_a_proof():
    machines, durations = FT06
    result = sw.solve(build("job_shop", machines, 100 * durations))
    assert (result.status, result.score) == ("optimal", 5500)


def test_the_magic_series():
    assert list(sw.solve(build("magic_series", 10)).solution.values()) == [6, 2, 1, 0, 0, 0, 1, 0, 0, 0]


def test_the_dancer_has_its_runs():
    cells = np.reshape(list(sw.solve(build("nonogram", *DANCER)).solution.values()), (10, 5))
    for lines, clues in zip((cells, cells.T), DANCER, strict=True):
        assert [[len(list(run)) for filled, run in groupby(line) if filled] for line in lines] == clues


def test_every_model_is_tested_and_listed():
    names = {path.stem for path in ROOT.glob("docs/gallery/*.py")}
    assert names == {name for name, *_ in COUNTS + OPTIMA + POSSIBLE}
    assert all(f"(gallery/{name}.py)" in (ROOT / "docs" / "puzzles.md").read_text() for name in names)
